"""How ball and players move. Metres, cycles and degrees; the `jitable` functions also work in compiled code.

A logged velocity is already decayed: it is the next displacement, before noise and acceleration.
"""

import math
from typing import Any

import numpy as np

from soccerlab.compiler import jitable
from soccerlab.world.geometry import capped, from_polar, in_body_frame, wrap_angle
from soccerlab.world.numeric import Floats, Real
from soccerlab.world.physics import PlayerType, ServerParams
from soccerlab.world.pitch import HALF_LENGTH

COLLISION_REBOUND = -0.1  # factor on the velocity of whatever collides
FOULED_CYCLES = 5  # for which a fouled player lies on the ground
_FOUL_EXPONENT = 10.0


@jitable
def next_step(vx: float, vy: float, ax: float, ay: float, accel_max: float, speed_max: float) -> tuple[float, float]:
    """This cycle's displacement before noise. The server caps the speed only in a cycle with acceleration."""
    if ax == 0.0 and ay == 0.0:
        return vx, vy
    ax, ay = capped(ax, ay, accel_max)
    return capped(vx + ax, vy + ay, speed_max)


@jitable
def noise(limit: float, length_draw: float, direction_draw: float) -> tuple[float, float]:
    """The server's noise from two uniform draws in [0, 1). Its length, not its area, is uniform."""
    return from_polar(limit * length_draw, 360.0 * direction_draw)


@jitable
def advance(x: float, y: float, step_x: float, step_y: float, decay: float) -> tuple[float, float, float, float]:
    """Position and velocity, as they would be logged, after a step."""
    return x + step_x, y + step_y, decay * step_x, decay * step_y


@jitable
def roll_distance(first_step: Real, cycles: Real | float, decay: float) -> Real:
    """The metres that a free ball or a coasting player covers.

    first_step  in m/cycle
    cycles      for how long; `inf` is until it rests
    decay       the share of its speed that it keeps from one cycle to the next

    >>> round(roll_distance(3.0, float("inf"), 0.94), 1)
    50.0
    """
    return first_step * (1.0 - decay**cycles) / (1.0 - decay)


@jitable
def first_step_for(distance: Real, cycles: Real | float, decay: float) -> Real:
    """The first step that covers a `distance` in so many `cycles`; with infinite cycles, the one that stops there.

    `decay` is the share of its speed that the ball keeps from one cycle to the next.
    """
    return distance * (1.0 - decay) / (1.0 - decay**cycles)


@jitable
def rolls_into_goal(x: float, y: float, vx: Real, vy: Real, steps: float, half_width: float) -> Any:
    """Whether a ball that rolls for so many of its first `steps` ends behind the right goal line, and crosses it within
    `half_width` metres of the middle."""
    return (x + vx * steps >= HALF_LENGTH) & (np.abs(y * vx + vy * (HALF_LENGTH - x)) < half_width * vx)


@jitable
def dash_direction(direction: float, server: ServerParams) -> float:
    """The direction, from his body, in which a player who asks for this one really dashes."""
    step = server.dash_angle_step
    return step * math.floor(direction / step + 0.5) if step > 0.0 else direction


@jitable
def sidestep_rate(server: ServerParams) -> float:
    """The share of his forward speed that a player makes in any direction without turning."""
    step = min(server.dash_angle_step, 180.0)
    # Between two directions that the server allows, he has to zigzag.
    return server.side_dash_rate * (math.cos(math.radians(step / 2.0)) if step > 1.0 else 1.0)


@jitable
def dash_acceleration(power: float, direction: float, kind: PlayerType, server: ServerParams) -> float:
    """The acceleration of a rested player's dash, along `direction` from his body."""
    off = abs(wrap_angle(direction))
    if off <= 90.0:
        rate = 1.0 + (server.side_dash_rate - 1.0) * off / 90.0
    else:
        rate = server.side_dash_rate + (server.back_dash_rate - server.side_dash_rate) * (off - 90.0) / 90.0
    return kind.effort_max * min(max(power, 0.0), server.max_dash_power) * kind.dash_power_rate * rate


