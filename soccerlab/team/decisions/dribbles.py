"""Dribbles: a soft kick, a turn if need be, and some dashes to the ball, raced against each opponent."""

import math
from functools import lru_cache

import numpy as np

from soccerlab.team.belief import Belief
from soccerlab.team.decisions.options import Options
from soccerlab.team.orders import Action
from soccerlab.world.geometry import direction_of, unit_vectors, wrap_angle
from soccerlab.world.kick import kickable_radius, strongest_push
from soccerlab.world.motion import first_step_for, roll_distance, run_distances, turn_angle
from soccerlab.world.numeric import Floats
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, PENALTY_AREA_LENGTH, TEAM_SIZE

_LONGEST = 18  # cycles
_CYCLES = np.arange(1.0, _LONGEST + 1.0)
_HEADINGS = np.array([0.0, *(side * turn for turn in (15, 30, 45, 65, 90, 125, 160) for side in (1, -1))])
_DASHES = np.array([2, 4, 6, 9, 14])
_STRAIGHT = 10.0  # degrees off the body that need no turn
_AHEAD = 0.35  # m before him at which he finds the ball
_INSIDE = np.array([HALF_LENGTH - 1.2, HALF_WIDTH - 1.0])
_SPRINT_RESERVE, _STAMINA_PER_DASH = 2700.0, 60.0
_DRIFT_DECAY = PlayerType().player_decay
_THREATS = 5  # the nearest opponents
_TACKLE_REACH = 0.45  # m beyond his kickable area, of an opponent who faces the ball
_UNSEEN_RUN = 0.45  # m for each cycle since he was seen
_MARGIN, _BLUR = 0.45, 0.35  # m short of the ball at which he has an even chance, and the scale of that chance


def dribbles(belief: Belief) -> Options:
    """The dribbles that one kick starts, and those that need none because the ball already rolls the right way."""
    me, kind, server = belief.players[belief.me], belief.kind, belief.physics.server
    headings = np.append(_HEADINGS, me[4])
    off = np.abs(wrap_angle(headings - me[4]))
    after_kick = turn_angle(180.0, math.hypot(me[2], me[3]) * kind.player_decay, kind)
    turns = (off > _STRAIGHT).astype(int) + (off > after_kick)
    dashes = _DASHES[(_DASHES <= 2) | (belief.stamina > _SPRINT_RESERVE + _STAMINA_PER_DASH * _DASHES)]
    cycles = (1 + turns[:, None] + dashes).ravel()
    ways = unit_vectors(headings).repeat(len(dashes), axis=0)
    runs = _runs(kind, server)
    stands = me[:2] + roll_distance(me[2:4], cycles[:, None], kind.player_decay)
    ends = stands + ways * (0.96 * np.tile(runs[dashes], len(headings))[:, None] + _AHEAD)
    steps = first_step_for(ends - belief.ball[:2], cycles[:, None], server.ball_decay)

    # He must not run into the ball while he turns.
    early = belief.ball[:2] + roll_distance(steps[:, None], _CYCLES[:2, None], server.ball_decay)
    clear = np.linalg.norm(early - me[:2] - roll_distance(me[2:4], _CYCLES[:2, None], kind.player_decay), axis=-1)
    clear[turns.repeat(len(dashes)) == 0, 1] = np.inf
    possible = (clear.min(axis=1) > kind.player_size + server.ball_size + 0.1) & (
        np.linalg.norm(steps - belief.ball[2:], axis=1) < strongest_push(belief.scene.kick_rate, server)
    )
    steps, ends, cycles = steps[possible], ends[possible], cycles[possible]

    rolled, when = _roll_ends(belief, runs)
    steps = np.concatenate([steps, np.tile(belief.ball[2:], (len(when), 1))])
    return _rated(belief, steps, np.concatenate([ends, rolled]), np.concatenate([cycles, when]).astype(float))


def rolling_on(belief: Belief) -> Options:
    """Only the dribble that needs no kick, if there is one."""
    rolled, when = _roll_ends(belief, _runs(belief.kind, belief.physics.server))
    return _rated(belief, np.tile(belief.ball[2:], (len(when), 1)), rolled, when)


def _rated(belief: Belief, steps: Floats, ends: Floats, cycles: Floats) -> Options:
    options = Options(steps, _safety(belief, steps, cycles), np.full(len(steps), belief.me), ends, cycles)
    return options.rows(np.flatnonzero((np.abs(ends) < _INSIDE).all(axis=1)))


