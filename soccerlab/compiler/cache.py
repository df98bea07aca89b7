"""Compiled code on disk. The cache saves time, and must never change an answer or stop a run.

numba's own cache looks only at a function's own file, so it goes stale when a function or a constant that is used
changes elsewhere; and it fails when a file is damaged or cannot be written. Here an entry carries a fingerprint of
all the code and constants that went into it, and a checksum. Whatever does not match is compiled again.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import config, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.misc.appdirs import AppDirs

_LIBRARIES = {"builtins", "llvmlite", "numba", "numpy", *sys.stdlib_module_names}  # known by their versions
_SETTINGS = ("OPT", "BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "SLP_VECTORIZE")
_DIGEST_SIZE = 32  # bytes


class ContentCache(NullCache):
    """Stands in for the cache of one numba function. `ingredients` are the functions that shape its code."""

    def __init__(self, function: Callable[..., Any], *ingredients: object) -> None:
        self._function, self._ingredients = function, ingredients

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        stamp = fingerprint(self._function, *self._ingredients)
        for path in self._paths(signature, context.codegen()):
            with suppress(OSError):
                content = path.read_bytes()
                checksum, payload = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
                if checksum == hashlib.sha256(stamp + payload).digest():
                    # numba would also import all that it needs to compile, which takes longer than the loading.
                    rtsys.initialize(context)
                    return CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, result: CompileResult) -> None:
        if result.library.has_dynamic_globals or result.lifted:  # These hold addresses of this process.
            return
        payload = serialize.dumps(result._reduce())
        checksum = hashlib.sha256(fingerprint(self._function, *self._ingredients) + payload).digest()
        for path in self._paths(signature, result.codegen):
            draft = path.with_name(f"{uuid.uuid4().hex}.tmp")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(checksum + payload)
                draft.replace(path)
                return
            except OSError:
                with suppress(OSError):
                    draft.unlink()

    def _paths(self, signature: Any, codegen: Any) -> list[Path]:
        """Where the entry may lie, best place first. An edit replaces it; another processor or numba gets its own."""
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        settings = [repr(getattr(config, name)) for name in _SETTINGS]
        variant = repr((list(map(_type_name, signature)), codegen.magic_tuple(), versions, settings))
        source = Path(self._function.__code__.co_filename).absolute()
        name = f"{source.stem}.{self._function.__name__}-{_short_hash(variant)}.nbc"
        own = f"{source.parent.name}-{_short_hash(str(source.parent))}"
        if config.CACHE_DIR:
            return [Path(config.CACHE_DIR, own, name)]
        home = Path(AppDirs("numba", appauthor=False).user_cache_dir)
        return [source.parent / "__pycache__" / name] + [home / own / name] * home.is_absolute()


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
    elif hasattr(value, "py_func") or hasattr(value, "_defn"):  # a compiled function, or an intrinsic
        yield from _parts([getattr(value, name, None) for name in ("py_func", "_defn", "targetoptions")], seen)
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


def _type_name(kind: Any) -> str:
    """numba's name of a named tuple's type leaves out the order of its fields."""
    if isinstance(kind, numba.types.BaseTuple):
        return f"{kind}{getattr(kind, 'fields', '')}{list(map(_type_name, kind.types))}"
    return str(kind)


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
