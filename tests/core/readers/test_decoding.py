import codecs

import pytest
from support.files import OLD_OFFICE, pdf, word, xlsx

from hallu_core.errors import HalluError
from hallu_core.readers.decoding import clean_text, decode_text
from hallu_core.readers.kinds import HEAD_BYTES, bundle_for

TEXT = "The café’s “menu” costs €12 – or £10.\nSecond line."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_ending_gives_the_same_text(encoding, newline):
    assert decode_text(TEXT.replace("\n", newline).encode(encoding), "a.txt") == TEXT


def test_a_windows_byte_far_into_a_file_is_read():
    assert decode_text(b"plain " * 100_000 + "café".encode("cp1252"), "a.txt").endswith(" café")


def test_a_file_pieced_together_from_two_encodings_is_read():
    assert decode_text("née Zoë, ".encode() + "café".encode("cp1252"), "a.txt") == "née Zoë, café"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Библиотека открылась в прошлом году.", "cp1251"), ("图书馆于去年开放，藏书四万册。", "gbk")],
)
def test_an_encoding_that_cannot_be_identified_is_refused_not_garbled(text, encoding):
    with pytest.raises(HalluError, match="UTF-8"):
        decode_text(text.encode(encoding), "a.txt")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(pdf("x"), "a PDF file"), (OLD_OFFICE, "Office"), (bytes(range(256)) * 4, "not a text file")],
)
def test_a_binary_file_is_not_an_answer(data, cause):
    with pytest.raises(HalluError, match=f"answer.txt .*{cause}"):
        decode_text(data, "answer.txt")


def test_a_web_page_may_declare_its_encoding():
    page = '<meta charset="windows-1251"><p>Библиотека открылась.'
    assert decode_text(page.encode("cp1251"), "a.html") == page


def test_unwritable_characters_are_replaced_one_for_one():
    assert clean_text("a\0b\ud83dc😀") == "a\ufffdb\ufffdc😀"
    assert decode_text(codecs.BOM_UTF16_LE + b"a\0\x3d\xd8b\0", "a.txt") == "a\ufffdb"


@pytest.mark.parametrize(
    ("name", "data", "bundle"),
    [
        ("misnamed.txt", pdf("x"), "documents"),
        ("misnamed.csv", xlsx([["a"]]), "sheets"),
        ("a.docx", word("x"), None),
        ("notes.txt", b"A PDF file begins with %PDF-1.7 and a comment.", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_first_bytes_say_which_bundle_a_file_needs(name, data, bundle):
    assert bundle_for(name, data[:HEAD_BYTES]) == bundle
