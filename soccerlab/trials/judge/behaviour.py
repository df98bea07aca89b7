"""How the judge's players decide: when they notice a kick, who runs for it, and with which command.

Nothing here is shared with a planner, so that the judge does not inherit a planner's mistakes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.geometry import direction_of, in_body_frame, wrap_angle
from soccerlab.world.motion import dash_acceleration, tackle_probability, top_speed, turn_angle
from soccerlab.world.numeric import Floats, Ints, unmanaged
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE

NEVER = 1000  # cycles
_DISTRACTED_ALERTNESS = 0.15  # share of his chance to notice that a distracted player keeps
_MISREADING_FADE = 0.6  # share of a misreading that is left after another look
_GOOD_TACKLE = 0.8  # chance of success
_AT_HAND = 3  # cycles from the ball within which everybody goes for it
_STRAIGHT_ENOUGH = 12.0  # degrees off his line at which a runner does not bother to turn
_LONGEST_SIDESTEP = 5  # cycles; for longer runs, players turn


class Behaviour(NamedTuple):
    """The judge's constants. The defaults are those that scripts/fit_judge.py finds."""

    attackers_notice: float = 0.87  # chance per cycle of noticing a kick that is close by and in front
    defenders_notice: float = 0.95
    notice_behind: float = 0.72  # share of that chance left with the ball straight behind
    notice_range: float = 103.8  # m at which the chance has fallen to 1/e
    distraction: float = 0.17  # chance that a player's mind is elsewhere, so that he notices far later
    misreading: float = 0.16  # deviation of the ball's velocity as first seen, as a share of its speed
    attackers_margin: float = 0.23  # m by which a runner wants the ball inside his reach
    defenders_margin: float = 0.11
    doubt: float = 1.93  # cycles: deviation of a player's idea of his own lead over the others
    eagerness: float = 1.01  # cycles behind a team-mate at which a player still runs
    give_up: float = 4.29  # cycles behind the other team at which a player does not run
    attackers_carry_on: float = 0.15  # share of his forward speed that a player not after the ball keeps up
    defenders_carry_on: float = 0.82
    pressing: float = 0.42  # chance that the nearest defender is closing in on the kicker
    tackling: float = 0.78  # chance per cycle of trying a good tackle on a ball that is otherwise lost


@unmanaged
def notice_chance(player: Floats, ball: Floats, attacking: bool, behaviour: Behaviour) -> float:
    dx, dy = ball[0] - player[0], ball[1] - player[1]
    distance = math.sqrt(dx * dx + dy * dy)
    ahead, _ = in_body_frame(dx, dy, player[4])
    behind = max(0.0, -ahead / distance) if distance else 0.0
    alertness = behaviour.attackers_notice if attacking else behaviour.defenders_notice
    return alertness * (1.0 - behind * (1.0 - behaviour.notice_behind)) * math.exp(-distance / behaviour.notice_range)


@unmanaged
def reaction_delay(chance: float, behaviour: Behaviour, rng: np.random.Generator) -> int:
    """The first cycle in which a player acts on the kick, which is in cycle 0."""
    if rng.random() < behaviour.distraction:
        chance *= _DISTRACTED_ALERTNESS
    cycle = 1
    while cycle <= LONGEST_TRIAL and rng.random() >= chance:
        cycle += 1
    return cycle


@unmanaged
def wants_ball(player: int, arrivals: Ints, whim: float, behaviour: Behaviour) -> bool:
    """Whether a player runs, given how soon everybody can be at the ball."""
    teammates, opponents = _rivals(arrivals, player)
    hope = arrivals[player] + behaviour.doubt * whim
    return arrivals[player] <= _AT_HAND or (
        hope <= teammates + behaviour.eagerness and hope < opponents + behaviour.give_up
    )


@unmanaged
def tackles(
    index: int,
    player: Floats,
    ball: Floats,
    arrivals: Ints,
    server: ServerParams,
    behaviour: Behaviour,
    rng: np.random.Generator,
) -> bool:
    dx, dy = ball[0] - player[0], ball[1] - player[1]
    if dx * dx + dy * dy >= server.tackle_dist**2 or tackle_probability(dx, dy, player[4], server) < _GOOD_TACKLE:
        return False
    teammates, opponents = _rivals(arrivals, index)
    return opponents < min(teammates, arrivals[index]) and rng.random() < behaviour.tackling


