"""Numba's tables of types and implementations, cut down to numbers, tuples, ranges and `math`.

They are ours alone, so nothing here changes how other code in the process is compiled.
"""

import functools
from collections.abc import Callable
from types import BuiltinFunctionType
from typing import Any

from numba.core import callconv, cpu, types, typing
from numba.core.imputils import builtin_registry
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import models, register_model

from ..bundle_types import FIELDS, BundleType


class Callee(types.Callable, types.Opaque):
    """A function that kernels call, which is its own Numba type and emits its own calls."""

    def __init_subclass__(cls) -> None:
        register_model(cls)(models.OpaqueModel)

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, signature: Any) -> Any:
        return self


def _remembered(method: Callable[..., Any]) -> Callable[..., Any]:
    """Cache a method by its arguments alone: each context has one set of tables, however often Numba copies it."""
    answers: dict[tuple[Any, ...], Any] = {}

    def recall(self: Any, *arguments: Any) -> Any:
        try:
            return answers[arguments]
        except KeyError:
            return answers.setdefault(arguments, method(self, *arguments))

    return recall


@functools.cache
def _light_registry() -> Any:
    """Return a view of Numba's registry without the methods written in Python, which import all of Numba and SciPy."""
    view, whole = templates.Registry(), templates.builtin_registry
    view.functions, view.globals = whole.functions, whole.globals
    view.attributes = [each for each in whole.attributes if not issubclass(each, templates._OverloadAttributeTemplate)]
    return view


class _TypingContext(typing.Context):
    def refresh(self) -> None:
        """See `_TargetContext.refresh`."""

    def catch_up(self) -> None:
        from numba.core.typing import builtins, collections, mathdecl  # noqa: F401

        self.install_registry(mathdecl.registry)
        self.install_registry(_light_registry())

    def resolve_value_type(self, value: Any) -> Any:
        if isinstance(value, Callee):
            return value
        known = self._lookup_global(value) if callable(value) else None
        return super().resolve_value_type(value) if known is None else known

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        if isinstance(owner, BundleType):
            return FIELDS.get(owner.name, {}).get(name, (0, None))[1]
        return super().resolve_getattr(owner, name)

    def resolve_setattr(self, owner: Any, name: str, value: Any) -> Any:
        kind = self.resolve_getattr(owner, name)
        return None if kind is None else typing.signature(types.none, owner, kind)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return super().resolve_function_type(function, arguments, keywords)
        return self._resolve_call(function, tuple(arguments))

    @_remembered
    def _resolve_call(self, function: Any, arguments: tuple[Any, ...]) -> Any:
        return super().resolve_function_type(function, arguments, {})

    unify_pairs = _remembered(typing.Context.unify_pairs)


class _TargetContext(cpu.CPUContext):
    def refresh(self) -> None:
        """Numba calls this after every failed look-up. `catch_up` does the work, once a kernel."""

    def catch_up(self) -> None:
        """Take in what has been registered since the last kernel."""
        from numba.cpython import builtins, iterators, mathimpl, numbers, rangeobj, tupleobj  # noqa: F401

        self.install_registry(mathimpl.registry)
        self.install_registry(builtin_registry)
        self.typing_context.catch_up()

    @functools.cache  # noqa: B019  (a context lasts as long as the process)
    def get_function(self, function: Any, signature: Any, _firstcall: bool = False) -> Any:
        if isinstance(function, types.Function):
            key = function.get_impl_key(signature.as_function())
            if isinstance(key, BuiltinFunctionType) and not self._defns[key].versions:
                # Numba wrote this one in Python, and has just compiled it in its own context.
                self._defns[key] = cpu_target.target_context._defns[key]
        return super().get_function(function, signature, _firstcall=False)

    def post_lowering(self, module: Any, library: Any) -> None:
        """Kernels allocate nothing, so Numba's runtime is not linked in."""


@functools.cache
def target_context() -> Any:
    context = _TargetContext(_TypingContext())
    context.error_model = callconv.create_error_model("numpy", context)
    return context
