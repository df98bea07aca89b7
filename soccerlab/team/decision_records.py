"""The record of each cycle in which a live player could kick: what he believed, and what he did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccerlab.files import StrPath, home_expanded
from soccerlab.forecast.storage import read_arrays, write_arrays
from soccerlab.stored import StoredFormat
from soccerlab.team.belief import Belief, with_guessed_bodies
from soccerlab.team.orders import THEIR_GOAL, Orders
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import DEFAULT_PHYSICS, RESTED, Physics
from soccerlab.world.pitch import LEFT, NOBODY, PLAYERS, TEAM_SIZE, as_left_team, facing_right, swap_teams
from soccerlab.world.scene import Scene

DECISIONS_FILE = "decisions.npz"
Columns = dict[str, NDArray]  # the fields of `Decision`, each with a row for every decision

_HOST_SHOOTS_WITHIN = 30.0  # m from the goal
_UNTOLD = -1
# The steps to which numbers are rounded in the file. For the others they are below the noise of his sight.
_STEPS: dict[str, float | tuple[float, ...]] = {
    "ball": 0.002,
    "own": (0.002, 0.002, 0.002, 0.002, 0.1),
    "players": (0.1, 0.1, 0.05, 0.05, 5.0),
    "stamina": 10.0,
    "target": 0.01,
    "velocity": 0.002,
    "probability": 0.0001,
}
_NO_NUMBER = -(2**15)
_TABLE = (
    *("cycle", "player", "scene", "kind", "receiver", "probability", "target_x", "target_y"),
    *("vx", "vy", "called", "kicked", "ball_age", "body_ages"),
)


@dataclass
class Decision:
    """In the player's own frame. It is the host's until `obey` says otherwise."""

    side: int
    cycle: int
    me: int
    mode: str
    ball: Floats
    ball_age: int
    own: Floats  # his row of `players`, which the file keeps more exactly
    players: Floats
    ages: Ints
    body_ages: Ints  # -1 where the body's direction is unknown
    grounded: Ints
    types: Ints
    keeps_goal: Bools
    stamina: float
    kind: str = "host"
    target: Floats = field(default_factory=lambda: np.full(2, np.nan))
    receiver: int = NOBODY
    probability: float = np.nan
    velocity: Floats = field(default_factory=lambda: np.full(2, np.nan))  # the first step that his kick was to give
    called: bool = False
    kicked: int = _UNTOLD  # 1 or 0, as his next message says

    @classmethod
    def of(cls, side: int, belief: Belief) -> Self:
        """It holds copies, because a policy may edit a belief's arrays."""
        body_ages = np.where(np.isnan(belief.players[:, 4]), _UNTOLD, belief.body_ages)
        return cls(
            side, belief.cycle, belief.me, belief.mode, belief.ball.copy(), belief.ball_age,
            belief.players[belief.me].copy(), belief.players.copy(), belief.ages.astype(np.int8),
            body_ages.astype(np.int8), belief.grounded.astype(np.int8), belief.types.astype(np.int16),
            np.isin(np.arange(PLAYERS), belief.goalkeepers), belief.stamina,
        )  # fmt: skip

    def obey(self, belief: Belief, orders: Orders) -> None:
        """Note the orders that were sent to him. A ValueError leaves the decision the host's."""
        target, probability, receiver = _numbers_of(orders)
        if orders.host_shot and np.linalg.norm(belief.place - THEIR_GOAL) <= _HOST_SHOOTS_WITHIN:
            self.kind = f"host's shot or {orders.kind}"  # The proxy does not say which it was.
            return
        if kick := orders.actions[0].get("kick"):
            self.velocity = belief.scene.kicked_velocity(kick.get("power", 0.0), kick.get("direction", 0.0))
        self.kind, self.target, self.probability, self.receiver = orders.kind, target, probability, receiver
        self.called = any("call" in action.get("say", ()) for action in orders.actions)

    def confirm(self, kicked: bool) -> None:
        """By his next message, which knows whether the server got a kick in time."""
        self.kicked = int(kicked)
        if not kicked and not np.isnan(self.velocity[0]):
            self.kind = f"missed {self.kind}"


def _numbers_of(orders: Orders) -> tuple[Floats, float, int]:
    try:
        target = np.full(2, np.nan) if orders.target is None else np.array(orders.target, float).ravel()[[0, 1]]
        probability = np.nan if orders.probability is None else np.asarray(orders.probability, float).item()
        receiver = NOBODY if orders.receiver is None else int(np.asarray(orders.receiver).item())
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError("orders take one point as their target, one probability and one receiver") from error
    if not NOBODY <= receiver < TEAM_SIZE:
        raise ValueError(f"the receiver of a pass is a team-mate's index, from 0 to 10, not {receiver}")
    return target, probability, receiver


