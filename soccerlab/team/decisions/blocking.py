"""Stopping the opponents' attack: getting in its way, where a forecast says that it will go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from soccerlab.forecast.asking import blind_maps, checked_scene_maps
from soccerlab.forecast.cover import PathRace, cover_zones, race_to_path, says_nothing, send_defenders
from soccerlab.team.belief import Belief
from soccerlab.team.decisions.off_ball import (
    LAST_BACK,
    distances,
    likely_places,
    outfield_mates,
    paced,
    their_next_touch,
    urgent,
)
from soccerlab.team.decisions.steering import steer, watching
from soccerlab.team.orders import OUR_GOAL, Orders, move_by, run_to
from soccerlab.team.playbook import SHIPPED_PLAYBOOK, Playbook
from soccerlab.world.geometry import direction_of, ramp
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import RIGHT, TEAM_SIZE
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

HORIZONS = (5, 10, 20, 30)  # cycles after the opponent's next touch
_HORIZONS, _CYCLES = np.array(HORIZONS), np.arange(0.0, HORIZONS[-1] + 1.0)
# (cycles, horizons): the share of each horizon's move that the ball has made by each cycle
_BETWEEN = np.column_stack([np.interp(_CYCLES, (0, *HORIZONS), row) for row in np.eye(len(HORIZONS) + 1)[1:]])
_RUN_SPEED = 0.95  # m/cycle
_REACH = 0.9  # m
_TURN_CYCLES = 1.0
_FARTHEST = 28.0  # m from the ball, beyond which a player leaves the forecast to others
_CLOSE_CALL = 9.0  # cycles behind the best, by the fixed guess, up to which a player asks the forecaster
_KEEP_FORECAST, _NEAR = (2, 6), 11.0  # cycles, when he is within so many metres of the ball and when he is not
_DANGER_X = -28.0  # behind which a back steps out as far as he must
_MARKED, _THREAT = 3.5, 26.0  # m from a marker to his man, and from that man to our goal
_COMMITMENT = 0.8  # cycles by which a team-mate must be better to take the job over


@dataclass(frozen=True)
class Block:
    """The player who can first stand on the ball's expected path runs there.

    forecaster  any forecaster; None guesses a dribble straight at our goal
    playbook    the team's settings
    """

    forecaster: Any = None
    playbook: Playbook = SHIPPED_PLAYBOOK

    def __call__(self, belief: Belief) -> Orders | None:
        book, start = self.playbook, belief.next_touch
        if belief.from_next_touch > _FARTHEST or not belief.known[TEAM_SIZE:].any():
            return None
        mates, guess = outfield_mates(belief), _dribble_at_goal(start, book.block_speed)
        mine, path = int(np.searchsorted(mates, belief.me)), start + _BETWEEN @ guess
        places = likely_places(belief, mates, path[[HORIZONS[0]]])
        reluctance = np.where(_has_a_man(belief, places), book.block_loyalty, 0.0)
        reluctance[mine] -= _COMMITMENT * (belief.memory.get("blocker") == (belief.cycle - 1, belief.me))
        race, costs = self._race(belief, mates, places, reluctance, path)
        if self.forecaster is not None and costs[mine] <= costs.min() + _CLOSE_CALL:
            path = start + _BETWEEN @ self._moves(belief, guess)
            race, costs = self._race(belief, mates, places, reluctance, path)
        first = int(costs.argmin())
        if not np.isfinite(costs[first]):
            return None
        belief.memory["blocker"] = belief.cycle, int(mates[first])
        if first != mine:
            return None
        spot, (ball_x, ball_y) = path[race.step[mine]], start.tolist()
        ahead = path[3] - start
        if race.step[mine] <= 1 or race.run[mine] == 0.0:  # He is in the way, and closes in.
            spot = start + book.block_gap * ahead / max(math.hypot(*ahead), 1e-9)
        own_x, own_y = belief.place.tolist()
        power = urgent(belief) if ball_x < 10.0 else paced(belief, 100.0)
        command = steer(
            belief, tuple(spot.tolist()), power, 0.3, direction_of(ball_x - own_x, ball_y - own_y), book.block_sidestep
        )
        return move_by(belief, command, watching(belief), spot, "block")

    def _race(
        self, belief: Belief, mates: Ints, places: Floats, reluctance: Floats, path: Floats
    ) -> tuple[PathRace, Floats]:
        """The race to a path (cycles, 2), and what it costs, in cycles, to send each of the runners."""
        cycles = belief.opponent_cycles + _CYCLES
        race = race_to_path(path, cycles, places, _RUN_SPEED, _REACH, _TURN_CYCLES)
        costs = race.step + 3.0 * race.lateness + 0.3 * race.run + reluctance
        farthest = max(places[:, 0].min() + self.playbook.step_out, _DANGER_X)
        costs[(mates <= LAST_BACK) & (path[race.step, 0] > farthest)] = np.inf
        return race, costs

    def _moves(self, belief: Belief, guess: Floats) -> Floats:
        """(horizons, 2): how far the ball is expected to go. Near our goal, the way to it must be closed first."""
        start = belief.next_touch
        made, moves = belief.memory.get("forecast", (-math.inf, None))
        keep = _KEEP_FORECAST[belief.from_next_touch > _NEAR]
        if not 0 <= belief.cycle - made <= keep:
            places = _expected_places(self.forecaster, belief)
            moves = guess if places is None else places - start
            belief.memory["forecast"] = belief.cycle, moves
        goalward = self.playbook.block_goalward
        return guess + (moves - guess) * ramp(math.dist(start, OUR_GOAL), goalward - 10.0, goalward, 0.0, 1.0)


@dataclass(frozen=True)
class PatternPaths:
    """SPPM as a forecaster for `Block`: the mean route of the patterns that it retrieves, laid to start at the ball."""

    sppm: Any

    def predict_scene_path(self, scene: Scene, horizons: Sequence[int]) -> Floats:
        """(horizons, 2): the ball's place so many cycles after the `scene`; NaN if it finds no pattern.

        A pattern that has ended counts with its last place.
        """
        routes = self.sppm.search_scene(scene).routes
        moves = [route[np.minimum(horizons, len(route) - 1)] - route[0] for route in routes]
        return scene.ball[:2] + np.mean(moves, axis=0) if moves else np.full((len(horizons), 2), np.nan)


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
        if belief.from_next_touch > _FARTHEST or not belief.known[TEAM_SIZE:].any():
            return None
        cover = belief.memory.get("cover")
        if cover is None or not cover.holds_at(belief.cycle):
            maps = _maps(self.forecaster, belief)
            zones = cover_zones(maps, belief.next_touch, RIGHT, HORIZONS, per_horizon=1)
            sent = send_defenders(zones, belief.players, outfield_mates(belief))
            target = next(iter(sent[["x", "y"]].to_numpy()[sent.player.to_numpy() == belief.me]), None)
            cover = belief.memory["cover"] = Cover(belief.cycle, maps, zones.zone.to_numpy(), target)
        return None if cover.target is None else run_to(belief, cover.target, urgent(belief), 1.0, kind="cover")


def _has_a_man(belief: Belief, places: Floats) -> Bools:
    """Whether the player at each place (n, 2) is the only one beside a dangerous opponent who has not the ball."""
    men = TEAM_SIZE + np.argsort(belief.distances_to(belief.next_touch)[TEAM_SIZE:])[1:]
    gaps = distances(places, belief.players[men[belief.distances_to(OUR_GOAL)[men] < _THREAT], :2])
    beside = gaps < _MARKED
    return (beside & (beside.sum(axis=0) == 1)).any(axis=1)


def _expected_places(forecaster: Any, belief: Belief) -> Floats | None:
    """(horizons, 2); None if the forecaster gives no answer."""
    if hasattr(forecaster, "predict_scene_path"):
        places = forecaster.predict_scene_path(their_next_touch(belief), HORIZONS)
        return None if np.isnan(places).any() else places
    maps = _maps(forecaster, belief)
    return None if says_nothing(maps).any() else maps.reshape(len(HORIZONS), -1) @ ZONES.centres


def _maps(forecaster: Any, belief: Belief) -> Floats:
    name = type(forecaster).__name__
    if hasattr(forecaster, "predict_scene"):
        return checked_scene_maps(name, forecaster, their_next_touch(belief), HORIZONS)
    return blind_maps(name, forecaster, belief.as_match(), np.array([len(belief.earlier)]), HORIZONS)[0]


def _dribble_at_goal(start: Floats, speed: float) -> Floats:
    way = OUR_GOAL - start
    length = max(math.hypot(*way), 1e-9)
    return np.minimum(speed * _HORIZONS, length)[:, None] * way / length
