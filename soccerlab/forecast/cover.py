"""From any forecaster's maps to the zones that a defence should cover, and to who goes where (SPPM, section 2.7)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from soccerlab.forecast.asking import map_fault
from soccerlab.forecast.base import HORIZONS, checked_horizons
from soccerlab.world.numeric import Bools, Floats, Ints
from soccerlab.world.pitch import HALF_LENGTH, LEFT, RIGHT, facing_right
from soccerlab.world.zones import ZONES, ZoneGrid, maps_facing_right

if TYPE_CHECKING:
    import pandas as pd

LIKELY_SHARE = 0.5  # a zone is likely if it has this share of the likeliest zone's probability
ZONES_PER_HORIZON = 3


def says_nothing(maps: Floats) -> Bools:
    """(...): whether each map (..., rows, columns) is uniform, which is how a forecaster gives no answer."""
    return np.ptp(maps, axis=(-2, -1)) < 1e-12


def likely_zones(maps: Floats) -> Bools:
    """(..., rows, columns): the zones at least half as likely as the likeliest. A uniform map has none."""
    return (maps >= LIKELY_SHARE * maps.max(axis=(-2, -1), keepdims=True)) & ~says_nothing(maps)[..., None, None]


class PathRace(NamedTuple):
    """For each runner, the first point of a path that he reaches in time; without one, where he is least late."""

    step: Ints  # the point's index in the path
    lateness: Floats  # cycles after the ball; 0 if he is in time
    run: Floats  # m until he has that point within reach


def race_to_path(
    path: Floats, cycles: Floats | Ints, spots: Floats, speeds: Floats | float, reach: float, turning: float = 0.0
) -> PathRace:
    """Race runners from `spots` (n, 2) to a ball that is at each point of `path` (k, 2) after `cycles` (k,).

    Each runs straight at his speed in m/cycle. If he has to move at all, he first spends `turning` cycles.
    """
    offsets = path - spots[:, None]
    runs = np.maximum(np.hypot(offsets[..., 0], offsets[..., 1]) - reach, 0.0)
    lateness = np.maximum(runs / np.reshape(speeds, (-1, 1)) + turning * (runs > 0.0) - cycles, 0.0)
    runners, steps = np.arange(len(spots)), lateness.argmin(axis=1)
    return PathRace(steps, lateness[runners, steps], runs[runners, steps])


def cover_zones(
    maps: ArrayLike,
    ball: ArrayLike,
    side: int,
    horizons: Sequence[int] = HORIZONS,
    *,
    per_horizon: int = ZONES_PER_HORIZON,
    grid: ZoneGrid = ZONES,
) -> pd.DataFrame:
    """The zones to cover against one forecast (horizons, rows, columns) of an attack by `side`, in the log's frame.

    A cover zone touches a likely zone on the side of the defended goal, and is no farther from that goal than
    the ball's own zone; a likely zone in front of the goal covers itself. One row each, by time and then rank:

    horizon      the cycles from the forecast until it should be covered
    zone, x, y   its index and its centre
    weight       the probability of the likely zones that it shields

    `maps` is that forecast, on the zones of `grid`. Each horizon gets at most `per_horizon` cover zones.
    """
    import pandas as pd

    steps, maps = checked_horizons(horizons), np.asarray(maps, dtype=float)
    if maps.shape != (len(steps), *grid.shape):
        raise ValueError(f"maps for {len(steps)} horizons must have shape {len(steps), *grid.shape}, not {maps.shape}")
    if fault := map_fault(maps):
        raise ValueError(f"the forecast for {steps[fault[0]]} cycles is {fault[1]}")
    if side not in (LEFT, RIGHT):
        raise ValueError(f"side must be 0 (left) or 1 (right), not {side!r}")
    # The zones in the order that they have when the attack goes to the right.
    order = maps_facing_right(np.arange(grid.size).reshape(grid.shape), side).ravel()
    likely = (maps * likely_zones(maps)).reshape(len(steps), -1)[:, order]
    to_goal, shielded, shield = _shields(grid)
    ball_zone = grid.zone_of(facing_right(np.asarray(ball, dtype=float)[:2], side))
    shares = np.array([np.bincount(shield, chances[shielded], grid.size) for chances in likely])
    weights = np.round(shares, 12) * (to_goal <= to_goal[ball_zone])

    # Among equals, the one nearest the way from the likely zones to the goal.
    centres = grid.centres
    danger = likely @ centres / np.maximum(likely.sum(axis=1, keepdims=True), 1e-12)
    detour = np.round(np.linalg.norm(centres - danger[:, None], axis=-1) + to_goal, 9)
    ranked = np.lexsort((detour, -weights))[:, :per_horizon]
    row, rank = np.nonzero(np.take_along_axis(weights, ranked, axis=1) > 0)
    by_time = np.argsort(steps[row], kind="stable")
    row, best = row[by_time], ranked[row, rank][by_time]
    x, y = centres[order[best]].T
    columns = {"horizon": steps[row], "zone": order[best], "x": x, "y": y, "weight": weights[row, best]}
    return pd.DataFrame(columns, copy=False)


def send_defenders(
    cover: pd.DataFrame,
    players: ArrayLike,
    defenders: ArrayLike,
    *,
    speeds: Floats | None = None,
    delay: int = 0,
    grid: ZoneGrid = ZONES,
) -> pd.DataFrame:
    """Give each zone of `cover_zones`, earliest first, to the nearest defender who is still free.

    `players` is (22, 2 or more) and `defenders` the indices of those who may go. With `speeds` (22,), in m/cycle,
    only those count who can enter the zone in time when they set off `delay` cycles late. A zone is given once.
    The rows of `cover` that found somebody come back with `player` and his `distance` to the centre, in metres.

    `grid` is the one that `cover_zones` was given.
    """
    import pandas as pd

    defenders = np.array(list(dict.fromkeys(np.asarray(defenders, dtype=int).tolist())), dtype=int)
    columns = {name: column.to_numpy() for name, column in cover.items()}
    spots, zones = np.asarray(players, dtype=float)[defenders, :2], columns["zone"]
    away = np.linalg.norm(spots - grid.centres[zones, None], axis=-1)  # (zones, defenders)
    if speeds is not None:
        row, column = np.divmod(zones, grid.shape[1])
        low, high = (np.column_stack([grid.x_edges[column + end], grid.y_edges[row + end]])[:, None] for end in (0, 1))
        run = np.linalg.norm(spots.clip(low, high) - spots, axis=-1)
        away[run > speeds[defenders] * (columns["horizon"][:, None] - delay)] = np.inf
    given: dict[int, tuple[int, int]] = {}
    free = list(range(len(defenders)))
    for place, (zone, distances) in enumerate(zip(zones.tolist(), away.tolist(), strict=True)):
        able = [one for one in free if distances[one] < np.inf]
        if able and zone not in given:
            given[zone] = place, min(able, key=distances.__getitem__)
            free.remove(given[zone][1])
    places, sent = np.array(list(given.values()), dtype=int).reshape(-1, 2).T
    columns = {name: values[places] for name, values in columns.items()}
    return pd.DataFrame(columns | {"player": defenders[sent], "distance": away[places, sent]}, copy=False)


@cache
def _shields(grid: ZoneGrid) -> tuple[Floats, Ints, Ints]:
    """Each zone's distance to the right goal; then, pair by pair, a zone and one that shields it."""
    to_goal = np.hypot(*(grid.centres - (HALF_LENGTH, 0.0)).T).round(9)
    # (zones, 9): each zone's neighbours, with itself in the middle and in place of those off the pitch.
    zones = np.arange(grid.size)
    around = sliding_window_view(np.pad(zones.reshape(grid.shape), 1, constant_values=-1), (3, 3)).reshape(-1, 9)
    around = np.where(around < 0, zones[:, None], around)
    shields = to_goal[around] < to_goal[:, None]
    shields[:, 4] = ~shields.any(axis=1)
    return to_goal, np.nonzero(shields)[0], around[shields]
