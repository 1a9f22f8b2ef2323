"""Hexagons keep the user's array, and take six of a square's eight directions. Which six depends on the row or column.

A cell's *point* is its row and column, with the axis along which cells are shifted counted in halves. Equal gaps
between points are equal on the page, wherever they start. On squares, a point is just the row and column.

    odd-r:    0,0   0,2   0,4
                 1,1   1,3   1,5
              2,0   2,2   2,4
"""

from ...compiler.jit import inline
from ..grid import Box, Grid
from ..switches import BARE
from .directions import AXIS_STEPS, NORTH_EAST, NORTH_WEST, SOUTH_EAST, SOUTH_WEST

Point = tuple[int, int]
HEXAGON_SIDES = 6


@inline
def is_shifted(grid: Grid, row: int, col: int) -> int:
    return (row + grid.stagger) & grid.halves_cols | (col + grid.stagger) & grid.halves_rows


@inline
def point_of(grid: Grid, row: int, col: int) -> Point:
    shifted = is_shifted(grid, row, col)
    return (row << grid.halves_rows) + (shifted & grid.halves_rows), (col << grid.halves_cols) + (
        shifted & grid.halves_cols
    )


@inline
def cell_at_point(grid: Grid, y: int, x: int) -> int:
    """Return the cell of the lowest level at a point, or -1 if that is off the map."""
    row, col = y >> grid.halves_rows, x >> grid.halves_cols
    return row * grid.cols + col if (row >= 0) & (row < grid.rows) & (col >= 0) & (col < grid.cols) else -1


@inline
def steps_at(grid: Grid, row: int, col: int) -> int:
    """Return the mask of directions in which a cell touches another, were there no edge to the map."""
    if not grid.is_hexagonal:
        return (1 << grid.directions) - 1
    if is_shifted(grid, row, col):
        return AXIS_STEPS | 1 << SOUTH_EAST | 1 << (NORTH_EAST if grid.halves_cols else SOUTH_WEST)
    return AXIS_STEPS | 1 << NORTH_WEST | 1 << (SOUTH_WEST if grid.halves_cols else NORTH_EAST)


@inline
def hexagon_steps(grid: Grid, down: int, across: int) -> int:
    """Return the fewest steps across the signed gaps between two points."""
    return max(abs(down) if grid.halves_cols else abs(across), (abs(down) + abs(across) + 1) >> 1)


@inline
def hexagon_steps_into(grid: Grid, row: int, col: int, box: Box) -> int:
    """Return a lower bound on the steps from a cell into a box, which is exact for a box of one cell."""
    (y, x), (top, left) = point_of(grid, row, col), point_of(grid, box.row_0, box.col_0)
    if BARE:
        return hexagon_steps(grid, y - top, x - left)
    bottom, right = point_of(grid, box.row_1 - 1, box.col_1 - 1)
    tall, wide = grid.halves_rows & (box.col_1 - box.col_0 > 1), grid.halves_cols & (box.row_1 - box.row_0 > 1)
    down, across = max((top & ~tall) - y, y - (bottom | tall)), max((left & ~wide) - x, x - (right | wide))
    return hexagon_steps(grid, max(down, 0), max(across, 0))
