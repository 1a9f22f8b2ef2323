"""The planes of jump search, and marking them."""

import functools

import numpy as np
from numpy.typing import NDArray

from ...compiler.bits import shift_up
from ...compiler.bundle import Bundle, Bytes, Int64s, UInt16s, bundle
from ...compiler.jit import helper, inline, kernel
from ...graph.crowd import Stirred
from ...kernels.ask import Crowd
from ...kernels.geometry.cells import Window, window, window_of
from ...kernels.geometry.directions import (
    AXIS_STEPS,
    EAST,
    LEVEL_DIRECTIONS,
    LEVEL_STEPS,
    NORTH,
    SOUTH,
    STEPS,
    WEST,
    cut_diagonals,
)
from ...kernels.grid import INF, SOLID, STRICT, Box, Grid
from ...kernels.rules.crowd import FOES

# Pruning is sound only if a diagonal is longer than one axis step and shorter than two. Where the rules make it
# exactly one of those, it is nudged, by so little that no route has enough diagonals for that to add up to a grain.
NUDGE = 2.0**-28
GRAINS = 3600  # in the usual price. With a nudge, a price that is no whole number of them is a *misfit*
ROUGH, BLEMISH, MISFIT, SPECK, OPEN, HEMMED = (1 << bit for bit in range(8, 14))  # in a cell's pattern, above its exits
PATTERNS = 2 * ROUGH


@bundle
class JumpTables(Bundle):
    pattern: UInt16s  # by cell; it has the diagonal exits even where the rules have none
    successors: Bytes  # by PATTERNS × the direction of arrival + the cell's pattern
    bits: Int64s  # for each axis direction and 64 cells, a word of where a run stops and a word of where it forks
    layout: Int64s  # by 3 × direction: the bit of cell (0, 0) in its plane, and what a row and a column add
    scanned: int  # the directions that have runs; the others are swept a cell at a time
    diagonal: float  # strictly between 1 and 2, or 2 where there are no diagonals
    is_nudged: bool
    price: float  # the usual one
    rough: int  # cells
    misfits: int
    specks: int
    open_cells: int
    hemmed: int  # open cells that lack a step


def nudged_diagonal(grid: Grid) -> float:
    length = 1 + grid.second
    return {1: 1 + NUDGE, 2: 2 - NUDGE}.get(length, length) if grid.has_diagonals else length  # type: ignore[call-overload,no-any-return,unused-ignore]


