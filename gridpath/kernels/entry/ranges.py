"""Which cells are in range of which."""

from ...compiler.bundle import Bundle, Int32s, Int64s, bundle
from ...compiler.jit import helper, inline, kernel
from ..ask import RANGED_MARK, Ask, Seeds
from ..geometry.bodies import body_cell, body_size, extent, side_at
from ..geometry.cells import coordinates, line_count, line_of, neighbour, window
from ..geometry.light import casts_shadows, list_surroundings
from ..geometry.ranges import Body, in_range, whole_of
from ..geometry.tiles import Circuit, Strip, add_source, list_strip, strip_width
from ..grid import INF, Grid
from ..rules.ranges import has_block_in_range
from ..search.trips import SLICE
from ..status import FULL_FOUND, MOST_EFFORT, PAUSED, TOO_MUCH_EFFORT
from ..work import Work

# Casting shadows takes as long, for each cell that it lists, as looking whether so many are found,
_LOOKS_A_CAST_CELL = 16
_SIGHT_CELLS_A_CAST_CELL = 8  # and as sight lines to cells whose count times the window's width is this


@bundle
class Threats(Bundle):
    """Some areas, and for each cell how many of them have it in range."""

    cells: Int32s
    offsets: Int64s  # where each area begins, and where the last ends
    done: int  # how many areas have been counted
    counts: Int32s
    has_circuit: bool
    circuit: Circuit
    strip: Strip


@inline
def _pause(work: Work) -> int:
    meter = work.meter
    if meter.effort <= meter.pause_at:
        return 0
    meter.pause_at = meter.effort + SLICE
    return TOO_MUCH_EFFORT if meter.effort > MOST_EFFORT else PAUSED


@inline
def _list_candidates(grid: Grid, work: Work, source: int, reach: int, may_cast: bool) -> None:
    """Put in the light the cells around a source that are not yet found or, if that is quicker, those that it sees."""
    found, light, box = work.found, work.light, window(grid, source, reach, reach, reach)
    size, count = line_count(box) * (box[5] - box[4]), 0
    found.is_cast = may_cast and size > _LOOKS_A_CAST_CELL * found.last_cast
    for line in range(0 if found.is_cast else line_count(box)):
        listed = 1
        for cell in line_of(grid, box, line):
            listed &= found.is_listed[cell]
        for cell in line_of(grid, box, line) if not listed else range(0):
            light.cells[count] = cell
            count += 1 - found.is_listed[cell]
        work.meter.effort += 1 + ((box[5] - box[4]) >> (5 if listed else 2))
    light.count = count
    if found.is_cast or (may_cast and count * (box[5] - box[4]) > _SIGHT_CELLS_A_CAST_CELL * found.last_cast):
        list_surroundings(grid, work.meter, light, source, reach, True)
        found.is_cast, found.last_cast = True, light.count


@helper
def _list_around(grid: Grid, work: Work, ask: Ask, source: int, whole: Body, value: float, bodies: bool) -> int:
    """Add to the found cells those that have `source`, of `whole`, in range: every cell, or the places for `bodies`."""
    found, meter, light, goal = work.found, work.meter, work.light, ask.goal
    more = grid.size - 1 if bodies else 0
    if not found.next_candidate:
        _list_candidates(grid, work, source, goal.within + more, goal.needs_sight and casts_shadows(grid) and not more)
    for number in range(found.next_candidate, light.count):
        cell = light.cells[number]
        if found.is_listed[cell] or (bodies and grid.price[cell] == INF):
            continue
        if meter.effort > meter.pause_at and number:
            found.next_candidate = number
            return _pause(work)
        body = (cell, side_at(grid, cell) if more else 1)
        if in_range(grid, meter, goal, body, source, whole, goal.needs_sight and not found.is_cast):
            if found.count == len(found.cell):
                return FULL_FOUND
            found.is_listed[cell], found.cell[found.count], found.value[found.count] = 1, cell, value
            found.count += 1
    found.next_candidate = 0
    found.next_source += 1
    return _pause(work)


@inline
def _begin(work: Work) -> None:
    if not work.meter.is_paused:
        work.found.count = work.found.next_source = work.found.next_candidate = work.found.last_cast = 0
        work.meter.effort = 0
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
        cell, value = goals.cells[found.next_source], goals.values[found.next_source]
        status = _list_around(grid, work, ask, cell, whole_of(ask.goal, found.next_source, cell), value, True)
    return _end(work, status)


