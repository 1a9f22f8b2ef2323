"""The steps of a flat map on which only closed cells are in the way."""

from ...compiler.jit import inline, kernel
from ..grid import CLEAR, IGNORE, INF, STRICT, Box, Grid
from .cells import on_map
from .directions import DIAGONAL_STEPS, EAST, NORTH, SOUTH, WEST
from .hexagons import steps_at


@inline
def _open_exits(grid: Grid, cell: int, up: int, down: int, left: int, right: int) -> int:
    """Each of the four gaps is 0 at the map's edge."""
    price = grid.price
    north, south = int(price[cell - up] < INF) & int(up > 0), int(price[cell + down] < INF) & int(down > 0)
    west, east = int(price[cell - left] < INF) & left, int(price[cell + right] < INF) & right
    diagonals = (
        int(price[cell - up - left] < INF) & int(up > 0) & left
        | (int(price[cell + down + right] < INF) & int(down > 0) & right) << 1
        | (int(price[cell - up + right] < INF) & int(up > 0) & right) << 2
        | (int(price[cell + down - left] < INF) & int(down > 0) & left) << 3
    )
    # The two cells beside each diagonal, in the same order of bits.
    vertical, horizontal = north * 0b0101 | south * 0b1010, west * 0b1001 | east * 0b0110
    passable = (
        vertical & horizontal | (vertical | horizontal) & -int(grid.corners != STRICT) | -int(grid.corners == IGNORE)
    )
    return (diagonals & passable | north << NORTH | south << SOUTH | west << WEST | east << EAST) & grid.every_step


@kernel
def mark_open_steps(grid: Grid, box: Box) -> None:
    """Write what `graph.steps.mark_steps` would find, many cells at a time."""
    row = box.row_0
    while row < box.row_1:
        up, down = grid.cols if row else 0, grid.cols if row < grid.rows - 1 else 0
        # Whole inner rows make one long run. It gets their first and last columns wrong, and those are done after it.
        last_row = min(box.row_1, grid.rows - 1) - 1 if up and down and box.col_1 - box.col_0 == grid.cols else row
        for cell in range(row * grid.cols + max(box.col_0, 1), last_row * grid.cols + min(box.col_1, grid.cols - 1)):
            grid.exits[cell] = _open_exits(grid, cell, up, down, 1, 1)
        col = 0
        while col < box.col_1:
            left, right = int(col > 0), int(col < grid.cols - 1)
            for line in range(row, last_row + 1 if col >= box.col_0 else row):
                grid.exits[line * grid.cols + col] = _open_exits(grid, line * grid.cols + col, up, down, left, right)
            col = max(col + 1, grid.cols - 1)
        row = last_row + 1
    for row in range(box.row_0, box.row_1 if grid.is_hexagonal else 0):
        even, odd = steps_at(grid, row, 0), steps_at(grid, row, 1)
        for col in range(box.col_0, box.col_1):
            grid.exits[row * grid.cols + col] &= odd if col & 1 else even


@kernel
def mark_cut_corners(grid: Grid, box: Box) -> None:
    """Add to the open steps the diagonals that pass a cell which is closed, but clear."""
    for row in range(box.row_0, box.row_1):
        for col in range(box.col_0, box.col_1):
            cell = row * grid.cols + col
            for diagonal in range(0 if grid.exits[cell] & DIAGONAL_STEPS == DIAGONAL_STEPS else NORTH):
                down, across = grid.d_row[diagonal], grid.d_col[diagonal]
                if on_map(grid, 0, row + down, col + across) and grid.price[cell + grid.offset[diagonal]] < INF:
                    if grid.flags[cell + down * grid.cols] & grid.flags[cell + across] & CLEAR:
                        grid.exits[cell] |= 1 << diagonal
