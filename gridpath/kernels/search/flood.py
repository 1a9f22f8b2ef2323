"""The loop for maps whose prices are small multiples of one unit, and whose steps are all equally long.

A step pays for the cell that it enters, so the first neighbour to be settled offers the best way in: a cell's first
touch is final, and nothing needs comparing.

With LARGE, what is called a cell here is a state, and a squeeze pays in the same way.
"""

from ...compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ...compiler.jit import helper, inline
from ...compiler.lanes import prefetch, zero_neighbours
from ..ask import Ask
from ..geometry.directions import DOWN, LEVEL_STEPS, UP, steps_to_level
from ..geometry.states import CORNERS, body_of, cell_in, corner_offset, split
from ..grid import Grid
from ..rules.crowd import is_blocked, may_end
from ..rules.squeezing import squeezes_of
from ..status import FULL_FOUND, PAUSED
from ..switches import LARGE
from ..work import Flood, Work
from .best_first import LANES
from .trips import SLICE

BUCKETS = 256  # one more than the dearest price, in units
_CELLS_IN_CACHE = 1 << 17
_CELLS_A_SLICE = SLICE // 4


@inline
def _file(flood: Flood, entry: int, time: int) -> None:
    flood.older[entry] = flood.buckets[time & (BUCKETS - 1)]
    flood.buckets[time & (BUCKETS - 1)] = entry


@inline
def _units_of(grid: Grid, ask: Ask, state: int) -> int:
    """The corners after the first share the second half of the plane."""
    if LARGE:
        state -= grid.cells * (int(state >= 2 * grid.cells) + int(state >= 3 * grid.cells))
    return ask.units.plane[state]


@inline
def _record(grid: Grid, work: Work, cell: int, cost: float, listed: bool) -> None:
    if listed:
        found = work.found
        if LARGE:  # the stances at one cell have one price, so the first to be touched is the best
            cell = cell_in(grid, cell)
            if found.is_listed[cell]:
                return
            found.is_listed[cell] = 1
        found.cell[found.count], found.value[found.count] = cell, cost
        found.count += 1
    else:
        work.states.weight[cell] = cost


@inline
def _load_ahead(grid: Grid, work: Work, ask: Ask, entry: int, count: int) -> int:
    """Start loading the surroundings of a bucket's next entries, and return the one after them."""
    while entry >= 0 and count:
        cell = work.states.touched[entry]
        prefetch(grid.entries if ask.backward else grid.exits, cell)
        for row in range(3):
            prefetch(work.flood.seen, cell + row * grid.cols + 1)
        entry, count = work.flood.older[entry], count - 1
    return entry


@inline
def _touch(grid: Grid, work: Work, ask: Ask, cell: int, count: int, is_wide: bool) -> int:
    """Write a cell after the `count` that are touched, and return their number with it if it is new."""
    work.states.touched[count] = cell
    count += 1 - work.flood.seen[cell + grid.cols + 1]
    work.flood.seen[cell + grid.cols + 1] = 1
    if is_wide:
        prefetch(work.states.weight, cell)
        prefetch(ask.units.plane, cell)
    return count


@helper
def _touch_other_levels(grid: Grid, work: Work, ask: Ask, cell: int, count: int, is_wide: bool) -> int:
    seen, steps = work.flood.seen, grid.entries_3d[cell] if ask.backward else grid.exits_3d[cell]
    for vertical in range(UP, DOWN + 1):
        middle = cell + grid.offset[vertical]
        if 0 <= middle < grid.cells:
            ring = ~zero_neighbours(seen, middle + grid.cols + 1, grid.cols) & LEVEL_STEPS
            steps &= ~(steps_to_level(ring, vertical) | seen[middle + grid.cols + 1] << vertical)
    while steps:
        count = _touch(grid, work, ask, cell + grid.offset[lowest_bit(steps)], count, is_wide)
        steps &= steps - 1
    return count


@inline
def _touch_squeezes(grid: Grid, work: Work, ask: Ask, state: int, count: int, is_wide: bool) -> int:
    squeezes = squeezes_of(grid, state, ask.backward)
    if squeezes:
        cell, _, own_corner = split(grid, state)
        block = cell - corner_offset(grid, own_corner)
        for corner in range(CORNERS if block >= 0 else 0):
            middle = block + corner_offset(grid, corner) + corner * grid.cells
            squeezes &= ~(
                (~zero_neighbours(work.flood.seen, middle + grid.cols + 1, grid.cols) & LEVEL_STEPS) << 8 * corner
            )
        while squeezes:
            bit, squeezes = lowest_bit(squeezes), squeezes & (squeezes - 1)
            other = block + grid.offset[bit & 7] + corner_offset(grid, bit >> 3) + (bit >> 3) * grid.cells
            count = _touch(grid, work, ask, other, count, is_wide)
    return count


