"""A file of many answers as Rows.

The file is read twice, as a stream both times: once to learn its columns and how they are written,
and once for the rows. So every refusal and every question comes before the first row is scored.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from types import MappingProxyType
from typing import Any, BinaryIO

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_NESTING, too_deep
from hallu_core.readers.column_names import meaning_of, squash
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.fields.habits import check_overrides, confidence_scale, date_order
from hallu_core.readers.fields.mapping import Overrides, Question, find_column, map_columns
from hallu_core.readers.fields.row import Cell, cell_readers, read_row
from hallu_core.readers.fields.survey import Survey, survey
from hallu_core.readers.fields.values import Scale
from hallu_core.readers.records.files import check_size, file_records, item_records
from hallu_core.readers.records.layouts import arrange
from hallu_core.readers.records.record import TURN_COLUMNS, UNREAD, Notes, Record, Request
from hallu_core.rows import FIELDS, RESULT_COLUMNS, Row

__all__ = ["Question", "RowFile", "inspect_table", "open_table", "rows_from_records"]

_NO_OVERRIDES: Overrides = MappingProxyType({})
#: Records that can be read only once are judged by this many.
_LOOK_AHEAD = 1000


@dataclass(slots=True)
class RowFile:
    name: str
    columns: tuple[str, ...]
    #: For each field that has a column, that column.
    mapping: Mapping[str, str]
    #: The first records, as short text by column.
    preview: tuple[Mapping[str, str], ...]
    #: How many rows there are, the bad ones too; None for records that can be read only once.
    total: int | None
    #: What must be settled before the rows can be read.
    question: Question | None
    #: The columns that no field took, which `Row.extra` holds.
    extra_columns: tuple[str, ...]
    #: A workbook's visible sheets that have cells, and the one that is read.
    sheets: tuple[str, ...]
    sheet: str | None
    _notes: Notes
    _records: Callable[[], Iterator[Record]]
    _cells: tuple[Cell, ...]
    _done: int = 0

    @property
    def notices(self) -> tuple[str, ...]:
        """What was decided on the user's behalf. Of records that can be read only once, it may grow."""
        return tuple(self._notes.values())

    @property
    def unread(self) -> tuple[str, ...]:
        """Those of the notices that name something which was left out."""
        return tuple(note for topic, note in self._notes.items() if topic.startswith(UNREAD))

    def rows(self) -> Iterator[Row]:
        """Every row in order. A bad one has `.error`."""
        self.require_settled()
        number, conversation, copies = 0, None, Counter[str | None]()
        for done, record in enumerate(self._records(), 1):
            self._done = done
            # The turns of a conversation are numbered within it.
            is_new = record.turn is None or record.turn.conversation is not conversation
            number, conversation = number + is_new, record.turn and record.turn.conversation
            row = read_row(record, number, self._cells, self.extra_columns)
            if row.conversation and "conversation" not in self.mapping:
                # Two conversations under one id, such as two epochs or two models, are still two.
                copies[row.conversation] += is_new
                if (copy := copies[row.conversation]) > 1:
                    row = replace(row, conversation=f"{row.conversation} ({copy})")
            yield row

    def column(self, wanted: str) -> str:
        """A column to group by, as the file spells it. A field's name stands for its column."""
        name = wanted if wanted in self.columns else self.mapping.get(wanted, wanted)
        return find_column(name, self.columns, "by")

    def progress(self) -> float:
        """The share of the rows that `rows` has given so far."""
        return min(self._done / self.total, 1.0) if self.total else 0.0

    def require_settled(self) -> "RowFile":
        if self.question:
            raise HalluError(f"{self.name}: {self.question.message}", "mapping")
        return self


def open_table(open_file: Callable[[], BinaryIO], name: str, overrides: Overrides = _NO_OVERRIDES) -> RowFile:
    """`open_file` gives a new seekable stream each time. An ambiguous file is a HalluError.

    `overrides` maps a field to its column, or to None to leave it out, and may hold `habits.SETTINGS`
    and the `sheet` of a workbook.
    """
    return inspect_table(open_file, name, overrides).require_settled()


def inspect_table(
    open_file: Callable[[], BinaryIO], name: str, overrides: Overrides = _NO_OVERRIDES
) -> RowFile:
    """As `open_table`, but an ambiguous file comes back with its best guess and `.question`."""
    name = clean_text(name)
    check_overrides(overrides)
    request = _request(overrides)
    notes: Notes = {}
    with open_file() as file:
        check_size(file, name)

    def records() -> Iterator[Record]:
        with open_file() as file:
            yield from arrange(file_records(file, name, request, notes), request, notes)

    table = _planned(survey(records(), name, request.chosen.items()), records, name, overrides, notes)
    return replace(table, sheets=request.sheets, sheet=request.sheet)


