import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem, ttest_ind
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


def test_a_difference_pairs_by_key_in_any_order():
    first, second = pd.Series(STATED[:50]), pd.Series(STATED[:50] - 0.25)
    assert intervals.paired_difference(first, second.sort_values()) == pytest.approx((0.25, 0.25, 0.25))
    with pytest.raises(ValueError, match="only one side has 49"):
        intervals.paired_difference(first, second[:49])
    with pytest.raises(ValueError, match="0 stands twice"):
        intervals.paired_difference(first, pd.concat([second, second]))


def test_strata_count_equally():
    assert intervals.mean_interval([1, 1, 1, 5], strata=[0, 0, 0, 1]).value == 3


def test_students_interval_follows_the_table():
    assert intervals.student_interval([1, 2, 3]) == pytest.approx((2, 2 - 4.303 / 3**0.5, 2 + 4.303 / 3**0.5), abs=1e-3)
    assert intervals.student_interval([2, 2]).high == pytest.approx(2 + 12.706 / 24**0.5, abs=1e-3)
    assert np.isnan(intervals.student_interval([2]).low)


def test_the_difference_of_two_series_is_welchs_at_98_percent_but_for_rounding():
    first, second = 100 * RNG.poisson(3, 12), 100 * RNG.poisson(2, 12)
    welch = ttest_ind(first, second, equal_var=False).confidence_interval(0.98)
    expected = (first.mean() - second.mean(), *welch)
    assert intervals.series_difference(first, second) == pytest.approx(expected, abs=0.01)
    assert intervals.series_difference([2, 2], [1, 1]).low < 0
    assert np.isnan(intervals.series_difference([2], [1, 3]).low)


def test_an_interval_is_written_in_one_way():
    estimate = intervals.Estimate.of({"gain": 0.02, "gain_low": -0.01, "gain_high": 0.05}, "gain", -100)
    assert estimate.text("+.1f", "points") == "-2.0 points (-5.0 to +1.0)"
    assert intervals.Estimate(2, np.nan, np.nan).text(".1f") == "2.0" and not intervals.Estimate(*[np.nan] * 3).text(
        "f"
    )


@pytest.mark.parametrize("score", [statistics.brier, statistics.calibration_table, statistics.probability_scores])
@pytest.mark.parametrize("wrong", [7.0, -0.1, np.nan, np.inf])
def test_what_is_no_probability_is_not_scored(score, wrong):
    with pytest.raises(ValueError, match=f"case 1: a probability runs from 0 to 1, but {wrong:g}"):
        score([True, False], [0.5, wrong])


def test_each_probability_needs_an_outcome():
    with pytest.raises(ValueError, match="shape"):
        statistics.brier([True, False], [[0.5], [0.5]])
    with pytest.raises(ValueError, match="case 0: an outcome is true or false, not nan"):
        statistics.brier([np.nan, 1], [0.5, 0.5])
