"""The built-in host away from the ball, compiled: it tackles, intercepts, keeps goal and holds its formation."""

import math

from soccerlab.attacks.awareness import cycles_of_sides
from soccerlab.attacks.skills import face, give, go_to, intercept, turn_by, way_to
from soccerlab.compiler import kernel
from soccerlab.trials.judge.calls import may_play_ball
from soccerlab.trials.judge.cycles import WIDEST_CATCH
from soccerlab.trials.judge.mechanics import aim_of_tackle
from soccerlab.trials.judge.running import bearing
from soccerlab.trials.judge.state import CATCH, DASH, NEVER, TACKLE, Record
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.geometry import direction_of, wrap_angle
from soccerlab.world.motion import catch_radii, foul_probability, rolls_into_goal, tackle_probability
from soccerlab.world.pitch import in_right_penalty_area

_TIRED, _RESTED, _WALK = 4000.0, 5600.0, 20.0  # stamina between which he walks; dash power
_BESIDE_THE_BALL = 20.0  # m
_CLEARING = 115.0  # degrees: a defender tackles up the pitch and towards the nearer touch line
_OUTRUN = 3  # cycles by which an opponent must be first at a free ball, for a tackle
_KEEPER_WITHIN, _KEEPER_ALERT = 0.4, 12.0  # m of his place; m from the ball, beyond which he is less exact
_KEEPER_SIDESTEP = 4.0  # m, up to which he moves without turning


@kernel(fastmath=True)
def move(attack: Record, index: int) -> bool:
    """What a player does who cannot kick."""
    player, mind = attack.play.players[index], attack.minds[index]
    if player.stays_home and not player.attacking:
        return keep_goal(attack, index)
    if tackle(attack, index, attack.host.tackle_nerve):
        return True
    if mind.chases:
        return intercept(attack, index)
    stamina = attack.play.conditions[index].stamina
    mind.tired = stamina < (_RESTED if mind.tired else _TIRED)
    ours, theirs = cycles_of_sides(attack, player.attacking)
    power = _WALK if mind.tired else attack.host.attacking_power if ours <= theirs else attack.host.defending_power
    from_ball = math.sqrt((mind.ball_x - player.x) ** 2 + (mind.ball_y - player.y) ** 2)
    if ours == 0 and from_ball < _BESIDE_THE_BALL:
        power = min(power, attack.host.supporting_power)
    within = max(1.0, attack.host.slack * from_ball)
    return go_to(attack, index, mind.home_x, mind.home_y, within, power) or face(
        attack, index, mind.ball_x, mind.ball_y
    )


@kernel(fastmath=True)
def tackle(attack: Record, index: int, least_chance: float) -> bool:
    """Tackle a ball that the opponents would keep. Outside his own area he fouls, if that is surer."""
    play, player = attack.play, attack.play.players[index]
    dx, dy = play.ball.x - player.x, play.ball.y - player.y
    if dx * dx + dy * dy > play.game.tackle_dist**2 or attack.minds[index].ball_age or not may_play_ball(play, player):
        return False
    ours, theirs = cycles_of_sides(attack, player.attacking)
    if theirs > 0 and theirs + _OUTRUN >= ours and (player.attacking or not _goes_in(attack, ours)):
        return False
    fouls = theirs == 0 and not in_right_penalty_area(-play.ball.x if player.attacking else play.ball.x, play.ball.y)
    if fouls:
        chance = foul_probability(dx, dy, player.body, play.game)
    else:
        chance = tackle_probability(dx, dy, player.body, play.game)
    if chance < least_chance:
        return False
    heading = 0.0 if player.attacking else math.copysign(_CLEARING, play.ball.y)
    give(attack, index, TACKLE, 0.0, aim_of_tackle(player, heading))
    play.commands[index].foul = fouls
    return True


