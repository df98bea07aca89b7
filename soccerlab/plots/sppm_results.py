"""The charts of the SPPM paper's results."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from soccerlab.experiments.sppm.evaluation import CLAIMED_SUCCESS
from soccerlab.experiments.sppm_plays import BANDS, DISTANCES
from soccerlab.plots import style

# From dark to light, so that the order shows in grey; no answer is hatched.
_BAND_LOOKS = (
    ("within 1 zone", "#08519c", ""),
    ("1 to 2 zones", "#4f9fd1", ""),
    ("2 to 3 zones", "#b3d3e8", ""),
    ("over 3 zones", "#fff3e0", ""),
    ("no answer", "#ffffff", "xxxxxx"),
)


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
