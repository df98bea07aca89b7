"""One match counted: sums for each player, and the statistics of each side. docs/analysis.md defines them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.analysis.action_values import CHALLENGES, possession_starts, rated_actions, value_timeline
from soccerlab.analysis.catalogue import STATISTICS, with_ratios
from soccerlab.analysis.passes import PASS_KINDS, pass_details
from soccerlab.analysis.scouting import area_entries
from soccerlab.analysis.selection import coverage, goals_in
from soccerlab.logs import Match
from soccerlab.models import SHIPPED_MODELS, Models
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import (
    HALF_LENGTH,
    LEFT,
    NOBODY,
    PLAYERS,
    RIGHT,
    SIDE_OF_PLAYER,
    TEAM_SIZE,
    facing_right,
    shirt_number,
)

PRESSING_DISTANCE = 3.0  # m from the ball
TIRED = 2400.0  # stamina, below which the server cuts a player's effort and recovery
THIRD = HALF_LENGTH / 3  # m from the halfway line to an outer third
_THREAT_EVERY = 5  # frames
_SIDES = (LEFT, RIGHT)
_UNKNOWN_PLAYERS = 2  # one slot for each side


@dataclass(frozen=True, eq=False)
class MatchCounts:
    """`teams` has a row for each side, and `players` holds sums for each who played."""

    teams: list[dict[str, Any]]
    players: dict[str, np.ndarray]


def detailed_actions(match: Match, models: Models = SHIPPED_MODELS) -> pd.DataFrame:
    """`rated_actions`, with the `kind` and the `expected` completion of each pass."""
    return rated_actions(match, models=models).join(pass_details(match, models))


def count_match(match: Match, actions: pd.DataFrame | None = None, models: Models = SHIPPED_MODELS) -> MatchCounts:
    actions = detailed_actions(match, models) if actions is None else actions
    counted = _of_actions(match, actions) | _of_losses(match)
    counted = {name: sums * (np.nan if _unknown(match, name) else 1.0) for name, sums in counted.items()}
    moved, of_sides, held = _of_movement(match), _of_sides(match, models), coverage(match)
    if held.thinned:
        counted, moved, of_sides = (_all_unknown(figures) for figures in (counted, moved, of_sides))
    owners = np.append(SIDE_OF_PLAYER, _SIDES)
    outfield = match.goalkeeper.sum(axis=0) == 0  # A resting goalkeeper would hide how tired the others are.
    by_side: dict[str, np.ndarray] = {name: np.bincount(owners, sums) for name, sums in counted.items()}
    by_side |= {name: np.bincount(SIDE_OF_PLAYER, sums * outfield) for name, sums in moved.items()}
    by_side = with_ratios(by_side) | of_sides
    goals = goals_in(match)
    by_side |= {"goals": goals, "conceded": goals[::-1], "goal_difference": goals - goals[::-1]}
    by_side |= {
        f"{name}_against": by_side[name][::-1] for name in ("shots", "expected_goals", "threat", "area_entries")
    }

    log = {"match": Path(match.source).name, "fingerprint": match.fingerprint}
    teams = [
        log
        | {"side": side, "team": match.teams[side], "opponent": match.teams[1 - side]}
        | {"cycles": held.cycles, "whole": held.whole}
        | {name: by_side[name][side].item() for name in STATISTICS}
        for side in _SIDES
    ]
    played = np.flatnonzero(match.active.any(axis=0))
    players = {name: np.full(len(played), text, object) for name, text in log.items()}
    players |= {"side": SIDE_OF_PLAYER[played], "team": np.array(match.teams, object)[SIDE_OF_PLAYER[played]]}
    players |= {
        "shirt": shirt_number(played),
        "goalkeeper": ~outfield[played],
        "whole": np.full(len(played), held.whole),
    }
    return MatchCounts(teams, players | {name: sums[played] for name, sums in (counted | moved).items()})


def _all_unknown(figures: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: np.full(len(values), np.nan) for name, values in figures.items()}


def _unknown(match: Match, name: str) -> bool:
    return "touches" in match.missing or ("cards" in match.missing and name.endswith("_cards"))


def _by_player(table: pd.DataFrame, weights: dict[str, np.ndarray], who: str = "player") -> dict[str, np.ndarray]:
    player = table[who].to_numpy()
    slots = np.where(player == NOBODY, PLAYERS + table.side.to_numpy(), player)
    return {name: np.bincount(slots, each, PLAYERS + _UNKNOWN_PLAYERS) for name, each in weights.items()}


def _of_actions(match: Match, actions: pd.DataFrame) -> dict[str, Floats]:
    kind, result, pass_kind = (actions[name].to_numpy(object) for name in ("type", "result", "kind"))
    at_goal, expected = actions.at_goal.to_numpy(), actions.expected.to_numpy()
    goal, success, set_play = result == "goal", result == "success", actions.set_play.notna().to_numpy()
    is_pass, challenge = actions.kind.notna().to_numpy(), actions.type.isin(CHALLENGES).to_numpy()
    ended = actions.result.notna().to_numpy()
    rated = ended & ~np.isnan(expected)
    value = np.where(kind == "shoot_out", 0.0, actions.value_added)
    progress = facing_right(actions.end_x.to_numpy() - actions.x.to_numpy(), actions.side.to_numpy())
    weights = {
        "goals": goal,
        "own_goals": result == "own_goal",
        "assists": _assists(match, actions),
        "shots": at_goal,
        "shots_on_target": actions.on_target.to_numpy(),
        "expected_goals": np.where(at_goal, actions.chance, 0.0),
        "value_added": value * ~challenge,
        "value_prevented": value * challenge,
        "value_lost": -value * actions.lost.to_numpy(),
        "progress": progress * (is_pass & success),
        "dribbles": kind == "dribble",
        "dribbles_kept": (kind == "dribble") & (success | goal),
        "tackles": kind == "tackle",
        "tackles_won": (kind == "tackle") & success,
        "interceptions": (kind == "interception") & success,
        "clearances": kind == "clearance",
        "saves": (kind == "save") & success,
        "corners": kind == "corner_kick",
        "free_kicks": ((kind == "free_kick") | (kind == "indirect_free_kick")) & set_play,
        "kick_ins": kind == "kick_in",
        "goal_kicks": kind == "goal_kick",
        "set_play_shots": at_goal & set_play,
        "set_play_goals": goal & set_play,
        "fouls": kind == "foul",
        "offsides": result == "offside",
        "yellow_cards": result == "yellow_card",
        "red_cards": result == "red_card",
    }
    for prefix, chosen in {"": is_pass, **{f"{name}_": pass_kind == name for name in PASS_KINDS}}.items():
        weights |= {
            f"{prefix}passes": chosen,
            f"{prefix}passes_ended": chosen & ended,
            f"{prefix}completed": chosen & (success | goal),
            f"{prefix}rated": chosen & rated,
            f"{prefix}expected": np.where(chosen & rated, expected, 0.0),
        }
    return _by_player(actions, weights) | _by_player(actions, {"received": is_pass & success}, "receiver")


def _assists(match: Match, actions: pd.DataFrame) -> Bools:
    """The last ball played to a team-mate before a goal, if he scored it with no loss or stoppage in between."""
    frame, end, player, receiver, lost = (
        actions[name].to_numpy() for name in ("frame", "end_frame", "player", "receiver", "lost")
    )
    assists, handed_on = np.zeros(len(actions), bool), np.flatnonzero((receiver != NOBODY) | lost)
    for goal in np.flatnonzero((actions.result == "goal").to_numpy() & (player != NOBODY)):
        for last in handed_on[handed_on < goal][-1:]:
            unbroken = match.play_ends[end[last]] >= frame[goal]
            assists[last] = receiver[last] == player[goal] and not lost[last] and unbroken
    return assists


def _of_losses(match: Match) -> dict[str, Floats]:
    losses = match.losses
    x = facing_right(losses.x.to_numpy(), losses.side.to_numpy())
    thirds = {"own": x < -THIRD, "middle": np.abs(x) <= THIRD, "final": x > THIRD}
    counts = _by_player(losses, {"losses": np.ones(len(x))} | {f"losses_{n}_third": rows for n, rows in thirds.items()})
    won = {"high_regains": thirds["own"] & (losses.winner.to_numpy() != NOBODY)}
    return counts | _by_player(losses, won, "winner")


def _of_movement(match: Match) -> dict[str, Floats]:
    """Sums over open play. Places are turned so that each player attacks +x."""
    playing = match.active & match.play_on[:, None]
    places = match.players[..., :2]
    in_play = match.unbroken[1:] & match.play_on[1:] & match.play_on[:-1]
    known = np.nan if "stamina" in match.derived else 1.0
    sums = {
        "frames": playing.sum(axis=0).astype(float),
        "distance": np.nansum(match.player_steps()[in_play], axis=0) / 1000,
        "stamina_sum": known * match.stamina.sum(axis=0, where=playing),
        "tired_frames": known * (playing & (match.stamina < TIRED)).sum(axis=0),
    }
    for phase, holder in (("with_ball", SIDE_OF_PLAYER), ("without_ball", 1 - SIDE_OF_PLAYER)):
        during = playing & (match.side_in_possession[:, None] == holder)
        sums[f"frames_{phase}"] = during.sum(axis=0).astype(float)
        for axis, name in enumerate("xy"):
            sums[f"{name}_sum_{phase}"] = facing_right(places[..., axis].sum(axis=0, where=during), SIDE_OF_PLAYER)
    return sums


def _of_sides(match: Match, models: Models) -> dict[str, np.ndarray]:
    values = value_timeline(match, np.flatnonzero(match.play_on)[::_THREAT_EVERY], models=models)
    rows = [_of_side(match, side) | {"threat": _mean(values[:, side])} for side in _SIDES]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _of_side(match: Match, side: int) -> dict[str, float]:
    own, other = (slice(each * TEAM_SIZE, (each + 1) * TEAM_SIZE) for each in (side, 1 - side))
    holder, play_on = match.side_in_possession, match.play_on
    on_ball = np.flatnonzero(play_on & (holder == 1 - side) & match.can_kick[:, other].any(axis=1))
    gaps = np.linalg.norm(match.players[on_ball, own, :2] - match.ball[on_ball, None, :2], axis=2)
    theirs = np.flatnonzero(holder == 1 - side)
    spells = len(np.unique(possession_starts(match)[theirs]))
    # The referee gives restarts also to a side that has nobody on the pitch.
    held = play_on & (match.active & (holder[:, None] == SIDE_OF_PLAYER)).any(axis=1)
    figures = {
        "possession": _mean(holder[held] == side),
        "territory": _mean(facing_right(match.ball[play_on, 0], side) > 0),
        "area_entries": np.nan if "touches" in match.missing else len(area_entries(match, side)),
        "pressing": _mean(((gaps <= PRESSING_DISTANCE) & match.active[on_ball, own]).any(axis=1)),
        "regain_cycles": play_on[theirs].sum() / spells if spells else np.nan,
    }
    outfield = (match.active & ~match.goalkeeper)[:, own]
    for phase, during in (("with_ball", side), ("without_ball", 1 - side)):
        frames = np.flatnonzero(play_on & (holder == during) & outfield.any(axis=1))
        places = np.where(outfield[frames].T, facing_right(match.players[frames, own, :2], side).T, np.nan).copy()
        least, most = np.fmin.reduce(places, axis=1), np.fmax.reduce(places, axis=1)
        figures[f"length_{phase}"], figures[f"width_{phase}"] = map(_mean, most - least)
    return figures | {"defensive_line": _mean(least[0]) + HALF_LENGTH}


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan
