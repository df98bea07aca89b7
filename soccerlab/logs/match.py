"""A whole match as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccerlab.logs import events, flags, modes
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.physics import Physics
from soccerlab.world.scene import Scene, within_reach


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """A match in the log's own frame: metres, cycles and degrees, the left team attacking +x.

    Arrays are indexed by frame, the position in the log, and by player, left 1-11 then right 1-11.
    The cycle is the match clock, which repeats and skips.
    """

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

    def __len__(self) -> int:
        return len(self.cycle)

    def __repr__(self) -> str:
        return f"<Match: {self.teams[0]} {self.score[0]}-{self.score[1]} {self.teams[1]}, {len(self):,} frames>"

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
    def play_on(self) -> Bools:
        """(frames,): open play."""
        return self.play_mode == "play_on"

    @cached_property
    def shoot_out(self) -> Bools:
        """(frames,): the frames of a penalty shoot-out."""
        return np.logical_or.accumulate(np.isin(self.play_mode, modes.SHOOT_OUT))

    @cached_property
    def follows(self) -> Bools:
        """(frames,): whether a frame comes one step after the one before it, with no gap in the log."""
        return np.concatenate([[False], np.isin(np.diff(self.cycle), (0, 1))])

    @cached_property
    def play_ends(self) -> Ints:
        """(frames,): the last frame up to which play goes on unbroken from each frame."""
        return events.find_play_ends(self)

    @cached_property
    def last_touch_side(self) -> Ints:
        """(frames,): the side (0 left, 1 right) that touched the ball last, alone, since play resumed; else -1.

        A touch counts from the frame that shows it, one after the command, so nothing later is read.
        """
        return events.find_last_touch_side(self)

    @cached_property
    def attacking_side(self) -> Ints:
        """(frames,): the side whose attack a forecast is about. Nothing after each frame is read.

        It is the only side that can kick; else the side of the last touch; else that of the nearest player.
        """
        return events.find_attacking_side(self)

    @cached_property
    def touches(self) -> pd.DataFrame:
        """Successful kicks, tackles and catches: see `events.find_touches`."""
        return events.find_touches(self)

    @cached_property
    def passes(self) -> pd.DataFrame:
        """Passes in open play, kept or not: see `events.find_passes`."""
        return events.find_passes(self)

    @cached_property
    def possessions(self) -> pd.DataFrame:
        """Each spell in which one team has the ball: see `events.find_possessions`."""
        return events.find_possessions(self)

    def frame_at(self, cycle: int) -> int:
        """The first frame at which the monitor's clock shows this cycle."""
        frames = np.flatnonzero(self.cycle == cycle)
        if not len(frames):
            raise ValueError(
                f"{self.source}: cycle {cycle} is not in the log, whose clock runs from {self.cycle.min()} "
                f"to {self.cycle.max()} and skips the last cycle of a half"
            )
        return int(frames[0])

    def scene(self, frame: int | None = None, *, cycle: int | None = None, kicker: int | str | None = None) -> Scene:
        """The scene at a frame, or at a cycle of the clock.

        By default the kicker is whoever can kick: of several, the one who did, else the nearest.
        """
        if frame is None and cycle is not None:
            frame = self.frame_at(cycle)
        elif frame is None or cycle is not None:
            raise ValueError(f"{self.source}: give either a frame or a cycle")
        if not isinstance(frame, int | np.integer) or not 0 <= frame < len(self):
            raise ValueError(f"{self.source}: there is no frame {frame!r}; frames run from 0 to {len(self) - 1}")
        if kicker is None and frame + 1 < len(self):
            kicked = np.flatnonzero(events.kicked(self.state[frame + 1]) & self.can_kick[frame])
            kicker = int(kicked[0]) if len(kicked) == 1 else None
        try:
            return Scene(
                self.ball[frame],
                self.players[frame],
                kicker,
                self.neck[frame],
                self.active[frame],
                self.types[frame],
                np.flatnonzero(self.goalkeeper[frame]).tolist(),
                self.physics,
            )
        except ValueError as error:
            cause = str(error).removeprefix("scene: ")
            raise ValueError(f"{self.source}, frame {frame} (cycle {self.cycle[frame]}): {cause}") from None
