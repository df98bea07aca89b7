"""Figures of whole attacks: one from start to end, and the goal rates of many."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from soccerlab.attacks import AttackTrace
from soccerlab.plots import style
from soccerlab.plots.attacks import draw_attack
from soccerlab.plots.efficiency import draw_estimates, require_table
from soccerlab.plots.pitch import zoom_to

_MOMENTS = (0.0, 1 / 3, 2 / 3)  # of the attack's length


def attack_figure(trace: AttackTrace) -> Figure:
    """Three moments of a `trace` of `trace_attack`, with the forecast and the orders, and then all its paths."""
    figure, match = Figure(figsize=(10.0, 7.8), layout="constrained"), trace.match
    *moments, whole = axes = figure.subplots(2, 2).ravel()
    for ax, share in zip(moments, _MOMENTS, strict=True):
        frame = int(share * (len(match) - 1))
        draw_attack(ax, trace, frame).set_title(f"After {frame} cycles" if frame else "The scene", size=10)
    draw_attack(whole, trace).set_title(trace.ending, size=10)
    targets = trace.orders[["x", "y"]].dropna().to_numpy()
    marks: dict[str, Artist] = {}
    for ax in axes:
        zoom_to(ax, np.vstack([match.ball[:, :2], targets]))
        marks |= {label: mark for mark, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    look: dict[str, Any] = {"facecolor": style.GRASS, "labelcolor": style.LINES, "framealpha": 1.0}
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=3, **look)
    return figure


def goal_rates_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Some `tables` of `attack_table` by name, side by side: a panel for each defence, with a row for each attack."""
    for table in tables.values():
        require_table(table, "attack_table", "attack", "defence", "goal_rate_low")
    every = pd.concat(tables.values())
    attacks, defences = every.attack.unique().tolist(), every.defence.unique().tolist()
    figure = Figure(figsize=(10.0, 1.4 + 0.6 * len(attacks)), layout="constrained")
    (axes,) = figure.subplots(1, len(defences), sharex=True, sharey=True, squeeze=False)
    for ax, defence in zip(axes, defences, strict=True):
        for number, (name, table) in enumerate(tables.items()):
            own, shift = table[table.defence == defence], style.dodge(number, len(tables))
            look = style.curve_look(number) | {"linestyle": "", "label": style.as_text(name)}
            draw_estimates(ax, own, "goal_rate", np.array(list(map(attacks.index, own.attack))) + shift, **look)
        ax.set_title(style.as_text(f"against {defence}"), size=10)
        ax.grid(axis="x", alpha=0.3)
    axes[0].set_yticks(range(len(attacks)), map(style.as_text, attacks))
    axes[0].set(xlim=(0, None), ylim=(len(attacks) - 0.5, -0.5))
    axes[0].xaxis.set_major_formatter(PercentFormatter(1.0, 0))
    figure.supxlabel("Attacks that end in a goal, with the 95 % interval", size=10)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(tables), frameon=False)
    return figure
