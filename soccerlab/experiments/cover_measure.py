"""Does a forecast help a defence? Three defenders follow it against a logged attack, which does not react to them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.experiments.forecast_protocol import Forecasters, Named, by_name, difference, keyed, measured
from soccerlab.experiments.sppm_plays import with_play_sides
from soccerlab.forecast.asking import blind_maps
from soccerlab.forecast.base import Forecaster
from soccerlab.forecast.cover import cover_zones, race_to_path, says_nothing, send_defenders
from soccerlab.forecast.sppm import find_plays
from soccerlab.forecast.truth import LONGEST_HORIZON, ball_ahead
from soccerlab.intervals import Estimate, mean_interval
from soccerlab.logs import Match, MatchSources
from soccerlab.world.kick import DEFAULT_REACH
from soccerlab.world.motion import roll_distance, top_speed
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import SIDE_OF_PLAYER
from soccerlab.world.zones import ZONES

DEFENDERS = 3
REAIM = 5  # cycles
CHASE, PERFECT = "run at the ball", "perfect knowledge"
RULES = ("intercept", "cover zones")

_CYCLES = np.arange(1, LONGEST_HORIZON + 1)
_ASKED = tuple(range(REAIM, LONGEST_HORIZON + 1, REAIM))
# (cycles, asked horizons): the weights that join a point for each horizon into a path.
_JOINING = np.column_stack([np.interp(_CYCLES, _ASKED, unit) for unit in np.eye(len(_ASKED))])
_AROUND = np.maximum(*ZONES.gaps(np.arange(ZONES.size)[:, None], np.arange(ZONES.size))) <= 1

# From the number of an aim, the defenders' positions (3, 2) and their speeds (3,) to where each heads.
Aim = Callable[[int, Floats, Floats], Floats]


class Chase(NamedTuple):
    """Three defenders' runs in one play."""

    defenders: Ints
    runs: Floats  # (cycles + 1, defenders, 2), up to the success or the end of the play
    ball: Floats  # (cycles + 1, 2), likewise
    covered: bool


def cover_records(
    forecasters: Forecasters, matches: MatchSources, rule: str = "intercept", *, allow_learned: bool = False
) -> pd.DataFrame:
    """One row for each play of ten cycles or more, and each forecaster, baseline, "run at the ball" and the truth.

    The three outfield defenders nearest the ball run at their top speed and aim anew every 5 cycles, by a `rule`:

    "intercept"     each at the earliest point that he can reach of the path that he expects. That is the ball's
                    free roll for five cycles, then the forecast's likeliest places.
    "cover zones"   as in the SPPM paper, at the centres of the cover zones; whoever gets none runs at the ball.

    As in `forecast_records`, the `forecasters` see no later frame, and `matches` that they have learned from are
    refused unless `allow_learned`.

    forecaster, match, fingerprint, frame, cycles   the play
    group     what a bootstrap draws: the match or, with under five matches, the play
    covered   one of them came within 1.085 m of the logged ball before the play ended
    saved     the cycles from then to its end; 0 if not covered
    """
    if {CHASE, PERFECT} & by_name(forecasters).keys():
        raise ValueError(f"the names {CHASE!r} and {PERFECT!r} are taken; give the forecaster another")
    measure = partial(_match_records, _checked_rule(rule))
    lacking = "play to defend: no team keeps the ball for ten cycles against outfielders"
    return measured(measure, forecasters, matches, allow_learned=allow_learned, lacking=lacking)


def chase_play(forecaster: Forecaster | str, match: Match, start_frame: int, rule: str = "intercept") -> Chase:
    """How the defenders run in the play that begins at `start_frame` of a `match`.

    They follow a `forecaster`, `CHASE` or `PERFECT`, by a `rule` of `cover_records`.
    """
    plays = _defended_plays(match)
    plays = plays[plays.start_frame == start_frame]
    if plays.empty:
        raise ValueError(f"{match.source}: no play of ten cycles or more starts at frame {start_frame}")
    return _chases("model", forecaster, with_play_sides(match), plays, _checked_rule(rule))[0]


