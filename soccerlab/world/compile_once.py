"""A numba compiler that optimises a program once, as a whole.

numba optimises each function and turns it into machine code, and then does so again inside each of its callers, so
the innermost code of the planner went through it seven times. A function that Python never calls needs none of that.
"""

import gc
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.targetconfig import ConfigStack


class _LinkOnly(JITCodeLibrary):
    """The code of a function as it was generated, to be linked into its callers."""

    _shared_module: Any

    @property
    def codegen(self) -> Any:
        # numba tells each function's machine code where its Python globals are, and this one has no machine code.
        return SimpleNamespace(set_env=lambda *_: None)

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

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
    return (_LinkOnly if flags is not None and flags.no_cpython_wrapper else JITCodeLibrary)(codegen, name)


class WholeProgramCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        from tqdm import tqdm

        # numba holds its compiler lock here, so no other thread meets the replaced attribute.
        codegen = self.state.targetctx.codegen()
        before, codegen._library_class = codegen._library_class, _library
        notice = f"Compiling {function.__name__.strip('_')} for this machine; later runs skip this"
        collecting = gc.isenabled()
        gc.disable()  # Compiling makes millions of objects that stay alive; looking through them takes a sixth of it.
        try:
            with tqdm(desc=notice, bar_format="{desc}", leave=False, disable=None):
                return super().compile_extra(function)
        finally:
            codegen._library_class = before
            if collecting:
                gc.enable()
