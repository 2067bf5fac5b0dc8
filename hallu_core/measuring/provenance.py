"""Adds to a result which files it came from and how their columns were read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from hallu_core.readers.fields.mapping import listed
from hallu_core.readers.tables import RowFile
from hallu_core.report import InputFile, Result, Tone


class Origin(NamedTuple):
    table: RowFile
    file: InputFile


def with_origins(result: Result, *origins: Origin) -> Result:
    """One origin for a measurement, or two for a comparison."""
    reports = dict(result.reports)
    if (gate := reports.get("gate")) and (missed := unread(*origins)):
        tone: Tone = "bad" if gate.tone == "bad" else "caution"
        reports["gate"] = replace(gate, warnings=(*missed, *gate.warnings), tone=tone)
    notices = (*_by_run(origins, _notices), *result.notices)
    return replace(result, reports=reports, notices=notices, inputs=tuple(origin.file for origin in origins))


def unread(*origins: Origin) -> tuple[str, ...]:
    """What the files hold that was not read, such as another sheet."""
    return _by_run(origins, lambda table: table.unread)


def _by_run(origins: Sequence[Origin], sentences: Callable[[RowFile], Sequence[str]]) -> tuple[str, ...]:
    prefixes = ("Run A: ", "Run B: ") if len(origins) > 1 else ("",)
    runs = zip(prefixes, origins, strict=True)
    return tuple(prefix + sentence for prefix, origin in runs for sentence in sentences(origin.table))


def _notices(table: RowFile) -> tuple[str, ...]:
    columns = ", ".join(f"{field} from “{column}”" for field, column in table.mapping.items())
    # A column of sources or gold under a name of the user's own is the usual reason for an empty result.
    read = {column.partition(".")[0] for column in table.mapping.values()}
    others = [column for column in table.columns if "." not in column and column not in read]
    unread = f" Not read as a field: {listed(others)}." if others else ""
    return (f"Read {columns}.{unread}", *table.notices)
