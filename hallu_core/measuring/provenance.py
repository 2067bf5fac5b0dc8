"""Adds to a result which files it came from and how their columns were read."""

from dataclasses import replace
from typing import NamedTuple

from hallu_core.readers.fields.mapping import listed
from hallu_core.readers.tables import RowFile
from hallu_core.report import InputFile, Result


class Origin(NamedTuple):
    table: RowFile
    file: InputFile


def with_origins(result: Result, *origins: Origin) -> Result:
    """One origin for a measurement, or two for a comparison."""
    prefixes = ("Run A: ", "Run B: ") if len(origins) > 1 else ("",)
    notices = (
        prefix + notice
        for prefix, origin in zip(prefixes, origins, strict=True)
        for notice in _notices(origin.table)
    )
    return replace(
        result, notices=(*notices, *result.notices), inputs=tuple(origin.file for origin in origins)
    )


def _notices(table: RowFile) -> tuple[str, ...]:
    columns = ", ".join(f"{field} from “{column}”" for field, column in table.mapping.items())
    # A column of sources or gold under a name of the user's own is the usual reason for an empty result.
    read = {column.partition(".")[0] for column in table.mapping.values()}
    others = [column for column in table.columns if "." not in column and column not in read]
    unread = f" Not read as a field: {listed(others)}." if others else ""
    return (f"Read {columns}.{unread}", *table.notices)