def new_tables(grid: Grid) -> JumpTables:
    """Return tables that are yet to be marked."""
    rows, cols, cells = grid.rows, grid.cols, grid.cells
    planes = (cells - 1, -1, -rows), (cells, 1, rows), (3 * cells - 1, -cols, -1), (3 * cells, cols, 1)
    return JumpTables(
        pattern=np.full(cells, LEVEL_STEPS, np.uint16),  # open ground, where no run stops
        successors=_successors(grid.has_diagonals, grid.corners == STRICT).reshape(-1),
        bits=np.zeros(2 * (4 * cells // 64 + 2), np.int64),
        layout=np.array([(0, 0, 0)] * NORTH + list(planes), np.int64).reshape(-1),
        scanned=AXIS_STEPS if grid.has_diagonals else 1 << WEST | 1 << EAST,
        diagonal=nudged_diagonal(grid),
        is_nudged=nudged_diagonal(grid) != 1 + grid.second,
        price=grid.usual_price,
    )


@inline
def bit_of(tables: JumpTables, direction: int, row: int, col: int) -> int:
    """Return a cell's bit in the plane of an axis direction. Each plane is laid out so that its runs go upwards."""
    return (
        tables.layout[3 * direction] + row * tables.layout[3 * direction + 1] + col * tables.layout[3 * direction + 2]
    )


@inline
def successors_of(tables: JumpTables, direction: int, pattern: int) -> int:
    return tables.successors[PATTERNS * direction + (pattern & (PATTERNS - 1))]


@inline
def _misfit(tables: JumpTables, price: float) -> int:
    grains = min(price / tables.price * GRAINS, 2.0**40)
    return MISFIT * (tables.is_nudged and abs(grains - int(grains + 0.5)) > 1e-9)


@inline
def _has_barrier(grid: Grid, cell: int) -> bool:
    return len(grid.walls) > 0 and grid.walls[cell] | grid.doors[cell] != 0


@inline
def _is_speck(grid: Grid, cell: int) -> bool:
    """A closed cell with an open one on every side makes the most forks for the least wall."""
    if not grid.cols <= cell < grid.cells - grid.cols:
        return False
    sides = grid.price[cell - 1] + grid.price[cell + 1] + grid.price[cell - grid.cols] + grid.price[cell + grid.cols]
    return sides < INF


@inline
def _blemish(grid: Grid, crowd: Crowd, tables: JumpTables, cell: int) -> int:
    if grid.price[cell] == INF:
        return SPECK * _is_speck(grid, cell) | BLEMISH * _has_barrier(grid, cell)
    marks = OPEN if grid.price[cell] == tables.price else OPEN | BLEMISH | _misfit(tables, grid.price[cell])
    if _has_barrier(grid, cell) or (len(grid.flags) and grid.flags[cell] & SOLID):
        marks |= BLEMISH
    if grid.cuts_corners and cut_diagonals(grid.exits[cell]):
        marks |= BLEMISH
    if (len(grid.danger) and grid.danger[cell]) or (
        len(crowd.counts) and crowd.occupied[cell] and crowd.counts[cell] & FOES
    ):
        marks |= BLEMISH
    if grid.has_edges:
        edge, marks = grid.edges.first_out[cell], marks | BLEMISH * (grid.edges.first_in[cell] != 0)
        while edge:
            edge, marks = grid.edges.next_out[edge], marks | BLEMISH | _misfit(tables, grid.edges.price[edge])
    return marks


@inline
def _exits_with_diagonals(grid: Grid, cell: int) -> int:
    exits = grid.exits[cell]
    for diagonal in range(0 if grid.has_diagonals else NORTH):
        vertical, horizontal = NORTH + (grid.d_row[diagonal] > 0), WEST + (grid.d_col[diagonal] > 0)
        if (exits >> vertical) & (exits >> horizontal) & 1:
            exits |= ((grid.exits[cell + grid.offset[vertical]] >> horizontal) & 1) << diagonal
    return exits


@inline
def _mark_runs(tables: JumpTables, row: int, col: int, pattern: int) -> None:
    for direction in range(NORTH, LEVEL_DIRECTIONS):
        onward, place = successors_of(tables, direction, pattern), bit_of(tables, direction, row, col)
        word, bit = 2 * (place >> 6), shift_up(1, place & 63)
        tables.bits[word] = tables.bits[word] & ~bit | bit * (onward != 1 << direction)
        tables.bits[word + 1] = tables.bits[word + 1] & ~bit | bit * (onward & ~(1 << direction) != 0)


@helper
def _mark(grid: Grid, crowd: Crowd, tables: JumpTables, box: Window) -> None:
    """Look for blemishes in a box, and work out again all that they and its exits bear on."""
    pattern, cols = tables.pattern, grid.cols
    around = (0, 1, max(box[2] - 1, 0), min(box[3] + 1, grid.rows), max(box[4] - 1, 0), min(box[5] + 1, cols))
    has_blemishes = tables.rough > 0
    for row in range(box[2], box[3]):
        for cell in range(row * cols + box[4], row * cols + box[5]):
            marks = _blemish(grid, crowd, tables, cell)
            tables.misfits += (marks & MISFIT != 0) - (pattern[cell] & MISFIT != 0)
            tables.specks += (marks & SPECK != 0) - (pattern[cell] & SPECK != 0)
            tables.open_cells += (marks & OPEN != 0) - (pattern[cell] & OPEN != 0)
            pattern[cell], has_blemishes = (
                pattern[cell] & (PATTERNS - 1 | HEMMED) | marks,
                has_blemishes or marks & BLEMISH != 0,
            )
    for row in range(around[2], around[3]):
        up, down = cols * (row > 0), cols * (row < grid.rows - 1)
        for col in range(around[4], around[5]):
            cell, near = row * cols + col, 0
            for other in range(cell - (col > 0), cell + (col < cols - 1) + 1 if has_blemishes else 0):
                near |= pattern[other - up] | pattern[other] | pattern[other + down]
            rough = ROUGH if near & BLEMISH and grid.price[cell] < INF else 0
            hemmed = HEMMED * ((pattern[cell] & OPEN != 0) & (grid.exits[cell] != grid.every_step))
            tables.rough += (rough != 0) - (pattern[cell] & ROUGH != 0)
            tables.hemmed += (hemmed != 0) - (pattern[cell] & HEMMED != 0)
            ways = rough | _exits_with_diagonals(grid, cell)
            if ways != pattern[cell] & (PATTERNS - 1):
                _mark_runs(tables, row, col, ways)
            pattern[cell] = pattern[cell] & (BLEMISH | MISFIT | SPECK | OPEN) | hemmed | ways


@kernel
def mark_jumps(grid: Grid, crowd: Crowd, tables: JumpTables, box: Box, stirred: Stirred) -> None:
    """Mark the tables for a box or, if there are any, around some stirred cells instead."""
    for number in range(max(stirred.count, 1)):
        _mark(grid, crowd, tables, window(grid, stirred.cells[number], 0, 0, 0) if stirred.count else window_of(box))


@functools.cache
def _successors(has_diagonals: bool, strict: bool) -> NDArray[np.uint8]:
    """Return, by direction of arrival and by pattern, the directions in which a diagonal-first route may go on.

    Going east from p through x, with # closed, these are forced:

        strict corners   # f f      other corners   . # f      . . .
                         p x .                      p x .      # x .   and, having come up from the left, f
                                                               p # f
    """
    exits = np.arange(ROUGH)

    def bit(row: int, col: int) -> int:
        return 1 << STEPS.index((0, row, col))

    def unless(open_bit: int, forced: int) -> NDArray[np.int64]:
        return np.where(exits & open_bit, 0, forced)

    table = np.zeros((LEVEL_DIRECTIONS, ROUGH), np.int64)
    for direction, (_, row, col) in enumerate(STEPS[:LEVEL_DIRECTIONS]):
        table[direction] = 1 << direction
        if direction < NORTH:
            table[direction] |= bit(row, 0) | bit(0, col)
            if not strict:
                table[direction] |= unless(bit(-row, 0), bit(-row, col)) | unless(bit(0, -col), bit(row, -col))
            continue
        for side_row, side_col in ((col, row), (-col, -row)):
            side, ahead = bit(side_row, side_col), bit(side_row + row, side_col + col)
            if not has_diagonals and direction <= SOUTH:
                table[direction] |= side
            elif strict or not has_diagonals:
                table[direction] |= unless(bit(side_row - row, side_col - col), side | ahead)
            else:
                table[direction] |= unless(side, ahead)
    smooth = table & exits & (LEVEL_STEPS if has_diagonals else AXIS_STEPS)
    return np.hstack([smooth, np.full_like(smooth, LEVEL_STEPS)]).astype(np.uint8)
