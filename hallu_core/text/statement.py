"""One sentence read closely: its words, quantities, clauses and names.

A name is a run of capitalised words, so scripts without capitals have none.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from hallu_core.text.clauses import Clause, may_negate, split_clauses
from hallu_core.text.languages import FUNCTION_WORDS_OF, language_of
from hallu_core.text.lazy import cached_property
from hallu_core.text.lexicon import MONTHS, WEEKDAYS, listed
from hallu_core.text.quantities import Quantity, find_quantities
from hallu_core.text.thesaurus import without_prefix
from hallu_core.text.words import Word, compounds, keys, without_opaque, words

_NOT_NAMES = listed("mr mrs ms dr prof sir am pm ok tv yes mon tue wed thu fri sat sun") | {
    *MONTHS,
    *WEEKDAYS,
    *(day + ending for day in WEEKDAYS for ending in ("s", "'s")),
    *(month + "'s" for month in MONTHS),
}
_OPENING = re.compile(r"(?:[:!?\"“(|•—–]|[a-z]{3}\.|\s-\s|  )\W*$")
_LABEL = re.compile(r"(?:[^\s:.]++\s*+){1,7}:(?!\d)")
_NUMBERED = listed("room model phase stage level tier type version line zone floor grade section clause gate")
_NAME_LENGTHS = range(2, 40)
_START = itemgetter(0)


class Name(NamedTuple):
    words: tuple[Word, ...]
    #: It opens the sentence or stands in a heading, where any word has a capital.
    opens: bool

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)


class Sides(NamedTuple):
    """The words on either side of a stretch of a sentence; empty at the sentence's ends."""

    before: str
    after: str

    def alike(self, other: "Sides") -> int:
        return (self.before == other.before) + (self.after == other.after)


@dataclass(frozen=True)
class Statement:
    """Each part is worked out on first use, since most sentences of a source are never looked at closely."""

    text: str

    @cached_property
    def words(self) -> list[Word]:
        found = self._as_english
        if self.language is None:
            return found
        function_words = FUNCTION_WORDS_OF[self.language]
        return [
            word._replace(form=word.key, term="") if word.form in function_words else word for word in found
        ]

    @cached_property
    def language(self) -> str | None:
        """None for English, and for a language that is not known."""
        return language_of([word.form for word in self._as_english])

    @cached_property
    def _as_english(self) -> list[Word]:
        return words(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset([word.term for word in self.words if word.term] + compounds(self.text))

    @cached_property
    def keys(self) -> list[str]:
        """Reading them alone is quicker than reading the words, which most passages never need."""
        return [word.term or word.form for word in self.words] if "words" in vars(self) else keys(self.text)

    @cached_property
    def negatable(self) -> bool:
        """Whether it has a word such as "not", even one that negates nothing, as in "not only"."""
        return may_negate(self.text, self.keys)

    @cached_property
    def negated(self) -> bool:
        """Whether any of its clauses is."""
        return self.negatable and any(clause.negated for clause in self.clauses)

    @cached_property
    def unprefixed(self) -> frozenset[str]:
        """What its words with a negating prefix deny."""
        prefixed = [key for key in self.keys if key.startswith(("un", "i", "dis", "non"))]
        return frozenset(filter(None, map(without_prefix, prefixed)))

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.keys))

    @cached_property
    def quantities(self) -> list[Quantity]:
        return find_quantities(without_opaque(self.text))

    @cached_property
    def content(self) -> list[Word]:
        """The content words that are no part of a quantity."""
        if not self.quantities:
            return [word for word in self.words if word.term]
        inside = {at for quantity in self.quantities for at in range(quantity.start, quantity.end)}
        return [word for word in self.words if word.term and word.start not in inside]

    @cached_property
    def clauses(self) -> list[Clause]:
        return split_clauses(self.text, self.words, {word.start for word in self.content}, self.negatable)

    @cached_property
    def names(self) -> list[Name]:
        return list(_names(self))

    def clause_to(self, end: int) -> Clause:
        """The clause of the word or quantity that ends here."""
        at = bisect_right(self.clauses, end - 1, key=_START)
        return self.clauses[max(at - 1, 0)] if self.clauses else Clause(0, len(self.text), frozenset())

    def terms_near(self, quantity: Quantity) -> frozenset[str]:
        """What a figure is said of: the terms of its clause, with any year or label ("room 7") there.

        A figure in a clause of its own, as in brackets, takes the last clause before it that has terms.
        """
        at = max(bisect_right(self.clauses, quantity.end - 1, key=_START), 1)
        near = self.clauses[max(at - 4, 0) : at][::-1]
        terms = next((each.terms for each in near if each.terms), frozenset())
        if len(self.quantities) == 1 or not near:
            return terms
        # "In 2022, revenue was ...": an opening clause without terms belongs to the next.
        start = 0 if at == 2 and not self.clauses[0].terms else near[0].start
        labels = (each for each in self._labels if start < each.end <= near[0].end and each is not quantity)
        return terms.union(
            word.term for each in labels for word in self.words_between(each.start, each.end) if word.term
        )

    @cached_property
    def _labels(self) -> list[Quantity]:
        return [each for each in self.quantities if each.year or (each.unit is None and self._is_label(each))]

    def _is_label(self, number: Quantity) -> bool:
        before = self.words_between(max(number.start - 20, 0), number.start)[-1:]
        near = [word for word in before if word.term and number.start - word.end <= 1]
        return any(word.form in _NUMBERED or self.text[word.start].isupper() for word in near)

    def words_between(self, start: int, end: int) -> Sequence[Word]:
        return self.words[
            bisect_left(self.words, start, key=_START) : bisect_left(self.words, end, key=_START)
        ]

    def beside(self, start: int, end: int) -> Sides:
        first, last = bisect_left(self.words, start, key=_START), bisect_left(self.words, end, key=_START)
        sides = self.words[max(first - 1, 0) : first], self.words[last : last + 1]
        return Sides(*(side[0].term or side[0].form if side else "" for side in sides))


def read_statement(text: str) -> Statement:
    return Statement(text)


def _names(statement: Statement) -> Iterator[Name]:
    text = statement.text
    runs: list[list[Word]] = []
    for word in () if text.isupper() else statement.content:
        written = text[word.start : word.end]
        if written == written.lower() or word.form in _NOT_NAMES or len(word.form) not in _NAME_LENGTHS:
            continue
        if runs and text[runs[-1][-1].end : word.start] in (" ", "-"):
            runs[-1].append(word)
        else:
            runs.append([word])
    label = _LABEL.match(text, statement.words[0].start) if runs else None
    # In German every noun has a capital.
    for run in [run for run in runs if len(run) > 1] if statement.language == "German" else runs:
        start = run[0].start
        opens = start == statement.words[0].start or _OPENING.search(text, max(start - 5, 0), start)
        yield Name(tuple(run), bool(opens) or (label is not None and start < label.end()))
