"""Pictures of a team's matches: what changed between two sets, value over time, goals, shots and shape."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from soccerlab.analysis.action_values import value_timeline
from soccerlab.analysis.catalogue import STATISTICS, written
from soccerlab.analysis.comparison import MAIN
from soccerlab.analysis.goals import GoalStory
from soccerlab.analysis.openings import OPENINGS
from soccerlab.logs import Match
from soccerlab.plots import pitch, style
from soccerlab.plots.scouting import draw_badges
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, attack_sign

_MOST_CHANCES = 120
_OPENING_COLOURS = ("#ff9d3c", "#7fdbff", "#ffd92f", "#c9b6ff", "#ff5c5c", "#b6f09c", "#ff8fb3", "#ffffff")
_KINDS = {
    "better": (style.SERIES[0], "P"),
    "worse": (style.SERIES[1], "X"),
    "changed": (style.SERIES[2], "s"),
    "may be luck": (style.SERIES[7], "o"),
}
_LEGEND: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0.0), "frameon": False, "fontsize": 9}


def comparison_figure(comparison: pd.DataFrame, most: int = 15) -> Figure:
    """The clearest rows of a `comparison`, at `most` so many, and the goal difference, each with its interval."""
    figure = Figure(figsize=(9, 1.6 + 0.3 * min(most + 1, len(comparison))), layout="constrained")
    draw_comparison(figure.add_subplot(), comparison, most)
    return figure


def draw_comparison(ax: Axes, comparison: pd.DataFrame, most: int = 15) -> Axes:
    """On `ax`, the clearest rows of a `comparison`, at `most` so many, and the goal difference.

    Each row is scaled to its own interval, so that statistics of any unit share one axis.
    """
    rows = comparison[(np.arange(len(comparison)) < most) | (comparison.index == MAIN)]
    labels = []
    for place, row in enumerate(rows.itertuples()):
        direction = STATISTICS[row.Index].better * np.sign(row.difference)
        kind = {1: "better", -1: "worse"}.get(direction, "changed") if row.changed else "may be luck"
        colour, marker = _KINDS[kind]
        ax.errorbar(row.clarity, place, xerr=1.0, color=colour, marker=marker, capsize=2)
        labels.append(f"{written(row.before, row.unit)} → {written(row.after, row.unit)}")
    if rows.clarity.isna().all():
        note = "It takes at least two matches in each set,\nagainst the same opponents, to tell a change from luck."
        ax.text(0.5, 0.5, note, ha="center", va="center", transform=ax.transAxes)
        ax.set_xticks([])
    else:
        ax.axvline(0.0, color=style.INK, linewidth=0.8)
    ax.set_yticks(range(len(rows)), rows.label)
    ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel="After minus before, in half-widths of each statistic's interval")
    means = ax.secondary_yaxis("right")
    means.set_yticks(range(len(rows)), labels)
    means.tick_params(length=0)
    marks = [Line2D([], [], color=colour, marker=marker, label=kind) for kind, (colour, marker) in _KINDS.items()]
    ax.legend(handles=marks, ncols=len(marks), loc="lower center", bbox_to_anchor=(0.5, 1.0), frameon=False, fontsize=9)
    return ax


def matches_figure(sets: Mapping[str, pd.DataFrame], statistics: Sequence[str]) -> Figure:
    """For each of the `statistics`, a dot for each row of `team_stats` in the named `sets`, and the sets' means."""
    figure = Figure(figsize=(2.6 * len(statistics), 3.4), layout="constrained")
    for ax, name in zip(figure.subplots(1, len(statistics), squeeze=False)[0], statistics, strict=True):
        for place, table in enumerate(sets.values()):
            dots = ax.scatter(place + np.linspace(-0.2, 0.2, len(table)), table[name], s=16, color=style.SERIES[0])
            mean = ax.hlines(table[name].mean(), place - 0.3, place + 0.3, color=style.INK)
        label, unit, _ = STATISTICS[name]
        ax.set_xticks(range(len(sets)), map(style.as_text, sets))
        ax.set_title(label if unit in ("", "%") else f"{label}, {unit}", size=9)
        if unit == "%":
            ax.yaxis.set_major_formatter(PercentFormatter(1.0))
    figure.legend([dots, mean], ["one match", "mean"], loc="outside lower center", ncols=2, frameon=False)
    return figure


