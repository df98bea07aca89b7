"""Pictures of a team's profile. The team attacks to the right."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from soccerlab.analysis.scouting import GUARD_RADIUS, TeamProfile
from soccerlab.forecast.truth import true_path
from soccerlab.logs import Match
from soccerlab.plots import style
from soccerlab.plots.forecasts import draw_adaptation, draw_similar_plays
from soccerlab.plots.pitch import (
    AREA_LAYER,
    PATH_LAYER,
    PLAYER_LAYER,
    draw_arrow,
    draw_path,
    draw_paths,
    draw_pitch,
    draw_players,
    draw_zone_map,
)
from soccerlab.world.numeric import Floats

_MOST_DRAWN = 300
_ROUTE_COLOURS = ("#ffffff", "#ffd92f", "#7fdbff", "#ff8fb3", "#ff9d3c", "#c9b6ff")


def profile_figure(profile: TeamProfile) -> Figure:
    """The routes, pass network, losses and posts of a team's `profile`, each with a line that explains its marks."""
    figure = Figure(figsize=(10, 8), layout="constrained")
    axes = figure.subplots(2, 2).ravel()
    draw_routes(axes[0], profile.routes())
    draw_pass_network(axes[1], profile.passers(), profile.pass_network())
    draw_losses(axes[2], profile.losses, profile.loss_map())
    draw_guard_posts(axes[3], profile.guard_posts(), profile.attacks)
    captions = {
        "Routes to goal": "Thick: a route's typical attack, with its share. Thin: its other attacks.",
        "Pass network": "Discs: shirts, where they pass from. Wider arrows carry more passes.",
        "Where it loses the ball": "×: one loss. Darker zones have more, and give their share in %.",
        "Where to stand against it": "Discs: posts for defenders, best first. Lines: its attacks.",
    }
    for ax, (title, key) in zip(axes, captions.items(), strict=True):
        ax.set_title(title)
        ax.set_xlabel(key, size=9)
    return figure


def adaptation_figure(curves: pd.DataFrame) -> Figure:
    """A panel for each `case` in `curves`: rows of `adaptation_curve`, with that column added."""
    cases = curves.groupby("case", sort=False)
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    axes = figure.subplots(1, cases.ngroups, sharey=True, squeeze=False)[0]
    for ax, (case, curve) in zip(axes, cases, strict=True):
        draw_adaptation(ax, curve).set_title(style.as_text(case), size=10)
        ax.label_outer()
    marks = {label: mark for ax in axes for mark, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=len(marks), frameon=False)
    return figure


def similar_plays_figure(match: Match, frame: int, chances: Floats, plays: pd.DataFrame, cycles: int = 30) -> Figure:
    """A map of `chances` for so many `cycles` after a `frame` of a `match`, beside the routes of similar `plays`."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    draw_zone_map(draw_pitch(left), chances)
    draw_players(draw_pitch(right), match.players[frame, :, :2], match.active[frame], size=9)
    draw_similar_plays(right, plays, cycles)
    for ax, title in ((left, f"The ball's zone in {cycles} cycles, %"), (right, "The most similar plays, by rank")):
        real = draw_path(ax, true_path(match, frame, cycles), label="where the ball really went")
        ax.set_title(title)
    past = Line2D([], [], color=style.SECOND_PLAN, label="where it went in a similar play")
    figure.legend(handles=[real, past], loc="outside lower center", ncols=2, frameon=False)
    return figure


def draw_routes(ax: Axes, routes: pd.DataFrame) -> Axes:
    """On `ax`, `TeamProfile.routes()`: each typical attack, lettered where it starts, over the others of its group."""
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
    """On `ax`, `TeamProfile.passers()` and the busiest `links` of `.pass_network()`, at `most` so many.

    Wider arrows carry more passes.
    """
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
    """On `ax`, `TeamProfile.losses` as crosses over `.loss_map()`, whose zones give their share in per cent."""
    draw_pitch(ax)
    draw_zone_map(ax, loss_map, label_from=0.04, vmax=max(loss_map.max(), 0.01))
    losses = _some(losses)
    ax.scatter(losses.x, losses.y, s=10, marker="x", color=style.INK, linewidths=0.6, alpha=0.7, zorder=PATH_LAYER)
    return ax


def draw_guard_posts(ax: Axes, posts: pd.DataFrame, attacks: pd.DataFrame, *, attackers: int = 0) -> Axes:
    """`TeamProfile.guard_posts()`, numbered, over the approaches of `.attacks`. `attackers` 1 swaps colours."""
    draw_pitch(ax)
    lines = style.TRUE_PATH if attackers else style.TEAM_COLOURS[0]  # Blue would not show on the grass.
    alpha = float(np.clip(12 / max(len(attacks), 1), 0.15, 0.8))
    draw_paths(
        ax,
        _some(attacks.approach),
        colors=lines,
        linewidths=0.8,
        alpha=alpha,
        zorder=AREA_LAYER,
    )
    guards, ink = style.TEAM_COLOURS[1 - attackers], style.TEAM_TEXT_COLOURS[1 - attackers]
    for number, post in enumerate(posts.itertuples(), start=1):
        disc = Circle((post.x, post.y), GUARD_RADIUS, fc=guards, ec=style.LINES, zorder=PATH_LAYER)
        ax.add_patch(disc)
        ax.text(post.x, post.y, str(number), color=ink, ha="center", va="center", zorder=PLAYER_LAYER)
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
