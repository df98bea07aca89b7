"""Correcting a forecast by how the earlier forecasts of the same match turned out.

Teams that the networks have never met are slower, or more direct, or just less predictable than they expect.
So each map is multiplied by exp(tilt · terms), with a few terms such as its own logarithm and the distance
from the control point. Each side's tilt starts at zero and takes one Newton step after every block of frames.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from soccerlab.forecast.base import HORIZONS
from soccerlab.forecast.mixture.race import compiled, rolled
from soccerlab.forecast.mixture.situations import Situations, situations_of
from soccerlab.forecast.mixture.view import CONTROL_TIME, X_SIGN, Y_SIGN
from soccerlab.forecast.truth import LONGEST_HORIZON, attack_signs, ball_ahead
from soccerlab.logs import Match
from soccerlab.world.numeric import Floats, Ints, Singles
from soccerlab.world.zones import ZONES

BLOCK = 200  # frames between steps
STRIDE = 10  # frames between the forecasts that are checked
KINDS = 7  # of terms; each counts once as it is, and once times the horizon's logarithm
TERMS = 2 * KINDS
PRIOR = 40.0  # the precision of each weight before anything is seen; lower follows a match faster
OTHER_SIDE = 0.5  # how much the other side's play says about this one's
_SOFTEN = 0.002  # added to a chance before its logarithm is taken
_CENTRES = ZONES.centres
_ROWS, _COLUMNS = ZONES.shape


class Forecasts(NamedTuple):
    """The networks' answers before any tilt, in the frame of the situations."""

    maps: Floats  # (n, horizons, rows, columns): the mean of all
    cautious: Floats  # the last network's alone, which was shaken most and leans least on the training teams
    views: Singles  # (n, 8)
    horizons: Floats


class Evidence(NamedTuple):
    """What the checked forecasts say of each side's tilt, as a quadratic likelihood."""

    precision: Floats  # (2, TERMS, TERMS)
    pull: Floats  # (2, TERMS)
    tilts: Floats  # (2, TERMS): what follows from both and the prior


NO_EVIDENCE = Evidence(np.zeros((2, TERMS, TERMS)), np.zeros((2, TERMS)), np.zeros((2, TERMS)))


Forecast = Callable[[Situations, Ints], Forecasts]


def corrected(
    forecasts: Forecasts, match: Match, frames: Ints, forecast: Forecast, known: dict[int, Evidence]
) -> Floats:
    """The maps for these frames, each tilted by the blocks that ended before it.

    `known` holds the evidence at the start of each block, and grows as far as these frames need.
    """
    blocks = frames // BLOCK
    known.setdefault(0, NO_EVIDENCE)
    for block in range(len(known), blocks.max() + 1):
        known[block] = _after_block(known[block - 1], match, block * BLOCK, forecast)
    sides = _holding_sides(match, frames, forecasts)
    tilts = np.array([known[block].tilts[side] for block, side in zip(blocks.tolist(), sides.tolist(), strict=True)])
    result = np.empty_like(forecasts.maps)
    _tilt(*forecasts, tilts, result, np.empty((0, 0, ZONES.size, KINDS)))
    return result


def _holding_sides(match: Match, frames: Ints, forecasts: Forecasts) -> Ints:
    return match.attacking_side[frames] ^ (forecasts.views[:, X_SIGN] < 0)


