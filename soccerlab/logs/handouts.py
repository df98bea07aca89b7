"""Nothing that a user does to a table or an array of ours changes a later answer."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Value = TypeVar("Value")


class shared_array(cached_property[Value]):
    """A cached array that refuses to be written, since later answers are computed from it."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        array: Any = super().__get__(instance, owner)
        return array if instance is None else read_only(array)


class copied_table(cached_property[Value]):
    """A cached table of which each caller gets a copy of their own."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        table: Any = super().__get__(instance, owner)
        return table if instance is None else table.copy()

    def __set__(self, instance: Any, value: Any) -> None:  # Without it, Python would pass over __get__ once cached.
        raise AttributeError(f"{self.attrname} cannot be set")


def read_only(array: NDArray) -> NDArray:
    array.flags.writeable = False
    return array


class CopiedTables:
    """A base for results whose every table, also a field, is handed out as a copy, with the arrays in its cells."""

    def __getattribute__(self, name: str) -> Any:
        import pandas as pd  # Reading a log does without it.

        value = super().__getattribute__(name)
        if not isinstance(value, pd.DataFrame):
            return value
        table = value.copy()
        for column, kind in zip(table.columns.tolist(), table.dtypes.tolist(), strict=True):
            if kind == np.object_ and len(table) and isinstance(table[column].iloc[0], np.ndarray):
                table[column] = table[column].map(np.copy)
        return table
