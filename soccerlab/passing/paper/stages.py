"""The geometry of the four stages. Each function works alone, on a scene in either direction of play."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from soccerlab.passing.paper import equations
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.motion import top_speed
from soccerlab.world.numeric import Floats
from soccerlab.world.physics import Physics
from soccerlab.world.polygon import Point, Polygon, contains, outline_in_disc, ray_spans
from soccerlab.world.scene import Scene

INTERCEPTOR_MARGIN = 90.0  # degrees on either side of the cone


class Reach(NamedTuple):
    """The reach area: the disc in which a ball that is kicked from rest can end."""

    ball: Point
    acting_power: float  # equation 1
    speed: float  # V0, m/cycle; equation 2
    radius: float  # L, m; equation 3
    decay: float


class Cone(NamedTuple):
    """The headings from α to β, in degrees. β is above α, so it may exceed 180."""

    alpha: float
    beta: float

    def covers(self, heading: float, margin: float = 0.0) -> bool:
        return abs(wrap_angle(heading - (self.alpha + self.beta) / 2.0)) <= (self.beta - self.alpha) / 2.0 + margin


class Runner(NamedTuple):
    """What the stages need to know of a player."""

    player: int
    spot: Point
    distance: float  # m from the ball
    bearing: float  # degrees, seen from the ball
    top_speed: float  # m/cycle
    kickable_radius: float  # m
    velocity: Point = (0.0, 0.0)  # m/cycle
    body: float = 0.0  # degrees
    view: float = 0.0  # degrees


class Interception(NamedTuple):
    """One interceptor's perpendicular run to one trajectory."""

    player: int
    distance: float  # |BX|, m; equation 10
    point: Point  # X; equation 11
    cycles: float  # t; equation 12
    speed: float  # m/cycle that the ball must exceed; equation 13


class PowerRange(NamedTuple):
    """The first steps along a trajectory that beat the interceptors and stop in the receiver's cell."""

    enters: float  # m from the ball to K_a
    leaves: float  # m from the ball to K_b
    slowest: float  # V_min, m/cycle
    fastest: float  # V_max, m/cycle
    safe_zone: float  # m over which the ball may come to rest; 0 if the range is empty

    @property
    def empty(self) -> bool:
        return self.safe_zone == 0.0

    def powers(self, reach: Reach) -> tuple[float, float]:
        """V_min and V_max as powers for a ball at rest (equation 15). A moving ball needs another command."""
        return equations.kick_power(self.slowest, reach.speed), equations.kick_power(self.fastest, reach.speed)

    def speed(self, share: float = 0.5) -> float:
        """The speed so far from V_min to V_max; by default the middle."""
        return (1.0 - share) * self.slowest + share * self.fastest


def reach_area(scene: Scene) -> Reach:
    """Equations 1 to 3 for the kicker of a `scene`.

    >>> from soccerlab.passing.paper import teaching_scene
    >>> round(reach_area(teaching_scene()).radius, 3)
    39.375
    """
    kind, server = scene.player_type(scene.kicker), scene.physics.server
    (ball_x, ball_y, _, _), (x, y, _, _, body) = scene.ball.tolist(), scene.players[scene.kicker].tolist()
    power = equations.acting_power((ball_x - x, ball_y - y), body, kind, server)
    speed = equations.top_ball_speed(power, kind, server)
    return Reach((ball_x, ball_y), power, speed, equations.flight_length(speed, server.ball_decay), server.ball_decay)


def runners(scene: Scene) -> dict[int, Runner]:
    """Everyone who is in the game in a `scene`, by player."""
    (ball_x, ball_y), abilities, found = scene.ball[:2].tolist(), _abilities(scene.physics), {}
    states, necks, types = scene.players.tolist(), scene.neck.tolist(), scene.types.tolist()
    for player in scene.active.nonzero()[0].tolist():
        (x, y, vx, vy, body), (fastest, radius) = states[player], abilities[types[player]]
        distance, bearing = math.hypot(x - ball_x, y - ball_y), direction_of(x - ball_x, y - ball_y)
        found[player] = Runner(player, (x, y), distance, bearing, fastest, radius, (vx, vy), body, body + necks[player])
    return found


@lru_cache(maxsize=64)
def _abilities(physics: Physics) -> list[tuple[float, float]]:
    return [(top_speed(kind, physics.server), kickable_radius(kind, physics.server)) for kind in physics.types]


def runner(scene: Scene, player: int) -> Runner:
    """One `player` of a `scene`, by his index."""
    return runners(scene)[player]


def can_receive(cell: Polygon, reach: Reach) -> bool:
    """Stage 1: whether a team-mate's cell meets the reach area."""
    for corner in cell:
        if math.dist(corner, reach.ball) <= reach.radius:
            return True
    return bool(outline_in_disc(cell, reach.ball, reach.radius)) or contains(cell, reach.ball)


