"""Smooth functions in plain arithmetic, which the compiler can run on several numbers at once, unlike `math`'s."""

import math

from soccerlab.compiler import kernel


@kernel(fastmath=True, inline=True)
def exp(value: float) -> float:
    """Good to six digits. Beyond ±20 it stays as it is there."""
    part = min(max(value, -20.0), 20.0) / 32.0
    tail = 1 / 24 + part * (1 / 120 + part * (1 / 720 + part * (1 / 5040)))
    power = 1.0 + part * (1.0 + part * (1 / 2 + part * (1 / 6 + part * tail)))
    for _ in range(5):
        power *= power
    return power


@kernel(fastmath=True, inline=True)
def step(value: float) -> float:
    """A smooth step from 0 to 1, at 0."""
    return 1.0 / (1.0 + exp(-2.0 * value))


@kernel(fastmath=True, inline=True)
def tanh(value: float) -> float:
    return 2.0 * step(value) - 1.0


@kernel(fastmath=True, inline=True)
def length(x: float, y: float) -> float:
    """Never quite 0, so that one may divide by it."""
    return math.sqrt(x * x + y * y + 1e-4)
