import numpy as np
import pytest
from scipy.stats import sem
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, roc_auc_score

from soccerlab import intervals
from soccerlab.experiments import statistics

RNG = np.random.default_rng(0)
STATED = RNG.random(1000)
HAPPENED = RNG.random(1000) < STATED**2


def test_scores_agree_with_scikit_learn():
    observed, stated = calibration_curve(HAPPENED, STATED, n_bins=10, strategy="quantile")
    assert statistics.calibration_error(HAPPENED, STATED) == pytest.approx(np.abs(observed - stated).mean())
    assert statistics.brier(HAPPENED, STATED) == pytest.approx(brier_score_loss(HAPPENED, STATED))
    assert statistics.auc(HAPPENED, STATED.round(1)) == pytest.approx(roc_auc_score(HAPPENED, STATED.round(1)))


def test_an_interval_is_about_two_standard_errors():
    _, low, high = intervals.mean_interval(STATED)
    assert (high - low) / 2 == pytest.approx(1.96 * sem(STATED), rel=0.1)


def test_repeats_within_a_group_do_not_narrow_an_interval():
    values, groups = np.repeat(STATED[:50], 4), np.repeat(np.arange(50), 4)
    assert intervals.mean_interval(values, groups) == pytest.approx(intervals.mean_interval(STATED[:50]))
    assert intervals.bootstrap(lambda rows: values[rows].mean(), groups) == pytest.approx(
        intervals.mean_interval(values, groups)
    )
