"""Where a team's players stand for each place of the ball, and how that is learned from its logs."""

import json
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from soccerlab.compiler import jitable
from soccerlab.data import DATA
from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.stored import StoredFormat
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

FORMAT = StoredFormat("soccerlab formation")
SHIPPED = DATA / "formation.json"
COLUMNS, ROWS = 15, 9  # places of the ball at which the table has an entry, from line to line
SHAPE = (2, COLUMNS, ROWS, TEAM_SIZE, 2)
ONSIDE = 1.0  # m short of the offside line, at which a player waits
_LARGEST_FILE = 2**20  # bytes


class _Content(msgspec.Struct):
    team: str
    learned_from: list[str]
    places: list[list[list[list[tuple[float, float]]]]]


@dataclass(frozen=True, eq=False, repr=False)
class Formation:
    """The place of each shirt by where the ball will next be touched, for a team that attacks +x.

    places        (2, 15, 9, 11, 2): without and with the ball; by the ball's x and y, from line to line; by shirt; x y
    learned_from  the fingerprints of the matches
    """

    team: str
    places: Floats
    learned_from: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        places = np.array(self.places, dtype=float)
        if places.shape != SHAPE or not (np.abs(places) <= 2.0 * HALF_LENGTH).all():
            raise ValueError(f"a formation needs places on or near the pitch, of shape {SHAPE}, not {places.shape}")
        object.__setattr__(self, "places", places)

    def __repr__(self) -> str:
        return f"<Formation of {self.team}, from {len(self.learned_from)} matches>"

    def homes(self, ball: ArrayLike, has_ball: ArrayLike = True) -> Floats:
        """(..., 11, 2): everybody's place for a `ball` at (..., 2), by whether this team `has_ball`.

        In play, nobody goes beyond the offside line.
        """
        return places_for(self.places, np.asarray(ball, dtype=float), np.asarray(has_ball, dtype=int))

    def save(self, path: StrPath) -> None:
        """Write it to `path` as JSON, to the centimetre, for `load_formation`."""
        content = {"team": self.team, "learned_from": self.learned_from, "places": self.places.round(2).tolist()}
        with replacing(path) as draft:
            draft.write_text(json.dumps(FORMAT.header | content, separators=(",", ":")) + "\n", encoding="utf-8")


def load_formation(path: StrPath | None = None) -> Formation:
    """The formation saved at `path`; by default that of helios-base, which the built-in players hold."""
    if path is None:
        return _shipped()
    file = home_expanded(path)
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise ValueError("it is too large for a formation")
        content = msgspec.convert(FORMAT.opened(json.loads(file.read_bytes())), _Content)
        return Formation(content.team, np.array(content.places), tuple(content.learned_from))
    except OSError as error:
        raise ValueError(f"{file}: cannot read the formation: {error.strerror}") from error
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


@cache
def _shipped() -> Formation:
    return load_formation(SHIPPED)


@jitable
def between_entries(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The column and the row of the entry before a place of the ball, and how far it lies towards the next ones."""
    across = np.minimum(np.maximum((x / HALF_LENGTH + 1.0) / 2.0, 0.0), 1.0 - 1e-9) * (COLUMNS - 1)
    down = np.minimum(np.maximum((y / HALF_WIDTH + 1.0) / 2.0, 0.0), 1.0 - 1e-9) * (ROWS - 1)
    return np.floor(across), np.floor(down), across - np.floor(across), down - np.floor(down)


class Corners(NamedTuple):
    """The four entries around places of the ball, each (..., 4)."""

    entries: np.ndarray  # indices into a table whose first three axes are made one
    weights: Floats


def corners(ball: Floats, has_ball: np.ndarray) -> Corners:
    column, row, right, lower = (part[..., None] for part in between_entries(ball[..., 0], ball[..., 1]))
    next_column, next_row = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    entries = (has_ball[..., None] * COLUMNS + column + next_column) * ROWS + row + next_row
    weights = np.where(next_column, right, 1.0 - right) * np.where(next_row, lower, 1.0 - lower)
    return Corners(entries.astype(int), weights)


def places_for(table: Floats, ball: Floats, has_ball: np.ndarray) -> Floats:
    entries, weights = corners(ball, has_ball)
    return np.einsum("...c,...cpa->...pa", weights, table.reshape(-1, TEAM_SIZE, 2)[entries])
