"""A PDF as a person reads it. pypdf parses the file; the layout is worked out here, a step in each module.

    content (fonts, pen, paths) > forms (ticks) > grids, rows > margins > columns > tables (cells)
    > paragraphs > flow

Pictures are not read.
"""

import io
import logging
import re
from collections import defaultdict

import pypdf
from pypdf.errors import DependencyError, LimitReachedError

from hallu_core.documents import Part
from hallu_core.errors import HalluError
from hallu_core.limits import (
    MAX_PDF_STREAM_BYTES,
    MAX_UNPACKED_BYTES,
    check_page_count,
    check_text_length,
    check_unpacked_size,
    megabytes,
)
from hallu_core.readers.documents.markdown import struck_out
from hallu_core.readers.documents.pdf.aes import lend_to_pypdf
from hallu_core.readers.documents.pdf.content import STEP_BYTES, PageContent, TooMuchDrawing
from hallu_core.readers.documents.pdf.flow import parts_of
from hallu_core.readers.documents.pdf.fonts import Typeface
from hallu_core.readers.documents.pdf.forms import fill_in, has_fields
from hallu_core.readers.documents.pdf.grids import joined_rules, take_grids
from hallu_core.readers.documents.pdf.margins import Page
from hallu_core.readers.documents.pdf.marks import upright
from hallu_core.readers.documents.pdf.rows import rows_of
from hallu_core.readers.documents.pdf.ticks import crossed_words

# pypdf logs each repair that it makes; with no handler, Python would print them to the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

#: A scan often carries a page number or a stamp as real text.
_STAMP_CHARS = 40
#: A page with this much description and no text holds an inline picture, or letters drawn as outlines.
_DRAWING_BYTES = 5_000
_GIBBERISH = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FAULTS = {
    "scanned": "a picture, probably a scan, with next to no text. Run text recognition (OCR) on the file",
    "empty": "no text",
    "garbled": "text in a font whose letters cannot be identified. Run text recognition (OCR) on the file",
    "damaged": "damaged content that could not be read. Save or print the file as a new PDF",
    "oversized": f"content past the limit of {megabytes(MAX_PDF_STREAM_BYTES)} a page, which was not read",
}


def read_pdf(data: bytes, name: str) -> tuple[list[Part], list[str]]:
    """The pages that have text, and a warning for each kind of page that has none."""
    with pypdf.apply_configuration(
        zlib_maximum_output_length=MAX_PDF_STREAM_BYTES,
        lzw_maximum_output_length=MAX_PDF_STREAM_BYTES,
        run_length_maximum_output_length=MAX_PDF_STREAM_BYTES,
        brotli_maximum_output_length=MAX_PDF_STREAM_BYTES,
        array_based_stream_maximum_output_length=MAX_PDF_STREAM_BYTES,
    ):
        return _read_pages(_open(data, name), name, len(data))


def _open(data: bytes, name: str) -> pypdf.PdfReader:
    lend_to_pypdf()
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        # A file with only an owner's password opens with an empty one, as it does in any viewer.
        if reader.is_encrypted and not reader.decrypt(""):
            raise HalluError(
                f"{name} is locked with a password. Open it and save or print a copy without one."
            )
        check_page_count(len(reader.pages), name)
        return reader
    except HalluError:
        raise
    except (DependencyError, NotImplementedError):
        raise HalluError(
            f"{name} is locked with encryption that Hallu cannot open. Open it and print it to a new PDF."
        ) from None
    except LimitReachedError:
        raise HalluError(
            f"{name} unpacks to more than the limit for a PDF. Split it into smaller files."
        ) from None
    except Exception:  # On a broken file pypdf raises nearly every built-in error.
        raise HalluError(f"{name} is a damaged or incomplete PDF. Save or download it again.") from None


