"""Estimates with 95 % intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Ints

RESAMPLES = 1000
_TAILS = (2.5, 97.5)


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


def mean_interval(values: ArrayLike, groups: ArrayLike | None = None, seed: int = 0) -> Estimate:
    """The mean, with a bootstrap over groups (matches, plays or scenes); by default each value is its own.

    For a paired interval, give the differences.
    """
    numbers = np.asarray(values, dtype=float)
    if not len(numbers):
        return Estimate(np.nan, np.nan, np.nan)
    codes = np.arange(len(numbers)) if groups is None else _codes(groups)
    sums, counts = np.bincount(codes, numbers), np.bincount(codes)
    generator = np.random.default_rng(seed)
    draws = (generator.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    means = [sums[drawn].sum() / counts[drawn].sum() for drawn in draws]
    return Estimate(float(numbers.mean()), *np.percentile(means, _TAILS).tolist())


def bootstrap(
    statistic: Callable[[Ints], float], groups: ArrayLike, seed: int = 0, resamples: int = RESAMPLES
) -> Estimate:
    """Any statistic of the rows whose indices it is given, with a bootstrap over each row's group."""
    codes = _codes(groups)
    members = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    generator = np.random.default_rng(seed)
    values = [
        statistic(np.concatenate([members[group] for group in generator.integers(len(members), size=len(members))]))
        for _ in range(resamples)
    ]
    return Estimate(statistic(np.arange(len(codes))), *np.nanpercentile(values, _TAILS).tolist())


def _codes(groups: ArrayLike) -> Ints:
    return np.unique(np.asarray(groups), return_inverse=True)[1]
