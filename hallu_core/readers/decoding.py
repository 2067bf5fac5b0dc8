"""Bytes to text. chardet names the encoding: Unicode, or Windows' own for five common scripts."""

import io
import re
from typing import BinaryIO

from hallu_core.errors import HalluError
from hallu_core.limits import check_document_size, check_text_length
from hallu_core.readers.kinds import DESCRIPTIONS, sniff

_UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
#: With more to choose from, chardet takes Western text with a few accents for one of the others.
_LEGACY = {
    "cp1252": "Windows-1252 (Western)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB18030 (Chinese)",
    "cp949": "Windows-949 (Korean)",
}
_CHUNK_BYTES = 1 << 20
#: How much of the text before the first telling byte chardet is shown.
_LEAD_BYTES = 200
_TELLING = re.compile(rb"[\0\x80-\xff]")
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


def clean_text(text: str) -> str:
    """NULs and lone surrogates cannot be written out. They are replaced one for one, so offsets hold."""
    if text.isascii() and "\0" not in text:
        return text
    return _UNWRITABLE.sub("\ufffd", text)


def unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def file_encoding(file: BinaryIO, name: str) -> str:
    """The name of a text file's codec. The file is left at its start."""
    telling = _past_ascii(file)
    file.seek(0)
    if not telling:
        return "utf-8"
    import chardet

    encoding = chardet.detect(
        telling, max_bytes=_CHUNK_BYTES, include_encodings=(*_UNICODE, *_LEGACY), compat_names=False
    )["encoding"]
    if encoding is None:
        raise HalluError(f"{name} is not a text file, or is damaged. Save it again as UTF-8 text.")
    return encoding


def _past_ascii(file: BinaryIO) -> bytes:
    """The file from shortly before its first byte that is not plain ASCII, however far in that lies.

    chardet weighs only the first 16 KB of what it is given, and takes a text that opens with "BMW" for a
    bitmap.
    """
    file.seek(0)
    while chunk := file.read(_CHUNK_BYTES):
        if (not chunk.isascii() or b"\0" in chunk) and (first := _TELLING.search(chunk)):
            rest = chunk[max(first.start() - _LEAD_BYTES, 0) :] + file.read(_CHUNK_BYTES)
            # A byte-order mark, or the zeros of a wide encoding, must stay where they are.
            return rest if first.start() < 4 else b" " + rest
    return b""


def encoding_notice(encoding: str, name: str) -> str | None:
    """What the result says of a file that is not Unicode: its encoding is a guess."""
    if encoding not in _LEGACY:
        return None
    return (
        f"{name} is not Unicode, and was read as {_LEGACY[encoding]}. "
        "If its letters or signs look wrong, save it again as UTF-8."
    )


def decode_file(data: bytes, name: str) -> tuple[str, list[str]]:
    """The text of a plain-text file, with every line ending as a line feed, and its `encoding_notice`."""
    check_document_size(len(data), name)
    if kind := sniff(data):
        raise HalluError(f"{name} is {DESCRIPTIONS[kind]}, not plain text. Save its text as a .txt file.")
    encoding = file_encoding(io.BytesIO(data), name)
    text = data.decode(encoding, "replace")
    check_text_length(len(text), name)
    notice = encoding_notice(encoding, name)
    # Old DOS tools end a file with Ctrl-Z.
    return clean_text(unify_newlines(text.lstrip("\ufeff").rstrip("\x1a\0"))), [notice] if notice else []


def decode_text(data: bytes, name: str) -> str:
    return decode_file(data, name)[0]
