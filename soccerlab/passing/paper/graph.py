"""The pass graph: the situation S and its receivers R, interceptors I, trajectories T and powers P."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from soccerlab.passing.paper import equations, stages
from soccerlab.passing.paper.stages import Cone, Interception, PowerRange, Reach, Runner
from soccerlab.passing.plan import Plan
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import (
    LEFT,
    as_left_team,
    heading_facing_right,
    player_index,
    player_name,
    point_facing_right,
)
from soccerlab.world.polygon import Point, Polygon
from soccerlab.world.scene import Scene
from soccerlab.world.voronoi import voronoi_cell

if TYPE_CHECKING:
    import pandas as pd

FULL_POWER = math.inf  # a speed that is clamped to the fastest that one kick gives
STAGES = ("receivers", "interceptors", "trajectories", "power")
_UNKNOWN: Any = np.empty(0)
_TABLE_COLUMNS = ("vertex", "receiver", "interceptor", "heading", "utility", "alpha", "beta",
                  "power_min", "power_max", "speed_min", "speed_max", "safe_zone", "chosen")  # fmt: skip


@dataclass(eq=False, kw_only=True, slots=True)
class Vertex:
    """A player who has a utility."""

    utilities: list[float] = field(default_factory=list)  # the first assessment, then each reassessment

    @property
    def utility(self) -> float:
        """The latest utility, from 0 to 1; NaN before the first, and without assessment."""
        return self.utilities[-1] if self.utilities else math.nan


@dataclass(eq=False, slots=True)
class Receiver(Vertex):
    player: int
    cone: Cone | None = None
    interceptors: list["Interceptor"] = field(default_factory=list, repr=False)
    fan: "Fan | None" = field(default=None, repr=False)

    @property
    def trajectories(self) -> list["Trajectory"]:
        """Best first."""
        return [self.fan[index] for index in self.fan.order.tolist()] if self.fan else []


@dataclass(eq=False, slots=True)
class Interceptor(Vertex):
    player: int
    receiver: Receiver = field(repr=False)


class Fan:
    """One receiver's trajectories, as arrays in the order in which stage 4 takes them. `fan[index]` is one."""

    def __init__(self, graph: "PassGraph", receiver: Receiver, headings: Floats) -> None:
        self.graph, self.receiver, self.heading = graph, receiver, headings
        self.utilities: list[Floats] = []  # U_T, then U_T after equation 16
        self.order: Ints = np.arange(len(headings))  # best first; it changes with equation 16
        self.powered = 0  # how many of them stage 4 has reached
        # Once stage 4 begins: as in `Batch` and `Powers`.
        self.considered: Bools = _UNKNOWN
        self.slowest = self.fastest = self.speed = self.chance = _UNKNOWN
        self._vertices: dict[int, Trajectory] = {}

    def __len__(self) -> int:
        return len(self.heading)

    def __getitem__(self, index: int) -> "Trajectory":
        if not 0 <= index < len(self):
            raise IndexError(index)
        return self._vertices.setdefault(index, Trajectory(self, index))

    @property
    def safe_zone(self) -> Floats:
        return equations.safe_zone(self.slowest, self.fastest, self.graph.reach.decay)

    @property
    def safe(self) -> Ints:
        """Those for which stage 4 has found a range of power, in the order of work."""
        reached = self.order[: self.powered]
        return reached[self.slowest[reached] < self.fastest[reached]]


