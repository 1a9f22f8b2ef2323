"""Laying chunks on the map, reading their values, and leaving them clean."""

from typing import Any

import numpy as np

from ....compiler.bits import quotient
from ....compiler.chunks.cells import (
    RIM,
    SIDE,
    UNREACHED,
    cells_below,
    nonzero_cells,
    wipe,
)
from ....compiler.jit import helper, inline
from ...ask import FROM_SEEDS, Ask
from ...geometry.cells import coordinates
from ...grid import INF, TIE, Grid
from ...switches import AIMED, BARE, FLAT, WHOLE
from ...work import Chunks, Work
from ..endings import forget_best
from ..queue import open_queue, push

STRIDE = SIDE - 1
QUEUED, WRITTEN = 1, 2  # a chunk's status
_BUCKETS_A_STEP = 8


def new_chunks(rows: int, cols: int, states: int) -> Chunks:
    across = cols // STRIDE + 4
    count = (rows // STRIDE + 5) * across
    return Chunks(
        across=across,
        key=np.full(count, INF),
        status=np.zeros(count, np.uint8),
        touched=np.empty(count, np.int32),
        corners=np.empty(count, np.int32),
        is_noted=np.zeros(states, np.uint8),
        rim_weights=np.empty(RIM),
        rim_units=np.empty(2 * RIM, np.uint16),
        keys_around=np.empty(8),
    )


@inline
def is_backward(ask: Ask) -> bool:
    return False if AIMED else ask.backward


@inline
def values_of(work: Work) -> Any:
    if WHOLE:
        return work.states.units
    return work.states.weight


@inline
def unit_of(ask: Ask) -> float:
    """Return the weight of a value of 1."""
    return ask.units.unit if WHOLE else 1.0


@inline
def unreached() -> float:
    return float(UNREACHED) if WHOLE else INF


@inline
def weight_at(work: Work, ask: Ask, state: int) -> float:
    if WHOLE:
        return INF if work.states.units[state] == UNREACHED else work.states.units[state] * ask.units.unit
    return work.states.weight[state]


@inline
def hides_steps(grid: Grid, weight: float) -> bool:
    """Return whether a step may be lost in the rounding of such a weight, so that weights do not show the way back."""
    return 16 * TIE * abs(weight) > grid.cheapest


@inline
def units_from(unit: float, bound: float) -> int:
    """Return the fewest units whose weight is not below a bound."""
    count = int(min(bound / unit, UNREACHED - 1))
    return count + (count * unit < bound)


@inline
def as_value(ask: Ask, bound: float) -> float:
    """Return the least value whose weight is not below a bound."""
    return float(units_from(ask.units.unit, bound)) if WHOLE else bound


@inline
def layers_of(grid: Grid, cell: int) -> Any:
    """Return a cell's states."""
    if FLAT:
        return (cell,)
    return cell, cell + grid.cells


@inline
def place_of(grid: Grid, chunks: Chunks, chunk: int) -> tuple[int, int]:
    """Return a chunk's first row and column. One at the map's edge is moved inside it."""
    down = quotient(chunk, chunks.across)
    row, col = STRIDE * down - chunks.rows_before, STRIDE * (chunk - down * chunks.across) - chunks.cols_before
    return min(max(row, 0), grid.rows - SIDE), min(max(col, 0), grid.cols - SIDE)


@inline
def corner_of(grid: Grid, chunks: Chunks, chunk: int) -> int:
    row, col = place_of(grid, chunks, chunk)
    return row * grid.cols + col


@inline
def crowded_cells(grid: Grid, work: Work, ask: Ask, corner: int) -> int:
    if BARE or not ask.has_crowd:
        return 0
    cells = nonzero_cells(ask.crowd.occupied, corner, grid.cols)
    return cells | nonzero_cells(work.stakes, corner, grid.cols) if ask.has_claims else cells


@inline
def open_chunks(grid: Grid, work: Work, ask: Ask, bound: float) -> None:
    forget_best(work.best, bound)
    scale = 1 / ask.units.unit if WHOLE else _BUCKETS_A_STEP / grid.cheapest
    open_queue(work.queue, 0.0 if AIMED else ask.seeds.least, scale)


@helper
def begin_chunks(grid: Grid, work: Work, ask: Ask, bound: float) -> None:
    """Lay the chunks so that a short route lies within one, and a small area within four."""
    chunks, trip = work.chunks, work.trip
    _, row, col = coordinates(grid, 0 if trip.start == FROM_SEEDS else trip.start)
    if AIMED:
        _, to_row, to_col = coordinates(grid, trip.goal)
        row, col = ((row + to_row) >> 1) + SIDE // 2, ((col + to_col) >> 1) + SIDE // 2
    # Counting from 1 leaves a margin, so that every chunk has eight neighbours in the planes.
    chunks.rows_before, chunks.cols_before = STRIDE + -row % STRIDE, STRIDE + -col % STRIDE
    chunks.count = chunks.visits = 0
    open_chunks(grid, work, ask, bound)


@inline
def queue_chunk(work: Work, chunk: int, key: float) -> None:
    chunks = work.chunks
    chunks.touched[chunks.count] = chunk
    chunks.count += not chunks.status[chunk]
    chunks.status[chunk] |= QUEUED
    chunks.key[chunk] = key
    push(work.queue, key, chunk)


@inline
def wipe_chunk(grid: Grid, work: Work, corner: int) -> None:
    for first in layers_of(grid, corner):
        wipe(WHOLE, values_of(work), first, grid.cols)


@inline
def put_chunk_away(grid: Grid, work: Work, number: int, keeps_values: bool) -> None:
    """Leave one of the touched chunks ready for another search, but still on their list."""
    chunks, chunk = work.chunks, work.chunks.touched[number]
    corner = chunks.corners[number] = corner_of(grid, chunks, chunk)
    for first in layers_of(grid, corner):
        if AIMED and len(chunks.reached):
            chunks.reached[number] |= cells_below(values_of(work), first, grid.cols, unreached())
    if chunks.status[chunk] & WRITTEN and not keeps_values:
        wipe_chunk(grid, work, corner)
    chunks.key[chunk], chunks.status[chunk] = INF, QUEUED


@helper
def end_chunks(grid: Grid, work: Work, keeps_values: bool) -> None:
    for number in range(work.chunks.count):
        put_chunk_away(grid, work, number, keeps_values)
        work.chunks.status[work.chunks.touched[number]] = 0
