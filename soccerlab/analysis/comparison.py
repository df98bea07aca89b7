"""Did a change help? A team's statistics in two sets of matches, tested all at once."""

import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from soccerlab.analysis.catalogue import STATISTICS, written
from soccerlab.analysis.selection import require_teams, team_names
from soccerlab.analysis.stats import team_stats
from soccerlab.logs import LogWarning, MatchSources
from soccerlab.world.numeric import Floats

# How often anything may be called changed when nothing has. The promise is 5 %; counts are not quite normal.
FALSE_ALARMS = 0.04
POWER = 0.8  # how often `more_matches` would show a real difference of the size seen
MAIN = "goal_difference"  # It is the question, so it has half of the false alarms to itself.
SMALL_LEAD = 0.25  # goals a match; a lead below it is not worth planning a series for
_UNLIKE_LENGTHS = 0.1
_ROUNDING = 1e-9


def compare(
    before: MatchSources | pd.DataFrame, after: MatchSources | pd.DataFrame, team: str | Iterable[str]
) -> pd.DataFrame:
    """A team's statistics in two sets of matches, or in two tables of `team_stats`: a row each, the clearest first.

    label, unit                     what the statistic is; a share, whose unit is "%", runs from 0 to 1
    before, after, difference       the means over matches, and after minus before
    low, high                       the difference's interval. With 95 % confidence, those of all rows hold at once.
    changed                         the interval leaves out 0
    clarity                         the difference over half the interval's width, so beyond 1 or -1 for a change
    more_matches                    for an unclear row: how many more, in both sets together, would show a real
                                    difference of this size four times in five
    matches_before, matches_after   that have this statistic; fewer than two give no interval
    sd_before, sd_after             its standard deviation between matches

    Give several names for a team that has played under several, or that was renamed with the change.
    """
    names = team_names(team)
    tables = {"before": _stats(before, "before"), "after": _stats(after, "after")}
    require_teams(names, pd.concat([table.team for table in tables.values()]))
    own = {name: _own_rows(table, names, name) for name, table in tables.items()}
    _warn_of_unlike_sets(own["before"], own["after"], names)
    shared = [name for name in STATISTICS if all(name in table for table in own.values())]
    # Where the team met itself, its two sides are one observation.
    first, second = (
        table.groupby(["fingerprint", "pairing"], sort=False)[shared].mean().to_numpy(float) for table in own.values()
    )
    table = pd.DataFrame(_differences(first, second, np.array(shared) == MAIN), pd.Index(shared, name="statistic"))
    table.insert(0, "label", [STATISTICS[name].label for name in shared])
    table.insert(1, "unit", [STATISTICS[name].unit for name in shared])
    return table.sort_values("clarity", key=np.abs, ascending=False, kind="stable")


def verdict(comparison: pd.DataFrame) -> str:
    """What `compare` found about the goal difference, in words."""
    if not isinstance(comparison, pd.DataFrame) or MAIN not in comparison.index:
        raise ValueError(f"a verdict needs the table that compare gives, with its row {MAIN!r}")
    row = comparison.loc[MAIN]
    went = f"The goal difference went from {row.before:+.2f} to {row.after:+.2f} a match"
    if np.isnan(row.low):
        return f"{went}, but it takes at least two matches in each set to tell a change from chance."
    went += f", by {row.difference:+.2f} ({row.low:+.2f} to {row.high:+.2f})"
    if row.changed:
        return f"{went}: the team is {'better' if row.difference > 0 else 'worse'}."
    if abs(row.difference) >= SMALL_LEAD:
        return (
            f"{went}: that may be chance. To show a real change of this size, "
            f"play about {row.more_matches:,.0f} more matches, so that both sets are equally large."
        )
    counts = np.array([row.matches_before, row.matches_after])
    variance = np.array(max(row.sd_before**2 + row.sd_after**2, 1 / 6))
    more = _more_matches(np.array(SMALL_LEAD), variance, np.array(FALSE_ALARMS / 2), counts)
    return f"{went}: no sign of a change. One of {SMALL_LEAD} goals would take about {more:,.0f} more matches to show."


def readable(comparison: pd.DataFrame) -> pd.DataFrame:
    """Rows of `compare` as text with units, under their labels."""
    cells = {
        name: [written(value, unit, sign) for value, unit in zip(comparison[name], comparison.unit, strict=True)]
        for name, sign in {"before": "", "after": "", "difference": "+", "low": "+", "high": "+"}.items()
    }
    cells["changed"] = ["yes" if changed else "" for changed in comparison.changed]
    return pd.DataFrame(cells, pd.Index(comparison.label, name="statistic"))


