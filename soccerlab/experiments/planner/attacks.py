"""The parts of the study `planner` in which `plan_action` plays whole attacks."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from soccerlab.attacks import play_attack
from soccerlab.attacks.on_the_server import as_on_the_server
from soccerlab.data.corpus import corpus_match, corpus_table
from soccerlab.experiments.action_scores import Noting, calibration_by_kind
from soccerlab.experiments.attack_scores import attack_records, attack_scenes, attack_table
from soccerlab.experiments.checks import played
from soccerlab.experiments.planner.optimism import fit_optimism, with_raced, with_stated
from soccerlab.experiments.results import stored_result
from soccerlab.experiments.study import SEED, Part, Run, Tables
from soccerlab.experiments.study_attacks import AT_A_TIME, PROXY, held_out_scenes, played_once, server_records
from soccerlab.team import OnBall, Tactics
from soccerlab.world.numeric import Ints
from soccerlab.world.scene import Scene

SCENES = 200
BUDGETS, SERVER_BUDGETS = (0, 10, 30, 100, 300, 1000), (10, 100, 1000)  # steps
FITTED_OF_EACH_KIND, TESTED_OF_EACH_KIND = 500, 1500  # actions
_COMMON_KINDS, _RARE_KINDS = ("dribble", "hold", "direct", "leading"), ("shot", "through")
_DEFENDERS = ("helios", "cyrus2024", "cyrus")
_TRAINING_GROUPS, _MATCHES_OF_EACH = ("base", "top"), 6  # of the corpus
_MOST_ROUNDS = 600  # of `AT_A_TIME` attacks


def _by_budget(budgets: Sequence[int], records_of: Callable[[Tactics, str], pd.DataFrame]) -> pd.DataFrame:
    """The paper's Figures 9 and 10, in goals."""
    rows = []
    for assessment in (True, False):
        for steps in budgets:
            policy = Tactics(OnBall(budget_steps=steps, assessment=assessment))
            scores = attack_table(records_of(policy, f"{steps}-{assessment}")).drop(columns=["attack", "defence"])
            rows.append(scores.assign(budget_steps=steps, assessment=assessment))
    return pd.concat(rows, ignore_index=True)


def budgets_in_the_judge(run: Run) -> Tables:
    scenes = held_out_scenes(run, SCENES)
    table = _by_budget(BUDGETS, lambda policy, _: attack_records(play_attack(scenes, policy, seed=SEED, noisy=True)))
    return {"budgets": table}


def budgets_on_the_server(run: Run) -> Tables:
    scenes = held_out_scenes(run, SCENES)
    table = _by_budget(SERVER_BUDGETS, lambda policy, name: server_records(run, scenes, policy, "helios", name=name))
    return {"server_budgets": table}


def calibration_on_the_server(run: Run) -> Tables:
    outcomes = _enough_actions(run, held_out_scenes(run, None), TESTED_OF_EACH_KIND)
    return {"server_calibration": calibration_by_kind(outcomes), "server_actions.csv.xz": outcomes}


def training_on_the_server(run: Run) -> Tables:
    files = [file for group in _TRAINING_GROUPS for file in corpus_table("train", group).file[:_MATCHES_OF_EACH]]
    matches = run.noted("train", list(map(corpus_match, files)))
    scenes = [as_on_the_server(scene) for scene in attack_scenes(matches, None, SEED).scene]
    actions = with_raced(_enough_actions(run, scenes, FITTED_OF_EACH_KIND))
    scores = calibration_by_kind(actions.assign(stated=actions.raced))
    return {"raced_calibration": scores, "training_actions.csv.xz": actions}


def optimism(_: Run) -> Tables:
    actions = stored_result("planner", "training_actions")
    fitted = fit_optimism(actions)
    constants = pd.DataFrame(fitted.values(), list(fitted)).reset_index(names="sort")
    return {"optimism": constants, "fitted_calibration": calibration_by_kind(with_stated(actions, fitted))}


def _enough_actions(run: Run, scenes: Sequence[Scene], count: int) -> pd.DataFrame:
    """Rounds of attacks, until there are so many actions of each kind.

    Once only rare kinds are lacking, attacks start from the scenes that have led to one of those before.
    """
    pool, parts = np.arange(len(scenes)), []
    for number in range(_MOST_ROUNDS):
        parts.append(_noted_round(run, scenes, pool, number))
        outcomes = pd.concat(parts, ignore_index=True)
        lacking = [kind for kind in (*_COMMON_KINDS, *_RARE_KINDS) if np.sum(outcomes.kind == kind) < count]
        if not lacking:
            break
        if lacking[0] in _RARE_KINDS and (outcomes.kind == lacking[0]).any():
            pool = outcomes.scene[outcomes.kind == lacking[0]].unique()
    return outcomes


def _noted_round(run: Run, scenes: Sequence[Scene], pool: Ints, number: int) -> pd.DataFrame:
    """The actions of attacks from the next scenes of a pool, against the next defence."""
    chosen = pool.take(range(number * AT_A_TIME, (number + 1) * AT_A_TIME), mode="wrap")
    defence = _DEFENDERS[number % len(_DEFENDERS)]

    def play() -> pd.DataFrame:
        policy = Noting(Tactics(OnBall()))
        outcomes = policy.outcomes(play_attack([scenes[row] for row in chosen], policy, defence, settings=run.settings))
        return outcomes.assign(scene=chosen[outcomes.scene], defence=defence)

    return played_once(run, f"round-{number}", play)


PARTS = (
    Part("budgets", "the goal rate of attacks by budget, in the judge", budgets_in_the_judge, 4, played("goal_rate")),
    Part(
        "server-budgets", "the same on the server", budgets_on_the_server, 40, played("goal_rate"), ("team",),
        ("helios", PROXY),
    ),
    Part(
        "server-training", "its actions on the server, in training scenes", training_on_the_server, 170, played("auc"),
        ("team", "corpus"), (*_DEFENDERS, PROXY),
    ),
    Part("optimism", "fits to those how much oftener an action is lost than the race says", optimism, 0.1),
    Part(
        "server-calibration", "whether the chances of each kind of action come true there", calibration_on_the_server,
        480, played("auc"), ("team",), (*_DEFENDERS, PROXY),
    ),
)  # fmt: skip
