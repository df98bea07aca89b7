"""The pass paper's ten figures, rebuilt from their captions and the prose."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from soccerlab.experiments.efficiency import WITH
from soccerlab.experiments.results import stored_result
from soccerlab.passing.paper import PaperPlanner, PassGraph, teaching_scene
from soccerlab.passing.paper.graph import Trajectory
from soccerlab.plots import paper_stages, pass_graph, style
from soccerlab.plots.efficiency import efficiency_figure
from soccerlab.plots.pitch import draw_ball, draw_pitch, draw_players
from soccerlab.plots.printing import ONE_COLUMN, TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.world.pitch import player_name
from soccerlab.world.scene import Scene

_PLAYER_SIZE = 12.5  # points; the least that holds a shirt number fit to print
_PITCH_HEIGHT = 3.45  # inches
_ROLES = {
    "S": "S: the situation",
    "R": "R: receiver",
    "I": "I: interceptor",
    "T": "T: trajectory, by its heading",
    "P": "P: range of power, as the ball's speed",
}
_PAPER = PaperPlanner()


@for_print
def pass_figure(number: int, scene: Scene | None = None, planner: PaperPlanner = _PAPER) -> PaperFigure:
    """The pass paper's Figure 1 to 10, at print size and with its data.

    Figures 1 to 8 show a planner's work in a scene, by default `teaching_scene()`. Figures 9 and 10 show the stored
    experiments; `efficiency_figure` draws those of your own.
    """
    if number not in range(1, 11):
        raise ValueError(f"the pass paper has Figures 1 to 10, not {number!r}")
    if not isinstance(planner, PaperPlanner):
        raise ValueError(f"these figures need a PaperPlanner or a RepairedPlanner, not {planner!r:.60}")
    if number in _STAGE_FIGURES:
        stage, draw = _STAGE_FIGURES[number]
        return draw(planner.graph(teaching_scene() if scene is None else scene, until=stage))
    if scene is not None or planner != _PAPER:
        raise ValueError(f"Figure {number} shows stored results; for your own, use efficiency_figure(curves)")
    curves = stored_result("pass-paper", "curves")
    return efficiency_figure(curves[curves.planner == WITH] if number == 9 else curves)


def _influence_areas(graph: PassGraph) -> PaperFigure:
    figure, _ = _pitch(graph)
    _legend(figure, graph, *_cell_marks(graph))
    corners = [(player_name(player), x, y) for player, cell in graph.cells.items() for x, y in cell]
    return PaperFigure(figure, pd.DataFrame(corners, columns=["player", "corner_x", "corner_y"]))


def _reach_area(graph: PassGraph) -> PaperFigure:
    figure, ax = _pitch(graph)
    paper_stages.draw_reach(ax, graph)
    reach = _line(f"reach area, L = {graph.reach.radius:.1f} m", style.LINES, linestyle=":", linewidth=2.0)
    _legend(figure, graph, *_cell_marks(graph), reach, _letter("R", "receiver"))
    receivers = {each.player for each in graph.receivers}
    players = _players(graph, lambda player: "receiver" if player in receivers else "")
    return PaperFigure(figure, players.assign(reach=graph.reach.radius))


def _interceptors(graph: PassGraph) -> PaperFigure:
    figure, ax = _pitch(graph)
    receiver = max(
        graph.receivers, key=lambda each: graph.plan is not None and each.player == graph.plan.receiver, default=None
    )
    paper_stages.draw_cone(ax, graph)
    _legend(
        figure,
        graph,
        *_cell_marks(graph),
        Patch(fc=to_rgba(style.LINES, 0.4), ec=style.LINES, label="cone from α to β"),
        Patch(
            fc=to_rgba(paper_stages.DANGER, 0.3),
            ec=paper_stages.DANGER,
            hatch="..",
            label="nearer than R, and within\n90° of the cone",
        ),
        _letter("R", "receiver"),
        _letter("I", "interceptor", paper_stages.DANGER),
        _letter("O", "other opponent"),
    )
    roles = (
        {each.player: "interceptor" for each in receiver.interceptors} | {receiver.player: "receiver"}
        if receiver
        else {}
    )
    cone = receiver.cone._asdict() if receiver and receiver.cone else {}
    return PaperFigure(figure, _players(graph, lambda player: roles.get(player, "")).assign(**cone))


def _interception_point(graph: PassGraph) -> PaperFigure:
    figure, ax = _pitch(graph)
    shown = _most_telling(graph)
    paper_stages.draw_interceptions(ax, graph, shown)
    _legend(
        figure,
        graph,
        *_cell_marks(graph),
        _line("T: trajectory from the ball B", style.LINES),
        _line("run from I to X", paper_stages.DANGER, linestyle="--"),
        _line("X: interception point", paper_stages.DANGER, linestyle="none", marker="X", ms=7, mec=style.INK, mew=0.6),
        _line("T enters and leaves R's area", style.LINES, linestyle="none", marker="D", ms=4, mec=style.INK),
        _line("safe zone", paper_stages.SAFE, linewidth=5.0),
        _letter("R", "receiver"),
        _letter("I", "interceptor"),
    )
    runs = [
        (player_name(run.player), run.distance, *run.point, run.cycles, run.speed)
        for run in (shown.interceptions if shown else [])
    ]
    table = pd.DataFrame(runs, columns=["interceptor", "distance_bx", "x", "y", "cycles", "speed_to_beat"])
    return PaperFigure(
        figure, table.assign(heading=shown.heading, **shown.power._asdict()) if shown and shown.power else table
    )


def _most_telling(graph: PassGraph) -> Trajectory | None:
    """The best receiver's safe trajectory whose interception point lies farthest out, clear of the ball."""
    for fan in graph.fans:
        if crossed := [fan[index] for index in fan.safe.tolist() if fan[index].interceptions]:
            return max(crossed, key=lambda each: min(run.distance for run in each.interceptions))
    return graph.chosen


