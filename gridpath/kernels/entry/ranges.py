"""Which cells are in range of which."""

from ...compiler.jit import helper, inline, kernel
from ..ask import RANGED_MARK, Ask, Seeds
from ..geometry.bodies import body_cell, body_size, side_at
from ..geometry.cells import line_count, line_of, neighbour, window
from ..geometry.directions import DOWN, EAST, NORTH, UP
from ..geometry.sight import in_range, sees
from ..grid import INF, Grid
from ..search.trips import SLICE
from ..status import FULL_FOUND, MOST_EFFORT, PAUSED, TOO_MUCH_EFFORT
from ..work import Work
from .creatures import Answers


@helper
def _list_around(grid: Grid, work: Work, ask: Ask, source: int, value: float, bodies: bool) -> int:
    """Add to the found cells those that have `source` in range: every cell, or the places for `bodies`."""
    found, meter, within = work.found, work.meter, ask.goal.within
    box = window(grid, source, within + grid.size - 1 if bodies else within, within, within)
    for line in range(found.next_line, line_count(box)):
        if meter.effort > meter.pause_at:
            found.next_line, meter.pause_at = line, meter.effort + SLICE
            return TOO_MUCH_EFFORT if meter.effort > MOST_EFFORT else PAUSED
        meter.effort += 1 + ((box[5] - box[4]) >> 2)
        for cell in line_of(grid, box, line):
            if found.is_listed[cell]:
                continue
            if bodies:
                if grid.price[cell] == INF or not in_range(grid, meter, ask.goal, cell, side_at(grid, cell), source):
                    continue
            elif ask.goal.needs_sight and not sees(grid, meter, source, cell):
                continue
            if found.count == len(found.cell):
                return FULL_FOUND
            found.is_listed[cell], found.cell[found.count], found.value[found.count] = 1, cell, value
            found.count += 1
    found.next_line = 0
    return 0


@inline
def _begin(work: Work) -> None:
    if not work.meter.is_paused:
        work.found.count = work.found.next_source = work.found.next_line = work.meter.effort = 0
        work.meter.pause_at = SLICE


@inline
def _end(work: Work, status: int) -> int:
    work.meter.is_paused = status == PAUSED
    for number in range(0 if status == PAUSED else work.found.count):
        work.found.is_listed[work.found.cell[number]] = 0
    return status


@kernel
def find_places_in_range(grid: Grid, work: Work, ask: Ask, goals: Seeds) -> int:
    """Find the positions with one of some cells in range, each with the value of the first such."""
    found, status = work.found, 0
    _begin(work)
    while not status and found.next_source < len(goals.cells) and found.count < grid.cells:
        status = _list_around(grid, work, ask, goals.cells[found.next_source], goals.values[found.next_source], True)
        found.next_source += not status
    return _end(work, status)


@inline
def _is_surrounded(grid: Grid, work: Work, cell: int) -> bool:
    for direction in (NORTH, NORTH + 1, NORTH + 2, EAST, UP, DOWN):
        other = neighbour(grid, cell, direction)
        if other >= 0 and not work.goal_marks[other]:
            return False
    return True


@kernel
def count_threats(grid: Grid, work: Work, ask: Ask, area: Seeds, counts: Answers, first: int, last: int) -> int:
    """Add 1 to the count of each cell in range of a body on one of `area.cells[first:last]`."""
    found, status, parts = work.found, 0, grid.size * grid.size
    _begin(work)
    for number in range(first, last):
        work.goal_marks[area.cells[number]] = RANGED_MARK
    while not status and found.next_source < (last - first) * parts and found.count < grid.cells:
        position, part = area.cells[first + found.next_source // parts], found.next_source % parts
        count, width = body_size(grid, position, side_at(grid, position))
        # Without sight, what a cell amid the area reaches, the rim reaches too; the cell itself is counted below.
        if part < count and (grid.size > 1 or ask.goal.needs_sight or not _is_surrounded(grid, work, position)):
            status = _list_around(grid, work, ask, body_cell(grid, position, width, part), 0.0, False)
        found.next_source += not status
    for number in range(first, last):
        work.goal_marks[area.cells[number]] = 0
        counts.each[area.cells[number]] += not status and not found.is_listed[area.cells[number]]
    for number in range(0 if status else found.count):
        counts.each[found.cell[number]] += 1
    return _end(work, status)


@kernel
def has_sight(grid: Grid, work: Work, a: int, b: int) -> bool:
    return sees(grid, work.meter, a, b)
