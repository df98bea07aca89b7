"""What the model of position value sees: the race to the ball, the ways to goal from there, and each player's part.

Arrays hold the positions along their last axis, which NumPy runs through fastest. Each position comes twice, once as
each side sees it, attacking +x. Nothing depends on the players' order or on which wing is which, everything changes
continuously with the places, and an absent player is one who is very far away.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from soccerlab.value.referee import Positions, refereed
from soccerlab.world.motion import roll_distance
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.physics import DEFAULT_PHYSICS, ServerParams
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, PLAYERS, RIGHT, TEAM_SIZE

_FAR = 300.0  # m: where the absent stand
_REACH = 1.1  # m
_RUN = 0.9  # m/cycle, turning and speeding up included
_COAST = 1.5  # cycles' worth of his velocity that carry a player on
_RACE_CYCLES = np.array([0, 1, 2, 3, 4, 5, 7, 9, 11, 14, 18, 24, 34], np.float32)[:, None]
_RACE_BLUR = 0.15 + 0.06 * _RACE_CYCLES  # m: how unsure it is who is in reach by then
_RACE_RUNS = _REACH + _RUN * np.maximum(_RACE_CYCLES - 1.0, 0.0)
_AIMS = np.array([-0.9, -0.45, 0.0, 0.45, 0.9], np.float32)[:, None] / 2  # as shares of the goal's width
_AHEAD = 7.0  # m towards the goal: the spot that an attacker would run to
_SHOT_SPEED, _PASS_SPEED = 2.7, 2.4  # m/cycle


class Features(NamedTuple):
    """For 2n views of n positions: first the left side's, then the right side's."""

    whole: Singles  # (2n, features)
    attackers: Singles  # (11, 2n, features); all 0 for the absent
    defenders: Singles  # (11, 2n, features)
    shot: Singles  # (2n, features): the few that tell how good a shot from here is


class _Team(NamedTuple):
    """Each (11, 2n)."""

    x: Singles
    y: Singles
    vx: Singles
    vy: Singles
    present: Singles


Named = dict[str, np.ndarray]


class _Inputs(NamedTuple):
    """The fields of `Features`, as one array for each input. Each is scaled to a spread of about 1."""

    whole: Named
    attackers: Named
    defenders: Named
    shot: Named


def position_features(positions: Positions, server: ServerParams) -> Features:
    whole, attackers, defenders, shot = (
        np.array([*named.values()], np.float32) for named in _inputs(positions, server)
    )
    for team in (attackers, defenders):
        team[1:] *= team[0]  # The first input says who is present.
    return Features(whole.T, attackers.transpose(1, 2, 0), defenders.transpose(1, 2, 0), shot.T)


@cache
def input_names() -> dict[str, list[str]]:
    """For each field of `Features`, the names of its inputs in their order. A model's file holds them."""
    server = DEFAULT_PHYSICS.server
    nobody = refereed(np.zeros((1, 4)), np.zeros((1, PLAYERS, 5)), np.zeros((1, PLAYERS), bool), server)
    return {field: list(named) for field, named in _inputs(nobody, server)._asdict().items()}


