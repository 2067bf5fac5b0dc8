"""A PDF's text by page, through pypdf. Pictures are not read, and a table comes out as lines of text."""

import io
import logging
import re
from collections import defaultdict
from typing import Any

import pypdf
from pypdf.errors import DependencyError, LimitReachedError

from hallu_core.documents import Part
from hallu_core.errors import HalluError
from hallu_core.limits import (
    MAX_PAGES,
    MAX_PDF_STREAM_BYTES,
    MAX_UNPACKED_BYTES,
    check_text_length,
    check_unpacked_size,
    megabytes,
)
from hallu_core.readers.decoding import clean_text, unify_newlines
from hallu_core.readers.documents.pdf.line_wraps import unwrap_pages

# pypdf logs each repair that it makes; with no handler, Python would print them to the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

#: A scan often carries a page number or a stamp as real text.
_STAMP_CHARS = 40
#: A page with this much description and no text holds an inline picture, or letters drawn as outlines.
_DRAWING_BYTES = 5_000
#: About what one drawing step takes in a page's description.
_STEP_BYTES = 16
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_GIBBERISH = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]|/(?:g|cid|uni|G)[0-9A-Fa-f]{1,5}")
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


def _open(data: bytes, name: str) -> list[pypdf.PageObject]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        # A file with only an owner's password opens with an empty one, as it does in any viewer.
        if reader.is_encrypted and not reader.decrypt(""):
            raise HalluError(
                f"{name} is locked with a password. Open it and save or print a copy without one."
            )
        if len(reader.pages) > MAX_PAGES:
            raise HalluError(
                f"{name} has more than the limit of {MAX_PAGES:,} pages. Split it into smaller files."
            )
        return list(reader.pages)
    except HalluError:
        raise
    except (DependencyError, NotImplementedError):
        raise _encrypted(name) from None
    except LimitReachedError:
        raise HalluError(
            f"{name} unpacks to more than the limit for a PDF. Split it into smaller files."
        ) from None
    except Exception:  # On a broken file pypdf raises nearly every built-in error.
        raise HalluError(f"{name} is a damaged or incomplete PDF. Save or download it again.") from None


def _encrypted(name: str) -> HalluError:
    return HalluError(
        f"{name} is locked with encryption that Hallu cannot open, even if a viewer asks for no password. "
        "Open it and print it to a new PDF."
    )


class _TooMuchDrawing(BaseException):
    """Not an Exception, which pypdf would catch and log as a fault of one figure."""


def _read_pages(pages: list[pypdf.PageObject], name: str, packed: int) -> tuple[list[Part], list[str]]:
    # Unpacking is far faster than reading, so a bomb is found before any page is read.
    sizes, unpacked = [], 0
    for page in pages:
        sizes.append(_description_size(page))
        unpacked += sizes[-1]
        check_unpacked_size(unpacked, packed, MAX_UNPACKED_BYTES, name)
    texts: dict[str, str] = {}
    faults: dict[str, list[int]] = defaultdict(list)
    length = 0
    for number, (page, size) in enumerate(zip(pages, sizes, strict=True), 1):
        text, fault, steps = _read_page(page, size, name)
        length, unpacked = length + len(text), unpacked + max(steps * _STEP_BYTES - size, 0)
        check_text_length(length, name)
        check_unpacked_size(unpacked, packed, MAX_UNPACKED_BYTES, name)
        if text:
            texts[f"page {number}"] = text
        if fault:
            faults[fault].append(number)
    parts = [Part(text, place, int(place[5:])) for place, text in zip(texts, unwrap_pages(list(texts.values())), strict=True)]
    return parts, [
        f"In {name}, {_pages_have(numbers)} {_FAULTS[fault]}." for fault, numbers in faults.items()
    ]


def _description_size(page: pypdf.PageObject) -> int:
    try:
        contents = page.get_contents()
        return 0 if contents is None else len(contents.get_data())
    except LimitReachedError:
        return MAX_PDF_STREAM_BYTES
    except Exception:  # Reading the page meets the same fault, and reports it.
        return 0


def _read_page(page: pypdf.PageObject, size: int, name: str) -> tuple[str, str | None, int]:
    """The text, what is wrong with the page, and how many drawing steps were followed."""
    steps = 0

    def count_step(*_: object) -> None:
        # A small page can draw one large figure thousands of times.
        nonlocal steps
        steps += 1
        if steps * _STEP_BYTES > MAX_PDF_STREAM_BYTES:
            raise _TooMuchDrawing

    try:
        text = (page.extract_text(visitor_operand_before=count_step) + _form_values(page)).strip()
        pictured = len(text) < _STAMP_CHARS and (_has_picture(page) or size > _DRAWING_BYTES)
    except DependencyError:
        raise _encrypted(name) from None
    except (LimitReachedError, _TooMuchDrawing):
        return "", "oversized", steps
    except Exception:  # As in `_open`; one bad page must not cost the others.
        return "", "damaged", steps
    if sum(map(len, _GIBBERISH.findall(text))) * 3 > len(text):
        return "", "garbled", steps
    text = clean_text(unify_newlines(text).translate(_LIGATURES))
    return text, "scanned" if pictured else None if text else "empty", steps


def _form_values(page: Any) -> str:
    """What was typed into a form's fields lies beside the page's text, not in it."""
    annotations = page["/Annots"] if "/Annots" in page else ()  # noqa: SIM401 (`get` would not resolve it)
    lines = []
    for annotation in annotations if isinstance(annotations, list) else ():
        entry = annotation.get_object()
        if isinstance(entry, dict) and entry.get("/FT") in ("/Tx", "/Ch") and entry.get("/V"):
            lines.append(f"\n\n{entry.get('/TU') or entry.get('/T') or 'Field'}: {entry['/V']}")
    return "".join(lines)


def _has_picture(page: Any) -> bool:
    resources = page.get("/Resources")
    return resources is not None and bool(resources.get_object().get("/XObject"))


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
