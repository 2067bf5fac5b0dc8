"""Finds a "not" added or dropped, and a word exchanged for its opposite, clause against clause.

It needs the two clauses to share most of their words, so a reversal in other words passes unseen.
"""

from collections.abc import Iterator

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.alignment import MODALS, Match, keys_in, matches_of, opposite_pair
from hallu_core.checking.grounding.findings.finding import TELLING, Case, Finding, quoted, share
from hallu_core.checking.grounding.findings.negation import negation_finding, unmatched_denial
from hallu_core.claims import Cue
from hallu_core.text.clauses import Clause
from hallu_core.text.lexicon import listed
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import opposites, without_prefix
from hallu_core.text.words import Word

_ALIGNED = 0.5
_SURELY_ALIGNED = 0.75
_PASSAGES_COMPARED = 3
_GOVERNED = 2
# "Only members may vote" obliges as "must" does.
_OBLIGING = listed("must shall only")


def polarity_findings(case: Case) -> Iterator[Finding]:
    found = list(_clause_by_clause(case))
    yield from found
    if not found and case.passages and (finding := unmatched_denial(case)):
        yield finding


def _clause_by_clause(case: Case) -> Iterator[Finding]:
    claim = case.claim
    # Yes-or-no fields have a rule of their own.
    passages = [each for each in case.passages[:_PASSAGES_COMPARED] if not (each.fact and each.fact.switches)]
    # Most passages hold neither a negation nor an opposite, and need no closer reading.
    against = claim.unprefixed.union(*filter(None, map(opposites().get, claim.keys)))
    opposing = {each for each in passages if _may_oppose(each.statement, claim, against)}
    negating = claim.negatable or any(each.statement.negatable for each in passages)
    for clause in claim.clauses if opposing or negating else ():
        aligned = [each for each in passages if share(clause.terms, case.shared_with(each)) >= _ALIGNED]
        negated = bool(aligned) and (clause.negated or any(each.statement.negated for each in aligned))
        opposed = not opposing.isdisjoint(aligned) and _has_opposite(claim, clause, opposing)
        matches = matches_of(case, clause, aligned) if negated or opposed else []
        finding = negation_finding(case, clause, matches) if negated else None
        if finding := finding or (_opposite(case, clause, matches) if opposed else None):
            yield finding


def _may_oppose(source: Statement, claim: Statement, against: frozenset[str]) -> bool:
    return not against.isdisjoint(source.keys) or not source.unprefixed.isdisjoint(claim.keys)


def _has_opposite(claim: Statement, clause: Clause, passages: set[Passage]) -> bool:
    """Whether the opposite is of a word in this clause. It spares the other clauses a close reading."""
    keys = keys_in(claim, clause)
    against = frozenset(filter(None, map(without_prefix, keys))).union(
        *filter(None, map(opposites().get, keys))
    )
    sources = (passage.statement for passage in passages)
    return any(not against.isdisjoint(each.keys) or not each.unprefixed.isdisjoint(keys) for each in sources)


def _opposite(case: Case, mine: Clause, matches: list[Match]) -> Finding | None:
    closest = [
        match
        for match in matches
        if match.closeness.clause_with_sentence == matches[0].closeness.clause_with_sentence
    ]
    for match in closest:
        pair = opposite_pair(case.claim, mine, match.passage.statement, match.clause)
        if pair is None or mine.negated != match.clause.negated or (mine.negated and pair[0].form in MODALS):
            continue
        if pair[0].form in MODALS and not _govern_alike(case, match, *pair):
            continue
        as_close = (each for each in closest if each.closeness >= match.closeness)
        if any(pair[0].key in keys_in(each.passage.statement, each.clause) for each in as_close):
            return None
        return _opposite_finding(case, mine, match, *pair)
    return None


def _govern_alike(case: Case, match: Match, word: Word, other: Word) -> bool:
    """Whether two modals are said of one deed. "Must use" is no opposite of an unrelated "may"."""
    source = match.passage.statement
    mine = [each.term for each in case.claim.content if each.start > word.start][:_GOVERNED]
    theirs = [each.term for each in source.content if each.start > other.start][:_GOVERNED]
    obliges = word.form != "may" and not _OBLIGING.isdisjoint(source.keys)
    return not obliges and not case.with_alike(frozenset(mine)).isdisjoint(theirs)


def _opposite_finding(case: Case, mine: Clause, match: Match, word: Word, other: Word) -> Finding:
    source, held = match.passage.statement, match.passage.context
    rest = mine.terms - {word.term}
    in_place = case.claim.beside(word.start, word.end).alike(source.beside(other.start, other.end))
    same_clause = bool(rest) and rest <= held and share(rest, match.clause.terms) >= _SURELY_ALIGNED
    hard = in_place > 0 and same_clause and share(case.content - {word.term}, held) >= _SURELY_ALIGNED
    theirs = quoted(source.text[other.start : other.end])
    reason = f"The answer says {case.written(word.start, word.end)} where the source says {theirs}."
    strength = TELLING if in_place == 2 or match.closeness.clause_with_clause > 1 else 1.0
    return Finding("opposite", reason, (Cue(word.start, word.end),), hard, match.passage.evidence, strength)
