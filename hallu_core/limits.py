"""How much input Hallu takes. Each limit is far above real use, and keeps a refusal quick and cheap."""

import re
from itertools import accumulate

from hallu_core.errors import HalluError

MB = 1_000_000

#: A source, answer or sample file. Pictures make PDF and Word files large without adding text.
MAX_DOCUMENT_BYTES = 100 * MB
#: The text of one source, and one cell of a table, which may hold a source.
MAX_TEXT_CHARS = 20_000_000
MAX_PAGES = 5_000
#: A saved review, and the PDF files that it holds whole beside their text.
MAX_REVIEW_BYTES = 200 * MB
MAX_REVIEW_PDF_BYTES = 40 * MB
#: Other answers to the same question; comparing them costs their number squared.
MAX_SAMPLES = 200
#: One reply of the user's own model.
MAX_REPLY_CHARS = 1_000_000
MAX_TOKENS = 200_000

#: A file of rows, after unpacking. It is streamed, so this bounds time and not memory.
MAX_TABLE_BYTES = 2_000 * MB
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_SHEET_CELLS = 10_000_000
#: What must be held whole to be read: a row, or a JSON value that is no list of rows.
MAX_ROW_CHARS = 32_000_000
MAX_JSON_VALUE_CHARS = 64_000_000
#: Lists and objects in one such value. Each takes thirty times the memory of its brackets.
MAX_JSON_CONTAINERS = 3_000_000
MAX_LIST_ITEMS = 10_000
#: Lists and objects inside each other in JSON, elements in XML, and tables in HTML.
MAX_NESTING = 100

#: The XML of a Word or xlsx file, and the page descriptions of a PDF.
MAX_UNPACKED_BYTES = 256 * MB
#: Text packs to about a fifth. Past an eighth of its limit, a file that unpacks to more than this many
#: times its size is taken for a decompression bomb.
MAX_UNPACK_RATIO = 100
#: A slide, or the styles of a Word file. Held as a tree, it takes some ten times its size.
MAX_XML_TREE_BYTES = 16 * MB
#: One stream of a PDF, such as a page's description. Parsed, it takes some fifty times its size.
MAX_PDF_STREAM_BYTES = 8 * MB

_NOT_BRACKETS = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+"?)++', re.DOTALL)


class TooDeep(HalluError):
    """Well-formed or not, the value is nested past the limit."""


def too_deep(subject: str) -> TooDeep:
    return TooDeep(f"{subject} is nested deeper than the limit of {MAX_NESTING} levels. Flatten it.")


def bracket_depth(text: str) -> int:
    """How deep the brackets outside double-quoted strings go."""
    brackets = _NOT_BRACKETS.sub("", text)
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"


def check_document_size(size: int, name: str) -> None:
    """Refuse an oversized file. Hosts call this before they read its bytes."""
    if size > MAX_DOCUMENT_BYTES:
        raise HalluError(
            f"{name} is larger than the limit of {megabytes(MAX_DOCUMENT_BYTES)}. "
            "Split it into smaller files."
        )


def check_page_count(count: int, name: str) -> None:
    if count > MAX_PAGES:
        raise HalluError(
            f"{name} has more than the limit of {MAX_PAGES:,} pages. Split it into smaller files."
        )


def check_text_length(length: int, name: str) -> None:
    if length > MAX_TEXT_CHARS:
        raise HalluError(
            f"{name} holds more text than the limit of {MAX_TEXT_CHARS:,} characters. "
            "Split it into smaller parts."
        )


def check_unpacked_size(unpacked: int, packed: int, limit: int, name: str) -> None:
    allowance = min(limit, max(limit // 8, MAX_UNPACK_RATIO * packed))
    if unpacked > allowance:
        raise HalluError(
            f"{name} unpacks to more than the limit of {megabytes(allowance)} for a file of its size. "
            "Split it, or save it as plain text or CSV."
        )
