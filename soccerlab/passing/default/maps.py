"""Every kick of a scene, rated."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from soccerlab.compiler import compiled
from soccerlab.passing.default.planner import DefaultPlanner
from soccerlab.passing.default.rating import SHOT
from soccerlab.passing.plan import with_options
from soccerlab.world.geometry import unit_vectors
from soccerlab.world.kick import speed_range
from soccerlab.world.numeric import Floats, Ints, is_number
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import NOBODY, as_left_team
from soccerlab.world.scene import Scene, checked_scene

_MOST_KICKS = 2_000_000


@dataclass(frozen=True, eq=False)
class KickMap:
    """A grid of first steps in the log's frame. Where one kick cannot give the step, the ratings are NaN."""

    headings: Floats  # (headings,): degrees
    speeds: Floats  # (speeds,): m/cycle
    velocities: Floats  # (headings, speeds, 2)
    probability: Floats  # (headings, speeds)
    value: Floats  # (headings, speeds)
    receiver: Ints  # (headings, speeds): the likeliest; -1 for a shot, and where no team-mate has a chance


def kick_map(scene: Scene, *, heading_step: float = 1.0, speed_step: float = 0.05, **options: Any) -> KickMap:
    """Rate a grid of kicks in a `scene`, as `DefaultPlanner(**options)` does.

    The grid has a kick every `heading_step` degrees and every `speed_step` m/cycle.
    """
    checked_scene(scene).require_kickable()
    server = scene.physics.server
    if not (is_number(heading_step) and is_number(speed_step)):
        raise ValueError(f"a grid's steps must be numbers, not {heading_step!r} and {speed_step!r}")
    if not (0.0 < heading_step <= 180.0 and 0.0 < speed_step <= server.ball_speed_max):
        raise ValueError(f"a grid cannot have steps of {heading_step} degrees and {speed_step} m/cycle")
    if 360.0 / heading_step * server.ball_speed_max / speed_step > _MOST_KICKS:
        raise ValueError(f"steps of {heading_step} degrees and {speed_step} m/cycle give over {_MOST_KICKS:,} kicks")
    headings = np.arange(-180.0, 180.0, heading_step)
    speeds: Floats = speed_step * np.arange(1.0, int(server.ball_speed_max / speed_step + 1e-9) + 1)
    directions = unit_vectors(headings)
    velocities = directions[:, None] * speeds[:, None]
    slowest, fastest = speed_ranges(scene, headings)[..., None]
    possible = (speeds >= slowest) & (speeds <= fastest + 1e-9)

    ratings = with_options(DefaultPlanner, options).ratings(scene, velocities[possible])
    probability, value = np.full((2, *possible.shape), np.nan)
    probability[possible], value[possible] = ratings["probability"], ratings["value"]
    receiver = np.full(possible.shape, NOBODY)
    mates = as_left_team(ratings["receiver"], scene.side)
    receiver[possible] = np.where(np.isin(ratings["receiver"], (NOBODY, SHOT)), NOBODY, mates)
    return KickMap(headings, speeds, velocities, probability, value, receiver)


def speed_ranges(scene: Scene, headings: Floats) -> Floats:
    """(2, n): the `speed_range` of the scene's kicker along each heading."""
    ranges, (vx, vy) = np.empty((2, len(headings))), scene.ball[2:].tolist()
    _fill_ranges(ranges, np.array(headings, float), vx, vy, float(scene.kick_rate), scene.physics.server)
    return ranges


@compiled
def _fill_ranges(ranges: Floats, headings: Floats, vx: float, vy: float, rate: float, server: ServerParams) -> None:
    for row in range(len(headings)):
        ranges[0, row], ranges[1, row] = speed_range(headings[row], vx, vy, rate, server)
