"""What a sentence affirms and what it denies, clause by clause.

That a sentence holds a "not" somewhere says little: "not approved and safe" and "not approved and not safe"
both do, and the "without" of a question does not turn its answer round. There is no parser behind this, so a
denial that shares no word with the other sentence is seen only where nothing else decides.
"""

import re
from collections.abc import Iterator

from hallu_core.checking.matching.values import has_rival
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.thesaurus import opposites, without_prefix

# "Isn't it open?" asks what "Is it open?" asks.
_LEADING = re.compile(r"^\W*\w+n['’]t\b", re.IGNORECASE)


def opposed(first: Statement, second: Statement) -> bool:
    """Whether either denies something that the other affirms."""
    return _denies(first, second) or _denies(second, first)


def says_yes(question: str, reply: Statement, otherwise: bool | None = None) -> bool:
    """How a statement answers a closed question. `otherwise` decides where its words leave that open."""
    asked = read_statement(_LEADING.sub("Is", question))
    if has_rival(reply.quantities, asked.quantities) and has_rival(asked.quantities, reply.quantities):
        return False
    unanswered = asked.terms - reply.terms
    if any(_are_opposites(term, other) for term in unanswered for other in reply.terms - asked.terms):
        return _denies_in_other_words(reply, asked) != asked.negated
    if opposed(asked, reply):
        return False
    if asked.terms and not unanswered:
        return True
    return not _denies_in_other_words(reply, asked) if otherwise is None else otherwise


def _denies(one: Statement, other: Statement) -> bool:
    for denied, subject in _denials(one):
        about = [clause for clause in other.clauses if clause.terms & denied]
        nearest = max((len(clause.terms & subject) for clause in about), default=0)
        if about and not any(clause.negated for clause in about if len(clause.terms & subject) == nearest):
            return True
    return False


def _denials(statement: Statement) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """For each negated clause, the terms that tell it from those that are not, and what it is said of."""
    if not statement.negated:
        return
    affirmed = {term for clause in statement.clauses if not clause.negated for term in clause.terms}
    for clause in statement.clauses:
        if clause.negated:
            own = clause.terms - affirmed
            yield own.intersection(clause.focus) or own, clause.terms.difference(clause.focus)


def _denies_in_other_words(reply: Statement, asked: Statement) -> bool:
    """Whether the clause that speaks to the question is negated, other than by repeating its denial."""
    clauses = [clause for clause in reply.clauses if clause.terms or clause.negated]
    closest = max(clauses, key=lambda clause: len(clause.terms & asked.terms), default=None)
    if closest is None or not closest.negated:
        return False
    return not any(closest.terms & denied for denied, _ in _denials(asked))


def _are_opposites(one: str, other: str) -> bool:
    return other in opposites().get(one, ()) or without_prefix(one) == other or without_prefix(other) == one
