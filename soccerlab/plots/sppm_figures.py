"""The eleven figures of the SPPM paper, rebuilt from its captions and text.

Without arguments each shows the shipped model, and an attack of the first shipped match, which it has not learned.
Figures 10 and 11 show its stored results.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from soccerlab.data import held_out_matches
from soccerlab.experiments.sppm.evaluation import (
    READING_NAMES,
    Evaluation,
    alerted_play,
    example_play,
    stored_evaluation,
)
from soccerlab.experiments.sppm_plays import BANDS, DISTANCES
from soccerlab.forecast.cover import cover_zones
from soccerlab.forecast.sppm import SPPM, Pattern, replay_attack
from soccerlab.logs import Match
from soccerlab.plots import pitch, sppm, style
from soccerlab.plots.printing import ONE_COLUMN, TWO_COLUMNS, PaperFigure, blank_figure, for_print
from soccerlab.plots.sppm_results import draw_distance_bands, draw_mean_distances
from soccerlab.world.pitch import LEFT, RIGHT, facing_right, player_index, shirt_number
from soccerlab.world.scene import Scene
from soccerlab.world.vision import LANDMARKS
from soccerlab.world.zones import ZONES, ZoneGrid

HEATMAP_HORIZONS = tuple(range(5, 46, 5))
_KEYS_SHOWN, _BRANCHES_SHOWN, _KEYS_A_BRANCH = 12, 3, 5
_LINE_HEIGHT = 0.135  # inches, of a listing
_GREEN_LEGEND: dict[str, Any] = {
    "loc": "center",
    "frameon": True,
    "framealpha": 1.0,
    "facecolor": style.GRASS,
    "labelcolor": style.LINES,
    "labelspacing": 1.2,
    "borderpad": 0.9,
}
_READINGS = "The distance is to the nearest zone that the forecast names (above), or to its likeliest zone (below)."
_GROUPS = {
    "PA": "matches between teams that the model has learned",
    "NPA": "matches with a team that it has not",
    "OT": "the RoboCup 2012 final",
}
_BASELINES = "The baselines let the ball stay, let it roll on untouched, or move it by a Markov chain over the zones."
_shipped_model = cache(SPPM.load)


@for_print
def flags_figure() -> PaperFigure:
    """Figure 1: the pitch, with the flags and goals that players place themselves by."""
    figure = blank_figure(ONE_COLUMN, 2.65)
    ax = _in_metres(sppm.draw_flags(figure.subplots()))
    figure.legend(ax.lines[-1:], ["flag or goal"], loc="outside upper right", borderpad=0)
    flags = pd.DataFrame([(name, *at) for name, at in LANDMARKS.items()], columns=["flag", "x", "y"])
    caption = f"The pitch, with the {len(flags)} flags and goals from which players work out where they are."
    return PaperFigure(figure, flags, caption)


@for_print
def zones_figure(grid: ZoneGrid = ZONES) -> PaperFigure:
    """Figure 2: the pitch cut into the zones of a `grid`, by default the paper's 60."""
    figure = blank_figure(ONE_COLUMN, 2.4)
    _in_metres(sppm.draw_zones(pitch.draw_pitch(figure.subplots()), grid))
    row, column = np.divmod(np.arange(grid.size), grid.shape[1])
    across = {"x_from": grid.x_edges[column], "x_to": grid.x_edges[column + 1]}
    down = {"y_from": grid.y_edges[row], "y_to": grid.y_edges[row + 1]}
    caption = f"The pitch divided into {grid.size} zones, in {grid.shape[1]} columns and {grid.shape[0]} rows."
    return PaperFigure(figure, pd.DataFrame({"zone": np.arange(grid.size) + 1, **across, **down}), caption)


@for_print
def keys_figure(model: SPPM | None = None) -> PaperFigure:
    """Figure 3: the keys of the first twelve patterns of a `model`, by default the one that ships."""
    keys = (model or _shipped_model()).table().head(_KEYS_SHOWN)[["ball_zone", "player_zones"]].reset_index()
    lines = [f"{key.pattern:>7}  {[key.ball_zone, *key.player_zones]}" for key in keys.itertuples()]
    caption = (
        f"The keys of {len(keys)} patterns. A key is the ball's zone at the first kick, followed by the zones in which "
        "the players who touch the ball start, in ascending order."
    )
    return PaperFigure(_listing(["pattern  [ball's zone, players' zones]", *lines]), keys, caption)


