"""The questions that are put to each file in the folder 0.3.0.

The files and answers.npz were written by soccerlab 0.3.0 (commit efc11ce), and are never written again. The series is
one match of 100 cycles on the real server, and holds the live team's tally and decisions.
"""

import json

import numpy as np
import released_questions as first
from released_questions import FRAMES, clip, fields

import soccerlab as sl
from soccerlab.logs.packed import read_packed
from soccerlab.passing import PassModel
from soccerlab.team import load_decisions, replay
from soccerlab.team.records import load_messages
from soccerlab.trials import Team, play_matches
from soccerlab.trials.server.summaries import read_summary
from soccerlab.value import load_value_model, position_value
from soccerlab.value.model import shot_chance
from soccerlab.widgets import pass_board

HERE = first.HERE / "0.3.0"
KEPT = "series/details/001-soccerlab-helios/soccerlab"


def _scene(read):
    rules = fields(read.physics.server, "minpower", "max_dash_power", "goal_width", "use_offside", "keepaway")
    return first.scene_fields(read) | fields(read, "mode", "ages", "grounded", "stamina") | rules


def scene(path):
    return _scene(sl.load_scene(path))


def _learned_from(model):
    return {"learned_from": sorted(model.learned_from)}


def default_forecaster(path):
    return first.default_forecaster(path) | _learned_from(sl.load_forecaster(path))


def markov(path):
    return first.forecasts(path) | _learned_from(sl.load_forecaster(path))


def pass_model(path):
    """Some players were seen a while ago, are tired or lie on the ground, and some kicks hit the kicker."""
    model, moment = PassModel.load(path), sl.load_scene(HERE / "scene.json").replace(mode="play_on")
    velocities = [moment.kicked_velocity(power, turn) for power in (10, 40, 90) for turn in range(-180, 180, 30)]
    return {"chances": sl.pass_probability(moment, velocities, model=model)} | fields(model, "places", "rebound")


def value_model(path):
    model, match = load_value_model(path), clip()
    return _learned_from(model) | {
        "values": position_value(match, FRAMES, model=model),
        "shots": shot_chance(match, np.array(FRAMES), np.array([0, 1, 0]), model),
        "baseline": model.rate_places(match.ball[FRAMES]),
    }


def board(path):
    read = pass_board(path)
    return _scene(read.scene) | {
        "planners": list(read.planners),
        "shown": list(read.plans),
        "ambition": read.planners["default"].ambition,
        "played": json.dumps(read.tallies, sort_keys=True),
    }


def packed_match(path):
    return fields(read_packed(path), *first.MATCH_FIELDS)


def series(path):
    """A folder that holds every match needs no server."""
    teams = Team("soccerlab", ["unneeded"]), Team("helios", ["unneeded"])
    table = play_matches(*teams, 1, path, options={"half_time": 5}).matches
    names = "team", "opponent", "match", "side", "goals", "conceded", "replays"
    return {name: table[name].tolist() for name in names}


def tally(path):
    read = read_summary(path.parent)
    return {name: json.dumps(read[name]) for name in ("answers", "errors", "median_ms", "p99_ms", "most_ms")}


def decisions(path):
    table = load_decisions(path)
    names = "cycle", "player", "kind", "receiver", "probability", "target_x", "target_y"
    return {name: table[name].tolist() for name in names} | {
        name: np.array([getattr(scene, name) for scene in table.scene]) for name in ("ball", "players", "ages", "mode")
    }


def messages(path):
    calls, requests = zip(*load_messages(path), strict=True)
    answered = replay(lambda belief: None, path)["answers"]
    return {"calls": calls, "sizes": [len(request) for request in requests], "answered": sum(answered.values())}


QUESTIONS = {
    "scene.json": scene,
    "forecaster.npz": default_forecaster,
    "markov.npz": markov,
    "sppm.xml.xz": first.knowledge_base,
    "pass-model.json": pass_model,
    "value-model.json": value_model,
    "board.json": board,
    "match.npz.xz": packed_match,
    "series": series,
    f"{KEPT}/tally.json": tally,
    f"{KEPT}/decisions.npz": decisions,
    "messages.npz": messages,
}
