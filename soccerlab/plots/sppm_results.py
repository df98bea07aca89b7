"""The charts of the SPPM paper's results, and of how they move."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from soccerlab.experiments.sppm_plays import BANDS, DISTANCES
from soccerlab.experiments.sppm_verdict import CLAIMED_SUCCESS
from soccerlab.plots import style

_BAND_COLOURS = ("#0072b2", "#9ecae1", "#fdd0a2", "#d55e00", "#444444")


def _places(ax: Axes, plays: pd.DataFrame) -> np.ndarray:
    """A place on the x axis for each row, with a gap between groups, whose names go under the forecasters'."""
    places = np.arange(len(plays)) + 0.8 * pd.factorize(plays.group)[0]
    ax.set_xticks(places, [style.as_text(name) for name in plays.forecaster], size=8)
    middles = pd.Series(places).groupby(plays.group.to_numpy(), sort=False).mean()
    groups = ax.secondary_xaxis("bottom")
    groups.set_xticks(middles, [style.as_text(name) for name in middles.index], weight="bold")
    groups.tick_params(length=0, pad=20)
    ax.spines[["top", "right"]].set_visible(False)
    return places


def draw_mean_distances(ax: Axes, plays: pd.DataFrame) -> Axes:
    """Figure 10, from `Evaluation.plays`: the mean gap between the forecast zone and the true one."""
    places = _places(ax, plays)
    for shift, gap, colour in zip((-0.27, 0.0, 0.27), DISTANCES, style.SERIES, strict=False):
        ax.bar(places + shift, plays[gap], 0.27, color=colour, label=gap)
    ax.axhline(1.0, color=style.INK, lw=0.8, ls="--", label="one zone")
    ax.set_ylabel("mean distance (zones)")
    ax.legend(loc="center left", bbox_to_anchor=(1.0, 0.5), frameon=False)
    return ax


def draw_distance_bands(ax: Axes, plays: pd.DataFrame) -> Axes:
    """Figure 11, from `Evaluation.plays`: the share of plays in each band; the lowest band is the successes."""
    places = _places(ax, plays)
    bottoms = plays[list(BANDS)].cumsum(axis=1) - plays[list(BANDS)]
    for band, colour in zip(BANDS, _BAND_COLOURS, strict=True):
        ax.bar(places, plays[band], 0.85, bottom=bottoms[band], color=colour, label=band)
    ax.vlines(places, plays.success_low, plays.success_high, color=style.INK, lw=1.2)
    for place, success in zip(places, plays.success, strict=True):
        ax.text(place, 0.02, f"{100 * success:.0f}", color="white", size=8, ha="center")
    ax.axhline(CLAIMED_SUCCESS, color=style.INK, lw=0.8, ls="--", label="the claim")
    ax.set(ylim=(0, 1), ylabel="share of plays")
    ax.yaxis.set_major_formatter(PercentFormatter(1.0))
    ax.legend(title="zones, in x and y", loc="center left", bbox_to_anchor=(1.0, 0.5), frameon=False)
    return ax


def draw_sensitivity(ax: Axes, table: pd.DataFrame, setting: str, score: str = "success") -> Axes:
    """One score of `sensitivity` against one setting, with the baselines as level lines."""
    own = table[table.setting == setting]
    places = np.arange(len(own))
    ax.plot(places, own[score], "o-", color=style.SERIES[0], label="SPPM")
    if f"{score}_low" in own:
        ax.fill_between(places, own[f"{score}_low"], own[f"{score}_high"], color=style.SERIES[0], alpha=0.15, lw=0)
    levels = table[table.setting == "baseline"]
    for name, level, colour in zip(levels.value, levels[score], style.SERIES[1:], strict=False):
        ax.axhline(level, color=colour, lw=1.0, ls="--", label=name)
    ax.set_xticks(places, [f"{value:g}" for value in own.value])
    ax.set(xlabel=setting.replace("alpha", "α"), ylabel=score.replace("_", " "))
    ax.spines[["top", "right"]].set_visible(False)
    return ax
