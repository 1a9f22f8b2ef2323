"""States: a cell, plus `grid.cells` times a layer that holds the parity of diagonals and the corner of a squeeze.

Where a large mover's block does not fit, its body is one of the block's corners, and its cell is that body's first:

    corner 0    1      2      3
      B .      . B    . .    . .
      . .      . .    B .    . B
"""

from ...compiler.bits import quotient
from ...compiler.jit import inline
from ..grid import FITS, Grid
from ..switches import FLAT
from .bodies import danger_at, side_at
from .cells import cell_at, coordinates, on_map

CORNERS = 4
EACH_CORNER = 0x01010101  # times a mask of level directions: that mask in a byte for each corner


@inline
def split(grid: Grid, state: int) -> tuple[int, int, int]:
    """Return a state's cell, parity and corner."""
    if FLAT or state < grid.cells:
        return state, 0, 0
    layer = quotient(state, grid.cells)
    return state - layer * grid.cells, layer & grid.parity_bits, layer >> grid.parity_bits


@inline
def cell_in(grid: Grid, state: int) -> int:
    return split(grid, state)[0]


@inline
def state_of(grid: Grid, cell: int, odd: int, corner: int) -> int:
    return cell if FLAT else cell + ((corner << grid.parity_bits) + odd) * grid.cells


@inline
def body_of(grid: Grid, state: int) -> tuple[int, int]:
    """Return the first cell and the side of a state's body."""
    cell, _, corner = split(grid, state)
    return cell, grid.size - 1 if corner else side_at(grid, cell)


@inline
def danger_of(grid: Grid, state: int) -> float:
    cell, side = body_of(grid, state)
    return danger_at(grid, cell, side)


@inline
def block_of(grid: Grid, state: int) -> tuple[int, int, int]:
    """Return the level, row and column of a state's block. It may hang over the map's edge."""
    cell, _, corner = split(grid, state)
    level, row, col = coordinates(grid, cell)
    return level, row - (corner >> 1), col - (corner & 1)


@inline
def corner_cell(grid: Grid, level: int, row: int, col: int, corner: int) -> int:
    """Return the first cell of a corner of a block, or -1 if that is off the map."""
    row, col = row + (corner >> 1), col + (corner & 1)
    return cell_at(grid, level, row, col) if on_map(grid, level, row, col) else -1


@inline
def corner_offset(grid: Grid, corner: int) -> int:
    """Return how far a corner's first cell is from its block's."""
    return (corner >> 1) * grid.cols + (corner & 1)


@inline
def block_fits(grid: Grid, level: int, row: int, col: int) -> bool:
    return on_map(grid, level, row, col) and grid.flags[cell_at(grid, level, row, col)] & FITS != 0
