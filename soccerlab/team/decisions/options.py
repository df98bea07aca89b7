"""What a player on the ball might do: passes and shots, rated by the pass model."""

from typing import NamedTuple

import numpy as np

from soccerlab.passing import DefaultPlanner, PassModel
from soccerlab.passing.default.maps import speed_ranges
from soccerlab.passing.default.rating import SHOT
from soccerlab.world.geometry import unit_vectors
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, NOBODY
from soccerlab.world.scene import Scene

_ARRIVAL_SPEED = 1.55  # m/cycle at which a pass to the feet can be stopped at once
_SHOOTING_RANGE = 27.0  # m
_AIMS = np.array([-0.9, -0.8, -0.65, -0.45, -0.2, 0.2, 0.45, 0.65, 0.8, 0.9])  # shares of half the goal's width
_HEADINGS = np.concatenate([np.arange(-96.0, 100.0, 6.0), np.arange(105.0, 260.0, 10.0)])
_SPEEDS = np.array([0.8, 1.1, 1.4, 1.7, 2.0, 2.3, 2.65, 3.0])
_RUNS = np.array([(0.0, 0.0), (3.0, 0.0), (1.0, 2.0), (1.0, -2.0)])  # m from a team-mate, to pass to
_SET_UP_SPEED = 2.75  # m/cycle that two kicks give in any direction


class Options(NamedTuple):
    """Ways to play the ball, one row each."""

    velocity: Floats  # (n, 2): the ball's first step
    probability: Floats  # that we keep the ball, or score
    receiver: Ints  # SHOT for a shot; the player himself for a dribble
    meeting: Floats  # (n, 2): where he gets the ball
    cycles: Floats  # until then

    def rows(self, which: np.ndarray) -> "Options":
        return Options(*(column[which] for column in self))


def joined(*parts: Options) -> Options:
    return Options(*map(np.concatenate, zip(*parts, strict=True)))


def rated(scene: Scene, velocities: Floats, model: PassModel | None, everyone: bool = False) -> Options:
    """Those of the kicks that reach somebody or the goal, or all, in a scene whose kicker is on the left."""
    found = DefaultPlanner(called=True, model=model).ratings(scene, velocities)
    meeting = np.column_stack([found["meeting_x"], found["meeting_y"]])
    options = Options(velocities, found["probability"], found["receiver"], meeting, found["meeting_cycles"])
    return options if everyone else options.rows(options.receiver != NOBODY)


def passes_to_feet(scene: Scene, places: Floats) -> Floats:
    """(n, 2): the first steps that arrive at these places as fast as a player can stop them."""
    offsets = places - scene.ball[:2]
    lengths = np.maximum(np.hypot(offsets[:, :1], offsets[:, 1:]), 1e-9)
    speeds = np.minimum(_ARRIVAL_SPEED + (1.0 - scene.physics.server.ball_decay) * lengths, _SET_UP_SPEED)
    return offsets * np.minimum(speeds, 0.5 * lengths) / lengths


def plain_kicks(scene: Scene) -> Floats:
    """(n, 2): passes to and near each team-mate, and shots."""
    places = (scene.players[scene.receivers, None, :2] + _RUNS).reshape(-1, 2)
    ways = np.column_stack([np.full(len(_AIMS), HALF_LENGTH), _AIMS * scene.physics.server.goal_width / 2.0])
    ways -= scene.ball[:2]
    lengths = np.hypot(ways[:, :1], ways[:, 1:])
    shots = (ways * _SET_UP_SPEED / np.maximum(lengths, 1e-9))[lengths[:, 0] < _SHOOTING_RANGE]
    return np.concatenate([passes_to_feet(scene, places), shots])


def all_kicks(scene: Scene) -> Floats:
    """(n, 2): the plain kicks and a grid, and in each of their directions the hardest that one kick gives."""
    plain = plain_kicks(scene)
    headings = np.concatenate([_HEADINGS, np.degrees(np.arctan2(plain[:, 1], plain[:, 0]))])
    ways = unit_vectors(headings)
    hardest = speed_ranges(scene, headings)[1] - 1e-6
    grid = ways[: len(_HEADINGS), None] * _SPEEDS[:, None]
    possible = np.maximum(hardest[: len(_HEADINGS), None], _SET_UP_SPEED) >= _SPEEDS
    return np.concatenate([plain, grid[possible], (ways * hardest[:, None])[hardest > _SPEEDS[0]]])


def is_shot(options: Options) -> np.ndarray:
    return options.receiver == SHOT
