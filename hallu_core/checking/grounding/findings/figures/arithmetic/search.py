"""Looks for the sum behind a figure, and accepts one only where chance would seldom have found it.

Enough sums of enough figures give any number. So each sum has a weight, from its operands' bearing on the
claim and from the claim's words, and the one that gives the figure must hold a share of the weight of all
that come near it. The fewer digits the figure has, the larger that share. bench/chance.py measures how often
a random figure then passes.
"""

import math
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hallu_core.checking.grounding.findings.figures.arithmetic import amounts, calendar, shares
from hallu_core.checking.grounding.findings.figures.arithmetic.cues import Cue, cues_at, figure_cues
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.placing import NAMED, Placing
from hallu_core.text.qualifiers import only_period
from hallu_core.text.quantity import Quantity, agrees, rounds_to
from hallu_core.text.units import UNITS

# All are ours, set on the drills. This is the weight of there being no sum at all.
_NO_SUM = 0.6
# What is left of a sum that no cue calls for, where the words call for a gap, or the sources have a rival.
_BESIDE_A_GAP, _BESIDE_A_RIVAL = 0.15, 0.4
# The share that a sum must hold is this over the count of figures as exact as the claimed one, within limits.
_EVIDENCE, _LEAST_SHARE, _MOST_SHARE = 3.0, 0.012, 0.2
# Likewise, how much of the likeliest sum's weight it must have.
_EVIDENCE_OVER_BEST, _MOST_OF_BEST = 100, 0.45
# A sum that gives the figure this exactly is possible with this part of the weight that it would need.
_EXACT, _POSSIBLE = 1e-9, 0.1
# The share and the weight that the sum of a wrong figure needs to be named.
_NAMED_SHARE, _NAMED_WEIGHT, _NAMED_UNCUED = 0.4, 0.05, 0.2
# How far off the wrong figure may then be.
_SLIP = 0.4
# Results within this factor of the claimed figure are near it.
_NEAR = 2.0
# A date is one of about so many that could stand in its place.
_MOMENTS = 30
# A quotient that comes out even counts as one of so many.
_EVEN_QUOTIENT = 80
_LATIN = frozenset(string.ascii_letters)
_POINTS = re.compile(r"[ -](?:points?|pts?)\b")
_DAYS = re.compile(r"[ -](?:nights?|calendar days?)\b")
_AGE = re.compile(r"\b(?:aged?|age of|at|was|is|turn(?:s|ed)) $")


class Outcome(NamedTuple):
    #: The sum that gives the figure.
    right: Sum | None = None
    #: Failing that, one that gives it exactly, but might by chance.
    possible: Sum | None = None
    #: Failing that, the sum that the claim seems to mean, which gives another.
    meant: Sum | None = None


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
    return not (figure.vague and _as_sought(figure).unit is None) or bool(figure_cues(figure) - {"total"})


def work_out(placing: Placing, operands: Sequence[Operand]) -> Outcome:
    figure = placing.figure
    claimed, cues, rivalled = _as_sought(figure), figure_cues(figure), is_rivalled(placing)
    operands = [each for each in operands if not (each.mention and figure.agrees_with(each.mention))]
    uncued = _BESIDE_A_GAP if "gap" in cues else _BESIDE_A_RIVAL if rivalled or cues else 1.0
    # A bound is met by too many results, and a figure that the sources have is more likely theirs.
    uncued *= not placing.own and claimed.hedge in (None, "about")
    sums = _weighed(claimed, _sums(figure, claimed, operands), cues, uncued)
    if figure.vague and claimed.dimension in ("percent", "times"):
        # "Half" and "twice" are met by too many pairs, unless the two stand together.
        sums = [each for each in sums if _stand_together(each.operands)]
    if figure.sides.before == "to" and not amounts.GAP.is_called_for(cues):
        # "Rose to 120" is a level, whatever the gap was.
        sums = [each for each in sums if each.form is not amounts.GAP]
    right = _accepted(claimed, sums)
    if placing.own:
        # A row's total less its other cells gives back any of them.
        places = {each.passage for each in placing.own}
        apart = right and all(places.isdisjoint(each.passages) for each in right.operands)
        return Outcome(right if apart else None)
    longer = []
    if right is None and _is_amount(claimed) and not claimed.hedge and not figure.vague:
        longer = _weighed(claimed, amounts.in_two_steps(claimed, operands), cues, uncued)
        right = _accepted(claimed, sums + longer)
    if right:
        return Outcome(right)
    exact = [each for each in sums + longer if math.isclose(each.value, claimed.amount, rel_tol=_EXACT)]
    if possible := _accepted(claimed, sums + longer, exact, _POSSIBLE):
        return Outcome(possible=possible)
    return Outcome(meant=None if rivalled else _meant(claimed, sums, cues))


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


