"""The picture of `compare_forecasters`."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from soccerlab.plots import style
from soccerlab.plots.printing import TWO_COLUMNS, PaperFigure, blank_figure, for_print

# For each score: its name with the unit, and the factor to that unit.
_PANELS = {
    "exact": ("exact zone\n(% of frames)", 100),
    "log_loss": ("log-loss\n(nats; lower is better)", 1),
    "success": ("success, likeliest zone\n(% of plays)", 100),
    "nearest_success": ("success, nearest zone\n(% of plays)", 100),
}


@for_print
def forecaster_scores_figure(table: pd.DataFrame) -> PaperFigure:
    """Each forecaster's scores, and under them the first one's paired lead over each other, with 95 % intervals."""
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
                places = np.arange(len(rows)) + 0.6 * ((number + 0.5) / len(groups) - 0.5)
                ax.errorbar(
                    value,
                    places,
                    xerr=np.abs([value - low, high - value]),
                    **style.curve_look(number) | {"linestyle": ""},
                )
            if suffix:
                ax.axvline(0, color=style.INK, lw=0.6)
            ax.set_xlabel(label.replace("% of", "points of") if suffix else label)
            ax.locator_params(axis="x", nbins=4)
            ax.grid(axis="y", color="0.92")
        axes[0].set_yticks(range(len(names) - first), labels[first:])
        axes[0].set_ylim(len(names) - first - 0.5, -0.5)
    entries = [style.as_text(f"{group} matches") for group in groups]
    looks = map(style.curve_look, range(len(groups)))
    marks = [Line2D([], [], color=look["color"], marker=look["marker"]) for look in looks]
    figure.legend(marks, entries, loc="outside lower center", ncols=min(len(groups), 4))
    return PaperFigure(figure, table)
