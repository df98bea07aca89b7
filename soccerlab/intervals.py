"""Estimates with 95 % intervals."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Floats, Ints

RESAMPLES = 1000
_DRAWS_AT_ONCE = 2**21  # bounds the memory of a bootstrap


class Estimate(NamedTuple):
    """A value with its 95 % interval."""

    value: float
    low: float
    high: float

    def columns(self, name: str) -> dict[str, float]:
        """As a table holds it."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def text(self, form: str, unit: str = "") -> str:
        """Such as "1.41 m (1.36 to 1.47)" for ".2f" and "m"; empty without a value."""
        value = f"{self.value:{form}} {unit}".rstrip()
        return "" if np.isnan(self.value) else f"{value} ({self.low:{form}} to {self.high:{form}})"


def estimates_in(table: pd.DataFrame, name: str, scale: float = 1.0) -> list[Estimate]:
    """For each row, the inverse of `Estimate.columns`."""
    return [Estimate(*row) for row in scale * table[[name, f"{name}_low", f"{name}_high"]].to_numpy(float)]


def mean_interval(
    values: ArrayLike, groups: ArrayLike | None = None, seed: int = 0, strata: ArrayLike | None = None
) -> Estimate:
    """The mean, with a bootstrap over groups (matches, plays or scenes); by default each value is its own.

    With `strata`, such as horizons, it is the mean of their means.
    """
    numbers = np.asarray(values, dtype=float)
    if not len(numbers):
        return Estimate(np.nan, np.nan, np.nan)
    rows = np.arange(len(numbers)) if groups is None else _codes(groups)
    columns = np.zeros_like(rows) if strata is None else _codes(strata)
    sums, counts = np.zeros((2, rows.max() + 1, columns.max() + 1))
    np.add.at(sums, (rows, columns), numbers)
    np.add.at(counts, (rows, columns), 1.0)

    def means(times: Ints) -> Floats:
        drawn = times @ counts
        return (times @ sums / np.maximum(drawn, 1.0)).sum(axis=1) / (drawn > 0).sum(axis=1)

    return _resampled(means, len(sums), seed, RESAMPLES)


def bootstrap(
    statistic: Callable[[Ints], float], groups: ArrayLike, seed: int = 0, resamples: int = RESAMPLES
) -> Estimate:
    """Any statistic of the rows whose indices it is given, with a bootstrap over each row's group."""
    codes = _codes(groups)
    rows = np.arange(len(codes))
    return _resampled(
        lambda times: np.array([statistic(rows.repeat(each[codes])) for each in times]),
        codes.max() + 1,
        seed,
        resamples,
    )


def paired_difference(
    first: pd.Series, second: pd.Series, groups: str | None = None, seed: int = 0, strata: str | None = None
) -> Estimate:
    """The mean of first minus second, paired by their index; `groups` and `strata` name levels of it.

    Both must hold the same keys, each once. A pair with a missing value is left out.
    """
    for keys in (first.index, second.index):
        if keys.has_duplicates:
            raise ValueError(f"cannot pair the results: {keys[keys.duplicated()][0]} stands twice")
    if not first.index.equals(second.index) and len(lone := first.index.symmetric_difference(second.index)):
        raise ValueError(f"cannot pair the results: only one side has {lone[0]}")
    differences = (first.astype(float) - second.astype(float)).dropna().sort_index()
    of_group, of_stratum = (name and differences.index.get_level_values(name) for name in (groups, strata))
    return mean_interval(differences, of_group, seed, of_stratum)


def student_interval(values: ArrayLike, minus: ArrayLike | None = None) -> Estimate:
    """The mean of a few independent values, such as a series of matches, or Welch's difference of two means.

    A bootstrap is too narrow for so few. Fewer than two values give no interval.
    """
    from scipy import stats  # It takes half a second to import.

    samples = [np.asarray(sample, dtype=float) for sample in (values, minus) if sample is not None]
    means = [sample.mean() if len(sample) else np.nan for sample in samples]
    difference = float(means[0] - sum(means[1:]))
    if min(map(len, samples)) < 2:
        return Estimate(difference, np.nan, np.nan)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Equal values have no spread.
        test = stats.ttest_1samp(samples[0], 0.0) if minus is None else stats.ttest_ind(*samples, equal_var=False)
        return Estimate(difference, *map(float, test.confidence_interval()))


def wilson_interval(successes: int, attempts: int) -> Estimate:
    """The share of independent attempts that succeeded. Unlike a bootstrap, it has a width at none and at all."""
    from scipy import stats

    low, high = stats.binomtest(int(successes), int(attempts)).proportion_ci(method="wilson")
    return Estimate(successes / attempts, float(low), float(high))


def _resampled(statistic: Callable[[Ints], Floats], groups: int, seed: int, resamples: int) -> Estimate:
    """The percentile bootstrap. `statistic` maps how often each group is drawn, (resamples, groups), to (resamples,).

    Unlike `scipy.stats.bootstrap`, this passes over resamples without a value, such as an AUC with no failure.
    """
    generator, batch, values = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // groups), []
    for start in range(0, resamples, batch):
        drawn = generator.integers(groups, size=(min(batch, resamples - start), groups))
        cells = drawn + groups * np.arange(len(drawn))[:, None]
        values.append(statistic(np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)))
    low, high = np.nanpercentile(np.concatenate(values), (2.5, 97.5)).tolist()
    return Estimate(float(statistic(np.ones((1, groups), dtype=int))[0]), low, high)


def _codes(groups: ArrayLike) -> Ints:
    return np.unique(np.asarray(groups), return_inverse=True)[1]
