"""The only decorators of compiled code.

    compiled  a function that Python calls. It is compiled at its first call, and kept on disk.
    kernel    a function that compiled code calls, with its own options
    jitable   the same, with the options of its caller; for formulas that Python uses too

A kernel or a jitable function stays plain Python when Python calls it. With NUMBA_DISABLE_JIT=1 all three do.
Compiled code is loops over numbers, arrays and records: it has no closures, comprehensions or `with` blocks.
"""

import ctypes
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import llvmlite.binding
import numba
from numba.extending import overload, register_jitable

from soccerlab.compiler.cache import ContentCache
from soccerlab.compiler.once import KernelCompiler, WholeProgramCompiler

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _options(fastmath: bool, allocates: bool) -> dict[str, Any]:
    # Without `_nrt`, numba counts no references to arrays, which can take most of the time of a small function.
    return {"error_model": "numpy", "fastmath": fastmath, "_nrt": allocates, "no_cfunc_wrapper": True}


def compiled(function: Any = None, *, fastmath: bool = False, allocates: bool = True) -> Any:
    """Compile a function that Python calls; other threads run meanwhile. Say `allocates=False` if it makes no array."""
    if function is None:
        return partial(compiled, fastmath=fastmath, allocates=allocates)
    options = _options(fastmath, allocates) | {"nogil": True}
    dispatcher = numba.njit(pipeline_class=WholeProgramCompiler, **options)(function)
    if dispatcher is not function:
        dispatcher._cache = ContentCache(function, options)
    return dispatcher


def kernel(function: Any = None, *, fastmath: bool = False, allocates: bool = False) -> Any:
    """Let compiled code call a function. Say `allocates=True` if it makes an array."""
    if function is None:
        return partial(kernel, fastmath=fastmath, allocates=allocates)
    function.compile_options = _options(fastmath, allocates)  # The cache's fingerprint finds them here.
    return register_jitable(pipeline_class=KernelCompiler, **function.compile_options)(function)


def jitable(function: _Function) -> _Function:
    """Leave a function as plain Python, and let numba compile it into its callers too."""
    # numba compiles a function again for each set of options among its callers, so these are the same as a kernel's.
    return register_jitable(pipeline_class=KernelCompiler, no_cfunc_wrapper=True)(function)


def compiled_as(replacement: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """Have compiled code call `replacement`, such as an intrinsic, in place of the decorated plain function."""

    def decorate(function: _Function) -> _Function:
        vars(function)["replacement"] = replacement  # The cache's fingerprint finds it here.
        options = {"pipeline_class": KernelCompiler, "no_cfunc_wrapper": True}
        overload(function, options, strict=False)(lambda *_: lambda *arguments: replacement(*arguments))
        return function

    return decorate


# A named symbol is looked up when cached code is loaded; an address would be that of an earlier process.
_CLOCK = ctypes.CFUNCTYPE(ctypes.c_double)(time.perf_counter)
llvmlite.binding.add_symbol("soccerlab_clock", ctypes.cast(_CLOCK, ctypes.c_void_p).value)


@compiled_as(numba.types.ExternalFunction("soccerlab_clock", numba.float64()))
def clock() -> float:
    """`time.perf_counter`, for compiled code too."""
    return time.perf_counter()
