"""The hand-written statistics give what SciPy, scikit-learn and MAPIE give."""

import math
import random

import numpy as np
import pytest
from mapie.classification import SplitConformalClassifier
from scipy import optimize, special, stats
from scipy.spatial.distance import cosine
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score

from hallu_core.stats.binomial import binomial_cdf, clean_trials_needed, mcnemar
from hallu_core.stats.calibration import MARGIN, brier, calibration_error, fill_bins, fit_scaling
from hallu_core.stats.centroids import centroid_shifts, pack
from hallu_core.stats.conformal import conformal_quantile, conformal_rank, rows_needed
from hallu_core.stats.intervals import Z, bootstrap_ratio, paired_difference, wilson
from hallu_core.stats.levels import auroc, count_levels

COUNTS = [
    (0, 1),
    (1, 1),
    (0, 59),
    (3, 10),
    (10, 10),
    (42, 100),
    (499, 1000),
    (2400, 50_000),
    (49_990, 50_000),
]


def overconfident(rows, digits):
    generator = random.Random(digits)
    confidence = [round(generator.random() ** 0.5, digits) for _ in range(rows)]
    return confidence, [generator.random() < 0.1 + 0.8 * c**2 for c in confidence]


@pytest.mark.parametrize(("hits", "trials"), COUNTS)
def test_wilson_interval(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson(hits, trials) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("hits", "trials"), COUNTS)
@pytest.mark.parametrize("chance", [1e-9, 0.01, 0.05, 0.5, 0.999])
def test_binomial_tail(hits, trials, chance):
    expected = stats.binom.cdf(hits, trials, chance)
    assert binomial_cdf(hits, trials, chance) == pytest.approx(expected, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize(("fixed", "broken"), [(0, 1), (5, 5), (6, 0), (12, 3), (40, 61), (3000, 2800)])
def test_mcnemar(fixed, broken):
    assert mcnemar(fixed, broken) == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue, rel=1e-9)


def test_no_changed_pair_is_no_evidence():
    assert mcnemar(0, 0) == 1


@pytest.mark.parametrize(("target", "answers"), [(0.05, 59), (0.01, 299)])
def test_error_free_answers_needed(target, answers):
    assert clean_trials_needed(target, 0.05) == answers


@pytest.mark.parametrize(("gained", "lost", "pairs"), [(12, 3, 50), (0, 0, 30), (0, 7, 20), (150, 86, 1600)])
def test_each_end_of_a_paired_interval_is_where_the_score_test_turns(gained, lost, pairs):
    for end in paired_difference(gained, lost, pairs):

        def surprise(q, end=end):
            cells = (q + end, q, 1 - 2 * q - end)
            return -special.xlogy((gained, lost, pairs - gained - lost), cells).sum()

        bounds = (max(0, -end), (1 - end) / 2)
        q = optimize.minimize_scalar(surprise, bounds=bounds, options={"xatol": 1e-12}).x
        score = (gained - lost - pairs * end) / math.sqrt(pairs * (2 * q + end * (1 - end)))
        assert abs(score) == pytest.approx(Z, abs=1e-5)


@pytest.mark.parametrize("rows", [150, 4000])
def test_bootstrap_of_a_ratio(rows):
    generator = np.random.default_rng(rows)
    claims = generator.integers(1, 12, rows)
    flagged = generator.binomial(claims, generator.beta(0.5, 2, rows))
    expected = stats.bootstrap(
        (flagged, claims),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        n_resamples=1000,
        method="percentile",
        rng=generator,
    ).confidence_interval
    found = bootstrap_ratio(flagged.tolist(), claims.tolist(), seed=0)
    assert found == pytest.approx(expected, abs=0.1 * (expected.high - expected.low))


def test_a_bootstrap_of_equal_rows_has_no_interval():
    assert bootstrap_ratio([0] * 20, range(1, 21), seed=0) is None


