"""The names of the network's inputs, in their order. A model's file holds them, and `features` computes them.

Each is scaled to a spread of about 1. The "meeting" is where and when the first player reaches the ball.
A new input goes at the end of its list, where the migration of older files gives it a weight of 0.
"""

from enum import IntEnum

Whole = IntEnum(
    "Whole",
    """
    our_share_of_the_ball their_share_of_the_ball meeting_is_soon cycles_to_meeting our_lead_in_the_race meeting_x
    meeting_from_the_middle distance_to_goal near_goal very_near_goal ours_near_goal at_the_goal_line at_a_touch_line
    ours_far_up ball_x ball_speed_forward ball_speed_outward ball_speed room_for_the_best_shot ours_with_room_to_shoot
    mean_room_for_a_shot ball_on_target offside_line to_the_offside_line to_the_last_defender
    defenders_behind_the_ball defenders_at_the_ball defenders_in_the_way defenders_at_the_goal our_restart
    their_restart restart_is_awaited
    room_to_dribble keeper_out keeper_off_the_way keeper_at_the_ball forwards_marked attackers_near_goal
    free_attackers_near_goal defenders_near_goal defenders_on_the_line defence_width defenders_near_the_line
    defenders_marking
    """,
    start=0,
)
Attacker = IntEnum(
    "Attacker",
    """
    present x from_the_middle towards_the_ball_wing near_goal ahead_of_the_ball at_the_ball distance_to_the_ball space
    room_for_a_pass onside at_the_offside_line threat speed_forward speed_outward room_ahead
    at_the_ball_with_room_ahead
    marked room_for_a_through_pass room_to_shoot threat_by_shot threat_by_run forward
    """,
    start=0,
)
Defender = IntEnum(
    "Defender",
    """
    present x from_the_middle towards_the_ball_wing at_the_goal ahead_of_the_ball at_the_ball distance_to_the_ball
    goal_side_of_the_ball in_the_way outside_the_ball speed_forward speed_outward
    marking behind_the_line speed_to_the_ball near_goal on_the_line near_the_line
    """,
    start=0,
)

SHOT = (Whole.room_for_the_best_shot, Whole.mean_room_for_a_shot, Whole.distance_to_goal)
INPUTS = {
    part: [each.name for each in inputs]
    for part, inputs in {"whole": Whole, "attackers": Attacker, "defenders": Defender, "shot": SHOT}.items()
}