@dataclass(eq=False, repr=False, slots=True)
class Trajectory:
    """One direction of the pass, with what is known of it so far."""

    fan: Fan
    index: int

    @property
    def receiver(self) -> Receiver:
        return self.fan.receiver

    @property
    def heading(self) -> float:
        """Degrees."""
        return self.fan.heading.item(self.index)

    @property
    def utilities(self) -> list[float]:
        return [values.item(self.index) for values in self.fan.utilities]

    @property
    def utility(self) -> float:
        """The latest U_T; NaN without assessment."""
        return self.fan.utilities[-1].item(self.index) if self.fan.utilities else math.nan

    @property
    def powered(self) -> bool:
        """Whether stage 4 has reached it."""
        return self.index < self.fan.powered

    @property
    def power(self) -> PowerRange | None:
        if not self.powered:
            return None
        fan, graph = self.fan, self.fan.graph
        in_cell = stages.power_range(graph.reach, self.heading, graph.cells[self.receiver.player], [])
        slowest, fastest, safe_zone = (each.item(self.index) for each in (fan.slowest, fan.fastest, fan.safe_zone))
        return PowerRange(in_cell.enters, in_cell.leaves, slowest, fastest, safe_zone)

    @property
    def power_utility(self) -> float:
        """U_P; NaN until all the receiver's trajectories have their power, and without assessment."""
        return equations.factor_values(self.fan.safe_zone).item(self.index) if len(self.fan.utilities) > 1 else math.nan

    @property
    def considered(self) -> list[Interceptor]:
        """The interceptors whom equation 9 leaves on it; none before stage 4 has reached it."""
        if not self.powered:
            return []
        counted = {each.player for each in compress(self.fan.graph.opponents, self.fan.considered[:, self.index])}
        return [each for each in self.receiver.interceptors if each.player in counted]

    @property
    def interceptions(self) -> list[Interception]:
        """The perpendicular runs of the interceptors that stage 4 considered; none if it states a chance instead."""
        if not math.isnan(self.chance):
            return []
        graph = self.fan.graph
        runs = [stages.interception(graph.reach, self.heading, graph.runners[each.player]) for each in self.considered]
        return [run for run in runs if run]

    @property
    def limit(self) -> Interception | None:
        """The run that sets V_min. None if every ball that gets to the receiver's cell is fast enough anyway."""
        run, power = max(self.interceptions, key=lambda each: each.speed, default=None), self.power
        if run is None or power is None or not math.isclose(run.speed, power.slowest):
            return None
        return run if run.speed > equations.speed_to_stop_at(power.enters, self.fan.graph.reach.decay) else None

    @property
    def speed(self) -> float:
        """The first step, in m/cycle, that the planner would give the ball here. Without one, it is `FULL_POWER`."""
        if not self.powered:
            return FULL_POWER
        slowest, fastest, speed = (
            each.item(self.index) for each in (self.fan.slowest, self.fan.fastest, self.fan.speed)
        )
        if not math.isnan(speed):
            return speed
        share = self.fan.graph.power_share
        return (1.0 - share) * slowest + share * fastest if slowest < fastest else FULL_POWER

    @property
    def chance(self) -> float:
        """The probability that its kick succeeds, if stage 4 states one; else NaN."""
        return self.fan.chance.item(self.index) if self.powered else math.nan

    def __repr__(self) -> str:
        return f"<Trajectory to {player_name(self.receiver.player)}: {self.heading:.1f} degrees>"


class Cells(Mapping[int, Polygon]):
    """The influence areas of the `owners`. Each is built when first asked for: planning needs only the team-mates'."""

    def __init__(self, spots: Mapping[int, Point]) -> None:
        self.owners: list[int] = []
        self._players, self._spots = list(spots), list(spots.values())
        self._built: dict[int, Polygon] = {}

    def __getitem__(self, player: int) -> Polygon:
        if player not in self._built:
            if player not in self.owners:
                raise KeyError(player)
            self._built[player] = voronoi_cell(self._spots, self._players.index(player))
        return self._built[player]

    def __iter__(self) -> Iterator[int]:
        return iter(self.owners)

    def __len__(self) -> int:
        return len(self.owners)


