"""Whether a reply holds the numbers and dates of an expected answer, by value.

A rounded number or a coarser date passes ("2012" for "9 September 2012") unless the reply also gives a
different day in that year.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from hallu_core.checking.matching.reply import Reply, Sentence
from hallu_core.text.quantities import Quantity, agrees, comparable

_CENTURY = re.compile("[ -]century", re.IGNORECASE)
# The ends of a range, or feet and inches, stand no further apart than " to " or " and ".
_TOGETHER = 5


def is_among(value: Quantity, others: Sequence[Quantity]) -> bool:
    """Whether it is one of the others, perhaps rounded or with more or less of the date."""
    return any(agrees(value, other) or agrees(other, value) for other in others)


def new_values(values: Sequence[Quantity], asked: Sentence) -> list[Quantity]:
    """Those that do not merely repeat the question."""
    return [value for value in values if not any(agrees(value, other) for other in asked.values)]


def has_values(wanted: Sequence[Quantity], text: str, reply: Reply) -> bool:
    """`wanted` are values of `text`. One will do, unless the reply pairs it with a wrong one."""
    # The "first" of "first published in 1890" is not what was asked for.
    wanted = [value for value in wanted if not value.spelled] or wanted
    missing = [value for value in wanted if not _given(value, text, reply.values)]
    if len(missing) == len(wanted):
        return False
    return not any(_mispaired(sentence, wanted, missing) for sentence in reply.sentences)


def has_rival(wanted: Sequence[Quantity], given: Sequence[Quantity]) -> bool:
    """Whether a value is given that could stand in a wanted one's place, and is none of them."""
    return any(
        any(comparable(value, other) for other in wanted) and not is_among(value, wanted) for value in given
    )


def _given(value: Quantity, text: str, given: Sequence[Quantity]) -> bool:
    if any(agrees(value, other) and (other.year or not value.year) for other in given):
        return True
    if any(other.year in _years(value, text) for other in given if other.year):
        return True
    dates = [other for other in given if other.kind == value.kind == "date" and other.year in (value.year, 0)]
    # "The 1960s" is too vague for 1969.
    return is_among(value, dates or [other for other in given if other.step < 10 or not value.year])


def _years(value: Quantity, text: str) -> range:
    """The years of "the 18th century"; empty for any other value."""
    if not _CENTURY.match(text, value.end) or not 0 < value.amount < 30:
        return range(0)
    return range(int(value.amount) * 100 - 100, int(value.amount) * 100 + 1)


def _mispaired(sentence: Sentence, wanted: Sequence[Quantity], missing: Sequence[Quantity]) -> bool:
    for pair in pairwise(sentence.values):
        strangers = [value for value in pair if not is_among(value, wanted)]
        if pair[1].start - pair[0].end <= _TOGETHER and len(strangers) == 1 and has_rival(missing, strangers):
            return True
    return False
