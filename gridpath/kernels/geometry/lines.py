"""Lines of cells."""

from ...compiler.bundle import Int32s
from ...compiler.jit import helper, inline
from ..grid import Grid
from ..switches import BARE
from .cells import coordinates, direction_towards, point_gaps, sign
from .hexagons import cell_at_point, point_of
from .sectors import direction_along, heading, hexagon_sector

Gaps = tuple[int, int, int]


@inline
def line_between(grid: Grid, a: int, b: int) -> Gaps:
    """Return what `line_steps` and `line_step` go by: three signed gaps or, on hexagons, a sector, rank and line."""
    levels, down, across = point_gaps(grid, a, b)
    return hexagon_sector(grid, down, across) if not BARE and grid.is_hexagonal else (levels, down, across)


@helper
def _hexagon_step(grid: Grid, cell: int, sector: int, excess: int) -> tuple[int, int]:
    """Return the direction, and 1 if it veers aside. Midway between two hexagons, one of them may be off the map."""
    _, row, col = coordinates(grid, cell)
    (y, x), ahead = point_of(grid, row, col), heading(grid, sector)
    veers = int(excess > 0 or (excess == 0 and cell_at_point(grid, y + ahead[0], x + ahead[1]) < 0))
    return direction_along(grid, y, x, heading(grid, sector + veers)), veers


@inline
def line_steps(grid: Grid, gap: Gaps) -> int:
    """Return how many steps a straight line has."""
    if grid.has_diagonals:
        return max(abs(gap[0]), max(abs(gap[1]), abs(gap[2])))
    return gap[1] if not BARE and grid.is_hexagonal else abs(gap[0]) + abs(gap[1]) + abs(gap[2])


@inline
def line_step(grid: Grid, cell: int, gap: Gaps, steps: int, lag: Gaps) -> tuple[int, Gaps]:
    """Return the direction of a line's next step, and the new `lag`: how far each axis is behind, times `steps`."""
    level_lag, row_lag, col_lag = lag[0] + abs(gap[0]), lag[1] + abs(gap[1]), lag[2] + abs(gap[2])
    if grid.has_diagonals:
        on_level, on_row, on_col = int(2 * level_lag > steps), int(2 * row_lag > steps), int(2 * col_lag > steps)
    elif not BARE and grid.is_hexagonal:
        direction, veers = _hexagon_step(grid, cell, gap[0], 2 * col_lag - steps)
        return direction, (0, 0, col_lag - veers * steps)
    else:
        on_col = int((col_lag >= row_lag) & (col_lag >= level_lag))
        on_row = (1 - on_col) & (row_lag >= level_lag)
        on_level = 1 - on_col - on_row
    direction = direction_towards(grid, on_level * sign(gap[0]), on_row * sign(gap[1]), on_col * sign(gap[2]))
    return direction, (level_lag - on_level * steps, row_lag - on_row * steps, col_lag - on_col * steps)


@inline
def lay_cells(grid: Grid, start: int, gap: Gaps, cells: Int32s) -> None:
    """Write the cells of a straight line, both ends included."""
    steps, lag, cells[0] = line_steps(grid, gap), (0, 0, 0), start
    for step in range(steps):
        direction, lag = line_step(grid, cells[step], gap, steps, lag)
        cells[step + 1] = cells[step] + grid.offset[direction]


@inline
def first_leg(grid: Grid, rows: int, cols: int) -> tuple[int, int]:
    """Return the direction and the steps of the first of two legs across two gaps: the diagonal or, with none, down."""
    if grid.has_diagonals:
        return direction_towards(grid, 0, sign(rows), sign(cols)), min(abs(rows), abs(cols))
    return direction_towards(grid, 0, sign(rows), 0), abs(rows)


@inline
def last_leg(grid: Grid, rows: int, cols: int) -> tuple[int, int]:
    """The same for the second leg. If that has no steps, the direction is the first's."""
    if grid.has_diagonals:
        d_row, d_col = sign(rows) * (abs(rows) >= abs(cols)), sign(cols) * (abs(cols) >= abs(rows))
        return direction_towards(grid, 0, d_row, d_col), abs(abs(rows) - abs(cols))
    return direction_towards(grid, 0, sign(rows) * (cols == 0), sign(cols)), abs(cols)
