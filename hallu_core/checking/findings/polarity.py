"""Finds a "not" added or dropped, and a word exchanged for its opposite, clause against clause.

It needs the two clauses to share most of their words, so a reversal in other words passes unseen.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hallu_core.checking.evidence import Passage
from hallu_core.checking.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.statement import Clause, Statement
from hallu_core.text.thesaurus import alike, denying, opposites, without_prefix
from hallu_core.text.words import Word, terms

_ALIGNED = 0.5
_SURELY_ALIGNED = 0.75
_NEAR_COPY = 0.8
_WHOLE_CLAUSE = 3
_PASSAGES_COMPARED = 4


class Match(NamedTuple):
    """A clause of a source that shares words with a clause of the claim."""

    #: The terms shared with its sentence, then with the clause itself, then by the two whole sentences.
    closeness: tuple[int, int, int]
    clause: Clause
    passage: Passage

    @property
    def written(self) -> str:
        return quoted(self.passage.sentence[self.clause.start : self.clause.end])


def polarity_findings(case: Case) -> Iterator[Finding]:
    # Yes-or-no fields have a rule of their own.
    passages = [each for each in case.passages[:_PASSAGES_COMPARED] if not (each.fact and each.fact.switches)]
    against = frozenset().union(*filter(None, map(opposites().get, case.claim.keys)))
    telling = [
        each
        for each in passages
        if each.statement.negated or _may_oppose(case.claim, each.statement, against)
    ]
    for clause in case.claim.clauses if telling or case.claim.negated else ():
        if not clause.negated and not any(share(clause.terms, each.context) >= _ALIGNED for each in telling):
            continue
        matches = _matches(
            case, clause, [each for each in passages if share(clause.terms, each.context) >= _ALIGNED]
        )
        if matches and (finding := _negation(case, clause, matches) or _opposite(case, clause, matches)):
            yield finding


def _may_oppose(claim: Statement, source: Statement, against: frozenset[str]) -> bool:
    return (
        not against.isdisjoint(source.keys)
        or not claim.unprefixed.isdisjoint(source.keys)
        or not source.unprefixed.isdisjoint(claim.keys)
    )


def _matches(case: Case, mine: Clause, passages: list[Passage]) -> list[Match]:
    """The closest first."""
    matches = []
    for passage in passages:
        context = passage.context
        in_sentence, overall = len(mine.terms & context), len(case.topic & context)
        matches += [
            Match((in_sentence, len(mine.terms & theirs.terms), overall), theirs, passage)
            for theirs in passage.statement.clauses
            if not mine.terms.isdisjoint(theirs.terms)
        ]
    return sorted(matches, key=lambda match: match.closeness, reverse=True)


def _negation(case: Case, mine: Clause, matches: list[Match]) -> Finding | None:
    for match in matches:
        theirs, source = match.clause, match.passage.statement
        if mine.negated == theirs.negated or (mine.supposed != theirs.supposed):
            continue
        negative, positive, asserting = (mine, theirs, source) if mine.negated else (theirs, mine, case.claim)
        pivot = _pivot(negative, positive)
        if pivot is None or _denies_otherwise(asserting, positive, negative):
            continue
        # Where the sources say it both ways, the claim has support.
        agreeing = (
            each for each in matches if each.clause.negated == mine.negated and pivot in each.clause.terms
        )
        if any(each.closeness >= match.closeness for each in agreeing):
            return None
        if _opposite_pair(case.claim, mine, source, theirs):
            return None
        return _negation_finding(case, mine, match, _is_sure(case, mine, match, pivot))
    return None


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


def _denies_otherwise(statement: Statement, positive: Clause, negative: Clause) -> bool:
    """Whether the clause without a "not" says no in other words, as "is banned" does."""
    words = _words_in(statement, positive)
    return any(word.term not in negative.terms and (word.term or word.form) in denying() for word in words)


def _is_sure(case: Case, mine: Clause, match: Match, pivot: str) -> bool:
    """Whether the claim is the source's own statement but for the "not"."""
    theirs, source = match.clause, match.passage.statement
    # A "not" elsewhere in the other sentence may reach further than its clause.
    others = [each for each in (source if mine.negated else case.claim).clauses if each.negated]
    if any(pivot in each.terms or not each.focus for each in others):
        return False
    held = case.shared_with(match.passage)
    kept = share(theirs.terms, case.with_alike(case.topic))
    if share(case.content, held) >= _NEAR_COPY:
        return share(mine.terms, held) >= _SURELY_ALIGNED and (kept >= _ALIGNED or mine.terms <= theirs.terms)
    # In a longer claim the clause must stand alone, with a subject of its own.
    alone = len(mine.terms) >= _WHOLE_CLAUSE and len(mine.focus) < len(mine.terms) and not mine.supposed
    return alone and mine.terms <= held and min(kept, share(mine.terms, theirs.terms)) >= _SURELY_ALIGNED


def _negation_finding(case: Case, mine: Clause, match: Match, hard: bool) -> Finding:
    if word := mine.negation:
        reason = (
            f"The answer says {case.written(word.start, word.end)}, and the source does not: {match.written}."
        )
        return Finding("negation", reason, (Cue(word.start, word.end),), hard, match.passage.evidence)
    reason = f"The source denies this: {match.written}."
    return Finding("negation", reason, (Cue(mine.start, mine.end),), hard, match.passage.evidence)


def _opposite(case: Case, mine: Clause, matches: list[Match]) -> Finding | None:
    closest = [match for match in matches if match.closeness[0] == matches[0].closeness[0]]
    for match in closest:
        source = match.passage.statement
        pair = _opposite_pair(case.claim, mine, source, match.clause)
        if pair is None or mine.negated != match.clause.negated:
            continue
        word, other = pair
        if any(
            (word.term or word.form) in _keys(each.passage.statement, each.clause)
            for each in closest
            if each.closeness >= match.closeness
        ):
            return None
        rest, held = mine.terms - {word.term}, match.passage.context
        in_place = case.claim.beside(word.start, word.end).alike(source.beside(other.start, other.end))
        hard = (
            bool(rest and in_place)
            and rest <= held
            and share(case.content - {word.term}, held) >= _SURELY_ALIGNED
        )
        theirs = quoted(source.text[other.start : other.end])
        reason = f"The answer says {case.written(word.start, word.end)} where the source says {theirs}."
        return Finding("opposite", reason, (Cue(word.start, word.end),), hard, match.passage.evidence)
    return None


def _opposite_pair(
    claim: Statement, mine: Clause, source: Statement, theirs: Clause
) -> tuple[Word, Word] | None:
    """A word that only the claim's clause has, and its opposite that only the source's has."""
    my_keys, their_keys = _keys(claim, mine), _keys(source, theirs)
    only_theirs = [word for word in _words_in(source, theirs) if (word.term or word.form) not in my_keys]
    for word in _words_in(claim, mine):
        key = word.term or word.form
        against = opposites().get(key, frozenset())
        for other in only_theirs if key not in their_keys else ():
            if (
                (other.term or other.form) in against
                or without_prefix(key) == other.term
                or without_prefix(other.term) == key
            ):
                return word, other
    return None


def _words_in(statement: Statement, clause: Clause) -> Sequence[Word]:
    return statement.words_between(clause.start, clause.end)


def _keys(statement: Statement, clause: Clause) -> set[str]:
    return {word.term or word.form for word in _words_in(statement, clause)}
