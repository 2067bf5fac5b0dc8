"""Reads a source as passages: its sentences, the rows of its tables and the fields of its records.

Each knows what it stands under, and where it stands in the source's text.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from hallu_core.claims import Evidence
from hallu_core.documents import Document, Part
from hallu_core.text.blocks import Block, Cell, Row, read_blocks
from hallu_core.text.facts import Fact, column_words, key_words, row_fact
from hallu_core.text.lazy import cached_property
from hallu_core.text.markup import without_marks
from hallu_core.text.records import record_fields
from hallu_core.text.referents import referent, refers_back
from hallu_core.text.sentences import MARKER, Span, sentences_in
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.ticks import ticked_fact
from hallu_core.text.words import compounds, terms, unwrap

#: Stands between the parts of a context, wherever one is shown or read.
CONTEXT_MARK = " › "

_LABEL_WORDS = 8
# The end of a page that stops inside a sentence: a full line of prose with no closing mark, or a shorter
# one whose last word ends no sentence.
_RUNS_ON = re.compile(
    r"(?:^|\n)[^\n#|](?:[^\n]{38,}[\w,%)]|[^\n]*\b(?:the|an?|of|in|on|at|to|by|for|and|is))\Z"
)


@dataclass(frozen=True, eq=False)
class Passage:
    #: Its position in the index, so that `id - 1` is the passage before it.
    id: int
    evidence: Evidence
    #: What it says, as a sentence without layout.
    sentence: str
    terms: frozenset[str]
    #: The record or table row that it was read from, if any.
    fact: Fact | None = None
    #: What it is about: a record's name, a row's first cell or, after a pronoun, the sentence before.
    subject: frozenset[str] = frozenset()
    #: Its headings, caption, lead-in and speaker, and the name that its pronoun stands for; outermost first.
    setting: tuple[str, ...] = ()
    #: For a table's row or an item of a record's list. `fact.value_starts` places its cells in `sentence`.
    row: Row | None = None
    #: It is a heading.
    heading: bool = False

    @property
    def source(self) -> int:
        return self.evidence.source

    @property
    def structured(self) -> bool:
        return self.fact is not None and not self.fact.prose

    @cached_property
    def under(self) -> frozenset[str]:
        """The terms of its setting."""
        return terms_of(self.setting)

    @cached_property
    def context(self) -> frozenset[str]:
        return self.terms | self.subject | self.under

    @cached_property
    def statement(self) -> Statement:
        return read_statement(self.sentence)

    def cell_at(self, offset: int) -> Cell | None:
        """The cell whose value holds this offset of `sentence`; None in a label, or outside a row."""
        if self.row is None or self.fact is None:
            return None
        placed = zip(self.fact.value_starts, self.row.cells, strict=True)
        return next((cell for start, cell in placed if start <= offset < start + len(cell.value)), None)

    def cell_evidence(self, cells: Sequence[Cell]) -> Evidence:
        """Just these cells of its row, each with its labels."""
        if self.row is None or not cells:
            return self.evidence
        start, end = min(cell.start for cell in cells), max(cell.end for cell in cells)
        return replace(self.evidence, text=_labelled(self.row, cells), start=start, end=end)


class _Piece(NamedTuple):
    span: Span
    sentence: str
    setting: tuple[str, ...]
    fact: Fact | None = None
    row: Row | None = None
    heading: bool = False


def read_passages(document: Document, source: int, first_id: int, first_table: int) -> Iterator[Passage]:
    text = _running_text(document.parts)
    starts = list(accumulate((len(part.text) + 2 for part in document.parts), initial=0))
    tables: dict[int, int] = {}
    number, before = first_id, frozenset[str]()
    for (start, end), sentence, setting, fact, row, heading in _pieces(text):
        written = fact.text if fact else text[start:end]
        held = frozenset(terms(sentence) + compounds(sentence) + _halves(written))
        if not held and not any(map(str.isalnum, sentence)):
            continue
        part = document.parts[bisect_right(starts, start) - 1]
        place = ", ".join(filter(None, (part.place, fact.path if fact else None))) or None
        context = CONTEXT_MARK.join(setting) or None
        evidence = Evidence(source, document.name, place, written, context, start, end, part.page)
        if row:
            row = replace(row, table=first_table + tables.setdefault(row.table, len(tables)))
        subject = (
            terms_of((fact.subject,))
            if fact and not fact.prose
            else before
            if refers_back(sentence)
            else frozenset()
        )
        yield Passage(number, evidence, sentence, held, fact, subject, setting, row, heading)
        number, before = number + 1, held


@lru_cache(maxsize=256)
def terms_of(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset(term for text in texts for term in terms(text))


def _running_text(parts: Sequence[Part]) -> str:
    """The document's text, with spaces for the break between two pages where a sentence crosses it."""
    pieces = [part.text for part in parts[:1]]
    for last, part in pairwise(parts):
        goes_on = part.text[:1].islower() and not last.text.endswith((".", "!", "?", "|", "```"))
        runs_on = goes_on or (_RUNS_ON.search(last.text[-2000:]) and part.text[:1] not in "|\n")
        crosses = last.page and part.page == last.page + 1 and runs_on
        pieces += ["  " if crosses and not MARKER.match(part.text) else "\n\n", part.text]
    return "".join(pieces)


