"""From the network's outputs to chances: a mixture of heavy-tailed blobs, one travelling along each route.

The network gives each blob six numbers at each of a few times since control (`KNOTS`); between them they are
interpolated. A blob is a product of two Student-t distributions, so its mass in a zone has a closed form.
"""

import math

import numpy as np

from soccerlab.forecast.mixture.race import compiled, rolled
from soccerlab.forecast.mixture.routes import SHIFT_X, SHIFT_Y, SLOTS, SPEED, START
from soccerlab.forecast.mixture.view import CONTROL_TIME, X_SIGN, Y_SIGN
from soccerlab.world.numeric import Floats, Singles

KNOTS = np.array([-8.0, 0.0, 4.0, 9.0, 16.0, 28.0, 50.0])  # cycles since the holder got the ball
LOGIT, STRETCH, OFFSET_X, OFFSET_Y, WIDTH_X, WIDTH_Y = range(6)
NUMBERS = 6
OUTPUTS = len(KNOTS) * 2 * NUMBERS  # of a slot: knot, route, number
BLOBS = 2 * SLOTS
NARROWEST = 0.1  # m
NEGLIGIBLE = 1e-4  # a blob with less weight is left out of a map
_FLOOR = 2e-5  # added to a chance in training, so that no single frame can dominate a step
# The rows of the blobs' table.
_WEIGHT, _X, _Y, _SCALE_X, _SCALE_Y, _GONE_X, _GONE_Y = range(7)


@compiled
def _student(z: float) -> tuple[float, float]:
    """The distribution function and the density of Student's t with four degrees of freedom."""
    root = 1.0 / math.sqrt(4.0 + z * z)
    u = z * root
    return 0.5 + 0.25 * u * (3.0 - u * u), 12.0 * root * (root * root) * (root * root)


@compiled
def _blobs(
    outputs: Singles, case: int, routes: Singles, view: Singles, horizon: float, blobs: Floats
) -> tuple[int, float, float]:
    """Fill the table of one case's blobs. Returns the knot below, the share of the one above, and the spread."""
    control = float(view[CONTROL_TIME])
    since = max(horizon - control, KNOTS[0])
    knot = 0
    while knot < len(KNOTS) - 2 and since > KNOTS[knot + 1]:
        knot += 1
    share = (since - KNOTS[knot]) / (KNOTS[knot + 1] - KNOTS[knot])
    spread = min(horizon / 5.0, 1.0) * (0.6 + 0.03 * horizon + 0.16 * max(since, 0.0))  # m
    control_x, control_y = rolled(view, min(horizon, control))
    numbers = np.empty(NUMBERS)
    largest = -1e30
    for blob in range(BLOBS):
        slot, which = blob // 2, blob % 2
        for number in range(NUMBERS):
            below = (2 * knot + which) * NUMBERS + number
            numbers[number] = (1.0 - share) * outputs[slot, case, below] + share * outputs[
                slot, case, below + 2 * NUMBERS
            ]
        start, shift_x, shift_y = routes[slot, which, START], routes[slot, which, SHIFT_X], routes[slot, which, SHIFT_Y]
        x, y = control_x, control_y
        if start != control and start >= 0.0:
            x, y = rolled(view, min(horizon, float(start)))
        length = math.sqrt(shift_x * shift_x + shift_y * shift_y) + 0.01
        done = min(1.0, routes[slot, which, SPEED] * max(horizon - start, 0.0) / length)
        blobs[_GONE_X, blob], blobs[_GONE_Y, blob] = done * shift_x, done * shift_y
        blobs[_X, blob] = x + (1.0 + 0.3 * numbers[STRETCH]) * done * shift_x + spread * numbers[OFFSET_X]
        blobs[_Y, blob] = y + (1.0 + 0.3 * numbers[STRETCH]) * done * shift_y + spread * numbers[OFFSET_Y]
        blobs[_SCALE_X, blob], blobs[_SCALE_Y, blob] = numbers[WIDTH_X], numbers[WIDTH_Y]
        blobs[_WEIGHT, blob] = 2.0 * numbers[LOGIT] if start >= 0.0 else -1e30
        largest = max(largest, blobs[_WEIGHT, blob])
    total = 0.0
    for blob in range(BLOBS):
        blobs[_WEIGHT, blob] = math.exp(max(blobs[_WEIGHT, blob] - largest, -60.0))
        total += blobs[_WEIGHT, blob]
    for blob in range(BLOBS):
        blobs[_WEIGHT, blob] /= total
        for row in range(_SCALE_X, _SCALE_Y + 1):
            width = blobs[row, blob]
            blobs[row, blob] = NARROWEST + spread * 0.5 * (width + math.sqrt(width * width + 1.0))
    return knot, share, spread


