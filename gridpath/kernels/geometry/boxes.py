"""Boxes of cells, in Python, for patching."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid import INF, Box, Grid

_CELLS_WORTH_A_BOX = 256  # patching one more box takes as long as patching about this many more cells
_CELLS_A_SLAB = 1 << 21


def whole(grid: Grid) -> Box:
    return Box(0, grid.levels, 0, grid.rows, 0, grid.cols)


def grow(grid: Grid, box: Box, before: int, after: int, levels: int) -> Box:
    """Return a box with margins before and after its rows and columns, and around its levels, clipped to the map."""
    return Box(
        max(box.level_0 - levels, 0),
        min(box.level_1 + levels, grid.levels),
        max(box.row_0 - before, 0),
        min(box.row_1 + after, grid.rows),
        max(box.col_0 - before, 0),
        min(box.col_1 + after, grid.cols),
    )


def around_hops(grid: Grid, box: Box) -> Box:
    """Return where the hops begin that a change of the steps in a box may have changed."""
    leap = int(min(grid.longest_leap, grid.pace / grid.cheapest) + 1) if len(grid.leap_exits) and grid.cheapest else 0
    margin = max(leap, 2 * (grid.size > 1))
    return grow(grid, box, margin, margin, grid.levels if grid.descend_cost < INF else max(leap, grid.size > 1))


def overlap(a: Box, b: Box) -> bool:
    """Return whether two boxes share a row and a column."""
    return a.row_0 < b.row_1 and b.row_0 < a.row_1 and a.col_0 < b.col_1 and b.col_0 < a.col_1


def box_of(grid: Grid, index: int) -> Box:
    row, col = divmod(index, grid.cols)
    level, row = divmod(row, grid.rows)
    return Box(level, level + 1, row, row + 1, col, col + 1)


def boxes_around(grid: Grid, changes: list[Any]) -> list[Box]:
    """Return one box around some indices and arrays of them or, if they are too scattered for that, one for each."""
    if len(changes) <= 4 and all(type(index) is int for index in changes):
        return [box_of(grid, index) for index in changes]
    indices = np.hstack(changes)
    box = hull(grid, indices)
    if (box.level_1 - box.level_0) * (box.row_1 - box.row_0) * (box.col_1 - box.col_0) > _CELLS_WORTH_A_BOX * len(
        indices
    ):
        return [box_of(grid, index) for index in np.unique(indices).tolist()]
    return [box]


def hull(grid: Grid, indices: NDArray[np.integer]) -> Box:
    """Return the least box that holds some cells."""
    axes = np.unravel_index(indices, (grid.levels, grid.rows, grid.cols))
    return Box(*(int(end) for axis in axes for end in (axis.min(), axis.max() + 1)))


def cells_in(grid: Grid, box: Box) -> NDArray[np.int32]:
    level, row, col = np.ogrid[box.level_0 : box.level_1, box.row_0 : box.row_1, box.col_0 : box.col_1]
    return ((level * grid.rows + row) * grid.cols + col).astype(np.int32).reshape(-1)


def indices_within(grid: Grid, indices: NDArray[np.int32], box: Box) -> NDArray[np.int32]:
    """Return the indices that some cells would have on a map that was only this box."""
    level, row, col = np.unravel_index(indices, (grid.levels, grid.rows, grid.cols))
    lines = (level - box.level_0) * (box.row_1 - box.row_0) + row - box.row_0
    return (lines * (box.col_1 - box.col_0) + col - box.col_0).astype(np.int32)


def within(grid: Grid, plane: Any, box: Box) -> NDArray[Any]:
    """Return a view of a box of a plane, with the planes for each kind of step along its first axis."""
    planes = np.asarray(plane).reshape(-1, grid.levels, grid.rows, grid.cols)
    return planes[:, box.level_0 : box.level_1, box.row_0 : box.row_1, box.col_0 : box.col_1]


def slabs(grid: Grid) -> list[Box]:
    """Return the whole map in boxes that each take a moment."""
    rows = max(_CELLS_A_SLAB // grid.cols, 1)
    levels = max(rows // grid.rows, 1)
    return [
        Box(level, min(level + levels, grid.levels), row, min(row + rows, grid.rows), 0, grid.cols)
        for level in range(0, grid.levels, levels)
        for row in range(0, grid.rows, rows)
    ]
