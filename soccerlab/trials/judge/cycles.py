"""Play that goes on after the first touch: one cycle of the server, from everybody's command to the referee's call."""

import math

from soccerlab.compiler import kernel
from soccerlab.logs import flags
from soccerlab.trials.judge import calls
from soccerlab.trials.judge.dice import draw
from soccerlab.trials.judge.mechanics import collide, kick_ball, knock_ball, move_ball, rotate, step_player
from soccerlab.trials.judge.simulation import restore, seat_player
from soccerlab.trials.judge.state import CATCH, DASH, DRAWN, KICK, NONE, SUCCEEDS, TACKLE, TURN, Record
from soccerlab.world import motion, stamina
from soccerlab.world.geometry import direction_of, from_polar, in_body_frame
from soccerlab.world.kick import kick_rate
from soccerlab.world.pitch import NOBODY, PLAYERS

_CATCH_BAN = 5  # cycles from one try to the next
WIDEST_CATCH = 90.0  # degrees from the body


@kernel(fastmath=True)
def set_up(play: Record, game: Record, seed: int) -> None:
    """Start from a scene, which is a row of a `Batch`."""
    play.game, play.dice.state = game, seed
    for index in range(PLAYERS):
        player, condition = play.players[index], play.conditions[index]
        seat_player(player, index, game)
        # From here on his effort changes with his stamina, and his type says only what it can rise to.
        condition.effort, player.kind = player.kind.effort_max, game.kinds[index]
        condition.stamina, condition.recovery, condition.capacity = game.stamina[index], 1.0, stamina.FULL_CAPACITY
        condition.shown = flags.TACKLE_FAILED if game.grounded[index] > 0.0 else 0
        condition.tackles, condition.may_catch_at, condition.offside = 0, 0, False
        player.running, player.hit_by_ball, player.not_before = player.active, False, 0
        play.commands[index].kind = NONE
    restore(play.players, play.teams, play.ball, game)
    play.ball.disturbed, play.ball.last_x, play.ball.last_y = True, play.ball.x, play.ball.y
    play.call, play.last_touch, play.taker = 0, int(game.kicker), NOBODY
    play.ball.lies_ready, play.taker_dashed, play.back_pass = game.restart > 0.0, False, False
    note_who_can_kick(play)


@kernel(fastmath=True)
def note_who_can_kick(play: Record) -> None:
    ball = play.ball
    for index in range(PLAYERS):
        player = play.players[index]
        allowed = player.active and ball.cycle >= player.busy_until and calls.may_play_ball(play, player)
        play.conditions[index].can_kick = (
            allowed and (ball.x - player.x) ** 2 + (ball.y - player.y) ** 2 <= player.reach**2
        )


@kernel(fastmath=True)
def play_cycle(play: Record) -> None:
    """Carry out `play.commands`, and clear them. Kicks, tackles and catches meet the places from before the step."""
    ball = play.ball
    for index in range(PLAYERS):
        player, condition, command = play.players[index], play.conditions[index], play.commands[index]
        if not player.active or ball.cycle < player.busy_until:
            command.kind, condition.shown = NONE, condition.shown & flags.ON_THE_GROUND
        else:
            condition.shown = 0
    for index in range(PLAYERS):  # These come first, because a foul may take the place of its victim's command.
        if play.commands[index].kind == TACKLE:
            _tackle(play, index)
    for index in range(PLAYERS):
        if play.commands[index].kind in (KICK, CATCH):
            _play_ball(play, index)
    calls.judge_touches(play)
    for index in range(PLAYERS):
        if play.players[index].active:
            _move_player(play.players[index], play.conditions[index], play.commands[index], play)
        play.taker_dashed = play.taker_dashed or (index == play.taker and play.commands[index].kind == DASH)
        play.commands[index].kind = NONE
    move_ball(ball, play.game, play.dice)
    if play.call != calls.CAUGHT_BALL:
        collide(play.players, ball, play.game)
    calls.judge_step(play)
    note_who_can_kick(play)


@kernel(fastmath=True)
def _play_ball(play: Record, index: int) -> None:
    player, condition, command, ball = play.players[index], play.conditions[index], play.commands[index], play.ball
    if command.kind == CATCH:
        _catch(play, player, condition, command)
    elif condition.can_kick:
        power = min(max(command.power, play.game.minpower), play.game.maxpower)
        rate = kick_rate(ball.x - player.x, ball.y - player.y, player.body, player.kind, play.game)
        push_x, push_y = from_polar(power * rate, player.body + min(max(command.direction, -180.0), 180.0))
        kick_ball(player, ball, push_x, push_y, play.game, play.dice)
        condition.shown |= flags.KICK
    else:
        condition.shown |= flags.KICK | flags.KICK_FAILED


