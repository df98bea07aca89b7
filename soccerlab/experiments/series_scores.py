"""Does a method win matches?"""

import pandas as pd

from soccerlab.experiments.results import stored_result
from soccerlab.intervals import series_difference
from soccerlab.trials import Series


def series_table(matches: pd.DataFrame | None = None, against: str | None = None) -> pd.DataFrame:
    """A row for each team and opponent: results, goals a match, and the goal difference with its 95 % interval.

    The matches are rows of `Series.matches`; by default, those of the study `team`.
    With `against`, the name of one of the teams, `lead` is each row's goal difference less that team's, with the 98 %
    interval that `compare` gives for it.
    """
    matches = stored_result("team", "matches") if matches is None else matches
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
