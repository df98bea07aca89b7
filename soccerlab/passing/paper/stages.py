"""The geometry of the four stages. Each function works alone, on a scene in either direction of play."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from soccerlab.passing.paper import equations
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.kick import kickable_radius
from soccerlab.world.motion import top_speed
from soccerlab.world.polygon import Point, Polygon, contains, outline_in_disc, ray_span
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
        """V_min and V_max as powers (equation 15)."""
        return equations.kick_power(self.slowest, reach.speed), equations.kick_power(self.fastest, reach.speed)

    def speed(self, share: float = 0.5) -> float:
        """The speed so far from V_min to V_max; by default the middle."""
        return (1.0 - share) * self.slowest + share * self.fastest


def reach_area(scene: Scene) -> Reach:
    """Equations 1 to 3 for the scene's kicker."""
    kind, server = scene.player_type(scene.kicker), scene.physics.server
    (ball_x, ball_y, _, _), (x, y, _, _, body) = scene.ball.tolist(), scene.players[scene.kicker].tolist()
    power = equations.acting_power((ball_x - x, ball_y - y), body, kind, server)
    speed = equations.top_ball_speed(power, kind, server)
    return Reach((ball_x, ball_y), power, speed, equations.flight_length(speed, server.ball_decay), server.ball_decay)


def runner(scene: Scene, player: int) -> Runner:
    kind, server = scene.player_type(player), scene.physics.server
    (ball_x, ball_y), (x, y) = scene.ball[:2].tolist(), scene.players[player, :2].tolist()
    distance, bearing = math.hypot(x - ball_x, y - ball_y), direction_of(x - ball_x, y - ball_y)
    return Runner(player, (x, y), distance, bearing, top_speed(kind, server), kickable_radius(kind, server))


def can_receive(cell: Polygon, reach: Reach) -> bool:
    """Stage 1: whether a team-mate's cell meets the reach area."""
    return bool(outline_in_disc(cell, reach.ball, reach.radius)) or contains(cell, reach.ball)


def pass_cone(cell: Polygon, reach: Reach) -> Cone:
    """Stage 2: the narrowest arc that covers the reachable part of a receiver's cell."""
    if contains(cell, reach.ball):
        return Cone(-180.0, 180.0)
    ball_x, ball_y = reach.ball
    first, *others = (direction_of(x - ball_x, y - ball_y) for x, y in outline_in_disc(cell, reach.ball, reach.radius))
    # From outside, a convex cell spans less than half a turn, so offsets from any one corner do not wrap.
    offsets = [0.0] + [wrap_angle(bearing - first) for bearing in others]
    alpha = wrap_angle(first + min(offsets))
    return Cone(alpha, alpha + max(offsets) - min(offsets))


def find_interceptors(receiver: Runner, cone: Cone, opponents: Iterable[Runner]) -> list[Runner]:
    """Stage 2: the opponents who are nearer to the ball than the receiver, within [α - 90, β + 90]."""
    return [
        opponent
        for opponent in opponents
        if opponent.distance < receiver.distance and cone.covers(opponent.bearing, INTERCEPTOR_MARGIN)
    ]


def spread_headings(cone: Cone, count: int) -> list[float]:
    """Stage 3: the middles of `count` equal slices of the cone, from α to β."""
    slice_width = (cone.beta - cone.alpha) / count
    return [wrap_angle(cone.alpha + (index + 0.5) * slice_width) for index in range(count)]


def interception(reach: Reach, heading: float, opponent: Runner) -> Interception | None:
    """Stage 4, equations 10 to 13; None if the foot of his perpendicular is behind the ball."""
    direction = from_polar(1.0, heading)
    distance = equations.distance_along(reach.ball, direction, opponent.spot)
    if distance < 0.0:
        return None
    point = equations.point_along(reach.ball, direction, distance)
    cycles = equations.run_time(math.dist(opponent.spot, point), opponent.kickable_radius, opponent.top_speed)
    speed = equations.speed_to_beat(distance, cycles, reach.decay)
    return Interception(opponent.player, distance, point, cycles, speed)


def power_range(reach: Reach, heading: float, cell: Polygon, interceptions: Iterable[Interception]) -> PowerRange:
    """Stage 4, equation 14: the limits that the cell, the interceptors and the kicker's strength set."""
    enters, leaves = ray_span(cell, reach.ball, from_polar(1.0, heading)) or (0.0, 0.0)
    slowest = max([equations.speed_to_stop_at(enters, reach.decay)] + [run.speed for run in interceptions])
    fastest = min(equations.speed_to_stop_at(leaves, reach.decay), reach.speed)
    safe_zone = equations.flight_length(max(0.0, fastest - slowest), reach.decay)
    return PowerRange(enters, leaves, slowest, fastest, safe_zone)
