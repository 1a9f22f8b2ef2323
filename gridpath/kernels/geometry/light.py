"""Listing the cells that one may see, in time proportional to those and not to the range."""

from ...compiler.jit import helper, inline
from ..grid import INF, OPAQUE, Grid, flags_at
from ..work import Light, Meter
from .bodies import is_shut
from .cells import coordinates, line_count, line_of, window
from .directions import EAST, NORTH, SOUTH, WEST


@inline
def _cells_to_edge(grid: Grid, cell: int, direction: int) -> int:
    _, row, col = coordinates(grid, cell)
    return (row, grid.rows - 1 - row, col, grid.cols - 1 - col)[direction - NORTH]


@inline
def _through(grid: Grid, cell: int, direction: int, low: float, high: float) -> tuple[float, float]:
    """Return a range of slopes that has passed out of a cell, or one that widens nothing if none does."""
    return (low, high) if low <= high and not is_shut(grid, cell, 1, direction) else (INF, -INF)


@helper
def _light_octant(grid: Grid, meter: Meter, light: Light, origin: int, reach: int, ahead: int, aside: int) -> None:
    """Go out rank by rank. Each cell keeps one range of slopes that holds all the rays that get into it."""
    low, high, lines = light.low, light.high, min(reach + 1, _cells_to_edge(grid, origin, aside))
    first = last = 0  # the lines of the rank before that let light on
    for rank in range(min(reach, _cells_to_edge(grid, origin, ahead)) + 1):
        now, before = rank & 1, 1 - (rank & 1)
        line, begin, end = first, first, last
        first, last = lines + 1, -1
        while line <= min(lines, rank + 1) and (line <= end or last == line - 1):
            cell = origin + rank * grid.offset[ahead] + line * grid.offset[aside]
            corner = (2 * line - 1) / (2 * rank - 1) if rank else INF  # the slope to its corner nearest the origin
            least, most = (0.0, 1.0) if cell == origin else (INF, -INF)
            if rank and line <= end:
                place = 2 * line + before
                top = min(high[place], (2 * line + 1) / (2 * rank - 1))
                least, most = _through(grid, cell - grid.offset[ahead], ahead, max(low[place], corner), top)
            if line > begin:
                place = 2 * line - 2 + now
                bottom = max(low[place], (2 * line - 1) / (2 * rank + 1))
                bottom, top = _through(grid, cell - grid.offset[aside], aside, bottom, min(high[place], corner))
                least, most = min(least, bottom), max(most, top)
            if rank and least <= line / rank <= most:
                light.cells[light.count] = cell
                light.count += 1
            if cell != origin and flags_at(grid, cell) & OPAQUE:
                least, most = INF, -INF
            low[2 * line + now], high[2 * line + now] = least, most
            if least <= most:
                first, last = min(first, line), line
            line += 1
        meter.effort += 4 * (line - begin)
        if last < 0:
            return


@helper
def list_surroundings(grid: Grid, meter: Meter, light: Light, origin: int, reach: int, needs_sight: bool) -> None:
    """List the cells at most `reach` from one along each axis. With `needs_sight`, most unseen ones are left out.

    Some come twice, and the origin may be among them.
    """
    light.count = 0
    if needs_sight and grid.levels == 1:
        for vertical in range(NORTH, SOUTH + 1):
            for horizontal in range(WEST, EAST + 1):
                _light_octant(grid, meter, light, origin, reach, vertical, horizontal)
                _light_octant(grid, meter, light, origin, reach, horizontal, vertical)
    else:
        box = window(grid, origin, reach, reach, reach)
        for line in range(line_count(box)):
            for cell in line_of(grid, box, line):
                light.cells[light.count] = cell
                light.count += 1
        meter.effort += light.count