@kernel(fastmath=True)
def _goes_in(attack: Record, cycles: int) -> bool:
    """Whether the ball, left alone, is in the defenders' goal within so many cycles."""
    ball, game = attack.play.ball, attack.play.game
    steps = game.rolls[min(cycles, LONGEST_TRIAL)]
    return rolls_into_goal(ball.x, ball.y, ball.vx, ball.vy, steps, game.goal_width / 2.0 + 1.0)


@kernel(fastmath=True)
def catch(attack: Record, index: int) -> bool:
    play, keeper, ball = attack.play, attack.play.players[index], attack.play.ball
    allowed = keeper.keeper and not (keeper.attacking or play.back_pass or play.ball.lies_ready)
    distance = math.sqrt((ball.x - keeper.x) ** 2 + (ball.y - keeper.y) ** 2)
    if not allowed or distance > catch_radii(keeper.kind, play.game)[1] or not in_right_penalty_area(ball.x, ball.y):
        return False
    if attack.minds[index].ball_age or ball.cycle < play.conditions[index].may_catch_at:
        return False
    # With the ball in a corner of the rectangle, he reaches farthest, and a little behind him.
    off = wrap_angle(direction_of(ball.x - keeper.x, ball.y - keeper.y) - keeper.body)
    corner = math.degrees(math.asin(min(0.48 * play.game.catchable_area_w / max(distance, 1e-9), 1.0)))
    return abs(off) - corner <= WIDEST_CATCH and give(attack, index, CATCH, 0.0, off - math.copysign(corner, off))


@kernel(fastmath=True)
def keep_goal(attack: Record, index: int) -> bool:
    """Go for a ball that he can be first at, or into the way of a shot. Otherwise stand side-on to the ball."""
    keeper, mind = attack.play.players[index], attack.minds[index]
    if tackle(attack, index, attack.host.tackle_nerve):
        return True
    x, y = mind.home_x, mind.home_y
    within = max(
        _KEEPER_WITHIN, attack.host.slack * (math.hypot(attack.touch_x - x, attack.touch_y - y) - _KEEPER_ALERT)
    )
    if not mind.ball_age and _goes_in(attack, attack.attackers_cycles) and not attack.play.ball.lies_ready:
        if keeper.arrival < NEVER and not _goes_in(attack, keeper.arrival):
            return intercept(attack, index)
        along = (keeper.x - mind.ball_x) * mind.ball_vx + (keeper.y - mind.ball_y) * mind.ball_vy
        along /= mind.ball_vx**2 + mind.ball_vy**2
        x, y, within = mind.ball_x + along * mind.ball_vx, mind.ball_y + along * mind.ball_vy, _KEEPER_WITHIN
    elif (
        mind.chases
        and keeper.arrival < attack.attackers_cycles
        and in_right_penalty_area(attack.touch_x, attack.touch_y)
    ):
        return intercept(attack, index)
    ahead, aside = way_to(keeper, x, y, 2)
    distance, full = math.sqrt(ahead**2 + aside**2), attack.play.game.max_dash_power
    if distance > max(within, _KEEPER_SIDESTEP):
        return go_to(attack, index, x, y, within, full)
    if distance > within:
        return give(attack, index, DASH, full * min(distance, 1.0), bearing(ahead, aside))
    return turn_by(attack, index, wrap_angle(math.copysign(90.0, mind.ball_y - keeper.y) - keeper.body))


@kernel(fastmath=True)
def follow_dribble(attack: Record, index: int) -> bool:
    """Run on to where he meant to meet the ball, unless an opponent would have it first."""
    mind, player = attack.minds[index], attack.play.players[index]
    left = mind.dribbles_until - attack.play.ball.cycle
    if left <= 0 or attack.play.last_touch != index or attack.defenders_cycles <= 1:
        mind.dribbles_until = 0
        return False
    return go_to(attack, index, mind.dribble_x, mind.dribble_y, 0.4 * player.reach, attack.play.game.max_dash_power)
