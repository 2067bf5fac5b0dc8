"""Finds two claims of one answer that cannot both hold: the same words with another figure, or with a "not".

Claims that contradict each other in other words are beyond it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from hallu_core.text.quantities import agrees, comparable
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import opposites

# Of the claims before it in nearly the same words, each is compared with this many, so that time grows in
# proportion to the answer.
_MOST_COMPARED = 5


def contradictions(statements: Mapping[int, Statement], doubted: Set[int]) -> Iterator[tuple[int, int]]:
    """The keys of each contradicting pair that has a `doubted` claim in it, the earlier first."""
    content = {
        key: frozenset([word.term for word in each.content]) for key, each in statements.items() if doubted
    }
    # Two claims that differ by a word at most meet under their terms, or under those less one.
    earlier: dict[frozenset[str], list[int]] = defaultdict(list)
    for key, terms in content.items():
        lists = [earlier[terms], *(earlier[terms - {term}] for term in terms)]
        for other in sorted({other for each in lists for other in each[-_MOST_COMPARED:]}):
            if (key in doubted or other in doubted) and _conflict(
                statements[other], statements[key], content[other], terms
            ):
                yield other, key
        for each in lists:
            each.append(key)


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
