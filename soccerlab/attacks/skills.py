"""Stand-ins for the proxy's skills, compiled. Each gives a player his command, or says that it has none to give."""

import math

from soccerlab.compiler import kernel
from soccerlab.trials.judge.running import bearing, interception
from soccerlab.trials.judge.state import CATCH, DASH, DRAWN, KICK, TURN, Record
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world import kick
from soccerlab.world.geometry import capped, direction_of, from_polar, wrap_angle
from soccerlab.world.motion import turn_angle
from soccerlab.world.pitch import NOBODY

_STRAIGHT_ENOUGH = 15.0  # degrees off his line at which a runner does not turn
_SIDESTEP = 2.0  # m, up to which he dashes sideways rather than turn
_FACING = 5.0  # degrees
_SETTLING = 4  # cycles in which a player all but stops
_MOST_SET_UPS = 2
_SET_UP_SPOTS = 8
_PRESSED = 4.0  # m from the ball to an opponent, within which holding it means shielding it


@kernel(fastmath=True)
def give(attack: Record, index: int, kind: int, power: float, direction: float) -> bool:
    command = attack.play.commands[index]
    command.kind, command.power, command.direction = kind, power, direction
    command.two_legs, command.foul, command.luck = False, False, DRAWN
    return True


@kernel(fastmath=True)
def turn_by(attack: Record, index: int, angle: float) -> bool:
    player = attack.play.players[index]
    moment = angle / turn_angle(1.0, math.sqrt(player.vx**2 + player.vy**2), player.kind)
    return give(attack, index, TURN, 0.0, min(max(moment, -180.0), 180.0))


@kernel(fastmath=True)
def way_to(player: Record, x: float, y: float, cycles: int) -> tuple[float, float]:
    """From where he coasts to in so many cycles, to a point: how far that is ahead of him, and to his right."""
    dx, dy = x - player.x - player.vx * player.coasts[cycles], y - player.y - player.vy * player.coasts[cycles]
    return dx * player.face_x + dy * player.face_y, dy * player.face_x - dx * player.face_y


@kernel(fastmath=True)
def go_to(attack: Record, index: int, x: float, y: float, within: float, power: float) -> bool:
    """False once he is within so many metres of the point."""
    player = attack.play.players[index]
    ahead, aside = way_to(player, x, y, _SETTLING)
    distance = math.sqrt(ahead**2 + aside**2)
    if distance <= within:
        return False
    off = bearing(ahead, aside)
    if abs(off) <= _STRAIGHT_ENOUGH or (ahead > 0.0 and abs(aside) <= within):
        enough = attack.play.game.max_dash_power * ahead / (player.dash * player.coasts[_SETTLING])
        return give(attack, index, DASH, min(power, enough), 0.0)
    if distance <= _SIDESTEP:
        return give(attack, index, DASH, power, off)
    return turn_by(attack, index, off)


@kernel(fastmath=True)
def face(attack: Record, index: int, x: float, y: float) -> bool:
    ahead, aside = way_to(attack.play.players[index], x, y, 1)
    off = bearing(ahead, aside)
    return abs(off) <= _FACING or turn_by(attack, index, off)


@kernel(fastmath=True)
def intercept(attack: Record, index: int) -> bool:
    """Run for the ball as he takes it to be."""
    player, mind = attack.play.players[index], attack.minds[index]
    reach = max(player.reach - attack.host.reach_margin, player.kind.player_size)
    ball = mind.ball_x, mind.ball_y, mind.ball_vx, mind.ball_vy
    _, turn, power, direction = interception(player, ball, reach, 1, LONGEST_TRIAL, attack.play.game)
    return turn_by(attack, index, turn) if turn else give(attack, index, DASH, power, direction)


@kernel(fastmath=True)
def catch(attack: Record, index: int) -> bool:
    """Try to catch, with the diagonal of the rectangle pointing at the ball."""
    keeper, ball, game = attack.play.players[index], attack.play.ball, attack.play.game
    off = wrap_angle(direction_of(ball.x - keeper.x, ball.y - keeper.y) - keeper.body)
    diagonal = direction_of(game.catchable_area_l, game.catchable_area_w / 2.0)
    return keeper.keeper and not ball.lies_ready and give(attack, index, CATCH, 0.0, off - math.copysign(diagonal, off))


@kernel(fastmath=True)
def rate_of_kick(attack: Record, index: int) -> float:
    player, ball = attack.play.players[index], attack.play.ball
    return kick.kick_rate(ball.x - player.x, ball.y - player.y, player.body, player.kind, attack.play.game)