@pytest.mark.parametrize("digits", [1, 2, 12])
def test_calibration_and_ranking(digits):
    confidence, correct = overconfident(600, digits)
    levels = count_levels(zip(confidence, correct, strict=True))
    accuracy, mean_confidence = calibration_curve(correct, confidence, n_bins=10)
    sizes = [one.answers for one in fill_bins(levels)]
    assert [one.right / one.answers for one in fill_bins(levels)] == pytest.approx(accuracy)
    assert calibration_error(levels) == pytest.approx(
        np.average(abs(accuracy - mean_confidence), weights=sizes)
    )
    assert brier(levels) == pytest.approx(brier_score_loss(correct, confidence))
    assert auroc(levels) == pytest.approx(roc_auc_score(correct, confidence))


@pytest.mark.parametrize(
    ("confidence", "place"), [(0, 0), (0.1, 0), (0.1001, 1), (0.3, 2), (0.7, 6), (0.1 * 7, 6), (1, 9)]
)
def test_bins_are_closed_on_the_right(confidence, place):
    assert fill_bins(count_levels([(confidence, True)]))[0].place == place


@pytest.mark.parametrize("with_shift", [False, True])
@pytest.mark.parametrize("digits", [1, 12])
def test_scaling(with_shift, digits):
    confidence, correct = overconfident(800, digits)
    log_odds = special.logit(np.clip(confidence, MARGIN, 1 - MARGIN)).reshape(-1, 1)
    model = LogisticRegression(C=1e12, fit_intercept=with_shift, tol=1e-10).fit(log_odds, correct)
    scaling = fit_scaling(count_levels(zip(confidence, correct, strict=True)), with_shift)
    assert [scaling(c) for c in confidence] == pytest.approx(model.predict_proba(log_odds)[:, 1], abs=1e-5)


@pytest.mark.parametrize(
    "outcomes",
    [[(0.9, True), (0.6, True)], [(0.9, True), (0.2, False)], [(0.5, True), (0.5, False)]],
    ids=["all right", "separable", "no spread"],
)
@pytest.mark.parametrize("with_shift", [False, True])
def test_a_scaling_that_does_not_exist_is_none(outcomes, with_shift):
    assert fit_scaling(count_levels(outcomes * 30), with_shift) is None


@pytest.mark.parametrize(("rows", "miss"), [(100, 0.1), (257, 0.05), (40, 0.2)])
def test_conformal_sets(rows, miss):
    generator = np.random.default_rng(rows)
    features = generator.normal(size=(rows + 300, 4))
    labels = (features + generator.normal(size=features.shape)).argmax(axis=1)
    model = LogisticRegression().fit(features[-200:], labels[-200:])
    mapie = SplitConformalClassifier(model, confidence_level=1 - miss, conformity_score="lac", prefit=True)
    _, expected = mapie.conformalize(features[:rows], labels[:rows]).predict_set(features[rows:])
    scores = 1 - model.predict_proba(features)
    quantile = conformal_quantile(scores[range(rows), labels[:rows]].tolist(), miss)
    assert ((scores[rows:] <= quantile) == expected[:, :, 0]).all()


def test_conformal_rank_is_exact_and_refuses_too_few_rows():
    assert math.ceil(10 * (1 - 0.7)) == 4  # What floats make of it.
    assert conformal_rank(9, 0.7) == 3
    assert rows_needed(0.1) == 9
    assert conformal_quantile(range(9), 0.1) == 8
    assert conformal_quantile(range(8), 0.1) is None


def test_distance_between_centroids():
    vectors = np.random.default_rng(0).normal(0.3, 1, size=(3, 20, 16))
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    shifts = centroid_shifts([[pack(v) for v in window.tolist()] for window in vectors], 0.05, seed=0)
    expected = [cosine(vectors[0].mean(axis=0), window.mean(axis=0)) for window in vectors[1:]]
    assert [shift.distance for shift in shifts] == pytest.approx(expected, abs=1e-3)
