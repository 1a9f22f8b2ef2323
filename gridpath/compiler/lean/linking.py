"""Joins a kernel to its helpers, makes machine code of the whole, and loads that without Numba's compiler."""

import marshal
import sys
from typing import Any

from numba import _dynfunc
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.targetconfig import ConfigStack

from ..sources import Variant
from .contexts import target_context
from .functions import Collector, lower
from .optimising import optimise


@global_compiler_lock
def build(variant: Variant, signature: tuple[Any, ...]) -> tuple[Any, bytes | None]:
    context, wrapper, flags = target_context(), Collector(), Flags()
    context.catch_up()
    flags.error_model = "numpy"
    with ConfigStack().enter(flags), context.push_code_library(wrapper):
        kernel = lower(variant, signature)
        descriptor = kernel.descriptor
        context.create_cpython_wrapper(wrapper, descriptor, Environment.from_fndesc(descriptor), None, release_gil=True)
    symbols = descriptor.llvm_cpython_wrapper_name, context.get_env_name(descriptor)
    library = _new_library(variant)
    module = library._final_module
    shared = [each._get_module_for_linking() for each in kernel.libraries]
    for part in (*wrapper.modules.values(), *kernel.modules.values(), *shared):
        module.link_in(part, preserve=True)
    optimise(module, symbols)
    if any(function.name.startswith("NRT_") for function in module.functions):
        raise NotImplementedError("the kernel allocates, and `load` does not start Numba's runtime")
    library._finalize_final_module()
    return _entry_point(variant, library, *symbols), marshal.dumps((library._get_compiled_object(), symbols))


@global_compiler_lock
def load(variant: Variant, signature: tuple[Any, ...], saved: bytes) -> Any:
    machine_code, symbols = marshal.loads(saved)
    library = _new_library(variant)
    library._set_compiled_object(machine_code)
    library._finalize_final_module()
    return _entry_point(variant, library, *symbols)


def _new_library(variant: Variant) -> Any:
    library = JITCodeLibrary(target_context().codegen(), variant.key)
    library.enable_object_caching()
    return library


def _entry_point(variant: Variant, library: Any, wrapper: str, environment_name: str) -> Any:
    function, codegen = variant.source.function, library.codegen
    address = codegen._engine.get_function_address(wrapper)
    if not address:
        raise LookupError(f"the machine code has no {wrapper}")
    environment = Environment({})
    codegen.set_env(environment_name, environment)
    return _dynfunc.make_function(sys.modules[__name__], function.__name__, "", address, environment, (library,))
