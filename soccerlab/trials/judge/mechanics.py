"""The judge's physics and referee, compiled: what commands do, with the server's noise, and who has the ball."""

import math

from soccerlab.compiler import kernel
from soccerlab.trials.judge.dice import draw
from soccerlab.trials.judge.state import CAUGHT, FAR, GOAL, KEPT, LOST, OFFSIDE, OPEN, OUT, OWN_GOAL, Record, Records
from soccerlab.world import kick, motion, rules
from soccerlab.world.geometry import capped, direction_of, from_polar, wrap_angle
from soccerlab.world.pitch import HALF_LENGTH, NOBODY, PLAYERS, POST_RADIUS, in_right_penalty_area

_CATCH_COSINE = math.cos(math.radians(112.0))  # from the body: 90° for the command, and the rest for the area's corner
_MOST_PARTINGS = 10  # passes over all that overlap
_CLEARANCE = 2e-10  # m that the server leaves between them
_CLEARING_SPREAD = 90.0  # degrees to either side of straight up the pitch


@kernel(fastmath=True)
def kick_ball(player: Record, ball: Record, push_x: float, push_y: float, game: Record, dice: Record) -> None:
    """Add a kick to the ball's acceleration: as much of this push as one command gives."""
    dx, dy = ball.x - player.x, ball.y - player.y
    handicap = kick.kick_handicap(dx, dy, player.body, player.kind, game)
    rate = kick.kick_rate(dx, dy, player.body, player.kind, game)
    push_x, push_y = capped(push_x, push_y, game.maxpower * rate)
    power, speed = math.sqrt(push_x**2 + push_y**2) / rate, math.sqrt(ball.vx**2 + ball.vy**2)
    _push_ball(ball, push_x, push_y, kick.kick_noise_limit(power, handicap, speed, player.kind, game), dice)


@kernel(fastmath=True)
def clear_ball(player: Record, ball: Record, game: Record, dice: Record) -> None:
    """A defender's kick, of any strength and more or less up the pitch."""
    heading = 180.0 + _CLEARING_SPREAD * (2.0 * draw(dice) - 1.0)
    step_x, step_y = from_polar(game.ball_speed_max * draw(dice), heading)
    kick_ball(player, ball, step_x - ball.vx, step_y - ball.vy, game, dice)
    ball.touched = True


@kernel(fastmath=True)
def tackle(player: Record, ball: Record, game: Record, dice: Record) -> None:
    """A defender's tackle, aimed up the pitch."""
    player.busy_until = ball.cycle + int(game.tackle_cycles)
    chance = motion.tackle_probability(ball.x - player.x, ball.y - player.y, player.body, game)
    if draw(dice) < chance:
        knock_ball(player, ball, aim_of_tackle(player, 180.0), chance, game, dice)
        ball.touched = True


@kernel(fastmath=True)
def aim_of_tackle(player: Record, heading: float) -> float:
    """Degrees from his body, as near to a heading as a right angle allows: beyond it, a tackle is too weak."""
    return min(max(wrap_angle(heading - player.body), -90.0), 90.0)


@kernel(fastmath=True)
def knock_ball(player: Record, ball: Record, aim: float, chance: float, game: Record, dice: Record) -> None:
    """Add a tackle that has succeeded to the ball's acceleration. `aim` is in degrees from his body."""
    off = abs(wrap_angle(direction_of(ball.x - player.x, ball.y - player.y) - player.body))
    push_x, push_y = from_polar(motion.tackle_push(abs(aim), off, game), player.body + aim)
    haste = math.sqrt(ball.vx**2 + ball.vy**2) / (game.ball_speed_max * game.ball_decay)
    _push_ball(ball, push_x, push_y, player.kind.kick_rand * (2.0 + chance + haste), dice)


@kernel(fastmath=True)
def _push_ball(ball: Record, push_x: float, push_y: float, noise_limit: float, dice: Record) -> None:
    noise_x, noise_y = motion.noise(noise_limit, draw(dice), draw(dice))
    ball.push_x += push_x + noise_x
    ball.push_y += push_y + noise_y


@kernel(fastmath=True)
def obey(player: Record, turn: float, power: float, direction: float, game: Record, dice: Record) -> None:
    """Move a player by one command: a turn, or else a dash."""
    push_x = push_y = 0.0
    if turn:
        most = motion.turn_angle(180.0, math.sqrt(player.vx**2 + player.vy**2), player.kind)
        rotate(player, min(max(turn, -most), most), game, dice)
    elif direction:
        direction = motion.dash_direction(direction, game)
        push_x, push_y = from_polar(
            motion.dash_acceleration(power, direction, player.kind, game), player.body + direction
        )
    else:
        push = player.dash * power / game.max_dash_power
        push_x, push_y = push * player.face_x, push * player.face_y
    step_player(player, push_x, push_y, game, dice)


