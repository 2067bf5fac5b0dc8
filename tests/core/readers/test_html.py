import pytest

from hallu_core.readers.documents.html import html_text


def text_of(page):
    return html_text(page, "a")[0]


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
        "<style>.tabs .old {display:none}</style><div class=tabs><b class=old>no</b></div>",
        "<input type=hidden value=no>",
        '<img alt="a > b" hidden src=x.png>',
    ],
)
def test_what_a_reader_cannot_see_is_left_out(unseen):
    assert text_of(f"<p>One.</p>{unseen}<p>Two.</p>") == "One.\n\nTwo."


@pytest.mark.parametrize(
    "page",
    [
        '<p style="font-size:0.9em; opacity: 0.5">Seen.</p>',
        "<style>@media print { a {top:0} .x {display:none} }</style><p class=x>Seen.</p>",
        "<style>.tab {display:none} .tab.on {display:block}</style><p class='tab on'>Seen.</p>",
        "<style>.was .price {text-decoration:line-through}</style><p class=price>Seen.</p>",
        '<body style="display:none">Seen.</body>',
        "<p title='hidden'>Se<b>en</b>.</p></div>",
        "<a href=https://example.org/ >Seen.</a><b unclosed='",
    ],
)
def test_what_a_reader_sees_is_kept(page):
    assert text_of(page) == "Seen."


def test_blocks_lines_entities_and_raised_digits():
    page = "<h1>Fees</h1><ul><li>Tea &amp;\n cake<li>1 < 2<br>10<sup>3</sup>&nbsp;m</ul><pre>a\nb</pre>"
    assert text_of(page) == "# Fees\n\n- Tea & cake\n- 1 < 2\n10³ m\n\na\nb"


def test_a_table_stays_a_table_with_merged_cells_repeated():
    page = (
        "<table><caption>Hours</caption><thead><tr><th>Site<th>Sat<th>Sun<tbody>"
        "<tr><td rowspan=2>North<td><p>9</p><td>10<tr><td colspan=2>shut</table>After"
    )
    assert text_of(page) == (
        "Hours\n\n| Site | Sat | Sun |\n| --- | --- | --- |\n| North | 9 | 10 |\n| North | shut | shut "
        "|\n\nAfter"
    )


def test_a_table_that_only_lays_out_the_page_gives_its_contents():
    page = "<table><tr><td>Menu<td><table><tr><td>a<td>b<tr><td>1<td>2</table></table>"
    assert text_of(page) == "Menu\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"


@pytest.mark.parametrize(
    "struck",
    [
        "<s>$8</s>",
        "<del>$8</del>",
        "<STRIKE><b>$8</b></STRIKE>",
        '<span style="text-decoration: red line-through">$8</span>',
        "<style>p span.was { text-decoration-line: line-through }</style><span class=was>$8</span>",
    ],
)
def test_struck_out_text_is_no_evidence_and_is_said_to_be_there(struck):
    text, [warning] = html_text(f"<p>Tea is {struck} $9.</p>", "menu.html")
    assert text == "Tea is $9."
    assert warning.startswith("menu.html has struck-out text")


def test_a_struck_out_cell_keeps_its_column():
    page = (
        "<table><tr><th>Item<th>Was<th>Now<tr><td>Tea<td style='text-decoration:line-through'>8<td>9</table>"
    )
    assert text_of(page).endswith("| Tea | | 9 |")


def test_items_have_the_numbers_that_a_browser_gives_them():
    inner = "<ol type=a><li>by post<li><p>by hand</p></ol>"
    page = f"<h2>Terms<br>of hire</h2><ol start=4><li>Notice{inner}<li value=9>Keys<li>Pets</ol>"
    assert text_of(page).replace("\n\n", "\n").split("\n") == [
        "## Terms of hire",
        "4. Notice",
        "    a. by post",
        "    b. by hand",
        "9. Keys",
        "10. Pets",
    ]


def test_a_form_reads_as_it_is_filled_in():
    page = (
        "<p><input type=checkbox> Has a dog<p><label><input type=checkbox checked>Has a cat</label>"
        "<p>Town: <input value=Holm><p>Size: <select><option>small<option selected>large</select>"
    )
    assert text_of(page).split("\n\n") == ["Has a dog: no", "Has a cat: yes", "Town: Holm", "Size: large"]


def test_clauses_have_the_numbers_that_counters_give_them():
    styles = (
        "ol {counter-reset: n; list-style: none} li::before {counter-increment: n; content: counters(n, '.')}"
    )
    page = f"<style>{styles}</style>"
    page += "<ol><li>Term<li>Rent<ol><li>Monthly<li>In euros</ol><li>Pets<ol><li>Cats</ol>"
    assert [line.strip() for line in text_of(page).split("\n") if line] == [
        *("1 Term", "2 Rent", "2.1 Monthly", "2.2 In euros", "3 Pets", "3.1 Cats")
    ]


def test_a_counter_that_a_heading_resets_numbers_the_paragraphs_after_it():
    styles = """body {counter-reset: part 3} h2 {counter-increment: part; counter-reset: clause}
        h2:before {content: counter(part, upper-roman) ".\\a0"}
        p.clause:before {counter-increment: clause; content: counter(part) "." counter(clause) " "}"""
    page = f"<style>{styles}</style>"
    page += "<body><h2>Rent</h2><p class=clause>Due.<p>Note.<p class=clause>Late.<h2>Pets</h2>"
    assert text_of(page + "<p class=clause>None.").split("\n\n") == [
        *("## IV. Rent", "4.1 Due.", "Note.", "4.2 Late.", "## V. Pets", "5.1 None.")
    ]


def test_a_rule_chooses_a_lists_numbers():
    styles = "ol ol ol {list-style-type: lower-roman} ol ol {list-style: inside lower-alpha}"
    page = f"<style>{styles}</style><ol><li>One<ol><li>Two<ol><li>Three"
    assert text_of(page).split() == ["1.", "One", "a.", "Two", "i.", "Three"]


def test_buttons_do_not_run_together_and_a_closed_dialog_is_unseen():
    assert text_of("<button>1</button><button>2</button>3<dialog>no</dialog>") == "1 2 3"


@pytest.mark.parametrize(
    ("style", "read"),
    [
        ("span {display: block}", "10\n\n20"),
        (".row .n {DISPLAY:list-item !important}", "10\n\n20"),
        (".n {display: table-cell}", "10 20"),
        (".row {display: flex}", "10 20"),
        (".n {display: inline} span {display: block}", "1020"),
        (".n::before {display: block}", "1020"),
    ],
)
def test_what_a_style_sets_apart_does_not_run_together(style, read):
    spans = "<span class=n>1<b>0</b></span><span class=n>20</span>"
    assert text_of(f"<style>{style}</style><div class=row>{spans}</div>") == read


def test_styled_boxes_keep_a_heading_and_a_price_whole():
    block = '<span style="display:block">'
    assert text_of(f"<h2>{block}Plan 1{block}2024</h2>{block}10</span>20") == "## Plan 1 2024\n\n10\n\n20"
    assert text_of('<p style="display:flex"><i>Tea</i><i>$</i><i>9</i><i>.99</i></p>') == "Tea $9.99"