@kernel(fastmath=True)
def _tackle(play: Record, index: int) -> None:
    player, condition, command, ball = play.players[index], play.conditions[index], play.commands[index], play.ball
    dx, dy = ball.x - player.x, ball.y - player.y
    fouls = command.foul and side_can_kick(play, not player.attacking)
    if fouls:
        chance = motion.foul_probability(dx, dy, player.body, play.game)
    else:
        chance = motion.tackle_probability(dx, dy, player.body, play.game)
    condition.tackles += 1
    player.busy_until = ball.cycle + int(play.game.tackle_cycles)
    if calls.may_play_ball(play, player) and _succeeds(command, chance, play.dice):
        knock_ball(player, ball, min(max(command.direction, -180.0), 180.0), chance, play.game, play.dice)
        condition.shown |= flags.TACKLE
        if fouls:
            player.busy_until = 0
        calls.judge_tackle(play, player, fouls, command.luck == DRAWN)
    else:
        condition.shown |= flags.TACKLE_FAILED


@kernel(fastmath=True)
def _catch(play: Record, keeper: Record, condition: Record, command: Record) -> None:
    """The ball must lie in a rectangle that starts at the goalkeeper. At its far end he may only punch it."""
    ball, game = play.ball, play.game
    condition.shown |= flags.CATCH | flags.CATCH_FAILED
    if not keeper.keeper or ball.cycle < condition.may_catch_at or play.ball.lies_ready:
        return
    condition.may_catch_at = ball.cycle + _CATCH_BAN
    heading = keeper.body + min(max(command.direction, -WIDEST_CATCH), WIDEST_CATCH)
    ahead, aside = in_body_frame(ball.x - keeper.x, ball.y - keeper.y, heading)
    stretch = game.catchable_area_l * (keeper.kind.catchable_area_l_stretch - 1.0)
    longest = game.catchable_area_l + stretch
    if not 0.0 <= ahead <= longest or abs(aside) > game.catchable_area_w / 2.0:
        return
    if _succeeds(command, (longest - ahead) / max(2.0 * stretch, 1e-9), play.dice):
        keeper.body = direction_of(ball.x - keeper.x, ball.y - keeper.y)
        back_x, back_y = from_polar(keeper.kind.player_size + game.ball_size, keeper.body)
        keeper.x, keeper.y, keeper.vx, keeper.vy = ball.x - back_x, ball.y - back_y, 0.0, 0.0
        condition.shown &= ~flags.CATCH_FAILED
        calls.judge_catch(play, keeper)
    else:
        away, _ = in_body_frame(ball.vx, ball.vy, heading)
        push_x, push_y = from_polar(-2.0 * away, heading)
        ball.push_x, ball.push_y = ball.push_x + push_x, ball.push_y + push_y


@kernel(fastmath=True)
def _succeeds(command: Record, chance: float, dice: Record) -> bool:
    return draw(dice) < chance if command.luck == DRAWN else command.luck == SUCCEEDS


@kernel(fastmath=True)
def side_can_kick(play: Record, attacking: bool) -> bool:
    found = False
    for index in range(PLAYERS):
        found |= play.conditions[index].can_kick and play.players[index].attacking == attacking
    return found


@kernel(fastmath=True)
def _move_player(player: Record, condition: Record, command: Record, play: Record) -> None:
    push_x = push_y = 0.0
    if command.kind == TURN:
        speed = math.sqrt(player.vx**2 + player.vy**2)
        rotate(player, motion.turn_angle(command.direction, speed, player.kind), play.game, play.dice)
    elif command.kind == DASH:
        push_x, push_y = _dash(player, condition, command, play)
    step_player(player, push_x, push_y, play.game, play.dice)
    condition.stamina, condition.effort, condition.recovery, condition.capacity = stamina.recover(
        condition.stamina, condition.effort, condition.recovery, condition.capacity, player.kind
    )


@kernel(fastmath=True)
def _dash(player: Record, condition: Record, command: Record, play: Record) -> tuple[float, float]:
    """Pay for a dash, and give its acceleration. Each leg costs half its power, and unequal legs turn the body."""
    game = play.game
    left = min(max(command.power, 0.0), game.max_dash_power)
    right = min(max(command.right_power, 0.0), game.max_dash_power) if command.two_legs else left
    cost = min((left + right) / 2.0, condition.stamina + stamina.reserve(player.kind))
    condition.stamina = max(condition.stamina - cost, 0.0)
    if cost < (left + right) / 2.0:  # The server shares out too little stamina unevenly.
        left = 2.0 * cost * left / (left + right)
        right = 2.0 * cost * right / (left + right)
    left_x, left_y = _stride(player, condition, left, command.direction, game)
    if left == right and not command.two_legs:
        return left_x, left_y
    direction = command.right_direction if command.two_legs else command.direction
    right_x, right_y = _stride(player, condition, right, direction, game)
    lead = (left_x - right_x) * player.face_x + (left_y - right_y) * player.face_y
    rotate(player, math.degrees(lead / (2.0 * player.kind.player_size)), game, play.dice)
    return (left_x + right_x) / 2.0, (left_y + right_y) / 2.0


@kernel(fastmath=True)
def _stride(player: Record, condition: Record, power: float, direction: float, game: Record) -> tuple[float, float]:
    direction = motion.dash_direction(min(max(direction, -180.0), 180.0), game) if direction else 0.0
    push = motion.dash_acceleration(power, direction, player.kind, game) * condition.effort / player.kind.effort_max
    if direction:
        return from_polar(push, player.body + direction)
    return push * player.face_x, push * player.face_y
