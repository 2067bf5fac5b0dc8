"""Looks for the sum behind a figure: lists what its unit allows, and weighs each by the claim's words."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hallu_core.checking.grounding.findings.figures.arithmetic import amounts, calendar, chance, shares
from hallu_core.checking.grounding.findings.figures.arithmetic.cues import Cue, cues_at, figure_cues
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum
from hallu_core.checking.grounding.findings.figures.arithmetic.written import Written
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.placing import NAMED, Placing
from hallu_core.text.qualifiers import only_period
from hallu_core.text.quantity import Quantity, agrees
from hallu_core.text.units import UNITS

# What is left of an uncued sum where the words call for a gap or the sources have a rival (ours).
_BESIDE_A_GAP, _BESIDE_A_RIVAL = 0.15, 0.4
# Results within this factor of the claimed figure are near it.
_NEAR = 2.0
_LATIN = frozenset(string.ascii_letters)
_POINTS = re.compile(r"[ -](?:points?|pts?)\b")
_DAYS = re.compile(r"[ -](?:nights?|calendar days?)\b")
_COUNTED_TIME = re.compile(r" (?!of |in |per |for |or |and )[a-z]+ (hours|days|weeks|months|years)\b")
_AGE = re.compile(r"\b(?:aged?|age of|at|was|is|turn(?:s|ed)) $")


class Outcome(NamedTuple):
    #: The sum that gives the figure.
    right: Sum | None = None
    #: Failing that, one that gives it exactly, but might by chance.
    possible: Sum | None = None
    #: Failing that, the sum that the claim seems to mean, which gives another.
    meant: Sum | None = None
    #: It is a part of the claim's working that needs no source: the user's own, or the 12 of "$45 × 12".
    constant: bool = False


def may_be_a_sum(placing: Placing) -> bool:
    """A quick test. A small count or a figure that the sources have is a result only if its words say so."""
    figure = placing.figure
    in_name = figure.bare and figure.case.claim.text[: figure.quantity.start][-1:] in _LATIN
    if figure.quantity.ordinal or not figure.quantity.amount or in_name:
        return False
    if figure.vague and figure.quantity.amount == 1 and figure.bare:
        return False
    if placing.own:
        return bool(figure_cues(figure))
    return not (figure.vague and as_sought(figure).unit is None) or bool(figure_cues(figure) - {"total"})


def as_written(figure: Figure, written: Sequence[Written], operands: Sequence[Operand]) -> Outcome | None:
    """What the claim's own working says of the figure, as its result or as one of its parts."""
    mine = figure.quantity
    for working in written:
        if working.result is mine and (found := working.as_sum(figure.case.claim.text, operands)):
            if chance.comes_to(mine, found):
                return Outcome(possible=found) if found.is_unsure else Outcome(found)
            return Outcome(meant=found) if working.is_plain else None
        if mine in working.parts and (again := _repeated(mine, operands)):
            return Outcome(possible=again) if again.is_unsure else Outcome(again)
        asked = mine in working.parts and any(agrees(mine, each) for each in figure.case.question.quantities)
        if asked or mine in working.constants:
            return Outcome(constant=True)
    return None


def work_out(placing: Placing, operands: Sequence[Operand], expected: Sum | None = None) -> Outcome:
    """`expected` is a sum that the figure's place in the answer calls for."""
    claimed = as_sought(placing.figure)
    outcome = _search(placing, claimed, operands, expected)
    if not outcome.right and claimed.hedge == "under" and not (claimed.strict or placing.own):
        # A limit that is made of limits is met exactly: "up to £330 for 3 nights".
        exact = _search(placing, replace(claimed, hedge=None), operands, expected)
        outcome = exact if exact.right or exact.possible else outcome
    if any(outcome) or placing.own:
        return outcome
    return Outcome(possible=_repeated(claimed, operands))


def _repeated(claimed: Quantity, operands: Sequence[Operand]) -> Sum | None:
    """The sum of an earlier result that the figure gives again."""
    same = (
        each for each in operands if each.quantity.unit == claimed.unit and agrees(claimed, each.quantity)
    )
    return next((each.made for each in same if each.made and each.quantity.amount == claimed.amount), None)


def _search(
    placing: Placing, claimed: Quantity, operands: Sequence[Operand], expected: Sum | None
) -> Outcome:
    figure = placing.figure
    cues = figure_cues(figure)
    operands = [each for each in operands if not (each.mention and figure.agrees_with(each.mention))]
    uncued = _trust_without_a_cue(placing, claimed, cues)
    sums = _fitting(figure, _weighed(claimed, _sums(figure, claimed, operands), cues, uncued), cues)
    sums += [expected] if expected else []
    right = chance.accepted(claimed, sums)
    if placing.own:
        # A row's total less its other cells gives back any of them.
        places = {each.passage for each in placing.own}
        return Outcome(right if right and not right.is_unsure and places.isdisjoint(right.passages) else None)
    every = sums
    if right is None and _is_amount(claimed) and not claimed.hedge and not figure.vague:
        every = sums + _weighed(claimed, amounts.in_two_steps(claimed, operands), cues, uncued)
        right = chance.accepted(claimed, every)
    if right and not chance.is_a_slip(claimed, right, sums):
        return Outcome(possible=right) if right.is_unsure else Outcome(right)
    possible, rivalled = chance.possible(claimed, every), is_rivalled(placing)
    meant = chance.meant(claimed, sums, cues)
    if possible and (chance.is_a_slip(claimed, possible, sums) or chance.is_outweighed(possible, meant)):
        possible = None
    # Where a source states another figure in this one's place, the claim has to hint at the sum.
    hinted = (
        cues or chance.is_precise(claimed) or (possible and any(each.given for each in possible.operands))
    )
    if possible and (not rivalled or hinted):
        return Outcome(possible=possible)
    return Outcome(meant=None if rivalled else meant)


