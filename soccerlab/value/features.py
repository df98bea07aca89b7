"""What the model of position value sees: the race to the ball, the ways to goal from there, and each player's part.

A side sees the position as if it attacked +x. Nothing depends on the players' order or on which wing is which,
everything changes continuously with the places, and an absent player is one who is very far away.
"""

import math

from soccerlab.compiler import kernel
from soccerlab.value.curves import exp, length, step, tanh
from soccerlab.value.inputs import Attacker, Defender, Whole
from soccerlab.value.race import FAR, aim, find_room, race_to_ball
from soccerlab.value.rater import LANES
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, TEAM_SIZE
from soccerlab.world.scene_record import Record

_AIMS = (-0.45, -0.225, 0.0, 0.225, 0.45)  # of shots, as shares of the goal's width
_AHEAD = 7.0  # m towards the goal: the spot that an attacker would run to
_SHOT_SPEED, _PASS_SPEED = 2.7, 2.4  # m/cycle
# The kicks that are tried: a pass to each attacker, the shots, and the ball as it rolls now
_FIRST_SHOT = LANES
_ROLLING = _FIRST_SHOT + len(_AIMS)


@kernel(fastmath=True)
def describe(rater: Record, side: int) -> None:
    """Fill the inputs `whole`, `attackers` and `defenders` of a `RATER`, for one side."""
    _turn(rater, side)
    race_to_ball(rater, side)
    _try_kicks(rater)
    _describe_whole(rater, side)
    _describe_attackers(rater)
    _describe_defenders(rater)


@kernel(fastmath=True)
def _turn(rater: Record, side: int) -> None:
    sign, ball, seen = 1.0 if side == LEFT else -1.0, rater.ball, rater.seen_ball
    seen.x, seen.y, seen.vx, seen.vy = sign * ball.x, sign * ball.y, sign * ball.vx, sign * ball.vy
    for team, first in ((rater.own, side * TEAM_SIZE), (rater.other, (1 - side) * TEAM_SIZE)):
        for lane in range(LANES):
            if lane < TEAM_SIZE and rater.active[first + lane]:
                player = rater.players[first + lane]
                x, y, vx, vy, present = sign * player.x, sign * player.y, sign * player.vx, sign * player.vy, 1.0
            else:
                x, y, vx, vy, present = 0.0, sign * FAR, 0.0, 0.0, 0.0
            team.x[lane], team.y[lane], team.vx[lane], team.vy[lane], team.present[lane] = x, y, vx, vy, present


@kernel(fastmath=True)
def _try_kicks(rater: Record) -> None:
    kicks, own, ball, x, y = rater.kicks, rater.own, rater.seen_ball, rater.meeting.x, rater.meeting.y
    for mate in range(LANES):
        aim(kicks, mate, x, y, own.x[mate] - x, own.y[mate] - y, _PASS_SPEED)
    for shot, share in enumerate(_AIMS):
        aim(kicks, _FIRST_SHOT + shot, x, y, HALF_LENGTH + 0.1 - x, share * rater.rules.goal_width - y, _SHOT_SPEED)
    dx, dy = _way_to_goal_line(ball)
    aim(kicks, _ROLLING, ball.x, ball.y, dx, dy, length(max(ball.vx, 0.01), ball.vy))
    find_room(rater)


@kernel(fastmath=True, inline=True)
def _way_to_goal_line(ball: Record) -> tuple[float, float]:
    dx = max(HALF_LENGTH - ball.x, 0.0) + 0.1
    return dx, min(max(dx * ball.vy / max(ball.vx, 0.01), -FAR), FAR)


