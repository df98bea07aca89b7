"""What a live team leaves behind: its decisions on the ball, how often it fell back, and how long it took."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from soccerlab.files import StrPath, replacing
from soccerlab.forecast.storage import read_arrays, write_arrays
from soccerlab.stored import StoredFormat
from soccerlab.team.decision_records import DECISIONS_FILE, Decision, as_columns, write_columns
from soccerlab.trials.server.summaries import SUMMARY, SUMMARY_FILE, SUMMARY_FILES

MESSAGES, MESSAGES_FILE = StoredFormat("soccerlab proxy messages"), "messages.npz"
Message = tuple[str, bytes]  # the name of the call, and its request
_MOST_ERRORS = 20  # different ones that are kept


class Records:
    """Of one team in one match."""

    def __init__(self) -> None:
        self.answers: Counter[str] = Counter()  # by the kind of orders; "host", "late" and "raised" are the host's
        self.errors: list[str] = []
        self.decisions: list[Decision] = []
        self.messages: list[Message] = []
        self._cycle_seconds: defaultdict[tuple[int, int], float] = defaultdict(float)

    def count(self, moment: tuple[int, int], kind: str, seconds: float) -> None:
        self.answers[kind] += 1
        self._cycle_seconds[moment] += seconds

    def is_new(self, error: str) -> bool:
        new = error not in self.errors and len(self.errors) < _MOST_ERRORS
        self.errors += [error] * new
        return new

    def summary(self) -> dict[str, Any]:
        """The answers by kind, the errors, and the processor time of all answers of a cycle together, in ms."""
        times = 1000.0 * np.array(list(self._cycle_seconds.values()) or [0.0])
        spent = {"median_ms": np.median(times), "p99_ms": np.percentile(times, 99), "most_ms": times.max()}
        return {
            "answers": dict(self.answers),
            "errors": self.errors,
            **{name: round(float(value), 2) for name, value in spent.items()},
        }

    tally = summary  # Outside checks of the service call it so.

    def save(self, folder: Path) -> None:
        if self.decisions:
            write_columns(folder / DECISIONS_FILE, as_columns(self.decisions))
        with replacing(folder / SUMMARY_FILE) as draft:
            draft.write_text(json.dumps(SUMMARY.header | self.summary(), indent=1), encoding="utf-8")
        if self.messages:
            save_messages(folder / MESSAGES_FILE, self.messages)


def holds_records(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*SUMMARY_FILES, DECISIONS_FILE, MESSAGES_FILE))


def save_messages(path: StrPath, messages: Iterable[Message]) -> None:
    calls, requests = zip(*messages, strict=True)
    content = np.frombuffer(b"".join(requests), np.uint8)
    write_arrays(path, MESSAGES, {"calls": calls, "ends": np.cumsum(list(map(len, requests))), "content": content})


def load_messages(path: StrPath) -> list[Message]:
    stored = read_arrays(path, MESSAGES)
    try:
        requests = np.split(stored["content"], stored["ends"][:-1])
        return [(str(call), request.tobytes()) for call, request in zip(stored["calls"], requests, strict=True)]
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: the messages are damaged: {error}") from error
