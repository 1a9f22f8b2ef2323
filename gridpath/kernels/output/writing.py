"""Writing a path out as records."""

from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.bodies import body_flags, danger_at
from ..geometry.cells import coordinates, direction_between
from ..geometry.states import cell_in, split
from ..grid import DC_SHIFT, FALL_MODE, FORCED_MODE, INF, MODE_MASK, TIE, TIGHT, WET, Grid, note_at, price_of_open
from ..rules.breath import breathe
from ..rules.crowd import ALLIES, FOES, SHARERS, may_be_occupied, may_end, occupants
from ..rules.hops import (
    AIRBORNE,
    BY_RESTING,
    BY_STEP,
    KIND_MASK,
    MIDWAY,
    above_direction,
    direction_in,
    set_step,
    steps_from,
    take_step,
)
from ..rules.squeezing import is_passing
from ..rules.successors import body_in_step, has_many_steps, unfold
from ..rules.ties import LURCH, checks_in, lurches
from ..status import FULL_RECORDS, NEEDS_LABELS, NEEDS_SEARCH
from ..switches import BARE, FLAT, PROPOSING
from ..work import Work
from .records import CROWDED, MAY_END, ODD, OPENS_MOVE, SQUEEZED, SUBMERGED, TUMBLED, has_room, put_record, restate_held


@helper
def write_step(grid: Grid, work: Work, ask: Ask, state: int, note: int, price: float) -> int:
    """Add the record of one step, or of a move's start, for which `price` is the movement that the last one left.

    Return 0, or what the step would need if a creature or the lungs forbid it.
    """
    records, (cell, side) = work.records, body_in_step(grid, state, note)
    some, every = body_flags(grid, cell, side) if len(grid.flags) else (0, 0)
    others, status = occupants(grid, work, ask, (cell, side)), 0
    records.held = breathe(records.held, price, every & WET != 0)
    if note & OPENS_MOVE:
        records.cost = records.danger = 0.0
    else:
        records.cost += price
        records.hitches += checks_in(grid, work, ask, (cell, side), note)
        if not BARE:
            records.danger += danger_at(grid, cell, side)
            records.has_danger |= records.danger > 0
        if others & FOES and not FORCED_MODE <= note & MODE_MASK <= FALL_MODE:
            note, status = note | TUMBLED, NEEDS_SEARCH if ask.blockers else 0
    if BARE or note & OPENS_MOVE or (not note & AIRBORNE and may_end(grid, work, ask, state)):
        note |= MAY_END
    if side < grid.size or some & TIGHT or others & (FOES | ALLIES | SHARERS):
        note |= CROWDED | SQUEEZED * (side < grid.size)
    note |= SUBMERGED * (every & WET != 0) | ODD * split(grid, state)[1] | MIDWAY * is_passing(grid, state)
    put_record(
        records, records.count, coordinates(grid, cell), note & ~AIRBORNE, (records.cost, records.danger, records.held)
    )
    records.count += 1
    return NEEDS_LABELS if records.held > ask.breath.lungs else status


@inline
def write_start(grid: Grid, work: Work, ask: Ask, state: int) -> None:
    """The breath at the start is taken as it is given, even in air."""
    work.records.hitches, work.records.has_danger = 0, False
    write_step(grid, work, ask, state, OPENS_MOVE, 0.0)
    work.records.held = ask.breath.held
    restate_held(work.records)


@helper
def _prefer_steps(grid: Grid, work: Work, ask: Ask, source: int, count: int) -> None:
    """Turn an unfolded leap, descent or drop into ordinary steps over the same cells, if those are no worse."""
    steps = work.steps
    for writing in range(2):
        state, cost, unfolded, checks = source, 0.0, 0.0, 0
        for step in range(count):
            direction = direction_between(grid, cell_in(grid, state), cell_in(grid, steps.state[step]))
            if direction < 0 or not (steps_from(grid, state, False) >> direction) & 1:
                return
            state, price = take_step(grid, state, direction, False)
            note, body = grid.notes[grid.price_start[direction] + cell_in(grid, state)], (cell_in(grid, state), 1)
            cost, unfolded = cost + price, unfolded + steps.price[step]
            checks += checks_in(grid, work, ask, body, note) - checks_in(grid, work, ask, body, steps.note[step])
            if writing:
                set_step(work, step, state, price, note)
        if (
            cost - TIE * cost > unfolded
            or (checks > 0 and cost + TIE * cost >= unfolded)
            or state != steps.state[count - 1]
        ):
            return


