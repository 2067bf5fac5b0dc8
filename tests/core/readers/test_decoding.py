import pytest
from support.files import OLD_OFFICE, pdf, word, xlsx

from hallu_core.errors import HalluError
from hallu_core.readers.decoding import clean_text, decode_text
from hallu_core.readers.documents import read_document
from hallu_core.readers.kinds import HEAD_BYTES, bundles_for

TEXT = "The café’s “menu” costs €12 – or £10.\nSecond line."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_ending_gives_the_same_text(encoding, newline):
    assert decode_text(TEXT.replace("\n", newline).encode(encoding), "a.txt") == TEXT


def test_a_windows_byte_far_into_a_file_is_read():
    assert decode_text(b"plain " * 100_000 + "café".encode("cp1252"), "a.txt").endswith(" café")


@pytest.mark.parametrize("head", ["", "plain line\n" * 200_000], ids=["at once", "after 2 MB of ASCII"])
@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        ("The fee at the café is €30, and the year’s is €300.", "cp1252", "Windows-1252"),
        ("Библиотека открылась в прошлом году.", "cp1251", "Windows-1251"),
        ("図書館は去年開館しました。蔵書は四万冊です。", "cp932", "Shift JIS"),
        ("图书馆于去年开放，藏书四万册。", "gbk", "GB18030"),
        ("도서관은 작년에 문을 열었습니다.", "cp949", "Windows-949"),
    ],
)
def test_an_encoding_that_is_not_unicode_is_read_and_named(head, text, encoding, named):
    document = read_document((head + text).encode(encoding), "a.txt")
    assert document.text == head + text
    [notice] = document.warnings
    assert notice.startswith(f"a.txt is not Unicode, and was read as {named}")
    assert read_document((head + text).encode(), "a.txt").warnings == ()


@pytest.mark.parametrize(
    "text", ["BMW sold 30 cars.", "BMW sold 30 cars in Zürich.", "\x1b[31mFailed\x1b[0m"]
)
def test_text_that_begins_like_a_binary_file_is_text(text):
    assert decode_text(text.encode(), "a.txt") == text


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


@pytest.mark.parametrize(
    ("name", "data", "bundle"),
    [
        ("misnamed.txt", pdf("x"), ("documents",)),
        ("misnamed.csv", xlsx([["a"]]), ("sheets",)),
        ("a.docx", word("x"), ()),
        ("notes.txt", b"A PDF file begins with %PDF-1.7 and a comment.", ("text",)),
        ("message", b"From: a@example.org\nMIME-Version: 1.0\n\nHi", ("documents", "sheets", "text")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_first_bytes_say_which_bundle_a_file_needs(name, data, bundle):
    assert bundles_for(name, data[:HEAD_BYTES]) == bundle
