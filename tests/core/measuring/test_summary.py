import random
from datetime import UTC, datetime, timedelta

import pytest
from support.measured import (
    REFUSAL,
    SOUND,
    SOURCE,
    UNSOUND,
    checked,
    column,
    graded,
    measured,
    row,
    stated,
    tally_of,
)

from hallu_core.errors import HalluError
from hallu_core.hosts.parallel import score_rows
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.rows.groups import MOST_GROUPS_SHOWN, MOST_VALUES
from hallu_core.measuring.rows.tally import BAD_ROWS_LISTED
from hallu_core.measuring.summary import summarise

MIXED = [
    row("a", response=SOUND, sources=(SOURCE,)),
    row("b", response=UNSOUND, sources=(SOURCE,)),
    row("c", response=REFUSAL, sources=(SOURCE,)),
    row("d", response=SOUND),
    row("e", error="The confidence “high” is not a number."),
]


def test_rows_add_up_and_bad_ones_are_listed():
    report = measured(MIXED)["rows"]
    assert report.values == {"total": 5, "scored": 2, "abstained": 1, "no_source": 1, "error": 1}
    assert report.table("bad_rows").rows == (
        (5, "e", "place of e", "The confidence “high” is not a number."),
    )


def test_a_cut_list_of_bad_rows_says_so():
    table = measured([row(error="Bad.")] * (BAD_ROWS_LISTED + 1))["rows"].table("bad_rows")
    assert "first 1,000 of 1,001" in table.note


@pytest.mark.parametrize(
    ("rows", "methods"),
    [
        ([], ["rows"]),
        ([row(response=SOUND)], ["rows"]),
        ([checked(0)], ["hallucination", "rows"]),
        ([graded("correct")], ["grading", "rows"]),
        ([stated(0.9, True)], ["calibration", "abstention", "certified_threshold", "rows"]),
        (
            [graded("wrong", confidence=0.9)],
            ["grading", "calibration", "abstention", "certified_threshold", "rows"],
        ),
    ],
)
def test_the_columns_decide_what_runs_and_what_leads(rows, methods):
    result = measured(rows)
    assert list(result.reports) == methods
    waiting = {part.method for part in result.not_run}
    assert not waiting.intersection(methods)
    assert waiting.union(methods) >= {
        "hallucination",
        "grading",
        "retrieval",
        "calibration",
        "conformal",
        "drift",
    }


def test_an_unknown_column_is_an_error_that_lists_the_columns():
    with pytest.raises(HalluError, match=r"no column “modle”.*model.*task") as caught:
        measured([checked(0, columns={"model": "x", "task": "y"})], by="modle")
    assert caught.value.field == "by"


def test_grouping_does_not_hide_that_every_row_is_bad():
    assert measured([row(error="Bad.")], by="model")["rows"].values["error"] == 1


def test_groups_ignore_the_case_of_the_column_and_keep_rows_without_a_value():
    rows = [checked(1), *(checked(0, columns={"Size": size}) for size in ("10", "2", "", "2")), checked(1)]
    table = measured(rows, by="size")["hallucination"].table("by")
    assert [cells[:3] for cells in table.rows] == [("2", 2, 0), ("10", 1, 0), ("(blank)", 3, 2)]


def test_a_column_of_many_values_is_kept_only_if_asked_for():
    rows = [checked(0, columns={"user": f"u{n}", "model": "x"}) for n in range(MOST_VALUES + 1)]
    assert tally_of(rows).groupable == ("model",)
    with pytest.raises(HalluError, match="too many to group by"):
        measured(rows, by="user")
    table = summarise(tally_of(rows, by="user"), MeasureOptions(by="user"))["hallucination"].table("by")
    assert len(table.rows) == MOST_GROUPS_SHOWN
    assert "of 1,001 groups" in table.note


