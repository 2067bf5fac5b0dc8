"""One sentence read closely: its words, quantities and names, and its clauses with their polarity.

There is no parser behind it. Clauses end at punctuation and conjunctions, a negation covers its clause, and
a name is a run of capitalised words, so scripts without capitals have no names.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hallu_core.text.lexicon import MONTHS, NEGATIONS, WEEKDAYS, listed
from hallu_core.text.quantities import Quantity, find_quantities
from hallu_core.text.words import Word, compounds, words

_BREAK = re.compile(r"[,;:](?!\d)|[()—，；、]|\s[-–]\s|[.!?]\s+(?=[A-Z][a-z]* [a-z])")
_CONJUNCTIONS = listed(
    "and but while whereas although though because however which who whose where when if unless until except "
    "so that whether"
)
_LISTING = listed("or nor")
_FALSE_NEGATION = re.compile(
    r"not (?:only|just|least|to mention|(?:more|less|later|fewer) than|until)\b"
    r"|no(?:\.? ?\d| (?:(?:more|less|later|fewer) than|matter|doubt|wonder)\b|[,!-])",
    re.IGNORECASE,
)
_UNSPACED_NEGATION = re.compile("[不没沒无無未非]|ない|ません")
_NOT_NAMES = listed("mr mrs ms dr prof sir am pm ok tv") | {
    *MONTHS,
    *WEEKDAYS,
    *(day + "s" for day in WEEKDAYS),
}
_OPENING = re.compile(r"[:.!?\"“(|•—–]|\s-\s| {3}")
_LABEL = re.compile(r"[^:.]{1,60}:(?!\d)")


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    #: Without the words of quantities.
    terms: frozenset[str]
    #: The word that negates it, if one does.
    negation: Word | None
    #: The terms that follow the negation, in order.
    focus: tuple[str, ...]

    @property
    def negated(self) -> bool:
        return self.negation is not None


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[Word, ...]
    #: False for one word that opens a sentence, which would have a capital anyway.
    certain: bool

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


@dataclass(frozen=True)
class Statement:
    """Each part is worked out on first use, since most sentences of a source are never looked at closely."""

    text: str
    words: Sequence[Word]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset([word.term for word in self.words if word.term] + compounds(self.text))

    @cached_property
    def quantities(self) -> list[Quantity]:
        return find_quantities(self.text)

    @cached_property
    def content(self) -> list[Word]:
        """The content words that are no part of a quantity."""
        inside = {at for quantity in self.quantities for at in range(quantity.start, quantity.end)}
        return [word for word in self.words if word.term and word.start not in inside]

    @cached_property
    def clauses(self) -> list[Clause]:
        content = {word.start for word in self.content}
        found: list[Clause] = []
        for run in _runs(self.text, self.words):
            found.append(_clause(self.text, run, content))
        return _with_negated_lists(self.text, found)

    @cached_property
    def names(self) -> list[Name]:
        return list(_names(self))

    def clause_at(self, position: int) -> Clause:
        if not self.clauses:
            return Clause(0, len(self.text), frozenset(), None, ())
        return self.clauses[max(bisect_right(self.clauses, position, key=lambda clause: clause.start) - 1, 0)]


def read_statement(text: str) -> Statement:
    return Statement(text, words(text))


def _runs(text: str, found: Sequence[Word]) -> Iterator[list[Word]]:
    breaks = [mark.start() for mark in _BREAK.finditer(text)][::-1]
    run: list[Word] = []
    for word in found:
        broken = word.form in _CONJUNCTIONS
        while breaks and breaks[-1] < word.start:
            broken = bool(breaks.pop() + 1)
        if broken and run:
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _clause(text: str, run: list[Word], content: set[int]) -> Clause:
    negation = next((word for word in run if _negates(text, word)), None)
    kept = [word for word in run if word.start in content]
    focus = tuple(word.term for word in kept if word.start > negation.start) if negation else ()
    return Clause(run[0].start, run[-1].end, frozenset(word.term for word in kept), negation, focus)


def _negates(text: str, word: Word) -> bool:
    if word.term:
        return not word.form.isascii() and _UNSPACED_NEGATION.match(word.form) is not None
    if word.form not in NEGATIONS and not word.form.endswith("n't"):
        return False
    return not _FALSE_NEGATION.match(text, word.start) and not text.endswith("or ", 0, word.start)


def _with_negated_lists(text: str, clauses: list[Clause]) -> list[Clause]:
    """Carries a negation along a list that ends in "or": "no pool, gym or spa"."""
    for at, clause in enumerate(clauses):
        if clause.negation is None:
            continue
        for last in range(at + 1, min(at + 9, len(clauses))):
            item = clauses[last]
            forms = text[item.start : item.end].lower().split()
            if item.negation or forms[0] in _CONJUNCTIONS:
                break
            if not _LISTING.isdisjoint(forms[:4]):
                clauses[at + 1 : last + 1] = [
                    Clause(each.start, each.end, each.terms, clause.negation, tuple(sorted(each.terms)))
                    for each in clauses[at + 1 : last + 1]
                ]
                break
            if len(forms) > 3:
                break
    return clauses


def _names(statement: Statement) -> Iterator[Name]:
    text = statement.text
    if text.isupper():
        return
    label = _LABEL.match(text)
    runs: list[list[Word]] = []
    for word in statement.content:
        if text[word.start : word.end].islower() or not text[word.start : word.start + 2].lower().islower():
            continue
        if word.form in _NOT_NAMES or len(word.form) < 2:
            continue
        if runs and text[runs[-1][-1].end : word.start] in (" ", "-"):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        start = run[0].start
        before = text[max(start - 3, 0) : start]
        opens = start == statement.words[0].start or _OPENING.search(before) is not None
        in_label = label is not None and start < label.end() and text[: label.end()].count(" ") < 7
        yield Name(tuple(run), not in_label and (len(run) > 1 or not opens))
