"""Temporal-difference targets: the ball goes as it was logged for a while, and then as a trained network imagines.

A logged future is one draw of many, and a network that meets it again and again learns it by heart. These targets
differ at every step, so the network bears less augmentation and dropout.
"""

import numpy as np

from soccerlab.forecast.mixture.examples import Examples
from soccerlab.forecast.mixture.forecasts import Forecasts
from soccerlab.forecast.mixture.situations import Vectors
from soccerlab.forecast.truth import LONGEST_HORIZON
from soccerlab.learning import Weights
from soccerlab.progress import with_progress
from soccerlab.world.numeric import Ints

LOGGED_FRAMES = 10  # on average, before the imagined ones take over
_HORIZONS = np.arange(LONGEST_HORIZON + 1)
_CHUNK = 256  # examples at a time


def imagined_futures(network: Weights, examples: Examples, generator: np.random.Generator) -> Vectors:
    """Like `examples.future`, but each place is drawn from the network's forecast."""
    futures, every = examples.future.copy(), np.arange(len(examples.ball))
    for first in with_progress(range(0, len(every), _CHUNK), "Forecasting", "batch"):
        rows = every[first : first + _CHUNK]
        forecasts = Forecasts([network], examples.situations.take(rows), _HORIZONS[1:], band=0.0)
        futures[rows, 1:] = forecasts.drawn(generator)
    return futures


def bootstrapped(examples: Examples, imagined: Vectors, rows: Ints, generator: np.random.Generator) -> Examples:
    """A copy of some examples, in whose futures a later example of the same play takes over with its imagined one.

    An example's successors are the next rows, unless play stops or it is itself a wait for a restart.
    """
    batch = examples.take(rows)
    waits = generator.geometric(1.0 / LOGGED_FRAMES, batch.future.shape).clip(max=LONGEST_HORIZON)
    later = np.minimum(rows[:, None] + waits, len(imagined) - 1)
    logged, seen_later = np.take_along_axis(batch.future, waits, axis=1), examples.future[later, 0]
    # The pitch is turned if the other side has the ball by then. On the centre spot that cannot be told.
    signs = (logged == seen_later).astype(np.float32) - (logged == -seen_later)
    taken_over = (waits < _HORIZONS) & (examples.known[later] == batch.known[:, None] - waits) & (signs != 0.0)
    batch.future[taken_over] = (signs * imagined[later, np.maximum(_HORIZONS - waits, 0)])[taken_over]
    return batch
