"""Sight lines, and which cells are in range of which."""

from ..compiler.jit import helper, inline, kernel
from .bodies import extent, is_shut, rounds_corner
from .crowd import may_end
from .grid import INF, OPAQUE, Grid, coordinates, direction_towards, flags_at, side_at, sign
from .work import DONE_MARK, FULL_FOUND, RANGED_MARK, TOO_MUCH_EFFORT, Ask, Work

MOST_EFFORT = 10**9  # cells of sight lines, range tests and comparisons of labels, in one query
_NEVER = 1 << 62


@helper
def sees(grid: Grid, work: Work, a: int, b: int) -> bool:
    """Return whether the segment between two centres is unobstructed."""
    level, row, col = coordinates(grid, a)
    to_level, to_row, to_col = coordinates(grid, b)
    levels, rows, cols = abs(to_level - level), abs(to_row - row), abs(to_col - col)
    # The segment leaves a cell along an axis at the times 1, 3, 5, ... over twice that axis's gap. Times the product
    # of the gaps, these are whole numbers, so an exact corner is an exact tie.
    per_level, per_row, per_col = (
        max(rows, 1) * max(cols, 1),
        max(levels, 1) * max(cols, 1),
        max(levels, 1) * max(rows, 1),
    )
    level_time = per_level if levels else _NEVER
    row_time = per_row if rows else _NEVER
    col_time = per_col if cols else _NEVER
    has_barriers = grid.has_floors or len(grid.walls) > 0
    here = a
    while here != b:
        work.effort += 1
        now = min(level_time, min(row_time, col_time))
        on_level, on_row, on_col = int(level_time == now), int(row_time == now), int(col_time == now)
        level_time += 2 * per_level * on_level
        row_time += 2 * per_row * on_row
        col_time += 2 * per_col * on_col
        direction = direction_towards(
            grid, sign(to_level - level) * on_level, sign(to_row - row) * on_row, sign(to_col - col) * on_col
        )
        if has_barriers and is_shut(grid, here, 1, direction):
            return False
        if on_level + on_row + on_col > 1 and not rounds_corner(grid, here, 1, direction, 0, OPAQUE, True, False):
            return False
        here += grid.offset[direction]
        if here != b and flags_at(grid, here) & OPAQUE:
            return False
    return True


@helper
def in_range(grid: Grid, work: Work, ask: Ask, position: int, side: int, cell: int) -> bool:
    """Return whether some cell of a body is within `ask.within` of a cell, and sees it if it must."""
    level, row, col = coordinates(grid, position)
    to_level, to_row, to_col = coordinates(grid, cell)
    height, width = extent(grid, position, side)
    work.effort += 1
    if abs(to_level - level) <= ask.within:
        for down in range(max(0, to_row - row - ask.within), min(height, to_row - row + ask.within + 1)):
            for across in range(max(0, to_col - col - ask.within), min(width, to_col - col + ask.within + 1)):
                if not ask.needs_sight or sees(grid, work, position + down * grid.cols + across, cell):
                    return True
    return False


@inline
def window(grid: Grid, cell: int, before: int, after: int, levels: int) -> tuple[int, int, int, int, int, int]:
    """Return the ranges of levels, rows and columns around a cell, clipped to the map."""
    level, row, col = coordinates(grid, cell)
    return (
        max(level - levels, 0),
        min(level + levels + 1, grid.levels),
        max(row - before, 0),
        min(row + after + 1, grid.rows),
        max(col - before, 0),
        min(col + after + 1, grid.cols),
    )


@helper
def has_goal_in_range(grid: Grid, work: Work, ask: Ask, position: int) -> bool:
    """Look for a ranged goal through their list or through the cells around, whichever are fewer."""
    side = side_at(grid, position)
    level_0, level_1, row_0, row_1, col_0, col_1 = window(grid, position, ask.within, ask.within + side - 1, ask.within)
    if len(ask.ranged_goals) <= (level_1 - level_0) * (row_1 - row_0) * (col_1 - col_0):
        for number in range(len(ask.ranged_goals)):
            if in_range(grid, work, ask, position, side, ask.ranged_goals[number]):
                return True
        return False
    for level in range(level_0, level_1):
        for row in range(row_0, row_1):
            work.effort += col_1 - col_0
            for cell in range(
                (level * grid.rows + row) * grid.cols + col_0, (level * grid.rows + row) * grid.cols + col_1
            ):
                if work.marks[cell] & RANGED_MARK and in_range(grid, work, ask, position, side, cell):
                    return True
    return False


