import io

import pypdf
import pytest
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from support.files import SCAN, pdf

from hallu_core.documents import Part
from hallu_core.readers.documents import read_document


def test_text_comes_by_page_and_each_kind_of_missing_page_has_its_warning():
    document = read_document(pdf("Café opens at 8.", SCAN, SCAN, "", "It shuts\nat 5.", SCAN), "hours.pdf")
    assert document.parts == (Part("Café opens at 8.", "page 1", 1), Part("It shuts\nat 5.", "page 5", 5))
    scanned, empty = document.warnings
    assert scanned.startswith("In hours.pdf, pages 2–3, 6 have a picture, probably a scan")
    assert empty == "In hours.pdf, page 4 has no text."


def test_a_file_with_only_an_owners_password_opens():
    assert read_document(pdf("Open daily.", password=""), "a.pdf").text == "Open daily."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(b"BT /F1 9 Tf <01020304050607> Tj ET", "Open daily."), "letters cannot be identified"),
        (pdf("Shut.", "Open daily.").replace(b"/FlateDecode", b"/OtherDecode", 1), "damaged"),
        (pdf(b"1 1 m 2 2 l f " * 500, "Open daily."), "a picture"),
        (pdf(b" " * 9_000_000, "Open daily."), "past the limit of 8 MB"),
    ],
    ids=["garbled", "damaged", "outlines", "oversized"],
)
def test_a_bad_page_does_not_cost_the_others(data, cause):
    document = read_document(data, "a.pdf")
    assert document.parts == (Part("Open daily.", "page 2", 2),)
    assert "page 1 has" in document.warnings[0]
    assert cause in document.warnings[0]


def test_what_was_typed_into_a_form_is_read():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("Claim form")))
    entries = {"/FT": NameObject("/Tx"), "/T": TextStringObject("Amount"), "/V": TextStringObject("$420")}
    box = DictionaryObject({NameObject(key): value for key, value in entries.items()})
    writer.pages[0][NameObject("/Annots")] = ArrayObject([box])
    file = io.BytesIO()
    writer.write(file)
    assert read_document(file.getvalue(), "form.pdf").text.split("\n")[-1] == "Amount: $420"
