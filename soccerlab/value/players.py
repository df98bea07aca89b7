"""The inputs that describe each attacker and each defender, and their sums over a team.

The "ball" is where it will be reached. A loop over the lanes is quick only if single numbers are read before it.
"""

import math

from soccerlab.compiler import kernel
from soccerlab.value import routes
from soccerlab.value.curves import exp, length, step, tanh
from soccerlab.value.inputs import Attacker, Defender, Whole
from soccerlab.value.race import FAR
from soccerlab.value.rater import LANES
from soccerlab.world.pitch import HALF_LENGTH, TEAM_SIZE
from soccerlab.world.scene_record import Record

_DRIBBLE = 4.0  # m towards the goal


@kernel(fastmath=True)
def describe_attackers(rater: Record) -> None:
    own, meeting, each = rater.own, rater.meeting, rater.attackers
    rooms, squared_gaps, offside_line = rater.kicks.room, rater.spots.squared_gap, rater.offside_line
    ball_x, ball_y, wing, ours = meeting.x, meeting.y, meeting.wing, meeting.ours
    line = offside_line if rater.rules.use_offside else offside_line + FAR
    for lane in range(LANES):
        x, y, present = own.x[lane], own.y[lane], own.present[lane]
        to_ball, to_goal = length(x - ball_x, y - ball_y), length(HALF_LENGTH - x, y)
        onside, closeness, at_ball = step(line + 0.5 - x), exp(to_goal / -15), exp(to_ball / -4)
        space = tanh(math.sqrt(squared_gaps[routes.AT_HIM + lane]) / 6)
        way_free = tanh((math.sqrt(squared_gaps[routes.AHEAD + lane]) - min(routes.RUN_AHEAD, to_goal / 2)) / 4)
        marked = exp(math.sqrt(squared_gaps[routes.GOAL_SIDE + lane]) / -3)
        pass_room, through_room = tanh(rooms[routes.PASSES + lane] / 3), step(rooms[routes.THROUGH_PASSES + lane] / 3)
        shot_room = step(max(rooms[routes.TOP_SHOTS + lane], rooms[routes.BOTTOM_SHOTS + lane]) / 3)
        can_receive = onside * ours
        each[Attacker.present, lane] = present
        each[Attacker.x, lane] = x / 30
        each[Attacker.from_the_middle, lane] = abs(y) / 20
        each[Attacker.towards_the_ball_wing, lane] = y * wing / 20
        each[Attacker.near_goal, lane] = 3 * closeness
        each[Attacker.ahead_of_the_ball, lane] = tanh((x - ball_x) / 10)
        each[Attacker.at_the_ball, lane] = 2 * at_ball
        each[Attacker.distance_to_the_ball, lane] = to_ball / 15
        each[Attacker.space, lane] = 2 * space
        each[Attacker.room_for_a_pass, lane] = pass_room
        each[Attacker.onside, lane] = onside
        each[Attacker.at_the_offside_line, lane] = exp(abs(line - x) / -4)
        each[Attacker.threat, lane] = 4 * can_receive * closeness * space * (1 + pass_room)
        each[Attacker.speed_forward, lane] = 3 * own.vx[lane]
        each[Attacker.speed_outward, lane] = 3 * own.vy[lane] * wing
        each[Attacker.room_ahead, lane] = way_free
        each[Attacker.at_the_ball_with_room_ahead, lane] = 2 * (1 + way_free) * at_ball
        each[Attacker.marked, lane] = 3 * marked
        each[Attacker.room_for_a_through_pass, lane] = 2 * through_room
        each[Attacker.room_to_shoot, lane] = 3 * shot_room
        each[Attacker.threat_by_shot, lane] = 3 * can_receive * shot_room * (1 + pass_room)
        each[Attacker.threat_by_run, lane] = 6 * can_receive * math.sqrt(closeness) * through_room * (1 + way_free)
        each[Attacker.forward, lane] = present * step((x - offside_line + 12) / 5) * (1 - at_ball)


@kernel(fastmath=True)
def sum_up_attack(rater: Record) -> None:
    each, whole = rater.attackers, rater.whole
    forwards = forwards_marked = near_goal = free_near_goal = 0.0
    for lane in range(TEAM_SIZE):
        forwards += each[Attacker.forward, lane]
        forwards_marked += each[Attacker.forward, lane] * each[Attacker.marked, lane]
        near_goal += each[Attacker.near_goal, lane]
        free_near_goal += each[Attacker.near_goal, lane] * each[Attacker.onside, lane] * each[Attacker.space, lane]
    whole[Whole.forwards_marked] = 2 * forwards_marked / (forwards + 0.5) - 1
    whole[Whole.attackers_near_goal] = near_goal / 3
    whole[Whole.free_attackers_near_goal] = free_near_goal / 3


