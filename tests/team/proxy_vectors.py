"""Messages in the proxy's own words, and the bytes that protoc makes of them with the proxy's service.proto.

Run as `python proxy_vectors.py PATH/service.proto`, it writes proxy_vectors.json again. Nothing of soccerlab is used.
"""

import json
import subprocess
import sys
from pathlib import Path

STORED = Path(__file__).with_suffix(".json")


def _actions(*actions, flags=""):
    return "PlayerActions", " ".join(f"actions {{ {action} }}" for action in actions) + f" {flags}"


def _unplanned(*actions, flags=""):
    return _actions(*actions, "turn {}", "helios_offensive_planner {}", flags=flags)


def _xy(name, x, y):
    return f"{name} {{ x: {x} y: {y} }}"


_ALONE = "ignore_doHeardPassRecieve: true ignore_doIntention: true"
_OURS = f"{_ALONE} ignore_shootInPreprocess: true"
_HOLD = f"body_hold_ball {{ do_turn: true {_xy('turn_target_point', 52.5, 0)} {_xy('kick_target_point', 52.5, 0)} }}"
_SCAN = "neck_scan_field {}"
_TACKLE = "helios_basic_tackle { min_prob: 0.8 body_thr: 80 }"
_CALL = f"{_xy('receiver_point', 4, 12)} {_xy('ball_position', 1.735, 0)} {_xy('ball_velocity', 1.269, 0)}"
_PASSES = "direct_pass: true lead_pass: true through_pass: true cross: true"
_PLANNER = "short_dribble: true long_dribble: true simple_shoot: true"
_PASS = "kick { power: 50 }", f"say {{ pass_message {{ receiver_uniform_number: 7 {_CALL} }} }}", _HOLD, _SCAN
TEXTS = {
    "pass": _unplanned(*_PASS, flags=_OURS),
    "first pass": _actions(*_PASS, flags=_OURS),
    "first hold": _actions(_HOLD, _SCAN, flags=_OURS),
    "setting up": _unplanned(
        f"body_smart_kick {{ {_xy('target_point', 30.385, 0)} "
        "first_speed: 3 first_speed_threshold: 2.7 max_steps: 3 }",
        *(_HOLD, _SCAN),
        flags=_OURS,
    ),
    "hold": _unplanned(_HOLD, _SCAN, flags=_OURS),
    "hold after the host's shot": _unplanned(_HOLD, _SCAN, flags=_ALONE),
    "hold in a scramble": _unplanned(_HOLD, _SCAN, flags=f"{_OURS} ignore_doforcekick: true"),
    "run": _unplanned(
        _TACKLE,
        f"body_go_to_point {{ {_xy('target_point', 5, -6)} distance_threshold: 0.5 max_dash_power: 70 }}",
        f"body_turn_to_point {{ {_xy('target_point', 1, 2)} cycle: 1 }}",
        "neck_turn_to_ball_or_scan {}",
    ),
    "chase": _actions(
        _TACKLE,
        f"body_intercept {{ save_recovery: true {_xy('face_point', 52.5, 0)} }}",
        *("neck_offensive_intercept_neck {}", "helios_basic_move {}"),
    ),
    "commands": _unplanned(
        *("dash { power: 80 relative_direction: -45 }", "turn { relative_direction: 30 }"),
        "kick { power: 10 relative_direction: 90 }",
        *("tackle { power_or_dir: -20 }", "body_clear_ball {}", "neck_turn_to_ball {}"),
        *("neck_turn_to_goalie_or_scan { count_threshold: 1 }", "neck_turn_to_low_conf_teammate {}"),
    ),
    "catch": _unplanned(
        *("catch {}", "neck_turn_to_ball {}", "move { x: -40 y: 3 }", "tackle { power_or_dir: 15 foul: true }"),
        f"neck_turn_to_point {{ {_xy('target_point', 4, 12)} }}",
        f"say {{ pass_request_message {{ {_xy('target_point', 1, 2)} }} }}",
        f"say {{ dribble_message {{ {_xy('target_point', 1, 2)} queue_count: 3 }} }}",
    ),
    "host's dribble": _actions(f"helios_offensive_planner {{ {_PLANNER} }}"),
    "host's kick": _actions(f"helios_offensive_planner {{ {_PLANNER} {_PASSES} }}"),
    "host's move": _actions("helios_basic_move {}"),
    "host's move from afar": _unplanned("helios_basic_move {}"),
    "host's goalkeeper": _actions("helios_goalie {}"),
    "host's set play": _actions("helios_set_play {}"),
    "host's set play from afar": _unplanned("helios_set_play {}"),
    "host's penalty": _actions("helios_penalty {}"),
    "coach": ("CoachActions", "actions { do_helios_substitute {} } actions { do_helios_say_player_types {} }"),
}


