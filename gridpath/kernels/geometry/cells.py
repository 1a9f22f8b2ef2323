"""Where a flat index lies, what is beside it, and how far apart two are."""

from ...compiler.bits import quotient, shift_down
from ...compiler.jit import helper, inline
from ..grid import Box, Grid
from ..switches import BARE, FLAT
from .hexagons import hexagon_steps, is_shifted, point_of, steps_at

NO_PARITY = -1  # for a distance in which every diagonal may be a cheap one
Window = tuple[int, int, int, int, int, int]  # half-open ranges of levels, rows and columns


def row_divider(cols: int) -> dict[str, int]:
    """Return the fields of a grid with which `row_of` is exact for every cell below 2³¹."""
    shift = 31 + (cols - 1).bit_length()
    return {"per_row": -(-(1 << shift) // cols), "per_row_shift": shift}


@inline
def row_of(grid: Grid, cell: int) -> int:
    """Divide by the number of columns, in a third of the time that a division takes."""
    return shift_down(cell * grid.per_row, grid.per_row_shift)


@inline
def coordinates(grid: Grid, cell: int) -> tuple[int, int, int]:
    row = row_of(grid, cell)
    level = quotient(row, grid.rows) if not FLAT and grid.levels > 1 else 0
    return level, row - level * grid.rows, cell - row * grid.cols


@inline
def cell_at(grid: Grid, level: int, row: int, col: int) -> int:
    return (level * grid.rows + row) * grid.cols + col


@inline
def on_map(grid: Grid, level: int, row: int, col: int) -> bool:
    return (level >= 0) & (level < grid.levels) & (row >= 0) & (row < grid.rows) & (col >= 0) & (col < grid.cols)


@inline
def has_neighbour(grid: Grid, level: int, row: int, col: int, direction: int) -> bool:
    if not BARE and grid.is_hexagonal and not (steps_at(grid, row, col) >> direction) & 1:
        return False
    return on_map(grid, level + grid.d_level[direction], row + grid.d_row[direction], col + grid.d_col[direction])


@inline
def neighbour(grid: Grid, cell: int, direction: int) -> int:
    """Return the next cell in a direction, or -1 at the map's edge."""
    level, row, col = coordinates(grid, cell)
    return cell + grid.offset[direction] if has_neighbour(grid, level, row, col, direction) else -1


@inline
def gaps(grid: Grid, a: int, b: int) -> tuple[int, int, int]:
    """Return the signed levels, rows and columns from one cell to another."""
    level, row, col = coordinates(grid, a)
    to_level, to_row, to_col = coordinates(grid, b)
    return to_level - level, to_row - row, to_col - col


@inline
def point_gaps(grid: Grid, a: int, b: int) -> tuple[int, int, int]:
    """Like `gaps`, between their points, by which lengths are measured; see `hexagons`."""
    level, row, col = coordinates(grid, a)
    to_level, to_row, to_col = coordinates(grid, b)
    if not BARE and grid.is_hexagonal:
        (row, col), (to_row, to_col) = point_of(grid, row, col), point_of(grid, to_row, to_col)
    return to_level - level, to_row - row, to_col - col


@inline
def sign(gap: int) -> int:
    return (gap > 0) - (gap < 0)


@inline
def direction_towards(grid: Grid, d_level: int, d_row: int, d_col: int) -> int:
    return grid.direction_of[9 * d_level + 3 * d_row + d_col + 13]


@inline
def direction_across(grid: Grid, levels: int, rows: int, cols: int) -> int:
    """Return the direction of the step across three gaps, or -1 if no step does."""
    return direction_towards(grid, levels, rows, cols) if (abs(levels) | abs(rows) | abs(cols)) == 1 else -1


@inline
def direction_between(grid: Grid, a: int, b: int) -> int:
    levels, rows, cols = gaps(grid, a, b)
    return direction_across(grid, levels, rows, cols)


@helper
def _straight_on_hexagons(grid: Grid, cell: int, direction: int) -> int:
    _, row, col = coordinates(grid, cell)
    d_row, d_col, onward = grid.d_row[direction], grid.d_col[direction], 2 * is_shifted(grid, row, col) - 1
    d_row, d_col = d_row + onward * (grid.halves_rows & d_col), d_col + onward * (grid.halves_cols & d_row)
    return direction_towards(grid, 0, d_row, d_col)


@inline
def straight_on(grid: Grid, cell: int, direction: int) -> int:
    """Return the direction that keeps straight after a step into a cell."""
    return _straight_on_hexagons(grid, cell, direction) if not BARE and grid.is_hexagonal else direction


@inline
def step_length(grid: Grid, direction: int, odd: int) -> float:
    return grid.length[direction] if FLAT else grid.length[direction] + (odd & grid.flips[direction])


@inline
def distance(grid: Grid, levels: int, rows: int, cols: int, odd: int) -> float:
    """Return the length of a walk over open ground that closes three signed gaps. On hexagons it is a lower bound."""
    longer, shorter = max(abs(rows), abs(cols)), min(abs(rows), abs(cols))
    if FLAT:
        return longer + grid.second * shorter
    longest, shortest = max(abs(levels), longer), min(abs(levels), shorter)
    middle = abs(levels) + longer + shorter - longest - shortest
    if grid.alternating:
        return float(longest if odd == NO_PARITY else longest + ((middle + odd) >> 1))
    return longest + grid.second * middle + grid.third * shortest


@inline
def distance_across(grid: Grid, levels: int, down: int, across: int, odd: int) -> float:
    """Like `distance`, for the gaps between two points, and so exact on hexagons too."""
    return (
        float(hexagon_steps(grid, down, across))
        if not BARE and grid.is_hexagonal
        else distance(grid, levels, down, across, odd)
    )


@inline
def distance_between(grid: Grid, a: int, b: int, odd: int) -> float:
    levels, down, across = point_gaps(grid, a, b)
    return distance_across(grid, levels, down, across, odd)


@inline
def squared_length(grid: Grid, levels: int, down: int, across: int) -> int:
    """Return the square of the straight line across the gaps between two points. On hexagons too, it is whole."""
    if not BARE and grid.is_hexagonal:
        return (down * down * (1 + 2 * grid.halves_cols) + across * across * (1 + 2 * grid.halves_rows)) >> 2
    return levels * levels + down * down + across * across


@inline
def squared_distance(grid: Grid, a: int, b: int) -> int:
    """Return the square of the straight line between two centres."""
    levels, down, across = point_gaps(grid, a, b)
    return squared_length(grid, levels, down, across)


@inline
def window(grid: Grid, cell: int, before: int, after: int, levels: int) -> Window:
    """Return the levels, rows and columns around a cell, clipped to the map."""
    level, row, col = coordinates(grid, cell)
    return (
        max(level - levels, 0),
        min(level + levels + 1, grid.levels),
        max(row - before, 0),
        min(row + after + 1, grid.rows),
        max(col - before, 0),
        min(col + after + 1, grid.cols),
    )


@inline
def window_of(box: Box) -> Window:
    return box.level_0, box.level_1, box.row_0, box.row_1, box.col_0, box.col_1


@inline
def line_count(box: Window) -> int:
    """A window is gone through a *line* at a time: one row of one level."""
    return (box[1] - box[0]) * (box[3] - box[2])


@inline
def line_of(grid: Grid, box: Window, line: int) -> range:
    level = quotient(line, box[3] - box[2])
    first = cell_at(grid, box[0] + level, box[2] + line - level * (box[3] - box[2]), 0)
    return range(first + box[4], first + box[5])
