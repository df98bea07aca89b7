"""The questions that are put to each file in this folder. Only names that 0.1.0 had may be used here.

The files and answers.npz were written by soccerlab 0.1.0 (commit 9d11673), and are never written again.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import soccerlab as sl
from soccerlab.forecast.sppm import SearchTree
from soccerlab.passing import PassModel
from soccerlab.trials import Team, play_kicks

HERE = Path(__file__).parent
FRAMES, HORIZONS = [10, 85, 99], (5, 20, 50)
MATCH_FIELDS = (
    *("teams", "score", "shoot_out_score", "derived", "cycle", "play_mode", "scores", "ball", "players"),
    *("neck", "view_width", "stamina", "types", "state", "tackle_count"),
)
SERVER_FIELDS = (
    *("ball_size", "ball_decay", "ball_rand", "ball_speed_max", "ball_accel_max", "player_rand", "player_accel_max"),
    *("maxpower", "side_dash_rate", "back_dash_rate", "catchable_area_l", "catchable_area_w", "tackle_dist"),
    *("tackle_width", "tackle_exponent", "tackle_cycles", "half_time", "extra_half_time"),
)
TYPE_FIELDS = (
    *("player_size", "player_decay", "player_speed_max", "inertia_moment", "dash_power_rate", "effort_max"),
    *("kickable_margin", "kick_power_rate", "kick_rand", "catchable_area_l_stretch"),
)


def clip():
    return sl.read_match(HERE.parent / "logs/clips/clip.v6.rcg.xz")


def fields(thing, *names):
    return {name: getattr(thing, name) for name in names}


def _physics(physics):
    return {
        "server": [getattr(physics.server, name) for name in SERVER_FIELDS],
        "player_types": [[getattr(kind, name) for name in TYPE_FIELDS] for kind in physics.types],
    }


def _patterns(patterns):
    labels = ("match", "team", "side", "frame", "cycle", "outcome")
    return {
        "labels": [[str(value) for value in fields(pattern, *labels).values()] for pattern in patterns],
        **{
            name: np.concatenate([np.ravel(getattr(pattern, name)) for pattern in patterns])
            for name in ("shirts", "ball", "runs", "touches")
        },
    }


def _tree(tree):
    return {
        "keys": [str((*key, node.patterns)) for key, node in tree.nodes()],
        **fields(tree.grid, "inner_x", "inner_y"),
    }


def scene(path):
    return scene_fields(sl.load_scene(path))


def scene_fields(read):
    players = {"players": read.arguments()["players"]}  # with the places of those who are out of the game
    return players | fields(read, "ball", "kicker", "neck", "active", "types", "goalkeepers") | _physics(read.physics)


def forecasts(path):
    model, match = sl.load_forecaster(path), clip()
    return {"maps": model.predict(match, FRAMES, HORIZONS), "scene": model.predict_scene(match.scene(92), HORIZONS)}


def default_forecaster(path):
    model = sl.load_forecaster(path)
    similar = model.similar_plays(clip(), FRAMES[1], 3)
    found = {"similar_frames": similar.frame, "distances": similar.distance, "frames": model.frames}
    return forecasts(path) | _patterns(model.plays.patterns) | found


def knowledge_base(path):
    model = sl.load_forecaster(path)
    return forecasts(path) | _patterns(model.patterns) | _tree(model.tree) | fields(model, "k", "alpha")


def search_tree(path):
    return _tree(SearchTree.load(path))


def pass_model(path):
    model, moment = PassModel.load(path), sl.load_scene(HERE / "scene.json")
    velocities = [moment.kicked_velocity(power, turn) for power in (40, 90) for turn in range(-180, 180, 30)]
    return {"chances": sl.pass_probability(moment, velocities, model=model), "places": model.places}


def match_table(path):
    match = sl.read_match(path)
    return fields(match, *MATCH_FIELDS) | _physics(match.physics) | {"notes": len(match.notes)}


def drill_journal(path):
    """A journal that holds every trial needs no server."""
    teams = Team("ours", ["unneeded"]), Team("theirs", ["unneeded"])
    trials = play_kicks(pd.read_csv(HERE / "journal-kicks.csv"), *teams, server="unneeded", journal=path)
    return {
        "outcomes": trials.outcome.tolist(),
        "first": trials["first"].fillna("").tolist(),
        "ends": trials[["cycles", "end_x", "end_y"]].to_numpy(float),
    }


QUESTIONS = {
    "scene.json": scene,
    "forecaster.npz": default_forecaster,
    "markov.npz": forecasts,
    "sppm.xml.xz": knowledge_base,
    "sppm-tree.xml": search_tree,
    "pass-model.json": pass_model,
    "match.csv": match_table,
    "match.parquet": match_table,
    "journal.jsonl": drill_journal,
}
