"""The pass paper's experiments at full size: how they are run, and the tables that ship."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from soccerlab.experiments.efficiency import (
    FINE_SHARES,
    PAPER_ARMS,
    PAPER_SHARES,
    REPAIRED_ARMS,
    WITH,
    checked_scenes,
    efficiency_curves,
    efficiency_trials,
    full_steps,
    one_situation_trials,
)
from soccerlab.experiments.pass_paper import claims
from soccerlab.experiments.pass_paper.ladder import AT_ONCE, PAPER, REPAIRED, assumption_ladder
from soccerlab.experiments.planner_scores import score_planners
from soccerlab.experiments.results import read_result, stacked
from soccerlab.passing.paper import PAPER_CRITERIA, REPAIRED_CRITERIA, Criteria, teaching_scene
from soccerlab.passing.paper.criteria import GROUPS
from soccerlab.trials import play_out
from soccerlab.trials.judge.paper_world import paper_world
from soccerlab.world.scene import Scene

ONE_SITUATION, PAPERS_WORLD, OUR_JUDGE, REPAIRED_IN_JUDGE = (
    "paper's world, one situation",
    "paper's world, logged scenes",
    "our judge, paper's planner",
    "our judge, repaired planner",
)
RESULTS = ("curves", "claims", "ladder", "readings", "scores")
ATTEMPTS = 10


def pass_paper_result(name: str) -> pd.DataFrame:
    """A table that scripts/measure_pass_paper.py has stored: "curves", "claims", "ladder", "readings" or "scores".

    The ladder ends with the stored trials on the real server.
    """
    if name not in RESULTS:
        raise ValueError(f"there is no result {name!r}; choose from {', '.join(RESULTS)}")
    table = read_result(result_file(name))
    return pd.concat([table, _real_server_rung()], ignore_index=True) if name == "ladder" else table


def result_file(name: str) -> str:
    return f"pass_paper/results/{name}.csv"


def measure_pass_paper(scenes: Iterable[Scene]) -> dict[str, pd.DataFrame]:
    """The tables of `pass_paper_result`, for any scenes. It takes about a fifth of a second for each."""
    listed = checked_scenes(scenes)
    trials = {
        ONE_SITUATION: one_situation_trials(teaching_scene(), judge=paper_world),
        PAPERS_WORLD: efficiency_trials(listed, judge=paper_world, shares=FINE_SHARES, attempts=1),
        OUR_JUDGE: efficiency_trials(listed, shares=FINE_SHARES, attempts=ATTEMPTS),
        REPAIRED_IN_JUDGE: efficiency_trials(listed, REPAIRED_ARMS, shares=FINE_SHARES, attempts=ATTEMPTS),
    }
    curves = {name: efficiency_curves(each).assign(scenes=each.scene.nunique()) for name, each in trials.items()}
    tests = {name: claims.claim_tests(each) for name, each in trials.items() if name != ONE_SITUATION}
    return {
        "curves": stacked(curves, "experiment"),
        "claims": stacked(tests, "experiment"),
        "ladder": assumption_ladder(listed, attempts=ATTEMPTS),
        "readings": other_readings(listed),
        "scores": score_planners(scenes=listed, attempts=ATTEMPTS).drop(columns="ms"),
    }


def other_readings(scenes: Iterable[Scene]) -> pd.DataFrame:
    """The efficiency of the planner with assessment at 5 and at 50 ms, under other choices than ours."""
    ours, listed = PAPER_ARMS[WITH], checked_scenes(scenes)
    planners = {
        "as tuned": ours,
        "the middle of the power range": replace(ours, power_share=0.5),
        "equal weights": replace(ours, criteria=equal_criteria()),
        "no equation 9": replace(ours, pruning=False),
        "the repaired planner's weights": replace(ours, criteria=REPAIRED_CRITERIA),
    }
    budgets, tables = {id(scene): full_steps(scene) for scene in listed}, {}
    for name, judge in (("paper's world", paper_world), ("our judge", play_out)):
        trials = efficiency_trials(
            listed,
            planners,
            judge=judge,
            full_budget=lambda scene: budgets[id(scene)],
            shares=(PAPER_SHARES[1], PAPER_SHARES[-1]),
            attempts=ATTEMPTS,
        )
        tables[name] = efficiency_curves(trials).drop(columns=["steps", "ms"])
    return stacked(tables, "experiment")


def equal_criteria() -> Criteria:
    """The paper's criteria, with equal weights in each group."""
    groups = {name: PAPER_CRITERIA.group(name) for name in GROUPS}
    return Criteria(**{name: tuple(replace(each, weight=1 / len(own)) for each in own) for name, own in groups.items()})


def _real_server_rung() -> pd.DataFrame:
    arms = {claims.DRILL_START: AT_ONCE, claims.DRILL_PAPER: PAPER, claims.DRILL_REPAIRED: REPAIRED}
    ends = claims.drill_ends().set_index("chosen_by").loc[list(arms)]
    kept = {f"efficiency{end}": 100.0 * ends[f"kept{end}"] for end in ("", "_low", "_high")}
    return pd.DataFrame({"rung": "the real server", "planner": list(arms.values()), "scenes": ends.attempts} | kept)