@compiled
def add_maps(
    outputs: Singles, routes: Singles, views: Singles, horizons: Floats, x_edges: Floats, y_edges: Floats, maps: Floats
) -> None:
    """Add one network's mixture to `maps` (n, horizons, rows, columns), in the frame of the situations."""
    blobs = np.empty((_GONE_Y + 1, BLOBS))
    left, above = np.zeros(len(x_edges) + 2), np.zeros(len(y_edges) + 2)
    left[-1] = above[-1] = 1.0
    for case in range(len(views)):
        for step in range(len(horizons)):
            _blobs(outputs, case, routes[case], views[case], horizons[step], blobs)
            for blob in range(BLOBS):
                if blobs[_WEIGHT, blob] < NEGLIGIBLE:
                    continue
                x, y = blobs[_X, blob] * views[case, X_SIGN], blobs[_Y, blob] * views[case, Y_SIGN]
                per_x, per_y = 1.0 / blobs[_SCALE_X, blob], 1.0 / blobs[_SCALE_Y, blob]
                for edge in range(len(x_edges)):
                    left[edge + 1] = _student((x_edges[edge] - x) * per_x)[0]
                for edge in range(len(y_edges)):
                    above[edge + 1] = _student((y_edges[edge] - y) * per_y)[0]
                for row in range(len(y_edges) + 1):
                    mass = blobs[_WEIGHT, blob] * (above[row + 1] - above[row])
                    for column in range(len(x_edges) + 1):
                        maps[case, step, row, column] += mass * (left[column + 1] - left[column])


@compiled
def _interval(low: float, high: float, centre: float, scale: float) -> tuple[float, float, float]:
    """The mass between two edges, and its derivatives by the centre and by the scale."""
    per = 1.0 / scale
    z_low, z_high = (low - centre) * per, (high - centre) * per
    (below, density_low), (upto, density_high) = _student(z_low), _student(z_high)
    return upto - below, (density_low - density_high) * per, (z_low * density_low - z_high * density_high) * per


@compiled
def box_loss(
    outputs: Singles, routes: Singles, views: Singles, horizons: Floats, boxes: Floats, weights: Floats, slopes: Singles
) -> float:
    """The weighted sum of -log P(the ball is in its box); its gradient by the outputs is added to `slopes`.

    `horizons` and `weights` are (n, k); `boxes` is (n, k, axis, low and high), as the network sees the pitch.
    """
    blobs, parts = np.empty((_GONE_Y + 1, BLOBS)), np.empty((6, BLOBS))
    slope = np.empty(NUMBERS)
    loss = 0.0
    for case in range(len(views)):
        for step in range(horizons.shape[1]):
            if weights[case, step] == 0.0:
                continue
            knot, share, spread = _blobs(outputs, case, routes[case], views[case], horizons[case, step], blobs)
            for axis in range(2):
                low, high = boxes[case, step, axis, 0], boxes[case, step, axis, 1]
                for blob in range(BLOBS):
                    parts[axis, blob], parts[2 + axis, blob], parts[4 + axis, blob] = _interval(
                        low, high, blobs[_X + axis, blob], blobs[_SCALE_X + axis, blob]
                    )
            chance = 0.0
            for blob in range(BLOBS):
                chance += blobs[_WEIGHT, blob] * parts[0, blob] * parts[1, blob]
            loss -= weights[case, step] * math.log(chance + _FLOOR)
            for blob in range(BLOBS):
                if blobs[_WEIGHT, blob] < 1e-7:
                    continue
                pull = -weights[case, step] * blobs[_WEIGHT, blob] / (chance + _FLOOR)
                slope[LOGIT] = 2.0 * pull * (parts[0, blob] * parts[1, blob] - chance)
                slope[STRETCH] = 0.0
                for axis in range(2):
                    by_mass = pull * parts[1 - axis, blob]
                    slope[STRETCH] += 0.3 * by_mass * parts[2 + axis, blob] * blobs[_GONE_X + axis, blob]
                    slope[OFFSET_X + axis] = by_mass * parts[2 + axis, blob] * spread
                    square = (2.0 * (blobs[_SCALE_X + axis, blob] - NARROWEST) / spread) ** 2
                    slope[WIDTH_X + axis] = by_mass * parts[4 + axis, blob] * spread * square / (square + 1.0)
                for number in range(NUMBERS):
                    below = (2 * knot + blob % 2) * NUMBERS + number
                    slopes[blob // 2, case, below] += (1.0 - share) * slope[number]
                    slopes[blob // 2, case, below + 2 * NUMBERS] += share * slope[number]
    return loss