def _pieces(text: str) -> Iterator[_Piece]:
    lower_case = text.islower()
    said: list[str] = []
    blocks = read_blocks(text)
    # A speaker says more than yes and no, and a field of a form does not.
    turns = (block for block in blocks if block.kind == "turn")
    speakers = {
        each.label for each in turns if not text[each.start : each.end][-4:].lower().endswith((" no", " yes"))
    }
    for block in blocks:
        span = Span(block.start, block.end)
        if block.kind == "record":
            yield from _record_pieces(text, block)
        elif block.row and block.kind == "row":
            cells = [(column_words(cell.column), cell.value) for cell in block.row.cells]
            read = row_fact(_labelled(block.row, block.row.cells), None, block.row.label, cells)
            yield _Piece(span, read.sentence, block.context, read, block.row)
        elif block.row:
            # The rows repeat a label, but so long a cell was likely never meant as one.
            long = (cell for cell in block.row.cells if cell.text.count(" ") >= _LABEL_WORDS)
            yield from (_Piece(Span(cell.start, cell.end), cell.text, block.context) for cell in long)
        else:
            for start, end in sentences_in(text, span, lower_case):
                sentence = unwrap(without_marks(text[start:end]))
                more = (block.label if start > block.start else "", referent(sentence, said))
                setting = (
                    tuple(dict.fromkeys(filter(None, (*block.context, *more))))
                    if any(more)
                    else block.context
                )
                fact = None if block.label in speakers else ticked_fact(text[start:end], sentence)
                sentence = fact.sentence if fact else sentence
                yield _Piece(Span(start, end), sentence, setting, fact, heading=block.kind == "heading")
                said.append(sentence)


def _record_pieces(text: str, block: Block) -> Iterator[_Piece]:
    lists: dict[str, int] = {}
    for span, fact, listed in record_fields(text, Span(block.start, block.end)):
        keys = [key_words(key) for key in (fact.path or "").split(CONTEXT_MARK) if not key.startswith("#")]
        row, own = None, (*keys[-1:], fact.subject) if fact.prose else keys[-1:] if listed else ()
        if listed:
            # Numbered below zero by where they start, so that they meet no table of the text.
            table = lists.setdefault((fact.path or "").rpartition("#")[0], -1 - span.start)
            cells = (Cell(*place, str(value), key, str(value)) for key, value, place in listed)
            row = Row(table, fact.subject, tuple(cells))
        yield _Piece(span, fact.sentence, tuple(filter(None, (*block.context, *own))), fact, row)


def _labelled(row: Row, cells: Iterable[Cell]) -> str:
    """Such as "Sales — 2020: $5,200; 2019: $4,000"."""
    shown = [cell for cell in cells if cell.text and not (cell is row.cells[0] and cell.text == row.label)]
    values = "; ".join(f"{cell.column}: {cell.text}" if cell.column else cell.text for cell in shown)
    return " — ".join(filter(None, (row.label, values)))


def _halves(text: str) -> list[str]:
    """A hyphen at the end of a line may be the word's own, so the halves count as well as the whole."""
    return terms(text) if "-\n" in text or "-\r" in text else []
