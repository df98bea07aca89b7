"""What a live team leaves behind: its decisions on the ball, how often it fell back, and how long it took."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.files import StrPath, home_expanded, replacing
from soccerlab.forecast.storage import read_arrays, write_arrays
from soccerlab.stored import StoredFormat
from soccerlab.team.belief import Belief
from soccerlab.team.orders import Orders
from soccerlab.world.physics import DEFAULT_PHYSICS, Physics
from soccerlab.world.pitch import LEFT, NOBODY, facing_right, swap_player
from soccerlab.world.scene import Scene

TALLY, DECISIONS, MESSAGES = (StoredFormat(f"soccerlab {name}") for name in ("tally", "decisions", "proxy messages"))
TALLY_FILE, DECISIONS_FILE, MESSAGES_FILE = "tally.json", "decisions.npz", "messages.npz"
Message = tuple[str, bytes]  # the name of the call, and its request
_MOST_ERRORS = 20  # different ones that are kept


class Records:
    """Of one team in one match."""

    def __init__(self) -> None:
        self.answers: Counter[str] = Counter()  # by the kind of orders; "host", "late" and "raised" are the host's
        self.errors: list[str] = []
        self._cycle_seconds: defaultdict[tuple[int, int], float] = defaultdict(float)
        self._decisions: list[dict[str, Any]] = []

    def count(self, moment: tuple[int, int], kind: str, seconds: float) -> None:
        self.answers[kind] += 1
        self._cycle_seconds[moment] += seconds

    def is_new(self, error: str) -> bool:
        new = error not in self.errors and len(self.errors) < _MOST_ERRORS
        self.errors += [error] * new
        return new

    def add_decision(self, side: int, belief: Belief, orders: Orders | None) -> None:
        orders = orders or Orders((), "host")
        self._decisions.append(
            {name: getattr(belief, name) for name in ("cycle", "me", "mode", "ball", "players", "ages", "types")}
            | {
                "side": side,
                "keeps_goal": [player in belief.goalkeepers for player in range(len(belief.players))],
                "kind": orders.kind,
                "target": np.full(2, np.nan) if orders.target is None else orders.target[:2],
                "receiver": NOBODY if orders.receiver is None else orders.receiver,
                "probability": np.nan if orders.probability is None else orders.probability,
            }
        )

    def tally(self) -> dict[str, Any]:
        """The answers by kind, and the processor time of all answers of a cycle together, in ms."""
        times = 1000.0 * np.array(list(self._cycle_seconds.values()) or [0.0])
        spent = {"median_ms": np.median(times), "p99_ms": np.percentile(times, 99), "most_ms": times.max()}
        return {
            "answers": dict(self.answers),
            "errors": self.errors,
            **{name: round(float(value), 2) for name, value in spent.items()},
        }

    def save(self, folder: Path) -> None:
        with replacing(folder / TALLY_FILE) as draft:
            draft.write_text(json.dumps(TALLY.header | self.tally(), indent=1), encoding="utf-8")
        if self._decisions:
            columns = {name: np.array([row[name] for row in self._decisions]) for name in self._decisions[0]}
            singles = {name: each.astype(np.float32) for name, each in columns.items() if each.dtype.kind == "f"}
            write_arrays(folder / DECISIONS_FILE, DECISIONS, columns | singles)


def load_decisions(path: StrPath, physics: Physics | None = None) -> pd.DataFrame:
    """A row for each cycle in which one of our players could kick, in the log's own frame.

    cycle, player            when and who
    scene                    what he believed, with the ages of his sightings
    kind                     what he did: "pass", "dribble", "shot", ...; "host" where the host decided
    receiver, probability    of a pass; -1 and NaN where there is none
    target_x, target_y       where the ball was to be met

    Give the match's `physics` for the players' types; without it, all have the default type.
    """
    path = home_expanded(path)
    stored = read_arrays(path / DECISIONS_FILE if path.is_dir() else path, DECISIONS)
    rows = []
    try:
        for number in range(len(stored["cycle"])):
            row = {name: column[number] for name, column in stored.items() if column.ndim}
            scene = Scene(
                row["ball"], row["players"], row["me"], types=row["types"] if physics else None,
                goalkeepers=np.flatnonzero(row["keeps_goal"]), physics=physics or DEFAULT_PHYSICS,
                mode=str(row["mode"]), ages=row["ages"],
            )  # fmt: skip
            receiver = int(row["receiver"])
            if row["side"] != LEFT:
                scene, receiver = scene.turned(), receiver if receiver == NOBODY else swap_player(receiver)
            x, y = facing_right(row["target"].astype(float), row["side"])
            rows.append((row["cycle"], scene.kicker, scene, str(row["kind"]), receiver, row["probability"], x, y))
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: the decisions are damaged, or belong to another match: {error}") from error
    columns = ["cycle", "player", "scene", "kind", "receiver", "probability", "target_x", "target_y"]
    return pd.DataFrame(rows, columns=columns)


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
