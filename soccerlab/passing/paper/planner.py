"""The paper's planner: it grows the pass graph until the budget ends, then selects a kick."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from time import perf_counter

import numpy as np

from soccerlab.passing.paper.criteria import GOAL, PAPER_CRITERIA, Criteria
from soccerlab.passing.paper.graph import STAGES, PassGraph, turn_graph, turn_point
from soccerlab.passing.paper.search import Work, add_interceptors, add_powers, add_receivers, add_trajectories
from soccerlab.passing.paper.selection import select_action
from soccerlab.passing.paper.stages import reach_area
from soccerlab.passing.plan import Budget, Plan
from soccerlab.world.pitch import LEFT, swap_player
from soccerlab.world.polygon import Point
from soccerlab.world.scene import Scene, checked_scene

_UNLIMITED = Budget()


@dataclass(frozen=True)
class PaperPlanner:
    """A planner with the common signature, and a way to see its work.

    criteria           what the utilities weigh
    assessment         False computes no utility: the second arm of the paper's Figure 10
    point_of_interest  (x, y) in the log's frame; by default the centre of the opponents' goal
    power_share        where in the power range to kick, from 0 (V_min) to 1 (V_max); the paper does not say
    pruning            False leaves out equation 9, so that every interceptor counts on every trajectory

    `plan.value` is the receiver's utility U_R, or without assessment the safe zone in metres;
    NaN if the planner was stopped before it had one.

    >>> graph = PaperPlanner().graph(teaching_scene(), Budget(steps=100))
    >>> graph.table()
    """

    criteria: Criteria = PAPER_CRITERIA
    assessment: bool = True
    point_of_interest: Point | None = None
    power_share: float = 0.5
    pruning: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.criteria, Criteria):
            raise ValueError("criteria must be a Criteria, such as PAPER_CRITERIA.with_criteria(group, criterion)")
        if not 0.0 <= self.power_share <= 1.0:
            raise ValueError(f"power_share must be from 0 to 1, not {self.power_share}")
        if self.point_of_interest is not None:
            point = np.asarray(self.point_of_interest, dtype=float)
            if point.shape != (2,) or not np.isfinite(point).all():
                raise ValueError(f"point_of_interest must be two numbers, x and y, not {self.point_of_interest}")
            object.__setattr__(self, "point_of_interest", tuple(point.tolist()))

    def __call__(self, scene: Scene, budget: Budget = _UNLIMITED) -> Plan | None:
        return self._grow(scene, budget, len(STAGES)).plan

    def graph(self, scene: Scene, budget: Budget = _UNLIMITED, *, until: str = STAGES[-1]) -> PassGraph:
        """The pass graph, in the log's frame, when the budget or the stage `until` ends."""
        if until not in STAGES:
            raise ValueError(f"there is no stage {until!r}; choose from {', '.join(STAGES)}")
        graph = self._grow(scene, budget, STAGES.index(until) + 1)
        if scene.side != LEFT:
            turn_graph(graph, scene)
        return graph

    def plans_at(self, scene: Scene, step_budgets: Sequence[int]) -> list[Plan | None]:
        """The plan of each budget of steps, as separate calls would give them, for the price of one search."""
        graph, waiting, plans = self._start(scene), sorted(set(step_budgets), reverse=True), {}
        for cost in chain(self._work(graph, len(STAGES)), [math.inf]):
            while waiting and graph.steps + cost > waiting[-1]:
                plans[waiting.pop()] = self._select(graph, scene)
            if not waiting:
                break
        return [plans[steps] for steps in step_budgets]

    def _grow(self, scene: Scene, budget: Budget, stage_count: int) -> PassGraph:
        """The graph with the kicker's team attacking +x; its plan alone is in the log's frame."""
        deadline = math.inf if budget.ms is None else perf_counter() + budget.ms / 1000.0
        step_limit = math.inf if budget.steps is None else budget.steps
        graph = self._start(scene)
        for cost in self._work(graph, stage_count):
            if graph.steps + cost > step_limit or perf_counter() >= deadline:
                break
        graph.plan = self._select(graph, scene)
        return graph

    def _start(self, scene: Scene) -> PassGraph:
        checked_scene(scene).require_kickable()
        interest = self.point_of_interest
        if interest is not None and scene.side != LEFT:
            interest = turn_point(interest)
        scene = scene.attacking_right()
        return PassGraph(scene, reach_area(scene), interest or GOAL)

    def _work(self, graph: PassGraph, stage_count: int) -> Work:
        criteria = self.criteria if self.assessment else None
        stages = (
            add_receivers(graph, criteria),
            add_interceptors(graph, criteria),
            add_trajectories(graph, criteria),
            add_powers(graph, criteria, self.pruning),
        )
        for stage in stages[:stage_count]:
            for cost in stage:
                yield cost
                graph.steps += cost
            graph.stages_done += 1

    def _select(self, graph: PassGraph, scene: Scene) -> Plan | None:
        plan, graph.chosen = select_action(graph, self.assessment, self.power_share)
        if plan is None or plan.receiver is None or scene.side == LEFT:
            return plan
        return replace(plan, receiver=swap_player(plan.receiver), velocity=0.0 - plan.velocity)
