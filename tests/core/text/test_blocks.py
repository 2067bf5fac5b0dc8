import subprocess
import sys

import pytest

from hallu_core.text.blocks import grids, read_blocks
from hallu_core.text.claims import split_claims


def cells_of(text):
    """(row, column, value) for each value of each table."""
    rows = [block.row for block in read_blocks(text) if block.kind == "row"]
    return [(row.label, cell.column, cell.value) for row in rows for cell in row.cells[1:] if cell.text]


def contexts_of(text):
    return {segment.text: segment.context for segment in split_claims(text) if not segment.skip}


@pytest.mark.parametrize(
    "text",
    [
        "| Plan | Fee | Users |\n|--|--|--|\n| Solo | 1,200 | 1 |\n| Duo | 15 | 2 |",
        "Plan | Fee | Users\nSolo | 1,200 | 1\nDuo | 15 | 2",
        'Plan,Fee,Users\r\nSolo,"1,200",1\r\nDuo,15,2\r\n',
        "Plan;Fee;Users\nSolo;1,200;1\nDuo;15;2",
        "Plan\tFee\tUsers\nSolo\t1,200\t1\nDuo\t15\t2",
        "Our fees\n\nPlan      Fee   Users\n-----   -----   -----\n"
        "Solo    1,200       1\nDuo        15       2\nEnd.",
        "<table><tr><th>Plan<th>Fee<th>Users</tr><tr><td>Solo</td><td><b>1,200</b></td><td>1</td></tr>"
        "<tr><td>Duo</td><td>15</td><td>2</td></tr></table>",
    ],
)
def test_every_kind_of_table_gives_the_same_cells_at_their_own_offsets(text):
    assert cells_of(text) == [
        ("Solo", "Fee", "1,200"),
        ("Solo", "Users", "1"),
        ("Duo", "Fee", "15"),
        ("Duo", "Users", "2"),
    ]
    cells = [cell for block in read_blocks(text) if block.row for cell in block.row.cells]
    assert all(cell.text in text[cell.start : cell.end] for cell in cells)


@pytest.mark.parametrize(
    "text",
    [
        "First, we ate\nThen, we slept\nLater, we left",
        "It rained.  We stayed in and read.\nThe roof held up well.  Nobody got wet.",
        "Date: 4 May   Type: Complaint\nName: R. Oke  Role: Chef",
        "Raised 1,200\nSpent 3,400",
    ],
)
def test_prose_and_forms_are_no_tables(text):
    assert cells_of(text) == []


@pytest.mark.parametrize(
    ("caption", "row", "column", "cell", "value"),
    [
        ("(in millions of euros)", "Sales", "2024", "812", "€812 million"),
        ("Results, $000", "Profit", "2024", "(1,234)", "-$1,234 thousand"),
        ("(In thousands, except per share)", "Earnings per share", "2024", "$0.42", "$0.42"),
        ("(In thousands)", "Margin", "2024", "(4.1)%", "-4.1%"),
        ("(In thousands)", "Founded", "Detail", "1998", "1998"),
        ("Results", "Stores", "Value (£m)", "1,840", "£1,840 million"),
        ("Results", "Kiln", "Weight (kg)", "40", "40 kg"),
        ("Change by division (%)", "Food", "May", "4.9", "4.9%"),
        ("Prices (per thousand units)", "Cartons", "Price", "£84", "£84"),
        ("We raised $5 million in May.", "Staff", "Count", "40", "40"),
    ],
)
def test_a_figure_is_read_with_its_caption_and_labels(caption, row, column, cell, value):
    assert cells_of(f"{caption}\n\n| | {column} |\n|-|-|\n| {row} | {cell} |") == [(row, column, value)]


def test_a_header_of_two_lines_and_groups_of_rows():
    text = (
        "                 Quarter         Year\n"
        "              2024   2023    2024   2023\n"
        "Revenue\n"
        "  Goods         10      9      41     38\n"
        "  Repairs        2             7      6\n"
    )
    assert cells_of(text)[:4] == [
        ("Goods", "Quarter 2024", "10"),
        ("Goods", "Quarter 2023", "9"),
        ("Goods", "Year 2024", "41"),
        ("Goods", "Year 2023", "38"),
    ]
    assert ("Repairs", "Year 2024", "7") in cells_of(text)
    assert read_blocks(text)[-1].context == ("Revenue",)


