"""The referee of play that goes on, compiled. A call is the number of the play mode with which he stops it.

The left team attacks, so only its players are watched for offside.
"""

import math

from soccerlab.compiler import kernel
from soccerlab.logs import flags
from soccerlab.trials.judge.dice import draw
from soccerlab.trials.judge.mechanics import call_out
from soccerlab.trials.judge.state import DASH, GOAL, NONE, OWN_GOAL, TACKLE, Record
from soccerlab.world import rules
from soccerlab.world.geometry import from_polar, in_body_frame
from soccerlab.world.modes import PLAY_MODES
from soccerlab.world.motion import FOULED_CYCLES
from soccerlab.world.pitch import (
    CENTRE_CIRCLE_RADIUS,
    HALF_LENGTH,
    NOBODY,
    PLAYERS,
    TEAM_SIZE,
    in_right_penalty_area,
    offside_line,
)

# Where a call has two sides, this is the left team's, and the right team's is the next number.
_GOAL, _KICK_IN, _CORNER, _GOAL_KICK, _FREE_KICK, _OFFSIDE, _FOUL, _SECOND_TOUCH, _BACK_PASS, _CATCH_FAULT = (
    PLAY_MODES.index(f"{name}_l")
    for name in (
        *("goal", "kick_in", "corner_kick", "goal_kick", "free_kick", "offside", "foul_charge", "free_kick_fault"),
        *("back_pass", "catch_fault"),
    )
)
CAUGHT_BALL = _FREE_KICK + 1  # by the defenders' goalkeeper
_OFFSIDE_REACH = 2.5  # m from the ball, within which a missed kick or tackle is offside too
_SEES_A_FOUL = 0.5  # the referee's chance
_DROP_BALL = 100  # cycles after which anybody may play an untaken restart


@kernel(fastmath=True)
def may_play_ball(play: Record, player: Record) -> bool:
    return player.attacking or not (play.ball.lies_ready or play.ball.shielded)


@kernel(fastmath=True)
def line_of_offside(play: Record, attacking: bool) -> float:
    """How far towards the opponents' goal a team's players may stand."""
    if not play.game.use_offside:
        return HALF_LENGTH
    forward, last, second_last = 1.0 if attacking else -1.0, 0.0, 0.0
    for player in play.players:
        if player.active and player.attacking != attacking:
            last, second_last = max(last, forward * player.x), max(second_last, min(last, forward * player.x))
    return offside_line(forward * play.ball.x, (last, second_last))


@kernel(fastmath=True)
def has_played_ball(play: Record, index: int) -> bool:
    """Whether his kick or tackle of this cycle has reached the ball."""
    shown = play.conditions[index].shown
    kicked = shown & (flags.KICK | flags.KICK_FAILED) == flags.KICK
    return kicked or (play.commands[index].kind == TACKLE and shown & flags.TACKLE != 0)


@kernel(fastmath=True)
def judge_touches(play: Record) -> None:
    """Judge this cycle's kicks and tackles, before anything moves."""
    ball, toucher, touches = play.ball, NOBODY, 0
    for index in range(PLAYERS):
        player, condition = play.players[index], play.conditions[index]
        if has_played_ball(play, index):
            if index == play.taker and play.taker_dashed:
                play.call = _SECOND_TOUCH
            toucher, touches = index, touches + 1
            play.back_pass = not player.attacking
        tries = condition.shown & flags.KICK or play.commands[index].kind == TACKLE
        if tries and condition.offside and (ball.x - player.x) ** 2 + (ball.y - player.y) ** 2 < _OFFSIDE_REACH**2:
            play.call = _OFFSIDE
    if touches:
        _note_touch(play, toucher, touches == 1)
    if play.call == CAUGHT_BALL:
        ball.vx = ball.vy = ball.push_x = ball.push_y = 0.0


@kernel(fastmath=True)
def _note_touch(play: Record, toucher: int, alone: bool) -> None:
    marks = alone and toucher < TEAM_SIZE and (play.game.offside_applies > 0.0 or not play.ball.lies_ready)
    line = line_of_offside(play, True) if marks else 0.0
    for index in range(TEAM_SIZE):
        play.conditions[index].offside = marks and index != toucher and play.players[index].x > line
    if play.ball.lies_ready:
        play.ball.lies_ready, play.taker = False, toucher
    elif toucher != play.taker or not alone:
        play.taker, play.ball.touched = NOBODY, True
    play.last_touch = toucher


