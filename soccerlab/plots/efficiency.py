"""The pass paper's Figures 9 and 10, and the play-outs behind them."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes

from soccerlab.plots import style
from soccerlab.plots.pitch import BALL_LAYER, PATH_LAYER, draw_path
from soccerlab.trials import Trace

_BUDGET_LABELS = {
    "paper_ms": "budget, on the paper's scale of 50 ms",
    "steps": "budget, counted steps",
    "ms": "budget, ms on this machine",
    "share": "share of the full budget",
}


def draw_efficiency(ax: Axes, curves: pd.DataFrame, budget: str = "paper_ms") -> Axes:
    """`efficiency_curves` with their intervals, against "paper_ms", "steps", "ms" or "share".

    As in the paper, the first planner's line is solid and the second's dotted.
    """
    if budget not in _BUDGET_LABELS:
        raise ValueError(f"there is no budget {budget!r}; choose from {', '.join(_BUDGET_LABELS)}")
    looks = zip(cycle(style.SERIES), cycle(("-", ":", "--", "-.")))
    for (planner, curve), (colour, dashes) in zip(curves.groupby("planner", sort=False), looks, strict=False):
        label = style.as_text(str(planner))
        ax.plot(curve[budget], curve.efficiency, color=colour, linestyle=dashes, marker="o", markersize=3, label=label)
        ax.fill_between(curve[budget], curve.low, curve.high, color=colour, alpha=0.15, linewidth=0)
    ax.set(xlabel=_BUDGET_LABELS[budget], ylabel="efficiency, %", ylim=(-2, 102))
    ax.grid(alpha=0.3)
    ax.legend(fontsize=8)
    return ax


def draw_play_out(ax: Axes, trace: Trace, *, color: str = style.PLAN, label: str | None = None) -> Axes:
    """Over `draw_scene`: the ball's path with a dot for each cycle, and the dashed run of whoever got it."""
    draw_path(ax, trace.ball, color=color, label=label)
    ax.plot(*trace.ball[:, :2].T, ".", color=style.INK, markersize=2.5, zorder=BALL_LAYER)
    if trace.first is not None:
        ax.plot(*trace.players[:, trace.first, :2].T, "--", color=color, linewidth=1.6, zorder=PATH_LAYER)
    return ax