def pass_cone(cell: Polygon, reach: Reach) -> Cone:
    """Stage 2: the narrowest arc that covers the part of a receiver's `cell` that lies in the `reach` area."""
    if not cell or contains(cell, reach.ball):
        return Cone(-180.0, 180.0)
    ball_x, ball_y = reach.ball
    within_reach = max(map(math.dist, cell, repeat(reach.ball))) <= reach.radius
    outline = cell if within_reach else dict.fromkeys(outline_in_disc(cell, reach.ball, reach.radius) or cell)
    first, *others = [direction_of(x - ball_x, y - ball_y) for x, y in outline]
    # From outside, a convex cell spans less than half a turn, so offsets from any one corner do not wrap.
    offsets = [0.0] + [wrap_angle(bearing - first) for bearing in others]
    alpha = wrap_angle(first + min(offsets))
    return Cone(alpha, alpha + max(offsets) - min(offsets))


def find_interceptors(receiver: Runner, cone: Cone, opponents: Iterable[Runner]) -> list[Runner]:
    """Stage 2: those `opponents` who are nearer to the ball than the `receiver`, and within 90° of his `cone`."""
    nearer = [opponent for opponent in opponents if opponent.distance < receiver.distance]
    return [opponent for opponent in nearer if cone.covers(opponent.bearing, INTERCEPTOR_MARGIN)]


def spread_headings(cone: Cone, count: int) -> Floats:
    """Stage 3: the middles of `count` equal slices of the cone, from α to β."""
    headings = cone.alpha + np.arange(0.5, count) * ((cone.beta - cone.alpha) / count)
    return headings if -180.0 <= cone.alpha <= cone.beta <= 180.0 else wrap_angle(headings)


def directions_of(headings: Floats) -> Floats:
    """(2, trajectories): the unit vectors of some `headings` in degrees."""
    radians = np.radians(headings)
    return np.array([np.cos(radians), np.sin(radians)])


def perpendicular_runs(reach: Reach, directions: Floats, opponents: Sequence[Runner]) -> tuple[Floats, Floats, Floats]:
    """Stage 4, equations 10 to 13: |BX|, t and the speed to beat, each (opponents, trajectories).

    The trajectories start at the ball of the `reach` area. `directions` are those of `directions_of`.
    """
    table = np.array([(*each.spot, each.kickable_radius, each.top_speed, each.distance) for each in opponents])
    distance = equations.distance_along(reach.ball, directions, table[:, :2])
    run = np.sqrt(abs(table[:, 4:] ** 2 - distance**2))  # |IX|, by Pythagoras
    cycles = equations.run_time(run, table[:, 2:3], table[:, 3:4])
    return distance, cycles, equations.speed_to_beat(distance, cycles, reach.decay)


def speed_limits(reach: Reach, spans: tuple[Floats, Floats], to_beat: Floats | float) -> tuple[Floats, Floats]:
    """Stage 4, equation 14: V_min and V_max of each trajectory.

    reach    of `reach_area`, which limits the speed
    spans    the metres from the ball to K_a and to K_b
    to_beat  the speed that gets the ball past the interceptors, in m/cycle
    """
    (enters, leaves), per_metre = spans, equations.speed_to_stop_at(1.0, reach.decay)
    return np.maximum(per_metre * enters, to_beat), np.minimum(per_metre * leaves, reach.speed)


def interception(reach: Reach, heading: float, opponent: Runner) -> Interception | None:
    """One opponent's run to one trajectory; None if the foot of his perpendicular is behind the ball.

    reach     of `reach_area`
    heading   of the trajectory, in degrees
    opponent  one of a graph's `runners`

    >>> from soccerlab.passing.paper import teaching_scene
    >>> scene = teaching_scene()
    >>> run = interception(reach_area(scene), 0.0, runner(scene, 16))  # r6, at (8, 6)
    >>> round(run.cycles, 3), round(run.speed, 2)
    (4.915, 1.83)
    """
    directions = directions_of(np.array([heading]))
    distance, cycles, speed = (each.item() for each in perpendicular_runs(reach, directions, [opponent]))
    point = equations.point_along(reach.ball, from_polar(1.0, heading), distance)
    return Interception(opponent.player, distance, point, cycles, speed) if distance >= 0.0 else None


def power_range(reach: Reach, heading: float, cell: Polygon, interceptions: Iterable[Interception]) -> PowerRange:
    """The first steps along one trajectory that beat the interceptors and stop in the receiver's cell.

    reach          of `reach_area`
    heading        of the trajectory, in degrees
    cell           the receiver's, one of a graph's `cells`
    interceptions  the runs to beat, each of `interception`
    """
    spans = ray_spans([cell], np.array([0]), reach.ball, directions_of(np.array([heading])))
    limits = speed_limits(reach, spans, max([run.speed for run in interceptions], default=0.0))
    return PowerRange(*(each.item() for each in (*spans, *limits, equations.safe_zone(*limits, reach.decay))))
