"""Work through each match once, however often and under whatever file names it is given."""

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from soccerlab.logs import LogWarning, Match, MatchSources, map_matches

Result = TypeVar("Result")
_Key = tuple[str, tuple[str, str]]


def map_distinct(function: Callable[[Match], Result], matches: MatchSources, description: str) -> list[Result]:
    """As `map_matches`, without the result of a match whose fingerprint and teams have come before."""
    results: dict[_Key, Result] = {}
    copies = []
    for key, source, result in map_matches(partial(_keyed, function), matches, description=description):
        if key in results:
            copies.append(source)
        results.setdefault(key, result)
    if copies:
        message = f"left out {len(copies)} log(s) of a match that is given already, such as {copies[0]}"
        warnings.warn(message, LogWarning, stacklevel=3)
    return list(results.values())


def team_names(team: str | Iterable[str]) -> tuple[str, ...]:
    names = tuple(team) if isinstance(team, Iterable) and not isinstance(team, str) else (team,)
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError(f"a team is given by its name in the logs, or by a list of its names, not {team!r:.60}")
    return tuple(dict.fromkeys(names))


def require_teams(names: Iterable[str], played: Iterable[str], logs: str = "these logs") -> None:
    played = sorted(set(played))
    if missing := [name for name in names if name not in played]:
        raise ValueError(
            f"no team {', '.join(map(repr, missing))} plays in {logs}; they have {', '.join(map(repr, played))}"
        )


def _keyed(function: Callable[[Match], Result], match: Match) -> tuple[_Key, str, Result]:
    return (match.fingerprint, match.teams), match.source, function(match)
