"""The names of array types."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Real = TypeVar("Real", float, Floats)


def is_number(value: object) -> bool:
    """Whether an argument is one real number; NaN is one, a truth value or the text "1" is not."""
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)
