"""The criteria behind the utilities. The paper gives no weights; the study `pass-paper` finds ours."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from soccerlab.passing.paper import equations
from soccerlab.passing.paper.equations import Numbers
from soccerlab.passing.paper.graph import Fan, Interceptor, PassGraph, Receiver, Trajectory
from soccerlab.world.geometry import direction_of, wrap_angle
from soccerlab.world.numeric import Floats, is_number
from soccerlab.world.pitch import HALF_LENGTH

if TYPE_CHECKING:
    import pandas as pd

GOAL = (HALF_LENGTH, 0.0)  # the opponents', as criteria see the pitch
NEAR_ANGLE = 15.0  # degrees within which an interceptor is near a trajectory
GROUPS = ("receiver", "interceptor", "correction", "trajectory")


@dataclass(frozen=True)
class Criterion:
    """One term of equation 5.

    `measure(graph, vertex)` gives a number of 0 or more. It sees the pitch turned so that the kicker's team is
    on the left and attacks +x. Equation 4 then divides by the largest in the set. A measure of trajectories
    that is marked `at_once` is given a receiver's whole `Fan`, and gives an array.
    """

    name: str
    measure: Callable[[PassGraph, Any], Numbers] = field(repr=False)
    weight: float
    more_is_better: bool = True  # for an interceptor, "better" is more dangerous
    at_once: bool = field(default=False, repr=False)

    def measures(self, graph: PassGraph, vertices: Any) -> Any:
        """The measure of each of some `vertices` of a `graph`: a list of them, or a receiver's `Fan`."""
        if self.at_once and isinstance(vertices, Fan):
            return self.measure(graph, vertices)
        return [self.measure(graph, vertex) for vertex in vertices]

    def __post_init__(self) -> None:
        if not callable(self.measure):
            raise ValueError(f"the criterion {self.name} needs a function (graph, vertex), not {self.measure!r:.40}")
        if not (is_number(self.weight) and 0.0 <= self.weight <= 1.0):
            raise ValueError(f"the weight of the criterion {self.name} must be from 0 to 1, not {self.weight!r}")


@dataclass(frozen=True, repr=False)
class Criteria:
    """The four groups of criteria. In each, the weights sum to 1."""

    receiver: tuple[Criterion, ...]  # U_R
    interceptor: tuple[Criterion, ...]  # U_I
    correction: tuple[Criterion, ...]  # U'_R, once the interceptors are known
    trajectory: tuple[Criterion, ...]  # U_T

    def __post_init__(self) -> None:
        for group in GROUPS:
            object.__setattr__(self, group, _checked(getattr(self, group)))
            total = sum(criterion.weight for criterion in self.group(group))
            if not math.isclose(total, 1.0, abs_tol=1e-6):
                raise ValueError(f"the weights of the {group} criteria must sum to 1, not {total:g}")
        # Both groups rate receivers, so a table of their terms would confuse equal names.
        for criteria in (self.receiver + self.correction, self.interceptor, self.trajectory):
            names = [criterion.name for criterion in criteria]
            if len(set(names)) < len(names):
                raise ValueError(f"two criteria are both named {max(names, key=names.count)}")

    def __repr__(self) -> str:
        return f"<Criteria: {', '.join(f'{len(self.group(group))} {group}' for group in GROUPS)}>"

    def table(self) -> "pd.DataFrame":
        """Every criterion with its weight, its direction and what it measures."""
        import pandas as pd  # Slow to load, and planning does not need it.

        rows = [
            (group, each.name, each.weight, "more" if each.more_is_better else "less", each.measure.__doc__)
            for group in GROUPS
            for each in self.group(group)
        ]
        return pd.DataFrame(rows, columns=["group", "criterion", "weight", "better", "measure"])

    def group(self, group: str) -> tuple[Criterion, ...]:
        """The criteria of one `group`: "receiver", "interceptor", "correction" or "trajectory"."""
        if group not in GROUPS:
            raise ValueError(f"there are no {group!r} criteria; choose from {', '.join(GROUPS)}")
        return getattr(self, group)

    def with_weights(self, group: str, /, **weights: float) -> Self:
        """Set some `weights` of a `group` by name. Its other criteria share what is left, in their old proportions.

        >>> even = PAPER_CRITERIA.with_weights("correction", interceptor_count=0.5)
        >>> [criterion.weight for criterion in even.correction]
        [0.5, 0.5]
        """
        known = {criterion.name: criterion for criterion in self.group(group)}
        for name in weights.keys() - known.keys():
            raise ValueError(f"there is no {group} criterion {name}; choose from {', '.join(known)}")
        return self.with_criteria(group, *(replace(known[name], weight=weight) for name, weight in weights.items()))

    def with_criteria(self, group: str, /, *criteria: Criterion) -> Self:
        """Add criteria to a group, or replace those of the same name; the others share the weight that is left."""
        old = {criterion.name: criterion for criterion in self.group(group)}
        new = {criterion.name: criterion for criterion in _checked(criteria)}
        others = [criterion for name, criterion in old.items() if name not in new]
        rest = _scaled(others, max(0.0, 1.0 - sum(criterion.weight for criterion in criteria)))
        return replace(self, **{group: tuple((old | rest | new).values())})


