import random
import re

import pytest
from sklearn.metrics import brier_score_loss
from support.measured import column, graded, measured, sound, stated, tally_of

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.abstention import abstention_lab
from hallu_core.measuring.reports.singleton import singleton_report
from hallu_core.render.html.result import result_html
from hallu_core.render.text import to_text
from hallu_core.report import Result


def answers(rows, accuracy=lambda confidence: confidence, **fields):
    generator = random.Random(rows)
    confidences = [1 - generator.random() ** 3 for _ in range(rows)]
    return [stated(c, generator.random() < accuracy(c), **fields) for c in confidences]


def test_calibration_by_hand():
    pairs = [(0, False), (0.1, True), (0.7, True), (0.7, False), (0.75, True), (1, False)]
    values = measured(stated(*pair) for pair in pairs)["calibration"].values
    assert values["ece"] == pytest.approx((0.9 + 0.4 + 0.25 + 1) / 6)
    assert values["brier"] == pytest.approx(brier_score_loss([y for _, y in pairs], [c for c, _ in pairs]))


def test_the_grade_stands_in_for_a_missing_mark_and_refusals_are_left_out():
    rows = [
        graded("correct", confidence=0.8),
        graded("wrong", confidence=0.8),
        graded("abstained", confidence=0.1),
        graded("wrong", confidence=0.8, correct=True),
    ]
    report = measured(rows)["calibration"]
    assert report.values["accuracy"] == pytest.approx(2 / 3)
    assert "1 row" in report.warnings[0]


def test_scaling_mends_overconfidence_on_rows_it_was_not_fitted_to():
    report = measured(answers(3000, lambda c: c**0.4 / (c**0.4 + (1 - c) ** 0.4)))["calibration"]
    before, temperature, platt = column(report.table("scaling"), "ECE")
    assert max(temperature, platt) < before / 2
    assert report.step("temperature").value == pytest.approx(2.5, rel=0.15)
    assert any("scaling helps" in advice for advice in report.advice)


def test_a_calibrated_system_is_not_told_to_rescale():
    assert len(measured(answers(3000))["calibration"].advice) == 1


@pytest.mark.parametrize(("cost", "threshold"), [(0, 0), (1, 0.5), (3, 0.75), (9, 0.9), (0.25, 0.2)])
def test_thresholds_by_formula_and_by_search(cost, threshold):
    rows = answers(150, lambda c: c**3)

    def points(at):
        return sum(1 if one.row.correct else -cost for one in rows if one.row.confidence >= at)

    values = measured(rows, wrong_cost=cost, threshold=0.6)["abstention"].values
    assert values["theory_threshold"] == threshold
    assert points(values["best_threshold"]) == max(points(one.row.confidence) for one in rows)
    assert values["chosen_score"] == pytest.approx(points(0.6) / 150)


def test_a_confidence_at_the_threshold_is_answered():
    rows = [stated(0.75, True), stated(0.7, False)]
    assert measured(rows, wrong_cost=3)["abstention"].values["theory_score"] == 0.5


def test_there_is_no_best_threshold_if_never_answering_wins():
    report = measured([stated(0.9, False), stated(0.9, True)], wrong_cost=3)["abstention"]
    assert report.values["best_threshold"] is None
    assert report.values["best_score"] == 0


def test_the_lab_is_the_summarys_report_or_else_a_marked_simulation():
    rows, options = answers(100), {"wrong_cost": 3, "threshold": 0.4}
    assert (
        abstention_lab(tally_of(rows), MeasureOptions(**options)) == measured(rows, **options)["abstention"]
    )
    example = sound(Result.of(abstention_lab(None, MeasureOptions(**options))))["abstention"]
    assert "simulated" in example.title
    assert "simulated" in example.warnings[0]


def test_singleton_floor():
    assert sound(Result.of(singleton_report(0.2)))["singleton_floor"].values == {"floor": 0.2, "ceiling": 0.8}


def test_a_certified_threshold_states_its_promise_and_denominator():
    rows = answers(2000)
    report = measured(rows)["certified_threshold"]
    given = [one.row.correct for one in rows if one.row.confidence >= report.values["threshold"]]
    assert report.values["answered"] == len(given) / 2000 >= 0.4
    assert report.values["observed_error"] == given.count(False) / len(given) < 0.05
    assert report.step("p_value").value <= report.step("allowance").value <= 0.05
    assert "at most 5% of the answers given are wrong, with 95% confidence" in report.summary
    assert f"{len(given):,} of 2,000" in report.summary


