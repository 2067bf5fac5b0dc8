"""The findings for a figure that the sources lack, or have only for something else."""

from dataclasses import replace

from hallu_core.checking.grounding.findings.figures.arithmetic.search import is_rivalled
from hallu_core.checking.grounding.findings.figures.arithmetic.sums import Sum
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention
from hallu_core.checking.grounding.findings.figures.placing import DOUBT, SURE, Placing
from hallu_core.checking.grounding.findings.figures.worked import working
from hallu_core.checking.grounding.findings.finding import Finding, quoted
from hallu_core.claims import Evidence
from hallu_core.text.qualifiers import named_periods
from hallu_core.text.quantity import agrees
from hallu_core.text.weekdays import find_days
from hallu_core.text.words import term_of

# The lead at which a doubt counts as much as any other soft finding.
_USUAL_DOUBT = 1.5
_POSSIBLE_SUM = 0.5


def is_settled(placing: Placing) -> bool:
    """The sources have the figure, and no other is clearly better placed."""
    return bool(placing.own) and placing.lead < DOUBT


def misplacement(placing: Placing) -> Finding | None:
    figure, rival = placing.figure, placing.rival
    if rival is None:
        return None
    if placing.lead >= SURE and (not figure.vague or _count_alike(figure, rival, placing.own[0])):
        reason = (
            f"The source says {quoted(rival.text)} here. It has {figure.written} too, but in another place."
        )
        # A bare "5" elsewhere agrees with "five years", but the source does not have those.
        if figure.quantity.unit and not any(each.unit for each in placing.own):
            reason = f"The answer says {figure.written} where the source says {quoted(rival.text)}."
        return figure.finding("figure_differs", reason, True, rival)
    reason = (
        f"The sources have {figure.written}, but this claim’s words stand closer to {quoted(rival.text)}."
    )
    strength = min(placing.lead, SURE) / _USUAL_DOUBT / (2 if figure.vague else 1)
    return replace(figure.finding("figure_differs", reason, False, rival), strength=round(strength, 2))


def _count_alike(figure: Figure, *mentions: Mention) -> bool:
    """A small count is exact where the source counts the same thing in both places: "two working days"."""
    counted = figure.sides.after
    return counted in figure.near and all(counted in (each.sides.after, *each.row) for each in mentions)


def possibility(figure: Figure, found: Sum) -> Finding:
    reason = f"{figure.written} is not in the sources. It may be worked out, as in {working(figure, found)}."
    return replace(figure.finding("figure_missing", reason, False), strength=_POSSIBLE_SUM)


def absence(placing: Placing, meant: Sum | None) -> Finding | None:
    figure, rival = placing.figure, placing.rival
    if _is_implied(figure):
        return None
    asked = any(agrees(figure.quantity, each) for each in figure.case.question.quantities)
    rivalled = is_rivalled(placing)
    named = rival if rival and rivalled and (not figure.vague or _stands_like(figure, rival)) else None
    if meant and not asked and not figure.vague:
        reason = f"The answer says {figure.written}, but the likeliest sum gives {working(figure, meant)}."
        return replace(figure.finding("figure_differs", reason, True), evidence=_evidence_of(meant))
    if named and not any(agrees(each, named.quantity) for each in figure.case.claim.quantities):
        reason = f"The answer says {figure.written} where the source says {quoted(named.text)}."
        return figure.finding("figure_differs", reason, not asked, named)
    if figure.vague and (asked or (figure.bare and figure.quantity.amount == 1)):
        return None
    reason = f"{figure.written} was not found in the sources."
    return figure.finding("figure_missing", reason, not (figure.vague or asked))


def _evidence_of(found: Sum) -> Evidence | None:
    """The first passage that the sum draws on; of a row, the cells that it uses."""
    mentions = [each.mention for each in found.operands if each.mention]
    if not mentions:
        return None
    cells = [each.cell for each in mentions if each.cell and each.passage is mentions[0].passage]
    return mentions[0].passage.cell_evidence(sorted(set(cells), key=lambda cell: cell.start))


def _stands_like(figure: Figure, mention: Mention) -> bool:
    """Whether two numbers have a unit, count the same thing or follow the same word."""
    if figure.quantity.unit:
        return True
    if figure.quantity.ordinal:
        return figure.sides == mention.sides
    if mention.passage.structured:
        return figure.sides.after in mention.near
    return figure.sides == mention.sides or any(
        mine == theirs and mine in figure.near
        for mine, theirs in zip(figure.sides, mention.sides, strict=True)
    )


def _is_implied(figure: Figure) -> bool:
    """The sources have it as a word: "quarterly" for every three months, or a "May" that opens a sentence."""
    quantity, case = figure.quantity, figure.case
    if any(days.start <= quantity.start < days.end for days in find_days(case.claim.text)):
        return True
    if quantity.kind == "date" and " " not in figure.text and term_of(figure.text) in case.index.postings:
        return True
    period = quantity.interval or (quantity.value if quantity.dimension == "duration" else None)
    return period is not None and any(
        period in named_periods(each.sentence.lower()) for each in case.passages[:3]
    )
