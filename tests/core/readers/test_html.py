import pytest

from hallu_core.readers.documents.html import html_text


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>if (a < b) document.write('<p>no</p>')</script>",
        "<STYLE>p { color: red }</STYLE>",
        "<!-- <p>no</p> -->",
        "<noscript>no</noscript>",
        "<template><p>no</p></template>",
        "<div hidden><div>no</div>no</div>",
        "<p hidden>no",
        "<span style='color: red; DISPLAY : none'>no<br>no</span>",
        '<span style="font-size:0px">no</span>',
        "<style>a{top:0} .x, #y {display:none}</style><b class='big x'>no</b><b id=y>no</b>",
        "<del>no</del>",
        '<img alt="a > b" hidden src=x.png>',
    ],
)
def test_what_a_reader_cannot_see_is_left_out(unseen):
    assert html_text(f"<p>One.</p>{unseen}<p>Two.</p>", "a") == "One.\n\nTwo."


@pytest.mark.parametrize(
    "page",
    [
        '<p style="font-size:0.9em; opacity: 0.5">Seen.</p>',
        "<style>@media print { a {top:0} .x {display:none} }</style><p class=x>Seen.</p>",
        '<body style="display:none">Seen.</body>',
        "<p title='hidden'>Se<b>en</b>.</p></div>",
        "<a href=https://example.org/ >Seen.</a><b unclosed='",
    ],
)
def test_what_a_reader_sees_is_kept(page):
    assert html_text(page, "a") == "Seen."


def test_blocks_lines_entities_and_raised_digits():
    page = "<h1>Fees</h1><ul><li>Tea &amp;\n cake<li>1 < 2<br>10<sup>3</sup>&nbsp;m</ul><pre>a\nb</pre>"
    assert html_text(page, "a") == "Fees\n\nTea & cake\n1 < 2\n10³ m\n\na\nb"


def test_a_table_stays_a_table_with_merged_cells_repeated():
    page = (
        "<table><caption>Hours</caption><thead><tr><th>Site<th>Sat<th>Sun<tbody>"
        "<tr><td rowspan=2>North<td><p>9</p><td>10<tr><td colspan=2>shut</table>After"
    )
    assert html_text(page, "a") == (
        "Hours\n\n| Site | Sat | Sun |\n| --- | --- | --- |\n| North | 9 | 10 |\n| North | shut | shut "
        "|\n\nAfter"
    )


def test_a_table_that_only_lays_out_the_page_gives_its_contents():
    page = "<table><tr><td>Menu<td><table><tr><td>a<td>b<tr><td>1<td>2</table></table>"
    assert html_text(page, "a") == "Menu\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"
