import io

import pypdf
import pytest
from support.files import SCAN, pdf
from support.printing import saved

from hallu_core.documents import Part
from hallu_core.readers.documents import read_document
from hallu_core.readers.documents.pdf import aes


def test_text_comes_by_page_and_each_kind_of_missing_page_has_its_warning():
    document = read_document(pdf("Café opens at 8.", SCAN, SCAN, "", "It shuts\nat 5.", SCAN), "hours.pdf")
    assert document.parts == (Part("Café opens at 8.", "page 1", 1), Part("It shuts at 5.", "page 5", 5))
    scanned, empty = document.warnings
    assert scanned.startswith("In hours.pdf, pages 2–3, 6 have a picture, probably a scan")
    assert empty == "In hours.pdf, page 4 has no text."


@pytest.mark.parametrize("cipher", ["RC4-128", "AES-128", "AES-256-R5", "AES-256"])
@pytest.mark.parametrize("provider", ["cryptography", "local_crypt_fallback"])
def test_a_file_with_only_an_owners_password_opens(cipher, provider, monkeypatch):
    """The second provider is the page's, which gets the AES that is written in Python."""
    data = pdf("Open daily. " * 9, password="", cipher=cipher)
    monkeypatch.setattr(aes, "crypt_provider", (provider, ""))
    for name in ("CryptAES", "aes_cbc_decrypt", "aes_cbc_encrypt", "aes_ecb_decrypt"):
        own = getattr(pypdf._encryption, name)
        monkeypatch.setattr(pypdf._encryption, name, own if provider == "cryptography" else None)
    assert read_document(data, "a.pdf").text.startswith("Open daily. Open daily.")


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


def test_a_files_own_page_labels_count_where_no_number_is_printed():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("Preface.", "Rules.")))
    writer.set_page_label(0, 1, style="/r", start=3)
    assert [part.printed_page for part in read_document(saved(writer), "a.pdf").parts] == ["iii", "iv"]
