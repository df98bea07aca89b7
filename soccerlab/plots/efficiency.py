"""The pass paper's Figures 9 and 10, planners side by side, and one play-out."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from soccerlab.intervals import estimates_in
from soccerlab.plots import style
from soccerlab.plots.pitch import BALL_LAYER, PATH_LAYER, draw_path
from soccerlab.plots.printing import ONE_COLUMN, TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.trials import Trace

_BUDGET_LABELS = {
    "paper_ms": "budget, ms on the paper's scale",
    "steps": "budget, counted steps",
    "ms": "budget, ms on this machine",
    "share": "share of the full budget",
}


def draw_efficiency(ax: Axes, curves: pd.DataFrame, budget: str = "paper_ms") -> Axes:
    """Some `curves` of `efficiency_curves` on `ax`, with their intervals.

    `budget` names the x axis: "paper_ms", "steps", "ms" or "share". As in the paper, the first planner's line is solid
    and the second's dotted.
    """
    if budget not in _BUDGET_LABELS:
        raise ValueError(f"there is no budget {budget!r}; choose from {', '.join(_BUDGET_LABELS)}")
    for number, (planner, curve) in enumerate(curves.groupby("planner", sort=False)):
        look = style.curve_look(number)
        ax.plot(curve[budget], curve.efficiency, markersize=3, label=style.as_text(str(planner)), **look)
        ax.fill_between(curve[budget], curve.low, curve.high, color=look["color"], alpha=0.18, linewidth=0)
    ax.set(xlabel=_BUDGET_LABELS[budget], ylabel="efficiency, %", ylim=(-2, 102))
    ax.grid(alpha=0.3)
    ax.legend(fontsize=8)
    return ax


@for_print
def efficiency_figure(curves: pd.DataFrame, budget: str = "paper_ms") -> PaperFigure:
    """Some `curves` of `efficiency_curves` at print size, against a `budget` as in `draw_efficiency`.

    If the table has a column `experiment`, each experiment gets a panel.
    """
    require_table(curves, "efficiency_curves", "planner", "efficiency", "low", "high")
    panels = list(curves.groupby("experiment", sort=False)) if "experiment" in curves else [("", curves)]
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = blank_figure(ONE_COLUMN if columns == 1 else TWO_COLUMNS, 0.5 + 2.0 * rows)
    marks: dict[str, Any] = {}
    for number, (title, panel) in enumerate(panels):
        ax = draw_efficiency(figure.add_subplot(rows, columns, number + 1), panel, budget)
        ax.set_title(style.as_text(f"({chr(ord('a') + number)}) {title}") if title else "", loc="left")
        ax.legend().remove()
        marks |= {str(line.get_label()): line for line in ax.lines}
    handles = [*marks.values(), Patch(color="#888888", alpha=0.3, linewidth=0)]
    below: dict[str, Any] = {"loc": "outside lower center", "ncols": 1 + columns, "handlelength": 3}
    figure.legend(handles, [*marks, "95 % interval"], **below)
    return PaperFigure(figure, curves.dropna(axis=1, how="all").reset_index(drop=True))


@for_print
def planner_scores_figure(scores: pd.DataFrame) -> PaperFigure:
    """The `scores` of `score_planners`: each planner's passes kept and gain, and its paired leads over the baseline."""
    require_table(scores, "score_planners", "planner", "baseline", "extra_gain")
    figure, rows = blank_figure(TWO_COLUMNS, 1.0 + 0.3 * len(scores)), np.arange(len(scores))
    labels = {
        "efficiency": "passes kept, %",
        "extra_efficiency": "lead in passes kept, points",
        "gain": "gain, m",
        "extra_gain": "lead in gain, m",
    }
    for ax, (name, label) in zip(figure.subplots(1, 4, sharey=True), labels.items(), strict=True):
        draw_estimates(ax, scores, name, rows, color=style.SERIES[0], marker="o", linestyle="none")
        if name != "efficiency":
            ax.axvline(0.0, color=style.INK, linewidth=0.6)
        ax.set(xlabel=label, ylim=(len(scores) - 0.5, -0.5))
        ax.set_yticks(rows, [style.as_text(fill(str(planner), 20, max_lines=2)) for planner in scores.planner])
        ax.grid(alpha=0.3)
    title = f"Means and 95 % intervals over {scores.scenes.iloc[0]} scenes; leads are over {scores.baseline.iloc[0]}"
    figure.suptitle(style.as_text(title), size=8)
    return PaperFigure(figure, scores)


def draw_estimates(ax: Axes, table: pd.DataFrame, name: str, rows: ArrayLike, **look: Any) -> None:
    """A column's values and intervals along x, at these heights."""
    value, low, high = np.transpose(estimates_in(table, name))
    ax.errorbar(value, rows, xerr=np.abs([value - low, high - value]), capsize=2, elinewidth=0.8, **look)


def require_table(table: pd.DataFrame, maker: str, *columns: str) -> None:
    if not isinstance(table, pd.DataFrame) or table.empty or not set(columns) <= set(table.columns):
        raise ValueError(f"this figure needs a table of {maker}, with the columns {', '.join(columns)}")


def draw_play_out(ax: Axes, trace: Trace, *, color: str = style.PLAN, label: str | None = None) -> Axes:
    """A `trace` of `trace_play_out` over the scene on `ax`, in a `color` and with a `label` for the legend.

    The ball's path has a dot for each cycle, and the run of whoever got the ball is dashed.
    """
    draw_path(ax, trace.ball, color=color, label=label)
    ax.plot(*trace.ball[:, :2].T, ".", color=style.INK, markersize=2.5, zorder=BALL_LAYER)
    if trace.first is not None:
        ax.plot(*trace.players[:, trace.first, :2].T, "--", color=color, linewidth=1.6, zorder=PATH_LAYER)
    return ax
