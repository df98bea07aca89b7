"""From what a user hands to a view to what the view works on."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from soccerlab.data import sample_match
from soccerlab.experiments.scenes import opening_frame
from soccerlab.files import StrPath
from soccerlab.forecast import Forecaster, load_forecaster
from soccerlab.forecast.base import checked_frames
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.logs import Match, read_match
from soccerlab.world.pitch import SIDE_OF_PLAYER
from soccerlab.world.scene import Scene

_shared_sample = cache(sample_match)


def as_match(match: Match | StrPath | None) -> Match:
    """A match, a log's path, or None for the sample."""
    if match is None:
        return _shared_sample()
    if isinstance(match, str | os.PathLike):
        return read_match(match)
    if not isinstance(match, Match):
        raise ValueError(f"a view opens on a match or the path of a log, not on {type(match).__name__}")
    return match


def chosen_frame(match: Match, frame: int | None, cycle: int | None = None) -> int:
    """The frame that was asked for; by default a moment worth looking at."""
    if frame is not None and cycle is not None:
        raise ValueError(f"{match.source}: give either a frame or a cycle")
    if cycle is not None:
        return match.frame_at(cycle)
    if frame is None:
        return opening_frame(match)
    if np.ndim(frame):
        raise ValueError(f"{match.source}: a view shows one frame, not {frame!r}")
    return int(checked_frames(match, [frame])[0])


def scene_at(match: Match, frame: int) -> Scene:
    """The scene at any frame. Where nobody can kick, the kicker is the attacker nearest to the ball."""
    if match.can_kick[frame].any():
        return match.scene(frame)
    distances = np.hypot(*(match.players[frame, :, :2] - match.ball[frame, :2]).T)
    defends = match.attacking_side[frame] != SIDE_OF_PLAYER
    return match.scene(frame, kicker=int(np.lexsort((distances, defends, ~match.active[frame]))[0]))


def named(things: Any) -> dict[str, Any]:
    """One thing, a list or a dictionary of them, by name. A string is its own name."""
    if isinstance(things, Mapping):
        return {str(name): thing for name, thing in things.items()}
    names: dict[str, Any] = {}
    for thing in things if isinstance(things, list | tuple) else [things]:
        name = thing if isinstance(thing, str) else getattr(thing, "__name__", type(thing).__name__)
        names[free_name(name.strip("<>"), names)] = thing
    return names


def free_name(name: str, taken: Mapping[str, Any]) -> str:
    return next(each for each in (name, *(f"{name} {n + 2}" for n in range(len(taken)))) if each not in taken)


def as_forecasters(forecasters: Any) -> dict[str, Forecaster]:
    """By name; a string stands for the shipped model of that method."""
    found = {name: shipped(each) if isinstance(each, str) else each for name, each in named(forecasters).items()}
    if not found:
        raise ValueError("give at least one forecaster")
    for name, forecaster in found.items():
        if not callable(getattr(forecaster, "predict", None)):
            raise ValueError(f"{name} is no forecaster: it needs a method predict(match, frames, horizons)")
    return found


@cache
def shipped(method: str) -> Any:
    return load_forecaster(method=method)


def checked_horizon(horizon: int) -> int:
    if not isinstance(horizon, int | np.integer) or not 1 <= horizon <= LONGEST_HORIZON:
        raise ValueError(f"the horizon must be a whole number of cycles from 1 to {LONGEST_HORIZON}, not {horizon!r}")
    return int(horizon)
