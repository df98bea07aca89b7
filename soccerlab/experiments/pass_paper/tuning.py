"""Choose what the pass paper leaves open: its weights, the point in the power range, and which kick is safe."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.experiments.efficiency import (
    FINE_SHARES,
    PAPER_ARMS,
    PAPER_SHARES,
    REPAIRED_ARMS,
    WITH,
    WITHOUT,
    Judge,
    efficiency_trials,
    share_of,
)
from soccerlab.intervals import mean_interval
from soccerlab.passing import Budget, Planner
from soccerlab.passing.paper import PAPER_CRITERIA, Criteria, PaperPlanner, RepairedPlanner, rated_powers
from soccerlab.passing.paper.criteria import GROUPS
from soccerlab.progress import with_progress
from soccerlab.trials import play_out
from soccerlab.trials.judge.paper_world import paper_world
from soccerlab.world import Scene
from soccerlab.world.numeric import Floats


class Aim(NamedTuple):
    arms: Mapping[str, PaperPlanner]
    judge: Judge
    shares: Sequence[float]
    attempts: int
    scenes: int
    rounds: int


# The most efficient weights over the paper's ten budgets, in the paper's own world.
PAPER_AIM = Aim(PAPER_ARMS, paper_world, PAPER_SHARES[1:], attempts=1, scenes=800, rounds=8)
# The same in our judge, over the short budgets; with longer ones any weights do well.
REPAIRED_AIM = Aim(REPAIRED_ARMS, play_out, FINE_SHARES[1:9], attempts=4, scenes=500, rounds=7)
LEAST_WEIGHT = 0.02  # so that every criterion that the paper lists takes part
SPREAD = 1.0  # of the trial steps, in the logarithm of a weight
RATE = 0.3  # of a step, for each point of efficiency that it wins
SIZES = [len(PAPER_CRITERIA.group(group)) for group in GROUPS]


def criteria_of(logarithms: Floats) -> Criteria:
    """In each group, weights in whole per cent that sum to 1."""
    groups = {}
    for group, part in zip(GROUPS, np.split(np.exp(logarithms), np.cumsum(SIZES)[:-1]), strict=True):
        shares = LEAST_WEIGHT + (1.0 - LEAST_WEIGHT * len(part)) * part / part.sum()
        weights = np.diff(np.rint(100.0 * shares.cumsum()), prepend=0.0) / 100.0
        criteria = zip(PAPER_CRITERIA.group(group), weights.tolist(), strict=True)
        groups[group] = tuple(replace(each, weight=weight) for each, weight in criteria)
    return Criteria(**groups)


def efficiency(aim: Aim, criteria: Criteria, scene: Scene, full: Budget) -> float:
    """The mean over the aim's budgets; quicker than `efficiency_trials`, which also keeps each trial."""
    planner = replace(aim.arms[WITH], criteria=criteria)
    plans = planner.plans_at(scene, [share_of(full, share).steps or 0 for share in aim.shares])
    kicks, counts = np.unique(
        np.reshape([plan.velocity for plan in plans if plan], (-1, 2)), axis=0, return_counts=True
    )
    return 100.0 * float(counts @ aim.judge(scene, kicks, repeats=aim.attempts, seed=0).kept.mean(axis=1)) / len(plans)


def tuned_weights(aim: Aim, scenes: Sequence[Scene], seed: int = 0) -> Criteria:
    """An evolution strategy from equal weights: each scene tries one random step, forwards and backwards."""
    generator, logarithms = np.random.default_rng(seed), np.zeros(sum(SIZES))
    budgets = [Budget(steps=aim.arms[WITHOUT].graph_as_planned(scene).steps) for scene in scenes]
    for _ in with_progress(range(aim.rounds), "Tuning", "round"):
        steps, scores = SPREAD * generator.standard_normal((len(scenes), len(logarithms))), []
        for scene, full, step in zip(scenes, budgets, steps, strict=True):
            scores.append([efficiency(aim, criteria_of(logarithms + way * step), scene, full) for way in (1, -1)])
        forwards, backwards = np.transpose(scores)
        logarithms += RATE * (forwards - backwards) @ steps / (2.0 * len(scenes))
    return criteria_of(logarithms)


def aim_scores(aim: Aim, planners: Mapping[str, Planner], scenes: Sequence[Scene], seed: int = 0) -> pd.DataFrame:
    """Each planner's mean efficiency over the aim's budgets."""
    trials = efficiency_trials(scenes, planners, judge=aim.judge, shares=aim.shares, attempts=aim.attempts, seed=seed)
    return _means(trials)


def power_share_scores(criteria: Criteria, scenes: Sequence[Scene], seed: int = 0) -> pd.DataFrame:
    """The paper's planner at five points of its power range."""
    tuned = replace(PAPER_ARMS[WITH], criteria=criteria)
    planners = {f"power_share {share}": replace(tuned, power_share=share) for share in (0.0, 0.5, 0.75, 0.9, 1.0)}
    return aim_scores(PAPER_AIM, planners, scenes, seed)


def safe_chance_scores(criteria: Criteria, scenes: Sequence[Scene], seed: int = 0) -> pd.DataFrame:
    """The finished repaired planner, with four chances from which a kick counts as safe."""
    stages = {f"safe from {chance}": partial(rated_powers, safe_chance=chance) for chance in (0.9, 0.95, 0.97, 0.99)}
    planners = {name: RepairedPlanner(criteria, find_powers=stage) for name, stage in stages.items()}
    unlimited = Budget(steps=10**6)
    return _means(efficiency_trials(scenes, planners, full_budget=unlimited, shares=[1], attempts=10, seed=seed))


def _means(trials: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"planner": name, **mean_interval(own.efficiency, own.scene).columns("efficiency"), "gain": own.gain.mean()}
        for name, own in trials.groupby("planner", sort=False)
    )
