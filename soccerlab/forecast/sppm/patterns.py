"""Patterns: the plays that the knowledge base holds (section 2.3 of the paper)."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import facing_right, shirt_number
from soccerlab.world.zones import ZONES, ZoneGrid

if TYPE_CHECKING:
    import pandas as pd

SHORTEST_PLAY = 10  # cycles
CENTIMETRES = 100.0  # in a metre; patterns keep positions to the centimetre


class Moment(NamedTuple):
    """What a key and a similarity are made from, turned so that the attack goes to +x."""

    ball: Floats  # (2,), metres
    velocity: Floats  # (2,), m/cycle: the ball's; in a pattern, its first step
    players: Floats  # (players, 2), metres: all attackers; in a pattern, those who touch the ball


def paper_key(moment: Moment, grid: ZoneGrid = ZONES) -> tuple[int, ...]:
    """The path of a `moment` in the search tree: the ball's zone index on a `grid`, then the players', ascending."""
    ball_zone, *zones = grid.zone_of(np.concatenate([moment.ball[None], moment.players])).tolist()
    return ball_zone, *sorted(zones)


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """One play: the ball's route and the run of each player who touches it, turned so that they attack +x.

    `facing_right(pattern.ball, pattern.side)` is the route as it lies in the pattern's own log.
    """

    match: str  # the log's file name
    team: str
    side: int  # of the team in that log: 0 left, 1 right
    frame: int  # of the first kick
    cycle: int  # the clock at that frame
    outcome: str  # "lost", or the referee's call
    shirts: tuple[int, ...]  # of those who touch the ball, in the order of their first touch
    ball: Floats  # (cycles + 1, 2), metres
    runs: Floats  # (players, cycles + 1, 2), metres
    touches: Ints  # (touches, 2): cycles since the first kick, and an index into `shirts`
    match_fingerprint: str = ""  # of its log; files of version 1 lack it

    @property
    def cycles(self) -> int:
        return len(self.ball) - 1

    @property
    def starts(self) -> Floats:
        """(players, 2): where the players stand at the first kick."""
        return self.runs[:, 0]

    @property
    def start(self) -> Moment:
        """The moment of the first kick."""
        return Moment(self.ball[0], self.ball[1] - self.ball[0], self.starts)

    def key(self, grid: ZoneGrid = ZONES) -> tuple[int, ...]:
        """The `paper_key` of the first kick, in the zones of a `grid`."""
        return paper_key(self.start, grid)

    def from_touch(self, number: int) -> Pattern:
        """The rest of the play from the touch of this `number`, from 0, with the players who still take part."""
        if not 0 <= number < len(self.touches) or self.touches[number, 0] >= self.cycles:
            raise ValueError(f"{self}: no play follows touch {number}; the touches count from 0")
        skipped, rest = int(self.touches[number, 0]), self.touches[number:].tolist()
        players = list(dict.fromkeys(player for _, player in rest))
        return replace(
            self,
            frame=self.frame + skipped,
            cycle=self.cycle + skipped,
            shirts=tuple(self.shirts[player] for player in players),
            ball=self.ball[skipped:],
            runs=self.runs[players, skipped:],
            touches=np.array([(cycle - skipped, players.index(player)) for cycle, player in rest], dtype=np.int64),
        )

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the play itself, whatever its log is called. It tells repeats, and damage in a stored file."""
        digest = hashlib.blake2b(digest_size=8)
        for numbers in ([self.side, self.frame, self.cycle, *self.shirts], self.touches):
            digest.update(np.asarray(numbers, dtype="<i8").tobytes())
        for route in (self.ball, self.runs):
            digest.update(in_centimetres(route).astype("<i8").tobytes())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and all(
            getattr(self, name) == getattr(other, name) for name in ("fingerprint", "match", "team", "outcome")
        )

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Pattern: {self.team} in {self.match}, frame {self.frame}, {self.cycles} cycles, shirts {self.shirts}>"


def in_centimetres(metres: ArrayLike) -> Ints:
    return np.rint(np.asarray(metres) * CENTIMETRES).astype(np.int64)


def to_the_centimetre(metres: ArrayLike) -> Floats:
    return in_centimetres(metres) / CENTIMETRES


def find_plays(match: Match, shortest: int = SHORTEST_PLAY) -> pd.DataFrame:
    """The rows of `match.possessions` that last `shortest` cycles or more."""
    return match.possessions[match.possessions.cycles >= max(shortest, 1)]


def play_at(match: Match, frame: int) -> pd.Series:
    """The row of `match.possessions` for the play that is under way at a frame."""
    plays = find_plays(match)
    under_way = plays[(plays.start_frame <= frame) & (frame <= plays.end_frame)]
    if under_way.empty:
        raise ValueError(
            f"{match.source}: no play of {SHORTEST_PLAY} cycles or more is under way at frame {frame}; "
            "take a start_frame from match.possessions"
        )
    return under_way.iloc[-1]


def find_patterns(match: Match, shortest: int = SHORTEST_PLAY) -> list[Pattern]:
    """The paper's pattern rule: a pattern for each possession in a `match` that lasts `shortest` cycles or more."""
    touches = match.touches[["frame", "player"]].to_numpy()
    return [_pattern(match, play, touches) for play in find_plays(match, shortest).itertuples()]


def pattern_of(match: Match, frame: int) -> Pattern:
    """The pattern of the play that is under way at a `frame` of a `match`."""
    return _pattern(match, play_at(match, frame), match.touches[["frame", "player"]].to_numpy())


def _pattern(match: Match, play: pd.Series, touches: Ints) -> Pattern:
    start, end, side, players = int(play.start_frame), int(play.end_frame), int(play.side), list(play.players)
    first, after = np.searchsorted(touches[:, 0], [start, end + 1])
    own = [(frame - start, players.index(player)) for frame, player in touches[first:after] if player in players]
    return Pattern(
        match=Path(match.source).name,
        team=str(play.team),
        side=side,
        frame=start,
        cycle=int(match.cycle[start]),
        outcome=str(play.outcome),
        shirts=tuple(shirt_number(player) for player in players),
        ball=to_the_centimetre(facing_right(match.ball[start : end + 1, :2], side)),
        runs=to_the_centimetre(facing_right(match.players[start : end + 1, players, :2].swapaxes(0, 1), side)),
        touches=np.array(own, dtype=np.int64),
        match_fingerprint=match.fingerprint,
    )
