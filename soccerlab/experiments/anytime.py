"""How good a plan is for its budget, and how well the deadline is kept."""

import time
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from soccerlab.intervals import mean_interval
from soccerlab.passing import ActionPlanner, Budget, DefaultPlanner, Plan, Planner, kick_map
from soccerlab.passing.default.order import FASTEST_DRIBBLE
from soccerlab.progress import with_progress
from soccerlab.world.scene import Scene


def anytime_records(
    scenes: Iterable[Scene],
    budgets: Sequence[Budget],
    planner: Planner | None = None,
    rater: DefaultPlanner | ActionPlanner | None = None,
    rounds: int = 1,
) -> pd.DataFrame:
    """One row a call of the planner, which by default is the `rater`, itself by default the default planner.

    quality   (plan - median) / (best - median), in the rater's values, against the best and the median kick of a
              grid of every degree and every 0.05 m/cycle. It may exceed 1. No plan counts as the median kick.
              An `ActionPlanner` rates each kick with its next action, and the best may be a dribble or a hold.
    ms        the wall clock of the whole call

    It is called in each of the `scenes` with each of the `budgets`, and all that `rounds` times.
    """
    scenes, rater = list(scenes), rater or DefaultPlanner()
    planner = planner or rater
    marks = [_median_and_best(scene, rater) for scene in with_progress(scenes, "Rating every kick", "scene")]
    if scenes:
        planner(scenes[0], Budget(steps=1))  # Compiling is not planning.
    rows = []
    for budget in with_progress(list(budgets) * rounds, "Planning", "budget"):
        for number, (scene, (median, best)) in enumerate(zip(scenes, marks, strict=True)):
            start = time.perf_counter()
            plan = planner(scene, budget)
            ms = 1000.0 * (time.perf_counter() - start)
            value = median if plan is None else _value(scene, plan, rater)
            quality = (value - median) / (best - median) if best > median else 1.0
            rows.append((number, budget.ms, budget.steps, ms, quality))
    return pd.DataFrame(rows, columns=["scene", "budget_ms", "budget_steps", "ms", "quality"]).astype(
        {"budget_ms": float, "budget_steps": float}
    )


def _median_and_best(scene: Scene, rater: DefaultPlanner | ActionPlanner) -> tuple[float, float]:
    if isinstance(rater, DefaultPlanner):
        values = kick_map(scene, **vars(rater)).value
        return float(np.nanmedian(values)), float(np.nanmax(values))
    kicks = kick_map(scene)
    steps = kicks.velocities[~np.isnan(kicks.value)]
    passes = rater.values(scene, steps)
    soft = np.vstack([steps[np.hypot(*steps.T) <= FASTEST_DRIBBLE], scene.ball[2:]])
    others = [rater.values(scene, soft, kind) for kind in ("dribble", "hold") if rater.dribbles]
    return float(np.nanmedian(passes)), float(np.nanmax(np.concatenate([passes, *others])))


def _value(scene: Scene, plan: Plan, rater: DefaultPlanner | ActionPlanner) -> float:
    if isinstance(rater, DefaultPlanner):
        return float(rater.ratings(scene, plan.velocity)["value"])
    return rater.rate(scene, plan.velocity, getattr(plan, "kind", "pass")).value


def anytime_table(records: pd.DataFrame) -> pd.DataFrame:
    """The `records` of `anytime_records`, summed up in one row a budget.

    It has the median time, the mean quality with its 95 % interval over scenes and its 5th percentile, and the 99th
    percentile of the time past the deadline.
    """
    rows = []
    for (ms, steps), calls in records.groupby(["budget_ms", "budget_steps"], dropna=False, sort=False):
        late = calls.ms.quantile(0.99) - ms
        rows.append(
            (
                ms,
                steps,
                calls.ms.median(),
                *mean_interval(calls.quality, calls.scene),
                calls.quality.quantile(0.05),
                late,
            )
        )
    columns = [
        "budget_ms",
        "budget_steps",
        "ms",
        "quality",
        "quality_low",
        "quality_high",
        "quality_5th",
        "late_99th_ms",
    ]
    return pd.DataFrame(rows, columns=columns)
