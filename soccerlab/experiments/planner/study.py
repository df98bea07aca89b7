"""The parts of the study `planner`."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from soccerlab.data.corpus import corpus_matches
from soccerlab.experiments.anytime import anytime_records, anytime_table
from soccerlab.experiments.checks import played, trained
from soccerlab.experiments.drill import TEAM, chosen_kick_scores, drill_scenes, drill_table, on_noisy_view
from soccerlab.experiments.pass_fitting import fit_pass_model
from soccerlab.experiments.pass_scores import (
    Rater,
    probability_table,
    rate_logged_passes,
    rate_logged_shots,
    rate_trials,
)
from soccerlab.experiments.planner import attacks
from soccerlab.experiments.planner.manual import passages
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.experiments.study import FINAL, SEED, Part, Run, Study, Tables
from soccerlab.passing import ActionPlanner, Budget, DefaultPlanner, PassModel, Planner, pass_probability
from soccerlab.passing.default.model import SHIPPED
from soccerlab.passing.default.planner import USUAL_STEPS
from soccerlab.passing.paper import PaperPlanner
from soccerlab.trials import plan_kicks, records

ANYTIME_SCENES, ANYTIME_STEPS = 200, (20, 30, 60, 100, 200, USUAL_STEPS)
ACTION_SCENES, ACTION_STEPS = 40, (30, 60, 100, 150, 300, 1000, 3000)
SERVER_SCENES = {TEAM: 800, "paper": 200, "default": 400, "default, noisy view": 400}  # the first so many of one list
PROOF = records.trials_file("proof")


def model(run: Run) -> Tables:
    fitted = fit_pass_model(run.corpus(), seed=SEED)
    fitted.save(run.folder / SHIPPED.name)
    return model_tables(run, fitted)


def model_tables(run: Run, fitted: PassModel) -> Tables:
    rater, validation = partial(pass_probability, model=fitted), run.noted("validation", corpus_matches("validation"))
    rated = _held_out_kicks(run, rater) | {
        "validation": rate_logged_passes(validation, rater=rater),
        "validation shots": rate_logged_shots(validation, rater),
    }
    return {"model_scores": _scores(rated)}


def held_out(run: Run) -> Tables:
    quality = _quality(run, DefaultPlanner(), ANYTIME_SCENES, ANYTIME_STEPS)
    return {"probability": _scores(_held_out_kicks(run, pass_probability)), "anytime": quality}


def actions(run: Run) -> Tables:
    return {"action_quality": _quality(run, ActionPlanner(), ACTION_SCENES, ACTION_STEPS)}


def _quality(run: Run, planner: DefaultPlanner | ActionPlanner, count: int, steps: tuple[int, ...]) -> pd.DataFrame:
    scenes = logged_pass_scenes(run.all_held_out(), count, SEED).scene
    quality = anytime_table(anytime_records(scenes, [Budget(steps=each) for each in steps], rater=planner))
    return quality.drop(columns=["budget_ms", "ms", "late_99th_ms"])  # The benchmarks have the times.


def final(run: Run) -> Tables:
    return {"probability": _scores({FINAL: rate_logged_passes(run.final())})}


def _held_out_kicks(run: Run, rater: Rater) -> dict[str, pd.DataFrame]:
    logged = {group: rate_logged_passes(matches, rater=rater) for group, matches in run.held_out().items()}
    shots = rate_logged_shots(run.all_held_out(), rater)
    return {"drill": rate_trials(records.stored_trials("test"), rater), **logged, "shots": shots}


def _scores(rated: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return probability_table(rated).reset_index(names="group")


def server(run: Run) -> Tables:
    scenes, team_kicks = drill_scenes(run.all_held_out(), SERVER_SCENES[TEAM], SEED)
    default = DefaultPlanner(shots=False)
    planners: dict[str, Planner] = {
        "paper": PaperPlanner(),
        "default": default,
        "default, noisy view": on_noisy_view(default, SEED),
    }
    planned = (plan_kicks(planner, scenes[: SERVER_SCENES[name]], name=name) for name, planner in planners.items())
    kicks = pd.concat([team_kicks, *(team_kicks[["match"]].join(own, how="right") for own in planned)])
    trials = pd.concat([run.drill(kicks, "cyrus", "helios"), run.drill(kicks, "helios", "cyrus")])
    # With the rows of a scene side by side, the file is a fraction of the size.
    return server_tables(trials.sort_index(kind="stable"))


def server_tables(trials: pd.DataFrame) -> Tables:
    tables = {"kicks": drill_table(trials), "stated": chosen_kick_scores(trials)}
    return {PROOF.name: trials} | {name: table.sort_values(records.ARM_COLUMNS) for name, table in tables.items()}


STUDY = Study(
    "planner",
    "How good are the pass model and the default planner?",
    (
        Part("model", "trains the pass model", model, 5, trained("auc"), ("corpus", "train"), ships=(SHIPPED,)),
        Part("held-out", "its scores, and the planner's quality by budget", held_out, 0.3),
        Part("actions", "the quality of `plan_action` by budget", actions, 1, trained("quality")),
        Part("robocup-final", "its scores on the 2012 final", final, 0.1, needs=("final",)),
        Part(
            "server",
            "the planners against the teams' own kicks in the drill",
            server,
            20,
            played("kept", "gain"),
            teams=("cyrus", "helios"),
            ships=(PROOF,),
        ),
        *attacks.PARTS,
    ),
    passages,
)