@kernel(fastmath=True)
def _describe_whole(rater: Record, side: int) -> None:
    whole, meeting, ball, rules = rater.whole, rater.meeting, rater.seen_ball, rater.rules
    x, y, ours = meeting.x, meeting.y, meeting.ours
    meeting.wing = tanh(y / 10)  # Times this, a y is the same on both wings.
    meeting.to_goal = length(HALF_LENGTH - x, y)
    closeness = exp(meeting.to_goal / -15)
    whole[Whole.our_share_of_the_ball] = 2 * ours - 1
    whole[Whole.their_share_of_the_ball] = 2 * meeting.theirs - 1
    whole[Whole.meeting_is_soon] = exp(meeting.cycles / -4)
    whole[Whole.cycles_to_meeting] = meeting.cycles / 15
    whole[Whole.our_lead_in_the_race] = tanh(meeting.lead / 4)
    whole[Whole.meeting_x] = x / 30
    whole[Whole.meeting_from_the_middle] = abs(y) / 20
    whole[Whole.distance_to_goal] = meeting.to_goal / 30 - 2
    whole[Whole.near_goal] = 3 * closeness
    whole[Whole.very_near_goal] = 3 * exp(meeting.to_goal / -6)
    whole[Whole.ours_near_goal] = 3 * ours * closeness
    whole[Whole.at_the_goal_line] = exp((x - HALF_LENGTH) / 4)
    whole[Whole.at_a_touch_line] = exp((abs(y) - HALF_WIDTH) / 3)
    whole[Whole.ours_far_up] = ours * x / 30
    whole[Whole.ball_x] = ball.x / 30
    whole[Whole.ball_speed_forward] = ball.vx / 1.5
    whole[Whole.ball_speed_outward] = ball.vy * meeting.wing / 1.5
    whole[Whole.ball_speed] = length(ball.vx, ball.vy) / 1.5

    best_shot, mean_shot = -1.0, 0.0
    for shot in range(_FIRST_SHOT, _ROLLING):
        room = -1.0 if rater.indirect else tanh(rater.kicks.room[shot] / 2)
        best_shot, mean_shot = max(best_shot, room), mean_shot + room / len(_AIMS)
    whole[Whole.room_for_the_best_shot] = best_shot
    whole[Whole.ours_with_room_to_shoot] = ours * (best_shot + 1)
    whole[Whole.mean_room_for_a_shot] = mean_shot
    dx, dy = _way_to_goal_line(ball)
    arrives, between_posts = (
        step(ball.vx / (1.0 - rules.ball_decay) - dx - 1),
        step(rules.goal_width - 2 * abs(ball.y + dy)),
    )
    whole[Whole.ball_on_target] = 3 * arrives * between_posts * step(rater.kicks.room[_ROLLING] + 0.3)

    last = second_last = -FAR
    for defender in range(TEAM_SIZE):
        depth = rater.other.x[defender]
        last, second_last = max(last, depth), max(second_last, min(last, depth))
    line = max(second_last, x, 0.0)
    meeting.offside_line = line if rules.use_offside else line + FAR
    whole[Whole.offside_line] = line / 30
    whole[Whole.to_the_offside_line] = tanh((line - x) / 10)
    whole[Whole.to_the_last_defender] = tanh((last - x) / 10)
    whole[Whole.our_restart] = rater.restart == side
    whole[Whole.their_restart] = rater.restart == 1 - side
    whole[Whole.restart_is_awaited] = rater.waiting