def _with_what_he_did(stored: Columns) -> Columns:
    """From version 1 to 2: such a file has what he was asked to do, and less of his belief."""
    if not {"me", "players"} <= stored.keys():
        raise ValueError("the decisions are damaged: the players are missing")
    rows = len(stored["me"])
    return stored | {
        "own": stored["players"][np.arange(rows), stored["me"] % PLAYERS],
        "ball_age": np.zeros(rows, int),
        "body_ages": np.full((rows, PLAYERS), _UNTOLD),
        "grounded": np.zeros((rows, PLAYERS), int),
        "stamina": np.full(rows, RESTED),
        "velocity": np.full((rows, 2), np.nan),
        "called": stored.get("kind") == np.full(rows, "pass"),
        "kicked": np.full(rows, _UNTOLD),
    }


DECISIONS = StoredFormat("soccerlab decisions", (_with_what_he_did,))


def as_columns(decisions: Sequence[Decision]) -> Columns:
    return {each.name: np.array([getattr(row, each.name) for row in decisions]) for each in fields(Decision)}


def write_columns(path: StrPath, columns: Mapping[str, NDArray]) -> None:
    stored = {name: _packed(each, _STEPS[name]) if name in _STEPS else each for name, each in columns.items()}
    # Column by column, like values stand side by side, and compress far better.
    write_arrays(path, DECISIONS, {name: np.asfortranarray(each) for name, each in stored.items()})


def read_columns(path: StrPath) -> Columns:
    """The inverse of `write_columns`, with which some rows of a file can go into another."""
    stored = read_arrays(path, DECISIONS)
    try:
        columns = {each.name: stored[each.name] for each in fields(Decision)}
        packed = [name for name in _STEPS if columns[name].dtype == np.uint8]
        return columns | {name: _unpacked(columns[name], _STEPS[name]) for name in packed}
    except (KeyError, ValueError) as error:
        raise ValueError(f"{path}: the decisions are damaged: {error}") from error


def _packed(values: Floats, step: float | tuple[float, ...]) -> NDArray[np.uint8]:
    """(..., 2): the two bytes of each whole number of steps, less that of the row before."""
    steps = np.clip(np.rint(values / np.array(step)), _NO_NUMBER + 1, -_NO_NUMBER - 1)
    whole = np.nan_to_num(steps, nan=_NO_NUMBER).astype("<i2")
    changes = np.diff(whole, axis=0, prepend=np.zeros_like(whole[:1])) + np.int16(128)  # Small ones fit the low byte.
    return changes.astype("<i2")[..., None].view(np.uint8)


def _unpacked(packed: NDArray[np.uint8], step: float | tuple[float, ...]) -> Floats:
    changes = np.ascontiguousarray(packed).view("<i2")[..., 0] - np.int16(128)
    whole = changes.cumsum(axis=0, dtype=np.int16)
    return np.where(whole == _NO_NUMBER, np.nan, whole * np.array(step))


def load_decisions(path: StrPath, physics: Physics | None = None) -> pd.DataFrame:
    """A row for each cycle in which one of our players could kick, in the log's own frame.

    cycle, player            when and who
    scene                    what he believed, with the ages of his sightings, who was down, and his own stamina
    kind                     what he did: "pass", "dribble", "shot", ...; it starts with "host" where the host
                             decided or may have, and with "missed" where his kick did not reach the server in time
    receiver, probability    of a pass; -1 and NaN where there is none
    target_x, target_y       where the ball was to be met
    vx, vy                   the first step that his kick was to give; NaN where the proxy chose the kick
    called                   he called to the receiver
    kicked                   whether he kicked, by his next message; missing if there was none
    ball_age                 cycles since he saw the ball
    body_ages                (22,): cycles since he saw each body's direction; NaN where the scene has a guess

    `path` is a match's folder, or its file of decisions. Give the match's `physics` for the players' types; without it,
    all have the default type.
    """
    path = home_expanded(path)
    columns = read_columns(path / DECISIONS_FILE if path.is_dir() else path)
    try:
        decisions = [Decision(*row) for row in zip(*columns.values(), strict=True)]
        rows = [_table_row(decision, physics) for decision in decisions]
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: the decisions are damaged, or belong to another match: {error}") from error
    return pd.DataFrame(rows, columns=_TABLE).astype({"kicked": "boolean"})


def _table_row(row: Decision, physics: Physics | None) -> tuple[object, ...]:
    players, stamina = row.players.copy(), np.full(PLAYERS, RESTED)
    players[row.me], stamina[row.me] = row.own, row.stamina
    scene = Scene(
        row.ball, with_guessed_bodies(players, row.ball), row.me, types=row.types if physics else None,
        goalkeepers=np.flatnonzero(row.keeps_goal), physics=physics or DEFAULT_PHYSICS, mode=str(row.mode),
        ages=row.ages, grounded=row.grounded, stamina=stamina,
    )  # fmt: skip
    receiver = as_left_team(int(row.receiver), row.side)
    body_ages = np.where(row.body_ages == _UNTOLD, np.nan, row.body_ages)
    if row.side != LEFT:
        scene, body_ages = scene.turned(), swap_teams(body_ages)
    target, velocity = facing_right(np.array([row.target, row.velocity], float), row.side)
    kicked = None if row.kicked == _UNTOLD else bool(row.kicked)
    return (
        row.cycle, scene.kicker, scene, str(row.kind), receiver, row.probability, *target, *velocity,
        row.called, kicked, row.ball_age, body_ages,
    )  # fmt: skip
