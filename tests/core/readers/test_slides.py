from support.files import shape, slides, unzipped, zipped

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
