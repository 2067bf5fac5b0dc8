"""Seeded simulations: each interval and promise keeps the rate that it states."""

import random
from collections import Counter

import pytest
from scipy import stats

from hallu_core.stats.centroids import MOST_VECTORS, centroid_shifts, pack
from hallu_core.stats.conformal import conformal_quantile
from hallu_core.stats.corrected import Confusion, checker_weight, corrected_interval
from hallu_core.stats.intervals import bootstrap_ratio, paired_difference, wilson
from hallu_core.stats.learn_then_test import certify, run_trials, start_sizes
from hallu_core.stats.levels import Level, at_or_above, count_levels


def assert_rarely(failures, rate):
    """Fails if so many failures would be a 1 in 100 event at the stated rate."""
    assert sum(failures) <= stats.binom.ppf(0.99, len(failures), rate), sum(failures) / len(failures)


def misses(interval, truth):
    return not interval[0] <= truth <= interval[1]


@pytest.mark.parametrize(("rate", "rows"), [(0.02, 200), (0.2, 50), (0.5, 400)])
def test_wilson_coverage(rate, rows):
    missed = sum(stats.binom.pmf(k, rows, rate) for k in range(rows + 1) if misses(wilson(k, rows), rate))
    assert 0.03 < missed < 0.07


@pytest.mark.parametrize(("gained", "lost", "pairs"), [(0.02, 0.05, 60), (0.2, 0.1, 200)])
def test_paired_interval_coverage(gained, lost, pairs):
    generator = random.Random(pairs)
    runs = (Counter(generator.choices("gl=", (gained, lost, 1 - gained - lost), k=pairs)) for _ in range(600))
    assert_rarely([misses(paired_difference(run["g"], run["l"], pairs), gained - lost) for run in runs], 0.05)


def test_bootstrap_coverage_when_errors_cluster_in_answers():
    generator, failures = random.Random(1), []
    for _ in range(300):
        claims = [generator.randint(1, 10) for _ in range(80)]
        flagged = [count * (generator.random() < 0.3) for count in claims]
        failures.append(misses(bootstrap_ratio(flagged, claims, seed=0), 0.3))
    assert_rarely(failures, 0.05)


@pytest.mark.parametrize(
    ("rate", "caught", "false_alarms", "labels"),
    [
        (0.2, 0.7, 0.3, 100),
        (0.1, 0.97, 0.01, 40),
        (0.3, 0.5, 0.5, 60),
        (0.05, 0.8, 0.1, 50),
        (0.4, 0.9, 0.1, 500),
    ],
)
def test_corrected_rate_coverage(rate, caught, false_alarms, labels):
    generator, rows, failures = random.Random(labels), 600, []
    chances = (rate * caught, (1 - rate) * false_alarms, rate * (1 - caught), (1 - rate) * (1 - false_alarms))
    for _ in range(600):
        cells = generator.choices(range(4), chances, k=rows)
        seen = Confusion(*map(cells[:labels].count, range(4)))
        gap = (cells.count(0) + cells.count(1)) / rows - (seen.both + seen.checker_only) / labels
        corrected = (seen.both + seen.label_only) / labels + checker_weight(seen) * gap
        failures.append(misses(corrected_interval(corrected, seen, rows), rate))
    assert_rarely(failures, 0.05)


def test_a_good_checker_narrows_the_interval_and_a_useless_one_does_not_widen_it():
    low, high = wilson(30, 100)
    good = corrected_interval(0.3, Confusion(29, 1, 1, 69), 10_000)
    assert good[1] - good[0] < 0.5 * (high - low)
    assert corrected_interval(0.3, Confusion(15, 35, 15, 35), 10_000) == pytest.approx((low, high))


@pytest.mark.parametrize("rows", [9, 30, 200])
def test_conformal_coverage(rows):
    generator = random.Random(rows)
    # With uniform scores, the quantile is itself the chance of covering the next row.
    covered = [conformal_quantile([generator.random() for _ in range(rows)], 0.1) for _ in range(1500)]
    assert 0.895 < sum(covered) / len(covered) < 0.905 + 1 / (rows + 1)


def certified(outcomes, target=0.05, delta=0.05):
    found = certify(run_trials(at_or_above(count_levels(outcomes)), target, delta))
    return found and found.cut


def test_the_certified_threshold_keeps_its_promise_and_answers_enough():
    generator, failures, answered = random.Random(2), [], []
    for _ in range(120):
        confidences = [1 - generator.random() ** 3 for _ in range(2000)]
        cut = certified((c, generator.random() < c) for c in confidences)
        # Above a threshold t, U is uniform up to (1 − t)^⅓, so the true error is (1 − t) ÷ 4.
        failures.append((1 - cut.confidence) / 4 > 0.05)
        answered.append(cut.answers / 2000)
    assert_rarely(failures, 0.05)
    assert min(answered) >= 0.4


@pytest.mark.parametrize("digits", [1, 12], ids=["tied", "distinct"])
def test_an_error_just_above_the_target_is_rarely_certified(digits):
    generator = random.Random(digits)
    runs = (
        [(round(generator.random(), digits), generator.random() > 0.101) for _ in range(600)]
        for _ in range(300)
    )
    assert_rarely([certified(run, 0.1, 0.1) is not None for run in runs], 0.1)


@pytest.mark.parametrize(("target", "needed"), [(0.05, 59), (0.01, 299)])
def test_the_fewest_error_free_answers_certify(target, needed):
    assert certified([(1 - n / 1000, True) for n in range(needed)], target).answers == needed
    assert certified([(1 - n / 1000, True) for n in range(needed - 1)], target) is None


def test_errors_among_the_most_confident_answers_do_not_end_the_search():
    assert certified([(1 - n / 2000, n >= 10 and n % 100 != 0) for n in range(2000)]).answers == 2000


def test_tied_answers_go_in_or_out_together():
    cut = certified([(0.9, True)] * 300 + [(0.8, n % 2 == 0) for n in range(300)])
    assert cut == Level(0.9, 300, 0)


def test_starts_run_from_the_fewest_answers_that_could_pass_to_all():
    assert start_sizes(58, 0.05, 0.05) == []
    assert start_sizes(70, 0.05, 0.05) == [59]
    assert start_sizes(2000, 0.05, 0.05) == [90, 195, 424, 921, 2000]


def windows(generator, sizes, last_mean=0.5):
    means = [0.5] * (len(sizes) - 1) + [last_mean]
    return [
        [pack([generator.gauss(mean, 1), *(generator.gauss(0.5, 1) for _ in range(5))]) for _ in range(size)]
        for size, mean in zip(sizes, means, strict=True)
    ]


def test_false_drift_alerts_allow_for_the_number_of_windows():
    generator, failures = random.Random(3), []
    for seed in range(120):
        shifts = centroid_shifts(windows(generator, [12, 5, 20, 8, 5, 10, 6, 9]), 0.05, seed)
        failures.append(any(shift.p_value <= 0.05 for shift in shifts))
        assert all((s.p_value <= 0.05) == (s.distance > s.limit + 1e-12) for s in shifts)
    assert_rarely(failures, 0.05)


def test_a_real_shift_raises_an_alert_in_its_own_window():
    shifts = centroid_shifts(windows(random.Random(4), [60, 5, 60, 60], last_mean=-1), 0.05, seed=0)
    assert [shift.p_value <= 0.05 for shift in shifts] == [False, False, True]


def test_the_most_vectors_do_not_overflow():
    shifts = centroid_shifts([[pack([1, 0])] * MOST_VECTORS, [pack([0, 1])] * 5], 0.05, seed=0)
    assert shifts[0].distance == 1
