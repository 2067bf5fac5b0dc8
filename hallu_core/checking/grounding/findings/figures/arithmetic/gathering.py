"""Gathers the figures that a claim's sum may be made of, each weighted by how far it belongs to the claim.

They are the claim's own, the question's, those of the claims before it, and the sources'.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.affinity import Affinity
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention, mentions_in
from hallu_core.checking.grounding.findings.finding import Case
from hallu_core.text.quantity import Quantity, comparable, converted
from hallu_core.text.units import CURRENCIES, UNITS

#: How many earlier claims lend their figures.
REMEMBERED = 8

# The weights are ours. The claim's own figures count most, and an earlier claim's fade with each claim.
_OWN, _ASKED, _EARLIER, _FADING, _LEFT_BEHIND, _LEAST = 1.3, 1.0, 0.7, 0.8, 0.5, 0.15
# The relevance that the figures in the claimed unit share between them, since a unit is a word in common.
_SAME_UNIT = 1.0
# A sum needs one operand nearly as relevant as the best. In a table that keeps out the next row and column.
_ANCHOR_IN_TABLE, _ANCHOR_IN_PROSE = 0.8, 0.35
# An answer mostly goes on from its results, and seldom from the figures that it has added up.
_RESULT, _ADDED_UP = 1.4, 0.5
_IMPLIED_YEAR, _COUNT = 0.6, 0.9
_PLURAL = re.compile(r" (?:[a-z-]+ )?[a-z]+s\b")
_TWICE = re.compile(r"\bboth [a-z]+s\b|\bround[ -]trip|\bthere and back\b|\b(?:the|a) return\b(?! [a-z])")
_YEAR = re.compile(r"\b(?:annual(?:ly)?|(?:the|a|full|whole) year)\b", re.IGNORECASE)
_SHORT_SOURCE = 50
_MOST_ROWS = 60
_MOST_ASKED = 8
_MOST_READ, _MOST_KEPT = 1200, 120


def gather(
    figure: Figure, affinity: Affinity, own: Sequence[Operand], earlier: Sequence[Sequence[Operand]]
) -> list[Operand]:
    """The weightiest first. `own` and `earlier` hold what this claim and each before it have borne out."""
    question = figure.case.question
    stated = list(_from_sources(figure, affinity))
    found = [replace(each, weight=_OWN * each.weight, anchor=True, given=each.weight == 1) for each in own]
    for asked in question.quantities[:_MOST_ASKED]:
        found.append(Operand(asked, question.text[asked.start : asked.end], _ASKED, given=True))
    found += _implied(figure)
    lent = [*stated, *_from_earlier(figure, earlier, stated)]
    added = frozenset().union(*(each.addends for each in lent))
    found += [
        replace(each, weight=each.weight * _ADDED_UP) if each.quantity in added else each for each in lent
    ]
    merged: dict[object, Operand] = {}
    for operand in sorted(found, key=lambda each: -each.weight):
        mention = operand.mention
        place = (mention.passage, mention.quantity.start) if mention else (operand.text, operand.passages)
        first = merged.setdefault(place, operand)
        if operand.anchor > first.anchor or (operand.age is not None and first.age is None):
            age = operand.age if first.age is None else first.age
            merged[place] = replace(first, anchor=first.anchor or operand.anchor, age=age)
    return list(merged.values())


def _implied(figure: Figure) -> Iterator[Operand]:
    """What needs no source: "a week", the count in "two bottles cost", both ways, a year's months."""
    claim, question = figure.case.claim, figure.case.question
    priced = figure.quantity.dimension in CURRENCIES
    for one in claim.quantities[:_MOST_ASKED]:
        if not one.spelled or one.ordinal or one is figure.quantity:
            continue
        text = claim.text[one.start : one.end].lower()
        if one.amount == 1 and one.dimension == "duration":
            yield Operand(one, text, _ASKED, given=True)
        elif priced and one.unit is None and _PLURAL.match(claim.text, one.end):
            yield Operand(one, text, _COUNT, given=True)
    if _TWICE.search(claim.text):
        yield Operand(Quantity(0, 0, "number", 2), "2", _ASKED, given=True)
    in_months = any(each.unit == UNITS["months"] for each in question.quantities)
    if (in_months and _YEAR.search(question.text)) or (priced and _YEAR.search(claim.text)):
        yield Operand(Quantity(0, 0, "number", 12, UNITS["months"]), "12 months", _IMPLIED_YEAR)


