"""Pictures of live play."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from soccerlab.logs import Match
from soccerlab.plots import style
from soccerlab.plots.pitch import draw_arrow, draw_scene

_METRES_PER_CYCLE = 1.0  # that a player may have run since he was seen
_STALE = 3  # cycles, from which a sighting gets a ring


def series_figure(matches: pd.DataFrame, table: pd.DataFrame) -> Figure:
    """The goal difference of each of the `matches`, and the mean and interval of each row of their `table`.

    That table comes from `series_table`.
    """
    figure = Figure(figsize=(7.5, 1.5 + 0.6 * len(table)), layout="constrained")
    ax = figure.subplots()
    for place, row in enumerate(table.itertuples()):
        own = matches[(matches.team == row.team) & (matches.opponent == row.opponent)]
        leads = own.goals - own.conceded
        stacked = place - 0.15 - 0.3 * leads.groupby(leads).cumcount() / max(leads.value_counts().max(), 3)
        (dots,) = ax.plot(leads, stacked, "o", color=style.SERIES[5], markersize=4)
        (interval,) = ax.plot([row.difference_low, row.difference_high], [place, place], color=style.SERIES[1])
        (mean,) = ax.plot(row.difference, place, "D", color=style.SERIES[1])
    ax.axvline(0.0, color=style.SERIES[7], linewidth=0.8)
    ax.set_yticks(range(len(table)), map(style.as_text, table.team + "\nagainst " + table.opponent))
    ax.set(xlabel="Goal difference (goals a match)", ylim=(len(table) - 0.6, -0.7))
    labels = ["One match", "Mean", "Its 95 % interval"]
    figure.legend([dots, mean, interval], labels, loc="outside upper center", ncols=3, frameon=False)
    return figure


def decision_figure(decision: Any, match: Match | None = None) -> Figure:
    """What a live player believed, with his kick. `decision` is a row of `team.load_decisions`.

    What was true stands below it if you give the `match`, or if the row has a `truth`, as in `sample_decision`.
    """
    scenes = {f"What he believed at cycle {decision.cycle}": decision.scene}
    if match is not None:
        scenes["What was true"] = match.scene(cycle=int(decision.cycle), kicker=int(decision.player))
    elif hasattr(decision, "truth"):
        scenes["What was true"] = decision.truth
    figure = Figure(figsize=(8.0, 0.4 + 5.3 * len(scenes)), layout="constrained")
    axes, has_target = figure.subplots(len(scenes), squeeze=False)[:, 0], np.isfinite(decision.target_x)
    for ax, (title, scene) in zip(axes, scenes.items(), strict=True):
        draw_scene(ax, scene).set_title(title)
        if has_target:
            draw_arrow(ax, scene.ball[:2], (decision.target_x, decision.target_y))
    believed, turn = decision.scene, np.exp(1j * np.linspace(0.0, 2.0 * np.pi, 60))
    for player in np.flatnonzero(believed.active & (believed.ages >= _STALE)):
        ring = complex(*believed.players[player, :2]) + _METRES_PER_CYCLE * believed.ages[player] * turn
        axes[0].plot(ring.real, ring.imag, ":", color=style.LINES, linewidth=0.9, scalex=False, scaley=False)
    marks = {
        "Left team": Line2D([], [], marker="o", linestyle="", color=style.TEAM_COLOURS[0]),
        "Right team": Line2D([], [], marker="o", linestyle="", color=style.TEAM_COLOURS[1]),
        **({style.as_text(f"His {decision.kind}"): Line2D([], [], color=style.PLAN)} if has_target else {}),
        "How far a player may have run unseen": Line2D([], [], linestyle=":", color=style.LINES),
    }
    look = {"facecolor": style.GRASS, "labelcolor": style.LINES, "framealpha": 1.0}
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=4, **look)
    return figure
