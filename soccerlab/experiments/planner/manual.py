"""What the manual says of the study `planner`."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from soccerlab.experiments.drill import TEAM
from soccerlab.experiments.manual import README, Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.passing.default.explained import PASS_KINDS

PAGE = "docs/planner.md"
stored = partial(stored_result, "planner")
DRILL_PAGE = "docs/judge.md"
_KICKS = {
    "drill": "The drill's `test` trials",
    "seen": "Passes in `seen`",
    "unseen": "Passes in `unseen`",
    "shots": "Shots in `seen` and `unseen`",
    "2012 final": "Passes in the 2012 final",
    "live passes": "Live passes",
    "live shots": "Live shots",
}
_ACTIONS = {
    "pass": "All passes",
    **{kind: f"{kind.capitalize()} passes" for kind in PASS_KINDS},
    **{kind: f"{kind.capitalize()}s" for kind in ("shot", "dribble", "hold")},
}
_DEFENDERS = {"helios": "HELIOS", "cyrus": "Cyrus2D"}
_CHOOSERS = [TEAM, "paper", "default", "default, noisy view"]


def passages() -> Iterator[Passage]:
    scores = pd.concat([stored("probability"), stored_result("team", "probability")]).set_index("group")
    yield Table(
        PAGE,
        "probability",
        {
            "Kicks": scores.index.map(_KICKS),
            "Count": numbers(scores.kicks, ","),
            "Kept": numbers(scores.kept, ".3f"),
            "Stated": numbers(scores.stated, ".3f"),
            "AUC": figures(scores, "auc", ".3f"),
            "Brier": numbers(scores.brier, ".3f"),
            "Brier of a constant": numbers(scores.constant_brier, ".3f"),
            "Calibration error": numbers(scores.calibration_error, ".3f"),
        },
    )
    final = scores.loc["2012 final"]
    yield Quote(PAGE, f"The final has only {final.kicks * (1 - final.kept):.0f} failed passes")
    for name in ("action_quality", "anytime"):
        quality = stored(name)
        yield Table(
            PAGE,
            name,
            {
                "Steps": numbers(quality.budget_steps, ",g"),
                "Mean quality": figures(quality, "quality", ".3f"),
                "5th percentile": numbers(quality.quality_5th, ".3f"),
            },
        )
    yield _goals_by_budget("budgets")
    yield _calibration("fitted_calibration", raced=stored("raced_calibration"))
    yield from _on_the_server()


def _goals_by_budget(name: str) -> Table:
    budgets = stored(name)
    ordered, unordered = budgets[budgets.assessment], budgets[~budgets.assessment]
    columns = {
        "Steps": numbers(ordered.budget_steps, ",g"),
        "Goals with assessment, % (95 %)": figures(ordered, "goal_rate", ".0f", 100),
        "Goals without, % (95 %)": figures(unordered, "goal_rate", ".0f", 100),
    }
    return Table(PAGE, name, columns)


def _calibration(name: str, raced: pd.DataFrame | None = None) -> Table:
    scores = stored(name).set_index("kind").loc[list(_ACTIONS)]
    columns = {
        "Actions": scores.index.map(_ACTIONS),
        "Count": numbers(scores.kicks, ","),
        "Kept": numbers(scores.kept, ".3f"),
        "Stated": numbers(scores.stated, ".3f"),
        "Calibration error": numbers(scores.calibration_error, ".3f"),
    }
    if raced is not None:
        columns["By the race alone"] = numbers(raced.set_index("kind").stated[scores.index], ".3f")
    return Table(PAGE, name, columns)


def _on_the_server() -> Iterator[Passage]:
    kicks = stored("kicks").set_index(["defenders", "chosen_by"]).loc[list(_DEFENDERS), _CHOOSERS, :].reset_index()
    yield Table(
        DRILL_PAGE,
        "kicks",
        {
            "Against": kicks.defenders.map(_DEFENDERS),
            "Kick chosen by": kicks.chosen_by,
            "Trials": kicks.attempts,
            "Kept, %": figures(kicks, "kept", ".1f", 100),
            "Gain, m": figures(kicks, "gain", ".1f"),
            "Gain if kept, m": figures(kicks, "gain_if_kept", ".1f"),
            "Extra kept, points": figures(kicks, "extra_kept", "+.1f", 100),
            "Extra gain, m": figures(kicks, "extra_gain", "+.1f"),
        },
    )
    stated = 100 * stored("stated").groupby("chosen_by").stated.mean()
    yield Quote(DRILL_PAGE, f"It states {stated['default']:.1f} % for its kicks")
    yield Quote(DRILL_PAGE, f"as many passes, states {stated['default, noisy view']:.1f} %")
    ours, theirs = (numbers(kicks.kept[kicks.chosen_by == name], ".0f", 100) for name in ("default", TEAM))
    yield Quote(README, f"it completes {ours[0]} % of its passes against the team helios-base and {ours[1]} % against")
    yield Quote(README, f"own kicks complete {theirs[0]} and {theirs[1]} %")