@kernel(fastmath=True)
def kick_with(attack: Record, index: int, step_x: float, step_y: float) -> bool:
    """Give the ball this first step, or come as near to it as one kick can."""
    ball, body = attack.play.ball, attack.play.players[index].body
    power, direction = kick.kick_command(step_x, step_y, ball.vx, ball.vy, body, rate_of_kick(attack, index))
    return give(attack, index, KICK, power, direction)


@kernel(fastmath=True)
def hardest_kick(attack: Record, index: int, heading: float) -> float:
    """The fastest first step that one kick gives along a heading; 0 if the ball cannot be sent that way."""
    ball = attack.play.ball
    return kick.speed_range(heading, ball.vx, ball.vy, rate_of_kick(attack, index), attack.play.game)[1]


@kernel(fastmath=True)
def smart_kick(attack: Record, index: int, heading: float, speed: float, least_speed: float) -> bool:
    """Kick along a heading, or first set the ball up for that. Says whether the ball leaves now."""
    mind, hardest = attack.minds[index], hardest_kick(attack, index, heading)
    if hardest >= least_speed or mind.set_ups >= _MOST_SET_UPS or attack.play.ball.lies_ready:
        step_x, step_y = from_polar(min(speed, hardest) if hardest > 0.0 else speed, heading)
        mind.set_ups = 0
        return kick_with(attack, index, step_x, step_y)
    _set_up(attack, index, heading)
    mind.set_ups += 1
    return False


@kernel(fastmath=True)
def _set_up(attack: Record, index: int, heading: float) -> None:
    """Put the ball at the spot around him from which his next kick is hardest."""
    player, ball, game = attack.play.players[index], attack.play.ball, attack.play.game
    strongest = kick.strongest_push(rate_of_kick(attack, index), game)
    radius = player.kind.player_size + game.ball_size + 0.3 * player.kind.kickable_margin
    best, best_x, best_y = -math.inf, 0.0, 0.0
    for spot in range(_SET_UP_SPOTS):
        dx, dy = from_polar(radius, player.body + spot * 360.0 / _SET_UP_SPOTS)
        step_x, step_y = player.x + player.vx + dx - ball.x, player.y + player.vy + dy - ball.y
        rate = kick.kick_rate(dx, dy, player.body, player.kind, game)
        _, then = kick.speed_range(heading, step_x * game.ball_decay, step_y * game.ball_decay, rate, game)
        beyond_him = max(math.hypot(step_x - ball.vx, step_y - ball.vy) - strongest, 0.0)
        if then - 10.0 * beyond_him > best:
            best, best_x, best_y = then - 10.0 * beyond_him, step_x, step_y
    kick_with(attack, index, best_x, best_y)


@kernel(fastmath=True)
def nearest_opponent(attack: Record, index: int) -> tuple[int, float]:
    """Who of the other team is nearest to the ball, and how near in metres."""
    play, nearest, least = attack.play, NOBODY, math.inf
    for other in range(len(play.players)):
        player = play.players[other]
        squared = (player.x - play.ball.x) ** 2 + (player.y - play.ball.y) ** 2
        if player.active and player.attacking != play.players[index].attacking and squared < least:
            nearest, least = other, squared
    return nearest, math.sqrt(least)


@kernel(fastmath=True)
def hold(attack: Record, index: int, x: float, y: float) -> bool:
    """Keep the ball on the far side from an opponent who is near. Otherwise stop it, and turn towards a point."""
    player, ball = attack.play.players[index], attack.play.ball
    next_x, next_y = player.x + player.vx, player.y + player.vy
    opponent, distance = nearest_opponent(attack, index)
    if distance < _PRESSED:
        other = attack.play.players[opponent]
        dx, dy = from_polar(0.75 * player.reach, direction_of(next_x - other.x - other.vx, next_y - other.y - other.vy))
    else:
        stays = math.hypot(ball.x + ball.vx - next_x, ball.y + ball.vy - next_y) < 0.85 * player.reach
        ahead, aside = way_to(player, x, y, 1)
        if stays and abs(bearing(ahead, aside)) > _FACING:
            return turn_by(attack, index, bearing(ahead, aside))
        dx, dy = capped(x - next_x, y - next_y, 0.55 * player.reach)
    return kick_with(attack, index, next_x + dx - ball.x, next_y + dy - ball.y)


@kernel(fastmath=True)
def kick_hard_at(attack: Record, index: int, x: float, y: float) -> bool:
    """One kick with all his power, towards a point."""
    heading = direction_of(x - attack.play.ball.x, y - attack.play.ball.y)
    step_x, step_y = from_polar(max(hardest_kick(attack, index, heading), 1.0), heading)
    return kick_with(attack, index, step_x, step_y)
