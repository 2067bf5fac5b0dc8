import random
from datetime import UTC, datetime, timedelta

import pytest
from support.measured import column, measured, row, sound, tally_of

from hallu_core.errors import HalluError
from hallu_core.measuring.rows import tally as tally_module
from hallu_core.measuring.summary import summarise

MONDAY = datetime(2025, 3, 3, 9, tzinfo=UTC)
BANKING = [
    "account",
    "balance",
    "transfer",
    "interest",
    "loan",
    "card",
    "branch",
    "deposit",
    "fee",
    "statement",
]
GARDENS = ["soil", "seed", "compost", "prune", "frost", "tomato", "shade", "water", "root", "harvest"]


def dated(topics, each=12, step=timedelta(days=1)):
    generator = random.Random(0)
    return [
        row(response=" ".join(generator.sample(topic, 4)), timestamp=MONDAY + place * step)
        for place, topic in enumerate(topics)
        for _ in range(each)
    ]


def test_an_alert_starts_where_the_topic_changes_whatever_the_order_of_rows():
    report = measured(dated([BANKING] * 3 + [GARDENS] * 2)[::-1])["drift"]
    assert column(report.table("windows"), "Alert") == [None, False, False, True, True]
    assert "first in 2025-03-06" in report.summary


def test_no_change_no_alert():
    assert measured(dated([BANKING] * 5))["drift"].values["alerts"] == 0


@pytest.mark.parametrize(
    ("step", "steps", "window"),
    [(timedelta(hours=1), 4, "hour"), (timedelta(days=1), 30, "week"), (timedelta(days=7), 30, "month")],
)
def test_the_window_is_chosen_from_the_dates(step, steps, window):
    assert measured(dated([BANKING] * steps, 10, step))["drift"].settings["window"] == window


def test_small_windows_are_joined_and_no_row_is_lost():
    table = measured(dated([BANKING] * 7, each=2), window="day")["drift"].table("windows")
    assert [cells[:2] for cells in table.rows] == [
        ("2025-03-03 to 2025-03-05", 6),
        ("2025-03-06 to 2025-03-09", 8),
    ]


def test_one_window_cannot_drift():
    result = measured(dated([BANKING]))
    assert "drift" in [part.method for part in result.not_run]
    assert "Nothing could be measured" in result["rows"].advice[0]


def test_too_many_chosen_windows_are_refused():
    with pytest.raises(HalluError, match="Choose a longer one"):
        measured(dated([BANKING] * 121, each=1), window="day")


def test_a_large_file_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(tally_module, "DRIFT_SAMPLE", 30)
    report = measured(dated([BANKING, GARDENS], each=40))["drift"]
    assert report.values["alerts"] == 1
    assert column(report.table("windows"), "Rows") == [40, 40]
    assert "random 30 of the 80" in report.warnings[0]


@pytest.mark.deep
def test_the_deep_engine_compares_embeddings():
    report = sound(summarise(tally_of(dated([BANKING, BANKING, GARDENS], each=10), engine="deep")))["drift"]
    assert column(report.table("windows"), "Alert") == [None, False, True]
    assert "model_hash" in report.settings
