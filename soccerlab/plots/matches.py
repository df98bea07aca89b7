"""Pictures of a match as it was read: a run of actions, the players' space, and where the ball was."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import PercentFormatter

from soccerlab.logs import Match
from soccerlab.plots import pitch, style
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import SIDE_OF_PLAYER
from soccerlab.world.voronoi import voronoi_cells

# By line style, with the legend's word for each.
_LOOKS: dict[Any, str] = {"-": "pass or restart", ":": "dribble", "--": "shot", "-.": "tackle or interception"}
_STYLE_OF_TYPE = {"dribble": ":", "shot": "--", "tackle": "-.", "interception": "-."}


def draw_actions(ax: Axes, match: Match, actions: pd.DataFrame) -> Axes:
    """On `ax`, the ball's path in some rows of `match.actions`, each from a dot at its start."""
    pitch.draw_pitch(ax)
    actions = actions[actions.end_frame > actions.frame]
    looks = [_STYLE_OF_TYPE.get(kind, "-") for kind in actions.type]
    for action, look in zip(actions.itertuples(), looks, strict=True):
        ax.plot(
            *match.ball[action.frame : action.end_frame + 1, :2].T,
            color=style.TEAM_COLOURS[action.side],
            linestyle=look,
            linewidth=2,
            marker="o",
            markevery=[0],
            markersize=5,
            markeredgecolor=style.INK,
            path_effects=[withStroke(linewidth=3.5, foreground=style.TEAM_TEXT_COLOURS[action.side])],
            zorder=pitch.PATH_LAYER,
        )
    lines = [Line2D([], [], color=style.INK, linestyle=look, label=_LOOKS[look]) for look in _LOOKS if look in looks]
    _legend(ax, [*_team_marks(match, sorted(set(actions.side))), *lines])
    return ax


def draw_space(ax: Axes, match: Match, frame: int) -> Axes:
    """On `ax`, each player's Voronoi cell in a `frame` of a `match`: the ground to which he is the nearest."""
    active = match.active[frame]
    pitch.draw_pitch(ax).set_title(f"{_teams(match)}: each player's space")
    for side, cell in zip(SIDE_OF_PLAYER[active], voronoi_cells(match.players[frame][active]), strict=True):
        ax.fill(*cell.T, facecolor=(style.TEAM_COLOURS[side], 0.3), edgecolor=style.INK, linewidth=0.5)
    pitch.draw_players(ax, match.players[frame], active, numbers=False, size=7)
    ball = pitch.draw_ball(ax, match.ball[frame])
    ball.set_label("ball")
    _legend(ax, [*_team_marks(match, [0, 1]), ball])
    return ax


def draw_zone_shares(ax: Axes, match: Match, shares: Floats) -> Axes:
    """On `ax`, the `shares` (6, 10) of the frames of a `match` that the ball spent in each zone."""
    pitch.draw_pitch(ax).set_title(f"{_teams(match)}: the ball's time in each zone")
    zones = pitch.draw_zone_map(ax, shares, vmax=shares.max(), label_from=None)
    ax.figure.colorbar(zones, ax=ax, location="bottom", shrink=0.5, pad=0.02, format=PercentFormatter(1, 1))
    return ax


def _teams(match: Match) -> str:
    return style.as_text(" v ".join(match.teams))


def _team_marks(match: Match, sides: list[int]) -> list[Line2D]:
    return [
        Line2D([], [], color=style.TEAM_COLOURS[side], marker="o", linestyle="", label=style.as_text(match.teams[side]))
        for side in sides
    ]


def _legend(ax: Axes, marks: list[Line2D]) -> None:
    labels = [str(mark.get_label()) for mark in marks]
    ax.legend(marks, labels, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=min(len(marks), 4), frameon=False)
