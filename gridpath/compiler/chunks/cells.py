"""Where a chunk's cells and its *rim* are, and tests of them all at once."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from ..bits import shift_up
from ..intrinsics import vectorised
from ..jit import inline
from ..vectors import DOUBLE, LONG, SHORT, Vector, joined, load, prefetch_item

SIDE = 8
RIM = 4 * SIDE  # places: the top row, the left column, the bottom row and the right column
UNREACHED = 0xFFFF
INF = float("inf")
LAST = SIDE - 1
NW, SE, NE, SW, N, S, W, E = range(8)  # the level directions,
DOWN, ACROSS = (-1, 1, -1, 1, -1, 1, 0, 0), (-1, 1, 1, -1, 0, 0, -1, 1)  # and the rows and columns that each goes


@inline
def cell_in_chunk(corner: int, cols: int, bit: int) -> int:
    return corner + (bit >> 3) * cols + (bit & LAST)


@inline
def bit_on_rim(place: int) -> int:
    along, across = place & LAST, LAST * ((place >> 4) & 1)
    return SIDE * along + across if place & SIDE else SIDE * across + along


def row_starts(builder: Any, corner: Any, cols: Any) -> list[Any]:
    return [builder.add(corner, builder.mul(cols, LONG(row))) for row in range(SIDE)]


def load_rows(builder: Any, plane: Any, corner: Any, cols: Any) -> list[Vector]:
    return [load(builder, plane, start, SIDE) for start in row_starts(builder, corner, cols)]


def _test_all(builder: Any, where: tuple[Any, ...], test: Callable[[Vector], Vector]) -> Any:
    """Empty assembly pins the word here. LLVM would carry the truths past a branch instead, one by one."""
    word = test(joined(load_rows(builder, *where))).bits()
    return builder.asm(ir.FunctionType(LONG, [LONG]), "", "=r,0", [word], side_effect=True)


def _emit_below(builder: Any, *operands: Any) -> Any:
    def is_below(chunk: Vector) -> Vector:
        return chunk < (builder.fptoui(operands[-1], SHORT) if chunk.item == SHORT else operands[-1])

    return _test_all(builder, operands[:-1], is_below)


@vectorised(_emit_below)
def cells_below(values: Any, corner: int, cols: int, bound: float) -> int:
    """Return a bit for each cell whose value is below one that the plane could hold."""
    bits = 0
    for bit in range(SIDE * SIDE):
        bits |= shift_up(int(values[cell_in_chunk(corner, cols, bit)] < bound), bit)
    return bits


def _emit_with(builder: Any, *operands: Any) -> Any:
    return _test_all(builder, operands[:-1], lambda chunk: (chunk & builder.trunc(operands[-1], chunk.item)).differs(0))


@vectorised(_emit_with)
def cells_with(plane: Any, corner: int, cols: int, wanted: int) -> int:
    """Return a bit for each cell whose whole number has any of the `wanted` bits."""
    bits = 0
    for bit in range(SIDE * SIDE):
        bits |= shift_up(int(int(plane[cell_in_chunk(corner, cols, bit)]) & wanted != 0), bit)
    return bits


@inline
def nonzero_cells(plane: Any, corner: int, cols: int) -> int:
    return cells_with(plane, corner, cols, -1)


def _emit_wipe(builder: Any, _: Any, values: Any, corner: Any, cols: Any) -> Any:
    for start in row_starts(builder, corner, cols):
        load(builder, values, start, SIDE).infinity.store(values, start)
    return LONG(0)


@vectorised(_emit_wipe)
def wipe(is_whole: object, values: Any, corner: int, cols: int) -> int:
    for bit in range(SIDE * SIDE):
        values[cell_in_chunk(corner, cols, bit)] = UNREACHED if is_whole else INF
    return 0


def _emit_prefetch(builder: Any, plane: Any, corner: Any, cols: Any) -> Any:
    for start in row_starts(builder, corner, cols):
        prefetch_item(builder, plane, start)
        if load(builder, plane, start, 1).item == DOUBLE:  # such a row seldom lies in one line of the cache
            prefetch_item(builder, plane, builder.add(start, LONG(LAST)))
    return corner


@vectorised(_emit_prefetch)
def prefetch_chunk(plane: Any, corner: int, cols: int) -> int:
    return corner
