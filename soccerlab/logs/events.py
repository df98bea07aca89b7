"""Passes and possessions: the plain, strict events that the models learn from and are scored on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soccerlab.logs import flags
from soccerlab.logs.control import Control
from soccerlab.logs.kick_types import SLOWEST_PASS
from soccerlab.logs.touches import Touches
from soccerlab.logs.tracking import Tracking
from soccerlab.world import modes
from soccerlab.world.numeric import Ints
from soccerlab.world.pitch import NOBODY, TEAM_SIZE

Columns = dict[str, NDArray[Any]]
SHORTEST_PASS = 3  # frames until the next touch


def find_passes(match: Tracking, touches: Touches, control: Control) -> Columns:
    """The columns of `Match.passes`."""
    firsts = np.diff(touches.frame, prepend=-1) != 0
    touches = Touches(*(column[firsts] for column in touches))
    frame = touches.frame
    next_frame = np.append(frame, len(match))[1:]
    next_player = np.append(np.where(touches.contested, NOBODY, touches.player), NOBODY)[1:]
    end = np.minimum(next_frame, match.play_ends[frame])
    received = next_frame == end
    receiver = np.where(received, next_player, NOBODY)
    call = call_after(match, end)
    own_fault = _offender_after(match, end) == touches.side
    outcome = np.select(
        [~received | own_fault, receiver // TEAM_SIZE == touches.side],
        [call, "kept"],
        _when_challenged(match, control, touches.side, end),
    )
    outcome = np.where(np.isin(outcome, ["lost", "deflected"]) & (receiver == NOBODY), "contested", outcome)
    # After a collision the ball is at somebody's feet, whatever step it took.
    speed = np.where((match.state[frame + 1] & flags.HIT_BY_BALL).any(axis=1), 0.0, np.hypot(touches.vx, touches.vy))
    is_pass = (
        (touches.kind == "kick")
        & ~touches.contested
        & match.play_on[frame]
        & match.play_on[frame + 1]
        & (speed >= SLOWEST_PASS)
        & (np.hypot(*match.ball[frame + 1, 2:].T) >= SLOWEST_PASS * match.physics.server.ball_decay / 2)
        & (next_frame - frame >= SHORTEST_PASS)
        & (receiver != touches.player)
        & ~np.isin(outcome, [*modes.GOALS, "time_over", "cut", modes.UNKNOWN])
    )
    columns = {name: getattr(touches, name) for name in ("frame", "cycle", "player", "side", "x", "y", "vx", "vy")}
    columns |= {"receiver": receiver, "kept": outcome == "kept", "outcome": outcome, "end_frame": end}
    columns |= {"end_x": match.ball[end, 0], "end_y": match.ball[end, 1]}
    return {name: column[is_pass] for name, column in columns.items()}


def find_possessions(match: Tracking, touches: Touches, control: Control) -> Columns:
    """The columns of `Match.possessions`."""
    two_sided = touches.two_sided
    opens = ((touches.kind == "kick") & ~two_sided & ~match.shoot_out[touches.frame]).tolist()
    frames, sides, stops = (
        touches.frame.tolist(),
        touches.side.tolist(),
        match.play_ends[touches.frame].tolist(),
    )

    rows, players = [], []
    first = 0
    while first < len(frames):
        after = first + 1
        if opens[first]:
            while after < len(frames) and frames[after] <= stops[first] and sides[after] == sides[first]:
                after += 1
            challenged = after < len(frames) and frames[after] <= stops[first]
            own = touches.player[first:after][~two_sided[first:after]].tolist()
            rows.append(
                (sides[first], frames[first], frames[after] if challenged else stops[first], len(own), challenged)
            )
            players.append(tuple(dict.fromkeys(own)))
        first = after

    side, start, end, count, by_touch = np.array(rows, dtype=np.int64).reshape(-1, 5).T
    return {
        "side": side,
        "team": np.array(match.teams)[side],
        "start_frame": start,
        "end_frame": end,
        "cycles": end - start,
        "touches": count,
        "players": np.fromiter(players, object, len(players)),
        "outcome": np.where(by_touch, _when_challenged(match, control, side, end), call_after(match, end)),
        "start_x": match.ball[start, 0],
        "start_y": match.ball[start, 1],
        "end_x": match.ball[end, 0],
        "end_y": match.ball[end, 1],
    }


def _when_challenged(match: Tracking, control: Control, side: Ints, frames: Ints) -> NDArray[np.str_]:
    """What came of an opponent's touch: the referee's call against him, "lost" or "deflected"."""
    return np.select(
        [_offender_after(match, frames) == 1 - side, control.loses(side, frames)],
        [call_after(match, frames), "lost"],
        "deflected",
    )


def _offender_after(match: Tracking, frames: Ints) -> Ints:
    return np.append(np.where(match.follows, match.side_of_mode(modes.FAULTS), NOBODY), NOBODY)[frames + 1]


def call_after(match: Tracking, frames: Ints) -> NDArray[np.str_]:
    """The play mode that follows each frame; "cut" at a gap in the log or at its end."""
    after = np.minimum(frames + 1, len(match) - 1)
    return np.where((after > frames) & match.follows[after], match.play_mode[after], "cut")