def _from_earlier(
    figure: Figure, earlier: Sequence[Sequence[Operand]], stated: list[Operand]
) -> Iterator[Operand]:
    """A claim that names a row or a column has moved on from the figures of any other."""
    case, sought = figure.case, figure.quantity
    cells = [each.mention for each in stated if each.anchor and each.mention]
    rows = {(each.passage,) for each in cells if each.row and each.row <= case.topic}
    moved_on = rows or any(each.column and each.column <= case.topic for each in cells)
    for age, operands in enumerate(reversed(earlier[-REMEMBERED:])):
        # What a line of a list comes to is its last result or, without one, its last figure of that unit.
        like = [each for each in operands if each.weight == 1 and comparable(each.quantity, sought)]
        for each in operands:
            anchor = not moved_on or (each.mention is None and each.passages in rows)
            weight = each.weight * _EARLIER * _FADING**age * (1 if anchor else _LEFT_BEHIND)
            weight *= _RESULT if each.made else 1
            yield replace(
                each, weight=weight, anchor=anchor, given=False, age=age if like[-1:] == [each] else None
            )


def _from_sources(figure: Figure, affinity: Affinity) -> Iterator[Operand]:
    mentions = [
        each
        for each in mentions_in(_passages(figure.case))
        if not (each.is_label or (each.is_row_label and each.quantity.kind == "number"))
    ][:_MOST_READ]
    relevance = {each: affinity.relevance(figure, each) for each in mentions}
    measured = [each for each in mentions if each.quantity.unit and figure.quantity.unit]
    in_unit = {each for each in measured if converted(each.quantity, figure.quantity) is not None}
    if figure.quantity.unit in (UNITS["minutes"], UNITS["hours"]):
        in_unit |= {each for each in mentions if each.quantity.kind == "time"}
    for mention in in_unit:
        relevance[mention] += _SAME_UNIT / len(in_unit)
    best: dict[object, float] = defaultdict(float)
    for mention, score in relevance.items():
        for among in (_sort_of(mention), None):
            best[among] = max(best[among], score)
    for mention in sorted(relevance, key=lambda each: -relevance[each])[:_MOST_KEPT]:
        score, top = relevance[mention], best[_sort_of(mention)]
        weight = _LEAST + (1 - _LEAST) * score**2 / (top * best[None]) if score else _LEAST
        rivalry = top if mention in in_unit else best[None]
        needed = max(_ANCHOR_IN_TABLE * top if mention.cell else 0, _ANCHOR_IN_PROSE * rivalry)
        yield Operand(
            mention.quantity, mention.text, weight, mention, (mention.passage,), 0 < score >= needed
        )


def _passages(case: Case) -> Iterable[Passage]:
    """The claim's best passages with their tables and neighbours, or all of a short source."""
    passages = dict.fromkeys(case.passages)
    if len(case.index.passages) <= _SHORT_SOURCE:
        return passages | dict.fromkeys(case.index.passages)
    for passage in case.passages[:3]:
        rows = case.index.tables[passage.row.table] if passage.row else ()
        passages |= dict.fromkeys(rows if 0 < len(rows) <= _MOST_ROWS else case.index.around(passage, 2))
    return passages


def _sort_of(mention: Mention) -> tuple[object, ...]:
    """Figures vie with those of their own table and dimension."""
    quantity, row = mention.quantity, mention.passage.row
    return row.table if row else None, quantity.kind, quantity.dimension
