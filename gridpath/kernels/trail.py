"""Writing a path out as a trail: one record for each cell of a route, with all that a result needs to know of it."""

from ..compiler.jit import helper, inline, kernel
from .bodies import body_flags, danger_at
from .crowd import ALLIES, FOES, SHARERS, identify, lift, may_end, occupants
from .grid import (
    BUDGET_TOLERANCE,
    CROWDED,
    INF,
    MAY_END,
    MIDWAY,
    ODD,
    OPENS_MOVE,
    SUBMERGED,
    TIE,
    TIGHT,
    TUMBLED,
    WET,
    Grid,
    cell_in,
    steps_from,
)
from .moves import AIRBORNE, BY_DESCENT, BY_LEAP, BY_RESTING, direction_between, step_move, step_side, unfold
from .work import DETAILED, FULL_TRAIL, GENERAL, JUMPING, TOO_SIMPLE, Ask, Work

RECORD_FLOATS, RECORD_INTS = 3, 6


@inline
def run_via(direction: int, count: int) -> int:
    """Outside the general variant, a path's `via` is a run of steps in one direction."""
    return count << 3 | direction


@inline
def _put(work: Work, record: int, cell: int, note: int, cost: float, danger: float) -> None:
    work.trail_floats[RECORD_FLOATS * record], work.trail_floats[RECORD_FLOATS * record + 1] = cost, danger
    work.trail_ints[RECORD_INTS * record + 4], work.trail_ints[RECORD_INTS * record + 5] = cell, note


@inline
def _has_room(work: Work, records: int) -> bool:
    return RECORD_FLOATS * records <= len(work.trail_floats)


@helper
def _describe(grid: Grid, work: Work, ask: Ask, record: int, position: int, note: int, price: float) -> bool:
    """Write the record of one step with every detail. Return False if a creature or the lungs forbid the step."""
    side = step_side(grid, position, note)
    some, every = body_flags(grid, position, side)
    others = occupants(grid, work, ask, position, side)
    allowed = True
    if note & OPENS_MOVE:
        work.trail_cost = work.trail_danger = 0.0
    else:
        work.trail_cost += price
        work.trail_danger += danger_at(grid, position, side)
        work.trail_held = work.trail_held + price if every & WET else 0.0
        allowed = work.trail_held <= ask.lungs
        if others & FOES:
            allowed = allowed and ask.crowd.tumbles
            note |= TUMBLED
    if note & OPENS_MOVE or (not note & AIRBORNE and may_end(grid, work, ask, position)):
        note |= MAY_END
    if side < grid.size or some & TIGHT or others & (FOES | ALLIES | SHARERS):
        note |= CROWDED
    if every & WET:
        note |= SUBMERGED
    _put(work, record, position, note & ~AIRBORNE, work.trail_cost, work.trail_danger)
    return allowed


@inline
def _write_runs(grid: Grid, work: Work, ask: Ask) -> int:
    """A way found on the bare map is the best one if it also meets no creature, danger or lack of air."""
    cell, record, cost = work.start, work.trail_size, 0.0
    if DETAILED:
        _describe(grid, work, ask, record, cell, OPENS_MOVE, 0.0)
    else:
        _put(work, record, cell, MAY_END | OPENS_MOVE, 0.0, 0.0)
    legal = 1
    for move in range(work.path_first, len(work.path_via)):
        direction, count = work.path_via[move] & 7, work.path_via[move] >> 3
        if not _has_room(work, record + count + 1):
            return FULL_TRAIL
        offset, length = grid.offset[direction], grid.length[direction]
        for _ in range(count):
            legal &= grid.exits[cell] >> direction
            cell += offset
            record += 1
            price = length * (grid.usual_price if JUMPING else grid.price[cell])
            cost += price
            if DETAILED:
                note = grid.notes[cell] if len(grid.notes) else grid.bare_note
                legal &= int(_describe(grid, work, ask, record, cell, note, price) and work.trail_danger == 0)
            else:
                _put(work, record, cell, grid.bare_note | MAY_END, cost, 0.0)
    if not legal:
        return TOO_SIMPLE
    return record + 1 - work.trail_size if cost <= work.budget else 0


@helper
def _prefer_steps(grid: Grid, work: Work, source: int, count: int) -> None:
    """Turn an unfolded leap or descent into ordinary steps over the same cells, if those cost no more."""
    for writing in range(2):
        cell = cell_in(grid, source)
        odd, cost, leaping = int(source != cell), 0.0, 0.0
        for step in range(count):
            direction = direction_between(grid, cell, work.step_cell[step])
            if not (steps_from(grid, cell, False) >> direction) & 1:
                return
            cell, odd, price = step_move(grid, cell, odd, direction, False)
            cost += price
            leaping += work.step_price[step]
            if writing:
                work.step_price[step] = price
                work.step_note[step] = grid.notes[grid.price_start[direction] + cell] | odd * ODD
        if cost - TIE * cost > leaping:
            return


@helper
def _write_moves(grid: Grid, work: Work, ask: Ask) -> int:
    state, record = work.start + ask.odd * grid.cells, work.trail_size
    _describe(grid, work, ask, record, work.start, OPENS_MOVE | ask.odd * ODD, 0.0)
    for move in range(work.path_first, len(work.path_via)):
        target, via = work.path_state[move], work.path_via[move]
        if via == BY_RESTING:
            if work.trail_ints[RECORD_INTS * record + 5] & SUBMERGED and ask.lungs < INF:
                work.trail_held += max(work.budget / (1 + BUDGET_TOLERANCE) - work.trail_cost, 0.0)
            else:
                work.trail_held = 0.0
            count = 1
            work.step_cell[0], work.step_note[0], work.step_price[0] = target, OPENS_MOVE, 0.0
        else:
            count = unfold(grid, work, ask, state, target, via)
            if via & 7 == BY_LEAP or via & 7 == BY_DESCENT:
                _prefer_steps(grid, work, state, count)
        if not _has_room(work, record + count + 1):
            return FULL_TRAIL
        for step in range(count):
            record += 1
            allowed = _describe(
                grid, work, ask, record, work.step_cell[step], work.step_note[step], work.step_price[step]
            )
            if not allowed or work.trail_cost > work.budget or work.trail_held > ask.lungs:
                return TOO_SIMPLE
        state = target
    return record + 1 - work.trail_size


@inline
def write_trail(grid: Grid, work: Work, ask: Ask) -> int:
    """Write the path after the `trail_size` records that are there. Return how many it took, or a failure."""
    if not _has_room(work, work.trail_size + 1):
        return FULL_TRAIL
    work.trail_held = ask.held
    if GENERAL:
        return _write_moves(grid, work, ask)
    return _write_runs(grid, work, ask)


@kernel
def write_given_steps(grid: Grid, work: Work, ask: Ask, start: int) -> int:
    """Write a trail of steps that need no leave: to each of `ask.starts`, at its amount, in the mode in `ask.goals`."""
    count = len(ask.starts)
    if not _has_room(work, count + 1):
        return FULL_TRAIL
    work.start, work.trail_held = start, 0.0
    slot = identify(ask, start, ask.mover_slot)
    lift(grid, work, ask, slot, 1)
    _describe(grid, work, ask, 0, start, OPENS_MOVE, 0.0)
    for step in range(count):
        _describe(grid, work, ask, step + 1, ask.starts[step], ask.goals[step], ask.amounts[step])
        work.trail_ints[RECORD_INTS * (step + 1) + 5] &= ~(TUMBLED | MIDWAY)
    lift(grid, work, ask, slot, -1)
    return count + 1
