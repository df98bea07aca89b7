"""Estimates with their intervals, which are of 95 % unless a function says otherwise, and how they are written."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Bools, Floats, Ints

RESAMPLES = 1000
# How often `series_difference` may show a difference that is not there. It is less than the usual 5 %, since such a
# difference seldom stands alone: it is one of several arms of a team, or one of the statistics of a comparison.
SERIES_ALARMS = 0.02
ROUNDING = 1e-9  # A difference below this is the arithmetic's.
_DRAWS_AT_ONCE = 2**21  # bounds the memory of a bootstrap


class Estimate(NamedTuple):
    """A value with its interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, row: Mapping[str, Any] | pd.Series, name: str, scale: float = 1.0) -> "Estimate":
        """From a table's row: the inverse of `columns`."""
        return cls(row[name], row[f"{name}_low"], row[f"{name}_high"]).scaled(scale)

    def columns(self, name: str) -> dict[str, float]:
        """As a table holds it."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def scaled(self, factor: float) -> "Estimate":
        """In another unit or, with a negative factor, from the other side."""
        low, high = (self.low, self.high) if factor >= 0 else (self.high, self.low)
        return Estimate(float(factor * self.value), float(factor * low), float(factor * high))

    def text(self, form: str, unit: str = "") -> str:
        """The one way to write an interval, such as "1.41 m (1.36 to 1.47)" for ".2f" and "m".

        Without an interval it is the value alone, and without a value it is empty.
        """
        if np.isnan(self.value):
            return ""
        value = f"{self.value:{form}} {unit}".rstrip()
        return value if np.isnan(self.low) else f"{value} ({self.low:{form}} to {self.high:{form}})"


def estimates_in(table: pd.DataFrame, name: str, scale: float = 1.0) -> list[Estimate]:
    """`Estimate.of` each row."""
    return [Estimate.of(row, name, scale) for row in table.to_dict("records")]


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


def student_interval(counts: ArrayLike) -> Estimate:
    """The mean of a few independent whole numbers, such as a series' goals. A bootstrap is too narrow for so few.

    Fewer than two give no interval. Those that happen to agree still have the variance of rounding.
    """
    from scipy.special import stdtrit  # It takes a quarter of a second to import.

    sample = np.asarray(counts, dtype=float)
    mean = float(sample.mean()) if len(sample) else np.nan
    if len(sample) < 2:
        return Estimate(mean, np.nan, np.nan)
    variance = max(sample.var(ddof=1), rounding_variance(1.0))
    margin = float(stdtrit(len(sample) - 1, 0.975) * np.sqrt(variance / len(sample)))
    return Estimate(mean, mean - margin, mean + margin)


def series_difference(goals: ArrayLike, minus: ArrayLike) -> Estimate:
    """One series' mean goals, or goal difference, less another's, with its 98 % interval over matches.

    Use it wherever such a difference is stated: it is the row that `compare` gives for the same matches.
    """
    sets = TwoSets.of(*(np.asarray(series, dtype=float)[:, None] for series in (minus, goals)), whole=True)
    difference, margin = sets.difference.item(), sets.margin(SERIES_ALARMS).item()
    return Estimate(difference, difference - margin, difference + margin)


class TwoSets(NamedTuple):
    """Some statistics in two independent sets of matches. Each field is (2, statistics)."""

    counts: Ints  # the matches that have a part in the mean
    sizes: Floats  # how many matches of equal weight would tell as much
    means: Floats
    spreads: Floats  # the standard deviations between matches
    variances: Floats  # their squares, plus the variance of rounding

    @classmethod
    def of(
        cls, first: Floats, second: Floats, *, whole: Bools | bool = False, strata: ArrayLike | None = None
    ) -> "TwoSets":
        """From two arrays (matches, statistics) with NaN for the unknown. `whole` marks statistics that step by 1.

        `strata` labels the matches of both, in order, as by their opponent. The matches are then weighed so that each
        stratum has the same share of both sets, with Mantel and Haenszel's weights. One that a set lacks has none.
        """
        values, in_second = np.vstack([first, second]), np.repeat([0, 1], [len(first), len(second)])
        codes, known = np.zeros_like(in_second) if strata is None else _codes(strata), np.isfinite(values)
        cells = np.zeros((2, codes.max(initial=0) + 1, values.shape[1]))
        np.add.at(cells, (in_second, codes), known)
        shares = cells.prod(axis=0) / np.maximum(cells.sum(axis=0), 1)
        shares = np.where(shares.any(axis=0), shares, cells)  # With nothing in common, each set has its plain mean.
        weights = known * (shares / np.maximum(cells, 1))[in_second, codes]
        counts, sizes, means, spreads = np.stack(
            [_weighted_moments(values[in_second == each], weights[in_second == each]) for each in (0, 1)], axis=1
        )
        sizes[:, ~cells.all(axis=0).any(axis=0)] = np.nan
        # A few matches may agree exactly in a count by luck. Its step still leaves the variance of rounding.
        gaps = np.diff(np.sort(values, axis=0), axis=0)
        steps = np.min(gaps, axis=0, where=gaps > ROUNDING, initial=np.inf)
        steps = np.where(whole | np.isfinite(steps), np.minimum(steps, 1.0), 0.0)
        return cls(counts.astype(int), sizes, means, spreads, spreads**2 + rounding_variance(steps))

    @property
    def difference(self) -> Floats:
        """The second set's means less the first's."""
        difference = self.means[1] - self.means[0]
        return np.where(np.abs(difference) < ROUNDING, 0.0, difference)

    def margin(self, alarms: Floats | float, pooled_freedom: Bools | bool = False) -> Floats:
        """Half the width of Student's interval for the difference, which misses the truth `alarms` of the time.

        It is NaN where a set has under two matches, or the two share no stratum.
        """
        from scipy.special import stdtrit

        with np.errstate(invalid="ignore", divide="ignore"):
            errors, freedoms = self.variances / self.sizes, self.sizes - 1
            # Welch's error is too small when the smaller set happens to lack a rare event, and the pooled one is not.
            welch = errors.sum(axis=0)
            pooled = (freedoms * self.variances).sum(axis=0) / freedoms.sum(axis=0) * (1 / self.sizes).sum(axis=0)
            welch_freedom = np.where(welch > 0, welch**2 / (errors**2 / freedoms).sum(axis=0), 1.0)
        freedom = np.where(pooled_freedom, freedoms.sum(axis=0), welch_freedom)
        return stdtrit(freedom, 1 - alarms / 2) * np.sqrt(np.maximum(welch, pooled))


def _weighted_moments(values: Floats, weights: Floats) -> Floats:
    """(4, columns): the number of values that weigh anything, Kish's effective number, the mean and the spread."""
    values, counts = np.where(weights > 0, values, 0.0), np.count_nonzero(weights, axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = weights / weights.sum(axis=0)
        sizes, means = 1 / (weights**2).sum(axis=0), np.where(counts, (weights * values).sum(axis=0), np.nan)
        variances = (weights * (values - means) ** 2).sum(axis=0) * sizes / (sizes - 1)
    return np.array([counts, sizes, means, np.sqrt(np.where(counts > 1, variances, np.nan))])


def rounding_variance(step: Any) -> Any:
    """What rounding to a step adds to a variance."""
    return step**2 / 12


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
