"""Compares a claim's numbers, dates and times with the sources', by value and by the words around them.

A figure can be missing, can differ from the one that the sources give for the same thing, or can be in the
sources but said of something else. A sum or a count that the sources leave implicit is reported as missing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hallu_core.checking.evidence import Passage
from hallu_core.checking.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.quantities import Quantity, agrees, comparable
from hallu_core.text.statement import Sides

# How much of the words around a figure a passage must hold to be about the same thing.
_SAME_THING = 0.6
_SURELY_SAME_THING = 0.75
_SMALL_COUNT = 10
_MOST_RIVALS = 30
_ROLES = {"from": "to", "to": "from"}


class Figure(NamedTuple):
    """A quantity of the claim."""

    quantity: Quantity
    #: The terms of its clause; for a figure that stands alone, the whole claim's or the question's.
    near: frozenset[str]
    sides: Sides

    @property
    def cues(self) -> tuple[Cue, ...]:
        return (Cue(self.quantity.start, self.quantity.end),)


class Mention(NamedTuple):
    """A quantity of a source."""

    quantity: Quantity
    passage: Passage

    @property
    def written(self) -> str:
        return quoted(self.passage.sentence[self.quantity.start : self.quantity.end])

    @property
    def near(self) -> frozenset[str]:
        return self.passage.statement.terms_near(self.quantity) | self.passage.subject

    @property
    def sides(self) -> Sides:
        return self.passage.statement.beside(self.quantity.start, self.quantity.end)


def figure_findings(case: Case) -> Iterator[Finding]:
    claim = case.claim
    close = _mentions(case.passages) if claim.quantities else []
    for quantity in claim.quantities:
        near = (
            claim.terms_near(quantity)
            or case.content
            or frozenset(word.term for word in case.question.content)
        )
        figure = Figure(quantity, near, claim.beside(quantity.start, quantity.end))
        others = [
            each
            for each in close
            if _could_replace(case, figure, each) and not agrees(quantity, each.quantity)
        ]
        del others[_MOST_RIVALS:]
        # The wider search costs more, and can only clear a figure, so it waits until one is in doubt.
        if _judged(case, figure, close, others) and (
            finding := _judged(case, figure, _mentions(case.wider), others)
        ):
            yield finding


def _could_replace(case: Case, figure: Figure, mention: Mention) -> bool:
    """A record leaves the unit to its key: "price": 39 can stand for "costs $24"."""
    if comparable(figure.quantity, mention.quantity):
        return figure.quantity.ordinal == mention.quantity.ordinal
    bare = (
        mention.passage.structured
        and mention.quantity.unit is None
        and mention.quantity.kind == figure.quantity.kind
    )
    return bare and not case.with_alike(figure.near).isdisjoint(mention.near - mention.passage.subject)


def _mentions(passages: Sequence[Passage]) -> list[Mention]:
    return [Mention(quantity, passage) for passage in passages for quantity in passage.statement.quantities]


def _judged(case: Case, figure: Figure, stated: list[Mention], others: list[Mention]) -> Finding | None:
    same = [mention for mention in stated if agrees(figure.quantity, mention.quantity)]
    if not same:
        return _absent(case, figure, others)
    return (
        others and (_misplaced(case, figure, same, others) or _reversed(case, figure, same, others))
    ) or None


def _absent(case: Case, figure: Figure, others: list[Mention]) -> Finding | None:
    quantity = figure.quantity
    written = case.written(quantity.start, quantity.end)
    free = [mention for mention in others if not _is_used(case.claim.quantities, mention)]
    vague = _is_vague(case, figure)
    if vague:
        free = [mention for mention in free if _stands_alike(figure, mention)]
    rival = max(free, key=lambda mention: _closeness(case, figure, mention), default=None)
    if rival and _covers(case, figure, rival) >= (_SURELY_SAME_THING if vague else _SAME_THING):
        reason = f"The answer says {written} where the source says {rival.written}."
        return Finding("figure_differs", reason, figure.cues, True, rival.passage.evidence)
    asked = any(agrees(quantity, each) for each in case.question.quantities)
    if vague and (asked or (quantity.spelled and quantity.amount == 1)):
        return None
    return Finding(
        "figure_missing", f"{written} was not found in the sources.", figure.cues, not (vague or asked)
    )


def _is_vague(case: Case, figure: Figure) -> bool:
    """A small count ("three reasons", "one of") or the top of a scale, which a source need not spell out."""
    quantity = figure.quantity
    if quantity.kind != "number" or quantity.unit is not None or quantity.amount % 1:
        return False
    counted = quantity.spelled or case.index.structured_share > 0
    scale = case.claim.text.endswith(("out of ", "/"), 0, quantity.start)
    return (counted and quantity.amount <= _SMALL_COUNT) or (scale and quantity.amount in (5, 10, 100))


def _misplaced(case: Case, figure: Figure, same: list[Mention], others: list[Mention]) -> Finding | None:
    """The figure is in the sources. Is another one given for what the claim speaks of?"""
    beside = [
        each
        for each in case.claim.quantities
        if each is not figure.quantity and case.claim.terms_near(each) == figure.near
    ]
    rivals = [mention for mention in others if not _is_used(beside, mention)]
    if figure.quantity.unit is None and not figure.quantity.year and figure.quantity.kind == "number":
        rivals = [
            mention for mention in rivals if mention.passage.structured or _stands_alike(figure, mention)
        ]
    rival = max(rivals, key=lambda mention: _closeness(case, figure, mention), default=None)
    own = max(same, key=lambda mention: _closeness(case, figure, mention))
    if rival is None or _closeness(case, figure, rival) <= _closeness(case, figure, own):
        return None
    if _covers(case, figure, rival) < _SAME_THING:
        return None
    written = case.written(figure.quantity.start, figure.quantity.end)
    reason = f"The source says {rival.written} here. It has {written} too, but for something else."
    return Finding(
        "figure_differs", reason, figure.cues, _outdoes(case, figure, rival, own), rival.passage.evidence
    )


def _outdoes(case: Case, figure: Figure, rival: Mention, own: Mention) -> bool:
    """Whether the rival's words are the claim's, and those of the figure's own mention are about something else."""
    postings = case.index.postings
    known = frozenset(term for term in figure.near if term in postings)
    other_row = rival.passage.structured and rival.passage is not own.passage
    theirs, its = (known & (each.passage.terms if other_row else each.near) for each in (rival, own))
    specific = len(own.near) > 1 or not own.near <= figure.near
    if not (specific and known <= rival.passage.context and share(known, theirs) >= _SAME_THING):
        return False
    # A clause of a word or two says little, unless the claim as a whole is the rival's sentence.
    held = case.shared_with(rival.passage)
    whole = share(case.content, held) >= _SAME_THING and not any(
        term in postings for term in case.content - held
    )
    if its == theirs:
        return whole and case.content & own.passage.context < case.content & rival.passage.context
    # A figure in brackets or after "or" has borrowed its words from the clause before, perhaps wrongly.
    borrowed = (
        case.content
        and not case.claim.clause_to(figure.quantity.end).terms
        and not any(map(str.isdigit, known))
    )
    return its < theirs and not borrowed and (whole or (len(known) > 2 and rival.near <= case.topic))


