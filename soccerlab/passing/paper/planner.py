"""The paper's planner: it grows the pass graph until the budget ends, then selects a kick."""

from __future__ import annotations  # Keeps the signature short in help().

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from time import perf_counter
from typing import ClassVar

import numpy as np

from soccerlab.passing.paper import method, search, stages
from soccerlab.passing.paper.criteria import GOAL, PAPER_CRITERIA, Criteria
from soccerlab.passing.paper.graph import STAGES, PassGraph, turn_graph
from soccerlab.passing.paper.selection import Select, select_action
from soccerlab.passing.plan import Budget, Plan, checked_budget
from soccerlab.world.numeric import is_number
from soccerlab.world.pitch import LEFT, TEAM_SIZE, as_left_team, facing_right, point_facing_right
from soccerlab.world.polygon import Point
from soccerlab.world.scene import Scene, checked_scene

_RULES = ("find_receivers", "find_interceptors", "find_trajectories", "find_powers", "select")


@dataclass(frozen=True)
class PaperPlanner:
    """The anytime pass planner of Novikov, Kivarin and Panteleyev. Call it with a scene and a `Budget`.

    criteria           what the utilities weigh
    assessment         False computes no utility: the second arm of the paper's Figure 10
    point_of_interest  (x, y) in the log's frame; by default the centre of the opponents' goal
    power_share        where in the power range to kick, from 0 (V_min) to 1 (V_max); the paper does not say
    pruning            False leaves out equation 9, so that every interceptor counts on every trajectory
    offside            False lets it pass to a team-mate who is offside, as the paper does

    A function of your own can replace each stage, and the selection:

    find_receivers     (graph) -> team-mates
    find_interceptors  (graph, receiver) -> opponents
    find_trajectories  (graph, receiver) -> headings in degrees
    find_powers        (graph, batch) -> Powers, for the batch's headings
    select             (graph) -> trajectories, best first

    `plan.value` is the receiver's utility U_R, or without assessment the safe zone in metres;
    NaN if the planner was stopped before it had one.

    >>> from soccerlab.passing.paper import figure_scene
    >>> print(PaperPlanner()(figure_scene(), Budget(steps=0)))
    Pass to l7: (kick 100.0 46.6), 2.36 m/cycle
    >>> PaperPlanner().graph(figure_scene(), until="interceptors")
    <PassGraph: 3 receivers, 0 trajectories, 2 of 4 stages in 31 steps>
    """

    criteria: Criteria = PAPER_CRITERIA
    assessment: bool = True
    point_of_interest: Point | None = None
    power_share: float = 1.0
    pruning: bool = True
    offside: bool = True
    find_receivers: search.FindReceivers = field(default=method.paper_receivers, repr=False)
    find_interceptors: search.FindInterceptors = field(default=method.paper_interceptors, repr=False)
    find_trajectories: search.FindTrajectories = field(default=method.paper_trajectories, repr=False)
    find_powers: search.FindPowers = field(default=method.paper_powers, repr=False)
    select: Select = field(default=method.paper_selection, repr=False)

    _BATCH: ClassVar[int] = 360  # trajectories that stage 4 works out between two looks at the clock

    def __post_init__(self) -> None:
        if not isinstance(self.criteria, Criteria):
            raise ValueError("criteria must be a Criteria, such as PAPER_CRITERIA.with_criteria(group, criterion)")
        if not (is_number(self.power_share) and 0.0 <= self.power_share <= 1.0):
            raise ValueError(f"power_share must be a number from 0 to 1, not {self.power_share!r}")
        for name in ("assessment", "pruning", "offside"):
            if getattr(self, name) not in (True, False):
                raise ValueError(f"{name} must be True or False, not {getattr(self, name)!r}")
        for name in _RULES:
            if not callable(getattr(self, name)):
                raise ValueError(f"{name} must be a function, not {getattr(self, name)!r:.40}")
        if self.point_of_interest is not None:
            point = np.asarray(self.point_of_interest, dtype=object)
            if point.shape != (2,) or not all(is_number(each) and math.isfinite(each) for each in point):
                raise ValueError(f"point_of_interest must be two numbers, x and y, not {self.point_of_interest!r}")
            object.__setattr__(self, "point_of_interest", tuple(map(float, point)))

    def __call__(self, scene: Scene, budget: Budget | None = None) -> Plan | None:
        """The kick found within the budget; None if nobody may receive one."""
        return self._grow(scene, budget, len(STAGES)).plan

    def graph(self, scene: Scene, budget: Budget | None = None, *, until: str = STAGES[-1]) -> PassGraph:
        """The pass graph as the planner has it when it stops, in the log's frame.

        scene   in which to plan
        budget  at whose end it stops; by default there is no limit
        until   the last stage to work on: "receivers", "interceptors", "trajectories" or "power"
        """
        if until not in STAGES:
            raise ValueError(f"there is no stage {until!r}; choose from {', '.join(STAGES)}")
        graph = self._grow(scene, budget, STAGES.index(until) + 1)
        if scene.side != LEFT or scene.attack_side != LEFT:
            turn_graph(graph, scene)
        return graph

    def graph_as_planned(self, scene: Scene) -> PassGraph:
        """The finished graph of a `scene` as criteria and stages see it: the kicker's team is left and attacks +x."""
        return self._grow(scene, None, len(STAGES))

    def plans_at(self, scene: Scene, step_budgets: Sequence[int]) -> list[Plan | None]:
        """The plan for a `scene` at each of `step_budgets`, as separate calls give them, from a single search."""
        if np.ndim(step_budgets) != 1 or not all(is_number(steps) and steps >= 0 for steps in step_budgets):
            raise ValueError(f"step_budgets must be a list of numbers, 0 or more, not {step_budgets!r:.60}")
        graph, waiting, plans = self._start(scene), sorted(set(step_budgets), reverse=True), {}
        for cost in chain(self._work(graph, len(STAGES)), [None]):
            if waiting and (cost is None or graph.steps + cost > waiting[-1]):
                plan = self._select(graph, scene)
                while waiting and (cost is None or graph.steps + cost > waiting[-1]):
                    plans[waiting.pop()] = plan
            if not waiting:
                break
            graph.step_limit = waiting[-1]
        return [plans[steps] for steps in step_budgets]

    def _grow(self, scene: Scene, budget: Budget | None, stage_count: int) -> PassGraph:
        """The graph with the kicker's team attacking +x; its plan alone is in the log's frame."""
        budget = checked_budget(budget)
        deadline = math.inf if budget.ms is None else perf_counter() + budget.ms / 1000.0
        graph = self._start(scene)
        graph.step_limit = math.inf if budget.steps is None else budget.steps
        for cost in self._work(graph, stage_count):
            if graph.steps + cost > graph.step_limit or (deadline < math.inf and perf_counter() >= deadline):
                break
        graph.plan = self._select(graph, scene)
        return graph

    def _start(self, scene: Scene) -> PassGraph:
        checked_scene(scene).require_kickable()
        interest = self.point_of_interest and point_facing_right(self.point_of_interest, scene.attack_side)
        scene = scene.attacking_right()
        runners, contestants = stages.runners(scene), np.flatnonzero(scene.contestants).tolist()
        barred = {scene.kicker, *np.flatnonzero(scene.offside).tolist()} if self.offside else {scene.kicker}
        teammates = [player for player in contestants if player < TEAM_SIZE and player not in barred]
        opponents = [runners[player] for player in contestants if player >= TEAM_SIZE]
        reach, options = stages.reach_area(scene), (bool(self.assessment), self.power_share)
        return PassGraph(scene, reach, interest or GOAL, runners, teammates, opponents, *options)

    def _work(self, graph: PassGraph, stage_count: int) -> search.Work:
        criteria = self.criteria if self.assessment else None
        work = (
            search.add_receivers(graph, criteria, self.find_receivers),
            search.add_interceptors(graph, criteria, self.find_interceptors),
            search.add_trajectories(graph, criteria, self.find_trajectories),
            search.add_powers(graph, criteria, self.find_powers, self.pruning, self._BATCH),
        )
        for stage in work[:stage_count]:
            for cost in stage:
                yield cost
                graph.steps += cost
            graph.stages_done += 1

    def _select(self, graph: PassGraph, scene: Scene) -> Plan | None:
        plan, graph.chosen = select_action(graph, self.select)
        if plan is None or plan.receiver is None or scene.side == scene.attack_side == LEFT:
            return plan
        velocity = facing_right(plan.velocity, scene.attack_side)
        return replace(plan, receiver=as_left_team(plan.receiver, scene.side), velocity=velocity)