def _read_pages(reader: pypdf.PdfReader, name: str, packed: int) -> tuple[list[Part], list[str]]:
    # Unpacking is far faster than reading, so a bomb is found before any page is read.
    sizes, unpacked = [], 0
    for source in reader.pages:
        sizes.append(_description_size(source))
        unpacked += sizes[-1]
        check_unpacked_size(unpacked, packed, MAX_UNPACKED_BYTES, name)
    pages: list[Page] = []
    faces: dict[int, Typeface] = {}
    faults: dict[str, list[int]] = defaultdict(list)
    length = 0
    for number, (source, size) in enumerate(zip(reader.pages, sizes, strict=True), 1):
        page, fault, steps = _read_page(source, number, size, faces)
        unpacked += max(steps * STEP_BYTES - size, 0)
        check_unpacked_size(unpacked, packed, MAX_UNPACKED_BYTES, name)
        if page:
            pages.append(page)
            length += len(page.text)
            check_text_length(length, name)
        if fault:
            faults[fault].append(number)
    warnings = [f"In {name}, {_pages_have(numbers)} {_FAULTS[fault]}." for fault, numbers in faults.items()]
    if any(page.has_struck_text for page in pages):
        warnings.append(struck_out(name))
    return parts_of(pages, _labels(reader)), warnings


def _labels(reader: pypdf.PdfReader) -> list[str]:
    """The numbers that a viewer shows for the pages, where the file gives its own."""
    try:
        return reader.page_labels if "/PageLabels" in reader.root_object else []
    except Exception:  # As in `_open`; the pages can be read without.
        return []


def _description_size(page: pypdf.PageObject) -> int:
    try:
        contents = page.get_contents()
        return 0 if contents is None else len(contents.get_data())
    except LimitReachedError:
        return MAX_PDF_STREAM_BYTES
    except Exception:  # Reading the page meets the same fault, and reports it.
        return 0


def _read_page(
    source: pypdf.PageObject, number: int, size: int, faces: dict[int, Typeface]
) -> tuple[Page | None, str | None, int]:
    """The page, what is wrong with it, and how many drawing steps were followed."""
    content = PageContent(source, faces)
    try:
        content.read()
        if _is_marked_up(content, source):
            content = PageContent(source, faces, word_by_word=True)
            content.read()
        page = _laid_out(content, source, number)
    except (LimitReachedError, TooMuchDrawing):
        return None, "oversized", content.steps
    except Exception:  # As in `_open`; one bad page must not cost the others.
        return None, "damaged", content.steps
    text = page.text
    if sum(map(len, _GIBBERISH.findall(text))) * 3 > len(text):
        return None, "garbled", content.steps
    pictured = len(text) < _STAMP_CHARS and (content.has_picture or size > _DRAWING_BYTES)
    return page, "scanned" if pictured else None if text or page.has_struck_text else "empty", content.steps


def _is_marked_up(content: PageContent, source: pypdf.PageObject) -> bool:
    """Whether a field, a box or a line may bear on single words, so that the place of each is needed."""
    angle = content.main_angle
    drawing = content.paths.drawing.turned(angle)
    return (
        has_fields(source) or bool(drawing.squares) or any(crossed_words(content.words[angle], drawing.rules))
    )


def _laid_out(content: PageContent, source: pypdf.PageObject, number: int) -> Page:
    """The page turned so that most of its text is upright."""
    angle = content.main_angle
    drawing = content.paths.drawing.turned(angle)
    rules = drawing.rules = joined_rules(drawing.rules)
    words, fields, has_struck_text = fill_in(content.words.pop(angle, []), source, drawing, angle)
    words, tables = take_grids(words, rules)
    rows = sorted([*rows_of(words, rules), *([table] for table in tables)], key=lambda row: row[0].y)
    sideways = [row for others in content.words.values() for row in rows_of(others)]
    asides = [*fields, *(" ".join(phrase.text for phrase in row) for row in sideways)]
    return Page(number, upright(content.edges, angle), rows, rules, asides, has_struck_text)


def _pages_have(numbers: list[int]) -> str:
    """As "page 2 has" or "pages 2–5, 9 have"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs)
    return f"page {listed} has" if len(numbers) == 1 else f"pages {listed} have"