def _checked_rule(rule: str) -> str:
    if rule not in RULES:
        raise ValueError(f"there is no rule {rule!r}; choose from {', '.join(RULES)}")
    return rule


def _defended_plays(match: Match) -> pd.DataFrame:
    plays = find_plays(match)
    starts = plays.start_frame.to_numpy()
    free = match.active[starts] & ~match.goalkeeper[starts] & (plays.side.to_numpy()[:, None] != SIDE_OF_PLAYER)
    distances = np.linalg.norm(match.players[starts, :, :2] - match.ball[starts, None, :2], axis=-1)
    nearest = np.argsort(np.where(free, distances, np.inf), axis=1, kind="stable")[:, :DEFENDERS]
    defenders = [order[able[order]] for order, able in zip(nearest, free, strict=True)]
    return plays.assign(defenders=pd.Series(defenders, plays.index, dtype=object))[free.any(axis=1)]


def _match_records(rule: str, named: Named, match: Match) -> pd.DataFrame:
    plays, told = _defended_plays(match), with_play_sides(match)
    if plays.empty:
        return pd.DataFrame()
    about = {"frame": plays.start_frame, "cycles": plays.cycles, "play": plays.index}
    guides: dict[str, Forecaster | str] = {**named, CHASE: CHASE, PERFECT: PERFECT}
    tables = []
    for name, guide in guides.items():
        chases = _chases(name, guide, told, plays, rule)
        covered, taken = np.array([(chase.covered, len(chase.ball) - 1) for chase in chases]).T
        results = {"covered": covered > 0, "saved": covered * (plays.cycles - taken)}
        tables.append(pd.DataFrame({"forecaster": name, **about, **results}))
    return pd.concat(tables)


def _chases(name: str, guide: Forecaster | str, match: Match, plays: pd.DataFrame, rule: str) -> list[Chase]:
    moments = [np.arange(play.start_frame, play.end_frame, REAIM) for play in plays.itertuples()]
    frames, counts = np.concatenate(moments), [len(own) for own in moments]
    aim = _aiming(name, guide, match, frames, np.repeat(plays.side.to_numpy(), counts), rule)
    firsts = np.cumsum([0, *counts[:-1]]).tolist()
    return [_run(match, play, aim, first) for play, first in zip(plays.itertuples(), firsts, strict=True)]


def _aiming(name: str, guide: Forecaster | str, match: Match, frames: Ints, sides: Ints, rule: str) -> Aim:
    balls = match.ball[frames]
    if guide == CHASE:
        return lambda moment, spots, _: np.broadcast_to(balls[moment, :2], spots.shape)
    if not isinstance(guide, str):
        maps = blind_maps(name, guide, match, frames, _ASKED).reshape(len(frames), len(_ASKED), ZONES.size)
        paths = _expected_paths(maps, balls, match.physics.server.ball_decay)
    elif guide == PERFECT:
        # Where play stops the ball stays: the referee's placing of it is no part of the attack.
        ahead = np.minimum(_CYCLES, (match.play_ends[frames] - frames)[:, None])
        paths = ball_ahead(match, frames, ahead)[0]
        maps = np.eye(ZONES.size)[ZONES.zone_of(paths[:, REAIM - 1 :: REAIM])]
    else:
        raise ValueError(f"{guide!r} is no forecaster, nor {CHASE!r} or {PERFECT!r}")
    if rule == "intercept":
        return lambda moment, spots, speeds: _meeting_points(paths[moment], spots, speeds)
    return lambda moment, spots, _: _zone_centres(maps[moment], balls[moment, :2], int(sides[moment]), spots)


