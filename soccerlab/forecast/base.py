"""What every forecaster gives: a forecaster is any object with `predict`."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints

HORIZONS = (5, 10, 20, 30, 50)  # frames


class Forecaster(Protocol):
    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        """(frames, horizons, rows, columns): where the ball will be, in the log's frame; each map sums to 1.

        Nothing after the frame in question may be read.
        """


def checked_frames(match: Match, frames: ArrayLike) -> Ints:
    """One frame or many as a flat array; a ValueError names the first that the match lacks."""
    if not isinstance(match, Match):
        raise ValueError(
            f"this needs a Match, such as read_match(path), not a {type(match).__name__}; a scene goes to predict_scene"
        )
    values = np.asarray(frames).reshape(-1)
    if len(values) and values.dtype.kind not in "iu":
        raise ValueError(f"{match.source}: frames must be whole numbers, not {values.dtype}")
    outside = values[(values < 0) | (values >= len(match))]
    if len(outside):
        raise ValueError(f"{match.source}: there is no frame {outside[0]}; frames run from 0 to {len(match) - 1}")
    return values.astype(np.int64)


def checked_horizons(horizons: ArrayLike) -> Ints:
    values = np.asarray(horizons).reshape(-1)
    if not len(values) or values.dtype.kind not in "iuf" or not np.all((values >= 0) & (values % 1 == 0)):
        raise ValueError(f"horizons must be whole numbers of cycles, 0 or more, not {horizons!r}")
    return values.astype(np.int64)
