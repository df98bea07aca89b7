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
_WORLD = "paper's world, logged scenes"
_BUDGETS = [0, 5, 10, 15, 25, 35, 50]  # ms on the paper's scale


def passages() -> Iterator[Passage]:
    curves = stored("curves").pivot_table("efficiency", ["experiment", "planner"], "paper_ms", sort=False)
    yield _table("curves", curves[_BUDGETS].apply(numbers, form=".0f").rename(columns="{:g} ms".format))
    world, judge, repaired = (
        curves.loc[name, WITH] for name in (_WORLD, "our judge, paper's planner", "our judge, repaired planner")
    )
    held = stored("claims").set_index("experiment").finding[_WORLD] == "holds"
    yield Quote(README, f"{held.sum()} of its {len(held)} claims hold")
    yield Quote(README, f"rises from {world[5]:.0f} to {world[50]:.0f} % between the paper's shortest and longest")
    yield Quote(README, f"simulator it ends at {judge[50]:.0f} %, and an unplanned kick")
    yield Quote(README, f"at the nearest team-mate gets {judge[0]:.0f} %")
    yield Quote(README, f"repaired, it rises to {repaired[50]:.0f} %")
    yield _table("claims", claims_side_by_side(stored("claims")))
    yield _table("ladder", readable_ladder(stored("ladder")))
    yield _table("scores", readable_scores(stored("scores")))

    kicks = stored("kicks")
    yield Quote(PAGE, f"once in each of {kicks.attempts.max()} scenes")
    yield Table(
        PAGE,
        "kicks",
        {
            "kick": kicks.chosen_by,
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


def _table(name: str, text: pd.DataFrame) -> Table:
    return Table(PAGE, name, text.reset_index().to_dict("list"))
