"""Kicks played out cycle by cycle, compiled. The kicker's team is on the left and attacks +x."""

import math

import numpy as np

from soccerlab.compiler import borrowed, compiled, kernel
from soccerlab.trials.judge.behaviour import contest_kick, form_habits, move_players
from soccerlab.trials.judge.dice import draw
from soccerlab.trials.judge.mechanics import collide, kick_ball, move_ball, referee
from soccerlab.trials.judge.running import fill_run_tables, interception, race
from soccerlab.trials.judge.state import BALL, DICE, FAR, NEVER, OPEN, PLAYER, TEAM, UNREACHED, Record, Records
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.geometry import from_polar
from soccerlab.world.kick import kickable_radius
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, NOBODY, PENALTY_AREA_LENGTH, PLAYERS, TEAM_SIZE
from soccerlab.world.stamina import fitness

Work = tuple[Records, Records, Records, Records]
Paths = tuple[Floats, Floats]  # the ball's (cycles, 4) and the players' (cycles, 22, 5)


def workspace(seed: int) -> Work:
    """The ball, the players, the teams and the dice that `simulate` works on."""
    return np.zeros(1, BALL), np.zeros(PLAYERS, PLAYER), np.zeros(2, TEAM), np.array([(seed | 1,)], DICE)


@compiled(fastmath=True)
def simulate(
    games: Records,
    scene_of: Ints,
    velocities: Floats,
    behaviours: Records,
    work: Work,
    results: Records,
    paths: Paths,
) -> None:
    """Fill in `results` (kicks, repeats). Each kick has a velocity, and its scene's row in `games`.

    `paths` get the last play-out, unless they are empty.
    """
    ball, players, teams, dice, behaviour = work[0][0], borrowed(work[1]), borrowed(work[2]), work[3][0], behaviours[0]
    presser = NOBODY
    for kick in range(len(results)):
        game = games[scene_of[kick]]
        if kick == 0 or scene_of[kick] != scene_of[kick - 1]:
            presser = _seat_players(players, game, behaviour)
        for repeat in range(results.shape[1]):
            restore(players, teams, ball, game)
            push_x, push_y = velocities[kick, 0] - ball.vx, velocities[kick, 1] - ball.vy
            kick_ball(players[int(game.kicker)], ball, push_x, push_y, game, dice)
            ball.kick_strength = math.sqrt(ball.push_x**2 + ball.push_y**2)
            pressing = presser if draw(dice) < behaviour.pressing else NOBODY
            _play(players, teams, ball, pressing, game, behaviour, dice, results[kick, repeat], paths)


@kernel(fastmath=True, inline=True)
def _seat_players(players: Records, game: Record, behaviour: Record) -> int:
    """Work out what a scene's play-outs share. Returns the defender who may be closing in on the kicker."""
    presser, nearest = NOBODY, FAR
    for index in range(PLAYERS):
        player = players[index]
        seat_player(player, index, game)
        if not player.active:
            continue
        start = player.start
        form_habits(player, game, behaviour)
        squared = (start.x - game.ball.x) ** 2 + (start.y - game.ball.y) ** 2
        if squared < nearest and not (player.attacking or player.stays_home or game.restart):
            presser, nearest = index, squared
    return presser


@kernel(fastmath=True)
def seat_player(player: Record, index: int, game: Record) -> None:
    """Give a player his start and his abilities, with the effort that his stamina allows."""
    player.start, player.kind = game.players[index], game.kinds[index]
    start, player.attacking = player.start, index < TEAM_SIZE
    player.active, player.keeper = game.active[index] > 0.0, int(game.keepers) >> index & 1 == 1
    if not player.active:
        start.x, start.y, start.vx, start.vy, start.body = FAR, FAR, 0.0, 0.0, 0.0
    else:
        towards_home = -start.x if player.attacking else start.x
        player.stays_home = player.keeper and towards_home >= HALF_LENGTH - PENALTY_AREA_LENGTH
        player.kind.effort_max *= fitness(game.stamina[index])
        player.reach = kickable_radius(player.kind, game)
        player.start_face_x, player.start_face_y = from_polar(1.0, start.body)
        fill_run_tables(player, game)


@kernel(fastmath=True, inline=True)
def restore(players: Records, teams: Records, ball: Record, game: Record) -> None:
    ball.x, ball.y, ball.vx, ball.vy = game.ball.x, game.ball.y, game.ball.vx, game.ball.vy
    ball.cycle, ball.touched, ball.shielded = 0, False, game.goal_kick > 0.0
    for index in range(PLAYERS):
        player, start = players[index], players[index].start
        player.x, player.y, player.vx, player.vy, player.body = start.x, start.y, start.vx, start.vy, start.body
        player.face_x, player.face_y = player.start_face_x, player.start_face_y
        player.arrival, player.notices_at, player.busy_until = NEVER, 0, math.ceil(game.grounded[index])
    for side in range(2):
        teams[side].soonest = teams[side].second_soonest = NEVER
        teams[side].first = max(teams[side].first, side * TEAM_SIZE)


@kernel(fastmath=True, inline=True)
def _play(
    players: Records,
    teams: Records,
    ball: Record,
    presser: int,
    game: Record,
    behaviour: Record,
    dice: Record,
    result: Record,
    paths: Paths,
) -> None:
    """From the kicker's command to the cycle that decides."""
    if not game.restart:
        contest_kick(players, ball, game, behaviour, dice)
    outcome, first, kicker = OPEN, NOBODY, players[int(game.kicker)]
    kicker.busy_until = NEVER  # He stands, so his team's race is between the others.
    while outcome == OPEN:
        move_players(players, teams, ball, presser, game, behaviour, dice)
        move_ball(ball, game, dice)
        collide(players, ball, game)
        if len(paths[0]):
            _note(players, ball, paths)
        outcome, first = referee(players, ball, game, dice)
        if outcome == OPEN and ball.cycle == LONGEST_TRIAL:
            outcome = UNREACHED
        for side in range(2 if outcome == OPEN else 0):
            race(teams[side], players, side * TEAM_SIZE, ball, game)
        if outcome == OPEN and (ball.disturbed or kicker.arrival != NEVER):
            limit = min(max(teams[0].soonest, teams[1].soonest), LONGEST_TRIAL)
            kicker.arrival = interception(kicker, (ball.x, ball.y, ball.vx, ball.vy), kicker.reach, 1, limit, game)[0]
    result.outcome, result.first, result.cycles, result.end_x, result.end_y = outcome, first, ball.cycle, ball.x, ball.y


@kernel(fastmath=True, inline=True)
def _note(players: Records, ball: Record, paths: Paths) -> None:
    row = paths[0][ball.cycle]
    row[0], row[1], row[2], row[3] = ball.x, ball.y, ball.vx, ball.vy
    for index in range(PLAYERS):
        player, row = players[index], paths[1][ball.cycle, index]
        row[0], row[1], row[2], row[3], row[4] = player.x, player.y, player.vx, player.vy, player.body