@for_print
def symbols_figure(side: int | None = None) -> PaperFigure:
    """Figure 4: the symbols with which a play is drawn.

    side  0 or 1: the team whose colours to use; by default the one that attacks in `play_figure()`
    """
    if side not in (None, LEFT, RIGHT):
        raise ValueError(f"side must be 0 (left) or 1 (right), not {side!r}")
    side = _example(None, None)[1].side if side is None else side
    figure = blank_figure(ONE_COLUMN, 1.1)
    ax = figure.subplots()
    ax.set_axis_off()
    sppm.draw_symbols(ax, side, ncols=2, handlelength=3.0, **_GREEN_LEGEND)
    looks = pd.DataFrame.from_dict(sppm.pattern_symbols(side), orient="index")[["color", "marker", "ls"]]
    table = looks.rename(columns={"ls": "line"}).rename_axis("symbol").reset_index()
    return PaperFigure(figure, table, "The symbols with which a play is drawn. Players have their team's colour.")


@for_print
def play_figure(match: Match | None = None, frame: int | None = None) -> PaperFigure:
    """Figure 5: one play, with its runs, dribbles and passes.

    match  by default the first test match
    frame  any frame of the play; by default one of an attack from midfield with many passes
    """
    _, play = _example(match, frame)
    figure = blank_figure(TWO_COLUMNS, 3.6)
    ax, beside = _pitch_and_legend(figure)
    sppm.draw_pattern(ax, play, play.side)
    sppm.draw_symbols(beside, play.side, **_GREEN_LEGEND)
    routes = {"ball": play.ball} | {f"shirt {shirt}": run for shirt, run in zip(play.shirts, play.runs, strict=True)}
    tables = {who: pd.DataFrame(facing_right(route, play.side), columns=["x", "y"]) for who, route in routes.items()}
    caption = (
        f"One play of {play.team}, who attack to the {'right' if play.side == LEFT else 'left'}, over {play.cycles} "
        "cycles. Its pattern holds the ball's route and the run of each player who touches the ball."
    )
    return PaperFigure(figure, pd.concat(tables, names=["who", "cycles"]).reset_index(), caption)


@for_print
def tree_figure(model: SPPM | None = None) -> PaperFigure:
    """Figure 6: three small branches of the search tree of a `model`, by default the one that ships."""
    tree = (model or _shipped_model()).tree
    keys = tree.table()
    shown = _small_branches(keys)
    figure = blank_figure(TWO_COLUMNS, 3.2)
    sppm.draw_tree(figure.subplots(), tree, [zone - 1 for zone in shown])
    marks = {
        "the ball's zone": ("o", style.SECOND_PLAN),
        "a player's zone": ("o", style.TEAM_COLOURS[LEFT]),
        "patterns: #12 +2 is number 12 and two more": ("s", "white"),
    }
    handles = [
        Line2D([], [], ls="", marker=mark, ms=8, mfc=fill, mec=style.INK, mew=0.6) for mark, fill in marks.values()
    ]
    figure.legend(handles, list(marks), loc="outside lower center", ncols=3)
    caption = (
        "Some branches of the search tree. A path from the root spells a key: the ball's zone, then the players' "
        "zones. It ends at the patterns that have this key."
    )
    return PaperFigure(figure, keys[keys.ball_zone.isin(shown)], caption)


@for_print
def tree_xml_figure(model: SPPM | None = None) -> PaperFigure:
    """Figure 7: one of the branches of `tree_figure` for the same `model`, as the tree's XML file holds it."""
    tree = (model or _shipped_model()).tree
    zone = _small_branches(tree.table())[0]
    lines = tree.branch_xml(zone - 1).splitlines()
    caption = f"The branch of the search tree for a ball in zone {zone}, as the tree's XML file holds it."
    return PaperFigure(_listing(lines), pd.DataFrame({"line": np.arange(len(lines)) + 1, "text": lines}), caption)


