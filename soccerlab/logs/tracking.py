"""What a log holds, as arrays, and what can be read off each frame. `Match` adds the events."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import flags
from soccerlab.world import rules
from soccerlab.world.modes import side_of
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import NOBODY
from soccerlab.world.scene import within_reach

CYCLES_PER_SECOND = 10
_FIRST_STEP = 3.2  # m: the farthest that the ball gets in the cycle of a kick-off
# The coarsest format keeps sixteenths of a metre. No value with four decimals lies halfway between two of them.
_FINGERPRINT_STEPS_PER_METRE = 16


@dataclass(frozen=True, eq=False, repr=False)
class Tracking:
    """The arrays of a `Match`."""

    source: str  # the file's name
    teams: tuple[str, str]
    score: tuple[int, int]  # at the end, without a shoot-out
    shoot_out_score: tuple[int, int]
    physics: Physics
    cycle: Ints  # (frames,)
    play_mode: NDArray[np.str_]  # (frames,)
    scores: Ints  # (frames, 2)
    ball: Floats  # (frames, 4): x y vx vy
    players: Floats  # (frames, 22, 5): x y vx vy body
    neck: Floats  # (frames, 22): degrees from the body
    view_width: Floats  # (frames, 22): degrees
    stamina: Floats  # (frames, 22)
    types: Ints  # (frames, 22): indices into physics.types
    state: Ints  # (frames, 22): the bits of logs.flags
    tackle_count: Ints  # (frames, 22): tackles tried so far
    notes: tuple[str, ...] = ()  # what the reader dropped
    # What the file did not hold, and was estimated or set to the default: "velocities", "ball vy", "touches",
    # "goalkeepers", "server parameters", "player types", "body", "neck", "view width", "stamina".
    derived: tuple[str, ...] = ()
    # What the file did not hold and nothing can stand in for, so that a count of it is unknown: "cards", "touches".
    missing: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cycle)

    @cached_property
    def active(self) -> Bools:
        """(frames, 22): who is in the game."""
        return (self.state & flags.IN_GAME) != 0

    @cached_property
    def goalkeeper(self) -> Bools:
        """(frames, 22): who keeps goal. It need not be number 1, and a team may have none."""
        return self.active & ((self.state & flags.GOALKEEPER) != 0)

    @cached_property
    def can_kick(self) -> Bools:
        """(frames, 22): who has the ball within reach."""
        return self.active & within_reach(self.ball, self.players, self.types, self.physics)

    @cached_property
    def mode_starts(self) -> Ints:
        """The first frame, and each in which the play mode has changed."""
        return np.flatnonzero(np.append(True, self.play_mode[1:] != self.play_mode[:-1])[: len(self)])

    def in_mode(self, names: Collection[str]) -> Bools:
        """(frames,): whether the play mode is one of these."""
        return self.by_mode(names.__contains__, bool)

    def side_of_mode(self, names: Collection[str]) -> Ints:
        """(frames,): the side that the play mode names, if it is one of these; else -1."""
        return self.by_mode(lambda mode: side_of(mode) if mode in names else NOBODY, int)

    def by_mode(self, rule: Callable[[str], object], kind: type) -> NDArray:
        """(frames,): what a rule says of each frame's play mode. It is asked once for each change of mode."""
        answers: NDArray = np.array(list(map(rule, self.play_mode[self.mode_starts].tolist())), kind)
        return np.repeat(answers, np.diff(self.mode_starts, append=len(self)))

    @cached_property
    def play_on(self) -> Bools:
        """(frames,): open play."""
        return self.in_mode(["play_on"])

    @cached_property
    def shoot_out(self) -> Bools:
        """(frames,): the frames of a penalty shoot-out."""
        return np.logical_or.accumulate(self.by_mode(rules.is_shoot_out, bool))

    @cached_property
    def follows(self) -> Bools:
        """(frames,): whether a frame comes one step after the one before it, with no gap in the log."""
        steps = np.diff(self.cycle)
        return np.concatenate([[False], (steps == 0) | (steps == 1)])

    @cached_property
    def live(self) -> Bools:
        """(frames,): play runs into this frame. A goal kick is live while its mode still holds, inside the area."""
        goal_kick = self.by_mode(rules.is_goal_kick, bool)
        return (self.play_on | (goal_kick & np.roll(goal_kick, 1))) & self.follows

    @cached_property
    def play_ends(self) -> Ints:
        """(frames,): the last frame up to which play goes on unbroken from each frame."""
        return last_of_run(self.play_on & self.follows)

    def new_halves(self, ends: Collection[float]) -> Bools:
        """(frames,): where a half begins after one that ends at one of these cycles.

        The clock skips that cycle, unless play was stopped just before it. A training run may have no halves.
        """
        crosses = np.diff(np.searchsorted(sorted(ends), self.cycle), prepend=len(ends)) > 0
        frames = np.flatnonzero(crosses)
        at_centre = np.hypot(*self.ball[frames, :2].T) < _FIRST_STEP
        crosses[frames] = ~self.follows[frames] | (at_centre & ~self.play_on[frames - 1])
        return crosses

    @cached_property
    def fingerprint(self) -> str:
        """16 characters that name this match by its clock and the ball's path, whatever its file or teams are called.

        Every format gives the same, unless the positions were rounded further. A part of a match has its own.
        """
        places = np.rint(self.ball[:, :2] * _FINGERPRINT_STEPS_PER_METRE)
        return hashlib.blake2b(np.column_stack([self.cycle, places]).astype("<i8").tobytes(), digest_size=8).hexdigest()


def last_of_run(goes_on: Bools) -> Ints:
    """For each frame, the last that is reached from it through frames into which something goes on."""
    stops = np.flatnonzero(~np.append(goes_on[1:], False))
    return stops[np.searchsorted(stops, np.arange(len(goes_on)))]