@kernel(fastmath=True)
def _describe_attackers(rater: Record) -> None:
    own, other, meeting, marking, each = rater.own, rater.other, rater.meeting, rater.marking, rater.attackers
    for lane in range(LANES):
        ahead = min(_AHEAD / length(HALF_LENGTH - own.x[lane], own.y[lane]), 0.5)
        marking.ahead_x[lane] = own.x[lane] + ahead * (HALF_LENGTH - own.x[lane])
        marking.ahead_y[lane] = own.y[lane] * (1 - ahead)
        marking.space[lane] = marking.room_ahead[lane] = 4 * FAR * FAR
    for defender in range(TEAM_SIZE):
        x, y = other.x[defender], other.y[defender]
        for lane in range(LANES):
            to_him = (own.x[lane] - x) ** 2 + (own.y[lane] - y) ** 2
            to_spot = (marking.ahead_x[lane] - x) ** 2 + (marking.ahead_y[lane] - y) ** 2
            marking.space[lane] = min(marking.space[lane], to_him)
            marking.room_ahead[lane] = min(marking.room_ahead[lane], to_spot)
    for lane in range(LANES):
        x, y, line = own.x[lane], own.y[lane], meeting.offside_line
        to_ball, to_goal = rater.kicks.length[lane], length(HALF_LENGTH - x, y)
        space = tanh(math.sqrt(marking.space[lane]) / 6)
        way_free = tanh((math.sqrt(marking.room_ahead[lane]) - min(_AHEAD, to_goal / 2)) / 4)
        pass_room = tanh(rater.kicks.room[lane] / 3)
        onside, closeness, at_ball = step(line + 0.5 - x), exp(to_goal / -15), exp(to_ball / -4)
        each[Attacker.present, lane] = own.present[lane]
        each[Attacker.x, lane] = x / 30
        each[Attacker.from_the_middle, lane] = abs(y) / 20
        each[Attacker.towards_the_ball_wing, lane] = y * meeting.wing / 20
        each[Attacker.near_goal, lane] = 3 * closeness
        each[Attacker.ahead_of_the_ball, lane] = tanh((x - meeting.x) / 10)
        each[Attacker.at_the_ball, lane] = 2 * at_ball
        each[Attacker.distance_to_the_ball, lane] = to_ball / 15
        each[Attacker.space, lane] = 2 * space
        each[Attacker.room_for_a_pass, lane] = pass_room
        each[Attacker.onside, lane] = onside
        each[Attacker.at_the_offside_line, lane] = exp(abs(line - x) / -4)
        each[Attacker.threat, lane] = 4 * closeness * onside * space * (1 + pass_room) * meeting.ours
        each[Attacker.speed_forward, lane] = 3 * own.vx[lane]
        each[Attacker.speed_outward, lane] = 3 * own.vy[lane] * meeting.wing
        each[Attacker.room_ahead, lane] = way_free
        each[Attacker.at_the_ball_with_room_ahead, lane] = 2 * (1 + way_free) * at_ball


@kernel(fastmath=True)
def _describe_defenders(rater: Record) -> None:
    other, meeting, each, whole = rater.other, rater.meeting, rater.defenders, rater.whole
    behind_ball = all_at_ball = all_in_the_way = all_at_goal = 0.0
    for lane in range(LANES):
        x, y = other.x[lane], other.y[lane]
        dx, dy = x - meeting.x, y - meeting.y
        to_ball, to_goal = length(dx, dy), length(HALF_LENGTH - x, y)
        at_ball, at_goal = exp(to_ball / -4), exp(to_goal / -8)
        goal_side = step((meeting.to_goal - to_goal) / 5)
        in_the_way = exp((meeting.to_goal - to_goal - to_ball) / 3)
        each[Defender.present, lane] = other.present[lane]
        each[Defender.x, lane] = x / 30
        each[Defender.from_the_middle, lane] = abs(y) / 20
        each[Defender.towards_the_ball_wing, lane] = y * meeting.wing / 20
        each[Defender.at_the_goal, lane] = 2 * at_goal
        each[Defender.ahead_of_the_ball, lane] = tanh(dx / 6)
        each[Defender.at_the_ball, lane] = 2 * at_ball
        each[Defender.distance_to_the_ball, lane] = to_ball / 15
        each[Defender.goal_side_of_the_ball, lane] = 2 * goal_side - 1
        each[Defender.in_the_way, lane] = 2 * in_the_way
        each[Defender.outside_the_ball, lane] = tanh(dy * meeting.wing / 6)
        each[Defender.speed_forward, lane] = 3 * other.vx[lane]
        each[Defender.speed_outward, lane] = 3 * other.vy[lane] * meeting.wing
        behind_ball, all_at_ball = behind_ball + goal_side, all_at_ball + at_ball
        all_in_the_way, all_at_goal = all_in_the_way + in_the_way, all_at_goal + at_goal
    whole[Whole.defenders_behind_the_ball] = math.sqrt(behind_ball + 0.1) - 2
    whole[Whole.defenders_at_the_ball] = 2 * all_at_ball
    whole[Whole.defenders_in_the_way] = all_in_the_way - 1
    whole[Whole.defenders_at_the_goal] = all_at_goal
