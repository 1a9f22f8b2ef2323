"""Cutting a walk into moves."""

from ...compiler.bundle import Int32s
from ...compiler.jit import inline, kernel
from ..ask import Ask, Batch
from ..geometry.cells import direction_between
from ..geometry.states import cell_in, state_of
from ..grid import Grid, note_at
from ..output.records import OPENS_MOVE, has_room
from ..output.writing import write_start, write_step
from ..rules.crowd import may_end
from ..rules.hops import steps_from, take_step
from ..rules.stops import is_stop
from ..search.trips import come_back, set_out
from ..status import FULL_RECORDS
from ..work import Work


@inline
def _write_move(grid: Grid, work: Work, ask: Ask, cells: Int32s, first: int, state: int) -> int:
    """Write as many steps as one move can make from a place in the walk, and return the place where it ends."""
    records, end = work.records, first
    kept = records.count, records.cost, records.held
    for place in range(first + 1, len(cells)):
        direction = direction_between(grid, cells[place - 1], cells[place])
        if direction < 0 or not (steps_from(grid, state, False) >> direction) & 1:
            break
        state, price = take_step(grid, state, direction, False)
        note = note_at(grid, grid.price_start[direction] + cell_in(grid, state))
        if records.cost + price > work.trip.most or write_step(grid, work, ask, state, note, price):
            break
        if may_end(grid, work, ask, state):
            end, kept = place, (records.count, records.cost, records.held)
        if is_stop(grid, ask, (cells[place], grid.size)):
            break
    records.count, records.cost, records.held = kept
    return end


@kernel
def write_moves(grid: Grid, work: Work, ask: Ask, batch: Batch, cells: Int32s) -> int:
    """Write moves along some cells that each go as far as they can. Return 1, or 0 if plain steps do not get there."""
    records = work.records
    records.count = 0
    if not has_room(records, 2 * len(cells)):
        return FULL_RECORDS
    set_out(grid, work, ask, batch, 0)
    place, state, is_legal = 0, state_of(grid, cells[0], ask.odd, 0), True
    write_start(grid, work, ask, state)
    while is_legal:
        first, place = place, _write_move(grid, work, ask, cells, place, state)
        if place == len(cells) - 1:
            break
        state = cells[place]
        is_legal = place > first and not write_step(grid, work, ask, state, OPENS_MOVE, work.trip.budget - records.cost)
    come_back(grid, work, ask)
    return int(is_legal)