@dataclass(eq=False, repr=False)
class PassGraph:
    """All that the planner had worked out when it stopped. Every list is in the order of work: best first."""

    scene: Scene
    reach: Reach
    point_of_interest: Point
    runners: dict[int, Runner]  # by player
    teammates: list[int]  # those who may receive, in shirt order
    opponents: list[Runner]
    assessment: bool
    power_share: float
    cells: Mapping[int, Polygon] = field(default_factory=dict)  # by player
    receivers: list[Receiver] = field(default_factory=list)
    steps: int = 0  # counted work
    step_limit: float = math.inf  # at which the planner will next want a kick
    stages_done: int = 0  # of STAGES
    chosen: Trajectory | None = None  # None if the kick goes straight at a team-mate
    plan: Plan | None = None

    @property
    def fans(self) -> list[Fan]:
        return [receiver.fan for receiver in self.receivers if receiver.fan]

    @property
    def finished(self) -> bool:
        return self.stages_done == len(STAGES)

    @property
    def trajectories(self) -> list[Trajectory]:
        return [trajectory for receiver in self.receivers for trajectory in receiver.trajectories]

    def receiver(self, player: int | str) -> Receiver:
        """The vertex of a team-mate. `player` is his index or his name, such as "l9"."""
        index = player_index(player)
        for receiver in self.receivers:
            if receiver.player == index:
                return receiver
        found = ", ".join(player_name(receiver.player) for receiver in self.receivers) or "none yet"
        raise ValueError(f"{player_name(index)} is no receiver in this graph; it has {found}")

    def table(self) -> "pd.DataFrame":
        """One row for each vertex R, I, T and P, with the utility on the edge that leads to it.

        A P has its range twice: in m/cycle, and as the powers of equation 15, which hold for a ball at rest.
        Its `interceptor` is the one who limits that range, if one does.
        """
        import pandas as pd  # Slow to load, and planning does not need it.

        rows = [
            row | {"receiver": player_name(receiver.player)}
            for receiver in self.receivers
            for row in self._rows(receiver)
        ]
        return pd.DataFrame([{"chosen": False} | row for row in rows], columns=_TABLE_COLUMNS)

    def _rows(self, receiver: Receiver) -> list[dict[str, Any]]:
        chosen = self.plan is not None and self.plan.receiver == receiver.player
        cone = receiver.cone._asdict() if receiver.cone else {}
        rows: list[dict[str, Any]] = [{"vertex": "R", "utility": receiver.utility, "chosen": chosen} | cone]
        for interceptor in receiver.interceptors:
            rows.append({"vertex": "I", "interceptor": player_name(interceptor.player), "utility": interceptor.utility})
        for trajectory in receiver.trajectories:
            row: dict[str, Any] = {"heading": trajectory.heading, "chosen": trajectory is self.chosen}
            rows.append(row | {"vertex": "T", "utility": trajectory.utility})
            if power := trajectory.power:
                least, most = power.powers(self.reach)
                limits = {"power_min": least, "power_max": most, "safe_zone": power.safe_zone}
                limits |= {"speed_min": power.slowest, "speed_max": power.fastest}
                if run := trajectory.limit:
                    row["interceptor"] = player_name(run.player)
                rows.append(row | limits | {"vertex": "P", "utility": trajectory.power_utility})
        return rows

    def __repr__(self) -> str:
        return (
            f"<PassGraph: {len(self.receivers)} receivers, {len(self.trajectories)} trajectories, "
            f"{self.stages_done} of {len(STAGES)} stages in {self.steps} steps>"
        )


def turn_graph(graph: PassGraph, scene: Scene) -> None:
    """Move a graph, in place, from `scene.attacking_right()` to the scene itself. Its plan is left to the caller."""
    player, place = partial(as_left_team, side=scene.side), partial(point_facing_right, side=scene.attack_side)
    graph.scene, graph.runners = scene, stages.runners(scene)
    graph.reach = graph.reach._replace(ball=place(graph.reach.ball))
    graph.point_of_interest = place(graph.point_of_interest)
    graph.teammates = list(map(player, graph.teammates))
    graph.opponents = [graph.runners[player(each.player)] for each in graph.opponents]
    graph.cells = {player(owner): list(map(place, cell)) for owner, cell in graph.cells.items()}
    for receiver in graph.receivers:
        receiver.player = player(receiver.player)
        for interceptor in receiver.interceptors:
            interceptor.player = player(interceptor.player)
        if receiver.cone and scene.attack_side != LEFT:
            alpha = heading_facing_right(receiver.cone.alpha, scene.attack_side)
            receiver.cone = Cone(alpha, alpha + receiver.cone.beta - receiver.cone.alpha)
        if receiver.fan:
            receiver.fan.heading = heading_facing_right(receiver.fan.heading, scene.attack_side)