def test_two_columns_of_names_and_values_have_no_header():
    assert cells_of("| Annual fee | $85 |\n| Late fee | $35 |") == [
        ("Annual fee", "", "$85"),
        ("Late fee", "", "$35"),
    ]


def test_a_claim_knows_its_headings_and_lead_ins():
    text = (
        "# Cover\n## Gold\nIt leaves out:\n- floods\n- theft from:\n  - cars\n- war\n\n"
        "## Silver\n**Limits:** Bikes are capped. Phones are too.\n\n**Extras**\n- towing\n\nAsk first."
    )
    found = contexts_of(text)
    assert found["floods"] == found["war"] == ("Cover", "Gold", "It leaves out")
    assert found["cars"] == ("Cover", "Gold", "It leaves out", "theft from")
    assert found["Phones are too."] == ("Cover", "Silver", "Limits")
    assert found["towing"] == ("Cover", "Silver", "Extras")
    assert found["Ask first."] == ("Cover", "Silver")


def test_an_answers_table_is_checked_cell_by_cell():
    segments = split_claims("| | Solo | Duo |\n|-|-|-|\n| Fee | **$8** | $15 |\n| Phone help | — | ✓ |")
    assert [(each.row_label, each.cell.column, each.text) for each in segments if not each.skip] == [
        ("Fee", "Solo", "**$8**"),
        ("Fee", "Duo", "$15"),
        ("Phone help", "Duo", "✓"),
    ]


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("Dr. Mira Holt leads it. Costs fell. She joined in May.", ("Dr. Mira Holt",)),
        ("Mira Holt leads it. She is a vet. Her office is in Leeds.", ("Mira Holt",)),
        ("Tin Harvest won. It was shot in Peru.", ("Tin Harvest",)),
        ("A sample went to Mira Holt. It was clean.", ()),
    ],
)
def test_a_pronoun_is_read_with_its_name(text, context):
    assert split_claims(text)[-1].context == context


def test_a_speaker_holds_until_the_next_and_a_sender_for_the_whole_mail():
    talk = read_blocks("Ann: Hello.\nBob: I agree.\n\nAnd I will pay.\nAnn: Good.\nBob: Done.")
    assert [block.label or block.context for block in talk] == ["Ann", "Bob", ("Bob",), "Ann", "Bob"]
    mail = read_blocks("From: Gus Lee\nDate: 6 May\n\nI can reprint them.\n\nFrom: Odile Roy\n\nI accept.")
    assert [block.context for block in mail if block.kind == "paragraph"] == [
        ("From Gus Lee",),
        ("From Odile Roy",),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<think>\nWas it 1850?\nNo, 1851.\n</think>\n\nIt sank in 1852.",
        "Perhaps 1850. Or 1851.\n</think>\nIt sank in 1852.",
        "It sank in 1852.\n<thinking>Or was it 1850. I think",
        "## Main Events of 1852\nIt sank in 1852.",
        "**Who was on board**\nIt sank in 1852.",
    ],
)
def test_reasoning_and_titles_are_no_claims(text):
    assert list(contexts_of(text)) == ["It sank in 1852."]


def test_a_heading_with_a_figure_is_a_claim():
    assert "Solo ($8 a month)" in contexts_of("### Solo ($8 a month)\n- one user")


