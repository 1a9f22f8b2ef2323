"""The least danger and then the fewest hitches, among the best routes.

Those routes are made of the steps that cost just the difference between their ends' weights, and such steps form no
cycle. So one pass back from the endings lists their cells in order, and one pass forward ranks them.
"""

from ....compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ....compiler.chunks.cells import cell_in_chunk, cells_below
from ....compiler.jit import helper, inline
from ...ask import Ask
from ...geometry.cells import squared_distance
from ...geometry.states import danger_of
from ...grid import INF, Grid, note_at
from ...rules.ties import Rank, checks_in, is_better
from ...status import FULL_QUEUE, NEEDS_SEARCH
from ...work import Work
from ..endings import arrives, best_rank, keep_best
from ..queue import open_queue, pop, push
from .arrival import framed_cells
from .planes import place_of
from .surveys import allow_a_slice, survey


@inline
def _note(work: Work, cell: int, units: int) -> None:
    """Queue a cell once, the heaviest first."""
    if work.queue.size == len(work.queue.item):
        work.meter.fault = FULL_QUEUE
    elif not work.chunks.is_noted[cell]:
        work.chunks.is_noted[cell] = 1
        push(work.queue, float(units - work.states.units[cell]), cell)


@inline
def _note_endings(grid: Grid, work: Work, ask: Ask, units: int) -> None:
    for number in range(work.chunks.count):
        row, col = place_of(grid, work.chunks, work.chunks.touched[number])
        corner, cells = row * grid.cols + col, framed_cells(work, row, col)
        cells &= cells_below(work.states.units, corner, grid.cols, units + 1.0) if cells else 0
        while cells:
            cell, cells = cell_in_chunk(corner, grid.cols, lowest_bit(cells)), without_lowest_bit(cells)
            if arrives(grid, work, ask, cell):
                _note(work, cell, units)


@inline
def _list_best_routes(grid: Grid, work: Work, ask: Ask, units: int) -> int:
    """List their cells in `States.touched`, each with a mask of the ways in as its `parent`. Return how many."""
    states, count = work.states, 0
    open_queue(work.queue, 0.0, 1.0)
    _note_endings(grid, work, ask, units)
    while work.queue.size:
        cell = states.touched[count] = pop(work.queue)[1]
        before, entries, ways = states.units[cell] - ask.units.plane[cell], grid.entries[cell], 0
        while entries:
            back, entries = lowest_bit(entries), without_lowest_bit(entries)
            ways |= shift_up(int(states.units[cell + grid.offset[back]] == before), back)
        states.parent[cell], count = ways, count + 1
        while ways:
            _note(work, cell + grid.offset[lowest_bit(ways)], units)
            ways = without_lowest_bit(ways)
    return count


@inline
def _rank(grid: Grid, work: Work, ask: Ask, cell: int) -> Rank:
    """Keep only the best ways into a cell, and note their danger and hitches."""
    states, best, kept = work.states, (0.0, 0.0, 0), 0
    ways = states.parent[cell]
    while ways:
        back, ways = lowest_bit(ways), without_lowest_bit(ways)
        rank = (0.0, states.danger[cell + grid.offset[back]], states.hitches[cell + grid.offset[back]])
        if not kept or is_better(rank, best):
            best, kept = rank, 1 << back
        elif not is_better(best, rank):
            kept |= 1 << back
    if kept:
        hitches = checks_in(grid, work, ask, (cell, 1), note_at(grid, cell))
        best = (0.0, best[1] + danger_of(grid, cell), best[2] + hitches)
    states.parent[cell], states.danger[cell], states.hitches[cell] = kept, best[1], best[2]
    return best


@helper
def untie(grid: Grid, work: Work, ask: Ask) -> int:
    """One of the best routes has just been found. Return 0 or a failure."""
    trip, best, states = work.trip, work.best, work.states
    if grid.price[trip.start] == INF:  # its neighbours' entries leave it out
        return NEEDS_SEARCH
    allow_a_slice(work.meter)
    weight, units = best.value, states.units[best.end]
    survey(grid, work, ask, trip.start, weight + ask.units.unit / 2)
    count = 0 if work.meter.fault else _list_best_routes(grid, work, ask, units)
    work.meter.expansions += count
    for number in range(count - 1, -1, -1):
        cell = states.touched[number]
        work.chunks.is_noted[cell] = 0
        _, danger, hitches = (INF, INF, 0) if work.meter.fault else _rank(grid, work, ask, cell)
        rank = (weight, danger, hitches)
        if states.units[cell] == units and not is_better(best_rank(best), rank):
            if is_better(rank, best_rank(best)) or (
                squared_distance(grid, cell, trip.goal) < squared_distance(grid, best.end, trip.goal)
            ):
                keep_best(best, cell, rank)
    return work.meter.fault
