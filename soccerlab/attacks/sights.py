"""What each player of a side knows in a cycle, compiled: the truth, or what his own looks have told him.

With his own view, a player looks every other cycle, and sees a third of the pitch around him. He sweeps his neck from
side to side, unless his orders are to watch the ball or a point.
The host has no view, so the ball is as it has noticed it.
"""

import math

import numpy as np

from soccerlab.attacks.state import SWEEPS, WATCHES_BALL
from soccerlab.compiler import compiled, kernel
from soccerlab.trials.judge.calls import line_of_offside
from soccerlab.trials.judge.cycles import WIDEST_CATCH
from soccerlab.trials.judge.dice import draw
from soccerlab.trials.judge.running import interception
from soccerlab.trials.judge.state import Record, Records, record_of
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world import vision
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.motion import advance, catch_radii
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, in_right_penalty_area

# In the frame of the attack. An absent player's row is not filled in.
SIGHT = record_of(
    ["stamina", "offside_line", "catch_chance"],
    ["ball_age", "own_cycles", "mate_cycles", "opponent_cycles"],
    ["is_up", "back_pass"],
    ball=(np.float64, (4,)),
    players=(np.float64, (PLAYERS, 5)),
    **dict.fromkeys(("ages", "body_ages", "grounded"), (np.float64, (PLAYERS,))),
    homes=(np.float64, (TEAM_SIZE, 2)),
)
_NECK = 90.0  # degrees to either side
_PERIOD = vision.view_period(vision.NORMAL_VIEW)
_LOOKS_BEFORE = 3  # with which he has taken in the scene before the attack starts


@compiled
def fill_sights(attacks: Records, side: int, noisy: bool, sights: Records) -> None:
    """Bring the `sights` (11,) of the last cycle up to this one, for the first of `attacks`."""
    attack, first = attacks[0], side * TEAM_SIZE
    play, line = attack.play, line_of_offside(attack.play, side == 0)
    for shirt in range(TEAM_SIZE):
        index, sight = first + shirt, sights[shirt]
        sight.is_up = play.players[index].active and play.ball.cycle >= play.players[index].busy_until
        if not play.players[index].active:
            continue
        if noisy:
            _see(attack, index, sight)
        else:
            _know(attack, sight)
        sight.stamina, sight.offside_line = play.conditions[index].stamina, line
        for mate in range(TEAM_SIZE):
            sight.homes[mate, 0], sight.homes[mate, 1] = (
                attack.minds[first + mate].home_x,
                attack.minds[first + mate].home_y,
            )
        _judge_race(attack, index, sight)
        sight.back_pass = play.back_pass != play.players[index].attacking
        sight.catch_chance = _catch_chance(play, index, sight.ball[0], sight.ball[1])


@kernel
def _catch_chance(play: Record, index: int, x: float, y: float) -> float:
    """Of a ball at this place. It falls evenly between the two reaches of his type."""
    keeper = play.players[index]
    may_try = keeper.keeper and play.ball.cycle >= play.conditions[index].may_catch_at and not play.ball.lies_ready
    if not may_try or not in_right_penalty_area(-x if keeper.attacking else x, y):
        return 0.0
    sure, farthest = catch_radii(keeper.kind, play.game)
    distance = math.hypot(x - keeper.x, y - keeper.y)
    off = abs(wrap_angle(direction_of(x - keeper.x, y - keeper.y) - keeper.body))
    if distance > farthest or off > WIDEST_CATCH + direction_of(
        play.game.catchable_area_l, play.game.catchable_area_w / 2.0
    ):
        return 0.0
    return 1.0 if distance <= sure else (farthest - distance) / (farthest - sure)


@kernel
def _know(attack: Record, sight: Record) -> None:
    ball = attack.play.ball
    sight.ball[0], sight.ball[1], sight.ball[2], sight.ball[3] = ball.x, ball.y, ball.vx, ball.vy
    for other in range(PLAYERS):
        player = attack.play.players[other]
        _note(attack, sight, other, player.x, player.y, True)


@kernel
def _note(attack: Record, sight: Record, other: int, x: float, y: float, made_out: bool) -> None:
    player, rows = attack.play.players[other], sight.players
    rows[other, 0], rows[other, 1], sight.ages[other] = x, y, 0.0
    if made_out:
        rows[other, 2], rows[other, 3], rows[other, 4], sight.body_ages[other] = player.vx, player.vy, player.body, 0.0
        sight.grounded[other] = max(player.busy_until - attack.play.ball.cycle, 0)


