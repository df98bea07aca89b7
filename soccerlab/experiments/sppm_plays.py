"""The SPPM paper's own measure, for any forecaster: one forecast at a play's first kick, followed to its end."""

import copy
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.experiments.forecast_protocol import Forecasters, Named, by_name, difference, keyed, measured
from soccerlab.experiments.forecast_scores import log_loss
from soccerlab.forecast.asking import blind_maps, looks_as_far_as
from soccerlab.forecast.base import Forecaster
from soccerlab.forecast.cover import says_nothing
from soccerlab.forecast.sppm import SPPM, find_plays
from soccerlab.forecast.sppm.retrieval import SAMPLE_STEP
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match, MatchSources
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.zones import ZONES, ZoneGrid

# The paper measures to "the prognosticated zones": to the nearest of them, or to the likeliest alone.
NEAREST, LIKELIEST = READINGS = ("nearest", "likeliest")
_PREFIXES = {NEAREST: "nearest_", LIKELIEST: ""}
SUCCESSES = {reading: f"{prefix}success" for reading, prefix in _PREFIXES.items()}  # the column of each reading
DISTANCES = ("straight", "x", "y")  # in zones
BANDS = ("within 1", "1 to 2", "2 to 3", "over 3", "no answer")  # of the greater of the mean gaps in x and in y
NO_PLAY = "play to score: no team keeps the ball for ten cycles"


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


