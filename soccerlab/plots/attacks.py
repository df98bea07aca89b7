"""Pictures of a whole attack: its paths and kicks, or one of its frames with the forecast and the orders."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from soccerlab.attacks import AttackTrace
from soccerlab.forecast.cover import says_nothing
from soccerlab.logs import Match
from soccerlab.plots import pitch, style
from soccerlab.plots.sppm import COVER_LOOK, draw_cover_zones
from soccerlab.team.decisions.blocking import HORIZONS
from soccerlab.world.pitch import SIDE_OF_PLAYER

SHORTEST_ARROW = 2.0  # m; a nearer target lies under the player's mark
_RUN_COLOURS = (style.TEAM_COLOURS[0], "#0b1f78")  # As a thin line, the right team's own blue is lost on the grass.


def draw_attack(ax: Axes, attack: AttackTrace | Match, frame: int | None = None, *, horizon: int = 10) -> Axes:
    """The paths of the ball and the players, with a dot at each touch and the players where they end.

    attack   of `trace_attack`, or a match of `play_attack`
    frame    show this moment instead, with the ball's path so far. A trace adds each side's orders as arrows and,
             if its defence covers zones, those zones and the forecast in force.
    horizon  of that forecast: 5, 10, 20 or 30 cycles

    The marks have labels, for `ax.legend()`.
    """
    if not isinstance(attack, AttackTrace | Match):
        raise ValueError(f"give what trace_attack() or played.match() gives, not a {type(attack).__name__}")
    if horizon not in HORIZONS:
        raise ValueError(f"the defenders forecast {', '.join(map(str, HORIZONS))} cycles ahead, not {horizon!r}")
    match = attack.match if isinstance(attack, AttackTrace) else attack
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
