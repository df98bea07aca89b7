"""The study `formats`: what is derived where a format lacks it, against what text logs state.

Each log is cut down to what the tracking CSV, XML or binary v2 would hold, and completed as the readers do it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from soccerlab.data import sample_match
from soccerlab.experiments.formats.manual import passages
from soccerlab.experiments.study import Part, Run, Study, Tables
from soccerlab.logs import Match
from soccerlab.logs.derive import complete
from soccerlab.world.physics import Physics, PlayerType


def as_csv(match: Match, *, types: bool, decimals: int = 4) -> Match:
    bare = replace(
        match,
        ball=match.ball.round(decimals),
        players=match.players.round(decimals),
        state=match.active.astype(np.int32),
        physics=Physics(types=match.physics.types if types else (PlayerType(),) * len(match.physics.types)),
    )
    return complete(bare, {"touches", "goalkeepers"} | (set() if types else {"player types"}))


def without_counter(match: Match) -> Match:
    return complete(replace(match, tackle_count=np.zeros_like(match.tackle_count)), set())


def as_v2(match: Match) -> Match:
    ball, players = np.round(16 * match.ball) / 16, np.round(16 * match.players) / 16
    coarse = replace(match, ball=ball, players=players, physics=Physics(), types=np.zeros_like(match.types))
    return complete(replace(coarse, tackle_count=np.zeros_like(match.tackle_count)), {"velocities"})


def event_counts(match: Match) -> pd.DataFrame:
    forms = {
        "CSV with its player types": as_csv(match, types=True),
        "CSV alone": as_csv(match, types=False),
        "CSV alone, rounded to 2 decimals": as_csv(match, types=False, decimals=2),
        "XML, binary v3": without_counter(match),
        "Binary v1 and v2": as_v2(match),
    }
    rows = []
    for form, derived in forms.items():
        for events, key in (
            ("touches", ["frame", "player", "kind"]),
            ("passes", ["frame", "player", "receiver"]),
            ("actions", ["frame", "player", "type"]),
        ):
            logged, found = getattr(match, events), getattr(derived, events)
            rows.append((form, events, len(logged), len(found), len(logged.merge(found, on=key))))
    return pd.DataFrame(rows, columns=["form", "events", "logged", "found", "both"])


def velocity_errors(match: Match) -> pd.DataFrame:
    """In m/cycle, in open play, for binary v1 and v2."""
    coarse, rows = as_v2(match), []
    for name, gaps in (("ball", coarse.ball - match.ball), ("player", coarse.players - match.players)):
        rows.append((name, *np.percentile(np.linalg.norm(gaps[match.play_on][..., 2:4], axis=-1), [50, 95])))
    return pd.DataFrame(rows, columns=["body", "median", "percentile_95"])


def derived(run: Run) -> Tables:
    (match,) = run.noted("sample", [sample_match()])  # The other test matches are rounded, which hides the touches.
    return {"events": event_counts(match), "velocities": velocity_errors(match)}


STUDY = Study(
    "formats",
    "How well do the readers derive what a log's format lacks?",
    (Part("sample", "touches, passes, actions and velocities", derived, 0.1),),
    passages,
)
