"""Exact, near, log-loss and calibration of any forecasters, always beside the baselines."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.experiments.statistics import calibration_error, calibration_table
from soccerlab.forecast.base import HORIZONS, Forecaster, checked_horizons
from soccerlab.forecast.baselines import baselines
from soccerlab.forecast.truth import ball_ahead, scored_frames
from soccerlab.intervals import RESAMPLES, Estimate, bootstrap
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.zones import ZONES

UNIFORM_SHARE = 0.01  # mixed into each map, so that a zero is costly but finite
FEWEST_MATCHES = 5  # with fewer, the bootstrap draws plays
SCORES = ("exact", "near", "log_loss")
MEAN = "mean"  # the horizon of the rows that average over the horizons

Forecasters = Forecaster | Mapping[str, Forecaster]


def with_baselines(forecasters: Forecasters) -> dict[str, Forecaster]:
    """The forecasters by name (a lone one is "model"), then each baseline whose name is still free."""
    named = dict(forecasters) if isinstance(forecasters, Mapping) else {"model": forecasters}
    return named | {name: baseline for name, baseline in baselines().items() if name not in named}


def checked_maps(name: str, forecaster: Forecaster, match: Match, frames: Ints, horizons: Sequence[int]) -> Floats:
    """(frames, horizons, zones) from any forecaster; a ValueError if what it gives are no probabilities."""
    if not hasattr(forecaster, "predict"):
        raise ValueError(
            f"the forecaster {name!r} is a {type(forecaster).__name__}, which has no predict(match, frames, horizons); "
            'give one model, or several as {"name": model}'
        )
    shape = (len(frames), len(horizons), *ZONES.shape)
    maps = np.asarray(forecaster.predict(match, frames, horizons), dtype=float) if len(frames) else np.zeros(shape)
    if maps.shape != shape:
        raise ValueError(f"{match.source}: the forecaster {name!r} gave shape {maps.shape}, not {shape}")
    maps = maps.reshape(*shape[:2], ZONES.size)
    sound = (maps >= 0).all(axis=(1, 2)) & (np.abs(maps.sum(axis=2) - 1) < 1e-4).all(axis=1)
    if not sound.all():
        raise ValueError(
            f"{match.source}, frame {frames[~sound][0]}: the forecaster {name!r} gave a map that does not sum to 1 "
            "or has a negative value"
        )
    return maps


def forecast_records(
    forecasters: Forecasters, matches: MatchSources, horizons: Sequence[int] = HORIZONS
) -> pd.DataFrame:
    """One row a forecast: each forecaster and baseline, at each scored frame and each horizon that play reaches.

    forecaster, match, frame, horizon   what was asked
    group      what a bootstrap draws: the match or, with under five matches, the play
    exact      the likeliest zone was right
    near       it was within one zone in x and in y
    log_loss   nats, after mixing the map with 1 % of the uniform one
    stated     the probability of the likeliest zone
    """
    named = with_baselines(forecasters)
    job = partial(_match_records, named, tuple(checked_horizons(horizons).tolist()))
    records = grouped(map_matches(job, matches, description="Scoring forecasts"))
    if records.empty:
        raise ValueError("the logs hold no frame to score: open play, a side with the ball, and 50 more frames")
    return records.assign(forecaster=pd.Categorical(records.forecaster, list(named)))


def grouped(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The matches' tables as one, their `play` column replaced by the `group` that a bootstrap draws."""
    table = pd.concat([table.assign(group=number) for number, table in enumerate(tables)], ignore_index=True)
    if table.group.nunique() < FEWEST_MATCHES:
        table["group"] = table.groupby(["group", "play"]).ngroup()
    return table.drop(columns="play")


def _match_records(named: Mapping[str, Forecaster], horizons: Sequence[int], match: Match) -> pd.DataFrame:
    frames = scored_frames(match)
    positions, unbroken = ball_ahead(match, frames, np.array(horizons))
    row, column = np.nonzero(unbroken)
    truth = ZONES.zone_of(positions)[unbroken]
    asked = {
        "match": Path(match.source).name,
        "frame": frames[row],
        "horizon": np.array(horizons)[column],
        "play": np.searchsorted(match.possessions.start_frame, frames[row]),
    }
    tables = []
    for name, forecaster in named.items():
        maps = checked_maps(name, forecaster, match, frames, horizons)[unbroken]
        gap = np.maximum(*ZONES.gaps(maps.argmax(axis=1), truth))
        scores = {
            "exact": gap == 0,
            "near": gap <= 1,
            "log_loss": log_loss(maps[np.arange(len(maps)), truth]),
            "stated": maps.max(axis=1),
        }
        tables.append(pd.DataFrame({"forecaster": name, **asked, **scores}))
    return pd.concat(tables)


def log_loss(chances: Floats) -> Floats:
    """The loss, in nats, of having given these chances to the true zones."""
    return -np.log((1 - UNIFORM_SHARE) * chances + UNIFORM_SHARE / ZONES.size)


def score_table(records: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A row for each forecaster and horizon, and for the horizon "mean", in which each horizon weighs the same.

    Columns: forecaster, horizon, frames, and exact, near and log_loss, each with a 95 % interval in _low and _high.
    """
    rows = []
    for name, own in records.groupby("forecaster", observed=True):
        for horizon, part in [*own.groupby("horizon"), (MEAN, own)]:
            row = {"forecaster": name, "horizon": horizon, "frames": len(part)}
            for score in SCORES:
                row |= _mean_over_horizons(part, score, seed).columns(score)
            rows.append(row)
    return pd.DataFrame(rows)


def _mean_over_horizons(records: pd.DataFrame, score: str, seed: int) -> Estimate:
    cells = records[score].astype(float).groupby([records.group, records.horizon])
    sums, counts = (table.unstack(fill_value=0).to_numpy() for table in (cells.sum(), cells.count()))
    # One matrix product for all resamples: a table holds about a hundred of these intervals.
    draws = np.random.default_rng(seed).multinomial(len(sums), np.full(len(sums), 1 / len(sums)), RESAMPLES)
    drawn = draws @ counts.astype(float)
    means = np.nanmean(np.where(drawn > 0, draws @ sums / np.maximum(drawn, 1), np.nan), axis=1)
    return Estimate(float(np.mean(sums.sum(axis=0) / counts.sum(axis=0))), *np.percentile(means, (2.5, 97.5)).tolist())


def score_forecasters(
    forecasters: Forecasters, matches: MatchSources, horizons: Sequence[int] = HORIZONS, seed: int = 0
) -> pd.DataFrame:
    """The `score_table` of these forecasters and the baselines on these matches."""
    return score_table(forecast_records(forecasters, matches, horizons), seed)


def score_differences(records: pd.DataFrame, forecaster: str, seed: int = 0) -> pd.DataFrame:
    """A `score_table` of one forecaster's scores minus each other's, paired by frame."""
    own = records[records.forecaster == forecaster]
    if own.empty:
        raise ValueError(f"the records hold no forecaster {forecaster!r}")
    others = records[records.forecaster != forecaster].groupby("forecaster", observed=True)
    gaps = [
        other.assign(**{score: own[score].to_numpy(float) - other[score].to_numpy(float) for score in SCORES})
        for _, other in others
    ]
    return score_table(pd.concat(gaps, ignore_index=True), seed)


def forecast_calibration(records: pd.DataFrame) -> pd.DataFrame:
    """For each forecaster, ten equal bins of the likeliest zone's `stated` chance, with the `observed` rate."""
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
