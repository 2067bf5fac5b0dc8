"""The figures of the sources, each with the words and labels that say what it is a figure of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.claims import Evidence
from hallu_core.text.blocks import Cell
from hallu_core.text.blocks.captions import measure_of
from hallu_core.text.facts import column_words
from hallu_core.text.lazy import cached_property
from hallu_core.text.nearness import nearness
from hallu_core.text.qualifiers import is_baseline
from hallu_core.text.quantities import find_quantities
from hallu_core.text.quantity import Quantity
from hallu_core.text.statement import Sides
from hallu_core.text.units import CURRENCIES, SCALES, UNITS, Unit, name_of
from hallu_core.text.words import terms

# The last word of a key or a column's label, as in "history_days" and "Cycle (days)".
_LAST_WORD = re.compile(r"(?:^|[\s(])([a-z]+)\)?$")
_QUARTER = re.compile(r"\b[QH]([1-4])\b")
_FISCAL_YEAR = re.compile(r"\bFY ?(\d\d)\b")
_PRIOR = re.compile(r"\b(?:prior|previous|prev|last|ago|old|former|before)\b", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[-\d.,]+")
# As the last word of a label these are a limit or a rank more often than a time.
_NO_UNITS = ("min", "second", "day", "week", "month", "year", "hour", "times")


@dataclass(frozen=True, eq=False)
class Mention:
    quantity: Quantity
    passage: Passage
    #: The cell that holds it, in a table's row or a record's item.
    cell: Cell | None = None

    @cached_property
    def near(self) -> dict[str, float]:
        """The terms that it is said of, each with how surely, from 0 to 1."""
        if self.cell is None or self.passage.row is None:
            return nearness(self.passage.statement, self.quantity)
        labels = dict.fromkeys(self.column | self.row, 1.0)
        if len(self.cell.value) <= self.quantity.end - self.quantity.start:
            return labels
        own = label_terms(self.cell.value)
        near = nearness(self.passage.statement, self.quantity)
        return {term: weight for term, weight in near.items() if term in own} | labels

    @cached_property
    def clause(self) -> frozenset[str]:
        """The terms of its own clause, or of its cell's labels."""
        return self.column | self.row if self.cell else self.passage.statement.terms_near(self.quantity)

    @cached_property
    def column(self) -> frozenset[str]:
        return label_terms(self.cell.column) if self.cell else frozenset()

    @cached_property
    def row(self) -> frozenset[str]:
        """The terms of its row's label, unless it stands in that label."""
        row = self.passage.row
        return label_terms(row.label) if row and self.cell and not self.is_row_label else frozenset()

    @property
    def is_row_label(self) -> bool:
        return bool(self.cell and self.passage.row and self.cell.text == self.passage.row.label)

    @cached_property
    def sides(self) -> Sides:
        return self.passage.statement.beside(self.quantity.start, self.quantity.end)

    @cached_property
    def unit(self) -> Unit | None:
        """Its own, or that which it seems to share: "five years for the car and eight for the battery"."""
        quantity, statement = self.quantity, self.passage.statement
        if (
            quantity.unit
            or quantity.kind != "number"
            or quantity.year
            or quantity.ordinal
            or self.passage.structured
        ):
            return quantity.unit
        counted = [word for word in statement.words_between(quantity.end, quantity.end + 2) if word.term]
        before = [each.unit for each in statement.quantities if each.unit and each.start < quantity.start]
        return before[-1] if before and not counted else None

    @cached_property
    def baseline(self) -> bool:
        return is_baseline(self.passage.sentence, self.quantity.start)

    @cached_property
    def superseded(self) -> bool:
        """Its column is for an earlier period than another of its row."""
        if self.cell is None or self.passage.row is None:
            return False
        period = period_named(self.cell.column)
        later = period and any(period_named(each.column) > period for each in self.passage.row.cells)
        return bool(later or _PRIOR.search(self.cell.column))

    @property
    def in_label(self) -> bool:
        """It stands in a column's label, such as a year, and is no value of the row."""
        return self.passage.row is not None and self.cell is None

    @cached_property
    def is_label(self) -> bool:
        """It names something and measures nothing: a column's year, "Q3", a chat line's "[18:11]"."""
        before = self.passage.sentence[max(self.quantity.start - 1, 0) : self.quantity.start]
        if self.quantity.kind == "time":
            return before == "["
        return self.in_label or (self.quantity.unit is None and before.isascii() and before.isalpha())

    @property
    def text(self) -> str:
        """As it is written, with the unit that its label gave it."""
        written = self.passage.sentence[self.quantity.start : self.quantity.end]
        unit = self.quantity.unit
        return f"{written} {name_of(unit)}" if unit and _PLAIN_NUMBER.fullmatch(written) else written

    @property
    def evidence(self) -> Evidence:
        return self.passage.cell_evidence([self.cell] if self.cell else [])


def mentions_in(passages: Iterable[Passage]) -> list[Mention]:
    return [mention for passage in passages for mention in mentions_of(passage)]


# An answer's claims come back to the same few passages.
@lru_cache(maxsize=512)
def mentions_of(passage: Passage) -> tuple[Mention, ...]:
    found = []
    for quantity in passage.statement.quantities:
        cell = passage.cell_at(quantity.start)
        if quantity.unit is None and quantity.kind == "number" and passage.structured:
            quantity = replace(quantity, unit=_unit_named_by(_label_of(quantity, cell, passage)))
        elif cell is None and quantity.dimension in CURRENCIES and quantity.step <= 1:
            quantity = _scaled_by_heading(quantity, passage)
        found.append(Mention(quantity, passage, cell))
    return tuple(found)


@lru_cache(maxsize=1024)
def label_terms(label: str) -> frozenset[str]:
    return frozenset(terms(column_words(label)))


@lru_cache(maxsize=1024)
def period_named(label: str) -> float:
    """The one year, month or quarter that a label names, packed as a date is; otherwise 0."""
    named = [each for each in find_quantities(label) if each.year or each.kind == "date"]
    if len(named) > 1:
        return 0
    moment = sum(each.amount if each.kind == "date" else each.year * 10_000 for each in named)
    if not named and (fiscal := _FISCAL_YEAR.search(label)):
        moment = (2000 + int(fiscal[1])) * 10_000
    quarter = _QUARTER.search(label)
    return moment + (100 * int(quarter[1]) if quarter else 0)


def _scaled_by_heading(quantity: Quantity, passage: Passage) -> Quantity:
    """A line such as "Spent: $1,710" under "Budget (in thousands)". It keeps its plain reading too."""
    scale = measure_of(passage.setting[-1]).scale if passage.setting and ":" in passage.sentence else ""
    return replace(quantity, alternative=quantity.amount * SCALES[scale]) if scale else quantity


def _label_of(quantity: Quantity, cell: Cell | None, passage: Passage) -> str:
    """The column or key of a value that is this number and nothing else."""
    if cell:
        return cell.column if len(cell.value) == quantity.end - quantity.start else ""
    is_field = passage.row is None and passage.fact and quantity.end == len(passage.sentence) - 1
    return passage.evidence.text.partition(":")[0].strip('"') if is_field else ""


@lru_cache(maxsize=1024)
def _unit_named_by(label: str) -> Unit | None:
    last = _LAST_WORD.search(column_words(label).lower())
    if last is None or (last[1] in _NO_UNITS and label != "min") or len(label) == 1:
        return None
    return UNITS["second"] if last[1] == "s" else UNITS.get(last[1])