def _graph(graph: PassGraph, width: float) -> PaperFigure:
    table = graph.table()
    kinds = [kind for kind in _ROLES if kind == "S" or kind in table.vertex.to_numpy()]
    marks: list[Artist] = [Patch(fc=pass_graph.FILLS[kind], ec=style.INK, lw=0.5, label=_ROLES[kind]) for kind in kinds]
    marks.append(Line2D([], [], color=pass_graph.EDGE, linewidth=0.8, label="edge, with its utility in %"))
    marks.append(Line2D([], [], color=pass_graph.CHOSEN, linewidth=2.0, label="the choice if stopped here"))
    if "P" in kinds:
        marks.append(
            Line2D([], [], color=pass_graph.EDGE, linewidth=0.8, linestyle=":", label="interceptor who limits P")
        )
    if "T" in kinds:
        marks.append(Line2D([], [], linestyle="none", label="(+n): n more, not drawn"))
    columns = 2 if width == ONE_COLUMN else 3
    figure = blank_figure(width, pass_graph.pass_graph_height(graph) + 0.15 * (1 + len(marks) // columns))
    pass_graph.draw_pass_graph(figure.subplots(), graph)
    figure.legend(handles=marks, loc="outside lower center", ncols=columns, columnspacing=1.0)
    return PaperFigure(figure, table.dropna(axis=1, how="all"))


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
        *marks,
    ]
    look: dict[str, Any] = {"frameon": True, "framealpha": 1.0, "facecolor": style.GRASS, "labelcolor": style.LINES}
    figure.legend(handles=handles, loc="center right", labelspacing=0.8, edgecolor="none", **look)


def _cell_marks(graph: PassGraph) -> list[Artist]:
    sides = {"team-mate's influence area": graph.scene.side, "opponent's influence area": 1 - graph.scene.side}
    return [
        Patch(fc=to_rgba(style.TEAM_COLOURS[side], paper_stages.TINT), ec=style.INK, lw=0.6, label=label)
        for label, side in sides.items()
    ]


def _line(label: str, colour: str, **look: Any) -> Line2D:
    return Line2D([], [], color=colour, label=label, **look)


def _letter(letter: str, label: str, colour: str = style.LINES) -> Line2D:
    return _line(label, colour, linestyle="none", marker=rf"$\mathbf{{{letter}}}$", ms=7, mew=0.0)


def _players(graph: PassGraph, role: Callable[[int], str]) -> pd.DataFrame:
    rows = [(player_name(player), *each.spot, role(player)) for player, each in graph.runners.items()]
    return pd.DataFrame(rows, columns=["player", "x", "y", "role"])


# The stage after which each is drawn, and how.
_STAGE_FIGURES: dict[int, tuple[str, Callable[[PassGraph], PaperFigure]]] = {
    1: ("receivers", _influence_areas),
    2: ("receivers", _reach_area),
    3: ("receivers", partial(_graph, width=ONE_COLUMN)),
    4: ("interceptors", _interceptors),
    5: ("interceptors", partial(_graph, width=ONE_COLUMN)),
    6: ("trajectories", partial(_graph, width=TWO_COLUMNS)),
    7: ("power", _interception_point),
    8: ("power", partial(_graph, width=TWO_COLUMNS)),
}
PASS_FIGURES: dict[int, Callable[[], PaperFigure]] = {number: partial(pass_figure, number) for number in range(1, 11)}
