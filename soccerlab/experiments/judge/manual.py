"""What the manual says of the study `judge`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from soccerlab.experiments.manual import Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result

PAGE, ATTACKS_PAGE = "docs/judge.md", "docs/attacks.md"
stored = partial(stored_result, "judge")
_KICKS = {"all": "All", "team": "The teams' own", "random": "Random"}
_MOVERS = {
    "standing": "Standing still",
    "shipped": "The host, with helios-base's formation for both teams",
    "own": "The host, with each team's formation from the training matches",
}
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
    yield from _attack_passages()
    for name, count in stored("trials").groupby("set").trials.sum().items():
        yield Quote("docs/judge.md", f"| `{name}` | {count:,} |")


def _attack_passages() -> Iterator[Passage]:
    moved = stored("movement")
    columns = {"Players": moved.players.map(_MOVERS), "Distance, m (95 %)": figures(moved, "error", ".2f")}
    yield Table(ATTACKS_PAGE, "movement", columns)

    server = stored("server_pairs").sort_values("goal_rate", kind="stable")
    judge = server[["attack", "defence"]].merge(stored("pairs"))
    yield Table(
        ATTACKS_PAGE,
        "pairs",
        {
            **{name.capitalize(): "`" + server[name] + "`" for name in ("attack", "defence")},
            "Goals in the judge, % (95 %)": figures(judge, "goal_rate", ".0f", 100),
            "Goals on the server, % (95 %)": figures(server, "goal_rate", ".0f", 100),
            "Value in the judge": numbers(judge.value, ".2f"),
            "Value on the server": numbers(server.value, ".2f"),
        },
    )
    ranks = {name: spearmanr(judge[name], server[name]).statistic for name in ("goal_rate", "value")}
    gap = 100 * np.mean(judge.goal_rate.to_numpy() - server.goal_rate.to_numpy())
    yield Quote(
        ATTACKS_PAGE, f"a rank correlation of {ranks['goal_rate']:.2f}, and the values one of {ranks['value']:.2f}"
    )
    yield Quote(ATTACKS_PAGE, f"differs from the server's by {gap:+.1f} points")

    arms = pd.concat(
        [stored("transfer").assign(world="The judge"), stored("server_transfer").assign(world="The server")]
    )
    changes = zip(arms.defence, figures(arms, "change", "+.1f", 100), strict=True)
    yield Table(
        ATTACKS_PAGE,
        "transfer",
        {
            "Played in": arms.world,
            "Defence": arms.defence.map({"host": "The host", "press": "The host with `Press`"}),
            "Attacks": numbers(arms.attacks, ","),
            "Goals, % (95 %)": figures(arms, "goal_rate", ".1f", 100),
            "Change, points (95 %)": [change if name == "press" else "" for name, change in changes],
        },
    )
