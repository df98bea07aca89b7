"""Array types, and the decorators of compiled code."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Real = TypeVar("Real", float, Floats)

_Function = TypeVar("_Function", bound=Callable[..., Any])

# For compiled code that makes no arrays. Counting references to those that it is passed can take most of its time.
unmanaged = njit(cache=True, error_model="numpy", _nrt=False)


def is_number(value: object) -> bool:
    """Whether an argument is one real number; NaN is one, a truth value or the text "1" is not."""
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def jitable(function: _Function) -> _Function:
    """Leave a function as plain Python, and let numba compile it into its callers too."""
    register_jitable(function)
    return function
