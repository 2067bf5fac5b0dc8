"""Finds a "not" that a claim adds to a source's clause, or drops from it.

A faithful writer often says no in other words ("is waived" for "no charge"), and adds a "not" more often than
drops one. So the finding is strict only where nothing else in either sentence could account for it.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from hallu_core.checking.grounding.findings.alignment import MODALS, Match, keys_in, opposite_pair, words_in
from hallu_core.checking.grounding.findings.finding import FAINT, TELLING, Case, Finding, quoted, share
from hallu_core.checking.grounding.vocabulary import is_ordinary
from hallu_core.claims import Cue
from hallu_core.text.clauses import Clause
from hallu_core.text.lazy import cached_property
from hallu_core.text.lexicon import listed
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.thesaurus import alike, denying, without_prefix
from hallu_core.text.words import terms

# Shares of words that the two sides have in common (ours, chosen on the drills).
_SOME, _MOST, _NEARLY_ALL = 0.3, 0.6, 0.7
_SHORT = 7
_WHOLE_CLAUSE = 3
_LONGEST_LEAD_IN = 10
_SUBORDINATING = listed("that which who whose where because although though")
_CONDITIONS = listed("without unless until except")


class _Side(NamedTuple):
    statement: Statement
    clause: Clause
    #: Its nearest heading or lead-in, if it has one.
    lead_in: tuple[str, ...]


@dataclass(frozen=True)
class _Conflict:
    """Two clauses of which one is negated."""

    case: Case
    mine: Clause
    match: Match

    @cached_property
    def sides(self) -> tuple[_Side, _Side]:
        """The side that denies, and the side that asserts."""
        passage = self.match.passage
        claim = _Side(self.case.claim, self.mine, self.case.setting[-1:])
        source = _Side(passage.statement, self.match.clause, passage.setting[-1:])
        return (claim, source) if self.mine.negated else (source, claim)

    @cached_property
    def claim_held(self) -> float:
        return share(self.case.content, self.case.shared_with(self.match.passage))

    @cached_property
    def focus_held(self) -> float:
        """How much of what is denied the other side asserts."""
        negative, positive = self.sides
        focus = frozenset(negative.clause.focus)
        return share(focus - _light_verbs() or focus, self.case.with_alike(positive.clause.terms))


def negation_finding(case: Case, mine: Clause, matches: list[Match]) -> Finding | None:
    for match in matches:
        theirs = match.clause
        if mine.negated == theirs.negated or mine.supposed != theirs.supposed:
            continue
        conflict = _Conflict(case, mine, match)
        negative, positive = conflict.sides
        pivot = _pivot(negative.clause, positive.clause)
        if pivot is None or _denies_otherwise(positive, negative):
            continue
        # Where the sources say it both ways, the claim has support.
        if any(_agrees_as_closely(mine, pivot, each, match) for each in matches):
            return None
        # "Not low" agrees with "high".
        pair = opposite_pair(case.claim, mine, match.passage.statement, theirs)
        if pair and pair[0].form not in MODALS:
            return None
        return _finding(conflict) if _is_likely(conflict) else None
    return None


def unmatched_denial(case: Case) -> Finding | None:
    """The clause closest to a short claim is negated, and the claim denies nothing, whatever its verb."""
    claim, passage = case.claim, case.passages[0]
    source = passage.statement
    if claim.negatable or len(case.content) > _SHORT or not source.negated or passage.structured:
        return None
    closest = max(source.clauses, key=lambda clause: (len(clause.terms & claim.terms), not clause.negated))
    shared = closest.terms & claim.terms
    if not shared or not closest.negated or closest.supposed or claim.unprefixed - source.unprefixed:
        return None
    whole = Clause(0, len(claim.text), case.content)
    if _denies_otherwise(_Side(claim, whole, case.setting[-1:]), _Side(source, closest, ())):
        return None
    if opposite_pair(claim, whole, source, closest) or passage.sentence.endswith("?"):
        return None
    reason = (
        f"The closest passage has a negation, and the answer has none: {_with_negation(source, closest)}."
    )
    cues = tuple(Cue(word.start, word.end) for word in claim.content if word.term in shared)
    strength = FAINT if len(shared) == 1 and shared.isdisjoint(closest.focus) else 1.0
    return Finding("negation", reason, cues, False, passage.evidence, strength)


def _pivot(negative: Clause, positive: Clause) -> str | None:
    """The term that one clause denies and the other asserts."""
    if not negative.focus:
        return min(negative.terms) if negative.terms and negative.terms <= positive.terms else None
    first, *rest = negative.focus
    if first in positive.terms:
        return first
    if like := positive.terms & alike().get(first, frozenset()):
        return min(like)
    # "Does not offer delivery" denies "has delivery" too.
    return rest[0] if rest and first in _light_verbs() and positive.terms.issuperset(rest) else None


@cache
def _light_verbs() -> frozenset[str]:
    return frozenset(
        terms("offer provide include get take accept allow permit need require seem currently longer")
    )


@cache
def _requiring() -> frozenset[str]:
    return frozenset(terms("need require subject provided limit")) | listed("must only if when once after")


def _denies_otherwise(positive: _Side, negative: _Side) -> bool:
    """Whether the side without a "not" says the same in other words."""
    if any(key in denying() for key in keys_in(*positive[:2]) - keys_in(*negative[:2])):
        return True
    # "Is unnecessary" for "is not needed".
    if positive.statement.unprefixed and _has_own_un_word(positive, negative):
        return True
    # An item of a list under "Do not:".
    lead_ins = map(read_statement, positive.lead_in)
    if any(len(each.words) <= _LONGEST_LEAD_IN and each.negatable for each in lead_ins):
        return True
    # "No pets without consent" is "pets need consent".
    conditional = _CONDITIONS.intersection(negative.statement.keys).difference(positive.statement.keys)
    twice = len(conditional - {"without"}) + len(_negations(negative.statement)) > 1
    return bool(conditional) and twice and not _requiring().isdisjoint(positive.statement.keys)


def _has_own_un_word(positive: _Side, negative: _Side) -> bool:
    own = keys_in(*positive[:2]).difference(negative.statement.keys)
    return any(key.startswith("un") and is_ordinary(without_prefix(key) or "") for key in own)


def _agrees_as_closely(mine: Clause, pivot: str, other: Match, match: Match) -> bool:
    if other.clause.negated != mine.negated or pivot not in other.clause.terms:
        return False
    elsewhere = other.passage is not match.passage
    as_whole = other.closeness.sentence_with_sentence >= match.closeness.sentence_with_sentence
    # The words of a heading count towards the whole, and must not make up for the clause's own.
    as_clause = other.closeness.clause_with_sentence >= match.closeness.clause_with_sentence
    return other.closeness >= match.closeness or (elsewhere and as_whole and as_clause)


def _is_likely(conflict: _Conflict) -> bool:
    case, mine, passage = conflict.case, conflict.mine, conflict.match.passage
    if passage.sentence.endswith("?") or conflict.claim_held < _SOME:
        return False
    # A record's free text is someone's opinion, such as a review.
    if passage.fact and passage.fact.prose and conflict.claim_held < _NEARLY_ALL:
        return False
    if not mine.negated:
        return not _is_listed(conflict.match.clause) or conflict.claim_held > _MOST
    if conflict.claim_held == 1:
        return True
    best = passage is case.passages[0] or conflict.claim_held > _NEARLY_ALL
    lone = len(_negations(case.claim)) == 1
    return best and lone and conflict.focus_held > _NEARLY_ALL and not passage.structured


def _is_sure(conflict: _Conflict) -> bool:
    """Whether the claim is the source's own statement but for the "not"."""
    case, mine, match = conflict.case, conflict.mine, conflict.match
    negative, positive = conflict.sides
    aside = mine.supposed or any(
        words_in(*side[:2])[0].form in _SUBORDINATING for side in (negative, positive)
    )
    if (aside and conflict.claim_held < 1) or _may_deny_elsewhere(positive, negative):
        return False
    clause_held = share(mine.terms, case.shared_with(match.passage))
    kept = share(match.clause.terms, case.with_alike(case.topic))
    if conflict.claim_held == 1 and (kept >= 0.5 or mine.terms <= match.clause.terms):
        return True
    if conflict.focus_held <= _NEARLY_ALL or _is_listed(negative.clause):
        return False
    # In a longer claim the clause must stand alone, with a subject of its own.
    alone = len(mine.terms) >= _WHOLE_CLAUSE and len(mine.focus) < len(mine.terms)
    return min(clause_held, conflict.claim_held) > _MOST or (
        alone and clause_held == 1 and kept > _NEARLY_ALL
    )


