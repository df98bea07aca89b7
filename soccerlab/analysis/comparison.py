"""Did a change help? A team's statistics in two sets of matches, tested all at once.

The standard error is the larger of Welch's and the pooled one. The degrees of freedom are Welch's for the goal
difference, and pooled for the rest. Each variance includes that of rounding to the statistic's step, so that a few
matches which agree exactly do not look certain. An opponent met m and n times weighs mn / (m + n) in both sets.
Where the team met itself, the mean of its two sides counts as one match.
"""

import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from soccerlab.analysis.catalogue import STATISTICS, TOTALS, written
from soccerlab.analysis.selection import counted, require_teams, team_names
from soccerlab.analysis.stats import team_stats
from soccerlab.intervals import ROUNDING, SERIES_ALARMS, Estimate, TwoSets, rounding_variance
from soccerlab.logs import LogWarning, MatchSources
from soccerlab.models import Models
from soccerlab.world.numeric import Bools, Floats, Ints

# How often any statistic but the main one may be called changed when nothing has. With the main one's SERIES_ALARMS
# that makes 4 %. The promise is 5 %; counts are not quite normal.
OTHER_ALARMS = 0.02
POWER = 0.8  # how often `more_matches` would show a real difference of the size seen
MAIN = "goal_difference"  # It is the question, so it has false alarms of its own.
SMALL_LEAD = 0.25  # goals a match; a lead below it is not worth planning a series for
_UNLIKE = 0.1  # the share by which two sets may differ in length, or in how often they meet an opponent
_SETS = ("before", "after")
_TRUTHS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


def compare(
    before: MatchSources | pd.DataFrame,
    after: MatchSources | pd.DataFrame,
    team: str | Iterable[str],
    *,
    models: object = None,
) -> pd.DataFrame:
    """A team's statistics in two sets of matches, or in two tables of `team_stats`: a row each, the clearest first.

    label, unit                     what the statistic is; a share, whose unit is "%", runs from 0 to 1
    before, after, difference       the means over matches, and after minus before
    low, high                       the difference's interval. With 95 % confidence, those of all rows hold at once.
    changed                         the interval leaves out 0
    clarity                         the difference over half the interval's width, so beyond 1 or -1 for a change
    more_matches                    for an unclear row: how many more, in both sets together, would show a real
                                    difference of this size four times in five
    more_before, more_after         how many of those each set needs
    matches_before, matches_after   that have this statistic; fewer than two give no interval
    sd_before, sd_after             its standard deviation between matches

    Each opponent weighs the same in both sets, so one that only one set met does not count. Nor do incomplete
    matches beside whole ones. Sets with no opponent in common give no interval, and sets of unlike lengths none for
    the sums over a match.

    Give several names for a team that has played under several, or that was renamed with the change.

    `models` are your own, or their files, to use in place of the shipped ones.

    >>> from soccerlab.experiments.team import stored_versions
    >>> before, after, team, *_ = stored_versions()
    >>> compare(before, after, team).label["conceded"]
    'Goals conceded'
    """
    names, own = team_names(team), Models.of(models)
    tables = {"before": _stats(before, "before", own), "after": _stats(after, "after", own)}
    require_teams(names, pd.concat([table.team for table in tables.values()]))
    before, after = _comparable(*(_own_rows(table, names, name) for name, table in tables.items()))
    shared = [name for name in STATISTICS if name in before and name in after]
    # Where the team met itself, its two sides are one observation.
    first, second = (
        rows.groupby(["fingerprint", "pairing", "stratum"], sort=False)[shared].mean() for rows in (before, after)
    )
    strata = first.index.append(second.index).get_level_values("stratum")
    is_main = np.array(shared) == MAIN
    sets = TwoSets.of(first.to_numpy(float), second.to_numpy(float), whole=is_main, strata=strata)
    if _differ_in_length(before, after):
        sets.sizes[:, np.isin(shared, list(TOTALS))] = np.nan
    table = pd.DataFrame(_differences(sets, is_main), pd.Index(shared, name="statistic"))
    table.insert(0, "label", [STATISTICS[name].label for name in shared])
    table.insert(1, "unit", [STATISTICS[name].unit for name in shared])
    return table.sort_values("clarity", key=np.abs, ascending=False, kind="stable")


