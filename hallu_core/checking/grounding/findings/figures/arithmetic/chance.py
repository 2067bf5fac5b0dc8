"""Accepts a sum only where chance would seldom have found it, and names the one behind a wrong figure.

Enough sums of enough figures give any number. So each sum has a weight, from its operands' bearing on the
claim and from the claim's words, and the one that gives the figure must hold a share of the weight of all
that come near it. The fewer digits the figure has, the larger that share. bench/chance.py measures how often
a random figure then passes.
"""

import math
from collections.abc import Sequence

from hallu_core.checking.grounding.findings.figures.arithmetic.cues import Cue
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum
from hallu_core.text.quantity import Quantity, agrees, rounds_to

# All are ours, set on the drills. This is the weight of there being no sum at all.
_NO_SUM = 0.6
# The share that a sum must hold is this over the count of figures as exact as the claimed one, within limits.
_EVIDENCE, _LEAST_SHARE, _MOST_SHARE = 4.0, 0.012, 0.2
# Likewise, how much of the likeliest sum's weight it must have.
_EVIDENCE_OVER_BEST, _MOST_OF_BEST = 100, 0.45
# Any two figures make a share, so one that fits to three digits needs only this part of that weight.
_FINE_SHARE, _THREE_DIGITS = 0.25, 100
_FOUR_DIGITS = 1000
# A sum that gives the figure exactly is possible with this part of the weight that it would need.
_POSSIBLE = 0.1
# It is not, with less than this part of the weight of a sum that stands out and nearly gives the figure.
_BESIDE_A_SLIP = 0.1
# No sum is believed with less than this part of the weight of one that is a digit away, and this near.
_BESIDE_A_DIGIT, _NEAR_SLIP = 0.12, 0.2
# The share and the weight that the sum of a wrong figure needs to be named.
_NAMED_SHARE, _NAMED_WEIGHT, _NAMED_UNCUED = 0.4, 0.05, 0.2
# How far off the wrong figure may then be.
_SLIP = 0.4
# A date is one of about so many that could stand in its place.
_MOMENTS = 30
# A quotient that comes out even counts as one of so many.
_EVEN_QUOTIENT = 80


def accepted(claimed: Quantity, sums: Sequence[Sum]) -> Sum | None:
    """The sum that gives the figure, if chance is no likely reason for that."""
    return _best(claimed, sums, sums, 1.0)


def possible(claimed: Quantity, sums: Sequence[Sum]) -> Sum | None:
    """A sum that gives the figure exactly, or a share to three digits, though it is too unlikely."""
    exact = [each for each in sums if _is_fine_share(claimed) or math.isclose(each.value, claimed.amount)]
    return _best(claimed, exact, sums, _POSSIBLE)


def is_outweighed(found: Sum, other: Sum | None) -> bool:
    """Whether a slip in the other sum is a likelier reason for the figure than this sum is."""
    return other is not None and found.weight < _BESIDE_A_SLIP * other.weight


def is_a_slip(claimed: Quantity, found: Sum, sums: Sequence[Sum]) -> bool:
    """Whether a far likelier sum gives the figure but for one digit, or for two that have changed places."""
    if claimed.kind != "number" or claimed.hedge or claimed.digits < 10:
        return False
    mine = f"{claimed.amount:.2f}"
    for other in sums:
        if (
            max(found.weight / _BESIDE_A_DIGIT, _NAMED_WEIGHT) < other.weight
            and abs(other.value / claimed.amount - 1) < _NEAR_SLIP
        ):
            theirs = f"{other.value:.2f}"
            changed = [(a, b) for a, b in zip(mine, theirs, strict=False) if a != b]
            swapped = len(changed) == 2 and changed[0] == changed[1][::-1]
            if len(mine) == len(theirs) and (len(changed) == 1 or swapped) and not _gives(claimed, other):
                return True
    return False


def is_precise(claimed: Quantity) -> bool:
    """It has so many digits that a sum which gives it needs no word to hint at it."""
    return claimed.kind == "number" and not claimed.year and claimed.digits >= _FOUR_DIGITS


def comes_to(claimed: Quantity, found: Sum) -> bool:
    """Whether the figure is the sum's value, to the places that it is written with."""
    near = abs(found.value - claimed.amount) <= min(claimed.step * 0.500001, abs(found.value) / 10)
    return near or rounds_to(claimed, found.value)


def _best(claimed: Quantity, among: Sequence[Sum], sums: Sequence[Sum], part: float) -> Sum | None:
    giving = (each for each in among if _gives(claimed, each))
    best = max(giving, key=lambda each: (each.weight, each.value == claimed.amount), default=None)
    if best is None:
        return None
    weights = [each.weight for each in sums]
    alternatives = max(_as_exact(claimed), _as_close(claimed, best))
    of_all = min(max(_EVIDENCE / alternatives, _LEAST_SHARE), _MOST_SHARE) * (_NO_SUM + math.fsum(weights))
    of_best = min(_EVIDENCE_OVER_BEST / alternatives, _MOST_OF_BEST)
    of_best *= _FINE_SHARE if _is_fine_share(claimed) else 1
    return best if best.weight >= part * max(of_all, of_best * max(weights)) else None


def _is_fine_share(claimed: Quantity) -> bool:
    return claimed.dimension == "percent" and _as_exact(claimed) >= _THREE_DIGITS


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


def meant(claimed: Quantity, sums: Sequence[Sum], cues: frozenset[Cue]) -> Sum | None:
    """The sum that the claim seems to mean, where one stands out and gives a figure near the claimed one."""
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