@inline
def begin_flood(work: Work) -> None:
    work.flood.time = work.flood.waiting = 0
    work.best.has_pruned = False


@inline
def pour(grid: Grid, work: Work, ask: Ask, cell: int, listed: bool) -> None:
    """Add a source, at no cost."""
    flood, states = work.flood, work.states
    if not flood.seen[cell + grid.cols + 1]:
        _file(flood, states.count, _units_of(grid, ask, cell) if ask.backward else 0)
        states.count = _touch(grid, work, ask, cell, states.count, False)
        flood.waiting += 1
        _record(grid, work, cell, 0.0, listed)


@inline
def _gather(grid: Grid, work: Work, ask: Ask, entry: int, count: int, is_wide: bool) -> int:
    """Touch the neighbours of a bucket's cells, and return how many cells are touched then.

    The steps of eight cells share a word, as in `search`, and there is no branch on whether a neighbour is new: each is
    written, and kept only if it is.
    """
    flood, scout, masks = work.flood, entry, grid.entries if ask.backward else grid.exits
    while entry >= 0:
        steps = lane = 0
        if is_wide:
            scout = _load_ahead(grid, work, ask, scout, 3 * LANES if scout == entry else LANES)
        while entry >= 0 and lane < LANES:
            cell = flood.gathering[lane] = work.states.touched[entry]
            entry = flood.older[entry]
            exits = 0 if LARGE and cell >= grid.cells else masks[cell]
            steps |= shift_up(exits & zero_neighbours(flood.seen, cell + grid.cols + 1, grid.cols), 8 * lane)
            lane += 1
        flood.waiting -= lane
        while steps:
            bit = lowest_bit(steps)
            steps = without_lowest_bit(steps)
            count = _touch(grid, work, ask, flood.gathering[bit >> 3] + grid.offset[bit & 7], count, is_wide)
        if LARGE:
            for number in range(lane):
                count = _touch_squeezes(grid, work, ask, flood.gathering[number], count, is_wide)
        elif grid.levels > 1:
            for number in range(lane):
                count = _touch_other_levels(grid, work, ask, flood.gathering[number], count, is_wide)
    return count


@inline
def spread_flood(grid: Grid, work: Work, ask: Ask, listed: bool) -> int:
    """Spread from the sources. Costs go to the states' weights or, if `listed`, with their cells to `work.found`."""
    flood, touched, unit = work.flood, work.states.touched, ask.units.unit
    limit, status = int(min(work.trip.most / unit, 2.0**62)), 0
    count, time, is_wide = work.states.count, flood.time, not listed and grid.cells > _CELLS_IN_CACHE
    backward = not listed and ask.backward
    while flood.waiting:
        if count > work.states.count + _CELLS_A_SLICE and not status:
            work.states.count, flood.time = count, time
            return PAUSED
        first, entry = count, flood.buckets[time & (BUCKETS - 1)]
        flood.buckets[time & (BUCKETS - 1)] = -1
        count = _gather(grid, work, ask, entry, count, is_wide)
        if listed and work.found.count + count - first > len(work.found.cell):
            status, limit = FULL_FOUND, -1  # let the buckets drain
        for entry in range(first, count):
            cell = touched[entry]
            due = time + _units_of(grid, ask, cell)
            units = time if backward else due
            if units > limit:
                work.best.has_pruned = True
                continue
            if not LARGE and not (ask.has_crowd and (ask.crowd.occupied[cell] or ask.has_claims)):
                _record(grid, work, cell, units * unit, listed)
            elif is_blocked(grid, work, ask, body_of(grid, cell) if LARGE else (cell, 1)):
                continue
            elif not listed or may_end(grid, work, ask, cell):
                _record(grid, work, cell, units * unit, listed)
            if due < limit + backward:
                _file(flood, entry, due)
                flood.waiting += 1
            else:
                work.best.has_pruned = True
        time += 1
    if LARGE and listed:  # the cells of earlier areas may be among these, and are clear already
        for number in range(max(work.found.count - count, 0), work.found.count):
            work.found.is_listed[work.found.cell[number]] = 0
    if 64 * count > len(flood.seen):  # wiping the plane in order is faster than visiting that many cells
        for place in range(len(flood.seen)):
            flood.seen[place] = 0
    else:
        for entry in range(count):
            flood.seen[touched[entry] + grid.cols + 1] = 0
    work.states.count = count
    work.meter.expansions = count >> 2
    return status
