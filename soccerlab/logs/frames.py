"""Frames as parsers deliver them, in rows or in columns, and which values in them a server could have written."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import limits
from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.pitch import PLAYERS, TEAM_SIZE, player_name

Columns = dict[str, NDArray[Any]]  # under the names of the fields of `Match`

# A row is the cycle, the ball's x y vx vy, then these for each player.
TYPE, STATE, X, Y, VX, VY, BODY, NECK, VIEW_WIDTH, STAMINA, TACKLES = range(11)
PLAYER_COLUMNS = 11
FIRST_PLAYER = 5
ROW_LENGTH = FIRST_PLAYER + PLAYERS * PLAYER_COLUMNS
# rcg2csv's names, and ours for what it leaves out.
PLAYER_CELLS = ("t", "state", "x", "y", "vx", "vy", "body", "neck", "vwidth", "stamina", "tackles")
CELLS = [
    *("cycle", "b_x", "b_y", "b_vx", "b_vy"),
    *(f"{player_name(player)}_{name}" for player in range(PLAYERS) for name in PLAYER_CELLS),
]
DEFAULT_VIEW_WIDTH, DEFAULT_STAMINA = 120.0, 8000.0  # for the formats that have none

# Far beyond what a server writes. Nothing stops a player who runs away from the pitch.
_PLACE, _SPEED, _ANGLE, _STAMINA, _COUNT = 1e5, 50.0, 1000.0, 1e12, 2.0**31 - 1
_FAR, _JUMP = 200.0, 100.0  # m: a place so far out is believed only beside a frame that is within a jump of it
_PLAYER = [
    limits.MAX_PLAYER_TYPES - 1,
    _COUNT,
    _PLACE,
    _PLACE,
    _SPEED,
    _SPEED,
    _ANGLE,
    _ANGLE,
    _ANGLE,
    _STAMINA,
    _COUNT,
]
_HIGHEST = np.array([_COUNT, _PLACE, _PLACE, _SPEED, _SPEED, *_PLAYER * PLAYERS])
_LOWEST = np.where(_HIGHEST == _COUNT, 0.0, -_HIGHEST)
_LOWEST[FIRST_PLAYER + TYPE :: PLAYER_COLUMNS] = -1  # A converter's word for an unknown type.
_WHOLE = np.flatnonzero(_LOWEST >= -1)
_COUNT_TYPES = {"cycle": np.int64, "types": np.int16, "state": np.int32, "tackle_count": np.int32}


def empty_rows(count: int) -> Floats:
    """Rows in which everyone is absent, parked where the server parks him."""
    rows = np.zeros((count, ROW_LENGTH))
    players = players_of(rows)
    players[..., X] = np.outer([-3, 3], np.arange(1, TEAM_SIZE + 1)).ravel()
    players[..., [Y, VIEW_WIDTH, STAMINA]] = -37.0, DEFAULT_VIEW_WIDTH, DEFAULT_STAMINA
    return rows


def players_of(rows: Floats) -> Floats:
    """A view (rows, 22, columns) of the players."""
    return rows[:, FIRST_PLAYER:].reshape(len(rows), PLAYERS, PLAYER_COLUMNS)


def _views(rows: Floats) -> Columns:
    players = players_of(rows)
    singles = {"neck": NECK, "view_width": VIEW_WIDTH, "stamina": STAMINA}
    singles |= {"types": TYPE, "state": STATE, "tackle_count": TACKLES}
    views = {"cycle": rows[:, 0], "ball": rows[:, 1:FIRST_PLAYER], "players": players[..., X:NECK]}
    return views | {name: players[..., column] for name, column in singles.items()}


_BOUNDS = {name: view.reshape(2, -1) for name, view in _views(np.stack([_LOWEST, _HIGHEST])).items()}


def copy_rows(rows: Floats, columns: Columns) -> None:
    """Fill columns from rows that hold only possible values."""
    for name, view in _views(rows).items():
        columns[name][:] = view


def blank_columns(count: int) -> Columns:
    """Columns of zeros."""
    shapes = {name: (count, *view.shape[1:]) for name, view in _views(_HIGHEST[None]).items()}
    return {name: np.zeros(shape, _COUNT_TYPES.get(name, float)) for name, shape in shapes.items()}


def possible_values(rows: Floats) -> Bools:
    """Which cells hold a value that a server could have written."""
    possible = (rows >= _LOWEST) & (rows <= _HIGHEST)
    counts = rows[:, _WHOLE]
    possible[:, _WHOLE] &= counts == np.floor(counts)
    return possible


def possible_cells(name: str, values: NDArray[Any], scale: Floats | float = 1.0) -> Bools | bool:
    """The same for each frame of one column, which is given as whole numbers that count `scale` each."""
    values, (low, high) = values.reshape(len(values), -1), _BOUNDS[name] / scale
    # Nearly every log passes on its extremes alone, which are quickest to find where all cells share one bound.
    axis = 0 if name in ("ball", "players") else None
    if ((values.min(axis) >= low) & (values.max(axis) <= high)).all():
        return True
    return np.asarray(((values >= low) & (values <= high)).all(axis=1))


def stray_places(columns: Columns) -> list[tuple[int, str, float]]:
    """The frame, cell and value of each coordinate that is far off the pitch for one frame: a lost decimal point."""
    ball, players = columns["ball"], columns["players"]
    if all(values.min() >= -_FAR and values.max() <= _FAR for values in (ball, players)):
        return []
    places = np.concatenate([ball[:, None, :2], players[..., :2]], axis=1)
    jumps = np.abs(np.diff(places, axis=0, prepend=np.inf, append=np.inf)) > _JUMP
    return [
        (frame, f"{player_name(thing - 1) if thing else 'b'}_{'xy'[axis]}", places[frame, thing, axis])
        for frame, thing, axis in np.argwhere((np.abs(places) > _FAR) & jumps[:-1] & jumps[1:]).tolist()
    ]


class Store:
    """The columns that a reader fills. Each value is written once, to where the match will hold it.

    Room that is never written takes no memory, and a move to more room does, so it is ample.
    """

    def __init__(self) -> None:
        self.expected = 0  # frames, by how far the reading has come in the file
        self.count = 0
        self._columns = blank_columns(0) | {"sound": np.zeros(0, bool)}

    def extended(self, count: int) -> Columns:
        """So many more frames of zeros, to be filled in. Those that are not marked as `sound` are dropped."""
        first, self.count = self.count, self.count + count
        if self.count > len(self._columns["sound"]):
            room = max(self.count, min(2 * max(self.count, self.expected), limits.MAX_FRAMES))
            for name, old in self._columns.items():
                self._columns[name] = np.zeros((room, *old.shape[1:]), old.dtype)
                self._columns[name][:first] = old[:first]
        return self.since(first)

    def since(self, first: int) -> Columns:
        return {name: values[first : self.count] for name, values in self._columns.items()}

    def emptied(self) -> Columns:
        """All frames, without the room to spare. No view that was given out may be used after this."""
        columns, self._columns = self._columns, {}
        for values in columns.values():
            values.resize((self.count, *values.shape[1:]), refcheck=False)
        return columns
