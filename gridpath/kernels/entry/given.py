"""Routes that are given and not searched for: a drawn path, a push, a fall and a single teleport."""

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import kernel
from ..ask import Ask, Batch
from ..geometry.bodies import body_flags
from ..geometry.directions import DOWN
from ..geometry.lines import lay_cells, line_between, line_steps
from ..grid import CLINGS, INF, Grid
from ..output.drawn import read_drawing, trace_drawing
from ..output.records import has_room
from ..output.writing import write_path, write_start, write_step
from ..rules.crowd import ALLIES, FOES, occupants
from ..rules.forced import forced_side, is_climbing, is_falling, way_is_open
from ..rules.teleports import list_teleport_candidates, teleport_obstacle
from ..search.trips import come_back, set_out
from ..status import FULL_FOUND, FULL_PATH, FULL_RECORDS, MOST_EFFORT, TOO_MUCH_EFFORT
from ..work import Work

# Each kernel here takes a batch of one trip, whose start is known to be the mover's.


@bundle
class GivenSteps(Bundle):
    cells: Int32s
    prices: Float64s
    modes: Int32s


@kernel
def measure(grid: Grid, work: Work, ask: Ask, batch: Batch, given: GivenSteps) -> int:
    """Write the cheapest reading of the cells after the start. Return 0, with no records if a step is illegal."""
    drawing, steps = work.drawing, len(given.cells)
    if steps >= len(drawing.cells):
        return FULL_PATH
    set_out(grid, work, ask, batch, 0)
    drawing.cells[0], work.records.count = work.trip.start, 0
    for step in range(steps):
        drawing.cells[step + 1] = given.cells[step]
    read_drawing(grid, work, ask, steps, INF)
    status = work.meter.fault
    if not status and drawing.reached == steps:
        end = steps * grid.layers
        for reading in range(end, end + grid.layers):
            end = reading if drawing.cost[reading] < drawing.cost[end] else end
        trace_drawing(grid, work, end)
        status = write_path(grid, work, ask, 0)
    come_back(grid, work, ask)
    return status


@kernel
def write_given_steps(grid: Grid, work: Work, ask: Ask, batch: Batch, given: GivenSteps) -> int:
    """Write the records of steps that need no leave."""
    work.records.count = 0
    if not has_room(work.records, len(given.cells) + 1):
        return FULL_RECORDS
    set_out(grid, work, ask, batch, 0)
    for step in range(-1, len(given.cells)):
        if step < 0:
            write_start(grid, work, ask, work.trip.start)
        else:
            write_step(grid, work, ask, given.cells[step], given.modes[step], given.prices[step])
    come_back(grid, work, ask)
    return 0


@kernel
def list_line(grid: Grid, start: int, end: int, cells: Int32s) -> int:
    """Write the cells of the straight line, both ends included, and return how many there are."""
    gap = line_between(grid, start, end)
    lay_cells(grid, start, gap, cells)
    return line_steps(grid, gap) + 1


@kernel
def may_slide(grid: Grid, work: Work, ask: Ask, batch: Batch, position: int, direction: int) -> bool:
    """Return whether the mover can be pushed on from a position."""
    set_out(grid, work, ask, batch, 0)
    side = forced_side(grid, work.trip.start)
    is_open = way_is_open(grid, position, side, direction)
    is_open = is_open and not occupants(grid, work, ask, (position + grid.offset[direction], side)) & (FOES | ALLIES)
    come_back(grid, work, ask)
    return is_open


@kernel
def fall_from(grid: Grid, start: int, position: int, unless_held: bool) -> int:
    """Return where the mover that was at `start` comes to rest. `unless_held`, it stays wherever it can hold on."""
    side = forced_side(grid, start)
    slips = position != start and body_flags(grid, position, side)[0] & CLINGS and not is_climbing(grid, start, side)
    if unless_held and grid.price[position] < INF and not slips:
        return position
    while is_falling(grid, position, side):
        position += grid.offset[DOWN]
    return position


@kernel
def try_teleports(grid: Grid, work: Work, ask: Ask, batch: Batch, target: int) -> int:
    """Return the obstacle to one teleport or, for the target -1, find all the other places where one can stay."""
    set_out(grid, work, ask, batch, 0)
    found, origin, status = work.found, work.trip.start, 0
    found.count = work.light.count = 0
    if target >= 0:
        status = teleport_obstacle(grid, work, ask, origin, target, True)
    else:
        list_teleport_candidates(grid, work, ask, origin)
    for number in range(work.light.count):
        cell = work.light.cells[number]
        if found.count == len(found.cell) or work.meter.effort > MOST_EFFORT:
            status = FULL_FOUND if found.count == len(found.cell) else TOO_MUCH_EFFORT
        elif cell != origin and not teleport_obstacle(grid, work, ask, origin, cell, False):
            found.cell[found.count] = cell
            found.count += 1
    come_back(grid, work, ask)
    return status