def _may_deny_elsewhere(positive: _Side, negative: _Side) -> bool:
    """Whether the sentence that seems to assert has a denial that the other does not match."""
    asserting, denial = positive.statement, negative.statement
    if any(key in denying() for key in set(asserting.keys).difference(denial.keys, ["only"])):
        return True
    if asserting.negatable and not asserting.negated and not denial.pairs.issuperset(_around_not(asserting)):
        return True
    others = [each.terms for each in denial.clauses if each.negated and each is not negative.clause]
    unmatched = (each for each in asserting.clauses if each.negated and each.terms not in others)
    return any(not each.focus or not each.terms.isdisjoint(denial.terms) for each in unmatched)


def _around_not(statement: Statement) -> list[tuple[str, str]]:
    return [pair for pair in statement.pairs if pair[0] in ("not", "no") and pair[1] not in ("only", "just")]


def _negations(statement: Statement) -> set[int]:
    return {clause.negation.start for clause in statement.clauses if clause.negation}


def _is_listed(clause: Clause) -> bool:
    """Whether it is negated only as an item of a list that began in another clause."""
    return clause.negation is not None and clause.negation.start < clause.start


def _finding(conflict: _Conflict) -> Finding:
    case, mine, match = conflict.case, conflict.mine, conflict.match
    if word := mine.negation:
        cue = Cue(word.start, word.end)
        reason = (
            f"The answer says {case.written(word.start, word.end)}, and the source does not: {match.written}."
        )
    else:
        cue = Cue(mine.start, mine.end)
        theirs = _with_negation(match.passage.statement, match.clause)
        reason = f"The source has a negation that the answer leaves out: {theirs}."
    sure = _is_sure(conflict)
    return Finding("negation", reason, (cue,), sure, match.passage.evidence, _strength(conflict))


def _strength(conflict: _Conflict) -> float:
    """An added "not" is mostly a rewording, lists are often cut wrongly, and one shared word says little."""
    mine, match = conflict.mine, conflict.match
    if mine.negated or _is_listed(match.clause):
        return FAINT
    if match.closeness.clause_with_clause > 1:
        return TELLING
    return 1.0 if match.passage is conflict.case.passages[0] else FAINT


def _with_negation(source: Statement, clause: Clause) -> str:
    """The clause, from its "not" if that stands before it."""
    start = min(clause.start, clause.negation.start if clause.negation else clause.start)
    return quoted(source.text[start : clause.end])
