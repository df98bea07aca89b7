"""The judge's physics and referee, compiled: what commands do, with the server's noise, and who has the ball."""

import math
from typing import Any, NamedTuple

import numpy as np

from soccerlab.world import kick, motion
from soccerlab.world.geometry import capped, direction_of, from_polar, wrap_angle
from soccerlab.world.numeric import Bools, Floats, unmanaged
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import (
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    NOBODY,
    PLAYERS,
    TEAM_SIZE,
    in_right_penalty_area,
    is_out,
)

OUTCOMES = ("kept", "lost", "offside", "caught", "out", "goal", "own_goal", "unreached")
KEPT, LOST, OFFSIDE, CAUGHT, OUT, GOAL, OWN_GOAL, UNREACHED = range(len(OUTCOMES))
OPEN = -1
_CATCH_ANGLE = 112.0  # degrees from the body: 90 for the command, and the rest for the area's corner


class Setup(NamedTuple):
    """A scene as compiled code takes it."""

    ball: Floats
    players: Floats
    kinds: Any  # (22,) records with the fields of PlayerType
    active: Bools
    keepers: Bools
    offside: Bools
    kicker: int
    nearest_defender: int  # among the outfield players; NOBODY if there is none


@unmanaged
def kick_push(
    setup: Setup, step_x: float, step_y: float, server: ServerParams, rng: np.random.Generator
) -> tuple[float, float]:
    ball, player, kind = setup.ball, setup.players[setup.kicker], setup.kinds[setup.kicker]
    dx, dy = ball[0] - player[0], ball[1] - player[1]
    rate = kick.kick_rate(dx, dy, player[4], kind, server)
    push_x, push_y = capped(step_x - ball[2], step_y - ball[3], server.maxpower * rate)
    handicap = kick.kick_handicap(dx, dy, player[4], kind, server)
    limit = kick.kick_noise_limit(
        math.hypot(push_x, push_y) / rate, handicap, math.hypot(ball[2], ball[3]), kind, server
    )
    noise_x, noise_y = motion.noise(limit, rng.random(), rng.random())
    return push_x + noise_x, push_y + noise_y


@unmanaged
def tackle_push(
    player: Floats, ball: Floats, kind: Any, server: ServerParams, rng: np.random.Generator
) -> tuple[float, float]:
    """A defender's tackle, aimed up the pitch as far as a right angle from his body allows."""
    dx, dy = ball[0] - player[0], ball[1] - player[1]
    chance = motion.tackle_probability(dx, dy, player[4], server)
    if rng.random() >= chance:
        return 0.0, 0.0
    aim = min(max(wrap_angle(180.0 - player[4]), -90.0), 90.0)
    off = abs(wrap_angle(direction_of(dx, dy) - player[4]))
    push_x, push_y = from_polar(
        server.ball_accel_max * (1.0 - abs(aim) / 180.0) * (1.0 - 0.5 * off / 180.0), player[4] + aim
    )
    haste = math.hypot(ball[2], ball[3]) / (server.ball_speed_max * server.ball_decay)
    noise_x, noise_y = motion.noise(kind.kick_rand * (2.0 + chance + haste), rng.random(), rng.random())
    return push_x + noise_x, push_y + noise_y


@unmanaged
def move_player(
    player: Floats,
    turn: float,
    power: float,
    direction: float,
    kind: Any,
    server: ServerParams,
    rng: np.random.Generator,
) -> None:
    push_x = push_y = 0.0
    if turn:
        most = motion.turn_angle(180.0, math.hypot(player[2], player[3]), kind)
        error = server.player_rand * (2.0 * rng.random() - 1.0)
        player[4] = wrap_angle(player[4] + min(max(turn, -most), most) * (1.0 + error))
    elif power:
        push_x, push_y = from_polar(motion.dash_acceleration(power, direction, kind, server), player[4] + direction)
    step_x, step_y = motion.next_step(
        player[2], player[3], push_x, push_y, server.player_accel_max, kind.player_speed_max
    )
    _take_step(player, player, step_x, step_y, server.player_rand, kind.player_decay, rng)