@inline
def _is_surrounded(grid: Grid, work: Work, cell: int) -> bool:
    for direction in range(grid.directions):
        other = neighbour(grid, cell, direction)
        if other >= 0 and not work.goal_marks[other]:
            return False
    return True


@inline
def _list_cell_by_cell(grid: Grid, work: Work, ask: Ask, cells: Int32s, first: int, last: int) -> int:
    found, status, parts = work.found, 0, grid.size * grid.size
    # Without sight, what a cell amid the area reaches, the rim reaches too.
    rim_will_do = not (grid.size > 1 or ask.goal.needs_sight or ask.goal.least > 0)
    for number in range(first, last):
        work.goal_marks[cells[number]] = RANGED_MARK
    while not status and found.next_source < (last - first) * parts and found.count < grid.cells:
        position, part = cells[first + found.next_source // parts], found.next_source % parts
        body = (position, side_at(grid, position))
        count, width = body_size(grid, position, body[1])
        if part >= count:
            found.next_source += 1
        elif rim_will_do and found.count < len(found.cell) and _is_surrounded(grid, work, position):
            found.cell[found.count] = position
            found.count += 1 - found.is_listed[position]
            found.is_listed[position], found.next_source = 1, found.next_source + 1
        else:
            status = _list_around(grid, work, ask, body_cell(grid, position, width, part), body, 0.0, False)
    for number in range(first, last):
        work.goal_marks[cells[number]] = 0
    return status


@helper
def _list_by_tiles(grid: Grid, work: Work, threats: Threats, first: int, last: int) -> int:
    """Return 0 or FULL_FOUND."""
    circuit, top, bottom, left, right = threats.circuit, grid.rows, 0, grid.cols, 0
    for number in range(first, last):
        _, row, col = coordinates(grid, threats.cells[number])
        top, bottom, left, right = min(top, row), max(bottom, row), min(left, col), max(right, col)
    height, right = min(bottom + grid.size, grid.rows) - top, min(right + grid.size, grid.cols)
    if min((height + 2 * circuit.reach) * (right - left + 2 * circuit.reach), grid.cells) >= len(work.found.cell):
        return FULL_FOUND
    while left < right:
        for number in range(first, last):
            position = threats.cells[number]
            (_, row, col), (rows, cols) = coordinates(grid, position), extent(grid, position, side_at(grid, position))
            for down in range(rows):
                for across in range(cols):
                    add_source(circuit, threats.strip, row + down - top, col + across - left)
        width = min(strip_width(circuit), right - left)
        list_strip(grid, work.found, circuit, threats.strip, (top, left), (height, width))
        left += width
    return 0


@kernel
def count_threats(grid: Grid, work: Work, ask: Ask, threats: Threats) -> int:
    """For each area, add 1 to the count of each cell in range of a body on one of its cells."""
    found, effort = work.found, 0
    while threats.done < len(threats.offsets) - 1:
        first, last, status = threats.offsets[threats.done], threats.offsets[threats.done + 1], 0
        if effort > SLICE:
            return PAUSED
        _begin(work)
        if not threats.has_circuit:
            status = _list_cell_by_cell(grid, work, ask, threats.cells, first, last)
        elif first < last:
            status = _list_by_tiles(grid, work, threats, first, last)
        for number in range(0 if status else found.count):
            threats.counts[found.cell[number]] += 1
        if _end(work, status):
            return status
        threats.done += 1
        effort += work.meter.effort + 4 * found.count + 1
    return 0


@kernel
def find_strikes(grid: Grid, work: Work, ask: Ask, area: Seeds, strikes: Int32s) -> int:
    """Turn each creature's slot into the first cell of an area from which it is in range, or -1."""
    work.meter.effort = 0
    for number in range(len(strikes)):
        anchor, span = ask.crowd.anchor[strikes[number]], ask.crowd.span[strikes[number]]
        strikes[number] = -1
        for place in range(len(area.cells)):
            position = area.cells[place]
            if has_block_in_range(grid, work, ask, (position, side_at(grid, position)), anchor, span):
                strikes[number] = position
                break
            if work.meter.effort > MOST_EFFORT:
                return TOO_MUCH_EFFORT
    return 0
