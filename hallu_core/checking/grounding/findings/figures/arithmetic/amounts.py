"""What can be made of the operands in the claimed figure's own unit: totals, gaps, products and rates."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product

from hallu_core.checking.grounding.findings.figures.arithmetic.operands import (
    Operand,
    group_weight,
    groups,
    joint_weight,
    running_totals,
)
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Form, Sum
from hallu_core.text.quantity import Quantity, converted, periods_in
from hallu_core.text.units import CURRENCIES, UNITS
from hallu_core.text.words import term_of

TOTAL = Form("{sum}", "The total of {all}", ("total",), uncued=0.12)
MEAN = Form("({sum}) ÷ {count}", "The average of {all}", ("mean",))
GAP = Form("{0} − {1}", "The difference between {0} and {1}", ("gap", "rest"), uncued=0.01)
# What is taken from the user's own amount, or from the answer's last result, often goes unsaid.
_NET = GAP._replace(uncued=0.1)
_RUNNING_TOTAL = TOTAL._replace(uncued=0.3)
_PRO_RATA = Form("{0} × {1} ÷ {2}", "{0} times {1}, divided by {2},", ("share", "rest"), 0.3, 0.2)
_BY_THE_DAY = Form("{0} ÷ 30", "{0} over 30 days", ())
_BUT_THE_FIRST = Form("{0} − 1", "{0} without the first", ("rest",), 0.15)
_PRODUCT = Form("{0} × {1}", "{0} times {1}", ("total",), 0.7, 0.35)
_QUOTIENT = Form("{0} ÷ {1}", "{0} divided by {1}", ("each", "mean"), 0.7, 0.05)
_AT_A_RATE = _QUOTIENT._replace(uncued=0.5)
_PART = Form("{1} of {0}", "{1} of {0}", ("gap", "share"), 0.6, 0.15)
_PLUS_PART = Form("{0} + {1}", "{0} with {1} added", ("total",), 0.4, 0.2)
_LESS_PART = Form("{0} − {1}", "{0} with {1} taken off", ("rest",), 0.4, 0.3)
_PRODUCT_PLUS = Form("{0} × {1} + {2}", "{0} times {1}, plus {2},", ("total",), 0.2, 0.02)
_PRODUCT_LESS = Form("{0} × {1} − {2}", "{0} times {1}, less {2},", ("gap", "rest"), 0.1)
_LESS_PRODUCT = Form("{2} − {0} × {1}", "{2} less {0} times {1}", ("gap", "rest"), 0.1)
_GAP_TIMES = Form("({0} − {2}) × {1}", "The difference between {0} and {2}, times {1},", ("gap",), 0.2)
_TOTAL_TIMES = Form("({0} + {2}) × {1}", "The total of {0} and {2}, times {1},", ("total",), 0.1)
_TWO_PRODUCTS = Form("{0} × {1} + {2} × {3}", "{0} times {1}, plus {2} times {3},", ("total",), 0.2, 0.02)
_TWO_FACTORS = Form("{0} × {1} × {2}", "{0} times {1} times {2}", ("total",), 0.3, 0.1)
_TOTAL_LESS = Form("{0} + {1} − {2}", "The total of {0} and {1}, less {2},", ("gap", "rest", "total"), 0.1)
_LESS_BOTH = Form("{2} − {0} − {1}", "{2} less {0} and {1}", ("gap", "rest"), 0.2)

# How many operands of each sort are combined in one step, and in two.
_MOST, _MOST_FOR_TWO_STEPS, _FACTORS_FOR_TWO_STEPS = 12, 6, 3
_LEAST_FOR_TWO_STEPS = 0.2
# A rate and a single amount are seldom added up.
_RATE_AND_AMOUNT = 0.4
# Nor are just two figures of a list, when the claim singles out neither.
_TWO_OF_A_LIST, _EVEN = 0.25, 0.7
_OFF = frozenset(map(term_of, ("discount", "reduction", "reduce", "rebate", "save")))
_Valued = tuple[Operand, float]


def amounts(claimed: Quantity, operands: Sequence[Operand]) -> Iterator[Sum]:
    like = _like(claimed, operands)
    values = dict(like)
    lists = list(groups(list(values)))
    for group in lists:
        total = math.fsum(values[each] for each in group)
        weight = group_weight(group, list(values))
        yield Sum(total, weight, TOTAL, group)
        yield Sum(total / len(group), weight, MEAN, group)
    for group in running_totals(list(values)):
        if len(group) > 2:
            yield Sum(math.fsum(values[each] for each in group), 1.0, _RUNNING_TOTAL, _in_order(*group))
    even = [group for group in lists if _is_even(group)]
    for (first, a), (second, b) in combinations(like[:_MOST], 2):
        weight, both = joint_weight(first, second), _in_order(first, second)
        if bool(first.per) != bool(second.per) and not (first.given and second.given):
            weight *= _RATE_AND_AMOUNT
        larger, smaller = (first, second) if a >= b else (second, first)
        is_net = larger.mention is None and claimed.dimension in CURRENCIES
        yield Sum(abs(a - b), weight, _NET if is_net else GAP, (larger, smaller))
        if any(first in group and second in group for group in even):
            weight *= _TWO_OF_A_LIST
        yield Sum(a + b, weight, TOTAL, both)
        yield Sum((a + b) / 2, weight, MEAN, both)
    for operand, value in like[:_MOST]:
        yield from _scaled(claimed, operand, value, operands)
    yield from _rates(claimed, operands)


def _is_even(group: Sequence[Operand]) -> bool:
    """Whether the claim speaks of all these figures alike."""
    weights = [each.weight for each in group]
    return min(weights) >= _EVEN * max(weights)


def in_two_steps(claimed: Quantity, operands: Sequence[Operand]) -> Iterator[Sum]:
    operands = [each for each in operands if each.weight > _LEAST_FOR_TWO_STEPS]
    like = _like(claimed, operands)[:_MOST_FOR_TWO_STEPS]
    for ((first, a), (second, b)), (third, c) in product(combinations(like, 2), like):
        if third not in (first, second):
            weight, used = joint_weight(first, second) * third.weight, (first, second, third)
            yield Sum(a + b + c, weight / 3, TOTAL, _in_order(*used))
            yield Sum(a + b - c, weight, _TOTAL_LESS, used)
            yield Sum(c - a - b, weight, _LESS_BOTH, used)
    yield from _pro_rata(like, operands)
    products = []
    for operand, a in like:
        factors = _factors(claimed, operand, operands)[:_FACTORS_FOR_TWO_STEPS]
        for factor, times in factors:
            products.append(Sum(a * times, joint_weight(operand, factor), _PRODUCT, (operand, factor)))
            yield from _with_a_product(products[-1], times, like)
        for (first, x), (second, y) in combinations(factors, 2):
            weight = joint_weight(operand, first) * second.weight
            yield Sum(a * x * y, weight, _TWO_FACTORS, (operand, first, second))
    for one, other in combinations(products, 2):
        if set(one.operands).isdisjoint(other.operands):
            every = one.operands + other.operands
            yield Sum(one.value + other.value, one.weight * other.weight, _TWO_PRODUCTS, every)


def _pro_rata(like: Sequence[_Valued], operands: Sequence[Operand]) -> Iterator[Sum]:
    """An amount for the user's part of a whole length of time: 25 days × 3 days a week ÷ 5 days a week."""
    times = [each for each in operands if each.quantity.dimension == "duration"][:_MOST_FOR_TWO_STEPS]
    for part, whole in permutations(times, 2):
        a, b = part.quantity, whole.quantity
        if part.mention is None and (a.unit, a.per) == (b.unit, b.per) and 0 < a.amount < b.amount:
            for operand, value in like:
                if operand not in (part, whole):
                    weight = joint_weight(operand, part) * whole.weight
                    yield Sum(value * a.amount / b.amount, weight, _PRO_RATA, (operand, part, whole))


