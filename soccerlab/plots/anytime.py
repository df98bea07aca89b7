"""The pass paper's search as it grows: one moment of it on the pitch, and all of it as an animation."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Wedge

from soccerlab.experiments.efficiency import WITH, WITHOUT
from soccerlab.passing.paper import STAGES, PaperPlanner, PassGraph, figure_scene
from soccerlab.passing.paper.graph import Receiver, Trajectory
from soccerlab.passing.plan import Budget
from soccerlab.plots import paper_stages, pass_graph, pitch, style
from soccerlab.plots.animation import MOST_PICTURES, Animation, check_whole, filmed
from soccerlab.plots.figures import line_mark
from soccerlab.plots.pass_figures import checked_planner
from soccerlab.plots.printing import print_style
from soccerlab.trials import paper_world
from soccerlab.world.pitch import shirt_number
from soccerlab.world.polygon import Point
from soccerlab.world.scene import Scene

_PAPER = PaperPlanner()
_INCHES = (8.0, 5.2)
_PLAYER_SIZE = 11.0  # points
_KICK = style.SECOND_PLAN
_UNSAFE = "#b0002a"
_LEVELS = ("situation", "receivers", "interceptors", "trajectories", "powers")  # of the graph, from the top down
_LEVEL_NAMES_WIDTH = 0.22  # of the graph's own
_SLOT_MARGIN = 0.08  # of a receiver's share of the graph's width
_VERDICTS = {"kept": "succeeds", "lost": "is lost", "out": "goes out", "offside": "is offside"}


def search_animation(
    scene: Scene | None = None,
    planner: PaperPlanner = _PAPER,
    *,
    pictures: int = 36,
    width: int = 880,
    picture_ms: int = 350,
) -> Animation:
    """Watch the paper's anytime search: cells, cones and graph grow, with and without assessment side by side.

    scene       any scene in which somebody may kick; by default `figure_scene()`
    planner     a `PaperPlanner` or a `RepairedPlanner`, which is run with and without its `assessment`
    pictures    the most that it may have. Each stage gets a like share, though the stages differ tenfold in work.
    width       in pixels
    picture_ms  how long each picture stays

    Both sides have had the same steps of work in every picture. Each shows the kick that it would give if it were
    stopped there, and what becomes of that kick in the paper's world.

    >>> search_animation(pictures=2, width=400)  # .save("search.gif") writes it
    <Animation: 2 pictures of 400 x 260 pixels>
    """
    check_whole(pictures=(pictures, 2, MOST_PICTURES), picture_ms=(picture_ms, 20, 60_000))
    searched = figure_scene() if scene is None else scene
    arms = {name: replace(checked_planner(planner), assessment=name == WITH) for name in (WITH, WITHOUT)}
    budgets = search_budgets(searched, list(arms.values()), pictures)

    def draw(figure: Figure, steps: int) -> None:
        for column, (name, arm) in enumerate(arms.items()):
            _draw_arm(figure, 0.5 * column, name, arm.graph(searched, Budget(steps=steps)))
        figure.text(0.5, 0.985, f"A budget of {steps:,} steps", size=11, weight="bold", ha="center", va="top")
        look: dict[str, Any] = {"frameon": True, "framealpha": 1.0, "facecolor": style.GRASS, "edgecolor": "none"}
        figure.legend(handles=_marks(), loc="lower center", ncols=5, fontsize=8, labelcolor=style.LINES, **look)

    with print_style():
        return filmed(draw, budgets, _INCHES, width, picture_ms)


def search_budgets(scene: Scene, planners: list[PaperPlanner], count: int) -> list[int]:
    """At most `count` budgets, from 0 until every planner has finished, with as many in each stage of the first."""
    ends = [planners[0].graph(scene, until=stage).steps for stage in STAGES]
    marks = sorted({0, *ends, max(1, *(planner.graph(scene).steps for planner in planners))})
    if count < len(marks):
        return [marks[place] for place in np.linspace(0, len(marks) - 1, count).round().astype(int)]
    each = (count - 1) // (len(marks) - 1)
    return sorted({round(steps) for span in pairwise(marks) for steps in np.linspace(*span, each + 1).tolist()})


def draw_search(ax: Axes, graph: PassGraph) -> Axes:
    """The pitch with all that a search has worked out so far: cells, cones, trajectories, safe zones and the kick.

    ax     the axes to draw on
    graph  of `PaperPlanner.graph`, finished or not

    A trajectory is white until stage 4 reaches it. Then it is red if no power is safe, or else shows its safe zone.
    """
    pitch.draw_scene(ax, graph.scene, size=_PLAYER_SIZE)
    paper_stages.draw_cells(ax, graph)
    if graph.receivers:
        paper_stages.draw_reach(ax, graph, label=False, linewidth=1.2)
    for cone in (receiver.cone for receiver in graph.receivers if receiver.cone):
        look: dict[str, Any] = {"fc": to_rgba(style.LINES, 0.18), "ec": style.LINES, "lw": 0.8}
        ax.add_artist(Wedge(graph.reach.ball, graph.reach.radius, *cone, zorder=pitch.AREA_LAYER, **look))
    waiting, unsafe, zones = [], [], []
    for each in graph.trajectories:
        ray = (graph.reach.ball, paper_stages.along(graph, each.heading, graph.reach.radius))
        if not each.powered:
            waiting.append(ray)
        elif zone := paper_stages.safe_zone(graph, each):
            zones.append(zone)
        else:
            unsafe.append(ray)
    for lines, colour, width in ((waiting, style.LINES, 0.35), (unsafe, _UNSAFE, 0.5), (zones, paper_stages.SAFE, 1.0)):
        ax.add_collection(LineCollection(lines, colors=colour, lw=width, zorder=pitch.AREA_LAYER), autolim=False)
    if graph.plan is not None:
        pitch.draw_plan(ax, graph.scene, graph.plan, color=_KICK)
    return ax


def _draw_arm(figure: Figure, left: float, name: str, graph: PassGraph) -> None:
    stage = "finished" if graph.finished else f"stage {graph.stages_done + 1}, {STAGES[graph.stages_done]}"
    figure.text(left + 0.02, 0.895, f"{name.capitalize()}: {stage}", size=10)
    draw_search(figure.add_axes((left + 0.02, 0.4, 0.46, 0.478)), graph)
    figure.text(left + 0.02, 0.363, _kick_text(graph), size=9)
    _draw_whole_graph(figure.add_axes((left + 0.02, 0.075, 0.46, 0.275)), graph)


def _kick_text(graph: PassGraph) -> str:
    plan = graph.plan
    if plan is None or plan.receiver is None:
        return "Nobody may receive a pass."
    verdict = _VERDICTS.get(paper_world(graph.scene, plan.velocity).outcome.item(), "fails")
    kick = f"To #{shirt_number(plan.receiver)} at {math.hypot(*plan.velocity):.2f} m/cycle"
    return f"{kick}: it {verdict} in the paper's world."


def _draw_whole_graph(ax: Axes, graph: PassGraph) -> None:
    """Every vertex, from the top down and best first: too small to label, but for the receivers."""
    ax.set(xlim=(-_LEVEL_NAMES_WIDTH, 1.0), ylim=(len(_LEVELS) - 0.6, -0.5))
    ax.set_axis_off()
    for level, name in enumerate(_LEVELS):
        ax.text(-_LEVEL_NAMES_WIDTH, level, name, size=7.5, color="0.35", va="center")
    _node(ax, (0.5, 0), "S", "S")
    for slot, receiver in enumerate(graph.receivers):
        left, right = (np.array([slot + _SLOT_MARGIN, slot + 1 - _SLOT_MARGIN]) / len(graph.receivers)).tolist()
        _draw_subtree(ax, graph, receiver, left, right)


def _draw_subtree(ax: Axes, graph: PassGraph, receiver: Receiver, left: float, right: float) -> None:
    s, r, i, t, p = range(len(_LEVELS))
    middle, trajectories = (left + right) / 2.0, receiver.trajectories
    # The interceptors stand left of the fan of trajectories, which is narrow at their level.
    dangers = np.linspace(left, left + 0.22 * (right - left), len(receiver.interceptors))
    places = np.linspace(left, right, len(trajectories) + 2)[1:-1]
    powered = [(x, each) for x, each in zip(places, trajectories, strict=True) if each.powered]
    edges = [[(0.5, s), (middle, r)], *([(middle, r), (x, i)] for x in dangers)]
    edges += [[(middle, r), (x, t)] for x in places] + [[(x, t), (x, p)] for x, _ in powered]
    ax.add_collection(LineCollection(edges, colors=pass_graph.EDGE, linewidths=0.4), autolim=False)
    opponents = style.TEAM_COLOURS[1 - graph.scene.side]
    ax.scatter(dangers, np.full(len(dangers), i), 14, opponents, marker="s", lw=0.4, ec=style.INK, zorder=3)
    ax.scatter(places, np.full(len(places), t), 3, style.INK, lw=0, zorder=3)
    colours = [_power_colour(each) for _, each in powered]
    ax.scatter([x for x, _ in powered], [p] * len(powered), 45, colours or None, marker="|", lw=1.2, zorder=3)
    if graph.plan is not None and graph.plan.receiver == receiver.player:
        path = [(0.5, s), (middle, r)]
        if graph.chosen:
            x = places[trajectories.index(graph.chosen)]
            path += [(x, t), (x, p)] if graph.chosen.powered else [(x, t)]
        ax.plot(*zip(*path, strict=True), color=_KICK, linewidth=2.0, zorder=2)
    _node(ax, (middle, r), "R", f"#{shirt_number(receiver.player)}")


def _power_colour(trajectory: Trajectory) -> str:
    return _UNSAFE if trajectory.fan.safe_zone[trajectory.index] == 0.0 else paper_stages.SAFE


def _node(ax: Axes, place: Point, kind: str, text: str) -> None:
    box = {"boxstyle": "round,pad=0.2", "fc": pass_graph.FILLS[kind], "ec": style.INK, "lw": 0.5}
    ax.text(*place, text, size=7.5, family=style.NAME_FONT, ha="center", va="center", bbox=box, zorder=4)


def _marks() -> list[Artist]:
    return [
        Patch(fc=to_rgba(style.LINES, 0.3), ec=style.LINES, label="a receiver's cone"),
        line_mark("trajectory", style.LINES, linewidth=0.8),
        line_mark("its safe zone", paper_stages.SAFE, linewidth=2.0),
        line_mark("no safe power", _UNSAFE, linewidth=2.0),
        line_mark("the kick if stopped now", _KICK, linewidth=2.5),
    ]
