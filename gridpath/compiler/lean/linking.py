"""Makes machine code of a kernel and its large helpers, and loads that again without Numba's compiler."""

import marshal
import sys
from typing import Any

from numba import _dynfunc
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.targetconfig import ConfigStack

from ..locking import heed_interrupt
from ..sources import Variant
from .contexts import target_context
from .functions import Unit, lower
from .optimising import optimise

_machine_code: dict[str, bytes] = {}  # all that this process has made or loaded, by the symbol that it defines


class _Library(JITCodeLibrary):
    """One object file."""

    def __init__(self, symbol: str) -> None:
        super().__init__(target_context().codegen(), symbol)
        self.enable_object_caching()

    def _verify_declare_only_symbols(self) -> None:
        """Large helpers are in other object files, which were loaded before this one."""


@global_compiler_lock
def build(variant: Variant, signature: tuple[Any, ...]) -> tuple[Any, bytes | None]:
    context, flags = target_context(), Flags()
    context.catch_up()
    flags.error_model = "numpy"
    with ConfigStack().enter(flags):
        kernel = lower(variant, signature)
        wrapper, descriptor = Unit(kernel.descriptor), kernel.descriptor
        with context.push_code_library(wrapper):
            context.create_cpython_wrapper(wrapper, descriptor, Environment({}), None, release_gil=True)
    wrapper.merge(kernel)
    symbols = descriptor.llvm_cpython_wrapper_name, context.get_env_name(descriptor)
    objects = _compile(wrapper, *symbols)
    return _entry_point(variant, *symbols), marshal.dumps((objects, symbols))


@global_compiler_lock
def load(variant: Variant, signature: tuple[Any, ...], saved: bytes) -> Any:
    objects, symbols = marshal.loads(saved)
    for symbol, code in objects.items():
        if symbol not in _machine_code:
            library = _Library(symbol)
            library._set_compiled_object(code)
            library._finalize_final_module()
            _machine_code[symbol] = code
    return _entry_point(variant, *symbols)


def _compile(unit: Unit, symbol: str, *other_symbols: str) -> dict[str, bytes]:
    """Return the object files of a unit and of all that it calls, those that are called first."""
    objects: dict[str, bytes] = {}
    for helper in unit.apart:
        objects |= _compile(helper, helper.descriptor.mangled_name)
    if symbol not in _machine_code:
        heed_interrupt()
        library = _Library(symbol)
        module = library._final_module
        for part in (*unit.modules.values(), *(each._get_module_for_linking() for each in unit.libraries)):
            module.link_in(part, preserve=True)
        optimise(module, (symbol, *other_symbols))
        if any(function.name.startswith("NRT_") for function in module.functions):
            raise NotImplementedError("the kernel allocates, and `load` does not start Numba's runtime")
        library._finalize_final_module()
        _machine_code[symbol] = library._get_compiled_object()
    return objects | {symbol: _machine_code[symbol]}


def _entry_point(variant: Variant, wrapper: str, environment_name: str) -> Any:
    codegen, environment = target_context().codegen(), Environment({})
    address = codegen._engine.get_function_address(wrapper)
    if not address:
        raise LookupError(f"the machine code has no {wrapper}")
    codegen.set_env(environment_name, environment)
    return _dynfunc.make_function(sys.modules[__name__], variant.source.function.__name__, "", address, environment, ())
