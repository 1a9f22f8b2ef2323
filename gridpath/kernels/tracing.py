"""Turning what a search left behind into a path. Each function works back from the end, and returns False if full."""

from ..compiler.bits import lowest_bit, quotient
from ..compiler.jit import helper, inline
from .bodies import danger_at
from .directions import NORTH
from .goals import is_better
from .grid import INF, TIE, Grid, cell_in, side_at, steps_from
from .jump import leg_direction
from .moves import is_stop, list_moves, step_move
from .search import parent_of
from .trail import run_via
from .work import GENERAL, Ask, Work


@inline
def prepend(work: Work, state: int, via: int) -> bool:
    if not work.path_first:
        return False
    work.path_first -= 1
    work.path_state[work.path_first], work.path_via[work.path_first] = state, via
    return True


@inline
def prepend_legs(grid: Grid, work: Work, source: int, target: int) -> bool:
    """Add the diagonal-first way between two cells of a flat map."""
    source_row, target_row = quotient(source, grid.cols), quotient(target, grid.cols)
    rows, cols = target_row - source_row, target - source - (target_row - source_row) * grid.cols
    if grid.length[0]:
        first, last = min(abs(rows), abs(cols)), abs(abs(rows) - abs(cols))
    else:
        first, last = abs(rows), abs(cols)
    if last and not prepend(work, target, run_via(leg_direction(grid, rows, cols, True), last)):
        return False
    return not first or prepend(work, target, run_via(leg_direction(grid, rows, cols, False), first))


@inline
def trace_jumps(grid: Grid, work: Work) -> bool:
    work.path_first = len(work.path_via)
    cell = work.best_end
    while cell != work.start:
        parent = parent_of(work, cell)
        if not prepend_legs(grid, work, parent, cell):
            return False
        cell = parent
    return True


@inline
def trace_labels(work: Work) -> bool:
    labels = work.labels
    work.path_first = len(work.path_via)
    label = work.best_end
    while labels.parent[label]:
        if not prepend(work, labels.state[label], labels.via[label]):
            return False
        label = labels.parent[label]
    return True


@inline
def _equal_parent(grid: Grid, work: Work, ask: Ask, state: int, back: int) -> int:
    """Return the neighbour in the direction `back` if a step from it is as good as the parent's, else -1."""
    weight = work.weight[state]
    if GENERAL:
        cell = cell_in(grid, state)
        position, odd, price = step_move(grid, cell, int(state != cell), back, True)
        other = position + odd * grid.cells
        if not work.weight[other] < weight or (
            position != work.start and is_stop(grid, ask, position, side_at(grid, position))
        ):
            return -1
        if ask.weighs_danger:
            danger = danger_at(grid, cell, side_at(grid, cell))
            total = work.weight[other] + price + ask.caution * danger
            return -1 if is_better(weight, work.danger[state], total, work.danger[other] + danger) else other
    else:
        other, price = state + grid.offset[back], grid.length[back] * grid.price[state]
    return other if work.weight[other] < weight and work.weight[other] + price <= weight + TIE * weight else -1


@helper
def _best_via(grid: Grid, work: Work, ask: Ask, source: int, target: int) -> int:
    list_moves(grid, work, ask, source, False)
    via, least, least_danger = 0, INF, INF
    for move in range(work.move_count):
        danger = work.move_danger[move]
        weight = work.move_cost[move] + ask.caution * danger
        if work.move_state[move] == target and is_better(weight, danger, least, least_danger):
            via, least, least_danger = work.move_via[move], weight, danger
    return via


@inline
def trace_parents(grid: Grid, work: Work, ask: Ask) -> bool:
    """Follow parents, but among equally good steps go straight on, and take no diagonal that is not needed."""
    work.path_first = len(work.path_via)
    state, heading = work.best_end, 0
    axes = 0xF << NORTH if grid.length[0] == 1 else 0
    while parent_of(work, state) != state:
        entries = steps_from(grid, cell_in(grid, state), True) if GENERAL else grid.entries[state]
        straight_on = entries & heading & (axes if axes else -1)
        others = entries & (axes | heading) & ~straight_on
        previous = back = -1
        while previous < 0 and straight_on | others:
            back = lowest_bit(straight_on if straight_on else others & axes if others & axes else others)
            straight_on, others = 0, others & ~(1 << back)
            previous = _equal_parent(grid, work, ask, state, back)
        if previous >= 0:
            via = (back ^ 1) << 3
        else:
            previous = parent_of(work, state)
            exits = steps_from(grid, cell_in(grid, previous), False) if GENERAL else grid.exits[previous]
            gap = cell_in(grid, state) - cell_in(grid, previous) if GENERAL else state - previous
            while exits and grid.offset[lowest_bit(exits)] != gap:
                exits &= exits - 1
            via = (
                _best_via(grid, work, ask, previous, state) if GENERAL and grid.has_special else lowest_bit(exits) << 3
            )
        if not prepend(work, state, via if GENERAL else run_via(via >> 3, 1)):
            return False
        heading = 0 if via & 7 else 1 << ((via >> 3) ^ 1)
        state = previous
    return True