@unmanaged
def move_ball(
    before: Floats, after: Floats, push_x: float, push_y: float, server: ServerParams, rng: np.random.Generator
) -> None:
    step_x, step_y = motion.next_step(
        before[2], before[3], push_x, push_y, server.ball_accel_max, server.ball_speed_max
    )
    _take_step(before, after, step_x, step_y, server.ball_rand, server.ball_decay, rng)


@unmanaged
def _take_step(
    before: Floats, after: Floats, step_x: float, step_y: float, rand: float, decay: float, rng: np.random.Generator
) -> None:
    noise_x, noise_y = motion.noise(rand * math.sqrt(step_x * step_x + step_y * step_y), rng.random(), rng.random())
    after[0], after[1], after[2], after[3] = motion.advance(
        before[0], before[1], step_x + noise_x, step_y + noise_y, decay
    )


@unmanaged
def collide(setup: Setup, ball: Floats, players: Floats, server: ServerParams) -> None:
    # Only the kicker can be hit by the ball: anybody else would have had it within reach first.
    _bounce(ball, players[setup.kicker], server.ball_size + setup.kinds[setup.kicker].player_size)
    for one in range(PLAYERS):
        for other in range(one):
            contact = setup.kinds[one].player_size + setup.kinds[other].player_size
            if abs(players[one, 0] - players[other, 0]) < contact and setup.active[one] and setup.active[other]:
                _bounce(players[one], players[other], contact)


@unmanaged
def _bounce(one: Floats, other: Floats, contact: float) -> None:
    push_x, push_y = motion.collision_push(one[0] - other[0], one[1] - other[1], contact)
    if push_x or push_y:
        one[0], one[1], other[0], other[1] = one[0] + push_x, one[1] + push_y, other[0] - push_x, other[1] - push_y
        for index in range(2, 4):
            one[index] *= motion.COLLISION_REBOUND
            other[index] *= motion.COLLISION_REBOUND


@unmanaged
def referee(
    setup: Setup, before: Floats, ball: Floats, players: Floats, server: ServerParams, rng: np.random.Generator
) -> tuple[int, int]:
    """The outcome, and who has the ball."""
    if is_out(ball[0], ball[1], server.ball_size):
        line = HALF_LENGTH + server.ball_size
        if abs(before[0]) <= line < abs(ball[0]):
            share = (line - abs(before[0])) / (abs(ball[0]) - abs(before[0]))
            if abs(before[1] + share * (ball[1] - before[1])) <= GOAL_HALF_WIDTH:
                return (GOAL if ball[0] > 0.0 else OWN_GOAL), NOBODY
        return OUT, NOBODY
    receiver, nearest = NOBODY, math.inf
    for index in range(PLAYERS):
        if index == setup.kicker or not setup.active[index]:
            continue
        dx, dy, kind = ball[0] - players[index, 0], ball[1] - players[index, 1], setup.kinds[index]
        distance = math.sqrt(dx * dx + dy * dy)
        if distance <= kick.kickable_radius(kind, server):
            if index >= TEAM_SIZE:
                return LOST, index
            if distance < nearest:
                receiver, nearest = index, distance
        elif index >= TEAM_SIZE and setup.keepers[index] and in_right_penalty_area(ball[0], ball[1]):
            sure, farthest = motion.catch_radii(kind, server)
            facing = abs(wrap_angle(direction_of(dx, dy) - players[index, 4])) <= _CATCH_ANGLE
            if receiver == NOBODY and facing and distance <= sure + (farthest - sure) * rng.random():
                return CAUGHT, index
    if receiver == NOBODY:
        return OPEN, NOBODY
    return (OFFSIDE if setup.offside[receiver] else KEPT), receiver
