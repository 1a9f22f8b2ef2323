"""Finding the neighbours that are new."""

from ....compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ....compiler.jit import helper, inline
from ....compiler.lanes import neighbours_below, prefetch
from ...ask import Ask
from ...geometry.directions import DOWN, LEVEL_STEPS, UP, steps_to_level
from ...geometry.states import CORNERS, corner_offset, split
from ...grid import Grid
from ...rules.squeezing import squeezes_of
from ...switches import HOPPING, LARGE
from ...work import Work
from ..best_first import LANES
from .entries import in_seen, reserve_of, touch


@inline
def _new_around(grid: Grid, work: Work, place: int, reserve: int) -> int:
    return neighbours_below(work.flood.seen, in_seen(grid, place), grid.cols, reserve)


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
def new_slopes(grid: Grid, work: Work, cell: int, steps: int, reserve: int) -> int:
    """Return those of a mask of steps to other levels whose ends no such step, or a level one, has touched."""
    seen = work.flood.seen
    for vertical in range(UP, DOWN + 1):
        middle = cell + grid.offset[vertical]
        if 0 <= middle < grid.cells:
            ring, mark = _new_around(grid, work, middle, reserve), seen[in_seen(grid, middle)]
            if HOPPING:
                middle += grid.price_start[vertical]
                ring, mark = ring & _new_around(grid, work, middle, reserve), max(mark, seen[in_seen(grid, middle)])
            steps &= ~(steps_to_level(~ring & LEVEL_STEPS, vertical) | int(mark >= reserve) << vertical)
    return steps


@helper
def _touch_other_levels(grid: Grid, work: Work, ask: Ask, cell: int, count: int, is_wide: bool) -> int:
    steps = new_slopes(grid, work, cell, grid.entries_3d[cell] if ask.backward else grid.exits_3d[cell], 1)
    while steps:
        count = touch(grid, work, ask, cell + grid.offset[lowest_bit(steps)], 1, count, is_wide)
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
            squeezes &= ~((~_new_around(grid, work, middle, 1) & LEVEL_STEPS) << 8 * corner)
        while squeezes:
            bit, squeezes = lowest_bit(squeezes), squeezes & (squeezes - 1)
            other = block + grid.offset[bit & 7] + corner_offset(grid, bit >> 3) + (bit >> 3) * grid.cells
            count = touch(grid, work, ask, other, 1, count, is_wide)
    return count


@inline
def gather(grid: Grid, work: Work, ask: Ask, entry: int, count: int, is_wide: bool) -> int:
    """Touch the neighbours of a bucket's cells, and return how many entries there are then.

    The steps of eight cells share a word, as in `search`, and there is no branch on whether a neighbour is new: each is
    written, and kept only if it is.
    """
    flood, scout, masks = work.flood, entry, grid.entries if ask.backward else grid.exits
    while entry >= 0:
        steps = reserves = lane = 0
        if is_wide:
            scout = _load_ahead(grid, work, ask, scout, 3 * LANES if scout == entry else LANES)
        while entry >= 0 and lane < LANES:
            cell = flood.gathering[lane] = work.states.touched[entry]
            reserve, entry = reserve_of(flood, entry), flood.older[entry]
            exits = 0 if LARGE and cell >= grid.cells else masks[cell]
            steps |= shift_up(exits & _new_around(grid, work, cell, reserve), 8 * lane)
            reserves |= shift_up(reserve, 8 * lane)
            lane += 1
        flood.waiting -= lane
        while steps:
            bit = lowest_bit(steps)
            steps, reserve = without_lowest_bit(steps), (reserves >> (bit & ~7)) & 255
            count = touch(grid, work, ask, flood.gathering[bit >> 3] + grid.offset[bit & 7], reserve, count, is_wide)
        if LARGE:
            for number in range(lane):
                count = _touch_squeezes(grid, work, ask, flood.gathering[number], count, is_wide)
        elif not HOPPING and grid.levels > 1:
            for number in range(lane):
                count = _touch_other_levels(grid, work, ask, flood.gathering[number], count, is_wide)
    return count