@for_print
def messages_figure(model: SPPM | None = None, match: Match | None = None, frame: int | None = None) -> PaperFigure:
    """Figure 8: the reports to the goalkeeper, his search and his orders, and then an alert and the next round.

    model  by default the one that ships
    match  by default the first test match
    frame  any frame of the play; by default one of a play whose first forecast ends in an alert
    """
    model, match = model or _shipped_model(), _shipped_match() if match is None else match
    play = alerted_play(model, match) if frame is None else example_play(match, frame)
    events = replay_attack(model, match, play.frame)
    alerts = events[(events["round"] == 1) & (events.event == "alert")]
    events = events[(events["round"] <= 1 + len(alerts)) & ~events.event.isin(["end", "retain"])]
    events = events[(events["round"] == 1) | (events.event != "alert")]
    figure = blank_figure(TWO_COLUMNS, 2.8)
    sppm.draw_messages(figure.subplots(), events)
    caption = (
        "The defenders' messages, each heard a cycle after it is said. The players report what they see to the "
        "goalkeeper, who searches for patterns and sends players to the zones to cover."
    )
    for alert in alerts.itertuples():
        caption += (
            f" After {alert.frame - play.frame} cycles, #{shirt_number(player_index(alert.who))} sees that the ball "
            "has left the forecast. He alerts everyone, and a new round starts."
        )
    return PaperFigure(figure, events, caption)


@for_print
def heatmaps_figure(
    model: SPPM | None = None, match: Match | None = None, frame: int | None = None, *, scene: Scene | None = None
) -> PaperFigure:
    """Figure 9: the ball's chance of being in each zone, every 5 cycles from a first kick. Darker is likelier.

    model         by default the one that ships
    match, frame  the play, as in `play_figure`
    scene         forecast from this scene instead. The picture then has no true path.

    >>> heatmaps_figure().data.groupby("horizon").probability.sum().round(6).unique().tolist()
    [1.0]
    """
    model = model or _shipped_model()
    if scene is None:
        match, play = _example(match, frame)
        found, route = model.search(match, play.frame, play.side), facing_right(play.ball, play.side)
    else:
        found, route = model.search_scene(scene), scene.ball[None, :2]
    maps = model.zone_maps(found, HEATMAP_HORIZONS, ZONES)
    cover = cover_zones(maps, route[0], found.side, HEATMAP_HORIZONS)
    figure = blank_figure(TWO_COLUMNS, 5.5)
    axes = figure.subplots(3, 3)
    for ax, horizon, chances in zip(axes.flat, HEATMAP_HORIZONS, maps, strict=True):
        heat = pitch.draw_zone_map(_white_pitch(ax), chances, label_from=None)
        sppm.draw_cover_zones(ax, cover[cover.horizon == horizon])
        marks = {"ball at the start": pitch.draw_ball(ax, route[0], size=4)}
        if scene is None:
            marks["true path"] = pitch.draw_path(ax, route[: horizon + 1], markersize=8, linewidth=1.2)
        _in_metres(ax).set_title(f"+{horizon} cycles", pad=3)
        ax.label_outer()
    handles = [*marks.values(), Patch(**sppm.COVER_LOOK)]
    figure.legend(handles, [*marks, "zone to cover"], loc="outside upper center", ncols=3)
    figure.colorbar(heat, ax=axes, location="bottom", shrink=0.5, aspect=40, pad=0.02, format=PercentFormatter(1.0),
                    label="probability")  # fmt: skip
    cells = pd.MultiIndex.from_product([HEATMAP_HORIZONS, np.arange(ZONES.size) + 1], names=["horizon", "zone"])
    is_cover = cells.isin(list(zip(cover.horizon, cover.zone + 1, strict=True)))
    table = pd.DataFrame({"probability": maps.ravel(), "cover": is_cover}, cells).reset_index()
    caption = (
        f"One forecast, for every 5 cycles ahead. A zone's probability is the share of the {len(found.patterns)} "
        "retrieved patterns that had the ball in it, among those that last so long. Defenders go to the hatched zones."
    )
    return PaperFigure(figure, table, caption if found.found else "No pattern matches, so all zones are as likely.")


@for_print
def distances_figure(results: Evaluation | None = None) -> PaperFigure:
    """Figure 10: the mean distance between the forecast and the ball, for each group of matches and both readings.

    results  of `evaluate`; by default the stored ones
    """
    caption = "The mean distance between the forecast and the ball over a play: in a straight line, in x and in y."
    return _both_readings(draw_mean_distances, results, [*DISTANCES], caption)


@for_print
def bands_figure(results: Evaluation | None = None) -> PaperFigure:
    """Figure 11: the share of plays in each band of mean distance, for each group of matches and both readings.

    results  of `evaluate`; by default the stored ones
    """
    caption = (
        "The plays by the greater of their mean distances in x and in y. The number in a bar is the percentage within "
        "one zone, which the paper puts above 80."
    )
    return _both_readings(draw_distance_bands, results, [*BANDS, "success", "success_low", "success_high"], caption)


