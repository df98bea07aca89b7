"""What a few logs of an opponent are worth: the gain from adapting a model, against their number."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from soccerlab.experiments.forecast_protocol import distinct_matches, refuse_learned
from soccerlab.experiments.forecast_scores import MEAN, forecast_records, score_differences, score_table
from soccerlab.forecast import WeakModelWarning
from soccerlab.logs import MatchSources, map_matches
from soccerlab.progress import with_progress

UNADAPTED = "as given"
_LOSS = ["log_loss", "log_loss_low", "log_loss_high"]


def adaptation_curve(
    model: Any,
    learn_from: MatchSources,
    test_on: MatchSources,
    counts: Sequence[int] | None = None,
    *,
    fit_alone: bool = False,
    allow_learned: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Adapt a `model` with the first matches of `learn_from`, and score each result on `test_on`.

    `counts` says how many matches each time; by default 1, 2 and so on.

    With `fit_alone`, a model of the same kind is also fitted on just those matches. `options` go to `adapt`.
    A test match that is also to be learned, or that the model has learned, is refused unless `allow_learned`.

    method, matches   "as given" with 0, then "adapted" and "fitted alone" with each count
    log_loss          the mean over the five horizons, with a 95 % interval in _low and _high
    gain              nats under the given model's, paired by frame, with its interval
    """
    taught, tested = distinct_matches(learn_from), distinct_matches(test_on)
    lessons, tests = list(taught.values()), list(tested.values())
    if not allow_learned:  # Before the adapting, which is slow.
        for shared in (tested[fingerprint] for fingerprint in tested if fingerprint in taught):
            raise ValueError(
                f"{getattr(shared, 'source', shared)}: this match is among both those to learn from and those to test "
                "on, which would flatter the gain"
            )
        map_matches(partial(refuse_learned, {UNADAPTED: model}), tests)
    counts = range(1, len(lessons) + 1) if counts is None else counts
    if not len(counts) or not all(1 <= count <= len(lessons) for count in counts):
        raise ValueError(f"counts must run from 1 to the {len(lessons)} matches to learn from, not {list(counts)}")
    models = {(UNADAPTED, 0): model}
    for count in with_progress(counts, "Adapting", "model"):
        models["adapted", count] = model.adapt(lessons[:count], **options)
        if fit_alone:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", WeakModelWarning)  # The table shows how weak.
                models["fitted alone", count] = type(model).fit(lessons[:count])

    names = [f"{method} {count}" for method, count in models]
    named = dict(zip(names, models.values(), strict=True))
    records = forecast_records(named, tests, allow_learned=allow_learned, beside={})
    losses, gains = (
        table[table.horizon == MEAN].set_index("forecaster")[_LOSS].reindex(names, fill_value=0.0)
        for table in (score_table(records), score_differences(records, names[0]))
    )
    gains.columns = ["gain", "gain_low", "gain_high"]
    scores = pd.concat([losses, gains], axis=1).reset_index(drop=True)
    return pd.concat([pd.DataFrame(list(models), columns=["method", "matches"]), scores], axis=1)
