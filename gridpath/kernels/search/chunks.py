"""The loop that settles 8 × 8 cells of a flat map at once, in vector registers.

Chunks overlap by a row and a column, so every step lies within one. The queue holds chunks, each under the least key
that has fallen on its rim since it was last settled. With WHOLE, values are 16-bit counts of one unit, in
`States.units`; otherwise they are `States.weight` itself. No parents are kept, but for hops that are no plain steps.

Without FLAT, diagonals alternate, and a chunk has a layer for each parity.
"""

from typing import Any

import numpy as np

from ...compiler.bits import lowest_bit, quotient, shift_down, shift_up, without_lowest_bit
from ...compiler.chunks import (
    MOST_WHOLE,
    OVERFLOWED,
    RIM,
    SIDE,
    UNREACHED,
    bit_on_rim,
    cell_in_chunk,
    cells_below,
    find_keys,
    nonzero_cells,
    note_key,
    prefetch_chunk,
    settle,
    wipe,
)
from ...compiler.jit import helper, inline
from ...compiler.lanes import neighbours_above
from ..ask import AT_MARKS, FROM_SEEDS, Ask
from ..geometry.cells import coordinates, squared_distance
from ..geometry.directions import EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST
from ..geometry.states import cell_in
from ..grid import INF, TIE, Grid
from ..hooks import is_well_guided
from ..rules.crowd import is_blocked
from ..rules.successors import add_special_hops, list_hops
from ..status import FULL_QUEUE, NEEDS_SEARCH, PAUSED
from ..switches import AIMED, BARE, FLAT, WHOLE
from ..work import Chunks, Work
from .endings import arrives, forget_best
from .heuristics import weight_to_come
from .queue import open_queue, peek, pop, push
from .trips import is_due_to_pause

STRIDE = SIDE - 1
QUEUED, WRITTEN = 1, 2  # a chunk's status
_UP, _DOWN = (
    sum(1 << step for step in side) for side in ((NORTH_WEST, NORTH, NORTH_EAST), (SOUTH_WEST, SOUTH, SOUTH_EAST))
)
_LEFT, _RIGHT = (
    sum(1 << step for step in side) for side in ((NORTH_WEST, WEST, SOUTH_WEST), (NORTH_EAST, EAST, SOUTH_EAST))
)
_FIRST_COLUMN = 0x0101010101010101
_CELLS_IN_CACHE = 1 << 17
_FEW_VISITS = 24  # an index's bounds are read a cell at a time, which a shorter search does not repay
_BUCKETS_A_STEP = 8
_MOST_VISITS = 64  # for each chunk, on average. In exact order there are fewer, since each settles a cell of the rim
_FINEST_STEP = 16 * TIE  # of a route's weight; where a step may weigh less, the weights do not show the way back


