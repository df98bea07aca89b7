"""Fill the page's templates. What there is one of is drawn by Matplotlib; each match and goal is a small SVG."""

import base64
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from soccerlab.analysis import scouting
from soccerlab.analysis.action_values import SET_PLAY_FRAMES
from soccerlab.analysis.catalogue import written
from soccerlab.analysis.findings import VIEWS, checked_view, leading
from soccerlab.analysis.goals import action_in_words, in_words, plan_in_words
from soccerlab.analysis.openings import DANGEROUS, WARNING_CYCLES
from soccerlab.analysis.passes import LONG_PASS
from soccerlab.analysis.team_study import TeamStudy, study_team
from soccerlab.files import StrPath, replacing
from soccerlab.files.seal import seal
from soccerlab.logs import MatchSources
from soccerlab.plots import pitch, style, teams
from soccerlab.plots import scouting as pictures
from soccerlab.plots.planner import draw_explained_plan
from soccerlab.plots.style import palette_png
from soccerlab.progress import with_progress
from soccerlab.world import pitch as field

PAGE_ENDINGS = (".html", ".htm")
MATCHES_OPEN = 6  # With more, each starts folded, so that the page stays short.


def write_report(
    matches: MatchSources | TeamStudy,
    team: str | Iterable[str],
    path: StrPath,
    *,
    view: str = "ours",
    models: object = None,
) -> None:
    """Write a team's report: its findings, its chances, each match and goal, shots, shape, players, routes and losses.

    `path` is the page's, and ends in .html. `view` says whose team it is: "ours", or that of our next "opponent".
    In place of the matches, give the team's `study_team` if you have it already.

    `models` are your own, or their files, to use in place of the shipped ones.
    """
    checked_view(view)
    if Path(path).suffix.lower() not in PAGE_ENDINGS:  # Keeps it off the logs, whatever their format.
        raise ValueError(f"{path}: the name must end in {' or '.join(PAGE_ENDINGS)}")
    if models is not None and isinstance(matches, TeamStudy):
        raise ValueError("this study is rated already; give your models to study_team")
    with replacing(path) as draft:  # An unwritable folder is refused before the work.
        study = matches if isinstance(matches, TeamStudy) else study_team(matches, team, models=models)
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(_templates().get_template("page.html").generate(_content(study, view)))
        seal(draft)


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "number": lambda value, form=",.0f": format(value, form) if value == value else "–",
        "rows": _rows,
        "shirt": field.shirt_number,
        "player": lambda player: "–" if player == field.NOBODY else field.player_name(player),
        "coloured": _coloured,
        "words": in_words,
        "action": lambda action: action_in_words(action, field.shirt_number),
        "plan": lambda plan: plan_in_words(plan, field.shirt_number),
        "written": written,
        "turned": lambda points, side: field.facing_right(np.asarray(points, float), side),
        "points": _points,
        "post": _post_in_words,
    }
    templates.globals |= {"field": field, "style": style}
    return templates


def _content(study: TeamStudy, view: str) -> dict[str, Any]:
    profile, players = study.profile, study.players
    links = profile.pass_network()
    drawings = {
        "shots": lambda ax: teams.draw_shots(ax, study.shots),
        "with_ball": lambda ax: teams.draw_shape(ax, players),
        "without_ball": lambda ax: teams.draw_shape(ax, players, with_ball=False),
        "routes": lambda ax: pictures.draw_routes(ax, study.routes),
        "faced_routes": lambda ax: _turned(pictures.draw_routes(ax, study.faced_routes)),
        "posts": lambda ax: _draw_posts(ax, study, view),
        "made": lambda ax: teams.draw_chances(ax, study.chances.query("own")),
        "allowed": lambda ax: teams.draw_chances(ax, study.chances.query("not own")),
        "network": lambda ax: pictures.draw_pass_network(ax, profile.passers(), links),
        "losses": lambda ax: pictures.draw_losses(ax, profile.losses, profile.loss_map()),
    }
    drawn = {name: _picture(draw) for name, draw in with_progress(drawings.items(), "Drawing the report", "picture")}
    return {
        "study": study,
        "view": view,
        "its": VIEWS[view],
        "weaknesses": leading(study.findings, strengths=False),
        "strengths": leading(study.findings, strengths=True),
        "posts": study.faced_posts if view == "ours" else study.guard_posts,
        "dangerous": DANGEROUS,
        "warning_cycles": WARNING_CYCLES,
        "links": links,
        "folded": len(study.records) > MATCHES_OPEN,
        "approach_length": scouting.APPROACH_LENGTH,
        "guard_radius": scouting.GUARD_RADIUS,
        "long_pass": LONG_PASS,
        "set_play_frames": SET_PLAY_FRAMES,
        "outline": _outline,
        "miss_pictures": [_picture(_draw_miss, miss) for miss in study.misses],
        "pictures": drawn,
    }


def _draw_posts(ax: Axes, study: TeamStudy, view: str) -> None:
    """Where we should stand: against the team's opponents if it is ours, else against the team."""
    if view == "ours":
        _turned(pictures.draw_guard_posts(ax, study.faced_posts, study.faced, attackers=1))
    else:
        pictures.draw_guard_posts(ax, study.guard_posts, study.profile.attacks)


def _turned(ax: Axes) -> None:
    """A picture of the opponents' attacks, so that the team still attacks to the right."""
    ax.set(xlim=ax.get_xlim()[::-1], ylim=ax.get_ylim()[::-1])


def _post_in_words(post: Any) -> str:
    """For the defenders, who face the other way than the attackers that the place is given for."""
    wing = "in the middle" if post.y == 0 else f"{abs(post.y):.0f} m to our {'left' if post.y > 0 else 'right'}"
    return f"{field.HALF_LENGTH - post.x:.0f} m from our goal line, {wing}"


def _coloured(text: str, side: int) -> str:
    """Players' names such as l7 as the pictures show them: Yellow 7 for the team on this side, else Blue 7."""
    return re.sub(r"\b([lr])(?=\d)", lambda name: "Yellow\xa0" if name[1] == "lr"[side] else "Blue\xa0", text)


def _rows(table: pd.DataFrame) -> list[SimpleNamespace]:
    """As `itertuples`, which would make a new class for each of a season's many small tables."""
    names, cells = table.columns.tolist(), table.to_numpy(object).tolist()
    return [
        SimpleNamespace(Index=label, **dict(zip(names, row, strict=True)))
        for label, row in zip(table.index, cells, strict=True)
    ]


def _points(points: ArrayLike) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.reshape(points, (-1, 2)).tolist())


def _outline(heights: np.ndarray, width: float) -> str:
    """The points of a filled curve that starts and ends at 0."""
    xs = np.linspace(0.0, width, len(heights))
    return _points([(0.0, 0.0), *zip(xs, np.nan_to_num(heights), strict=True), (width, 0.0)])


def _draw_miss(ax: Axes, miss: dict[str, Any]) -> None:
    scene, best, end = miss["scene"], miss["best"], miss["end"]
    pitch.draw_scene(ax, scene, size=14)
    pitch.draw_arrow(ax, scene.ball, end, color=style.SECOND_PLAN, linestyle="--")
    draw_explained_plan(ax, scene, best)
    pitch.zoom_to(ax, [scene.ball[:2], end, best.meeting_point])


def _picture(draw: Callable[..., Any], *data: Any) -> str:
    figure = Figure(figsize=(4.4, 2.95), dpi=180)  # Small, so that its labels can be read on a phone.
    draw(figure.add_axes((0.0, 0.0, 1.0, 1.0)), *data)
    return "data:image/png;base64," + base64.b64encode(palette_png(figure)).decode()
