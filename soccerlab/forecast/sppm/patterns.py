"""Patterns: the plays that the knowledge base holds (section 2.3 of the paper)."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import facing_right, shirt_number
from soccerlab.world.zones import ZONES, ZoneGrid

SHORTEST_PLAY = 10  # cycles
CENTIMETRES = 100.0  # in a metre; patterns keep positions to the centimetre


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

    @property
    def cycles(self) -> int:
        return len(self.ball) - 1

    @property
    def starts(self) -> Floats:
        """(players, 2): where the players stand at the first kick."""
        return self.runs[:, 0]

    def key(self, grid: ZoneGrid = ZONES) -> tuple[int, ...]:
        """The pattern's path in the search tree: the ball's zone index, then the players' in ascending order."""
        return int(grid.zone_of(self.ball[0])), *sorted(grid.zone_of(self.starts).tolist())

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


def find_plays(match: Match) -> pd.DataFrame:
    """The rows of `match.possessions` that last long enough to be patterns."""
    return match.possessions[match.possessions.cycles >= SHORTEST_PLAY]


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


def find_patterns(match: Match) -> list[Pattern]:
    """A pattern for each possession of ten cycles or more."""
    touches = match.touches[["frame", "player"]].to_numpy()
    return [_pattern(match, play, touches) for play in find_plays(match).itertuples()]


def pattern_of(match: Match, frame: int) -> Pattern:
    """The pattern of the play that is under way at a frame."""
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
    )
