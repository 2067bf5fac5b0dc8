"""The Prove it panel: every step, the terms of each claim's risk, and the report's signature."""

import math

from markupsafe import Markup

from hallu_core.claims import Claim
from hallu_core.render.html.markup import Medium, folded, h
from hallu_core.render.html.tables import table_html
from hallu_core.render.numbers import show
from hallu_core.render.wording import proof_lines, signature_line
from hallu_core.report import Cell, Column, Report, Table

_STEP_COLUMNS = (Column("Step"), Column("How"), Column("Value", "number"))
_TERM_COLUMNS = (
    Column("Term"),
    Column("Value", "number"),
    Column("Weight", "number"),
    Column("Adds", "number"),
)


def proof_html(report: Report, medium: Medium) -> Markup:
    steps = Table(
        "steps", "Every step, as it was computed", _STEP_COLUMNS, tuple(proof_lines(report)), proof=True
    )
    drawn = {chart.table for chart in report.charts if chart.kind != "gauge"}
    body = [
        table_html(steps),
        _working(report),
        [_terms(claim) for claim in report.claims if claim.terms],
        [table_html(table) for table in report.tables if table.proof and table.id not in drawn],
        h("p", f"Signature: {signature_line(report)}", class_="note"),
    ]
    return folded("Prove it", body, class_="proof", data_testid="prove-it" if medium == "page" else None)


def _working(report: Report) -> Markup | None:
    rows = tuple((claim.text, line) for claim in report.claims for line in claim.working)
    table = Table("working", "The sums behind its figures", (Column("Claim"), Column("Working")), rows)
    return table_html(table) if rows else None


def _terms(claim: Claim) -> Markup:
    total = math.fsum(term.value * term.weight for term in claim.terms)
    rows: list[tuple[Cell, ...]] = [(t.label, t.value, t.weight, t.value * t.weight) for t in claim.terms]
    note = (
        f"The terms add up to {show(total)}. The risk is 1 ÷ (1 + exp(−sum)) = {show(claim.risk)}. "
        "The weights were fitted on labelled data."
    )
    table = table_html(Table("terms", "Terms of the risk", _TERM_COLUMNS, tuple(rows), note, proof=True))
    return folded([f"Risk {show(claim.risk, 'share')}: ", h("bdi", claim.text)], table, class_="terms")
