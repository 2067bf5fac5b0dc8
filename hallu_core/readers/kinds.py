"""What a file is, from its first bytes. A name can lie, so it only tells text formats apart."""

import re
from typing import Literal

Kind = Literal["pdf", "zip", "gzip", "office", "rtf", "image", "parquet", "archive"]

DESCRIPTIONS: dict[Kind, str] = {
    "pdf": "a PDF file",
    "zip": "an Office file or a ZIP archive",
    "gzip": "a gzip archive",
    "office": "an old or password-protected Office file",
    "rtf": "a rich text (RTF) file",
    "image": "a picture",
    "parquet": "a Parquet or Arrow file",
    "archive": "an archive",
}
HEAD_BYTES = 1024
WORD_EXTENSIONS = ("docx", "docm", "dotx")
SLIDE_EXTENSIONS = ("pptx", "pptm", "ppsx", "potx")

_MAIL_EXTENSIONS = ("eml", "mht", "mhtml")
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_WRITTEN_BY_MAILER = re.compile(
    rb"^(?:mime-version|content-transfer-encoding|message-id|return-path|received: (?:from|by))\b",
    re.IGNORECASE | re.MULTILINE,
)

_SIGNATURES: tuple[tuple[Kind, bytes], ...] = (
    ("zip", rb"PK(\x03\x04|\x05\x06)"),
    ("gzip", rb"\x1f\x8b"),
    ("office", rb"\xd0\xcf\x11\xe0"),
    ("rtf", rb"\{\\rtf"),
    (
        "image",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|mif|avif)|BM....\0{4}",
    ),
    ("parquet", rb"PAR1\x15|ARROW1\0"),
    ("archive", rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd"),
    # Some servers put lines before a PDF's header. A text that only mentions one has no object after it.
    ("pdf", rb"\s*%PDF-|.*%PDF-\d\.\d\s.*\d 0 obj"),
)


def sniff(head: bytes) -> Kind | None:
    """The binary format that a file begins as; None for anything else, which is then tried as text."""
    head = head[:HEAD_BYTES]
    return next((kind for kind, signature in _SIGNATURES if re.match(signature, head, re.DOTALL)), None)


def extension(name: str) -> str:
    """Lower case, without the dot, and looking past `.gz`."""
    _, dot, ending = name.lower().removesuffix(".gz").rpartition(".")
    return ending if dot else ""


def is_mail(name: str, head: bytes) -> bool:
    """By its name, or by opening with mail headers that only a mail program writes."""
    headers = _HEADERS.match(head[:HEAD_BYTES])
    return extension(name) in _MAIL_EXTENSIONS or bool(headers and _WRITTEN_BY_MAILER.search(headers[0]))


def bundles_for(name: str, head: bytes) -> tuple[str, ...]:
    """What the page must load to read a file: pypdf ("documents"), openpyxl ("sheets"), chardet ("text")."""
    kind = sniff(head)
    if kind == "pdf":
        return ("documents",)
    if kind == "zip":
        return () if extension(name) in WORD_EXTENSIONS + SLIDE_EXTENSIONS else ("sheets",)
    # Anything may be attached to a mail.
    return ("documents", "sheets", "text") if is_mail(name, head) else ("text",)
