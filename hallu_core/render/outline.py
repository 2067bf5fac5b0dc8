"""What a written result says and in which order, as blocks that the terminal, Markdown and wikitext draw.

Blocks hold raw text: each format escapes all of it, ours and the user's alike. Charts are not drawn; the
numbers behind them appear as tables.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from hallu_core.claims import Claim
from hallu_core.render.numbers import show, show_exactly
from hallu_core.render.wording import (
    claim_readings,
    claim_reasons,
    figures_shown,
    kind_of,
    place_of,
    proof_lines,
    signature_line,
    standing_of,
)
from hallu_core.report import Report, Result, Step, Table, Tone


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    #: 1 for a report, 2 for a part of one.
    level: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    #: Opening words, set in bold.
    lead: str = ""
    tone: Tone = "neutral"


@dataclass(frozen=True, slots=True)
class Items:
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    #: For each column, whether it holds numbers and so is aligned right.
    numeric: tuple[bool, ...]


Block = Heading | Paragraph | Items | Grid

#: A cell of more characters than this is a sentence.
_SENTENCE = 60
_EXAMPLES_SHOWN = 10
#: With this many reports the first screen no longer shows them all.
_MANY_REPORTS = 4


def outline(result: Result, prove: bool) -> Iterator[Block]:
    """With `prove`, the whole record; without, what a reader acts on."""
    if result.question:
        yield Paragraph(result.question, "Question:")
    if len(result.reports) >= _MANY_REPORTS:
        yield from _listed("In short", tuple(map(_in_short, result.reports.values())), level=1)
    for report in result.reports.values():
        yield from _report(report, prove)
    yield from _listed("Notices", result.notices, level=1)
    inputs = (f"{i.name}, SHA-256 {i.sha256}" if i.sha256 else i.name for i in result.inputs)
    yield from _listed("Inputs", tuple(inputs), level=1)
    alike = groupby(result.not_run, key=lambda item: item.needs)
    wants = (f"{', '.join(item.title for item in items)}: {needs}" for needs, items in alike)
    yield from _listed("Not run", tuple(wants), level=1)


def _in_short(report: Report) -> str:
    return f"{report.title}. {report.summary}"


def _report(report: Report, prove: bool) -> Iterator[Block]:
    yield Heading(report.title, 1)
    yield Paragraph(report.summary)
    yield from _figures(report)
    for warning in report.warnings:
        yield Paragraph(warning, "Warning:", "caution")
    yield from _listed("What to do", report.advice)
    yield from _claims(report, prove)
    for table in report.tables:
        if not _is_proof(table, report):
            yield from _table(table if prove else _shortened(table))
    yield from _listed("Limits", report.caveats)
    if prove:
        yield from _proof(report)
    yield Paragraph(signature_line(report), "Signature:")


def _listed(title: str, lines: tuple[str, ...], level: int = 2) -> Iterator[Block]:
    if lines:
        yield Heading(title, level)
        yield Items(lines)


def _figures(report: Report) -> Iterator[Block]:
    headline, *others = figures_shown(report)
    about = [kind_of(report)]
    if engine := report.settings.get("engine"):
        about.append(f"{engine} engine")
    if report.higher_is_worse is not None:
        about.append("higher is worse" if report.higher_is_worse else "higher is better")
    lead = _figure(*headline) + (f", {report.band}" if report.band else "")
    yield Paragraph(f"{'; '.join(about)}.", f"{lead}.", report.tone)
    if others:
        yield Items(tuple(_figure(*figure) for figure in others))


def _figure(step: Step, footnote: str) -> str:
    return f"{step.label}: {show(step.value, step.unit, step.exact)}" + (f" ({footnote})" if footnote else "")


def _claims(report: Report, every: bool) -> Iterator[Block]:
    numbered = enumerate(report.claims, 1)
    shown = [(number, claim) for number, claim in numbered if every or claim.noteworthy]
    if shown:
        yield Heading("Claims" if every else "Claims to look at", 2)
    for number, claim in shown:
        standing = standing_of(claim, report)
        whose = "the user’s verdict" if claim.overruled_from else "confirmed by the user"
        lead = f"{number}. {standing.words}{f' ({whose})' if claim.ruled else ''}:"
        yield Paragraph(f"“{claim.text.strip()}”", lead, standing.tone)
        if details := tuple(_details(claim, report)):
            yield Items(details)


def _details(claim: Claim, report: Report) -> Iterator[str]:
    if claim.context:
        yield f"Read under: {claim.context}"
    yield from claim_reasons(claim)
    if faults := _words_at_fault(claim):
        yield f"Words at fault: {faults}"
    yield from (f"Working: {line}" for line in claim.working)
    for passage in claim.evidence:
        under = f" ({passage.context})" if passage.context else ""
        yield f"{place_of(passage)}{under}: “{passage.text.strip()}”"
    # A report with no engine holds an outside critic's verdicts, whose risks are in its table.
    if claim.risk is not None and "engine" in report.settings:
        yield claim_readings(claim)
    if claim.note:
        yield f"The reviewer’s note: {claim.note}"


def _words_at_fault(claim: Claim) -> str:
    """Those that no reason has quoted already."""
    cues = claim.cues if claim.flagged or claim.worth_a_look else ()
    words = (claim.text[max(cue.start - claim.start, 0) : cue.end - claim.start] for cue in cues)
    reasons = " ".join(claim.reasons)
    return ", ".join(f"“{each}”" for each in words if each and each not in reasons)


def _is_proof(table: Table, report: Report) -> bool:
    """The points of a scale, a curve or a heat map are for drawing: as text they would bury the finding."""
    return table.proof or any(
        chart.table == table.id and chart.kind in ("gauge", "lines", "heat") for chart in report.charts
    )


def _shortened(table: Table) -> Table:
    """A long list of sentences or of the file's rows would bury the finding."""
    wordy = any(isinstance(cell, str) and len(cell) > _SENTENCE for row in table.rows for cell in row)
    by_id = any(column.name == "Id" for column in table.columns)
    if len(table.rows) <= _EXAMPLES_SHOWN or not (wordy or by_id):
        return table
    cut = f"{_EXAMPLES_SHOWN} are shown here, and all {len(table.rows):,} with --prove."
    return replace(table, rows=table.rows[:_EXAMPLES_SHOWN], note=f"{table.note or ''} {cut}")


def _table(table: Table) -> Iterator[Block]:
    if not table.rows:
        return
    yield Heading(table.title, 2)
    yield Grid(
        tuple(column.name for column in table.columns),
        tuple(
            tuple(
                "" if cell is None and of.unit == "text" else show(cell, of.unit, of.exact)
                for cell, of in cells
            )
            for cells in (zip(row, table.columns, strict=True) for row in table.rows)
        ),
        tuple(column.unit != "text" for column in table.columns),
    )
    if table.note:
        yield Paragraph(table.note)


def _proof(report: Report) -> Iterator[Block]:
    yield Heading("Prove it", 2)
    yield Grid(("Step", "How", "Value"), tuple(proof_lines(report)), (False, False, True))
    for number, claim in enumerate(report.claims, 1):
        yield from (Paragraph(line, f"Claim {number}, working:") for line in claim.working)
        if claim.terms:
            yield Paragraph(
                "its risk is the logistic function of the sum of these products.", f"Claim {number}:"
            )
            rows = tuple(
                (term.label, *map(show_exactly, (term.value, term.weight, term.value * term.weight)))
                for term in claim.terms
            )
            yield Grid(("Signal", "Value", "Weight", "Product"), rows, (False, True, True, True))
    for table in report.tables:
        if _is_proof(table, report):
            yield from _table(table)
