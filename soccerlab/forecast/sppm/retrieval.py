"""What a search finds, and the maps that follow from it (section 2.7)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from soccerlab.forecast.sppm.patterns import Moment, Pattern
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import facing_right
from soccerlab.world.zones import ZoneGrid, maps_facing_right

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_STEP = 5  # cycles between the paper's maps


@dataclass(frozen=True, eq=False)
class Retrieval:
    """What one search found, most similar first."""

    ids: Ints  # positions in `model.patterns`
    patterns: tuple[Pattern, ...]
    similarity: Floats  # metres; lower is more alike
    candidates: int  # how many patterns the tree gave, before the best k were kept
    fell_back: bool  # the ball's own zone gave nothing, so its neighbours were searched
    side: int  # of the attack in the situation searched for: 0 towards +x, 1 towards -x
    moment: Moment | None = None  # that situation, turned like the patterns; None if nobody saw the ball
    area: tuple[float, float] | None = None  # in keepaway, the largest |x| and |y|: a pattern ends where it leaves

    @property
    def found(self) -> bool:
        return bool(self.patterns)

    @property
    def routes(self) -> list[Floats]:
        """Each pattern's ball route (cycles + 1, 2), laid on the pitch of the situation searched for."""
        return [facing_right(pattern.ball, self.side) for pattern in self.patterns]

    def table(self) -> pd.DataFrame:
        """A row for each pattern that was kept, with its similarity."""
        return pattern_table(self.patterns, self.ids).assign(similarity=self.similarity)

    def maps(self, horizons: Ints, grid: ZoneGrid) -> Floats:
        """What `SPPM.zone_maps` gives for these `horizons`, in cycles, and this `grid`."""
        if not self.found:
            return np.full((len(horizons), *grid.shape), 1 / grid.size)
        horizon, places = self._places(horizons)
        zones = grid.zone_of(places)
        counts = np.bincount(horizon * grid.size + zones, minlength=len(horizons) * grid.size).reshape(-1, *grid.shape)
        maps = counts / counts.sum(axis=(1, 2), keepdims=True)
        return maps_facing_right(maps, self.side)

    def path(self, horizons: Ints) -> Floats:
        """(horizons, 2): the mean of the places that the maps count; NaN if nothing was found."""
        if not self.found:
            return np.full((len(horizons), 2), np.nan)
        horizon, places = self._places(horizons)
        sums = np.column_stack([np.bincount(horizon, along) for along in places.T])
        return facing_right(sums / np.bincount(horizon)[:, None], self.side)

    def _places(self, horizons: Ints) -> tuple[Ints, Floats]:
        """For each horizon and each pattern that lasts so long: the horizon's index, and the ball's place (n, 2)."""
        routes = [pattern.ball if self.area is None else _within(pattern.ball, self.area) for pattern in self.patterns]
        lengths = np.array([len(route) for route in routes])
        longest = lengths.max() - 1
        steps = np.where(horizons > longest, longest - longest % SAMPLE_STEP, horizons)
        horizon, pattern = np.nonzero(steps[:, None] < lengths)
        return horizon, np.concatenate(routes)[(lengths.cumsum() - lengths)[pattern] + steps[horizon]]


def _within(route: Floats, limits: tuple[float, float]) -> Floats:
    """A route until it leaves an area; if it starts outside, the nearest point inside."""
    inside = route.clip(np.nextafter(np.negative(limits), 0.0), np.nextafter(limits, 0.0))
    return inside[: max(1, np.logical_and.accumulate((inside == route).all(axis=1)).sum())]


def pattern_table(patterns: Sequence[Pattern], ids: Ints) -> pd.DataFrame:
    import pandas as pd

    columns = ["match", "team", "frame", "cycle", "cycles", "shirts", "outcome"]
    rows = [[getattr(pattern, name) for name in columns] for pattern in patterns]
    return pd.DataFrame(rows, columns=columns, index=pd.Index(ids, name="pattern"))
