"""A file that remembers finished trials, so that a long drill can be resumed."""

import json
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

import msgspec

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.stored import StoredFormat
from soccerlab.trials.server.fingerprints import Fingerprint
from soccerlab.trials.server.line_up import changed_program, programs_of
from soccerlab.trials.server.settings import Team

Trial = TypeVar("Trial")
FORMAT = StoredFormat("soccerlab drill journal")
_HEADER = json.dumps({"kind": FORMAT.name, "version": FORMAT.version}).encode()  # It calls its format "kind".
_LONGEST_HEADER = 1000  # bytes


class Journal:
    """Results by key, as lines of JSON that are only ever appended. Without a path, it lives in memory."""

    def __init__(self, path: StrPath | None) -> None:
        self.path = None if path is None else home_expanded(path)
        self.results: dict[str, list[Any]] = {}
        if self.path is None:
            return
        if not self.path.is_file() or not self.path.stat().st_size:
            with replacing(self.path) as draft:
                draft.write_bytes(_HEADER + b"\n")
        with self.path.open("rb+") as file:
            try:
                _check_header(file.readline(_LONGEST_HEADER))
            except ValueError as error:
                raise ValueError(f"{path}, line 1: {error}") from error
            *lines, unfinished = file.read().split(b"\n")
            for number, line in enumerate(lines, start=2):
                try:
                    entry = json.loads(line)
                    self.results[entry["key"]] = list(entry["result"])
                except (ValueError, TypeError, KeyError) as error:
                    raise ValueError(f"{path}, line {number}: damaged; delete the line to replay it") from error
            # A run that was killed while writing leaves half a line.
            file.truncate(file.tell() - len(unfinished))

    def add(self, key: str, result: list[Any]) -> None:
        self.results[key] = result
        if self.path is not None:
            with self.path.open("a", encoding="ascii", newline="\n") as file:
                file.write(json.dumps({"key": key, "result": result}) + "\n")


class Cast:
    """The programs of a drill. A journal knows a trial's teams by name, so it keeps their fingerprints too."""

    def __init__(self, journal: Journal, teams: tuple[Team, Team], server: StrPath) -> None:
        self._journal, self._teams, self._server = journal, teams, server
        self._key = "programs of {!r} against {!r}".format(*(team.name for team in teams))
        self._programs = None if journal.path is None else programs_of(teams, server)

    def check(self, has_trials: bool) -> None:
        """Refuse a journal in which other programs played under these names."""
        if self._programs is None:
            return
        path = self._journal.path
        if stored := self._journal.results.get(self._key):
            try:
                change = changed_program(self._teams, msgspec.convert(stored, list[Fingerprint]), self._programs)
            except (ValueError, msgspec.MsgspecError) as error:
                raise ValueError(f"{path}: the line of the {self._key} is damaged: {error}") from error
            if change:
                raise ValueError(f"{path}: {change}; choose another journal")
        elif has_trials:
            warnings.warn(f"{path}: no record says which programs played it, so they may not be today's", stacklevel=3)

    def noting(self, trials: Iterator[Trial]) -> Iterator[Trial]:
        """Pass the trials on. Programs that never play one stay out of the journal, so that they may be mended."""
        for first in islice(trials, 1):
            self._note()
            try:
                yield first
                yield from trials
            finally:
                self._note()  # A team may write its files as it ends.

    def _note(self) -> None:
        """Data that has changed since the start is taken for the teams' output."""
        if self._programs is not None:
            pairs = zip(self._programs, programs_of(self._teams, self._server), strict=True)
            lasting = msgspec.to_builtins([before.without_outputs(now) for before, now in pairs])
            if lasting != self._journal.results.get(self._key):
                self._journal.add(self._key, lasting)


def _check_header(line: bytes) -> None:
    try:
        header = json.loads(line) if line.endswith(b"\n") else None
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or "kind" not in header:
        raise ValueError(f"this is not a {FORMAT.name}; choose another path")
    FORMAT.opened(header | {"format": header["kind"]})
