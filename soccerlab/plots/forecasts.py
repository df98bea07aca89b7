"""Pictures of forecasters: their scores, similar plays, adaptation and the cover measure."""

import re
import textwrap
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from soccerlab.experiments.cover_measure import PERFECT, Chase
from soccerlab.experiments.forecast_scores import MEAN
from soccerlab.experiments.forecaster.adaptation import UNADAPTED
from soccerlab.experiments.forecaster_scores import FRAME_ONLY
from soccerlab.plots import style
from soccerlab.plots.pitch import PATH_LAYER, PLAYER_LAYER, draw_path
from soccerlab.plots.printing import TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.world.pitch import TEAM_SIZE

_FIXED = dict(zip(("SPPM", "stay", "roll", "Markov", PERFECT), style.SERIES[2:], strict=False))
# For each score of `forecaster_scores_figure`: its name with the unit, and the factor to that unit.
_PANELS = {
    "exact": ("exact zone\n(% of frames)", 100),
    "log_loss": ("log-loss\n(nats; lower is better)", 1),
    "success": ("success, likeliest zone\n(% of plays)", 100),
    "nearest_success": ("success, nearest zone\n(% of plays)", 100),
}
_LABELS = {
    "exact": "likeliest zone is right",
    "near": "within one zone",
    "log_loss": "log-loss (nats)",
    "covered": "plays covered",
    "saved": "cycles saved per play",
}


def _colours(names: pd.Series) -> dict[str, str]:
    """SPPM, the baselines and the truth keep their colour from picture to picture; the others take those left."""
    spare = cycle(colour for colour in style.SERIES if colour not in {_FIXED.get(name) for name in names})
    return {name: _FIXED.get(name) or next(spare) for name in names.unique()}


def _banded(ax: Axes, x: Any, table: pd.DataFrame, score: str, colour: str, label: str) -> None:
    ax.fill_between(x, table[f"{score}_low"], table[f"{score}_high"], color=colour, alpha=0.2, linewidth=0)
    # The frame-only model runs so close to the default one that a full line would hide it.
    look = "x:" if label == FRAME_ONLY else "o-"
    ax.plot(x, table[score], look, color=colour, markersize=4, label=style.as_text(label))


def draw_scores(ax: Axes, table: pd.DataFrame, score: str = "log_loss") -> Axes:
    """On `ax`, one `score` of a `table` of `score_table` by horizon: a line and its 95 % band for each forecaster."""
    colours = _colours(table.forecaster)
    for name, own in table[table.horizon != MEAN].groupby("forecaster", sort=False):
        _banded(ax, own.horizon.astype(int), own, score, colours[name], str(name))
    ax.set(xlabel="cycles ahead", ylabel=_LABELS[score], ylim=(0, None if score == "log_loss" else 1.02))
    if score != "log_loss":
        ax.yaxis.set_major_formatter(PercentFormatter(1.0))
    return ax


def draw_forecast_calibration(ax: Axes, table: pd.DataFrame) -> Axes:
    """On `ax`, a `table` of `forecast_calibration`; an honest forecaster lies on the diagonal."""
    ax.plot([0, 1], [0, 1], ":", color=style.INK, linewidth=1)
    colours = _colours(table.forecaster)
    for name, own in table.groupby("forecaster", sort=False):
        ax.plot(own.stated, own.observed, "o-", color=colours[name], markersize=4, label=style.as_text(str(name)))
    ax.set(xlabel="stated chance of the likeliest zone", ylabel="how often it is right", aspect="equal")
    return ax


def draw_similar_plays(ax: Axes, plays: pd.DataFrame, cycles: int = 30) -> Axes:
    """Over a pitch on `ax`, where the ball went in the next `cycles` of the `plays` of `similar_plays`, by rank."""
    for rank, route in enumerate(plays.route, start=1):
        shown = route[: cycles + 1]
        draw_path(ax, shown, color=style.SECOND_PLAN, marker="", linewidth=1.3, zorder=PATH_LAYER)
        box = {"boxstyle": "square,pad=0.15", "facecolor": style.SECOND_PLAN, "edgecolor": style.INK, "linewidth": 0.6}
        x, y = shown[-1]
        ax.text(x, y, str(rank), size=7, ha="center", va="center", bbox=box, zorder=PLAYER_LAYER + 0.2, clip_on=True)
    return ax


