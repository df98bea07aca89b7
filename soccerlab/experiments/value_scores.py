"""How well does position value tell that a goal is coming? The protocol of docs/analysis.md."""

from functools import partial

import numpy as np
import pandas as pd

from soccerlab.experiments.statistics import checked_probabilities
from soccerlab.intervals import RESAMPLES, bootstrap
from soccerlab.logs import Match, MatchSources
from soccerlab.logs.parallel import map_distinct
from soccerlab.value.model import ValueModel, default_value_model, position_value, shot_chance
from soccerlab.value.referee import HORIZON, frames_to_goal
from soccerlab.world.numeric import Floats

EVERY = 10  # frames of open play
MODELS = {"position": "position value", "place": "ball's place alone"}
CHANCE_BINS = (0.0, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1.0)
_FEWEST_MATCHES = 5  # for a bootstrap over matches
_SUREST = 1e-6


def value_records(
    matches: MatchSources, model: ValueModel | None = None, *, allow_learned: bool = False
) -> pd.DataFrame:
    """A row for each side at every tenth frame of open play in the `matches`.

    It has match (its fingerprint), play, frame, side, the chances by `position` and by the ball's `place` alone, and
    whether it `scored` within 100 frames of unbroken play.

    `model` is by default the shipped one. A match that it has learned from is refused unless `allow_learned`.
    """
    record = partial(_records, model=model or default_value_model(), allow_learned=allow_learned)
    return pd.concat(map_distinct(record, matches, "Rating positions"), ignore_index=True)


def value_skill(records: pd.DataFrame, resamples: int = RESAMPLES) -> pd.DataFrame:
    """For each model: 1 - its log-loss / that of the records' own base rate; the mean chance, and its `ratio` to that.

    A 95 % interval is a bootstrap of so many `resamples` over matches, or over unbroken stretches of play if there are
    under five.
    """
    keys = ["match"] if records.match.nunique() >= _FEWEST_MATCHES else ["match", "play"]
    groups, scored = records.groupby(keys).ngroup(), records.scored.to_numpy()
    rows = []
    for column, name in MODELS.items():
        stated = records[column].to_numpy()
        skill = bootstrap(partial(skill_of, log_losses(stated, scored), scored), groups, resamples=resamples)
        ratio = bootstrap(partial(_ratio_of, stated, scored), groups, resamples=resamples)
        rows.append({"model": name, **skill.columns("skill"), **ratio.columns("ratio"), "stated": stated.mean()})
    return pd.DataFrame(rows).assign(observed=scored.mean(), frames=len(records) // 2)


def value_calibration(records: pd.DataFrame) -> pd.DataFrame:
    """The `records` of `value_records` by band of stated chance: its mean, the `observed` rate and the `count`.

    Most chances are tiny, so bins of equal count would hide all the large ones in the last.
    """
    checked_probabilities(records.scored, records.position)
    bands = pd.cut(records.position, CHANCE_BINS, include_lowest=True, labels=CHANCE_BINS[1:]).rename("up_to")
    columns = {"stated": ("position", "mean"), "observed": ("scored", "mean"), "count": ("scored", "size")}
    return records.groupby(bands, observed=True).agg(**columns).reset_index()


def shot_scores(
    matches: MatchSources, model: ValueModel | None = None, *, allow_learned: bool = False
) -> dict[str, float]:
    """The attempts at goal: their number, the goals, the sum of their chances, and those chances' skill."""
    record = partial(_shots, model=model or default_value_model(), allow_learned=allow_learned)
    stated, scored = np.concatenate(map_distinct(record, matches, "Rating shots"), axis=1)
    skill = skill_of(log_losses(stated, scored), scored, np.arange(len(scored)))
    return {"shots": len(scored), "goals": int(scored.sum()), "expected": float(stated.sum()), "skill": skill}


def _require_unlearned(match: Match, model: ValueModel, allow_learned: bool) -> None:
    if match.fingerprint in model.learned_from and not allow_learned:
        raise ValueError(
            f"{match.source}: the model learned from this match, so its score would be too good; "
            "leave the match out, or pass allow_learned=True"
        )


def _records(match: Match, model: ValueModel, allow_learned: bool) -> pd.DataFrame:
    _require_unlearned(match, model, allow_learned)
    frames = np.flatnonzero(match.play_on)[::EVERY]
    return pd.DataFrame(
        {
            "match": match.fingerprint,
            "play": match.play_ends[frames].repeat(2),
            "frame": frames.repeat(2),
            "side": np.tile([0, 1], len(frames)),
            "position": position_value(match, frames, model=model).ravel(),
            "place": model.rate_places(match.ball[frames]).ravel(),
            "scored": frames_to_goal(match)[frames].ravel() <= HORIZON,
        }
    )


def _shots(match: Match, model: ValueModel, allow_learned: bool) -> Floats:
    _require_unlearned(match, model, allow_learned)
    shots = match.actions[match.actions.at_goal]
    return np.array([shot_chance(match, shots.frame.to_numpy(), shots.side.to_numpy(), model), shots.result == "goal"])


def log_losses(stated: Floats, scored: np.ndarray) -> Floats:
    checked_probabilities(scored, stated)
    return -np.log(np.maximum(np.where(scored, stated, 1 - stated), _SUREST))


def skill_of(losses: Floats, scored: np.ndarray, rows: np.ndarray) -> float:
    rate = scored[rows].mean() if len(rows) else 0.0
    if rate in (0.0, 1.0):
        return np.nan
    return float(1 + losses[rows].mean() / (rate * np.log(rate) + (1 - rate) * np.log(1 - rate)))


def _ratio_of(stated: Floats, scored: np.ndarray, rows: np.ndarray) -> float:
    return float(stated[rows].sum() / came) if (came := scored[rows].sum()) else np.nan