@kernel(fastmath=True)
def describe_defenders(rater: Record) -> None:
    other, meeting, each = rater.other, rater.meeting, rater.defenders
    ball_x, ball_y, wing, ball_to_goal = meeting.x, meeting.y, meeting.wing, meeting.to_goal
    offside_line = rater.offside_line
    for lane in range(LANES):
        x, y, vx, vy, present = other.x[lane], other.y[lane], other.vx[lane], other.vy[lane], other.present[lane]
        dx, dy, behind_line = x - ball_x, y - ball_y, x - offside_line
        to_ball, to_goal = length(dx, dy), length(HALF_LENGTH - x, y)
        each[Defender.present, lane] = present
        each[Defender.x, lane] = x / 30
        each[Defender.from_the_middle, lane] = abs(y) / 20
        each[Defender.towards_the_ball_wing, lane] = y * wing / 20
        each[Defender.at_the_goal, lane] = 2 * exp(to_goal / -8)
        each[Defender.ahead_of_the_ball, lane] = tanh(dx / 6)
        each[Defender.at_the_ball, lane] = 2 * exp(to_ball / -4)
        each[Defender.distance_to_the_ball, lane] = to_ball / 15
        each[Defender.goal_side_of_the_ball, lane] = tanh((ball_to_goal - to_goal) / 5)
        each[Defender.in_the_way, lane] = 2 * exp((ball_to_goal - to_goal - to_ball) / 3)
        each[Defender.outside_the_ball, lane] = tanh(dy * wing / 6)
        each[Defender.speed_forward, lane] = 3 * vx
        each[Defender.speed_outward, lane] = 3 * vy * wing
        each[Defender.marking, lane] = 3 * present * exp(math.sqrt(rater.to_attacker[lane]) / -3)
        each[Defender.behind_the_line, lane] = tanh(behind_line / 5)
        each[Defender.speed_to_the_ball, lane] = -3.0 * (vx * dx + vy * dy) / (to_ball + 1)
        each[Defender.near_goal, lane] = step((22 - to_goal) / 6)
        each[Defender.on_the_line, lane] = present * exp(abs(behind_line) / -4)
        each[Defender.near_the_line, lane] = present * step((behind_line + 15) / 6)


@kernel(fastmath=True)
def sum_up_defence(rater: Record) -> None:
    each, whole = rater.defenders, rater.whole
    behind_ball = at_ball = in_the_way = at_goal = near_goal = on_line = near_line = width = markers = 0.0
    for lane in range(TEAM_SIZE):
        behind_ball += (1 + each[Defender.goal_side_of_the_ball, lane]) / 2
        at_ball += each[Defender.at_the_ball, lane]
        in_the_way += each[Defender.in_the_way, lane]
        at_goal += each[Defender.at_the_goal, lane]
        near_goal += each[Defender.near_goal, lane]
        on_line += each[Defender.on_the_line, lane]
        near_line += each[Defender.near_the_line, lane]
        width += each[Defender.on_the_line, lane] * each[Defender.from_the_middle, lane]
        markers += each[Defender.marking, lane] * (2 - each[Defender.at_the_ball, lane])
    whole[Whole.defenders_behind_the_ball] = math.sqrt(behind_ball + 0.1) - 2
    whole[Whole.defenders_at_the_ball] = at_ball
    whole[Whole.defenders_in_the_way] = in_the_way / 2 - 1
    whole[Whole.defenders_at_the_goal] = at_goal / 2
    whole[Whole.defenders_near_goal] = near_goal / 3 - 1
    whole[Whole.defenders_on_the_line] = on_line - 3
    whole[Whole.defenders_near_the_line] = near_line / 2 - 3.5
    whole[Whole.defence_width] = 5 * width / (on_line + 0.3) - 2.5
    whole[Whole.defenders_marking] = markers / 4 - 2


@kernel(fastmath=True)
def describe_way_to_goal(rater: Record) -> None:
    """The room to dribble, and the "keeper": a mean over the defenders, in which the nearest to goal weighs most."""
    other, meeting, each, whole = rater.other, rater.meeting, rater.defenders, rater.whole
    ux, uy = (HALF_LENGTH - meeting.x) / meeting.to_goal, -meeting.y / meeting.to_goal
    dribble, squared_room = min(_DRIBBLE, meeting.to_goal / 2), FAR * FAR
    # With nobody within 20 m of the goal, these first terms decide: he is 30 m out, and 10 m off the way.
    weights, out, off_the_way, at_ball = 1e-5, 30e-5, 10e-5, 0.0
    for lane in range(LANES):
        dx, dy = other.x[lane] - meeting.x, other.y[lane] - meeting.y
        weight = (each[Defender.at_the_goal, lane] / 2) ** 4
        weights += weight
        out += weight * length(HALF_LENGTH - other.x[lane], other.y[lane])
        off_the_way += weight * min(abs(dx * uy - dy * ux), 10.0)
        at_ball += weight * math.sqrt(each[Defender.at_the_ball, lane] / 2)
        squared_room = min(squared_room, (dx - dribble * ux) ** 2 + (dy - dribble * uy) ** 2)
    whole[Whole.room_to_dribble] = 2 * tanh((math.sqrt(squared_room) - dribble) / 4)
    whole[Whole.keeper_out] = 2 * tanh(out / weights / 10) - 1
    whole[Whole.keeper_off_the_way] = off_the_way / weights / 3
    whole[Whole.keeper_at_the_ball] = 3 * at_ball / weights
