"""One kick played out cycle by cycle, compiled. The kicker's team is on the left and attacks +x."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from soccerlab.trials.behaviour import (
    NEVER,
    Behaviour,
    ball_as_seen,
    cruising_power,
    fill_run_table,
    interception,
    notice_chance,
    reaction_delay,
    wants_ball,
)
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world import kick, motion
from soccerlab.world.geometry import capped, direction_of, from_polar, wrap_angle
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import (
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    NOBODY,
    PENALTY_AREA_LENGTH,
    PLAYERS,
    TEAM_SIZE,
    in_right_penalty_area,
    is_out,
)

OUTCOMES = ("kept", "lost", "offside", "caught", "out", "goal", "own_goal", "unreached")
KEPT, LOST, OFFSIDE, CAUGHT, OUT, GOAL, OWN_GOAL, UNREACHED = range(len(OUTCOMES))
_OPEN = -1

_RIVALRY = 3  # cycles behind his team's first at which a player no longer thinks of the ball
_GOOD_TACKLE = 0.8  # chance of success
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


class _Minds(NamedTuple):
    """Each player's state during a play-out."""

    notices_at: Ints  # cycle
    busy_until: Ints  # cycle
    whims: Floats  # (22, 3): standard normal draws for his doubt and his misreading
    arrival: Ints  # cycles from now
    cruise: Floats  # dash power
    runs: Floats  # (22, cycles): see fill_run_table


@njit(cache=True, error_model="numpy")
def simulate(
    setup: Setup, velocities: Floats, repeats: int, server: ServerParams, behaviour: Behaviour, rng: np.random.Generator
) -> tuple[Ints, Floats, Floats, Floats]:
    """Outcome, first player and cycles (kicks, repeats, 3); the ball's end (kicks, repeats, 2); and the
    ball's and the players' states in the last play-out, cycle by cycle."""
    results = np.empty((len(velocities), repeats, 3), np.int64)
    ends = np.empty((len(velocities), repeats, 2))
    balls, crowds = np.empty((LONGEST_TRIAL + 1, 4)), np.empty((LONGEST_TRIAL + 1, PLAYERS, 5))
    minds = _Minds(
        np.empty(PLAYERS, np.int64),
        np.empty(PLAYERS, np.int64),
        np.empty((PLAYERS, 3)),
        np.zeros(PLAYERS, np.int64),
        np.empty(PLAYERS),
        np.empty((PLAYERS, LONGEST_TRIAL + 1)),
    )
    for index in range(4):
        balls[0, index] = setup.ball[index]
    _copy_players(setup.players, crowds[0])
    alertness = np.empty(PLAYERS)
    for player in range(PLAYERS):
        kind = setup.kinds[player]
        alertness[player] = notice_chance(setup.players[player], setup.ball, player < TEAM_SIZE, behaviour)
        fill_run_table(minds.runs[player], kind, server)
        share = behaviour.attackers_carry_on if player < TEAM_SIZE else behaviour.defenders_carry_on
        minds.cruise[player] = cruising_power(setup.players[player], share, kind, server)

    for row in range(len(velocities)):
        for repeat in range(repeats):
            for player in range(PLAYERS):
                minds.notices_at[player] = reaction_delay(alertness[player], behaviour, rng)
                minds.busy_until[player] = 0
                for index in range(3):
                    minds.whims[player, index] = rng.standard_normal()
            presser = setup.nearest_defender if rng.random() < behaviour.pressing else NOBODY
            push_x, push_y = _kick_push(setup, velocities[row, 0], velocities[row, 1], server, rng)
            outcome, first, cycle = _OPEN, NOBODY, 0
            while outcome == _OPEN:
                _copy_players(crowds[cycle], crowds[cycle + 1])
                ball, players = balls[cycle], crowds[cycle + 1]
                tackle_x, tackle_y = _move_players(setup, minds, ball, players, cycle, presser, server, behaviour, rng)
                _move_ball(ball, balls[cycle + 1], push_x + tackle_x, push_y + tackle_y, server, rng)
                push_x, push_y, cycle = 0.0, 0.0, cycle + 1
                _collide(setup, balls[cycle], players, server)
                outcome, first = _referee(setup, ball, balls[cycle], players, server, rng)
                if outcome == _OPEN and cycle == LONGEST_TRIAL:
                    outcome = UNREACHED
            results[row, repeat, 0], results[row, repeat, 1], results[row, repeat, 2] = outcome, first, cycle
            ends[row, repeat, 0], ends[row, repeat, 1] = balls[cycle, 0], balls[cycle, 1]
    return results, ends, balls, crowds


