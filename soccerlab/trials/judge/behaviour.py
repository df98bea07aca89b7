"""How the judge's players decide: when they notice a kick, who runs for it, and who tackles.

Nothing here is shared with a planner, so that the judge does not inherit a planner's mistakes.
"""

import math

from soccerlab.compiler import kernel
from soccerlab.trials.judge.dice import bell, draw
from soccerlab.trials.judge.mechanics import clear_ball, drift, obey, tackle
from soccerlab.trials.judge.running import in_the_race, interception
from soccerlab.trials.judge.state import Record, Records
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.motion import tackle_probability
from soccerlab.world.pitch import PLAYERS

_DISTRACTED_ALERTNESS = 0.15  # share of his chance to notice that a distracted player keeps
_MISREADING_FADE = 0.6  # share of a misreading that is left after another look
_AT_HAND = 3  # cycles from the ball within which everybody goes for it
_PLAIN_KICK = 1.5  # m/cycle from which a kick is as easy to notice as any


@kernel(fastmath=True)
def form_habits(player: Record, game: Record, behaviour: Record) -> None:
    """Work out what a player does in every play-out of a scene, as long as he is not after the ball."""
    dx, dy = game.ball.x - player.start.x, game.ball.y - player.start.y
    distance = math.sqrt(dx * dx + dy * dy)
    behind = max(0.0, -(dx * player.start_face_x + dy * player.start_face_y) / distance) if distance else 0.0
    notice = behaviour.attackers_notice if player.attacking else behaviour.defenders_notice
    player.alertness = (
        notice * (1.0 - behind * (1.0 - behaviour.notice_behind)) * math.exp(-distance / behaviour.notice_range)
    )
    forward = player.start.vx * player.start_face_x + player.start.vy * player.start_face_y
    lost_each_cycle = forward * (1.0 - player.kind.player_decay) / max(player.kind.player_decay, 1e-9)
    carry_on = behaviour.attackers_carry_on if player.attacking else behaviour.defenders_carry_on
    follow = behaviour.attackers_follow if player.attacking else behaviour.defenders_follow
    player.follow = 0.0 if player.stays_home else follow * player.dash / game.ball_speed_max
    player.cruise = max(carry_on * lost_each_cycle, 0.0)


@kernel(fastmath=True, inline=True)
def contest_kick(players: Records, ball: Record, game: Record, behaviour: Record, dice: Record) -> None:
    """Let the defenders who are at the ball play it in the cycle of the kick."""
    for player in players:
        if player.attacking or not player.active or player.busy_until:
            continue
        dx, dy = ball.x - player.x, ball.y - player.y
        if dx * dx + dy * dy <= player.reach**2:
            if draw(dice) < behaviour.contesting:
                clear_ball(player, ball, game, dice)
        elif _has_good_tackle(player, ball, game, behaviour) and draw(dice) < behaviour.contesting:
            tackle(player, ball, game, dice)


@kernel(fastmath=True, inline=True)
def move_players(
    players: Records, teams: Records, ball: Record, presser: int, game: Record, behaviour: Record, dice: Record
) -> None:
    """Let everybody choose a command and carry it out."""
    cycle, kicker = ball.cycle, players[int(game.kicker)]
    habit, following = behaviour.persistence**cycle, 1.0 if cycle > 1 else 0.0
    dribbled = (ball.x - kicker.x) ** 2 + (ball.y - kicker.y) ** 2 <= kicker.reach**2
    for index in range(PLAYERS):
        player = players[index]
        if not player.active:
            continue
        own, other = teams[int(not player.attacking)], teams[int(player.attacking)]
        player.running, pace = False, 1.0
        if index != game.kicker and (index == presser or in_the_race(player, own) or _is_close(player, ball, game)):
            if not player.notices_at:
                _draw_mind(player, ball, behaviour, dice)
            rivals = other.soonest if player.attacking else min(other.soonest, kicker.arrival)
            if cycle < player.busy_until:
                pass
            elif cycle < player.notices_at:
                player.running = index == presser
            elif rivals < own.soonest and _tackles(player, ball, game, behaviour, dice):
                tackle(player, ball, game, dice)
            elif in_the_race(player, own) and not (dribbled and player.attacking and player.defers):
                mates = float(own.second_soonest if own.first == index else own.soonest)
                if player.attacking:
                    mates = min(mates, kicker.arrival + behaviour.kickers_lag)
                player.running = _wants_ball(player, mates, rivals, behaviour, dice)
                if not (player.running or player.defers) and own.first == index:
                    player.running, pace = True, behaviour.closing_pace
        if player.running:
            _chase(player, pace, ball, game, behaviour, dice)
        else:
            free = 1.0 if index != game.kicker and cycle >= player.busy_until else 0.0
            cruise, follow = free * habit * player.cruise, free * following * player.follow
            drift(player, cruise * player.face_x + follow * ball.vx, cruise * player.face_y + follow * ball.vy, game)


