"""Compares a claim's numbers, dates and times with the sources', by value and by the words around them.

A figure can be missing, can differ from the one that the sources give for the same thing, or can be in the
sources but said of something else. A sum or a count that the sources leave implicit is reported as missing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, Finding, share
from hallu_core.checking.grounding.findings.mentions import Figure, Mention, mentions_in
from hallu_core.text.quantities import agrees
from hallu_core.text.weekdays import find_days

# How much of the words around a figure a passage must hold to be about the same thing.
_SAME_THING = 0.6
_SURELY_SAME_THING = 0.75
_SMALL_COUNT = 10
_SCALE_TOPS = (5, 10, 100)
_MOST_RIVALS = 30
_ROLES = {"from": "to", "to": "from"}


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


@dataclass(frozen=True, slots=True)
class Figures:
    findings: tuple[Finding, ...] = ()
    worked: tuple[Worked, ...] = ()


def read_figures(case: Case, earlier: Sequence[Figures] = ()) -> Figures:
    """`earlier` holds what was made of the answer's claims before this one."""
    return Figures(tuple(figure_findings(case)))


def figure_findings(case: Case) -> Iterator[Finding]:
    close = mentions_in(case.passages) if case.claim.quantities else []
    for quantity in case.claim.quantities:
        figure = Figure(quantity, case)
        same: list[Mention] = []
        others: list[Mention] = []
        for mention in close:
            if figure.agrees_with(mention):
                same.append(mention)
            elif len(others) < _MOST_RIVALS and figure.could_replace(mention):
                others.append(mention)
        # The wider search costs more, and can only clear a figure, so it waits until one is in doubt.
        if same and _misplaced(figure, same, others) is None:
            continue
        same += filter(figure.agrees_with, mentions_in(case.wider))
        if finding := _misplaced(figure, same, others) if same else _absent(figure, others):
            yield finding


def _absent(figure: Figure, others: list[Mention]) -> Finding | None:
    case, quantity, vague = figure.case, figure.quantity, _is_vague(figure)
    free = [each for each in others if not each.matches_any(case.claim.quantities)]
    rival = max(filter(figure.stands_like, free) if vague else free, key=figure.closeness, default=None)
    if rival and figure.covered_by(rival) >= (_SURELY_SAME_THING if vague else _SAME_THING):
        reason = f"The answer says {figure.written} where the source says {rival.written}."
        return figure.finding("figure_differs", reason, True, rival)
    if any(days.start <= quantity.start < days.end for days in find_days(case.claim.text)):
        return None
    asked = any(agrees(quantity, each) for each in case.question.quantities)
    if vague and (asked or (quantity.spelled and quantity.amount == 1)):
        return None
    reason = f"{figure.written} was not found in the sources."
    return figure.finding("figure_missing", reason, not (vague or asked))


def _is_vague(figure: Figure) -> bool:
    """A small count ("three reasons", "one of") or the top of a scale, which a source need not spell out."""
    quantity, case = figure.quantity, figure.case
    if quantity.spelled and quantity.dimension == "percent":
        return True
    if not figure.bare or quantity.amount % 1:
        return False
    if case.claim.text.endswith(("out of ", "/"), 0, quantity.start):
        return quantity.amount in _SCALE_TOPS
    return quantity.amount <= _SMALL_COUNT and (quantity.spelled or case.index.structured_share > 0)


def _misplaced(figure: Figure, same: list[Mention], others: list[Mention]) -> Finding | None:
    """The figure is in the sources. Is it given for what the claim speaks of?"""
    if rival := _rival(figure, same, others):
        hard = _outdoes(figure, rival, max(same, key=figure.closeness))
        reason = f"The source says {rival.written} here. It has {figure.written} too, but for something else."
        return figure.finding("figure_differs", reason, hard, rival)
    topic = figure.case.content
    by_chance = topic and all(topic.isdisjoint(each.passage.context) for each in same)
    if by_chance and not _is_vague(figure) and not any(each.passage.structured for each in same):
        reason = f"The sources have {figure.written}, but not with any of this claim’s words."
        return figure.finding("figure_missing", reason, False, same[0])
    return _reversed(figure, same, others)


def _rival(figure: Figure, same: list[Mention], others: list[Mention]) -> Mention | None:
    """Another figure whose words are closer to the claim's than those of any mention of its own."""
    rivals = [each for each in others if figure.covered_by(each) >= _SAME_THING]
    if not rivals:
        return None
    claim = figure.case.claim
    beside = [each for each in claim.quantities if claim.terms_near(each) == figure.near]
    rivals = [each for each in rivals if not each.matches_any(beside)]
    if figure.bare:
        rivals = [each for each in rivals if each.passage.structured or figure.stands_like(each)]
    rival = max(rivals, key=figure.closeness, default=None)
    return rival if rival and figure.closeness(rival) > max(map(figure.closeness, same)) else None


def _outdoes(figure: Figure, rival: Mention, own: Mention) -> bool:
    """Whether the rival's words are surely the claim's, and those of `own` about something else."""
    case = figure.case
    known = frozenset(case.index.postings.keys() & figure.near)
    other_row = rival.passage.structured and rival.passage is not own.passage
    theirs, its = (
        known & (each.passage.terms if other_row else figure.said_of(each)) for each in (rival, own)
    )
    specific = len(own.near) > 1 or not own.near <= figure.near
    if not (specific and known <= rival.passage.context and share(known, theirs) >= _SAME_THING):
        return False
    # A clause of a word or two says little, unless the claim as a whole is the rival's sentence.
    held = case.shared_with(rival.passage)
    whole = share(case.content, held) >= _SAME_THING and case.index.postings.keys().isdisjoint(
        case.content - held
    )
    if its == theirs:
        return whole and case.content & own.passage.context < case.content & rival.passage.context
    # A figure in brackets or after "or" has borrowed its words from the clause before, perhaps wrongly.
    has_words = (
        not case.content or case.claim.clause_to(figure.quantity.end).terms or any(map(str.isdigit, known))
    )
    return its < theirs and bool(has_words) and (whole or (len(known) > 2 and rival.near <= case.topic))


def _reversed(figure: Figure, same: list[Mention], others: list[Mention]) -> Finding | None:
    """Finds "from 20 to 10" where the source has "from 10 to 20"."""
    role = figure.sides.before if others else ""
    if role not in _ROLES or any(each.sides.before != _ROLES[role] for each in same):
        return None
    for rival in others:
        in_role = rival.passage is same[0].passage and rival.sides.before == role
        if in_role and rival.matches_any(figure.case.claim.quantities):
            reason = f"The answer says {role} {figure.written} where the source says {role} {rival.written}."
            return figure.finding("figure_differs", reason, True, rival)
    return None