@njit(cache=True, error_model="numpy")
def _copy_players(source: Floats, target: Floats) -> None:
    # A slice assignment would double the time to compile.
    for player in range(PLAYERS):
        for index in range(5):
            target[player, index] = source[player, index]


@njit(cache=True, error_model="numpy")
def _kick_push(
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


@njit(cache=True, error_model="numpy")
def _move_players(
    setup: Setup,
    minds: _Minds,
    ball: Floats,
    players: Floats,
    cycle: int,
    presser: int,
    server: ServerParams,
    behaviour: Behaviour,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Let everybody choose a command and carry it out. Returns what tackles add to the ball's acceleration."""
    if cycle:
        _race(setup, minds, ball, players, cycle, server)
    tackle_x = tackle_y = 0.0
    for index in range(PLAYERS):
        if not setup.active[index]:
            continue
        player, kind, attacking = players[index], setup.kinds[index], index < TEAM_SIZE
        turn, power, direction = 0.0, minds.cruise[index], 0.0
        chasing, seen = False, (setup.ball[0], setup.ball[1], 0.0, 0.0)
        if index == setup.kicker or cycle < minds.busy_until[index]:
            power = 0.0
        elif cycle < minds.notices_at[index]:
            chasing = index == presser
        elif minds.arrival[index] < NEVER:
            teammates, opponents = _rivals(minds.arrival, index)
            if (
                not attacking
                and opponents < min(teammates, minds.arrival[index])
                and _tackles(player, ball, server, behaviour, rng)
            ):
                minds.busy_until[index] = cycle + 1 + int(server.tackle_cycles)
                push_x, push_y = _tackle_push(player, ball, kind, server, rng)
                tackle_x, tackle_y, power = tackle_x + push_x, tackle_y + push_y, 0.0
            else:
                chasing = wants_ball(minds.arrival[index], minds.whims[index, 0], teammates, opponents, behaviour)
                seen = ball_as_seen(
                    ball, minds.whims[index, 1], minds.whims[index, 2], cycle - minds.notices_at[index], behaviour
                )
        if chasing:
            margin = behaviour.attackers_margin if attacking else behaviour.defenders_margin
            reach = max(kick.kickable_radius(kind, server) - margin, kind.player_size)
            _, _, turn, power, direction = interception(
                player, seen, reach, LONGEST_TRIAL, minds.runs[index], kind, server
            )
        _move_player(player, turn, power, direction, kind, server, rng)
    return tackle_x, tackle_y


@njit(cache=True, error_model="numpy")
def _race(setup: Setup, minds: _Minds, ball: Floats, players: Floats, cycle: int, server: ServerParams) -> None:
    """Note how soon each player can be at the ball; NEVER for those far behind their team's first."""
    rolling = (ball[0], ball[1], ball[2], ball[3])
    for team in (0, TEAM_SIZE):
        # Last cycle's first goes first: his time cuts the search of the others short.
        favourite = team
        for index in range(team, team + TEAM_SIZE):
            if minds.arrival[index] < minds.arrival[favourite]:
                favourite = index
        soonest = LONGEST_TRIAL
        for place in range(TEAM_SIZE):
            index = team + (favourite + place) % TEAM_SIZE
            arrival = NEVER
            if setup.active[index] and cycle >= minds.busy_until[index]:
                kind = setup.kinds[index]
                reach, limit = kick.kickable_radius(kind, server), min(soonest + _RIVALRY, LONGEST_TRIAL)
                arrival, x, _, _, _ = interception(
                    players[index], rolling, reach, limit, minds.runs[index], kind, server
                )
                if setup.keepers[index] and (x if team else -x) < HALF_LENGTH - PENALTY_AREA_LENGTH:
                    arrival = NEVER
            minds.arrival[index], soonest = arrival, min(soonest, arrival)
        for index in range(team, team + TEAM_SIZE):
            if minds.arrival[index] > soonest + _RIVALRY:
                minds.arrival[index] = NEVER


@njit(cache=True, error_model="numpy")
def _rivals(arrivals: Ints, player: int) -> tuple[int, int]:
    """The soonest arrival among a player's team-mates, and among his opponents."""
    teammates = opponents = NEVER
    for other in range(PLAYERS):
        if (other < TEAM_SIZE) != (player < TEAM_SIZE):
            opponents = min(opponents, arrivals[other])
        elif other != player:
            teammates = min(teammates, arrivals[other])
    return teammates, opponents


@njit(cache=True, error_model="numpy")
def _tackles(
    player: Floats, ball: Floats, server: ServerParams, behaviour: Behaviour, rng: np.random.Generator
) -> bool:
    dx, dy = ball[0] - player[0], ball[1] - player[1]
    return (
        dx * dx + dy * dy < server.tackle_dist**2
        and motion.tackle_probability(dx, dy, player[4], server) >= _GOOD_TACKLE
        and rng.random() < behaviour.tackling
    )


@njit(cache=True, error_model="numpy")
def _tackle_push(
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


@njit(cache=True, error_model="numpy")
def _move_player(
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


@njit(cache=True, error_model="numpy")
def _move_ball(
    before: Floats, after: Floats, push_x: float, push_y: float, server: ServerParams, rng: np.random.Generator
) -> None:
    step_x, step_y = motion.next_step(
        before[2], before[3], push_x, push_y, server.ball_accel_max, server.ball_speed_max
    )
    _take_step(before, after, step_x, step_y, server.ball_rand, server.ball_decay, rng)


@njit(cache=True, error_model="numpy")
def _take_step(
    before: Floats, after: Floats, step_x: float, step_y: float, rand: float, decay: float, rng: np.random.Generator
) -> None:
    noise_x, noise_y = motion.noise(rand * math.sqrt(step_x * step_x + step_y * step_y), rng.random(), rng.random())
    after[0], after[1], after[2], after[3] = motion.advance(
        before[0], before[1], step_x + noise_x, step_y + noise_y, decay
    )


@njit(cache=True, error_model="numpy")
def _collide(setup: Setup, ball: Floats, players: Floats, server: ServerParams) -> None:
    # Only the kicker can be hit by the ball: anybody else would have had it within reach first.
    _bounce(ball, players[setup.kicker], server.ball_size + setup.kinds[setup.kicker].player_size)
    for one in range(PLAYERS):
        for other in range(one):
            contact = setup.kinds[one].player_size + setup.kinds[other].player_size
            if abs(players[one, 0] - players[other, 0]) < contact and setup.active[one] and setup.active[other]:
                _bounce(players[one], players[other], contact)


@njit(cache=True, error_model="numpy")
def _bounce(one: Floats, other: Floats, contact: float) -> None:
    push_x, push_y = motion.collision_push(one[0] - other[0], one[1] - other[1], contact)
    if push_x or push_y:
        one[0], one[1], other[0], other[1] = one[0] + push_x, one[1] + push_y, other[0] - push_x, other[1] - push_y
        for index in range(2, 4):
            one[index] *= motion.COLLISION_REBOUND
            other[index] *= motion.COLLISION_REBOUND


@njit(cache=True, error_model="numpy")
def _referee(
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
        return _OPEN, NOBODY
    return (OFFSIDE if setup.offside[receiver] else KEPT), receiver