def verdict(comparison: pd.DataFrame) -> str:
    """What a `comparison`, from `compare`, says of the goal difference, in words."""
    if not isinstance(comparison, pd.DataFrame) or MAIN not in comparison.index:
        raise ValueError(f"a verdict needs the table that compare gives, with its row {MAIN!r}")
    row = comparison.loc[MAIN]
    went = f"The goal difference went from {row.before:+.2f} to {row.after:+.2f} a match"
    counts = np.array([row.matches_before, row.matches_after])
    if counts.min() < 2:
        return f"{went}, but it takes at least two matches in each set to tell a change from luck."
    if np.isnan(row.low):
        return f"{went}, but that says nothing of the team: the sets differ in their opponents or in length."
    went += f", by {Estimate(row.difference, row.low, row.high).text('+.2f')}"
    if row.changed:
        return f"{went}: the team is {'better' if row.difference > 0 else 'worse'}."
    unclear = abs(row.difference) >= SMALL_LEAD
    variance = np.array(row.sd_before**2 + row.sd_after**2 + 2 * rounding_variance(1.0))
    more = _more_matches(np.array(max(abs(row.difference), SMALL_LEAD)), variance, np.array(SERIES_ALARMS), counts)
    matches = f"about {more.sum():,.0f} more matches: {more[0]:,.0f} as before the change, {more[1]:,.0f} as after it"
    if unclear:
        return f"{went}: that may be luck. To show a real change of this size, play {matches}."
    return f"{went}: no sign of a change. To show one of {SMALL_LEAD} goals would take {matches}."


def readable(comparison: pd.DataFrame) -> pd.DataFrame:
    """The rows of a `comparison`, from `compare`, as text with units, under their labels."""
    cells = {
        name: [written(value, unit, sign) for value, unit in zip(comparison[name], comparison.unit, strict=True)]
        for name, sign in {"before": "", "after": "", "difference": "+", "low": "+", "high": "+"}.items()
    }
    cells["changed"] = ["yes" if changed else "" for changed in comparison.changed]
    return pd.DataFrame(cells, pd.Index(comparison.label, name="statistic"))


def _stats(given: MatchSources | pd.DataFrame, name: str, models: Models) -> pd.DataFrame:
    if not isinstance(given, pd.DataFrame):
        return team_stats(given, models=models)
    if models != Models():
        raise ValueError(f"{name}: this table is rated already; give your models to the team_stats that makes it")
    given = given.dropna(how="all").rename(columns=lambda column: "_".join(str(column).lower().split()))
    if len(given.columns) == 1:
        raise ValueError(f"{name}: this table has one column; was its file read with the wrong separator or header?")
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
    if given.fingerprint.isna().any():
        raise ValueError(f"{name}: the column 'fingerprint' is empty in a row, so the matches cannot be told apart")
    # `write_csv` puts an apostrophe before a name that a spreadsheet would change.
    texts = ("fingerprint", "team", "opponent")
    cells = {column: given[column].astype(str).str.strip().str.removeprefix("'") for column in texts}
    whole = given.get("whole", pd.Series(True, given.index))  # A table of soccerlab 0.3 does not say.
    cells["whole"] = whole.astype(str).str.strip().str.lower().map(_TRUTHS)
    for cell in whole[cells["whole"].isna().to_numpy()]:
        raise ValueError(f"{name}: the column 'whole' must hold True or False, not {cell!r:.40}")
    for column in given.columns.intersection(["cycles", *STATISTICS]):
        try:
            cells[column] = pd.to_numeric(given[column])
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name}: the column {column!r} must hold numbers: {error}") from None
    return given.assign(**cells)


def _own_rows(table: pd.DataFrame, names: tuple[str, ...], name: str) -> pd.DataFrame:
    own = table[table.team.isin(names)].drop_duplicates(["fingerprint", "side", "team", "opponent"])
    if own.empty:
        require_teams(names, table.team, f"the logs {name} the change")
    return own.assign(
        pairing=[frozenset(teams) for teams in zip(own.team, own.opponent, strict=True)],
        stratum=own.opponent.mask(own.opponent.isin(names), names[0]),
    )


