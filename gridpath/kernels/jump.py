"""Jump point search: another way to list successors, on a 2-D map where every open cell has one price.

Of all the equally short routes, only those that take their diagonals first are followed. Such a route runs straight on
until a wall's end makes it fork, and a run is found 64 cells at a time in a plane of bits.
"""

from ..compiler.bits import highest_bit, lowest_bit, quotient, shift_down, shift_up, without_lowest_bit
from ..compiler.jit import helper, inline, kernel
from ..compiler.lanes import prefetch_float
from .directions import NORTH, SOUTH
from .grid import Box, Grid, direction_towards, sign
from .moves import add_move
from .work import Ask, Jumps, Work

_SLACK = 24  # a sweep pauses after this many steps astray, so that a short route never scans a large map


@inline
def leg_direction(grid: Grid, rows: int, cols: int, last: bool) -> int:
    """Return the direction of the first or last leg of the diagonal-first way across two gaps."""
    if not grid.length[0]:  # with no diagonals, the vertical leg is first
        vertical = cols == 0 if last else rows != 0
        return direction_towards(grid, 0, sign(rows) * vertical, sign(cols) * (not vertical))
    if last:
        return direction_towards(grid, 0, sign(rows) * (abs(rows) >= abs(cols)), sign(cols) * (abs(cols) >= abs(rows)))
    return direction_towards(grid, 0, sign(rows), sign(cols))


@inline
def _place(jumps: Jumps, direction: int, row: int, col: int) -> int:
    """Return a cell's bit in the plane of an axis direction. Each plane is laid out so that its runs go upwards."""
    return jumps.layout[3 * direction] + row * jumps.layout[3 * direction + 1] + col * jumps.layout[3 * direction + 2]


@inline
def _scan(jumps: Jumps, here: int, goal: int, words: int) -> int:
    """Run on from a place in a plane, and return the steps to the goal or to a fork, or 0 at a dead end."""
    word = (here + 1) >> 6
    stops = jumps.bits[2 * word] & shift_up(-1, (here + 1) & 63)
    while not stops:
        word += 1
        if word > (here >> 6) + words:
            return min(goal, 64 * word - 1) - here if goal > here else 64 * word - 1 - here
        stops = jumps.bits[2 * word]
    end = 64 * word + lowest_bit(stops)
    if (here - goal) & (goal - end - 1) < 0:  # both are negative, so the goal is on the run
        return goal - here
    return end - here if jumps.bits[2 * word + 1] & stops & ~without_lowest_bit(stops) else 0


@inline
def _add_run(grid: Grid, work: Work, cell: int, direction: int, steps: int, cost: float) -> None:
    if steps:
        prefetch_float(work.weight, cell + steps * grid.offset[direction])
        add_move(work, cell + steps * grid.offset[direction], 0, cost + steps, 0.0)


@helper
def list_jumps(grid: Grid, work: Work, ask: Ask, cell: int, parent: int) -> None:
    """List the jump points that follow a cell, with their distances in cells."""
    jumps = ask.jumps
    work.move_count = 0
    row = quotient(cell, grid.cols)
    col = cell - row * grid.cols
    directions = grid.exits[cell]
    if parent != cell:
        parent_row = quotient(parent, grid.cols)
        arrival = leg_direction(grid, row - parent_row, col - (parent - parent_row * grid.cols), True)
        directions = jumps.successors[256 * arrival + jumps.pattern[cell]]
    rows, cols = work.low_row - row, work.low_col - col
    words = 1 + ((abs(rows) + abs(cols) + int(work.weight[cell])) >> 4)
    scans = directions & jumps.scanned
    while scans:
        axis = lowest_bit(scans)
        run = _scan(jumps, _place(jumps, axis, row, col), _place(jumps, axis, work.low_row, work.low_col), words)
        _add_run(grid, work, cell, axis, run, 0.0)
        scans &= scans - 1
    sweeps = directions & ~jumps.scanned
    while sweeps:
        direction = lowest_bit(sweeps)
        sweeps &= sweeps - 1
        natural, d_row, d_col = jumps.onward[direction], grid.d_row[direction], grid.d_col[direction]
        first, second = lowest_bit(natural & jumps.scanned), highest_bit(natural & jumps.scanned)
        length = jumps.diagonal if direction < NORTH else 1.0
        nearing = max(
            min(rows * d_row, cols * d_col if d_col else rows * d_row), 0
        )  # steps that get nearer on every axis
        first_place, second_place = _place(jumps, first, row, col), _place(jumps, second, row, col)
        first_stride = _place(jumps, first, row + d_row, col + d_col) - first_place
        second_stride = _place(jumps, second, row + d_row, col + d_col) - second_place
        first_goal = _place(jumps, first, work.low_row, work.low_col)
        second_goal = _place(jumps, second, work.low_row, work.low_col)
        here, steps = cell, 0
        while True:
            here += grid.offset[direction]
            steps += 1
            onward = jumps.successors[256 * direction + jumps.pattern[here]]
            if here == work.goal or onward & ~natural or (steps > nearing + _SLACK and onward):
                add_move(work, here, 0, steps * length, 0.0)
                break
            if (onward >> first) & 1:
                run = _scan(jumps, first_place + steps * first_stride, first_goal, words)
                _add_run(grid, work, here, first, run, steps * length)
            if (onward >> second) & 1:
                run = _scan(jumps, second_place + steps * second_stride, second_goal, words)
                _add_run(grid, work, here, second, run, steps * length)
            if not (onward >> direction) & 1:
                break


@kernel
def mark_runs(grid: Grid, jumps: Jumps, box: Box) -> None:
    """Work out, for a box of cells, where runs along each axis stop and where they fork."""
    for direction in range(NORTH, NORTH + 4):
        vertical, stride = direction <= SOUTH, grid.offset[direction]
        for line in range(box.col_0 if vertical else box.row_0, box.col_1 if vertical else box.row_1):
            low, high = (box.row_0, box.row_1) if vertical else (box.col_0, box.col_1)
            first, left = low if direction & 1 else high - 1, high - low
            row, col = (first, line) if vertical else (line, first)
            cell, place = row * grid.cols + col, _place(jumps, direction, row, col)
            while left:
                count = min(left, 64 - (place & 63))
                stops = forks = 0
                for bit in range(count):
                    onward = jumps.successors[256 * direction + jumps.pattern[cell + bit * stride]]
                    stops |= shift_up(int(onward != 1 << direction), bit)
                    forks |= shift_up(int(onward & ~(1 << direction) != 0), bit)
                word, kept = 2 * (place >> 6), ~shift_up(shift_down(-1, 64 - count), place & 63)
                jumps.bits[word] = jumps.bits[word] & kept | shift_up(stops, place & 63)
                jumps.bits[word + 1] = jumps.bits[word + 1] & kept | shift_up(forks, place & 63)
                left, place, cell = left - count, place + count, cell + count * stride
