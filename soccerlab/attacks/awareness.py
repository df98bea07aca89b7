"""What the built-in players make of each cycle: the ball, the race for it, and their places. Compiled."""

import math

from soccerlab.attacks.formation import ONSIDE, between_entries
from soccerlab.compiler import kernel
from soccerlab.trials.judge.calls import line_of_offside, may_play_ball
from soccerlab.trials.judge.cycles import side_can_kick
from soccerlab.trials.judge.dice import draw
from soccerlab.trials.judge.running import race
from soccerlab.trials.judge.state import Record
from soccerlab.trials.rules import LONGEST_TRIAL
from soccerlab.world.motion import advance
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import LEFT, PLAYERS, TEAM_SIZE

_ALWAYS_CHASE = 3  # cycles to the ball
_WORTH_A_RACE = 3  # cycles behind an opponent


@kernel(fastmath=True)
def take_in(attack: Record, formations: Floats) -> None:
    """Bring every mind up to the new cycle. Whoever has not noticed a kick goes on with what he thought before."""
    play, ball = attack.play, attack.play.ball
    for side in range(2):
        race(play.teams[side], play.players, side * TEAM_SIZE, ball, play.game)
    attack.attackers_cycles = 0 if side_can_kick(play, True) else min(play.teams[0].soonest, LONGEST_TRIAL)
    attack.defenders_cycles = 0 if side_can_kick(play, False) else min(play.teams[1].soonest, LONGEST_TRIAL)
    if play.ball.lies_ready or ball.shielded:
        attack.defenders_cycles = LONGEST_TRIAL
    roll = play.game.rolls[min(attack.attackers_cycles, attack.defenders_cycles)]
    attack.touch_x, attack.touch_y = ball.x + roll * ball.vx, ball.y + roll * ball.vy
    lines = max(line_of_offside(play, True), attack.touch_x), max(line_of_offside(play, False), -attack.touch_x)
    for index in range(PLAYERS):
        if play.players[index].active and _notices_ball(attack, index):
            _find_home(attack, index, formations, lines[index // TEAM_SIZE])
            attack.minds[index].chases = _is_his_ball(attack, index)


@kernel(fastmath=True)
def _notices_ball(attack: Record, index: int) -> bool:
    play, ball, mind, player = attack.play, attack.play.ball, attack.minds[index], attack.play.players[index]
    told = index == play.last_touch or ball.cycle == 0 or ball.cycle < mind.called_until
    if (ball.disturbed or mind.ball_age) and not told:
        distance = math.sqrt((ball.x - player.x) ** 2 + (ball.y - player.y) ** 2)
        if draw(play.dice) >= attack.host.notice * math.exp(-distance / attack.host.notice_range):
            mind.ball_age += 1
            mind.ball_x, mind.ball_y, mind.ball_vx, mind.ball_vy = advance(
                mind.ball_x, mind.ball_y, mind.ball_vx, mind.ball_vy, play.game.ball_decay
            )
            return False
    mind.ball_x, mind.ball_y, mind.ball_vx, mind.ball_vy, mind.ball_age = ball.x, ball.y, ball.vx, ball.vy, 0
    return True


@kernel(fastmath=True, inline=True)
def _find_home(attack: Record, index: int, formations: Floats, line: float) -> None:
    side, shirt, mind = index // TEAM_SIZE, index % TEAM_SIZE, attack.minds[index]
    forward = 1.0 if side == LEFT else -1.0
    has_ball = int((attack.attackers_cycles <= attack.defenders_cycles) == (side == 0))
    first_column, first_row, right, lower = between_entries(forward * attack.touch_x, forward * attack.touch_y)
    x = y = 0.0
    for column in range(2):
        for row in range(2):
            weight = (right if column else 1.0 - right) * (lower if row else 1.0 - lower)
            x += weight * formations[side, has_ball, int(first_column) + column, int(first_row) + row, shirt, 0]
            y += weight * formations[side, has_ball, int(first_column) + column, int(first_row) + row, shirt, 1]
    mind.home_x, mind.home_y = forward * min(x, line - ONSIDE), forward * y


@kernel(fastmath=True)
def _is_his_ball(attack: Record, index: int) -> bool:
    play, player = attack.play, attack.play.players[index]
    ours, theirs = cycles_of_sides(attack, player.attacking)
    if ours == 0 or index == play.taker or not may_play_ball(play, player):
        return False
    team = play.teams[index // TEAM_SIZE]
    # He may not play his own restart, so the next of his team goes for it.
    first = team.second_soonest if team.first == play.taker else team.soonest
    return player.arrival <= _ALWAYS_CHASE or (player.arrival <= first and player.arrival < theirs + _WORTH_A_RACE)


@kernel(fastmath=True)
def cycles_of_sides(attack: Record, attacking: bool) -> tuple[int, int]:
    """Until a player's team can kick, and until the opponents can."""
    if attacking:
        return attack.attackers_cycles, attack.defenders_cycles
    return attack.defenders_cycles, attack.attackers_cycles
