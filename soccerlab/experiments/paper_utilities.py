"""How the pass paper's utilities depend on their criteria and weights."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from soccerlab.passing.paper import PaperPlanner, PassGraph
from soccerlab.passing.paper.equations import factor_values
from soccerlab.passing.paper.graph import Vertex
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.pitch import player_name
from soccerlab.world.scene import Scene

_PAPER = PaperPlanner()


def utility_terms(
    scene: Scene, group: str = "receiver", receiver: int | str | None = None, planner: PaperPlanner = _PAPER
) -> pd.DataFrame:
    """Equations 4 and 5 written out: a row for each vertex and criterion, whose terms add up to the utility.

    `group` is "receiver", "correction", or, for one `receiver` (by default the plan's), "interceptor" or "trajectory".
    """
    return _terms(planner.graph(scene), planner, group, receiver)


def weight_sweep(
    scene: Scene,
    group: str,
    criterion: str,
    receiver: int | str | None = None,
    planner: PaperPlanner = _PAPER,
    weights: Iterable[float] = tuple(np.linspace(0.0, 1.0, 11).tolist()),
) -> pd.DataFrame:
    """Each vertex's first utility, and the finished plan's receiver, as one weight varies and the others make room."""
    graph, tables = planner.graph(scene), []
    for weight in weights:
        changed = replace(planner, criteria=planner.criteria.with_weights(group, **{criterion: weight}))
        plan = changed(scene)
        utilities = _terms(graph, changed, group, receiver).groupby("vertex", sort=False).term.sum()
        pass_to = None if plan is None or plan.receiver is None else player_name(plan.receiver)
        tables.append(utilities.reset_index(name="utility").assign(criterion=criterion, weight=weight, pass_to=pass_to))
    return pd.concat(tables, ignore_index=True)


def _terms(graph: PassGraph, planner: PaperPlanner, group: str, receiver: int | str | None) -> pd.DataFrame:
    if not planner.assessment:
        raise ValueError("a planner without assessment has no utilities")
    criteria, vertices, rows = planner.criteria.group(group), _vertices(graph, group, receiver), []
    for criterion in criteria:
        measures = [vertex.measures[criterion.name] for _, vertex in vertices]
        factors = factor_values(measures, criterion.more_is_better)
        for (name, _), measure, factor in zip(vertices, measures, factors, strict=True):
            rows.append((name, criterion.name, measure, factor, criterion.weight, criterion.weight * factor))
    return pd.DataFrame(rows, columns=["vertex", "criterion", "measure", "factor", "weight", "term"])


def _vertices(graph: PassGraph, group: str, receiver: int | str | None) -> Sequence[tuple[str, Vertex]]:
    """Named vertices: players in shirt order, trajectories from α to β."""
    if group in ("receiver", "correction"):
        return [(player_name(each.player), each) for each in sorted(graph.receivers, key=lambda each: each.player)]
    if receiver is None:
        if graph.plan is None or graph.plan.receiver is None:
            return []
        receiver = graph.plan.receiver
    vertex = graph.receiver(receiver)
    if group == "interceptor":
        return [(player_name(each.player), each) for each in sorted(vertex.interceptors, key=lambda each: each.player)]
    assert vertex.cone is not None
    middle = sum(vertex.cone) / 2.0
    trajectories = sorted(vertex.trajectories, key=lambda each: wrap_angle(each.heading - middle))
    return [(f"{each.heading:.1f}°", each) for each in trajectories]