def _after_block(evidence: Evidence, match: Match, end: int, forecast: Forecast) -> Evidence:
    """Add the forecasts whose longest horizon falls in the block that ends before the frame `end`."""
    frames = np.arange(max(end - BLOCK - LONGEST_HORIZON, 0), end - LONGEST_HORIZON, STRIDE)
    frames, horizons = frames[match.play_on[frames]], np.array(HORIZONS)
    if not len(frames):
        return evidence
    forecasts = forecast(situations_of(match, frames), horizons)
    positions, counted = ball_ahead(match, frames, horizons)
    zones = ZONES.zone_of(positions * attack_signs(match, frames)[:, None, None])
    sides = _holding_sides(match, frames, forecasts)

    maps, kinds = np.empty_like(forecasts.maps), np.empty((*zones.shape, ZONES.size, KINDS))
    _tilt(*forecasts, evidence.tilts[sides], maps, kinds)
    chances = 0.99 * maps.reshape(*zones.shape, ZONES.size, 1) + 0.01 / ZONES.size
    terms = np.concatenate([kinds, kinds * _lateness(forecasts.horizons)[:, None, None]], axis=-1)
    terms -= (chances * terms).sum(axis=2, keepdims=True)
    surprise = np.take_along_axis(terms, zones[..., None, None], axis=2)[:, :, 0]
    precision, pull = evidence.precision.copy(), evidence.pull.copy()
    for side in range(2):
        own = counted & (sides == side)[:, None]
        scaled = (np.sqrt(chances[own]) * terms[own]).reshape(-1, TERMS)
        curvature = scaled.T @ scaled
        precision[side] += curvature
        pull[side] += surprise[own].sum(axis=0) + curvature @ evidence.tilts[side]
    shared = PRIOR * np.eye(TERMS) + precision + OTHER_SIDE * precision[::-1]
    tilts = np.linalg.solve(shared, (pull + OTHER_SIDE * pull[::-1])[..., None])[..., 0]
    return Evidence(precision, pull, tilts.astype(float))


@compiled
def _lateness(horizons: Floats) -> Floats:
    return 0.7 * np.log(np.maximum(horizons, 5.0) / 18.0)


@compiled
def _tilt(
    maps: Floats, cautious: Floats, views: Singles, horizons: Floats, tilts: Floats, result: Floats, kept: Floats
) -> None:
    """Write the tilted maps to `result`, and their terms to `kept` unless it is empty."""
    lateness, terms = _lateness(horizons), np.empty((_ROWS * _COLUMNS, KINDS))
    for case in range(len(maps)):
        for step in range(len(horizons)):
            _terms(maps[case, step], cautious[case, step], views[case], horizons[step], terms)
            total = 0.0
            for zone in range(len(terms)):
                exponent = 0.0
                for kind in range(KINDS):
                    exponent += (tilts[case, kind] + lateness[step] * tilts[case, KINDS + kind]) * terms[zone, kind]
                    if len(kept):
                        kept[case, step, zone, kind] = terms[zone, kind]
                chance = maps[case, step, zone // _COLUMNS, zone % _COLUMNS]
                chance *= math.exp(min(max(exponent, -30.0), 30.0))
                result[case, step, zone // _COLUMNS, zone % _COLUMNS] = chance
                total += chance
            for zone in range(len(terms)):
                result[case, step, zone // _COLUMNS, zone % _COLUMNS] /= total


@compiled
def _terms(chances: Floats, cautious: Floats, view: Singles, horizon: float, terms: Floats) -> None:
    control = float(view[CONTROL_TIME])
    from_x, from_y = rolled(view, min(horizon, control))
    since = max(horizon - control, 0.0)
    in_control = since / (since + 3.0)
    per_metre = in_control / (8.0 + 0.3 * since)
    for row in range(_ROWS):
        for column in range(_COLUMNS):
            zone = row * _COLUMNS + column
            blurred = 0.0
            for down in range(-1, 2):
                for right in range(-1, 2):
                    beside = chances[min(max(row + down, 0), _ROWS - 1), min(max(column + right, 0), _COLUMNS - 1)]
                    blurred += (2 - abs(down)) * (2 - abs(right)) / 16.0 * beside
            dx, dy = _CENTRES[zone, 0] * view[X_SIGN] - from_x, _CENTRES[zone, 1] * view[Y_SIGN] - from_y
            square = dx * dx + dy * dy
            own = math.log(chances[row, column] + _SOFTEN)
            terms[zone, 0], terms[zone, 1] = 0.5 * own, 0.5 * math.log(blurred + _SOFTEN)
            terms[zone, 2] = 1.5 * (math.log(cautious[row, column] + _SOFTEN) - own)
            terms[zone, 3], terms[zone, 4] = per_metre * math.sqrt(square), in_control / (1.0 + square / 128.0) ** 2
            terms[zone, 5], terms[zone, 6] = per_metre * dx, per_metre * abs(_CENTRES[zone, 1])