@kernel
def _see(attack: Record, index: int, sight: Record) -> None:
    play, me, mind = attack.play, attack.play.players[index], attack.minds[index]
    if play.ball.cycle == 0:
        _know(attack, sight)
        for look in range(_LOOKS_BEFORE, 0, -1):
            _look(attack, index, sight, me.body + _sweep(index - look))
            sight.ages[:] += _PERIOD if look > 1 else 1
    else:
        _remember(play, sight)
    if (play.ball.cycle + index) % _PERIOD == 0:
        neck = _sweep(play.ball.cycle // _PERIOD + index)
        order = attack.orders[index]
        if order.neck != SWEEPS:
            x, y = (mind.ball_x, mind.ball_y) if order.neck == WATCHES_BALL else (order.look_x, order.look_y)
            neck = min(max(wrap_angle(direction_of(x - me.x, y - me.y) - me.body), -_NECK), _NECK)
        _look(attack, index, sight, me.body + neck)
    _note(attack, sight, index, me.x, me.y, True)
    sight.ball[0], sight.ball[1] = _seen_place(me, mind.ball_x, mind.ball_y)
    sight.ball[2], sight.ball[3], sight.ball_age = mind.ball_vx, mind.ball_vy, mind.ball_age


@kernel
def _sweep(look: int) -> float:
    return _NECK * (look % 3 - 1)


@kernel
def _remember(play: Record, sight: Record) -> None:
    """Those whom he does not see, he takes to coast."""
    rows = sight.players
    for other in range(PLAYERS):
        rows[other, 0], rows[other, 1], rows[other, 2], rows[other, 3] = advance(
            rows[other, 0], rows[other, 1], rows[other, 2], rows[other, 3], play.players[other].kind.player_decay
        )
        sight.ages[other] += 1.0
        sight.body_ages[other] += 1.0
        sight.grounded[other] = max(sight.grounded[other] - 1.0, 0.0)


@kernel
def _look(attack: Record, index: int, sight: Record, face: float) -> None:
    me = attack.play.players[index]
    for other in range(PLAYERS):
        player = attack.play.players[other]
        distance = math.hypot(player.x - me.x, player.y - me.y)
        in_cone = abs(wrap_angle(direction_of(player.x - me.x, player.y - me.y) - face)) <= vision.NORMAL_VIEW / 2.0
        if player.active and (in_cone or distance <= vision.FELT_WITHIN):
            sure_within = vision.SURE_WITHIN + (vision.NEVER_BEYOND - vision.SURE_WITHIN) * draw(attack.play.dice)
            x, y = _seen_place(me, player.x, player.y)
            _note(attack, sight, other, x, y, in_cone and distance <= sure_within)


@kernel
def _seen_place(me: Record, x: float, y: float) -> tuple[float, float]:
    """What is close by, a player follows well enough from one look to the next to know its place."""
    distance = math.hypot(x - me.x, y - me.y)
    if distance <= vision.FELT_WITHIN:
        return x, y
    dx, dy = from_polar(
        float(vision.seen_distance(distance, vision.OBJECT_STEP)), np.rint(direction_of(x - me.x, y - me.y))
    )
    return me.x + dx, me.y + dy


@kernel
def _judge_race(attack: Record, index: int, sight: Record) -> None:
    """How soon he, his team-mates and the opponents can kick the ball that he believes in."""
    play, ball = attack.play, (sight.ball[0], sight.ball[1], sight.ball[2], sight.ball[3])
    sight.own_cycles = sight.mate_cycles = sight.opponent_cycles = LONGEST_TRIAL
    for other in range(PLAYERS):
        player = play.players[other]
        if not player.active or (play.ball.lies_ready and not player.attacking):
            continue
        is_mate = player.attacking == play.players[index].attacking
        to_beat = LONGEST_TRIAL if other == index else sight.mate_cycles if is_mate else sight.opponent_cycles
        cycles = 0
        if math.hypot(ball[0] - player.x, ball[1] - player.y) > player.reach:
            cycles = interception(player, ball, player.reach, 1, to_beat, play.game)[0]
        cycles = min(cycles + max(player.busy_until - play.ball.cycle, 0), to_beat)
        if other == index:
            sight.own_cycles = cycles
        elif is_mate:
            sight.mate_cycles = cycles
        else:
            sight.opponent_cycles = cycles
