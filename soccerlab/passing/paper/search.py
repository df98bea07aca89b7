"""Algorithm 1: the order of work.

Each stage is a generator that yields the cost of its next piece of work before the graph gains it, so whoever drives
it can stop anywhere and find a sound graph. One step is one cell, one test of a team-mate, one cone with its
interceptors, one trajectory, one interception point, one power range or one utility.
`criteria=None` is the algorithm without assessment; `find` is the stage's own rule, such as those in `method`.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.passing.paper import equations, stages
from soccerlab.passing.paper.criteria import Criteria, Criterion
from soccerlab.passing.paper.graph import Cells, Fan, Interceptor, PassGraph, Receiver
from soccerlab.passing.paper.method import Batch, Powers
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import TEAM_SIZE, player_index, player_name

Work = Iterator[int]
FindReceivers = Callable[[PassGraph], Iterable[int | str]]
FindInterceptors = Callable[[PassGraph, Receiver], Iterable[int | str]]
FindTrajectories = Callable[[PassGraph, Receiver], ArrayLike]
FindPowers = Callable[[PassGraph, Batch], Powers]


def add_receivers(graph: PassGraph, criteria: Criteria | None, find: FindReceivers) -> Work:
    """Stage 1: influence areas, receivers and U_R."""
    cells = graph.cells = Cells({player: each.spot for player, each in graph.runners.items()})
    for player in graph.runners:
        yield 1
        cells.owners.append(player)
    yield len(graph.teammates)
    own_team = [player for player in graph.runners if player < TEAM_SIZE and player != graph.scene.kicker]
    found = _players("find_receivers", find(graph), own_team, "team-mate of the kicker")
    receivers = [Receiver(player) for player in found if player in graph.teammates]
    if criteria:
        yield len(receivers)
        _rank(receivers, _Assessment(graph, criteria.receiver)(receivers).tolist())
    graph.receivers = receivers


def add_interceptors(graph: PassGraph, criteria: Criteria | None, find: FindInterceptors) -> Work:
    """Stage 2: cones, interceptors and U_I, then U_R again."""
    opponents = [each.player for each in graph.opponents]
    for receiver in graph.receivers:
        yield 1
        receiver.cone = stages.pass_cone(graph.cells[receiver.player], graph.reach)
        found = _players("find_interceptors", find(graph, receiver), opponents, "opponent")
        receiver.interceptors = [Interceptor(player, receiver) for player in found]
    if criteria:
        sets = [receiver.interceptors for receiver in graph.receivers if receiver.interceptors]
        everyone = list(chain.from_iterable(sets))
        yield len(everyone)
        utilities = iter(_Assessment(graph, criteria.interceptor)(everyone, list(map(len, sets))).tolist())
        for interceptors in sets:
            _rank(interceptors, list(islice(utilities, len(interceptors))))
        yield len(graph.receivers)
        _correct(graph.receivers, _Assessment(graph, criteria.correction)(graph.receivers).tolist())


def add_trajectories(graph: PassGraph, criteria: Criteria | None, find: FindTrajectories) -> Work:
    """Stage 3: trajectories and U_T, then U_R again."""
    assess = criteria and _Assessment(graph, criteria.trajectory)
    for receiver in graph.receivers:
        fan = Fan(graph, receiver, _headings(find(graph, receiver)))
        yield len(fan)
        if assess:
            yield len(fan)
            utilities = assess(fan)
            best_first = (-utilities).argsort(kind="stable")
            fan.heading, fan.utilities = fan.heading[best_first], [utilities[best_first]]
        receiver.fan = fan
    if criteria:
        yield len(graph.receivers)
        _correct(graph.receivers, [_mean_trajectory_utility(receiver) for receiver in graph.receivers])


def add_powers(graph: PassGraph, criteria: Criteria | None, find: FindPowers, pruning: bool, at_once: int) -> Work:
    """Stage 4, receiver by receiver: power ranges, then U_P, U_T and U_R.

    `find` is given `at_once` trajectories at a time, for speed, but the graph gains each only when it is paid for.
    """
    queue = _queue(graph, pruning and criteria is not None)
    found, start, known = np.full((len(Powers._fields), len(queue.headings)), math.nan), 0, 0
    for receiver in list(graph.receivers):
        fan = receiver.fan
        assert fan is not None
        his = slice(start, start + len(fan))
        fan.considered = queue.considered[:, his]
        fan.slowest, fan.fastest, steps, fan.speed, fan.chance = found[:, his]
        while fan.powered < len(fan):
            if known == start + fan.powered:
                yield 0
                these, known = slice(known, known + at_once), known + at_once
                _enter(found[:, these], find(graph, Batch._make(column[..., these] for column in queue)))
            costs = steps[fan.powered : known - start].astype(int).tolist()
            together = graph.steps + sum(costs) <= graph.step_limit  # One by one only where the budget ends.
            for cost, count in [(sum(costs), len(costs))] if together else zip(costs, repeat(1)):
                yield cost
                fan.powered += count
        start = his.stop
        if criteria:
            yield len(fan) + 1
            fan.utilities.append(equations.with_safe_zones(fan.utilities[0], fan.safe_zone))
            fan.order = (-fan.utilities[1]).argsort(kind="stable")
            receiver.utilities.append(equations.reassessed(receiver.utility, _mean_trajectory_utility(receiver)))
            _sort(graph.receivers)


def _queue(graph: PassGraph, pruning: bool) -> Batch:
    """Every trajectory, in the order of work."""
    fans = graph.fans
    owners = np.repeat(np.arange(len(fans)), list(map(len, fans)))
    headings = np.concatenate([np.empty(0)] + [fan.heading for fan in fans])
    receivers = np.array([fan.receiver.player for fan in fans], dtype=int)
    return Batch(headings, receivers[owners], interceptors_to_consider(graph, owners, pruning))


def interceptors_to_consider(graph: PassGraph, owners: Ints, pruning: bool) -> Bools:
    """(opponents, trajectories): the most dangerous interceptor, and those who reach the threshold of equation 9.

    `owners` says which of `graph.fans` each trajectory is in.
    """
    fans, rows = graph.fans, {each.player: row for row, each in enumerate(graph.opponents)}
    dangers, thresholds = np.full((len(rows), len(fans)), -math.inf), [np.empty(0)]
    for column, fan in enumerate(fans):
        interceptors = fan.receiver.interceptors
        for each in interceptors:
            dangers[rows[each.player], column] = each.utility if pruning and each is not interceptors[0] else math.inf
        if pruning:
            utilities = [each.utility for each in interceptors] or [0.0]
            thresholds.append(equations.interceptor_threshold(utilities, fan.utilities[0]))
    return dangers.take(owners, axis=1) >= (np.concatenate(thresholds) if pruning else 0.0)


class _Assessment:
    """Equations 4 and 5 with one group of criteria. No utility is known before the whole set has been measured."""

    def __init__(self, graph: PassGraph, criteria: Sequence[Criterion]) -> None:
        self.graph, self.criteria = graph, criteria
        self.weights = np.array([each.weight for each in criteria])
        self.more_is_better = np.array([[each.more_is_better] for each in criteria])

    def __call__(self, vertices: Sequence[Receiver | Interceptor] | Fan, sizes: Sequence[int] = ()) -> Floats:
        if not vertices:
            return np.empty(0)
        measures = [each.measures(self.graph, vertices) for each in self.criteria]
        try:
            table = np.array(measures, dtype=float)
            flat = table.ravel()  # A NaN counts as the least and as the greatest.
            sound = table.shape[1:] == (len(vertices),) and 0.0 <= flat[flat.argmin()] <= flat[flat.argmax()] < math.inf
        except (TypeError, ValueError):
            sound = False
        if not sound:
            raise ValueError(_unsound_measure(measures, self.criteria))
        return equations.utility(self.weights, equations.factor_values(table, self.more_is_better, sizes))


def _unsound_measure(measures: Sequence[Any], criteria: Sequence[Criterion]) -> str:
    for criterion, row in zip(criteria, measures, strict=True):
        for measure in row if isinstance(row, list) else np.ravel(row).tolist():
            if not (isinstance(measure, int | float | np.number | np.bool_) and 0.0 <= measure < math.inf):
                return f"the criterion {criterion.name} must give a finite number of 0 or more, not {measure!r:.40}"
    return "a criterion that is marked at_once must give an array with a number for each trajectory"


def _mean_trajectory_utility(receiver: Receiver) -> float:
    return equations.mean_utility(receiver.fan.utilities[-1].tolist() if receiver.fan else [])


def _correct(receivers: list[Receiver], corrections: list[float]) -> None:
    _rank(receivers, list(map(equations.reassessed, [receiver.utility for receiver in receivers], corrections)))


def _rank(vertices: list[Any], utilities: list[float]) -> None:
    for vertex, utility in zip(vertices, utilities, strict=True):
        vertex.utilities.append(utility)
    _sort(vertices)


def _sort(vertices: list[Any]) -> None:
    vertices.sort(key=lambda vertex: -vertex.utilities[-1])


def _players(stage: str, found: Any, allowed: Collection[int], role: str) -> list[int]:
    if isinstance(found, str) or not isinstance(found, Iterable):
        raise ValueError(f"{stage} must give a list of players, not {found!r:.40}")
    try:
        players = [each if type(each) is int and each in allowed else player_index(each) for each in found]
    except ValueError as error:
        raise ValueError(f"{stage} must give a list of players: {error}") from None
    for player in set(players).difference(allowed):
        raise ValueError(f"{stage} gave {player_name(player)}, who is no {role}; a stage sees the kicker on the left")
    return list(dict.fromkeys(players))


def _headings(found: Any) -> Floats:
    try:
        headings = np.asarray(found if isinstance(found, np.ndarray) else list(found), dtype=float)
        if headings.ndim == 1 and math.isfinite(headings.dot(headings)):
            return headings
    except (TypeError, ValueError):
        pass
    raise ValueError(f"find_trajectories must give a list of headings in degrees, not {found!r:.60}")


def _enter(table: Floats, powers: Powers) -> None:
    """Write what stage 4 found into a table with a row for each field."""
    if not isinstance(powers, Powers):
        raise ValueError(f"find_powers must give Powers(slowest, fastest), not a {type(powers).__name__}")
    for row, name, values in zip(table, Powers._fields, powers, strict=True):
        try:
            row[:] = values
        except (TypeError, ValueError) as error:
            raise ValueError(f"find_powers must give `{name}` for the batch's {len(row)} headings: {error}") from None
    entered = Powers(*table)
    if np.isnan(entered.slowest).any() or not np.isfinite(entered.fastest).all():
        raise ValueError("find_powers must give each heading a number as `slowest`, and a finite one as `fastest`")
    if not all(0.0 <= steps < math.inf for steps in set(table[Powers._fields.index("steps")].tolist())):
        raise ValueError("find_powers must give each heading a finite number of `steps`, 0 or more")
