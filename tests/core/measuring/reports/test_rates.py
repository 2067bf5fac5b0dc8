import random
from dataclasses import replace

import pytest
from scipy import stats
from sklearn import metrics
from support.measured import checked, column, graded, measured, sound, tally_of

from hallu_core.errors import HalluError
from hallu_core.measuring.rows.tally import SAMPLE_TO_LABEL, WORST_KEPT
from hallu_core.measuring.summary import summarise


def test_rates_by_answer_claim_span_and_severity():
    rows = [
        checked(2, 4, "critical"),
        checked(1, 2, "minor"),
        checked(0, 3),
        checked(0, 1),
        graded("abstained"),
    ]
    report = measured(rows)["hallucination"]
    low, high = stats.binomtest(2, 4).proportion_ci(method="wilson")
    assert report.values == pytest.approx(
        {
            "rate": 0.5,
            "rate_low": low,
            "rate_high": high,
            "claim_rate": 0.3,
            "span_rate": 0.3,
            "weighted_rate": 11 / 40,
        }
    )
    assert report.warnings == ("Left out of the rate: 1 row that declined or made no claim.",)
    assert measured(rows, severity_weights=(2, 4, 1))["hallucination"].values["weighted_rate"] == 3 / 16


def test_errors_by_type():
    rows = [checked(2, 3), checked(1, verdict="contradicted"), replace(checked(0), grade="wrong"), checked(0)]
    table = measured(rows)["hallucination"].table("types")
    assert [cells[1:] for cells in table.rows] == [(1, 0.25, None, None), (2, 0.5, 1, 2)]


def test_a_rows_own_severity_goes_before_the_suggested_one():
    suggested = checked(1, severity="minor")
    own = replace(suggested, row=replace(suggested.row, severity="critical"))
    assert measured([own])["hallucination"].values["weighted_rate"] == 1


def test_no_flag_is_not_called_a_rate_of_exactly_zero():
    report = measured([checked(0)] * 10)["hallucination"]
    assert report.values["rate_high"] > 0.27
    assert report.step("claim_rate_high").value is None


def test_the_worst_rows_are_kept_whole_even_if_ids_repeat():
    rows = [checked(1, risk=0.5 + n / 1000, sources=(f"source {n}",)) for n in range(300)]
    tally = tally_of(rows)
    table = summarise(tally)["hallucination"].table("worst")
    assert column(table, "Row") == list(range(300, 300 - WORST_KEPT, -1))
    assert tally.kept(300).row.sources == ("source 299",)
    assert "of 300" in table.note


def test_advice_names_a_group_only_if_it_is_clearly_worse():
    def advice(flagged):
        rows = [checked(n < count, columns={"model": m}) for m, count in flagged.items() for n in range(50)]
        return " ".join(measured(rows, by="model")["hallucination"].advice)

    assert "model “y”" in advice({"x": 5, "y": 30})
    assert "model “" not in advice({"x": 5, "y": 8})


@pytest.mark.parametrize(
    ("counts", "expected"),
    [((3, 2, 0), (0.6, 0.4, 0.6)), ((3, 0, 2), (0.6, 0, 0.75)), ((0, 0, 2), (0, None, 0))],
)
def test_three_way_grading(counts, expected):
    names = ("correct", "wrong", "abstained")
    rows = [
        graded(grade, columns={"k": "v"})
        for grade, count in zip(names, counts, strict=True)
        for _ in range(count)
    ]
    report = measured(rows, by="k")["grading"]
    assert tuple(report.values[name] for name in names) == counts
    assert tuple(report.values[name] for name in ("accuracy", "error_when_attempted", "f_score")) == expected
    assert (
        tuple(column(report.table("by"), name)[0] for name in ("Accuracy", "Error when attempted", "F-score"))
        == expected
    )


def test_the_grader_is_compared_with_the_files_own_marks():
    rows = [
        graded("correct", correct=True),
        graded("wrong", correct=True),
        graded("abstained", correct=False),
        graded("wrong"),
    ]
    assert measured(rows)["grader_agreement"].values["agreement"] == pytest.approx(2 / 3)


def imperfectly_checked(rows):
    """A fifth are hallucinated; the checker catches most and flags many sound ones too."""
    generator = random.Random(0)
    truth = [generator.random() < 0.2 for _ in range(rows)]
    flags = [generator.random() < (0.8 if bad else 0.3) for bad in truth]
    return (
        truth,
        flags,
        [0.4 * flag + 0.3 * bad + 0.3 * generator.random() for bad, flag in zip(truth, flags, strict=True)],
    )


def test_labels_in_the_file_give_agreement_and_a_corrected_rate():
    truth, flags, risks = imperfectly_checked(2000)
    result = measured(
        checked(flags[n], risk=risks[n], hallucinated=truth[n] if n < 300 else None) for n in range(2000)
    )
    values = result["agreement"].values
    scores = {
        "agreement": metrics.accuracy_score,
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "f1": metrics.f1_score,
    }
    for name, score in scores.items():
        assert values[name] == pytest.approx(score(truth[:300], flags[:300]))
    assert values["auroc"] == pytest.approx(metrics.roc_auc_score(truth[:300], risks[:300]))
    corrected = result["corrected_rate"]
    assert (
        corrected.values["rate_low"]
        < 0.2
        < corrected.values["rate_high"]
        < result["hallucination"].values["rate_low"]
    )
    assert not corrected.warnings


def test_with_every_row_labelled_the_corrected_rate_is_the_labels_own():
    truth, flags, _ = imperfectly_checked(80)
    values = measured(checked(flag, hallucinated=bad) for bad, flag in zip(truth, flags, strict=True))[
        "corrected_rate"
    ].values
    assert values["rate"] == sum(truth) / 80
    assert (values["rate_low"], values["rate_high"]) == pytest.approx(
        stats.binomtest(sum(truth), 80).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize("rows", [SAMPLE_TO_LABEL - 10, 1000])
def test_labels_on_the_worst_rows_do_not_bias_the_corrected_rate(rows):
    truth, flags, risks = imperfectly_checked(rows)
    tally = tally_of(checked(flag, risk=risk) for flag, risk in zip(flags, risks, strict=True))
    order = [number for number, _ in tally.to_label()]
    gap = next(place for place in range(40, 60) if order[place] not in dict(tally.worst()))
    worst = {number: truth[number - 1] for number, _ in tally.worst()}
    sample = {number: truth[number - 1] for number in order[:gap]}
    both = sound(summarise(tally, labels=worst | sample))
    assert both["corrected_rate"] == summarise(tally, labels=sample)["corrected_rate"]
    assert both["agreement"].step("labelled").value == len(worst | sample)
    assert "rather than drawn at random" in both["agreement"].warnings[0]


def test_file_labels_on_only_the_flagged_rows_get_a_warning():
    truth, flags, _ = imperfectly_checked(500)
    rows = (checked(flag, hallucinated=bad if flag else None) for bad, flag in zip(truth, flags, strict=True))
    assert "do not look random" in measured(rows)["corrected_rate"].warnings[0]


def test_a_later_label_goes_before_the_files():
    assert measured([checked(1, hallucinated=False)], labels={1: True})["agreement"].values["agreement"] == 1


@pytest.mark.parametrize("labels", [{2: True}, {1: "yes"}])
def test_a_label_that_fits_no_checked_row_is_an_error(labels):
    with pytest.raises(HalluError, match="label"):
        measured([checked(1), graded("wrong")], labels=labels)


def test_the_checkers_rate_points_to_a_corrected_one_that_has_enough_labels():
    missed = [checked(0, hallucinated=True)] * 30 + [checked(0, hallucinated=False)] * 30
    assert measured(missed)["hallucination"].advice[0].startswith("Quote the corrected rate")
    few = measured(missed[:5] + [checked(0)] * 55)
    assert "corrected rate" not in " ".join(few["hallucination"].advice)
    assert "too few labels" in few["corrected_rate"].summary
