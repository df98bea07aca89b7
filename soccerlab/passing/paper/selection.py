"""Section G: the kick that a graph gives, however far it has grown."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from soccerlab.passing.paper.graph import PassGraph, Trajectory
from soccerlab.passing.paper.stages import runner
from soccerlab.passing.plan import Plan
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.kick import speed_range, strongest_push
from soccerlab.world.scene import Scene

FULL_POWER = math.inf  # a speed that is clamped to the fastest that one kick gives


class _Option(NamedTuple):
    player: int
    heading: float  # degrees
    speed: float  # m/cycle
    value: float
    trajectory: Trajectory | None = None


def select_action(graph: PassGraph, assessment: bool, power_share: float) -> tuple[Plan | None, Trajectory | None]:
    """The first option in a direction that the moving ball allows, and its trajectory if it has one."""
    scene = graph.scene
    (_, _, vx, vy), rate, server = scene.ball.tolist(), scene.kick_rate, scene.physics.server
    first = None
    for option in _options(graph, assessment, power_share):
        first = first or option
        slowest, fastest = speed_range(option.heading, vx, vy, rate, server)
        if slowest < fastest:
            velocity = from_polar(min(max(option.speed, slowest), fastest), option.heading)
            return Plan.for_kick(scene, velocity, option.player, value=option.value), option.trajectory
    return (_deflection(scene, first) if first else None), None


def _options(graph: PassGraph, assessment: bool, power_share: float) -> Iterator[_Option]:
    """Kicks from the best informed to the least; within each kind, depth first by utility."""
    trajectories = graph.trajectories
    powered = [(each, each.power) for each in trajectories if each.power and not each.power.empty]
    if not assessment:
        powered.sort(key=lambda pair: -pair[1].safe_zone)
    for each, power in powered:
        value = each.receiver.utility if assessment else power.safe_zone
        yield _Option(each.receiver.player, each.heading, power.speed(power_share), value, each)
    for each in trajectories:
        if each.power is None:
            yield _Option(each.receiver.player, each.heading, FULL_POWER, each.receiver.utility, each)
    for receiver in graph.receivers:
        yield _Option(receiver.player, graph.runners[receiver.player].bearing, FULL_POWER, receiver.utility)
    teammates = graph.scene.teammates
    for player in teammates[graph.scene.ball_distances[teammates].argsort(kind="stable")].tolist():
        yield _Option(player, runner(graph.scene, player).bearing, FULL_POWER, math.nan)


def _deflection(scene: Scene, option: _Option) -> Plan:
    """The ball is too fast to be sent to anyone: bend it as far towards the option as one kick does."""
    (_, _, vx, vy), server = scene.ball.tolist(), scene.physics.server
    course, push = direction_of(vx, vy), strongest_push(scene.kick_rate, server)
    # The widest bend comes from a push at right angles to the ball's new course.
    bend = math.degrees(math.asin(push / max(push, math.hypot(vx, vy))))
    heading = course + math.copysign(90.0 + bend, wrap_angle(option.heading - course))
    direction = wrap_angle(heading - float(scene.players[scene.kicker, 4]))
    velocity = scene.kicked_velocity(server.maxpower, direction)
    return Plan(option.player, velocity, server.maxpower, direction, value=option.value)
