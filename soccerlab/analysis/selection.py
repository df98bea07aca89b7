"""Which matches count: each once, under a team's names, and only for what its log holds of it."""

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from soccerlab.logs import LogWarning, Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.logs.tracking import CYCLES_PER_SECOND
from soccerlab.world import modes
from soccerlab.world.numeric import Bools, Floats

Result = TypeVar("Result")
_MOST_GAPS = 5  # that damage may leave; more are the work of a filter
_MOST_LOST = 0.01  # of the cycles of a whole match
_MOST_GAPS_IN_FOOTBALL = 0.1  # of the frames; tracking loses the ball now and then


class Coverage(NamedTuple):
    """How much of its match a log holds."""

    cycles: int  # of play, without a shoot-out
    finished: bool  # it reaches the match's end
    thinned: bool  # Frames are missing all through, so neither events nor shares of the time can be told.
    flaw: str  # why it is no whole match; empty for one

    @property
    def whole(self) -> bool:
        return not self.flaw


class _Log(NamedTuple):
    source: str
    teams: tuple[str, str]
    held: Coverage | None  # None for a match of other teams
    results: list[Any]  # one, or none


def coverage(match: Match) -> Coverage:
    # The first frame of a shoot-out shows the last cycle of play. The clock stands at 0 until the kick-off.
    frames = np.count_nonzero(~match.shoot_out) + 1
    clock = np.maximum(match.cycle[:frames], 1)
    skipped = np.diff(clock) - 1
    # A kick-off that is taken at once shows in no frame.
    second_half = match.new_halves([CYCLES_PER_SECOND * match.physics.server.half_time])
    at_half_time = (skipped == 1) & (second_half | match.in_mode(modes.KICK_OFFS))[1:frames]
    gaps = skipped[(skipped > 0) & ~at_half_time]
    cycles = len(np.unique(clock)) + np.count_nonzero(at_half_time)
    many_gaps = len(gaps) > (_MOST_GAPS if match.physics.simulated else _MOST_GAPS_IN_FOOTBALL * len(match))
    finished, thinned = _is_finished(match), many_gaps or "calls" in match.missing
    flaws = {
        f"frames are missing in {len(gaps):,} places": many_gaps,
        "rows with the referee's calls are missing": thinned,
        f"the log ends at cycle {clock[-1]:,}, before the match does": not finished,
        f"the log begins at cycle {clock[0]:,}": clock[0] > 1,
        f"{gaps.sum():,} cycles are missing": gaps.sum() > _MOST_LOST * cycles,
    }
    return Coverage(int(cycles), finished, thinned, next((flaw for flaw, holds in flaws.items() if holds), ""))


def _is_finished(match: Match) -> bool:
    half, last = CYCLES_PER_SECOND * match.physics.server.half_time, match.cycle[-1]
    if match.shoot_out[-1] or last == 2 * half:
        return True
    # A trainer may call time at any moment. A match has one half or two, and perhaps extra time.
    on_time = last == half or last > 2 * half or "server parameters" in match.derived
    return bool(match.play_mode[-1] == "time_over" and on_time)


def goals_in(match: Match) -> Floats:
    """(2,): each side's goals within the log. NaN for real football, whose running score is not known."""
    if match.play_mode[-1] == "time_over":
        return np.subtract(match.score, match.scores[0])
    if not match.physics.simulated and not match.scores.any():
        return np.full(2, np.nan)
    return match.scores[-1] - match.scores[0]  # An excerpt carries its whole match's final score.


def counted(whole: Iterable[bool]) -> Bools:
    """Which of some logs have a part in a mean or a sum: the whole matches or, if there is none, all."""
    chosen = np.fromiter(whole, bool)
    return chosen | ~chosen.any()


def map_logs(
    function: Callable[[Match], Result],
    matches: MatchSources,
    description: str,
    *,
    of_team: tuple[str, ...] = (),
    with_thinned: bool = False,
) -> list[Result]:
    """`map_distinct`, with a warning of logs that are no whole match. Unless asked for, thinned ones are left out.

    With a team's names, only its matches are worked on, and each name must play in one.
    """
    visit = partial(_visit, function, of_team, with_thinned)
    logs = map_distinct(visit, matches, description, by_teams=True)
    require_teams(of_team, (name for log in logs for name in log.teams))
    flawed = [(f"{log.source}: {log.held.flaw}", log.held.thinned) for log in logs if log.held and log.held.flaw]
    thinned, parts = ([flaw for flaw, is_thinned in flawed if is_thinned == kind] for kind in (True, False))
    results = [result for log in logs for result in log.results]
    if not results:
        raise ValueError(f"{thinned[0]}, so its actions cannot be told; give the log with all its frames")
    fate = "give only their score" if with_thinned else "are left out"
    for flaws, what in ((thinned, f"have been thinned out, and {fate}"), (parts, "are incomplete")):
        if flaws:
            warnings.warn(f"{len(flaws)} log(s) {what}, such as {flaws[0]}", LogWarning, stacklevel=3)
    return results


def _visit(function: Callable[[Match], Any], of_team: tuple[str, ...], with_thinned: bool, match: Match) -> _Log:
    if of_team and set(of_team).isdisjoint(match.teams):
        return _Log(match.source, match.teams, None, [])
    held = coverage(match)
    return _Log(match.source, match.teams, held, [function(match)] if with_thinned or not held.thinned else [])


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
