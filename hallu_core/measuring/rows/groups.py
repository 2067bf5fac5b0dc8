"""The file's own columns, kept as codes so that any figure can be broken down by one of them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from hallu_core.errors import HalluError
from hallu_core.readers.fields.mapping import find_column, listed
from hallu_core.report import Cell, Column, Table
from hallu_core.stats.packed import Packed

#: A column with more values than this is text or an id. It is forgotten, unless it was asked for.
MOST_VALUES = 1000
MOST_GROUPS_SHOWN = 200
#: More bars than this cannot be read.
MOST_BARS = 20
BLANK = "(blank)"

T = TypeVar("T", bound=tuple[Any, ...])


@dataclass(frozen=True, slots=True)
class Groups(Generic[T]):
    """Records by the value that their rows have in a column, in the order of those values."""

    column: str
    members: Mapping[str, Packed[T]]
    #: Says so if small groups were left out.
    note: str | None

    def table(
        self, title: str, columns: Iterable[Column], cells: Iterable[Iterable[Cell]], note: str = ""
    ) -> Table:
        """The table "by", from each group's cells."""
        rows = tuple((name, *row) for name, row in zip(self.members, cells, strict=True))
        notes = " ".join(filter(None, [note, self.note])) or None
        return Table("by", f"{title} by {self.column}", (Column("Group"), *columns), rows, notes)


class Columns:
    """Every row's value in each column that has few enough of them."""

    def __init__(self, keep: str | None) -> None:
        self._keep = keep
        self._codes: dict[str, array[int]] = {}
        self._values: dict[str, dict[str, int]] = {}
        self._forgotten: list[str] = []

    @property
    def names(self) -> tuple[str, ...]:
        """Those worth offering: in a column of ids or texts, every row would be a group of its own."""
        sizes = {name: len(values) - 1 for name, values in self._values.items()}
        return tuple(
            name
            for name, size in sizes.items()
            if size and (size <= MOST_BARS or size < len(self._codes[name]))
        )

    def add(self, number: int, cells: Mapping[str, str]) -> None:
        for name, value in cells.items():
            if name in self._forgotten:
                continue
            if name not in self._codes:
                self._codes[name], self._values[name] = array("I"), {"": 0}
            codes, values = self._codes[name], self._values[name]
            if len(codes) < number - 1:
                codes.extend([0] * (number - 1 - len(codes)))
            codes.append(values.setdefault(value, len(values)))
            if len(values) > MOST_VALUES + 1 and name != self._keep:
                del self._codes[name], self._values[name]
                self._forgotten.append(name)

    def find(self, name: str) -> str:
        if name == self._keep and name not in self._codes:
            fault = "holds objects, which make no groups"
        elif (name := find_column(name, [*self._codes, *self._forgotten], "by")) in self._forgotten:
            fault = f"has more than {MOST_VALUES:,} different values, too many to group by"
        else:
            return name
        advice = f"Choose one of {listed(self.names)}" if self.names else "Add a column that names each group"
        raise HalluError(f"The column “{name}” {fault}. {advice}.", "by")

    def split(self, name: str, records: Packed[T]) -> Groups[T]:
        """Each record starts with its row's number."""
        column = self.find(name)
        codes, values = self._codes[column], [value or BLANK for value in self._values[column]]
        members: defaultdict[str, Packed[T]] = defaultdict(records.empty)
        for record in records:
            members[values[codes[record[0] - 1] if record[0] <= len(codes) else 0]].append(record)
        shown = sorted(members, key=lambda value: -len(members[value]))[:MOST_GROUPS_SHOWN]
        note = f"The {len(shown)} largest of {len(members):,} groups." if len(shown) < len(members) else None
        return Groups(column, {value: members[value] for value in sorted(shown, key=_natural)}, note)


def _natural(value: str) -> tuple[bool, int, str]:
    """Sorts 2 before 10."""
    return (False, len(value), value) if value.isdecimal() else (True, 0, value.casefold())
