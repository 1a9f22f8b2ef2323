"""Searches with no goal: the cost of every cell, and the areas around many starts."""

from ..compiler.jit import inline, kernel
from .crowd import lift, may_end, start_slot
from .exploring import explore, just_above, may_seed, with_tolerance
from .flood import flood, pour
from .grid import INF, Grid, cell_in
from .labels import end_labels
from .search import clean
from .work import (
    DETAILED,
    FLOODING,
    FULL_FOUND,
    GENERAL,
    LABELLED,
    WRONG_CREATURE,
    Ask,
    Work,
)

_CELLS_A_CALL = 1 << 22  # a batch returns to Python about this often, so that Ctrl-C is heard


@kernel
def sweep(grid: Grid, work: Work, ask: Ask, limit: float) -> int:
    """Leave in `work.weight` the least weight of each state from or to `ask.starts`. A failure leaves it clean."""
    work.start, work.budget = -1, INF
    if FLOODING:
        work.touched_count = 0
        for number in range(len(ask.starts)):
            if may_seed(grid, work, ask, ask.starts[number]):
                pour(grid, work, ask, ask.starts[number], False)
        return flood(grid, work, ask, with_tolerance(limit), False)
    status = explore(grid, work, ask, just_above(with_tolerance(limit)))
    if LABELLED:
        end_labels(work)
    if status:
        clean(work)
    return status


@inline
def _rank(work: Work, state: int) -> tuple[int, float]:
    if work.weight[state] == INF:
        return 1 << 31, INF
    return (work.labels.moves[work.parent[state]] if LABELLED else 1), work.weight[state]


@inline
def _list_endings(grid: Grid, work: Work, ask: Ask) -> int:
    if work.found_size + work.touched_count > len(work.found_cell):
        return FULL_FOUND
    for number in range(work.touched_count):
        state = position = work.touched[number]
        if GENERAL:
            position = cell_in(grid, state)
            if grid.alternating:  # of a position's two states, list the better, or on a tie the one that was the start
                own, twin = _rank(work, state), _rank(work, position + grid.cells if state == position else position)
                if twin < own or (twin == own and int(state != position) != ask.odd):
                    continue
            if ask.has_crowd and not may_end(grid, work, ask, position):
                continue
        if LABELLED:
            work.found_moves[work.found_size] = _rank(work, state)[0]
        work.found_cell[work.found_size], work.found_cost[work.found_size] = position, work.weight[state]
        work.found_size += 1
    return 0


@inline
def _find_area(grid: Grid, work: Work, ask: Ask) -> int:
    if FLOODING:
        if work.found_size == len(work.found_cell):
            return FULL_FOUND
        work.touched_count = 0
        pour(grid, work, ask, work.start, True)
        return flood(grid, work, ask, work.budget, True)
    status = explore(grid, work, ask, INF if LABELLED else just_above(work.budget))
    if not status:
        status = _list_endings(grid, work, ask)
    if LABELLED:
        end_labels(work)
    clean(work)
    return status


@kernel
def find_areas(grid: Grid, work: Work, ask: Ask, first: int, last: int) -> int:
    """List the area of each of `ask.starts`, its start first, and return the number of the next to do.

    Each one's size goes to `ask.tallies`. It stops early at a failure, which is then in `work.fault`.
    """
    work.found_size = work.fault = touched = 0
    for number in range(first, last):
        work.start = ask.starts[number]
        work.budget = with_tolerance(ask.amounts[min(number, len(ask.amounts) - 1)])
        before = work.found_size
        slot = start_slot(ask, number) if DETAILED else -1
        if slot == WRONG_CREATURE:
            status = slot
        else:
            if DETAILED:
                lift(grid, work, ask, slot, 1)
            status = _find_area(grid, work, ask)
            if DETAILED:
                lift(grid, work, ask, slot, -1)
        if status:
            work.found_size, work.fault = before, status
            return number
        ask.tallies[number] = work.found_size - before
        touched += work.labels.count if LABELLED else work.touched_count
        if touched > _CELLS_A_CALL:
            return number + 1
    return last
