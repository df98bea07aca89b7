"""The past plays that passed through a moment most like the present one."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from soccerlab.files import StrPath
from soccerlab.forecast.mixture.situations import ACTIVE, POSITION, Situations
from soccerlab.forecast.sppm import SPPM
from soccerlab.forecast.sppm.patterns import CENTIMETRES, Pattern, in_centimetres
from soccerlab.forecast.sppm.similarity import ALPHA
from soccerlab.forecast.storage import checked_array
from soccerlab.world.numeric import Floats
from soccerlab.world.physics import DEFAULT_PHYSICS
from soccerlab.world.pitch import TEAM_SIZE, facing_right

if TYPE_CHECKING:
    import pandas as pd

FLIGHT = 4.0  # cycles; a gap in the ball's velocity counts as the metres that it makes in this time
FEWEST_LEFT = 5  # cycles that a play must go on for after the moment
SHORTLIST = 60  # plays, chosen by the ball alone, whose players are compared too
COLUMNS = ["match", "team", "frame", "cycle", "cycles_left", "outcome", "distance", "route", "pattern"]


class Plays:
    """SPPM's patterns, searched at every moment and not only at their first kick."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self.patterns = tuple(dict.fromkeys(patterns))
        moments = [_moments(play) for play in self.patterns]
        self._moments = np.concatenate([np.empty((0, 4)), *moments])
        self._starts = np.cumsum([0, *map(len, moments)])

    def similar(self, situation: Situations, side: int, count: int, teams: str | Sequence[str] | None) -> pd.DataFrame:
        import pandas as pd

        if not isinstance(count, int | np.integer) or count < 1:
            raise ValueError(f"count must be a whole number from 1, not {count!r}")
        wanted = self._of_teams(teams)
        ball, present = situation.ball[0].view(np.float32), np.flatnonzero(situation.traits[0, :TEAM_SIZE, ACTIVE])
        attackers = situation.vectors[0, present, POSITION].view(np.float32).reshape(-1, 2)
        gaps = self._moments - np.r_[ball[:2], FLIGHT * ball[2:4]]
        by_ball = ALPHA * np.hypot(gaps[:, 0], gaps[:, 1]) + np.hypot(gaps[:, 2], gaps[:, 3])
        least = np.minimum.reduceat(by_ball, self._starts[:-1]) if self.patterns else np.empty(0)
        rows = []
        for index in wanted[np.argsort(least[wanted], kind="stable")][: SHORTLIST + count]:
            play, distances = self.patterns[index], by_ball[self._starts[index] : self._starts[index + 1]]
            if len(attackers):
                apart = np.linalg.norm(play.runs[:, : len(distances), None] - attackers, axis=-1)
                distances = distances + apart.min(axis=-1).mean(axis=0)
            at = int(distances.argmin())
            when = play.frame + at, play.cycle + at, play.cycles - at
            route = facing_right(play.ball[at:], side)
            rows.append((play.match, play.team, *when, play.outcome, distances[at], route, play))
        return pd.DataFrame(rows, columns=COLUMNS).sort_values("distance", kind="stable", ignore_index=True).head(count)

    def _of_teams(self, teams: str | Sequence[str] | None) -> NDArray[np.intp]:
        names = [play.team for play in self.patterns]
        if teams is None:
            return np.arange(len(names))
        chosen = np.flatnonzero(np.isin(names, [teams] if isinstance(teams, str) else list(teams)))
        if not len(chosen):
            raise ValueError(f"the model holds no play of {teams!r}; its teams are {sorted(set(names))}")
        return chosen

    def arrays(self) -> dict[str, NDArray]:
        """The plays as a model file holds them."""
        labels = [[play.match, play.team, play.outcome] for play in self.patterns]
        heads = [(p.side, p.frame, p.cycle, p.cycles, len(p.shirts), len(p.touches)) for p in self.patterns]
        tracks = [np.concatenate([play.ball, *play.runs]) for play in self.patterns]
        return {
            "play_labels": np.frombuffer(json.dumps(labels).encode(), np.uint8),
            "play_heads": np.array(heads, np.int64).reshape(-1, 6),
            "play_shirts": np.array([shirt for play in self.patterns for shirt in play.shirts], np.int8),
            "play_touches": np.concatenate([np.empty((0, 2), int), *(play.touches for play in self.patterns)]),
            "play_steps": np.diff(in_centimetres(np.concatenate([np.zeros((1, 2)), *tracks])), axis=0).astype(np.int32),
        }


def _moments(play: Pattern) -> Floats:
    """(moments, 4): the ball's position and weighted velocity, which is its last step, slowed."""
    steps = np.diff(play.ball, axis=0, prepend=play.ball[:1])
    return np.c_[play.ball, FLIGHT * DEFAULT_PHYSICS.server.ball_decay * steps][:-FEWEST_LEFT]


def stored_plays(path: StrPath, arrays: Mapping[str, NDArray]) -> Plays:
    """The inverse of `Plays.arrays`."""
    heads = checked_array(path, arrays, "play_heads", (None, 6), "i")
    sides, _, _, cycles, players, touch_counts = heads.T
    if not (np.isin(sides, (0, 1)) & (cycles >= FEWEST_LEFT) & (players > 0) & (touch_counts >= 0)).all():
        raise ValueError(f"{path}: the model file is damaged: the array play_heads holds an impossible play")

    def pieces(name: str, lengths: NDArray, *shape: int) -> NDArray:
        return checked_array(path, arrays, name, (int(lengths.sum()), *shape), "i")

    lengths = (players + 1) * (cycles + 1)
    tracks = np.split(pieces("play_steps", lengths, 2).cumsum(axis=0) / CENTIMETRES, lengths.cumsum()[:-1])
    shirts = np.split(pieces("play_shirts", players), players.cumsum()[:-1])
    touches = np.split(pieces("play_touches", touch_counts, 2), touch_counts.cumsum()[:-1])
    text = checked_array(path, arrays, "play_labels", (None,), "u").tobytes()
    patterns = []
    try:
        for row, (labels, head) in enumerate(zip(json.loads(text), heads.tolist(), strict=True)):
            (match, team, outcome), (side, frame, cycle, length, *_) = map(str, labels), head
            track, numbers = tracks[row].reshape(-1, length + 1, 2), tuple(shirts[row].tolist())
            patterns.append(
                Pattern(match, team, side, frame, cycle, outcome, numbers, track[0], track[1:], touches[row])
            )
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{path}: the model file is damaged: the array play_labels: {error}") from error
    return Plays(patterns)


@cache
def shipped_plays() -> Plays:
    """The plays of the training matches, which ship once, as SPPM's knowledge base."""
    return Plays(SPPM.load().patterns)
