"""A digest of all the code and constants that go into a compiled function, in whichever file they stand."""

import hashlib
import sys
from collections.abc import Iterator
from enum import EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = {"builtins", "llvmlite", "numba", "numpy", *sys.stdlib_module_names}  # known by their versions


def fingerprint(*functions: object) -> bytes:
    """A digest of functions, and of every function and constant that they use. Comments and layout do not count."""
    digest, seen = hashlib.sha256(), set[int]()
    for function in functions:
        for part in _parts(function, seen):
            digest.update(part if isinstance(part, bytes) else ascii(part).encode())
    return digest.digest()


def _parts(value: Any, seen: set[int]) -> Iterator[object]:
    if isinstance(value, FunctionType) and str(value.__module__).partition(".")[0] not in _LIBRARIES:
        yield value.__module__, value.__qualname__
        if id(value) not in seen:
            seen.add(id(value))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _parts([value.__code__, value.__defaults__, cells, vars(value)], seen)
            yield from _used_parts(value.__globals__, sorted(_names(value.__code__)), seen, ())
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _parts(value.co_consts, seen)
    elif isinstance(value, np.ndarray | np.generic):
        yield value.dtype, value.shape
        yield value.tobytes()
    elif isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, dict | EnumMeta):
        yield from _parts(list((value if isinstance(value, dict) else value.__members__).items()), seen)
    elif isinstance(value, set | frozenset):
        yield sorted(map(repr, value))
    elif hasattr(value, "py_func"):  # compiled by numba's own decorator
        yield from _parts(value.py_func, seen)
    elif isinstance(value, type):
        yield value.__qualname__, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    else:
        yield value.__qualname__ if hasattr(value, "__qualname__") else repr(value).partition(" at 0x")[0]


def _used_parts(space: dict[str, Any], names: list[str], seen: set[int], within: tuple[str, ...]) -> Iterator[object]:
    """What these names mean in a module, and in the modules that they name, as `motion` in `motion.top_speed`."""
    for name in filter(space.__contains__, names):
        value = space[name]
        if not isinstance(value, ModuleType):
            yield from _parts((name, value), seen)
        elif value.__name__.partition(".")[0] in _LIBRARIES or value.__name__ in within:
            yield name, value.__name__
        else:
            yield from _used_parts(vars(value), names, seen, (*within, value.__name__))


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
