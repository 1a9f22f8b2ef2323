"""Sight lines, and whether one cell is in range of another."""

from ...compiler.jit import helper
from ..ask import Goal
from ..grid import OPAQUE, Grid, flags_at
from ..work import Meter
from .bodies import extent, is_shut, rounds_corner
from .cells import coordinates, direction_towards, sign

_NEVER = 1 << 62


@helper
def sees(grid: Grid, meter: Meter, a: int, b: int) -> bool:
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
        meter.effort += 1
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
def in_range(grid: Grid, meter: Meter, goal: Goal, position: int, side: int, cell: int) -> bool:
    """Return whether some cell of a body is within `goal.within` of a cell, and sees it if it must."""
    level, row, col = coordinates(grid, position)
    to_level, to_row, to_col = coordinates(grid, cell)
    height, width = extent(grid, position, side)
    meter.effort += 1
    if abs(to_level - level) <= goal.within:
        for down in range(max(0, to_row - row - goal.within), min(height, to_row - row + goal.within + 1)):
            for across in range(max(0, to_col - col - goal.within), min(width, to_col - col + goal.within + 1)):
                if not goal.needs_sight or sees(grid, meter, position + down * grid.cols + across, cell):
                    return True
    return False
