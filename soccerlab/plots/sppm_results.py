"""The charts of the SPPM paper's results, and of how they move."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from soccerlab.experiments.sppm.evaluation import CLAIMED_SUCCESS
from soccerlab.experiments.sppm_plays import BANDS, DISTANCES
from soccerlab.plots import style
from soccerlab.plots.printing import TWO_COLUMNS, PaperFigure, blank_figure, for_print

# From dark to light, so that the order shows in grey; no answer is hatched.
_BAND_LOOKS = (
    ("within 1 zone", "#08519c", ""),
    ("1 to 2 zones", "#4f9fd1", ""),
    ("2 to 3 zones", "#b3d3e8", ""),
    ("over 3 zones", "#fff3e0", ""),
    ("no answer", "#ffffff", "xxxxxx"),
)
_SETTING_LABELS = {"matches": "matches learned", "k": "k (patterns kept)"}
_SCORE_LABELS = {
    "success": "success, likeliest zone\n(share of plays)",
    "exact": "exact (share of frames)",
    "near": "near (share of frames)",
    "log_loss": "log-loss (nats)",
    "no_answer": "no answer\n(share of frames)",
}


def _places(ax: Axes, plays: pd.DataFrame) -> np.ndarray:
    """A place on the x axis for each row, with a gap between groups, whose names go under the forecasters'."""
    places = np.arange(len(plays)) + 0.8 * pd.factorize(plays.group)[0]
    ax.set_xticks(places, [style.as_text(name) for name in plays.forecaster])
    middles = pd.Series(places).groupby(plays.group.to_numpy(), sort=False).mean()
    groups = ax.secondary_xaxis("bottom")
    groups.set_xticks(middles, [style.as_text(name) for name in middles.index], weight="bold")
    groups.tick_params(length=0, pad=17)
    ax.spines[["top", "right"]].set_visible(False)
    return places


def draw_mean_distances(ax: Axes, plays: pd.DataFrame) -> Axes:
    """Figure 10, from `Evaluation.plays` or `.nearest`: the mean gap between the forecast zone and the true one."""
    places = _places(ax, plays)
    for number, gap in enumerate(DISTANCES):
        label = "straight line" if gap == "straight" else f"in {gap}"
        ax.bar(places + 0.27 * (number - 1), plays[gap], 0.27, label=label, **style.bar_look(number))
    ax.axhline(1.0, color=style.INK, lw=0.8, ls="--", label="one zone")
    ax.set_ylabel("mean distance (zones)")
    ax.legend(loc="center left", bbox_to_anchor=(1.0, 0.5), frameon=False)
    return ax


def draw_distance_bands(ax: Axes, plays: pd.DataFrame) -> Axes:
    """Figure 11, from the same tables: the share of plays in each band; the lowest band is the successes."""
    places = _places(ax, plays)
    bottoms = plays[list(BANDS)].cumsum(axis=1) - plays[list(BANDS)]
    for band, (label, colour, hatch) in zip(BANDS, _BAND_LOOKS, strict=True):
        ax.bar(
            places, plays[band], 0.85, bottom=bottoms[band], fc=colour, hatch=hatch, ec=style.INK, lw=0.4, label=label
        )
    ends = np.column_stack([plays.success_low, plays.success_high, np.full(len(plays), np.nan)])
    ax.plot(
        places.repeat(3), ends.ravel(), label="95 % interval", color="white", lw=1.2, path_effects=style.outline(2.6)
    )
    for place, success in zip(places, plays.success, strict=True):
        ax.text(
            place, 0.02, f"{100 * success:.0f}", color="white", size=8, ha="center", path_effects=style.outline(1.0)
        )
    ax.axhline(CLAIMED_SUCCESS, color=style.INK, lw=0.8, ls="--", label="the claim, 80 %")
    ax.set(ylim=(0, 1), ylabel="share of plays")
    ax.yaxis.set_major_formatter(PercentFormatter(1.0))
    ax.legend(loc="center left", bbox_to_anchor=(1.0, 0.5), frameon=False)
    return ax


def draw_sensitivity(ax: Axes, table: pd.DataFrame, setting: str, score: str = "success") -> Axes:
    """One score of `sensitivity` against one setting, with the baselines as level lines."""
    own = table[table.setting == setting]
    places = np.arange(len(own))
    ax.plot(places, own[score], label="SPPM", **style.curve_look(0))
    if f"{score}_low" in own:
        ax.fill_between(places, own[f"{score}_low"], own[f"{score}_high"], color=style.SERIES[0], alpha=0.15, lw=0,
                        label="95 % interval")  # fmt: skip
    levels = table[table.setting == "baseline"]
    for number, (name, level) in enumerate(zip(levels.value, levels[score], strict=True), start=1):
        ax.axhline(level, lw=1.0, label=name, **style.curve_look(number)).set_marker("")
    ax.set_xticks(places, [f"{value:g}" for value in own.value])
    ax.set(xlabel=_SETTING_LABELS.get(setting, setting.replace("alpha", "α")), ylabel=_SCORE_LABELS.get(score, score))
    ax.spines[["top", "right"]].set_visible(False)
    return ax


@for_print
def sensitivity_figure(table: pd.DataFrame) -> PaperFigure:
    """From `sensitivity`: a column for each setting and a row for each of three scores."""
    settings, scores = table.setting[table.setting != "baseline"].unique(), ("success", "log_loss", "no_answer")
    figure = blank_figure(TWO_COLUMNS, 4.6)
    axes = figure.subplots(len(scores), len(settings), sharex="col", sharey="row", squeeze=False)
    for row, score in zip(axes, scores, strict=True):
        for ax, setting in zip(row, settings[::-1], strict=True):
            draw_sensitivity(ax, table, setting, score).label_outer()
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return PaperFigure(figure, table)


@for_print
def zone_trade_figure(table: pd.DataFrame) -> PaperFigure:
    """From `zone_trade`: the size of the tree and the error of the forecast, against the number of zones."""
    figure = blank_figure(TWO_COLUMNS, 2.6)
    size, precision = figure.subplots(1, 2)
    size.plot(table.zones, table.nodes, color=style.INK, marker="D")
    size.set(ylabel="size of the tree (nodes)", ylim=(0, None))
    errors = {"nearest_error": "to the nearest predicted zone", "error": "to the likeliest zone"}
    for number, (error, label) in enumerate(errors.items()):
        bars = table[error] - table[f"{error}_low"], table[f"{error}_high"] - table[error]
        precision.errorbar(table.zones, table[error], np.abs(bars), label=label, capsize=2, **style.curve_look(number))
    precision.set(ylabel="mean error, with 95 % interval (m)", ylim=(0, None))
    for ax in (size, precision):
        ax.axvline(table.zones[table.own].iloc[0], color=style.SERIES[-1], lw=0.8, ls="--", label="the model's grid")
        ax.set(xscale="log", xlabel="zones")
        ax.set_xticks(table.zones, table.zones.astype(str))
        ax.minorticks_off()
    precision.legend(loc="lower left", frameon=True, edgecolor="none", framealpha=1.0)
    return PaperFigure(figure, table)