def new_chunks(rows: int, cols: int) -> Chunks:
    across = cols // STRIDE + 4
    count = (rows // STRIDE + 5) * across
    return Chunks(
        across=across,
        key=np.full(count, INF),
        status=np.zeros(count, np.uint8),
        touched=np.empty(count, np.int32),
        corners=np.empty(count, np.int32),
        rim_weights=np.empty(RIM),
        rim_units=np.empty(2 * RIM, np.uint16),
        keys_around=np.empty(8),
    )


@inline
def values_of(work: Work) -> Any:
    if WHOLE:
        return work.states.units
    return work.states.weight


@inline
def weight_at(work: Work, ask: Ask, state: int) -> float:
    if WHOLE:
        return INF if work.states.units[state] == UNREACHED else work.states.units[state] * ask.units.unit
    return work.states.weight[state]


@inline
def layers_of(grid: Grid, cell: int) -> Any:
    """Return a cell's states."""
    if FLAT:
        return (cell,)
    return cell, cell + grid.cells


@inline
def wipe_chunk(grid: Grid, work: Work, corner: int) -> None:
    for first in layers_of(grid, corner):
        wipe(WHOLE, values_of(work), first, grid.cols)


@inline
def as_value(ask: Ask, bound: float) -> float:
    """Return the least value whose weight is not below a bound."""
    if WHOLE:
        value = int(min(bound / ask.units.unit, UNREACHED - 1))
        return float(value + (value * ask.units.unit < bound))
    return bound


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
    forget_best(work.best, bound)
    scale = 1 / ask.units.unit if WHOLE else _BUCKETS_A_STEP / grid.cheapest
    open_queue(work.queue, 0.0 if AIMED else ask.seeds.least, scale)


@inline
def _queue(work: Work, chunk: int, key: float) -> None:
    chunks = work.chunks
    chunks.touched[chunks.count] = chunk
    chunks.count += not chunks.status[chunk]
    chunks.status[chunk] |= QUEUED
    chunks.key[chunk] = key
    push(work.queue, key, chunk)


@helper
def lower(grid: Grid, work: Work, ask: Ask, state: int, parent: int, weight: float) -> None:
    """Offer a state a weight, and queue each chunk that holds a step of its."""
    chunks = work.chunks
    if not weight + TIE * abs(weight) < weight_at(work, ask, state):
        return
    key = weight + weight_to_come(grid, work, ask, state) if AIMED else weight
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
                _queue(work, chunk, key)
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
def _is_backward(ask: Ask) -> bool:
    return False if AIMED else ask.backward


@inline
def _take_edges(grid: Grid, work: Work, ask: Ask, corner: int) -> None:
    ends = nonzero_cells(grid.edges.first_in if _is_backward(ask) else grid.edges.first_out, corner, grid.cols)
    while ends:
        for state in layers_of(grid, cell_in_chunk(corner, grid.cols, lowest_bit(ends))):
            work.hops.count = 0
            add_special_hops(grid, work, ask, state, _is_backward(ask))
            _take_listed_hops(grid, work, ask, state)
        ends = without_lowest_bit(ends)


@inline
def _blocked_cells(grid: Grid, work: Work, ask: Ask, corner: int) -> int:
    crowded, blocked = crowded_cells(grid, work, ask, corner), 0
    while crowded:
        bit, crowded = lowest_bit(crowded), without_lowest_bit(crowded)
        blocked |= shift_up(int(is_blocked(grid, work, ask, (cell_in_chunk(corner, grid.cols, bit), 1))), bit)
    return blocked


@inline
def _framed_cells(work: Work, row: int, col: int) -> int:
    frame = work.aim.frame
    top, bottom = max(frame.row_0 - row, 0), min(frame.row_1 - row, SIDE)
    left, right = max(frame.col_0 - col, 0), min(frame.col_1 - col, SIDE)
    if (top >= bottom) | (left >= right):
        return 0
    return shift_up(shift_down(_FIRST_COLUMN, SIDE * (SIDE - bottom + top)) * ((1 << right) - (1 << left)), SIDE * top)


@helper
def _consider_endings(grid: Grid, work: Work, ask: Ask, corner: int, cells: int) -> None:
    """Of equally good endings in one chunk, take that which faces the goal most squarely."""
    best, goal = work.best, work.trip.goal
    if not BARE and work.trip.goal_kind == AT_MARKS and not len(ask.goal.ranged):
        cells &= nonzero_cells(work.goal_marks, cell_in(grid, corner), grid.cols)
    cells &= cells_below(values_of(work), corner, grid.cols, as_value(ask, best.bound))
    while cells:
        state, cells = cell_in_chunk(corner, grid.cols, lowest_bit(cells)), without_lowest_bit(cells)
        weight = weight_at(work, ask, state)
        is_better = weight < best.bound or (
            not BARE
            and weight <= best.value
            and squared_distance(grid, cell_in(grid, state), goal)
            < squared_distance(grid, cell_in(grid, best.end), goal)
        )
        if is_better and arrives(grid, work, ask, state):
            best.end, best.value, best.tie, best.bound = state, weight, 0.0, weight - TIE * weight


@inline
def _find_keys(grid: Grid, work: Work, ask: Ask, row: int, col: int, fallen: int) -> None:
    chunks, aim, frame = work.chunks, work.aim, work.aim.frame
    is_guided = is_well_guided() and chunks.visits > _FEW_VISITS
    if not FLAT or (AIMED and (is_guided or aim.rebate or (not BARE and (grid.is_hexagonal or aim.link_cap < INF)))):
        for direction in range(8):
            chunks.keys_around[direction] = INF
        while fallen:
            place, fallen = lowest_bit(fallen), without_lowest_bit(fallen)
            key = _rim_of(chunks)[place] * (ask.units.unit if WHOLE else 1.0)
            if AIMED:
                first = row * grid.cols + col + (0 if FLAT else place // RIM * grid.cells)
                key += weight_to_come(grid, work, ask, cell_in_chunk(first, grid.cols, bit_on_rim(place)))
            note_key(chunks.keys_around, place & (RIM - 1), key)
    else:
        find_keys(
            WHOLE,
            _rim_of(chunks),
            chunks.keys_around,
            ask.units.unit if WHOLE else 1.0,
            aim.rate if AIMED else 0.0,
            grid.second,
            frame.row_0 - row,
            frame.row_1 - 1 - row,
            frame.col_0 - col,
            frame.col_1 - 1 - col,
        )


@inline
def _rim_of(chunks: Chunks) -> Any:
    if WHOLE:
        return chunks.rim_units
    return chunks.rim_weights


@inline
def _prices_of(grid: Grid, ask: Ask) -> Any:
    if WHOLE:
        return ask.units.plane
    return grid.price


@inline
def _queue_neighbours(grid: Grid, work: Work, chunk: int, row: int, col: int) -> None:
    chunks = work.chunks
    directions = neighbours_above(chunks.key, chunk, chunks.across, chunks.keys_around) & ~(
        _UP * (not row) | _DOWN * (row + SIDE == grid.rows) | _LEFT * (not col) | _RIGHT * (col + SIDE == grid.cols)
    )
    while directions:
        direction, directions = lowest_bit(directions), without_lowest_bit(directions)
        key = chunks.keys_around[direction]
        if key < work.best.bound:
            _queue(work, chunk + grid.d_row[direction] * chunks.across + grid.d_col[direction], key)
        else:
            work.best.has_pruned = True


@inline
def _look_ahead(grid: Grid, work: Work, ask: Ask) -> None:
    chunk = peek(work.queue)
    if chunk >= 0:
        corner = corner_of(grid, work.chunks, chunk)
        prefetch_chunk(values_of(work), corner, grid.cols)
        prefetch_chunk(_prices_of(grid, ask), corner, grid.cols)
        prefetch_chunk(grid.exits if _is_backward(ask) else grid.entries, corner, grid.cols)


@helper
def _settle(
    grid: Grid, work: Work, ask: Ask, corner: int, blocked: int, caution: float, backward: bool, slack: float
) -> int:
    """It is long, so it takes as arguments what would make more variants of it."""
    values, rim, masks = values_of(work), _rim_of(work.chunks), grid.exits if backward else grid.entries
    if FLAT:
        firsts: Any = (corner,)
    else:  # the layer that a dear diagonal gives its value to comes first
        firsts = corner + grid.cells * backward, corner + grid.cells * (not backward)
    prices, diagonal, slack = _prices_of(grid, ask), grid.length[NORTH_WEST], 0.0 if WHOLE else slack
    cols, dangers = grid.cols, grid.danger
    return settle(
        WHOLE, values, firsts, rim, corner, cols, masks, blocked, prices, diagonal, dangers, caution, backward, slack
    )


@helper
def search_chunks(grid: Grid, work: Work, ask: Ask) -> int:
    """Settle chunks until none can beat the bound. Return 0, PAUSED or a failure. Values past it may be left."""
    queue, chunks, meter, best = work.queue, work.chunks, work.meter, work.best
    while queue.size and not meter.fault:
        if is_due_to_pause(meter):
            return PAUSED
        key, chunk = pop(queue)
        if queue.floor >= best.bound:
            break
        if key != chunks.key[chunk] or key >= best.bound:
            continue
        chunks.key[chunk], chunks.status[chunk] = INF, WRITTEN
        chunks.visits += 1
        meter.expansions += 4 if WHOLE and FLAT else 8  # in as much time, `best_first` makes about so many
        if grid.cells > _CELLS_IN_CACHE:
            _look_ahead(grid, work, ask)
        row, col = place_of(grid, chunks, chunk)
        corner = row * grid.cols + col
        blocked, caution = _blocked_cells(grid, work, ask, corner), 0.0 if BARE else ask.caution
        fallen = _settle(grid, work, ask, corner, blocked, caution, _is_backward(ask), TIE * abs(key))
        if fallen == OVERFLOWED or chunks.visits > _MOST_VISITS * chunks.count:
            return NEEDS_SEARCH
        if queue.size + 8 > len(queue.item):
            return FULL_QUEUE
        framed = _framed_cells(work, row, col) if AIMED else 0
        if AIMED and framed:
            for first in layers_of(grid, corner):
                _consider_endings(grid, work, ask, first, framed)
        if fallen:
            _find_keys(grid, work, ask, row, col, fallen)
            _queue_neighbours(grid, work, chunk, row, col)
        if not BARE and grid.has_edges:
            _take_edges(grid, work, ask, corner)
    if AIMED and not WHOLE and best.end >= 0 and _FINEST_STEP * best.value > grid.cheapest and not meter.fault:
        return NEEDS_SEARCH
    return meter.fault


@helper
def end_chunks(grid: Grid, work: Work, keeps_values: bool) -> None:
    chunks = work.chunks
    for number in range(chunks.count):
        chunk = chunks.touched[number]
        corner = chunks.corners[number] = corner_of(grid, chunks, chunk)
        if chunks.status[chunk] & WRITTEN and not keeps_values:
            wipe_chunk(grid, work, corner)
        chunks.key[chunk], chunks.status[chunk] = INF, 0
