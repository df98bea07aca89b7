"""The parts of the study `pass-paper`."""

from dataclasses import replace
from functools import partial

import pandas as pd

from soccerlab.experiments.checks import played, trained
from soccerlab.experiments.drill import drill_scenes, drill_table
from soccerlab.experiments.efficiency import (
    FINE_SHARES,
    PAPER_ARMS,
    PAPER_SHARES,
    REPAIRED_ARMS,
    WITH,
    efficiency_curves,
    efficiency_trials,
    full_steps,
    one_situation_trials,
)
from soccerlab.experiments.pass_paper import claims, tuning
from soccerlab.experiments.pass_paper.ladder import AT_ONCE, PAPER, REPAIRED, assumption_ladder
from soccerlab.experiments.pass_paper.manual import passages
from soccerlab.experiments.planner_scores import score_planners
from soccerlab.experiments.results import stacked
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.experiments.study import SEED, Part, Run, Study, Tables
from soccerlab.passing.paper import PAPER_CRITERIA, REPAIRED_CRITERIA, Criteria, RepairedPlanner, figure_scene
from soccerlab.passing.paper.criteria import GROUPS
from soccerlab.trials import paper_world, play_out
from soccerlab.world.scene import Scene

SCENES, SERVER_SCENES, CHOICE_SCENES = 300, 150, 200
ATTEMPTS = 10


def experiments(run: Run) -> Tables:
    scenes = logged_pass_scenes(run.all_held_out(), SCENES, SEED).scene.tolist()
    fine = partial(efficiency_trials, scenes, shares=FINE_SHARES, seed=SEED)
    logged = {
        "paper's world, logged scenes": fine(judge=paper_world, attempts=1),
        "our judge, paper's planner": fine(attempts=ATTEMPTS),
        "our judge, repaired planner": fine(REPAIRED_ARMS, attempts=ATTEMPTS),
    }
    trials = {
        "paper's world, one situation": one_situation_trials(figure_scene(), judge=paper_world, seed=SEED)
    } | logged
    curves = {name: efficiency_curves(each).assign(scenes=each.scene.nunique()) for name, each in trials.items()}
    return {
        "curves": stacked(curves, "experiment"),
        "claims": stacked({name: claims.claim_tests(each) for name, each in logged.items()}, "experiment"),
        "ladder": assumption_ladder(scenes, attempts=ATTEMPTS, seed=SEED),
        "readings": other_readings(scenes),
        "scores": score_planners(scenes=scenes, attempts=ATTEMPTS, seed=SEED).drop(columns="ms"),
    }


def other_readings(scenes: list[Scene]) -> pd.DataFrame:
    """The efficiency of the planner with assessment at 5 and at 50 ms, under other choices than ours."""
    ours = PAPER_ARMS[WITH]
    planners = {
        "as tuned": ours,
        "the middle of the power range": replace(ours, power_share=0.5),
        "equal weights": replace(ours, criteria=equal_criteria()),
        "no equation 9": replace(ours, pruning=False),
        "the repaired planner's weights": replace(ours, criteria=REPAIRED_CRITERIA),
    }
    budgets, tables = {id(scene): full_steps(scene) for scene in scenes}, {}
    for name, judge in (("paper's world", paper_world), ("our judge", play_out)):
        trials = efficiency_trials(
            scenes,
            planners,
            judge=judge,
            full_budget=lambda scene: budgets[id(scene)],
            shares=(PAPER_SHARES[1], PAPER_SHARES[-1]),
            attempts=ATTEMPTS,
            seed=SEED,
        )
        tables[name] = efficiency_curves(trials).drop(columns=["steps", "ms"])
    return stacked(tables, "experiment")


def equal_criteria() -> Criteria:
    """The paper's criteria, with equal weights in each group."""
    groups = {name: PAPER_CRITERIA.group(name) for name in GROUPS}
    return Criteria(**{name: tuple(replace(each, weight=1 / len(own)) for each in own) for name, own in groups.items()})


def paper_weights(run: Run) -> Tables:
    scenes = logged_pass_scenes(run.corpus("base"), tuning.PAPER_AIM.scenes, SEED).scene.tolist()
    criteria = tuning.tuned_weights(tuning.PAPER_AIM, scenes, SEED)
    return {
        "weights": weight_table("paper", criteria),
        "choices": tuning.power_share_scores(criteria, scenes[:CHOICE_SCENES], SEED),
    }


def repaired_weights(run: Run) -> Tables:
    """They hang on the pass model, so it is their efficiency on the test matches that must agree."""
    scenes = logged_pass_scenes(run.corpus("base"), tuning.REPAIRED_AIM.scenes, SEED).scene.tolist()
    return repaired_tables(run, tuning.tuned_weights(tuning.REPAIRED_AIM, scenes, SEED), scenes)


def repaired_tables(run: Run, criteria: Criteria, training: list[Scene]) -> Tables:
    tests = logged_pass_scenes(run.all_held_out(), CHOICE_SCENES, SEED).scene.tolist()
    return {
        "weights": weight_table("repaired", criteria),
        "tuned": tuning.aim_scores(tuning.REPAIRED_AIM, {"repaired": RepairedPlanner(criteria)}, tests, SEED),
        "choices": tuning.safe_chance_scores(criteria, training[:CHOICE_SCENES], SEED),
    }


def weight_table(planner: str, criteria: Criteria) -> pd.DataFrame:
    return stacked({planner: criteria.table().drop(columns="measure")}, "planner")


def server(run: Run) -> Tables:
    scenes, _ = drill_scenes(run.all_held_out(), SERVER_SCENES, SEED)
    # The arms take turns, so that a change in the teams during the run touches all alike.
    return server_tables(run.drill(claims.plan_arm_kicks(scenes).sort_index(kind="stable"), "cyrus", "helios"))


def server_tables(trials: pd.DataFrame) -> Tables:
    kicks = drill_table(trials, baseline=claims.DRILL_START)
    climbers = {claims.DRILL_START: AT_ONCE, claims.DRILL_PAPER: PAPER, claims.DRILL_REPAIRED: REPAIRED}
    ends = kicks.set_index("chosen_by").loc[list(climbers)]
    kept = {f"efficiency{end}": 100.0 * ends[f"kept{end}"] for end in ("", "_low", "_high")}
    return {
        "trials.csv.xz": trials,
        "kicks": kicks,
        "server_claims": claims.drill_claim_tests(trials),
        "ladder": pd.DataFrame(
            {"rung": "the real server", "planner": list(climbers.values()), "scenes": ends.attempts} | kept
        ),
    }


STUDY = Study(
    "pass-paper",
    "Does the pass paper reproduce?",
    (
        Part("experiments", "Figures 9 and 10, the claims, and the ladder of assumptions", experiments, 0.7),
        Part("paper-weights", "tunes the weights of the paper's planner", paper_weights, 0.7, needs=("corpus",)),
        Part(
            "repaired-weights",
            "tunes those of the repaired one",
            repaired_weights,
            1,
            trained("efficiency"),
            ("corpus",),
        ),
        Part("server", "the ends of the curves in the drill", server, 5, played("kept"), teams=("cyrus", "helios")),
    ),
    passages,
)
