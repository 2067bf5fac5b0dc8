"""The tables of the report on an answer against its sources."""

from collections import Counter
from collections.abc import Sequence

from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.report.coverage import support_from
from hallu_core.claims import Claim
from hallu_core.report import Cell, Column, Table
from hallu_core.trace import stable

Checked = Sequence[tuple[Claim, Reading]]


def grounding_tables(
    grounding: Grounding, checked: Checked, index: SourceIndex, reflected: Sequence[Passage]
) -> tuple[Table, ...]:
    """Those that have something to show."""
    tables = (
        _look_up(checked),
        _contradictions(grounding),
        _quotes(checked, index),
        _citations(checked),
        # No one message of a conversation is meant to bear all of it out.
        _by_source(() if grounding.messages else checked, index, reflected),
    )
    return tuple(table for table in tables if table.rows)


def _look_up(checked: Checked) -> Table:
    rows = [
        (reference.text, reference.kind)
        for _, reading in checked
        for reference in reading.references
        if not reference.in_sources
    ]
    note = "These are not in the sources. Hallu has not looked them up, so they may or may not exist."
    return Table(
        "look_up", "Look these up", (Column("Reference"), Column("Kind")), tuple(dict.fromkeys(rows)), note
    )


def _contradictions(grounding: Grounding) -> Table:
    rows = tuple((grounding.claims[a].text, grounding.claims[b].text) for a, b in grounding.contradictions)
    return Table(
        "contradictions", "Where the answer contradicts itself", (Column("It says"), Column("And also")), rows
    )


def _quotes(checked: Checked, index: SourceIndex) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for _, reading in checked:
        for quote in reading.quotes:
            names = ", ".join(index.documents[number - 1].name for number in quote.sources)
            rows.append((quote.text, names or "Not found in the sources", " … ".join(quote.skipped)))
    columns = (Column("Quotation"), Column("Found in"), Column("Words it skips"))
    return Table("quotes", "Quotations", columns, tuple(rows))


def _citations(checked: Checked) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for claim, reading in checked:
        faults = [finding.reason for finding in reading.findings if finding.kind == "citation"]
        outcome = "The claim is flagged." if claim.flagged else "No fault found."
        if all(each.kind == "passed over" for each in reading.citations):
            outcome = "Not checked: it names no source or page that was given."
        if reading.citations:
            rows.append(
                (
                    ", ".join(each.written for each in reading.citations),
                    claim.text,
                    " ".join(faults) or outcome,
                )
            )
    return Table(
        "citations", "Citations", (Column("Citation"), Column("Claim"), Column("Outcome")), tuple(rows)
    )


def _by_source(checked: Checked, index: SourceIndex, reflected: Sequence[Passage]) -> Table:
    statements = Counter(passage.source for passage in index.passages)
    used = Counter(passage.source for passage in reflected)
    main = Counter(
        claim.evidence[0].source for claim, _ in checked if claim.verdict == "supported" and claim.evidence
    )
    rows = tuple(
        (
            f"{number}. {document.name}",
            main[number],
            stable(support_from(number, checked, index)),
            stable(used[number] / statements[number]) if statements[number] else None,
        )
        for number, document in enumerate(index.documents, 1)
        if checked and len(index.documents) > 1
    )
    columns = (
        Column("Source"),
        Column("Claims it supports best", "count"),
        Column("Grounding score", "share"),
        Column("Coverage", "share"),
    )
    note = "Here each claim’s support is scaled by how much of its wording the source holds."
    return Table("by_source", "By source", columns, rows, note)
