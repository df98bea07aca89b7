"""What the notebooks show of the team's matches, whose logs do not ship: two versions of it, and one decision."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from soccerlab.analysis.stats import PLAYER_KEYS, count_matches, player_sums, player_table, team_table
from soccerlab.experiments.results import results_folder, stored_result
from soccerlab.logs import Match, read_match
from soccerlab.logs.packed import read_packed, write_packed
from soccerlab.team.decision_records import DECISIONS_FILE, load_decisions, read_columns, write_columns
from soccerlab.trials.server.series import details_of
from soccerlab.world.pitch import TEAM_SIZE
from soccerlab.world.scene_file import load_scene

_STORED = results_folder("team") / "helios"
_MATCH, _DECISION, _TRUTH = "versions_match.npz.xz", "decision.npz", "truth.json"
_SAFE = 0.9  # a pass's chance


class Versions(NamedTuple):
    before: pd.DataFrame  # the team's rows of `team_stats`
    after: pd.DataFrame
    names: list[str]  # of the team in both
    players: pd.DataFrame  # its rows of `player_stats`, with their `version`: "before" or "after"
    match: Match  # a typical one of the later series


def stored_versions() -> Versions:
    """The policy `plain` as the version before, and `full` as the one after."""
    stats, players = (stored_result("team", f"versions_{name}") for name in ("stats", "players"))
    before, after = (stats[stats.version == name].drop(columns="version") for name in ("before", "after"))
    players = players.sort_values("version", ascending=False, kind="stable", ignore_index=True)  # "before" first
    return Versions(before, after, stats.team.unique().tolist(), players, read_packed(_STORED / _MATCH))


def version_tables(series: pd.DataFrame, version: str) -> dict[str, pd.DataFrame]:
    """The team's and its players' figures in `Series.matches`."""
    counted = count_matches(series.log.tolist())
    tables = {"stats": team_table(counted), "players": player_table(player_sums(counted), PLAYER_KEYS)}
    return {
        f"versions_{name}.csv.xz": table[table.team == series.team.iloc[0]].assign(version=version)
        for name, table in tables.items()
    }


def save_typical_match(series: pd.DataFrame, folder: Path) -> None:
    """The match with the middle goal difference."""
    ranked = series.iloc[np.argsort(series.goals - series.conceded, kind="stable")]
    write_packed(read_match(ranked.log.iloc[len(ranked) // 2]), folder / _MATCH)


def sample_decision() -> pd.Series:
    """One pass of a live player: a row of `team.load_decisions`, and `truth`, the scene as the server logged it."""
    truth = load_scene(_STORED / _TRUTH)
    return pd.Series({**load_decisions(_STORED / _DECISION, truth.physics).iloc[0], "truth": truth})


def save_decision(log: str, folder: Path) -> None:
    """The match's longest safe pass."""
    kept = read_columns(next(details_of(log).glob(f"*/{DECISIONS_FILE}")))
    gain = kept["target"][:, 0] - kept["ball"][:, 0]
    row = np.where((kept["kind"] == "pass") & (kept["probability"] > _SAFE), gain, -np.inf).argmax()
    write_columns(folder / _DECISION, {name: column[[row]] for name, column in kept.items()})
    kicker = int(kept["me"][row] + TEAM_SIZE * kept["side"][row])
    read_match(log).scene(cycle=int(kept["cycle"][row]), kicker=kicker).save(folder / _TRUTH)
