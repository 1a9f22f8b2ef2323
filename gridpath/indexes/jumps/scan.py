"""Listing the jump points that follow a cell."""

from ...compiler.bits import highest_bit, lowest_bit, shift_up, without_lowest_bit
from ...compiler.bundle import reader
from ...compiler.jit import Switch, helper, inline
from ...compiler.lanes import prefetch
from ...kernels.ask import Ask
from ...kernels.geometry.bodies import danger_at
from ...kernels.geometry.cells import coordinates
from ...kernels.geometry.directions import LEVEL_STEPS, NORTH
from ...kernels.geometry.lines import last_leg
from ...kernels.grid import Box, Grid, price_of_open
from ...kernels.hooks import list_skips, prefetch_index, prime_index
from ...kernels.rules.hops import add_hop
from ...kernels.rules.successors import add_special_hops
from ...kernels.switches import BARE
from ...kernels.work import Work
from .tables import GRAINS, NUDGE, ROUGH, JumpTables, bit_of, successors_of

JUMPING = Switch("jumping")
_SLACK = 24  # a sweep pauses after this many steps astray, so that a short route never scans a large map
_read = reader(JumpTables)


@prime_index.when(JUMPING)
def _prime(grid: Grid, work: Work, ask: Ask) -> None:
    tables, aim = _read(ask.index), work.aim
    aim.skip_unit = tables.price
    aim.skip_tie = tables.price * NUDGE / (4 if tables.is_nudged else 256)
    aim.skip_slack = tables.price * (0.49 / GRAINS if tables.is_nudged else 1e-10)


@prefetch_index.when(JUMPING)
def _prefetch(ask: Ask, cell: int) -> None:
    prefetch(_read(ask.index).pattern, cell)


@inline
def _nearest_in(frame: Box, row: int, col: int) -> tuple[int, int]:
    if BARE:
        return frame.row_0, frame.col_0
    return min(max(row, frame.row_0), frame.row_1 - 1), min(max(col, frame.col_0), frame.col_1 - 1)


@inline
def _scan(tables: JumpTables, here: int, goal: int, words: int) -> int:
    """Run on from a bit in a plane, and return the steps to the goal's bit or to a fork, or 0 at a dead end."""
    word = (here + 1) >> 6
    stops = tables.bits[2 * word] & shift_up(-1, (here + 1) & 63)
    while not stops:
        word += 1
        if word > (here >> 6) + words:
            return min(goal, 64 * word - 1) - here if goal > here else 64 * word - 1 - here
        stops = tables.bits[2 * word]
    end = 64 * word + lowest_bit(stops)
    if (here - goal) & (goal - end - 1) < 0:  # both are negative, so the goal is on the run
        return goal - here
    return end - here if tables.bits[2 * word + 1] & stops & ~without_lowest_bit(stops) else 0


@inline
def _goal_bit(grid: Grid, work: Work, tables: JumpTables, axis: int, row: int, col: int) -> int:
    """Return the bit of the first cell of the goal's frame that a run from a cell could meet."""
    row, col = _nearest_in(work.aim.frame, row + grid.d_row[axis], col + grid.d_col[axis])
    return bit_of(tables, axis, row, col)


@inline
def _add_run(grid: Grid, work: Work, tables: JumpTables, cell: int, axis: int, steps: int, length: float) -> None:
    """A run ends at the latest beside a blemish, so it pays the usual price throughout."""
    if steps:
        prefetch(work.states.weight, cell + steps * grid.offset[axis])
        add_hop(work, cell + steps * grid.offset[axis], 0, (length + steps) * tables.price, 0.0)


