"""What the manual says of the study `sppm`."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from soccerlab.experiments.manual import README, Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result
from soccerlab.experiments.sppm.evaluation import NAME, Evaluation, stored_evaluation
from soccerlab.experiments.sppm.in_a_team import ALONE, FUSED, TRUE_STATE
from soccerlab.experiments.sppm.similarity import OPPOSITE, PAPER
from soccerlab.experiments.sppm_plays import SUCCESSES
from soccerlab.intervals import Estimate

PAGE = "docs/sppm.md"
stored = partial(stored_result, "sppm")
_BASELINES = {"Stay": "stay", "Roll": "roll", "Markov": "Markov"}


def passages() -> Iterator[Passage]:
    results = stored_evaluation()
    yield from _by_the_papers_measure(results)
    yield _frame_by_frame(results)
    yield from _similarity()
    yield from _zones()
    yield from _settings()


def _by_the_papers_measure(results: Evaluation) -> Iterator[Passage]:
    table = results.readings
    own, leads = table[table.forecaster == NAME], results.leads.set_index(["baseline", "group", "score"])
    over_markov = (leads.loc["Markov", row.group, SUCCESSES[row.reading]] for row in own.itertuples())
    yield Table(
        PAGE,
        "plays",
        {
            "Reading": own.reading.str.capitalize(),
            "Group": own.group,
            "Plays": own.plays,
            "Zones named": numbers(own.zones, ".2g"),
            NAME: figures(own, "success", ".1f", 100, "%"),
            **{
                title: numbers(table.success[table.forecaster == name], ".1f", 100, "%")
                for title, name in _BASELINES.items()
            },
            "SPPM minus Markov, points": [
                Estimate(row.lead, row.low, row.high).scaled(100).text("+.1f") for row in over_markov
            ],
        },
    )
    success = 100 * results.nearest.set_index(["forecaster", "group"]).success
    yield Quote(README, f"In {success[NAME, 'PA']:.0f} % of those teams' attacks")
    yield Quote(README, f"gets {success['Markov', 'PA']:.0f} % with as many zones")
    yield Quote(README, f"SPPM gets {success[NAME, 'NPA']:.0f} % with a new team, and {success[NAME, 'OT']:.0f} % on")


def _frame_by_frame(results: Evaluation) -> Table:
    searches = results.searches.query("at == 'scored frames'")
    return Table(
        PAGE,
        "frames",
        {
            "Group": searches.group,
            "Median patterns found": numbers(searches.candidates, "g"),
            "Search tried the neighbours": numbers(searches.fell_back, ".1f", 100, "%"),
            "Found nothing": numbers(searches.nothing, ".1f", 100, "%"),
        },
    )


def _similarity() -> Iterator[Passage]:
    table = stored("similarity").set_index(["similarity", "k"])
    yield Quote(PAGE, f"gives the same maps in {100 * table.same_maps[OPPOSITE, 50]:.0f} % of the PA frames")
    change = Estimate.of(table.loc[OPPOSITE, 3], "success_lead", 100).text("+.1f", "points")
    yield Quote(PAGE, f"it succeeds in {100 * table.success[PAPER, 3]:.0f} % of plays to the likeliest zone")
    yield Quote(PAGE, f"its opposite changes that by {change}")


def _zones() -> Iterator[Passage]:
    zones = stored("zones").set_index("zones")
    own, fewer = zones[zones.own].iloc[0], zones.loc[24]
    yield Quote(PAGE, f"the error is {own.nearest_error:.1f} m to the nearest zone and {own.error:.1f} m to the")
    nearest, likeliest = (
        Estimate.of(fewer, name).text("+.1f", "m") for name in ("nearest_error_change", "error_change")
    )
    yield Quote(
        PAGE, f"24 change the error by {nearest} to the nearest zone, partly by naming more zones, and by {likeliest}"
    )


def _settings() -> Iterator[Passage]:
    choice = stored("choice_of_k").set_index("k")
    chosen, success, nearest = choice[choice.chosen].iloc[0], 100 * choice.success, 100 * choice.nearest_success
    yield Quote(PAGE, f"matches give {chosen.plays:,} patterns")
    yield Quote(PAGE, f"k = 10, 50 and 100 succeed in {_listed(success[[10, 50, 100]], '.1f')} % of plays")
    yield Quote(PAGE, f"on the training matches: {nearest[chosen.name]:.0f} % against {success[chosen.name]:.0f} %")

    varied = {name: own[["success", "no_answer"]] * 100 for name, own in stored("sensitivity").groupby("setting")}
    matches, vision = varied["matches"], stored("vision").set_index("view")
    seen, fused, retention = 100 * vision.success, vision.loc[FUSED], stored("retention")
    retained, last = retention.iloc[-1], retention.iloc[-2]
    gain = Estimate(retained.lead, retained.low, retained.high).scaled(100).text("+.1f", "points")
    learned, silent = _listed(matches.success), _listed(matches.no_answer, ".1f")
    alpha, alpha_of_few = (_listed(varied[name].success) for name in ("alpha", "alpha at k = 3"))
    errors = f"The ball is {fused.ball_error:.1f} m off and an attacker {fused.attacker_error:.1f} m"
    changes = {
        "1, 5 or 22 matches learned (PA)": f"{learned} %. The search finds nothing at {silent} % of frames.",
        "k = 1, 10 or 50 (PA)": f"{_listed(varied['k'].success)} %",
        "The ball's weight α = 0 or 1.5 (PA)": f"{alpha} %. At k = 3 it is {alpha_of_few} %.",
        "The team's fused reports in place of the true state (PA and NPA)": (
            f"{seen[FUSED]:.1f} against {seen[TRUE_STATE]:.1f} %. {errors}, which is little in zones of 10 m."
        ),
        "The goalkeeper's own eyes alone (PA and NPA)": f"{seen[ALONE]:.1f} %",
        "Retaining each play as it ends (PA, then NPA)": (
            f"{gain}, and {100 * last.lead:+.1f} in the third match with WEBase"
        ),
    }
    yield Table(PAGE, "settings", {"Change": changes, "Success to the likeliest zone": changes.values()})


def _listed(column: pd.Series, form: str = ".0f") -> str:
    *others, last = numbers(column, form)
    return f"{', '.join(others)} and {last}"
