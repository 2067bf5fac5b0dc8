"""Reads one claim against the sources: its passages, what the rules find, and the signals for the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hallu_core.checking.grounding.engines.quick.signals import Place, missing_words, read_signals
from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.evidence.passages import terms_of
from hallu_core.checking.grounding.findings.citations import Citation, citation_findings, find_citations
from hallu_core.checking.grounding.findings.fields import field_findings
from hallu_core.checking.grounding.findings.figures import Figures, Worked, read_figures
from hallu_core.checking.grounding.findings.finding import Case, Finding
from hallu_core.checking.grounding.findings.names import name_findings
from hallu_core.checking.grounding.findings.polarity import polarity_findings
from hallu_core.checking.grounding.findings.quotes import Quote, find_quotes, quote_findings
from hallu_core.checking.grounding.findings.references import Reference, find_references, reference_findings
from hallu_core.checking.grounding.findings.schedule import schedule_findings
from hallu_core.claims import Cue
from hallu_core.text.claims import Segment, yes_or_no
from hallu_core.text.facts import switch_of
from hallu_core.text.framing import closed_up, without_framing
from hallu_core.text.markup import blanked, without_marks
from hallu_core.text.quantities import agrees
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.words import Word, normalise, unwrap

_RULES = (field_findings, schedule_findings, polarity_findings, name_findings)
_NO_QUESTION = read_statement("")
_PASSAGES = 6
# A claim of so few content words is a bare answer, and is looked up together with its question.
_BARE = 3


@dataclass(frozen=True, slots=True)
class Reading:
    segment: Segment
    #: The claim as a plain sentence, without Markdown or citation marks. A bare answer follows its question.
    hypothesis: str
    statement: Statement
    #: Where the segment's own words start in `statement`, after a cell's labels; None if it is reworded.
    shift: int | None
    #: The best first.
    passages: tuple[Passage, ...]
    findings: tuple[Finding, ...]
    signals: Mapping[str, float]
    #: Its content words that no source has. Their offsets are into `statement`.
    missing: tuple[Word, ...]
    #: The sources are long, so `missing` also holds words that stand only far from the best passages.
    local: bool
    #: A source says the same words in the same order, and no rule objects. Such a claim is never flagged.
    copied: bool
    citations: tuple[Citation, ...]
    quotes: tuple[Quote, ...]
    references: tuple[Reference, ...]
    #: How many claims its answer has.
    among: int
    #: Its figures that follow from the sources' by a sum.
    worked: tuple[Worked, ...]
    #: The terms of its context.
    under: frozenset[str]
    question: Statement

    def in_segment(self, start: int, end: int) -> tuple[Cue, ...]:
        """A stretch of `statement` as a stretch of the segment, if it is one."""
        return _placed((Cue(start, end),), self.segment, self.shift)

    @property
    def cited(self) -> tuple[int, ...]:
        return tuple(sorted({number for citation in self.citations for number in citation.sources}))

    @property
    def hard(self) -> bool:
        return any(finding.hard for finding in self.findings)


def read_claims(
    segments: Sequence[Segment], index: SourceIndex, question: str | None
) -> list[Reading | None]:
    """A reading for each claim, and None for each segment that is skipped."""
    asked = read_statement(unwrap(question or ""))
    count = sum(segment.skip is None for segment in segments)
    readings: list[Reading | None] = []
    figures: list[Figures] = []
    for segment in segments:
        readings.append(
            None if segment.skip else _read(segment, index, asked, Place(len(figures), count), figures)
        )
    return readings


def _read(
    segment: Segment, index: SourceIndex, question: Statement, place: Place, earlier: list[Figures]
) -> Reading:
    """Adds its figures to `earlier`, since a later claim may go on from them."""
    references = find_references(segment.text, index)
    text = blanked(segment.text, [(each.start, each.end) for each in references])
    citations = find_citations(text, index)
    text = without_framing(without_marks(blanked(text, [(each.start, each.end) for each in citations])))
    sentence, shift = _as_sentence(segment, text, question)
    claim = read_statement(sentence)
    bare = bool(question.text) and place.among == 1 and len(claim.content) <= _BARE
    own = claim.terms | question.terms if bare else claim.terms
    under = terms_of(segment.context) - own
    passages = index.search(own, _PASSAGES, hints=under | terms_of((segment.antecedent,)))
    case = Case(claim, own | under, _NO_QUESTION if shift is None else question, index, passages, under)
    figures = read_figures(case, earlier)
    earlier.append(figures)
    quotes = find_quotes(case, segment.text)
    findings = _content_findings(case, figures, segment, shift)
    findings += [*quote_findings(case, quotes), *citation_findings(case, citations, quotes)]
    findings += reference_findings(references)
    # A column's label is the answer's own way to sort things, and claims nothing.
    missing = [word for word in missing_words(case) if not _in_column(word.start, segment, shift)]
    hypothesis = closed_up(sentence if segment.cell else text)
    objection = bool(missing or figures.worked) or any(finding.hard for finding in findings)
    return Reading(
        segment=segment,
        hypothesis=f"{question.text} {hypothesis}" if bare else hypothesis,
        statement=claim,
        shift=shift,
        passages=tuple(case.passages),
        findings=tuple(sorted(findings, key=lambda finding: not finding.hard)),
        signals=read_signals(case, findings, missing, place),
        missing=tuple(missing),
        local=index.long_prose,
        copied=not objection and _is_copied(case),
        citations=tuple(citations),
        quotes=tuple(quotes),
        references=tuple(references),
        among=place.among,
        worked=figures.worked,
        under=under,
        question=question,
    )


def _content_findings(case: Case, figures: Figures, segment: Segment, shift: int | None) -> list[Finding]:
    findings = [*figures.findings, *(finding for rule in _RULES for finding in rule(case))]
    if findings and not case.under and _is_verbatim(case):
        return []
    if shift == 0:
        return findings
    # A switch is named by its column, and any other fault found there is only a label's wording.
    kept = [
        each
        for each in findings
        if each.kind.startswith("field")
        or not any(_in_column(cue.start, segment, shift) for cue in each.cues[:1])
    ]
    return [replace(each, cues=_placed(each.cues, segment, shift)) for each in kept]


def _as_sentence(segment: Segment, text: str, question: Statement) -> tuple[str, int | None]:
    """A cell is read after its labels, and a bare "Yes." or "No." as its question's statement."""
    if cell := segment.cell:
        labels = " / ".join(filter(None, (segment.row_label, cell.column)))
        switch = switch_of("", "", cell.text)
        if switch and switch.truth is not None:
            return (labels if switch.truth else f"Not {labels}"), None
        opening = f"{labels} is " if labels else ""
        return opening + (text if cell.value == cell.text else cell.value), len(opening)
    answer = yes_or_no(segment.text)
    if answer is None or not question.words:
        return text, 0
    return (question.text if answer else f"Not {question.text[0].lower()}{question.text[1:]}"), None


