"""Work through many matches on all cores, or on whatever `joblib.parallel_config` names."""

import os
import socket
import threading
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from soccerlab.cores import allowed_jobs
from soccerlab.logs.limits import LogError, LogWarning
from soccerlab.logs.match import Match
from soccerlab.logs.reader import read_quietly
from soccerlab.logs.sources import MatchSources, find_matches
from soccerlab.progress import with_progress

Result = TypeVar("Result")
Warned = list[tuple[str, type[Warning]]]
_MOST_ERRORS_SHOWN = 3


class _Outcome(NamedTuple):
    result: Any
    warned: Warned
    unreadable: str | None = None


class _Identified(NamedTuple):
    source: str
    identity: Hashable
    result: Any


def map_matches(
    function: Callable[[Match], Result], matches: MatchSources, *, description: str = "Reading"
) -> list[Result]:
    """`function(match)` for each match, in order. Only the results are kept, so keep them small.

    matches      a match, a path, a folder, a glob such as "logs/*.rcg.gz", or a list of those
    description  the words beside the progress bar

    Files are read and worked on in parallel. One that cannot be read is named in a LogWarning and has no
    result; if none can, that is a LogError. Matches that are already in memory stay in this process.

    >>> import soccerlab as sl
    >>> map_matches(lambda match: match.score, [sl.sample_match()])
    [(1, 2)]
    """
    items = find_matches(matches)
    # A worker has its own working directory.
    jobs = [(function, item.absolute(), str(item), _process()) for item in items if not isinstance(item, Match)]
    outcomes = _run(jobs)
    results, errors = [], []
    for item in with_progress(items, description, "match"):
        outcome = _Outcome(_apply(function, item), []) if isinstance(item, Match) else next(outcomes)
        for message, category in outcome.warned:
            warnings.warn(message, category, stacklevel=2)
        if outcome.unreadable:
            errors.append(outcome.unreadable)
        else:
            results.append(outcome.result)
    next(outcomes, None)  # Lets joblib finish.

    if not results:
        shown = "; ".join(errors[:_MOST_ERRORS_SHOWN]) + "; ..." * (len(errors) > _MOST_ERRORS_SHOWN)
        raise LogError(shown if len(errors) == 1 else f"none of the {len(errors)} files can be read: {shown}")
    for error in errors:
        warnings.warn(f"skipped {error}", LogWarning, stacklevel=2)
    return results


def map_distinct(
    function: Callable[[Match], Result], matches: MatchSources, description: str, *, by_teams: bool = False
) -> list[Result]:
    """As `map_matches`, with one result for each match, however often and in whatever files it is given.

    A match is known by its fingerprint. `by_teams` is for results that go by a team's name: there, the same play
    under other names is another team's match.
    """
    found = map_matches(partial(_identified, function, by_teams), matches, description=description)
    return [found[place].result for place in first_of_each((each.source, each.identity) for each in found)]


def first_of_each(matches: Iterable[tuple[str, Hashable]]) -> list[int]:
    """Of some (name, fingerprint) pairs, the place of the first with each fingerprint. The others get a warning."""
    firsts: dict[Hashable, tuple[int, str]] = {}
    copies = []
    for place, (name, fingerprint) in enumerate(matches):
        if fingerprint in firsts:
            copies.append(f"{name}: it is the same match as {firsts[fingerprint][1]}")
        firsts.setdefault(fingerprint, (place, name))
    if copies:
        message = f"left out {len(copies)} log(s) of a match that is given already, such as {copies[0]}"
        warnings.warn(message, LogWarning, stacklevel=3)
    return [place for place, _ in firsts.values()]


def _identified(function: Callable[[Match], Any], by_teams: bool, match: Match) -> _Identified:
    return _Identified(match.source, (match.fingerprint, match.teams if by_teams else ()), function(match))


def _run(jobs: list[tuple[Any, ...]]) -> Iterator[_Outcome]:
    if len(jobs) < 2:
        return (_read_and_apply(*job) for job in jobs)
    import joblib  # Importing it takes longer than reading one log.

    backend, n_jobs = joblib.parallel.get_active_backend()[0], allowed_jobs()
    if isinstance(backend, joblib.parallel.LokyBackend):  # An idle process would still cost its start.
        n_jobs = min(joblib.effective_n_jobs(n_jobs), len(jobs))
    parallel = joblib.Parallel(n_jobs, return_as="generator" if backend.supports_return_generator else "list")
    return iter(parallel(joblib.delayed(_read_and_apply)(*job) for job in jobs))


def _read_and_apply(function: Callable[[Match], Any], path: Path, source: str, caller: tuple[str, int]) -> _Outcome:
    try:
        match = read_quietly(path, source)
    except LogError as error:
        return _Outcome(None, [], str(error))
    warned: Warned = [(f"{source}: {note}", LogWarning) for note in match.notes]
    with nullcontext() if _process() == caller else _RECORDER.recording(warned):
        return _Outcome(_apply(function, match), warned)


def _apply(function: Callable[[Match], Result], match: Match) -> Result:
    try:
        return function(match)
    except Exception as error:
        error.add_note(f"while working on {match.source}")
        raise


def _process() -> tuple[str, int]:
    return socket.gethostname(), os.getpid()


class _WarningRecorder:
    """`warnings.catch_warnings` for a worker with several threads, as Dask's have: the first in starts it for all."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.by_thread: dict[int, Warned] = {}
        self.restore = ExitStack()

    @contextmanager
    def recording(self, warned: Warned) -> Iterator[None]:
        with self.lock:
            if not self.by_thread:
                self.restore.enter_context(warnings.catch_warnings())
                warnings.showwarning = self.record
            self.by_thread[threading.get_ident()] = warned
        try:
            yield
        finally:
            with self.lock:
                self.by_thread.pop(threading.get_ident(), None)
                if not self.by_thread:
                    self.restore.close()

    def record(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        warned = self.by_thread.get(threading.get_ident(), [])
        if (str(message), category) not in warned:
            warned.append((str(message), category))


_RECORDER = _WarningRecorder()
