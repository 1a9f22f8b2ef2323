"""Listing the cells that one sees, by casting shadows: in time proportional to those cells, and not to the range.

A *beam* is a closed range of slopes that is still lit. Each obstacle takes an open range out of it, so what is left of
a beam with any width is in plain sight. Only a ray that is grazed from both sides has to be followed by `sees`.
"""

import math

from ...compiler.jit import helper, inline
from ..grid import OPAQUE, Grid, flags_at
from ..work import Light, Meter
from .cells import coordinates, line_count, line_of, window
from .hexagons import cell_at_point, point_of
from .sectors import SIXTHS, ahead_of, aside_of, direction_along, far_corner, sector_count
from .sight import sees

_HAIR = 1e-15  # relative: a shadow this wide takes out one slope


@inline
def _slope(grid: Grid, rank: int, line: int, corner: int, sign: int) -> float:
    """Return the slope to a far corner of a cell or, with the sign -1, its opposite. Equal ratios round alike."""
    ranks, lines = far_corner(grid, corner)
    return (SIXTHS * line + sign * lines) / (SIXTHS * rank + sign * ranks)


@inline
def _pass_on(light: Light, low: float, high: float) -> None:
    """Keep a beam for the next rank. With no room for it, widen the last, and trust no beam from then on."""
    if low <= high:
        if light.next_beam == light.last_beam:
            light.is_rough = True
        else:
            light.low[light.next_beam] = low
            light.next_beam += 1
        light.high[light.next_beam - 1] = high


@helper
def _shade_by_walls(
    grid: Grid, light: Light, sector: int, place: tuple[int, int, int, int], shut: int, lit: float, high: float
) -> float:
    """Pass on the light from `lit` up that gets by a cell's thin walls, and return where their shadows end."""
    y, x, rank, line = place
    ahead, aside = ahead_of(grid, sector), aside_of(grid, sector)
    for side in range(3 if rank else 2):
        gap = (ahead[0] * (side < 2) + aside[0] * (side > 0), ahead[1] * (side < 2) + aside[1] * (side > 0))
        if (shut >> direction_along(grid, y, x, gap)) & 1:
            first, last = _slope(grid, rank, line, side, 1), _slope(grid, rank, line, side + 1, 1)
            if side == 1 and not grid.is_hexagonal:  # a wall across a diagonal step is a point
                first, last = first * (1 - _HAIR), last * (1 + _HAIR)
            if first != last and max(first, last) > lit:
                _pass_on(light, lit, min(min(first, last), high))
                lit = max(first, last)
    return lit


@helper
def _light_sector(grid: Grid, meter: Meter, light: Light, origin: int, reach: int, sector: int) -> None:
    """Go out rank by rank. The two halves of the planes of beams take turns."""
    _, row, col = coordinates(grid, origin)
    (top, left), ahead, aside = point_of(grid, row, col), ahead_of(grid, sector), aside_of(grid, sector)
    half, count, has_walls = len(light.low) >> 1, light.count, len(grid.walls) > 0
    light.low[0], light.high[0], light.is_rough = 0.0, 1.0, False
    rank, first, last = 0 if has_walls else 1, 0, 1
    while rank <= reach and first < last:
        light.next_beam, light.last_beam, is_rough = half - first, 2 * half - first, light.is_rough
        for beam in range(first, last):
            low, high = light.low[beam], light.high[beam]
            lit, is_thin = low, is_rough or low == high
            for line in range(int(low * rank), min(math.ceil(high * rank), rank) + 1):
                y, x = top + rank * ahead[0] + line * aside[0], left + rank * ahead[1] + line * aside[1]
                cell = cell_at_point(grid, y, x)
                if cell >= 0 and rank and low <= line / rank <= high:
                    # On a diagonal of squares, the cell before this one in its own rank may graze the ray.
                    if not (is_thin or (line == rank and lit >= 1)) or sees(grid, meter, origin, cell):
                        light.cells[count] = cell
                        count += 1
                    elif low == high:
                        lit = math.inf
                if rank and (cell < 0 or flags_at(grid, cell) & OPAQUE):
                    begin = min(_slope(grid, rank, line, 0, 1), _slope(grid, rank, line, 2, -1))
                    _pass_on(light, lit, min(begin, high))
                    lit = max(lit, max(_slope(grid, rank, line, 2, 1), _slope(grid, rank, line, 3, 1)))
                elif has_walls and grid.walls[cell] | grid.doors[cell]:
                    shut = grid.walls[cell] | grid.doors[cell]
                    lit = _shade_by_walls(grid, light, sector, (y, x, rank, line), shut, lit, high)
            _pass_on(light, lit, high)
            meter.effort += 8 + int(4 * (high - low) * rank)
        rank, first, last = rank + 1, half - first, light.next_beam
    light.count = count


@inline
def casts_shadows(grid: Grid) -> bool:
    return grid.levels == 1


@helper
def list_surroundings(grid: Grid, meter: Meter, light: Light, origin: int, reach: int, needs_sight: bool) -> None:
    """List the cells at most `reach` from one along each axis, or on hexagons at least those within so many steps.

    With `needs_sight`, where the grid `casts_shadows`, only those that it sees are listed, and some come twice.
    """
    if needs_sight and casts_shadows(grid):
        light.cells[0], light.count = origin, 1
        for sector in range(sector_count(grid)):
            _light_sector(grid, meter, light, origin, reach, sector)
    else:
        box, count = window(grid, origin, reach, reach, reach), 0
        for line in range(line_count(box)):
            for cell in line_of(grid, box, line):
                light.cells[count] = cell
                count += 1
        light.count = count
        meter.effort += 1 + (count >> 2)
