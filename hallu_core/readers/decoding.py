"""Bytes to text: UTF-8, UTF-16 or UTF-32 with or without a byte-order mark, or Windows-1252.

Other legacy encodings cannot be told apart without a model of each language, so they are
refused unless a web page declares one.
"""

import codecs
import contextlib
import re

from hallu_core.errors import HalluError
from hallu_core.limits import check_document_size, check_text_length
from hallu_core.readers.kinds import DESCRIPTIONS, sniff

#: Names the error handler that reads a stray byte as Windows-1252, as in a file pieced together from two.
STRAY_BYTES = "hallu-windows-1252"
WINDOWS = "cp1252"
#: How much of a file decides its encoding.
SAMPLE_BYTES = 1 << 18

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# ISO-8859-1 is not here: browsers read it as Windows-1252.
_DECLARED = re.compile(
    rb"""<meta[^<>]*charset=["']?(windows-125\d|iso-8859-(?!1\b)\d+|koi8-.|shift_jis|euc-..|gbk|gb\d+|big5)""",
    re.IGNORECASE,
)
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def _read_stray_bytes(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    if error.encoding != "utf-8":
        return "\ufffd", error.end
    return error.object[error.start : error.end].decode(WINDOWS, "replace"), error.end


codecs.register_error(STRAY_BYTES, _read_stray_bytes)


def clean_text(text: str) -> str:
    """NULs and lone surrogates cannot be written out. They are replaced one for one, so offsets hold."""
    if text.isascii() and "\0" not in text:
        return text
    return _UNWRITABLE.sub("\ufffd", text)


def unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def detect_encoding(head: bytes, name: str) -> str:
    """The encoding of a file that begins with `head`. Decode with `errors=STRAY_BYTES`."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if wide := _unmarked_utf16(head):
        return wide
    if len(_CONTROLS.findall(head)) > max(4, len(head) // 20):
        raise HalluError(f"{name} is not a text file, or is damaged. Save it again as UTF-8 text.")
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    invalid = as_utf8.count("\ufffd") - head.count("\ufffd".encode())
    valid = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - invalid
    if invalid <= valid:
        return "utf-8"
    if declared := _DECLARED.search(head[:2048]):
        with contextlib.suppress(LookupError):
            return codecs.lookup(declared[1].decode()).name
    # Western text has an accent here and there; in other scripts whole words lie above ASCII.
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", head)))
    if in_runs > max(8, invalid // 2):
        raise HalluError(f"{name} is in a text encoding that Hallu cannot identify. Save it again as UTF-8.")
    return WINDOWS


def _unmarked_utf16(head: bytes) -> str | None:
    """Spaces, digits and Latin letters have a zero byte in UTF-16, always on the same side."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(2, len(head) // 20) or min(even, odd) * 10 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def decode_text(data: bytes, name: str) -> str:
    """The text of a plain-text file, such as an answer, with every line ending as a line feed."""
    check_document_size(len(data), name)
    if kind := sniff(data):
        raise HalluError(f"{name} is {DESCRIPTIONS[kind]}, not plain text. Save its text as a .txt file.")
    text = data.decode(detect_encoding(data[:SAMPLE_BYTES], name), STRAY_BYTES)
    check_text_length(len(text), name)
    # Old DOS tools end a file with Ctrl-Z.
    return clean_text(unify_newlines(text.lstrip("\ufeff").rstrip("\x1a\0")))
