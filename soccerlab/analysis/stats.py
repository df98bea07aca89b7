"""Match statistics as tidy tables, for teams, players and actions."""

from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.analysis.catalogue import with_ratios
from soccerlab.analysis.counts import Tally, detailed_actions, tally
from soccerlab.analysis.selection import map_distinct
from soccerlab.logs import Match, MatchSources

PLAYER_KEYS = ("match", "fingerprint", "side", "team", "shirt", "goalkeeper")
PLAYER_STATISTICS = (
    *("goals", "own_goals", "assists", "shots", "expected_goals", "value_added", "value_prevented", "value_lost"),
    *("passes", "pass_completion", "expected_completion", "pass_progress", "received", "dribbles", "dribble_success"),
    *("losses", "tackles", "tackle_success", "interceptions", "high_regains", "clearances", "saves"),
    *("fouls", "yellow_cards", "red_cards", "distance", "stamina", "tired"),
    *("x_with_ball", "y_with_ball", "x_without_ball", "y_without_ball"),
)


def team_stats(matches: MatchSources) -> pd.DataFrame:
    """One row for each match and team: match, fingerprint, side, team, opponent, cycles, then each of `STATISTICS`.

    Shares run from 0 to 1. What a log cannot tell is NaN. docs/analysis.md defines each statistic.

    >>> team_stats("logs/").groupby("team")[["goals", "conceded", "possession"]].mean()
    """
    return team_table(map_distinct(tally, matches, "Counting"))


def player_stats(matches: MatchSources) -> pd.DataFrame:
    """One row for each match and player: match, fingerprint, side, team, shirt, goalkeeper, then his statistics.

    His mean places are on a pitch on which he attacks +x.
    """
    return player_table(player_sums(map_distinct(tally, matches, "Counting")), PLAYER_KEYS)


def action_stats(matches: MatchSources) -> pd.DataFrame:
    """The `rated_actions` of many matches, with match and team, and for a pass its `kind` and `expected` completion."""
    return pd.concat(map_distinct(_named_actions, matches, "Rating actions"), ignore_index=True)


def team_table(tallies: list[Tally]) -> pd.DataFrame:
    return pd.DataFrame([row for each in tallies for row in each.teams])


def player_sums(tallies: list[Tally]) -> pd.DataFrame:
    return pd.DataFrame({name: np.concatenate([each.players[name] for each in tallies]) for name in tallies[0].players})


def player_table(sums: pd.DataFrame, keys: tuple[str, ...]) -> pd.DataFrame:
    columns = with_ratios(dict(sums.items()))
    return pd.DataFrame({name: columns[name] for name in (*keys, *PLAYER_STATISTICS)})


def _named_actions(match: Match) -> pd.DataFrame:
    actions = detailed_actions(match)
    actions.insert(0, "team", np.array(match.teams, object)[actions.side.to_numpy()])
    actions.insert(0, "match", Path(match.source).name)
    return actions