def _comparable(before: pd.DataFrame, after: pd.DataFrame) -> list[pd.DataFrame]:
    """Both sets without their incomplete matches, and with a warning of whatever else sets them apart."""
    notes, sets = [], []
    chosen = np.split(counted([*before.whole, *after.whole]), [len(before)])
    for name, rows, kept in zip(_SETS, (before, after), chosen, strict=True):
        if not kept.any():
            raise ValueError(f"no log {name} the change is a whole match, so they cannot be compared with whole ones")
        if not kept.all():
            notes.append(f"left out {rows.fingerprint[~kept].nunique()} incomplete match(es) {name} the change")
        sets.append(rows[kept])
    before, after = sets
    if both := set(before.fingerprint) & set(after.fingerprint):
        notes.append(f"{len(both)} match(es) are in both sets, which hides a change")
    strata = (rows.drop_duplicates(["fingerprint", "pairing"]).stratum for rows in sets)
    shares = pd.concat([opponents.value_counts(normalize=True) for opponents in strata], axis=1)
    lone = shares.index[shares.isna().any(axis=1)]
    if len(lone) == len(shares):
        notes.append("the sets have no opponent in common, so a difference may be the opponents', and has no interval")
    elif len(lone):
        notes.append(f"only one set has matches against {min(lone)!r}; such opponents' matches are left out")
    elif (shares.max(axis=1) - shares.min(axis=1)).max() > _UNLIKE:
        notes.append("the sets meet the opponents in other shares, so the means weigh each opponent alike in both")
    if _differ_in_length(before, after):
        lengths = f"{before.cycles.median():,.0f} cycles before and {after.cycles.median():,.0f} after"
        notes.append(f"the matches last {lengths}, so only shares and means have an interval")
    for note in notes:
        warnings.warn(note, LogWarning, stacklevel=3)
    return sets


def _differ_in_length(before: pd.DataFrame, after: pd.DataFrame) -> bool:
    lengths = before.cycles.median(), after.cycles.median()
    return bool(np.ptp(lengths) > _UNLIKE * max(lengths))


def _differences(sets: TwoSets, is_main: Bools) -> dict[str, np.ndarray]:
    """The columns of `compare`. The statistics beside the main one share their false alarms equally (Bonferroni)."""
    others = max(int(np.count_nonzero(~is_main & (sets.variances.sum(axis=0) > 0))), 1)
    alarms = np.where(is_main, SERIES_ALARMS, OTHER_ALARMS / others)
    # So far out in the tail, Welch's few degrees of freedom would hide even a gross change in a few matches.
    difference, margin = sets.difference, sets.margin(alarms, pooled_freedom=~is_main)
    changed = np.abs(difference) > margin
    more = _more_matches(difference, sets.variances.sum(axis=0), alarms, sets.counts)
    more = np.where(np.isnan(margin), np.nan, np.where(changed, 0.0, more))
    columns = {"before": sets.means[0], "after": sets.means[1], "difference": difference}
    columns |= {"low": difference - margin, "high": difference + margin, "changed": changed}
    columns |= {"clarity": difference / np.maximum(margin, ROUNDING), "more_matches": more.sum(axis=0)}
    for prefix, both in {"more": more, "matches": sets.counts, "sd": sets.spreads}.items():
        columns |= {f"{prefix}_{name}": values for name, values in zip(_SETS, both, strict=True)}
    return columns


def _more_matches(difference: Floats, variance: Floats, alarms: Floats, counts: Ints) -> Floats:
    """(2, ...): for each set. `variance` is the sum of both sets'. A difference of 0 can never be shown: NaN."""
    noise = variance / np.where(difference == 0, np.nan, difference) ** 2
    each = np.maximum(counts.max(axis=0), 2).astype(float)
    for _ in range(20):  # The degrees of freedom depend on the answer. Damped, it settles.
        freedom = 2 * each - 2
        each = np.maximum(np.sqrt(each * noise) * (stdtrit(freedom, 1 - alarms / 2) + stdtrit(freedom, POWER)), 2.0)
    return np.maximum(np.maximum(np.ceil(each), counts.min(axis=0) + 1) - counts, 0.0)
