"""Sight lines."""

from ...compiler.jit import helper, inline
from ..grid import OPAQUE, Grid, flags_at
from ..work import Meter
from .bodies import is_shut, rounds_corner
from .cells import coordinates, direction_towards, point_gaps, sign
from .hexagons import Point, cell_at_point, point_of
from .sectors import direction_along, heading, hexagon_sector

_NEVER = 1 << 62


@inline
def _beyond(grid: Grid, point: Point, number: int) -> Point:
    gap = heading(grid, number)
    return point[0] + gap[0], point[1] + gap[1]


@helper
def _lets_light_on(grid: Grid, point: Point, number: int, origin: int) -> bool:
    """Return whether light gets through a hexagon and out by one side. Beyond the map's edge there is no way round."""
    cell = cell_at_point(grid, point[0], point[1])
    if cell < 0 or (cell != origin and flags_at(grid, cell) & OPAQUE):
        return False
    return not (
        len(grid.walls) and is_shut(grid, cell, 1, direction_along(grid, point[0], point[1], heading(grid, number)))
    )


@inline
def _leads_round(grid: Grid, point: Point, first: int, second: int, origin: int) -> bool:
    return _lets_light_on(grid, point, first, origin) and _lets_light_on(
        grid, _beyond(grid, point, first), second, origin
    )


@helper
def _sees_over_hexagons(grid: Grid, meter: Meter, a: int, b: int) -> bool:
    """The segment is within 30° of one heading, so it leaves each hexagon by that side or by one next to it."""
    (_, row, col), (_, down, across) = coordinates(grid, a), point_gaps(grid, a, b)
    front, rank, line = hexagon_sector(grid, down, across)
    if 2 * line > rank:
        front, rank, line = front + 1, line, line - rank
    # The segment meets the line of the front side at `height`, and that side's ends are at ± `corner`.
    here, corner, height = point_of(grid, row, col), 2 * rank - line, 3 * line
    while cell_at_point(grid, here[0], here[1]) != b:
        meter.effort += 2
        turn = int(height >= corner) - int(height <= -corner)
        if abs(height) != corner:
            is_open = _lets_light_on(grid, here, front + turn, a)
        elif corner == 3 * abs(line):  # along the side between two hexagons
            is_open = _leads_round(grid, here, front, front + turn, a) or _leads_round(
                grid, here, front + turn, front, a
            )
            here, height = _beyond(grid, here, front), height + 6 * line
        else:  # through a corner, into the hexagon in front
            is_open = _lets_light_on(grid, here, front, a) or _leads_round(grid, here, front + turn, front - turn, a)
            turn = 0
        if not is_open:
            return False
        here, height = _beyond(grid, here, front + turn), height + (3 * (line - turn * corner) if turn else 6 * line)
    return True


@helper
def sees(grid: Grid, meter: Meter, a: int, b: int) -> bool:
    """Return whether the segment between two centres is unobstructed."""
    if grid.is_hexagonal:
        return _sees_over_hexagons(grid, meter, a, b)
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
