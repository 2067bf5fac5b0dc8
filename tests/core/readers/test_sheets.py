import io
import re
from datetime import datetime, time, timedelta

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart
from openpyxl.styles import Font
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from support.files import unzipped, xlsx, zipped

from hallu_core.readers.documents import read_document
from hallu_core.readers.documents.number_formats import shown_value

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
DAY = datetime(2024, 4, 3, 15, 5)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (-1200, "General", "-1200"),
        (0.285, "0%", "29%"),
        (0.4567, "0.0%", "45.7%"),
        (45.5, '0.0"%"', "45.5%"),
        (8, "0\\%", "8%"),
        (2500, "[$€-407]#,##0.00", "€2,500.00"),
        (2500.5, "#,##0.00\\ [$kr-41D]", "2,500.50 kr"),
        (-2500, '"£"#,##0', "-£2,500"),
        (-2500, ACCOUNTING, "$(2,500.00)"),
        (0, ACCOUNTING, "$-"),
        (-7, "0;[Red]0", "-7"),
        (-0.001, "0.0", "0.0"),
        (7_654_321, "#,##0,", "7,654"),
        (7_654_321, '$0.0,,"M"', "$7.7M"),
        (7_654_321, '#,##0,.0" k"', "7,654.3 k"),
        (54_000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "54K"),
        (540, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "540"),
        (731, "00000", "00731"),
        (5550123, "000-0000", "555-0123"),
        (0.5, "#.##", ".5"),
        (12, 'General" kg"', "12 kg"),
        (12, '0" days"', "12 days"),
        (65_400, "0.00E+00", "6.54E+04"),
        (2.75, "# ?/?", "2 3/4"),
        (42, "@", "42"),
        (42, ";;;", ""),
        (True, "General", "TRUE"),
        (DAY, "mm-dd-yy", "2024-04-03"),
        (DAY, "[$-409]mmmm\\ d\\,\\ yyyy;@", "April 3, 2024"),
        (DAY, "dd/mm/yyyy", "03/04/2024 (3 April 2024)"),
        (DAY, "mmm-yy", "Apr-24 (April 2024)"),
        (DAY, "ddd d mmm yyyy h:mm AM/PM", "Wed 3 Apr 2024 3:05 PM"),
        (time(7, 40), "hh:mm", "07:40"),
        (timedelta(hours=50, minutes=5), "[h]:mm", "50:05"),
        (timedelta(seconds=71.36), "mm:ss.00", "01:11.36"),
        (-2500, BUILTIN_FORMATS[44], "$(2,500.00)"),
    ],
)
def test_a_value_reads_as_its_format_shows_it(value, number_format, shown):
    assert shown_value(value, number_format) == shown


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return read_document(file.getvalue(), "a.xlsx")


def test_a_sheet_reads_as_it_is_seen():
    rows = [
        ["Fees"],
        ["Site", "Day", "Cost", "Fee"],
        ["North", "Sat", 1, 0.5],
        [None, "Sun", 2, 8],
        ["Old", "Sat", 3, 4],
    ]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(rows)))
    sheet = book.active
    sheet.merge_cells("A1:D1")
    sheet.merge_cells("A3:A4")
    sheet["D3"].number_format = '"€"0.00'
    sheet["D4"].font = Font(strike=True)
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["C"].hidden = True
    document = saved(book)
    assert document.text == (
        "Fees\n\n| Site | Day | Fee |\n| --- | --- | --- |\n| North | Sat | €0.50 |\n| North | Sun |  |"
    )
    hidden, struck = document.warnings
    assert "hidden or filtered rows" in hidden
    assert "struck-out text" in struck


def test_an_empty_row_ends_a_table_only_before_a_new_header():
    rows = [["Item", "2024"], ["Tea", 3], [], ["Total", 3], [], ["Staff"], ["Site", "Cooks"], ["North", 2]]
    assert read_document(xlsx(rows), "a.xlsx").text.split("\n\n") == [
        "| Item | 2024 |\n| --- | --- |\n| Tea | 3 |\n| Total | 3 |",
        "Staff",
        "| Site | Cooks |\n| --- | --- |\n| North | 2 |",
    ]


def test_a_part_of_a_cell_may_be_struck_out_or_raised():
    book = openpyxl.Workbook()
    book.active.append(["Tea", CellRichText(TextBlock(InlineFont(strike=True), "$9 "), "$7")])
    book.active.append(["Cake", CellRichText("12", TextBlock(InlineFont(vertAlign="superscript"), "3"))])
    document = saved(book)
    assert document.text == "Tea: $7\n\nCake: 12³"
    assert "struck-out" in document.warnings[0]


def test_the_first_part_of_a_shared_text_has_the_font_of_its_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Tea costs 9"])
    book.active["A1"].font = Font(strike=True)
    book.save(file)
    members = unzipped(file.getvalue())
    runs = b"<r><t>Tea costs 9</t></r><r><rPr><b/></rPr><t>Tea costs 7</t></r>"
    members["xl/sharedStrings.xml"] = b'<sst xmlns="%s"><si>%s</si></sst>' % (SHEET_MAIN_NS.encode(), runs)
    path = "xl/worksheets/sheet1.xml"
    members[path] = re.sub(rb't="inlineStr"><is>.*</is>', b't="s"><v>0</v>', members[path])
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(b"</Types>", listed.encode())
    assert read_document(zipped(members), "a.xlsx").text == "Tea costs 7"


def test_hidden_sheets_and_drawings_are_said_to_be_left_out():
    book = openpyxl.load_workbook(io.BytesIO(xlsx([["Tea", 7]])))
    book.active.add_chart(BarChart())
    book.create_sheet("Draft").sheet_state = "hidden"
    hidden, drawn = saved(book).warnings
    assert "“Draft”" in hidden
    assert "text boxes, charts or pictures" in drawn
