"""A forecast in a few numbers, beside what happened."""

from collections.abc import Sequence
from typing import Any

from soccerlab.forecast.cover import says_nothing
from soccerlab.logs import Match
from soccerlab.world import ZONES
from soccerlab.world.numeric import Floats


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
