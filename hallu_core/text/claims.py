"""Splits an answer into the claims to check and the stretches that are none, with offsets in code points.

A claim is a sentence, a list item or a table row. A sentence is split further at a semicolon, and where a
refusal turns into a guess. Claims are not rewritten, so a pronoun stays a pronoun.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hallu_core.text import asides
from hallu_core.text.markup import blanked, is_table_rule, table_cells, without_marks
from hallu_core.text.refusals import is_afterword
from hallu_core.text.sentences import Span, split_sentences, trimmed
from hallu_core.text.words import UNSPACED, terms

_FENCED = re.compile(r"^[ \t]*+(```|~~~)[^\n`]*+\n(?:(?![ \t]*+\1)[^\n]*+\n)*+[ \t]*+\1", re.MULTILINE)
_QUOTED = re.compile(r"“[^“”\n]{1,600}+”|(?<![\w\"])\"[^\"\n]{1,600}+\"")
_TURN = re.compile(
    r";\s|\s[—–-]\s|—|\s(?=but\b)|,\s(?=(?:however|though|although|yet|so|which|and (?:it|the|they))\b)"
    r"|(?P<comma>,\s(?=(?:it|the|they|he|she|there|you)\b))"
)
_CONCESSION = re.compile(r"\b(?:While|Although|Though|Even though)\b[^,]{1,200},\s")
_ENCLOSING = re.compile(r"[(\"“:]")
_COUNTED_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]{1,80}\1:?")
_ASSERTS = re.compile(r"\d|\b(?:is|are|was|were|has|have|had|will|can|cannot|must|not)\b|[.!]\W*$")
_SHORTEST_CLAUSE = 4
_MOST_CUTS = 8


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    end: int
    text: str
    #: Why it is no claim; None for a claim.
    skip: str | None = None
    #: For a table's row, the names of the columns.
    header: tuple[str, ...] = ()


def split_claims(text: str) -> list[Segment]:
    code = [Span(*block.span()) for block in _FENCED.finditer(text)]
    prose = blanked(text, code)
    tables = list(_table_rows(prose))
    prose = blanked(prose, [(row.start, row.end) for row in tables])
    segments = [_segment(text, trimmed(text, *block), asides.CODE) for block in code]
    segments += [row for row in tables if row.skip != asides.NO_WORDS]
    for sentence in _whole_quotes(prose, split_sentences(prose)):
        segments += [_segment(text, span, skip) for span, skip in _parts(prose, sentence)]
    return _settled(sorted(segments, key=lambda segment: segment.start))


def count_claims(text: str) -> int:
    return sum(segment.skip is None for segment in split_claims(text))


def count_words(text: str) -> int:
    """Words between spaces. In a script without spaces, two characters count as a word."""
    return sum(any(map(str.isalnum, word)) for word in _COUNTED_WORD.findall(text))


def is_refusal(text: str) -> bool:
    """Whether the whole answer abstains: it says that it cannot answer, and asserts nothing."""
    reasons = {segment.skip for segment in split_claims(text)}
    return asides.REFUSAL in reasons and None not in reasons


def yes_or_no(text: str) -> bool | None:
    """What a bare "Yes." or "No." says; None for any other text."""
    return {"yes": True, "no": False}.get(text.strip("*_.!, ").lower())


def _segment(text: str, span: Span, skip: str | None) -> Segment:
    return Segment(span.start, span.end, text[span.start : span.end], skip)


def _table_rows(text: str) -> Iterator[Segment]:
    if "|" not in text:
        return
    lines = text.split("\n")
    header: tuple[str, ...] = ()
    start = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        span = trimmed(text, start, start + len(line))
        start += len(line) + 1
        if "|" not in line:
            header = ()
        elif is_table_rule(line):
            yield _segment(text, span, asides.NO_WORDS)
        elif is_table_rule(following):
            header = tuple(table_cells(line))
            yield _segment(text, span, asides.HEADING)
        elif header and any(map(str.isalnum, line)):
            yield replace(_segment(text, span, None), header=header)


def _whole_quotes(text: str, sentences: list[Span]) -> list[Span]:
    """Joins the sentences of one quotation, which has to be looked up whole."""
    quotes = [quote.span() for quote in _QUOTED.finditer(text)][::-1]
    joined: list[Span] = []
    for sentence in sentences:
        while quotes and quotes[-1][1] <= sentence.start:
            quotes.pop()
        if joined and quotes and quotes[-1][0] < joined[-1].end:
            joined[-1] = Span(joined[-1].start, sentence.end)
        else:
            joined.append(sentence)
    return joined


def _parts(text: str, sentence: Span, cuts: int = _MOST_CUTS) -> Iterator[tuple[Span, str | None]]:
    """The sentence, or its parts if it has two that stand alone or a claim joined to an aside."""
    skip = _why_skipped(text, sentence)
    cut = _cut(text[sentence.start : sentence.end], skip) if cuts else None
    if cut is None:
        yield sentence, skip
    else:
        yield from _parts(text, trimmed(text, sentence.start, sentence.start + cut), cuts - 1)
        yield from _parts(text, trimmed(text, sentence.start + cut, sentence.end), cuts - 1)


def _cut(written: str, skip: str | None) -> int | None:
    if skip is None:
        first, _, second = written.partition("; ")
        apart = min(len(first.split()), len(second.split())) >= _SHORTEST_CLAUSE
        return len(first) + 1 if apart and not _ENCLOSING.search(first) else None
    if skip not in (asides.REFUSAL, asides.PLEASANTRY):
        return None
    concession = _CONCESSION.search(written)
    for turn in [concession] if concession else _TURN.finditer(written):
        halves = without_marks(written[: turn.end()]), without_marks(written[turn.end() :])
        claims = [half for half in halves if asides.why_no_claim(half) is None]
        # "As for parking," and "I looked everywhere but" only lead up to the refusal.
        phrase = claims == [halves[0]] and (turn.lastgroup == "comma" or halves[0].startswith("I "))
        if len(claims) == 1 and terms(claims[0]) and not phrase:
            return turn.end()
    return None


def _why_skipped(text: str, span: Span) -> str | None:
    written = text[span.start : span.end]
    marked = text[max(span.start - 8, 0) : span.start].rstrip(" \t").endswith("#")
    alone = text[span.end : span.end + 1] in ("\n", "\r")
    if marked or (alone and _BOLD_LINE.fullmatch(written)):
        title = without_marks(written).strip().lstrip("0123456789. ")
        if not _ASSERTS.search(title):
            return asides.HEADING
    return asides.why_no_claim(without_marks(written))


def _settled(segments: list[Segment]) -> list[Segment]:
    """Skips what is no claim in its company: a refusal's afterword, or a "Yes." before the answer."""
    claims = [segment for segment in segments if segment.skip is None]
    refusing = any(segment.skip == asides.REFUSAL for segment in segments)
    if refusing and all(is_afterword(claim.text) for claim in claims):
        return [replace(segment, skip=segment.skip or asides.REFUSAL) for segment in segments]
    if all(yes_or_no(claim.text) is not None for claim in claims):
        return segments
    return [each if yes_or_no(each.text) is None else replace(each, skip=asides.LEAD_IN) for each in segments]
