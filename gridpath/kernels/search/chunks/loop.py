"""Settling chunks, best first."""

from typing import Any

from ....compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ....compiler.chunks.cells import (
    RIM,
    SIDE,
    bit_on_rim,
    cell_in_chunk,
    prefetch_chunk,
)
from ....compiler.chunks.keys import find_keys, note_key
from ....compiler.chunks.settling import OVERFLOWED, settle
from ....compiler.jit import helper, inline
from ....compiler.lanes import neighbours_above
from ...ask import Ask
from ...geometry.directions import EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST
from ...grid import INF, TIE, Grid
from ...hooks import is_well_guided
from ...rules.crowd import is_blocked, may_be_blocked
from ...status import FULL_QUEUE, NEEDS_SEARCH, PAUSED
from ...switches import AIMED, BARE, FLAT, WHOLE
from ...work import Chunks, Work
from ..heuristics import weight_to_come
from ..queue import peek, pop
from ..trips import is_due_to_pause
from .arrival import consider_endings, framed_cells
from .diving import is_breath_enough
from .hops import take_edges
from .planes import (
    WRITTEN,
    corner_of,
    crowded_cells,
    hides_steps,
    is_backward,
    layers_of,
    place_of,
    queue_chunk,
    unit_of,
    values_of,
)

_UP, _DOWN = (
    sum(1 << step for step in side) for side in ((NORTH_WEST, NORTH, NORTH_EAST), (SOUTH_WEST, SOUTH, SOUTH_EAST))
)
_LEFT, _RIGHT = (
    sum(1 << step for step in side) for side in ((NORTH_WEST, WEST, SOUTH_WEST), (NORTH_EAST, EAST, SOUTH_EAST))
)
_CELLS_IN_CACHE = 1 << 17
_DEEPEST = 1e3  # steps. A key far below 0 says nothing of how small the other values of its chunk are
_FEW_VISITS = 24  # an index's bounds are read a cell at a time, which a shorter search does not repay
_MOST_VISITS = 64  # for each chunk, on average. In exact order there are fewer, since each settles a cell of the rim


@inline
def _blocked_cells(grid: Grid, work: Work, ask: Ask, corner: int) -> int:
    if BARE or not may_be_blocked(ask):
        return 0
    crowded, blocked = crowded_cells(grid, work, ask, corner), 0
    while crowded:
        bit, crowded = lowest_bit(crowded), without_lowest_bit(crowded)
        blocked |= shift_up(int(is_blocked(grid, work, ask, (cell_in_chunk(corner, grid.cols, bit), 1))), bit)
    return blocked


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
def _find_keys(grid: Grid, work: Work, ask: Ask, row: int, col: int, fallen: int) -> None:
    chunks, aim, frame = work.chunks, work.aim, work.aim.frame
    is_guided = is_well_guided() and chunks.visits > _FEW_VISITS
    if not FLAT or (AIMED and (is_guided or aim.rebate or (not BARE and (grid.is_hexagonal or aim.link_cap < INF)))):
        for direction in range(8):
            chunks.keys_around[direction] = INF
        while fallen:
            place, fallen = lowest_bit(fallen), without_lowest_bit(fallen)
            key = _rim_of(chunks)[place] * unit_of(ask)
            if AIMED:
                first = row * grid.cols + col + (0 if FLAT else place // RIM * grid.cells)
                key += weight_to_come(grid, work, ask, cell_in_chunk(first, grid.cols, bit_on_rim(place)))
            note_key(chunks.keys_around, place & (RIM - 1), key)
    else:
        find_keys(
            WHOLE,
            _rim_of(chunks),
            chunks.keys_around,
            unit_of(ask),
            aim.rate if AIMED else 0.0,
            grid.second,
            frame.row_0 - row,
            frame.row_1 - 1 - row,
            frame.col_0 - col,
            frame.col_1 - 1 - col,
        )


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
            queue_chunk(work, chunk + grid.d_row[direction] * chunks.across + grid.d_col[direction], key)
        else:
            work.best.has_pruned = True


@inline
def _look_ahead(grid: Grid, work: Work, ask: Ask) -> None:
    chunk = peek(work.queue)
    if chunk >= 0:
        corner = corner_of(grid, work.chunks, chunk)
        prefetch_chunk(values_of(work), corner, grid.cols)
        prefetch_chunk(_prices_of(grid, ask), corner, grid.cols)
        prefetch_chunk(grid.exits if is_backward(ask) else grid.entries, corner, grid.cols)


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
        meter.expansions += 8 if WHOLE and FLAT else 16  # in as much time, `best_first` makes about so many
        if grid.cells > _CELLS_IN_CACHE:
            _look_ahead(grid, work, ask)
        row, col = place_of(grid, chunks, chunk)
        corner = row * grid.cols + col
        blocked, caution = _blocked_cells(grid, work, ask, corner), 0.0 if BARE else ask.caution
        slack = TIE * (key if AIMED else max(key, min(-key, _DEEPEST * grid.cheapest)))
        fallen = _settle(grid, work, ask, corner, blocked, caution, is_backward(ask), slack)
        if fallen == OVERFLOWED or chunks.visits > _MOST_VISITS * chunks.count:
            return NEEDS_SEARCH
        if queue.size + 8 > len(queue.item):
            return FULL_QUEUE
        framed = framed_cells(work, row, col) if AIMED else 0
        if AIMED and framed:
            for first in layers_of(grid, corner):
                consider_endings(grid, work, ask, first, framed)
        if fallen:
            _find_keys(grid, work, ask, row, col, fallen)
            _queue_neighbours(grid, work, chunk, row, col)
        if not BARE and grid.has_edges:
            take_edges(grid, work, ask, corner)
    if AIMED and not WHOLE and best.end >= 0 and hides_steps(grid, best.value) and not meter.fault:
        return NEEDS_SEARCH
    if not AIMED and ask.breath.lungs < INF and not meter.fault and not is_breath_enough(grid, work, ask):
        return NEEDS_SEARCH
    return meter.fault
