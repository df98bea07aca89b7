"""What a model's networks say of some situations, before any live correction, and that on any grid."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from soccerlab.forecast.base import regridded
from soccerlab.forecast.mixture.components import Blobs, blobs_of, courses_of, maps_of
from soccerlab.forecast.mixture.features import inputs_of
from soccerlab.forecast.mixture.network import encoded, outputs_of
from soccerlab.forecast.mixture.situations import Situations
from soccerlab.learning import Weights
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.zones import ZONES, ZoneGrid

_LEAST_CHANCE = 1e-7  # no zone is ruled out, so that the live correction can raise any
_EDGES = np.array(ZONES.inner_x, np.float32), np.array(ZONES.inner_y, np.float32)
_CENTRES = ZONES.centres
_LINES = np.array([HALF_LENGTH, HALF_WIDTH], np.float32)


class Forecasts:
    """Each network's mixture for n situations and k horizons, in the frame of the situations."""

    def __init__(self, networks: Sequence[Weights], situations: Situations, horizons: Ints) -> None:
        inputs = inputs_of(situations)
        self.ball, self.horizons = inputs.view, horizons.astype(np.float32)
        courses = courses_of(inputs.routes, self.ball, self.horizons[None])
        signs = np.array([self.ball.x_sign, self.ball.y_sign])[..., None, None]
        self.mixtures: list[Blobs] = []
        for weights in networks:
            blobs = blobs_of(outputs_of(weights, *encoded(weights, inputs.players, inputs.scene)), courses)
            blobs.centre[:] *= signs
            self.mixtures.append(blobs)

    @cached_property
    def each_map(self) -> list[Singles]:
        """Each network's (n, k, 6, 10) on the 60 zones."""
        return [maps_of(blobs, *_EDGES) for blobs in self.mixtures]

    @cached_property
    def maps(self) -> Floats:
        """(n, k, 6, 10): the mean of the networks."""
        total = np.maximum(sum(self.each_map[1:], self.each_map[0]), _LEAST_CHANCE, dtype=float)
        total /= total.sum(axis=(2, 3), keepdims=True)
        return total

    def on_grid(self, maps: Floats, grid: ZoneGrid) -> Floats:
        """`maps` of the 60 zones, corrected or not, with each zone's chance spread over it as the mixture is."""
        if grid == ZONES:
            return maps
        x, y = np.union1d(grid.inner_x, ZONES.inner_x), np.union1d(grid.inner_y, ZONES.inner_y)
        both = ZoneGrid(tuple(x), tuple(y))
        edges = x.astype(np.float32), y.astype(np.float32)
        cells = np.maximum(sum(maps_of(blobs, *edges) for blobs in self.mixtures), 0.0, dtype=float)
        cells += regridded(np.full(ZONES.shape, _LEAST_CHANCE), both)
        factors = (maps / regridded(cells, ZONES, both)).reshape(*maps.shape[:2], ZONES.size)
        cells *= factors[..., ZONES.zone_of(both.centres)].reshape(cells.shape)
        return regridded(cells, grid, both)

    def path(self, corrected: Floats | None = None) -> Floats:
        """(n, k, 2): the mixture's mean, moved as far as a correction has moved the mean of the maps."""
        lines = _LINES[:, None, None, None]
        means = [np.einsum("nkb,ankb->nka", each.weight, each.centre.clip(-lines, lines)) for each in self.mixtures]
        path = sum(means[1:], means[0]).astype(float) / len(means)
        if corrected is not None:
            path += (corrected - self.maps).reshape(*path.shape[:2], ZONES.size) @ _CENTRES
        return path.clip(-_LINES, _LINES)
