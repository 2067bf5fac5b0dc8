"""Tells which words of a sentence a figure is said of, without a parser.

A word belongs to a figure the more, the closer it stands. A clause's end counts as several words, and so does
another figure of the same sort, since the words beyond it are more likely that one's.
"""

from bisect import bisect_left, bisect_right
from operator import attrgetter, itemgetter

from hallu_core.text.quantity import Quantity, comparable
from hallu_core.text.statement import Statement

# Distances in words (ours). A word at `_HALF` belongs to the figure half as much as its neighbour.
_HALF = 6
_CLAUSE_END = 6
_RIVAL = 8
_REACH = 30
_START = itemgetter(0)


def nearness(statement: Statement, quantity: Quantity) -> dict[str, float]:
    """The terms around the figure, each with how much it belongs to it, from 0 to 1."""
    words = statement.words
    first, last = (bisect_left(words, at, key=_START) for at in (quantity.start, quantity.end))
    before, after = words[max(first - _REACH, 0) : first], words[last : last + _REACH]
    rivals = _rival_offsets(statement, quantity)
    starts = [clause.start for clause in statement.clauses]
    own_clause = bisect_right(starts, quantity.end - 1)
    found = dict.fromkeys(statement.terms_near(quantity), 0.5)
    for side in (reversed(before), after):
        passed, was_rival = 0, False
        for start, _, _, term in side:
            is_rival = start in rivals
            if is_rival:
                passed += 0 if was_rival else _RIVAL
            elif term:
                weight = _HALF / (
                    _HALF + passed + _CLAUSE_END * abs(bisect_right(starts, start) - own_clause)
                )
                if weight > found.get(term, 0.0):
                    found[term] = weight
            passed, was_rival = passed + 1, is_rival
    return found


def _rival_offsets(statement: Statement, quantity: Quantity) -> set[int]:
    place = bisect_left(statement.quantities, quantity.start, key=attrgetter("start"))
    around = statement.quantities[max(place - _REACH // 2, 0) : place + _REACH // 2]
    rivals = (each for each in around if each.start != quantity.start and comparable(quantity, each))
    return {at for rival in rivals for at in range(rival.start, rival.end)}