def timeline_figure(match: Match, *, models: object = None) -> Figure:
    """Each side's chance of scoring through a `match`, as `draw_value_timeline` shows it with these `models`."""
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    draw_value_timeline(figure.add_subplot(), match, models=models)
    return figure


def goal_figure(match: Match, story: GoalStory) -> Figure:
    """The `story` of a goal of this `match`, from `goal_stories`, as `draw_goal` shows it."""
    figure = Figure(figsize=(8, 6.3), layout="constrained")
    title = f"The players at cycle {story.opening.cycle}, when a {story.decisive} opened the defence"
    draw_goal(figure.add_subplot(), match, story).set_title(title)
    return figure


def players_figure(players: pd.DataFrame, by: str = "team") -> Figure:
    """The value that each shirt added with the ball in a match.

    `players` comes from `player_stats`, and each entry of its column `by` gets a set of bars.
    """
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    ax, groups = figure.add_subplot(), players.groupby(by, sort=False)
    width = 0.8 / groups.ngroups
    for number, (name, rows) in enumerate(groups):
        means, label = rows.groupby("shirt").value_added.mean(), style.as_text(f" {name}")
        ax.bar(means.index - 0.4 + number * width, means, width, align="edge", label=label, **style.bar_look(number))
    ax.set(xticks=sorted(set(players.shirt)), xlabel="Shirt number", ylabel="Value added, goals a match")
    ax.legend(frameon=False)
    return figure


def draw_value_timeline(ax: Axes, match: Match, *, models: object = None) -> Axes:
    """On `ax`, each side's chance of scoring within 100 frames, the left's upwards and the right's downwards.

    The whole `match` is shown. `models` are your own, or their files, to use in place of the shipped ones.
    """
    timeline, looks = value_timeline(match, models=models), ((1, style.SERIES[4]), (-1, style.SERIES[0]))
    for team, chances, (sign, colour) in zip(match.teams, timeline.T, looks, strict=True):
        ax.fill_between(match.cycle, sign * chances, color=colour, linewidth=0.5, label=style.as_text(f" {team}"))
    frames, sides = np.nonzero(np.diff(match.scores, axis=0) > 0)
    ax.plot(match.cycle[frames], 1.08 * (1 - 2 * sides), "o", color=style.INK, markersize=5, label="goal")
    ax.set_yticks(np.linspace(-1, 1, 5), ["100%", "50%", "0%", "50%", "100%"])
    ax.set(xlabel="Cycle", ylabel="Chance of scoring soon", ylim=(-1.2, 1.2), xmargin=0.01)
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1.0), frameon=False)
    return ax


def draw_goal(ax: Axes, match: Match, story: GoalStory) -> Axes:
    """On `ax`, the `story` of a goal of this `match`.

    It shows the players as the defence was opened, its line, the beaten defender's best place, and the ball's way.
    """
    opening, actions = story.opening, story.actions
    path = match.ball[actions.value_from.min() : actions.end_frame.max() + 1, :2]
    line = attack_sign(story.side) * (HALF_LENGTH - opening.line)
    pitch.draw_pitch(ax)
    pitch.draw_players(ax, match.players[opening.frame, :, :2], match.active[opening.frame], size=13)
    decisive = match.ball[opening.frame : opening.end_frame + 1, :2]
    marks = [
        pitch.draw_path(ax, path, label="the ball's way into the goal", zorder=pitch.PATH_LAYER),
        pitch.draw_path(ax, decisive, color=style.SECOND_PLAN, marker="o", markersize=6, linewidth=2.4,
                        label=f"the {story.decisive}", zorder=pitch.PATH_LAYER),
        *ax.plot([line, line], [-HALF_WIDTH, HALF_WIDTH], ":", color=style.INK, lw=1, label="the last defender's line"),
    ]  # fmt: skip
    if opening.place is not None and opening.best_place is not None:
        x, y = np.transpose([opening.place, opening.best_place])
        label = "the beaten defender's best place"
        marks += ax.plot(x, y, "-D", c=style.BEST_PLACE, mec=style.INK, lw=2, markevery=[1], label=label)
        marks[-1].set_zorder(pitch.PLAYER_LAYER)
    if story.better:
        pitch.draw_arrow(ax, story.better.ball, story.better.plan.meeting_point)
        marks.append(Line2D([], [], color=style.PLAN, path_effects=style.outline(3), label="better choice"))
    marks += [
        _dot(colour, style.as_text(f" {team}")) for colour, team in zip(style.TEAM_COLOURS, match.teams, strict=True)
    ]
    ax.legend(handles=marks, ncols=3, **_LEGEND)
    return ax


