"""From what a user hands to a view to what the view works on."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

from soccerlab.data import sample_match
from soccerlab.experiments.scenes import opening_frame
from soccerlab.files import StrPath
from soccerlab.logs import Match, read_match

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
    return match._checked_frame(frame)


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
