"""What a search finds, and the maps that follow from it (section 2.7)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccerlab.forecast.sppm.patterns import Pattern
from soccerlab.world.numeric import Floats, Ints
from soccerlab.world.pitch import LEFT, facing_right
from soccerlab.world.zones import ZoneGrid, turn_maps

SAMPLE_STEP = 5  # cycles between the paper's maps


@dataclass(frozen=True, eq=False)
class Retrieval:
    """What one search found, most similar first."""

    ids: Ints  # positions in `model.patterns`
    patterns: tuple[Pattern, ...]
    similarity: Floats  # metres; lower is more alike
    candidates: int  # how many patterns the tree gave, before the best k were kept
    fell_back: bool  # the ball's own zone gave nothing, so its neighbours were searched
    side: int  # that attacks in the situation searched for

    @property
    def found(self) -> bool:
        return bool(self.patterns)

    @property
    def routes(self) -> list[Floats]:
        """Each pattern's ball route (cycles + 1, 2), laid on the pitch of the situation searched for."""
        return [facing_right(pattern.ball, self.side) for pattern in self.patterns]

    def table(self) -> pd.DataFrame:
        return pattern_table(self.patterns, self.ids).assign(similarity=self.similarity)

    def maps(self, horizons: Ints, grid: ZoneGrid) -> Floats:
        """See `SPPM.zone_maps`."""
        if not self.found:
            return np.full((len(horizons), *grid.shape), 1 / grid.size)
        routes = [pattern.ball for pattern in self.patterns]
        lengths = np.array([len(route) for route in routes])
        longest = lengths.max() - 1
        steps = np.where(horizons > longest, longest - longest % SAMPLE_STEP, horizons)
        horizon, pattern = np.nonzero(steps[:, None] < lengths)
        zones = grid.zone_of(np.concatenate(routes)[(lengths.cumsum() - lengths)[pattern] + steps[horizon]])
        counts = np.bincount(horizon * grid.size + zones, minlength=len(steps) * grid.size).reshape(-1, *grid.shape)
        maps = counts / counts.sum(axis=(1, 2), keepdims=True)
        return maps if self.side == LEFT else turn_maps(maps)


def pattern_table(patterns: Sequence[Pattern], ids: Ints) -> pd.DataFrame:
    columns = ["match", "team", "frame", "cycle", "cycles", "shirts", "outcome"]
    rows = [[getattr(pattern, name) for name in columns] for pattern in patterns]
    return pd.DataFrame(rows, columns=columns, index=pd.Index(ids, name="pattern"))