def draw_shots(ax: Axes, shots: pd.DataFrame) -> Axes:
    """On `ax`, `TeamStudy.shots`: the team's at the right goal, its opponents' at the left, sized by their chance."""
    pitch.draw_pitch(ax)
    scale = float(np.clip(8 / np.sqrt(max(len(shots), 1)), 0.25, 1.0))
    for (own, goal), rows in shots.groupby(["own", "goal"]):
        colour, size = style.TEAM_COLOURS[0 if own else 1], scale * (8 + 50 * rows.chance.fillna(0.5))
        look = {"c": colour, "edgecolors": style.LINES if not own else style.INK, "marker": "o" if goal else "X"}
        ax.scatter(rows.x, rows.y, size, linewidths=0.4, zorder=pitch.PLAYER_LAYER, **look)  # type: ignore[arg-type]
    marks = [_dot(style.TEAM_COLOURS[0], "team"), _dot(style.TEAM_COLOURS[1], "opponents")]
    marks += [_dot(style.BALL, "goal"), _dot(style.BALL, "no goal", "X")]
    ax.legend(handles=marks, ncols=4, columnspacing=0.8, handletextpad=0.1, **_LEGEND)
    return ax


def draw_chances(ax: Axes, chances: pd.DataFrame) -> Axes:
    """Rows of `TeamStudy.chances`: the action that opened each, in the colour of its kind, with a dot for a goal."""
    pitch.draw_pitch(ax)
    shown, marks = chances.iloc[:: 1 + len(chances) // _MOST_CHANCES], []
    for kind, colour in zip(OPENINGS, _OPENING_COLOURS, strict=True):
        if len(rows := shown[shown.kind == kind]):
            ways = (rows.start_x, rows.start_y, rows.end_x - rows.start_x, rows.end_y - rows.start_y)
            ax.quiver(*ways, color=colour, angles="xy", scale_units="xy", scale=1, width=0.004, zorder=pitch.PATH_LAYER)
            marks.append(Line2D([], [], color=colour, path_effects=style.outline(3), label=kind))
    goals = shown[shown.goal]
    ax.scatter(goals.start_x, goals.start_y, 12, style.INK, zorder=pitch.PLAYER_LAYER)
    marks.append(Line2D([], [], linestyle="", marker="o", markersize=3.5, color=style.INK, label="led to a goal"))
    ax.legend(handles=marks, ncols=3, columnspacing=0.8, **_LEGEND)
    return ax


def draw_shape(ax: Axes, players: pd.DataFrame, *, with_ball: bool = True) -> Axes:
    """On `ax`, `TeamStudy.players` at their mean places in open play, `with_ball` or without it."""
    phase = "with_ball" if with_ball else "without_ball"
    places = players.set_index("shirt")[[f"x_{phase}", f"y_{phase}"]].dropna()
    draw_badges(pitch.draw_pitch(ax), places)
    return ax


def _dot(colour: str, label: str, marker: str = "o") -> Line2D:
    return Line2D([], [], linestyle="", marker=marker, mfc=colour, mec=style.INK, mew=0.6, markersize=8, label=label)
