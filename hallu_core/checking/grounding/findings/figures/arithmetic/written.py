"""The working that a claim writes out itself: "4 × £18.50 = £74", or "15 days (3/5 of 25 days)"."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Form, Sum
from hallu_core.text.quantity import Quantity, agrees
from hallu_core.text.statement import Statement
from hallu_core.text.units import CURRENCIES

# What a number counts may follow it: "3 nights × €185".
_COUNTED = r"(?:[ /]+[A-Za-z-]+){0,3}?"
_BETWEEN = re.compile(rf"{_COUNTED}([ )]*)([×*+÷/−]|(?<= )(?:[x–-]|of|at)(?= ))([ (]*)")
_EQUALS = re.compile(rf"{_COUNTED}([ )]*)[=≈] *(?:(?:about|roughly|~) *)?")
_OPENS, _CLOSES = re.compile(rf"{_COUNTED} *\(([ (]*)"), re.compile(rf"{_COUNTED}([ )]*)\)")
_SIGNS = {"x": "×", "*": "×", "of": "×", "at": "×", "/": "÷", "-": "−", "–": "−"}
_AS_PYTHON = str.maketrans("×÷−", "*/-")
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# How many of one period make another, which no source need say.
_CALENDAR = (7, 12, 24, 52, 60, 365)
_MOST_FIGURES = 24


class Written(NamedTuple):
    result: Quantity
    parts: tuple[Quantity, ...]
    #: Such as "({0} + {1}) × {2}".
    template: str
    #: In the result's unit.
    value: float

    @property
    def is_plain(self) -> bool:
        """It is in one unit and in signs alone, so it cannot be read in another way."""
        units = {each.unit for each in self.parts if each.unit and each.dimension != "percent"}
        return units <= {self.result.unit} and 0.1 < self.value / self.result.amount < 10

    @property
    def constants(self) -> list[Quantity]:
        """The 12 of "$45 × 12", and its like."""
        scales = "×" in self.template or "÷" in self.template
        counts = (each for each in self.parts if each.dimension in (None, "duration"))
        return [each for each in counts if scales and each.amount in _CALENDAR]

    def as_sum(self, text: str, known: Sequence[Operand]) -> Sum | None:
        """None unless each part is borne out, as one of `known` or as a constant."""
        operands = []
        for part in self.parts:
            source = next((each for each in known if agrees(part, each.quantity)), None)
            if source is None and part not in self.constants:
                return None
            words = text[part.start : part.end]
            operands.append(replace(source, text=words) if source else Operand(part, words, 1.0))
        return Sum(self.value, 1.0, Form(self.template, self.template, ()), tuple(operands))


def written_sums(claim: Statement) -> list[Written]:
    text, figures = claim.text, claim.quantities
    if not 3 <= len(figures) <= _MOST_FIGURES or not ("=" in text or "(" in text or "≈" in text):
        return []
    runs = list(_runs(text, figures))
    found = []
    for (one, its_template), (other, template) in pairwise(runs):
        between = text[one[-1].end : other[0].start]
        if len(one) > 1 and len(other) == 1 and (equals := _EQUALS.fullmatch(between)):
            opened = len(text[: one[0].start]) - len(text[: one[0].start].rstrip("("))
            closed = its_template + equals[1].replace(" ", "")
            missing = min(max(closed.count(")") - closed.count("("), 0), opened)
            found.append(_evaluated(other[0], one, "(" * missing + closed))
        elif len(one) == 1 and len(other) > 1 and (opens := _OPENS.fullmatch(between)):
            closes = _CLOSES.match(text, other[-1].end)
            whole = closes and opens[1].strip() + template + closes[1].strip()
            found.append(_evaluated(one[0], other, whole) if whole else None)
    return [each for each in found if each]


def _runs(text: str, figures: Sequence[Quantity]) -> Iterator[tuple[list[Quantity], str]]:
    """The figures that signs join, each run with its template."""
    run, template = [figures[0]], "{0}"
    for last, figure in pairwise(figures):
        joint = _BETWEEN.fullmatch(text, last.end, figure.start)
        if joint and _joins(joint[2], last, figure, template):
            sign = _SIGNS.get(joint[2], joint[2])
            template += f"{joint[1].strip()} {sign} {joint[3].strip()}{{{len(run)}}}"
            run.append(figure)
        else:
            yield run, template
            run, template = [figure], "{0}"
    yield run, template


def _joins(sign: str, left: Quantity, right: Quantity, template: str) -> bool:
    """The word "of" multiplies only after a share, and "at" only before a price."""
    if sign == "of":
        return left.dimension == "percent" or template.rpartition(" ")[0].endswith("÷")
    return sign != "at" or (right.dimension in CURRENCIES and left.dimension not in CURRENCIES)


def _evaluated(result: Quantity, parts: Sequence[Quantity], template: str) -> Written | None:
    if any(each.kind != "number" or not each.amount for each in (result, *parts)):
        return None
    rates = [at for at, each in enumerate(parts) if each.dimension == "percent"]
    # "$80 + 20%" adds a share of the rest, which the search for sums knows.
    if len(rates) < len(parts) and any(
        f"{{{at}}} ×" not in template and f"× {{{at}}}" not in template for at in rates
    ):
        return None
    values = [each.amount / (100 if at in rates else 1) for at, each in enumerate(parts)]
    try:
        tree = ast.parse(template.format(*map(repr, values)).translate(_AS_PYTHON), mode="eval")
        value = _value(tree.body)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return None
    in_percent = result.dimension == "percent" and not any(
        each.amount == 100 and not each.unit for each in parts[-1:]
    )
    return Written(result, tuple(parts), template, value * 100 if in_percent else value)


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_value(node.left), _value(node.right))
    return float(ast.literal_eval(node))
