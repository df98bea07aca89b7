"""Asking any forecaster, a user's too: its maps are checked, and one that is being scored sees no later frame."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from soccerlab.forecast.base import Forecaster
from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES, ZoneGrid

_TOLERANCE = 1e-4  # of a map's sum; single precision stays within it


def checked_maps(
    name: str, forecaster: Forecaster, match: Match, frames: Ints, horizons: Sequence[int], grid: ZoneGrid = ZONES
) -> Floats:
    """(frames, horizons, rows, columns) from `predict`; a ValueError if what it gives are no probabilities."""
    _require_method(name, forecaster, "predict", "match, frames, horizons")
    return _predicted(name, forecaster, match, frames, horizons, grid, match.source)


def checked_scene_maps(
    name: str, forecaster: Any, scene: Scene, horizons: Sequence[int], grid: ZoneGrid = ZONES
) -> Floats:
    """(horizons, rows, columns) from `predict_scene`, checked in the same way."""
    _require_method(name, forecaster, "predict_scene", "scene, horizons")
    answer = forecaster.predict_scene(scene, horizons, **_grid_option(forecaster, grid))
    maps = _shaped(f"the forecaster {name!r}", answer, (len(horizons), *grid.shape))
    if fault := map_fault(maps):
        raise ValueError(f"the forecaster {name!r} gave {fault[1]}")
    return maps


def blind_maps(
    name: str, forecaster: Forecaster, match: Match, frames: Ints, horizons: Sequence[int], grid: ZoneGrid = ZONES
) -> Floats:
    """The `checked_maps` of a forecaster that is being scored.

    It is asked for one frame at a time, in order, and is given the match as far as that frame. The package's own
    classes, which a test holds to the same answers, get all frames in one call.
    """
    if type(forecaster).__module__.startswith("soccerlab.") or not len(frames):
        return checked_maps(name, forecaster, match, frames, horizons, grid)
    _require_method(name, forecaster, "predict", "match, frames, horizons")
    asked, places = np.unique(frames, return_inverse=True)
    maps = [
        _predicted(name, forecaster, so_far, np.array([len(so_far) - 1]), horizons, grid, match.source)
        for so_far in unfolding(match, asked.tolist())
    ]
    return np.concatenate(maps)[places]


def looks_as_far_as(name: str, forecaster: Forecaster, match: Match, frame: int, horizon: int) -> bool:
    """False if the forecaster itself refuses this horizon with a ValueError. What it answers is not looked at."""
    _require_method(name, forecaster, "predict", "match, frames, horizons")
    so_far = next(unfolding(match, [frame]))
    try:
        forecaster.predict(so_far, np.array([frame]), [horizon])
    except ValueError:
        return False
    return True


def unfolding(match: Match, frames: Sequence[int]) -> Iterator[Match]:
    """The match up to each of some rising frames, in arrays that hold nothing later.

    `Match.until` alone would leave the later frames in memory behind each slice, where compiled code reads them
    without an error. The file's name goes too: the server writes the final score into it.
    """
    whole = match.until(frames[-1])
    arrays = {name: values for name, values in vars(whole).items() if isinstance(values, np.ndarray)}
    known = {name: np.zeros(values.shape, values.dtype) for name, values in arrays.items()}
    stand_in, shown = copy.copy(whole), 0
    vars(stand_in).update(known, source=f"match {match.fingerprint}")
    for frame in frames:
        for name, values in arrays.items():
            known[name][shown : frame + 1] = values[shown : frame + 1]
        shown = frame + 1
        yield stand_in.until(frame)


def _require_method(name: str, forecaster: object, method: str, arguments: str) -> None:
    if isinstance(forecaster, type):
        raise ValueError(f"the forecaster {name!r} is the class {forecaster.__name__}; give an object of it")
    if not hasattr(forecaster, method):
        raise ValueError(
            f"the forecaster {name!r} is a {type(forecaster).__name__}, which has no {method}({arguments}); "
            'give one model, or several as {"name": model}'
        )


def _grid_option(forecaster: object, grid: ZoneGrid) -> dict[str, Any]:
    """A user's forecaster need not take a grid as long as the 60 zones are wanted."""
    own = getattr(forecaster, "grid", ZONES)
    return {} if grid == (own if isinstance(own, ZoneGrid) else ZONES) else {"grid": grid}


def _predicted(
    name: str, forecaster: Forecaster, match: Match, frames: Ints, horizons: Sequence[int], grid: ZoneGrid, source: str
) -> Floats:
    shape = (len(frames), len(horizons), *grid.shape)
    if not len(frames):
        return np.zeros(shape)
    answer = forecaster.predict(match, frames, horizons, **_grid_option(forecaster, grid))
    maps = _shaped(f"{source}: the forecaster {name!r}", answer, shape)
    if fault := map_fault(maps):
        raise ValueError(f"{source}, frame {frames[fault[0]]}: the forecaster {name!r} gave {fault[1]}")
    return maps


def _shaped(who: str, answer: object, shape: tuple[int, ...]) -> Floats:
    try:
        maps = np.array(answer, dtype=float)  # A copy, since a forecaster may fill the same array again.
    except (TypeError, ValueError):
        raise ValueError(f"{who} gave a {type(answer).__name__}, not an array of shape {shape}") from None
    if maps.shape != shape:
        raise ValueError(f"{who} gave shape {maps.shape}, not {shape}")
    return maps


def map_fault(maps: Floats) -> tuple[int, str] | None:
    """Of the first map that holds no probabilities: its place along the first axis, and what is wrong."""
    sums, least = maps.sum(axis=(-2, -1)), maps.min(axis=(-2, -1))
    sound = (least >= 0) & (np.abs(sums - 1) < _TOLERANCE)
    if sound.all():
        return None
    first = tuple(np.argwhere(~sound)[0])
    found = f"its sum is {sums[first]:.6g}, and its least value {least[first]:.3g}"
    return int(first[0]), f"a map that does not sum to 1 or has a negative value: {found}"
