"""A scouting report on a team, as one HTML page that needs no other file."""

import base64
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from soccerlab.analysis import scouting
from soccerlab.analysis.pass_review import review_passes
from soccerlab.files import StrPath, replacing
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.passing import DefaultPlanner
from soccerlab.plots import pitch, style
from soccerlab.plots import scouting as pictures
from soccerlab.plots.notebook import palette_png
from soccerlab.plots.planner import draw_explained_plan
from soccerlab.world.pitch import facing_right, shirt_number

PAGE_ENDINGS = (".html", ".htm")
MISSES_SHOWN = 6
SMALLEST_MISS = 1.0  # m of value; below that the kick was as good as the best


def write_report(matches: MatchSources, team: str | Iterable[str], path: StrPath) -> None:
    """Write the routes to goal, pass network, losses and missed passes of a team, and where to stand against it."""
    if Path(path).suffix.lower() not in PAGE_ENDINGS:  # Keeps it off the logs, whatever their format.
        raise ValueError(f"{path}: the name must end in {' or '.join(PAGE_ENDINGS)}")
    page = report_page(matches, team)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def report_page(matches: MatchSources, team: str | Iterable[str]) -> str:
    names = scouting.team_names(team)
    findings = map_matches(partial(_findings, names=names), matches, description="Scouting")
    profile = scouting.merge_profiles([sides for sides, _ in findings], names)
    misses = sorted((miss for _, found in findings for miss in found), key=lambda miss: -miss["missed"])
    routes, posts, passers, links = profile.routes(), profile.guard_posts(), profile.passers(), profile.pass_network()
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters |= {"percent": "{:.0%}".format, "rows": lambda table: table.to_dict("records")}
    templates.filters["shirt"] = shirt_number
    return templates.get_template("page.html").render(
        names=names,
        profile=profile,
        routes=routes,
        posts=posts,
        passers=passers,
        links=links,
        losses=pd.crosstab(profile.losses.player, profile.losses.how == "won by an opponent"),
        misses=[miss | {"picture": _picture(_draw_miss, miss)} for miss in misses[:MISSES_SHOWN]],
        approach_length=scouting.APPROACH_LENGTH,
        guard_radius=scouting.GUARD_RADIUS,
        routes_picture=_picture(pictures.draw_routes, routes),
        posts_picture=_picture(pictures.draw_guard_posts, posts, profile.attacks),
        network_picture=_picture(pictures.draw_pass_network, passers, links),
        losses_picture=_picture(pictures.draw_losses, profile.losses, profile.loss_map()),
    )


def _findings(match: Match, names: tuple[str, ...]) -> tuple[list[scouting.TeamProfile | str], list[dict[str, Any]]]:
    """What the report needs of one match, which is then let go."""
    misses = []
    if set(match.teams) & set(names):
        review = review_passes(match)
        review = review[review.team.isin(names) & (review.missed >= SMALLEST_MISS)]
        for miss in review.head(MISSES_SHOWN).to_dict("records"):
            misses.append(miss | {"scene": match.scene(miss["frame"], kicker=miss["player"])})
    return scouting.profile_sides(match, names), misses


def _draw_miss(ax: Axes, miss: dict[str, Any]) -> None:
    scene = miss["scene"].attacking_right()
    end, best = facing_right(
        np.array([(miss["end_x"], miss["end_y"]), (miss["best_vx"], miss["best_vy"])]), miss["side"]
    )
    pitch.draw_scene(ax, scene, size=16)
    pitch.draw_arrow(ax, scene.ball, end, color=style.SECOND_PLAN, linestyle="--")
    plan = DefaultPlanner(called=True).rate(scene, best)
    draw_explained_plan(ax, scene, plan)
    pitch.zoom_to(ax, [scene.ball[:2], end, plan.meeting_point])


def _picture(draw: Callable[..., Any], *data: Any) -> str:
    figure = Figure(figsize=(7.0, 4.7), dpi=130)
    draw(figure.add_axes((0.0, 0.0, 1.0, 1.0)), *data)
    return "data:image/png;base64," + base64.b64encode(palette_png(figure)).decode()
