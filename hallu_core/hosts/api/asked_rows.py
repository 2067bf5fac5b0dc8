"""The user's own model for many rows: it draws samples before a row is scored, and judges it afterwards.

The calls are made in this process, whichever workers score the rows.
"""

from dataclasses import replace

from hallu_core.checking.asked.judge import judge_claims
from hallu_core.checking.asked.sampling import draw_samples
from hallu_core.errors import HalluError
from hallu_core.hosts.api.asking import Asker
from hallu_core.hosts.drivers import run
from hallu_core.measuring.rows.scoring import ScoredRow, sources_of
from hallu_core.report import Result
from hallu_core.rows import Row

_JUDGED = (
    "Doubtful claims were put to your model, and the rates count its verdicts. A claim that it gave no "
    "verdict on counts as flagged. Each row’s risk, and the published accuracy, are the engine’s alone."
)


def require_row_tasks(asker: Asker | None) -> None:
    if asker and "verification" in asker.tasks.named:
        message = "A chain of verification is for one answer. For many rows, choose judge or samples."
        raise HalluError(message, "ask_for")


def with_samples(row: Row, asker: Asker | None) -> Row:
    if asker is None or row.error or row.samples or not row.response:
        return row
    has_sources = any(source.strip() for source in row.sources) or bool(row.turn and row.turn.sourced)
    if not (row.question and row.question.strip() and asker.tasks.wants("samples", has_sources)):
        return row
    return replace(row, samples=run(draw_samples(row.question, asker.tasks.samples), ask=asker.model))


def judged(scored: ScoredRow, asker: Asker | None) -> ScoredRow:
    if asker is None or scored.status != "scored" or not asker.tasks.wants("judge", has_sources=True):
        return scored
    sources = sources_of(scored.row)
    claims = run(judge_claims(scored.claims, sources, scored.row.question), ask=asker.model)
    return replace(scored, claims=claims, flagged=any(claim.flagged for claim in claims))


def with_calls(result: Result, asker: Asker | None) -> Result:
    if asker is None:
        return result
    judging = asker.tasks.wants("judge", has_sources=True) and "hallucination" in result.reports
    notices = (*result.notices, _JUDGED) if judging else result.notices
    return replace(result, reports={**result.reports, "calls": asker.model.report()}, notices=notices)