def _with_a_product(made: Sum, times: float, like: Sequence[_Valued]) -> Iterator[Sum]:
    for other, b in like:
        if other not in made.operands:
            weight, used = made.weight * other.weight, (*made.operands, other)
            yield Sum(made.value + b, weight, _PRODUCT_PLUS, used)
            yield Sum(made.value - b, weight, _PRODUCT_LESS, used)
            yield Sum(b - made.value, weight, _LESS_PRODUCT, used)
            yield Sum(made.value - b * times, weight, _GAP_TIMES, used)
            yield Sum(made.value + b * times, weight / 2, _TOTAL_TIMES, used)


def _like(claimed: Quantity, operands: Sequence[Operand]) -> list[_Valued]:
    """The operands of the claimed figure's sort, each with its value in that figure's unit."""
    numbers = (each for each in operands if each.is_number and _measures_alike(claimed, each))
    return [(each, value) for each in numbers if (value := converted(each.quantity, claimed))]


def _measures_alike(claimed: Quantity, operand: Operand) -> bool:
    """A table or a record often leaves a value's unit to its title, though not that of a length of time."""
    mention = operand.mention
    if claimed.dimension == "duration" and operand.quantity.per and not claimed.per:
        return False
    if claimed.dimension == "temperature":
        # A gap in one scale is no reading in the other.
        return operand.quantity.unit == claimed.unit or (
            operand.quantity.unit is None and bool(mention and mention.cell)
        )
    if (operand.quantity.unit is None) == (claimed.unit is None):
        return True
    if operand.quantity.unit or mention is None:
        return False
    if not mention.passage.structured:
        # In speech the currency of a large amount is often left unsaid.
        return mention.unit == claimed.unit or (
            claimed.dimension in CURRENCIES and operand.quantity.step >= 1000
        )
    if claimed.dimension in CURRENCIES:
        return operand.may_be_money
    whole_cell = mention.cell is not None and mention.cell.value == mention.text
    return whole_cell and claimed.dimension != "duration"


