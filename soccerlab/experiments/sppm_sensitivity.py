"""How SPPM's results move with the number of matches, k and α, and how k is chosen."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from soccerlab.experiments.forecast_scores import SCORES, forecast_records
from soccerlab.experiments.sppm_plays import joined_records, match_play_records, play_records, play_table
from soccerlab.forecast.baselines import baselines
from soccerlab.forecast.sppm import SPPM, find_patterns
from soccerlab.logs import Match, MatchSources, find_matches, map_matches
from soccerlab.world.zones import ZONES

K_CANDIDATES = (1, 2, 3, 5, 10, 20, 50, 100)
FEW = 3  # patterns kept, where the order that α gives them is to matter


def choose_k(matches: MatchSources, candidates: Sequence[int] = K_CANDIDATES) -> pd.DataFrame:
    """The paper's measure for each k, each match being forecast from all the others. The best k is `chosen`."""
    matches = find_matches(matches)  # They are gone through twice, which an iterator would not survive.
    model = SPPM.fit(matches)
    tables = map_matches(partial(_left_out, model, candidates), matches, description="Choosing k")
    if len(tables) < 2:
        raise ValueError("choosing k takes two matches or more, since each is forecast from the others")
    table = play_table(joined_records(tables))
    table = table[["plays", "success", "success_low", "success_high", "log_loss"]].assign(k=list(candidates))
    return table.assign(chosen=table.index == table.success.idxmax()).set_index("k").reset_index()


def _left_out(model: SPPM, candidates: Sequence[int], match: Match) -> pd.DataFrame:
    own = {pattern.fingerprint for pattern in find_patterns(match)}
    others = SPPM(pattern for pattern in model.patterns if pattern.fingerprint not in own)
    return match_play_records({str(k): others.with_settings(k=k) for k in candidates}, match)


def first_matches(model: SPPM, count: int) -> SPPM:
    """The model as it was after its first `count` matches."""
    names = set(model.matches[:count])
    return SPPM((pattern for pattern in model.patterns if pattern.match in names), model.k, model.alpha, model.grid)


def sensitivity(
    model: SPPM,
    matches: MatchSources,
    *,
    match_counts: Sequence[int] = (1, 2, 5, 11),
    ks: Sequence[int] = (1, 3, 10),
    alphas: Sequence[float] = (0.0, 5.0),
) -> pd.DataFrame:
    """Change one `setting` ("matches", "k", "alpha") at a time; the model's own `value` is always among them.

    α only orders the patterns, so it is also varied at k = 3, where few of them are kept.
    The baselines follow with the setting "baseline" and their name as the value.

    success, _low, _high    by the paper's measure
    exact, near, log_loss   on the scored frames, as means over the horizons
    no_answer               the share of those frames at which the search found nothing
    """
    matches, learned = find_matches(matches), len(model.matches)
    own = [("matches", learned), ("k", model.k), ("alpha", model.alpha)]
    changed = (
        {("matches", count): first_matches(model, count) for count in match_counts if count < learned}
        | {("k", k): model.with_settings(k=k) for k in ks if k != model.k}
        | {("alpha", alpha): model.with_settings(alpha=alpha) for alpha in alphas if alpha != model.alpha}
        | {(f"alpha at k = {FEW}", alpha): model.with_settings(k=FEW, alpha=alpha) for alpha in {*alphas, model.alpha}}
    )
    names = {case: repr(case) for case in changed} | dict.fromkeys(own, "own")
    named = {"own": model} | {names[case]: variant for case, variant in changed.items()}

    plays = play_table(play_records(named, matches)).set_index("forecaster")
    records = forecast_records(named, matches)
    by_horizon = records.groupby(["forecaster", "horizon"], observed=True)[list(SCORES)].mean()
    asked = records.drop_duplicates(["forecaster", "group", "frame"])
    results = (
        plays[["success", "success_low", "success_high"]]
        .join(by_horizon.groupby("forecaster", observed=True).mean())
        .assign(no_answer=(asked.stated <= 1 / ZONES.size).groupby(asked.forecaster, observed=True).mean())
    )
    cases = [(*case, names[case]) for case in sorted(names)] + [("baseline", name, name) for name in baselines()]
    return pd.DataFrame([{"setting": setting, "value": value, **results.loc[name]} for setting, value, name in cases])
