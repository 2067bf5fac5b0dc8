"""Puts a stretch of the answer into the sentence that the rules read, and maps offsets in it back.

Citation marks, links, Markdown and words that only steer the reader are blanked out. A cell is read after its
labels, and a bare "Yes" or "False" as its question's statement.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.findings.cited import Citation, find_citations
from hallu_core.checking.grounding.findings.legend import Legend
from hallu_core.checking.grounding.findings.references import Reference, find_references
from hallu_core.claims import Cue
from hallu_core.text.claims import Segment
from hallu_core.text.discourse import steering_end
from hallu_core.text.facts import switch_of
from hallu_core.text.framing import closed_up, without_framing
from hallu_core.text.markup import blanked, without_marks
from hallu_core.text.polar import statement_made, yes_or_no

# "**Headcount:** 6,300". Two capitals may be someone's name, unless the label is in bold.
_LABEL = re.compile(r"\*\*[^\d*:\n]{2,40}(?::\*\*|\*\*:)(?=.*\w)|[A-Z][a-z-]++(?: [a-z-]++){0,3}:(?= .*\w)")


@dataclass(frozen=True, slots=True)
class Phrasing:
    sentence: str
    #: As the answer has it, without marks, for a model to read.
    plain: str
    #: Where the segment's own words start in `sentence`, after a cell's labels; None if it is reworded.
    shift: int | None
    #: Where a column's label, the label before a colon or steering words stand in `sentence`. It is the
    #: answer's own way to sort things, and claims nothing.
    label: range
    #: It is a bare "No", so whatever refutes its question's statement bears it out.
    denies: bool
    citations: tuple[Citation, ...]
    references: tuple[Reference, ...]


def phrase(segment: Segment, question: str, index: SourceIndex, legend: Legend) -> Phrasing:
    found = find_references(segment.text, index, question)
    text = blanked(segment.text, [(each.start, each.end) for each in found if each.is_address])
    citations = tuple(find_citations(text, index, legend))
    references = tuple(
        reference
        for reference in found
        if not any(each.start < reference.end and reference.start < each.end for each in citations)
    )
    text = without_framing(without_marks(blanked(text, [(each.start, each.end) for each in citations])))
    if segment.cell:
        sentence, shift = _cell_sentence(segment, text)
        label = range(len(segment.row_label), shift or 0)
        return Phrasing(sentence, closed_up(sentence), shift, label, False, citations, references)
    answer = yes_or_no(segment.text)
    if answer is not None and (made := statement_made(question, answer)):
        return Phrasing(made, closed_up(text), None, range(0), not answer, citations, references)
    sentence, label = _unsteered(text, _label(segment.text, text))
    return Phrasing(sentence, closed_up(text), 0, label, False, citations, references)


def placed(cues: Sequence[Cue], segment: Segment, shift: int | None) -> tuple[Cue, ...]:
    """Stretches of a phrasing's sentence as stretches of the segment, where they are in it."""
    if shift is None:
        return ()
    moved = (Cue(max(cue.start - shift, 0), min(cue.end - shift, len(segment.text))) for cue in cues)
    return tuple(cue for cue in moved if cue.start < cue.end)


def _cell_sentence(segment: Segment, text: str) -> tuple[str, int | None]:
    assert segment.cell
    cell = segment.cell
    labels = " / ".join(filter(None, (segment.row_label, cell.column)))
    switch = switch_of("", "", cell.text)
    if switch and switch.truth is not None:
        return (labels if switch.truth else f"Not {labels}"), None
    opening = f"{labels} is " if labels else ""
    return opening + (text if cell.value == cell.text else cell.value), len(opening)


def _unsteered(text: str, label: range) -> tuple[str, range]:
    """Before a name the steering words stay, as a label, since its capital says less where it comes first."""
    end = steering_end(text, label.stop)
    if end == label.stop:
        return text, label
    if text[end:].lstrip()[0].isupper():
        return text, range(end)
    return blanked(text, [(label.stop, end)]), label


def _label(written: str, text: str) -> range:
    """In "Free parking: yes" the label is all that is claimed."""
    label = _LABEL.match(written)
    rest = text[label.end() :].strip(" .") if label else ""
    says_more = " " in rest or any(map(str.isdigit, rest))
    return range(label.end() if label and says_more else 0)
