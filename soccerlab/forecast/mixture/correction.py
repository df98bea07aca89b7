"""Correcting a forecast by how the earlier forecasts of the same match turned out.

Teams that the networks have never met are slower, or more direct, or just less predictable than they expect.
So each map is multiplied by exp(tilt · terms), with a few terms such as its own logarithm and the distance
from the control point. Each side's tilt starts at zero and takes one Newton step after every block of frames.
"""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from soccerlab.compiler import compiled
from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.mixture.forecasts import Forecasts
from soccerlab.forecast.mixture.race import roll
from soccerlab.forecast.mixture.situations import Vectors, situations_of
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead
from soccerlab.learning import Weights
from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.zones import ZONES

BLOCK = 200  # frames between steps
STRIDE = 10  # frames between the forecasts that are checked
KINDS = 7  # of terms; each counts once as it is, and once times the horizon's logarithm
_OWN, _BLURRED, _LAST_NETWORK, _DISTANCE, _NEARNESS, _FORWARD, _OUTWARD = range(KINDS)
TERMS = 2 * KINDS
PRIOR = 40.0  # the precision of each weight before anything is seen; lower follows a match faster
OTHER_SIDE = 0.5  # how much the other side's play says about this one's
_ON_THE_LINE = 1e-6  # m; the checked forecasts blend the wings only where neither is the nearer, which saves time
_SOFTEN = 0.002  # added to a chance before its logarithm is taken
_X, _Y = ZONES.centres.T.astype(np.float32, order="C")


def _blur(size: int) -> Floats:
    padded = np.pad(np.eye(size), ((0, 0), (1, 1)), "edge")
    return (padded[:, :-2] + 2.0 * padded[:, 1:-1] + padded[:, 2:]) / 4.0


_BLUR = np.kron(*map(_blur, ZONES.shape)).astype(np.float32)


class Evidence(NamedTuple):
    """What the checked forecasts say of each side's tilt, as a quadratic likelihood."""

    precision: Floats  # (2, TERMS, TERMS)
    pull: Floats  # (2, TERMS)
    tilts: Floats  # (2, TERMS): what follows from both and the prior


NO_EVIDENCE = Evidence(np.zeros((2, TERMS, TERMS)), np.zeros((2, TERMS)), np.zeros((2, TERMS)))


class Correction:
    """One model's in-match correction, which remembers the evidence at the start of each block of each match."""

    def __init__(self, networks: Sequence[Weights]) -> None:
        self._networks = networks
        self._known: WeakKeyDictionary[Match, tuple[Evidence, ...]] = WeakKeyDictionary()
        self._latest: tuple[object, tuple[Evidence, ...]] = None, (NO_EVIDENCE,)

    def __reduce__(self) -> tuple:
        return Correction, (self._networks,)  # A worker gets the model without its memory of matches.

    def maps(self, forecasts: Forecasts, match: Match, frames: Ints) -> Floats:
        """The maps for these frames, each tilted by the blocks that ended before it."""
        blocks = frames // BLOCK
        known, sides = self.evidence(match, int(blocks.max())), _holding_sides(match, frames, forecasts)
        tilts = np.array(
            [known[block].tilts[side] for block, side in zip(blocks.tolist(), sides.tolist(), strict=True)]
        )
        return _tilted(forecasts, _terms(forecasts), tilts).reshape(forecasts.maps.shape)

    def evidence(self, match: Match, block: int) -> tuple[Evidence, ...]:
        """The evidence at the start of each block, up to this one at least."""
        known = self._known.get(match)
        if known is None:
            # A match that grows frame by frame is a new object each time, and need not start again.
            key, known = self._latest
            if key != _content(match, len(known)):
                known = (NO_EVIDENCE,)
        if len(known) <= block:
            for number in range(len(known), block + 1):
                known += (self._after_block(known[-1], match, number * BLOCK),)
            self._latest = _content(match, len(known)), known
        self._known[match] = known
        return known

    def _after_block(self, evidence: Evidence, match: Match, end: int) -> Evidence:
        """Add the forecasts whose longest horizon falls in the block that ends before the frame `end`."""
        frames = np.arange(max(end - BLOCK - LONGEST_HORIZON, 0), end - LONGEST_HORIZON, STRIDE)
        frames, horizons = frames[match.play_on[frames] & match.active[frames].any(axis=1)], np.array(HORIZONS)
        if not len(frames):
            return evidence
        forecasts = Forecasts(self._networks, situations_of(match, frames), horizons, _ON_THE_LINE)
        positions, counted = ball_ahead(match, frames, horizons)
        zones = ZONES.zone_of(positions * attack_signs(match, frames)[:, None, None])
        sides, kinds = _holding_sides(match, frames, forecasts), _terms(forecasts)

        chances = (0.99 * _tilted(forecasts, kinds, evidence.tilts[sides]) + 0.01 / ZONES.size).astype(np.float32)
        kinds -= np.einsum("tnkz,nkz->tnk", kinds, chances)[..., None]
        terms = np.concatenate([kinds, kinds * _lateness(forecasts.horizons)[:, None]])
        precision, pull = evidence.precision.copy(), evidence.pull.copy()
        for side in range(2):
            case, step = np.nonzero(counted & (sides == side)[:, None])
            scaled = (np.sqrt(chances[case, step]) * terms[:, case, step]).reshape(TERMS, -1)
            curvature = scaled @ scaled.T
            precision[side] += curvature
            pull[side] += terms[:, case, step, zones[case, step]].sum(axis=1) + curvature @ evidence.tilts[side]
        shared = PRIOR * np.eye(TERMS) + precision + OTHER_SIDE * precision[::-1]
        tilts = np.linalg.solve(shared, (pull + OTHER_SIDE * pull[::-1])[..., None])[..., 0]
        return Evidence(precision, pull, tilts.astype(float))


