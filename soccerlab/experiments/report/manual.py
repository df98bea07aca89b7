"""What the manual says of the study `report`."""

from collections.abc import Iterable, Iterator
from functools import partial

from soccerlab.experiments.manual import Passage, Quote, Table, figures, numbers
from soccerlab.experiments.results import stored_result

PAGE = "docs/analysis.md"
stored = partial(stored_result, "report")
_MATCHES = {"corpus": "The corpus's pairings with twelve matches", "host": "The host against helios-base"}


def passages() -> Iterator[Passage]:
    pairings, repeating = stored("pairings"), stored("repeating")
    teams, matches = pairings.team.nunique(), pairings.sides.sum() // 2
    yield Quote(PAGE, f"sums up {matches} matches of {teams} teams, in {len(pairings)} pairings")
    yield Table(
        PAGE,
        "repeating",
        {
            "Matches": repeating.matches.map(_MATCHES),
            "Reports": repeating.reports,
            "Findings": repeating.findings,
            "Fewest in a report": repeating.fewest,
            "Hold in six other matches": figures(repeating, "share", ".0f", 100, "%"),
        },
    )
    yield Table(PAGE, "flaws", _flaw_columns())


def _flaw_columns() -> dict[str, Iterable[object]]:
    flaws = stored("flaws")
    return {
        "Flaw": flaws.flaw,
        "Found": flaws.found.map({True: "yes", False: "no"}),
        "Its rank among the weaknesses": [rank or "not named" for rank in flaws["rank"]],
        "Goals a match, by the report": numbers(flaws.stated_cost, ".2f"),
        "By the scores": figures(flaws, "cost", ".1f"),
    }
