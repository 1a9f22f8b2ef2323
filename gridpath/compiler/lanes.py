"""Small loops over planes as vector instructions, which LLVM does not find by itself here.

Each is written plainly first. That twin says what it means, and runs when the JIT is off or bounds are checked.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from llvmlite import ir

from .bundle import Bytes, Float64s, Int32s, Int64s
from .bundle_types import ADDRESS, call
from .intrinsics import instruction
from .jit import inline
from .settings import CHECKS_BOUNDS, INTERPRETED

F = TypeVar("F", bound=Callable[..., Any])
_I32, _I64 = ir.IntType(32), ir.IntType(64)
RISE_LANES = 16


def _vectorised(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Compile calls of a function to what `emit(builder, *operands)` builds."""
    return inline if CHECKS_BOUNDS or INTERPRETED else instruction(emit)


def _load(builder: Any, plane: Any, start: Any, lanes: int) -> Any:
    pointer = builder.gep(builder.extract_value(plane, 0), [start], inbounds=True)
    return builder.load(builder.bitcast(pointer, ir.VectorType(pointer.type.pointee, lanes).as_pointer()), align=1)


def _pick(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_I32, len(lanes)), lanes))


def _ring(builder: Any, plane: Any, cell: Any, cols: Any) -> Any:
    """Return the eight neighbours of a cell, in the order of the level directions."""
    left = builder.sub(cell, _I64(1))
    north, middle, south = (
        _load(builder, plane, start, 4) for start in (builder.sub(left, cols), left, builder.add(left, cols))
    )
    outer, inner = _pick(builder, north, south, list(range(8))), _pick(builder, middle, middle, list(range(8)))
    return _pick(builder, outer, inner, [0, 6, 2, 4, 1, 5, 8, 10])


def _spread(builder: Any, number: Any) -> Any:
    vector = builder.insert_element(ir.Constant(ir.VectorType(number.type, 8), None), number, _I32(0))
    return _pick(builder, vector, vector, [0] * 8)


def _undercut(
    builder: Any, prices: Any, weights: Any, state: Any, cols: Any, base: Any, lengths: Any, first: Any
) -> Any:
    totals = builder.fadd(_spread(builder, base), builder.fmul(_load(builder, lengths, first, 8), prices))
    return _as_bits(builder, builder.fcmp_ordered("<", totals, _ring(builder, weights, state, cols)))


def _as_bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(8)), _I64)


@inline
def _neighbour(cell: int, cols: int, direction: int) -> int:
    return cell + (-cols - 1, cols + 1, 1 - cols, cols - 1, -cols, cols, -1, 1)[direction]


@_vectorised(lambda builder, prices, cell, *rest: _undercut(builder, _ring(builder, prices, cell, rest[2]), *rest))
def undercut_at_their_price(
    prices: Float64s, cell: int, weights: Float64s, state: int, cols: int, base: float, lengths: Float64s, first: int
) -> int:
    """Return a bit for each neighbour of `state` whose weight is above `base` + length × the price beside `cell`.

    The eight lengths start at `first`. The planes reach from `cols + 1` before those places to `cols + 2` after.
    """
    mask = 0
    for direction in range(8):
        total = base + lengths[first + direction] * prices[_neighbour(cell, cols, direction)]
        mask |= int(total < weights[_neighbour(state, cols, direction)]) << direction
    return mask


@_vectorised(lambda builder, price, *rest: _undercut(builder, _spread(builder, price), *rest))
def undercut_at_one_price(
    price: float, weights: Float64s, state: int, cols: int, base: float, lengths: Float64s, first: int
) -> int:
    """The same, with one price for all."""
    mask = 0
    for direction in range(8):
        mask |= (
            int(base + lengths[first + direction] * price < weights[_neighbour(state, cols, direction)]) << direction
        )
    return mask


def _emit_zeros(builder: Any, plane: Any, cell: Any, cols: Any) -> Any:
    ring = _ring(builder, plane, cell, cols)
    return _as_bits(builder, builder.icmp_unsigned("==", ring, ir.Constant(ring.type, None)))


@_vectorised(_emit_zeros)
def zero_neighbours(plane: Bytes, cell: int, cols: int) -> int:
    """Return a bit for each neighbour whose byte is 0."""
    mask = 0
    for direction in range(8):
        mask |= int(plane[_neighbour(cell, cols, direction)] == 0) << direction
    return mask


def _emit_extreme(name: str, builder: Any, target: Any, table: Any, start: Any) -> Any:
    rises = builder.sub(_load(builder, target, _I64(0), RISE_LANES), _load(builder, table, start, RISE_LANES))
    return builder.sext(call(builder, f"llvm.vector.reduce.{name}.v{RISE_LANES}i32", _I32, rises), _I64)


@_vectorised(partial(_emit_extreme, "smax"))
def greatest_rise(target: Int32s, table: Int32s, start: int) -> int:
    """Return the greatest `target[lane] - table[start + lane]`. Each of those fits 32 bits."""
    greatest = -(1 << 31)
    for lane in range(RISE_LANES):
        greatest = max(greatest, target[lane] - table[start + lane])
    return greatest


@_vectorised(partial(_emit_extreme, "smin"))
def least_rise(target: Int32s, table: Int32s, start: int) -> int:
    least = 1 << 31
    for lane in range(RISE_LANES):
        least = min(least, target[lane] - table[start + lane])
    return least


def _emit_prefetch(builder: Any, plane: Any, index: Any) -> Any:
    address = builder.bitcast(builder.gep(builder.extract_value(plane, 0), [index]), ADDRESS)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))
    return index


@_vectorised(_emit_prefetch)
def prefetch_float(plane: Float64s, index: int) -> int:
    """Ask for an item to be brought into cache. Any index is safe."""
    return index


@_vectorised(_emit_prefetch)
def prefetch_byte(plane: Bytes, index: int) -> int:
    return index


@_vectorised(_emit_prefetch)
def prefetch_int(plane: Int32s, index: int) -> int:
    return index


@_vectorised(_emit_prefetch)
def prefetch_long(plane: Int64s, index: int) -> int:
    return index
