"""What the manual says of the study `judge`."""

from collections.abc import Iterator
from functools import partial

from soccerlab.experiments.manual import Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result

PAGE = "docs/judge.md"
stored = partial(stored_result, "judge")
_KICKS = {"all": "All", "team": "The teams' own", "random": "Random"}
_PLANNERS = {"default": "Default", "paper": "The paper's"}


def passages() -> Iterator[Passage]:
    scores = stored("agreement").set_index("chosen_by").loc[list(_KICKS)]
    yield Table(
        PAGE,
        "agreement",
        {
            "Kicks": _KICKS.values(),
            "Trials": numbers(scores.trials, ","),
            "Kept, real": numbers(scores.kept, ".3f"),
            "Kept, judge": numbers(scores.judge_kept, ".3f"),
            "AUC (95 %)": figures(scores, "auc", ".3f"),
            "Brier": numbers(scores.brier, ".3f"),
            "Brier of a constant": numbers(scores.constant_brier, ".3f"),
            "Calibration error": numbers(scores.calibration_error, ".3f"),
        },
    )
    plans = stored("tallies")
    yield Table(
        PAGE,
        "tallies",
        {
            "Planner": plans.planner.map(_PLANNERS),
            "Plans": numbers(plans.plans, ","),
            "Mean stated": numbers(plans.stated, ".3f"),
            "Mean tally": numbers(plans.tally, ".3f"),
            "Over 30 points apart, % (95 %)": figures(plans, "far_apart", ".1f", 100),
        },
    )
    for name, count in stored("trials").groupby("set").trials.sum().items():
        yield Quote("docs/drill.md", f"| `{name}` | {count:,} |")
