"""How does a forecaster of your own do beside the baselines, and beside ours?"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from soccerlab.data import GROUPS, held_out_matches
from soccerlab.experiments.forecast_protocol import Forecasters, Named, by_name, difference, keyed
from soccerlab.experiments.forecast_scores import MEAN, SCORES, forecast_records, score_differences, score_table
from soccerlab.experiments.latex import ScoreTable
from soccerlab.experiments.results import stacked
from soccerlab.experiments.sppm_plays import SUCCESSES, play_records
from soccerlab.forecast import load_forecaster
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.baselines import baselines
from soccerlab.intervals import estimates_in, mean_interval
from soccerlab.logs import MatchSources, find_matches

DEFAULT, FRAME_ONLY = "default", "default, frame only"
_SHARES = ("exact", "near", *SUCCESSES.values(), "covered")
_FORMATS = {
    **dict.fromkeys(_SHARES, ".1%"),
    **{f"{share}_lead": "+.1%" for share in _SHARES},
    "saved": ".1f",
    "log_loss": ".2f",
    "log_loss_lead": "+.3f",
}


def shipped_forecasters() -> dict[str, Any]:
    """The default model, the same without its in-match correction, and SPPM."""
    model = load_forecaster()
    return {DEFAULT: model, FRAME_ONLY: model.frame_only(), "SPPM": load_forecaster(method="sppm")}


def score_forecasters(
    forecasters: Forecasters,
    matches: MatchSources | Mapping[str, MatchSources] | None = None,
    horizons: Sequence[int] = HORIZONS,
    seed: int = 0,
    *,
    rivals: bool = False,
    allow_learned: bool = False,
) -> pd.DataFrame:
    """Score your forecasters beside the baselines: a row for each `group` of matches, `forecaster` and `horizon`.

    The matches are by default the shipped "seen" and "unseen"; give your own, or named groups of them. In the horizon
    "mean", each horizon weighs the same. Each score has a 95 % interval in _low and _high.

    frames, exact, near, log_loss   as docs/glossary.md defines them

    With `rivals`, the default forecaster and SPPM take part too, and the table has more columns:

    success, nearest_success   in the rows "mean", SPPM's measure to the likeliest zone and to the nearest predicted one
    exact_lead, ...            your first forecaster's score minus this row's, paired; for log-loss, below 0 is better

    `horizons` are cycles ahead, and `seed` is that of the bootstrap. A match that a forecaster has learned from is
    refused unless `allow_learned`.

    >>> import soccerlab as sl
    >>> scores = score_forecasters({"mine": sl.load_forecaster(method="sppm")}, sl.sample_match(), horizons=[10])
    >>> scores.forecaster.unique().tolist()
    ['mine', 'stay', 'roll', 'Markov']
    """
    if matches is None:
        matches = {group: held_out_matches(group) for group in GROUPS}
    groups, tables = matches if isinstance(matches, Mapping) else {"yours": matches}, {}
    if not groups:
        raise ValueError('give a group of matches, as in {"league": "logs/league"}')
    for group, sources in groups.items():
        if rivals:
            tables[group] = _beside_rivals(by_name(forecasters), sources, horizons, seed, allow_learned)
        else:
            records = forecast_records(forecasters, sources, horizons, allow_learned=allow_learned)
            tables[group] = score_table(records, seed)
    return ScoreTable(stacked(tables, "group"))


def _scores_and_leads(records: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A `score_table` with the first forecaster's paired lead over each row, in `exact_lead` and the like."""
    leads = score_differences(records, records.forecaster.iloc[0], seed).drop(columns="frames")
    names = {f"{score}{end}": f"{score}_lead{end}" for score in SCORES for end in ("", "_low", "_high")}
    table = score_table(records, seed).merge(leads.rename(columns=names), "left", ["forecaster", "horizon"])
    return table.fillna(dict.fromkeys(names.values(), 0.0))


def _beside_rivals(
    given: Named, sources: MatchSources, horizons: Sequence[int], seed: int, allow_learned: bool
) -> pd.DataFrame:
    sppm = load_forecaster(method="sppm")
    ours = {DEFAULT: load_forecaster(), "SPPM": sppm, **baselines()}
    if not given:
        raise ValueError('give a forecaster to compare, or several as {"name": model}')
    if taken := [name for name in given if name in ours]:
        raise ValueError(f"the name {taken[0]!r} is taken by one of soccerlab's forecasters; give yours another")
    logs = find_matches(sources)  # They are gone through twice, which an iterator would not survive.
    frames = forecast_records(given, logs, horizons, allow_learned=allow_learned, beside=ours)
    plays = play_records(given, logs, allow_learned=True, beside=ours, as_many_as=sppm)  # checked just above
    leader, rows = keyed(plays, next(iter(given))), []
    for name, own in plays.groupby("forecaster", observed=True):
        row = {"forecaster": name, "horizon": MEAN}
        for score in SUCCESSES.values():
            row |= mean_interval(own[score], own.group, seed).columns(score)
            row |= difference(leader, keyed(plays, name), score, seed).columns(f"{score}_lead")
        rows.append(row)
    return _scores_and_leads(frames, seed).merge(pd.DataFrame(rows), "left", ["forecaster", "horizon"])


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """A table for reading: each figure that has a _low and a _high becomes one text, "1.41 (1.36 to 1.47)"."""
    shown = ScoreTable(table.copy())
    for name in (column.removesuffix("_low") for column in table if column.endswith("_low")):
        shown[name] = [estimate.text(_FORMATS.get(name, ".3f")) for estimate in estimates_in(table, name)]
        del shown[f"{name}_low"], shown[f"{name}_high"]
    return shown
