"""From the network's outputs to chances: a mixture of heavy-tailed components, one travelling along each route.

The network gives each component six numbers at each of a few times since control (`KNOTS`); between them they are
interpolated. A component is a product of two Student-t distributions, so its mass in a zone has a closed form.
"""

import math
from typing import NamedTuple

import numpy as np

from soccerlab.compiler import compiled, jitable
from soccerlab.forecast.mixture.race import roll
from soccerlab.forecast.mixture.routes import ROUTES, SLOTS, Routes
from soccerlab.forecast.mixture.situations import Vectors
from soccerlab.forecast.mixture.view import Ball
from soccerlab.learning import Array, Namespace
from soccerlab.world.numeric import Singles

KNOTS = np.array([-8.0, 0.0, 4.0, 9.0, 16.0, 28.0, 50.0], np.float32)  # cycles since the holder got the ball
NUMBERS = 6  # of a component: its logit, how far its route is stretched, and its offset and width in x and in y
_LOGIT, _STRETCH, _OFFSET, _WIDTH = 0, 1, slice(2, 4), slice(4, 6)
OUTPUTS = len(KNOTS) * 2 * NUMBERS  # of a slot: knot, route, number
NARROWEST = 0.1  # m
NEGLIGIBLE = 1e-4  # a component with less weight is left out of a map
_QUARTER, _HALF, _THREE = np.array([0.25, 0.5, 3.0], np.float32)  # so that compiled code stays in single precision
_RULED_OUT = np.float32(-1e4)


class Courses(NamedTuple):
    """Where each route has taken the ball by each of k horizons, before the network has its say."""

    knots: Singles  # (n, k, knots): the share of each
    spread: Singles  # (n, k, 1), m
    start: Singles  # (2, n, k, ROUTES): x and y of where the ball stopped rolling freely
    gone: Singles  # (2, n, k, ROUTES): its way since
    penalty: Singles  # (n, 1, ROUTES): on the logits, so that the routes of an absent player get no weight


class Components(NamedTuple):
    weight: Array  # (n, k, components)
    centre: Array  # (2, n, k, components): x and y
    scale: Array  # (2, n, k, components)


def courses_of(routes: Routes, ball: Ball, horizons: Singles) -> Courses:
    """`horizons` is (n, k) or (1, k)."""
    shape = len(ball.decay), horizons.shape[1]
    knots, spread = np.zeros((*shape, len(KNOTS)), np.float32), np.empty((*shape, 1), np.float32)
    start, gone = np.empty((2, 2, *shape, ROUTES), np.float32)
    rolling = ball.position, ball.velocity, ball.decay, ball.control_time
    stops = ball.rolled(routes.start)
    _follow(*rolling, routes.start, routes.shift, routes.speed, stops, horizons, knots, spread, start, gone)
    return Courses(knots, spread, start, gone, (~routes.possible * _RULED_OUT).T.copy()[:, None])


@compiled(fastmath=True)
def _follow(
    positions: Vectors,
    velocities: Vectors,
    decays: Singles,
    control_times: Singles,
    starts: Singles,
    shifts: Vectors,
    speeds: Singles,
    stops: Vectors,
    horizons: Singles,
    knots: Singles,
    spreads: Singles,
    start: Singles,
    gone: Singles,
) -> None:
    for case in range(len(decays)):
        for step in range(horizons.shape[1]):
            horizon = horizons[case % len(horizons), step]
            since, knot = horizon - control_times[case], 0
            while knot < len(KNOTS) - 2 and since > KNOTS[knot + 1]:
                knot += 1
            share = (since > KNOTS[0]) * (since - KNOTS[knot]) / (KNOTS[knot + 1] - KNOTS[knot])
            knots[case, step, knot], knots[case, step, knot + 1] = 1.0 - share, share
            spread = 0.6 + 0.03 * horizon + 0.16 * since * (since > 0.0)
            spreads[case, step, 0] = spread if horizon > 5.0 else spread * horizon / 5.0
            x, y = roll(positions[case], velocities[case], decays[case], horizon)
            for route in range(ROUTES):
                running, shift, stop = horizon - starts[route, case], shifts[route, case], stops[route, case]
                done = running * speeds[route, case] / (math.sqrt(shift.real**2 + shift.imag**2) + 0.01)
                done = 1.0 if done > 1.0 else done if done > 0.0 else 0.0
                start[0, case, step, route] = stop.real if running > 0.0 else x
                start[1, case, step, route] = stop.imag if running > 0.0 else y
                gone[0, case, step, route], gone[1, case, step, route] = done * shift.real, done * shift.imag


def components_of(outputs: Array, courses: Courses, xp: Namespace = np) -> Components:
    """One network's mixture, on the pitch as it sees it."""
    count, horizons = courses.knots.shape[:2]
    by_knot = outputs.reshape(SLOTS, count, len(KNOTS), 2, NUMBERS).transpose(1, 2, 4, 3, 0)
    numbers = courses.knots @ by_knot.reshape(count, len(KNOTS), NUMBERS * ROUTES)
    numbers = numbers.reshape(count, horizons, NUMBERS, ROUTES).transpose(2, 0, 1, 3).copy()
    stretch, offset, width = numbers[_STRETCH], numbers[_OFFSET], numbers[_WIDTH]
    logits = 2.0 * numbers[_LOGIT] + courses.penalty
    weight = xp.exp(logits - logits.max(axis=-1, keepdims=True))
    return Components(
        weight / weight.sum(axis=-1, keepdims=True),
        courses.start + (1.0 + 0.3 * stretch) * courses.gone + courses.spread * offset,
        NARROWEST + 0.5 * courses.spread * (width + xp.sqrt(width * width + 1.0)),
    )


@jitable
def mass_below(edge: Array, centre: Array, scale: Array) -> Array:
    """The distribution function of Student's t with four degrees of freedom, of numbers or of any arrays."""
    gap = (edge - centre) * _HALF
    bent = gap / (gap * gap + scale * scale) ** _HALF
    return _HALF + bent * _QUARTER * (_THREE - bent * bent)


def maps_of(components: Components, x_edges: Singles, y_edges: Singles) -> Singles:
    """(n, k, rows, columns): the mixture's mass between these inner edges. The outer zones are open."""
    masses = []
    for axis, edges in enumerate((x_edges, y_edges)):
        masses.append(np.zeros((len(edges) + 1, *components.weight.shape), np.float32))
        _share_out(
            edges,
            components.centre[axis].ravel(),
            components.scale[axis].ravel(),
            masses[-1].reshape(len(edges) + 1, -1),
        )
    columns, rows = masses
    rows *= components.weight * (components.weight >= NEGLIGIBLE)
    return rows.transpose(1, 2, 0, 3) @ columns.transpose(1, 2, 3, 0)


@compiled(fastmath=True)
def _share_out(edges: Singles, centres: Singles, scales: Singles, masses: Singles) -> None:
    """Fill `masses` (edges + 1, components), which starts as zeros, with each component's mass between the edges."""
    so_far = masses[-1]
    for edge in range(len(edges)):
        for component in range(len(centres)):
            below = mass_below(edges[edge], centres[component], scales[component])
            masses[edge, component], so_far[component] = below - so_far[component], below
    for component in range(len(centres)):
        so_far[component] = 1.0 - so_far[component]
