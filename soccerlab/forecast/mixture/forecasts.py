"""What a model's networks say of some situations, before any in-match correction, and that on any grid."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from soccerlab.forecast.base import maps_in_area, path_in_area, refined, regridded
from soccerlab.forecast.mixture.components import Components, components_of, courses_of, maps_of
from soccerlab.forecast.mixture.features import inputs_in
from soccerlab.forecast.mixture.network import encoded, outputs_of
from soccerlab.forecast.mixture.situations import Situations, Vectors
from soccerlab.forecast.mixture.view import BOTH_WINGS, Ball, holders_view
from soccerlab.learning import Weights
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.physics import ServerParams
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH
from soccerlab.world.zones import ZONES, ZoneGrid, turn_maps

_LEAST_CHANCE = 1e-7  # no zone is ruled out, so that the in-match correction can raise any
_FREEDOM = 4  # degrees of it, of the components' Student-t distributions
_CROSSING = 10.0  # cycles in which a pass crosses the keepaway area
_EDGES = np.array(ZONES.inner_x, np.float32), np.array(ZONES.inner_y, np.float32)
_CENTRES = ZONES.centres
_LINES = np.array([HALF_LENGTH, HALF_WIDTH], np.float32)


class Forecasts:
    """Each network's mixture for n situations and k horizons, in the frame of the situations.

    A network sees every control point on the wing y >= 0, and expects play to stay on that wing. So within `band`
    metres of y = 0, the view from the other wing is blended in, up to one half on the line itself.
    """

    def __init__(
        self, networks: Sequence[Weights], situations: Situations, horizons: Ints, band: float = BOTH_WINGS
    ) -> None:
        view, self._count = holders_view(situations, band), len(situations.ball)
        self.ball, self.horizons = (
            Ball._make(values[: self._count] for values in view.ball),
            horizons.astype(np.float32),
        )
        self.corrected: Floats | None = None  # the `maps` after a correction by the match so far
        self._central = view.cases[self._count :]
        self._other_shares = 0.5 - 0.5 * np.abs(view.spots[0, self._count :].imag) / band
        inputs = inputs_in(view, situations.facts[view.cases])
        courses = courses_of(inputs.routes, view.ball, self.horizons[None])
        signs = np.array([view.ball.x_sign, view.ball.y_sign])[..., None, None]
        self._mixtures = [
            components_of(outputs_of(weights, *encoded(weights, inputs.players, inputs.scene)), courses)
            for weights in networks
        ]
        for mixture in self._mixtures:
            mixture.centre[:] *= signs

    def _each_network(self, expected: Callable[[Components], Singles]) -> list[Singles]:
        """Something (n, ...) that is linear in a mixture, for each network, with both wings blended."""
        return [self._blended(expected(mixture)) for mixture in self._mixtures]

    def _blended(self, answers: Singles) -> Singles:
        own, other = answers[: self._count], answers[self._count :]
        if len(other):
            shares = self._other_shares.reshape(-1, *(1,) * (own.ndim - 1))
            own[self._central] = (1.0 - shares) * own[self._central] + shares * other
        return own

    @cached_property
    def each_map(self) -> list[Singles]:
        """Each network's (n, k, 6, 10) on the 60 zones."""
        return self._each_network(lambda mixture: maps_of(mixture, *_EDGES))

    @cached_property
    def maps(self) -> Floats:
        """(n, k, 6, 10): the mean of the networks."""
        total = np.maximum(sum(self.each_map[1:], self.each_map[0]), _LEAST_CHANCE, dtype=float)
        total /= total.sum(axis=(2, 3), keepdims=True)
        return total

    def on_grid(self, grid: ZoneGrid) -> Floats:
        """The `maps`, or the `corrected` ones, with each zone's chance spread over it as the mixture is."""
        maps = self.maps if self.corrected is None else self.corrected
        if grid == ZONES:
            return maps
        both = refined(grid, ZONES.inner_x, ZONES.inner_y)
        edges = np.array(both.inner_x, np.float32), np.array(both.inner_y, np.float32)
        cells = np.maximum(sum(self._each_network(lambda mixture: maps_of(mixture, *edges))), 0.0, dtype=float)
        cells += regridded(np.full(ZONES.shape, _LEAST_CHANCE), both)
        factors = (maps / regridded(cells, ZONES, both)).reshape(*maps.shape[:2], ZONES.size)
        cells *= factors[..., ZONES.zone_of(both.centres)].reshape(cells.shape)
        return regridded(cells, grid, both)

    def path(self) -> Floats:
        """(n, k, 2): the mixture's mean, moved as far as a correction has moved the mean of the maps."""
        means = self._each_network(_mean_place)
        path = sum(means[1:], means[0]).astype(float) / len(means)
        if self.corrected is not None:
            path += (self.corrected - self.maps).reshape(*path.shape[:2], ZONES.size) @ _CENTRES
        return path.clip(-_LINES, _LINES)

    def drawn(self, generator: np.random.Generator) -> Vectors:
        """(n, k): a place on the pitch from the first network's mixture for each horizon, with no wings blended."""
        weight, centre, scale = (values[..., : self._count, :, :] for values in self._mixtures[0])
        chosen = (weight.cumsum(axis=-1)[..., :-1] < generator.random((*weight.shape[:2], 1))).sum(axis=-1)
        centre, scale = (np.take_along_axis(each, chosen[None, ..., None], -1)[..., 0] for each in (centre, scale))
        lines = _LINES[:, None, None]
        x, y = (centre + scale * generator.standard_t(_FREEDOM, scale.shape)).clip(-lines, lines)
        return (x + 1j * y).astype(np.complex64)


def _mean_place(mixture: Components) -> Singles:
    lines = _LINES[:, None, None, None]
    return np.einsum("nkb,ankb->nka", mixture.weight, mixture.centre.clip(-lines, lines))


class KeepawayForecasts:
    """Nobody attacks a goal in keepaway, so these are the mean of the attacks on both, given that the ball stays in.

    The networks know the race to the ball, but not what keepers do with it, so the maps flatten with the horizon.
    """

    def __init__(
        self, networks: Sequence[Weights], situations: Situations, horizons: Ints, server: ServerParams
    ) -> None:
        turned = situations._replace(ball=0.0 - situations.ball, vectors=0.0 - situations.vectors)
        self._to_right, self._to_left = (Forecasts(networks, each, horizons) for each in (situations, turned))
        self._server, self._flat_shares = server, (horizons / (horizons + _CROSSING))[:, None]

    def _unbounded(self, grid: ZoneGrid) -> Floats:
        return (self._to_right.on_grid(grid) + turn_maps(self._to_left.on_grid(grid))) / 2.0

    def on_grid(self, grid: ZoneGrid) -> Floats:
        maps = maps_in_area(self._unbounded, grid, self._server)
        flat = maps_in_area(lambda cut: np.zeros(cut.shape), grid, self._server)
        return maps + self._flat_shares[..., None] * (flat - maps)

    def path(self) -> Floats:
        return (1.0 - self._flat_shares) * path_in_area(self._unbounded, self._server)
