"""Finds two claims of one answer that cannot both hold: the same words with another figure, or with a "not".

Claims that contradict each other in other words are beyond it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from hallu_core.text.quantities import agrees, comparable
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import opposites

# An answer may repeat one form of words down a long list; each claim is compared with the latest few.
_MOST_COMPARED = 12


def contradictions(statements: Mapping[int, Statement]) -> Iterator[tuple[int, int]]:
    """The keys of each contradicting pair, the earlier first."""
    holders: dict[str, list[int]] = defaultdict(list)
    content = {
        key: frozenset(word.term for word in statement.content) for key, statement in statements.items()
    }
    for key, own in content.items():
        for other in sorted({each for term in own for each in holders[term][-_MOST_COMPARED:]}):
            if _conflict(statements[other], statements[key], content[other], own):
                yield other, key
        for term in own:
            holders[term].append(key)


def _conflict(first: Statement, second: Statement, mine: frozenset[str], theirs: frozenset[str]) -> bool:
    shared, apart = mine & theirs, mine ^ theirs
    if len(shared) < 2 or len(apart) > 2:
        return False
    negated = _is_negated(first) != _is_negated(second)
    differing = [
        figure
        for figure in first.quantities
        if any(comparable(figure, other) for other in second.quantities)
        and not any(agrees(figure, other) or agrees(other, figure) for other in second.quantities)
    ]
    if mine - theirs and theirs - mine:
        (one,), (other,) = mine - theirs, theirs - mine
        return other in opposites().get(one, ()) and not negated and not differing
    # With two figures changed, one of them is likely the year or the case that the other is given for.
    return len(apart) <= 1 and (not differing if negated else len(differing) == 1)


def _is_negated(statement: Statement) -> bool:
    return any(clause.negated for clause in statement.clauses)
