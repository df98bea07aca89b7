"""Match statistics as tidy tables, for teams, players and actions."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from soccerlab.analysis.catalogue import with_ratios
from soccerlab.analysis.counts import MatchCounts, count_match, detailed_actions
from soccerlab.analysis.selection import map_logs
from soccerlab.logs import Match, MatchSources
from soccerlab.models import Models

PLAYER_KEYS = ("match", "fingerprint", "side", "team", "shirt", "goalkeeper", "whole")
PLAYER_STATISTICS = (
    *("goals", "own_goals", "assists", "shots", "expected_goals", "value_added", "value_prevented", "value_lost"),
    *("passes", "pass_completion", "expected_completion", "pass_progress", "received", "dribbles", "dribble_success"),
    *("losses", "tackles", "tackle_success", "interceptions", "high_regains", "clearances", "saves"),
    *("fouls", "yellow_cards", "red_cards", "distance", "stamina", "tired"),
    *("x_with_ball", "y_with_ball", "x_without_ball", "y_without_ball"),
)


def team_stats(matches: MatchSources, *, models: object = None) -> pd.DataFrame:
    """One row for each match and team: match, fingerprint, side, team, opponent, cycles, whole, then `STATISTICS`.

    Shares run from 0 to 1. What a log cannot tell is NaN. A row that is not `whole` counts a part of a match, and its
    score is no result. docs/analysis.md defines each statistic.

    `matches` are logs, folders of them or `Match` objects. `models` are your own, or their files, to use in place of
    the shipped ones.

    >>> import soccerlab as sl
    >>> sl.team_stats(sl.sample_match())[["team", "goals"]].to_numpy().tolist()
    [['HELIOS_base', 1], ['Cyrus2D_base', 2]]
    """
    return team_table(count_matches(matches, models))


def player_stats(matches: MatchSources, *, models: object = None) -> pd.DataFrame:
    """One row for each match and player: match, fingerprint, side, team, shirt, goalkeeper, whole, then his figures.

    His mean places are on a pitch on which he attacks +x.

    `matches` are logs, folders of them or `Match` objects. `models` are your own, or their files, to use in place of
    the shipped ones.
    """
    return player_table(player_sums(count_matches(matches, models)), PLAYER_KEYS)


def action_stats(matches: MatchSources, *, models: object = None) -> pd.DataFrame:
    """The `rated_actions` of many matches, with match and team, and for a pass its `kind` and `expected` completion.

    `models` are your own, or their files, to use in place of the shipped ones.
    """
    return pd.concat(
        map_logs(partial(_named_actions, models=Models.of(models)), matches, "Rating actions"), ignore_index=True
    )


def count_matches(matches: MatchSources, models: object = None) -> list[MatchCounts]:
    return map_logs(partial(count_match, models=Models.of(models)), matches, "Counting", with_thinned=True)


def team_table(counts: list[MatchCounts]) -> pd.DataFrame:
    return pd.DataFrame([row for each in counts for row in each.teams])


def player_sums(counts: list[MatchCounts]) -> pd.DataFrame:
    return pd.DataFrame({name: np.concatenate([each.players[name] for each in counts]) for name in counts[0].players})


def player_table(sums: pd.DataFrame, keys: tuple[str, ...]) -> pd.DataFrame:
    columns = with_ratios(dict(sums.items()))
    return pd.DataFrame({name: columns[name] for name in (*keys, *PLAYER_STATISTICS)})


def _named_actions(match: Match, models: Models) -> pd.DataFrame:
    actions = detailed_actions(match, models)
    actions.insert(0, "team", np.array(match.teams, object)[actions.side.to_numpy()])
    actions.insert(0, "match", Path(match.source).name)
    return actions