def _world(text):
    return "State", f"world_model {{ {text} }}"


def _seen(team, shirt, x, y, text=""):
    return f"{team}_players_dict {{ key: {shirt} value {{ {_xy('position', x, y)} {text} }} }}"


# Protobuf merges messages that are joined, so each state after the first is a change to it.
TEXTS |= {
    "on the ball": _world(
        "our_side: LEFT cycle: 100 game_mode_type: PlayOn intercept_table { first_opponent_reach_steps: 9 } "
        "self { uniform_number: 9 is_kickable: true stamina: 6000 stamina_capacity: 90000 } "
        f"ball {{ {_xy('position', 0.385, 0)} pos_count: 2 }} {_seen('our', 9, 0, 0)} "
        f"{_seen('our', 7, 4, 12, 'body_direction: 30 body_direction_count: 5')} "
        f"{_seen('their', 2, 0.385, -8, 'pos_count: 1 body_direction: 30 body_direction_count: 6')} "
        f"{_seen('their', 3, 9, 0, 'body_direction_count: 1000 is_tackling: true')}"
    ),
    "off the ball": _world(
        f"our_side: LEFT game_mode_type: PlayOn self {{ uniform_number: 9 }} {_seen('our', 9, 0, 0)}"
    ),
    "on the right": _world("our_side: RIGHT"),
    "scramble": _world("kickable_opponent_existance: true"),
    "near their goal": _world(f"ball {{ {_xy('position', 30.385, 0)} }} {_seen('our', 9, 30, 0)}"),
    "as the goalkeeper": _world("self { is_goalie: true }"),
    "at a kick-in": _world("game_mode_type: KickIn_"),
    "far from the ball": _world("intercept_table { self_reach_steps: 3 }"),
    "late in a hard match": _world(
        "our_team_score: 2 their_team_score: 1 set_play_count: 7 last_kick_side: LEFT self { card: YELLOW }"
    ),
    "before the kick-off": ("State", "need_preprocess: true"),
    "able to catch": _world("self { catch_probability: 0.5 }"),
    "in our area": _world(f"ball {{ {_xy('position', -45, 3)} }}"),
    "after a catch": _world("game_mode_type: GoalieCatch_ game_mode_side: LEFT"),
    "in a shoot-out": _world("is_penalty_kick_mode: true"),
    "unlimited stamina": _world("self { stamina_capacity: -1 }"),
    "a cycle later": _world("cycle: 101"),
    "two cycles later": _world("cycle: 102"),
    "having kicked": _world("self { is_kicking: true }"),
    "a long extra time": (
        "ServerParam",
        "half_time: 300 extra_half_time: 150 nr_normal_halfs: 1 nr_extra_halfs: 3 stamina_capacity: 70000",
    ),
}


def stored():
    return {name: bytes.fromhex(text) for name, text in json.loads(STORED.read_bytes()).items()}


def encoded(schema):
    def by_protoc(message, text):
        command = ["protoc", f"--encode=protos.{message}", "-I", schema.parent, schema.name]
        return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout

    return {name: by_protoc(*each) for name, each in TEXTS.items()}


if __name__ == "__main__":
    vectors = {name: content.hex() for name, content in encoded(Path(sys.argv[1])).items()}
    STORED.write_text(json.dumps(vectors, indent=1) + "\n")