def _stats(given: MatchSources | pd.DataFrame, name: str) -> pd.DataFrame:
    if not isinstance(given, pd.DataFrame):
        return team_stats(given)
    for column in ("fingerprint", "side", "team", "opponent", "cycles", MAIN):
        if column not in given:
            raise ValueError(f"{name}: this is no table of team_stats: it lacks the column {column!r}")
    for column in ("team", "opponent"):
        for cell in given[column]:
            if not isinstance(cell, str):  # pandas reads the server's name for no team, "null", as NaN.
                raise ValueError(
                    f"{name}: the column {column!r} holds {cell!r}, which is no name; read a CSV file with "
                    "keep_default_na=False, na_values='' and dtype={'team': str, 'opponent': str}"
                )
    numbers = {}
    for column in given.columns.intersection(["cycles", *STATISTICS]):
        try:
            numbers[column] = pd.to_numeric(given[column])
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name}: the column {column!r} must hold numbers: {error}") from None
    return given.assign(**numbers)


def _own_rows(table: pd.DataFrame, names: tuple[str, ...], name: str) -> pd.DataFrame:
    own = table[table.team.isin(names)].drop_duplicates(["fingerprint", "side", "team", "opponent"])
    if own.empty:
        require_teams(names, table.team, f"the logs {name} the change")
    return own.assign(pairing=[frozenset(teams) for teams in zip(own.team, own.opponent, strict=True)])


def _warn_of_unlike_sets(before: pd.DataFrame, after: pd.DataFrame, names: tuple[str, ...]) -> None:
    notes = []
    if both := set(before.fingerprint) & set(after.fingerprint):
        notes.append(f"{len(both)} match(es) are in both sets, which hides a change")
    if lone := (set(before.opponent) ^ set(after.opponent)) - set(names):
        notes.append(f"only one set has matches against {min(lone)!r}, so a difference may be the opponents'")
    lengths = before.cycles.mean(), after.cycles.mean()
    if np.ptp(lengths) > _UNLIKE_LENGTHS * max(lengths):
        notes.append("the matches last {:,.0f} cycles before and {:,.0f} after, so all counts differ".format(*lengths))
    for note in notes:
        warnings.warn(note, LogWarning, stacklevel=3)


def _differences(first: Floats, second: Floats, is_main: np.ndarray) -> dict[str, np.ndarray]:
    """Student intervals for (matches, statistics), each with its share of the false alarms (Bonferroni)."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Too few matches give NaN.
        counts = np.array([np.isfinite(each).sum(axis=0) for each in (first, second)])
        means = np.array([np.nanmean(each, axis=0) for each in (first, second)])
        spreads = np.array([np.nanstd(each, axis=0, ddof=1) for each in (first, second)])
        # A few matches may agree exactly in a count by chance. Its step still leaves the variance of rounding.
        gaps = np.diff(np.sort(np.vstack([first, second]), axis=0), axis=0)
        steps = np.min(gaps, axis=0, where=gaps > _ROUNDING, initial=np.inf)
        variances = spreads**2 + np.where(np.isfinite(steps), np.minimum(steps, 1.0), 0.0) ** 2 / 12
        # Welch's error is too small when the smaller set happens to lack a rare event, and the pooled one is not.
        welch = (variances / counts).sum(axis=0)
        pooled = ((counts - 1) * variances).sum(axis=0) / (counts - 1).sum(axis=0) * (1 / counts).sum(axis=0)
        freedom = np.where(welch > 0, welch**2 / ((variances / counts) ** 2 / (counts - 1)).sum(axis=0), 1.0)
        # So far out in the tail, Welch's few degrees of freedom would hide even a gross change in a few matches.
        freedom = np.where(is_main, freedom, (counts - 1).sum(axis=0))
        others = max(int(np.count_nonzero(~is_main & (welch > 0))), 1)
        alarms = FALSE_ALARMS / 2 / np.where(is_main, 1, others)
        margin = stdtrit(freedom, 1 - alarms / 2) * np.sqrt(np.maximum(welch, pooled))
        difference = means[1] - means[0]
        difference[np.abs(difference) < _ROUNDING] = 0.0
        changed = np.abs(difference) > margin
        return {
            "before": means[0],
            "after": means[1],
            "difference": difference,
            "low": difference - margin,
            "high": difference + margin,
            "changed": changed,
            "clarity": difference / np.maximum(margin, _ROUNDING),
            "more_matches": np.where(changed, 0.0, _more_matches(difference, variances.sum(axis=0), alarms, counts)),
            "matches_before": counts[0],
            "matches_after": counts[1],
            "sd_before": spreads[0],
            "sd_after": spreads[1],
        }


def _more_matches(difference: Floats, variance: Floats, alarms: Floats, counts: np.ndarray) -> Floats:
    """`variance` is the sum of both sets'. A difference of 0 can never be shown, and gives NaN."""
    noise = variance / np.where(difference == 0, np.nan, difference) ** 2
    each = np.maximum(counts.max(axis=0), 2).astype(float)
    for _ in range(20):  # The degrees of freedom depend on the answer. Damped, it settles.
        freedom = 2 * each - 2
        each = np.maximum(np.sqrt(each * noise) * (stdtrit(freedom, 1 - alarms / 2) + stdtrit(freedom, POWER)), 2.0)
    return np.maximum(np.maximum(np.ceil(each) - counts, 0).sum(axis=0), 1.0)