def next_command(belief: Belief, target: Floats, cycles: float) -> Action:
    """The turn or dash that follows a rolling ball to where he is to meet it."""
    me, kind, server = belief.players[belief.me], belief.kind, belief.physics.server
    way = target - me[:2] - roll_distance(me[2:4], cycles, kind.player_decay)
    off, distance = wrap_angle(direction_of(*way) - me[4]), math.hypot(*way)
    if _needs_turn(np.array(abs(off)), np.array(distance)):
        return {"turn": {"moment": min(max(off / turn_angle(1.0, math.hypot(me[2], me[3]), kind), -180.0), 180.0)}}
    return {"dash": {"power": server.max_dash_power, "direction": 0.0}}


def _roll_ends(belief: Belief, runs: Floats) -> tuple[Floats, Floats]:
    """Where and when a full run would bring him to the ball as it rolls now."""
    me, kind, server = belief.players[belief.me], belief.kind, belief.physics.server
    places = belief.ball[:2] + roll_distance(belief.ball[2:], _CYCLES[:, None], server.ball_decay)
    ways = places - me[:2] - roll_distance(me[2:4], _CYCLES[:, None], kind.player_decay)
    distances = np.hypot(*ways.T)
    off = np.abs(wrap_angle(np.degrees(np.arctan2(ways[:, 1], ways[:, 0])) - me[4]))
    turns = _needs_turn(off, distances).astype(int) + (off > turn_angle(180.0, math.hypot(me[2], me[3]), kind))
    short = distances - runs[np.maximum(_CYCLES.astype(int) - turns, 0)]
    rows = np.flatnonzero((short > -0.1) & (short < 0.7) & (turns < _CYCLES))[-1:]
    return places[rows], _CYCLES[rows]


def _needs_turn(off: Floats, distance: Floats) -> np.ndarray:
    return (off > _STRAIGHT) & ((off > 90.0) | (distance * np.sin(np.radians(off)) > 0.6))


def _safety(belief: Belief, steps: Floats, cycles: Floats) -> Floats:
    """The chance that no opponent gets to the ball before he does."""
    server, distances = belief.physics.server, belief.distances_to(belief.ball)[TEAM_SIZE:]
    near = TEAM_SIZE + np.argsort(distances)[: min(_THREATS, np.isfinite(distances).sum())]
    them, kinds = belief.scene.players[near], [belief.physics.types[each] for each in belief.types[near]]
    # (dribbles, cycles, opponents), with places as complex numbers
    balls = complex(*belief.ball[:2]) + np.outer(
        steps @ (1.0, 1.0j), roll_distance(np.ones(1), _CYCLES, server.ball_decay)
    )
    stands = them[:, :2] @ (1.0, 1.0j) + np.outer(
        roll_distance(np.ones(1), _CYCLES, _DRIFT_DECAY), them[:, 2:4] @ (1.0, 1.0j)
    )
    ways = balls[..., None] - stands
    gaps = np.abs(ways)
    facing = (ways * np.exp(-1.0j * np.radians(them[:, 4]))).real > 0.85 * gaps
    in_area = balls.real[..., None] > HALF_LENGTH - PENALTY_AREA_LENGTH
    reach = np.array([kickable_radius(kind, server) for kind in kinds]) + _UNSEEN_RUN * np.minimum(belief.ages[near], 4)
    reach = reach + _TACKLE_REACH * facing + 0.3 * (np.isin(near, belief.goalkeepers) & in_area)
    # He sees the kick a cycle late, and turns unless he faces its way.
    running = np.maximum(_CYCLES[:, None] - 2.0 + facing - belief.grounded[near], 0.0).astype(int)
    runs = np.array([_runs(kind, server) for kind in kinds]).reshape(len(near), _LONGEST + 1)
    slack = runs[np.arange(len(near)), running] + reach - gaps
    worst = np.where((cycles[:, None] >= _CYCLES)[..., None], slack, -50.0).max(axis=1)
    return np.prod(1.0 / (1.0 + np.exp(np.minimum((worst + _MARGIN) / _BLUR, 30.0))), axis=1) * 0.998**cycles


@lru_cache(maxsize=64)
def _runs(kind: PlayerType, server: ServerParams) -> Floats:
    return run_distances(_LONGEST, kind, server)
