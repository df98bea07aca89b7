"""What every experiment on forecasters shares: the baselines, the refusal of learned matches, and the pairing."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from soccerlab.forecast.base import Forecaster
from soccerlab.forecast.baselines import baselines
from soccerlab.forecast.sppm import SPPM
from soccerlab.intervals import Estimate, paired_difference
from soccerlab.logs import Match, MatchSources, find_matches, map_matches
from soccerlab.logs.parallel import first_of_each

FEWEST_MATCHES = 5  # with fewer, the bootstrap draws plays

Forecasters = Forecaster | Mapping[str, Forecaster]
Named = Mapping[str, Forecaster]
# One match's rows, each with its `forecaster`, its `frame` and the number of its `play`.
Measure = Callable[[Named, Match], pd.DataFrame]


def by_name(forecasters: Forecasters) -> dict[str, Forecaster]:
    """A lone forecaster is called "model"."""
    return dict(forecasters) if isinstance(forecasters, Mapping) else {"model": forecasters}


def measured(
    measure: Measure,
    forecasters: Forecasters,
    matches: MatchSources,
    *,
    allow_learned: bool,
    lacking: str,
    beside: Named | None = None,
) -> pd.DataFrame:
    """The `joined_records` of the forecasters, and of each of `beside` whose name is free: by default, the baselines.

    A match that one of `forecasters` has learned from is refused. `lacking` is what logs without a row hold none of.
    """
    given = by_name(forecasters)
    added = {name: one for name, one in (baselines() if beside is None else beside).items() if name not in given}

    def one_match(match: Match) -> pd.DataFrame:
        if not allow_learned:
            refuse_learned(given, match)
            for name in (name for name, one in added.items() if has_learned(one, match)):
                warnings.warn(f"{match.source}: {name} has learned from this match, which flatters it", stacklevel=2)
        return match_records(measure, given | added, match)

    return joined_records(map_matches(one_match, matches, description="Scoring"), lacking)


def has_learned(forecaster: Forecaster, match: Match) -> bool:
    """Whether the match's fingerprint is in the forecaster's `learned_from`, if it has one."""
    if match.fingerprint in getattr(forecaster, "learned_from", ()):
        return True
    # An SPPM's patterns tell too, where a file of version 1 has no fingerprints or a log was cut short.
    return isinstance(forecaster, SPPM) and any(map(forecaster.knows, forecaster.stages.patterns_of(match)))


def refuse_learned(named: Named, match: Match) -> None:
    for name, forecaster in named.items():
        if has_learned(forecaster, match):
            raise ValueError(
                f"{match.source}: the forecaster {name!r} has learned from this match, which would flatter its score; "
                "test on other matches, or pass allow_learned=True"
            )


def match_records(measure: Measure, named: Named, match: Match) -> pd.DataFrame:
    """A measure's rows, with the `match` by name and by `fingerprint`."""
    table = measure(named, match)
    if not table.empty:
        table.insert(1, "match", Path(match.source).name)
        table.insert(2, "fingerprint", match.fingerprint)
    return table


def joined_records(tables: Sequence[pd.DataFrame], lacking: str) -> pd.DataFrame:
    """The `match_records` of several matches as one table, with the `group` that a bootstrap draws for `play`."""
    tables = [table for table in tables if not table.empty]
    if not tables:
        raise ValueError(f"the logs hold no {lacking}")
    firsts = first_of_each([(table.match.iloc[0], table.fingerprint.iloc[0]) for table in tables])
    records = pd.concat([tables[place] for place in firsts], ignore_index=True)
    drawn = ["fingerprint"] if len(firsts) >= FEWEST_MATCHES else ["fingerprint", "play"]
    names = pd.Categorical(records.forecaster, records.forecaster.unique())
    return records.assign(forecaster=names, group=records.groupby(drawn).ngroup()).drop(columns="play")


def distinct_matches(sources: MatchSources) -> dict[str, Match | Path]:
    """The logs that can be read, by fingerprint, without those that repeat an earlier one's content."""
    items = find_matches(sources)
    found = map_matches(lambda match: (match.source, match.fingerprint), items)
    of_file = dict(found)
    readable = [item for item in items if isinstance(item, Match) or str(item) in of_file]
    known = [
        (item.source, item.fingerprint) if isinstance(item, Match) else (str(item), of_file[str(item)])
        for item in readable
    ]
    return {known[place][1]: readable[place] for place in first_of_each(known)}


def keyed(records: pd.DataFrame, forecaster: str) -> pd.DataFrame:
    """One forecaster's rows, indexed by what was asked: the match, the frame and, if there is one, the horizon."""
    own = records[records.forecaster == forecaster]
    if own.empty:
        raise ValueError(f"the records hold no forecaster {forecaster!r}")
    return own.set_index([name for name in ("group", "fingerprint", "frame", "horizon") if name in own]).sort_index()


def difference(first: pd.DataFrame, second: pd.DataFrame, score: str, seed: int = 0) -> Estimate:
    """The mean `score` of one `keyed` table minus another's. Each horizon weighs the same."""
    strata = "horizon" if "horizon" in first.index.names else None
    return paired_difference(first[score], second[score], "group", seed, strata)
