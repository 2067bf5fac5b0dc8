"""Scales and the order of day and month are decided for a whole column."""

from datetime import UTC, datetime

import pytest
from support.tables import as_csv, guess_for, rows_of

from hallu_core.errors import HalluError


def column(name, *cells):
    return as_csv([["response", name], *(["a", cell] for cell in cells)])


def read(name, *cells, **overrides):
    field = name.split()[0]
    return [
        "bad" if row.bad_cells else getattr(row, field) for row in rows_of(column(name, *cells), **overrides)
    ]


@pytest.mark.parametrize(
    ("cells", "shares"),
    [
        (
            ["0.85", "1", "0", ".5", "8.5E-01", "0,25", "'0.5", " 12,5\u00a0% "],
            [0.85, 1, 0, 0.5, 0.85, 0.25, 0.5, 0.125],
        ),
        (["1", "0.5", "4", "7", "85", "100"], [0.01, 0.005, 0.04, 0.07, 0.85, 1]),
        (["85", "90", "15", "0.85", "0.9", "1"], [0.85, 0.9, 0.15, "bad", "bad", "bad"]),
        (["1", "85"], [0.01, 0.85]),
        (["0.9", "0.8", "85"], [0.9, 0.8, "bad"]),
        (["0.9", "1.7"], [0.9, "bad"]),
        (["90", "80", "0.85"], [0.9, 0.8, "bad"]),
        (["90", "150", "-5", "inf", "1e999"], [0.9, "bad", "bad", "bad", "bad"]),
        (["0.5", "", "N/A", "NaN", "#N/A"], [0.5, None, None, None, None]),
    ],
)
def test_confidence(cells, shares):
    assert read("confidence", *cells) == shares


def test_the_scale_is_decided_by_the_whole_column_not_its_start():
    assert read("confidence", *["1"] * 2000, "85")[0] == 0.01


def test_a_small_scale_is_asked_for_unless_the_header_says_it():
    with pytest.raises(HalluError, match="7 at line 2 could be out of 5, 10 or 100"):
        read("confidence", "7", "9")
    assert read("confidence", "7", "9", confidence_scale="10") == [0.7, 0.9]
    assert read("confidence (%)", "7", "9") == [0.07, 0.09]


def test_a_column_that_is_left_unread_is_shown_by_a_value_that_does_not_fit():
    [notice] = guess_for(column("hallucination", "0", "1", "0.5")).notices
    assert "values such as “0.5”" in notice


def test_labels():
    assert read("correct", "yes", "TRUE", "1", "1.0", "Y", "Correct", "oui") == [True] * 7
    assert read("hallucinated", "No", "false", "0", "factual", "", "0.4") == [False] * 4 + [None, "bad"]
    assert read("severity", "Major", "none", "awful") == ["major", None, "bad"]


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-14T21:30:00Z",
        "2025-03-14 22:30:00.000+01:00",
        "2025-03-14 21:30:00 UTC",
        "2025/03/14 21:30",
        "2025年3月14日 21:30",
        "14/03/2025 21:30",
        "3/14/25 9:30 PM",
        "3/14/2025, 9:30:00\u202fp.m.",
        "14.03.2025 21:30",
        "14-Mar-25 21:30",
        "Friday, March 14th, 2025 at 9:30pm",
        "Fri, 14 Mar 2025 16:30:00 -0500",
        "Fri Mar 14 21:30:00 UTC 2025",
        "Fri Mar 14 2025 22:30:00 GMT+0100 (Central European Standard Time)",
        "14. März 2025 21:30",
        "14 de marzo de 2025 21:30",
        "1741987800",
        "1741987800000",
        "45730.8958333",
    ],
)
def test_a_moment_in_any_spelling(text):
    assert read("timestamp", text) == [datetime(2025, 3, 14, 21, 30, tzinfo=UTC)]


@pytest.mark.parametrize(
    ("cells", "month"),
    [
        (["03/04/2025", "25/04/2025"], 4),
        (["03/04/2025", "04/25/2025"], 3),
        (["03.04.2025"], 4),
        (["4/4/2025"], 4),
        (["20250403"], 4),
    ],
)
def test_one_date_settles_the_order_for_its_column(cells, month):
    assert read("timestamp", *cells)[0].month == month


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["03/04/2025", "05/04/2025"], "03/04/2025 at line 2 could have the day or the month first"),
        (
            ["25/04/2025", "04/26/2025"],
            "25/04/2025 at line 2 is day-first but 04/26/2025 at line 3 is month-first",
        ),
    ],
)
def test_an_order_that_the_column_does_not_settle_is_asked_for(cells, cause):
    question = guess_for(column("timestamp", *cells)).question
    assert cause in question.message
    day_first, _, left_out = (overrides for _, overrides in question.choices)
    assert read("timestamp", *cells, **day_first)[0].month == 4
    assert read("timestamp", *cells, **left_out) == [None, None]


def test_what_is_no_date_is_a_bad_cell():
    cells = [
        "2025-03-14",
        "2025-02-30",
        "soon",
        "14 March",
        "2025-03-14 25:00",
        "12",
        "0001-01-01T00:00+05:00",
    ]
    assert read("timestamp", *cells)[1:] == ["bad"] * 6
