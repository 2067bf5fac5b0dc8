"""Finds a "not" added or dropped, and a word exchanged for its opposite, clause against clause.

It needs the two clauses to share most of their words, so a reversal in other words passes unseen.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hallu_core.checking.evidence import Passage
from hallu_core.checking.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.statement import Clause, Statement
from hallu_core.text.thesaurus import alike, denying, opposites
from hallu_core.text.words import Word

_ALIGNED = 0.5
_SURELY_ALIGNED = 0.75
_PASSAGES_COMPARED = 4
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")


class Match(NamedTuple):
    clause: Clause
    passage: Passage


def polarity_findings(case: Case) -> Iterator[Finding]:
    passages = case.passages[:_PASSAGES_COMPARED]
    for clause in case.claim.clauses:
        matches = _best_matches(
            case, clause, [each for each in passages if not (each.fact and each.fact.switches)]
        )
        findings = [_difference(case, clause, match) for match in matches]
        # Where the sources say it both ways, the claim has support.
        if findings and all(findings) and findings[0]:
            yield findings[0]


def _best_matches(case: Case, clause: Clause, passages: list[Passage]) -> list[Match]:
    """The clauses of the sources that share the most words with this one; several if they tie."""
    best, matches = (0, 0), []
    for passage in passages:
        if share(clause.terms, passage.terms) < _ALIGNED:
            continue
        for other in passage.statement.clauses:
            score = len(clause.terms & other.terms), len(case.topic & passage.terms)
            if score[0] and score >= best:
                matches = [*(matches if score == best else []), Match(other, passage)]
                best = score
    return matches


def _difference(case: Case, mine: Clause, match: Match) -> Finding | None:
    theirs, passage = match
    my_words, their_words = _words_in(case.claim, mine), _words_in(passage.statement, theirs)
    pair = _opposite_pair(my_words, their_words, case.claim, passage.statement)
    if mine.negated == theirs.negated and pair is None:
        return None
    said = quoted(passage.sentence[theirs.start : theirs.end])
    held = case.index.context(passage) | {word for term in theirs.terms for word in alike().get(term, ())}
    if mine.negated == theirs.negated and pair:
        word, other = pair
        rest = mine.terms - {word.term}
        hard = len(rest) >= 2 and rest <= held and share(case.content - {word.term}, held) >= _SURELY_ALIGNED
        reason = f"The answer says {case.written(word.start, word.end)} where the source says {quoted(other.form)}: {said}."
        return Finding("opposite", reason, (Cue(word.start, word.end),), hard, passage.evidence)
    negative, positive = (mine, theirs) if mine.negated else (theirs, mine)
    if pair or not _denies(negative, positive, their_words if mine.negated else my_words):
        return None
    hard = min(share(mine.terms, held), share(case.content, held) + 0.15) >= _SURELY_ALIGNED
    if mine.negation:
        reason = f"The answer says {case.written(mine.negation.start, mine.negation.end)}, and the source does not: {said}."
        return Finding(
            "negation", reason, (Cue(mine.negation.start, mine.negation.end),), hard, passage.evidence
        )
    reason = f"The source denies this: {said}."
    return Finding("negation", reason, (Cue(mine.start, mine.end),), hard, passage.evidence)


def _denies(negative: Clause, positive: Clause, positive_words: list[Word]) -> bool:
    """Whether what one clause negates is what the other asserts."""
    if any(
        (word.term or word.form) in denying() and word.term not in negative.terms for word in positive_words
    ):
        return False
    if not negative.focus:
        return bool(negative.terms) and negative.terms <= positive.terms
    first = negative.focus[0]
    if first in positive.terms or not positive.terms.isdisjoint(alike().get(first, ())):
        return True
    # "Does not offer delivery" denies "has delivery" too.
    return len(negative.focus) > 1 and negative.terms - {first} <= positive.terms


def _words_in(statement: Statement, clause: Clause) -> list[Word]:
    return [word for word in statement.words if clause.start <= word.start < clause.end]


def _opposite_pair(
    mine: list[Word], theirs: list[Word], claim: Statement, source: Statement
) -> tuple[Word, Word] | None:
    """A word that only the claim has, and its opposite that only the source has."""
    my_keys, their_keys = _keys(claim), _keys(source)
    only_theirs = [word for word in theirs if (word.term or word.form) not in my_keys]
    for word in mine:
        key = word.term or word.form
        if key in their_keys:
            continue
        against = opposites().get(key, frozenset())
        for other in only_theirs:
            if (
                (other.term or other.form) in against
                or _is_prefixed(word, other)
                or _is_prefixed(other, word)
            ):
                return word, other
    return None


def _keys(statement: Statement) -> set[str]:
    return {word.term or word.form for word in statement.words}


def _is_prefixed(word: Word, base: Word) -> bool:
    return (
        len(base.form) > 3
        and word.form.endswith(base.form)
        and word.form[: -len(base.form)] in _NEGATING_PREFIXES
    )
