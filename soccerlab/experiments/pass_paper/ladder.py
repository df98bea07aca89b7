"""From the pass paper's world to our judge, one assumption at a time: what does dropping each of them cost?"""

from collections.abc import Iterable, Mapping

import pandas as pd

from soccerlab.experiments.efficiency import (
    PAPER_ARMS,
    REPAIRED_ARMS,
    WITH,
    Judge,
    Trial,
    check_experiment,
    checked_scenes,
    efficiency,
    stopped_at,
)
from soccerlab.experiments.latex import ScoreTable
from soccerlab.intervals import estimates_in, mean_interval, paired_difference
from soccerlab.passing.plan import Budget, Planner
from soccerlab.progress import with_progress
from soccerlab.trials import play_out
from soccerlab.trials.judge.paper_world import ASSUMPTIONS, PaperWorld
from soccerlab.world.scene import Scene

AT_ONCE, PAPER, REPAIRED = "stopped at once", "paper, finished", "repaired, finished"
CLIMBERS: dict[str, Planner] = {
    AT_ONCE: stopped_at(0.0, PAPER_ARMS[WITH]),
    PAPER: PAPER_ARMS[WITH],
    REPAIRED: REPAIRED_ARMS[WITH],
}
RUNGS: dict[str, Judge] = {
    "the paper's world": PaperWorld(),
    **{now: PaperWorld(dropped) for dropped, now in enumerate(ASSUMPTIONS, 1)},
    "our judge: reactions, tackles, catches": play_out,
}


def assumption_ladder(
    scenes: Scene | Iterable[Scene], planners: Mapping[str, Planner] = CLIMBERS, *, attempts: int = 10, seed: int = 0
) -> pd.DataFrame:
    """A row for each rung and planner: its `efficiency` in per cent, and the `change` from the rung before.

    Each rung keeps what the ones before it have changed, and judges the same kicks. The 95 % intervals, in
    `*_low` and `*_high`, are paired by scene.

    The kick of each of the named `planners` in each of the `scenes` is played `attempts` times, with luck by `seed`.
    """
    check_experiment(planners, play_out, attempts=attempts)
    listed, rows = checked_scenes(scenes), []
    for number, scene in enumerate(with_progress(listed, "Dropping assumptions", "scene")):
        plans = {name: planner(scene, Budget()) for name, planner in planners.items()}
        for rung, judge in RUNGS.items():
            trial = Trial(scene, number, judge, attempts, [seed, number])
            rows += [{"rung": rung, "planner": name} | trial.of(plan, name) for name, plan in plans.items()]
    trials, ladder = pd.DataFrame(rows), []
    before: dict[str, pd.Series] = {}
    for (rung, planner), group in trials.groupby(["rung", "planner"], sort=False):
        now = efficiency(group.successes, group.attempts).reset_index(drop=True)
        change = paired_difference(now, before[planner]).columns("change") if planner in before else {}
        row = {"rung": rung, "planner": planner, "scenes": len(listed)}
        ladder.append(row | mean_interval(now).columns("efficiency") | change)
        before[planner] = now
    return pd.DataFrame(ladder)


def readable_ladder(ladder: pd.DataFrame) -> pd.DataFrame:
    """A column a planner: its efficiency on each rung, and then the change with its 95 % interval."""
    cells = []
    for now, change in zip(estimates_in(ladder, "efficiency"), estimates_in(ladder, "change"), strict=True):
        moved = f"{now.value:.0f} %, {change.text('+.1f')}"
        cells.append(now.text(".0f", "%") if pd.isna(change.value) else moved)
    return ScoreTable(ladder.assign(text=cells).pivot_table("text", "rung", "planner", aggfunc="first", sort=False))