@inline
def _is_remarkable(grid: Grid, ask: Ask, cell: int, note: int) -> bool:
    if len(grid.flags) and (grid.flags[cell] & (WET | TIGHT) or note >> DC_SHIFT):
        return True
    if BARE:
        return False
    return may_be_occupied(ask, cell) or danger_at(grid, cell, 1) > 0


@inline
def _write_runs(grid: Grid, work: Work, ask: Ask, hop: int) -> tuple[int, int]:
    """Write the runs of plain steps from one on, and return the status and the next hop."""
    path, records = work.path, work.records
    cell = path.state[hop - 1] if hop > path.first else path.origin
    _, row, col = coordinates(grid, cell)
    count, totals, status = records.count, (records.cost, records.danger, records.held), 0
    while not status and hop < len(path.via) and (BARE or path.via[hop] & KIND_MASK == BY_STEP):
        direction, steps = direction_in(path.via[hop]), above_direction(path.via[hop])
        if not has_room(records, count - records.count + steps):
            return FULL_RECORDS, hop
        offset, d_row, d_col, length = (
            grid.offset[direction],
            grid.d_row[direction],
            grid.d_col[direction],
            grid.length[direction],
        )
        for _ in range(steps):
            if PROPOSING and path.is_doubtful and not (grid.exits[cell] >> direction) & 1:
                return NEEDS_SEARCH, hop
            cell, row, col = cell + offset, row + d_row, col + d_col
            note, price = note_at(grid, cell), length * price_of_open(grid, cell)
            if _is_remarkable(grid, ask, cell, note):
                records.count, (records.cost, records.danger, records.held) = count, totals
                status = min(status, write_step(grid, work, ask, cell, note, price))
                totals = records.cost, records.danger, records.held
            else:
                totals = totals[0] + price, totals[1], 0.0
                put_record(records, count, (0, row, col), note | MAY_END, totals)
            count += 1
        hop += 1
    records.count, (records.cost, records.danger, records.held) = count, totals
    return status, hop


@inline
def _write_hop(grid: Grid, work: Work, ask: Ask, source: int, target: int, via: int) -> int:
    steps, status, count = work.steps, 0, 1
    if via == BY_RESTING:
        set_step(work, 0, target, work.trip.budget - work.records.cost if ask.breath.lungs < INF else 0.0, OPENS_MOVE)
    else:
        count = unfold(grid, work, ask, source, target, via)
        if not FLAT and has_many_steps(via):
            _prefer_steps(grid, work, ask, source, count)
        work.records.hitches += LURCH * lurches(grid, source, target, via)
    if not has_room(work.records, count):
        return FULL_RECORDS
    for step in range(count):
        status = min(status, write_step(grid, work, ask, steps.state[step], steps.note[step], steps.price[step]))
    return status


@helper
def write_path(grid: Grid, work: Work, ask: Ask, first: int) -> int:
    """Write the path from the record `first` on. Return 0 or a failure."""
    path, records = work.path, work.records
    records.count, hop = first, path.first
    if not has_room(records, 1):
        return FULL_RECORDS
    write_start(grid, work, ask, path.origin)
    while hop < len(path.via):
        if BARE or (FLAT and path.via[hop] & KIND_MASK == BY_STEP):
            status, hop = _write_runs(grid, work, ask, hop)
        else:
            source = path.state[hop - 1] if hop > path.first else path.origin
            status, hop = _write_hop(grid, work, ask, source, path.state[hop], path.via[hop]), hop + 1
        if status or records.cost > work.trip.most:
            return status if status else NEEDS_LABELS
    return 0
