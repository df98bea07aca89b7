"""Touches, passes and possessions, found from a match's arrays.

A command sent in one frame shows in the next, where the ball has already made its first step. Tables
give the frame of the command, in which the player is still at the ball.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from soccerlab.logs import flags, modes
from soccerlab.logs.tracking import Tracking
from soccerlab.world.numeric import Bools, Ints
from soccerlab.world.pitch import LEFT, NOBODY, RIGHT, SIDE_OF_PLAYER, TEAM_SIZE

SLOWEST_PASS = 1.2  # m/cycle
SHORTEST_PASS = 3  # frames until the next touch


def kicked(state: Ints) -> Bools:
    """Whether a state shows a kick that reached the ball: the kick bit is set on failure too."""
    return (state & (flags.KICK | flags.KICK_FAILED)) == flags.KICK


def find_touches(match: Tracking) -> pd.DataFrame:
    """One row a touch, in order.

    frame, cycle   of the command
    player, side   who; side is 0 for left and 1 for right
    kind           "kick", "tackle" or "catch"
    contested      somebody else touched the ball in the same frame
    x, y           where the ball was
    vx, vy         its first step
    """
    shown = match.state[1:]
    # The tackle bit stays on for ten frames; the counter tells the first.
    tackled = ((shown & (flags.TACKLE | flags.TACKLE_FAILED)) == flags.TACKLE) & (
        np.diff(match.tackle_count, axis=0) > 0
    )
    tackled &= np.isin(match.play_mode[:-1], ["play_on", *modes.SET_PIECES, *modes.SHOOT_OUT])[:, None]
    caught = (shown & (flags.CATCH | flags.CATCH_FAILED)) == flags.CATCH
    frame, player = np.nonzero((kicked(shown) | tackled | caught) & match.follows[1:, None])
    first_step = match.ball[frame + 1, 2:] / match.physics.server.ball_decay
    return pd.DataFrame(
        {
            "frame": frame,
            "player": player,
            "kind": np.select([caught[frame, player], tackled[frame, player]], ["catch", "tackle"], "kick"),
            "cycle": match.cycle[frame],
            "side": SIDE_OF_PLAYER[player],
            "contested": np.bincount(frame)[frame] > 1,
            "x": match.ball[frame, 0],
            "y": match.ball[frame, 1],
            "vx": first_step[:, 0],
            "vy": first_step[:, 1],
        }
    )


def find_last_touch_side(match: Tracking, touches: pd.DataFrame) -> Ints:
    shown = touches.frame.to_numpy() + 1
    side = np.full(len(match), NOBODY)
    side[shown] = np.where(touches.contested, NOBODY, touches.side)
    stopped = ~match.live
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


def find_passes(match: Tracking, touches: pd.DataFrame) -> pd.DataFrame:
    """One row a pass: a kick by one player alone, in open play, of 1.2 m/cycle or more, that nobody touches
    for two cycles. Goals, kicks that the kicker collects and kicks whose end is not logged are left out.

    frame, cycle, player, side, x, y, vx, vy   the kick, as in the touches
    receiver                  who touched the ball next, of either team; -1 if play stopped or several did
    kept                      the receiver is a team-mate, and the referee let his touch stand
    outcome                   "kept", "lost", "contested", or the referee's call
    end_frame, end_x, end_y   the next touch, or the last frame before play stopped
    """
    touches = touches.drop_duplicates("frame")
    frame = touches.frame.to_numpy()
    next_frame = np.append(frame, len(match))[1:]
    next_player = np.append(np.where(touches.contested, NOBODY, touches.player), NOBODY)[1:]
    end = np.minimum(next_frame, match.play_ends[frame])
    received = next_frame == end
    receiver = np.where(received, next_player, NOBODY)
    call = _call_after(match, end)
    own_fault = np.isin(call, modes.FAULTS) & np.char.endswith(call, np.where(touches.side == LEFT, "_l", "_r"))
    outcome = np.select(
        [~received | own_fault, receiver == NOBODY, receiver // TEAM_SIZE == touches.side],
        [call, "contested", "kept"],
        "lost",
    )
    is_pass = (
        (touches.kind == "kick")
        & ~touches.contested
        & match.play_on[frame]
        & match.play_on[frame + 1]
        & (np.hypot(touches.vx, touches.vy) >= SLOWEST_PASS)
        & (next_frame - frame >= SHORTEST_PASS)
        & (receiver != touches.player)
        & ~np.isin(outcome, [*modes.GOALS, "time_over", "cut", modes.UNKNOWN])
    )
    passes = touches[["frame", "cycle", "player", "side", "x", "y", "vx", "vy"]].assign(
        receiver=receiver,
        kept=outcome == "kept",
        outcome=outcome,
        end_frame=end,
        end_x=match.ball[end, 0],
        end_y=match.ball[end, 1],
    )
    return passes[is_pass].reset_index(drop=True)


def find_possessions(match: Tracking, touches: pd.DataFrame) -> pd.DataFrame:
    """One row a possession: from a team's first kick to the other team's touch or a change of play mode.

    side, team                 who had the ball
    start_frame, end_frame     the first kick; the other team's touch, or the last frame before play stopped
    cycles                     end_frame - start_frame
    touches, players           how many touches, and who made them, in the order of their first
    outcome                    "lost", the referee's call, or "cut" where the log breaks off
    start_x, start_y, end_x, end_y   of the ball
    """
    frames, players, sides = (touches[name].to_numpy() for name in ("frame", "player", "side"))
    both_sides = touches.groupby("frame").side.transform("nunique").to_numpy() > 1
    stops = np.flatnonzero(~np.append(match.live[1:], False))
    opens = (touches.kind == "kick").to_numpy() & ~both_sides & ~match.shoot_out[frames]

    rows = []
    first = 0
    while first < len(frames):
        after = first + 1
        if opens[first]:
            stop = stops[np.searchsorted(stops, frames[first])]
            while after < len(frames) and frames[after] <= stop and sides[after] == sides[first]:
                after += 1
            lost = after < len(frames) and frames[after] <= stop
            end = frames[after] if lost else stop
            own = players[first:after][~both_sides[first:after]].tolist()
            rows.append((sides[first], frames[first], end, len(own), tuple(dict.fromkeys(own)), lost))
        first = after

    table = pd.DataFrame(rows, columns=["side", "start_frame", "end_frame", "touches", "players", "lost"])
    table = table.astype({"side": int, "start_frame": int, "end_frame": int, "touches": int, "lost": bool})
    start, end = table.start_frame.to_numpy(), table.end_frame.to_numpy()
    table.insert(1, "team", np.array(match.teams)[table.side])
    table.insert(4, "cycles", end - start)
    return table.drop(columns="lost").assign(
        outcome=np.where(table.lost, "lost", _call_after(match, end)),
        start_x=match.ball[start, 0],
        start_y=match.ball[start, 1],
        end_x=match.ball[end, 0],
        end_y=match.ball[end, 1],
    )


def _call_after(match: Tracking, frames: Ints) -> NDArray[np.str_]:
    """The play mode that follows each frame; "cut" at a gap in the log or at its end."""
    after = np.minimum(frames + 1, len(match) - 1)
    return np.where((after > frames) & match.follows[after], match.play_mode[after], "cut")
