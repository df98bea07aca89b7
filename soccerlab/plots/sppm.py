"""The pictures of the SPPM paper's method: flags, zones, plays, the tree, the messages and the cover zones."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from soccerlab.forecast.sppm import Pattern, SearchTree
from soccerlab.plots import pitch, style
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import LEFT, facing_right, player_index, shirt_number
from soccerlab.world.polygon import Point
from soccerlab.world.vision import LANDMARKS
from soccerlab.world.zones import ZONES, ZoneGrid

_RUN_COLOURS = (style.TEAM_COLOURS[LEFT], "#b8ccff")  # The right team's own blue is lost on grass.
_RIM: dict[str, Any] = {"markeredgecolor": style.INK, "markeredgewidth": 0.6}
_MESSAGES = ("report", "order", "alert")
_THOUGHT_MARKERS = {"search": "*", "give up": "X", "retain": "D"}
COVER_LOOK: dict[str, Any] = {"fill": False, "hatch": "////", "lw": 1.0, "edgecolor": style.INK, "alpha": 0.7}


def draw_flags(ax: Axes) -> Axes:
    """Figure 1: the pitch on `ax`, with the flags and goals that players place themselves by."""
    pitch.draw_pitch(ax)
    x, y = np.array(list(LANDMARKS.values())).T
    ax.plot(x, y, "o", ms=5, color=style.SECOND_PLAN, zorder=pitch.PLAYER_LAYER, **_RIM)
    ax.set(xlim=(x.min() - 3, x.max() + 3), ylim=(y.max() + 3, y.min() - 3))
    return ax


def draw_zones(ax: Axes, grid: ZoneGrid = ZONES, *, numbers: bool = True) -> Axes:
    """Figure 2: the edges of the zones of a `grid`, and their `numbers` if that is true, over the pitch on `ax`."""
    look: dict[str, Any] = {"colors": style.LINES, "linewidth": 0.5, "linestyles": ":", "zorder": pitch.LINE_LAYER}
    ax.vlines(grid.inner_x, grid.y_edges[0], grid.y_edges[-1], **look)
    ax.hlines(grid.inner_y, grid.x_edges[0], grid.x_edges[-1], **look)
    for number, (x, y) in enumerate(grid.centres if numbers else (), start=1):
        ax.text(x, y, str(number), color=style.LINES, size=7, ha="center", va="center", path_effects=style.outline(1.2))
    return ax


def pattern_symbols(side: int) -> dict[str, dict[str, Any]]:
    """The look of each mark of `draw_pattern`, by its meaning."""
    team = style.TEAM_COLOURS[side]
    return {
        "player at the first kick": {"ls": "", "marker": "o", "ms": 12, "color": team, **_RIM},
        "his run": {"ls": ":", "lw": 1.6, "color": _RUN_COLOURS[side]},
        "touch": {"ls": "", "marker": "o", "ms": 3.5, "color": style.BALL, **_RIM},
        "pass": {"ls": "-", "lw": 1.8, "color": style.PLAN},
        "dribble": {"ls": "-", "lw": 3.2, "color": style.SECOND_PLAN},
        "last kick": {"ls": "--", "lw": 1.8, "color": style.TRUE_PATH},
        "end of the play": {"ls": "", "marker": "*", "ms": 13, "color": style.TRUE_PATH, **_RIM},
    }


def draw_symbols(ax: Axes, side: int = LEFT, **kwargs: Any) -> Legend:
    """Figure 4: the symbols of `draw_pattern` in the colours of a `side`, as a legend of `ax` that takes `kwargs`."""
    handles = [Line2D([], [], label=name, **look) for name, look in pattern_symbols(side).items()]
    look: dict[str, Any] = {"facecolor": style.GRASS, "labelcolor": style.LINES, "framealpha": 1.0, "edgecolor": "none"}
    legend = ax.legend(handles=handles, **(look | kwargs))
    legend.get_title().set_color(style.LINES)
    return legend


def draw_pattern(ax: Axes, pattern: Pattern, side: int = LEFT) -> Axes:
    """Figure 5: the runs, dribbles and passes of a `pattern` as an attack by `side`, over the pitch on `ax`."""
    symbols = pattern_symbols(side)
    ball, runs = facing_right(pattern.ball, side), facing_right(pattern.runs, side)
    for shirt, run in zip(pattern.shirts, runs, strict=True):
        ax.plot(*run.T, zorder=pitch.AREA_LAYER, **symbols["his run"])
        ax.plot(*run[0], zorder=pitch.PLAYER_LAYER, **symbols["player at the first kick"])
        ax.text(run[0, 0], run[0, 1], str(shirt), color=style.TEAM_TEXT_COLOURS[side], size=7, ha="center",
                va="center_baseline", zorder=pitch.BALL_LAYER + 0.1)  # fmt: skip
    touches = pattern.touches.tolist()
    for (start, player), (end, receiver) in zip(touches, [*touches[1:], (pattern.cycles, None)], strict=True):
        kind = "last kick" if receiver is None else "dribble" if receiver == player else "pass"
        ax.plot(*ball[start : end + 1].T, zorder=pitch.PATH_LAYER, **symbols[kind])
        if kind == "pass" and end > start:
            pitch.draw_arrow(ax, ball[end - 1], ball[end], linewidth=1.2, path_effects=[], mutation_scale=13)
    ax.plot(*ball[pattern.touches[:, 0]].T, zorder=pitch.PATH_LAYER + 0.1, **symbols["touch"])
    ax.plot(*ball[-1], zorder=pitch.BALL_LAYER, **symbols["end of the play"])
    return ax


def draw_tree(ax: Axes, tree: SearchTree, ball_zones: Iterable[int]) -> Axes:
    """Figure 6: branches of a search `tree` on `ax`, each ending in the ids of its patterns.

    `ball_zones` are the indices, from 0, of the ball's zones whose branches to draw.
    """
    shown = set(ball_zones)
    nodes = [(key, node) for key, node in tree.nodes() if key[0] in shown]
    if not nodes:
        raise ValueError(f"no pattern starts with the ball in the zones of index {sorted(shown)}")
    # Each key has a column of its own; a node stands over the middle of the keys under it.
    ends = [(key, node) for key, node in nodes if node.patterns]
    columns: dict[tuple[int, ...], list[int]] = {}
    for column, (key, _) in enumerate(ends):
        for depth in range(len(key) + 1):
            columns.setdefault(key[:depth], []).append(column)
    places = {key: ((own[0] + own[-1]) / 2, len(key)) for key, own in columns.items()}

    def box(place: tuple[float, float], text: str, colour: str, shape: str, parent: tuple[int, ...] | None) -> None:
        if parent is not None:
            ax.plot(*zip(places[parent], place, strict=True), color=style.SERIES[-1], lw=0.9)
        ax.text(*place, text, size=7, ha="center", va="center", bbox={"boxstyle": shape, "fc": colour, "lw": 0.6})

    box(places[()], "root", "white", "round", None)
    for key, _ in nodes:
        box(places[key], f"{key[-1] + 1:2}", style.SECOND_PLAN if len(key) == 1 else style.TEAM_COLOURS[LEFT],
            "circle", key[:-1])  # fmt: skip
    for column, (key, node) in enumerate(ends):
        label = f"#{node.patterns[0]}" + (f"\n+{len(node.patterns) - 1}" if len(node.patterns) > 1 else "")
        box((column, len(key) + 1), label, "white", "square", key)
    deepest = max(len(key) for key, _ in ends)
    levels = ["ball", *(f"player {number}" for number in range(1, deepest))]
    ax.set_yticks(range(1, deepest + 1), levels)
    ax.set(xlim=(-0.7, len(ends) - 0.3), ylim=(deepest + 1.5, -0.5), xticks=[])
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax


def draw_messages(ax: Axes, table: pd.DataFrame) -> Axes:
    """Figure 8: who says what to whom, with each message heard a cycle later. Silent stretches are cut out.

    ax     the axes to draw on
    table  rows of `replay_attack`
    """
    names = sorted((set(table.who) | set(table.to)) - {"", "all"}, key=player_index)
    lane = {name: place for place, name in enumerate(names)}
    shown = table[table.event.isin([*_MESSAGES, *_THOUGHT_MARKERS])]
    frames = np.unique([*shown.frame, *shown.heard.dropna()]).astype(int)
    gaps = np.diff(frames, prepend=frames[:1])
    column = dict(zip(frames.tolist(), np.cumsum(gaps > 0).tolist(), strict=True))
    for number, event in enumerate(_MESSAGES):
        messages, look = table[table.event == event], style.curve_look(number)
        for message in messages.itertuples():
            for listener in [name for name in names if name != message.who] if message.to == "all" else [message.to]:
                said, heard = (column[message.frame], lane[message.who]), (column[message.heard], lane[listener])
                _draw_message(ax, said, heard, look["color"], look["linestyle"])
        if len(messages):
            senders = messages.frame.map(column), messages.who.map(lane)
            ax.scatter(*senders, 20, look["color"], marker=look["marker"], zorder=3)
            ax.plot([], [], label=event, **look)
    for event, marker in _THOUGHT_MARKERS.items():
        thoughts = table[table.event == event]
        if len(thoughts):
            thinkers = thoughts.frame.map(column), thoughts.who.map(lane)
            ax.plot(*thinkers, marker, ms=7, color=style.INK, label=event, zorder=4)
    for frame, gap in zip(frames[gaps > 1].tolist(), gaps[gaps > 1].tolist(), strict=True):
        ax.axvspan(column[frame] - 0.75, column[frame] - 0.25, color="0.92", lw=0)
        ax.text(column[frame] - 0.5, (len(names) - 1) / 2, f"{gap} cycles later", rotation=90, ha="center", va="center")
    ax.set_xticks(list(column.values()), map(str, column))
    ax.set_yticks(range(len(names)), [f"#{shirt_number(player_index(name))}" for name in names])
    ax.set(xlim=(-0.3, len(column) - 0.7), ylim=(len(names) - 0.5, -0.7), xlabel="time (frame)", ylabel="defender")
    ax.grid(color="0.92")
    ax.legend(loc="center left", bbox_to_anchor=(1.0, 0.5), frameon=False)
    return ax


def _draw_message(ax: Axes, said: Point, heard: Point, colour: str, dashes: str) -> None:
    """The head is drawn apart from the line, whose dashes would break its outline."""
    ax.plot(*zip(said, heard, strict=True), color=colour, ls=dashes, lw=0.9)
    head = {"arrowstyle": "-|>", "color": colour, "lw": 0, "shrinkB": 1, "mutation_scale": 12}
    ax.annotate("", heard, said, arrowprops=head)


def draw_cover_zones(ax: Axes, cover: pd.DataFrame, grid: ZoneGrid = ZONES) -> list[Rectangle]:
    """Hatch the zones of a `grid` that a table of `cover_zones` names as `cover`, over the pitch on `ax`."""
    patches = []
    for zone in np.unique(cover.zone):
        row, column = divmod(zone, grid.shape[1])
        (left, right), (top, bottom) = grid.x_edges[column : column + 2], grid.y_edges[row : row + 2]
        patches.append(Rectangle((left, top), right - left, bottom - top, zorder=pitch.AREA_LAYER - 0.1, **COVER_LOOK))
        ax.add_patch(patches[-1])
    return patches


def draw_orders(ax: Axes, orders: pd.DataFrame, players: Floats) -> None:
    """An arrow on `ax` for each of the `orders` of `send_defenders`, from one of the `players` (22, 2) to his zone."""
    for order in orders.itertuples():
        pitch.draw_arrow(ax, players[order.player], (order.x, order.y), color=style.LINES, linewidth=1.0)