def _inputs(positions: Positions, server: ServerParams) -> _Inputs:
    ball = np.ascontiguousarray(positions.balls.T, np.float32)
    present = np.ascontiguousarray(positions.active.T)
    motion = np.where(present, np.ascontiguousarray(positions.players.T[:4], np.float32), np.float32(0.0))
    motion[1] += np.float32(_FAR) * ~present
    state = np.concatenate([motion, present[None]], dtype=np.float32)
    left, right = state[:, :TEAM_SIZE], state[:, TEAM_SIZE:]
    turn = np.array([-1, -1, -1, -1, 1], np.float32)[:, None, None]
    own, other = (
        _Team(*np.concatenate([first, turn * then], axis=2)) for first, then in [(left, right), (right, left)]
    )

    shares, meeting, cycles, leads = _race(ball, motion, server.ball_decay)
    takes = np.stack([positions.restarts == LEFT, positions.restarts == RIGHT])
    shares = np.where(takes.any(axis=0), takes, shares)
    ball_x, ball_y, ball_vx, ball_vy = np.concatenate([ball, -ball], axis=1)
    x, y = np.concatenate([meeting, -meeting], axis=1)
    ours, theirs, cycles = shares.ravel(), shares[::-1].ravel(), np.tile(cycles, 2)
    wing = np.tanh(y / 10)  # Times this, a y is the same on both wings.

    to_goal = _length(HALF_LENGTH - x, y)
    closeness = np.exp(to_goal / -15)
    other_dx, other_dy = other.x - x, other.y - y
    shots = _room(HALF_LENGTH + 0.1 - x, _AIMS * server.goal_width - y, other_dx, other_dy, _SHOT_SPEED)
    shots[:, np.tile(positions.indirect, 2)] = -np.inf
    best_shot, any_shot = np.tanh(shots.max(axis=0) / 2), np.tanh(shots / 2).mean(axis=0)
    last, second_last = np.sort(np.where(other.present > 0, other.x, np.float32(0.0)), axis=0)[:-3:-1]
    line = np.maximum(np.maximum(second_last, x), 0.0)
    defenders, defence = _defenders(other, other_dx, other_dy, to_goal, wing)
    # The "meeting" is where and when the first player reaches the ball.
    whole = {
        "our share of the ball": 2 * ours - 1,
        "their share of the ball": 2 * theirs - 1,
        "meeting is soon": np.exp(cycles / -4),
        "cycles to meeting": cycles / 15,
        "our lead in the race": np.tanh(leads.ravel() / 4),
        "meeting x": x / 30,
        "meeting from the middle": np.abs(y) / 20,
        "distance to goal": to_goal / 30 - 2,
        "near goal": 3 * closeness,
        "very near goal": 3 * np.exp(to_goal / -6),
        "ours near goal": 3 * ours * closeness,
        "at the goal line": np.exp((x - HALF_LENGTH) / 4),
        "at a touch line": np.exp((np.abs(y) - HALF_WIDTH) / 3),
        "ours far up": ours * x / 30,
        "ball x": ball_x / 30,
        "ball speed forward": ball_vx / 1.5,
        "ball speed outward": ball_vy * wing / 1.5,
        "ball speed": _length(ball_vx, ball_vy) / 1.5,
        "room for the best shot": best_shot,
        "ours with room to shoot": ours * (best_shot + 1),
        "mean room for a shot": any_shot,
        "ball on target": 3 * _on_target(ball_x, ball_y, ball_vx, ball_vy, other, server),
        "offside line": line / 30,
        "to the offside line": np.tanh((line - x) / 10),
        "to the last defender": np.tanh((last - x) / 10),
        **defence,
        "our restart": takes.ravel(),
        "their restart": takes[::-1].ravel(),
        "restart is awaited": np.tile(positions.waiting, 2),
    }
    attackers = _attackers(own, other, x, y, line if server.use_offside else line + _FAR, wing, ours)
    shot = {
        "room for the best shot": best_shot,
        "mean room for a shot": any_shot,
        "distance to goal": to_goal / 10 - 1.5,
    }
    return _Inputs(whole, attackers, defenders, shot)


def place_features(places: Floats) -> Singles:
    """For the baseline: how near each of the ball's places (n, 2) is to each of some spots, for a side attacking +x."""
    x, wide = places[:, :1], np.abs(places[:, 1:])
    along = np.exp(-(((x - np.arange(-52.5, 53, 15)) / 15) ** 2))
    across = np.exp(-(((wide - np.arange(0, 35, 17)) / 15) ** 2))
    spots = (along[:, :, None] * across[:, None]).reshape(len(places), along.shape[1] * across.shape[1])
    return np.column_stack([spots, x / 30, 3 * np.exp(np.hypot(HALF_LENGTH - x, wide) / -10)]).astype(np.float32)


def _length(x: Singles, y: Singles) -> Singles:
    return np.sqrt(x * x + y * y + np.float32(1e-4))  # Never 0, and several times as fast as hypot.


def _step(values: Singles) -> Singles:
    """A smooth step from 0 to 1, at 0."""
    return (np.tanh(values) + 1) / 2


def _race(ball: Singles, motion: Singles, decay: float) -> tuple[Singles, Singles, Singles, Singles]:
    """Each side's share (2, n) of the ball, where (2, n) and when (n,) it is reached, and each side's lead in m."""
    path = ball[:2, None] + roll_distance(ball[2:, None], _RACE_CYCLES, decay)  # type: ignore[type-var, operator]
    starts = motion[:2] + _COAST * motion[2:]
    dx, dy = path[:, None] - starts[:, :, None]
    dx[:, 0], dy[:, 0] = ball[:2, None] - motion[:2]
    dx *= dx
    dy *= dy
    dx += dy
    gaps = np.sqrt(dx.reshape(2, TEAM_SIZE, *dx.shape[1:]).min(axis=1))  # (sides, cycles, n)
    there = _step((_RACE_RUNS - gaps) / _RACE_BLUR)
    inside = _step(2 * np.minimum(HALF_LENGTH + 1 - np.abs(path[0]), HALF_WIDTH + 1 - np.abs(path[1])))
    free = (1 - there[0]) * (1 - there[1])
    goes_on = np.cumprod(free * inside, axis=0)
    goes_on[-1] = 0.0
    ends = -np.diff(goes_on, axis=0, prepend=np.float32(1.0))
    lead = np.clip(gaps[::-1] - gaps, -20, 20)
    shares = (ends * inside * _step(lead / (4 * _RACE_BLUR))).sum(axis=1)
    corner = np.array([[HALF_LENGTH], [HALF_WIDTH]], np.float32)
    meeting = np.clip((ends * path).sum(axis=1), -corner, corner)
    return shares, meeting, (ends * _RACE_CYCLES).sum(axis=0), (ends * lead).sum(axis=1)


