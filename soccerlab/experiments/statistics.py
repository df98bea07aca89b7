"""Scores of stated probabilities, and bootstrap intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.world.numeric import Ints

CALIBRATION_BINS = 10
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


def auc(happened: ArrayLike, probability: ArrayLike) -> float:
    """The chance that a success is rated above a failure; ties count half. NaN without both kinds."""
    success = np.asarray(happened, dtype=bool)
    successes, failures = success.sum(), (~success).sum()
    if not successes or not failures:
        return np.nan
    ranks = pd.Series(np.asarray(probability)).rank().to_numpy()
    return float((ranks[success].sum() - successes * (successes + 1) / 2) / (successes * failures))


def brier(happened: ArrayLike, probability: ArrayLike) -> float:
    return float(np.mean((np.asarray(probability) - np.asarray(happened, dtype=float)) ** 2))


def calibration_table(happened: ArrayLike, probability: ArrayLike) -> pd.DataFrame:
    """Ten bins of equal count, each with its mean `stated` probability, `observed` rate and `count`."""
    stated, success = np.asarray(probability, dtype=float), np.asarray(happened, dtype=float)
    bins = [rows for rows in np.array_split(np.argsort(stated, kind="stable"), CALIBRATION_BINS) if len(rows)]
    return pd.DataFrame(
        [(stated[rows].mean(), success[rows].mean(), len(rows)) for rows in bins],
        columns=["stated", "observed", "count"],
    )


def calibration_error(happened: ArrayLike, probability: ArrayLike) -> float:
    """The mean absolute gap between stated and observed over the ten bins."""
    table = calibration_table(happened, probability)
    return float((table.stated - table.observed).abs().mean())


def probability_scores(happened: ArrayLike, probability: ArrayLike) -> dict[str, float]:
    return {
        "auc": auc(happened, probability),
        "brier": brier(happened, probability),
        "calibration_error": calibration_error(happened, probability),
    }


def probability_report(
    happened: ArrayLike, probability: ArrayLike, groups: ArrayLike, resamples: int = RESAMPLES
) -> dict[str, float]:
    """`probability_scores`, the AUC's interval over groups, and the Brier score of always stating the true rate."""
    success, stated = np.asarray(happened), np.asarray(probability)
    ranking = bootstrap(lambda rows: auc(success[rows], stated[rows]), groups, resamples=resamples)
    constant = brier(success, np.full(len(success), success.mean()))
    return probability_scores(success, stated) | ranking.columns("auc") | {"constant_brier": constant}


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
