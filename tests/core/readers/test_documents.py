import gzip
import hashlib
import subprocess
import sys
from datetime import date

import pytest
from support.files import LOCKED_OFFICE, OLD_OFFICE, SCAN, pdf, unzipped, word, xlsx, zipped

from hallu_core.documents import Part
from hallu_core.errors import HalluError
from hallu_core.readers.documents import pasted_document, read_document

TABLE = "| Item | Price |\n| --- | --- |\n| Tea, green | 3 |"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a"])
def test_text_is_kept_whole_with_the_hash_of_its_bytes(name):
    data = b"# Hours\r\n\r\nOpen if a < b <and> more."
    document = read_document(data, name)
    assert document.parts == (Part("# Hours\n\nOpen if a < b <and> more."),)
    assert document.sha256 == hashlib.sha256(data).hexdigest()


def test_json_stays_json_and_broken_json_is_said_to_be():
    assert read_document(b'{"open": false}', "a.json").warnings == ()
    broken = read_document(b'{"open": false,\n "late": }', "a.json")
    assert broken.text.startswith('{"open"')
    assert "line 2" in broken.warnings[0]


@pytest.mark.parametrize(
    "text",
    ['Item,Price\n"Tea, green",3\n', "Item;Price\nTea, green;3\n\n", "sep=\t\nItem\tPrice\nTea, green\t3"],
)
def test_csv_becomes_a_table(text):
    assert read_document(text.encode(), "prices.csv").text == TABLE


def test_each_sheet_becomes_a_table():
    data = xlsx([["Item", "Price"], ["Tea, green", 3]], Dates=[["Opened", "Staff"], [date(2020, 5, 1), 2.5]])
    assert read_document(data, "a.xlsx").parts == (
        Part(f"# Sheet1\n\n{TABLE}", "sheet Sheet1"),
        Part("# Dates\n\n| Opened | Staff |\n| --- | --- |\n| 2020-05-01 | 2.5 |", "sheet Dates"),
    )


@pytest.mark.parametrize(
    "data", [pdf("Open daily."), word("Open daily."), b"<!DOCTYPE html><p>Open daily."], ids=len
)
def test_the_bytes_decide_the_format(data):
    assert read_document(data, "download.txt").text == "Open daily."


def test_a_sign_in_page_saved_as_pdf_is_pointed_out():
    document = read_document(b"<html><body>Please sign in</body></html>", "report.pdf")
    assert document.text == "Please sign in"
    assert "not really a .pdf" in document.warnings[0]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.txt", b"", "is empty"),
        ("empty.pdf", b"", "is empty"),
        ("blank.md", b" \n\n", "is empty"),
        ("blank.docx", word(""), "is empty"),
        ("scan.pdf", pdf(SCAN, SCAN), "pages 1–2 have a picture, probably a scan"),
        ("locked.pdf", pdf("Secret", password="x"), "locked with a password"),
        ("locked.docx", LOCKED_OFFICE, "locked with a password"),
        ("old.doc", OLD_OFFICE, "old Office format"),
        ("cut.pdf", pdf("Text")[:200], "damaged"),
        ("cut.docx", word("Text")[:-40], "damaged"),
        ("bad.docx", word("<w:p><w:r>"), "damaged"),
        ("bad.xlsx", zipped(unzipped(xlsx([["a"]])) | {"xl/workbook.xml": "<"}), "damaged"),
        ("book.docx", xlsx([["a"]]), "an Excel workbook"),
        ("photo.pdf", b"\x89PNG\r\n\x1a\n" + bytes(40), "is a picture"),
        ("cut.pptx", zipped({"ppt/presentation.xml": "<a"}), "damaged"),
        ("lease.odt", zipped({"content.xml": "<a/>"}), "an OpenDocument file"),
        ("files.zip", zipped({"a.txt": "Hello"}), "a ZIP archive"),
        ("note.msg", OLD_OFFICE + "__substg1.0_".encode("utf-16-le"), "an Outlook message"),
        ("inbox.mbox", b"From a@example.org\nSubject: Hi\n\nHello", "a whole mailbox"),
        ("paper.ps", b"%!PS-Adobe-3.0\n(Hello) show", "PostScript"),
        (
            "lease.xml",
            b'<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?><a/>',
            "saved as XML",
        ),
        ("letter.doc", rb"{\rtf1\ansi Hello}", "rich text"),
        ("notes.txt.gz", gzip.compress(b"Hello"), "Unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_its_own_cause(name, data, cause):
    with pytest.raises(HalluError, match=cause) as refusal:
        read_document(data, name)
    assert name in str(refusal.value)


def test_pasted_text_is_kept_and_a_pasted_web_page_is_read():
    assert pasted_document("Use <b> for bold.\r\n", "Source 1").text == "Use <b> for bold.\n"
    assert pasted_document("<html><script>x</script><p>Open.</html>", "Source 1").text == "Open."
    assert pasted_document(" ", "Source 1").blank


def test_large_packages_are_imported_on_first_use_only():
    code = (
        "import sys, hallu_core.readers.tables, hallu_core.readers.documents as d;"
        "d.read_document(b'a,b', 'a.csv'); print(sorted({'pypdf', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
