"""A figure that is worked out or converted, with its working."""

import math
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum, as_claimed
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention
from hallu_core.text.quantity import Quantity, converted

# How many characters an aside in brackets may take, and how roughly people convert in one (ours).
_ASIDE, _ROUGHLY = 30, 0.03


@dataclass(frozen=True, slots=True)
class Worked:
    """A figure of a claim that follows from the sources' figures. Offsets are into the claim."""

    start: int
    end: int
    #: Such as "14 + 22 = 36".
    working: str
    #: The same in words, for a model's premise.
    sentence: str
    #: Where its operands stand.
    passages: tuple[Passage, ...]


def from_sum(figure: Figure, found: Sum) -> Worked:
    subject = found.written(found.form.subject)
    sentence = f"{subject[0].upper()}{subject[1:]} is {_rough(figure)}{figure.text}."
    return Worked(
        figure.quantity.start, figure.quantity.end, working(figure, found), sentence, found.passages
    )


def working(figure: Figure, found: Sum) -> str:
    return _equation(found.written(found.form.working), found.value, figure)


def from_conversion(figure: Figure, mention: Mention) -> Worked | None:
    """None if the source gives the figure in the same unit and for the same period."""
    mine, theirs = figure.quantity, mention.quantity
    value = converted(theirs, mine) if mine.kind == theirs.kind == "number" else None
    if (
        value is None
        or math.isclose(value, theirs.amount)
        or not math.isclose(value, mine.amount, rel_tol=0.5)
    ):
        return None
    stated = mention.text
    sentence = f"{stated} is {_rough(figure)}{figure.text}."
    return Worked(mine.start, mine.end, _equation(stated, value, figure), sentence, (mention.passage,))


def restated(figure: Figure) -> Quantity | None:
    """The claim's earlier figure that this one gives again in another unit, as in "400°F (200°C)"."""
    mine, claim = figure.quantity, figure.case.claim
    opened = claim.text.rfind("(", max(mine.start - _ASIDE, 0), mine.start)
    if mine.unit is None or opened < 0 or ")" in claim.text[opened : mine.start]:
        return None
    for other in claim.quantities:
        if (
            opened - _ASIDE < other.end <= opened
            and other.dimension == mine.dimension
            and (other.unit, other.per) != (mine.unit, mine.per)
        ):
            gap = abs((converted(other, mine) or 0) - mine.amount)
            if gap <= max(_ROUGHLY * abs(mine.amount), mine.step / 2):
                return other
    return None


def from_restating(figure: Figure, other: Quantity) -> Worked:
    mine, text = figure.quantity, figure.case.claim.text[other.start : other.end]
    equation = _equation(text, converted(other, mine) or 0, figure)
    return Worked(mine.start, mine.end, equation, f"{text} is about {figure.text}.", ())


def _equation(left: str, value: float, figure: Figure) -> str:
    if math.isclose(value, figure.quantity.amount):
        return f"{left} = {figure.text}"
    exact = math.isclose(value, round(value, 2), abs_tol=1e-9)
    return f"{left} {'=' if exact else '≈'} {as_claimed(value, figure.quantity, figure.text)}"


def _rough(figure: Figure) -> str:
    return {"about": "about ", "over": "over ", "under": "under ", None: ""}[figure.quantity.hedge]
