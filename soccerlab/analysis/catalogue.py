"""The statistics of a team: what each is called, and how the shares among them are made."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from soccerlab.analysis.passes import PASS_KINDS


class Statistic(NamedTuple):
    label: str
    unit: str = ""  # none for a count in a match; "%" for a share, which tables hold from 0 to 1
    better: int = 0  # 1 if more is better, -1 if less is, 0 if it is a matter of style


def _of_kind(kind: str) -> dict[str, Statistic]:
    name = "Crosses" if kind == "cross" else f"{kind.capitalize()} passes"
    return {
        f"{kind}_passes": Statistic(name),
        f"{kind}_completion": Statistic(f"{name} completed", "%", 1),
        f"{kind}_expected_completion": Statistic(f"{name}, expected to arrive", "%"),
    }


STATISTICS = {
    "goal_difference": Statistic("Goal difference", better=1),
    "goals": Statistic("Goals", better=1),
    "conceded": Statistic("Goals conceded", better=-1),
    "shots": Statistic("Shots", better=1),
    "shots_on_target": Statistic("Shots on target", better=1),
    "shots_against": Statistic("Shots against", better=-1),
    "expected_goals": Statistic("Expected goals", better=1),
    "expected_goals_against": Statistic("Expected goals against", better=-1),
    "threat": Statistic("Mean chance of scoring", "%", 1),
    "threat_against": Statistic("Mean chance of conceding", "%", -1),
    "value_added": Statistic("Value added with the ball", "goals", 1),
    "value_prevented": Statistic("Value won by challenges", "goals"),
    "possession": Statistic("Possession", "%"),
    "territory": Statistic("Ball in the opponents' half", "%", 1),
    "area_entries": Statistic("Entries into the area", better=1),
    "area_entries_against": Statistic("Entries into own area", better=-1),
    "passes": Statistic("Passes"),
    "pass_completion": Statistic("Passes completed", "%", 1),
    "expected_completion": Statistic("Passes, expected to arrive", "%"),
    "pass_progress": Statistic("Progress of a completed pass", "m"),
    **{name: statistic for kind in PASS_KINDS for name, statistic in _of_kind(kind).items()},
    "dribbles": Statistic("Dribbles"),
    "dribble_success": Statistic("Dribbles that kept the ball", "%", 1),
    "losses": Statistic("Losses", better=-1),
    "losses_own_third": Statistic("Losses in own third", better=-1),
    "losses_middle_third": Statistic("Losses in the middle third", better=-1),
    "losses_final_third": Statistic("Losses in the final third"),
    "pressing": Statistic("Opponents on the ball under pressure", "%"),
    "high_regains": Statistic("Balls won in the final third", better=1),
    "regain_cycles": Statistic("Time to win the ball back", "cycles", -1),
    "tackles": Statistic("Tackles"),
    "tackle_success": Statistic("Tackles that won the ball", "%", 1),
    "interceptions": Statistic("Interceptions"),
    "clearances": Statistic("Clearances"),
    "saves": Statistic("Saves"),
    "corners": Statistic("Corners"),
    "free_kicks": Statistic("Free kicks"),
    "kick_ins": Statistic("Kick-ins"),
    "goal_kicks": Statistic("Goal kicks"),
    "set_play_shots": Statistic("Shots from set plays", better=1),
    "set_play_goals": Statistic("Goals from set plays", better=1),
    "fouls": Statistic("Fouls", better=-1),
    "offsides": Statistic("Offsides", better=-1),
    "yellow_cards": Statistic("Yellow cards", better=-1),
    "red_cards": Statistic("Red cards", better=-1),
    "distance": Statistic("Distance run", "km"),
    "stamina": Statistic("Mean stamina"),
    "tired": Statistic("Time spent tired", "%", -1),
    "width_with_ball": Statistic("Width with the ball", "m"),
    "width_without_ball": Statistic("Width without the ball", "m"),
    "length_with_ball": Statistic("Length with the ball", "m"),
    "length_without_ball": Statistic("Length without the ball", "m"),
    "defensive_line": Statistic("Last defender from own goal line", "m"),
}

# Each as (numerator, denominator), so that it can be taken for a player, a team or many matches from the same sums.
RATIOS = {
    "pass_completion": ("completed", "passes_ended"),
    "expected_completion": ("expected", "rated"),
    "pass_progress": ("progress", "completed"),
    **{f"{kind}_completion": (f"{kind}_completed", f"{kind}_passes_ended") for kind in PASS_KINDS},
    **{f"{kind}_expected_completion": (f"{kind}_expected", f"{kind}_rated") for kind in PASS_KINDS},
    "dribble_success": ("dribbles_kept", "dribbles"),
    "tackle_success": ("tackles_won", "tackles"),
    "stamina": ("stamina_sum", "frames"),
    "tired": ("tired_frames", "frames"),
    **{
        f"{axis}_{phase}": (f"{axis}_sum_{phase}", f"frames_{phase}")
        for phase in ("with_ball", "without_ball")
        for axis in "xy"
    },
}
# The sums over a match, which grow with its length. The others are shares and means.
TOTALS = frozenset(name for name, each in STATISTICS.items() if each.unit in ("", "goals", "km")) - RATIOS.keys()


def with_ratios(sums: Mapping[str, Any]) -> dict[str, Any]:
    """The sums, and the ratios of them; a share of nothing is NaN."""
    with np.errstate(invalid="ignore"):
        return {**sums, **{name: np.divide(sums[above], sums[below]) for name, (above, below) in RATIOS.items()}}


def written(value: float, unit: str, sign: str = "") -> str:
    """A statistic for a reader, with its unit; `sign` is "+" for a difference. A dash stands for the unknown."""
    if np.isnan(value):
        return "–"
    if unit == "%":
        return f"{value:{sign}.1%}"
    decimals = 2 if abs(value) < 10 else 1 if abs(value) < 1000 else 0
    return f"{value:{sign},.{decimals}f} {unit}".rstrip()
