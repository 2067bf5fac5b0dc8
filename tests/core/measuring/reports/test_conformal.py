import random

import pytest
from support.measured import column, measured, row


def choices(rows):
    generator = random.Random(rows)
    for _ in range(rows):
        weights = [generator.random() ** 4 for _ in "ABCD"]
        options = {name: weight / sum(weights) for name, weight in zip("ABCD", weights, strict=True)}
        yield row(option_probabilities=options, gold=(generator.choices("abcd", weights)[0],))


def test_sets_from_option_probabilities():
    rows = list(choices(999))
    values = measured(rows, max_set_size=2)["conformal"].values
    scores = sorted(1 - one.option_probabilities[one.gold[0].upper()] for one in rows)
    sizes = [sum(1 - p <= scores[899] for p in one.option_probabilities.values()) for one in rows]
    assert values["quantile"] == pytest.approx(scores[899])
    assert values["mean_size"] == pytest.approx(sum(sizes) / 999)
    assert values["answered"] == pytest.approx(sum(size in (1, 2) for size in sizes) / 999)
    assert values["coverage"] == pytest.approx(0.9, abs=0.04)


def test_too_few_rows_are_refused():
    report = measured(choices(8))["conformal"]
    assert report.values["cutoff"] is None
    assert "at least 9" in report.advice[0]


def sampled(right, rows):
    texts = ["Lyon"] * (5 - right) + ["Paris"] * right
    return [row(response=texts[0], samples=tuple(texts[1:]), gold=("Paris",))] * rows


def test_sets_from_sample_frequencies():
    report = measured(sampled(5, 6) + sampled(4, 2) + sampled(2, 2))["conformal"]
    assert report.values["cutoff"] == pytest.approx(0.4)
    assert column(report.table("sizes"), "Questions") == [8, 2]


def test_a_right_answer_that_is_often_never_sampled_allows_no_set():
    report = measured(sampled(5, 6) + sampled(0, 4))["conformal"]
    assert report.band == "Cannot be formed"
    assert "4 questions" in report.warnings[0]


def test_consistency_over_rows():
    report = measured(sampled(5, 3) + sampled(1, 1))["consistency"]
    assert report.values["entropy"] == pytest.approx(0.5004 / 4, abs=1e-4)
    assert (report.values["groups"], report.values["unsteady"], report.values["auroc"]) == (1.25, 0.25, 1)


def test_samples_alone_give_the_sets_that_they_give_with_an_answer():
    texts, gold = ("Paris", "Paris", "Paris", "Lyon"), ("Paris",)
    alone = measured([row(samples=texts, gold=gold)] * 20)
    answered = measured([row(response=texts[0], samples=texts[1:], gold=gold)] * 20)
    assert alone["conformal"].values == answered["conformal"].values
    assert alone["conformal"].values["cutoff"] == 0.75
