"""Tests of the pass paper's claims, in a judge and on the real server."""

from collections.abc import Sequence

import pandas as pd

from soccerlab.experiments.efficiency import (
    PAPER_ARMS,
    PAPER_FULL_MS,
    PAPER_SHARES,
    REPAIRED_ARMS,
    WITH,
    WITHOUT,
    stopped_at,
)
from soccerlab.experiments.latex import ScoreTable
from soccerlab.intervals import Estimate, mean_interval
from soccerlab.trials import plan_kicks, records
from soccerlab.world.scene import Scene

RISES, WINS_EARLY, WINS_AGAIN = "Efficiency rises with the budget", "Assessment wins early", "Assessment wins again"
DRILL_START, DRILL_PAPER, DRILL_REPAIRED = "stopped at once", f"{WITH}, {PAPER_FULL_MS:g} ms", "repaired, finished"
_ROUNDING = 1e-9
# The paper's ten budgets in thirds.
EARLY, MIDDLE, LATE = list(PAPER_SHARES[1:4]), list(PAPER_SHARES[4:8]), list(PAPER_SHARES[8:])


def claim_tests(trials: pd.DataFrame, assessed: str = WITH, unassessed: str = WITHOUT) -> pd.DataFrame:
    """Each claim as a difference in points of efficiency that is positive if it is true, from `efficiency_trials`.

    The `finding` is "holds" if the 95 % interval, paired by scene, lies above 0, "fails" if it lies below, and is
    otherwise "not shown". `scenes_agreeing` is the percentage of scenes whose own difference is positive.

    `assessed` and `unassessed` name the two planners in the `trials`.
    """
    with_it, without_it = _by_scene(trials, assessed), _by_scene(trials, unassessed)
    lead = with_it - without_it
    early, middle, late = (lead[third].mean(axis=1) for third in (EARLY, MIDDLE, LATE))
    return _judged(
        (RISES, "50 ms minus 5 ms", with_it[LATE[-1]] - with_it[EARLY[0]]),
        (WINS_EARLY, "its lead at 5 to 15 ms", early),
        ("Its lead then shrinks", "that lead minus the lead at 20 to 35 ms", early - middle),
        (WINS_AGAIN, "its lead at 40 to 50 ms", late),
        ("Assessment is better overall", "its lead over the ten budgets", lead.mean(axis=1)),
    )


def claims_side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """A `table` of `claim_tests` with a column `experiment`, as text: the claims down, the experiments across."""
    text = [f"{row.finding}: {Estimate(row.points, row.low, row.high).text('+.1f')}" for row in table.itertuples()]
    spread = table.assign(text=text).pivot_table("text", ["claim", "measure"], "experiment", "first", sort=False)
    return ScoreTable(spread)


def plan_arm_kicks(scenes: Sequence[Scene]) -> pd.DataFrame:
    """The kicks at the ends of the curves, as a table for the real server's `play_kicks`.

    They are both arms' at the paper's first and last budget, the kick of no budget, and the repaired planner's.
    """
    planners = {
        _drill_arm(name, share): stopped_at(share, planner)
        for name, planner in PAPER_ARMS.items()
        for share in (EARLY[0], LATE[-1])
    }
    planners |= {DRILL_START: stopped_at(0.0, PAPER_ARMS[WITH]), DRILL_REPAIRED: REPAIRED_ARMS[WITH]}
    return pd.concat(plan_kicks(planner, scenes, name=name) for name, planner in planners.items())


def drill_claim_tests(trials: pd.DataFrame) -> pd.DataFrame:
    """The claims that `plan_arm_kicks` can decide, with no judge involved."""
    trials = trials.reset_index(drop=True)
    kept = (100.0 * records.kept(trials)).groupby([records.scene_numbers(trials), trials.chosen_by]).mean().unstack()
    first, last, first_without, last_without = (
        kept[_drill_arm(name, share)] for name in (WITH, WITHOUT) for share in (EARLY[0], LATE[-1])
    )
    return _judged(
        (RISES, "50 ms minus 5 ms", last - first),
        (WINS_EARLY, "its lead at 5 ms", first - first_without),
        (WINS_AGAIN, "its lead at 50 ms", last - last_without),
    )


def _by_scene(trials: pd.DataFrame, planner: str) -> pd.DataFrame:
    table = trials[trials.planner == planner].pivot_table("efficiency", "scene", "share")
    budgets = EARLY + MIDDLE + LATE
    if len(table) < 2 or not set(budgets) <= set(table.columns):
        raise ValueError(f"the claims need trials of {planner!r} on two scenes or more, at the shares 0.1, 0.2 ... 1")
    return table[budgets]


def _judged(*claims: tuple[str, str, pd.Series]) -> pd.DataFrame:
    rows = []
    for claim, measure, differences in claims:
        differences = differences.dropna()  # Scenes in which the real server has not played both kicks.
        points, low, high = mean_interval(differences)
        finding = "holds" if low > 0.0 else "fails" if high < 0.0 else "not shown"
        rows.append((claim, measure, points, low, high, 100.0 * (differences > _ROUNDING).mean(), finding))
    return pd.DataFrame(rows, columns=["claim", "measure", "points", "low", "high", "scenes_agreeing", "finding"])


def _drill_arm(planner: str, share: float) -> str:
    return f"{planner}, {PAPER_FULL_MS * share:g} ms"
