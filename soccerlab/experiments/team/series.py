"""Does a method win matches? The series that soccerlab's own team has played, and one of its decisions."""

import pandas as pd

from soccerlab.experiments.results import FOLDER, read_result
from soccerlab.intervals import series_difference
from soccerlab.trials import Series
from soccerlab.trials.server.series import details_of
from soccerlab.trials.server.summaries import fallbacks, read_summary

SERIES_FILE = "team/results/series.csv"
SAMPLE_DECISIONS, SAMPLE_TRUTH = FOLDER / "team/results/decisions.npz", FOLDER / "team/results/truth.json"


def stored_series() -> pd.DataFrame:
    """A row for each match of the reported series: the columns of `Series.matches`, and those of `with_answers`."""
    return read_result(SERIES_FILE)


def with_answers(matches: pd.DataFrame) -> pd.DataFrame:
    """`Series.matches` of our own team, with its number of `answers`, its `fallbacks` to the host, and `p99_ms`."""
    rows = []
    for details in map(details_of, matches.log):
        summary = next(filter(None, map(read_summary, sorted(details.iterdir()))))
        rows.append((sum(summary["answers"].values()), fallbacks(summary), summary["p99_ms"]))
    return matches.join(pd.DataFrame(rows, matches.index, ["answers", "fallbacks", "p99_ms"]))


def series_table(matches: pd.DataFrame | None = None, against: str | None = None) -> pd.DataFrame:
    """A row for each team and opponent: results, goals a match, and the goal difference with its 95 % interval.

    With `against`, the name of one of the teams, `lead` is each row's goal difference less that team's, with the 98 %
    interval that `compare` gives for it.
    """
    matches = stored_series() if matches is None else matches
    if against is not None and against not in set(matches.team):
        raise ValueError(f"there is no team {against!r}; choose from {', '.join(matches.team.unique())}")
    leads, rows = matches.goals - matches.conceded, []
    for (team, opponent), own in matches.groupby(["team", "opponent"], sort=False):
        row = Series(own).summary()
        other = (matches.team == against) & (matches.opponent == opponent)
        if other.any() and team != against:
            row |= series_difference(leads[own.index], leads[other]).columns("lead")
        rows.append(row)
    return pd.DataFrame(rows)


def sample_decision() -> pd.Series:
    """One pass of a live player: a row of `team.load_decisions`, and `truth`, the scene as the server logged it."""
    from soccerlab.team import load_decisions
    from soccerlab.world.scene_file import load_scene

    truth = load_scene(SAMPLE_TRUTH)
    return pd.Series({**load_decisions(SAMPLE_DECISIONS, truth.physics).iloc[0], "truth": truth})
