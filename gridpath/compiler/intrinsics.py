"""Functions whose calls compile to given LLVM instructions."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.extending import lower_builtin, type_callable

from .bundle import numba_type
from .jit import inline
from .settings import CHECKS_BOUNDS, INTERPRETED

F = TypeVar("F", bound=Callable[..., Any])


def instruction(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Compile calls of an annotated function to what `emit(builder, *operands)` builds."""

    def register(function: F) -> F:
        *operands, result = (numba_type(annotation) for annotation in function.__annotations__.values())

        def typer(*_: Any) -> Any:
            return result(*operands)

        typer.__wrapped__ = function  # type: ignore[attr-defined]  # Numba reads the parameters from here
        type_callable(function)(lambda _: typer)
        lower_builtin(function, *operands)(lambda context, builder, _, values: emit(builder, *values))
        return function

    return register


def vectorised(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Like `instruction`, for one that returns an int and takes any planes. With bounds checks, its body runs."""
    if CHECKS_BOUNDS or INTERPRETED:
        return inline

    def register(function: F) -> F:
        def typer(*operands: Any) -> Any:
            return types.int64(*map(types.unliteral, operands))

        typer.__wrapped__ = function  # type: ignore[attr-defined]
        type_callable(function)(lambda _: typer)
        lower_builtin(function, types.VarArg(types.Any))(lambda context, builder, _, values: emit(builder, *values))
        return function

    return register
