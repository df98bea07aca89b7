"""The parts of the study `judge`, and those that play the stored trials again."""

from functools import partial

import pandas as pd

from soccerlab.experiments.checks import played, trained
from soccerlab.experiments.judge import attacks
from soccerlab.experiments.judge.agreement import (
    chances_and_tallies,
    disagreement_table,
    judge_agreement,
    judge_trials,
    kickable_scenes,
)
from soccerlab.experiments.judge.fitting import fit_behaviour
from soccerlab.experiments.judge.manual import passages
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.intervals import mean_interval
from soccerlab.trials import Behaviour, records
from soccerlab.trials.known_kicks import training_trials

FRAMES = 200  # of each test match
TRAINING_TRIALS = ("train", "chosen")


def constants(_: Run) -> Tables:
    return constant_tables(fit_behaviour(training_trials(), seed=SEED))


def constant_tables(behaviour: Behaviour) -> Tables:
    rounded = Behaviour(*(round(float(value), 2) for value in behaviour))
    table = pd.DataFrame(rounded._asdict().items(), columns=["constant", "value"])
    return {"constants": table, "model_scores": _agreement(rounded)}


def held_out(run: Run) -> Tables:
    plans = chances_and_tallies(kickable_scenes(run.all_held_out(), FRAMES, SEED), seed=SEED)
    return {"agreement": _agreement(Behaviour()), "tallies": disagreement_table(plans).reset_index(names="planner")}


def _agreement(behaviour: Behaviour) -> pd.DataFrame:
    return judge_agreement(judge_trials(seed=SEED, behaviour=behaviour)).reset_index(names="chosen_by")


def replayed(names: tuple[str, ...], run: Run) -> Tables:
    """The same kicks in the same scenes, with new outcomes."""
    sets = {}
    for name in names:
        pairs = records.stored_trials(name).groupby(["attackers", "defenders"])
        sets[name] = pd.concat(run.drill(kicks, *teams) for teams, kicks in pairs).sort_index()
    return trial_tables(sets)


def trial_tables(sets: Tables) -> Tables:
    shares = [
        {"set": name, "chosen_by": chosen_by, "trials": len(own)}
        | mean_interval(records.kept(own), records.scene_numbers(own)).columns("kept")
        for name, trials in sets.items()
        for chosen_by, own in trials.groupby("chosen_by")
    ]
    return {records.trials_file(name).name: trials for name, trials in sets.items()} | {"trials": pd.DataFrame(shares)}


def _replaying(name: str, about: str, sets: tuple[str, ...], minutes: float, *teams: str) -> Part:
    files = tuple(map(records.trials_file, sets))
    return Part(name, about, partial(replayed, sets), minutes, played("kept"), teams=teams, ships=files)


STUDY = Study(
    "judge",
    "How well does the built-in judge agree with the real server?",
    (
        Part("constants", "fits its constants", constants, 1, trained("auc")),
        Part("held-out", "its agreement with the test trials and with stated chances", held_out, 0.3),
        _replaying("test-trials", "plays the test trials again", ("test",), 12, "cyrus", "helios"),
        _replaying(
            "training-trials",
            "plays those that models learn from again",
            TRAINING_TRIALS,
            70,
            "cyrus",
            "helios",
            "alice",
        ),
        *attacks.PARTS,
    ),
    passages,
)
