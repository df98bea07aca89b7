"""Each time that a match shows a habit. Places are turned so that each player attacks +x; his right is then +y."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.action_values import SET_PLAYS
from soccerlab.analysis.counts import TIRED
from soccerlab.analysis.openings import NEAR_GOAL, OPENINGS, Opening
from soccerlab.logs import Match, flags
from soccerlab.logs.tracking import CYCLES_PER_SECOND
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import (
    GOAL_AREA_HALF_WIDTH,
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    NOBODY,
    PLAYERS,
    SIDE_OF_PLAYER,
    TEAM_SIZE,
    attack_sign,
    facing_right,
)

STRETCHES = 6  # of a match: the thirds of each half
PERIODS = {"first_half": (0, 1, 2), "second_half": (3, 4, 5), "late": (2, 5)}
EVERY = 5  # frames between two samples of the players' places
_USUAL_HALF = 3000  # cycles
_FOLLOWS = 0.55  # m that a player moves up with each metre that the ball does
_SHIFTS = 0.3  # and across
_USUAL_BALL = 15.0  # m into the defenders' half: the ball's place for which depths are given
_MOVING, _RUNNING = 0.2, 0.4  # m/cycle
_SPRINTS = 0.998  # the quantile of his steps that is his top speed
_SPRINT_WINDOW = 900  # frames of open play for each top speed; in fewer he may have had no cause to sprint
_LONGEST_REACTION = 6  # cycles
_NEARBY = 4.0  # m
_DUEL = 2.0  # m from the ball
_IN_RANGE = 18.0  # m from the goal
_HARD, _FURTHEST_SHOT = 2.2, 45.0  # m/cycle; m
_ON_THE_BALL = ("pass", "cross", "dribble", "shot", "clearance")
_SIGNS = attack_sign(SIDE_OF_PLAYER)


class Samples(NamedTuple):
    frames: Ints  # (n,), in order
    values: Floats  # (n, 22); NaN for a player who has none. A team's stand in its first column.


def habit_samples(match: Match, actions: pd.DataFrame, openings: list[Opening]) -> dict[str, Samples]:
    """For the names in `HABITS`, from `detailed_actions`. One that the log cannot show is left out."""
    steps = np.vstack([match.player_steps(), np.full(PLAYERS, np.nan)])
    steps[~np.roll(match.unbroken & match.play_on, -1)] = np.nan
    columns = {name: actions[name].to_numpy() for name in actions}
    found = _of_places(match, steps) | _of_sprints(match, steps, columns) | _of_duels(match, columns)
    found |= _of_passes(match, columns) | _of_spells(match, columns) | _of_shots(match, columns)
    found |= _of_attacks(match, openings)
    unknown = {
        "stamina": ["tired", "stamina"],
        "neck": ["looking"],
        "touches": ["tackling", "grounded", "missed_tackles"],
    }
    lacking = {name for part in match.derived for name in unknown.get(part, ())}
    return {name: samples for name, samples in found.items() if name not in lacking}


def stretches(match: Match, frames: Ints) -> Ints:
    half = CYCLES_PER_SECOND * match.physics.server.half_time
    thirds = np.maximum(match.cycle[frames] - 1, 0) * (STRETCHES // 2) // (half if half > 0 else _USUAL_HALF)
    return thirds.astype(int) % STRETCHES


def sampled_frames(match: Match) -> Ints:
    return np.flatnonzero(match.play_on[:-1] & (match.side_in_possession[:-1] != NOBODY))[::EVERY]


def _events(frames: Ints, players: Ints, values: np.ndarray, chosen: Bools | bool = True) -> Samples:
    rows = np.flatnonzero(chosen & (players != NOBODY))
    rows = rows[frames[rows].argsort(kind="stable")]
    table = np.full((len(rows), PLAYERS), np.nan)
    table[np.arange(len(rows)), players[rows]] = values[rows]
    return Samples(frames[rows], table)


def _nearest(match: Match, frames: Ints, places: Floats, sides: Ints, but: Ints | int = NOBODY) -> tuple[Ints, Floats]:
    """Of each side's players, the one nearest to a place, and his distance."""
    gaps = np.linalg.norm(match.players[frames, :, :2] - places[:, None], axis=2)
    chosen = match.active[frames] & (sides[:, None] == SIDE_OF_PLAYER) & (np.arange(PLAYERS) != np.c_[but])
    gaps = np.where(chosen, gaps, np.inf)
    return np.where(chosen.any(axis=1), gaps.argmin(axis=1), NOBODY), gaps.min(axis=1)


