"""The criteria behind the utilities. The paper lists them but gives no weights; ours are plain, untuned choices."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from soccerlab.passing.paper import equations
from soccerlab.passing.paper.graph import Interceptor, PassGraph, Receiver, Trajectory
from soccerlab.world.geometry import direction_of, wrap_angle
from soccerlab.world.pitch import HALF_LENGTH

GOAL = (HALF_LENGTH, 0.0)  # the opponents', as criteria see the pitch
NEAR_ANGLE = 15.0  # degrees within which an interceptor is near a trajectory
GROUPS = ("receiver", "interceptor", "correction", "trajectory")


@dataclass(frozen=True)
class Criterion:
    """One term of equation 5.

    `measure(graph, vertex)` gives a number of 0 or more. It sees the pitch turned so that the kicker's team is
    on the left and attacks +x. Equation 4 then divides by the largest in the set.
    """

    name: str
    measure: Callable[[PassGraph, Any], float]
    weight: float
    more_is_better: bool = True  # for an interceptor, "better" is more dangerous

    def __post_init__(self) -> None:
        if not 0.0 <= self.weight <= 1.0:
            raise ValueError(f"the weight of the criterion {self.name} must be from 0 to 1, not {self.weight}")


@dataclass(frozen=True)
class Criteria:
    """The four groups of criteria. In each, the weights sum to 1."""

    receiver: tuple[Criterion, ...]  # U_R
    interceptor: tuple[Criterion, ...]  # U_I
    correction: tuple[Criterion, ...]  # U'_R, once the interceptors are known
    trajectory: tuple[Criterion, ...]  # U_T

    def __post_init__(self) -> None:
        for group in GROUPS:
            object.__setattr__(self, group, tuple(getattr(self, group)))
            total = sum(criterion.weight for criterion in self.group(group))
            if not math.isclose(total, 1.0, abs_tol=1e-6):
                raise ValueError(f"the weights of the {group} criteria must sum to 1, not {total:g}")
        # A receiver keeps the measures of both his groups under their names.
        for criteria in (self.receiver + self.correction, self.interceptor, self.trajectory):
            names = [criterion.name for criterion in criteria]
            if len(set(names)) < len(names):
                raise ValueError(f"two criteria are both named {max(names, key=names.count)}")

    def group(self, group: str) -> tuple[Criterion, ...]:
        if group not in GROUPS:
            raise ValueError(f"there are no {group!r} criteria; choose from {', '.join(GROUPS)}")
        return getattr(self, group)

    def with_weights(self, group: str, /, **weights: float) -> Self:
        """Set some weights of a group; its other criteria share what is left, in their old proportions.

        >>> bold = PAPER_CRITERIA.with_weights("receiver", goal_distance=0.8)
        """
        known = {criterion.name: criterion for criterion in self.group(group)}
        for name in weights.keys() - known.keys():
            raise ValueError(f"there is no {group} criterion {name}; choose from {', '.join(known)}")
        return self.with_criteria(group, *(replace(known[name], weight=weight) for name, weight in weights.items()))

    def with_criteria(self, group: str, /, *criteria: Criterion) -> Self:
        """Add criteria to a group, or replace those of the same name; the others share the weight that is left."""
        old = {criterion.name: criterion for criterion in self.group(group)}
        new = {criterion.name: criterion for criterion in criteria}
        others = [criterion for name, criterion in old.items() if name not in new]
        rest = _scaled(others, max(0.0, 1.0 - sum(criterion.weight for criterion in criteria)))
        return replace(self, **{group: tuple((old | rest | new).values())})


def _scaled(criteria: list[Criterion], total: float) -> dict[str, Criterion]:
    old_total = sum(criterion.weight for criterion in criteria)
    return {
        each.name: replace(each, weight=total * (each.weight / old_total if old_total else 1.0 / len(criteria)))
        for each in criteria
    }


def ball_distance(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Metres from the ball."""
    return graph.runners[vertex.player].distance


def goal_distance(graph: PassGraph, receiver: Receiver) -> float:
    """Metres from the centre of the opponents' goal."""
    return math.dist(graph.runners[receiver.player].spot, GOAL)


