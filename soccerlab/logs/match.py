"""A whole match as arrays."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from soccerlab.logs import events, flags
from soccerlab.logs.actions import find_actions
from soccerlab.logs.control import Control, find_control
from soccerlab.logs.handouts import copied_table, read_only, shared_array
from soccerlab.logs.plays import PASS_TYPES
from soccerlab.logs.touches import Touches, find_attacking_side, find_last_touch_side, find_touches, kicked
from soccerlab.logs.tracking import Tracking
from soccerlab.world import modes
from soccerlab.world.motion import FOULED_CYCLES
from soccerlab.world.numeric import Ints
from soccerlab.world.scene import Scene
from soccerlab.world.scene_checks import SceneError, cause_of

if TYPE_CHECKING:
    import pandas as pd

# Each reads nothing after its frame, so the start of a match can share the whole match's.
_CAUSAL = (
    *("active", "goalkeeper", "can_kick", "play_on", "shoot_out", "follows", "frames_since_gap", "unbroken"),
    *("last_touch_side", "attacking_side"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Match(Tracking):
    """A match in the log's own frame: metres, cycles and degrees, the left team attacking +x.

    Arrays are indexed by frame, the position in the log, and by player, left 1-11 then right 1-11.
    The cycle is the match clock, which repeats and skips. The arrays are read-only, and each table is a fresh copy.
    """

    def __repr__(self) -> str:
        return f"<Match: {self.teams[0]} {self.score[0]}-{self.score[1]} {self.teams[1]}, {len(self):,} frames>"

    @shared_array
    def last_touch_side(self) -> Ints:
        """(frames,): the side (0 left, 1 right) that touched the ball last, alone, since play resumed; else -1.

        A touch counts from the frame that shows it, one after the command, so nothing later is read.
        """
        return find_last_touch_side(self, self._touches)

    @shared_array
    def attacking_side(self) -> Ints:
        """(frames,): the side whose attack a forecast is about. Nothing after each frame is read.

        It is the only side that can kick; else the side of the last touch; else that of the nearest player.
        """
        return find_attacking_side(self, self.last_touch_side)

    @property
    def side_in_possession(self) -> Ints:
        """(frames,): the side that had the last controlled touch or restart; -1 after a goal and in a shoot-out.

        A deflection is told by what follows it, so a forecast must use `last_touch_side` instead.
        """
        return read_only(self._control.side)

    @property
    def result(self) -> str:
        """The score in words: "2-1", or "0-0, 4-5 on penalties"."""
        penalties = ", {}-{} on penalties".format(*self.shoot_out_score) if any(self.shoot_out_score) else ""
        return "{}-{}".format(*self.score) + penalties

    @copied_table
    def touches(self) -> "pd.DataFrame":
        """One row for each kick, tackle or catch that reached the ball, in order.

        frame, cycle   of the command, in which the player is still at the ball
        player, side   who; side is 0 for left and 1 for right
        kind           "kick", "tackle" or "catch"
        contested      somebody else touched the ball in the same frame
        x, y           where the ball was
        vx, vy         the step that it took; NaN if the referee moved it before that was logged
        """
        return _table(self._touches._asdict())

    @copied_table
    def actions(self) -> "pd.DataFrame":
        """One row for each action on the ball, in order. docs/logs.md gives the rule for each type.

        frame, cycle, player, side   when and who; the player is -1 if there is none or the log does not show him
        type                      "pass", "cross", "dribble", "shot", "clearance", "interception", "tackle", "save",
                                  "keeper_pick_up", "foul", "fault", "shoot_out", or a restart such as "kick_in"
        result                    "success", "fail", "goal", "own_goal", "offside", "yellow_card", "red_card" or
                                  "not_taken"; missing if the log cannot tell
        x, y, vx, vy              where the ball was, and its first step
        end_frame, end_x, end_y   where the action ended
        receiver                  the team-mate who got the ball, or -1
        touches                   how many it took
        at_goal, on_target        an attempt at goal, also from a restart; one that was going in
        lost                      his side lost the ball with it: see `losses`
        call                      the referee's call on a foul or fault; for a restart, what led to it
        """
        return _table(self._actions_and_losses[0])

    @copied_table
    def losses(self) -> "pd.DataFrame":
        """One row each time that the opponents have the next controlled touch or the next restart.

        frame, cycle, x, y   their touch, or the last frame before play stopped
        side, player         who lost the ball
        action               the row of `actions` with which he did, or -1
        winner               the opponent who won it; -1 if play stopped
        how                  "interception", "tackle", "keeper", "out", "offside", "foul" or "fault"
        """
        return _table(self._actions_and_losses[1])

    @copied_table
    def passes(self) -> "pd.DataFrame":
        """The clean passes that models are scored on: a kick by one player alone, in open play, of 1.2 m/cycle or
        more, that nobody touches for two cycles. Goals, kicks that the kicker collects and kicks whose end is not
        logged are left out. For every pass, see `actions`.

        frame, cycle, player, side, x, y, vx, vy   the kick, as in `touches`
        receiver                  who touched the ball next, of either team; -1 if play stopped or several did
        kept                      the receiver is a team-mate, and the referee let his touch stand
        outcome                   "kept"; "lost"; "deflected" by an opponent but not lost; "contested" by several
                                  players at once; or the referee's call
        end_frame, end_x, end_y   the next touch, or the last frame before play stopped
        """
        return _table(self._passes)

    @copied_table
    def possessions(self) -> "pd.DataFrame":
        """One row a possession: from a team's first kick to the other team's touch or a change of play mode.

        side, team                 who had the ball
        start_frame, end_frame     the first kick; the other team's touch, or the last frame before play stopped
        cycles                     end_frame - start_frame
        touches, players           how many touches, and who made them, in the order of their first
        outcome                    "lost"; "deflected" by an opponent but not lost; the referee's call; or "cut"
                                   where the log breaks off
        start_x, start_y, end_x, end_y   of the ball
        """
        return _table(events.find_possessions(self, self._touches, self._control))

    @cached_property
    def _touches(self) -> Touches:
        return find_touches(self)

    @cached_property
    def _control(self) -> Control:
        return find_control(self, self._touches)

    @cached_property
    def _passes(self) -> events.Columns:
        return events.find_passes(self, self._touches, self._control)

    @cached_property
    def _actions_and_losses(self) -> tuple[events.Columns, events.Columns]:
        return find_actions(self, self._touches, self._control)

    def count_events(self) -> dict[str, int]:
        """How many kicks, passes (those of `actions`) and possessions there are, without the wait for pandas."""
        return {
            "kicks": int((self._touches.kind == "kick").sum()),
            "passes": sum(kind in PASS_TYPES for kind in self._actions_and_losses[0]["type"]),
            "possessions": len(events.find_possessions(self, self._touches, self._control)["side"]),
        }

    def pass_kicks(self) -> tuple[Ints, Ints]:
        """The frame and the player of each row of `passes`, likewise without pandas."""
        return self._passes["frame"].copy(), self._passes["player"].copy()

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
            kickers = np.flatnonzero(kicked(self.state[frame + 1]) & self.can_kick[frame])
            kicker = int(kickers[0]) if len(kickers) == 1 else None
        mode = str(self.play_mode[frame])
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
                mode=mode if mode in modes.PLAY_MODES else modes.UNKNOWN,
                grounded=self._grounded(frame),
                stamina=np.maximum(self.stamina[frame], 0.0),
            )
        except ValueError as error:
            raise SceneError(cause_of(error), f"{self.source}, frame {frame} (cycle {self.cycle[frame]})") from None

    def _grounded(self, frame: int) -> Ints:
        """(22,): for how many cycles from this frame each player's commands are ignored, after a tackle or a foul."""
        tackle_cycles = round(min(max(self.physics.server.tackle_cycles, 0), len(self)))
        tackled = self._shown_for(flags.TACKLE | flags.TACKLE_FAILED, frame, tackle_cycles)
        fouled = self._shown_for(flags.FOULED, frame, FOULED_CYCLES)
        if (fouled == 1).any():  # A deliberate foul fells its victim instead of the tackler.
            tackled[(tackled == 1) & (self.state[frame] & flags.TACKLE_FAILED == 0)] = 0
        if frame + 1 < len(self):  # Whoever kicks now is on his feet, even if a tackle has only just shown.
            tackled[kicked(self.state[frame + 1])] = 0
        return np.maximum((tackled > 0) * (tackle_cycles - tackled), (fouled > 0) * (FOULED_CYCLES - fouled))

    def _shown_for(self, bits: int, frame: int, most: int) -> Ints:
        """(22,): in how many frames, up to this one, a flag has shown. A new tackle may follow without a break."""
        recent = slice(max(frame + 1 - most, 0), frame + 1)
        showing = (self.state[recent] & bits != 0) & (self.tackle_count[recent] == self.tackle_count[frame])
        return np.logical_and.accumulate(showing[::-1]).sum(axis=0)


def _table(columns: events.Columns) -> "pd.DataFrame":
    import pandas as pd  # It takes longer to import than a log to read.

    return pd.DataFrame(columns)