def _of_places(match: Match, steps: Floats) -> dict[str, Samples]:
    frames = sampled_frames(match)
    active, keeper, step = match.active[frames], match.goalkeeper[frames], steps[frames]
    log_x, log_y = (np.where(active, match.players[frames, :, axis], np.nan).astype(np.float32) for axis in range(2))
    x, y = log_x * _SIGNS, log_y * _SIGNS
    ball_x, ball_y = (match.ball[frames, axis, None] * _SIGNS for axis in range(2))
    attacks = match.side_in_possession[frames, None] == SIDE_OF_PLAYER
    defends, depth = ~attacks, x + HALF_LENGTH
    to_ball, ball_to_goal = np.hypot(ball_x - x, ball_y - y), np.hypot(ball_x + HALF_LENGTH, ball_y)
    across = y - _SHIFTS * ball_y

    dx, dy = (each[:, :TEAM_SIZE, None] - each[:, None, TEAM_SIZE:] for each in (log_x, log_y))
    squares = dx * dx + dy * dy
    to_opponent = np.sqrt(np.hstack([np.fmin.reduce(squares, axis=2), np.fmin.reduce(squares, axis=1)]))
    is_nearest = to_ball == np.fmin.reduce(to_ball.reshape(-1, 2, TEAM_SIZE), axis=2)[:, SIDE_OF_PLAYER]
    on_the_ball = match.can_kick[frames].reshape(-1, 2, TEAM_SIZE).any(axis=2)[:, 1 - SIDE_OF_PLAYER]
    second_last = np.sort(np.nan_to_num(-x).reshape(-1, 2, TEAM_SIZE), axis=2)[:, 1 - SIDE_OF_PLAYER, -2]
    offside = x > np.maximum(np.maximum(second_last, ball_x), 0.0)
    retreat = np.where(np.isnan(step), np.nan, x - match.players[frames + 1, :, 0] * _SIGNS)
    faces = (match.players[frames + later, :, 4] + match.neck[frames + later] for later in (0, 1))
    threatened = defends & (ball_to_goal < NEAR_GOAL)
    off_the_angle = np.abs(depth * ball_y - y * (ball_x + HALF_LENGTH)) / np.maximum(ball_to_goal, 1.0)
    team = np.arange(PLAYERS) % TEAM_SIZE == 0

    def where(values: np.ndarray, chosen: Bools | bool = True, among: Bools = active) -> Samples:
        return Samples(frames, np.where(chosen & among, values, np.nan))

    return {
        "tired": where(match.stamina[frames] < TIRED),
        "stamina": where(match.stamina[frames]),
        "pace": where(step, step > _MOVING),
        "running": where(100 * step),
        "tracking_back": where(retreat, defends & (ball_x < 0) & (ball_x < x - _NEARBY)),
        "depth_defending": where(depth - _FOLLOWS * (ball_x + _USUAL_BALL), defends),
        "depth_attacking": where(depth - _FOLLOWS * (ball_x - _USUAL_BALL), attacks),
        "width_defending": where(np.abs(across), defends),
        "width_attacking": where(np.abs(across), attacks),
        "lean": where(across),
        "shift": _shift(frames, y, ball_y),
        "ball_distance": where(to_ball),
        "marking": where(to_opponent, threatened & (np.hypot(depth, y) < NEAR_GOAL)),
        "pressing": where(to_ball, defends & on_the_ball & is_nearest),
        "space": where(to_opponent, attacks & (ball_x > 0) & (x > 0)),
        "offside": where(offside, attacks & bool(match.physics.server.use_offside)),
        "off_line": where(depth, threatened, keeper),
        "sweeping": where(depth, ball_to_goal >= NEAR_GOAL, keeper),
        "angle": where(off_the_angle, threatened, keeper),
        "grounded": where(match.state[frames] & (flags.TACKLE | flags.TACKLE_FAILED) != 0),
        "looking": where(np.abs(wrap_angle(np.subtract(*faces)))),
        "wing": where(ball_y, attacks & (ball_x > 0), team),
    }


def _shift(frames: Ints, y: Floats, ball_y: Floats) -> Samples:
    """From halfway between his mean places with the ball on either wing, so that the ball's habits do not count."""
    wings = np.sign(ball_y) * (np.abs(ball_y) > GOAL_AREA_HALF_WIDTH) * ~np.isnan(y)
    with np.errstate(invalid="ignore"):
        middle = sum(y.sum(axis=0, where=wings == wing) / (wings == wing).sum(axis=0) for wing in (-1, 1)) / 2
    return Samples(frames, np.where(wings != 0, wings * (y - middle), np.nan))