def test_plain_text_is_read_without_importing_the_markdown_parser():
    code = (
        "import sys; from hallu_core.text.blocks import read_blocks\n"
        "read_blocks('Fees:\\n- one\\n- two'); print('markdown_it' in sys.modules)\n"
        "read_blocks('# Fees'); print('markdown_it' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "True"]


@pytest.mark.parametrize(
    "opening",
    ["[00:0{n}:12] {name}:", "(0{n}:12) {name}:", "10:0{n} - {name}:", "**{name}:**", "{name} (Sales):"],
)
def test_a_turn_does_not_run_on_from_a_long_one_before_it(opening):
    said = "We went through the figures again, and most of them hold up well."
    text = "\n".join(f"{opening.format(n=n, name=name)} {said}" for n, name in enumerate(["Ana", "Émile"]))
    assert [block.label.split()[0] for block in read_blocks(text)] == ["Ana", "Émile"]


@pytest.mark.parametrize("mark", "\t;,")
def test_a_row_may_leave_out_its_last_cells(mark):
    text = "Team,Spent (km),Lead\nRed,12,Ana\nTotal,12\nThey rode 1,200 more".replace(",", mark, 5)
    assert cells_of(text)[2:] == [("Total", "Spent (km)", "12 km")]


def test_a_column_of_units_holds_for_its_row_but_not_for_a_price():
    results = "| Test | Now | Before | Units |\n|-|-|-|-|\n| Iron | 12 | 9 | mg |\n| Fat | 21 | 24 | % |"
    assert [value for *_, value in cells_of(results)] == ["12 mg", "9 mg", "mg", "21%", "24%", "%"]
    assert ("Sand", "Price", "40") in cells_of("| Item | Unit | Price |\n|-|-|-|\n| Sand | kg | 40 |")


def test_a_caption_ends_with_its_table_and_a_forms_last_field_is_none():
    table = "| Site | Staff |\n|-|-|\n| Hull | 12 |"
    *_, row, after = read_blocks(f"# Report\n\nTable 2. Sites\n\n{table}\n\nPay is under review.")
    assert (row.context, after.context) == (("Report", "Table 2. Sites"), ("Report",))
    assert read_blocks(f"Date: 4 May\nBill to: Oke Ltd\n\n{table}")[-1].context == ()


def test_a_heading_in_html_is_one():
    assert read_blocks("<h2>Our fees</h2>\n<p>They rise in May.</p>")[-1].context == ("Our fees",)


@pytest.mark.parametrize("tag", ["<think>", "`<think>`", "</think>", "`</think>`", "<reasoning>"])
def test_a_tag_that_is_only_spoken_of_hides_nothing(tag):
    segments = split_claims(f"The model has 7 layers. It writes {tag} once. The licence costs $40.")
    assert [segment.skip for segment in segments] == [None] * 3


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("```markdown\n# Fees\nThe fee is $40.\n```\nTax is due.", ["The fee is $40.", "Tax is due."]),
        ("```\nThe fee is $40.", ["The fee is $40."]),
        ("| 2021 | Founded |\n| 2022 | Sold |", ["Founded", "Sold"]),
        ("Solo | It has one seat.\nDuo | It has two.", ["It has one seat.", "It has two."]),
        ("| Item | Note |\n|-|-|\n| Floods are covered | |\n| Theft | £5 |", ["Floods are covered", "£5"]),
    ],
)
def test_layout_hides_no_claim(text, claims):
    assert list(contexts_of(text)) == claims


def test_short_rows_are_not_filled_out_to_one_very_wide_row():
    blocks = read_blocks("|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "|b|\n" * 50)
    assert len(blocks) == 51
    assert not any(block.row for block in blocks)


def test_empty_rows_of_a_spreadsheet_are_read_once(monkeypatch):
    read, original = [], grids._delimited
    monkeypatch.setattr(grids, "_delimited", lambda *given: read.append(1) or original(*given))
    assert read_blocks(",,,\n" * 200) == []
    assert len(read) <= 400


def test_a_numbered_title_with_a_full_stop_is_a_heading_and_a_step_is_not():
    text = "8. Limits of Liability.\n\nWe owe nothing.\n\n9. Sign the form.\n\nThen post it."
    assert [block.kind for block in read_blocks(text)] == ["heading", "paragraph", "item", "paragraph"]
    assert {block.kind for block in read_blocks("1. Oslo.\n\n2. Bergen.\n")} == {"item"}


def test_justified_prose_is_no_table():
    text = (
        "The  tool  reads each of the named files and writes a copy\n"
        "of  it  beside the first one, unless that name is in  use,\n"
        "in  which  case it asks before it goes on to the next one."
    )
    assert [block.kind for block in read_blocks(text)] == ["paragraph"]


def test_no_claim_runs_through_a_thought():
    text = "The fee is due. <think>Or not?</think> and so is the tax."
    assert [each.text for each in split_claims(text)] == [
        "The fee is due.",
        text[16:38],
        "and so is the tax.",
    ]


def test_no_paragraph_runs_through_a_table_on_its_line():
    text = "Our fees <table><tr><td>Solo</td><td>$5</td></tr></table> hold until May."
    assert [block.kind for block in read_blocks(text)] == ["paragraph", "row", "paragraph"]
