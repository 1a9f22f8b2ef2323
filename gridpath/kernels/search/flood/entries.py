"""The buckets, and what is written when a cell is touched or recorded."""

import numpy as np

from ....compiler.jit import inline
from ....compiler.lanes import LINE_LANES, prefetch
from ...ask import Ask
from ...geometry.states import cell_in
from ...grid import Grid
from ...switches import HOPPING, LARGE
from ...work import Flood, Work
from ..best_first import LANES

BUCKETS = 256  # one more than the dearest price, in units
LEAPS, TELEPORTS = BUCKETS, 2 * BUCKETS  # where the buckets of each start, after those of arrivals


def most_entries(states: int) -> int:
    """With HOPPING a state may have several. A flood that needs more gives up."""
    return max(min(4 * states + 4096, 2**31 - 1), states + 1)


def new_flood(levels: int, cols: int, states: int) -> Flood:
    return Flood(
        seen=np.zeros(states * (3 if levels > 1 else 1) + 3 * cols + 4, np.uint8),
        settled=np.zeros(states + LINE_LANES, np.uint8),
        buckets=np.full(TELEPORTS + BUCKETS, -1, np.int32),
        older=np.empty(most_entries(states), np.int32),
        reserve=np.empty(most_entries(states), np.uint8),
        gathering=np.empty(LANES, np.int32),
    )


@inline
def bucket_at(time: int) -> int:
    return time & (BUCKETS - 1)


@inline
def file_entry(flood: Flood, entry: int, bucket: int) -> None:
    flood.older[entry], flood.buckets[bucket] = flood.buckets[bucket], entry
    flood.waiting += 1


@inline
def take_bucket(flood: Flood, bucket: int) -> int:
    entry, flood.buckets[bucket] = flood.buckets[bucket], -1
    return entry


@inline
def reserve_of(flood: Flood, entry: int) -> int:
    return flood.reserve[entry] if HOPPING else 1


@inline
def in_seen(grid: Grid, place: int) -> int:
    return place + grid.cols + 1


@inline
def units_of(grid: Grid, ask: Ask, state: int) -> int:
    """The corners after the first share the second half of the plane."""
    if LARGE:
        state -= grid.cells * (int(state >= 2 * grid.cells) + int(state >= 3 * grid.cells))
    return ask.units.plane[state]


@inline
def record(grid: Grid, work: Work, cell: int, cost: float, listed: bool) -> None:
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
def touch(grid: Grid, work: Work, ask: Ask, cell: int, reserve: int, count: int, is_wide: bool) -> int:
    """Write a cell after the `count` entries, and return their number with it if it is new."""
    flood, seen = work.flood, work.flood.seen[in_seen(grid, cell)]
    work.states.touched[count] = cell
    if is_wide:
        prefetch(work.states.weight, cell)
        prefetch(ask.units.plane, cell)
    if HOPPING:
        flood.reserve[count], flood.seen[in_seen(grid, cell)] = reserve, max(seen, reserve)
        return count + (seen < reserve)
    flood.seen[in_seen(grid, cell)] = 1
    return count + 1 - seen


@inline
def wipe_marks(grid: Grid, work: Work) -> None:
    flood, states = work.flood, work.states
    if not HOPPING and 64 * states.count > len(states.weight):  # faster than visiting that many cells
        for place in range(in_seen(grid, len(states.weight))):
            flood.seen[place] = 0
        return
    for entry in range(states.count):
        cell = states.touched[entry]
        flood.seen[in_seen(grid, cell)] = 0
        if HOPPING:
            flood.settled[cell] = 0
            if grid.levels > 1:
                flood.seen[in_seen(grid, cell + grid.cells)] = flood.seen[in_seen(grid, cell + 2 * grid.cells)] = 0