def rows_from_records(records: Iterable[Mapping[str, Any]], overrides: Overrides = _NO_OVERRIDES) -> RowFile:
    """A program's own dicts, read as the lines of a JSON Lines file are.

    An iterator is never held whole: its first thousand records decide the columns and their scales.
    """
    name = "The list of rows"
    check_overrides(overrides)
    request = _request(overrides)
    if request.sheet:
        raise HalluError(f"{name} is not a workbook, so it has no sheet to choose. Leave that out.", "sheet")
    notes: Notes = {}

    def read() -> Iterator[Record]:
        dicts = (dict(record) if isinstance(record, Mapping) else record for record in records)
        return arrange(map(_within_nesting, item_records(dicts, name)), request, notes)

    if isinstance(records, Collection):
        return _planned(
            survey(read(), name, request.chosen.items()), read, name, overrides, notes
        ).require_settled()
    rest = read()
    first = list(islice(rest, _LOOK_AHEAD))
    found = survey(first, name, request.chosen.items())
    table = _planned(
        found, lambda: chain(first, (_foreseen(record, found) for record in rest)), name, overrides, notes
    )
    return replace(table, total=None).require_settled()


def _within_nesting(record: Record) -> Record:
    """A program's objects met no parser, and may even contain themselves."""
    level: Collection[Any] = [record.values]
    for _ in range(MAX_NESTING):
        children = chain.from_iterable(
            parent.values() if isinstance(parent, dict) else parent for parent in level
        )
        level = {id(child): child for child in children if isinstance(child, dict | list | tuple)}.values()
        if not level:
            return record
    return Record(record.place, error=str(too_deep("The row")))


def _foreseen(record: Record, found: Survey) -> Record:
    late = next((name for name in record.values if name not in found.columns and meaning_of(name)), None)
    if late is None:
        return record
    return replace(
        record, error=f"“{late}” is in none of the first {_LOOK_AHEAD:,} rows. Pass the rows as a list."
    )


def _request(overrides: Overrides) -> Request:
    chosen = {key: squash(column) for key, column in overrides.items() if column and key in FIELDS}
    return Request(chosen, overrides.get("sheet") or None)


def _planned(
    found: Survey, records: Callable[[], Iterator[Record]], name: str, overrides: Overrides, notes: Notes
) -> RowFile:
    if not found.total:
        raise HalluError(f"{name} has no rows. It needs column names and at least one row.")
    if not found.preview and (fault := found.first_fault) and (not found.columns or _no_answers(found)):
        raise HalluError(f"{name} has no row that can be read. At {fault.place}: {fault.error}")
    with_spares, question = map_columns(found.columns, overrides, notes)
    mapping = {key: columns[0] for key, columns in with_spares.items()}
    scale: Scale | Question = Scale()
    order = None
    if column := mapping.get("confidence"):
        scale = confidence_scale(column, found.columns[column], overrides.get("confidence_scale"), notes)
    if column := mapping.get("timestamp"):
        order = date_order(column, found.columns[column], overrides.get("date_order"), notes)
    question = next((open_ for open_ in (question, scale, order) if isinstance(open_, Question)), None)
    cells = (
        ()
        if isinstance(scale, Question) or isinstance(order, Question)
        else cell_readers(with_spares, scale, order)
    )
    return RowFile(
        name,
        tuple(found.columns),
        mapping,
        tuple(found.preview),
        found.total,
        question,
        _extra_columns(found, set(mapping.values())),
        sheets=(),
        sheet=None,
        _notes=notes,
        _records=records,
        _cells=cells,
    )


def _no_answers(found: Survey) -> bool:
    return not any((meaning := meaning_of(name)) and meaning.field == "response" for name in found.columns)


def _extra_columns(found: Survey, mapped: set[str]) -> tuple[str, ...]:
    """An object stands for itself only where its keys are not columns of their own."""
    taken = {*mapped, *found.histories, *TURN_COLUMNS.values()}
    if "hallu_format" in found.columns:
        taken |= {"hallu_format", "history", *FIELDS, *RESULT_COLUMNS}
    groups = {name.rpartition(".")[0] for name in found.columns}
    taken |= groups
    return tuple(
        name for name in found.columns if name not in taken and name.rpartition(".")[0] not in mapped
    )