@jitable
def top_speed(kind: PlayerType, server: ServerParams) -> float:
    """The step, in m/cycle, at which a rested player of the type `kind` settles, dashing straight on this `server`."""
    push = min(dash_acceleration(server.max_dash_power, 0.0, kind, server), server.player_accel_max)
    return min(push / (1.0 - kind.player_decay), kind.player_speed_max)


@jitable
def running_step(last_step: float, push: float, decay: float, top: float) -> float:
    """The next step of a player who keeps dashing one way with the acceleration `push`, up to his `top_speed`."""
    return min(last_step * decay + push, top)


def run_distances(cycles: int, kind: PlayerType, server: ServerParams) -> Floats:
    """(cycles + 1,): how far 0, 1, 2, ... full dashes straight ahead take a rested player who starts from rest.

    `kind` is his player type, and `server` holds the server's parameters.
    """
    push = min(dash_acceleration(server.max_dash_power, 0.0, kind, server), server.player_accel_max)
    steps = roll_distance(np.array(push), np.arange(cycles + 1.0), kind.player_decay)
    return np.minimum(steps, top_speed(kind, server)).cumsum()


@jitable
def turn_angle(moment: float, speed: float, kind: PlayerType) -> float:
    """The degrees by which `(turn moment)` rotates a player of the type `kind` at a logged `speed`, before noise."""
    return min(max(moment, -180.0), 180.0) / (1.0 + kind.inertia_moment * speed)


@jitable
def tackle_probability(ball_dx: float, ball_dy: float, body: float, server: ServerParams) -> float:
    """The chance that a tackle wins the ball.

    ball_dx, ball_dy  metres from the player to the ball
    body              his direction, in degrees
    server            the server's parameters
    """
    return _reaches_ball(ball_dx, ball_dy, body, server.tackle_exponent, server)


@jitable
def foul_probability(ball_dx: float, ball_dy: float, body: float, server: ServerParams) -> float:
    """The same for a deliberate foul on an opponent who can kick."""
    return _reaches_ball(ball_dx, ball_dy, body, _FOUL_EXPONENT, server)


@jitable
def _reaches_ball(ball_dx: float, ball_dy: float, body: float, exponent: float, server: ServerParams) -> float:
    ahead, aside = in_body_frame(ball_dx, ball_dy, body)
    if ahead <= 0.0 or ahead >= server.tackle_dist or abs(aside) >= server.tackle_width:
        return 0.0
    miss = (ahead / server.tackle_dist) ** exponent + (abs(aside) / server.tackle_width) ** exponent
    return max(0.0, 1.0 - miss)


@jitable
def tackle_push(aim: Real, ball_off: float, server: ServerParams) -> Real:
    """What a tackle adds to the ball's velocity, by how many degrees its aim and the ball are off the body."""
    return server.ball_accel_max * (1.0 - aim / 180.0) * (1.0 - ball_off / 360.0)


@jitable
def catch_radii(kind: PlayerType, server: ServerParams) -> tuple[float, float]:
    """How far a goalkeeper catches for sure, and at all: to the corners of his two catch rectangles."""
    half_width = server.catchable_area_w / 2.0
    sure = server.catchable_area_l * (2.0 - kind.catchable_area_l_stretch)
    farthest = server.catchable_area_l * kind.catchable_area_l_stretch
    return (sure**2 + half_width**2) ** 0.5, (farthest**2 + half_width**2) ** 0.5


@jitable
def collision_push(dx: float, dy: float, contact_distance: float) -> tuple[float, float]:
    """How far an object at this offset from another is pushed; the other goes as far the opposite way."""
    distance = (dx * dx + dy * dy) ** 0.5
    if distance >= contact_distance:
        return 0.0, 0.0
    if distance == 0.0:
        return contact_distance / 2.0, 0.0
    share = (contact_distance - distance) / (2.0 * distance)
    return dx * share, dy * share
