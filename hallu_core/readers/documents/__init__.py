"""A source file or a pasted text as a Document. The bytes decide the format; the name only helps."""

import hashlib
import io
import re
from functools import partial

from hallu_core.documents import Document, Part
from hallu_core.errors import HalluError
from hallu_core.limits import TooDeep, check_document_size, check_text_length
from hallu_core.readers.decoding import clean_text, decode_file, unify_newlines
from hallu_core.readers.documents.markdown import markdown_table
from hallu_core.readers.json_values import parse_json, without_last_commas
from hallu_core.readers.kinds import DESCRIPTIONS, extension, is_mail, sniff
from hallu_core.text.delimited import read_rows

Reading = tuple[list[Part], list[str]]

_FORMATS = "PDF, Word, Excel, PowerPoint, mail (.eml), HTML, CSV, JSON or text"
_UNPACK = "Unpack it, and choose the files in it"
_MOST_MAILS_DEEP = 3
#: Kinds that their first bytes do not tell from a ZIP archive or from text.
_UNREAD = {
    **dict.fromkeys(("odt", "ods", "odp", "odg", "fodt", "fods", "fodp"), "an OpenDocument file"),
    **dict.fromkeys(("pages", "numbers", "key"), "an Apple iWork file"),
    **dict.fromkeys(("gdoc", "gsheet", "gslides"), "a link to a Google document"),
    **dict.fromkeys(("ps", "eps"), "a PostScript file"),
    **dict.fromkeys(("xps", "oxps"), "an XPS file"),
    "epub": "an EPUB book",
    "mbox": "a whole mailbox",
    "msg": "an Outlook message",
    "svg": "a drawing",
    "xlsb": "a binary Excel workbook",
}
_OFFICE_XML = re.compile(r"\A<\?xml[^>]*+>\s*+(?:<\?mso-application|<office:document)")
_WEB_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--[^>]*+>\s*+)*+<(?:!doctype html|html|head|body)[\s>]", re.I
)


def read_document(data: bytes, name: str) -> Document:
    """A file in which no text can be read is an error; one that is read in part has warnings."""
    return _document(data, clean_text(name), depth=0)


def pasted_document(text: str, name: str) -> Document:
    """Pasted text is taken as it is, unless it is the markup of a whole web page. It may be blank."""
    check_text_length(len(text), name)
    text = clean_text(unify_newlines(text))
    if not _WEB_PAGE.match(text):
        return Document.from_text(text, name)
    parts, warnings = _web_page(text, name)
    return Document(name, tuple(parts), warnings=tuple(warnings))


def _document(data: bytes, name: str, depth: int) -> Document:
    """`depth` is the number of mails that the file is attached within."""
    check_document_size(len(data), name)
    parts, warnings = _read(data, name, depth)
    document = Document(name, tuple(parts), hashlib.sha256(data).hexdigest(), tuple(warnings))
    if document.blank and warnings:
        raise HalluError(" ".join([f"No text could be read from {name}.", *warnings]))
    if document.blank:
        raise HalluError(f"{name} is empty: it has no text to check against. Choose another file.")
    check_text_length(sum(len(part.text) for part in parts), name)
    return document


def _read(data: bytes, name: str, depth: int) -> Reading:
    # Each format's reader is imported on first use, to keep the page's start short.
    kind = sniff(data)
    if kind == "pdf":
        from hallu_core.readers.documents.pdf import read_pdf

        return read_pdf(data, name)
    if kind == "zip":
        return _read_package(data, name)
    if kind == "office":
        from hallu_core.readers.office import legacy_error

        raise legacy_error(data, name, ".docx, .xlsx, .pptx or PDF")
    if kind == "image":
        raise HalluError(f"{name} is a picture. Run text recognition (OCR) on it, or paste its text.")
    if kind in ("gzip", "archive"):
        raise _unread(name, DESCRIPTIONS[kind], _UNPACK)
    if kind or extension(name) in _UNREAD:
        raise _unread(name, DESCRIPTIONS[kind] if kind else _UNREAD[extension(name)])
    if is_mail(name, data):
        return _read_mail(data, name, depth)
    text, notices = decode_file(data, name)
    parts, warnings = _read_text(text, name)
    return parts, notices + warnings


def _unread(name: str, description: str, fix: str = f"Save it as {_FORMATS}") -> HalluError:
    return HalluError(f"{name} is {description}, which Hallu does not read as a source. {fix}.")


def _read_mail(data: bytes, name: str, depth: int) -> Reading:
    from hallu_core.readers.documents.mail import read_mail

    if depth >= _MOST_MAILS_DEEP:
        raise HalluError(
            f"{name} lies inside more than {_MOST_MAILS_DEEP} mails. Save it as a file of its own."
        )
    return read_mail(data, name, partial(_document, depth=depth + 1))


def _read_package(data: bytes, name: str) -> Reading:
    from hallu_core.readers.office import open_package, package_kind

    with open_package(io.BytesIO(data), name) as package:
        kind = package_kind(package, name)
        if kind == "word":
            from hallu_core.readers.documents.word import read_word

            return read_word(package, name)
        if kind == "slides":
            from hallu_core.readers.documents.slides import read_slides

            return read_slides(package, name)
        if kind == "sheet":
            from hallu_core.readers.documents.sheets import read_sheets

            return read_sheets(io.BytesIO(data), package, name)
    if extension(name) in _UNREAD:
        raise _unread(name, _UNREAD[extension(name)])
    raise _unread(name, "a ZIP archive", _UNPACK)


def _read_text(text: str, name: str) -> Reading:
    ending = extension(name)
    if text.strip() and ending in ("pdf", "docx", "xlsx", "pptx"):
        # Often the error or sign-in page that a download gave in place of the file.
        parts = _web_page(text, name)[0] if _WEB_PAGE.match(text) else [Part(text)]
        return parts, [
            f"{name} is not really a .{ending} file, and was read as text. Check that it is the right one."
        ]
    if ending in ("html", "htm", "xhtml") or _WEB_PAGE.match(text):
        return _web_page(text, name)
    if _OFFICE_XML.search(text, 0, 4000):
        raise _unread(name, "an office document saved as XML")
    if ending in ("csv", "tsv"):
        return [Part(markdown_table(read_rows(text)))], []
    return _read_json(text, name) if ending == "json" and text.strip() else ([Part(text)], [])


def _web_page(source: str, name: str) -> Reading:
    from hallu_core.readers.documents.html import html_text

    text, warnings = html_text(source, name)
    return [Part(clean_text(text))], warnings


def _read_json(text: str, name: str) -> Reading:
    try:
        parse_json(text, name)
    except TooDeep:
        raise
    except HalluError as error:
        return [Part(text)], [f"{error} Until then it is read as plain text."]
    return [Part(without_last_commas(text))], []
