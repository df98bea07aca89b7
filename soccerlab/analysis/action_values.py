"""What each action did to the two sides' chances of scoring."""

import numpy as np
import pandas as pd

from soccerlab.logs import Match
from soccerlab.models import Models
from soccerlab.value.model import can_be_rated, position_value, shot_chance
from soccerlab.value.referee import stoppages
from soccerlab.world import modes
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import LEFT, NOBODY, RIGHT

CHALLENGES = ("tackle", "interception", "save", "keeper_pick_up")
SET_PLAYS = ("corner_kick", "free_kick", "indirect_free_kick", "penalty_kick", "kick_in", "goal_kick")
SET_PLAY_FRAMES = 50  # for which an attack still belongs to the restart that began it


def value_timeline(match: Match, frames: Ints | None = None, *, models: object = None) -> Floats:
    """(frames, 2): `position_value`, but 1 for the scorers while a goal is called. NaN for a match of real football.

    It rates these `frames` of the `match`, by default all. `models` are your own, or their files, to use in place of
    the shipped ones.
    """
    frames = np.arange(len(match)) if frames is None else frames
    if not can_be_rated(match.physics):
        return np.full((len(frames), 2), np.nan)
    values = position_value(match, frames, model=Models.of(models).value)
    for side, goal in enumerate(modes.GOALS):
        values[(match.in_mode([goal]) & ~match.shoot_out)[frames], side] = 1.0
    return values


def rated_actions(match: Match, *, models: object = None) -> pd.DataFrame:
    """`match.actions` with these columns more.

    value_from, value_to        the frames between which the action is measured
    value_before, value_after   his side's chance of scoring minus the opponents', in those frames
    value_added                 after minus before, in goals
    chance                      of an attempt at goal: how often one from this position goes in
    set_play                    the restart, such as "corner_kick", whose attack this action is part of

    `models` are your own, or their files, to use in place of the shipped ones.
    """
    actions, own = match.actions, Models.of(models)
    side, frame = actions.side.to_numpy(), actions.frame.to_numpy()
    first, last = _first_frames(match, actions), _last_frames(match, actions)
    frames, rows = np.unique([first, last], return_inverse=True)
    values, rows = value_timeline(match, frames, models=own), rows.reshape(2, -1)
    before, after = values[rows, side] - values[rows, 1 - side]
    result = actions.result.to_numpy(object)
    after = np.select([result == "goal", result == "own_goal"], [1.0, -1.0], after)
    before[match.shoot_out[frame]] = after[match.shoot_out[frame]] = np.nan
    chance, at_goal = np.full(len(actions), np.nan), actions.at_goal.to_numpy()
    if can_be_rated(match.physics):
        chance[at_goal] = shot_chance(match, frame[at_goal], side[at_goal], own.value)
    more = {"value_from": first, "value_to": last, "value_before": before, "value_after": after}
    more |= {"value_added": after - before, "chance": chance, "set_play": _set_plays(match, actions)}
    return pd.concat([actions, pd.DataFrame(more)], axis=1)


def possession_starts(match: Match) -> Ints:
    """(frames,): the frame since which the side in possession has had the ball."""
    changes = np.diff(match.side_in_possession, prepend=NOBODY) != 0
    return np.maximum(np.maximum.accumulate(np.where(changes, np.arange(len(match)), 0)), fresh_starts(match))


def fresh_starts(match: Match) -> Ints:
    """(frames,): the latest kick-off, gap or reset. Nothing before it has a part in what follows."""
    frames, kick_offs = np.arange(len(match)), match.in_mode(modes.KICK_OFFS)
    afresh = ~match.follows | (kick_offs & ~np.roll(kick_offs, 1))
    return np.maximum.accumulate(np.where(afresh, frames, 0))


def _first_frames(match: Match, actions: pd.DataFrame) -> Ints:
    """A player answers for the time since he got the ball. One who wins it has ended the danger of the last kick."""
    frame, end, player, receiver, side = (
        actions[name].to_numpy() for name in ("frame", "end_frame", "player", "receiver", "side")
    )
    first, starts = frame.copy(), possession_starts(match)
    wins = (actions.type.isin(CHALLENGES) & (actions.result == "success")).to_numpy()
    for own in (LEFT, RIGHT):
        rows = np.flatnonzero((side == own) & (player != NOBODY))
        last, now = rows[:-1], rows[1:]
        holds = (receiver[last] == player[now]) | (player[last] == player[now])
        holds &= (match.side_in_possession[frame[now]] == own) & (starts[frame[now]] <= end[last])
        holds &= match.play_ends[end[last]] >= frame[now]
        first[now[holds]] = np.minimum(end[last], frame[now])[holds]

        rows = np.flatnonzero(wins & (side == own))
        theirs = np.append(0, match.touches.frame.to_numpy()[match.touches.side.to_numpy() != own])
        latest = theirs[np.searchsorted(theirs, frame[rows], side="right") - 1]
        first[rows] = np.where(match.play_ends[latest] >= frame[rows], latest, frame[rows])
    return first


def _last_frames(match: Match, actions: pd.DataFrame) -> Ints:
    """An action that stops play is measured after the referee's call, unless that only ends the half."""
    frame, end = actions.frame.to_numpy(), actions.end_frame.to_numpy()
    following = np.minimum(end + 1, len(match) - 1)
    mode = match.play_mode[following]
    called = match.play_on[end] & ~match.play_on[following] & match.follows[following]
    called &= np.isin(mode, modes.GOALS) | ~stoppages(mode).dead
    taken_over = (end > frame) & np.isin(end, frame)  # The call is on the next action.
    return np.where(called & ~taken_over, following, end)


def _set_plays(match: Match, actions: pd.DataFrame) -> np.ndarray:
    frame, side, kind = actions.frame.to_numpy(), actions.side.to_numpy(), actions.type.to_numpy(object)
    # A keeper's release after a catch is a free kick only to the server.
    is_restart = (actions.type.isin(SET_PLAYS) & (actions.call != "catch")).to_numpy()
    latest = np.maximum.accumulate(np.where(is_restart, np.arange(len(frame)), 0))
    began = frame[latest]
    belongs = is_restart[latest] & (side == side[latest]) & (frame - began <= SET_PLAY_FRAMES)
    belongs &= frame <= match.coming_play_ends[began]
    belongs &= is_restart | (possession_starts(match)[frame] <= began)
    return np.where(belongs, kind[latest], np.array(None))
