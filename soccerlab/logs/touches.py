"""Who touched the ball when, from the players' flags.

A command sent in one frame shows in the next, where the ball has already made its first step. Tables
give the frame of the command, in which the player is still at the ball.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import flags
from soccerlab.logs.tracking import Tracking
from soccerlab.world import modes, rules
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import LEFT, NOBODY, RIGHT, SIDE_OF_PLAYER, TEAM_SIZE

_LOG_ROUNDING = 1e-3  # m: beyond this, a step and its logged velocity point different ways


class Touches(NamedTuple):
    """The columns of `Match.touches`."""

    frame: Ints
    player: Ints
    kind: NDArray[np.str_]
    cycle: Ints
    side: Ints
    contested: Bools
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats

    @property
    def two_sided(self) -> Bools:
        """Whether both sides touched the ball in each touch's frame."""
        everyone, right = (np.bincount(self.frame, weights)[self.frame] for weights in (None, self.side))
        return (right > 0) & (right < everyone)


def kicked(state: Ints) -> Bools:
    """Whether a state shows a kick that reached the ball: the kick bit is set on failure too."""
    return (state & (flags.KICK | flags.KICK_FAILED)) == flags.KICK


def find_touches(match: Tracking) -> Touches:
    shown = match.state[1:]
    # The tackle bit stays on for ten frames; the counter tells the first.
    tackled = ((shown & (flags.TACKLE | flags.TACKLE_FAILED)) == flags.TACKLE) & (
        np.diff(match.tackle_count, axis=0) > 0
    )
    tackled &= ~match.by_mode(rules.is_stoppage, bool)[:-1, None]
    caught = (shown & (flags.CATCH | flags.CATCH_FAILED)) == flags.CATCH
    frame, player = np.nonzero((kicked(shown) | tackled | caught) & match.follows[1:, None])
    kind = np.select([caught[frame, player], tackled[frame, player]], ["catch", "tackle"], "kick")
    contested = np.bincount(frame)[frame] > 1
    x, y = match.ball[frame, :2].T
    vx, vy = np.where(caught[frame].any(axis=1), 0.0, _first_steps(match, frame).T)
    return Touches(frame, player, kind, match.cycle[frame], SIDE_OF_PLAYER[player], contested, x, y, vx, vy)


def _first_steps(match: Tracking, frames: Ints) -> Floats:
    """The ball's step out of each frame; NaN where the referee put it somewhere before it was logged."""
    step = match.ball[frames + 1, :2] - match.ball[frames, :2]
    # The velocity is the finer record of the step, unless a player, a post or the net changed it afterwards.
    undecayed = match.ball[frames + 1, 2:] / match.physics.server.ball_decay
    sideways = step[:, 0] * undecayed[:, 1] - step[:, 1] * undecayed[:, 0]
    unturned = ((step * undecayed).sum(axis=1) > 0) & (np.abs(sideways) < _LOG_ROUNDING * np.hypot(*step.T))
    unturned &= ~(match.state[frames + 1] & flags.HIT_BY_BALL).any(axis=1)
    step = np.where(unturned[:, None], undecayed, step)
    before, after = match.play_mode[frames], match.play_mode[frames + 1]
    placed = (after != before) & np.isin(after, [*modes.SET_PIECES, *modes.FAULTS, "drop_ball"])
    return np.where(placed[:, None], np.nan, step)


def find_last_touch_side(match: Tracking, touches: Touches) -> Ints:
    shown = touches.frame + 1
    side = np.full(len(match), NOBODY)
    side[shown] = np.where(touches.contested, NOBODY, touches.side)
    stopped = ~match.unbroken
    side[stopped] = NOBODY
    changes = stopped.copy()
    changes[shown] = True
    return side[np.maximum.accumulate(np.where(changes, np.arange(len(match)), 0))]


def find_attacking_side(match: Tracking, last_touch_side: Ints) -> Ints:
    left_can, right_can = match.can_kick[:, :TEAM_SIZE].any(axis=1), match.can_kick[:, TEAM_SIZE:].any(axis=1)
    offsets = match.players[..., :2] - match.ball[:, None, :2]
    distances = np.where(match.active, np.hypot(offsets[..., 0], offsets[..., 1]), np.inf)
    return np.select(
        [left_can & ~right_can, right_can & ~left_can, last_touch_side != NOBODY],
        [LEFT, RIGHT, last_touch_side],
        SIDE_OF_PLAYER[distances.argmin(axis=1)],
    )
