"""Which side has the ball, and when it changes sides. docs/logs.md states the rule."""

from typing import NamedTuple

import numpy as np

from soccerlab.logs import kick_types
from soccerlab.logs.touches import Touches
from soccerlab.logs.tracking import Tracking
from soccerlab.world import modes, rules
from soccerlab.world.numeric import Bools, Ints
from soccerlab.world.pitch import LEFT, NOBODY, RIGHT, facing_right

_SCRAMBLE = 3  # frames within which a ball that comes straight back was never won
_GLANCING = np.cos(np.radians(45))  # of the largest turn in a deflected ball's course
_UNCHANGED = -2


class Control(NamedTuple):
    side: Ints  # (frames,): in possession
    next_side: Ints  # (frames,): has the first controlled touch, restart or goal after each frame
    void: Bools  # (touches,): the referee called a fault on it
    changes: Ints  # the frames in which a side has the ball that the other had in the frame before

    def loses(self, side: Ints, frames: Ints) -> Bools:
        """Whether the other side has the ball in these frames, or is the next to have it."""
        return (self.side[frames] == 1 - side) | (self.next_side[frames] == 1 - side)


def find_control(match: Tracking, touches: Touches) -> Control:
    frame = touches.frame
    offender = match.side_of_mode(modes.FAULTS)
    void = (offender[frame + 1] == touches.side) & match.play_on[frame]
    clean = (touches.kind != "tackle") & ~touches.two_sided & ~void & ~match.shoot_out[frame]

    # Each frame's mark is the side that is given the ball, has it under control or has scored in it.
    restarts = np.where(match.shoot_out, NOBODY, match.by_mode(rules.restart_side, int))
    marks = np.maximum(restarts, match.side_of_mode(modes.GOALS))
    marks = np.where(offender == NOBODY, marks, 1 - offender)
    marks[match.follows & (match.play_on | match.in_mode(["drop_ball"]))] = _UNCHANGED
    clean &= ~_on_the_way_in(match, touches)
    controlled = clean & ~_deflections(match, touches, clean, marks)
    marks[frame[controlled]] = touches.side[controlled]

    frames, marked = np.arange(len(match)), marks != _UNCHANGED
    holders = np.where(match.in_mode(modes.GOALS), NOBODY, marks)
    side = holders[np.maximum.accumulate(np.where(marked, frames, 0))]
    # A new half, or whatever follows a gap in the log, is not won from anybody.
    afresh = ~match.follows | match.in_mode(modes.KICK_OFFS)
    following = np.minimum.accumulate(np.where(marked, frames, len(match))[::-1])[::-1]
    next_side = np.append(np.where(afresh, NOBODY, marks), NOBODY)[np.append(following[1:], len(match))]
    changes = 1 + np.flatnonzero((side[:-1] + side[1:] == LEFT + RIGHT) & ~afresh[1:])
    return Control(side, next_side, void, changes)


def _on_the_way_in(match: Tracking, touches: Touches) -> Bools:
    """(touches,): the defenders' touches between a shot on target and its goal, if none turns the ball away."""
    found, scorers = np.zeros(len(touches.frame), bool), match.side_of_mode(modes.GOALS)
    steps, play_ends = np.column_stack([touches.vx, touches.vy]), match.play_ends[touches.frame]
    for goal in match.mode_starts[(scorers != NOBODY)[match.mode_starts] & match.follows[match.mode_starts]].tolist():
        side, play = int(scorers[goal]), np.flatnonzero(play_ends == goal - 1)
        for shot in play[touches.side[play] == side][-1:].tolist():
            later = play[touches.frame[play] > touches.frame[shot]]
            _, on_target = kick_types.aim(match, int(touches.frame[shot]), side, tuple(steps[shot]))
            found[later] = on_target and (facing_right(steps[later], side)[:, 0] > 0).all()
    return found


def _deflections(match: Tracking, touches: Touches, clean: Bools, marks: Ints) -> Bools:
    """(touches,): single kicks at the other side's ball that neither win it nor send it somewhere else."""
    marks = marks.copy()
    marks[touches.frame[clean]] = touches.side[clean]
    marked = np.flatnonzero(marks != _UNCHANGED)
    sides = np.concatenate([[NOBODY], marks[marked], [NOBODY]])
    rows = np.flatnonzero(clean & (touches.kind == "kick"))
    place = np.searchsorted(marked, touches.frame[rows])
    between = (sides[place] == 1 - touches.side[rows]) & (sides[place + 2] == sides[place])
    rows, place = rows[between], place[between]

    frame, back = touches.frame[rows], marked[place + 1]
    before, after = match.ball[frame, 2:], np.column_stack([touches.vx[rows], touches.vy[rows]])
    glances = (before * after).sum(axis=1) > _GLANCING * np.hypot(*before.T) * np.hypot(*after.T)
    leaves_pitch = match.in_mode([*modes.AFTER_BALL_OUT, *modes.GOALS])[back]
    found = (glances | leaves_pitch | (back - frame <= _SCRAMBLE)) & match.play_on[frame] & match.follows[back]

    deflected, last = np.zeros_like(clean), -2
    for row, at in zip(rows[found].tolist(), place[found].tolist(), strict=True):
        if at != last + 1:  # After a deflection the ball is still his own side's.
            deflected[row], last = True, at
    return deflected
