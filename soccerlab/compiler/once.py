"""A numba compiler that does each piece of work once.

numba optimises each function and turns it into machine code, and then does so again inside each of its callers, so
the innermost code of the planner would go through it seven times. A function that Python never calls needs none of
that. Nor do plain loops over numbers need the passes for closures, `with` blocks and array expressions.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core import typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.targetconfig import ConfigStack

from soccerlab.progress import notice

_NEEDLESS_PASSES = {
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
}
_find_signature = types.Function.get_call_type
_arithmetic: dict[Any, Any] = {}


class _Program(JITCodeLibrary):
    """Code that is optimised as a whole, and not function by function first."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _LinkOnly(_Program):
    """The code of a function as it was generated, to be linked into its callers."""

    _shared_module: Any

    @property
    def codegen(self) -> Any:
        # numba tells each function's machine code where its Python globals are, and this one has no machine code.
        return SimpleNamespace(set_env=lambda *_: None)

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """This function with all that it calls, each linked once, not once for each level of calls."""
        if self._shared_module is None:
            libraries = [self]
            for library in libraries:  # The list grows meanwhile.
                if isinstance(library, _LinkOnly):
                    libraries += [
                        other for other in dict.fromkeys(library._linking_libraries) if other not in libraries
                    ]
            module = self._final_module.clone()
            # Optimised code is linked only where it is already called, so it goes last.
            for library in sorted(libraries[1:], key=lambda library: not isinstance(library, _LinkOnly)):
                part = library._final_module if isinstance(library, _LinkOnly) else library._get_module_for_linking()
                module.link_in(part, preserve=True)
            for function in module.functions:
                if not function.is_declaration and function.linkage == Linkage.external:
                    function.linkage = Linkage.linkonce_odr
            self._shared_module = module
        return self._shared_module


def _library(codegen: Any, name: str) -> JITCodeLibrary:
    flags = ConfigStack.top_or_none()
    if flags is not None and flags.no_cpython_wrapper:
        return _LinkOnly(codegen, name)
    return (JITCodeLibrary if flags is None or flags.nrt else _Program)(codegen, name)


def _signature(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """For each `a + b` of two numbers, numba would go through all its rules for arrays again, several times."""
    is_operator = getattr(function.typing_key, "__module__", None) == "_operator"
    if not (is_operator and all(isinstance(each, types.Number | types.Boolean) for each in arguments)):
        return _find_signature(function, context, arguments, keywords)
    if (key := (function, context, *arguments)) not in _arithmetic:
        _arithmetic[key] = _find_signature(function, context, arguments, keywords)
    return _arithmetic[key]


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


class KernelCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        from soccerlab.compiler.indexing import ShortLowering  # Loading compiled code does not need its imports.

        [pipeline] = super().define_pipelines()
        pipeline.passes = [
            (ShortLowering if step is typed_passes.NativeLowering else step, title)
            for step, title in pipeline.passes
            if step not in _NEEDLESS_PASSES
        ]
        pipeline.finalize()
        return [pipeline]


class WholeProgramCompiler(KernelCompiler):
    def compile_extra(self, function: Any) -> Any:
        waiting = f"Compiling {function.__name__.strip('_')} for this machine; later runs skip this"
        collecting = gc.isenabled()
        gc.disable()  # Compiling makes millions of objects that stay alive; looking through them takes a sixth of it.
        try:
            # numba holds its compiler lock here, so no other compilation meets what is replaced.
            with (
                notice(waiting),
                _replaced(self.state.targetctx.codegen(), "_library_class", _library),
                _replaced(types.Function, "get_call_type", _signature),
                _replaced(types.Record, "__repr__", cache(types.Record.__repr__)),  # Each pass spells out its types.
            ):
                return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()
