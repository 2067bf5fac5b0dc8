"""A figure that a sum may be made of, and how likely several are to be used together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.mentions import Mention, mentions_of, period_named
from hallu_core.text.lazy import cached_property
from hallu_core.text.qualifiers import only_period
from hallu_core.text.quantity import Quantity
from hallu_core.text.units import CURRENCIES, UNITS, Unit
from hallu_core.text.words import term_of

if TYPE_CHECKING:
    from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum

# Factors on the weight of two operands (ours): the source compares them itself, they have nothing to do with
# each other, or one is from a row that the claim does not name.
_COMPARED, _UNTIED, _UNNAMED_ROW = 2.0, 0.3, 0.2
_COUNTED_TWICE = 0.1
_ANY_COLUMN, _UNNAMED_COLUMN = 0.15, 0.01
_NEIGHBOURS = 2
_FOR_EACH = re.compile(r"\b(?:per|each|unit|an?)\b|/", re.IGNORECASE)
_PER_UNIT = re.compile(
    r"['’]?(?: [a-z]+){0,2}?(?: per | for (?:each|every) |/)(?:full |whole |completed? )?(\w+)"
)
_TOTAL = frozenset(map(term_of, ("total", "subtotal", "sum", "overall")))
# A column of years, such as "Year" or "Founded".
_DATED = re.compile(r"year|date|ed$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Operand:
    quantity: Quantity
    #: As it is written.
    text: str
    #: How far it belongs to what the claim is about; about 1 for the best.
    weight: float
    #: Where the sources state it. None for the question's figures, and for one that was itself worked out.
    mention: Mention | None = None
    #: The passages that it rests on.
    passages: tuple[Passage, ...] = ()
    #: It is among the figures most relevant to the claim. Every sum needs one such.
    anchor: bool = True
    #: The claim or the question gives it.
    given: bool = False
    #: How many claims back the answer gave it, as a result or as its claim's last figure.
    age: int | None = None
    #: The sum that it is the result of.
    made: "Sum | None" = None
    #: The answer gives it and nothing bears it out, so what is made of it is possible at best.
    unsure: bool = False

    @cached_property
    def addends(self) -> frozenset[Quantity]:
        """The figures that it is the total of, which are not counted again beside it."""
        is_total = self.made is not None and self.made.form.working == "{sum}"
        return (
            frozenset(each.quantity for each in self.made.operands) if self.made and is_total else frozenset()
        )

    @cached_property
    def when(self) -> float:
        """The year, month or quarter that it is given for, packed as a date is; otherwise 0."""
        mention = self.mention
        if mention is None:
            return 0
        if mention.cell and mention.passage.row:
            return period_named(mention.cell.column) or period_named(mention.passage.row.label)
        years = {each.quantity.year for each in mentions_of(mention.passage)}
        near = [year for year in years if year and str(year) in mention.clause]
        return near[0] * 10_000 if len(near) == 1 else 0

    @cached_property
    def per(self) -> float | None:
        """Its period, which its label or its clause may name: "monthly price"."""
        mention = self.mention
        if self.quantity.per or mention is None:
            return self.quantity.per
        if mention.cell and mention.passage.row:
            return only_period(f"{mention.cell.column} {mention.passage.row.label}")
        clause = mention.passage.statement.clause_to(self.quantity.end)
        return only_period(mention.passage.sentence[clause.start : clause.end])

    @cached_property
    def is_number(self) -> bool:
        """Whether one can calculate with it. "One" is mostly a pronoun, and 1872 a year outside a table."""
        quantity, mention = self.quantity, self.mention
        tabled = mention and mention.cell and mention.row and not _DATED.search(mention.cell.column)
        pronoun = quantity.spelled and quantity.amount == 1 and quantity.unit is None
        if quantity.ordinal or pronoun or (quantity.year and not tabled):
            return False
        return quantity.kind == "number" and quantity.value != 0

    @property
    def is_unit_price(self) -> bool:
        """Its label or the word after it says that it is for each of something."""
        mention = self.mention
        if mention is None or self.per:
            return mention is None and not self.per
        after = mention.passage.sentence[self.quantity.end :].split()[:1]
        labels = (
            [mention.cell.column, mention.passage.row.label] if mention.cell and mention.passage.row else []
        )
        return _FOR_EACH.search(" ".join([*after, *labels])) is not None

    @cached_property
    def per_unit(self) -> Unit | None:
        """The kilogram of "2.5 mg per kg", and the year of "2 weeks' pay for each year"."""
        rate = self.mention and _PER_UNIT.match(self.mention.passage.sentence, self.mention.quantity.end)
        return UNITS.get(rate[1].lower()) if rate else None

    @property
    def may_be_money(self) -> bool:
        """A bare value of a table or a record, in a row that marks no other as money."""
        mention = self.mention
        if mention is None or self.quantity.unit or not mention.passage.structured:
            return False
        return all(each.quantity.dimension not in CURRENCIES for each in mentions_of(mention.passage))

    @property
    def column(self) -> tuple[int, str] | None:
        """Its table and its column's label."""
        mention = self.mention
        return (
            (mention.passage.row.table, mention.cell.column)
            if mention and mention.cell and mention.passage.row
            else None
        )

    @property
    def is_total(self) -> bool:
        return self.mention is not None and not _TOTAL.isdisjoint(self.mention.row | self.mention.column)


