"""Scores of stated probabilities."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.intervals import RESAMPLES, bootstrap

CALIBRATION_BINS = 10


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
