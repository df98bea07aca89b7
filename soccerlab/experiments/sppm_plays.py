"""The SPPM paper's own measure, for any forecaster: one forecast at a play's first kick, followed to its end."""

import copy
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.experiments.forecast_scores import Forecasters, checked_maps, grouped, log_loss, with_baselines
from soccerlab.forecast.base import Forecaster
from soccerlab.forecast.cover import says_nothing
from soccerlab.forecast.sppm import find_plays
from soccerlab.forecast.sppm.model import SAMPLE_STEP
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.zones import ZONES

DISTANCES = ("straight", "x", "y")  # in zones
BANDS = ("within 1", "1 to 2", "2 to 3", "over 3", "no answer")  # of the greater of the mean gaps in x and in y


def with_play_sides(match: Match) -> Match:
    """The match, with `attacking_side` set to the side of each play at its first frame.

    When both sides can reach the ball, the frame alone does not tell whose play is about to start.
    """
    plays = find_plays(match)
    sides = match.attacking_side.copy()
    sides[plays.start_frame] = plays.side
    told = copy.copy(match)
    vars(told)["attacking_side"] = sides
    return told


def play_records(forecasters: Forecasters, matches: MatchSources) -> pd.DataFrame:
    """One row for each forecaster, baselines included, and each play of ten cycles or more.

    The likeliest zone is compared with the ball's every 5 cycles until the play ends. A forecaster that looks
    only 50 cycles ahead keeps its last map.

    forecaster, match, frame, cycles   the play
    group            what a bootstrap draws: the match or, with under five matches, the play
    answered         the forecast was not the uniform map
    straight, x, y   the mean gap in zones; NaN without an answer
    success          the mean gaps in x and in y are both at most 1; no answer is a failure
    log_loss         the mean over the play, in nats
    """
    job = partial(match_play_records, with_baselines(forecasters))
    return joined_records(map_matches(job, matches, description="Following plays"))


def joined_records(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """The `match_play_records` of several matches as one table of `play_records`."""
    if all(table.empty for table in tables):
        raise ValueError("the logs hold no play to score: no team keeps the ball for ten cycles")
    records = grouped([table for table in tables if not table.empty])
    return records.assign(forecaster=pd.Categorical(records.forecaster, records.forecaster.unique()))


def match_play_records(named: Mapping[str, Forecaster], match: Match) -> pd.DataFrame:
    plays, told = find_plays(match), with_play_sides(match)
    if plays.empty:
        return pd.DataFrame()
    frames, cycles = plays.start_frame.to_numpy(), plays.cycles.to_numpy()
    horizons = np.arange(SAMPLE_STEP, cycles.max() + 1, SAMPLE_STEP)
    play, sample = np.nonzero(horizons <= cycles[:, None])
    truth = ZONES.zone_of(match.ball[frames[play] + horizons[sample]])

    def per_play(values: Floats | Ints) -> Floats:
        return np.bincount(play, values) / np.bincount(play)

    asked = {"match": Path(match.source).name, "frame": frames, "cycles": cycles, "play": np.arange(len(frames))}
    tables = []
    for name, forecaster in named.items():
        maps = _maps_to_the_end(name, forecaster, told, frames, horizons)[play, sample]
        answered = per_play(says_nothing(maps[:, None]).astype(float)) < 1
        columns, rows = ZONES.gaps(maps.argmax(axis=1), truth)
        straight, x, y = (np.where(answered, per_play(gap), np.nan) for gap in (np.hypot(columns, rows), columns, rows))
        scores = {
            "answered": answered,
            "straight": straight,
            "x": x,
            "y": y,
            "success": (x <= 1) & (y <= 1),
            "log_loss": per_play(log_loss(maps[np.arange(len(maps)), truth])),
        }
        tables.append(pd.DataFrame({"forecaster": name, **asked, **scores}))
    return pd.concat(tables)


def _maps_to_the_end(name: str, forecaster: Forecaster, match: Match, frames: Ints, horizons: Ints) -> Floats:
    try:
        return checked_maps(name, forecaster, match, frames, horizons.tolist())
    except ValueError:  # It refuses to look so far ahead; any other fault is raised again below.
        reached = horizons[horizons <= LONGEST_HORIZON]
        maps = checked_maps(name, forecaster, match, frames, reached.tolist())
        return maps[:, np.minimum(np.arange(len(horizons)), len(reached) - 1)]


def play_table(records: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A row for each forecaster: the numbers of the paper's Figures 10 and 11.

    plays                   how many
    success, _low, _high    the share of successes, with its 95 % interval
    straight, x, y          the mean gaps, in zones, over the answered plays
    success_x, success_y, success_straight   the share of plays within one zone by that gap alone
    one column a band       the share of plays in it
    log_loss                the mean over plays
    """
    rows = []
    for name, own in records.groupby("forecaster", observed=True):
        band = np.where(own.answered, np.searchsorted([1, 2, 3], np.maximum(own.x, own.y)), len(BANDS) - 1)
        rows.append(
            {"forecaster": name, "plays": len(own)}
            | mean_interval(own.success, own.group, seed).columns("success")
            | {gap: own[gap].mean() for gap in DISTANCES}
            | {f"success_{gap}": (own[gap] <= 1).mean() for gap in DISTANCES}
            | dict(zip(BANDS, np.bincount(band, minlength=len(BANDS)) / len(own), strict=True))
            | {"log_loss": own.log_loss.mean()}
        )
    return pd.DataFrame(rows)


def play_lead(records: pd.DataFrame, forecaster: str, other: str, score: str = "success") -> dict[str, float]:
    """One forecaster's mean score minus another's, paired by play: `lead`, with its interval `low` to `high`."""
    own, theirs = (records[records.forecaster == name] for name in (forecaster, other))
    if own.empty or theirs.empty:
        raise ValueError(f"the records hold no forecaster {forecaster if own.empty else other!r}")
    lead = mean_interval(own[score].to_numpy(float) - theirs[score].to_numpy(float), own.group)
    return dict(zip(("lead", "low", "high"), lead, strict=True))