def _content(match: Match, blocks: int) -> object:
    """What tells apart the matches that give different evidence for so many blocks."""
    whole, checked = slice((blocks - 1) * BLOCK), slice(0, (blocks - 1) * BLOCK, STRIDE)
    parts = [values[whole] for values in (match.ball, match.cycle, match.play_on, match.attacking_side)]
    parts += [values[checked] for values in (match.players, match.neck, match.types, match.state)]
    parts += [values[checked] for values in (match.stamina, match.view_width)]
    return match.physics, match.derived, hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()


def _holding_sides(match: Match, frames: Ints, forecasts: Forecasts) -> Ints:
    return match.attacking_side[frames] ^ (forecasts.ball.x_sign < 0)


def _lateness(horizons: np.ndarray) -> np.ndarray:
    return 0.7 * np.log(np.maximum(horizons, 5.0) / 18.0)


def _tilted(forecasts: Forecasts, kinds: Singles, tilts: Floats) -> Floats:
    """(n, k, zones)"""
    slopes = tilts[:, None, :KINDS] + _lateness(forecasts.horizons)[:, None] * tilts[:, None, KINDS:]
    exponents = (slopes.astype(np.float32)[:, :, None] @ kinds.transpose(1, 2, 0, 3))[:, :, 0]
    maps = forecasts.maps.reshape(exponents.shape) * np.exp(exponents.clip(-30.0, 30.0))
    maps /= maps.sum(axis=-1, keepdims=True)
    return maps


def _terms(forecasts: Forecasts) -> Singles:
    """(KINDS, n, k, zones)"""
    ball = forecasts.ball
    chances = forecasts.maps.astype(np.float32).reshape(len(ball.decay), -1, ZONES.size)
    terms = np.zeros((KINDS, *chances.shape), np.float32)
    blurred = (chances.reshape(-1, ZONES.size) @ _BLUR).reshape(chances.shape)
    terms[_OWN], terms[_BLURRED] = 0.5 * np.log(chances + _SOFTEN), 0.5 * np.log(blurred + _SOFTEN)
    if len(forecasts.each_map) > 1:  # The last network was augmented most, and leans least on the training teams.
        last = forecasts.each_map[-1].reshape(chances.shape)
        terms[_LAST_NETWORK] = 1.5 * np.log(last + _SOFTEN) - 3.0 * terms[_OWN]
    _place_terms(*ball, forecasts.horizons, terms)
    return terms


@compiled(fastmath=True)
def _place_terms(
    positions: Vectors,
    velocities: Vectors,
    decays: Singles,
    control_times: Singles,
    x_signs: Singles,
    y_signs: Singles,
    horizons: Singles,
    terms: Singles,
) -> None:
    """The terms that say where a zone lies, seen from the control point."""
    for case in range(len(decays)):
        for step in range(len(horizons)):
            rolling = horizons[step] if horizons[step] < control_times[case] else control_times[case]
            x, y = roll(positions[case], velocities[case], decays[case], rolling)
            since = horizons[step] - rolling
            in_control = since / (since + 3.0)
            per_metre = in_control / (8.0 + 0.3 * since)
            for zone in range(len(_X)):
                dx, dy = _X[zone] * x_signs[case] - x, _Y[zone] * y_signs[case] - y
                square = dx * dx + dy * dy
                terms[_DISTANCE, case, step, zone] = per_metre * math.sqrt(square)
                terms[_NEARNESS, case, step, zone] = in_control / ((1.0 + square / 128.0) * (1.0 + square / 128.0))
                terms[_FORWARD, case, step, zone] = per_metre * dx
                terms[_OUTWARD, case, step, zone] = per_metre * abs(_Y[zone])
