"""The loop for maps whose prices are small multiples of one unit, and whose steps are all equally long.

A step pays for the cell that it enters, so the first neighbour to be settled offers the best way in: a cell's first
touch is final, and nothing needs comparing.
"""

from ..compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ..compiler.jit import helper, inline
from ..compiler.lanes import prefetch_byte, prefetch_float, zero_neighbours
from .crowd import is_blocked, may_end
from .directions import DOWN, UP, steps_to_level
from .grid import Grid, side_at
from .work import BACKWARD, DETAILED, FULL_FOUND, Ask, Work

BUCKETS = 256  # one more than the dearest price, in units
_CELLS_IN_CACHE = 1 << 17


@inline
def _file(work: Work, entry: int, time: int) -> None:
    work.parent[entry] = work.buckets[time & (BUCKETS - 1)]  # here `parent` chains the entries of a bucket
    work.buckets[time & (BUCKETS - 1)] = entry


@inline
def _record(work: Work, cell: int, cost: float, listed: bool) -> None:
    if listed:
        work.found_cell[work.found_size], work.found_cost[work.found_size] = cell, cost
        work.found_size += 1
    else:
        work.weight[cell] = cost


@inline
def _load_ahead(grid: Grid, work: Work, entry: int, count: int) -> int:
    """Start loading the surroundings of a bucket's next entries, and return the one after them."""
    while entry >= 0 and count:
        cell = work.touched[entry]
        prefetch_byte(grid.entries if BACKWARD else grid.exits, cell)
        for row in range(3):
            prefetch_byte(work.seen, cell + row * grid.cols + 1)
        entry, count = work.parent[entry], count - 1
    return entry


@inline
def _touch(grid: Grid, work: Work, ask: Ask, cell: int, count: int, listed: bool) -> int:
    """Write a cell after the `count` that are touched, and return their number with it if it is new."""
    work.touched[count] = cell
    count += 1 - work.seen[cell + grid.cols + 1]
    work.seen[cell + grid.cols + 1] = 1
    if not listed and grid.cells > _CELLS_IN_CACHE:
        prefetch_float(work.weight, cell)
        prefetch_byte(ask.units, cell)
    return count


@helper
def _touch_other_levels(grid: Grid, work: Work, ask: Ask, cell: int, count: int, listed: bool) -> int:
    steps = grid.entries_3d[cell] if BACKWARD else grid.exits_3d[cell]
    for vertical in range(UP, DOWN + 1):
        middle = cell + grid.offset[vertical]
        if 0 <= middle < grid.cells:
            seen = ~zero_neighbours(work.seen, middle + grid.cols + 1, grid.cols) & 0xFF
            steps &= ~(steps_to_level(seen, vertical) | work.seen[middle + grid.cols + 1] << vertical)
    while steps:
        count = _touch(grid, work, ask, cell + grid.offset[lowest_bit(steps)], count, listed)
        steps &= steps - 1
    return count


@inline
def pour(grid: Grid, work: Work, ask: Ask, cell: int, listed: bool) -> None:
    """Add a source, at no cost."""
    if not work.seen[cell + grid.cols + 1]:
        work.seen[cell + grid.cols + 1] = 1
        work.touched[work.touched_count] = cell
        _file(work, work.touched_count, ask.units[cell] if BACKWARD else 0)
        work.touched_count += 1
        _record(work, cell, 0.0, listed)


@inline
def flood(grid: Grid, work: Work, ask: Ask, budget: float, listed: bool) -> int:
    """Spread from the sources. Costs go to `work.weight` or, if `listed`, the places to end go to the found cells."""
    touched, taken, seen, margin = work.touched, work.taken, work.seen, grid.cols + 1
    limit = int(min(budget / ask.unit, 2.0**62))
    count = waiting = work.touched_count
    time = status = 0
    work.pruned = False
    while waiting:
        entry = work.buckets[time & (BUCKETS - 1)]
        work.buckets[time & (BUCKETS - 1)] = -1
        first, scout = count, entry
        # First gather the untouched neighbours. The steps of eight cells share a word, as in `search`, and there is
        # no branch on whether a neighbour is new: each is written, and kept only if it is.
        while entry >= 0:
            steps = lane = 0
            if not listed and grid.cells > _CELLS_IN_CACHE:
                scout = _load_ahead(grid, work, scout, 24 if scout == entry else 8)
            while entry >= 0 and lane < 8:
                cell = taken[lane] = touched[entry]
                entry = work.parent[entry]
                mask = grid.entries[cell] if BACKWARD else grid.exits[cell]
                steps |= shift_up(mask & zero_neighbours(seen, cell + margin, grid.cols), 8 * lane)
                lane += 1
            waiting -= lane
            while steps:
                bit = lowest_bit(steps)
                steps = without_lowest_bit(steps)
                count = _touch(grid, work, ask, taken[bit >> 3] + grid.offset[bit & 7], count, listed)
            if grid.levels > 1:
                for number in range(lane):
                    count = _touch_other_levels(grid, work, ask, taken[number], count, listed)
        if listed and work.found_size + count - first > len(work.found_cell):
            status, limit = FULL_FOUND, -1  # let the buckets drain
        for entry in range(first, count):
            cell = touched[entry]
            due = time + ask.units[cell]
            units = time if BACKWARD else due
            if units > limit:
                work.pruned = True
                continue
            if DETAILED and (grid.size > 1 or ask.crowd.occupied[cell]):
                if is_blocked(grid, work, ask, cell, side_at(grid, cell)):
                    continue
                if not listed or may_end(grid, work, ask, cell):
                    _record(work, cell, units * ask.unit, listed)
            else:
                _record(work, cell, units * ask.unit, listed)
            if due < (limit + 1 if BACKWARD else limit):
                _file(work, entry, due)
                waiting += 1
            else:
                work.pruned = True
        time += 1
    if 64 * count > grid.cells:  # wiping the plane in order is faster than visiting that many cells
        for place in range(len(seen)):
            seen[place] = 0
    else:
        for entry in range(count):
            seen[touched[entry] + margin] = 0
    work.touched_count = count
    return status
