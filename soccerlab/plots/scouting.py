"""Pictures of a team's profile. The team attacks to the right."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from soccerlab.analysis.scouting import GUARD_RADIUS
from soccerlab.plots import style
from soccerlab.plots.pitch import (
    AREA_LAYER,
    PATH_LAYER,
    PLAYER_LAYER,
    draw_arrow,
    draw_paths,
    draw_pitch,
    draw_zone_map,
)
from soccerlab.world.numeric import Floats

_MOST_DRAWN = 300
_ROUTE_COLOURS = ("#ffffff", "#ffd92f", "#7fdbff", "#ff8fb3", "#ff9d3c", "#c9b6ff")


def draw_routes(ax: Axes, routes: pd.DataFrame) -> Axes:
    """`TeamProfile.routes()`: each typical attack, lettered where it starts, over the others of its group."""
    draw_pitch(ax)
    starts = _apart(np.array([approach[0] for approach in routes.approach]).reshape(-1, 2), (16.0, 7.0))
    for rank, route in enumerate(routes.itertuples()):
        colour, width = _ROUTE_COLOURS[rank % len(_ROUTE_COLOURS)], 1.5 + 5 * route.share
        draw_paths(ax, _some(route.members), colors=colour, alpha=0.3, zorder=AREA_LAYER)
        ax.plot(*route.approach[:-2].T, color=colour, lw=width, path_effects=style.outline(width + 1.2),
                zorder=PATH_LAYER)  # fmt: skip
        draw_arrow(ax, route.approach[-3], route.approach[-1], color=colour, linewidth=width, mutation_scale=14)
        _badge(ax, starts[rank], f"{route.route} {route.share:.0%}", colour, "round")
    return ax


def draw_pass_network(ax: Axes, passers: pd.DataFrame, links: pd.DataFrame, most: int = 20) -> Axes:
    """`TeamProfile.passers()` and the busiest links of `.pass_network()`; wider arrows carry more passes."""
    draw_pitch(ax)
    places = passers[["x", "y"]]
    shown = links[links.receiver.isin(places.index)].head(most)
    for link in shown[::-1].itertuples():
        weight = link.passes / shown.passes.max()
        bend: dict[str, Any] = {"connectionstyle": "arc3,rad=0.15", "shrinkA": 8, "shrinkB": 10, "path_effects": []}
        ends = places.loc[link.passer], places.loc[link.receiver]
        draw_arrow(ax, *ends, linewidth=4.5 * weight, alpha=0.35 + 0.65 * weight, **bend)
    draw_badges(ax, places)
    return ax


def draw_badges(ax: Axes, places: pd.DataFrame) -> None:
    """Shirts, the index, at their places."""
    for shirt, place in zip(places.index, _apart(places.to_numpy()), strict=True):
        _badge(ax, place, f"{shirt:^2}", style.TEAM_COLOURS[0], "circle")


def draw_losses(ax: Axes, losses: pd.DataFrame, loss_map: Floats) -> Axes:
    """`TeamProfile.losses` as crosses over `.loss_map()`, whose zones give their share in per cent."""
    draw_pitch(ax)
    draw_zone_map(ax, loss_map, label_from=0.04, vmax=max(loss_map.max(), 0.01))
    losses = _some(losses)
    ax.scatter(losses.x, losses.y, s=10, marker="x", color=style.INK, linewidths=0.6, alpha=0.7, zorder=PATH_LAYER)
    return ax


def draw_guard_posts(ax: Axes, posts: pd.DataFrame, attacks: pd.DataFrame) -> Axes:
    """`TeamProfile.guard_posts()`, numbered, over the approaches of `.attacks`."""
    draw_pitch(ax)
    alpha = float(np.clip(12 / max(len(attacks), 1), 0.15, 0.8))
    draw_paths(
        ax, _some(attacks.approach), colors=style.TEAM_COLOURS[0], linewidths=0.8, alpha=alpha, zorder=AREA_LAYER
    )
    for number, post in enumerate(posts.itertuples(), start=1):
        disc = Circle((post.x, post.y), GUARD_RADIUS, fc=style.TEAM_COLOURS[1], ec=style.LINES, zorder=PATH_LAYER)
        ax.add_patch(disc)
        ax.text(post.x, post.y, str(number), color=style.LINES, ha="center", va="center", zorder=PLAYER_LAYER)
    return ax


def _some(rows: Any) -> Any:
    """Evenly spaced rows, as many as a picture can show apart."""
    return rows[:: 1 + len(rows) // _MOST_DRAWN]


def _apart(places: Floats, room: tuple[float, float] = (5.0, 5.0)) -> Floats:
    """Places (n, 2) nudged so that labels, which take so many metres, do not hide each other."""
    spots = places / room + 1e-3 * np.arange(len(places))[:, None]
    for _ in range(20):
        gaps = spots[:, None] - spots
        lengths = np.linalg.norm(gaps, axis=2, keepdims=True) + 1e-9
        spots = spots + 0.3 * (gaps / lengths * np.maximum(1.0 - lengths, 0.0)).sum(axis=1)
    return spots * room


def _badge(ax: Axes, place: Floats, text: str, colour: str, shape: str) -> None:
    box = {"boxstyle": f"{shape},pad=0.25", "facecolor": colour, "edgecolor": style.INK, "linewidth": 0.6}
    ax.text(place[0], place[1], text, size=8, ha="center", va="center", bbox=box, zorder=PLAYER_LAYER)
