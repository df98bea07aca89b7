"""Section G: the kick that a graph gives, however far it has grown."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from soccerlab.passing.paper.graph import FULL_POWER, PassGraph, Trajectory
from soccerlab.passing.plan import Plan
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.kick import speed_range, strongest_push
from soccerlab.world.scene import Scene

Select = Callable[[PassGraph], Iterable[Trajectory]]


class _Option(NamedTuple):
    player: int
    heading: float  # degrees
    speed: float  # m/cycle
    value: float
    trajectory: Trajectory | None = None


def select_action(graph: PassGraph, select: Select) -> tuple[Plan | None, Trajectory | None]:
    """The first option in a direction that the moving ball allows, and its trajectory if it has one."""
    scene = graph.scene
    (_, _, vx, vy), rate, server = scene.ball.tolist(), scene.kick_rate, scene.physics.server
    first = None
    for option in _options(graph, select):
        first = first or option
        slowest, fastest = speed_range(option.heading, vx, vy, rate, server)
        if slowest < fastest:
            velocity = from_polar(min(max(option.speed, slowest), fastest), option.heading)
            return Plan.for_kick(scene, velocity, option.player, value=option.value), option.trajectory
    return (_deflection(scene, first) if first else None), None


def _options(graph: PassGraph, select: Select) -> Iterator[_Option]:
    """The selected trajectories, then the kicks of an early stop from the best informed to the least."""
    selected = select(graph)
    for each in selected if isinstance(selected, Iterable) else [selected]:
        if not isinstance(each, Trajectory):
            raise ValueError(f"select must give trajectories of the graph, best first, not {each!r:.40}")
        value = each.receiver.utility if graph.assessment else _safe_zone(each)
        yield _Option(each.receiver.player, each.heading, each.speed, value, each)
    for fan in graph.fans:
        for each in map(fan.__getitem__, range(fan.powered, len(fan))):
            yield _Option(each.receiver.player, each.heading, FULL_POWER, each.receiver.utility, each)
    for receiver in graph.receivers:
        yield _Option(receiver.player, graph.runners[receiver.player].bearing, FULL_POWER, receiver.utility)
    for player in sorted(graph.teammates, key=lambda player: graph.runners[player].distance):
        yield _Option(player, graph.runners[player].bearing, FULL_POWER, math.nan)


def _safe_zone(trajectory: Trajectory) -> float:
    return trajectory.fan.safe_zone.item(trajectory.index) if trajectory.powered else math.nan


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
