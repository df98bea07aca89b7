"""Scores of stated probabilities."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.intervals import RESAMPLES, bootstrap
from soccerlab.world.numeric import Floats

CALIBRATION_BINS = 10
_SLACK = 1e-5  # A sum of single-precision probabilities may pass 1 by this much.


def checked_probabilities(happened: ArrayLike, probability: ArrayLike) -> tuple[Floats, Floats]:
    """Both as arrays, or a ValueError unless each case has an outcome of 0 or 1 and a probability."""
    outcomes, stated = np.asarray(happened, dtype=float), np.asarray(probability, dtype=float)
    if outcomes.shape != stated.shape:
        raise ValueError(f"the outcomes have the shape {outcomes.shape}, but the stated probabilities {stated.shape}")
    for case in np.flatnonzero(~((stated >= -_SLACK) & (stated <= 1 + _SLACK))):
        raise ValueError(f"case {case}: a probability runs from 0 to 1, but {stated.flat[case]:g} is stated")
    for case in np.flatnonzero((outcomes != 0) & (outcomes != 1)):
        raise ValueError(f"case {case}: an outcome is true or false, not {outcomes.flat[case]:g}")
    return outcomes, stated


def auc(happened: ArrayLike, probability: ArrayLike) -> float:
    """The chance that a success is rated above a failure; ties count half. NaN without both kinds."""
    success = np.asarray(happened, dtype=bool)
    successes, failures = success.sum(), (~success).sum()
    if not successes or not failures:
        return np.nan
    ranks = pd.Series(np.asarray(probability)).rank().to_numpy()
    return float((ranks[success].sum() - successes * (successes + 1) / 2) / (successes * failures))


def brier(happened: ArrayLike, probability: ArrayLike) -> float:
    success, stated = checked_probabilities(happened, probability)
    return float(np.mean((stated - success) ** 2))


def calibration_table(happened: ArrayLike, probability: ArrayLike) -> pd.DataFrame:
    """Ten bins of equal count, each with its mean `stated` probability, `observed` rate and `count`.

    `probability` is what was stated for each event, and `happened` says whether it came true.
    """
    success, stated = checked_probabilities(happened, probability)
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
    success, stated = checked_probabilities(happened, probability)
    ranking = bootstrap(lambda rows: auc(success[rows], stated[rows]), groups, resamples=resamples)
    constant = brier(success, np.full(len(success), success.mean()))
    return probability_scores(success, stated) | ranking.columns("auc") | {"constant_brier": constant}
