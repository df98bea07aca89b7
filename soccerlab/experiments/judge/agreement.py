"""How well the judge agrees with kicks that were played out on the real server, and with planners' stated chances."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from soccerlab.experiments.statistics import probability_report
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.passing import Budget, Planner, pass_probability, plan_pass
from soccerlab.progress import with_progress
from soccerlab.trials import Behaviour, play_out_all, records
from soccerlab.trials.judge.play_outs import FITTED
from soccerlab.world import rules
from soccerlab.world.scene import Scene

FAR_APART = 0.3  # between a stated chance and the judge's tally


def judge_trials(
    trials: pd.DataFrame | None = None, repeats: int = 200, seed: int = 0, behaviour: Behaviour = FITTED
) -> pd.DataFrame:
    """Each real trial's `kept` and `gain` beside the judge's means; by default of the stored test trials."""
    trials = records.stored_trials("test") if trials is None else trials
    trials = trials.dropna(subset=records.KICK_COLUMNS)
    kicks = trials[records.KICK_COLUMNS]
    played = play_out_all(records.scenes_of(trials), kicks, repeats=repeats, seed=seed, behaviour=behaviour)
    return trials[["chosen_by"]].assign(
        scene=records.scene_numbers(trials),
        kept=records.kept(trials),
        gain=records.gain(trials),
        judge_kept=played.kept.mean(axis=1),
        judge_gain=played.gain.mean(axis=1),
    )


def judge_agreement(judged: pd.DataFrame | None = None) -> pd.DataFrame:
    """The scores of `judge_trials`, for all kicks and for each chooser's apart.

    The AUC has a 95 % interval over scenes; `constant_brier` is that of always guessing the real rate.
    """
    judged = judge_trials() if judged is None else judged
    groups = {"all": judged, **dict(list(judged.groupby("chosen_by")))}
    return pd.DataFrame({name: _scores(group) for name, group in groups.items()}).T.astype({"trials": int})


def _scores(judged: pd.DataFrame) -> dict[str, float]:
    means = judged[["kept", "judge_kept", "gain", "judge_gain"]].mean()
    return {"trials": len(judged), **means, **probability_report(judged.kept, judged.judge_kept, judged.scene)}


def kickable_scenes(matches: MatchSources, count: int | None = None, seed: int = 0) -> list[Scene]:
    """The scenes of the frames in which somebody may kick, restarts included: all, or `count` of each match."""
    found = map_matches(partial(_kickable_scenes, count=count, seed=seed), matches, description="Finding scenes")
    return [scene for scenes in found for scene in scenes]


def _kickable_scenes(match: Match, count: int | None, seed: int) -> list[Scene]:
    scenes: list[Scene] = []
    for frame in np.random.default_rng(seed).permutation(np.flatnonzero(match.can_kick.any(axis=1))).tolist():
        if len(scenes) == count:
            break
        if rules.is_stoppage(str(match.play_mode[frame])):
            continue
        scene = match.scene(frame)
        with suppress(ValueError):
            scene.require_playable()
            scenes.append(scene)
    return scenes


def chances_and_tallies(
    scenes: Iterable[Scene], planners: Mapping[str, Planner] | None = None, repeats: int = 200, seed: int = 0
) -> pd.DataFrame:
    """One row for each plan, by default of the default planner and the paper's.

    scene    its number
    vx, vy   the kick
    stated   the plan's probability, or the pass model's if it states none
    tally    the share of the judge's play-outs in which it is kept or scores
    """
    scenes = list(scenes)
    rows = []
    for number, scene in enumerate(with_progress(scenes, "Planning", "scene")):
        for name, planner in (planners or {method: _shipped(method) for method in ("default", "paper")}).items():
            if (plan := planner(scene, Budget())) is not None:
                stated = pass_probability(scene, plan.velocity) if plan.probability is None else plan.probability
                rows.append((name, number, *plan.velocity, float(stated)))
    plans = pd.DataFrame(rows, columns=["planner", "scene", "vx", "vy", "stated"])
    played = play_out_all([scenes[number] for number in plans.scene], plans[["vx", "vy"]], repeats=repeats, seed=seed)
    return plans.assign(tally=played.succeeded.mean(axis=1))


def _shipped(method: str) -> Planner:
    return lambda scene, _: plan_pass(scene, method=method)


def disagreement_table(plans: pd.DataFrame) -> pd.DataFrame:
    """For each planner of `chances_and_tallies`: the means, and the share of plans `far_apart`, by over 30 points."""
    rows = {
        name: {"plans": len(own), "stated": own.stated.mean(), "tally": own.tally.mean()}
        | mean_interval((own.stated - own.tally).abs() > FAR_APART, own.scene).columns("far_apart")
        for name, own in plans.groupby("planner", sort=False)
    }
    return pd.DataFrame.from_dict(rows, orient="index")
