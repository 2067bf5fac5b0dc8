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
from hallu_core.text.statement import Statement

# Beyond this many passages, a figure counts only where it stands with some of the claim's words.
_WIDEST_SEARCH = 150
# How much of the words around a figure a passage must hold to be about the same thing.
_SAME_THING = 0.6
_SURELY_SAME_THING = 0.8
_ROLES = {"from": "to", "to": "from"}


class Mention(NamedTuple):
    quantity: Quantity
    passage: Passage

    @property
    def written(self) -> str:
        return quoted(self.passage.sentence[self.quantity.start : self.quantity.end])


def figure_findings(case: Case) -> Iterator[Finding]:
    figures = [quantity for quantity in case.claim.quantities if not _is_idiom(quantity)]
    near = _mentions(case.passages) if figures else []
    for figure in figures:
        same = [mention for mention in near if agrees(figure, mention.quantity)] or _elsewhere(case, figure)
        others = [
            mention
            for mention in near
            if comparable(figure, mention.quantity) and not agrees(figure, mention.quantity)
        ]
        finding = _misplaced(case, figure, same, others) if same else _absent(case, figure, others)
        if finding:
            yield finding


def _is_idiom(quantity: Quantity) -> bool:
    """ "One of", "first" and "twice" are mostly not figures."""
    return quantity.spelled and quantity.amount == 1 and quantity.unit is None


def _mentions(passages: Sequence[Passage]) -> list[Mention]:
    return [Mention(quantity, passage) for passage in passages for quantity in passage.statement.quantities]


def _elsewhere(case: Case, figure: Quantity) -> list[Mention]:
    index = case.index
    wide = (
        index.passages if len(index.passages) <= _WIDEST_SEARCH else index.search(case.topic, _WIDEST_SEARCH)
    )
    return [mention for mention in _mentions(wide) if agrees(figure, mention.quantity)]


def _absent(case: Case, figure: Quantity, others: list[Mention]) -> Finding | None:
    written, cues = case.written(figure.start, figure.end), (Cue(figure.start, figure.end),)
    free = [mention for mention in others if not _is_used(case.claim.quantities, mention)]
    rival = max(free, key=lambda mention: _closeness(case, figure, mention), default=None)
    counted = figure.unit is None and figure.kind == "number" and figure.amount <= 10 and figure.spelled
    if rival and _covers(case, figure, rival) >= (_SURELY_SAME_THING if counted else _SAME_THING):
        reason = f"The answer says {written} where the source says {rival.written}."
        return Finding("figure_differs", reason, cues, True, rival.passage.evidence)
    if any(agrees(figure, asked) for asked in case.question.quantities):
        return None
    return Finding("figure_missing", f"{written} was not found in the sources.", cues, not counted)


def _misplaced(case: Case, figure: Quantity, same: list[Mention], others: list[Mention]) -> Finding | None:
    """The figure is in the sources. Is another one given for what the claim speaks of?"""
    clause = case.claim.clause_at(figure.start)
    beside = [each for each in case.claim.quantities if clause.start <= each.start < clause.end]
    rivals = [mention for mention in others if not _is_used(beside, mention)]
    rival = max(rivals, key=lambda mention: _closeness(case, figure, mention), default=None)
    own = max(same, key=lambda mention: _closeness(case, figure, mention))
    if rival is None or _closeness(case, figure, rival) <= _closeness(case, figure, own):
        return _reversed(case, figure, same, others)
    covered = _covers(case, figure, rival)
    if covered < _SAME_THING:
        return None
    mine, theirs, its = _near(case, figure), _clause_terms(rival), _clause_terms(own)
    # Sure only if the rival's clause has all that the figure's own has of the claim, and more.
    hard = covered >= _SURELY_SAME_THING and mine & its < mine & theirs and bool(its - case.topic)
    reason = (
        f"The source says {rival.written} here. It has {case.written(figure.start, figure.end)} too, "
        "but for something else."
    )
    return Finding("figure_differs", reason, (Cue(figure.start, figure.end),), hard, rival.passage.evidence)


def _reversed(case: Case, figure: Quantity, same: list[Mention], others: list[Mention]) -> Finding | None:
    """ "From 20 to 10" where the source has "from 10 to 20"."""
    role = _word_before(case.claim, figure)
    if role not in _ROLES or any(
        _word_before(each.passage.statement, each.quantity) != _ROLES[role] for each in same
    ):
        return None
    for rival in others:
        in_role = _word_before(rival.passage.statement, rival.quantity) == role
        if in_role and rival.passage is same[0].passage and _is_used(case.claim.quantities, rival):
            written = case.written(figure.start, figure.end)
            reason = f"The answer says {role} {written} where the source says {role} {rival.written}."
            return Finding(
                "figure_differs", reason, (Cue(figure.start, figure.end),), True, rival.passage.evidence
            )
    return None


def _word_before(statement: Statement, quantity: Quantity) -> str:
    return statement.text[max(quantity.start - 8, 0) : quantity.start].lower().strip().rpartition(" ")[2]


def _is_used(claimed: Sequence[Quantity], mention: Mention) -> bool:
    return any(agrees(quantity, mention.quantity) for quantity in claimed)


def _near(case: Case, figure: Quantity) -> frozenset[str]:
    """The claim's words around a figure. A figure that stands alone takes the whole claim's, or the question's."""
    own = case.claim.clause_at(figure.start).terms
    return own or case.content or frozenset(word.term for word in case.question.content)


def _clause_terms(mention: Mention) -> frozenset[str]:
    passage = mention.passage
    return passage.statement.clause_at(mention.quantity.start).terms | passage.subject


def _covers(case: Case, figure: Quantity, mention: Mention) -> float:
    near = _near(case, figure)
    return share(near, case.index.context(mention.passage)) if near else 0.0


def _closeness(case: Case, figure: Quantity, mention: Mention) -> int:
    """Words shared clause to clause count most, then those shared anywhere in the two sentences."""
    near, sentence = _near(case, figure), case.index.context(mention.passage)
    return len(near & _clause_terms(mention)) + len(near & sentence) + len(case.content & sentence)
