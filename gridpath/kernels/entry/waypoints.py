"""Straightening a route for a sprite that moves at any angle."""

from ...compiler.bits import lowest_bit
from ...compiler.bundle import Bundle, Bytes, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ..ask import Ask
from ..geometry.bodies import danger_at, is_shut
from ..geometry.cells import cell_at, coordinates, on_map
from ..geometry.directions import LEVEL_STEPS
from ..geometry.hexagons import steps_at
from ..geometry.sliding import centre_of, margin_for, touches_border
from ..grid import DC_MASK, DC_SHIFT, FITS, INF, Grid, flags_at, note_at
from ..rules.crowd import FOES, occupants
from ..status import MOST_EFFORT, TOO_MUCH_EFFORT
from ..work import Work

Hardship = tuple[float, float, int]  # a position's price, danger and DC
_HAIR = 1e-9  # a disc may brush what is just its radius away, but a point may not slip between two corners


@bundle
class Stretches(Bundle):
    cells: Int32s
    is_kept: Bytes  # for each: whether it is a waypoint. Those that must be are set beforehand, the last among them
    radius: float


@inline
def _hardship(grid: Grid, position: int) -> Hardship:
    return grid.price[position], danger_at(grid, position, grid.size), (note_at(grid, position) >> DC_SHIFT) & DC_MASK


@helper
def _is_barred(grid: Grid, work: Work, ask: Ask, position: int, worst: Hardship) -> bool:
    price, danger, dc = _hardship(grid, position)
    if price == INF or price > worst[0] or danger > worst[1] or dc > worst[2] or not flags_at(grid, position) & FITS:
        return True
    return occupants(grid, work, ask, (position, grid.size)) & FOES != 0


@helper
def _may_slide(grid: Grid, work: Work, ask: Ask, stretches: Stretches, first: int, last: int) -> bool:
    """Return whether the disc touches no thin wall, no edge of the map and no border of a barred cell."""
    worst, origin = (0.0, 0.0, 0), stretches.cells[first]
    for number in range(first + 1, last + 1):
        price, danger, dc = _hardship(grid, stretches.cells[number])
        worst = (max(worst[0], price), max(worst[1], danger), max(worst[2], dc))
    (level, top, left), (_, bottom, right) = coordinates(grid, origin), coordinates(grid, stretches.cells[last])
    start, end = centre_of(grid, top, left), centre_of(grid, bottom, right)
    radius, margin = max(stretches.radius - _HAIR, _HAIR), margin_for(stretches.radius)
    slope = (right - left) / (bottom - top) if bottom != top else 0.0
    for row in range(max(min(top, bottom) - margin, 0), min(max(top, bottom) + margin + 1, grid.rows)):
        low, high = min(left, right), max(left, right)
        if bottom != top:
            middle, spread = left + slope * (row - top), abs(slope) * margin
            low, high = max(low, int(middle - spread)), min(high, int(middle + spread) + 1)
        for col in range(max(low - margin, 0), min(high + margin + 1, grid.cols)):
            cell, sides = cell_at(grid, level, row, col), steps_at(grid, row, col) & LEVEL_STEPS
            is_barred = cell != origin and _is_barred(grid, work, ask, cell, worst)
            work.meter.effort += 8
            while sides:
                side = lowest_bit(sides)
                sides &= sides - 1
                is_edge = not on_map(grid, level, row + grid.d_row[side], col + grid.d_col[side])
                if is_barred or is_edge or (len(grid.walls) and is_shut(grid, cell, grid.size, side)):
                    if touches_border(grid, start, end, radius, row, col, side):
                        return False
    return True


@kernel
def pick_waypoints(grid: Grid, work: Work, ask: Ask, stretches: Stretches) -> int:
    """From each waypoint, try ever farther cells, and then close in on the last that the disc can slide to."""
    here, fixed, work.meter.effort = 0, 0, 0
    while here < len(stretches.cells) - 1:
        while fixed <= here or not stretches.is_kept[fixed]:
            fixed += 1
        good, bad = here + 1, fixed + 1
        while good + 1 < bad:
            tried = min(2 * good - here, fixed) if bad > fixed else (good + bad) >> 1
            if _may_slide(grid, work, ask, stretches, here, tried):
                good = tried
            else:
                bad = tried
            if work.meter.effort > MOST_EFFORT:
                return TOO_MUCH_EFFORT
        here, stretches.is_kept[good] = good, 1
    return 0
