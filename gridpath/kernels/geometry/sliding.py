"""A disc that slides across a level. Lengths here are on the page, where neighbours' centres are 1 apart."""

import math

from ...compiler.jit import helper, inline
from ..grid import Grid
from .bodies import has_corner
from .hexagons import point_of

Spot = tuple[float, float]
_ROW_PITCH = math.sqrt(3) / 2  # between rows of hexagons
_HALF_A_HEXAGON_SIDE = 0.5 / math.sqrt(3)


@inline
def centre_of(grid: Grid, row: int, col: int) -> Spot:
    y, x = point_of(grid, row, col)
    if not grid.is_hexagonal:
        return float(y), float(x)
    return (y * _ROW_PITCH, x / 2) if grid.halves_cols else (y / 2, x * _ROW_PITCH)


@inline
def margin_for(radius: float) -> int:
    """Return how many rows or columns from a line a cell may lie, if the disc on that line touches it."""
    return int(radius / _ROW_PITCH) + 2


@inline
def _side(a: Spot, b: Spot, spot: Spot) -> float:
    return (b[0] - a[0]) * (spot[1] - a[1]) - (b[1] - a[1]) * (spot[0] - a[0])


@helper
def _distance(a: Spot, b: Spot, spot: Spot) -> float:
    """From a spot to a segment."""
    down, across = b[0] - a[0], b[1] - a[1]
    along, length = (spot[0] - a[0]) * down + (spot[1] - a[1]) * across, down * down + across * across
    share = min(along / length, 1.0) if along > 0 else 0.0
    down, across = spot[0] - a[0] - share * down, spot[1] - a[1] - share * across
    return math.sqrt(down * down + across * across)


@helper
def touches_border(grid: Grid, start: Spot, end: Spot, radius: float, row: int, col: int, direction: int) -> bool:
    """Return whether the disc touches the side, or the corner, that a cell shares with a neighbour."""
    own, other = centre_of(grid, row, col), centre_of(grid, row + grid.d_row[direction], col + grid.d_col[direction])
    half = _HALF_A_HEXAGON_SIDE if grid.is_hexagonal else 0.0 if has_corner(grid, direction) else 0.5
    y, x = (own[0] + other[0]) / 2, (own[1] + other[1]) / 2
    down, across = half * (other[1] - own[1]), half * (own[0] - other[0])
    a, b = (y + down, x + across), (y - down, x - across)
    if _side(start, end, a) * _side(start, end, b) < 0 and _side(a, b, start) * _side(a, b, end) < 0:
        return True
    nearest = min(_distance(start, end, a), _distance(start, end, b))
    return min(nearest, min(_distance(a, b, start), _distance(a, b, end))) < radius
