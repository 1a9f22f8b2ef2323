"""The wedges around a cell: eight on squares and six on hexagons.

A sector holds the points `rank` × ahead + `line` × aside, for each line from 0 to the rank. The ray to a point has the
*slope* line ÷ rank.
"""

from ...compiler.jit import helper, inline
from ..grid import Grid
from .cells import direction_towards
from .hexagons import HEXAGON_SIDES, Point

SECTOR_FIELDS = 4
SIXTHS = 6  # the unit of `far_corner`


@inline
def sector_count(grid: Grid) -> int:
    return len(grid.sectors) // SECTOR_FIELDS


@inline
def ahead_of(grid: Grid, sector: int) -> Point:
    return grid.sectors[SECTOR_FIELDS * sector], grid.sectors[SECTOR_FIELDS * sector + 1]


@inline
def aside_of(grid: Grid, sector: int) -> Point:
    return grid.sectors[SECTOR_FIELDS * sector + 2], grid.sectors[SECTOR_FIELDS * sector + 3]


@inline
def far_corner(grid: Grid, number: int) -> tuple[int, int]:
    """Return a corner of a cell, in ranks and lines from its centre.

    From corner 0 to 1 runs the side ahead, from 2 to 3 the side aside, and from 1 to 2 whatever lies between those.
    """
    return grid.far_corners[2 * number], grid.far_corners[2 * number + 1]


@inline
def heading(grid: Grid, number: int) -> Point:
    """Return the gaps to one of a hexagon's neighbours, counting round it."""
    return ahead_of(grid, (number + HEXAGON_SIDES) % HEXAGON_SIDES)


@inline
def direction_along(grid: Grid, y: int, x: int, gap: Point) -> int:
    """Return the direction from a point across the gaps to a neighbour's."""
    d_row = ((y + gap[0]) >> grid.halves_rows) - (y >> grid.halves_rows)
    return direction_towards(grid, 0, d_row, ((x + gap[1]) >> grid.halves_cols) - (x >> grid.halves_cols))


@helper
def hexagon_sector(grid: Grid, down: int, across: int) -> tuple[int, int, int]:
    """Return the sector, rank and line of the gaps between two points."""
    sector = rank = line = -1
    while not 0 <= line <= rank:
        sector += 1
        ahead, aside = ahead_of(grid, sector), aside_of(grid, sector)
        area = ahead[0] * aside[1] - ahead[1] * aside[0]
        rank, line = (down * aside[1] - across * aside[0]) // area, (across * ahead[0] - down * ahead[1]) // area
    return sector, rank, line
