"""What the holder can do: how open each team-mate is, and the best place to send him the ball or to dribble to."""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.compiler import compiled, kernel
from soccerlab.forecast.mixture.race import lanes
from soccerlab.forecast.mixture.situations import ACTIVE, BODY, POSITION, Vectors
from soccerlab.forecast.mixture.view import COMPASS, View
from soccerlab.world.numeric import Floats, Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

PASS_SPEED = 2.0  # m/cycle, the mean over a pass
NO_GAIN = -60.0  # m, of an absent player

# The places around a player where he may be sent the ball: metres from him, and points of the compass.
_PLACES = [(run, point) for run, widest in ((0, 0), (3, 3), (7, 3), (14, 2)) for point in range(-widest, widest + 1)]
_RUNS = np.array([run for run, _ in _PLACES], np.float32)
_HEADINGS = COMPASS[[point for _, point in _PLACES]]
_OFFSETS = _RUNS * _HEADINGS
_FARTHEST, _WIDEST = HALF_LENGTH - 2.0, HALF_WIDTH - 1.0  # m, in x and in y
_FASTEST, _SLOWING, _LONGEST, _LEAST_WAY = np.array([2.5, 45.0, 40.0, 0.1], np.float32)  # m/cycle, cycles, m, m
_TURN, _HALF, _ONE, _THREE, _RISK = np.array([0.7, 0.5, 1.0, 3.0, 10.0], np.float32)  # to stay in single precision
_LEADS = np.array([4.0, 12.0], np.float32)[:, None, None, None]  # m: into a player's run, and through the defence
_LEAD_OFFSETS = _LEADS * np.array([0.8 - 0.6j, 1.0, 0.8 + 0.6j], np.complex64)[:, None, None]
_OTHERS = ~np.eye(TEAM_SIZE - 1, dtype=bool)[..., None]


class Openings(NamedTuple):
    """The lanes to each of the holder's team-mates, in metres: (10, n)."""

    to_feet: Singles
    into_run: Singles
    through: Singles
    by_third_man: Singles


class Options(NamedTuple):
    """Each attacker's best place, the holder's being a dribble: (11, n)."""

    place: Vectors
    speed: Singles  # m/cycle, of the ball on its way there
    margin: Singles  # m, its lane
    gain: Singles  # m, less what the risk costs
    safe_places: Singles  # how many of his places are open, roughly


def openings_of(view: View) -> Openings:
    control, mates, rivals = view.spots[0], view.spots[1:TEAM_SIZE], view.spots[TEAM_SIZE:]
    # Each row starts from one attacker, the holder first.
    starts = view.spots[:TEAM_SIZE, None]
    between = lanes(rivals, starts, mates - starts, PASS_SPEED)
    usable = _OTHERS & (view.traits[ACTIVE, 1:TEAM_SIZE, None] > 0.0)
    relayed = np.minimum(between[0, :, None], between[1:]).max(axis=0, initial=-8.0, where=usable)
    shifts = _in_bounds(mates + _LEAD_OFFSETS) - control
    led = lanes(rivals, control, shifts, np.minimum(PASS_SPEED, (np.abs(shifts) + 0.1) / (_LEADS + 1.0))).max(axis=1)
    return Openings(between[0], led[0], led[1], relayed)


def options_of(view: View) -> Options:
    control, spots = view.spots[0], view.spots[:TEAM_SIZE]
    shape = len(_PLACES), *spots.shape
    shifts, (speeds, longest), worths = (
        np.empty(shape, np.complex64),
        np.empty((2, *shape), np.float32),
        np.empty(shape),
    )
    _lay_places(spots, view.vectors[BODY, :TEAM_SIZE], shifts, speeds, longest, worths)
    margins = np.minimum(lanes(view.spots[TEAM_SIZE:], control, shifts, speeds), longest, out=longest)
    best = Options(np.empty(spots.shape, np.complex64), *np.zeros((4, *spots.shape), np.float32))
    _choose_places(spots, speeds, margins, worths, *best)
    best.gain[1:] -= (8.0 * (view.vectors[POSITION, 1:TEAM_SIZE].real - view.offside_line)).clip(0.0, 20.0)
    best.gain[view.traits[ACTIVE, :TEAM_SIZE] == 0.0] = NO_GAIN
    return best


@compiled
def _lay_places(
    spots: Vectors, bodies: Vectors, shifts: Vectors, speeds: Singles, longest: Singles, worths: Floats
) -> None:
    """For each (place, attacker, case): the ball's way and speed, the margin that its length leaves, and its worth."""
    for place in range(len(_RUNS)):
        run, heading = _RUNS[place], np.complex64(_HEADINGS[place])
        for player in range(TEAM_SIZE):
            for case in range(spots.shape[1]):
                x, y = _place(spots[player, case], place)
                control, body = spots[0, case], bodies[player, case]
                dx, dy = np.float32(x) - control.real, np.float32(y) - control.imag
                length = np.sqrt(dx * dx + dy * dy) + _LEAST_WAY
                turning = _ONE - _TURN * (body.real * heading.real + body.imag * heading.imag)
                # As fast as a kick carries that far, but not there before he is.
                speeds[place, player, case] = min(max(_FASTEST - length / _SLOWING, _ONE), length / (run + turning))
                shifts[place, player, case] = complex(dx, dy)
                longest[place, player, case] = (_LONGEST - length) / _THREE
                worths[place, player, case] = _worth(x, y)


@compiled
def _choose_places(
    spots: Vectors,
    all_speeds: Singles,
    all_margins: Singles,
    worths: Floats,
    places: Vectors,
    speeds: Singles,
    margins: Singles,
    gains: Singles,
    safe_places: Singles,
) -> None:
    """Fill in the `Options`."""
    for player in range(TEAM_SIZE):
        for case in range(spots.shape[1]):
            best, best_value, safe = 0, -math.inf, 0.0
            for place in range(0 if player else 1, len(_RUNS)):  # The holder does not pass to himself.
                margin = all_margins[place, player, case]
                safe += 0.5 + 0.25 * margin / (0.3 + 0.5 * abs(margin))
                value = worths[place, player, case] + min(_RISK * (margin - _HALF), 0.0)
                if value > best_value:
                    best, best_value = place, value
            x, y = _place(spots[player, case], best)
            places[player, case], safe_places[player, case] = complex(x, y), safe
            speeds[player, case], margins[player, case] = (
                all_speeds[best, player, case],
                all_margins[best, player, case],
            )
            gains[player, case] = best_value - _worth(np.float64(spots[0, case].real), np.float64(spots[0, case].imag))


@kernel(inline=True)
def _place(spot: complex, place: int) -> tuple[float, float]:
    """In double precision, as stored networks know it: open places often tie but for rounding."""
    x, y = spot.real + _OFFSETS[place].real, spot.imag + _OFFSETS[place].imag
    return min(x, _FARTHEST), min(max(y, -_WIDEST), _WIDEST)


@kernel(inline=True)
def _worth(x: float, y: float) -> float:
    """A rough value of having the ball at a place, in metres: farther up, and nearer the goal."""
    return x + max(40.0 - math.sqrt((HALF_LENGTH - x) ** 2 + y**2), 0.0)


def _in_bounds(places: np.ndarray) -> np.ndarray:
    np.minimum(places.real, _FARTHEST, out=places.real)
    places.imag.clip(-_WIDEST, _WIDEST, out=places.imag)
    return places
