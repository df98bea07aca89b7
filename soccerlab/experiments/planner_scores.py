"""How does a planner of your own do beside those that ship?"""

from collections.abc import Iterable, Mapping
from time import process_time

import pandas as pd

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments.efficiency import Judge, Trial, check_experiment, checked_scenes, efficiency
from soccerlab.experiments.latex import ScoreTable
from soccerlab.experiments.scenes import logged_pass_scenes
from soccerlab.intervals import estimates_in, mean_interval, paired_difference
from soccerlab.passing import DefaultPlanner
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner
from soccerlab.passing.plan import Budget, Planner, checked_budget
from soccerlab.progress import with_progress
from soccerlab.trials import play_out
from soccerlab.world.scene import Scene

SCENES = 200
_COLUMNS = {
    "efficiency": ("passes kept, %", ".1f"),
    "extra_efficiency": ("lead, points", "+.1f"),
    "gain": ("gain, m", ".1f"),
    "extra_gain": ("lead, m", "+.1f"),
}


def held_out_scenes(count: int = SCENES) -> list[Scene]:
    """The first `count` of a seeded list of logged passes from the seven test matches that ship."""
    if not isinstance(count, int) or count < 1:
        raise ValueError(f"the count of scenes must be a whole number from 1, not {count!r}")
    return logged_pass_scenes([match for group in GROUPS for match in held_out_matches(group)], count).scene.tolist()


def score_planners(
    planners: Mapping[str, Planner] | None = None,
    scenes: Scene | Iterable[Scene] | None = None,
    *,
    baseline: str = "paper",
    budget: Budget | None = None,
    judge: Judge = play_out,
    attempts: int = 20,
    seed: int = 0,
) -> pd.DataFrame:
    """Score your planners, given by name, beside "paper", "repaired" and "default", in the same scenes and luck.

    scenes  by default 200 logged passes from the test matches
    budget  by default none. The default planner is asked not to shoot, since only a kept pass is a success.

    A row a planner: its `efficiency` (passes kept, in per cent), its `gain` (metres towards the goal per attempt,
    0 unless kept), its lead over `baseline` in both (`extra_*`, paired by scene), each with a 95 % interval in
    `*_low` and `*_high`, and the median processor time of a plan in `ms`.

    The `judge`, by default the built-in simulator, plays each kick `attempts` times, with luck by `seed`.

    >>> import soccerlab as sl
    >>> score_planners(scenes=sl.sample_match().scene(cycle=2081)).planner.tolist()
    ['paper', 'repaired', 'default']
    """
    ours: dict[str, Planner] = {
        "paper": PaperPlanner(),
        "repaired": RepairedPlanner(),
        "default": DefaultPlanner(shots=False),
    }
    planners = {} if planners is None else planners
    check_experiment({**ours, **planners} if isinstance(planners, Mapping) else planners, judge, attempts=attempts)
    for name in ours.keys() & planners.keys():
        raise ValueError(f"{name!r} is the name of a planner that ships; give yours another")
    everyone, budget, rows = {**ours, **planners}, checked_budget(budget), []
    if baseline not in everyone:
        raise ValueError(f"there is no planner {baseline!r} to be the baseline; choose from {list(everyone)}")
    listed = checked_scenes(held_out_scenes() if scenes is None else scenes)
    for planner in everyone.values():
        planner(listed[0], Budget())  # Whatever a first call loads or compiles stays off the clock.
    for number, scene in enumerate(with_progress(listed, "Scoring planners", "scene")):
        trial = Trial(scene, number, judge, attempts, [seed, number, 0])
        for name, planner in everyone.items():
            start, plan = process_time(), planner(scene, budget)
            rows.append({"planner": name, "scene": number, "ms": 1e3 * (process_time() - start)} | trial.of(plan, name))
    trials = pd.DataFrame(rows).set_index("scene")
    trials["efficiency"] = efficiency(trials.successes, trials.attempts)
    reference, scores = trials[trials.planner == baseline], []
    for name, own in trials.groupby("planner", sort=False):
        row = {"planner": name, "baseline": baseline, "scenes": len(own)}
        for measure in ("efficiency", "gain"):
            row |= mean_interval(own[measure]).columns(measure)
            row |= paired_difference(own[measure], reference[measure]).columns(f"extra_{measure}")
        scores.append(row | {"ms": own.ms.median()})
    return ScoreTable(scores)


def readable_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """The `scores` of `score_planners` as text, each with its interval. Its `to_latex()` is ready for a thesis."""
    text = {title: [each.text(form) for each in estimates_in(scores, name)] for name, (title, form) in _COLUMNS.items()}
    table = ScoreTable(text, index=pd.Index(scores.planner))
    table.loc[table.index.isin(scores.baseline), ["lead, points", "lead, m"]] = "baseline"
    return table
