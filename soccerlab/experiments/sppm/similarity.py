"""Does SPPM's similarity matter? It only picks the k best of the patterns that match, so that depends on k."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from soccerlab.data import held_out_matches
from soccerlab.experiments.forecast_protocol import Named, difference, keyed, measured
from soccerlab.experiments.latex import ScoreTable
from soccerlab.experiments.sppm_plays import NO_PLAY, match_play_records
from soccerlab.forecast.sppm import SPPM, Moment, Pattern, paper_similarity
from soccerlab.forecast.sppm.stages import Similarity
from soccerlab.forecast.truth import scored_frames
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match, MatchSources, find_matches

PAPER, OPPOSITE = "the paper's", "its opposite"


def score_similarities(
    similarities: Mapping[str, Similarity] | None = None,
    matches: MatchSources | None = None,
    *,
    model: SPPM | None = None,
    ks: Sequence[int] = (1, 3, 50),
) -> pd.DataFrame:
    """Score similarities beside the paper's and its opposite, with so few patterns kept that they can matter.

    similarities  yours by name, each a function `(now, pattern)` that is lower for patterns that are more alike
    matches       which the model has not learned from; by default the four "seen" test matches
    model         whose patterns and key to use; by default the one that ships
    ks            how many patterns a search keeps. At the shipped 50 it nearly always keeps all that match.

    There is a row for each `k` and `similarity`. `same_maps` is the share of the scored frames at which the forecast
    is that of the paper's similarity. `success` is the paper's measure to the likeliest zone, and `success_lead` is
    the paired lead over the paper's similarity. Both have 95 % intervals in _low and _high.
    """
    own = {} if similarities is None else similarities
    if not isinstance(own, Mapping) or own.keys() & {PAPER, OPPOSITE}:
        raise ValueError(f'give your similarities by names other than {PAPER!r} and {OPPOSITE!r}, as in {{"mine": f}}')
    if np.ndim(ks) != 1 or not len(ks):
        raise ValueError(f"ks must be a list of numbers of patterns, such as [1, 3], not {ks!r:.40}")
    base = SPPM.load() if model is None else model

    def opposite(now: Moment, pattern: Pattern) -> float:
        distance = paper_similarity(now, pattern, base.alpha)
        return -distance if distance < np.inf else distance

    logs, rows = find_matches(held_out_matches("seen") if matches is None else matches), []
    everyone = {PAPER: paper_similarity, OPPOSITE: opposite, **own}
    for k in ks:
        named = {name: base.with_settings(k=k, similarity=similarity) for name, similarity in everyone.items()}
        plays = measured(match_play_records, named, logs, allow_learned=False, lacking=NO_PLAY, beside={})
        frames = measured(_agreement, named, logs, allow_learned=True, lacking=NO_PLAY, beside={})  # checked just above
        for name in named:
            his = keyed(plays, name)
            rows.append(
                {"k": k, "similarity": name, "same_maps": keyed(frames, name).same.mean()}
                | mean_interval(his.success, his.index.get_level_values("group")).columns("success")
                | difference(his, keyed(plays, PAPER), "success").columns("success_lead")
            )
    return ScoreTable(rows)


def _agreement(named: Named, match: Match) -> pd.DataFrame:
    frames = scored_frames(match)
    maps = {name: model.predict(match, frames) for name, model in named.items()}
    same = {name: (own == maps[PAPER]).all(axis=(1, 2, 3)) for name, own in maps.items()}
    asked = pd.DataFrame({"frame": frames, "play": 0})
    return pd.concat(asked.assign(forecaster=name, same=agrees) for name, agrees in same.items())
