"""The two measures of the report's findings. Each takes the tallies of some matches, so it needs no new ones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.analysis.findings import Comparison, Finding, find, leading
from soccerlab.analysis.habits import HABITS
from soccerlab.analysis.norms import Norms, shipped_norms
from soccerlab.analysis.tallies import GROUPS, Squad
from soccerlab.experiments.report.corpus_norms import Sides
from soccerlab.experiments.report.flaws import Flaw
from soccerlab.intervals import wilson_interval

MATCHES = 6  # behind one report
_NO_FINDING: Any = (None, None, np.nan, False)
FIRST = 2  # weaknesses, among which a flaw must be


def findings_of(matches: Sequence[Sides], norms: Norms | None = None) -> list[Finding]:
    return find([own for own, _ in matches], [other for _, other in matches], norms)


def names(finding: Finding, flaw: Flaw) -> bool:
    """What the finding lists as its symptoms does not count, and one about other players as well does not."""
    direction = 1 if finding.value > finding.typical else -1
    about_them = not flaw.shirts or (bool(finding.shirts) and set(finding.shirts) <= set(flaw.shirts))
    return not finding.strength and flaw.habits.get(finding.habit) == direction and about_them


def planted_row(flaw: Flaw, flawed: Sequence[Sides], sound: Sequence[Sides]) -> dict[str, Any]:
    """Where the report ranks a flaw, and whether a report on any six of the matches without it names it too."""
    weaknesses = [each for each in findings_of(flawed) if not each.strength]
    rank, named = next(((rank, each) for rank, each in enumerate(weaknesses, 1) if names(each, flaw)), (0, None))
    reports = (findings_of(sound[start : start + MATCHES]) for start in range(0, len(sound), MATCHES))
    without = any(names(each, flaw) for report in reports for each in report)
    return {
        "flaw": flaw.about,
        "matches": len(flawed),
        "rank": rank,
        "named_without": without,
        "found": 0 < rank <= FIRST and not without,
        "stated_cost": -named.goals if named else np.nan,
        "finding": weaknesses[0].headline() if weaknesses else "",
    }


def repeating_table(pairings: Mapping[tuple[str, str], Sequence[Sides]], norms: Norms | None = None) -> pd.DataFrame:
    """For each pairing with twelve matches, the findings on the page for either six, and whether they hold.

    A report without a finding has an empty row.
    """
    rows = [
        (team, opponent, report, *cells)
        for (team, opponent), matches in pairings.items()
        if len(matches) >= 2 * MATCHES
        for report, (first, other) in enumerate(_both_ways(matches))
        for cells in list(_held(first, other, norms or shipped_norms())) or [_NO_FINDING]
    ]
    return pd.DataFrame(rows, columns=["team", "opponent", "report", "habit", "group", "goals", "held"])


def repeating_summary(table: pd.DataFrame) -> pd.DataFrame:
    reports = table.groupby(["team", "opponent", "report"]).habit.count()
    findings = int(reports.sum())
    counts = {"reports": len(reports), "findings": findings, "fewest": int(reports.min())}
    return pd.DataFrame([counts | wilson_interval(int(table.held.sum()), findings).columns("share")])


def _both_ways(matches: Sequence[Sides]) -> tuple[tuple[Sequence[Sides], Sequence[Sides]], ...]:
    first, second = matches[:MATCHES], matches[MATCHES : 2 * MATCHES]
    return (first, second), (second, first)


def _held(first: Sequence[Sides], other: Sequence[Sides], norms: Norms) -> Iterator[tuple[str, str, float, bool]]:
    """A finding holds if its difference has the same sign in the other matches, and at least half the size."""
    found = findings_of(first, norms)
    again = Comparison(Squad.of([own for own, _ in other]), Squad.of([them for _, them in other]), norms)
    for finding in (*leading(found, strengths=False), *leading(found, strengths=True)):
        cell = list(HABITS).index(finding.habit), list(GROUPS).index(finding.group)
        reference = finding.typical if finding.against == "corpus" else again.opponents[0][cell]
        share = (again.values[cell] - reference) / (finding.value - finding.reference)
        yield finding.habit, finding.group, finding.goals, bool(share >= 0.5)
