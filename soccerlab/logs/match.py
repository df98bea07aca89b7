"""A whole match as arrays."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from soccerlab.logs import events, modes
from soccerlab.logs.tracking import Tracking
from soccerlab.world.numeric import Ints
from soccerlab.world.scene import Scene

# Each reads nothing after its frame, so the start of a match can share the whole match's.
_CAUSAL = (
    *("active", "goalkeeper", "can_kick", "play_on", "shoot_out", "follows", "live"),
    *("last_touch_side", "attacking_side"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Match(Tracking):
    """A match in the log's own frame: metres, cycles and degrees, the left team attacking +x.

    Arrays are indexed by frame, the position in the log, and by player, left 1-11 then right 1-11.
    The cycle is the match clock, which repeats and skips.
    """

    def __repr__(self) -> str:
        return f"<Match: {self.teams[0]} {self.score[0]}-{self.score[1]} {self.teams[1]}, {len(self):,} frames>"

    @cached_property
    def last_touch_side(self) -> Ints:
        """(frames,): the side (0 left, 1 right) that touched the ball last, alone, since play resumed; else -1.

        A touch counts from the frame that shows it, one after the command, so nothing later is read.
        """
        return events.find_last_touch_side(self, self.touches)

    @cached_property
    def attacking_side(self) -> Ints:
        """(frames,): the side whose attack a forecast is about. Nothing after each frame is read.

        It is the only side that can kick; else the side of the last touch; else that of the nearest player.
        """
        return events.find_attacking_side(self, self.last_touch_side)

    @cached_property
    def touches(self) -> pd.DataFrame:
        """Successful kicks, tackles and catches: see `events.find_touches`."""
        return events.find_touches(self)

    @cached_property
    def passes(self) -> pd.DataFrame:
        """Passes in open play, kept or not: see `events.find_passes`."""
        return events.find_passes(self, self.touches)

    @cached_property
    def possessions(self) -> pd.DataFrame:
        """Each spell in which one team has the ball: see `events.find_possessions`."""
        return events.find_possessions(self, self.touches)

    def until(self, frame: int) -> "Match":
        """The match as it was known at a frame, which is its last: no later frame, touch or goal is in it.

        It shares this match's arrays, so it costs almost nothing.
        """
        stop = self._checked_frame(frame) + 1
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: values[:stop] for name, values in arrays.items() if isinstance(values, np.ndarray)}
        left, right = self.scores[frame].tolist()
        penalties = modes.shoot_out_scores(self.play_mode[:stop])[-1].tolist() if self.shoot_out[frame] else (0, 0)
        start = replace(self, score=(left, right), shoot_out_score=(penalties[0], penalties[1]), notes=(), **arrays)
        start.__dict__.update({name: getattr(self, name)[:stop] for name in _CAUSAL})
        return start

    def _checked_frame(self, frame: object) -> int:
        if not isinstance(frame, int | np.integer) or not 0 <= frame < len(self):
            raise ValueError(f"{self.source}: there is no frame {frame!r}; frames run from 0 to {len(self) - 1}")
        return int(frame)

    def frame_at(self, cycle: int) -> int:
        """The first frame at which the monitor's clock shows this cycle."""
        if not isinstance(cycle, int | float | np.integer | np.floating):
            raise ValueError(f"{self.source}: a cycle is a whole number, not the {type(cycle).__name__} {cycle!r:.40}")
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
        frame = self._checked_frame(frame)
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
