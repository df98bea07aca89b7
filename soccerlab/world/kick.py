"""The simulator's kick rule and its inverse. `ball_dx, ball_dy` is the ball's offset from the kicker.

A kick adds to the ball's velocity, so the first steps that one kick can give form a disc around that
velocity, cut off at the ball's top speed. The formulas also work in compiled code.
"""

import math

from soccerlab.compiler import jitable
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.motion import next_step
from soccerlab.world.physics import PlayerType, ServerParams


@jitable
def kickable_radius(kind: PlayerType, server: ServerParams) -> float:
    """The most metres between the centres of the ball and of a player of the type `kind` who kicks on this `server`."""
    return kind.player_size + server.ball_size + kind.kickable_margin


DEFAULT_REACH = kickable_radius(PlayerType(), ServerParams())  # m


@jitable
def kick_handicap(ball_dx: float, ball_dy: float, body: float, kind: PlayerType, server: ServerParams) -> float:
    """The share of a kick's power, up to a half, that is lost to the ball's angle and distance."""
    distance = math.hypot(ball_dx, ball_dy)
    off = abs(wrap_angle(direction_of(ball_dx, ball_dy) - body)) if distance > 0.0 else 0.0
    # A scene made by hand may put the ball inside the player; the server would push it to his rim.
    gap = max(0.0, distance - kind.player_size - server.ball_size)
    return 0.25 * off / 180.0 + 0.25 * gap / kind.kickable_margin


@jitable
def kick_rate(ball_dx: float, ball_dy: float, body: float, kind: PlayerType, server: ServerParams) -> float:
    """The ball's acceleration, in m/cycle², for each unit of kick power.

    ball_dx, ball_dy  metres from the kicker to the ball
    body              his direction, in degrees
    kind, server      his player type, and the server's parameters
    """
    return kind.kick_power_rate * (1.0 - kick_handicap(ball_dx, ball_dy, body, kind, server))


@jitable
def strongest_push(rate: float, server: ServerParams) -> float:
    """The most that one kick changes the ball's velocity, in m/cycle."""
    return min(server.maxpower * rate, server.ball_accel_max)


@jitable
def kick_noise_limit(power: float, handicap: float, ball_speed: float, kind: PlayerType, server: ServerParams) -> float:
    """The longest noise vector that the server adds to a kick's acceleration."""
    haste = 0.5 * ball_speed / (server.ball_speed_max * server.ball_decay)
    return kind.kick_rand * abs(power) / server.maxpower * (1.0 + handicap + haste)


@jitable
def kicked_velocity(
    power: float,
    direction: float,
    ball_vx: float,
    ball_vy: float,
    body: float,
    rate: float,
    server: ServerParams,
) -> tuple[float, float]:
    """The ball's first step after `(kick power direction)`, before noise.

    power, direction  of the command, which the `server` clamps. The direction is in degrees from the body.
    ball_vx, ball_vy  the ball's velocity before the kick, in m/cycle
    body              the kicker's direction, in degrees
    rate              his `kick_rate`
    """
    power, direction = min(max(power, server.minpower), server.maxpower), min(max(direction, -180.0), 180.0)
    ax, ay = from_polar(power * rate, body + direction)
    return next_step(ball_vx, ball_vy, ax, ay, server.ball_accel_max, server.ball_speed_max)


@jitable
def kick_command(
    step_x: float, step_y: float, ball_vx: float, ball_vy: float, body: float, rate: float
) -> tuple[float, float]:
    """The (power, direction) that gives the ball a first step. The power exceeds 100 if no kick does.

    step_x, step_y    that step, in m/cycle
    ball_vx, ball_vy  the ball's velocity before the kick
    body              the kicker's direction, in degrees
    rate              his `kick_rate`

    >>> kick_command(0.0, 1.0, 0.0, 0.0, body=0.0, rate=0.025)
    (40.0, 90.0)
    """
    ax, ay = step_x - ball_vx, step_y - ball_vy
    return math.hypot(ax, ay) / rate, wrap_angle(direction_of(ax, ay) - body)


@jitable
def speed_range(
    heading: float, ball_vx: float, ball_vy: float, rate: float, server: ServerParams
) -> tuple[float, float]:
    """The slowest and fastest first step that one kick gives in a direction; slowest > fastest if there is none.

    heading           that direction on the pitch, in degrees
    ball_vx, ball_vy  the ball's velocity before the kick, in m/cycle
    rate, server      the kicker's `kick_rate`, and the server's parameters
    """
    cos, sin = from_polar(1.0, heading)
    along, across = ball_vx * cos + ball_vy * sin, ball_vy * cos - ball_vx * sin
    spare = strongest_push(rate, server) ** 2 - across**2
    if spare < 0.0:
        return math.inf, 0.0
    return max(0.0, along - math.sqrt(spare)), min(server.ball_speed_max, along + math.sqrt(spare))
