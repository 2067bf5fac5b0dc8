"""Reads one claim against the sources: its passages, what the rules find, and the signals for the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hallu_core.checking.grounding.engines.quick.signals import missing_words, read_signals, reading_signals
from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.evidence.passages import terms_of
from hallu_core.checking.grounding.findings.actions import action_findings, announces_retry, words_of_failure
from hallu_core.checking.grounding.findings.attribution import attribution_findings
from hallu_core.checking.grounding.findings.citations import citation_findings
from hallu_core.checking.grounding.findings.cited import Citation
from hallu_core.checking.grounding.findings.fields import field_findings
from hallu_core.checking.grounding.findings.figures import Figures, Worked, read_figures
from hallu_core.checking.grounding.findings.finding import Case, Finding
from hallu_core.checking.grounding.findings.legend import Legend
from hallu_core.checking.grounding.findings.names import name_findings
from hallu_core.checking.grounding.findings.overstatement import overstatement_findings
from hallu_core.checking.grounding.findings.polarity import polarity_findings
from hallu_core.checking.grounding.findings.quotes import Quote, find_quotes, quote_findings
from hallu_core.checking.grounding.findings.references import Reference, reference_findings
from hallu_core.checking.grounding.findings.schedule import schedule_findings
from hallu_core.checking.grounding.phrasing import Phrasing, phrase, placed
from hallu_core.claims import Cue
from hallu_core.text.claims import Segment
from hallu_core.text.discourse import steering_end
from hallu_core.text.quantities import agrees
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.words import Word, normalise, unwrap

_RULES = (
    action_findings,
    field_findings,
    schedule_findings,
    polarity_findings,
    overstatement_findings,
    name_findings,
)
_ANOTHER_VALUE = ("figure_differs", "figure_changed", "name_differs", "days_differ")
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
    #: The rows of tables that state its figures.
    rows: tuple[Passage, ...]
    #: The terms of its context.
    under: frozenset[str]
    question: Statement

    def in_segment(self, start: int, end: int) -> tuple[Cue, ...]:
        """A stretch of `statement` as a stretch of the segment, if it is one."""
        return placed((Cue(start, end),), self.segment, self.shift)

    @property
    def own_words(self) -> str:
        """`hypothesis` without the question that a bare answer follows."""
        return self.hypothesis.removeprefix(self.question.text).strip()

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
    legend = Legend(segments, index.documents, index.citable)
    figures: list[Figures] = []
    for segment in segments:
        if segment.skip:
            readings.append(None)
        else:
            phrasing = phrase(segment, asked.text, index, legend)
            readings.append(_read(segment, phrasing, index, asked, count, figures))
    return readings


def _read(
    segment: Segment,
    phrasing: Phrasing,
    index: SourceIndex,
    question: Statement,
    among: int,
    earlier: list[Figures],
) -> Reading:
    """Adds its figures to `earlier`, since a later claim may go on from them."""
    claim, shift = read_statement(phrasing.sentence), phrasing.shift
    reworded = shift is None and not segment.cell
    bare = bool(question.text) and among == 1 and (reworded or len(claim.content) <= _BARE)
    own = claim.terms | question.terms if bare and not reworded else claim.terms
    under = terms_of(segment.context) - own
    passages = index.search(own, _PASSAGES, hints=under | terms_of((segment.antecedent,)))
    asked = _NO_QUESTION if shift is None else question
    case = Case(claim, own | under, asked, index, passages, under, segment.context)
    figures = read_figures(case, earlier)
    earlier.append(figures)
    quotes = find_quotes(case, segment.text)
    findings = _content_findings(case, figures, segment, phrasing)
    missing = [word for word in missing_words(case) if word.start not in phrasing.label]
    if index.calls and (telling := words_of_failure(case)):
        missing = [word for word in missing if word.term not in telling]
    if index.calls and announces_retry(case):
        findings = [finding for finding in findings if finding.kind != "negation"]
    if phrasing.denies and any(finding.kind in _ANOTHER_VALUE for finding in findings):
        findings, missing = [], []
    findings += [*quote_findings(case, quotes), *citation_findings(case, phrasing.citations, quotes)]
    findings += reference_findings(phrasing.references)
    objection = bool(missing or figures.worked or findings)
    signals = read_signals(case, findings, missing)
    reading = Reading(
        segment=segment,
        hypothesis=f"{question.text} {phrasing.plain}" if bare else phrasing.plain,
        statement=claim,
        shift=shift,
        passages=tuple(case.passages),
        findings=tuple(sorted(findings, key=lambda finding: not finding.hard)),
        signals=signals,
        missing=tuple(missing),
        local=index.long_prose,
        copied=not objection and _is_copied(case),
        citations=phrasing.citations,
        quotes=tuple(quotes),
        references=phrasing.references,
        among=among,
        worked=figures.worked,
        rows=figures.rows,
        under=under,
        question=question,
    )
    signals |= reading_signals(reading)
    return reading


def _content_findings(case: Case, figures: Figures, segment: Segment, phrasing: Phrasing) -> list[Finding]:
    findings = [*figures.findings, *(finding for rule in _RULES for finding in rule(case))]
    if not any(finding.kind.startswith("name") for finding in findings):
        findings += attribution_findings(case)
    if findings and not case.under and _is_verbatim(case):
        return []
    kept = [finding for finding in findings if not _is_wording(finding, segment, phrasing)]
    return [replace(each, cues=placed(each.cues, segment, phrasing.shift)) for each in kept]


def _is_wording(finding: Finding, segment: Segment, phrasing: Phrasing) -> bool:
    """Whether it only objects to how a label is worded. A column's label may name a yes-or-no field."""
    if segment.cell and finding.kind == "name_missing" and finding.evidence is None:
        # A cell opens with a capital, as a sentence does.
        first = finding.cues[0]
        if first.start == phrasing.shift and " " not in phrasing.sentence[first.start : first.end]:
            return True
    if not any(cue.start in phrasing.label for cue in finding.cues[:1]):
        return False
    if segment.cell:
        return not finding.kind.startswith("field")
    return finding.kind == "name_missing" and not finding.hard


def _is_verbatim(case: Case) -> bool:
    """Whether the claim is a whole sentence of a source, which no other sentence there can then refute."""
    held = [passage for passage in case.passages if case.claim.terms <= passage.terms]
    return any(_bare(passage.sentence) == _bare(case.claim.text) for passage in held)


def _bare(text: str) -> str:
    return normalise(text[steering_end(text) :]).strip(" .,!\"'()")


def _is_copied(case: Case) -> bool:
    claim = case.claim
    run = _run(claim)
    for passage in case.passages[:3]:
        if not case.content <= passage.terms:
            continue
        stated = passage.statement
        figures = all(any(agrees(mine, theirs) for theirs in stated.quantities) for mine in claim.quantities)
        if (
            figures
            and run in _run(stated)
            and _negations(claim) == _negations(stated, case.content)
            and (claim.content or claim.quantities)
        ):
            return True
    return False


def _negations(statement: Statement, about: frozenset[str] | None = None) -> int:
    """How many of its clauses are negated; only of those with any of these terms, if given."""
    clauses = statement.clauses if statement.negatable else []
    return sum(each.negated and (about is None or not about.isdisjoint(each.terms)) for each in clauses)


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