def _checked(criteria: Any) -> tuple[Criterion, ...]:
    given = tuple(criteria) if isinstance(criteria, Iterable) else (criteria,)
    for each in given:
        if not isinstance(each, Criterion):
            raise ValueError(f"a criterion must be a Criterion(name, measure, weight), not {each!r:.40}")
    return given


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
    return sum([math.dist(corner, graph.reach.ball) <= graph.reach.radius for corner in graph.cells[receiver.player]])


def body_angle(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Degrees between his body and the ball."""
    runner = graph.runners[vertex.player]
    return _angle_to_ball(runner.bearing, runner.body)


def view_angle(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Degrees between his view and the ball."""
    runner = graph.runners[vertex.player]
    return _angle_to_ball(runner.bearing, runner.view)


def speed(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """His speed in m/cycle."""
    return math.hypot(*graph.runners[vertex.player].velocity)


def run_angle(graph: PassGraph, vertex: Receiver | Interceptor) -> float:
    """Degrees between his movement (his body, if he stands) and the ball."""
    runner = graph.runners[vertex.player]
    return _angle_to_ball(runner.bearing, direction_of(*runner.velocity) if any(runner.velocity) else runner.body)


def interceptor_count(graph: PassGraph, receiver: Receiver) -> float:
    """His interceptors."""
    return len(receiver.interceptors)


def interceptor_utility(graph: PassGraph, receiver: Receiver) -> float:
    """The mean U_I of his interceptors."""
    return equations.mean_utility([interceptor.utility for interceptor in receiver.interceptors])


def interceptors_near(graph: PassGraph, trajectory: Trajectory | Fan) -> Numbers:
    """Interceptors within 15 degrees of it."""
    return np.add.reduce(_interceptor_angles(graph, trajectory) <= NEAR_ANGLE)


def interceptor_angle(graph: PassGraph, trajectory: Trajectory | Fan) -> Numbers:
    """Degrees to the nearest interceptor; 180 without any."""
    return np.minimum.reduce(_interceptor_angles(graph, trajectory), initial=180.0)


def receiver_angle(graph: PassGraph, trajectory: Trajectory | Fan) -> Numbers:
    """Degrees to the receiver."""
    return _apart(trajectory.heading - graph.runners[trajectory.receiver.player].bearing)


def interest_angle(graph: PassGraph, trajectory: Trajectory | Fan) -> Numbers:
    """Degrees to the point of interest."""
    (x, y), (ball_x, ball_y) = graph.point_of_interest, graph.reach.ball
    return _apart(trajectory.heading - direction_of(x - ball_x, y - ball_y))


def _apart(difference: Numbers) -> Numbers:
    return abs(wrap_angle(difference))


def _angle_to_ball(bearing: float, direction: float) -> float:
    angle = abs(wrap_angle(direction - bearing - 180.0))
    # Or equation 4 would blow a rounding error up to 1 where everyone faces the ball.
    return angle if angle > 1e-6 else 0.0


@lru_cache(maxsize=1)  # Two criteria in a row ask for them.
def _interceptor_angles(graph: PassGraph, trajectory: Trajectory | Fan) -> Floats:
    bearings = [graph.runners[each.player].bearing for each in trajectory.receiver.interceptors]
    return _apart(np.subtract.outer(bearings, trajectory.heading))


def _more(measure: Callable[[PassGraph, Any], Numbers], weight: float, at_once: bool = False) -> Criterion:
    return Criterion(measure.__name__, measure, weight, True, at_once)


def _less(measure: Callable[[PassGraph, Any], Numbers], weight: float, at_once: bool = False) -> Criterion:
    return Criterion(measure.__name__, measure, weight, False, at_once)


PAPER_CRITERIA = Criteria(
    receiver=(
        _less(ball_distance, 0.21),
        _less(goal_distance, 0.34),
        _more(corners_in_reach, 0.05),
        _less(body_angle, 0.1),
        _less(view_angle, 0.12),
        _less(speed, 0.06),
        _less(run_angle, 0.12),
    ),
    interceptor=(
        _less(ball_distance, 0.16),
        _less(body_angle, 0.2),
        _less(view_angle, 0.13),
        _more(speed, 0.12),
        _less(run_angle, 0.39),
    ),
    correction=(_less(interceptor_count, 0.12), _less(interceptor_utility, 0.88)),
    trajectory=(
        _less(interceptors_near, 0.68, at_once=True),
        _more(interceptor_angle, 0.22, at_once=True),
        _less(receiver_angle, 0.05, at_once=True),
        _less(interest_angle, 0.05, at_once=True),
    ),
)