def _as_sought(figure: Figure) -> Quantity:
    """The figure with the unit or the period that its words give it: "3 points", "an annual $480"."""
    quantity, claim = figure.quantity, figure.case.claim
    if figure.bare and _POINTS.match(claim.text, quantity.end):
        return replace(quantity, unit=UNITS["percentage points"])
    if figure.bare and _DAYS.match(claim.text, quantity.end):
        return replace(quantity, unit=UNITS["days"])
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


def _accepted(
    claimed: Quantity, sums: Sequence[Sum], among: Sequence[Sum] | None = None, part: float = 1.0
) -> Sum | None:
    """The best of `among` or of all that gives the figure, if it has this part of the weight needed."""
    giving = (each for each in (sums if among is None else among) if _gives(claimed, each))
    best = max(giving, key=lambda each: (each.weight, each.value == claimed.amount), default=None)
    if best is None:
        return None
    weights = [each.weight for each in sums]
    alternatives = max(_as_exact(claimed), _as_close(claimed, best))
    of_all = min(max(_EVIDENCE / alternatives, _LEAST_SHARE), _MOST_SHARE) * (_NO_SUM + math.fsum(weights))
    of_best = min(_EVIDENCE_OVER_BEST / alternatives, _MOST_OF_BEST) * max(weights)
    return best if best.weight >= part * max(of_all, of_best) else None


def _gives(claimed: Quantity, found: Sum) -> bool:
    value = found.value
    if claimed.kind != "number":
        return agrees(claimed, Quantity(0, 0, claimed.kind, value))
    if not math.isclose(value, claimed.amount):
        whole_percent = claimed.dimension == "percent" and abs(value - claimed.amount) <= claimed.step / 2
        if not (_may_round(claimed, found) and (whole_percent or rounds_to(claimed, value))):
            return False
    # A sum whose result is one of its own operands has worked nothing out.
    like = (each.quantity for each in found.operands if each.quantity.dimension == claimed.dimension)
    return not any(math.isclose(each.amount, value, rel_tol=1e-3) for each in like)


def _may_round(claimed: Quantity, found: Sum) -> bool:
    """Whole things add up exactly. What is divided, or is given in millions or roughly, may be rounded."""
    rates = any(each.quantity.dimension == "percent" for each in found.operands)
    divided = (
        "÷" in found.form.working
        or " to " in found.form.working
        or (rates and claimed.dimension != "percent")
    )
    return not claimed.year and (divided or bool(claimed.hedge) or claimed.step != 1)


def _as_exact(claimed: Quantity) -> float:
    """About how many figures could stand in this one's place and be told apart from it."""
    if claimed.kind != "number" or claimed.year:
        return _MOMENTS
    if claimed.hedge:
        return claimed.digits if claimed.digits % 5 and not claimed.spelled else 1
    # A round figure that is not called rough has to be met exactly, so one of its zeros counts.
    return min(abs(claimed.amount) / claimed.step, 10 * claimed.digits)


def _as_close(claimed: Quantity, found: Sum) -> float:
    """Few quotients come out even, so one that does says more than its digits: 48 ÷ 320 is just 15%."""
    if "÷" not in found.form.working:
        return 0
    return 1 / max(4 * abs(found.value / claimed.amount - 1), 1 / _EVEN_QUOTIENT)


def _meant(claimed: Quantity, sums: Sequence[Sum], cues: frozenset[Cue]) -> Sum | None:
    if (
        claimed.kind != "number"
        or claimed.year
        or claimed.dimension in ("temperature", "degrees")
        or not sums
    ):
        return None
    # A slip lands near the right value, so nearness decides between sums that are otherwise as likely.
    weights = [each.weight / (1 + 4 * abs(each.value / claimed.amount - 1)) for each in sums]
    weight = max(weights)
    best = sums[weights.index(weight)]
    if abs(best.value / claimed.amount - 1) > _SLIP:
        return None
    if weight < max(_NAMED_WEIGHT, _NAMED_SHARE * math.fsum(weights)) or _gives(claimed, best):
        return None
    return (
        best
        if best.form.is_called_for(cues) or (best.operands[-1].given and weight > _NAMED_UNCUED)
        else None
    )
