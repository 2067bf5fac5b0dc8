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


def styled(text, properties):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def item(text, depth=0, number=1, more=""):
    return styled(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>{more}')


def style(key, name="", inside=""):
    return f'<w:style w:styleId="{key}"><w:name w:val="{name}"/>{inside}</w:style>'


def level(depth, form, pattern, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{pattern}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def numbering(*levels):
    """Lists 1 and 2 count on from each other, and list 3 starts again at 7."""
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = (
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{restart * (n == 3)}</w:num>' for n in (1, 2, 3)
    )
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>{"".join(lists)}'


def texts(*blocks, **stories):
    return [text.strip() for _, text in parts(*blocks, **stories)]


CLAUSES = numbering(level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)"))


def test_clauses_have_the_numbers_that_word_prints():
    deleted = item("", 1, more="<w:rPr><w:del/></w:rPr>")
    blocks = [item("Rent"), item("Monthly", 1), item("Ending", number=2), item("Notice", 1), deleted]
    blocks += [item("by post", 2), item("by hand", 2), "Unless agreed.", item("Keys", 1), item("front", 2)]
    assert texts(*blocks, item("Annex", number=3), item("Plan", number=3), numbering=CLAUSES) == [
        "1. Rent",
        "1.1 Monthly",
        "2. Ending",
        "2.1 Notice",
        "(a) by post",
        "(b) by hand",
        "Unless agreed.",
        "2.2 Keys",
        "(a) front",
        "7. Annex",
        "8. Plan",
    ]


def test_a_style_gives_a_heading_its_rank_and_its_number():
    numbered = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    styles = style("T1", "heading 1", numbered) + style("T2", "heading 2", numbered)
    styles += style("Mine", inside='<w:basedOn w:val="T2"/>')
    levels = level(0, "upperRoman", "Article %1"), level(1, "decimalZero", "%1.%2", '<w:pStyle w:val="T2"/>')
    blocks = [("Rent", "T1"), ("When", "T2"), ("Rent is due monthly.", "Mine")]
    paragraphs = (styled(text, f'<w:pStyle w:val="{key}"/>') for text, key in blocks)
    assert texts(*paragraphs, styles=styles, numbering=numbering(*levels)) == [
        "# Article I Rent",
        "## I.01 When",
        "I.02 Rent is due monthly.",
    ]


@pytest.mark.parametrize("struck", ["<w:strike/>", '<w:dstrike w:val="1"/>', '<w:rStyle w:val="Old"/>'])
def test_struck_out_text_is_no_evidence_and_is_said_to_be_there(struck):
    kept = run(" 9.", '<w:rStyle w:val="Old"/><w:strike w:val="false"/>')
    old = style("Old", inside="<w:rPr><w:strike/></w:rPr>")
    gone = styled("Cake is free.", '<w:pStyle w:val="Old"/>')
    document = read_document(
        word(f"<w:p>{run('Tea is ')}{run('8', struck)}{kept}</w:p>", gone, styles=old), "a.docx"
    )
    assert document.text == "Tea is 9."
    assert "struck-out text" in document.warnings[0]


@pytest.mark.parametrize(
    ("box", "answer"),
    [
        (run("☐"), "no"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "yes"),
        ('<w:r><w:checkBox><w:default w:val="0"/></w:checkBox></w:r>', "no"),
        ('<w:r><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:r>', "yes"),
    ],
)
def test_a_box_says_whether_it_is_ticked(box, answer):
    assert texts(f"<w:p>{box}{run(' Pets are allowed.')}</w:p>") == [f"Pets are allowed: {answer}"]


def test_a_table_of_names_and_values_has_no_header():
    assert texts(word_table(["Tenant:", "Ada Lund"], ["Rent:", "$900"])) == ["Tenant: Ada Lund\n\nRent: $900"]


def test_signs_from_the_symbol_font_are_read():
    def sign(code):
        return f'<w:r><w:sym w:font="Symbol" w:char="F0{code}"/></w:r>'

    line = f"{sign('B3')}{run('8 ')}{sign('6D')}{run('g at ')}{sign('2D')}{run('4')}{sign('B0')}{sign('E5')}"
    assert parts(f"<w:p>{line}</w:p>") == [("paragraph 1", "≥8 µg at −4°∑")]


def test_a_fraction_a_power_and_a_mark_raised_by_hand_are_no_digits_of_a_figure():
    fraction = f"<w:f><w:num>{run('3')}</w:num><w:den>{run('4')}</w:den></w:f>"
    power = f"<w:sSup><w:e>{run('10')}</w:e><w:sup>{run('6')}</w:sup></w:sSup>"
    raised = '<w:position w:val="8"/>'
    lines = (run("2") + fraction, power, run("45") + run("1", raised), run("45", raised) + run("1", raised))
    assert [text for _, text in parts(*(f"<w:p>{line}</w:p>" for line in lines))] == [
        *("2 3/4", "10⁶", "45¹", "451")
    ]
