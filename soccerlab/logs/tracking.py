"""What a log holds, as arrays, and what can be read off each frame. `Match` adds the events."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import flags
from soccerlab.logs.handouts import read_only, shared_array
from soccerlab.world import modes, rules
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.pitch import HALF_LENGTH, NOBODY
from soccerlab.world.scene import within_reach

CYCLES_PER_SECOND = 10
_FIRST_STEP = 3.2  # m: the farthest that the ball gets in the cycle of a kick-off
# The coarsest format keeps sixteenths of a metre. No value with four decimals lies halfway between two of them.
_FINGERPRINT_STEPS_PER_METRE = 16
_PUSHED = 0.7  # m: how far a collision may move the ball or a player, beyond their own step
_NOISE = 1.1  # the most that the server's noise stretches a step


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
    # What the file did not hold and nothing can stand in for, so that a count of it is unknown: "cards", "touches",
    # or the "calls" of the referee that were filtered out of a table.
    missing: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cycle)

    def sealed(self) -> Self:
        """Make the log's arrays read-only. Every reader does, since an edit would miss what is cached from them."""
        for field in fields(self):
            if isinstance(values := getattr(self, field.name), np.ndarray):
                read_only(values)
        return self

    @shared_array
    def active(self) -> Bools:
        """(frames, 22): who is in the game."""
        return (self.state & flags.IN_GAME) != 0

    @shared_array
    def goalkeeper(self) -> Bools:
        """(frames, 22): who keeps goal. It need not be number 1, and a team may have none."""
        return self.active & ((self.state & flags.GOALKEEPER) != 0)

    @shared_array
    def can_kick(self) -> Bools:
        """(frames, 22): who has the ball within reach."""
        return self.active & within_reach(self.ball, self.players, self.types, self.physics)

    @shared_array
    def mode_starts(self) -> Ints:
        """The first frame, and each in which the play mode has changed."""
        return np.flatnonzero(np.append(True, self.play_mode[1:] != self.play_mode[:-1])[: len(self)])

    def in_mode(self, names: Collection[str]) -> Bools:
        """(frames,): whether the play mode is one of these."""
        return self.by_mode(names.__contains__, bool)

    def side_of_mode(self, names: Collection[str]) -> Ints:
        """(frames,): the side that the play mode names, if it is one of these; else -1."""
        return self.by_mode(lambda mode: modes.side_of(mode) if mode in names else NOBODY, int)

    def by_mode(self, rule: Callable[[str], object], kind: type) -> NDArray:
        """(frames,): what a rule says of each frame's play mode. It is asked once for each change of mode."""
        answers: NDArray = np.array(list(map(rule, self.play_mode[self.mode_starts].tolist())), kind)
        return np.repeat(answers, np.diff(self.mode_starts, append=len(self)))

    @shared_array
    def play_on(self) -> Bools:
        """(frames,): open play."""
        return self.in_mode(["play_on"])

    @shared_array
    def shoot_out(self) -> Bools:
        """(frames,): the frames of a penalty shoot-out."""
        return np.logical_or.accumulate(self.by_mode(rules.is_shoot_out, bool))

    @shared_array
    def follows(self) -> Bools:
        """(frames,): whether a frame comes one step after the one before it.

        It does not after a gap in the log, as at most halves' ends, or where a trainer has set the game up anew.
        """
        ticks = np.diff(self.cycle)
        return np.append(False, ((ticks == 0) | (ticks == 1)) & ~self._resets())[: len(self)]

    @shared_array
    def frames_since_gap(self) -> Ints:
        """(frames,): how many frames before each lead up to it with no gap or reset."""
        frames = np.arange(len(self))
        return frames - np.maximum.accumulate(np.where(self.follows, 0, frames))

    @shared_array
    def unbroken(self) -> Bools:
        """(frames,): play runs on into this frame, with no stoppage, half's end, gap or reset before it.

        This is the one definition of unbroken play: all that looks from a frame to a later one goes by it.
        """
        return self._ball_in_play() & self.follows

    @shared_array
    def play_ends(self) -> Ints:
        """(frames,): the last frame up to which play goes on unbroken from each frame."""
        return last_of_run(self.unbroken)

    @shared_array
    def coming_play_ends(self) -> Ints:
        """(frames,): `play_ends`, but a frame that waits for a restart belongs to the play that the restart begins.

        The wait runs from the referee's call. One after a goal or a half's end begins with the kick-off's mode.
        """
        stopped, same_mode = ~self._ball_in_play(), np.ones(len(self), bool)
        same_mode[self.mode_starts] = False
        awarded = np.roll(self.in_mode(modes.FAULTS), 1) & self.in_mode(modes.SET_PIECES)
        awarded &= ~self.in_mode(modes.KICK_OFFS)
        return last_of_run(self.unbroken | (self.follows & stopped & (same_mode | awarded)))

    def player_steps(self) -> Floats:
        """(frames - 1, 22): how far each player moved, in metres; NaN if he was absent, or was put in a new place."""
        along, across = (np.diff(self.players[..., axis], axis=0) for axis in range(2))
        steps = np.sqrt(along**2 + across**2)
        return np.where(self.active[1:] & self.active[:-1] & (steps <= self._longest_stride()), steps, np.nan)

    def _longest_stride(self) -> float:
        return float(_NOISE * self.physics.type_table["player_speed_max"].max() + 2 * _PUSHED)

    def _ball_in_play(self) -> Bools:
        """(frames,): a goal kick is played while its mode still holds, inside the area."""
        goal_kick = self.by_mode(rules.is_goal_kick, bool)
        return self.play_on | (goal_kick & np.roll(goal_kick, 1))

    def _resets(self) -> Bools:
        """(frames - 1,): the steps of play that the simulator cannot have made. A log has no other sign of a trainer.

        The ball is too fast, or speeds up with nobody near, or half of the players are put in new places.
        """
        server = self.physics.server
        steps = np.hypot(*np.diff(self.ball[:, :2], axis=0).T)
        resets = steps > _NOISE * server.ball_speed_max + _PUSHED
        open_play = self.play_on[1:] & self.play_on[:-1]
        if "touches" not in self.missing:  # Real football's tracking is too rough for this.
            faster = np.flatnonzero(open_play[1:] & (steps[1:] > _NOISE * steps[:-1] + _PUSHED)) + 1
            # A post or a body may have cut the step before short.
            off_a_post = np.abs(np.abs(self.ball[faster, 0]) - HALF_LENGTH) < server.ball_speed_max
            resets[faster] |= self._nobody_near(faster) & self._nobody_near(faster - 1) & ~off_a_post
        along, across = (np.diff(self.players[..., axis], axis=0) for axis in range(2))
        jumps = along * along + across * across > self._longest_stride() ** 2
        frames = np.flatnonzero(open_play & jumps.any(axis=1))
        present = self.active[frames] & self.active[frames + 1]
        resets[frames] |= 2 * (jumps[frames] & present).sum(axis=1) >= np.maximum(present.sum(axis=1), 1)
        return resets & self._ball_in_play()[1:]

    def _nobody_near(self, frames: Ints) -> Bools:
        server, offsets = self.physics.server, self.players[frames, :, :2] - self.ball[frames, None, :2]
        near = np.linalg.norm(offsets, axis=2) <= server.tackle_dist + server.tackle_width
        return ~(near & self.active[frames]).any(axis=1)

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
