"""Exact, near, log-loss and calibration of any forecasters, always beside the baselines."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from soccerlab.experiments.forecast_protocol import Forecasters, Named, difference, keyed, measured
from soccerlab.experiments.statistics import calibration_error, calibration_table
from soccerlab.forecast.asking import blind_maps
from soccerlab.forecast.base import HORIZONS, checked_horizons
from soccerlab.forecast.truth import ball_ahead, scored_frames
from soccerlab.intervals import Estimate, bootstrap, mean_interval
from soccerlab.logs import Match, MatchSources
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.zones import ZONES

UNIFORM_SHARE = 0.01  # mixed into each map, so that a zero is costly but finite
SCORES = ("exact", "near", "log_loss")
MEAN = "mean"  # the horizon of the rows that average over the horizons


def forecast_records(
    forecasters: Forecasters,
    matches: MatchSources,
    horizons: Sequence[int] = HORIZONS,
    *,
    allow_learned: bool = False,
    beside: Named | None = None,
) -> pd.DataFrame:
    """One row a forecast: each forecaster and baseline, at each scored frame and each horizon that play reaches.

    `horizons` are cycles ahead. A forecaster sees the match only up to the frame in question. A match that it has
    learned from is refused unless `allow_learned`. `beside` names other forecasters to take the baselines' place.

    forecaster, match, fingerprint, frame, horizon   what was asked
    group      what a bootstrap draws: the match or, with under five matches, the play
    exact      the likeliest zone was right
    near       it was within one zone in x and in y
    log_loss   nats, after mixing the map with 1 % of the uniform one
    stated     the probability of the likeliest zone
    """
    measure = partial(_match_records, tuple(dict.fromkeys(checked_horizons(horizons).tolist())))
    lacking = "frame to score: open play, a side with the ball, and 50 more frames"
    return measured(measure, forecasters, matches, allow_learned=allow_learned, lacking=lacking, beside=beside)


def _match_records(horizons: Sequence[int], named: Named, match: Match) -> pd.DataFrame:
    frames = scored_frames(match)
    positions, unbroken = ball_ahead(match, frames, np.array(horizons))
    row, column = np.nonzero(unbroken)
    truth = ZONES.zone_of(positions)[unbroken]
    asked = {
        "frame": frames[row],
        "horizon": np.array(horizons)[column],
        "play": np.searchsorted(match.possessions.start_frame, frames[row]),
    }
    tables = []
    for name, forecaster in named.items():
        maps = blind_maps(name, forecaster, match, frames, horizons)[unbroken].reshape(-1, ZONES.size)
        tables.append(pd.DataFrame({"forecaster": name, **asked, **zone_scores(maps, truth)}))
    return pd.concat(tables)


def zone_scores(maps: Floats, truth: Ints) -> dict[str, np.ndarray]:
    """The scores of `forecast_records` for each flat map (n, zones), given the true zones."""
    gap = np.maximum(*ZONES.gaps(maps.argmax(axis=1), truth))
    loss = log_loss(maps[np.arange(len(maps)), truth])
    return {"exact": gap == 0, "near": gap <= 1, "log_loss": loss, "stated": maps.max(axis=1)}


def log_loss(chances: Floats) -> Floats:
    """The loss, in nats, of having given these chances to the true zones."""
    return -np.log((1 - UNIFORM_SHARE) * chances + UNIFORM_SHARE / ZONES.size)


def score_table(records: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A row for each forecaster and horizon, and for the horizon "mean", in which each horizon weighs the same.

    Columns: forecaster, horizon, frames, and exact, near and log_loss, each with a 95 % interval in _low and _high.

    `records` come from `forecast_records`, and `seed` is that of the bootstrap.
    """
    rows = []
    for name, own in records.groupby("forecaster", observed=True):
        for horizon, part in [*own.groupby("horizon"), (MEAN, own)]:
            row = {"forecaster": name, "horizon": horizon, "frames": len(part)}
            for score in SCORES:
                row |= mean_interval(part[score], part.group, seed, part.horizon).columns(score)
            rows.append(row)
    return pd.DataFrame(rows)


def score_differences(records: pd.DataFrame, forecaster: str, seed: int = 0) -> pd.DataFrame:
    """A `score_table` of one forecaster's scores minus each other's, paired by match, frame and horizon."""
    own, rows = keyed(records, forecaster), []
    for name in (name for name, _ in records.groupby("forecaster", observed=True) if name != forecaster):
        pair = own, keyed(records, name)
        for horizon in [*sorted(set(records.horizon.tolist())), MEAN]:
            first, second = (
                table if horizon == MEAN else table[table.index.get_level_values("horizon") == horizon]
                for table in pair
            )
            row = {"forecaster": name, "horizon": horizon, "frames": len(first)}
            for score in SCORES:
                row |= difference(first, second, score, seed).columns(score)
            rows.append(row)
    return pd.DataFrame(rows)


def forecast_calibration(records: pd.DataFrame) -> pd.DataFrame:
    """For each forecaster, ten equal bins of the likeliest zone's `stated` chance, with the `observed` rate.

    `records` come from `forecast_records`.
    """
    groups = records.groupby("forecaster", observed=True)
    tables = [calibration_table(own.exact, own.stated).assign(forecaster=name) for name, own in groups]
    return pd.concat(tables, ignore_index=True)[["forecaster", "stated", "observed", "count"]]


def calibration_errors(records: pd.DataFrame, seed: int = 0, resamples: int = 200) -> pd.DataFrame:
    """For each forecaster, the mean gap between stated and observed (`error`), with `low` and `high`."""

    def estimate(own: pd.DataFrame) -> Estimate:
        exact, stated = own.exact.to_numpy(), own.stated.to_numpy()
        return bootstrap(lambda rows: calibration_error(exact[rows], stated[rows]), own.group, seed, resamples)

    rows = [(name, *estimate(own)) for name, own in records.groupby("forecaster", observed=True)]
    return pd.DataFrame(rows, columns=["forecaster", "error", "low", "high"])
