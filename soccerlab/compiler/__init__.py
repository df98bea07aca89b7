"""The only decorators of compiled code. numba is imported when a `compiled` function is first called, and no sooner.

    compiled  a function that Python calls. It is compiled at its first call, and kept on disk.
    kernel    a function that compiled code calls, with its own options
    jitable   the same, with the options of its caller; for formulas that Python uses too

A kernel or a jitable function stays plain Python when Python calls it. With NUMBA_DISABLE_JIT=1 all three do.

What keeps compiled code fast:

- Hand kernels numbers and records. A record goes by address, with any arrays that are its fields. For a plain array,
  and for each slice of one, numba counts references at every call, which can take most of a small kernel's time.
- Where a hot kernel has to take an array, take `borrowed(array)` once in the `compiled` function, and give the kernel
  `inline=True`. Only both together remove the counting.
- In a loop over the arrays of a record, read its single numbers into variables first. Else the loop may not run on
  several numbers at once.
- Allocate in Python, and give one call much work. Each array that crosses from Python costs about 0.3 µs.
- Keep the types steady. A function is compiled again for an int in place of a float, for a read-only or a strided
  array, and for each literal number that a kernel is given.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Function = TypeVar("_Function", bound=Callable[..., Any])

_unregistered: list[Callable[..., Any]] = []  # what compiled code may call, and numba has not been told of yet
_compiling = threading.RLock()


def compiled(function: Any = None, *, fastmath: bool = False) -> Any:
    """Compile a function that Python calls, with all its arguments by position. Other threads run meanwhile."""
    if function is None:
        return partial(compiled, fastmath=fastmath)
    options = _options(fastmath)
    versions: dict[tuple, Callable[..., Any]] = {}

    @wraps(function)
    def call(*arguments: Any) -> Any:
        kinds = _kinds(arguments)
        if (version := versions.get(kinds)) is None:
            version = versions[kinds] = _machine_code(function, arguments, options | {"nogil": True})
        return version(*arguments)

    return _offered(call, options, lambda: function)


def kernel(function: Any = None, *, fastmath: bool = False, inline: bool = False) -> Any:
    """Let compiled code call a function. With `inline`, it becomes a part of each caller."""
    if function is None:
        return partial(kernel, fastmath=fastmath, inline=inline)
    return _offered(function, _options(fastmath) | {"forceinline": inline})


def jitable(function: _Function) -> _Function:
    """Leave a function as plain Python, and let numba compile it into its callers too."""
    return _offered(function, {})


def compiled_as(replacement: Callable[[], Callable[..., Any]]) -> Callable[[_Function], _Function]:
    """Have compiled code call, in place of the decorated function, the one that `replacement()` gives.

    That is called just before the first compilation, so it may import numba and build an intrinsic.
    """
    return partial(_offered, options={}, replacement=replacement)


def _options(fastmath: bool) -> dict[str, Any]:
    return {"error_model": "numpy", "fastmath": fastmath}


def _offered(function: _Function, options: dict[str, Any], replacement: Callable[[], Any] | None = None) -> _Function:
    vars(function).update(compile_options=options, replacement=replacement)  # The fingerprint finds them here too.
    _unregistered.append(function)
    return function


def _kinds(values: tuple) -> tuple:
    """Equal only for arguments to which numba gives the same types, and a hundred times as quick as asking it."""
    return tuple(
        [
            (value.dtype, value.ndim, value.flags.num)
            if isinstance(value, np.ndarray)
            else (type(value), _kinds(value))
            if isinstance(value, tuple)
            else type(value)
            if type(value) is not np.record and type(value) is not np.void
            else value.dtype
            for value in values
        ]
    )


def _machine_code(function: Callable[..., Any], arguments: tuple, options: dict[str, Any]) -> Callable[..., Any]:
    import numba

    from soccerlab.compiler.cache import loaded_or_compiled

    if numba.config.DISABLE_JIT:
        return function
    with _compiling:
        while _unregistered:
            _register(_unregistered.pop())
        return loaded_or_compiled(function, tuple(map(numba.typeof, arguments)), tuple(options.items()))


def _register(function: Any) -> None:
    from numba.extending import overload

    body = function.replacement() if function.replacement else function
    overload(function, jit_options=function.compile_options, strict=False)(lambda *_, **__: body)


def _clock_by_name() -> Callable[[], float]:
    """A named symbol is looked up when cached code is loaded; an address would be that of an earlier process."""
    import llvmlite.binding
    import numba

    llvmlite.binding.add_symbol("soccerlab_clock", ctypes.cast(_CLOCK, ctypes.c_void_p).value)
    read = numba.types.ExternalFunction("soccerlab_clock", numba.float64())
    return lambda: read()


_CLOCK = ctypes.CFUNCTYPE(ctypes.c_double)(time.perf_counter)


@compiled_as(_clock_by_name)
def clock() -> float:
    """`time.perf_counter`, for compiled code too."""
    return time.perf_counter()


def _count_trailing_zeros() -> Callable[[int], int]:
    from llvmlite import ir
    from numba import int64
    from numba.extending import intrinsic

    def generate(_context: Any, builder: ir.IRBuilder, _signature: Any, arguments: Any) -> ir.Value:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    count = intrinsic(lambda _, bits: (int64(int64), generate))
    return lambda bits: count(bits)


@compiled_as(_count_trailing_zeros)
def lowest_bit(bits: int | np.int64) -> int:
    """The place of the lowest bit that is set. In compiled code it is one instruction."""
    return int(bits & -bits).bit_length() - 1


def _view_without_owner() -> Callable[[Any], Any]:
    from numba import carray, types
    from numba.extending import intrinsic

    @intrinsic
    def pointer_to(_typing: Any, array: Any, _data: Any) -> Any:
        if array.layout != "C":
            raise TypeError("only a C-contiguous array can be borrowed")
        pointer = types.CPointer(array.dtype)
        return pointer(array, pointer), lambda _context, _builder, _signature, arguments: arguments[1]

    return lambda array: carray(pointer_to(array, array.ctypes), array.shape)


@compiled_as(_view_without_owner)
def borrowed(array: NDArray) -> NDArray:
    """The same array, for which compiled code counts no references when it hands it to a kernel.

    That counting can take most of a small kernel's time. Borrow only what Python has passed in, and never return it.
    """
    return array
