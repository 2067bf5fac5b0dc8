"""A file of rows as records. Its bytes decide the format, and gzip is unpacked on the way."""

import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, BinaryIO, TextIO, cast

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_ROW_CHARS, MAX_TABLE_BYTES, check_unpacked_size, megabytes
from hallu_core.readers.decoding import encoding_notice, file_encoding
from hallu_core.readers.json_values import parse_json, skip_filler
from hallu_core.readers.kinds import DESCRIPTIONS, extension, sniff
from hallu_core.readers.office import legacy_error, open_package, package_kind
from hallu_core.readers.records.chats.messages import is_chat
from hallu_core.readers.records.delimited import delimited_records
from hallu_core.readers.records.json_stream import json_items
from hallu_core.readers.records.record import Notes, Record, Request, check_row_count
from hallu_core.readers.records.traces import otlp_spans

_MARKS = b"\xef\xbb\xbf\xff\xfe"
#: How much of a file decides its format.
_HEAD_BYTES = 1 << 18
_LINES = ("jsonl", "ndjson")
_FORMATS = "CSV, JSON, JSON Lines or xlsx"
_NOT_AN_OBJECT = 'The row is not a JSON object. Write each row as {"response": "…", …}.'


def check_size(file: BinaryIO, name: str) -> None:
    """Refuse an oversized file before any row is parsed. Counting is many times faster than that."""
    size = file.seek(0, io.SEEK_END)
    if size > MAX_TABLE_BYTES:
        raise HalluError(
            f"{name} is larger than the limit of {megabytes(MAX_TABLE_BYTES)}. Split it into parts."
        )
    try:
        stream = _unpacked(file)
        head = _head(stream)
        is_json = head.replace(b"\0", b"").lstrip(_MARKS).lstrip().startswith((b"[", b"{"))
        by_line = sniff(head) is None and (not is_json or extension(name) in _LINES)
        lines, quoted = 0, False
        while (by_line or stream is not file) and (chunk := stream.read(1 << 20)):
            if stream is not file:
                check_unpacked_size(stream.tell(), size, MAX_TABLE_BYTES, name)
            # In CSV, a line break between quotes does not end a row.
            pieces = [chunk] if is_json else chunk.split(b'"')
            lines += b"".join(pieces[quoted::2]).count(b"\n") if by_line else 0
            quoted ^= len(pieces) % 2 == 0
            check_row_count(lines - 1, name)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise HalluError(f"{name} is a damaged or incomplete gzip file. Copy or export it again.") from None


def file_records(file: BinaryIO, name: str, request: Request, notes: Notes) -> Iterator[Record]:
    file = _unpacked(file)
    head = _head(file)
    kind = sniff(head)
    if kind is None and request.sheet:
        raise HalluError(f"{name} is not a workbook, so it has no sheet to choose. Leave that out.", "sheet")
    if kind is None:
        return _text_records(file, head, name, set(request.chosen.values()), notes)
    if kind == "office":
        raise legacy_error(head + file.read(1 << 22), name, ".xlsx or CSV")
    if kind == "zip":
        with open_package(file, name) as package:
            if isinstance(file, gzip.GzipFile) or package_kind(package, name) != "sheet":
                raise HalluError(
                    f"{name} is not an xlsx workbook. Unpack it, or save its rows as {_FORMATS}."
                )
        from hallu_core.readers.records.sheets import sheet_records

        return sheet_records(file, name, request, notes)
    raise HalluError(f"{name} is {DESCRIPTIONS[kind]}, not a file of rows. Save the rows as {_FORMATS}.")


def _unpacked(file: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb")) if sniff(_head(file)) == "gzip" else file


def _head(file: BinaryIO) -> bytes:
    file.seek(0)
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    return head


def _text_records(
    file: BinaryIO, head: bytes, name: str, wanted: Collection[str], notes: Notes
) -> Iterator[Record]:
    encoding = file_encoding(file, name)
    if notice := encoding_notice(encoding, name):
        notes["encoding"] = notice
    start = head.decode(encoding, "replace")
    value = start[skip_filler(start) :]
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    if _is_json_lines(value, name):
        yield from _line_records(_lines(text, name), name)
    elif re.match(r'\{|\[\s*([\[{"\]]|$)', value) or (extension(name) == "json" and value.startswith("[")):
        yield from item_records(json_items(text, name, notes), name)
    elif re.match(r"<(!doctype|html|\?xml|table)", value, re.IGNORECASE):
        raise HalluError(f"{name} is a web page or XML, not a file of rows. Save the rows as {_FORMATS}.")
    elif value or len(head) == _HEAD_BYTES:
        yield from delimited_records(_lines(text, name), name, wanted, notes)


def _is_json_lines(start: str, name: str) -> bool:
    """Whether each line stands alone. The first may be the broken one, so it does not decide by itself."""
    lines = [line.rstrip() for line in re.split(r"[\r\n]+", start, maxsplit=20)[:20]]
    if extension(name) in _LINES and lines[0].startswith("[{") and '"role"' in lines[0][:200]:
        # Each line is a conversation's list of messages.
        return True
    if re.match(r"\[\s*([\[{\]]|$)|\{\s*$", lines[0]):
        return False
    whole = sum(line.startswith("{") and line.endswith(("}", "},")) for line in lines)
    if extension(name) in _LINES:
        return whole > 0 or start.startswith("{")
    return whole >= 2 and whole * 2 > len(lines) and not any(line.endswith("[") for line in lines)


def _lines(text: TextIO, name: str) -> Iterator[str]:
    number = 0
    while line := text.readline(MAX_ROW_CHARS + 1):
        number += 1
        if len(line) > MAX_ROW_CHARS:
            raise HalluError(
                f"Line {number} of {name} is longer than the limit of {MAX_ROW_CHARS:,} characters. "
                "Put each row on a line of its own."
            )
        # Old DOS tools end a file with Ctrl-Z.
        if line != "\x1a":
            yield line


def _line_records(lines: Iterator[str], name: str) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        check_row_count(number, name)
        if text := line[skip_filler(line) :].rstrip().removesuffix(","):
            try:
                value = parse_json(text, "The row")
            except HalluError as error:
                yield Record(f"line {number}", error=str(error))
            else:
                yield from (_record(row, f"line {number}") for row in _rows(value))


def item_records(items: Iterable[Any], name: str) -> Iterator[Record]:
    """Values already parsed: the items of a JSON file, or a program's own dicts."""
    rows = (row for item in items for row in _rows(item))
    for number, row in enumerate(rows, 1):
        check_row_count(number, name)
        yield _record(row, f"item {number}")


def _record(row: Any, place: str) -> Record:
    row = {"messages": row} if is_chat(row) else row
    return Record(place, row) if isinstance(row, dict) else Record(place, error=_NOT_AN_OBJECT)


def _rows(value: Any) -> Iterable[Any]:
    return otlp_spans(value) if isinstance(value, dict) and "resourceSpans" in value else [value]
