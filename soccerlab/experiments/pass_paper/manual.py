"""What the manual says of the study `pass-paper`."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from soccerlab.experiments.efficiency import WITH
from soccerlab.experiments.manual import README, Passage, Quote, Table, figures, numbers
from soccerlab.experiments.pass_paper.claims import claims_side_by_side
from soccerlab.experiments.pass_paper.ladder import readable_ladder
from soccerlab.experiments.planner_scores import readable_scores
from soccerlab.experiments.results import stored_result
from soccerlab.intervals import Estimate

PAGE = "docs/pass-paper.md"
stored = partial(stored_result, "pass-paper")
_BUDGETS = [0, 5, 10, 15, 25, 35, 50]  # ms on the paper's scale


def passages() -> Iterator[Passage]:
    curves = stored("curves").pivot_table("efficiency", ["experiment", "planner"], "paper_ms", sort=False)
    yield _table("curves", curves[_BUDGETS].apply(numbers, form=".0f").rename(columns="{:g} ms".format))
    world, judge, repaired = (
        curves.loc[name, WITH]
        for name in ("paper's world, logged scenes", "our judge, paper's planner", "our judge, repaired planner")
    )
    yield Quote(
        README,
        f"rises from {world[5]:.0f} to {world[50]:.0f} %. In our built-in simulator it ends at {judge[50]:.0f} %",
    )
    yield Quote(README, f"against {judge[0]:.0f} % with no time at all")
    yield Quote(README, f"repaired, it rises to {repaired[50]:.0f} %")
    yield _table("claims", claims_side_by_side(stored("claims")))
    yield _table("ladder", readable_ladder(stored("ladder")))
    yield _table("scores", readable_scores(stored("scores")))

    kicks = stored("kicks")
    yield Table(
        PAGE,
        "kicks",
        {
            "kick": kicks.chosen_by,
            "scenes": kicks.attempts,
            "kept, %": figures(kicks, "kept", ".1f", 100),
            "gain, m": figures(kicks, "gain", ".1f"),
            'lead over "stopped at once", points': figures(kicks, "extra_kept", "+.1f", 100),
        },
    )
    _, early, late = (
        Estimate(row.points, row.low, row.high).text("+.1f", "points") for row in stored("server_claims").itertuples()
    )
    yield Quote(PAGE, f"assessment leads by {early} at 5 ms, and by {late} at 50 ms")

    readings = stored("readings")
    readings["column"] = readings.experiment + readings.paper_ms.map(", {:g} ms".format)
    spread = readings.pivot_table("efficiency", "planner", "column", sort=False).rename_axis("reading")
    yield _table("readings", spread.apply(numbers, form=".0f"))

    paper, repaired = (own for _, own in stored("weights").groupby("planner"))
    yield Table(
        PAGE,
        "weights",
        {
            "Group": "`" + paper.group + "`",
            "Criterion": "`" + paper.criterion + "`",
            "Better": paper.better,
            "Paper": numbers(paper.weight, ".2f"),
            "Repaired": numbers(repaired.weight, ".2f"),
        },
    )


def _table(name: str, text: pd.DataFrame) -> Table:
    return Table(PAGE, name, text.reset_index().to_dict("list"))