@unmanaged
def _rivals(arrivals: Ints, player: int) -> tuple[int, int]:
    """The soonest arrival among a player's team-mates, and among his opponents."""
    teammates = opponents = NEVER
    for other in range(PLAYERS):
        if (other < TEAM_SIZE) != (player < TEAM_SIZE):
            opponents = min(opponents, arrivals[other])
        elif other != player:
            teammates = min(teammates, arrivals[other])
    return teammates, opponents


@unmanaged
def ball_as_seen(
    ball: Floats, whim_x: float, whim_y: float, looks: int, behaviour: Behaviour
) -> tuple[float, float, float, float]:
    error = behaviour.misreading * _MISREADING_FADE**looks * math.sqrt(ball[2] ** 2 + ball[3] ** 2)
    return ball[0], ball[1], ball[2] + error * whim_x, ball[3] + error * whim_y


@unmanaged
def fill_run_table(runs: Floats, kind: Any, server: ServerParams) -> None:
    """Set `runs[n]` to the distance that n full dashes add to a player's coasting."""
    push, fastest = dash_acceleration(server.maxpower, 0.0, kind, server), top_speed(kind, server)
    step = runs[0] = 0.0
    for dashes in range(1, len(runs)):
        step = min(step * kind.player_decay + push, fastest)
        runs[dashes] = runs[dashes - 1] + step


@unmanaged
def interception(
    player: Floats,
    ball: tuple[float, float, float, float],
    reach: float,
    limit: int,
    runs: Floats,
    kind: Any,
    server: ServerParams,
) -> tuple[int, float, float, float, float]:
    """The soonest that a player gets within `reach` of a rolling ball, and his first command for it.

    Returns the cycles (NEVER beyond `limit`), the ball's x then, and the command as a turn, or as a dash's
    power and direction.
    """
    ball_x, ball_y, ball_vx, ball_vy = ball
    x, y, vx, vy = player[0], player[1], player[2], player[3]
    for cycles in range(1, limit + 1):
        ball_x, ball_y, x, y = ball_x + ball_vx, ball_y + ball_vy, x + vx, y + vy
        ball_vx, ball_vy = ball_vx * server.ball_decay, ball_vy * server.ball_decay
        vx, vy = vx * kind.player_decay, vy * kind.player_decay
        squared = (ball_x - x) ** 2 + (ball_y - y) ** 2
        if squared > (reach + runs[cycles]) ** 2 and cycles < len(runs) - 1:
            continue
        distance = math.sqrt(squared)
        off = wrap_angle(direction_of(ball_x - x, ball_y - y) - player[4])
        if distance <= reach:
            return cycles, ball_x, 0.0, server.maxpower * distance / (reach + runs[cycles]), off
        gap = distance - reach
        turns = _turns_needed(player, abs(off), math.degrees(math.asin(reach / distance)), kind)
        sideways = dash_acceleration(1.0, off, kind, server) / dash_acceleration(1.0, 0.0, kind, server)
        if cycles <= _LONGEST_SIDESTEP and gap <= sideways * runs[cycles]:
            return cycles, ball_x, 0.0, server.maxpower, off
        # A ball that he cannot reach in time, he follows to where it will be at the end.
        if gap <= runs[max(cycles - turns, 0)] or cycles == len(runs) - 1:
            if turns:
                return cycles, ball_x, off, 0.0, 0.0
            return cycles, ball_x, 0.0, server.maxpower, 0.0
    return NEVER, ball_x, 0.0, 0.0, 0.0


@unmanaged
def _turns_needed(player: Floats, off: float, half_target: float, kind: Any) -> int:
    speed = math.sqrt(player[2] ** 2 + player[3] ** 2)
    turns = 0
    while off > max(_STRAIGHT_ENOUGH, half_target) and turns < NEVER:
        off -= turn_angle(180.0, speed, kind)
        speed *= kind.player_decay
        turns += 1
    return turns


@unmanaged
def cruising_power(player: Floats, share: float, kind: Any, server: ServerParams) -> float:
    """The dash power that keeps up a share of a player's present forward speed."""
    forward, _ = in_body_frame(player[2], player[3], player[4])
    lost_each_cycle = forward * (1.0 - kind.player_decay) / max(kind.player_decay, 1e-9)
    return min(max(share * lost_each_cycle / dash_acceleration(1.0, 0.0, kind, server), 0.0), server.maxpower)
