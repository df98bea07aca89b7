"""A file that remembers finished trials, so that a long drill can be resumed."""

import json
from typing import Any

from soccerlab.files import StrPath, home_expanded, replacing

_KIND = "soccerlab drill journal"
_VERSION = 1
_HEADER = json.dumps({"kind": _KIND, "version": _VERSION}).encode()


class Journal:
    """Results by key, as lines of JSON that are only ever appended. Without a path, it lives in memory."""

    def __init__(self, path: StrPath | None) -> None:
        self._path = None if path is None else home_expanded(path)
        self.results: dict[str, list[Any]] = {}
        if self._path is None:
            return
        if not self._path.is_file() or not self._path.stat().st_size:
            with replacing(self._path) as draft:
                draft.write_bytes(_HEADER + b"\n")
        with self._path.open("rb+") as file:
            if file.readline(2 * len(_HEADER)) != _HEADER + b"\n":
                raise ValueError(f"{path}, line 1: not a {_KIND} of version {_VERSION}; choose another path")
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
        if self._path is not None:
            with self._path.open("a", encoding="ascii", newline="\n") as file:
                file.write(json.dumps({"key": key, "result": result}) + "\n")