@pytest.mark.parametrize(
    ("rows", "limit", "failed"),
    [
        ([checked(1), *[checked(0)] * 9], 0.1, False),
        ([checked(1), *[checked(0)] * 9], 0.099, True),
        ([checked(0)], 0, False),
        ([], 1, True),
        ([row(response=SOUND), row(response=REFUSAL), row(error="Bad.")], 1, True),
        ([checked(1)], None, False),
    ],
)
def test_gate(rows, limit, failed):
    gate = measured(rows, max_rate=limit).reports.get("gate")
    assert (gate is not None and not gate.values["passed"]) is failed


def test_the_gate_reports_rows_without_sources():
    gate = measured(MIXED, max_rate=0.6)["gate"]
    assert gate.values == {"rate": 0.5, "max_rate": 0.6, "passed": 1, "no_source": 1}
    assert (
        "1 row without sources, 1 row that declined or made no claim, 1 row that could not be" in gate.summary
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("wrong_cost", -1),
        ("wrong_cost", float("inf")),
        ("target_error", 5),
        ("target_error", 0),
        ("delta", float("nan")),
        ("max_rate", 20),
        ("threshold", "high"),
        ("severity_weights", (0, 0, 0)),
        ("severity_weights", (1, 2)),
        ("set_error", 1),
        ("max_set_size", 1.5),
        ("window", "fortnight"),
        ("singleton_share", 2),
        ("seed", 0.5),
    ],
)
def test_a_bad_option_names_its_field(field, value):
    with pytest.raises(HalluError) as caught:
        MeasureOptions(**{field: value})
    assert caught.value.field == field


def any_row(generator, number):
    """A row with a random choice of every field."""
    fields = {
        "question": "When did the bridge open?",
        "response": generator.choice([SOUND, UNSOUND, REFUSAL, "1932", "…"]),
        "sources": (SOURCE, "Ferries run in summer."),
        "gold": generator.choice([("1932",), (SOURCE,)]),
        "samples": (SOUND, generator.choice([SOUND, UNSOUND])),
        "confidence": generator.choice([0, 1, 0.5, generator.random()]),
        "correct": generator.random() < 0.7,
        "hallucinated": generator.random() < 0.3,
        "severity": "minor",
        "timestamp": datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=7 * number),
        "retrieved_ids": ("a", "b"),
        "relevant_ids": (generator.choice("abc"),),
        "option_probabilities": {"1932": 0.6, "1987": 0.4},
    }
    kept = {name: value for name, value in fields.items() if generator.random() < 0.7}
    return row(f"r{number}", columns={"model": generator.choice("xy")}, **kept)


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_fields_gives_a_sound_result(seed):
    generator = random.Random(seed)
    rows = [any_row(generator, number) for number in range([1, 2, 5, 30][seed % 4])]
    report = measured(rows, by="model", max_rate=0.5, threshold=0.5)["rows"]
    assert report.values["total"] == len(rows)
    assert report.values["error"] == 0 or set(column(report.table("bad_rows"), "Cause")) == {
        "The row has no answer to check."
    }


def test_a_second_summary_is_what_a_first_would_be():
    generator = random.Random(0)
    *rows, last = score_rows([any_row(generator, number) for number in range(40)], jobs=1)
    tally = tally_of(rows)
    summarise(tally)
    tally.add(last)
    changes = {
        "by": "model", "wrong_cost": 9, "threshold": 0.3, "target_error": 0.6, "delta": 0.3, "max_rate": 0.1,
        "severity_weights": (5, 2, 1), "set_error": 0.4, "max_set_size": 2, "window": "day",
        "singleton_share": 0.2, "seed": 1,
    }  # fmt: skip
    for name, value in changes.items():
        options = MeasureOptions(**{name: value})
        before = summarise(tally)
        assert summarise(tally, options) == summarise(tally_of([*rows, last]), options) != before, name


def test_the_headline_owns_up_to_bad_rows():
    result = measured([stated(0.9, True), row(error="Unreadable.")])
    assert result["calibration"].warnings[0].startswith("1 of 2 rows could not be scored")


def test_columns_of_ids_and_texts_are_not_offered_for_grouping():
    rows = [checked(0, columns={"id": str(n), "model": "ab"[n % 2], "empty": ""}) for n in range(30)]
    assert tally_of(rows).groupable == ("model",)
