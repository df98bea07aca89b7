"""The part of soccer-simulation-proxy's gRPC messages that we read or write.

Only a field's number and kind travel on the wire, so the names are ours, and fields that are not here are skipped.
"""

from types import SimpleNamespace

from soccerlab.extras import require_extra

require_extra("team")
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory  # noqa: E402

SERVICE = "protos.Game"
PLAYER_CALL, COACH_CALL = "GetPlayerActions", "GetCoachActions"
RIGHT_SIDE = 2
CAUGHT_MODE = 30  # the free kick of a goalkeeper who holds the ball
# The proxy's numbers for the server's play modes. A trailing _ takes the side.
MODES = (
    *("before_kick_off", "time_over", "play_on", "kick_off_", "kick_in_", "free_kick_", "corner_kick_", "goal_kick_"),
    *("goal_", "offside_", "penalty_kick_", "first_half_over", "pause", "human_judge", "foul_charge_", "foul_push_"),
    *("foul_multiple_attack_", "foul_ballout_", "back_pass_", "free_kick_fault_", "catch_fault_"),
    *("indirect_free_kick_", "penalty_setup_", "penalty_ready_", "penalty_taken_", "penalty_miss_", "penalty_score_"),
    *("illegal_defense_", "pause", "pause", "free_kick_", "pause"),
)

# For each message, its fields as "number name kind"; a * marks a list. A map is a list of its entries.
_MESSAGES = {
    "Empty": "",
    "Point": "1 x float, 2 y float",
    "Joining": "1 role int32, 2 team string, 3 shirt int32",
    "Agent": "1 id int32, 2 role int32, 3 team string, 4 shirt int32",
    "ServerParams": """1 agent Agent, 5 player_rand float, 8 player_accel_max float, 27 ball_size float,
        28 ball_decay float, 29 ball_rand float, 31 ball_speed_max float, 32 ball_accel_max float,
        35 kickable_margin float, 38 maxpower float, 39 minpower float, 49 wind_force float, 51 wind_rand float,
        53 catchable_area_l float, 54 catchable_area_w float, 59 wind_none bool, 70 half_time int32,
        82 use_offside bool, 135 tackle_dist float, 137 tackle_width float, 138 tackle_exponent float,
        139 tackle_cycles int32, 156 keepaway bool, 157 keepaway_length float, 158 keepaway_width float,
        165 nr_normal_halfs int32, 166 nr_extra_halfs int32, 187 extra_half_time int32, 188 stamina_capacity float,
        191 dash_angle_step float, 192 side_dash_rate float, 193 back_dash_rate float,
        194 max_dash_power float, 222 goal_width float""",
    "PlayerType": """1 agent Agent, 2 id int32, 4 player_decay float, 5 inertia_moment float, 6 dash_power_rate float,
        7 player_size float, 8 kickable_margin float, 9 kick_rand float, 11 effort_max float, 13 kick_power_rate float,
        15 catchable_area_l_stretch float, 34 player_speed_max float""",
    "Ball": "1 place Point, 5 velocity Point, 8 age int32",
    "Player": """1 place Point, 4 velocity Point, 6 age int32, 11 times_missed int32, 18 goalkeeper bool, 19 body float,
        20 body_age int32, 29 on_the_ground bool, 30 type int32""",
    "Self": """14 shirt int32, 16 goalkeeper bool, 23 has_kicked bool, 29 stamina float, 30 can_kick bool,
        31 catch_chance float, 38 stamina_capacity float, 39 card int32""",
    "PlayerEntry": "1 shirt int32, 2 player Player",
    "HomeEntry": "1 shirt int32, 2 place Point",
    "Race": "1 own_cycles int32, 2 mate_cycles int32, 4 opponent_cycles int32",
    "World": """1 race Race, 4 side int32, 6 me Self, 7 ball Ball, 11 ours PlayerEntry*, 12 theirs PlayerEntry*,
        14 their_goalkeeper int32, 15 offside_line float, 19 last_kick_side int32, 21 cycle int32, 22 mode int32,
        28 our_goals int32, 29 their_goals int32, 30 shoot_out bool, 31 homes HomeEntry*, 36 mate_can_kick bool,
        37 opponent_can_kick bool, 40 stopped_cycles int32, 41 restart_cycles int32, 42 mode_side int32""",
    "State": "1 agent Agent, 2 world World, 4 host_must_act bool",
    "Dash": "1 power float, 2 direction float",
    "Turn": "1 moment float",
    "Kick": "1 power float, 2 direction float",
    "Slide": "1 direction float, 2 foul bool",
    "Call": "1 shirt int32, 2 meeting Point, 3 ball Point, 4 velocity Point",
    "Target": "1 target Point",
    "Dribble": "1 target Point, 2 cycles int32",
    "Say": "2 call Call, 10 ask_for_pass Target, 14 dribble Dribble",
    "GoTo": "1 target Point, 2 within float, 3 power float",
    "SmartKick": "1 target Point, 2 speed float, 3 least_speed float, 4 most_kicks int32",
    "Hold": "1 may_turn bool, 2 face Point, 3 aim Point",
    "Intercept": "1 save_recovery bool, 2 face Point",
    "Face": "1 target Point, 2 cycles int32",
    "Look": "1 if_older_than int32",
    "Tackle": "1 least_chance float, 2 body_angle float",
    "Planner": """1 direct_pass bool, 2 lead_pass bool, 3 through_pass bool, 4 short_dribble bool, 5 long_dribble bool,
        6 cross bool, 9 shot bool""",
    "Action": """1 dash Dash, 2 turn Turn, 3 kick Kick, 4 tackle Slide, 5 catch Empty, 6 move Point, 9 say Say,
        16 go_to GoTo, 17 smart_kick SmartKick, 27 clear Empty, 30 hold Hold, 31 intercept Intercept, 38 face Face,
        41 scan Empty, 44 look_at_ball_or_scan Look, 45 look_at_ball Empty, 46 look_at_goalkeeper_or_scan Look,
        47 look_for_mates Empty, 49 look_at Target, 55 host_goalkeeper Empty, 59 host_planner Planner,
        61 host_move Empty, 62 host_set_play Empty, 63 host_penalty Empty, 67 host_tackle Tackle,
        68 look_ahead Empty""",
    "Actions": """1 actions Action*, 3 no_forced_kick bool, 4 no_heard_pass bool, 5 no_intention bool,
        6 no_host_shot bool""",
    "CoachAction": "2 choose_types Empty, 3 say_types Empty",
    "CoachActions": "1 actions CoachAction*",
}


def _message_classes() -> SimpleNamespace:
    kinds = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="soccerlab", package="soccerlab", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, label, kind in map(str.split, filter(None, fields.split(","))):
            repeats = kinds.LABEL_REPEATED if kind.endswith("*") else kinds.LABEL_OPTIONAL
            field = message.field.add(name=label, number=int(number), label=repeats)
            if kind[0].isupper():
                field.type, field.type_name = kinds.TYPE_MESSAGE, f".soccerlab.{kind.rstrip('*')}"
            else:
                field.type = getattr(kinds, f"TYPE_{kind.upper()}")
    declared = descriptor_pool.DescriptorPool().AddSerializedFile(file.SerializeToString()).message_types_by_name
    return SimpleNamespace(**{name: message_factory.GetMessageClass(declared[name]) for name in _MESSAGES})


messages = _message_classes()
