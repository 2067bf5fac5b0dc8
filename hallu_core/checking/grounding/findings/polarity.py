"""Finds a "not" added or dropped, and a word exchanged for its opposite, clause against clause.

It needs the two clauses to share most of their words, so a reversal in other words passes unseen.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.clauses import Clause
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import alike, denying, opposites, without_prefix
from hallu_core.text.words import Word, terms

_ALIGNED = 0.5
_SURELY_ALIGNED = 0.75
_MODALS = ("must", "shall", "may")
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
    claim = case.claim
    # Yes-or-no fields have a rule of their own.
    passages = [each for each in case.passages[:_PASSAGES_COMPARED] if not (each.fact and each.fact.switches)]
    # Most passages hold neither a negation nor an opposite, and need no closer reading.
    against = claim.unprefixed.union(*filter(None, map(opposites().get, claim.keys)))
    opposing = {each for each in passages if _may_oppose(each.statement, claim, against)}
    negating = claim.negatable or any(each.statement.negatable for each in passages)
    for clause in claim.clauses if opposing or negating else ():
        aligned = [each for each in passages if share(clause.terms, each.context) >= _ALIGNED]
        negated = bool(aligned) and (clause.negated or any(each.statement.negated for each in aligned))
        opposed = not opposing.isdisjoint(aligned)
        matches = _matches(case, clause, aligned) if negated or opposed else []
        finding = _negation(case, clause, matches) if negated else None
        if finding := finding or (_opposite(case, clause, matches) if opposed else None):
            yield finding


def _may_oppose(source: Statement, claim: Statement, against: frozenset[str]) -> bool:
    return not against.isdisjoint(source.keys) or not source.unprefixed.isdisjoint(claim.keys)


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
        # "Not low" agrees with "high", but "must not" does not agree with "may".
        if (pair := _opposite_pair(case.claim, mine, source, theirs)) and pair[0].form not in _MODALS:
            return None
        return _negation_finding(case, mine, match, _is_sure(case, mine, match))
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
    return any(word.term not in negative.terms and word.key in denying() for word in words)


def _is_sure(case: Case, mine: Clause, match: Match) -> bool:
    """Whether the claim is the source's own statement but for the "not"."""
    theirs = match.clause
    if _may_reach(case, mine, match):
        return False
    held = case.shared_with(match.passage)
    kept = share(theirs.terms, case.with_alike(case.topic))
    if share(case.content, held) >= _NEAR_COPY:
        return share(mine.terms, held) >= _SURELY_ALIGNED and (kept >= _ALIGNED or mine.terms <= theirs.terms)
    # In a longer claim the clause must stand alone, with a subject of its own.
    alone = len(mine.terms) >= _WHOLE_CLAUSE and len(mine.focus) < len(mine.terms) and not mine.supposed
    return alone and mine.terms <= held and min(kept, share(mine.terms, theirs.terms)) >= _SURELY_ALIGNED


def _may_reach(case: Case, mine: Clause, match: Match) -> bool:
    """Whether a "not" elsewhere in the sentence that seems to assert could cover this clause too."""
    claim, source = case.claim, match.passage.statement
    if not mine.negated:
        denied = any(key in denying() and key not in source.keys for key in claim.keys)
        elsewhere = any(each.negated and each.terms & match.passage.terms for each in claim.clauses)
        return denied or elsewhere or (claim.negatable and not claim.negated)
    others = [each for each in source.clauses if each.negated]
    elliptic = not mine.focus and len(claim.clauses) > 1
    return elliptic or any(not each.focus or not set(each.focus).isdisjoint(mine.focus) for each in others)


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
        pair = _opposite_pair(case.claim, mine, match.passage.statement, match.clause)
        if pair is None or mine.negated != match.clause.negated or (mine.negated and pair[0].form in _MODALS):
            continue
        as_close = (each for each in closest if each.closeness >= match.closeness)
        if any(pair[0].key in _keys(each.passage.statement, each.clause) for each in as_close):
            return None
        return _opposite_finding(case, mine, match, *pair)
    return None


def _opposite_finding(case: Case, mine: Clause, match: Match, word: Word, other: Word) -> Finding:
    source, held = match.passage.statement, match.passage.context
    rest = mine.terms - {word.term}
    in_place = case.claim.beside(word.start, word.end).alike(source.beside(other.start, other.end))
    same_clause = bool(rest) and rest <= held and share(rest, match.clause.terms) >= _SURELY_ALIGNED
    hard = in_place > 0 and same_clause and share(case.content - {word.term}, held) >= _SURELY_ALIGNED
    theirs = quoted(source.text[other.start : other.end])
    reason = f"The answer says {case.written(word.start, word.end)} where the source says {theirs}."
    return Finding("opposite", reason, (Cue(word.start, word.end),), hard, match.passage.evidence)


def _opposite_pair(
    claim: Statement, mine: Clause, source: Statement, theirs: Clause
) -> tuple[Word, Word] | None:
    """A word that only the claim's clause has, and its opposite that only the source's has."""
    my_keys, their_keys = _keys(claim, mine), _keys(source, theirs)
    only_theirs = {word.key: word for word in _words_in(source, theirs) if word.key not in my_keys}
    # Such as "unsafe", under "safe".
    denied = {without_prefix(key): word for key, word in only_theirs.items()}
    for word in (each for each in _words_in(claim, mine) if each.key not in their_keys):
        against = (*sorted(opposites().get(word.key, ())), without_prefix(word.key))
        if other := next((only_theirs[key] for key in against if key in only_theirs), denied.get(word.key)):
            return word, other
    return None


def _words_in(statement: Statement, clause: Clause) -> Sequence[Word]:
    return statement.words_between(clause.start, clause.end)


def _keys(statement: Statement, clause: Clause) -> set[str]:
    return {word.key for word in _words_in(statement, clause)}
