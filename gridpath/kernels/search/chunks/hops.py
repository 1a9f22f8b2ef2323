"""Seeds, and hops that are no plain steps. They are taken one at a time."""

from ....compiler.bits import lowest_bit, quotient, without_lowest_bit
from ....compiler.chunks.cells import UNREACHED, cell_in_chunk, nonzero_cells
from ....compiler.chunks.settling import MOST_WHOLE
from ....compiler.jit import helper, inline
from ...ask import Ask
from ...geometry.cells import coordinates
from ...geometry.states import cell_in
from ...grid import INF, TIE, Grid
from ...rules.crowd import is_blocked
from ...rules.successors import add_special_hops, list_hops
from ...status import FULL_QUEUE, NEEDS_SEARCH
from ...switches import AIMED, WHOLE
from ...work import Work
from ..heuristics import weight_to_come
from .planes import STRIDE, WRITTEN, is_backward, layers_of, queue_chunk, weight_at


@helper
def lower(grid: Grid, work: Work, ask: Ask, state: int, parent: int, weight: float) -> None:
    """Offer a state a weight, and queue each chunk that holds a step of its."""
    chunks = work.chunks
    if not weight + TIE * abs(weight) < weight_at(work, ask, state):
        return
    # A start need not be a place to be, and an index knows no bound for such a one.
    key = weight + weight_to_come(grid, work, ask, state) if AIMED and state != parent else weight
    if not key < work.best.bound:
        work.best.has_pruned = True
        return
    if work.queue.size + 4 > len(work.queue.item):
        work.meter.fault = FULL_QUEUE
        return
    if WHOLE:
        value = int(min(weight / ask.units.unit + 0.5, UNREACHED))
        if value > MOST_WHOLE or abs(value * ask.units.unit - weight) > TIE * weight:
            work.meter.fault = NEEDS_SEARCH
            return
        work.states.units[state] = value
    else:
        work.states.weight[state] = weight
    if AIMED:
        work.states.parent[state] = parent
    _, row, col = coordinates(grid, cell_in(grid, state))
    top, bottom = max(row - 1, 0) + chunks.rows_before, min(row, grid.rows - 2) + chunks.rows_before
    left, right = max(col - 1, 0) + chunks.cols_before, min(col, grid.cols - 2) + chunks.cols_before
    for down in range(quotient(top, STRIDE), quotient(bottom, STRIDE) + 1):
        for across in range(quotient(left, STRIDE), quotient(right, STRIDE) + 1):
            chunk = down * chunks.across + across
            if key < chunks.key[chunk]:
                queue_chunk(work, chunk, key)
            chunks.status[chunk] |= WRITTEN


@helper
def _take_listed_hops(grid: Grid, work: Work, ask: Ask, state: int) -> None:
    hops, own = work.hops, weight_at(work, ask, state)
    for hop in range(hops.count):
        if not is_blocked(grid, work, ask, (cell_in(grid, hops.state[hop]), 1)):
            lower(grid, work, ask, hops.state[hop], state, own + hops.cost[hop] + ask.caution * hops.danger[hop])


@inline
def seed_chunks(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    lower(grid, work, ask, state, state, weight)
    if grid.price[cell_in(grid, state)] == INF:  # its neighbours' entries leave it out
        list_hops(grid, work, ask, state, False)
        _take_listed_hops(grid, work, ask, state)


@inline
def take_edges(grid: Grid, work: Work, ask: Ask, corner: int) -> None:
    ends = nonzero_cells(grid.edges.first_in if is_backward(ask) else grid.edges.first_out, corner, grid.cols)
    while ends:
        for state in layers_of(grid, cell_in_chunk(corner, grid.cols, lowest_bit(ends))):
            work.hops.count = 0
            add_special_hops(grid, work, ask, state, is_backward(ask))
            _take_listed_hops(grid, work, ask, state)
        ends = without_lowest_bit(ends)
