"""One kick played out cycle by cycle, compiled. The kicker's team is on the left and attacks +x."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soccerlab.trials.judge.behaviour import (
    NEVER,
    Behaviour,
    ball_as_seen,
    cruising_power,
    fill_run_table,
    interception,
    notice_chance,
    reaction_delay,
    tackles,
    wants_ball,
)
from soccerlab.trials.judge.mechanics import (
    OPEN,
    UNREACHED,
    Setup,
    collide,
    kick_push,
    move_ball,
    move_player,
    referee,
    tackle_push,
)
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world import kick
from soccerlab.world.numeric import Floats, Ints, unmanaged
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import (
    HALF_LENGTH,
    NOBODY,
    PENALTY_AREA_LENGTH,
    PLAYERS,
    TEAM_SIZE,
)

_RIVALRY = 3  # cycles behind his team's first at which a player no longer thinks of the ball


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
            push_x, push_y = kick_push(setup, velocities[row, 0], velocities[row, 1], server, rng)
            outcome, first, cycle = OPEN, NOBODY, 0
            while outcome == OPEN:
                _copy_players(crowds[cycle], crowds[cycle + 1])
                ball, players = balls[cycle], crowds[cycle + 1]
                tackle_x, tackle_y = _move_players(setup, minds, ball, players, cycle, presser, server, behaviour, rng)
                move_ball(ball, balls[cycle + 1], push_x + tackle_x, push_y + tackle_y, server, rng)
                push_x, push_y, cycle = 0.0, 0.0, cycle + 1
                collide(setup, balls[cycle], players, server)
                outcome, first = referee(setup, ball, balls[cycle], players, server, rng)
                if outcome == OPEN and cycle == LONGEST_TRIAL:
                    outcome = UNREACHED
            results[row, repeat, 0], results[row, repeat, 1], results[row, repeat, 2] = outcome, first, cycle
            ends[row, repeat, 0], ends[row, repeat, 1] = balls[cycle, 0], balls[cycle, 1]
    return results, ends, balls, crowds


@unmanaged
def _copy_players(source: Floats, target: Floats) -> None:
    # A slice assignment would double the time to compile.
    for player in range(PLAYERS):
        for index in range(5):
            target[player, index] = source[player, index]


@unmanaged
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
        elif not attacking and tackles(index, player, ball, minds.arrival, server, behaviour, rng):
            minds.busy_until[index] = cycle + 1 + int(server.tackle_cycles)
            push_x, push_y = tackle_push(player, ball, kind, server, rng)
            tackle_x, tackle_y, power = tackle_x + push_x, tackle_y + push_y, 0.0
        elif minds.arrival[index] < NEVER:
            doubt, whim_x, whim_y = minds.whims[index, 0], minds.whims[index, 1], minds.whims[index, 2]
            chasing = wants_ball(index, minds.arrival, doubt, behaviour)
            seen = ball_as_seen(ball, whim_x, whim_y, cycle - minds.notices_at[index], behaviour)
        if chasing:
            margin = behaviour.attackers_margin if attacking else behaviour.defenders_margin
            reach = max(kick.kickable_radius(kind, server) - margin, kind.player_size)
            _, _, turn, power, direction = interception(
                player, seen, reach, LONGEST_TRIAL, minds.runs[index], kind, server
            )
        move_player(player, turn, power, direction, kind, server, rng)
    return tackle_x, tackle_y


@unmanaged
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
