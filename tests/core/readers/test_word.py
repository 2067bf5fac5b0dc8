import pytest
from support.files import paragraph, run, word, word_table

from hallu_core.readers.documents import read_document


def parts(*blocks, **stories):
    return [(part.place, part.text) for part in read_document(word(*blocks, **stories), "a.docx").parts]


def test_paragraphs_with_text_are_numbered_and_runs_are_joined():
    tab_stops = "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>"
    split = f"<w:p>{tab_stops}{run('Op')}{run('en')}<w:r><w:tab/></w:r>{run('8')}</w:p>"
    assert parts("Hours", "", split, "Hours") == [
        ("paragraph 1", "Hours"),
        ("paragraph 2", "Open\t8"),
        ("paragraph 3", "Hours"),
    ]


@pytest.mark.parametrize(
    "left_out",
    [
        "<w:del><w:r><w:delText>not </w:delText></w:r></w:del>",
        f"<w:del>{run('not ')}</w:del>",
        f"<w:moveFrom>{run('not ')}</w:moveFrom>",
        run("not ", "<w:vanish/>"),
        "<w:r><w:instrText>PAGEREF x</w:instrText></w:r>",
    ],
)
def test_insertions_are_read_and_deleted_or_hidden_text_is_not(left_out):
    shown = run("covered", '<w:vanish w:val="0"/><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>')
    assert parts(f"<w:p>{run('It is ')}{left_out}<w:ins>{shown}</w:ins></w:p>") == [
        ("paragraph 1", "It is covered")
    ]


def test_a_table_keeps_its_rows_and_loses_a_deleted_one():
    deleted = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Old')}</w:tc></w:tr></w:tbl>"
    table = word_table(["Plan", "Fee"], ["A|B", "$5"]).replace("</w:tbl>", deleted)
    assert parts("Fees", table, "End") == [
        ("paragraph 1", "Fees"),
        ("table 1", "| Plan | Fee |\n| --- | --- |\n| A\\|B | $5 |"),
        ("paragraph 2", "End"),
    ]


def test_merged_cells_are_repeated_so_that_columns_stay_in_line():
    down = '<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>' + paragraph("North")
    across = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + paragraph("shut")
    table = word_table(["Site", "Sat", "Sun"], [down, "9", "10"], ["<w:tcPr><w:vMerge/></w:tcPr>", across])
    assert parts(table)[0][1].endswith("| North | 9 | 10 |\n| North | shut | shut |")


def test_notes_are_numbered_by_their_marks_and_go_when_the_mark_is_deleted():
    def mark(kind, key):
        return f'<w:r><w:{kind}Reference w:id="{key}"/></w:r>'

    def notes(kind, **texts):
        return "".join(f'<w:{kind} w:id="{key}">{paragraph(text)}</w:{kind}>' for key, text in texts.items())

    deleted = f"<w:del>{mark('footnote', 'a')}</w:del>"
    body = f"<w:p>{run('Fees')}{deleted}{mark('footnote', 'b')}{mark('endnote', 'a')}</w:p>"
    assert parts(
        body,
        footnotes=notes("footnote", a="Withdrawn.", b="Before tax."),
        endnotes=notes("endnote", a="As of May."),
        header1=paragraph("Draft"),
        header2=paragraph("Draft"),
    ) == [
        ("paragraph 1", "Fees"),
        ("footnote 1", "Before tax."),
        ("endnote 1", "As of May."),
        ("page header", "Draft"),
    ]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph('Call 112.')}</w:txbxContent>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<mc:AlternateContent>{copies}</mc:AlternateContent>"
    assert parts(f"<w:p>{run('In a ')}<w:r>{drawing}</w:r>{run('fire')}</w:p>") == [
        ("text box 1", "Call 112."),
        ("paragraph 1", "In a fire"),
    ]


def test_a_raised_digit_does_not_join_the_number_before_it():
    raised = run("3", '<w:vertAlign w:val="superscript"/>')
    assert parts(f"<w:p>{run('10')}{raised}{run(' or 7')}</w:p>") == [("paragraph 1", "10³ or 7")]


def test_pictures_are_said_to_be_unread():
    document = read_document(word("Text", "<w:p><w:r><a:blip/></w:r></w:p>"), "a.docx")
    assert document.warnings == ("a.docx has pictures or charts. Any text or figures in them were not read.",)