@kernel(fastmath=True)
def rotate(player: Record, angle: float, game: Record, dice: Record) -> None:
    player.body = wrap_angle(player.body + angle * (1.0 + game.player_rand * (2.0 * draw(dice) - 1.0)))
    player.face_x, player.face_y = from_polar(1.0, player.body)


@kernel(fastmath=True)
def step_player(player: Record, push_x: float, push_y: float, game: Record, dice: Record) -> None:
    step_x, step_y = motion.next_step(
        player.vx, player.vy, push_x, push_y, game.player_accel_max, player.kind.player_speed_max
    )
    step_x, step_y = _with_noise(step_x, step_y, game.player_rand, dice)
    _advance(player, step_x, step_y, game)


@kernel(fastmath=True, inline=True)
def _advance(player: Record, step_x: float, step_y: float, game: Record) -> None:
    x, y, size = player.x, player.y, player.kind.player_size
    if abs(x) + abs(step_x) > HALF_LENGTH - 2.0 * POST_RADIUS - size:
        share, back_x, back_y = _off_the_post(x, y, step_x, step_y, size, game)
        x, y, step_x, step_y = x + share * (step_x - back_x), y + share * (step_y - back_y), back_x, back_y
    player.x, player.y, player.vx, player.vy = motion.advance(x, y, step_x, step_y, player.kind.player_decay)


@kernel(fastmath=True)
def drift(player: Record, push_x: float, push_y: float, game: Record) -> None:
    """Move a player who is not after the ball. He gets no noise, which is dear and would decide little."""
    step_x, step_y = player.vx + push_x, player.vy + push_y
    if push_x**2 + push_y**2 > player.dash**2 or step_x**2 + step_y**2 > player.kind.player_speed_max**2:
        step_x, step_y = motion.next_step(
            player.vx, player.vy, push_x, push_y, player.dash, player.kind.player_speed_max
        )
    _advance(player, step_x, step_y, game)


@kernel(fastmath=True)
def _with_noise(step_x: float, step_y: float, rand: float, dice: Record) -> tuple[float, float]:
    noise_x, noise_y = motion.noise(rand * math.sqrt(step_x**2 + step_y**2), draw(dice), draw(dice))
    return step_x + noise_x, step_y + noise_y


@kernel(fastmath=True)
def move_ball(ball: Record, game: Record, dice: Record) -> None:
    step_x, step_y = motion.next_step(
        ball.vx, ball.vy, ball.push_x, ball.push_y, game.ball_accel_max, game.ball_speed_max
    )
    step_x, step_y = _with_noise(step_x, step_y, game.ball_rand, dice)
    ball.disturbed = ball.cycle == 0 or ball.push_x != 0.0 or ball.push_y != 0.0
    ball.last_x, ball.last_y, ball.push_x, ball.push_y = ball.x, ball.y, 0.0, 0.0
    ball.x, ball.y, ball.vx, ball.vy = motion.advance(ball.x, ball.y, step_x, step_y, game.ball_decay)
    if max(abs(ball.x), abs(ball.last_x)) > HALF_LENGTH - 2.0 * POST_RADIUS - game.ball_size:
        _bounce_off_post(ball, step_x, step_y, game)
    ball.cycle += 1
    ball.shielded = ball.shielded and rules.shielded_at_goal_kick(ball.x, ball.y)


@kernel(fastmath=True)
def _off_the_post(
    x: float, y: float, step_x: float, step_y: float, size: float, game: Record
) -> tuple[float, float, float]:
    """The share of a step from (x, y) after which a body meets the nearest post, and the step as it is reflected
    there, at full speed. Without a post in the way, a share of 1 and the same step."""
    from_x = x - math.copysign(HALF_LENGTH - POST_RADIUS, x + step_x)
    from_y = y - math.copysign(game.goal_width / 2.0 + POST_RADIUS, y + step_y)
    squared, approach = step_x**2 + step_y**2, -(from_x * step_x + from_y * step_y)
    depth = approach**2 - squared * (from_x**2 + from_y**2 - (POST_RADIUS + size) ** 2)
    if approach <= 0.0 or depth <= 0.0 or approach - math.sqrt(depth) >= squared:
        return 1.0, step_x, step_y
    share = max(approach - math.sqrt(depth), 0.0) / squared
    normal_x, normal_y = from_x + share * step_x, from_y + share * step_y
    rebound = -2.0 * (step_x * normal_x + step_y * normal_y) / (normal_x**2 + normal_y**2)
    return share, step_x + rebound * normal_x, step_y + rebound * normal_y


@kernel(fastmath=True)
def _bounce_off_post(ball: Record, step_x: float, step_y: float, game: Record) -> None:
    """Reflect the step just taken, if it met a post."""
    share, back_x, back_y = _off_the_post(ball.last_x, ball.last_y, step_x, step_y, game.ball_size, game)
    if share < 1.0:
        ball.last_x, ball.last_y = ball.last_x + share * step_x, ball.last_y + share * step_y
        ball.x, ball.y = ball.last_x + (1.0 - share) * back_x, ball.last_y + (1.0 - share) * back_y
        ball.vx, ball.vy, ball.disturbed = game.ball_decay * back_x, game.ball_decay * back_y, True