def _in_column(offset: int, segment: Segment, shift: int | None) -> bool:
    return segment.cell is not None and len(segment.row_label) <= offset < (shift or 0)


def _placed(cues: Sequence[Cue], segment: Segment, shift: int | None) -> tuple[Cue, ...]:
    if shift is None:
        return ()
    moved = (Cue(max(cue.start - shift, 0), min(cue.end - shift, len(segment.text))) for cue in cues)
    return tuple(cue for cue in moved if cue.start < cue.end)


def _is_verbatim(case: Case) -> bool:
    """Whether the claim is a whole sentence of a source, which no other sentence there can then refute."""
    held = [passage for passage in case.passages if case.claim.terms <= passage.terms]
    return any(_bare(passage.sentence) == _bare(case.claim.text) for passage in held)


def _bare(text: str) -> str:
    return normalise(text).strip(" .,!\"'()")


def _is_copied(case: Case) -> bool:
    claim = case.claim
    run = _run(claim)
    for passage in case.passages[:3]:
        if not case.content <= passage.terms:
            continue
        stated = passage.statement
        figures = all(any(agrees(mine, theirs) for theirs in stated.quantities) for mine in claim.quantities)
        if figures and run in _run(stated) and (claim.content or claim.quantities):
            return True
    return False


def _run(statement: Statement) -> str:
    """Its content words in order. "By" stays, since a passive exchanges the parties."""
    content = {word.start for word in statement.content}
    return (
        "".join(
            f" {word.term or word.form}"
            for word in statement.words
            if word.start in content or word.form == "by"
        )
        + " "
    )