def _reversed(case: Case, figure: Figure, same: list[Mention], others: list[Mention]) -> Finding | None:
    """Finds "from 20 to 10" where the source has "from 10 to 20"."""
    role = figure.sides.before
    if role not in _ROLES or any(mention.sides.before != _ROLES[role] for mention in same):
        return None
    for rival in others:
        if (
            rival.sides.before == role
            and rival.passage is same[0].passage
            and _is_used(case.claim.quantities, rival)
        ):
            written = case.written(figure.quantity.start, figure.quantity.end)
            reason = f"The answer says {role} {written} where the source says {role} {rival.written}."
            return Finding("figure_differs", reason, figure.cues, True, rival.passage.evidence)
    return None


def _stands_alike(figure: Figure, mention: Mention) -> bool:
    """Whether two bare numbers count the same thing, or follow the same word."""
    theirs = mention.sides
    return (
        any(mine == other and mine in figure.near for mine, other in zip(figure.sides, theirs, strict=True))
        or figure.sides == theirs
        or (mention.passage.structured and figure.sides.after in mention.near)
    )


def _is_used(claimed: Sequence[Quantity], mention: Mention) -> bool:
    return any(agrees(quantity, mention.quantity) for quantity in claimed)


def _covers(case: Case, figure: Figure, mention: Mention) -> float:
    return share(figure.near, case.shared_with(mention.passage)) if figure.near else 0.0


def _closeness(case: Case, figure: Figure, mention: Mention) -> int:
    """Words shared clause to clause count most, then those shared anywhere in the two sentences."""
    sentence = mention.passage.context
    counted = figure.sides.after in figure.near and figure.sides.after == mention.sides.after
    return (
        len(figure.near & mention.near) + len(figure.near & sentence) + len(case.content & sentence) + counted
    )
