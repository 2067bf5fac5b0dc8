"""Pairs a clause of a claim with the clauses of the sources that share its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, quoted
from hallu_core.text.clauses import Clause
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import opposites, without_prefix
from hallu_core.text.words import Word

#: Their opposites are not their denials: "must not" does not agree with "may".
MODALS = ("must", "shall", "may")
_LOOKALIKE = re.compile(
    r"[Uu]p to\b|[Pp]ay(?:s|ing)?\b|(?<=.)May\b|[Ii]n(?:voice|come|form(?!al)|put|take|sight|land)"
)


class Closeness(NamedTuple):
    """Counts of shared terms, compared in this order."""

    clause_with_sentence: int
    clause_with_clause: int
    sentence_with_sentence: int


class Match(NamedTuple):
    """A clause of a source that shares words with a clause of the claim."""

    closeness: Closeness
    clause: Clause
    passage: Passage

    @property
    def written(self) -> str:
        return quoted(self.passage.sentence[self.clause.start : self.clause.end])


def matches_of(case: Case, mine: Clause, passages: Sequence[Passage]) -> list[Match]:
    """The closest first."""
    matches = []
    for passage in passages:
        context = passage.context
        in_sentence, overall = len(mine.terms & context), len(case.topic & context)
        matches += [
            Match(Closeness(in_sentence, len(mine.terms & theirs.terms), overall), theirs, passage)
            for theirs in passage.statement.clauses
            if not mine.terms.isdisjoint(theirs.terms)
        ]
    return sorted(matches, key=lambda match: match.closeness, reverse=True)


def opposite_pair(
    claim: Statement, mine: Clause, source: Statement, theirs: Clause
) -> tuple[Word, Word] | None:
    """A word that only the claim's clause has, and its opposite that only the source's has."""
    my_keys, their_keys = keys_in(claim, mine), keys_in(source, theirs)
    only_theirs = {word.key: word for word in _contrasting(source, theirs) if word.key not in my_keys}
    # Such as "unsafe", under "safe".
    denied = {without_prefix(key): word for key, word in only_theirs.items()}
    for word in (each for each in _contrasting(claim, mine) if each.key not in their_keys):
        against = (*sorted(opposites().get(word.key, ())), without_prefix(word.key))
        if other := next((only_theirs[key] for key in against if key in only_theirs), denied.get(word.key)):
            return word, other
    return None


def _contrasting(statement: Statement, clause: Clause) -> list[Word]:
    """Without the words that only look as if they had an opposite: "up to", "pays", May, "invoice"."""
    return [word for word in words_in(statement, clause) if not _LOOKALIKE.match(statement.text, word.start)]


def words_in(statement: Statement, clause: Clause) -> Sequence[Word]:
    return statement.words_between(clause.start, clause.end)


def keys_in(statement: Statement, clause: Clause) -> set[str]:
    return {word.key for word in words_in(statement, clause)}
