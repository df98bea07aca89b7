"""The pitch and its 22 player slots. Metres; origin at the centre; y down; the left team attacks +x."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from soccerlab.compiler import jitable
from soccerlab.world.geometry import wrap_angle
from soccerlab.world.numeric import Floats, Real

HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
GOAL_HALF_WIDTH = 7.01
POST_RADIUS = 0.06  # a post stands just inside the goal line and just outside the mouth
GOAL_DEPTH = 2.44
PENALTY_AREA_LENGTH = 16.5
PENALTY_AREA_HALF_WIDTH = 20.16
PENALTY_SPOT_DISTANCE = 11.0
GOAL_AREA_LENGTH = 5.5
GOAL_AREA_HALF_WIDTH = 9.16
CENTRE_CIRCLE_RADIUS = 9.15

TEAM_SIZE = 11
PLAYERS = 2 * TEAM_SIZE
LEFT, RIGHT, NOBODY = 0, 1, -1
SIDE_OF_PLAYER = np.arange(PLAYERS) // TEAM_SIZE
_Players = TypeVar("_Players", int, NDArray)
_SWAPPED = np.roll(np.arange(PLAYERS), TEAM_SIZE)


def shirt_number(player: _Players) -> _Players:
    """7 for index 6, 10 for index 20; also for an array or a column of indices."""
    return player % TEAM_SIZE + 1


def player_name(player: int) -> str:
    """The name of a `player`: `l7` for index 6, `r10` for index 20, and `nobody` for the -1 of the tables."""
    if player == NOBODY:
        return "nobody"
    player = player_index(player)
    return f"{'lr'[player // TEAM_SIZE]}{shirt_number(player)}"


def player_index(player: int | str) -> int:
    """The index of a player given by index (0-21) or by name (`l7`, `r10`)."""
    if isinstance(player, str):
        name = re.fullmatch(r"([lr])([1-9]|10|11)", player.strip().lower())
        if name:
            return "lr".index(name[1]) * TEAM_SIZE + int(name[2]) - 1
    elif isinstance(player, int | np.integer) and not isinstance(player, bool) and 0 <= player < PLAYERS:
        return int(player)
    raise ValueError(f"{player!r} is no player: use an index from 0 to 21, or a name from l1 to r11")


@jitable
def in_right_penalty_area(x: float, y: float) -> bool:
    return HALF_LENGTH - PENALTY_AREA_LENGTH <= x <= HALF_LENGTH and abs(y) <= PENALTY_AREA_HALF_WIDTH


@jitable
def offside_line(ball_x: float, defenders_x: Iterable[float]) -> float:
    """The x beyond which a player who attacks +x is offside.

    ball_x       the ball's x
    defenders_x  that of each defender, the goalkeeper included; the absent may be NaN
    """
    last = second_last = 0.0
    for x in defenders_x:
        if x > second_last:
            last, second_last = max(last, x), min(last, x)
    return max(second_last, ball_x)


def swap_teams(values: NDArray, axis: int = -1) -> NDArray:
    """Exchange the teams along an axis of 22 players."""
    return values.take(_SWAPPED, axis=axis)


def swap_player(player: _Players) -> _Players:
    """The index that a player, or each of an array, has once the teams are exchanged. NOBODY stays nobody."""
    return player + TEAM_SIZE * (player != NOBODY) - PLAYERS * (player >= TEAM_SIZE)


def as_left_team(player: _Players, side: int) -> _Players:
    """A player's index where `side` is the left team. Applied again, it gives the first index back."""
    return player if side == LEFT else swap_player(player)


def attack_sign(side: Any) -> Any:
    """1.0 for a side that attacks +x and -1.0 for one that attacks -x; also for an array or a column of sides."""
    return 1.0 - 2.0 * (side == RIGHT)


def point_facing_right(point: tuple[float, float], side: int) -> tuple[float, float]:
    """`facing_right` for one position or velocity in plain numbers."""
    return point if side == LEFT else (0.0 - point[0], 0.0 - point[1])


def heading_facing_right(degrees: Real, side: int) -> Real:
    """`facing_right` for directions."""
    return degrees if side == LEFT else wrap_angle(degrees + 180.0)


def turn_pitch(ball: Floats, players: Floats) -> tuple[Floats, Floats]:
    """Turn ball (..., 4) and players (..., 22, 5) by 180 degrees and exchange the teams."""
    turned = 0.0 - swap_teams(players, axis=-2)  # Not a negation: -0.0 would flip an arctangent.
    turned[..., 4] = wrap_angle(180.0 - turned[..., 4])
    return 0.0 - ball, turned


def facing_right(points: Floats, side: int | NDArray) -> Floats:
    """Positions or velocities on the pitch on which `side` attacks +x. Applied again, it turns them back.

    An array of sides has one for each entry along the first axis of `points`.
    """
    if isinstance(side, np.ndarray) and side.ndim:
        return np.where(side == LEFT, points.T + 0.0, 0.0 - points.T).T
    return points + 0.0 if side == LEFT else 0.0 - points
