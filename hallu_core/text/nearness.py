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
    place = bisect_left(statement.quantities, quantity.start, key=attrgetter("start"))
    around = statement.quantities[max(place - _REACH, 0) : place + _REACH]
    rivals = {
        at
        for other in around
        if other.start != quantity.start and comparable(quantity, other)
        for at in range(other.start, other.end)
    }
    own_clause = bisect_right(statement.clauses, quantity.end - 1, key=_START)
    found = dict.fromkeys(statement.terms_near(quantity), 0.5)
    for side in (words[max(first - _REACH, 0) : first][::-1], words[last : last + _REACH]):
        passed, in_rival = 0, False
        for word in side:
            if word.start in rivals:
                passed += 0 if in_rival else _RIVAL
            elif word.term:
                ends = abs(bisect_right(statement.clauses, word.start, key=_START) - own_clause)
                weight = _HALF / (_HALF + passed + _CLAUSE_END * ends)
                found[word.term] = max(weight, found.get(word.term, 0.0))
            passed, in_rival = passed + 1, word.start in rivals
    return found
