"""Reads one claim against the sources: its passages, what the rules find, and the signals for the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hallu_core.checking.grounding.engines.quick.signals import Place, missing_words, read_signals
from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.findings.citations import Citation, citation_findings, find_citations
from hallu_core.checking.grounding.findings.fields import field_findings
from hallu_core.checking.grounding.findings.figures import figure_findings
from hallu_core.checking.grounding.findings.finding import Case, Finding
from hallu_core.checking.grounding.findings.names import name_findings
from hallu_core.checking.grounding.findings.polarity import polarity_findings
from hallu_core.checking.grounding.findings.quotes import Quote, find_quotes, quote_findings
from hallu_core.checking.grounding.findings.references import Reference, find_references, reference_findings
from hallu_core.checking.grounding.findings.schedule import schedule_findings
from hallu_core.text.claims import Segment, yes_or_no
from hallu_core.text.framing import closed_up, without_framing
from hallu_core.text.markup import blanked, table_cells, without_marks
from hallu_core.text.quantities import agrees
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.tables import table_fact
from hallu_core.text.words import Word, normalise, unwrap

_RULES = (field_findings, figure_findings, schedule_findings, polarity_findings, name_findings)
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
    #: The statement is in the answer's own words, so its offsets are the segment's.
    placed: bool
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
    number = 0
    for segment in segments:
        readings.append(None if segment.skip else _read(segment, index, asked, Place(number, count)))
        number += segment.skip is None
    return readings


def _read(segment: Segment, index: SourceIndex, question: Statement, place: Place) -> Reading:
    references = find_references(segment.text, index)
    text = blanked(segment.text, [(each.start, each.end) for each in references])
    citations = find_citations(text, index)
    text = without_framing(without_marks(blanked(text, [(each.start, each.end) for each in citations])))
    reworded = _reworded(segment, question)
    claim = read_statement(reworded or text)
    bare = bool(question.text) and place.among == 1 and len(claim.content) <= _BARE
    topic = claim.terms | question.terms if bare else claim.terms
    case = Case(claim, topic, _NO_QUESTION if reworded else question, index, index.search(topic, _PASSAGES))
    quotes = find_quotes(case, segment.text)
    findings = _content_findings(case, placed=not reworded)
    findings += [*quote_findings(case, quotes), *citation_findings(case, citations, quotes)]
    findings += reference_findings(references)
    missing = missing_words(case)
    hypothesis = closed_up(claim.text if segment.header else text)
    return Reading(
        segment=segment,
        hypothesis=f"{question.text} {hypothesis}" if bare else hypothesis,
        statement=claim,
        placed=not reworded,
        passages=tuple(case.passages),
        findings=tuple(sorted(findings, key=lambda finding: not finding.hard)),
        signals=read_signals(case, findings, missing, place),
        missing=tuple(missing),
        local=index.long_prose,
        copied=not missing and not any(finding.hard for finding in findings) and _is_copied(case),
        citations=tuple(citations),
        quotes=tuple(quotes),
        references=tuple(references),
        among=place.among,
    )


def _content_findings(case: Case, placed: bool) -> list[Finding]:
    findings = [finding for rule in _RULES for finding in rule(case)]
    if findings and _is_verbatim(case):
        return []
    return findings if placed else [replace(finding, cues=()) for finding in findings]


def _reworded(segment: Segment, question: Statement) -> str | None:
    """A table's row is read with its header, and a bare "Yes." or "No." as its question's statement."""
    if segment.header:
        return table_fact(segment.text, segment.header, table_cells(segment.text)).sentence
    answer = yes_or_no(segment.text)
    if answer is None or not question.words:
        return None
    return question.text if answer else f"Not {question.text[0].lower()}{question.text[1:]}"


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
