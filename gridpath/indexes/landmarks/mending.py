"""Keeping the table a lower bound when hops appear or get cheaper.

A hop's *excess* is how much more a column rises along it than it costs. Mending lowers the cost from the landmark at
its end and at the states beyond, or the cost to the landmark likewise. Where that is too much work, what is left of the
excess is the column's debt, which goes when the edit is undone.
"""

import math

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.ask import Ask
from ...kernels.geometry.states import cell_in
from ...kernels.grid import INF, Grid
from ...kernels.rules.successors import list_hops
from ...kernels.search.best_first import clean
from ...kernels.search.heap import heap_pop, heap_push
from ...kernels.work import Work
from ..endings import is_place_to_be
from .table import COLUMNS, FARTHEST, Table


@bundle
class Suspects(Bundle):
    """States with a hop that may have an excess."""

    states: Int32s


@inline
def _is_backward(table: Table, column: int) -> bool:
    return table.has_backward_columns and column & 1 == 1


@inline
def _cost_at(table: Table, state: int, column: int) -> int:
    height = table.heights[state * COLUMNS + column]
    return -height if _is_backward(table, column) else height


@inline
def _units(table: Table, cost: float) -> int:
    """Round a hop's cost up. Rounded heights get one more, for the error of the sums that they came from."""
    units = min(cost / table.unit, 1.0 * FARTHEST)
    table.is_rounded = table.is_rounded or units != int(units)
    return math.ceil(units) + table.is_rounded


@helper
def _excess(work: Work, table: Table, state: int, column: int) -> int:
    """Return the greatest of the listed hops, which lead between a state and those nearer the column's landmark."""
    hops, least = work.hops, FARTHEST
    for hop in range(hops.count):
        least = min(least, _cost_at(table, hops.state[hop], column) + _units(table, hops.cost[hop]))
    return max(_cost_at(table, state, column) - least, 0)


@kernel
def reckon(grid: Grid, work: Work, ask: Ask, table: Table, suspects: Suspects) -> int:
    """Add the excess at each suspect to the debts, and put -1 in place of those that have none. Return 0 or a failure.

    A walk is at each state once, so the sum of these covers it.
    """
    work.meter.fault = 0
    for number in range(len(suspects.states)):
        state, total = suspects.states[number], 0
        if state >= 0 and is_place_to_be(grid, cell_in(grid, state), state):
            for first in range(1 + table.has_backward_columns):
                list_hops(grid, work, ask, state, first == 0)
                for column in range(first, COLUMNS, 1 + table.has_backward_columns):
                    excess = _excess(work, table, state, column)
                    table.debts[column] += excess
                    total += excess
        if work.meter.fault:
            return work.meter.fault
        suspects.states[number] = state if total else -1
    return 0


@inline
def _note_drop(work: Work, state: int, drop: int) -> None:
    """The states' weights hold minus their drops, so that the greatest is taken first."""
    states = work.states
    if drop > 0 and -drop < states.weight[state]:
        states.touched[states.count] = state
        states.count += states.weight[state] == INF
        states.weight[state] = -drop
        heap_push(work.queue.heap, -1.0 * drop, state)


@kernel
def mend(grid: Grid, work: Work, ask: Ask, table: Table, suspects: Suspects, column: int, most: int) -> int:
    """Pay off a column's excess at the suspects, as far as `most` states allow. Return 0 or a failure."""
    states, heap, hops, backward = work.states, work.queue.heap, work.hops, _is_backward(table, column)
    work.meter.fault = states.count = heap.size = unpaid = 0
    for number in range(min(len(suspects.states), len(heap.keys))):
        list_hops(grid, work, ask, suspects.states[number], not backward)
        _note_drop(work, suspects.states[number], _excess(work, table, suspects.states[number], column))
    while heap.size and not work.meter.fault:
        drop = -int(heap.keys[0])
        state = heap_pop(heap)
        if states.weight[state] == -drop:
            list_hops(grid, work, ask, state, backward)
            if states.count > most or heap.size + hops.count > len(heap.keys):
                unpaid = drop
                break
            for hop in range(hops.count):
                other = hops.state[hop]
                rise = _cost_at(table, other, column) - _cost_at(table, state, column)
                _note_drop(work, other, drop - max(_units(table, hops.cost[hop]) - rise, 0))
    for number in range(0 if work.meter.fault else states.count):
        state = states.touched[number]
        paid = max(-int(states.weight[state]) - unpaid, 0)
        table.heights[state * COLUMNS + column] += paid if backward else -paid
    clean(states)
    return work.meter.fault
