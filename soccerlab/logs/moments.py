"""Moments of a match to look at: the scene at any frame, and the frames of its goals, losses and actions."""

import numpy as np
import pandas as pd

from soccerlab.logs.match import Match
from soccerlab.world import edits, modes
from soccerlab.world.numeric import Bools, Ints
from soccerlab.world.pitch import NOBODY, SIDE_OF_PLAYER
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

_NEW_VISIT = 20  # frames without the ball in a zone, after which its return counts as another visit


def scene_at(match: Match, frame: int) -> Scene:
    """The scene at any frame. Where nobody can kick, the kicker is the attacker nearest to the ball.

    At a restart he is always of the team that has it. Where a pass, a shot or the like starts, he is its player, even
    if that is a tackle from beyond the reach of a kick.
    """
    actions = match.actions
    actors = actions.player[(actions.frame == frame) & plays_the_ball(actions) & (actions.player != NOBODY)]
    if len(actors) and match.active[frame, actors.iloc[-1]]:
        scene = match.scene(frame, kicker=int(actors.iloc[-1]))
    elif match.can_kick[frame].any():
        scene = match.scene(frame)
    elif match.active[frame].any():
        distances = np.hypot(*(match.players[frame, :, :2] - match.ball[frame, :2]).T)
        defends = match.attacking_side[frame] != SIDE_OF_PLAYER
        scene = match.scene(frame, kicker=int(np.lexsort((distances, defends, ~match.active[frame]))[0]))
    else:
        raise ValueError(f"{match.source}, frame {frame}: nobody is on the pitch")
    return edits.with_nearest_kicker(scene, edits.possible_kickers(scene))


def plays_the_ball(actions: pd.DataFrame) -> Bools:
    """Which rows of `match.actions` send the ball somewhere, and do not merely contest it."""
    return (actions.type.isin(["pass", "cross", "dribble", "shot", "clearance"]) | _scores(actions)).to_numpy()


def _scores(actions: pd.DataFrame) -> pd.Series:
    return actions.result.isin(["goal", "own_goal"])


def attack_scene(match: Match, frame: int) -> Scene:
    """The scene at any frame with a kicker of `match.attacking_side`, whose attack a forecast is about."""
    scene = scene_at(match, frame)
    return edits.with_nearest_kicker(scene, scene.active & (match.attacking_side[frame] == SIDE_OF_PLAYER))


def find_moments(match: Match) -> dict[str, tuple[Ints, Ints]]:
    """The frames, and the side of each, of "goal", "turnover" and every type of action that the match has.

    A goal is shown at the kick that scored, for the side that got it; a turnover for the side that lost the ball.
    """
    in_goal = np.isin(match.play_mode, modes.GOALS)
    goals, kicks = np.flatnonzero(in_goal[1:] & ~in_goal[:-1]), match.actions.frame[_scores(match.actions)].to_numpy()
    shots = [kicks[(kicks <= goal) & (match.play_ends[kicks] >= goal)] for goal in goals]
    shown = np.array([each[-1] if len(each) else goal for each, goal in zip(shots, goals, strict=True)], dtype=int)
    tables = {"turnover": match.losses} | {
        str(kind): rows for kind, rows in match.actions.groupby("type", observed=True)
    }
    return {"goal": (shown, np.char.endswith(match.play_mode[goals + 1], "_r").astype(int))} | {
        kind: (rows.frame.to_numpy(), rows.side.to_numpy()) for kind, rows in tables.items()
    }


def zone_visits(match: Match, side: int, zone: int) -> Ints:
    """The first frame of each spell in which a side has the ball in a zone, numbered from 0, in open play."""
    on_ball = match.play_on & (match.attacking_side == side) & match.can_kick[:, side == SIDE_OF_PLAYER].any(axis=1)
    frames = np.flatnonzero(on_ball & (ZONES.zone_of(match.ball) == zone))
    return frames[np.diff(frames, prepend=-_NEW_VISIT) >= _NEW_VISIT]
