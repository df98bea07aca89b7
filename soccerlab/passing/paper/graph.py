"""The pass graph: the situation S and its receivers R, interceptors I, trajectories T and powers P."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from soccerlab.passing.paper.stages import Cone, Interception, PowerRange, Reach, Runner, runner
from soccerlab.passing.plan import Plan
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.pitch import player_index, player_name, swap_player
from soccerlab.world.polygon import Point, Polygon
from soccerlab.world.scene import Scene

if TYPE_CHECKING:
    import pandas as pd

STAGES = ("receivers", "interceptors", "trajectories", "power")
_TABLE_COLUMNS = ("vertex", "receiver", "interceptor", "heading", "utility", "alpha", "beta",
                  "power_min", "power_max", "safe_zone", "chosen")  # fmt: skip


@dataclass(eq=False, kw_only=True, slots=True)
class Vertex:
    """Anything that has a utility."""

    measures: dict[str, float] = field(default_factory=dict, repr=False)  # by criterion, before equation 4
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
    trajectories: list["Trajectory"] = field(default_factory=list, repr=False)


@dataclass(eq=False, slots=True)
class Interceptor(Vertex):
    player: int
    receiver: Receiver = field(repr=False)


@dataclass(eq=False, slots=True)
class Trajectory(Vertex):
    heading: float  # degrees
    receiver: Receiver = field(repr=False)
    interceptions: list[Interception] = field(default_factory=list, repr=False)
    power: PowerRange | None = None
    power_utility: float = math.nan  # U_P


@dataclass(eq=False, repr=False)
class PassGraph:
    """All that the planner had worked out when it stopped. Every list is in the order of work: best first."""

    scene: Scene
    reach: Reach
    point_of_interest: Point
    runners: dict[int, Runner] = field(default_factory=dict)  # by player
    cells: dict[int, Polygon] = field(default_factory=dict)  # by player
    receivers: list[Receiver] = field(default_factory=list)
    steps: int = 0  # counted work
    stages_done: int = 0  # of STAGES
    chosen: Trajectory | None = None  # None if the kick goes straight at a team-mate
    plan: Plan | None = None

    @property
    def finished(self) -> bool:
        return self.stages_done == len(STAGES)

    @property
    def trajectories(self) -> list[Trajectory]:
        return [trajectory for receiver in self.receivers for trajectory in receiver.trajectories]

    def receiver(self, player: int | str) -> Receiver:
        """The vertex of a team-mate, given by index or by name."""
        index = player_index(player)
        for receiver in self.receivers:
            if receiver.player == index:
                return receiver
        found = ", ".join(player_name(receiver.player) for receiver in self.receivers) or "none yet"
        raise ValueError(f"{player_name(index)} is no receiver in this graph; it has {found}")

    def table(self) -> "pd.DataFrame":
        """One row for each vertex R, I, T and P, with the utility on the edge that leads to it."""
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
            row = {"heading": trajectory.heading, "chosen": trajectory is self.chosen}
            rows.append(row | {"vertex": "T", "utility": trajectory.utility})
            if power := trajectory.power:
                least, most = power.powers(self.reach)
                limits = {"power_min": least, "power_max": most, "safe_zone": power.safe_zone}
                rows.append(row | limits | {"vertex": "P", "utility": trajectory.power_utility})
        return rows

    def __repr__(self) -> str:
        return (
            f"<PassGraph: {len(self.receivers)} receivers, {len(self.trajectories)} trajectories, "
            f"{self.stages_done} of {len(STAGES)} stages in {self.steps} steps>"
        )


def turn_point(point: Point) -> Point:
    return 0.0 - point[0], 0.0 - point[1]


def turn_graph(graph: PassGraph, turned_scene: Scene) -> None:
    """Move a graph, in place, onto the pitch turned by 180 degrees. Its plan is left to the caller."""
    graph.scene = turned_scene
    graph.reach = graph.reach._replace(ball=turn_point(graph.reach.ball))
    graph.point_of_interest = turn_point(graph.point_of_interest)
    graph.runners = {player: runner(turned_scene, player) for player in map(swap_player, graph.runners)}
    graph.cells = {swap_player(player): list(map(turn_point, cell)) for player, cell in graph.cells.items()}
    for receiver in graph.receivers:
        receiver.player = swap_player(receiver.player)
        if receiver.cone:
            alpha = wrap_angle(receiver.cone.alpha + 180.0)
            receiver.cone = Cone(alpha, alpha + receiver.cone.beta - receiver.cone.alpha)
        for interceptor in receiver.interceptors:
            interceptor.player = swap_player(interceptor.player)
        for trajectory in receiver.trajectories:
            trajectory.heading = wrap_angle(trajectory.heading + 180.0)
            trajectory.interceptions = [
                run._replace(player=swap_player(run.player), point=turn_point(run.point))
                for run in trajectory.interceptions
            ]
