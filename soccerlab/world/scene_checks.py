"""What a scene's arguments must be, and the error of a scene that cannot be built or played."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from soccerlab.world.numeric import Bools, Floats
from soccerlab.world.physics import RESTED
from soccerlab.world.pitch import PLAYERS, player_index, player_name

_ANY_SCENE = "scene"
LARGEST_VALUE = 1e4  # far beyond any position, speed or angle; keeps squares and sums exact enough
# What is known of each player beside his motion: the default, the least value, and a bound above.
TRAITS = {
    "neck": (0.0, -LARGEST_VALUE, LARGEST_VALUE),
    "types": (0.0, 0.0, LARGEST_VALUE),
    "ages": (0.0, 0.0, 1e9),
    "grounded": (0.0, 0.0, 1e9),
    "stamina": (RESTED, 0.0, 1e13),
}
_DEFAULTS, _LEAST, _BOUNDS = np.repeat(np.transpose(list(TRAITS.values()))[..., None], PLAYERS, axis=-1)


class SceneError(ValueError):
    """A scene cannot be built, or its kick cannot be played. `cause` says why, and `place` which scene it is."""

    def __init__(self, cause: str, place: str = _ANY_SCENE) -> None:
        super().__init__(cause, place)
        self.cause, self.place = cause, place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def cause_of(error: Exception) -> str:
    """An error's text, for a message that says by itself which scene is meant."""
    return error.cause if isinstance(error, SceneError) and error.place == _ANY_SCENE else str(error)


def present_players(players: Floats, active: ArrayLike | None) -> Bools:
    if active is None:
        present = ~(np.isnan(players[:, 0]) & np.isnan(players[:, 1]))
    else:
        present = shaped("active", active, (PLAYERS,)).astype(bool)
    if not np.abs(players[present]).max(initial=0.0) < LARGEST_VALUE:
        player = int((present & ~(np.abs(players) < LARGEST_VALUE).all(axis=1)).argmax())
        raise SceneError(f"{player_name(player)} needs ordinary numbers, not {players[player].tolist()}")
    return present


def checked_traits(given: tuple[ArrayLike | None, ...], present: Bools, type_count: int) -> dict[str, NDArray]:
    """The arrays of `TRAITS`. An absent player's value may be anything; if it is unusable, he gets the default."""
    table = _DEFAULTS.copy()
    traits = dict(zip(TRAITS, table, strict=True))
    for name, values in zip(TRAITS, given, strict=True):
        if values is not None:
            traits[name][:] = shaped(name, values, (PLAYERS,))
    sound, types = (table >= _LEAST) & (table < _BOUNDS), traits["types"]
    sound[list(TRAITS).index("types")] &= (types < type_count) & (types == np.floor(types))
    if not sound.all():
        for row, player in np.argwhere(present & ~sound).tolist():
            name, value = list(TRAITS)[row], table[row, player]
            cause = f"needs ordinary numbers, not {name} {value:g}"
            if name == "types":
                cause = f"has type {value:g}, but `physics` has types 0 to {type_count - 1}"
            raise SceneError(f"{player_name(player)} {cause}")
        np.copyto(table, _DEFAULTS, where=~sound)
    return traits | {"types": types.astype(np.int64)}


def checked_goalkeepers(goalkeepers: Iterable[int | str]) -> tuple[int, ...]:
    try:
        if isinstance(goalkeepers, str):
            raise TypeError(f"{goalkeepers!r} is no list")
        return tuple(sorted(set(map(player_index, goalkeepers))))
    except (TypeError, ValueError) as error:
        raise SceneError(f"goalkeepers must be a list of players, such as ['l1', 'r1']: {error}") from None


def shaped(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise SceneError(f"{name} must be numbers of shape {shape}: {error}") from error
    if array.shape != shape:
        raise SceneError(f"{name} must have shape {shape}, not {array.shape}")
    return array