def joint_weight(first: Operand, second: Operand) -> float:
    """How likely a sum is to be made of these two; 0 if neither is close enough to the claim."""
    if not (first.anchor or second.anchor):
        return 0.0
    return first.weight * second.weight * _tie(first, second)


def _tie(first: Operand, second: Operand) -> float:
    """1 for two that stand side by side or in one row, or that the claim speaks of alike."""
    one, other = first.mention, second.mention
    if first.quantity in second.addends or second.quantity in first.addends:
        return _COUNTED_TWICE
    if first.given or second.given:
        return 1.0
    if one is None or other is None:
        return 1.0 if (one or first.anchor) and (other or second.anchor) else _UNTIED
    if one.passage is other.passage:
        return _COMPARED if one.baseline != other.baseline else 1.0
    if one.cell and other.cell:
        named = (first.anchor or first.is_total) and (second.anchor or second.is_total)
        return (1.0 if named else _UNNAMED_ROW) * (1.0 if one.cell.column == other.cell.column else _UNTIED)
    beside = abs(one.passage.id - other.passage.id) <= _NEIGHBOURS
    return 1.0 if beside or (first.anchor and second.anchor) else _UNTIED


def groups(operands: Sequence[Operand]) -> Iterator[tuple[Operand, ...]]:
    """Three or more figures of one sort that stand together: a column, a row, a list, the last claims."""
    found: dict[object, list[Operand]] = defaultdict(list)
    placed = [(each.mention, each) for each in operands if each.mention and not each.is_total]
    run = last = -1
    for mention, operand in sorted(placed, key=lambda pair: (pair[0].passage.id, pair[0].quantity.start)):
        passage = mention.passage
        found["passage", passage.id].append(operand)
        if mention.cell and passage.row:
            found["column", passage.row.table, mention.cell.column].append(operand)
            found["section", passage.row.table, mention.cell.column, passage.setting].append(operand)
        else:
            run, last = run if passage.id - last <= 1 else passage.id, passage.id
            # Bare numbers in prose are a list only if they count the same thing.
            found["run", run, operand.quantity.dimension or mention.sides.after].append(operand)
    found["claim"] = [each for each in operands if each.given]
    lines = sorted((each for each in operands if each.age is not None), key=lambda each: -(each.age or 0))
    found |= {("answer", at): lines[at:] for at in range(len(lines))}
    whole = [tuple(group) for group in found.values()]
    named = [tuple(each for each in group if each.anchor) for group in whole]
    yield from (group for group in dict.fromkeys((*whole, *named)) if len(group) > 2)


def running_totals(operands: Sequence[Operand]) -> Iterator[tuple[Operand, ...]]:
    """The answer's results that no later one took in, alone and with the figures that the claim adds."""
    spent = {part.quantity for each in operands if each.made for part in each.made.operands}
    results = tuple(each for each in operands if each.made and each.quantity not in spent)
    added = tuple(each for each in operands if each.given and each.mention and each.quantity not in spent)
    yield from (group for group in dict.fromkeys((results, results + added)) if results and len(group) > 1)


def group_weight(group: Sequence[Operand], others: Sequence[Operand] = ()) -> float:
    """A whole column counts for a little without the claim's words, unless those point to one of `others`."""
    weight = (sum(min(each.weight, 1) for each in group) / len(group)) ** 2
    if any(each.anchor for each in group):
        return weight
    tabled = all(each.mention and each.mention.cell for each in group)
    named = any(each.weight == 1 and each.mention and each.mention.cell for each in others)
    return (_UNNAMED_COLUMN if named else _ANY_COLUMN) if tabled else 0.0
