"""How soon the judge's players can be at a rolling ball, and with which command.

Nothing here is shared with a planner, so that the judge does not inherit a planner's mistakes.
"""

import math

from soccerlab.compiler import kernel
from soccerlab.trials.judge.state import NEVER, SIDESTEP_ANGLE, Record, Records
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.motion import dash_acceleration, running_step, top_speed, turn_angle
from soccerlab.world.pitch import HALF_LENGTH, PENALTY_AREA_LENGTH, TEAM_SIZE

Rolling = tuple[float, float, float, float]  # a ball's x y vx vy

_RIVALRY = 3  # cycles behind his team's first at which a player no longer thinks of the ball
_STRAIGHT_ENOUGH = 12.0  # degrees off his line at which a runner does not bother to turn
_STRAIGHT_SINE = math.sin(math.radians(_STRAIGHT_ENOUGH))
_LONGEST_SIDESTEP = 5  # cycles; for longer runs, players turn
_MOST_TURNS = 5


@kernel(fastmath=True)
def fill_run_tables(player: Record, game: Record) -> None:
    player.dash, fastest = dash_acceleration(game.max_dash_power, 0.0, player.kind, game), top_speed(player.kind, game)
    step = player.runs[0] = player.coasts[0] = 0.0
    for cycles in range(1, LONGEST_TRIAL + 1):
        step = running_step(step, player.dash, player.kind.player_decay, fastest)
        player.runs[cycles] = player.runs[cycles - 1] + step
        player.coasts[cycles] = player.coasts[cycles - 1] * player.kind.player_decay + 1.0


@kernel(fastmath=True, inline=True)
def race(team: Record, players: Records, offset: int, ball: Record, game: Record) -> None:
    """Note how soon each player of a team, from `offset` on, can be at the ball."""
    # Last cycle's first goes first: his time cuts the search of the others short.
    favourite, speed = team.first, math.sqrt(ball.vx**2 + ball.vy**2)
    rolling = (ball.x, ball.y, ball.vx, ball.vy)
    soonest = second = NEVER
    for place in range(TEAM_SIZE):
        index = offset + place
        index = favourite if place == 0 else offset if index == favourite else index
        player, limit = players[index], min(soonest + _RIVALRY, LONGEST_TRIAL)
        player.arrival = NEVER
        earliest = 1 if ball.disturbed else max(player.not_before - ball.cycle, 1)
        if earliest > limit or not player.active or ball.cycle < player.busy_until:
            player.not_before = ball.cycle + earliest
            continue
        arrival, _, _, _ = interception(player, rolling, player.reach, earliest, limit, game)
        if arrival == NEVER:
            dx, dy = _offset(player, rolling, limit, game)
            short = math.sqrt(dx * dx + dy * dy) - player.reach - player.runs[limit]
            closing = player.kind.player_speed_max + speed * (1.0 - game.rolls[limit] * (1.0 - game.ball_decay))
            player.not_before = ball.cycle + limit + int(min(max(short / closing, 0.0), NEVER))
            continue
        player.not_before = 0
        towards_home = (ball.x + ball.vx * game.rolls[arrival]) * (-1.0 if player.attacking else 1.0)
        if player.stays_home and towards_home < HALF_LENGTH - PENALTY_AREA_LENGTH:
            continue
        player.arrival, second = arrival, min(second, max(soonest, arrival))
        if arrival < soonest:
            soonest, team.first = arrival, index
    team.soonest, team.second_soonest = soonest, second


@kernel(fastmath=True)
def in_the_race(player: Record, team: Record) -> bool:
    return player.arrival <= min(team.soonest + _RIVALRY, LONGEST_TRIAL)


@kernel(fastmath=True)
def _offset(player: Record, ball: Rolling, cycles: int, game: Record) -> tuple[float, float]:
    """From where he coasts to in so many cycles, to where the ball rolls."""
    roll, coast = game.rolls[cycles], player.coasts[cycles]
    x, y, vx, vy = ball
    return x - player.x + vx * roll - player.vx * coast, y - player.y + vy * roll - player.vy * coast


@kernel(fastmath=True)
def interception(
    player: Record, ball: Rolling, reach: float, earliest: int, limit: int, game: Record
) -> tuple[int, float, float, float]:
    """The soonest that a player gets within `reach` of a rolling ball, and his first command.

    Returns the cycles (NEVER beyond `limit`), and the command as a turn, or as a dash's power and direction.
    """
    for cycles in range(earliest, limit + 1):
        dx, dy = _offset(player, ball, cycles, game)
        squared, run = dx * dx + dy * dy, player.runs[cycles]
        # A ball that he cannot reach in time, he follows to where it will be at the end.
        if squared > (reach + run) ** 2 and cycles < LONGEST_TRIAL:
            continue
        distance = math.sqrt(squared)
        ahead, aside = dx * player.face_x + dy * player.face_y, dy * player.face_x - dx * player.face_y
        if distance > reach and ahead > 0.0 and abs(aside) <= max(reach, _STRAIGHT_SINE * distance):
            return cycles, 0.0, game.max_dash_power, 0.0
        off, gap = bearing(ahead, aside), distance - reach
        if gap <= 0.0:
            return cycles, 0.0, game.max_dash_power * distance / (reach + run), off
        if cycles <= _LONGEST_SIDESTEP and gap <= run * game.sidesteps[int(abs(off) / SIDESTEP_ANGLE + 0.5)]:
            return cycles, 0.0, game.max_dash_power, off
        turns = _turns_needed(player, abs(off) - max(_STRAIGHT_ENOUGH, math.degrees(reach / distance)))
        if gap <= player.runs[max(cycles - turns, 0)] or cycles == LONGEST_TRIAL:
            return cycles, off, 0.0, 0.0
    return NEVER, 0.0, 0.0, 0.0


@kernel(fastmath=True)
def bearing(ahead: float, aside: float) -> float:
    """The direction of an offset from the body, to a quarter of a degree: finer than a player sees, and far
    faster than an arctangent."""
    share = min(abs(ahead), abs(aside)) / (max(abs(ahead), abs(aside)) + 1e-12)
    angle = share * (45.0 + 15.64 * (1.0 - share))
    angle = 90.0 - angle if abs(aside) > abs(ahead) else angle
    angle = 180.0 - angle if ahead < 0.0 else angle
    return -angle if aside < 0.0 else angle


@kernel(fastmath=True)
def _turns_needed(player: Record, angle: float) -> int:
    speed = math.sqrt(player.vx**2 + player.vy**2)
    turns = 0
    while turns == 0 or (angle > 0.0 and turns < _MOST_TURNS):
        angle -= turn_angle(180.0, speed, player.kind)
        speed *= player.kind.player_decay
        turns += 1
    return turns