@kernel(fastmath=True, inline=True)
def collide(players: Records, ball: Record, game: Record) -> None:
    """Part the ball from whom it hits, and those who are `running` from whom they hit, as the server does."""
    passes = 0
    while passes < _MOST_PARTINGS and _find_overlaps(players, ball, game):
        passes += 1
        _give_way(ball)
        for player in players:
            _give_way(player)
    if passes:
        ball.disturbed = ball.disturbed or ball.collided
        _rebound(ball)
        for player in players:
            _rebound(player)


@kernel(fastmath=True, inline=True)
def _find_overlaps(players: Records, ball: Record, game: Record) -> bool:
    found = False
    for index in range(PLAYERS):
        one = players[index]
        if not one.active:
            continue
        for second in range(PLAYERS if one.running else 0):
            other = players[second]
            contact = one.kind.player_size + other.kind.player_size
            overlaps = abs(one.x - other.x) < contact and (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < contact**2
            if overlaps and other.active and (second > index or not other.running):
                _shove(one, other, contact, False)
                found = True
        contact = game.ball_size + one.kind.player_size
        if (ball.x - one.x) ** 2 + (ball.y - one.y) ** 2 < contact**2 and (one.attacking or not ball.shielded):
            _shove(ball, one, contact, ball.lies_ready)
            found, one.hit_by_ball, ball.touched = (
                True,
                True,
                ball.touched or (index != game.kicker and not ball.lies_ready),
            )
    return found


@kernel(fastmath=True)
def _shove(one: Record, other: Record, contact: float, one_stays: bool) -> None:
    push_x, push_y = motion.collision_push(one.x - other.x, one.y - other.y, contact + _CLEARANCE)
    if one_stays:
        push_x, push_y = 2.0 * push_x, 2.0 * push_y
    else:
        one.shove_x, one.shove_y, one.shoves = one.shove_x + push_x, one.shove_y + push_y, one.shoves + 1
    other.shove_x, other.shove_y, other.shoves = other.shove_x - push_x, other.shove_y - push_y, other.shoves + 1


@kernel(fastmath=True)
def _give_way(body: Record) -> None:
    """Whatever overlaps several others goes to the mean of the places to which they push it."""
    if body.shoves:
        body.x, body.y = body.x + body.shove_x / body.shoves, body.y + body.shove_y / body.shoves
        body.shove_x, body.shove_y, body.shoves, body.collided = 0.0, 0.0, 0, True


@kernel(fastmath=True)
def _rebound(body: Record) -> None:
    if body.collided:
        body.vx, body.vy = motion.COLLISION_REBOUND * body.vx, motion.COLLISION_REBOUND * body.vy
        body.collided = False


@kernel(fastmath=True, inline=True)
def referee(players: Records, ball: Record, game: Record, dice: Record) -> tuple[int, int]:
    """The outcome, and who has the ball."""
    if rules.ball_is_out(ball.x, ball.y, game):
        return call_out(ball, game), NOBODY
    receiver, nearest = NOBODY, FAR
    for index in range(PLAYERS):
        player = players[index]
        squared = (ball.x - player.x) ** 2 + (ball.y - player.y) ** 2
        if (squared > player.reach**2 and not player.keeper) or not player.active or index == game.kicker:
            continue
        if ball.cycle < player.busy_until or (ball.shielded and not player.attacking):
            continue
        if squared <= player.reach**2:
            if not player.attacking:
                return LOST, index
            if squared < nearest:
                receiver, nearest = index, squared
        elif receiver == NOBODY and not player.attacking and _catches(player, ball, game, dice):
            return CAUGHT, index
    if receiver == NOBODY:
        return OPEN, NOBODY
    return (OFFSIDE if game.offside[receiver] else KEPT), receiver


@kernel(fastmath=True)
def call_out(ball: Record, game: Record) -> int:
    line = HALF_LENGTH + game.ball_size
    if abs(ball.last_x) <= line < abs(ball.x) and not game.keepaway:
        share = (line - abs(ball.last_x)) / (abs(ball.x) - abs(ball.last_x))
        if abs(ball.last_y + share * (ball.y - ball.last_y)) <= game.goal_width / 2.0 + POST_RADIUS:
            return (GOAL if ball.x > 0.0 else OWN_GOAL) if game.goal_counts or ball.touched else OUT
    return OUT


@kernel(fastmath=True)
def _catches(keeper: Record, ball: Record, game: Record, dice: Record) -> bool:
    if not in_right_penalty_area(ball.x, ball.y):
        return False
    dx, dy = ball.x - keeper.x, ball.y - keeper.y
    distance = math.sqrt(dx * dx + dy * dy)
    sure, farthest = motion.catch_radii(keeper.kind, game)
    facing = dx * keeper.face_x + dy * keeper.face_y >= _CATCH_COSINE * distance
    return facing and distance <= farthest and distance <= sure + (farthest - sure) * draw(dice)