def test_a_promise_is_not_rounded_and_repeated_ids_weaken_it():
    rows = [stated(0.9, True, id=f"q{n % 700}") for n in range(1000)]
    report = measured(rows, target_error=0.0125, delta=0.0001)["certified_threshold"]
    assert "at most 1.25% of the answers given are wrong, with 99.99% confidence" in report.summary
    assert "300 cases" in report.warnings[0]
    assert not measured(rows[:700])["certified_threshold"].warnings


def test_the_rows_and_the_target_that_are_advised_would_pass():
    rows = [stated(0.9, True)] * 194 + [stated(0.9, False)] * 6
    more, laxer, _ = measured(rows)["certified_threshold"].advice
    assert "about 400 rows" in more
    assert measured(rows * 2)["certified_threshold"].band == "Certified"
    assert "target of 6%" in laxer
    assert measured(rows, target_error=0.06)["certified_threshold"].band == "Certified"


def test_a_shortened_threshold_lets_the_same_rows_through():
    report = measured([stated(0.912345678, True)] * 200 + [stated(0.91231, False)] * 200)[
        "certified_threshold"
    ]
    assert "at least 0.91234," in report.summary


@pytest.mark.parametrize(
    ("right", "wrong", "target", "advice"),
    [
        (58, 0, 0.05, "at least 59"),
        (298, 0, 0.01, "at least 299"),
        (194, 6, 0.05, "Collect more rows"),
        (800, 200, 0.05, "Improve the system"),
    ],
)
def test_cannot_be_certified_says_what_it_would_take(right, wrong, target, advice):
    rows = [stated(0.9, True)] * right + [stated(0.9, False)] * wrong
    report = measured(rows, target_error=target)["certified_threshold"]
    assert report.values == {"threshold": None, "answered": 0, "observed_error": None}
    assert advice in " ".join(report.advice)


def test_each_group_gets_what_its_own_file_would():
    groups = {
        "honest": answers(700, columns={"model": "honest"}),
        "vain": answers(500, lambda c: 0.6 * c, columns={"model": "vain"}),
    }
    result = measured([*groups["vain"], *groups["honest"]], by="model")
    apart = [measured(rows) for rows in groups.values()]
    for method, name, value in [
        ("calibration", "ECE", "ece"),
        ("abstention", "Best threshold", "best_threshold"),
        ("certified_threshold", "Threshold", "threshold"),
    ]:
        assert column(result[method].table("by"), name) == pytest.approx(
            [one[method].values[value] for one in apart]
        )


@pytest.mark.parametrize(
    ("right", "wrong"), [(0.99999, 0.99996), (0.50004, 0.50001), (0.12345678, 0.12345671)]
)
def test_a_threshold_as_it_is_shown_lets_the_same_rows_through(right, wrong):
    result = measured([stated(right, True)] * 200 + [stated(wrong, False)] * 100)
    page = re.sub(r"</dt><dd>(<strong>)?", ": ", result_html(result))
    for shown in (to_text(result, width=300), page):
        found = re.findall(
            r"(?:Certified threshold:|these rows:|at least|best threshold is) ([01][\d.]*\d|1)\b", shown
        )
        assert len(found) >= 4
        assert all(wrong < float(number) <= right for number in found), found


def test_a_threshold_near_certainty_does_not_read_as_certainty():
    assert "a confidence of 0.99999." in abstention_lab(None, MeasureOptions(wrong_cost=99_999)).summary


def sure(count, **fields):
    return [stated(0.9, True, **{"id": str(n), "question": f"Q{n}?"} | fields) for n in range(count)]


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (sure(100), None),
        (sure(100, question="The same?"), "About 99% of the rows repeat"),
        (sure(100, conversation="c"), "100 of the rows share their conversation"),
        ([*sure(100), stated(None, False, id="x")], "rests on 100 of the file’s 101 rows"),
        ([*sure(100), graded("correct", id="x", confidence=0.9)], "1 of the 101 outcomes are Hallu’s grades"),
    ],
)
def test_a_certificate_names_what_the_file_shows_against_its_assumptions(rows, warning):
    report = measured(rows)["certified_threshold"]
    assert report.band == "Certified"
    assert [warning in each for each in report.warnings] == ([True] if warning else [])