class Samples(NamedTuple):
    """The moments at which a match's plays are compared with their forecasts: every 5 cycles to each play's end."""

    match: Match  # with its plays' sides
    plays: pd.DataFrame  # frame, cycles, play
    play: Ints  # (samples,)
    horizon: Ints  # (samples,)

    @classmethod
    def of(cls, match: Match) -> Self:
        found = find_plays(match)
        frames, cycles = found.start_frame.to_numpy(), found.cycles.to_numpy()
        play, step = np.nonzero(np.arange(SAMPLE_STEP, cycles.max(initial=0) + 1, SAMPLE_STEP) <= cycles[:, None])
        plays = pd.DataFrame({"frame": frames, "cycles": cycles, "play": np.arange(len(frames))})
        return cls(with_play_sides(match), plays, play, SAMPLE_STEP * (step + 1))

    def ball(self, horizon: Ints | int) -> Floats:
        """(samples, 2): the ball so many cycles after each sample's first kick."""
        return self.match.ball[self.plays.frame.to_numpy()[self.play] + horizon, :2]

    def maps(self, name: str, forecaster: Forecaster, grid: ZoneGrid = ZONES) -> Floats:
        """(samples, zones). A forecaster that refuses to look past 50 cycles keeps its last map."""
        frames, longest = self.plays.frame.to_numpy(), int(self.horizon.max())
        beyond = LONGEST_HORIZON + SAMPLE_STEP
        if longest >= beyond and not looks_as_far_as(name, forecaster, self.match, frames[0], beyond):
            longest = LONGEST_HORIZON
        horizons = list(range(SAMPLE_STEP, longest + 1, SAMPLE_STEP))
        maps = blind_maps(name, forecaster, self.match, frames, horizons, grid)
        return maps[self.play, np.minimum(self.horizon, longest) // SAMPLE_STEP - 1].reshape(-1, grid.size)

    def per_play(self, values: ArrayLike) -> Floats:
        return np.bincount(self.play, np.asarray(values, dtype=float)) / np.bincount(self.play)


def play_records(
    forecasters: Forecasters,
    matches: MatchSources,
    *,
    as_many_as: SPPM | None = None,
    allow_learned: bool = False,
    beside: Named | None = None,
) -> pd.DataFrame:
    """One row for each forecaster, baselines included, and each play of ten cycles or more.

    The forecast is compared with the ball's zone every 5 cycles until the play ends, in two readings: by its
    likeliest zone, and by the nearest of the zones that it names. Naming more would always help, so each forecaster
    names as many as one SPPM gives a chance: `as_many_as`, else the first SPPM given, else the one that ships. It
    names its likeliest zones, and then those around the likeliest. The other options are as in `forecast_records`.

    forecaster, match, fingerprint, frame, cycles   the play
    group            what a bootstrap draws: the match or, with under five matches, the play
    answered         the forecast was not the uniform map
    straight, x, y   the likeliest zone's mean gap, in zones; NaN without an answer
    success          the mean gaps in x and in y are both at most 1; no answer is a failure
    nearest_straight, nearest_x, nearest_y, nearest_success   the same for the nearest named zone
    zones            how many it named, on average
    log_loss         the mean over the play, in nats
    """
    if as_many_as is None:
        as_many_as = next((one for one in by_name(forecasters).values() if isinstance(one, SPPM)), None) or SPPM.load()
    measure = partial(match_play_records, as_many_as=as_many_as)
    return measured(measure, forecasters, matches, allow_learned=allow_learned, lacking=NO_PLAY, beside=beside)


def match_play_records(named: Named, match: Match, as_many_as: SPPM | None = None) -> pd.DataFrame:
    """Without `as_many_as`, each forecaster names the zones that it gives a chance, as variants of SPPM do."""
    samples = Samples.of(match)
    if samples.plays.empty:
        return pd.DataFrame()
    truth, tables = ZONES.zone_of(samples.ball(samples.horizon)), []
    sizes = None if as_many_as is None else _zones_with_a_chance(samples.maps("SPPM", as_many_as))
    for name, forecaster in named.items():
        maps = samples.maps(name, forecaster)
        counts = _zones_with_a_chance(maps) if sizes is None else sizes
        answered = samples.per_play(says_nothing(maps[:, None])) < 1
        scores: dict[str, ArrayLike] = {"answered": answered}
        nearest = _nearest_named(maps, counts, truth, samples.ball(0))
        for reading, zones in ((LIKELIEST, maps.argmax(axis=1)), (NEAREST, nearest)):
            columns, rows = ZONES.gaps(zones, truth)
            gaps = np.where(answered, list(map(samples.per_play, (np.hypot(columns, rows), columns, rows))), np.nan)
            scores |= {_PREFIXES[reading] + distance: gap for distance, gap in zip(DISTANCES, gaps, strict=True)}
            scores[SUCCESSES[reading]] = (gaps[1:] <= 1).all(axis=0)
        means = {"zones": counts, "log_loss": log_loss(maps[np.arange(len(maps)), truth])}
        per_play = {column: samples.per_play(values) for column, values in means.items()}
        tables.append(pd.DataFrame({"forecaster": name, **samples.plays, **scores, **per_play}))
    return pd.concat(tables)


def _zones_with_a_chance(maps: Floats) -> Ints:
    """(samples,); the uniform map is no answer, against which a rival still names one zone."""
    return np.where(says_nothing(maps[:, None]), 1, (maps > 0).sum(axis=1))


def _nearest_named(maps: Floats, counts: Ints, truth: Ints, balls: Floats) -> Ints:
    """(samples,): of each map's `counts` first zones, the nearest to the true one; of two as near, the likelier."""
    from_likeliest = np.hypot(*ZONES.gaps(np.arange(ZONES.size), maps.argmax(axis=1)[:, None]))
    from_ball = np.linalg.norm(ZONES.centres - balls[:, None], axis=-1)
    ranked = np.lexsort((from_ball, from_likeliest, -maps))
    gaps = np.where(np.arange(ZONES.size) < counts[:, None], np.hypot(*ZONES.gaps(ranked, truth[:, None])), np.inf)
    return ranked[np.arange(len(ranked)), gaps.argmin(axis=1)]


def play_table(records: pd.DataFrame, seed: int = 0, *, reading: str = LIKELIEST) -> pd.DataFrame:
    """A row for each forecaster: the numbers of the paper's Figures 10 and 11, to the "likeliest" or "nearest" zone.

    plays                   how many
    zones                   how many it named at a time
    success, _low, _high    the share of successes, with its 95 % interval
    straight, x, y          the mean gaps, in zones, over the answered plays
    success_x, success_y, success_straight   the share of plays within one zone by that gap alone
    one column a band       the share of plays in it
    log_loss                the mean over plays
    """
    if reading not in READINGS:
        raise ValueError(f"there is no reading {reading!r}; choose from {', '.join(READINGS)}")
    rows = []
    for name, own in records.groupby("forecaster", observed=True):
        gaps = {distance: own[_PREFIXES[reading] + distance] for distance in DISTANCES}
        band = np.where(own.answered, np.searchsorted([1, 2, 3], np.maximum(gaps["x"], gaps["y"])), len(BANDS) - 1)
        rows.append(
            {"forecaster": name, "plays": len(own), "zones": own.zones.mean() if reading == NEAREST else 1.0}
            | mean_interval(own[SUCCESSES[reading]], own.group, seed).columns("success")
            | {distance: gap.mean() for distance, gap in gaps.items()}
            | {f"success_{distance}": (gap <= 1).mean() for distance, gap in gaps.items()}
            | dict(zip(BANDS, np.bincount(band, minlength=len(BANDS)) / len(own), strict=True))
            | {"log_loss": own.log_loss.mean()}
        )
    return pd.DataFrame(rows)


def play_lead(records: pd.DataFrame, forecaster: str, other: str, score: str = "success") -> dict[str, float]:
    """One forecaster's mean score minus another's, paired by play: `lead`, with its interval `low` to `high`."""
    lead = difference(keyed(records, forecaster), keyed(records, other), score)
    return dict(zip(("lead", "low", "high"), lead, strict=True))
