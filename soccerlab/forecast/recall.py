"""The past plays that a forecaster calls up, in one form for SPPM and for the default forecaster."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from soccerlab.forecast.sppm import SPPM
from soccerlab.logs import Match
from soccerlab.logs.moments import attack_scene
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import facing_right
from soccerlab.world.scene import Scene
from soccerlab.world.zones import ZONES

_SIMILAR_PLAYS = 10
_COLUMNS = ["similarity", "team", "match", "frame", "cycle", "cycles", "outcome", "route", "pattern"]


def keeps_plays(forecaster: object) -> bool:
    return isinstance(forecaster, SPPM) or hasattr(forecaster, "similar_plays_to_scene")


def stored_plays(model: Any) -> Sequence[Any]:
    return model.patterns if isinstance(model, SPPM) else model.plays.patterns


def recall_plays(model: Any, moment: Scene | tuple[Match, int]) -> tuple[pd.DataFrame, str]:
    """The plays like a scene or a match's frame, most similar first, and a sentence on how they were found."""
    if not isinstance(model, SPPM):
        if isinstance(moment, Scene):
            plays = model.similar_plays_to_scene(moment, _SIMILAR_PLAYS)
        else:
            plays = model.similar_plays(*moment, _SIMILAR_PLAYS)
        table = plays.rename(columns={"distance": "similarity", "cycles_left": "cycles"})
        return table[_COLUMNS], f"These {len(table)} plays have the most similar moment."
    found = model.search_scene(moment if isinstance(moment, Scene) else attack_scene(*moment))
    rows = [
        (similarity, play.team, play.match, play.frame, play.cycle, play.cycles, play.outcome, route, play)
        for similarity, play, route in zip(found.similarity, found.patterns, found.routes, strict=True)
    ]
    if not found.found:
        summary = "SPPM finds no pattern, in this zone or beside it, whose players stand where these attackers do."
    else:
        place = "the zones beside this one, as none does here" if found.fell_back else "this zone"
        summary = f"Found in {place}: {found.candidates} (k = {model.k})."
    return pd.DataFrame(rows, columns=_COLUMNS), summary


def remaining_runs(play: Any, cycles: int, side: int) -> Floats:
    """(players, cycles + 1, 2): how a play's players ran in its last cycles, laid on the pitch of an attacking side."""
    return facing_right(play.runs[:, play.cycles - cycles :], side)


def starts_per_zone(plays: Sequence[Any], side: int) -> Ints:
    """(zones,): how many plays start in each zone, on the pitch of an attacking side."""
    starts = np.array([play.ball[0] for play in plays]).reshape(-1, 2)
    return np.bincount(ZONES.zone_of(facing_right(starts, side)), minlength=ZONES.size)