def corners_in_reach(graph: PassGraph, receiver: Receiver) -> float:
    """Corners of his cell inside the reach area."""
    return sum(math.dist(corner, graph.reach.ball) <= graph.reach.radius for corner in graph.cells[receiver.player])


def body_angle(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Degrees between his body and the ball."""
    return _angle_to_ball(graph, vertex.player, graph.scene.players[vertex.player, 4])


def view_angle(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Degrees between his view and the ball."""
    return _angle_to_ball(graph, vertex.player, graph.scene.players[vertex.player, 4] + graph.scene.neck[vertex.player])


def speed(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """His speed in m/cycle."""
    return math.hypot(*graph.scene.players[vertex.player, 2:4].tolist())


def run_angle(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Degrees between his movement (his body, if he stands) and the ball."""
    vx, vy, body = graph.scene.players[vertex.player, 2:].tolist()
    return _angle_to_ball(graph, vertex.player, direction_of(vx, vy) if vx or vy else body)


def interceptor_count(graph: PassGraph, receiver: Receiver) -> float:
    """His interceptors."""
    return len(receiver.interceptors)


def interceptor_utility(graph: PassGraph, receiver: Receiver) -> float:
    """The mean U_I of his interceptors."""
    return equations.mean_utility([interceptor.utility for interceptor in receiver.interceptors])


def interceptors_near(graph: PassGraph, trajectory: Trajectory) -> float:
    """Interceptors within 15 degrees of it."""
    return sum([angle <= NEAR_ANGLE for angle in _interceptor_angles(graph, trajectory)])


def interceptor_angle(graph: PassGraph, trajectory: Trajectory) -> float:
    """Degrees to the nearest interceptor; 180 without any."""
    return min(_interceptor_angles(graph, trajectory), default=180.0)


def receiver_angle(graph: PassGraph, trajectory: Trajectory) -> float:
    """Degrees to the receiver."""
    return abs(wrap_angle(trajectory.heading - graph.runners[trajectory.receiver.player].bearing))


def interest_angle(graph: PassGraph, trajectory: Trajectory) -> float:
    """Degrees to the point of interest."""
    (x, y), (ball_x, ball_y) = graph.point_of_interest, graph.reach.ball
    return abs(wrap_angle(trajectory.heading - direction_of(x - ball_x, y - ball_y)))


def _angle_to_ball(graph: PassGraph, player: int, direction: float) -> float:
    # Rounded, or equation 4 would blow a rounding error up to 1 where everyone faces the ball.
    return round(abs(wrap_angle(float(direction) - graph.runners[player].bearing - 180.0)), 6)


def _interceptor_angles(graph: PassGraph, trajectory: Trajectory) -> Iterable[float]:
    runners, heading = graph.runners, trajectory.heading
    return [abs(wrap_angle(heading - runners[each.player].bearing)) for each in trajectory.receiver.interceptors]


def _more(measure: Callable[[PassGraph, Any], float], weight: float) -> Criterion:
    return Criterion(measure.__name__, measure, weight)


def _less(measure: Callable[[PassGraph, Any], float], weight: float) -> Criterion:
    return Criterion(measure.__name__, measure, weight, more_is_better=False)


PAPER_CRITERIA = Criteria(
    receiver=(
        _less(ball_distance, 0.3),
        _less(goal_distance, 0.3),
        _more(corners_in_reach, 0.2),
        _less(body_angle, 0.05),
        _less(view_angle, 0.05),
        _less(speed, 0.05),
        _less(run_angle, 0.05),
    ),
    interceptor=(
        _less(ball_distance, 0.6),
        _less(body_angle, 0.1),
        _less(view_angle, 0.1),
        _more(speed, 0.1),
        _less(run_angle, 0.1),
    ),
    correction=(_less(interceptor_count, 0.5), _less(interceptor_utility, 0.5)),
    trajectory=(
        _less(interceptors_near, 0.2),
        _more(interceptor_angle, 0.3),
        _less(receiver_angle, 0.4),
        _less(interest_angle, 0.1),
    ),
)
