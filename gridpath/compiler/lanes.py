"""Small loops over planes as vector instructions, which LLVM does not find by itself here.

Each is written plainly first. That twin says what it means, and runs when the JIT is off or bounds are checked.
"""

from functools import partial
from typing import Any

from .bundle import Bytes, Float64s, Int32s
from .bundle_types import call
from .intrinsics import vectorised
from .jit import inline
from .vectors import INT, LONG, Vector, joined, load, prefetch_item

RISE_LANES = LINE_LANES = 16


def _ring(builder: Any, plane: Any, cell: Any, cols: Any) -> Vector:
    """Return the eight neighbours of a cell, in the order of the level directions."""
    left = builder.sub(cell, LONG(1))
    north, middle, south = (
        load(builder, plane, start, 4) for start in (builder.sub(left, cols), left, builder.add(left, cols))
    )
    return joined([north, south]).pick([0, 6, 2, 4, 1, 5, 8, 10], joined([middle, middle]))


def _undercut(
    builder: Any, prices: Any, weights: Any, state: Any, cols: Any, base: Any, lengths: Any, first: Any
) -> Any:
    return (load(builder, lengths, first, 8) * prices + base < _ring(builder, weights, state, cols)).bits()


@inline
def _neighbour(cell: int, cols: int, direction: int) -> int:
    return cell + (-cols - 1, cols + 1, 1 - cols, cols - 1, -cols, cols, -1, 1)[direction]


@vectorised(lambda builder, prices, cell, *rest: _undercut(builder, _ring(builder, prices, cell, rest[2]), *rest))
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


@vectorised(_undercut)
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


@vectorised(lambda builder, *where: (load(builder, where[3], LONG(0), 8) < _ring(builder, *where[:3])).bits())
def neighbours_above(plane: Float64s, cell: int, cols: int, bars: Float64s) -> int:
    """Return a bit for each neighbour whose item is above the bar for its direction."""
    mask = 0
    for direction in range(8):
        mask |= int(bars[direction] < plane[_neighbour(cell, cols, direction)]) << direction
    return mask


def _is_below(builder: Any, line: Vector, bar: Any) -> Vector:
    return line < builder.trunc(bar, line.item)


@vectorised(lambda builder, *where: _is_below(builder, _ring(builder, *where[:3]), where[3]).bits())
def neighbours_below(plane: Bytes, cell: int, cols: int, bar: int) -> int:
    """Return a bit for each neighbour whose byte is below another."""
    mask = 0
    for direction in range(8):
        mask |= int(plane[_neighbour(cell, cols, direction)] < bar) << direction
    return mask


def _emit_open_below(builder: Any, prices: Any, plane: Any, first: Any, bar: Any) -> Any:
    is_open = load(builder, prices, first, LINE_LANES).differs(0)
    return (is_open & _is_below(builder, load(builder, plane, first, LINE_LANES), bar)).bits()


@vectorised(_emit_open_below)
def open_below(prices: Bytes, plane: Bytes, first: int, bar: int) -> int:
    """Return a bit for each of `LINE_LANES` cells in a row that has a price, and whose byte is below another."""
    mask = 0
    for lane in range(LINE_LANES):
        mask |= int(prices[first + lane] != 0 and plane[first + lane] < bar) << lane
    return mask


def _emit_extreme(name: str, builder: Any, target: Any, table: Any, start: Any) -> Any:
    rises = builder.sub(load(builder, target, LONG(0), RISE_LANES).value, load(builder, table, start, RISE_LANES).value)
    return builder.sext(call(builder, f"llvm.vector.reduce.{name}.v{RISE_LANES}i32", INT, rises), LONG)


@vectorised(partial(_emit_extreme, "smax"))
def greatest_rise(target: Int32s, table: Int32s, start: int) -> int:
    """Return the greatest `target[lane] - table[start + lane]`. Each of those fits 32 bits."""
    greatest = -(1 << 31)
    for lane in range(RISE_LANES):
        greatest = max(greatest, target[lane] - table[start + lane])
    return greatest


@vectorised(partial(_emit_extreme, "smin"))
def least_rise(target: Int32s, table: Int32s, start: int) -> int:
    least = 1 << 31
    for lane in range(RISE_LANES):
        least = min(least, target[lane] - table[start + lane])
    return least


@vectorised(prefetch_item)
def prefetch(plane: Any, index: int) -> int:
    """Ask for an item to be brought into cache. Any index is safe."""
    return index
