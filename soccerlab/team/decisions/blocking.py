"""Stopping the opponents' attack: getting in its way, where a forecast says that it will go, and tackling."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from soccerlab.forecast.asking import blind_maps, checked_scene_maps
from soccerlab.forecast.cover import cover_zones, race_to_path, says_nothing, send_defenders
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import BACKS, outfield_mates, their_next_touch, urgent
from soccerlab.team.decisions.options import rated
from soccerlab.team.decisions.stakes import expected_utility, position_utility
from soccerlab.team.orders import OUR_GOAL, THEIR_GOAL, Action, Orders, run_to
from soccerlab.world.geometry import direction_of, unit_vectors, wrap_angle
from soccerlab.world.motion import tackle_probability, tackle_push
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import RIGHT, TEAM_SIZE
from soccerlab.world.zones import ZONES

HORIZONS = (5, 10, 20, 30)  # cycles after the opponent's next touch
_CYCLES = np.arange(0.0, HORIZONS[-1] + 1.0)
_DRIBBLE_SPEED, _RUN_SPEED = 0.7, 0.95  # m/cycle
_REACH = 0.9  # m
_TURN_CYCLES = 1.0
_FARTHEST = 28.0  # m from the ball, beyond which a player leaves the forecast to others
_KEEP_FORECAST, _NEAR = (2, 6), 11.0  # cycles, when he is within so many metres of the ball and when he is not
_LEAVE_LINE = 9.0  # m; a defender steps out no farther than this, while his goal is not yet near
_DANGER_X = -30.0
_COMMITMENT = 1.5  # cycles by which a team-mate must be better to take the job over

_TACKLE_AIMS = np.arange(-120.0, 121.0, 6.0)  # degrees from his body
_NERVE = (0.55, 0.8)  # the least chance that he takes before our goal, and far from it
_DANGER = (12.0, 25.0)  # m from our goal at which those hold
_OUTRUN = 2  # cycles by which an opponent must be first at a free ball
_SHOOTING_RANGE = 12.0  # m


@dataclass(frozen=True)
class Block:
    """The player who can first stand on the ball's expected path runs there.

    forecaster  any forecaster; None guesses a dribble straight at our goal
    """

    forecaster: Any = None

    def __call__(self, belief: Belief) -> Orders | None:
        if math.dist(belief.place, belief.next_touch) > _FARTHEST or not belief.known[TEAM_SIZE:].any():
            return None
        path, mates = self._path(belief), outfield_mates(belief)
        cycles = belief.opponent_cycles + _CYCLES
        race = race_to_path(path, cycles, belief.players[mates, :2], _RUN_SPEED, _REACH, _TURN_CYCLES)
        spots, costs = path[race.step], race.step + 3.0 * race.lateness + 0.1 * race.run
        is_back = (mates >= BACKS.start) & (mates < BACKS.stop)
        costs[is_back & (spots[:, 0] > np.maximum(belief.homes[mates, 0] + _LEAVE_LINE, _DANGER_X))] = np.inf
        mine = int(np.searchsorted(mates, belief.me))
        costs[mine] -= _COMMITMENT if belief.memory.get("blocked") == belief.cycle - 1 else 0.5
        if costs.argmin() != mine or not np.isfinite(costs[mine]):
            return None
        belief.memory["blocked"] = belief.cycle
        if race.run[mine] == 0.0 and race.step[mine] > 1:  # He is in the way, and closes in.
            return run_to(belief, path[1], urgent(belief), 0.5, kind="block")
        return run_to(belief, spots[mine], urgent(belief), 0.5, kind="block")

    def _path(self, belief: Belief) -> Floats:
        """(cycles, 2): the ball from the opponent's next touch on."""
        start = belief.next_touch
        made, moves = belief.memory.get("forecast", (-math.inf, None))
        keep = _KEEP_FORECAST[math.dist(belief.place, start) > _NEAR]
        if not 0 <= belief.cycle - made <= keep:
            places = None if self.forecaster is None else _expected_places(self.forecaster, belief)
            moves = _dribble_at_goal(start) if places is None else places - start
            belief.memory["forecast"] = belief.cycle, moves
        return start + np.column_stack([np.interp(_CYCLES, (0, *HORIZONS), (0.0, *axis)) for axis in moves.T])