@kernel(fastmath=True)
def judge_tackle(play: Record, tackler: Record, deliberate: bool, by_chance: bool) -> None:
    """A deliberate foul fells whoever could kick. That, or a tackle from behind, is seen half the time."""
    ball = play.ball
    for index in range(PLAYERS):
        victim = play.players[index]
        if victim.attacking == tackler.attacking or not play.conditions[index].can_kick:
            continue
        if deliberate:
            victim.busy_until = ball.cycle + FOULED_CYCLES
            play.conditions[index].shown |= flags.FOULED
            if by_chance and draw(play.dice) < 0.5:  # The server takes the two commands in a random order.
                play.commands[index].kind = NONE
        foul = deliberate or (play.commands[index].kind == DASH and _goes_through(tackler, victim, ball))
        if foul and by_chance and draw(play.dice) < _SEES_A_FOUL:
            play.call = _FOUL + int(not tackler.attacking)


@kernel(fastmath=True)
def _goes_through(tackler: Record, victim: Record, ball: Record) -> bool:
    """Whether the victim is between the tackler and the ball, with his back to him."""
    dx, dy = ball.x - tackler.x, ball.y - tackler.y
    ahead, aside = in_body_frame(victim.x - tackler.x, victim.y - tackler.y, math.degrees(math.atan2(dy, dx)))
    between = ahead >= 0.0 and ahead**2 + aside**2 <= dx**2 + dy**2
    in_the_way = abs(aside) <= victim.kind.player_size + tackler.kind.player_size
    return between and in_the_way and dx * victim.face_x + dy * victim.face_y >= 0.0


@kernel(fastmath=True)
def judge_catch(play: Record, keeper: Record) -> None:
    side, ball = int(not keeper.attacking), play.ball
    if not in_right_penalty_area(-ball.x if keeper.attacking else ball.x, ball.y):
        play.call = _CATCH_FAULT + side
    elif play.back_pass != keeper.attacking:
        play.call = _BACK_PASS + side
    else:
        play.call = _FREE_KICK + side


@kernel(fastmath=True)
def judge_step(play: Record) -> None:
    """Judge where the ball and the players have got to."""
    ball = play.ball
    play.ball.lies_ready = play.ball.lies_ready and ball.cycle < _DROP_BALL
    for index in range(PLAYERS):
        player, condition = play.players[index], play.conditions[index]
        if player.hit_by_ball:
            player.hit_by_ball = False
            condition.shown |= flags.HIT_BY_BALL
            if condition.offside and not play.call:
                play.call = _OFFSIDE
            if not play.ball.lies_ready:
                _note_touch(play, index, True)
        if play.ball.lies_ready and player.active and not player.attacking:
            _keep_away(player, ball)
    if not play.call and rules.ball_is_out(ball.x, ball.y, play.game):
        play.call = _restart_after_out(play)


@kernel(fastmath=True)
def _keep_away(player: Record, ball: Record) -> None:
    dx, dy = player.x - ball.x, player.y - ball.y
    if dx**2 + dy**2 < CENTRE_CIRCLE_RADIUS**2 and player.x < HALF_LENGTH - 1.0:  # He may stand on his goal line.
        dx, dy = from_polar(CENTRE_CIRCLE_RADIUS, math.degrees(math.atan2(dy, dx)))
        player.x, player.y, player.not_before = ball.x + dx, ball.y + dy, 0


@kernel(fastmath=True)
def _restart_after_out(play: Record) -> int:
    outcome, other_side = call_out(play.ball, play.game), int(play.last_touch < TEAM_SIZE)
    if outcome in (GOAL, OWN_GOAL):
        return _GOAL + int(outcome == OWN_GOAL)
    if abs(play.ball.x) <= HALF_LENGTH + play.game.ball_size:
        return _KICK_IN + other_side
    defending_side = int(play.ball.x > 0.0)
    return (_GOAL_KICK if other_side == defending_side else _CORNER) + other_side
