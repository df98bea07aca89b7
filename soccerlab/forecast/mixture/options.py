"""What the holder can do: how open each team-mate is, and the best place to send him the ball or to dribble to."""

from typing import NamedTuple

import numpy as np

from soccerlab.forecast.mixture.race import lanes
from soccerlab.forecast.mixture.situations import ACTIVE, BODY, POSITION, Vectors
from soccerlab.forecast.mixture.view import COMPASS, View, dot, soft
from soccerlab.world.numeric import Singles
from soccerlab.world.pitch import HALF_LENGTH, HALF_WIDTH, TEAM_SIZE

PASS_SPEED = 2.0  # m/cycle, the mean over a pass
NO_GAIN = -60.0  # m, of an absent player

# The places around a player where he may be sent the ball: metres from him, and points of the compass.
_PLACES = [(run, point) for run, widest in ((0, 0), (3, 3), (7, 3), (14, 2)) for point in range(-widest, widest + 1)]
_RUNS = np.array([run for run, _ in _PLACES], np.float32)[:, None, None]
_HEADINGS = COMPASS[[point for _, point in _PLACES]][:, None, None]
_OFFSETS = _RUNS * _HEADINGS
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
    # In double precision, as stored networks know them: open places often tie but for rounding.
    exact = _in_bounds(spots + _OFFSETS)
    places = exact.astype(np.complex64)
    shifts = places - control
    lengths = np.abs(shifts) + 0.1
    turning = 1.0 - 0.7 * dot(view.vectors[BODY, :TEAM_SIZE], _HEADINGS.astype(np.complex64))
    # As fast as a kick carries that far, but not there before he is.
    speeds = np.minimum(np.maximum(2.5 - lengths / 45.0, 1.0), lengths / (_RUNS + turning))
    margins = np.minimum(lanes(view.spots[TEAM_SIZE:], control, shifts, speeds), (40.0 - lengths) / 3.0)
    safe = 0.5 + 0.25 * soft(margins, 0.3)
    values = _worth(exact) + 10.0 * np.minimum(margins - 0.5, 0.0)
    safe[0, 0], values[0, 0] = 0.0, -np.inf  # The holder does not pass to himself.

    best = values.argmax(axis=0) * spots.size + np.arange(spots.size).reshape(spots.shape)
    gains = values.take(best).astype(np.float32) - _worth(control)
    gains[1:] -= (8.0 * (view.vectors[POSITION, 1:TEAM_SIZE].real - view.offside_line)).clip(0.0, 20.0)
    gains[view.traits[ACTIVE, :TEAM_SIZE] == 0.0] = NO_GAIN
    return Options(places.take(best), speeds.take(best), margins.take(best), gains, safe.sum(axis=0))


def _in_bounds(places: np.ndarray) -> np.ndarray:
    np.minimum(places.real, HALF_LENGTH - 2.0, out=places.real)
    places.imag.clip(1.0 - HALF_WIDTH, HALF_WIDTH - 1.0, out=places.imag)
    return places


def _worth(places: np.ndarray) -> np.ndarray:
    """A rough value of having the ball at each place, in metres: farther up, and nearer the goal."""
    return places.real + np.maximum(40.0 - np.abs(HALF_LENGTH - places), 0.0)