@inline
def _sweep(grid: Grid, work: Work, tables: JumpTables, cell: int, direction: int, words: int) -> None:
    """Go a cell at a time along a direction that has no runs, and scan from each to its sides."""
    _, row, col = coordinates(grid, cell)
    natural, d_row, d_col = successors_of(tables, direction, LEVEL_STEPS), grid.d_row[direction], grid.d_col[direction]
    first, second = lowest_bit(natural & tables.scanned), highest_bit(natural & tables.scanned)
    to_row, to_col = _nearest_in(work.aim.frame, row, col)
    nearing = max(min((to_row - row) * d_row, (to_col - col) * d_col if d_col else (to_row - row) * d_row), 0)
    first_bit, second_bit = bit_of(tables, first, row, col), bit_of(tables, second, row, col)
    first_stride = bit_of(tables, first, row + d_row, col + d_col) - first_bit
    second_stride = bit_of(tables, second, row + d_row, col + d_col) - second_bit
    first_goal, second_goal = (
        _goal_bit(grid, work, tables, first, row, col),
        _goal_bit(grid, work, tables, second, row, col),
    )
    length, steps = tables.diagonal if direction < NORTH else 1.0, 0
    while True:
        cell, row, col, steps = cell + grid.offset[direction], row + d_row, col + d_col, steps + 1
        prefetch(tables.pattern, cell + 4 * grid.offset[direction])
        onward = successors_of(tables, direction, tables.pattern[cell])
        is_at_goal = cell == work.trip.goal if BARE else _nearest_in(work.aim.frame, row, col) == (row, col)
        if is_at_goal or onward & ~natural or (steps > nearing + _SLACK and onward):
            add_hop(work, cell, 0, steps * length * tables.price, 0.0)
            return
        if (onward >> first) & 1:
            goal = first_goal if BARE else _goal_bit(grid, work, tables, first, row, col)
            _add_run(
                grid,
                work,
                tables,
                cell,
                first,
                _scan(tables, first_bit + steps * first_stride, goal, words),
                steps * length,
            )
        if (onward >> second) & 1:
            goal = second_goal if BARE else _goal_bit(grid, work, tables, second, row, col)
            _add_run(
                grid,
                work,
                tables,
                cell,
                second,
                _scan(tables, second_bit + steps * second_stride, goal, words),
                steps * length,
            )
        if not (onward >> direction) & 1:
            return


@helper
def _list_single_steps(grid: Grid, work: Work, ask: Ask, cell: int) -> None:
    tables, exits = _read(ask.index), grid.exits[cell]
    while exits:
        direction = lowest_bit(exits)
        exits &= exits - 1
        other, nudge = cell + grid.offset[direction], tables.diagonal - 1 - grid.second if direction < NORTH else 0.0
        cost = grid.length[direction] * grid.price[other] + nudge * tables.price
        add_hop(work, other, 0, cost, 0.0 if BARE else danger_at(grid, other, 1))
    add_special_hops(grid, work, ask, cell, False)


@list_skips.when(JUMPING)
def _list_jumps(grid: Grid, work: Work, ask: Ask, cell: int, parent: int) -> None:
    tables = _read(ask.index)
    pattern = tables.pattern[cell]
    directions = pattern & grid.every_step
    if pattern & ROUGH or (parent == cell and grid.price[cell] != tables.price):
        _list_single_steps(grid, work, ask, cell)
        return
    _, row, col = coordinates(grid, cell)
    if parent != cell:
        _, parent_row, parent_col = coordinates(grid, parent)
        price = grid.price[parent] if parent == work.trip.start else price_of_open(grid, parent)
        if price == tables.price:  # a closed start offers no other way round
            directions = successors_of(tables, last_leg(grid, row - parent_row, col - parent_col)[0], pattern)
    to_row, to_col = _nearest_in(work.aim.frame, row, col)
    words = 1 + ((abs(to_row - row) + abs(to_col - col) + int(min(work.states.weight[cell] / tables.price, 1e9))) >> 4)
    scans, sweeps = directions & tables.scanned, directions & ~tables.scanned
    while scans:
        axis = lowest_bit(scans)
        scans &= scans - 1
        run = _scan(tables, bit_of(tables, axis, row, col), _goal_bit(grid, work, tables, axis, row, col), words)
        _add_run(grid, work, tables, cell, axis, run, 0.0)
    while sweeps:
        _sweep(grid, work, tables, cell, lowest_bit(sweeps), words)
        sweeps &= sweeps - 1
