"""Seeded lists of real scenes, so that every planner meets the same ones."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.world.pitch import SIDE_OF_PLAYER

if TYPE_CHECKING:
    import pandas as pd

CLEAR_RADIUS = 1.3  # m around the ball that hold nobody but the kicker
_OPEN_PLAY = 50  # frames around an opening frame: as far as forecasts look
_MIDFIELD = 25.0  # m from the centre spot
_PASS_LENGTHS = 4.0  # An arrow needs so many times the room of a player's mark.


def logged_pass_scenes(matches: MatchSources, count: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Logged passes by an outfield player with nobody else near the ball, in a seeded random order.

    They come from these `matches`, and `seed` decides the order. Each row has the columns of `Match.passes` (vx, vy is
    the team's own kick), the log's name in `match`, and the `scene`, in the log's frame. A smaller `count` gives the
    first rows of a larger one.
    """
    import pandas as pd

    table = pd.concat(map_distinct(_clear_passes, matches, "Finding passes"), ignore_index=True)
    order = np.random.default_rng(seed).permutation(len(table))
    return table.iloc[order[:count]].reset_index(drop=True)


def _clear_passes(match: Match) -> pd.DataFrame:
    import pandas as pd

    passes = match.passes
    frames, kickers = passes.frame.to_numpy(), passes.player.to_numpy()
    distances = np.linalg.norm(match.players[frames, :, :2] - match.ball[frames, None, :2], axis=-1)
    near = match.active[frames] & (distances <= CLEAR_RADIUS)
    passes = passes[(near.sum(axis=1) == 1) & match.can_kick[frames, kickers] & ~match.goalkeeper[frames, kickers]]
    scenes = [match.scene(frame, kicker=kicker) for frame, kicker in zip(passes.frame, passes.player, strict=True)]
    return passes.assign(match=Path(match.source).name, scene=pd.Series(scenes, passes.index, dtype=object))


def opening_frame(match: Match) -> int:
    """A frame of a `match` to start exploring at, chosen without asking any method how it does there.

    Of the passes in midfield with 50 frames of open play before and after, it is the one at which the closest two
    players are farthest apart and no team-mate is near the ball, so that no player and no pass is hidden in a picture.
    In a log without passes it is the first frame in which somebody can kick, else the first frame.
    """
    frames, kickers = match.pass_kicks()
    in_reach = match.can_kick[frames, kickers]
    frames, kickers = frames[in_reach], kickers[in_reach, None]
    if not len(frames):
        can_kick = match.can_kick.any(axis=1)
        return int(np.argmax(can_kick * (1 + match.play_on)))
    near_a_stop = match.play_ends[np.maximum(frames - _OPEN_PLAY, 0)] < frames + _OPEN_PLAY
    spots = np.where(match.active[frames], match.players[frames, :, 0] + 1j * match.players[frames, :, 1], np.nan)
    first, second = np.triu_indices(spots.shape[1], 1)
    closest = np.nan_to_num(np.abs(spots[:, first] - spots[:, second]), nan=np.inf).min(axis=1)
    players, (x, y) = np.arange(spots.shape[1]), match.ball[frames, :2].T
    mates = match.active[frames] & (players != kickers) & (SIDE_OF_PLAYER[kickers] == SIDE_OF_PLAYER)
    to_ball = np.abs(spots - (x + 1j * y)[:, None])
    room = np.minimum(closest, np.where(mates, to_ball, np.inf).min(axis=1) / _PASS_LENGTHS)
    return int(frames[np.lexsort((-room, np.hypot(x, y) > _MIDFIELD, near_a_stop))[0]])
