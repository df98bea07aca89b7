"""Tuning a record of constants against a noisy cost, with CMA-ES."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from soccerlab.extras import require_extra
from soccerlab.progress import with_progress

Constants = TypeVar("Constants", bound=tuple)  # a named tuple
Ranges = Mapping[str, tuple[float, float]]

_FIRST_SPREAD = 0.2  # of each range


def tune(
    cost: Callable[[Constants, int], float],
    start: Constants,
    ranges: Ranges,
    rounds: int = 25,
    seed: int = 0,
    *,
    stride: float = 1.0,
) -> Constants:
    """The constants for which a cost is lowest, as far as a search of so many rounds finds them.

    cost    `(constants, seed) -> float`. All who are tried in a round get one seed, so that luck cancels out.
    start   a named tuple, such as `Stance()`
    ranges  the least and the most of each field that is tuned
    stride  the share of the way to a round's best that the search goes. A smaller one averages luck over more rounds.
    """
    require_extra("tune")
    import cma

    named: Any = start
    if unknown := [name for name in ranges if name not in named._fields]:
        raise ValueError(f"{type(start).__name__} has no {unknown[0]!r}; it has {', '.join(named._fields)}")
    if not 0.0 < stride <= 1.0:
        raise ValueError(f"stride must be more than 0, and at most 1, not {stride!r}")
    low, high = np.array(list(ranges.values()), float).reshape(-1, 2).T
    if len(ranges) < 2 or not (low < high).all():
        raise ValueError("tuning needs two or more ranges, each from a lower to a higher number")

    def constants(shares: np.ndarray) -> Constants:
        return named._replace(**dict(zip(ranges, (low + shares * (high - low)).tolist(), strict=True)))

    generator = np.random.default_rng(seed)
    first = ((np.array([getattr(start, name) for name in ranges]) - low) / (high - low)).clip(0.01, 0.99)
    # With `randn` and no seed of its own, cma leaves NumPy's global generator alone.
    options = {
        "bounds": [0.0, 1.0],
        "CMA_cmean": stride,
        "verbose": -9,
        "seed": np.nan,
        "randn": lambda *shape: generator.standard_normal(shape),
    }
    search = cma.CMAEvolutionStrategy(first, _FIRST_SPREAD, options)
    for round_seed in with_progress(generator.integers(2**31, size=rounds).tolist(), "Tuning", "round"):
        tried = search.ask()
        search.tell(tried, [cost(constants(shares), round_seed) for shares in tried])
    return constants(search.result.xfavorite)  # The search's mean: the best that was tried had luck too.