def _in_order(*operands: Operand) -> tuple[Operand, ...]:
    """As the sources give them."""
    return tuple(sorted(operands, key=lambda each: ([one.id for one in each.passages], each.quantity.start)))


def _factors(claimed: Quantity, operand: Operand, operands: Sequence[Operand]) -> list[_Valued]:
    others = (each for each in operands if each is not operand and each.is_number)
    factors = ((each, _times(claimed, operand, each)) for each in others)
    return [(each, times) for each, times in factors if times > 0 and times != 1][:_MOST]


def _times(claimed: Quantity, operand: Operand, factor: Operand) -> float:
    """What the factor multiplies by, as a count, a time at a rate or a price's measure; otherwise 0."""
    stated = factor.quantity
    if not operand.quantity.per and (unit := operand.per_unit) and unit.dimension == stated.dimension:
        return 0 if stated.per else stated.value / unit.size
    if stated.dimension == "duration" and operand.per:
        return 0 if claimed.per or stated.value < 0 else periods_in(stated.value, operand.per)
    if claimed.dimension == "duration":
        return stated.amount if stated.unit is None and not stated.spelled else 0
    if stated.dimension == "times":
        return stated.amount if stated.per else 0
    if stated.unit:
        priced = claimed.dimension in CURRENCIES and stated.dimension not in ("percent", *CURRENCIES)
        return stated.amount if priced and (operand.is_unit_price or stated.dimension == "duration") else 0
    # A small count in words is everywhere, so it multiplies only what it is given with.
    beside = factor.passages == operand.passages and claimed.dimension in CURRENCIES
    return stated.amount if not stated.spelled or factor.mention is None or factor.given or beside else 0


def _scaled(claimed: Quantity, operand: Operand, value: float, operands: Sequence[Operand]) -> Iterator[Sum]:
    for factor, times in _factors(claimed, operand, operands):
        weight = joint_weight(operand, factor)
        yield Sum(value * times, weight, _PRODUCT, (operand, factor))
        yield Sum(value / times, weight, _QUOTIENT, (operand, factor))
    for rate in [each for each in operands if each.quantity.dimension == "percent"][:_MOST_FOR_TWO_STEPS]:
        weight, stated = joint_weight(operand, rate), rate.quantity
        part = value * (stated.alternative if stated.spelled and stated.alternative else stated.amount / 100)
        yield Sum(part, weight, _PART, (operand, rate))
        off = rate.mention is not None and (
            rate.mention.sides.after == "off" or not _OFF.isdisjoint(rate.mention.clause)
        )
        yield Sum(value + part, weight * (not off), _PLUS_PART, (operand, rate))
        yield Sum(value - part, weight * (2 if off else 0.5), _LESS_PART, (operand, rate))
    if claimed.per and operand.per not in (None, claimed.per) and operand.anchor:
        yield _for_another_period(claimed.per, operand, value)
        if (claimed.per, operand.per) == (UNITS["day"].size, UNITS["month"].size):
            monthly = converted(replace(operand.quantity, per=None), claimed) or 0
            yield Sum(monthly / 30, operand.weight, _BY_THE_DAY, (operand,))
    if (
        operand.given
        and operand.mention is None
        and claimed.dimension in (None, "duration")
        and value % 1 == 0
    ):
        yield Sum(value - 1, operand.weight, _BUT_THE_FIRST, (operand,))


def _for_another_period(per: float, operand: Operand, value: float) -> Sum:
    """`value` is already for the claimed period if the operand has its own in its words."""
    times = periods_in(per, operand.per or per)
    step = f"{{0}} × {times:.4g}" if times > 1 else f"{{0}} ÷ {1 / times:.4g}"
    result = value if operand.quantity.per else value * times
    return Sum(result, operand.weight, Form(step, step, ()), (operand,))


def _rates(claimed: Quantity, operands: Sequence[Operand]) -> Iterator[Sum]:
    """Results in another unit than their operands': how often one goes into another, a time, a speed."""
    measures = [each for each in operands if each.is_number and each.quantity.unit][:_MOST]
    for top, bottom in permutations(measures, 2) if claimed.dimension in (None, "duration", "speed") else ():
        a, b = top.quantity, bottom.quantity
        ratio, weight, alike = a.value / b.value, joint_weight(top, bottom), a.dimension == b.dimension
        if claimed.unit is None:
            yield Sum(ratio * (alike and a.dimension != "percent"), weight, _QUOTIENT, (top, bottom))
        elif claimed.dimension == "duration" and alike and b.per and not a.per:
            yield Sum(ratio * b.per / claimed.unit.size, weight, _AT_A_RATE, (top, bottom))
        elif (claimed.dimension, a.dimension, b.dimension) == ("speed", "length", "duration"):
            yield Sum(ratio * UNITS["m/s"].size / claimed.unit.size, weight, _AT_A_RATE, (top, bottom))