def _of_sprints(match: Match, steps: Floats, actions: dict[str, np.ndarray]) -> dict[str, Samples]:
    frames = np.flatnonzero(~np.isnan(steps).all(axis=1))
    sprints = np.nan_to_num(steps + np.roll(steps, 1, axis=0) + np.roll(steps, 2, axis=0)) / 3  # One step is noisy.
    parts = np.array_split(frames, max(round(len(frames) / _SPRINT_WINDOW), 1)) * (2 * len(frames) >= _SPRINT_WINDOW)
    fastest = np.full((len(parts), PLAYERS), np.nan)
    for row, part in zip(fastest, parts, strict=True):
        rank = int(_SPRINTS * len(part))
        row[:] = np.where(match.active[part].all(axis=0), np.partition(sprints[part], rank, axis=0)[rank], np.nan)

    frame, side = actions["frame"], actions["side"]
    passes = pd.notna(actions["kind"]) & (actions["end_frame"] - frame > _LONGEST_REACTION)
    ends = np.column_stack([actions["end_x"], actions["end_y"]])[passes]
    starts, sides = np.tile(frame[passes], 2), np.concatenate([side[passes], 1 - side[passes]])
    runners, gaps = _nearest(match, starts, np.vstack([ends, ends]), sides, np.tile(actions["player"][passes], 2))
    runs = steps[starts[:, None] + 1 + np.arange(_LONGEST_REACTION), runners[:, None]] >= _RUNNING
    waits = np.where(runs.any(axis=1), runs.argmax(axis=1), _LONGEST_REACTION)

    shots = actions["on_target"] & (actions["end_frame"] - frame > 2)
    keepers = _keepers(match, frame, 1 - side)
    dives = np.full(len(frame), np.nan)
    for shot in np.flatnonzero(shots):
        dives[shot] = np.nan_to_num(steps[frame[shot] + 1 : actions["end_frame"][shot] - 1, keepers[shot]]).mean()
    return {
        "top_speed": Samples(np.array([part[len(part) // 2] for part in parts], int), fastest),
        "reaction": _events(starts, runners, waits, gaps > _NEARBY),
        "dive": _events(frame, keepers, dives, shots),
    }


def _keepers(match: Match, frames: Ints, sides: Ints) -> Ints:
    keeps = match.goalkeeper[frames] & (sides[:, None] == SIDE_OF_PLAYER)
    return np.where(keeps.any(axis=1), keeps.argmax(axis=1), NOBODY)


def _of_duels(match: Match, actions: dict[str, np.ndarray]) -> dict[str, Samples]:
    frames = np.flatnonzero(match.play_on[:-1] & match.can_kick[:-1].any(axis=1))
    dx, dy = (match.players[frames, :, axis] - match.ball[frames, axis, None] for axis in range(2))
    close = (dx * dx + dy * dy < _DUEL**2) & (match.side_in_possession[frames, None] == 1 - SIDE_OF_PLAYER)
    tries = np.diff(match.tackle_count, axis=0) > 0
    tried, tacklers = np.nonzero(tries)
    frame, player, kind = actions["frame"], actions["player"], actions["type"]
    dribbles = (kind == "dribble") & pd.notna(actions["result"])
    ends = np.column_stack([actions["end_x"], actions["end_y"]])
    markers, gaps = _nearest(match, actions["end_frame"], ends, 1 - actions["side"])
    return {
        "tackling": Samples(frames, np.where(close & match.active[frames], 100.0 * tries[frames], np.nan)),
        "missed_tackles": _events(tried, tacklers, match.state[tried + 1, tacklers] & flags.TACKLE_FAILED != 0),
        "fouls": _events(frame, player, kind == "foul", np.isin(kind, ("foul", "tackle", "interception"))),
        "dribbled_past": _events(frame, markers, actions["result"] != "fail", dribbles & (gaps < _NEARBY)),
    }


def _of_passes(match: Match, actions: dict[str, np.ndarray]) -> dict[str, Samples]:
    frame, player, side, result = (actions[name] for name in ("frame", "player", "side", "result"))
    passes = pd.notna(actions["kind"]) & pd.notna(result)
    failed, risk = (result != "success") & (result != "goal"), 1 - actions["expected"]
    speed = np.hypot(actions["vx"], actions["vy"])
    ends = np.column_stack([actions["end_x"], actions["end_y"]])
    meant, _ = _nearest(match, frame, ends, side, player)
    meant = np.where(actions["receiver"] == NOBODY, meant, actions["receiver"])
    restarts = np.isin(actions["type"], SET_PLAYS) & pd.notna(result) & ~actions["at_goal"]
    length = np.hypot(actions["end_x"] - actions["x"], actions["end_y"] - actions["y"])
    return {
        "pass_speed": _events(frame, player, speed, passes),
        "pass_length": _events(frame, player, length, passes),
        "pass_direction": _events(frame, player, facing_right(actions["vx"], side) < 0, passes & (speed > 0)),
        "risky_passes": _events(frame, player, risk, passes),
        "failed_passes": _events(frame, player, failed - risk, passes),
        "offside_passes": _events(frame, player, result == "offside", passes),
        "receiving": _events(frame, meant, failed - risk, passes & (result != "offside")),
        "restarts": _events(frame, player, actions["lost"], restarts),
    }


def _of_spells(match: Match, actions: dict[str, np.ndarray]) -> dict[str, Samples]:
    """A spell is one player's time on the ball: his dribbles, and the kick that ends them."""
    rows = np.flatnonzero(np.isin(actions["type"], _ON_THE_BALL) & (actions["player"] != NOBODY))
    own = {name: values[rows] for name, values in actions.items()}
    player, frame, dribble = own["player"], own["frame"], own["type"] == "dribble"
    goes_on = np.roll(dribble & (own["result"] == "success"), 1) & (np.roll(player, 1) == player)
    goes_on &= frame <= match.play_ends[np.roll(frame, 1)]
    goes_on[:1] = False
    first, last = np.flatnonzero(~goes_on), np.flatnonzero(~np.roll(goes_on, -1))
    spell = np.cumsum(~goes_on) - 1
    parted = np.where(dribble, own["end_frame"], frame)[last]
    carried = np.bincount(spell, dribble * np.hypot(own["end_x"] - own["x"], own["end_y"] - own["y"]))
    losses = match.losses
    away = (own["type"] == "clearance") | np.isin(rows, losses.action[losses.how == "out"])
    x, y = facing_right(match.ball[parted, :2], own["side"][last]).T

    def spells(values: np.ndarray, chosen: Bools | bool = True) -> Samples:
        return _events(frame[last], player[last], values, chosen)

    return {
        "holding": spells(parted - own["value_from"][first]),
        "carrying": spells(carried),
        "clearing": spells(away[last]),
        "losses": spells(own["lost"][last]),
        "value": spells(np.bincount(spell, own["value_added"])),
        "shooting": spells(own["at_goal"][last], np.hypot(HALF_LENGTH - x, y) < _IN_RANGE),
        "failed_dribbles": _events(frame, player, own["lost"], dribble),
    }


def _of_shots(match: Match, actions: dict[str, np.ndarray]) -> dict[str, Samples]:
    frame, player, side, shots = (actions[name] for name in ("frame", "player", "side", "at_goal"))
    x, y, vx, vy = (facing_right(actions[name], side) for name in ("x", "y", "vx", "vy"))
    distance, speed = np.hypot(HALF_LENGTH - x, y), np.hypot(vx, vy)
    # From far out, a shot takes so long that the table of actions has it as a failed pass.
    aimed = np.abs(y * vx + vy * (HALF_LENGTH - x)) < GOAL_HALF_WIDTH * vx
    tries = shots | (aimed & actions["lost"] & (speed > _HARD) & (distance < _FURTHEST_SHOT))
    luck = (actions["result"] == "goal") - actions["chance"]
    return {
        "shot_distance": _events(frame, player, distance, tries),
        "shot_speed": _events(frame, player, speed, shots),
        "shot_value": _events(frame, player, actions["value_added"], tries),
        "finishing": _events(frame, player, luck, shots),
        "saves": _events(frame, _keepers(match, frame, 1 - side), luck, shots),
    }


def _of_attacks(match: Match, openings: list[Opening]) -> dict[str, Samples]:
    frames, sides = (np.array([getattr(each, name) for each in openings], int) for name in ("frame", "side"))
    kinds = np.array([each.kind for each in openings], str)
    # A cross comes from its wing, and all else goes there.
    y = np.array([(each.start if each.kind in ("cross", "long shot") else each.end)[1] for each in openings])
    ways = {kind.replace(" ", "_"): kinds == kind for kind in OPENINGS}
    ways |= {name: np.isin(stretches(match, frames), period) for name, period in PERIODS.items()}
    found = {}
    for role, teams in (("made", sides), ("allowed", 1 - sides)):
        wing = np.sign(facing_right(y, teams)) * (np.abs(y) > GOAL_AREA_HALF_WIDTH)
        for way, chosen in (ways | {"left": wing < 0, "middle": wing == 0, "right": wing > 0}).items():
            found[f"{role}_{way}"] = _events(frames, teams * TEAM_SIZE, chosen)
    return found
