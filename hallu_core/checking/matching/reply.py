"""A reply as what it asserts: its words and values, without those that it denies or sets aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hallu_core.checking.matching.spelling import respelled
from hallu_core.text.lazy import cached_property
from hallu_core.text.markup import blanked
from hallu_core.text.quantities import Quantity
from hallu_core.text.sentences import split_sentences
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.words import Word, term_of, words

_TITLED = re.compile("[A-Z][a-z]")
_DENYING_WHAT_FOLLOWS = ("no", "without", "neither", "nor")
_SET_ASIDE = re.compile(
    r"\b(?:rather than|instead of|as opposed to|unlike|other than|anything but|(?:mistaken|wrong|incorrect)ly"
    r"|(?:many|some|people|often|commonly) (?:think|thought|believe|assume)|might think)\b[^,;]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Sentence:
    statement: Statement
    #: Content words outside quantities.
    words: tuple[Word, ...]
    values: tuple[Quantity, ...]
    #: The text, with spaces in place of what it denies.
    asserted: str

    @property
    def negated(self) -> bool:
        return any(clause.negated for clause in self.statement.clauses)

    def capitalised(self, word: Word) -> bool:
        return self.statement.text[word.start].isupper()

    def between(self, one: Word, other: Word) -> str:
        return self.statement.text[min(one.end, other.end) : max(one.start, other.start)]


@dataclass(frozen=True)
class Reply:
    sentences: tuple[Sentence, ...]

    @cached_property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    @cached_property
    def values(self) -> list[Quantity]:
        return [value for sentence in self.sentences for value in sentence.values]

    @cached_property
    def terms(self) -> frozenset[str]:
        """With each pair of neighbours written solid too, so that "back-flow" meets "backflow"."""
        solid = (term_of(a.form + b.form) for a, b in pairwise(self.words) if b.start - a.end == 1)
        return frozenset([*(word.term for word in self.words), *solid])


def read_reply(text: str, question: str = "", keep_denied: bool = False) -> Reply:
    """`keep_denied` is for comparing with an answer that is itself a denial."""
    text = respelled(text, question)
    statements = (read_statement(text[span.start : span.end]) for span in split_sentences(text))
    return Reply(
        tuple(
            _sentence(
                statement, [] if keep_denied else [*_denied(statement), *_conceded(statement, question)]
            )
            for statement in statements
        )
    )


def read_phrase(text: str) -> Sentence:
    """A short text read whole, with nothing set aside."""
    return _sentence(read_statement(respelled(text)), [])


def _sentence(statement: Statement, denied: Sequence[tuple[int, int]]) -> Sentence:
    text = blanked(statement.text, denied)
    content = sorted([*statement.content, *_letters(statement)])
    return Sentence(
        statement,
        tuple(word for word in content if text[word.start] != " "),
        tuple(value for value in statement.quantities if text[value.start] != " "),
        text,
    )


def _denied(statement: Statement) -> Iterator[tuple[int, int]]:
    for clause in statement.clauses:
        negation = clause.negation
        # A capital in mid-sentence belongs to a title, as in "Tomorrow Never Dies".
        if negation and (negation == statement.words[0] or not _TITLED.match(statement.text, negation.start)):
            yield negation.start if negation.form in _DENYING_WHAT_FOLLOWS else clause.start, clause.end
    for found in _SET_ASIDE.finditer(statement.text):
        yield found.span()


def _conceded(statement: Statement, question: str) -> Iterator[tuple[int, int]]:
    """What comes before a "but", when only what follows it speaks to the question."""
    turn = statement.text.find(", but ")
    if turn > 0:
        asked = {word.term for word in words(question) if word.term and question[word.start].islower()}
        places = [word.start for word in statement.words if word.term in asked]
        if places and min(places) > turn and any(name.start > turn for name in statement.names):
            yield 0, turn


def _letters(statement: Statement) -> Iterator[Word]:
    """The A of "vitamin A", which would pass for a function word."""
    for before, word in pairwise(statement.words):
        letter = statement.text[word.start : word.end]
        if (
            before.term
            and not word.term
            and letter in "ADMNST"
            and statement.text[before.end : word.start] == " "
        ):
            yield word._replace(term=word.form)
