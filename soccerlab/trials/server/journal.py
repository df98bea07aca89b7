"""A file that remembers finished trials, so that a long drill can be resumed."""

import json
from typing import Any

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.stored import StoredFormat

FORMAT = StoredFormat("soccerlab drill journal")
_HEADER = json.dumps({"kind": FORMAT.name, "version": FORMAT.version}).encode()  # It calls its format "kind".
_LONGEST_HEADER = 1000  # bytes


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
        if self._path is not None:
            with self._path.open("a", encoding="ascii", newline="\n") as file:
                file.write(json.dumps({"key": key, "result": result}) + "\n")


def _check_header(line: bytes) -> None:
    try:
        header = json.loads(line) if line.endswith(b"\n") else None
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or "kind" not in header:
        raise ValueError(f"this is not a {FORMAT.name}; choose another path")
    FORMAT.opened(header | {"format": header["kind"]})
