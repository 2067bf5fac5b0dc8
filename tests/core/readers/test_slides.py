import pytest
from support.files import shape, slides, unzipped, zipped

from hallu_core import check
from hallu_core.documents import Part
from hallu_core.readers.documents import read_document


def cells(*texts):
    return (
        "<a:tr>"
        + "".join(f"<a:tc><a:p><a:r><a:t>{text}</a:t></a:r></a:p></a:tc>" for text in texts)
        + "</a:tr>"
    )


def test_each_slide_has_its_title_items_tables_and_notes():
    table = f"<p:graphicFrame><a:tbl>{cells('Site', 'Staff')}{cells('North', '12')}</a:tbl></p:graphicFrame>"
    first = (
        shape("Sales rose", "Costs fell", role="body")
        + shape("Results", role="title")
        + shape("1", role="sldNum")
    )
    data = slides(first, f"<p:grpSp>{shape('Staff by site')}</p:grpSp>{table}", notes={1: "Before tax."})
    assert read_document(data, "a.pptx").parts == (
        Part("# Results\n\n- Sales rose\n\n- Costs fell", "slide 1", 1, "1"),
        Part("Before tax.", "slide 1, notes", 1, "1"),
        Part(
            "# Untitled\n\nStaff by site\n\n| Site | Staff |\n| --- | --- |\n| North | 12 |",
            "slide 2",
            2,
            "2",
        ),
    )


def test_a_hidden_slide_and_struck_out_text_are_left_out_and_said_to_be():
    struck = shape("Tea is 9.").replace(
        "<a:r>", '<a:r><a:rPr strike="sngStrike"/><a:t>Free!</a:t></a:r><a:r>'
    )
    members = unzipped(slides(shape("Draft"), struck))
    members["ppt/slides/slide9.xml"] = members["ppt/slides/slide9.xml"].replace(
        b"<p:sld ", b'<p:sld show="0" '
    )
    document = read_document(zipped(members), "a.pptx")
    assert [(part.place, part.text) for part in document.parts] == [("slide 2", "# Untitled\n\nTea is 9.")]
    assert ["hidden slides" in document.warnings[0], "struck-out" in document.warnings[1]] == [True, True]


def test_items_are_numbered_as_shown():
    numbered = '<a:p><a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>'
    data = slides(shape("Plan", "Build").replace("<a:p>", numbered))
    assert read_document(data, "a.pptx").text.endswith("b) Plan\n\nc) Build")


def test_a_chart_gives_the_figures_behind_it():
    def points(axis, code, *values):
        listed = "".join(f'<pt idx="{at}"><v>{value}</v></pt>' for at, value in enumerate(values))
        return f"<{axis}><formatCode>{code}</formatCode>{listed}</{axis}>"

    series = f"<tx><v>Share</v></tx>{points('cat', '', 'Tea', 'Cake')}{points('val', '0%', 0.6, 0.4)}"
    members = unzipped(slides('<a:chart r:id="chart"/>'))
    members["ppt/charts/chart1.xml"] = f"<chartSpace><ser>{series}</ser></chartSpace>"
    members["ppt/slides/_rels/slide9.xml.rels"] = '<a><b Id="chart" Target="../charts/chart1.xml"/></a>'
    text = read_document(zipped(members), "a.pptx").text
    assert text.endswith("|  | Share |\n| --- | --- |\n| Tea | 60% |\n| Cake | 40% |")


def frame(left, top, width=28, height=6, inner=""):
    return f'<a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/>{inner}</a:xfrm>'


def box(text, *place):
    return shape(*text.split("\n")).replace("<p:txBody>", f"<p:spPr>{frame(*place)}</p:spPr><p:txBody>")


def grid(*rows):
    return [box(text, 30 * x, 10 + 7 * y) for y, row in enumerate(rows) for x, text in enumerate(row) if text]


def text_of(*shapes):
    return read_document(slides("".join(shapes)), "a.pptx").text.removeprefix("# Untitled\n\n")


TILES = "Churn is 3%.", "Churn is $4.2M."
CARDS = "The Basic plan costs $10 a month.", "The Basic plan costs $40 a month."


@pytest.mark.parametrize(
    ("shapes", "claims"),
    [
        (grid(["Churn", "Revenue"], ["3%", "$4.2M"]), TILES),
        (grid(["3%", "$4.2M"], ["Churn", "Revenue"], ["41", "72"], ["Staff", "Shops"]), TILES),
        (grid(["Churn", "Revenue"], ["3%", "$4.2M"], ["Down on last year.", "A record."]), TILES),
        (grid(["Churn", "3%"], ["Revenue", "$4.2M"]), TILES),
        (grid(["Churn\n3%", "Revenue\n$4.2M"]), TILES),
        (grid(["Basic", "Pro"], ["Costs $10 a month", "Costs $40 a month"]), CARDS),
        (grid(["Basic\nCosts $10 a month", "Pro\nCosts $40 a month"]), CARDS),
        (grid(["Basic\nCosts $10 a month"], ["Pro\nCosts $40 a month"]), CARDS),
        (grid(["Basic", "Costs $10 a month"], ["Pro", "Costs $40 a month"]), CARDS),
    ],
)
def test_a_figure_belongs_to_the_label_that_it_is_seen_with(shapes, claims):
    text = text_of(*shapes)
    assert text == text_of(*reversed(shapes))
    assert [check(claim, sources=[text]).passed for claim in claims] == [True, False]


def test_text_above_and_below_the_cards_is_under_no_card():
    cards = grid(["Basic", "Pro"], ["It is slow.", "It is fast."])
    assert text_of(box("Both have backups.", 0, 50), *cards, box("Our plans", 0, 0, 60)).split("\n\n") == [
        *("Our plans", "## Basic", "Basic: It is slow.", "## Pro", "Pro: It is fast."),
        *("# Untitled", "Both have backups."),
    ]


@pytest.mark.parametrize(
    "rows", [(["", "Basic", "Pro"], ["Cost", "$10", "$40"]), (["Basic", "Pro"], ["Mail", "Phone"])]
)
def test_boxes_set_as_a_table_are_one(rows):
    lines = text_of(*grid(*rows)).split("\n")
    assert lines[::2] == [f"| {' | '.join(row)} |" for row in rows]


def test_a_shape_is_placed_by_its_group_or_by_the_layout():
    canvas = '<a:chOff x="0" y="0"/><a:chExt cx="280" cy="60"/>'
    member = box("Third.", 0, 0, 280, 60)
    group = f"<p:grpSp><p:grpSpPr>{frame(0, 40, inner=canvas)}</p:grpSpPr>{member}</p:grpSp>"
    held = shape("Second.", role="body").replace("<p:ph ", '<p:ph idx="7" ')
    plain = "<a:lstStyle><a:lvl1pPr><a:buNone/></a:lvl1pPr></a:lstStyle>"
    model = held.replace("<p:txBody>", f"<p:spPr>{frame(0, 20)}</p:spPr><p:txBody>{plain}")
    members = unzipped(slides(group + held + box("First.", 0, 0)))
    members["ppt/layout.xml"] = f'<a xmlns:p="p" xmlns:a="a">{model}</a>'
    members["ppt/slides/_rels/slide9.xml.rels"] = '<a><b Type="x/slideLayout" Target="../layout.xml"/></a>'
    assert read_document(zipped(members), "a.pptx").text.endswith("First.\n\nSecond.\n\nThird.")
