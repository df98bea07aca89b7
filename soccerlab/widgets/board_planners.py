"""The planners on a pass board: which are switched on, and the weights that the sliders have given them."""

from dataclasses import replace
from typing import Any

from soccerlab.models import Models
from soccerlab.passing import PLANNERS, ActionPlanner, DefaultPlanner
from soccerlab.passing.paper import PaperPlanner
from soccerlab.passing.paper.criteria import GROUPS, Criterion
from soccerlab.passing.side_by_side import SideBySide, plan_side_by_side
from soccerlab.widgets.inputs import free_name, named
from soccerlab.world.scene import Scene

FIRST_SHOWN = ("default", "paper", "action")
KINDS = PLANNERS | {"action": ActionPlanner}


class Lineup:
    """The user's planners by name, switched on, and then each built-in pass planner that they lack, switched off."""

    def __init__(self, planners: Any = FIRST_SHOWN) -> None:
        self.planners = as_planners(planners)
        self.shown = set(self.planners)
        for name in PLANNERS:
            if not any(built_in_kind(planner) == name for planner in self.planners.values()):
                self.planners[free_name(name, self.planners)] = _built_in(name)
        self.rater = next(name for name, planner in self.planners.items() if isinstance(planner, DefaultPlanner))
        self._first = dict(self.planners)
        self._blends: dict[tuple[str, str], tuple[Criterion, ...]] = {}  # each group before its last move
        self.explained = self._first_explainable()  # whose pass graph and weights are shown

    def rate_with(self, models: Models) -> None:
        """Give the pass model and the value model to each of our planners that has none of its own."""
        for planners in (self.planners, self._first):
            for name, planner in planners.items():
                if isinstance(planner, DefaultPlanner | ActionPlanner):
                    planners[name] = replace(planner, model=planner.model or models.passes)
                if isinstance(planner, ActionPlanner):
                    planners[name] = replace(planners[name], value_model=planner.value_model or models.value)

    def switch(self, name: str, shown: bool) -> None:
        (self.shown.add if shown else self.shown.discard)(name)
        if isinstance(self.planners[name], PaperPlanner):
            self.explained = name if shown else self._first_explainable()

    def plan(self, scene: Scene, progress: float, stage_ends: dict[int, int] | None) -> SideBySide:
        shown = {name: planner for name, planner in self.planners.items() if name in self.shown}
        explained = self.explained, self.planners[self.explained]
        return plan_side_by_side(scene, shown, self.planners[self.rater], explained, progress, stage_ends)

    @property
    def weights(self) -> dict[str, dict[str, float]]:
        ambition = {"ambition": self.planners[self.rater].ambition}
        return {"default": ambition} | criterion_weights(self.planners[self.explained])

    def set_weight(self, group: str, name: str, value: float) -> None:
        """A criterion changes for every planner that shares the explained one's criteria."""
        if group == "default":
            self.planners[self.rater] = replace(self.planners[self.rater], ambition=value)
            return
        old = start = self.planners[self.explained].criteria
        # At a weight of 1 the others are all 0, and their proportions would be lost.
        if not any(each.weight for each in old.group(group) if each.name != name):
            start = replace(old, **{group: self._blends.get((self.explained, group), old.group(group))})
        new = start.with_weights(group, **{name: value})
        for each, planner in self.planners.items():
            if isinstance(planner, PaperPlanner) and planner.criteria == old:
                self.planners[each] = replace(planner, criteria=new)
                self._blends[each, group] = start.group(group)

    def reset_weights(self) -> None:
        self.planners, self._blends = dict(self._first), {}

    def _first_explainable(self) -> str:
        names = [name for name, planner in self.planners.items() if isinstance(planner, PaperPlanner)]
        return next((name for name in names if name in self.shown), names[0])


def as_planners(planners: Any) -> dict[str, Any]:
    """By name; a string stands for the built-in planner of that method."""
    return {name: _as_planner(name, planner) for name, planner in named(planners).items()}


def built_in_kind(planner: object) -> str | None:
    """The method in `KINDS` whose class is nearest to the planner's own."""
    methods: dict[object, str] = {kind: name for name, kind in KINDS.items()}
    return next((methods[kind] for kind in type(planner).__mro__ if kind in methods), None)


def criterion_weights(planner: PaperPlanner) -> dict[str, dict[str, float]]:
    return {group: {each.name: each.weight for each in planner.criteria.group(group)} for group in GROUPS}


def _built_in(method: str) -> Any:
    """Nobody calls a pass on the board, as in the play-outs beside which its chances stand."""
    return ActionPlanner(called=False) if method == "action" else PLANNERS[method]()


def _as_planner(name: str, planner: Any) -> Any:
    if isinstance(planner, str) and planner in KINDS:
        return _built_in(planner)
    if not callable(planner) or isinstance(planner, type):
        methods = ", ".join(KINDS)
        raise ValueError(f"{name} is no planner: give a callable (scene, budget) -> Plan, or one of {methods}")
    return planner
