"""The pass paper's Figures 9 and 10: efficiency (equation 17) against the budget, for any planner.

Budgets are shares of a scene's full budget: by default the work in which the planners finish there,
with and without assessment. A share of 0.1 stands for the paper's 5 ms and a share of 1 for its 50 ms.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.intervals import mean_interval, wilson_interval
from soccerlab.passing.paper import PaperPlanner, RepairedPlanner
from soccerlab.passing.plan import Budget, Plan, Planner, checked_plan
from soccerlab.progress import with_progress
from soccerlab.trials import PlayOuts, play_out
from soccerlab.world.numeric import is_number
from soccerlab.world.scene import Scene, checked_scene, kickable_scenes
from soccerlab.world.vision import believed_scene

WITH, WITHOUT = "with assessment", "without assessment"
# The paper's method as it is printed, which knows no offside.
PAPER_ARMS = {WITH: PaperPlanner(offside=False), WITHOUT: PaperPlanner(assessment=False, offside=False)}
REPAIRED_ARMS = {WITH: RepairedPlanner(), WITHOUT: RepairedPlanner(assessment=False)}
PAPER_ATTEMPTS = 30
PAPER_FULL_MS = 50.0
PAPER_SHARES = tuple(tenth / 10 for tenth in range(11))  # stopped at once, then the paper's ten budgets
# The first three stages are over within the first tenths, so a closer look needs more budgets there.
FINE_SHARES = tuple(sorted((*PAPER_SHARES, 0.025, 0.05, 0.075, 0.15, 0.25)))


class Judge(Protocol):
    """Says what becomes of kicks: `play_out`, `paper_world`, or one of your own."""

    def __call__(self, scene: Scene, velocities: ArrayLike, *, repeats: int, seed: Any) -> PlayOuts: ...


def full_steps(scene: Scene, planners: Iterable[Planner] = ()) -> Budget:
    """The counted steps in which both arms of the paper finish, and so do those `planners` that have its stages."""
    staged = [planner for planner in (*PAPER_ARMS.values(), *planners) if isinstance(planner, PaperPlanner)]
    distinct = {id(planner): planner for planner in staged}.values()
    return Budget(steps=max(planner.graph_as_planned(scene).steps for planner in distinct))


def efficiency_trials(
    scenes: Scene | Iterable[Scene],
    planners: Mapping[str, Planner] = PAPER_ARMS,
    *,
    judge: Judge = play_out,
    full_budget: Budget | Callable[[Scene], Budget] | None = None,
    shares: Sequence[float] = PAPER_SHARES,
    attempts: int = PAPER_ATTEMPTS,
    rounds: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """Plan at each budget and let the judge play each kick out `attempts` times. No plan is a failure.

    judge        the built-in simulator, or `paper_world`
    full_budget  by default `full_steps`; or one Budget for all scenes, such as `Budget(ms=50)`
    rounds       how often each plan is made afresh, which matters only by wall clock

    A row is a scene, a planner, a share and a round: the budget's `steps` or `ms`, the kick's `receiver`, `vx`
    and `vy`, its `successes` in `attempts`, the `efficiency` in per cent and the mean `gain` in metres.
    In one scene and round, all kicks meet the same luck.

    Each of the named `planners` gets each of the `shares` of the full budget, and `seed` decides the luck.
    """
    check_experiment(planners, judge, attempts=attempts, rounds=rounds)
    if np.ndim(shares) != 1 or not len(shares) or not all(is_number(share) and share >= 0 for share in shares):
        raise ValueError(f"shares must be a list of numbers, 0 or more, not {shares!r:.60}")
    if full_budget is None:
        full_budget = partial(full_steps, planners=planners.values())
    if not isinstance(full_budget, Budget) and not callable(full_budget):
        raise ValueError(f"full_budget must be a Budget, such as Budget(ms=50), or a function, not {full_budget!r}")
    rows = []
    for number, scene in enumerate(with_progress(checked_scenes(scenes), "Passing", "scene")):
        full = full_budget if isinstance(full_budget, Budget) else full_budget(scene)
        budgets = [share_of(full, share) for share in shares] * rounds
        trials = [Trial(scene, number, judge, attempts, [seed, number, repeat]) for repeat in range(rounds)]
        for name, planner in planners.items():
            plans = _plans(planner, scene, budgets)
            for (trial, share), budget, plan in zip(product(trials, shares), budgets, plans, strict=True):
                row = {"scene": number, "planner": name, "share": share, "steps": budget.steps, "ms": budget.ms}
                rows.append(row | trial.of(plan, name))
    table = pd.DataFrame(rows).astype({"steps": float, "ms": float, "receiver": "Int64"})
    return table.assign(efficiency=efficiency(table.successes, table.attempts))


def one_situation_trials(
    scene: Scene,
    planners: Mapping[str, Planner] = PAPER_ARMS,
    *,
    judge: Judge = play_out,
    attempts: int = PAPER_ATTEMPTS,
    seed: int = 0,
) -> pd.DataFrame:
    """The paper's protocol: one situation, ten budgets and 30 attempts, as a table of `efficiency_trials`.

    The paper's world leaves nothing to chance, so the attempts differ as an agent's do: each is the situation as the
    kicker perceives it on one occasion, for the planner and for the judge alike. The table also has the budget of 0,
    which the paper leaves out, since a curve that starts later may hide a kick that needed no planning.
    """
    check_experiment(planners, judge, attempts=attempts)
    generator = np.random.default_rng(seed)
    views = [believed_scene(checked_scene(scene), generator) for _ in range(attempts)]
    return efficiency_trials(views, planners, judge=judge, attempts=1, seed=seed).assign(scene=0)


class Trial:
    """Judges plans in one scene, all with the same luck, and each distinct kick once."""

    def __init__(self, scene: Scene, number: int, judge: Judge, attempts: int, luck: Sequence[int]) -> None:
        self.scene, self.number, self.judge, self.attempts, self.luck = scene, number, judge, attempts, luck
        self._kicks: dict[tuple[float, float], dict[str, Any]] = {}

    def of(self, plan: Plan | None, planner: str) -> dict[str, Any]:
        if checked_plan(self.scene, plan, f"scene {self.number}: the planner {planner!r}") is None:
            kick: dict[str, Any] = {"receiver": None, "vx": math.nan, "vy": math.nan}
            return kick | {"attempts": self.attempts, "successes": 0, "gain": 0.0}
        assert plan is not None
        vx, vy = map(float, plan.velocity)
        if (vx, vy) not in self._kicks:
            played = self.judge(self.scene, (vx, vy), repeats=self.attempts, seed=np.random.default_rng(self.luck))
            if not isinstance(played, PlayOuts):
                raise ValueError(f"a judge must give PlayOuts, as play_out does, not a {type(played).__name__}")
            self._kicks[vx, vy] = {"successes": int(played.kept.sum()), "gain": float(played.gain.mean())}
        return {"receiver": plan.receiver, "vx": vx, "vy": vy, "attempts": self.attempts} | self._kicks[vx, vy]


def check_experiment(planners: Mapping[str, Planner], judge: Judge, **counts: int) -> None:
    if not isinstance(planners, Mapping) or not planners:
        raise ValueError('give the planners by name, as in {"mine": planner}')
    for name, planner in planners.items():
        if not callable(planner) or isinstance(planner, type):
            raise ValueError(
                f"{name!r} is no planner: give something to call with (scene, budget), not {planner!r:.60}"
            )
    if not callable(judge) or isinstance(judge, type):
        raise ValueError(f"judge must be play_out, paper_world or a function like them, not {judge!r:.60}")
    for name, count in counts.items():
        if not isinstance(count, int | np.integer) or count < 1:
            raise ValueError(f"{name} must be a whole number from 1, not {count!r}")


def checked_scenes(scenes: Scene | Iterable[Scene]) -> list[Scene]:
    """One scene or many as a list, in each of which the kicker may kick."""
    if isinstance(scenes, pd.DataFrame):
        raise ValueError("give the table's column of scenes, as in logged_pass_scenes(matches).scene")
    listed = kickable_scenes(scenes if isinstance(scenes, Iterable) else [scenes])
    if not listed:
        raise ValueError("the experiment needs at least one scene")
    return listed


def efficiency(successes: pd.Series, attempts: pd.Series) -> pd.Series:
    """Equation 17."""
    return 100.0 * successes / attempts


def efficiency_curves(trials: pd.DataFrame) -> pd.DataFrame:
    """A row a planner and share: the mean budget, the efficiency, and its 95 % interval `low` to `high`.

    `trials` come from `efficiency_trials`. The interval is a bootstrap over scenes, or Wilson's over the attempts where
    there is one scene.
    """
    rows = []
    for (planner, share), group in trials.groupby(["planner", "share"], sort=False):
        if group.scene.nunique() > 1:
            estimate = tuple(mean_interval(group.efficiency, group.scene))
        else:
            estimate = tuple(100.0 * each for each in wilson_interval(group.successes.sum(), group.attempts.sum()))
        budget = (PAPER_FULL_MS * share, group.steps.mean(), group.ms.mean())
        rows.append((planner, share, *budget, *estimate, group.gain.mean()))
    return pd.DataFrame(
        rows, columns=["planner", "share", "paper_ms", "steps", "ms", "efficiency", "low", "high", "gain"]
    )


def share_of(full: Budget, share: float) -> Budget:
    if full.ms is None and full.steps is None:
        raise ValueError("the full budget needs a limit in ms or in steps")
    return Budget(
        None if full.ms is None else share * full.ms, None if full.steps is None else round(share * full.steps)
    )


def stopped_at(share: float, planner: Planner) -> Planner:
    """The planner, held to a share of each scene's `full_steps` whatever budget it is given."""

    def plan(scene: Scene, _: Budget) -> Plan | None:
        return planner(scene, share_of(full_steps(scene, [planner]), share) if share else Budget(steps=0))

    return plan


def _plans(planner: Planner, scene: Scene, budgets: list[Budget]) -> list[Plan | None]:
    steps = [budget.steps for budget in budgets if budget.ms is None and budget.steps is not None]
    if type(planner) in (PaperPlanner, RepairedPlanner) and steps:
        assert isinstance(planner, PaperPlanner)
        return planner.plans_at(scene, steps)
    planner(scene, Budget(ms=0.0, steps=0))  # Whatever a first call loads or compiles stays off the clock.
    return [planner(scene, budget) for budget in budgets]
