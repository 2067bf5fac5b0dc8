"""How much input Hallu takes. Each limit is far above real use, and keeps a refusal quick and cheap."""

from hallu_core.errors import HalluError

MB = 1_000_000

#: A source, answer or sample file. Pictures make PDF and Word files large without adding text.
MAX_DOCUMENT_BYTES = 100 * MB
#: The text of one source, and one cell of a table, which may hold a source.
MAX_TEXT_CHARS = 20_000_000
MAX_PAGES = 5_000
#: Other answers to the same question; comparing them costs their number squared.
MAX_SAMPLES = 200
MAX_TOKENS = 200_000

#: A file of rows, after unpacking. It is streamed, so this bounds time and not memory.
MAX_TABLE_BYTES = 2_000 * MB
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_SHEET_CELLS = 10_000_000
#: What must be held whole to be read: a line, a row, or one JSON value.
MAX_ROW_CHARS = 64_000_000
MAX_LIST_ITEMS = 10_000
#: Lists and objects inside each other in JSON, and elements inside each other in Word's XML.
MAX_NESTING = 100

#: The XML of a Word or xlsx file, and the page descriptions of a PDF.
MAX_UNPACKED_BYTES = 250 * MB
#: Text packs to about a fifth. A file that unpacks to more than `SMALL_UNPACKED_BYTES` and to more than
#: this many times its size is taken for a decompression bomb.
MAX_UNPACK_RATIO = 100
SMALL_UNPACKED_BYTES = 64 * MB
#: One stream of a PDF, such as a page's description. Parsed, it takes some fifty times its size.
MAX_PDF_STREAM_BYTES = 8 * MB


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"


def check_document_size(size: int, name: str) -> None:
    """Refuse an oversized file. Hosts call this before they read its bytes."""
    if size > MAX_DOCUMENT_BYTES:
        raise HalluError(
            f"{name} is larger than the limit of {megabytes(MAX_DOCUMENT_BYTES)}. "
            "Split it into smaller files."
        )


def check_text_length(length: int, name: str) -> None:
    if length > MAX_TEXT_CHARS:
        raise HalluError(
            f"{name} holds more text than the limit of {MAX_TEXT_CHARS:,} characters. "
            "Split it into smaller parts."
        )


def unpack_allowance(packed: int, ceiling: int) -> int:
    """How many bytes a file of `packed` bytes may unpack to."""
    return min(ceiling, max(SMALL_UNPACKED_BYTES, MAX_UNPACK_RATIO * packed))