def draw_adaptation(ax: Axes, curve: pd.DataFrame) -> Axes:
    """On `ax`, a `curve` of `adaptation_curve`: the gain over the given model against the number of matches."""
    ax.axhline(0, color=style.INK, linewidth=1, linestyle=":", label=UNADAPTED)
    for rank, (method, own) in enumerate(curve[curve.method != UNADAPTED].groupby("method", sort=False)):
        errors = [own.gain - own.gain_low, own.gain_high - own.gain]
        ax.errorbar(own.matches, own.gain, np.abs(errors), fmt="o-", capsize=3, color=style.SERIES[rank], label=method)
    ax.set(xlabel="matches learned from", ylabel="gain in log-loss (nats)", xlim=(0, curve.matches.max() + 0.5))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def draw_cover_table(ax: Axes, table: pd.DataFrame, score: str = "covered") -> Axes:
    """On `ax`, one `score` of a `table` of `cover_table`, with its 95 % interval, for each way of defending."""
    errors = [table[score] - table[f"{score}_low"], table[f"{score}_high"] - table[score]]
    rows = np.arange(len(table))
    ax.barh(
        rows,
        table[score],
        xerr=np.abs(errors),
        color=list(_colours(table.forecaster).values()),
        ecolor="#555555",
        capsize=3,
    )
    ax.set_yticks(rows, [style.as_text(str(name)) for name in table.forecaster])
    ax.set(xlabel=_LABELS[score], ylim=(len(table) - 0.4, -0.6))
    if score == "covered":
        ax.xaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    return ax


def draw_chase(ax: Axes, chase: Chase) -> Axes:
    """Over a pitch, the ball's route and the three defenders' runs, each ending in a disc."""
    draw_path(ax, chase.ball)
    for defender, run in zip(chase.defenders, chase.runs.swapaxes(0, 1), strict=True):
        colour = style.TEAM_COLOURS[defender // TEAM_SIZE]
        draw_path(ax, run, color=colour, marker="o", markersize=7, zorder=PATH_LAYER)
    return ax


@for_print
def forecaster_scores_figure(table: pd.DataFrame) -> PaperFigure:
    """Each forecaster's mean scores, and under them the first one's paired leads, with 95 % intervals.

    `table` comes from `score_forecasters` with `rivals=True`.
    """
    if "success_lead" not in table:
        raise ValueError("this figure needs a table of score_forecasters with rivals=True")
    table = table[table.horizon == MEAN] if "horizon" in table else table
    names, groups = table.forecaster.unique().tolist(), table.group.unique().tolist()
    labels = [style.as_text(textwrap.fill(str(name), 18, max_lines=2, placeholder="…")) for name in names]
    figure = blank_figure(TWO_COLUMNS, 1.6 + 2 * len(names) * max(0.24, 0.09 * len(groups)))
    parts = figure.subfigures(2, 1, squeeze=False)[:, 0]
    parts[0].suptitle("Scores, with 95 % intervals")
    parts[1].suptitle(f"{labels[0]} minus each other forecaster, paired".replace("\n", " "))
    for part, suffix, first in zip(parts, ("", "_lead"), (0, 1), strict=True):
        axes = part.subplots(1, len(_PANELS), sharey=True)
        for ax, (score, (label, factor)) in zip(axes, _PANELS.items(), strict=True):
            for number, group in enumerate(groups):
                rows = table[table.group == group].set_index("forecaster").reindex(names[first:])
                value, low, high = (factor * rows[f"{score}{suffix}{end}"] for end in ("", "_low", "_high"))
                places = np.arange(len(rows)) + style.dodge(number, len(groups))
                ax.errorbar(
                    value,
                    places,
                    xerr=np.abs([value - low, high - value]),
                    **style.curve_look(number) | {"linestyle": ""},
                )
            if suffix:
                ax.axvline(0, color=style.INK, lw=0.6)
            ax.set_xlabel(re.sub(r"% of \w+", "percentage points", label) if suffix else label)
            ax.locator_params(axis="x", nbins=4)
            ax.grid(axis="y", color="0.92")
        axes[0].set_yticks(range(len(names) - first), labels[first:])
        axes[0].set_ylim(len(names) - first - 0.5, -0.5)
    entries = [style.as_text(f"matches: {group}") for group in groups]
    looks = map(style.curve_look, range(len(groups)))
    marks = [Line2D([], [], color=look["color"], marker=look["marker"]) for look in looks]
    figure.legend(marks, entries, loc="outside lower center", ncols=min(len(groups), 4))
    return PaperFigure(figure, table)
