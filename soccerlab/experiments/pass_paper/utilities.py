"""How the pass paper's utilities depend on their criteria and weights."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from soccerlab.passing.paper import PaperPlanner, PassGraph
from soccerlab.passing.paper.equations import factor_values
from soccerlab.passing.paper.graph import Trajectory, Vertex
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.pitch import as_left_team, player_index, player_name
from soccerlab.world.scene import Scene

_PAPER = PaperPlanner()


def utility_terms(
    scene: Scene, group: str = "receiver", receiver: int | str | None = None, planner: PaperPlanner = _PAPER
) -> pd.DataFrame:
    """Equations 4 and 5 written out: a row for each vertex and criterion, whose terms add up to the utility.

    `group` is "receiver", "correction", or, for one `receiver` (by default the plan's), "interceptor" or "trajectory".

    The terms are those of this `planner` in this `scene`.
    """
    return _terms(scene, planner, planner, group, receiver)


def weight_sweep(
    scene: Scene,
    group: str,
    criterion: str,
    receiver: int | str | None = None,
    planner: PaperPlanner = _PAPER,
    weights: Iterable[float] = tuple(np.linspace(0.0, 1.0, 11).tolist()),
) -> pd.DataFrame:
    """Each vertex's first utility, and the finished plan's receiver, as one weight varies and the others make room.

    The weight of one `criterion` of a `group` takes each of the `weights`. `scene`, `group`, `receiver` and `planner`
    are as for `utility_terms`.
    """
    tables = []
    for weight in weights:
        changed = replace(planner, criteria=planner.criteria.with_weights(group, **{criterion: weight}))
        plan = changed(scene)
        utilities = _terms(scene, planner, changed, group, receiver).groupby("vertex", sort=False).term.sum()
        pass_to = None if plan is None or plan.receiver is None else player_name(plan.receiver)
        tables.append(utilities.reset_index(name="utility").assign(criterion=criterion, weight=weight, pass_to=pass_to))
    if not tables:
        raise ValueError("a sweep needs at least one weight")
    return pd.concat(tables, ignore_index=True)


def _terms(
    scene: Scene, planner: PaperPlanner, weigher: PaperPlanner, group: str, receiver: int | str | None
) -> pd.DataFrame:
    """The vertices of the planner's graph, by the weigher's criteria."""
    if not planner.assessment:
        raise ValueError("a planner without assessment has no utilities")
    criteria, graph, rows = weigher.criteria.group(group), planner.graph(scene), []
    # A criterion sees the kicker's team attacking +x, and a reader the log's own frame.
    seen = planner.graph_as_planned(scene)
    if receiver is None and graph.plan is not None:
        receiver = graph.plan.receiver
    names = _vertices(graph, group, receiver)
    if receiver is not None:
        receiver = as_left_team(player_index(receiver), scene.side)
    vertices = _vertices(seen, group, receiver).values()
    for criterion in criteria if names else ():
        measures = np.array(criterion.measures(seen, vertices), dtype=float)
        factors = factor_values(measures, criterion.more_is_better)
        for name, measure, factor in zip(names, measures, factors, strict=True):
            rows.append((name, criterion.name, measure, factor, criterion.weight, criterion.weight * factor))
    return pd.DataFrame(rows, columns=["vertex", "criterion", "measure", "factor", "weight", "term"])


def _vertices(graph: PassGraph, group: str, receiver: int | str | None) -> Mapping[str, Vertex | Trajectory]:
    """By name: players in shirt order, trajectories from α to β."""
    if group in ("receiver", "correction"):
        return {player_name(each.player): each for each in sorted(graph.receivers, key=lambda each: each.player)}
    if receiver is None or not graph.receivers:
        return {}
    vertex = graph.receiver(receiver)
    if group == "interceptor":
        return {player_name(each.player): each for each in sorted(vertex.interceptors, key=lambda each: each.player)}
    assert vertex.cone is not None
    middle = sum(vertex.cone) / 2.0
    trajectories = sorted(vertex.trajectories, key=lambda each: wrap_angle(each.heading - middle))
    return {f"{each.heading:.1f}°": each for each in trajectories}
