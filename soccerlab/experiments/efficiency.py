"""The pass paper's Figures 9 and 10: efficiency (equation 17) against the budget, for any planner.

Budgets are shares of a scene's full budget: by default the work, or the time, in which both arms of the paper's
algorithm finish there. A share of 0.1 stands for the paper's 5 ms and a share of 1 for its 50 ms.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from time import perf_counter

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from soccerlab.intervals import mean_interval
from soccerlab.passing.paper import PaperPlanner
from soccerlab.passing.plan import Budget, Plan, Planner
from soccerlab.trials import play_out
from soccerlab.world.scene import Scene, checked_scene

WITH, WITHOUT = "with assessment", "without assessment"
PAPER_ARMS = {WITH: PaperPlanner(), WITHOUT: PaperPlanner(assessment=False)}
PAPER_ATTEMPTS = 30
PAPER_FULL_MS = 50.0
PAPER_SHARES = tuple(tenth / 10 for tenth in range(11))  # stopped at once, then the paper's ten budgets
# The first three stages are over within the first tenths, so a closer look needs more budgets there.
FINE_SHARES = tuple(sorted((*PAPER_SHARES, 0.025, 0.05, 0.075, 0.15, 0.25)))
_TIMINGS = 3


def full_steps(scene: Scene) -> Budget:
    """The counted steps in which both arms finish."""
    return Budget(steps=max(planner.graph(scene).steps for planner in PAPER_ARMS.values()))


def full_time(scene: Scene) -> Budget:
    """The time in which both arms finish on this machine: the slower one's median of three runs."""

    def milliseconds(planner: PaperPlanner) -> float:
        start = perf_counter()
        planner(scene)
        return 1000.0 * (perf_counter() - start)

    return Budget(ms=max(float(np.median([milliseconds(arm) for _ in range(_TIMINGS)])) for arm in PAPER_ARMS.values()))


def efficiency_trials(
    scenes: Scene | Iterable[Scene],
    planners: Mapping[str, Planner] = PAPER_ARMS,
    *,
    full_budget: Budget | Callable[[Scene], Budget] = full_steps,
    shares: Sequence[float] = PAPER_SHARES,
    attempts: int = PAPER_ATTEMPTS,
    rounds: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """Plan at each budget and let the judge play each kick out `attempts` times. No plan is a failure.

    full_budget  `full_steps`, `full_time`, or one Budget for all scenes, such as the paper's `Budget(ms=50)`
    rounds       how often each plan is made afresh, which matters only by wall clock

    A row is a scene, a planner, a share and a round: the budget's `steps` or `ms`, the kick's `receiver`, `vx`
    and `vy`, its `successes` in `attempts`, the `efficiency` in per cent and the mean `gain` in metres.
    All planners meet the same luck at one budget, and other luck at the next.
    """
    if attempts < 1 or rounds < 1:
        raise ValueError(f"attempts and rounds must be 1 or more, not {attempts} and {rounds}")
    if not isinstance(planners, Mapping):
        raise ValueError('give the planners by name, as in {"mine": planner}')
    if not isinstance(full_budget, Budget) and not callable(full_budget):
        raise ValueError(f"full_budget must be a Budget, such as Budget(ms=50), or a function, not {full_budget!r}")
    if isinstance(scenes, pd.DataFrame):
        raise ValueError("give the table's column of scenes, as in logged_pass_scenes(matches).scene")
    scenes = list(map(checked_scene, scenes if isinstance(scenes, Iterable) else [scenes]))
    rows = []
    for number, scene in enumerate(tqdm(scenes, "Passing", leave=False)):
        full = full_budget if isinstance(full_budget, Budget) else full_budget(scene)
        budgets = [share_of(full, share) for share in shares] * rounds
        for name, planner in planners.items():
            for index, (budget, plan) in enumerate(zip(budgets, _plans(planner, scene, budgets), strict=True)):
                if plan is not None and not isinstance(plan, Plan):
                    raise ValueError(
                        f"scene {number}: the planner {name!r} gave a {type(plan).__name__}, not a Plan; "
                        "build one with Plan.for_kick(scene, velocity)"
                    )
                row = {"scene": number, "planner": name, "share": shares[index % len(shares)]}
                luck = np.random.default_rng([seed, number, index])
                rows.append(row | {"steps": budget.steps, "ms": budget.ms} | _attempt(scene, plan, attempts, luck))
    if not rows:
        raise ValueError("the experiment needs at least one scene, one planner and one share")
    table = pd.DataFrame(rows).astype({"steps": float, "ms": float, "receiver": "Int64"})
    return table.assign(efficiency=efficiency(table.successes, table.attempts))


def efficiency(successes: pd.Series, attempts: pd.Series) -> pd.Series:
    """Equation 17."""
    return 100.0 * successes / attempts


def efficiency_curves(trials: pd.DataFrame) -> pd.DataFrame:
    """A row a planner and share: the mean budget, the efficiency, and its 95 % interval `low` to `high`.

    The interval is a bootstrap over scenes, or Wilson's over the attempts where there is one scene.
    """
    rows = []
    for (planner, share), group in trials.groupby(["planner", "share"], sort=False):
        if group.scene.nunique() > 1:
            estimate = tuple(mean_interval(group.efficiency, group.scene))
        else:
            estimate = (group.efficiency.mean(), *_wilson(int(group.successes.sum()), int(group.attempts.sum())))
        budget = (PAPER_FULL_MS * share, group.steps.mean(), group.ms.mean())
        rows.append((planner, share, *budget, *estimate, group.gain.mean()))
    return pd.DataFrame(
        rows, columns=["planner", "share", "paper_ms", "steps", "ms", "efficiency", "low", "high", "gain"]
    )


def _wilson(successes: int, attempts: int) -> tuple[float, float]:
    from scipy.stats import binomtest  # Slow to load.

    low, high = binomtest(successes, attempts).proportion_ci(method="wilson")
    return 100.0 * low, 100.0 * high


def share_of(full: Budget, share: float) -> Budget:
    if full.ms is None and full.steps is None:
        raise ValueError("the full budget needs a limit in ms or in steps")
    return Budget(
        None if full.ms is None else share * full.ms, None if full.steps is None else round(share * full.steps)
    )


def _plans(planner: Planner, scene: Scene, budgets: list[Budget]) -> list[Plan | None]:
    steps = [budget.steps for budget in budgets if budget.ms is None and budget.steps is not None]
    if type(planner) is PaperPlanner and steps:
        return planner.plans_at(scene, steps)
    planner(scene, Budget(ms=0.0, steps=0))  # Whatever a first call loads or compiles stays off the clock.
    return [planner(scene, budget) for budget in budgets]


def _attempt(scene: Scene, plan: Plan | None, attempts: int, luck: np.random.Generator) -> dict[str, float | None]:
    if plan is None:
        return {"receiver": None, "vx": math.nan, "vy": math.nan, "attempts": attempts, "successes": 0, "gain": 0.0}
    played, (vx, vy) = play_out(scene, plan.velocity, repeats=attempts, seed=luck), plan.velocity.tolist()
    result = {"attempts": attempts, "successes": int(played.kept.sum()), "gain": float(played.gain.mean())}
    return {"receiver": plan.receiver, "vx": vx, "vy": vy, **result}
