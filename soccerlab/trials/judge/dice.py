"""The judge's random numbers: Marsaglia's xorshift generator, seeded from a NumPy Generator.

Handing that Generator itself to compiled code takes as long as ten play-outs, and each draw from it is a call that
the compiler cannot see through.
"""

import math

import numpy as np

from soccerlab.compiler import kernel
from soccerlab.trials.judge.state import Record

Seed = int | np.random.Generator
_FIRST, _SECOND, _THIRD, _SPARE_BITS = np.uint64(13), np.uint64(7), np.uint64(17), np.uint64(11)


def generator_of(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError) as error:
        raise ValueError(f"seed must be a whole number from 0 or a NumPy Generator, not {seed!r}") from error


@kernel(fastmath=True)
def draw(dice: Record) -> float:
    """A uniform draw in [0, 1)."""
    state = dice.state
    state ^= state << _FIRST
    state ^= state >> _SECOND
    state ^= state << _THIRD
    dice.state = state
    return (state >> _SPARE_BITS) * 2.0**-53


@kernel(fastmath=True)
def bell(dice: Record) -> float:
    """A bell-shaped draw with mean 0 and deviation 1."""
    return (draw(dice) + draw(dice) - 1.0) * math.sqrt(6.0)