def _room(dx: Singles, dy: Singles, other_dx: Singles, other_dy: Singles, speed: Singles | float) -> Singles:
    """(kicks, 2n): by how many metres the best-placed opponent misses kicks to (dx, dy). All is seen from the ball."""
    length = _length(dx, dy)
    ux, uy = dx / length, dy / length
    along = ux * other_dx[:, None]
    along += uy * other_dy[:, None]
    nearest = np.minimum(along, length)
    np.maximum(nearest, 0.0, out=nearest)
    along *= -2.0
    along += nearest
    along *= nearest
    along += (other_dx * other_dx + other_dy * other_dy)[:, None]
    gap = np.sqrt(np.abs(along, out=along), out=along)
    nearest /= speed  # The cycles that the ball takes, were it not slowing down.
    run = 0.06 * nearest
    run += 0.45
    run *= nearest
    gap -= run
    return np.minimum(gap.min(axis=0) - _REACH, 10.0 - 0.25 * length)


def _on_target(x: Singles, y: Singles, vx: Singles, vy: Singles, other: _Team, server: ServerParams) -> Singles:
    """From 0 to 1: the ball rolls between the posts, and no defender is in its way."""
    dx = np.maximum(HALF_LENGTH - x, 0.0) + 0.1
    forward = np.maximum(vx, 0.01)
    dy = np.clip(dx * vy / forward, -_FAR, _FAR)
    room = _room(dx[None], dy[None], other.x - x, other.y - y, _length(forward, vy))[0]
    arrives = _step(vx / (1.0 - server.ball_decay) - dx - 1)
    return arrives * _step(server.goal_width - 2 * np.abs(y + dy)) * _step(room + 0.3)


def _to_nearest(x: Singles, y: Singles, team: _Team) -> Singles:
    dx, dy = x - team.x[:, None], y - team.y[:, None]
    dx *= dx
    dy *= dy
    dx += dy
    return np.sqrt(dx.min(axis=0))


def _attackers(own: _Team, other: _Team, x: Singles, y: Singles, line: Singles, wing: Singles, ours: Singles) -> Named:
    dx, dy = own.x - x, own.y - y
    to_ball, to_goal = _length(dx, dy), _length(HALF_LENGTH - own.x, own.y)
    space = np.tanh(_to_nearest(own.x, own.y, other) / 6)
    ahead = np.minimum(np.float32(_AHEAD) / to_goal, np.float32(0.5))
    room_ahead = _to_nearest(own.x + ahead * (HALF_LENGTH - own.x), own.y * (1 - ahead), other) - ahead * to_goal
    way_free = np.tanh(room_ahead / 4)
    lane = np.tanh(_room(dx, dy, other.x - x, other.y - y, _PASS_SPEED) / 3)
    onside, closeness, at_ball = _step(line + 0.5 - own.x), np.exp(to_goal / -15), np.exp(to_ball / -4)
    threat = 4 * closeness * onside * space * (1 + lane) * ours
    return {
        "present": own.present,
        "x": own.x / 30,
        "from the middle": np.abs(own.y) / 20,
        "towards the ball's wing": own.y * wing / 20,
        "near goal": 3 * closeness,
        "ahead of the ball": np.tanh(dx / 10),
        "at the ball": 2 * at_ball,
        "distance to the ball": to_ball / 15,
        "space": 2 * space,
        "room for a pass": lane,
        "onside": onside,
        "at the offside line": np.exp(np.abs(line - own.x) / -4),
        "threat": threat,
        "speed forward": 3 * own.vx,
        "speed outward": 3 * own.vy * wing,
        "room ahead": way_free,
        "at the ball with room ahead": 2 * (1 + way_free) * at_ball,
    }


def _defenders(other: _Team, dx: Singles, dy: Singles, goal_gap: Singles, wing: Singles) -> tuple[Named, Named]:
    """Each defender's features, and some sums over them."""
    to_ball, to_goal = _length(dx, dy), _length(HALF_LENGTH - other.x, other.y)
    at_ball, at_goal = np.exp(to_ball / -4), np.exp(to_goal / -8)
    goal_side = np.tanh((goal_gap - to_goal) / 5)
    in_the_way = np.exp((goal_gap - to_goal - to_ball) / 3)
    each: Named = {
        "present": other.present,
        "x": other.x / 30,
        "from the middle": np.abs(other.y) / 20,
        "towards the ball's wing": other.y * wing / 20,
        "at the goal": 2 * at_goal,
        "ahead of the ball": np.tanh(dx / 6),
        "at the ball": 2 * at_ball,
        "distance to the ball": to_ball / 15,
        "goal side of the ball": goal_side,
        "in the way": 2 * in_the_way,
        "outside the ball": np.tanh(dy * wing / 6),
        "speed forward": 3 * other.vx,
        "speed outward": 3 * other.vy * wing,
    }
    sums = {
        "defenders behind the ball": np.sqrt((0.5 + 0.5 * goal_side).sum(axis=0) + 0.1) - 2,
        "defenders at the ball": 2 * at_ball.sum(axis=0),
        "defenders in the way": in_the_way.sum(axis=0) - 1,
        "defenders at the goal": at_goal.sum(axis=0),
    }
    return each, sums
