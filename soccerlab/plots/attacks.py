"""Pictures of a whole attack: its paths and kicks, or one of its frames with the forecast and the orders."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from soccerlab.attacks import AttackTrace
from soccerlab.forecast.cover import says_nothing
from soccerlab.logs import Match
from soccerlab.plots import pitch, style
from soccerlab.plots.animation import Animation, every_few, filmed
from soccerlab.plots.printing import print_style
from soccerlab.plots.sppm import COVER_LOOK, draw_cover_zones
from soccerlab.team.decisions.blocking import HORIZONS
from soccerlab.world.pitch import SIDE_OF_PLAYER

SHORTEST_ARROW = 2.0  # m; a nearer target lies under the player's mark
_INCHES = (6.6, 5.2)  # of an animation
_RUN_COLOURS = (style.TEAM_COLOURS[0], "#0b1f78")  # As a thin line, the right team's own blue is lost on the grass.


def draw_attack(ax: Axes, attack: AttackTrace | Match, frame: int | None = None, *, horizon: int = 10) -> Axes:
    """The paths of the ball and the players, with a dot at each touch and the players where they end.

    ax       the axes to draw on
    attack   of `trace_attack`, or a match of `play_attack`
    frame    show this moment instead, with the ball's path so far. A trace adds each side's orders as arrows and,
             if its defence covers zones, those zones and the forecast in force.
    horizon  of that forecast: 5, 10, 20 or 30 cycles

    The marks have labels, for `ax.legend()`.
    """
    match = _match_of(attack)
    if horizon not in HORIZONS:
        raise ValueError(f"the defenders forecast {', '.join(map(str, HORIZONS))} cycles ahead, not {horizon!r}")
    last = len(match) - 1 if frame is None else match._checked_frame(frame)
    players, active = match.players[last], match.active[last]
    pitch.draw_pitch(ax, match.physics.server)
    if frame is None:
        runs, colours = match.players[:, active, :2].swapaxes(0, 1), np.array(_RUN_COLOURS)[SIDE_OF_PLAYER[active]]
        pitch.draw_paths(ax, runs, colors=colours, linewidths=0.9, alpha=0.8)
    elif isinstance(attack, AttackTrace):
        _draw_forecast(ax, attack, frame, horizon)
        _draw_orders(ax, attack, frame)
    pitch.draw_path(ax, match.ball[: last + 1], marker="", zorder=pitch.PATH_LAYER + 0.1, label="the ball's path")
    touches = match.touches[match.touches.frame < last]
    colours = np.array(style.TEAM_COLOURS)[touches.side]
    ax.scatter(touches.x, touches.y, 14, colours, edgecolors=style.INK, linewidths=0.6, zorder=pitch.PATH_LAYER + 0.2,
               label="kick, tackle or catch" if len(touches) else None)  # fmt: skip
    pitch.draw_players(ax, players, active)
    pitch.draw_ball(ax, match.ball[last], beside=players[active])
    return ax


def attack_animation(
    attack: AttackTrace | Match, *, horizon: int = 10, stride: int = 2, width: int = 720, cycle_ms: int = 150
) -> Animation:
    """Watch a whole attack, with the orders and the forecast that `draw_attack` shows for each frame.

    attack    of `trace_attack`, or a match of `play_attack`
    horizon   of the defenders' forecast: 5, 10, 20 or 30 cycles
    stride    the frames from one picture to the next. There may be 500 pictures.
    width     in pixels
    cycle_ms  how long a cycle lasts; 100 is the speed of play

    >>> from soccerlab.attacks import trace_attack
    >>> from soccerlab.passing.paper import figure_scene
    >>> film = attack_animation(trace_attack(figure_scene(), "pass-paper"), stride=100, width=300)
    >>> film.gif[:3]  # film.save("attack.gif") writes it
    b'GIF'
    """
    match = _match_of(attack)
    last = len(match) - 1
    marks: dict[str, Artist] = {}  # They stay in the key once they have been seen, so that it does not flicker.

    def draw(figure: Figure, frame: int) -> None:
        ax = draw_attack(figure.add_axes((0.0, 0.09, 1.0, 0.845)), attack, frame, horizon=horizon)
        ending = attack.ending if frame == last and isinstance(attack, AttackTrace) else f"Cycle {frame}"
        teams = style.as_text(f"{match.teams[0]} (yellow) against {match.teams[1]}")
        figure.text(0.03, 0.95, teams, size=9, color=style.LINES)
        figure.text(0.97, 0.95, ending, size=9, color=style.LINES, ha="right")
        marks.update((label, mark) for mark, label in zip(*ax.get_legend_handles_labels(), strict=True))
        figure.set_facecolor(style.GRASS)
        figure.legend(marks.values(), marks, loc="lower center", ncols=3, fontsize=8, labelcolor=style.LINES)

    with print_style():
        return filmed(draw, every_few(0, last, stride, cycle_ms), _INCHES, width, stride * cycle_ms)


def _match_of(attack: AttackTrace | Match) -> Match:
    if not isinstance(attack, AttackTrace | Match):
        raise ValueError(f"give what trace_attack() or played.match() gives, not a {type(attack).__name__}")
    return attack.match if isinstance(attack, AttackTrace) else attack


def _draw_forecast(ax: Axes, trace: AttackTrace, frame: int, horizon: int) -> None:
    forecast = trace.forecast_at(frame)
    if forecast and not says_nothing(forecast.maps[horizon]):
        pitch.draw_zone_map(ax, forecast.maps[horizon])
        ax.fill([], [], color=colormaps[style.HEAT](0.25), label=f"forecast for {horizon} cycles, in %")
    if forecast and forecast.zones:
        draw_cover_zones(ax, pd.DataFrame({"zone": forecast.zones}))
        ax.fill([], [], label="zones to cover", **COVER_LOOK)


def _draw_orders(ax: Axes, trace: AttackTrace, frame: int) -> None:
    for side, orders in trace.orders_at(frame).groupby("side"):
        attacks = side == trace.scene.side
        colour = style.PLAN if attacks else style.SECOND_PLAN
        starts, targets = trace.match.players[frame, orders.player, :2], orders[["x", "y"]].to_numpy()
        shown = np.linalg.norm(targets - starts, axis=1) > SHORTEST_ARROW
        for start, target in zip(starts[shown], targets[shown], strict=True):
            pitch.draw_arrow(ax, start, target, color=colour, linewidth=1.4)
        if shown.any():
            ax.plot([], [], color=colour, label=f"{'attackers' if attacks else 'defenders'}' orders")
