"""Did a change to our own team help? The stored statistics of two series of its matches, which do not ship."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from soccerlab.analysis.selection import require_teams, team_names
from soccerlab.analysis.stats import PLAYER_KEYS, count_matches, player_sums, player_table, team_table
from soccerlab.experiments.results import FOLDER, read_result, write_result
from soccerlab.files import StrPath
from soccerlab.logs import Match, find_matches, read_match
from soccerlab.logs.packed import read_packed, write_packed

_STATS, _PLAYERS, _MATCH = (
    f"team/results/versions_{name}" for name in ("stats.csv.xz", "players.csv.xz", "match.npz.xz")
)


class Versions(NamedTuple):
    before: pd.DataFrame  # the team's rows of `team_stats`
    after: pd.DataFrame
    names: list[str]  # of the team in both
    players: pd.DataFrame  # its rows of `player_stats`, with their `version`: "before" or "after"
    match: Match  # a typical one of the later series


def stored_versions() -> Versions:
    stats = read_result(_STATS)
    before, after = (stats[stats.version == name].drop(columns="version") for name in ("before", "after"))
    return Versions(before, after, stats.team.unique().tolist(), read_result(_PLAYERS), read_packed(FOLDER / _MATCH))


def store_versions(before: StrPath, after: StrPath, team: str | Iterable[str]) -> None:
    """The match that is kept whole is the one with the middle goal difference among those that had a goal."""
    names, stats, players = team_names(team), [], []
    for version, logs in {"before": before, "after": after}.items():
        counts = count_matches(logs)
        stats.append(team_table(counts).assign(version=version))
        players.append(player_table(player_sums(counts), PLAYER_KEYS).assign(version=version))
    require_teams(names, pd.concat(stats).team)
    with_goals = stats[1][stats[1].team.isin(names) & (stats[1].goals + stats[1].conceded > 0)]
    if with_goals.empty:
        raise ValueError(f"{after}: the team has no match with a goal here")
    typical = with_goals.sort_values("goal_difference", kind="stable")["match"].iloc[len(with_goals) // 2]
    for tables, name in ((stats, _STATS), (players, _PLAYERS)):
        write_result(pd.concat(table[table.team.isin(names)] for table in tables), name)
    path = next(path for path in find_matches(after) if isinstance(path, Path) and path.name == typical)
    write_packed(read_match(path), FOLDER / _MATCH)
