"""Sight lines and fields of view."""

from ...compiler.bits import lowest_bit
from ...compiler.bundle import Bundle, Bytes, bundle
from ...compiler.jit import inline, kernel
from ..ask import Goal
from ..geometry.bodies import is_shut, rounds_corner
from ..geometry.cells import coordinates, has_neighbour
from ..geometry.directions import LEVEL_STEPS
from ..geometry.hexagons import steps_at
from ..geometry.light import casts_shadows, list_surroundings
from ..geometry.ranges import cells_are_in_range, is_square_range
from ..geometry.sight import sees
from ..grid import OPAQUE, Grid, flags_at
from ..status import MOST_EFFORT, TOO_MUCH_EFFORT
from ..work import Work


@bundle
class View(Bundle):
    seen: Bytes  # by cell


@kernel
def has_sight(grid: Grid, work: Work, a: int, b: int) -> bool:
    return sees(grid, work.meter, a, b)


@inline
def _light_walls_beside(grid: Grid, goal: Goal, view: View, origin: int, cell: int) -> None:
    # On a bare layer, whatever a step can enter stops no sight.
    doubtful = -1 if len(grid.flags) else ~grid.exits[cell] & LEVEL_STEPS
    if doubtful:
        level, row, col = coordinates(grid, cell)
        doubtful &= steps_at(grid, row, col)
        while doubtful:
            direction = lowest_bit(doubtful)
            doubtful &= doubtful - 1
            other = cell + grid.offset[direction]
            if 0 <= other < grid.cells and not view.seen[other] and flags_at(grid, other) & OPAQUE:
                if has_neighbour(grid, level, row, col, direction) and cells_are_in_range(grid, goal, origin, other):
                    view.seen[other] = not (grid.has_floors or len(grid.walls)) or (
                        not is_shut(grid, cell, 1, direction)
                        and rounds_corner(grid, cell, 1, direction, 0, 0, True, False)
                    )


@kernel
def mark_view(grid: Grid, work: Work, goal: Goal, view: View, origin: int) -> int:
    """Mark what a cell sees within a range, and then the walls that touch it. Return 0 or TOO_MUCH_EFFORT."""
    light, meter, open_cells = work.light, work.meter, 0
    meter.effort, is_boxed = 0, is_square_range(grid, goal) and goal.least <= 0
    list_surroundings(grid, meter, light, origin, goal.within, True)
    for number in range(light.count):
        cell = light.cells[number]
        if is_boxed or cells_are_in_range(grid, goal, origin, cell):
            if casts_shadows(grid) or sees(grid, meter, origin, cell):
                view.seen[cell], light.cells[open_cells] = 1, cell
                open_cells += flags_at(grid, cell) & OPAQUE == 0
            elif meter.effort > MOST_EFFORT:
                return TOO_MUCH_EFFORT
    for number in range(open_cells):
        _light_walls_beside(grid, goal, view, origin, light.cells[number])
    return 0
