"""The host on the ball, compiled: the shot that nobody can stop, else the safe kick that gets nearest to the goal.

It shares nothing with the planners, so that it is a fair baseline for them. He attacks +x.
"""

import math

from soccerlab.attacks.skills import hardest_kick, hold, kick_hard_at, kick_with, rate_of_kick, smart_kick
from soccerlab.compiler import kernel
from soccerlab.trials.judge.calls import line_of_offside
from soccerlab.trials.judge.dice import bell
from soccerlab.trials.judge.state import SIDESTEP_ANGLE, Record
from soccerlab.world.geometry import direction_of, from_polar, wrap_angle
from soccerlab.world.kick import strongest_push
from soccerlab.world.motion import catch_radii
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, NOBODY, PENALTY_AREA_LENGTH, PLAYERS, TEAM_SIZE

_SHOOTING_RANGE = 22.0  # m
_AIMS = (0.0, -0.3, 0.3, -0.55, 0.55, -0.75, 0.75, -0.88, 0.88)  # shares of half the goal's width
_SET_UP_SPEED = 2.7  # m/cycle that two kicks give in any direction
_ARRIVAL_SPEED = 1.8  # m/cycle at most
_LONGEST_PASS, _SHORTEST_PASS = 25, 4.0  # cycles; m
# Where a pass may meet its receiver, in metres from him.
_LEADS = (
    *((0.0, 0.0), (2.5, 0.0), (1.5, 2.0), (1.5, -2.0), (5.0, 0.0), (4.5, 3.0), (4.5, -3.0)),
    *((8.0, 0.0), (7.5, 4.0), (7.5, -4.0), (12.0, 0.0), (11.0, 5.0), (11.0, -5.0)),
)
_DRIBBLE_HEADINGS = (0.0, 25.0, -25.0, 50.0, -50.0, 80.0, -80.0, 115.0, -115.0)  # degrees
_DRIBBLE_DASHES = (8, 4, 2)
_STRAIGHT = 12.0  # degrees off the body that need no turn
_REACTION = 2  # cycles in which an opponent notices a kick and turns
_NEAR_GOAL = 40.0  # m, within which nearness to the goal adds to a place's worth
_INSIDE = 1.5  # m from the lines
_PRESSED_CYCLES, _ESCAPE = 3, 12.0  # an opponent so near is worth giving up so many metres
_CALLED_CYCLES = 3  # for which a receiver trusts a call, until he has seen the ball himself


@kernel(fastmath=True)
def shoot(attack: Record, index: int) -> bool:
    """Take a shot that no defender seems able to reach, if there is one."""
    play, ball, game = attack.play, attack.play.ball, attack.play.game
    counts = (game.goal_counts > 0.0 or ball.touched) and not game.keepaway
    if not counts or math.hypot(HALF_LENGTH - ball.x, ball.y) > _SHOOTING_RANGE or not play.players[index].attacking:
        return False
    margin = attack.host.shot_margin + attack.host.doubt * bell(play.dice) / 2.0  # He watches their goalkeeper.
    for at_once in (True, False):
        for aim in _AIMS:
            dx, dy = HALF_LENGTH - ball.x, aim * game.goal_width / 2.0 - ball.y
            heading, distance = direction_of(dx, dy), math.sqrt(dx * dx + dy * dy)
            speed = hardest_kick(attack, index, heading) if at_once else _SET_UP_SPEED
            cycles = 1
            while cycles < _LONGEST_PASS and speed * game.rolls[cycles + 1] < distance:
                cycles += 1
            step_x, step_y = from_polar(speed, heading)
            reaction = _REACTION - int(not at_once)
            if cycles < _LONGEST_PASS and _is_safe(play, step_x, step_y, cycles, margin, reaction):
                smart_kick(attack, index, heading, speed, 0.95 * speed)
                return True
    return False


@kernel(fastmath=True)
def play_ball(attack: Record, index: int, passes: bool, dribbles: bool) -> bool:
    play, ball, choice = attack.play, attack.play.ball, attack.choice
    if not play.players[index].attacking:
        return kick_hard_at(attack, index, -HALF_LENGTH, ball.y)
    stuck = attack.defenders_cycles <= _PRESSED_CYCLES
    choice.misjudged = attack.host.doubt * bell(play.dice)
    choice.receiver, choice.worth = (
        NOBODY,
        -math.inf if play.ball.lies_ready else _worth(ball.x, ball.y) - _ESCAPE * stuck,
    )
    if dribbles and not play.ball.lies_ready and index != play.taker:
        _weigh_dribbles(attack, index)
    if passes:
        line = line_of_offside(play, True) if play.game.offside_applies or not play.ball.lies_ready else math.inf
        for mate in range(TEAM_SIZE - 1, -1, -1):
            other = play.players[mate]
            if mate != index and other.active and not other.stays_home and other.x <= line:
                _weigh_passes(attack, mate)
    if choice.receiver == NOBODY:
        return (
            kick_hard_at(attack, index, HALF_LENGTH, 0.0)
            if play.ball.lies_ready
            else hold(attack, index, HALF_LENGTH, 0.0)
        )
    if choice.receiver == index:
        mind = attack.minds[index]
        mind.dribble_x, mind.dribble_y, mind.dribbles_until = choice.x, choice.y, ball.cycle + choice.cycles
        return kick_with(attack, index, choice.vx, choice.vy)
    speed = math.sqrt(choice.vx**2 + choice.vy**2)
    if smart_kick(attack, index, direction_of(choice.vx, choice.vy), speed, 0.95 * speed):
        call_to(attack, choice.receiver)
    return True


