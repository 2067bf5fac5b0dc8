"""Opens the rows that a caller gives: a file, a pipe, or dicts in memory."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import PathName, as_path, expect, refuse
from hallu_core.hosts.files import STANDARD_INPUT, file_error, open_input
from hallu_core.limits import MAX_TABLE_BYTES, megabytes
from hallu_core.measuring.provenance import Origin
from hallu_core.readers.tables import open_table, rows_from_records
from hallu_core.report import InputFile

#: The path of a file of rows, or the rows themselves.
Rows = PathName | Iterable[Mapping[str, Any]]
#: For each of Hallu's fields, the column that holds it, or None to leave the field out.
ColumnMapping = Mapping[str, str | None]

_CHUNK_BYTES = 1 << 20


def path_of(field: str, rows: Rows) -> Path | None:
    return as_path(field, rows) if isinstance(rows, str | os.PathLike) else None


@contextmanager
def opened(
    field: str, rows: Rows, name: str, mapping: ColumnMapping | None, sheet: str | None
) -> Iterator[Origin]:
    """The rows, and the record of where they came from."""
    expect("mapping", mapping, Mapping | None, "a dict from fields to columns")
    for key, column in (mapping or {}).items():
        expect("mapping", key, str, "keyed by the names of fields")
        expect("mapping", column, str | None, "a dict whose values are names of columns")
    overrides = {**(mapping or {}), **({} if sheet is None else {"sheet": sheet})}
    path = path_of(field, rows)
    if path is None:
        yield Origin(rows_from_records(_records(field, rows), overrides), InputFile(name, None))
        return
    with ExitStack() as stack:
        if path == STANDARD_INPUT or not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
            path = stack.enter_context(_spooled(path))
        table = open_table(lambda: open_input(path), name, overrides)
        with open_input(path) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        yield Origin(table, InputFile(name, digest))


def _records(field: str, rows: object) -> Iterable[Mapping[str, Any]]:
    if hasattr(rows, "columns") and hasattr(rows, "to_dict"):
        raise HalluError("A data frame iterates over its columns. Pass frame.to_dict('records').", field)
    if not isinstance(rows, Iterable) or isinstance(rows, Mapping | bytes | bytearray):
        refuse(field, "a path or an iterable of dicts", rows)
    return rows


@contextmanager
def _spooled(path: Path) -> Iterator[Path]:
    """A private copy of a pipe, which unlike the pipe can be read twice."""
    with open_input(path) as pipe, tempfile.TemporaryDirectory(prefix="hallu-") as folder:
        copy = Path(folder, "rows")
        try:
            with copy.open("wb") as file:
                while chunk := pipe.read(_CHUNK_BYTES):
                    file.write(chunk)
                    if file.tell() > MAX_TABLE_BYTES:
                        limit = megabytes(MAX_TABLE_BYTES)
                        raise HalluError(f"{path} holds more than the limit of {limit}. Split it into parts.")
        except OSError as error:
            raise file_error("keep a temporary copy of", path, error) from None
        yield copy
