"""A source file or a pasted text as a Document. The bytes decide the format; the name only helps."""

import hashlib
import io
import re

from hallu_core.documents import Document, Part
from hallu_core.errors import HalluError
from hallu_core.limits import TooDeep, check_document_size, check_text_length
from hallu_core.readers.decoding import clean_text, decode_file, unify_newlines
from hallu_core.readers.documents.markdown import markdown_table
from hallu_core.readers.json_values import parse_json, without_last_commas
from hallu_core.readers.kinds import DESCRIPTIONS, extension, sniff
from hallu_core.text.delimited import read_rows

Reading = tuple[list[Part], list[str]]

_FORMATS = "text, Markdown, HTML, JSON, CSV, Excel, PDF or Word"
_WEB_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--[^>]*+>\s*+)*+<(?:!doctype html|html|head|body)[\s>]", re.I
)


def read_document(data: bytes, name: str) -> Document:
    """A file in which no text can be read is an error; one that is read in part has warnings."""
    name = clean_text(name)
    check_document_size(len(data), name)
    parts, warnings = _read(data, name)
    document = Document(name, tuple(parts), hashlib.sha256(data).hexdigest(), tuple(warnings))
    if document.blank and warnings:
        raise HalluError(" ".join([f"No text could be read from {name}.", *warnings]))
    if document.blank:
        raise HalluError(f"{name} is empty: it has no text to check against. Choose another file.")
    check_text_length(sum(len(part.text) for part in parts), name)
    return document


def pasted_document(text: str, name: str) -> Document:
    """Pasted text is taken as it is, unless it is the markup of a whole web page. It may be blank."""
    check_text_length(len(text), name)
    text = clean_text(unify_newlines(text))
    return Document.from_text(_web_page(text, name) if _WEB_PAGE.match(text) else text, name)


def _read(data: bytes, name: str) -> Reading:
    # Each format's reader is imported on first use, to keep the page's start short.
    kind = sniff(data)
    if kind is None:
        text, notices = decode_file(data, name)
        parts, warnings = _read_text(text, name)
        return parts, notices + warnings
    if kind == "pdf":
        from hallu_core.readers.documents.pdf import read_pdf

        return read_pdf(data, name)
    if kind == "zip":
        return _read_package(data, name)
    if kind == "office":
        from hallu_core.readers.office import legacy_error

        raise legacy_error(data, name, ".docx, .xlsx or PDF")
    if kind == "image":
        raise HalluError(f"{name} is a picture. Run text recognition (OCR) on it, or paste its text.")
    fix = "Unpack it, and choose the files in it" if kind in ("gzip", "archive") else f"Save it as {_FORMATS}"
    raise HalluError(f"{name} is {DESCRIPTIONS[kind]}, which Hallu does not read as a source. {fix}.")


def _read_package(data: bytes, name: str) -> Reading:
    from hallu_core.readers.office import open_package, package_kind

    with open_package(io.BytesIO(data), name) as package:
        kind = package_kind(package, name)
        if kind == "word":
            from hallu_core.readers.documents.word import read_word

            return read_word(package, name)
    if kind == "sheet":
        from hallu_core.readers.records.sheets import read_sheets

        return read_sheets(io.BytesIO(data), name)
    raise HalluError(
        f"{name} is a ZIP archive, or a format such as PowerPoint or OpenDocument that Hallu does not read. "
        "Unpack it, or save it as PDF or Word."
    )


def _read_text(text: str, name: str) -> Reading:
    ending = extension(name)
    if text.strip() and ending in ("pdf", "docx", "xlsx"):
        # Often the error or sign-in page that a download gave in place of the file.
        parts = [Part(_web_page(text, name) if _WEB_PAGE.match(text) else text)]
        return parts, [
            f"{name} is not really a .{ending} file, and was read as text. Check that it is the right one."
        ]
    if ending in ("html", "htm", "xhtml") or _WEB_PAGE.match(text):
        return [Part(_web_page(text, name))], []
    if ending in ("csv", "tsv"):
        return [Part(markdown_table(read_rows(text)))], []
    return _read_json(text, name) if ending == "json" and text.strip() else ([Part(text)], [])


def _web_page(source: str, name: str) -> str:
    from hallu_core.readers.documents.html import html_text

    return clean_text(html_text(source, name))


def _read_json(text: str, name: str) -> Reading:
    try:
        parse_json(text, name)
    except TooDeep:
        raise
    except HalluError as error:
        return [Part(text)], [f"{error} Until then it is read as plain text."]
    return [Part(without_last_commas(text))], []
