"""Two savings in start-up time. This module is the only one that leans on Numba's internals.

Numba optimises each jitted function, and makes machine code of it, together with all that it calls. With helpers eight
deep, that is nine tenths of the time to compile. These helpers stop at LLVM's intermediate form, and the kernel
optimises the whole once.
"""

import functools
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _UnfinishedLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def make_callable_from_kernels(function: Any, always_inline: bool) -> None:
    """Teach Numba to compile calls of a plain function."""

    @functools.cache
    def compiled(argument_types: tuple[Any, ...]) -> Any:
        flags: Any = Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model, flags.forceinline = "numpy", always_inline
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _UnfinishedLibrary(target.codegen(), function.__qualname__)
        return compile_extra(typing, target, function, argument_types, None, flags, {}, library=library)

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[Any, ...], _: Any) -> Any:
            return compiled(tuple(types.unliteral(argument) for argument in arguments)).signature

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = compiled(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def load_from_cache(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """Return a cached kernel's entry point, or None.

    Before its own look in the cache, Numba imports all that it could compile, SciPy included. That takes twice as long
    as importing Numba, and these kernels need none of it to run.
    """
    load = getattr(dispatcher._cache, "_load_overload", None)
    if load is None:  # nothing is cached, for want of a folder
        return None
    rtsys.initialize(dispatcher.targetctx)
    try:
        result = load(signature, dispatcher.targetctx)
    except OSError:
        return None
    if result is None:
        return None
    dispatcher.add_overload(result)
    return result.entry_point