@helper
def _spread(grid: Grid, work: Work, ask: Ask, source: int, value: float, bodies: bool) -> None:
    """Add to the found cells those not yet done that have `source` in range: every cell, or the places for `bodies`."""
    before = ask.within + grid.size - 1 if bodies else ask.within
    level_0, level_1, row_0, row_1, col_0, col_1 = window(grid, source, before, ask.within, ask.within)
    for level in range(level_0, level_1):
        for row in range(row_0, row_1):
            first = (level * grid.rows + row) * grid.cols
            work.effort += 1 + ((col_1 - col_0) >> 2)
            for cell in range(first + col_0, first + col_1):
                if work.marks[cell] & DONE_MARK:
                    continue
                if bodies:
                    if grid.price[cell] == INF or not in_range(grid, work, ask, cell, side_at(grid, cell), source):
                        continue
                elif ask.needs_sight and not sees(grid, work, source, cell):
                    continue
                if work.found_size == len(work.found_cell):
                    work.fault = FULL_FOUND
                    return
                work.marks[cell] |= DONE_MARK
                work.found_cell[work.found_size], work.found_cost[work.found_size] = cell, value
                work.found_size += 1
            if work.effort > MOST_EFFORT:
                work.fault = TOO_MUCH_EFFORT
                return


@inline
def _clear_done(work: Work) -> None:
    for number in range(work.found_size):
        work.marks[work.found_cell[number]] &= ~DONE_MARK


@kernel
def find_places_in_range(grid: Grid, work: Work, ask: Ask) -> int:
    """Find the positions with one of `ask.starts` in range, each with the amount of the first such."""
    work.found_size = work.fault = work.effort = 0
    for number in range(len(ask.starts)):
        if not work.fault and work.found_size < grid.cells:
            _spread(grid, work, ask, ask.starts[number], ask.amounts[number], True)
    _clear_done(work)
    return work.fault if work.fault else work.found_size


@kernel
def mark_resting_places(grid: Grid, work: Work, ask: Ask) -> None:
    work.start = -1
    for number in range(len(ask.starts)):
        ask.tallies[number] = may_end(grid, work, ask, ask.starts[number])


@inline
def _is_surrounded(grid: Grid, work: Work, cell: int) -> bool:
    level, row, col = coordinates(grid, cell)
    if not (0 < row < grid.rows - 1 and 0 < col < grid.cols - 1):
        return False
    marks, plane = work.marks, grid.rows * grid.cols
    above = marks[cell + plane] if level < grid.levels - 1 else RANGED_MARK
    below = marks[cell - plane] if level else RANGED_MARK
    beside = marks[cell - 1] & marks[cell + 1] & marks[cell - grid.cols] & marks[cell + grid.cols]
    return beside & above & below & RANGED_MARK != 0


@kernel
def count_threats(grid: Grid, work: Work, ask: Ask, first: int, last: int) -> int:
    """Add 1 to `ask.tallies` at each cell in range of a body on one of `ask.starts[first:last]`."""
    work.found_size = work.fault = work.effort = 0
    for number in range(first, last):
        work.marks[ask.starts[number]] |= RANGED_MARK
    for number in range(first, last):
        position = ask.starts[number]
        if work.fault or work.found_size == grid.cells:
            break
        # Without sight, what a cell amid the area reaches, the rim reaches too; the cell itself is marked below.
        if grid.size > 1 or ask.needs_sight or not _is_surrounded(grid, work, position):
            height, width = extent(grid, position, side_at(grid, position))
            for row in range(height):
                for col in range(width):
                    _spread(grid, work, ask, position + row * grid.cols + col, 0.0, False)
    for number in range(first, last):
        position = ask.starts[number]
        if not work.fault and not work.marks[position] & DONE_MARK:
            ask.tallies[position] += 1
        work.marks[position] &= ~RANGED_MARK
    for number in range(0 if work.fault else work.found_size):
        ask.tallies[work.found_cell[number]] += 1
    _clear_done(work)
    return work.fault


@kernel
def has_sight(grid: Grid, work: Work, a: int, b: int) -> bool:
    return sees(grid, work, a, b)