def _expected_paths(maps: Floats, balls: Floats, decay: float) -> Floats:
    """(n, 50, 2). A map's place is its mean over the likeliest zone and those around; with no answer, the ball's."""
    rolls = balls[:, None, :2] + roll_distance(balls[:, None, 2:], _CYCLES[:REAIM, None].astype(float), decay)
    peak = maps * _AROUND[maps.argmax(axis=-1)]
    places = peak @ ZONES.centres / peak.sum(axis=-1, keepdims=True)
    places = np.where(says_nothing(maps[..., None, :])[..., None], rolls[:, -1:], places)
    places[:, 0] = rolls[:, -1]
    paths = _JOINING @ places
    paths[:, :REAIM] = rolls
    return paths


def _meeting_points(path: Floats, spots: Floats, speeds: Floats) -> Floats:
    return path[race_to_path(path, _CYCLES, spots, speeds, DEFAULT_REACH).step]


def _zone_centres(maps: Floats, ball: Floats, side: int, spots: Floats) -> Floats:
    cover = cover_zones(maps.reshape(-1, *ZONES.shape), ball, side, _ASKED)
    orders = send_defenders(cover, spots, np.arange(len(spots)))
    targets = np.tile(ball, (len(spots), 1))
    targets[orders.player] = np.c_[orders.x, orders.y]
    return targets


def _run(match: Match, play: pd.Series, aim: Aim, first_moment: int) -> Chase:
    ball, physics = match.ball[play.start_frame : play.end_frame + 1, :2], match.physics
    kinds = match.types[play.start_frame, play.defenders]
    speeds = np.array([top_speed(physics.types[kind], physics.server) for kind in kinds])
    runs = np.empty((len(ball) + REAIM, len(speeds), 2))
    runs[0] = match.players[play.start_frame, play.defenders, :2]
    for moment, now in enumerate(range(0, play.cycles, REAIM), first_moment):
        way = aim(moment, runs[now], speeds) - runs[now]
        done = np.minimum(speeds * _CYCLES[:REAIM, None] / np.maximum(np.hypot(*way.T), 1e-9), 1.0)
        runs[now + 1 : now + REAIM + 1] = runs[now] + done[..., None] * way
        stretch = slice(now, min(now + REAIM, play.cycles))
        gaps = runs[stretch] - ball[stretch, None]
        hits = np.flatnonzero(np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=1) <= DEFAULT_REACH)
        if len(hits):
            return Chase(play.defenders, runs[: now + hits[0] + 1], ball[: now + hits[0] + 1], True)
    return Chase(play.defenders, runs[: len(ball)], ball, False)


def cover_table(records: pd.DataFrame, against: str | None = None, seed: int = 0) -> pd.DataFrame:
    """For each forecaster, the share of `plays` that were `covered` and the cycles `saved` a play, with intervals.

    With `against`, each figure is the difference from that forecaster's, paired by play.

    `records` come from `cover_records`, and `seed` is that of the bootstrap.
    """
    other, rows = None if against is None else keyed(records, against), []
    for name, own in records.groupby("forecaster", observed=True):
        row = {"forecaster": name, "plays": len(own)}
        for score in ("covered", "saved"):
            if other is None:
                row |= mean_interval(own[score], own.group, seed).columns(score)
            else:
                row |= difference(keyed(own, name), other, score, seed).columns(score)
        rows.append(row)
    return pd.DataFrame(rows)


def cover_findings(records: pd.DataFrame, forecaster: str, seed: int = 0) -> str:
    """A line for each rival: whether the forecaster covers more plays, and sooner, by the paired 95 % intervals.

    `records` come from `cover_records`, and `seed` is that of the bootstrap.
    """
    lines = []
    for _, row in cover_table(records, forecaster, seed).iterrows():
        if row.forecaster != forecaster:
            rate = _judged(Estimate.of(row, "covered", -100), "points")
            time = _judged(Estimate.of(row, "saved", -1), "cycles")
            lines.append(f"{forecaster} against {row.forecaster}: plays covered, {rate}; time saved, {time}.")
    return "\n".join([*lines, "The logged attackers do not react to these defenders: a match would give other rates."])


def _judged(gain: Estimate, unit: str) -> str:
    word = "better" if gain.low > 0 else "worse" if gain.high < 0 else "no clear difference"
    return f"{word}, {gain.text('+.1f', unit)}"
