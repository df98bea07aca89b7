"""What the model of position value sees: the race to the ball, the ways to goal from there, and each player's part.

A side sees the position as if it attacked +x. Nothing depends on the players' order or on which wing is which,
everything changes continuously with the places, and an absent player is one who is very far away.
"""

from soccerlab.compiler import kernel
from soccerlab.value import players
from soccerlab.value.curves import exp, length, step, tanh
from soccerlab.value.inputs import Whole
from soccerlab.value.race import FAR, race_to_ball
from soccerlab.value.rater import LANES
from soccerlab.value.routes import ROLLING, SHOTS, measure_spots, try_kicks, way_to_goal_line
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, LEFT, TEAM_SIZE
from soccerlab.world.scene_record import Record


@kernel(fastmath=True)
def describe(rater: Record, side: int) -> None:
    """Fill the inputs `whole`, `attackers` and `defenders` of a `RATER`, for one side."""
    _turn(rater, side)
    race_to_ball(rater, side)
    measure_spots(rater)
    try_kicks(rater)
    _describe_whole(rater, side)
    players.describe_attackers(rater)
    players.describe_defenders(rater)
    players.describe_way_to_goal(rater)
    players.sum_up_attack(rater)
    players.sum_up_defence(rater)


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
    for shot in range(SHOTS, ROLLING):
        room = -1.0 if rater.indirect else tanh(rater.kicks.room[shot] / 2)
        best_shot, mean_shot = max(best_shot, room), mean_shot + room / (ROLLING - SHOTS)
    whole[Whole.room_for_the_best_shot] = best_shot
    whole[Whole.ours_with_room_to_shoot] = ours * (best_shot + 1)
    whole[Whole.mean_room_for_a_shot] = mean_shot
    dx, dy = way_to_goal_line(ball)
    arrives, between_posts = (
        step(ball.vx / (1.0 - rules.ball_decay) - dx - 1),
        step(rules.goal_width - 2 * abs(ball.y + dy)),
    )
    whole[Whole.ball_on_target] = 3 * arrives * between_posts * step(rater.kicks.room[ROLLING] + 0.3)

    last = second_last = -FAR
    for defender in range(TEAM_SIZE):
        depth = rater.other.x[defender]
        last, second_last = max(last, depth), max(second_last, min(last, depth))
    line = rater.offside_line = max(second_last, x, 0.0)
    whole[Whole.offside_line] = line / 30
    whole[Whole.to_the_offside_line] = tanh((line - x) / 10)
    whole[Whole.to_the_last_defender] = tanh((last - x) / 10)
    whole[Whole.our_restart] = rater.restart == side
    whole[Whole.their_restart] = rater.restart == 1 - side
    whole[Whole.restart_is_awaited] = rater.waiting
