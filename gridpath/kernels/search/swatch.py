"""The loop for one move's area on a flat map, where all that it could reach is a small square: its *swatch*.

The swatch is copied out as bytes, in whole units, and every cell takes one more step in each round. That is more work
than a queue would do, but 64 cells take it at once, and nothing branches.
"""

import numpy as np

from ...compiler.bits import lowest_bit, quotient, shift_down, without_lowest_bit
from ...compiler.bundle import Bytes
from ...compiler.jit import helper, inline
from ...compiler.strips import STRIP, copy_strip, lanes_below, step_strip
from ..ask import Ask
from ..grid import TIE, Grid
from ..rules.budget import just_above
from ..rules.crowd import is_blocked, may_be_blocked, may_end
from ..status import FULL_FOUND, NEEDS_SEARCH
from ..work import Swatch, Work
from .chunks.planes import units_from

MOST_RADIUS, MOST_UNITS = (STRIP - 1) // 2, 254
_MARGIN = 2 * STRIP  # before its first cell and after its last, for what strips read and write beyond them


def new_swatch() -> Swatch:
    room = STRIP * STRIP + 2 * _MARGIN
    block = np.zeros(5 * room + STRIP, np.uint8)
    masks, prices, occupied, values, spare = block[-block.ctypes.data % STRIP :][: 5 * room].reshape(5, room)
    return Swatch(masks=masks, prices=prices, occupied=occupied, values=values, spare=spare)


@helper
def _copy_rows(grid: Grid, swatch: Swatch, source: Bytes, target: Bytes) -> None:
    """Past the map's sides lie cells of other rows, to which no step leads. Past its ends there is nothing."""
    for row in range(swatch.width):
        first, to = swatch.corner + row * grid.cols, _MARGIN + row * swatch.width
        if 0 <= first <= grid.cells - STRIP:
            copy_strip(source, first, target, to)
        else:
            for col in range(swatch.width):
                target[to + col] = source[first + col] if 0 <= first + col < grid.cells else 0


@inline
def _heed_creatures(grid: Grid, work: Work, ask: Ask, is_ending: bool, beyond: int) -> None:
    """Close the cells that cannot be passed or, once the values are known, take away those where no move may end."""
    swatch = work.swatch
    size = swatch.width * swatch.width
    for first in range(0, size, STRIP):
        occupied = ~lanes_below(swatch.occupied, _MARGIN + first, 1) & shift_down(-1, max(first + STRIP - size, 0))
        while occupied:
            place, occupied = first + lowest_bit(occupied), without_lowest_bit(occupied)
            cell = swatch.corner + place + quotient(place, swatch.width) * (grid.cols - swatch.width)
            if not is_ending:
                swatch.prices[_MARGIN + place] *= not is_blocked(grid, work, ask, (cell, 1))
            elif swatch.values[_MARGIN + place] < beyond and not may_end(grid, work, ask, cell):
                swatch.values[_MARGIN + place] = beyond


@inline
def _take_steps(swatch: Swatch, centre: int, beyond: int) -> int:
    """Leave the values, of which none is above `beyond`, and return how many strips that took."""
    width, before, after, end, strips = swatch.width, swatch.values, swatch.spare, 2 * centre + 1 - _MARGIN, 0
    for plane in (before, after):
        for place in range(end + _MARGIN):
            plane[place] = beyond
    for place in range(end, end + STRIP):
        swatch.prices[place] = 0
    before[centre], low, high = 0, centre, centre  # all that has a value lies between those
    for _ in range(width // 2):
        has_fallen = 0
        for first in range(max(low - width - 1, _MARGIN) & -STRIP, min(high + width + 2, end), STRIP):
            fallen = step_strip(before, after, first, width, swatch.masks, swatch.prices)
            low, high = min(low, first) if fallen else low, max(high, first + STRIP - 1) if fallen else high
            has_fallen, strips = has_fallen | fallen, strips + 1
        before, after = after, before
        if not has_fallen:
            return strips
    for first in range(low & -STRIP, high + 1 if width & 2 else 0, STRIP):  # after an odd number of rounds
        copy_strip(before, first, after, first)
    return strips


@inline
def _list_cells(grid: Grid, work: Work, unit: float, beyond: int) -> None:
    swatch, found = work.swatch, work.found
    count, values, cells, costs = found.count, swatch.values, found.cell, found.value
    for row in range(swatch.width):
        first, corner = _MARGIN + row * swatch.width, swatch.corner + row * grid.cols
        cols = lanes_below(values, first, beyond) & shift_down(-1, STRIP - swatch.width)
        while cols:
            col, cols = lowest_bit(cols), without_lowest_bit(cols)
            cells[count], costs[count] = corner + col, values[first + col] * unit
            count += 1
    found.count = count


@inline
def list_swatch(grid: Grid, work: Work, ask: Ask) -> int:
    """List where the trip's move may end, the start first. Return 0 or a failure."""
    swatch, found, start, units = work.swatch, work.found, work.trip.start, ask.units
    beyond = units_from(units.unit, just_above(work.trip.most))
    # A step from the swatch's side comes round to the other, but is past the budget.
    radius = quotient(beyond - 1, int(min(max(grid.cheapest / units.unit * (1 + TIE), 1), beyond)))
    if radius > MOST_RADIUS or beyond > MOST_UNITS + 1 or not units.plane[start]:
        return NEEDS_SEARCH
    swatch.width, swatch.corner = 2 * radius + 1, start - radius * (grid.cols + 1)
    if found.count + swatch.width * swatch.width > len(found.cell):
        return FULL_FOUND
    _copy_rows(grid, swatch, grid.entries, swatch.masks)
    _copy_rows(grid, swatch, units.plane, swatch.prices)
    centre = _MARGIN + radius * (swatch.width + 1)
    if ask.has_crowd:
        _copy_rows(grid, swatch, ask.crowd.occupied, swatch.occupied)
        swatch.occupied[centre] = 0
    if may_be_blocked(ask):
        _heed_creatures(grid, work, ask, False, beyond)
    work.meter.effort += STRIP + _take_steps(swatch, centre, beyond)
    if ask.has_crowd:
        _heed_creatures(grid, work, ask, True, beyond)
    found.cell[found.count], found.value[found.count], swatch.values[centre] = start, 0.0, beyond
    found.count += 1
    _list_cells(grid, work, units.unit, beyond)
    return 0
