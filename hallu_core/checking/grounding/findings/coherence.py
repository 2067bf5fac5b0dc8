"""Finds two claims of one answer that cannot both hold: the same words with another figure, or with a "not".

Claims that contradict each other in other words, or stand more than a hundred claims apart, are beyond it.
"""

from collections.abc import Iterator, Mapping, Set

from hallu_core.text.quantities import agrees, comparable
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import opposites

# Each claim is compared with this many before it, so that time grows in proportion to the answer.
_MOST_COMPARED = 100


def contradictions(statements: Mapping[int, Statement], doubted: Set[int]) -> Iterator[tuple[int, int]]:
    """The keys of each contradicting pair that has a `doubted` claim in it, the earlier first."""
    content = {
        key: frozenset([word.term for word in each.content]) for key, each in statements.items() if doubted
    }
    keys = list(content)
    for at, key in enumerate(keys):
        for other in keys[max(at - _MOST_COMPARED, 0) : at]:
            if (key in doubted or other in doubted) and _conflict(
                statements[other], statements[key], content[other], content[key]
            ):
                yield other, key


def _conflict(first: Statement, second: Statement, mine: frozenset[str], theirs: frozenset[str]) -> bool:
    shared, apart = mine & theirs, mine ^ theirs
    if len(shared) < 2 or len(apart) > 2:
        return False
    negated = first.negated != second.negated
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