@for_print
def search_figure(model: SPPM | None = None, match: Match | None = None, frame: int | None = None) -> PaperFigure:
    """Not in the paper: a play's first kick, and where the retrieved patterns took the ball.

    model         by default the one that ships
    match, frame  the play, as in `play_figure`
    """
    match, play = _example(match, frame)
    found = (model or _shipped_model()).search(match, play.frame, play.side)
    figure = blank_figure(TWO_COLUMNS, 3.6)
    ax, beside = _pitch_and_legend(figure)
    marks = {
        "retrieved routes": pitch.draw_paths(ax, found.routes, linewidths=0.9, alpha=0.8),
        "ball": pitch.draw_ball(ax, match.ball[play.frame], beside=match.players[play.frame], disc_size=12.1),
    }
    pitch.draw_players(ax, match.players[play.frame], match.active[play.frame], size=12.1)
    roles = {"attackers": style.TEAM_COLOURS[play.side], "defenders": style.TEAM_COLOURS[1 - play.side]}
    teams = [Line2D([], [], ls="", marker="o", ms=9, mfc=colour, mec=style.INK, mew=0.6) for colour in roles.values()]
    beside.legend([*teams, *marks.values()], [*roles, *marks], **_GREEN_LEGEND)
    return PaperFigure(figure, found.table().reset_index())


SPPM_FIGURES: dict[int, Callable[[], PaperFigure]] = {
    1: flags_figure,
    2: zones_figure,
    3: keys_figure,
    4: symbols_figure,
    5: play_figure,
    6: tree_figure,
    7: tree_xml_figure,
    8: messages_figure,
    9: heatmaps_figure,
    10: distances_figure,
    11: bands_figure,
}


@cache
def _shipped_match() -> Match:
    return held_out_matches("seen")[0]


def _example(match: Match | None, frame: int | None) -> tuple[Match, Pattern]:
    match = _shipped_match() if match is None else match
    return match, example_play(match, frame)


def _in_metres(ax: Axes) -> Axes:
    ax.set(xticks=range(-40, 41, 20), yticks=range(-20, 21, 20), xlabel="x (m)", ylabel="y (m)")
    return ax


def _pitch_and_legend(figure: Figure) -> tuple[Axes, Axes]:
    figure.set_layout_engine("none")  # The constrained one cuts a label off a pitch at its first drawing.
    ax, beside = figure.add_axes((0.08, 0.115, 0.66, 0.875)), figure.add_axes((0.75, 0.115, 0.24, 0.875))
    beside.set_axis_off()
    return _in_metres(pitch.draw_pitch(ax)), beside


def _white_pitch(ax: Axes) -> Axes:
    """In grey, grass would look like a likely zone."""
    for line in pitch.draw_pitch(ax).patches:
        line.set(edgecolor=style.SERIES[-1], linewidth=0.6)
    ax.set_facecolor("white")
    return ax


def _listing(lines: list[str]) -> Figure:
    figure = blank_figure(ONE_COLUMN, 0.2 + _LINE_HEIGHT * len(lines))
    figure.text(0.03, 0.5, "\n".join(lines), family="monospace", size=7.5, va="center")
    return figure


def _small_branches(keys: pd.DataFrame) -> list[int]:
    """The zones of the ball, numbered from 1, whose branches are of a size to draw."""
    if keys.empty:
        raise ValueError("this model holds no pattern, so its tree has no branch to draw")
    sizes = keys.groupby("ball_zone").patterns.agg(lambda lists: abs(len(lists) - _KEYS_A_BRANCH))
    return sizes.sort_values(kind="stable").index[:_BRANCHES_SHOWN].tolist()


def _both_readings(
    draw: Callable[[Axes, pd.DataFrame], Axes], results: Evaluation | None, columns: list[str], caption: str
) -> PaperFigure:
    table = (results or stored_evaluation()).readings
    figure = blank_figure(TWO_COLUMNS, 4.8)
    axes = figure.subplots(2, sharey=True)
    for ax, (reading, words) in zip(axes, READING_NAMES.items(), strict=True):
        legend = draw(ax, table[table.reading == reading]).get_legend()
        assert legend is not None
        ax.set_title(words.capitalize() + "; each baseline names as many zones as SPPM" * (ax is axes[0]), loc="left")
        legend.remove()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    groups = [f"{group} is {meaning}." for group, meaning in _GROUPS.items() if group in set(table.group)]
    shown = table[["reading", "group", "forecaster", "plays", "zones", *columns]]
    return PaperFigure(figure, shown, " ".join([caption, _READINGS, *groups, _BASELINES]))
