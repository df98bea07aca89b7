"""Many matches, however they are named: paths, folders, globs or matches already read."""

import glob
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from soccerlab.files import StrPath
from soccerlab.logs.errors import LogError
from soccerlab.logs.match import Match
from soccerlab.logs.reader import read_match

MatchSource = Match | StrPath
MatchSources = MatchSource | Iterable[MatchSource]
Result = TypeVar("Result")


def find_matches(sources: MatchSources) -> list[Match | Path]:
    """Expand folders and globs, in the order of their names; reads nothing."""
    found: list[Match | Path] = []
    for source in [sources] if isinstance(sources, Match | str | os.PathLike) else sources:
        if isinstance(source, Match):
            found.append(source)
        elif Path(source).is_dir():
            found += sorted(Path(source).glob("*.rcg*"))
        else:
            found += [Path(name) for name in sorted(glob.glob(str(source)))] or [Path(source)]  # noqa: PTH207
    if not found:
        raise LogError(f"{sources}: no logs found")
    return found


def map_matches(
    function: Callable[[Match], Result], sources: MatchSources, *, description: str = "Reading"
) -> list[Result]:
    """`function(match)` for each match, in order, without holding every match in memory."""
    return [function(item if isinstance(item, Match) else read_match(item)) for item in find_matches(sources)]
