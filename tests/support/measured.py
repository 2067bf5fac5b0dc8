"""Rows and tallies for the tests of measuring. Made-up results keep the checker's accuracy out."""

import json

from support.replay import assert_replays

from hallu_core.claims import Claim
from hallu_core.hosts.parallel import score_rows
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.measuring.rows.tally import Tally
from hallu_core.measuring.summary import summarise
from hallu_core.rows import Row

SOURCE = "The bridge at Varna opened in 1932. It is 503 metres long. Eight lanes of traffic cross it."
SOUND = "The bridge at Varna opened in 1932."
UNSOUND = "The bridge at Varna opened in 1987."
REFUSAL = "I don't know."


def row(id="r", **fields):
    return Row(id, f"place of {id}", **fields)


def checked(flagged, claims=1, severity="major", risk=None, verdict="not_found", **fields):
    """A scored answer of `claims` claims of ten characters, of which the first `flagged` are flagged."""
    made = tuple(
        Claim(10 * n, 10 * n + 10, "0123456789", verdict, 0.9, severity=severity, error_type="unfaithful")
        if n < flagged
        else Claim(10 * n, 10 * n + 10, "0123456789", "supported", 0.1)
        for n in range(claims)
    )
    risk = risk or (0.9 if flagged else 0.1)
    return ScoredRow(row(response="0123456789" * claims, **fields), "scored", risk, bool(flagged), made)


def stated(confidence, correct, **fields):
    return ScoredRow(row(confidence=confidence, correct=correct, **fields), "no_source")


def graded(grade, **fields):
    return ScoredRow(row(**fields), "abstained" if grade == "abstained" else "no_source", grade=grade)


def tally_of(rows, **settings):
    """A `Row` is scored by the real checker; a `ScoredRow` is taken as it is."""
    tally = Tally(**settings)
    for one in rows:
        tally.add(one if isinstance(one, ScoredRow) else next(score_rows([one], tally.engine, jobs=1)))
    return tally


def sound(result):
    """The result, once its steps replay, its JSON has no NaN and its charts find their columns."""
    for report in json.loads(result.to_json())["reports"].values():
        assert_replays(report)
    for report in result.reports.values():
        for table in report.tables:
            assert all(len(cells) == len(table.columns) for cells in table.rows), table.id
        for chart in report.charts:
            assert {chart.x, *chart.y} <= {column.name for column in report.table(chart.table).columns}
    return result


def measured(rows, labels=None, **options):
    return sound(summarise(tally_of(rows), MeasureOptions(**options), labels or {}))


def column(table, name):
    place = [one.name for one in table.columns].index(name)
    return [cells[place] for cells in table.rows]
