"""What SPPM loses by seeing through the defenders' eyes, and what it gains by retaining finished plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from soccerlab.experiments.forecast_protocol import (
    Named,
    distinct_matches,
    joined_records,
    match_records,
    measured,
    refuse_learned,
)
from soccerlab.experiments.sppm_plays import (
    NEAREST,
    NO_PLAY,
    match_play_records,
    play_lead,
    play_table,
    with_play_sides,
)
from soccerlab.forecast.base import HORIZONS, checked_frames
from soccerlab.forecast.sppm import SPPM, FusedVision, find_plays
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.numeric import Floats
from soccerlab.world.pitch import SIDE_OF_PLAYER
from soccerlab.world.zones import ZONES

TRUE_STATE, FUSED, ALONE = "true state", "fused reports", "goalkeeper alone"
FIXED, RETAINING = "fixed", "retaining"


def vision_cost(model: SPPM, matches: MatchSources, seed: int = 0, *, allow_learned: bool = False) -> pd.DataFrame:
    """The paper's measure from the true state, from the fused reports and from the goalkeeper's eyes alone.

    plays, success (_low, _high), no answer, log_loss   as in `play_table`
    nearest_success (_low, _high)   the same to the nearest zone that each view predicts
    lead, low, high   the change in success from the true state, paired by play
    ball_seen         the share of plays in which somebody saw the ball
    ball_error        the mean distance, in metres, from the believed ball to the true one
    attackers         how many the goalkeeper knows of, on average
    attacker_error    their mean distance, in metres, from the true ones that they pair with

    The `model` forecasts the plays of the `matches`, and `seed` decides what each player sees. A match that the model
    has learned from is refused unless `allow_learned`.
    """
    matches = list(distinct_matches(matches).values())
    eyes = {FUSED: FusedVision(model, seed), ALONE: FusedVision(model, seed, alone=True)}
    named: Named = {TRUE_STATE: model, **eyes}
    records = measured(match_play_records, named, matches, allow_learned=allow_learned, lacking=NO_PLAY, beside={})
    table = play_table(records).set_index("forecaster")
    nearest = play_table(records, reading=NEAREST).set_index("forecaster")[["success", "success_low", "success_high"]]
    leads = pd.DataFrame({name: play_lead(records, name, TRUE_STATE) for name in eyes}).T
    errors = pd.concat(map_matches(partial(_belief_errors, eyes), matches, description="Fusing reports"))
    columns = ["plays", "success", "success_low", "success_high", "no answer", "log_loss"]
    more = [nearest.add_prefix("nearest_"), leads, errors.groupby("view").mean()]
    return table[columns].join(more).rename_axis("view").reset_index()


def _belief_errors(eyes: dict[str, FusedVision], match: Match) -> pd.DataFrame:
    told, rows = with_play_sides(match), []
    for frame, side in find_plays(match)[["start_frame", "side"]].to_numpy().tolist():
        attackers = match.players[frame, match.active[frame] & (side == SIDE_OF_PLAYER), :2]
        for name, vision in eyes.items():
            belief = vision.belief(told, frame)
            apart = cdist(belief.attackers, attackers)
            ball_error = np.hypot(*(belief.ball - match.ball[frame, :2]))
            attacker_error = apart[linear_sum_assignment(apart)].mean() if apart.size else np.nan
            rows.append((name, not np.isnan(ball_error), ball_error, len(belief.attackers), attacker_error))
    kinds = {"view": str, "ball_seen": float, "ball_error": float, "attackers": float, "attacker_error": float}
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


@dataclass(frozen=True)
class Retaining:
    """A forecaster that has also learned each play of the match that ended before the frame in question."""

    model: SPPM

    def predict(self, match: Match, frames: ArrayLike, horizons: Sequence[int] = HORIZONS) -> Floats:
        frames, patterns = checked_frames(match, frames), self.model.stages.patterns_of(match)
        patterns.sort(key=lambda pattern: pattern.frame + pattern.cycles)
        finished = np.searchsorted([pattern.frame + pattern.cycles for pattern in patterns], frames)
        maps = np.empty((len(frames), len(horizons), *ZONES.shape))
        model, known = self.model, 0
        for count in np.unique(finished).tolist():
            model, known = model.retain(patterns[known:count]), count
            maps[finished == count] = model.predict(match, frames[finished == count], horizons, ZONES)
        return maps


def retention_gain(model: SPPM, matches: MatchSources, *, allow_learned: bool = False) -> pd.DataFrame:
    """Play through a run of matches in order, once with the model fixed and once retaining each finished play.

    A row for each match, and a last one, "all", for the run:

    plays, patterns     how many were forecast, and how many the growing model holds afterwards
    fixed, retaining    the share of successes by the paper's measure, to the likeliest zone
    lead, low, high     their difference, paired by play, with its 95 % interval
    log_loss_change, _low, _high   the same for the log-loss along the play; below 0 is a gain

    A match that the model has learned from is refused unless `allow_learned`.
    """
    growing, tables, rows = model, [], []

    def play_through(match: Match) -> None:
        nonlocal growing
        if not allow_learned:
            refuse_learned({"SPPM": model}, match)
        table = match_records(match_play_records, {FIXED: model, RETAINING: Retaining(growing)}, match)
        growing = growing.adapt(match)
        if not table.empty:
            tables.append(table)
            rows.append(_gain(joined_records([table], NO_PLAY), table.match.iloc[0], growing))

    logs = distinct_matches(matches).values()
    with joblib.parallel_config(backend="sequential"):  # Each match needs what the one before it taught.
        map_matches(play_through, logs, description="Retaining")
    return pd.DataFrame([*rows, _gain(joined_records(tables, NO_PLAY), "all", growing)])


def _gain(records: pd.DataFrame, name: str, grown: SPPM) -> dict[str, object]:
    success = records.groupby("forecaster", observed=True).success.mean()
    change = play_lead(records, RETAINING, FIXED, "log_loss").values()
    return {
        "match": name,
        "plays": len(records) // 2,
        "patterns": len(grown.patterns),
        **success,
        **play_lead(records, RETAINING, FIXED),
        **dict(zip(("log_loss_change", "log_loss_low", "log_loss_high"), change, strict=True)),
    }
