"""The pass paper's ten figures, rebuilt from their captions and the prose."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from soccerlab.experiments.efficiency import WITH
from soccerlab.experiments.results import stored_result
from soccerlab.passing.paper import STAGES, PaperPlanner, PassGraph, figure_scene
from soccerlab.passing.paper.graph import Receiver
from soccerlab.passing.plan import Budget
from soccerlab.plots import paper_stages, pass_captions, pass_graph, style
from soccerlab.plots.efficiency import efficiency_figure
from soccerlab.plots.pitch import draw_ball, draw_pitch, draw_players, zoom_to
from soccerlab.plots.printing import ONE_COLUMN, TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.world.pitch import player_name
from soccerlab.world.scene import Scene

_PLAYER_SIZE = 12.5  # points; the least that holds a shirt number fit to print
_PITCH_HEIGHT = 3.45  # inches
_CLOSE_UP_BORDER = 10.0  # m around the pass of Figure 7
_ROLES = {
    "S": "S: the situation",
    "R": "R: receiver, by shirt",
    "I": "I: interceptor, by shirt",
    "T": "T: trajectory, by its heading",
    "P": "P: range of power, as the ball's speed",
}
_PAPER = PaperPlanner()


class _Search(NamedTuple):
    """One search at two moments. The `end` says whom and what a figure follows, so that all tell one story."""

    now: PassGraph
    end: PassGraph

    @property
    def receiver(self) -> Receiver | None:
        """The one who gets the pass in the end, as far as he is known now."""
        plan = self.end.plan
        return next((each for each in self.now.receivers if plan and each.player == plan.receiver), None)


@for_print
def pass_figure(
    number: int, scene: Scene | None = None, planner: PaperPlanner = _PAPER, *, budget: Budget | None = None
) -> PaperFigure:
    """One of the pass paper's figures at print size, with its data and its caption.

    number   1 to 8 for the stages of one search, and 9 or 10 for the stored experiments
    scene    in which to search; by default `figure_scene()`
    planner  a `PaperPlanner` or a `RepairedPlanner`
    budget   at which to stop the search, such as `Budget(steps=250)`, for a graph that is half built

    Figures 4, 6 and 7 show the receiver and the trajectory that are chosen in the end. For experiments of your own,
    use `efficiency_figure`.

    >>> pass_figure(7).data[["interceptor", "speed_to_beat", "limits_power"]].round(2)
      interceptor  speed_to_beat  limits_power
    0          r5           1.28          True
    >>> "P" in set(pass_figure(8, budget=Budget(steps=100)).data.vertex)
    False
    """
    if number not in range(1, 11):
        raise ValueError(f"the pass paper has Figures 1 to 10, not {number!r}")
    checked_planner(planner)
    if number in _STAGE_FIGURES:
        (stage, draw, caption), scene = _STAGE_FIGURES[number], figure_scene() if scene is None else scene
        search = _Search(planner.graph(scene, budget, until=stage), planner.graph(scene, budget))
        stopped = "" if search.now.stages_done > STAGES.index(stage) else pass_captions.stopped(search.now)
        return replace(draw(search), caption=caption(search.now, search.receiver) + stopped)
    if scene is not None or planner != _PAPER or budget is not None:
        raise ValueError(f"Figure {number} shows stored results; for your own, use efficiency_figure(curves)")
    curves = stored_result("pass-paper", "curves")
    drawn = efficiency_figure(curves[curves.planner == WITH] if number == 9 else curves)
    return replace(drawn, caption=pass_captions.experiments(drawn.data))


def checked_planner(planner: object) -> PaperPlanner:
    if not isinstance(planner, PaperPlanner):
        raise ValueError(f"a pass graph needs a PaperPlanner or a RepairedPlanner, not {planner!r:.60}")
    return planner


def _influence_areas(search: _Search) -> PaperFigure:
    graph = search.now
    figure, _ = _pitch(graph)
    _legend(figure, graph)
    corners = [(player_name(player), x, y) for player, cell in graph.cells.items() for x, y in cell]
    return PaperFigure(figure, pd.DataFrame(corners, columns=["player", "corner_x", "corner_y"]))


def _reach_area(search: _Search) -> PaperFigure:
    graph = search.now
    figure, ax = _pitch(graph)
    paper_stages.draw_reach(ax, graph)
    reach = _line(f"reach area, L = {graph.reach.radius:.1f} m", style.LINES, linestyle=":", linewidth=2.0)
    _legend(figure, graph, reach, _letter("R", "receiver"))
    players = _players(graph, {each.player: "receiver" for each in graph.receivers})
    return PaperFigure(figure, players.assign(reach=graph.reach.radius))


def _interceptors(search: _Search) -> PaperFigure:
    graph, receiver = search.now, search.receiver
    figure, ax = _pitch(graph)
    if receiver is None or receiver.cone is None:
        _legend(figure, graph)
        return PaperFigure(figure, _players(graph, {}))
    paper_stages.draw_cone(ax, graph, receiver.player)
    sector: dict[str, Any] = {"fc": to_rgba(paper_stages.DANGER, 0.3), "ec": paper_stages.DANGER, "hatch": ".."}
    _legend(
        figure,
        graph,
        Patch(fc=to_rgba(style.LINES, 0.4), ec=style.LINES, label="cone from α to β"),
        Patch(label="nearer than R, and within\n90° of the cone", **sector),
        _letter("R", "receiver"),
        _letter("I", "interceptor", paper_stages.DANGER),
        _letter("O", "other opponent"),
    )
    roles = {each.player: "interceptor" for each in receiver.interceptors} | {receiver.player: "receiver"}
    return PaperFigure(figure, _players(graph, roles).assign(**receiver.cone._asdict()))


def _interception_point(search: _Search) -> PaperFigure:
    graph, chosen = search.now, search.now.chosen
    figure, ax = _pitch(graph)
    paper_stages.draw_interceptions(ax, graph)
    runs, power, limit = (chosen.interceptions, chosen.power, chosen.limit) if chosen else ([], None, None)
    marks = [_line("T: trajectory from the ball B", style.LINES), _letter("R", "receiver")] if chosen else []
    if runs:
        cross: dict[str, Any] = {"linestyle": "none", "marker": "X", "ms": 7, "mec": style.INK, "mew": 0.6}
        marks += [
            _letter("I", "interceptor", paper_stages.DANGER),
            _line("his run to X", paper_stages.DANGER, linestyle=paper_stages.RUN_DASHES),
            _line("X: interception point", paper_stages.DANGER, **cross),
        ]
    if chosen and power:
        diamond: dict[str, Any] = {"linestyle": "none", "marker": "D", "ms": 4, "mec": style.INK}
        marks.append(_line("T enters and leaves R's area", style.LINES, **diamond))
        marks += [] if power.empty else [_line("safe zone", paper_stages.SAFE, linewidth=5.0)]
        ends = [graph.reach.ball, paper_stages.along(graph, chosen.heading, min(power.leaves, graph.reach.radius))]
        players = [chosen.receiver.player, *(run.player for run in runs)]
        zoom_to(ax, ends + [graph.runners[player].spot for player in players], border=_CLOSE_UP_BORDER)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    _legend(figure, graph, *marks)
    rows = [(player_name(run.player), run.distance, *run.point, run.cycles, run.speed, run == limit) for run in runs]
    columns = ["interceptor", "distance_bx", "x", "y", "cycles", "speed_to_beat", "limits_power"]
    table = pd.DataFrame(rows, columns=columns)
    if chosen and power:
        table = table.reindex(range(max(1, len(runs)))).assign(heading=chosen.heading, **power._asdict())
    return PaperFigure(figure, table)


def _graph(search: _Search, width: float) -> PaperFigure:
    graph, table = search.now, search.now.table()
    figure = blank_figure(width, 1.0)
    ax = pass_graph.draw_pass_graph(figure.subplots(), graph, also=search.end.chosen)
    kinds = [kind for kind in _ROLES if kind == "S" or kind in table.vertex.to_numpy()]
    marks: list[Artist] = [Patch(fc=pass_graph.FILLS[kind], ec=style.INK, lw=0.5, label=_ROLES[kind]) for kind in kinds]
    if table.utility.notna().any():
        marks.append(_line("edge, with its utility in %", pass_graph.EDGE, linewidth=0.8))
    if graph.receivers:
        choice = "the choice" if graph.finished else "the choice if stopped here"
        marks.append(_line(choice, pass_graph.CHOSEN, linewidth=2.0))
    marks += [line for line in ax.lines if line.get_label() == pass_graph.LIMITS][:1]
    if any("(+" in text.get_text() for text in ax.texts):
        marks.append(_line("(+n): n more, not drawn", style.INK, linestyle="none"))
    columns = 2 if width == ONE_COLUMN else 3
    figure.legend(handles=marks, loc="outside lower center", ncols=columns, columnspacing=1.0)
    legend_height = 0.15 * (1 + len(marks) // columns)
    figure.set_figheight(pass_graph.pass_graph_height(graph, also=search.end.chosen) + legend_height)
    return PaperFigure(figure, table.dropna(axis=1, how="all") if len(table) else table)


def _pitch(graph: PassGraph) -> tuple[Figure, Axes]:
    figure = blank_figure(TWO_COLUMNS, _PITCH_HEIGHT)
    figure.set_layout_engine("none")  # With a fixed aspect, the automatic layout needs two drawings to settle.
    ax, scene = draw_pitch(figure.add_axes((0.08, 0.12, 0.64, 0.87))), graph.scene
    draw_players(ax, scene.players, scene.active, size=_PLAYER_SIZE)
    draw_ball(ax, scene.ball, beside=scene.players, disc_size=_PLAYER_SIZE)
    paper_stages.draw_cells(ax, graph)
    ax.set(xticks=range(-50, 51, 25), yticks=range(-30, 31, 15), xlabel="x, m", ylabel="y, m")
    return figure, ax


def _legend(figure: Figure, graph: PassGraph, *marks: Artist) -> None:
    """On grass, where the marks look as they do on the pitch."""
    disc: dict[str, Any] = {"linestyle": "none", "marker": "o", "mec": style.INK, "mew": 0.6}
    own, other = style.TEAM_COLOURS[graph.scene.side], style.TEAM_COLOURS[1 - graph.scene.side]
    players = [_line("kicker's team", own, ms=8, **disc), _line("opponents", other, ms=8, **disc)]
    handles = [
        *players,
        _line("where his body faces", style.INK, linestyle="none", marker="_", ms=6),
        _line("ball", style.BALL, ms=5, **disc),
        Patch(fc=to_rgba(own, paper_stages.TINT), ec=style.INK, lw=0.6, label="team-mate's influence area"),
        Patch(fc=to_rgba(other, paper_stages.TINT), ec=style.INK, lw=0.6, label="opponent's influence area"),
        *marks,
    ]
    look: dict[str, Any] = {"frameon": True, "framealpha": 1.0, "facecolor": style.GRASS, "labelcolor": style.LINES}
    figure.legend(handles=handles, loc="center right", labelspacing=0.8, edgecolor="none", **look)


def _line(label: str, colour: str, **look: Any) -> Line2D:
    return Line2D([], [], color=colour, label=label, **look)


def _letter(letter: str, label: str, colour: str = style.LINES) -> Line2D:
    shape = TextPath((0, 0), letter, prop=FontProperties(family=paper_stages.LETTER_FONT, weight="bold"))
    centred = shape.transformed(Affine2D().translate(*-shape.get_extents().get_points().mean(axis=0)))
    return _line(label, colour, linestyle="none", marker=centred, ms=7, mew=0.0)


def _players(graph: PassGraph, roles: Mapping[int, str]) -> pd.DataFrame:
    rows = [(player_name(player), *each.spot, roles.get(player, "")) for player, each in graph.runners.items()]
    return pd.DataFrame(rows, columns=["player", "x", "y", "role"])


# The stage after which each is drawn, how, and its caption.
_STAGE_FIGURES: dict[int, tuple[str, Callable[[_Search], PaperFigure], Callable[[PassGraph, Receiver | None], str]]] = {
    1: ("receivers", _influence_areas, pass_captions.influence_areas),
    2: ("receivers", _reach_area, pass_captions.reach_area),
    3: ("receivers", partial(_graph, width=ONE_COLUMN), pass_captions.receivers_graph),
    4: ("interceptors", _interceptors, pass_captions.cone),
    5: ("interceptors", partial(_graph, width=ONE_COLUMN), pass_captions.interceptors_graph),
    6: ("trajectories", partial(_graph, width=TWO_COLUMNS), pass_captions.trajectories_graph),
    7: ("power", _interception_point, pass_captions.interception_point),
    8: ("power", partial(_graph, width=TWO_COLUMNS), pass_captions.powers_graph),
}
PASS_FIGURES: dict[int, Callable[[], PaperFigure]] = {number: partial(pass_figure, number) for number in range(1, 11)}
