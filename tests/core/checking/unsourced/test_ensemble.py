import math
import random

import numpy as np
import pytest
from scipy.stats import entropy
from support.replay import assert_replays

from hallu_core.checking.unsourced.ensemble import ensemble_report
from hallu_core.readers.vectors import read_vectors


def report_of(rows):
    report = ensemble_report(read_vectors(str(rows)))
    assert_replays(report.to_dict())
    return report


def test_sure_members_that_disagree_have_all_their_entropy_as_mutual_information():
    report = report_of([[1, 0], [0, 1]])
    assert report.values == pytest.approx(
        {
            "mutual_information": math.log(2),
            "predictive_entropy": math.log(2),
            "expected_entropy": 0,
            "mean": 0.5,
            "variance": 0.25,
        }
    )
    assert "1 of the 2 runs put another first" in report.summary


def test_unsure_members_that_agree_have_none():
    report = report_of([[0.1, 0.2, 0.7]] * 3)
    assert report.values["mutual_information"] == 0
    assert "ambiguous" in report.advice[0]


@pytest.mark.parametrize("seed", range(5))
def test_figures_equal_scipy(seed):
    rows = np.random.default_rng(seed).dirichlet([0.5] * 4, size=random.Random(seed).randint(2, 9))
    report = report_of(rows.tolist())
    total = entropy(rows.mean(axis=0))
    assert report.values["predictive_entropy"] == pytest.approx(total)
    assert report.values["mutual_information"] == pytest.approx(total - entropy(rows, axis=1).mean())
    assert [row[1] for row in report.table("outcomes").rows] == pytest.approx(rows.mean(axis=0))
    assert [row[4] for row in report.table("outcomes").rows] == pytest.approx(rows.var(axis=0))
