"""What can be made of the operands as a percentage, as percentage points or as a multiple."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from hallu_core.checking.grounding.findings.figures.arithmetic.amounts import GAP, MEAN, TOTAL
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import (
    Operand,
    group_weight,
    groups,
    joint_weight,
)
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Form, Sum
from hallu_core.text.units import CURRENCIES

_SHARE = Form("{0} ÷ {1}", "{0} as a share of {1}", ("share",), uncued=0.25)
_SHARE_OF_ALL = Form("{0} ÷ ({sum})", "{0} as a share of the total of {all}", ("share",), 0.7, 0.15)
_SHARE_OF_TWO = Form("({0} + {1}) ÷ {2}", "{0} and {1} as a share of {2}", ("share",), 0.15, 0.02)
_OTHER_SHARE = Form("({0} − {1}) ÷ {0}", "What is left of {0} after {1}", ("rest",), 0.3)
_RISE = Form("({1} − {0}) ÷ {0}", "The rise from {0} to {1}", ("rise",))
_FALL = Form("({0} − {1}) ÷ {0}", "The fall from {0} to {1}", ("fall",))
_CHANGE = Form("({1} − {0}) ÷ {0}", "The change from {0} to {1}", ("gap",), uncued=0.3)
#: Their operands are the old figure and then the new.
CHANGES = (_RISE, _FALL, _CHANGE)
_REST = Form("100% − {0}", "What is left after {0}", ("rest",), 0.7, 0.05)
_REST_OF_TWO = Form("100% − {0} − {1}", "What is left after {0} and {1}", ("rest",), 0.4)
_MULTIPLE = Form("{0} ÷ {1}", "{0} divided by {1}", ())
_CENT = 0.01
_MOST = 12
_MOST_FOR_TWO_STEPS = 6


def percentages(operands: Sequence[Operand], signed: bool) -> Iterator[Sum]:
    """`signed` says that the claim gives the direction of a change by a sign, as in "-4%"."""
    for like in _by_dimension(operands):
        for small, large, weight in _pairs(like):
            a, b = abs(small.quantity.value), abs(large.quantity.value)
            yield Sum(100 * a / b, _part_of(small, large), _SHARE, (small, large))
            yield Sum(100 * b / a, _part_of(large, small) / 2, _SHARE, (large, small))
            for part, value in ((small, a), (large, b)):
                yield Sum(
                    100 * value / (a + b), weight * part.anchor / 4, _SHARE_OF_ALL, (part, small, large)
                )
            yield Sum(100 * (b - a) / b, weight, _OTHER_SHARE, (large, small))
            if not _comes_after(small, large):
                yield Sum(100 * (b - a) / a, weight, _CHANGE if signed else _RISE, (small, large))
            if not _comes_after(large, small):
                fall = 100 * (b - a) / b
                yield Sum(-fall if signed else fall, weight, _CHANGE if signed else _FALL, (large, small))
        yield from _shares_of_totals(like)
    yield from _of_percentages(operands)


def points(operands: Sequence[Operand], size: float) -> Iterator[Sum]:
    """`size` is that of the claimed unit in percentage points."""
    rates = [each for each in operands if each.quantity.dimension == "percent"]
    # A row often gives its unit once.
    rows = {each.passages for each in rates if each.mention and each.mention.cell}
    rates += [each for each in operands if each.quantity.unit is None and each.passages in rows]
    for small, large, weight in _pairs(rates):
        gap = abs(large.quantity.amount - small.quantity.amount)
        yield Sum(gap / size, weight, GAP._replace(cues=()), (large, small))


def multiples(operands: Sequence[Operand]) -> Iterator[Sum]:
    rates = [each for each in operands if each.quantity.dimension == "percent"]
    for like in (*_by_dimension(operands), rates):
        for small, large, weight in _pairs(like):
            yield Sum(large.quantity.value / small.quantity.value, weight, _MULTIPLE, (large, small))


def _by_dimension(operands: Sequence[Operand]) -> list[list[Operand]]:
    """Accounts give the currency in a few rows only, so a bare cell counts as money beside one that is."""
    found = defaultdict(list)
    priced = [each for each in operands if each.quantity.dimension in CURRENCIES]
    columns = {each.column for each in priced} - {None}
    for operand in operands:
        dimension = operand.quantity.dimension
        if priced and operand.may_be_money and (operand.quantity.step == _CENT or operand.column in columns):
            dimension = priced[0].quantity.dimension
        if operand.is_number and dimension not in ("percent", "temperature"):
            found[dimension].append(operand)
    return list(found.values())


def _pairs(like: Sequence[Operand]) -> Iterator[tuple[Operand, Operand, float]]:
    """Each pair with the smaller first, and its weight."""
    for pair in combinations([each for each in like if each.is_number][:_MOST], 2):
        small, large = sorted(pair, key=lambda each: abs(each.quantity.value))
        if small.quantity.value != large.quantity.value and (weight := joint_weight(small, large)):
            yield small, large, weight


def _part_of(part: Operand, whole: Operand) -> float:
    """A claim names the part. Its whole is often left unsaid, and may stand anywhere."""
    weight = joint_weight(part, whole)
    if part.quantity.dimension == "duration":
        return weight / 4
    beside = whole.mention is not None and whole.mention.baseline and whole.passages == part.passages
    return max(weight, part.anchor * part.weight * math.sqrt(whole.weight) * (1 if beside else 0.6))


def _comes_after(first: Operand, second: Operand) -> bool:
    """Whether the first is known to be the newer figure, so that no change can start from it."""
    if first.when and second.when and first.when != second.when:
        return first.when > second.when
    one, other = first.mention, second.mention
    return bool(one and other and one.passage is other.passage and other.baseline and not one.baseline)


def _shares_of_totals(like: Sequence[Operand]) -> Iterator[Sum]:
    for group in groups(like):
        if total := math.fsum(each.quantity.value for each in group):
            for part in [each for each in group if each.anchor][:_MOST]:
                yield Sum(
                    100 * part.quantity.value / total, part.weight**2 / 2, _SHARE_OF_ALL, (part, *group)
                )
    for first, second in combinations(like[:_MOST_FOR_TWO_STEPS], 2):
        both = first.quantity.value + second.quantity.value
        for whole in like[:_MOST]:
            if 0 < both < whole.quantity.value:
                weight = joint_weight(first, second) * whole.weight
                yield Sum(100 * both / whole.quantity.value, weight, _SHARE_OF_TWO, (first, second, whole))


def _of_percentages(operands: Sequence[Operand]) -> Iterator[Sum]:
    """From 10% to 12% is a rise of 20%. To call it 2% is a mistake, so that gap is not offered."""
    rates = [each for each in operands if each.quantity.dimension == "percent" and not each.quantity.spelled]
    for rate in rates[:_MOST]:
        yield Sum(100 - rate.quantity.amount, rate.weight**2 * rate.anchor, _REST, (rate,))
    for small, large, weight in _pairs(rates):
        a, b = small.quantity.amount, large.quantity.amount
        yield Sum(a + b, weight, TOTAL, (large, small))
        yield Sum((a + b) / 2, weight, MEAN, (large, small))
        yield Sum(100 - a - b, weight, _REST_OF_TWO, (large, small))
        yield Sum(100 * (b - a) / a, weight / 3, _RISE, (small, large))
        yield Sum(100 * (b - a) / b, weight / 3, _FALL, (large, small))
    for group in groups(rates):
        total = math.fsum(each.quantity.amount for each in group)
        yield Sum(total, group_weight(group), TOTAL, group)
        yield Sum(total / len(group), group_weight(group), MEAN, group)
