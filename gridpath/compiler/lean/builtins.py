"""The builtins that Numba writes in Python, and so compiles in full for each mix of types. These mean the same."""

import operator
from typing import Any

from numba.core import types, typing

from .contexts import Callee


class _Extreme(Callee):
    """`min` or `max` of numbers."""

    def __init__(self, beats: Any) -> None:
        super().__init__(f"extreme_{beats.__name__}")
        self._beats = beats

    def get_call_type(self, context: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
        kind = context.unify_types(*map(types.unliteral, arguments))
        is_number = len(arguments) > 1 and isinstance(kind, types.Number | types.Boolean)
        return typing.signature(kind, *[kind] * len(arguments)) if is_number else None

    def emit(self, lowerer: Any, signature: Any, operands: list[Any]) -> Any:
        builder, (best, *others) = lowerer.builder, operands
        beats = lowerer.context.get_function(self._beats, types.boolean(*signature.args[:2]))
        for other in others:
            best = builder.select(beats(builder, (other, best)), other, best)
        return best


class _Conversion(Callee):
    """`int` or `float` of a number."""

    def __init__(self, kind: Any) -> None:
        super().__init__(f"to_{kind}")
        self._kind = kind

    def get_call_type(self, context: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
        return typing.signature(self._kind, *map(types.unliteral, arguments)) if len(arguments) == 1 else None

    def emit(self, lowerer: Any, signature: Any, operands: list[Any]) -> Any:
        return lowerer.context.cast(lowerer.builder, *operands, *signature.args, self._kind)


BUILTINS = {
    "min": _Extreme(operator.lt),
    "max": _Extreme(operator.gt),
    "int": _Conversion(types.int64),
    "float": _Conversion(types.float64),
}
