"""Turning the values that a spread left in chunks into an area's cells, or into the states' weights."""

from ...compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ...compiler.chunks.cells import SIDE, UNREACHED, cell_in_chunk, cells_below
from ...compiler.jit import inline
from ..ask import Ask
from ..grid import INF, Grid
from ..rules.crowd import may_end
from ..search.chunks.planes import (
    WRITTEN,
    as_value,
    corner_of,
    crowded_cells,
    layers_of,
    unit_of,
    unreached,
    values_of,
    wipe_chunk,
)
from ..status import FULL_FOUND
from ..switches import FLAT, WHOLE
from ..work import Work


@inline
def _cells_within_bound(grid: Grid, work: Work, corner: int, bound: float) -> int:
    cells = cells_below(values_of(work), corner, grid.cols, bound)
    work.best.has_pruned |= cells != cells_below(values_of(work), corner, grid.cols, unreached())
    return cells


@inline
def _list_cells(grid: Grid, work: Work, ask: Ask, corner: int, cells: int) -> None:
    found, values, cols, unit = work.found, values_of(work), grid.cols, unit_of(ask)
    count, listed, costs = found.count, found.cell, found.value
    while cells:
        cell, cells = cell_in_chunk(corner, cols, lowest_bit(cells)), without_lowest_bit(cells)
        listed[count], costs[count] = (
            cell,
            (values[cell] if FLAT else min(values[cell], values[cell + grid.cells])) * unit,
        )
        count += 1
    found.count = count


@inline
def gather_area(grid: Grid, work: Work, ask: Ask) -> int:
    """List where the move may end, the start first. Wiping each chunk keeps its neighbours from repeating a cell."""
    chunks, found, bound = work.chunks, work.found, as_value(ask, work.best.bound)
    found.cell[found.count], found.value[found.count] = work.trip.start, 0.0
    found.count += 1
    for state in layers_of(grid, work.trip.start):
        values_of(work)[state] = unreached()
    for number in range(chunks.count):
        if chunks.status[chunks.touched[number]] & WRITTEN:
            if found.count + SIDE * SIDE > len(found.cell):
                return FULL_FOUND
            corner, cells = corner_of(grid, chunks, chunks.touched[number]), 0
            for first in layers_of(grid, corner):
                cells |= _cells_within_bound(grid, work, first, bound)
            crowded = cells & crowded_cells(grid, work, ask, corner)
            while crowded:
                bit, crowded = lowest_bit(crowded), without_lowest_bit(crowded)
                cells ^= shift_up(int(not may_end(grid, work, ask, cell_in_chunk(corner, grid.cols, bit))), bit)
            _list_cells(grid, work, ask, corner, cells)
            wipe_chunk(grid, work, corner)
    return 0


@inline
def gather_weights(grid: Grid, work: Work, ask: Ask) -> None:
    """Leave in `States.weight` those that are within the bound, and wipe the rest."""
    states, chunks, bound = work.states, work.chunks, as_value(ask, work.best.bound)
    weights, units, unit = states.weight, states.units, ask.units.unit
    if WHOLE and 4 * SIDE * SIDE * chunks.count > grid.cells:  # going through the planes in order is faster
        most, has_pruned = int(bound), 0
        for cell in range(len(units)):
            value = units[cell]
            has_pruned |= (value >= most) & (value != UNREACHED)
            weights[cell], units[cell] = value * unit if value < most else INF, UNREACHED
        work.best.has_pruned |= has_pruned != 0
        return
    for number in range(chunks.count if WHOLE or bound < INF else 0):
        corner = corner_of(grid, chunks, chunks.touched[number])
        for first in layers_of(grid, corner):
            cells = _cells_within_bound(grid, work, first, bound)
            cells = cells if WHOLE else ~cells & cells_below(weights, first, grid.cols, INF)
            while cells:
                state, cells = cell_in_chunk(first, grid.cols, lowest_bit(cells)), without_lowest_bit(cells)
                weights[state] = units[state] * unit if WHOLE else INF
        if WHOLE:
            wipe_chunk(grid, work, corner)