@kernel(fastmath=True)
def _draw_mind(player: Record, ball: Record, behaviour: Record, dice: Record) -> None:
    """Draw the first cycle in which a player acts on the kick, which is in cycle 0, and his errors."""
    plainness = min(ball.kick_strength / _PLAIN_KICK, 1.0)
    chance = player.alertness * (plainness + (1.0 - plainness) * behaviour.soft_kick_notice)
    if draw(dice) < behaviour.distraction:
        chance *= _DISTRACTED_ALERTNESS
    player.notices_at = 1
    while player.notices_at <= LONGEST_TRIAL and draw(dice) >= chance:
        player.notices_at += 1
    player.defers = draw(dice) < (behaviour.deference if player.attacking else behaviour.defenders_deference)
    player.doubt, player.misread_x, player.misread_y = bell(dice), bell(dice), bell(dice)


@kernel(fastmath=True)
def _wants_ball(player: Record, mates: float, opponents: int, behaviour: Record, dice: Record) -> bool:
    """Whether a player runs, given how soon the others of either team can be at the ball."""
    if draw(dice) < behaviour.second_thoughts:
        player.doubt = bell(dice)
    hope = player.arrival + behaviour.doubt * player.doubt
    eagerness = behaviour.eagerness if player.attacking else behaviour.defenders_eagerness
    give_up = behaviour.give_up if player.attacking else behaviour.defenders_give_up
    return player.arrival <= _AT_HAND or (hope <= mates + eagerness and hope < opponents + give_up)


@kernel(fastmath=True)
def _chase(player: Record, pace: float, ball: Record, game: Record, behaviour: Record, dice: Record) -> None:
    """Run for the ball as he sees it; one who has not noticed the kick runs at where it was."""
    looks = ball.cycle - player.notices_at
    seen = (game.ball.x, game.ball.y, 0.0, 0.0)
    if looks >= 0:
        error = behaviour.misreading * _MISREADING_FADE**looks * math.sqrt(ball.vx**2 + ball.vy**2)
        seen = (ball.x, ball.y, ball.vx + error * player.misread_x, ball.vy + error * player.misread_y)
    margin = behaviour.attackers_margin if player.attacking else behaviour.defenders_margin
    reach = max(player.reach - margin, player.kind.player_size)
    _, turn, power, direction = interception(player, seen, reach, 1, LONGEST_TRIAL, game)
    pace *= behaviour.attackers_pace if player.attacking else behaviour.defenders_pace
    obey(player, turn, pace * power, direction, game, dice)


@kernel(fastmath=True)
def _tackles(player: Record, ball: Record, game: Record, behaviour: Record, dice: Record) -> bool:
    """Whether a defender tackles a ball that his team would otherwise lose."""
    return not player.attacking and _has_good_tackle(player, ball, game, behaviour) and draw(dice) < behaviour.tackling


@kernel(fastmath=True)
def _has_good_tackle(player: Record, ball: Record, game: Record, behaviour: Record) -> bool:
    return (
        _is_close(player, ball, game)
        and not ball.shielded
        and tackle_probability(ball.x - player.x, ball.y - player.y, player.body, game) >= behaviour.tackle_nerve
    )


@kernel(fastmath=True)
def _is_close(player: Record, ball: Record, game: Record) -> bool:
    return (ball.x - player.x) ** 2 + (ball.y - player.y) ** 2 < game.tackle_dist**2