def _trust_without_a_cue(placing: Placing, claimed: Quantity, cues: frozenset[Cue]) -> float:
    """A bound is met by too many results, and a figure that the sources have is more likely theirs."""
    if placing.own or claimed.hedge in ("over", "under"):
        return 0.0
    if "gap" in cues:
        return _BESIDE_A_GAP
    return _BESIDE_A_RIVAL if cues or is_rivalled(placing) else 1.0


def _fitting(figure: Figure, sums: list[Sum], cues: frozenset[Cue]) -> list[Sum]:
    if figure.vague and figure.quantity.dimension in ("percent", "times"):
        # "Half" and "twice" are met by too many pairs, unless the two stand together.
        return [each for each in sums if _stand_together(each.operands)]
    if figure.sides.before == "to" and not amounts.GAP.is_called_for(cues):
        # "Rose to 120" is a level, whatever the gap was.
        return [each for each in sums if each.form is not amounts.GAP]
    return sums


def _stand_together(operands: Sequence[Operand]) -> bool:
    if any(each.given for each in operands):
        return True
    places = {each.passages for each in operands}
    in_a_table = len({each.column for each in operands}) == 1 and operands[0].column is not None
    return all(each.anchor for each in operands) and (len(places) == 1 or in_a_table)


def is_rivalled(placing: Placing) -> bool:
    """Whether the sources state a figure in this one's place, and as the same kind of result."""
    rival = placing.rival
    if rival is None or placing.lead < NAMED:
        return False
    mine, theirs = figure_cues(placing.figure), cues_at(rival.passage.sentence, rival.quantity)
    if rival.cell and rival.column and rival.column <= placing.figure.case.topic and "gap" not in mine:
        return mine.isdisjoint(("total", "mean", "rest")) or not mine.isdisjoint(theirs)
    return ("gap" in mine) == ("gap" in theirs) and mine & {"total", "mean"} <= theirs


def as_sought(figure: Figure) -> Quantity:
    """The figure with the unit or the period that its words give it: "3 points", "an annual $480"."""
    quantity, claim = figure.quantity, figure.case.claim
    if figure.bare and _POINTS.match(claim.text, quantity.end):
        return replace(quantity, unit=UNITS["percentage points"])
    if figure.bare and _DAYS.match(claim.text, quantity.end):
        return replace(quantity, unit=UNITS["days"])
    if figure.bare and (counted := _COUNTED_TIME.match(claim.text, quantity.end)):
        return replace(quantity, unit=UNITS[counted[1]])
    clause = claim.clause_to(quantity.end)
    return replace(quantity, per=quantity.per or only_period(claim.text[clause.start : clause.end]))


def _is_amount(claimed: Quantity) -> bool:
    relative = claimed.dimension in ("percent", "percentage points", "times")
    return claimed.kind == "number" and not claimed.year and not relative


def _sums(figure: Figure, claimed: Quantity, operands: Sequence[Operand]) -> Iterator[Sum]:
    text, unit = figure.case.claim.text, claimed.unit
    if claimed.kind != "number" or claimed.year:
        yield from calendar.moments(claimed, operands)
    elif claimed.dimension == "percent":
        yield from shares.percentages(operands, claimed.amount < 0 or text.endswith("+", 0, claimed.start))
    elif unit and claimed.dimension == "percentage points":
        yield from shares.points(operands, unit.size)
    elif claimed.dimension == "times" and not claimed.per:
        yield from shares.multiples(operands)
    if _is_amount(claimed):
        yield from amounts.amounts(claimed, operands)
    # Points and nights may be counts after all, and so may what looks like a year.
    if (figure.bare and unit) or (claimed.kind == "number" and claimed.year and figure_cues(figure)):
        yield from amounts.amounts(figure.quantity, operands)
    if unit and claimed.dimension == "duration":
        yield from calendar.spans(unit, operands)
    elif figure.bare and _AGE.search(text, max(claimed.start - 8, 0), claimed.start):
        yield from calendar.spans(UNITS["years"], operands)


def _weighed(claimed: Quantity, sums: Iterable[Sum], cues: frozenset[Cue], uncued: float) -> list[Sum]:
    """Those near the claimed figure, with the weight of their operation too. A gap takes the claim's sign."""
    weighed = []
    for value, weight, form, operands in sums:
        if claimed.kind == "number" and not 1 / _NEAR < abs(value / claimed.amount) < _NEAR:
            continue
        if weight := weight * (form.weight if form.is_called_for(cues) else uncued * form.uncued):
            turned = claimed.amount < 0 and form.working == amounts.GAP.working
            weighed.append(
                Sum(-value, weight, form, operands[::-1]) if turned else Sum(value, weight, form, operands)
            )
    return weighed