@kernel(fastmath=True)
def call_to(attack: Record, receiver: int) -> None:
    attack.minds[receiver].called_until = attack.play.ball.cycle + 1 + _CALLED_CYCLES


@kernel(fastmath=True)
def _worth(x: float, y: float) -> float:
    return x + max(_NEAR_GOAL - math.sqrt((HALF_LENGTH - x) ** 2 + y**2), 0.0)


@kernel(fastmath=True)
def _is_better(attack: Record, x: float, y: float) -> bool:
    game = attack.play.game
    length, width = (
        (game.keepaway_length / 2.0, game.keepaway_width / 2.0) if game.keepaway else (HALF_LENGTH, HALF_WIDTH)
    )
    return abs(x) < length - _INSIDE and abs(y) < width - _INSIDE and _worth(x, y) > attack.choice.worth


@kernel(fastmath=True)
def _consider(attack: Record, receiver: int, x: float, y: float, cycles: int, margin: float) -> None:
    """Take the kick that is at this point in so many cycles, if it is safe."""
    ball, choice, roll = attack.play.ball, attack.choice, attack.play.game.rolls[cycles]
    step_x, step_y = (x - ball.x) / roll, (y - ball.y) / roll
    if _is_safe(attack.play, step_x, step_y, cycles, margin + choice.misjudged, _REACTION):
        choice.worth, choice.receiver, choice.cycles = _worth(x, y), receiver, cycles
        choice.vx, choice.vy, choice.x, choice.y = step_x, step_y, x, y


@kernel(fastmath=True)
def _weigh_passes(attack: Record, mate: int) -> None:
    ball, game, receiver = attack.play.ball, attack.play.game, attack.play.players[mate]
    for lead_x, lead_y in _LEADS:
        x, y = receiver.x + receiver.vx + lead_x, receiver.y + receiver.vy + lead_y
        if not _is_better(attack, x, y):
            continue
        distance, run = math.sqrt((x - ball.x) ** 2 + (y - ball.y) ** 2), math.sqrt(lead_x**2 + lead_y**2)
        fastest = min(_SET_UP_SPEED, _ARRIVAL_SPEED + (1.0 - game.ball_decay) * distance)
        cycles = _REACTION
        while cycles < _LONGEST_PASS and (
            fastest * game.rolls[cycles] < distance or receiver.runs[cycles - _REACTION] < run - 0.5 * receiver.reach
        ):
            cycles += 1
        if distance > _SHORTEST_PASS and cycles < _LONGEST_PASS and ball.cycle + cycles > receiver.busy_until:
            _consider(attack, mate, x, y, cycles, attack.host.pass_margin)


@kernel(fastmath=True)
def _weigh_dribbles(attack: Record, index: int) -> None:
    player, ball, game = attack.play.players[index], attack.play.ball, attack.play.game
    strongest = strongest_push(rate_of_kick(attack, index), game)
    for heading in _DRIBBLE_HEADINGS:
        off = abs(wrap_angle(heading - player.body))
        way_x, way_y = (player.face_x, player.face_y) if off <= _STRAIGHT else from_polar(1.0, heading)
        for dashes in _DRIBBLE_DASHES:
            cycles = 1 + int(off > _STRAIGHT) + int(off > 110.0) + dashes
            run = 0.95 * player.runs[dashes] + 0.5 * player.reach
            x = player.x + player.vx * player.coasts[cycles] + run * way_x
            y = player.y + player.vy * player.coasts[cycles] + run * way_y
            step_x, step_y = (x - ball.x) / game.rolls[cycles], (y - ball.y) / game.rolls[cycles]
            gap = math.hypot(ball.x + step_x - player.x - player.vx, ball.y + step_y - player.y - player.vy)
            possible = math.hypot(step_x - ball.vx, step_y - ball.vy) <= strongest
            if possible and gap > player.kind.player_size + 2.0 * game.ball_size and _is_better(attack, x, y):
                _consider(attack, index, x, y, cycles, attack.host.dribble_margin)


@kernel(fastmath=True)
def _is_safe(play: Record, step_x: float, step_y: float, cycles: int, margin: float, reaction: int) -> bool:
    """Whether no defender can be at a ball with this first step, within so many cycles."""
    ball, game = play.ball, play.game
    speed = max(math.sqrt(step_x**2 + step_y**2), 1e-9)
    for index in range(TEAM_SIZE, PLAYERS):
        player = play.players[index]
        if not player.active:
            continue
        dx, dy = player.x + player.vx - ball.x, player.y + player.vy - ball.y
        along, aside = (dx * step_x + dy * step_y) / speed, (dy * step_x - dx * step_y) / speed
        reach, waits = player.reach + margin, max(reaction, player.busy_until - ball.cycle)
        sideways = 0.0  # the share of his run that he makes towards the ball's way, without waiting to turn
        if player.keeper and player.x > HALF_LENGTH - PENALTY_AREA_LENGTH:
            across = math.copysign(1.0, aside) * (step_y * player.face_x - step_x * player.face_y) / speed
            sideways = game.sidesteps[int(math.degrees(math.acos(min(max(across, -1.0), 1.0))) / SIDESTEP_ANGLE)]
            reach = catch_radii(player.kind, game)[1] + margin
        farthest = reach + player.runs[max(cycles - waits + int(sideways > 0.0), 0)]
        if abs(aside) > farthest or not -farthest < along < speed * game.rolls[cycles] + farthest:
            continue
        for cycle in range(cycles, 0, -1):
            run = max(player.runs[max(cycle - waits, 0)], sideways * player.runs[max(cycle - waits + 1, 0)])
            if (speed * game.rolls[cycle] - along) ** 2 + aside**2 < (reach + run) ** 2:
                return False
    return True
