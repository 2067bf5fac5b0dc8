"""Splits an answer into the claims to check and the stretches that are none, with offsets in code points.

A claim is a sentence or a table's cell. A sentence is split further at a semicolon, and where a claim meets
an aside. Claims are not rewritten: each carries its context beside it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hallu_core.text import asides
from hallu_core.text.blocks import Block, Cell, Row, read_blocks
from hallu_core.text.facts import switch_of
from hallu_core.text.marks import Marks, only_cites
from hallu_core.text.markup import cut_out, plain, without_marks
from hallu_core.text.mixed import pieces
from hallu_core.text.polar import yes_or_no
from hallu_core.text.quantities import find_quantities
from hallu_core.text.referents import referent, refers_back
from hallu_core.text.refusals import is_afterword
from hallu_core.text.sentences import Span, sentences_in, trimmed
from hallu_core.text.words import UNSPACED

# Some servers put the opening tag in the prompt, and a reply that was cut off has no closing one.
# A tag inside a sentence or in backticks is only spoken of, and what follows it has to be checked.
_REASONING = re.compile(
    r"(?:^|(?<=[.!?>]))[ \t]*+<(think|thinking|thought|reasoning|scratchpad)>.*?(?:</\1>|\Z)"
    r"|\A(?:[^<]++|<(?!/?think>))*+(?<![`\"'])(?<![a-z] )</think>",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(r"“[^“”\n]{1,600}+”|(?<![\w\"])\"[^\"\n]{1,600}+\"")
_ENCLOSING = re.compile(r"[(\"“:]")
_COUNTED_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")
_ASSERTS = re.compile(r"\b(?:is|are|was|were|has|have|had|will|can|cannot|must)\b|[.!]\W*$| [a-z]{2,}ed .*\d")
_ASKS = re.compile(r"(?:who|what|when|where|why|how|which|if|things)\b", re.IGNORECASE)
_TITLE_WORDS = 6
# A first cell that is longer says something itself, and is no mere label.
_LABEL_WORDS = 6
_SHORTEST_CLAUSE = 4


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    end: int
    text: str
    #: Why it is no claim; None for a claim.
    skip: str | None = None
    #: Its headings, lead-ins and label, and the name that its pronoun stands for; the outermost first.
    context: tuple[str, ...] = ()
    #: For a table's cell: the cell, and its row's label.
    cell: Cell | None = None
    row_label: str = ""
    #: The claim before it, if it opens with a word such as "it" or "this".
    antecedent: str = ""


def split_claims(text: str) -> list[Segment]:
    thoughts = [trimmed(text, *found.span()) for found in _REASONING.finditer(text)] if "<" in text else []
    prose = cut_out(text, thoughts, "\n")
    segments = [_segment(text, span, asides.REASONING) for span in thoughts]
    blocks = read_blocks(prose, source=False)
    marks = Marks.of(prose)
    lower_case = marks.cleared.islower()
    said: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        whole = trimmed(text, block.start, block.end)
        if block.kind == "code":
            segments.append(_segment(text, whole, asides.CODE))
        elif block.kind == "header" or _is_title(block, following, marks.cleared[block.start : block.end]):
            segments.append(_segment(text, whole, asides.HEADING))
            said.append(plain(segments[-1].text))
        elif only_cites(prose[block.start : block.end]) and not block.row:
            segments.append(_segment(text, whole, asides.CITATION))
        elif block.row:
            segments += _cell_claims(text, block.row, block.context)
        else:
            segments += _sentence_claims(marks, block, sentences_in(marks.cleared, whole, lower_case), said)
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


def _segment(text: str, span: Span, skip: str | None) -> Segment:
    return Segment(span.start, span.end, text[span.start : span.end], skip)


def _is_title(block: Block, following: Block | None, written: str) -> bool:
    """A heading is a claim if it is a sentence, or gives a figure other than a year or a numbering."""
    if block.kind != "heading" or following is None:
        return False
    title = plain(written).lstrip("0123456789. ")
    if block.unmarked and (following.kind not in ("item", "header") or title.count(" ") >= _TITLE_WORDS):
        return False
    if any(
        each.unit or (each.kind == "number" and not each.year and each.amount > 20)
        for each in find_quantities(title)
    ):
        return False
    return bool(_ASKS.match(title)) or not _ASSERTS.search(title)


def _cell_claims(text: str, row: Row, context: tuple[str, ...]) -> Iterator[Segment]:
    first, *rest = row.cells
    rest = [
        cell
        for cell in rest
        if any(map(str.isalnum, cell.text)) or (cell.text and switch_of("", "", cell.text))
    ]
    citing = [only_cites(text[cell.start : cell.end]) for cell in rest]
    if first.text.count(" ") >= _LABEL_WORDS or (len(row.cells) == 1 and first.text):
        yield replace(_segment(text, Span(first.start, first.end), None), context=context)
    elif first.text and all(citing):
        # No cell's claim takes in this label, so it stands for itself, or for the rows below.
        asserts = rest or _ASSERTS.search(first.text) or any(map(str.isdigit, first.text))
        label = _segment(text, Span(first.start, first.end), None if asserts else asides.HEADING)
        yield replace(label, context=context)
    for cell, cites in zip(rest, citing, strict=True):
        segment = _segment(text, Span(cell.start, cell.end), None)
        refuses = asides.why_no_claim(cell.text) == asides.REFUSAL
        skip = asides.REFUSAL if refuses else asides.CITATION if cites else None
        yield replace(segment, skip=skip, context=context, cell=cell, row_label=row.label)


def _sentence_claims(marks: Marks, block: Block, sentences: list[Span], said: list[str]) -> Iterator[Segment]:
    """Adds each to `said`, where later pronouns look for their names."""
    text = marks.text
    for sentence in _whole_quotes(text, marks.taken_in(sentences, Span(block.start, block.end))):
        for span, skip in _parts(marks, sentence):
            words = plain(marks.cleared[span.start : span.end])
            label = block.label if span.start > block.start else ""
            context = tuple(dict.fromkeys(filter(None, (*block.context, label, referent(words, said)))))
            antecedent = said[-1] if said and refers_back(words) else ""
            yield Segment(
                span.start, span.end, text[span.start : span.end], skip, context, antecedent=antecedent
            )
            said.append(words)


def _whole_quotes(text: str, sentences: list[Span]) -> list[Span]:
    """Joins the sentences of one quotation, which has to be looked up whole."""
    if len(sentences) < 2:
        return sentences
    quotes = [quote.span() for quote in _QUOTED.finditer(text, sentences[0].start, sentences[-1].end)][::-1]
    joined: list[Span] = []
    for sentence in sentences:
        while quotes and quotes[-1][1] <= sentence.start:
            quotes.pop()
        if joined and quotes and quotes[-1][0] < joined[-1].end:
            joined[-1] = Span(joined[-1].start, sentence.end)
        else:
            joined.append(sentence)
    return joined


def _parts(marks: Marks, sentence: Span) -> Iterator[tuple[Span, str | None]]:
    """The sentence, or its parts if it has two that stand alone or a claim joined to an aside."""
    if only_cites(marks.text[sentence.start : sentence.end]):
        yield sentence, asides.CITATION
        return
    for start, end, skip in pieces(without_marks(marks.cleared[sentence.start : sentence.end])):
        span = trimmed(marks.text, sentence.start + start, sentence.start + end)
        if skip is None and (cut := _semicolon(marks.cleared[span.start : span.end])):
            yield from _parts(marks, Span(span.start, span.start + cut))
            yield from _parts(marks, trimmed(marks.text, span.start + cut, span.end))
        else:
            yield span, skip


def _semicolon(written: str) -> int | None:
    first, _, second = written.partition("; ")
    apart = min(len(first.split()), len(second.split())) >= _SHORTEST_CLAUSE
    return len(first) + 1 if apart and not _ENCLOSING.search(first) else None


def _settled(segments: list[Segment]) -> list[Segment]:
    """Skips what is no claim in its company: a refusal's afterword, or a "Yes." before the answer."""
    claims = [segment for segment in segments if segment.skip is None]
    refusing = any(segment.skip == asides.REFUSAL for segment in segments)
    if refusing and all(is_afterword(claim.text) for claim in claims):
        return [replace(segment, skip=segment.skip or asides.REFUSAL) for segment in segments]
    if all(yes_or_no(claim.text) is not None for claim in claims):
        return segments
    return [
        each if each.cell or yes_or_no(each.text) is None else replace(each, skip=asides.LEAD_IN)
        for each in segments
    ]
