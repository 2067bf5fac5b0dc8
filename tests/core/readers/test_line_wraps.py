import pytest
from support.files import pdf

from hallu_core.readers.documents import read_document
from hallu_core.readers.documents.pdf.line_wraps import unwrap_pages

FULL = "The library, which stands by the river, was opened on 3 March"


def test_a_sentence_that_wraps_in_a_pdf_is_one_line_again():
    document = read_document(pdf(f"Library\n{FULL}\n1990 by the Mayor.\nHours"), "a.pdf")
    assert document.text == f"Library\n{FULL} 1990 by the Mayor.\nHours"


@pytest.mark.parametrize(
    "page",
    [
        f"{FULL}.\nNext paragraph",
        f"{FULL}\n• an item",
        f"{FULL}\n2. An item",
        f"{FULL}\nFee: $5",
        "Income from continuing operations before tax 1,200 1,100\nTax on income 300 280",
        "Short line\nand another",
    ],
)
def test_paragraphs_items_and_table_rows_stay_apart(page):
    assert unwrap_pages([page]) == [page]


@pytest.mark.parametrize(
    ("pages", "first"),
    [
        (["a well-\nknown fact"], "a well-known fact"),
        (["the agree-\nment"], "the agreement"),
        (["the li-\nbrary by the ri-\nver", "A library."], "the library by the river"),
        (
            ["li-\nbrary, well-\nknown, Anglo-\nSaxon", "A well-known library."],
            "library, well-known, Anglo-Saxon",
        ),
        (["li\u00ad\nbrary"], "library"),
    ],
)
def test_a_hyphen_at_a_lines_end_goes_only_if_the_printer_added_it(pages, first):
    assert unwrap_pages(pages)[0] == first
