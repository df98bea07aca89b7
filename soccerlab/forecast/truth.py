"""The frames that forecasts are fitted and scored on, and where the ball really went."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from soccerlab.forecast.base import checked_horizons
from soccerlab.forecast.cover import says_nothing
from soccerlab.logs import Match
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import NOBODY, facing_right
from soccerlab.world.zones import ZONES

LONGEST_HORIZON = 50  # frames
SCORING_STRIDE = 10


def possession_frames(match: Match) -> Ints:
    """The frames of open play in which one side touched the ball last, alone, and somebody is on the pitch."""
    return np.flatnonzero(match.play_on & (match.last_touch_side != NOBODY) & match.active.any(axis=1))


def scored_frames(match: Match) -> Ints:
    """Every tenth of the possession frames that have 50 more frames in the log."""
    frames = possession_frames(match)
    return frames[frames + LONGEST_HORIZON < len(match)][::SCORING_STRIDE]


def ball_ahead(match: Match, frames: Ints, horizons: Ints) -> tuple[Floats, Bools]:
    """The ball's (frames, horizons, 2) positions, and whether play goes on unbroken until each."""
    later = frames[:, None] + horizons
    return match.ball[np.minimum(later, len(match) - 1), :2], later <= match.play_ends[frames, None]


def true_path(match: Match, frame: int, horizon: int) -> Floats:
    """(cycles + 1, 2): where the ball went from a frame, until the horizon or a stop in play."""
    return match.ball[frame : min(frame + horizon, match.play_ends[frame]) + 1, :2].copy()


def attack_signs(match: Match, frames: Ints) -> Floats:
    """(frames,): the factor on x and y that makes the side with the ball attack +x."""
    return facing_right(np.ones(len(frames)), match.attacking_side[frames])


def reachable_horizons(horizons: ArrayLike) -> Ints:
    """Checked horizons, for a model that has learned nothing past 50 cycles."""
    values = checked_horizons(horizons)
    if values.max() > LONGEST_HORIZON:
        raise ValueError(f"this model looks at most {LONGEST_HORIZON} cycles ahead, not {values.max()}")
    return values


def forecast_summary(match: Match, frame: int, maps: Floats, horizons: Sequence[int]) -> list[dict[str, Any]]:
    """For each horizon, the likeliest zone and the true one, or None. Zones are numbered from 1, as in the pictures."""
    if maps.shape[1:] != ZONES.shape:
        raise ValueError("this model has a grid of its own; the command line shows the 10 by 6 zones only")
    rows = []
    for ahead, chances in zip(horizons, maps, strict=True):
        zone, goes_on = chances.argmax(), frame + ahead <= match.play_ends[frame]
        answer = {"zone": zone + 1, "centre": ZONES.centres[zone], "probability": chances.max()}
        truth = ZONES.zone_of(match.ball[frame + ahead]) + 1 if goes_on else None
        likeliest = None if says_nothing(chances) else answer
        rows.append({"horizon": ahead, "likeliest": likeliest, "true_zone": truth, "map": chances})
    return rows
