"""How SPPM's results move with its settings: the number of matches, k, α and the number of zones."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from soccerlab.experiments.forecast_protocol import (
    Named,
    difference,
    distinct_matches,
    joined_records,
    keyed,
    match_records,
    measured,
)
from soccerlab.experiments.forecast_scores import SCORES, forecast_records
from soccerlab.experiments.sppm_plays import NEAREST, NO_PLAY, Samples, match_play_records, play_table
from soccerlab.forecast.baselines import baselines
from soccerlab.forecast.cover import says_nothing
from soccerlab.forecast.sppm import SPPM
from soccerlab.intervals import mean_interval
from soccerlab.logs import Match, MatchSources, map_matches
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.zones import ZONES, ZoneGrid

K_CANDIDATES = (1, 2, 3, 5, 10, 20, 50, 100)
FEW = 3  # patterns kept, where the order that α gives them is to matter
GRID_SHAPES = ((3, 2), (5, 3), (6, 4), (8, 5), (12, 8), (15, 10), (21, 14))  # columns and rows; zones about square
_SUCCESS = ["success", "success_low", "success_high"]


def choose_k(matches: MatchSources, candidates: Sequence[int] = K_CANDIDATES) -> pd.DataFrame:
    """The paper's measure for each k among the `candidates`, each of the `matches` being forecast from the others.

    The k that is `chosen` has the most `success` to the likeliest zone. It is not chosen by `nearest_success`,
    which rises with the number of `zones` that a forecast names.
    """
    matches = list(distinct_matches(matches).values())
    if len(matches) < 2:
        raise ValueError("choosing k takes two matches or more, since each is forecast from the others")
    tables = map_matches(partial(_left_out, SPPM.fit(matches), candidates), matches, description="Choosing k")
    table = _both_readings(joined_records(tables, NO_PLAY)).reset_index(drop=True).assign(k=list(candidates))
    return table.assign(chosen=table.index == table.success.idxmax()).set_index("k").reset_index()


def _left_out(model: SPPM, candidates: Sequence[int], match: Match) -> pd.DataFrame:
    others = model.with_patterns(one for one in model.patterns if one.match_fingerprint != match.fingerprint)
    return match_records(match_play_records, {str(k): others.with_settings(k=k) for k in candidates}, match)


def _both_readings(records: pd.DataFrame) -> pd.DataFrame:
    likeliest, nearest = (
        table.set_index("forecaster") for table in (play_table(records), play_table(records, reading=NEAREST))
    )
    return likeliest[["plays", *_SUCCESS, "log_loss"]].join([nearest[_SUCCESS].add_prefix("nearest_"), nearest.zones])


def first_matches(model: SPPM, count: int) -> SPPM:
    """The model as it was after its first `count` matches."""
    return model.with_patterns(chain.from_iterable(model.patterns_by_match()[:count]))


def sensitivity(
    model: SPPM,
    matches: MatchSources,
    *,
    match_counts: Sequence[int] = (1, 2, 5, 11),
    ks: Sequence[int] = (1, 3, 10),
    alphas: Sequence[float] = (0.0, 5.0),
    allow_learned: bool = False,
) -> pd.DataFrame:
    """Change one `setting` ("matches", "k", "alpha") at a time; the model's own `value` is always among them.

    α only orders the patterns, so it is also varied at k = 3, where few of them are kept.
    The baselines follow with the setting "baseline" and their name as the value.

    success, _low, _high    by the paper's measure, to the likeliest zone
    exact, near, log_loss   on the scored frames, as means over the horizons
    no_answer               the share of those frames at which the search found nothing

    `match_counts`, `ks` and `alphas` are the values to try. A match that the model has learned from is refused unless
    `allow_learned`.
    """
    matches, learned = list(distinct_matches(matches).values()), len(model.matches)
    own = [("matches", learned), ("k", model.k), ("alpha", model.alpha)]
    changed = (
        {("matches", count): first_matches(model, count) for count in match_counts if count < learned}
        | {("k", k): model.with_settings(k=k) for k in ks if k != model.k}
        | {("alpha", alpha): model.with_settings(alpha=alpha) for alpha in alphas if alpha != model.alpha}
        | {(f"alpha at k = {FEW}", alpha): model.with_settings(k=FEW, alpha=alpha) for alpha in {*alphas, model.alpha}}
    )
    names = {case: repr(case) for case in changed} | dict.fromkeys(own, "own")
    named = {"own": model} | {names[case]: variant for case, variant in changed.items()}

    records = forecast_records(named, matches, allow_learned=allow_learned)
    followed = measured(match_play_records, named, matches, allow_learned=True, lacking=NO_PLAY)  # checked just above
    plays = play_table(followed).set_index("forecaster")
    by_horizon = records.groupby(["forecaster", "horizon"], observed=True)[list(SCORES)].mean()
    asked = records.drop_duplicates(["forecaster", "group", "frame"])
    results = (
        plays[_SUCCESS]
        .join(by_horizon.groupby("forecaster", observed=True).mean())
        .assign(no_answer=(asked.stated <= 1 / ZONES.size).groupby(asked.forecaster, observed=True).mean())
    )
    cases = [(*case, names[case]) for case in sorted(names)] + [("baseline", name, name) for name in baselines()]
    return pd.DataFrame([{"setting": setting, "value": value, **results.loc[name]} for setting, value, name in cases])


def zone_trade(
    model: SPPM,
    matches: MatchSources,
    shapes: Sequence[tuple[int, int]] = GRID_SHAPES,
    *,
    allow_learned: bool = False,
) -> pd.DataFrame:
    """The size of the tree against the precision of the forecast: a row for the model's `own` grid and each other.

    The other grids cut the pitch evenly, by `shapes` of (columns, rows). "Within one zone" would be easier with large
    zones, so precision is in metres, from a zone's centre to the ball, as a mean over each play and then over the
    plays. Where the search finds nothing, the ball's present zone stands in. The errors have intervals in _low and
    _high.

    zones, columns, rows   the grid
    nodes                  of the tree
    no_answer              the share of plays for which the search finds nothing
    error, nearest_error   to the likeliest zone, and to the nearest of the `named` zones that have a chance
    error_change, nearest_error_change   each minus that of the model's own grid, paired by play

    It is measured on the `matches`. One that the model has learned from is refused unless `allow_learned`.
    """
    grids = [model.grid, *(_even_grid(*shape) for shape in shapes)]
    variants = {str(place): model.with_settings(grid=grid) for place, grid in enumerate(grids)}
    records = measured(_errors, variants, matches, allow_learned=allow_learned, lacking=NO_PLAY, beside={})
    rows = []
    for name, variant in variants.items():
        own, grid = keyed(records, name), variant.grid
        row: dict[str, float] = {
            "zones": grid.size,
            "columns": grid.shape[1],
            "rows": grid.shape[0],
            "own": name == "0",
        }
        row |= {"nodes": sum(1 for _ in variant.tree.nodes()), **own[["no_answer", "named"]].mean()}
        for error in ("error", "nearest_error"):
            row |= mean_interval(own[error], own.index.get_level_values("group")).columns(error)
            row |= difference(own, keyed(records, "0"), error).columns(f"{error}_change")
        rows.append(row)
    return pd.DataFrame(rows).sort_values("zones", kind="stable", ignore_index=True)


def _even_grid(columns: int, rows: int) -> ZoneGrid:
    inner_x, inner_y = (
        np.linspace(-half, half, n + 1)[1:-1] for half, n in ((HALF_LENGTH, columns), (HALF_WIDTH, rows))
    )
    return ZoneGrid(tuple(inner_x), tuple(inner_y))


def _errors(variants: Named, match: Match) -> pd.DataFrame:
    samples, tables = Samples.of(match), []
    if samples.plays.empty:
        return pd.DataFrame()
    for name, model in variants.items():
        assert isinstance(model, SPPM)
        maps = samples.maps(name, model, model.grid)
        silent = says_nothing(maps[:, None])
        maps[silent] = model.grid.zone_of(samples.ball(0))[silent, None] == np.arange(model.grid.size)
        metres = np.linalg.norm(model.grid.centres - samples.ball(samples.horizon)[:, None], axis=-1)
        found = {
            "no_answer": silent,
            "named": (maps > 0).sum(axis=1),
            "error": metres[np.arange(len(maps)), maps.argmax(axis=1)],
            "nearest_error": np.where(maps > 0, metres, np.inf).min(axis=1),
        }
        per_play = {column: samples.per_play(values) for column, values in found.items()}
        tables.append(pd.DataFrame({"forecaster": name, **samples.plays, **per_play}))
    return pd.concat(tables)