class Cover(NamedTuple):
    """What a player of `CoverZones` has worked out. He keeps it as "cover" in his memory."""

    cycle: int
    maps: Floats  # (horizons, rows, columns)
    zones: Ints  # to cover, the earliest first
    target: Floats | None  # the centre of his own, if one falls to him

    def holds_at(self, cycle: int) -> bool:
        return 0 <= cycle - self.cycle < HORIZONS[0]


@dataclass(frozen=True)
class CoverZones:
    """The SPPM paper's defence: the nearest free players go to the zones between the likely ones and our goal."""

    forecaster: Any

    def __call__(self, belief: Belief) -> Orders | None:
        if math.dist(belief.place, belief.next_touch) > _FARTHEST or not belief.known[TEAM_SIZE:].any():
            return None
        cover = belief.memory.get("cover")
        if cover is None or not cover.holds_at(belief.cycle):
            maps = _maps(self.forecaster, belief)
            zones = cover_zones(maps, belief.next_touch, RIGHT, HORIZONS, per_horizon=1)
            sent = send_defenders(zones, belief.players, outfield_mates(belief))
            target = next(iter(sent[["x", "y"]].to_numpy()[sent.player.to_numpy() == belief.me]), None)
            cover = belief.memory["cover"] = Cover(belief.cycle, maps, zones.zone.to_numpy(), target)
        return None if cover.target is None else run_to(belief, cover.target, urgent(belief), 1.0, kind="cover")


def _expected_places(forecaster: Any, belief: Belief) -> Floats | None:
    """(horizons, 2); None if the forecaster gives no answer."""
    if hasattr(forecaster, "predict_scene_path"):
        return forecaster.predict_scene_path(their_next_touch(belief), HORIZONS)
    maps = _maps(forecaster, belief)
    return None if says_nothing(maps).any() else maps.reshape(len(HORIZONS), -1) @ ZONES.centres


def _maps(forecaster: Any, belief: Belief) -> Floats:
    name = type(forecaster).__name__
    if hasattr(forecaster, "predict_scene"):
        return checked_scene_maps(name, forecaster, their_next_touch(belief), HORIZONS)
    return blind_maps(name, forecaster, belief.as_match(), np.array([len(belief.earlier)]), HORIZONS)[0]


def _dribble_at_goal(start: Floats) -> Floats:
    way = OUR_GOAL - start
    length = max(math.hypot(*way), 1e-9)
    return np.minimum(_DRIBBLE_SPEED * np.array(HORIZONS), length)[:, None] * way / length


def tackle(belief: Belief) -> Orders | None:
    """If he has a good chance at a ball that the opponents would keep, knock it, with no foul, to the best place."""
    ball, server = belief.ball[:2], belief.physics.server
    (dx, dy), body = (ball - belief.place).tolist(), belief.players[belief.me, 4]
    if math.hypot(dx, dy) > server.tackle_dist or belief.mate_can_kick or belief.ball_is_out:
        return None
    chance = tackle_probability(dx, dy, body, server)
    may_score = belief.own_cycles > 3 and math.dist(ball, THEIR_GOAL) < _SHOOTING_RANGE
    theirs = belief.opponent_cycles == 0 or belief.opponent_cycles + _OUTRUN <= belief.our_cycles
    if chance < np.interp(math.dist(ball, OUR_GOAL), _DANGER, _NERVE) or not (theirs or may_score):
        return None
    pushes = tackle_push(np.abs(_TACKLE_AIMS), abs(wrap_angle(direction_of(dx, dy) - body)), server)
    steps = belief.ball[2:] + pushes[:, None] * unit_vectors(body + _TACKLE_AIMS)
    options = rated(belief.scene, steps, belief.models.passes, everyone=True)
    utilities = expected_utility(belief, options, ball, position_utility(belief, options.meeting, None))
    # A soft tackle leaves the ball with the opponent, whose own kick adds to it.
    best = int((utilities + 0.02 * pushes).argmax())
    actions: tuple[Action, ...] = ({"tackle": {"direction": _TACKLE_AIMS[best]}}, {"look_at_ball": {}})
    return Orders(actions, "tackle", options.meeting[best], None, chance * options.probability[best])
