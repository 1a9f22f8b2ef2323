"""Where a teleport may land."""

from ..compiler.jit import helper, inline, kernel
from .bodies import body_flags
from .crowd import identify, lift, occupants, resting_side
from .grid import BUDGET_TOLERANCE, INF, NO_TELEPORT, Grid, coordinates, distance, side_at
from .sight import MOST_EFFORT, sees, window
from .work import FULL_FOUND, TOO_MUCH_EFFORT, Ask, Work

ARRIVES, OUT_OF_RANGE, BLOCKED, OUT_OF_SIGHT, OCCUPIED = range(5)


@inline
def teleport_window(grid: Grid, ask: Ask, origin: int) -> tuple[int, int, int, int, int, int]:
    cells = int(min(ask.teleport_range * (1 + BUDGET_TOLERANCE), grid.cells))
    return window(grid, origin, cells, cells, cells)


@helper
def teleport_obstacle(grid: Grid, work: Work, ask: Ask, origin: int, target: int) -> int:
    """Return the first reason that a teleport fails, or ARRIVES."""
    level, row, col = coordinates(grid, origin)
    to_level, to_row, to_col = coordinates(grid, target)
    gap = distance(grid, abs(to_level - level), abs(to_row - row), abs(to_col - col), 0)
    if gap > ask.teleport_range * (1 + BUDGET_TOLERANCE):
        return OUT_OF_RANGE
    if grid.price[target] == INF or body_flags(grid, target, side_at(grid, target))[0] & NO_TELEPORT:
        return BLOCKED
    if ask.teleport_sight and not sees(grid, work, origin, target):
        return OUT_OF_SIGHT
    return OCCUPIED if occupants(grid, work, ask, target, resting_side(grid, target)) else ARRIVES


@kernel
def try_teleports(grid: Grid, work: Work, ask: Ask, origin: int, target: int) -> int:
    """Return the obstacle to one teleport or, for the target -1, find all the other places that one can land."""
    slot = identify(ask, origin, ask.mover_slot)
    lift(grid, work, ask, slot, 1)
    work.found_size = work.effort = status = 0
    if target >= 0:
        status = teleport_obstacle(grid, work, ask, origin, target)
    else:
        box = teleport_window(grid, ask, origin)
        for level in range(box[0], box[1]):
            for row in range(box[2], box[3]):
                first = (level * grid.rows + row) * grid.cols
                if work.found_size + box[5] - box[4] > len(work.found_cell):
                    status = FULL_FOUND
                elif work.effort > MOST_EFFORT:
                    status = TOO_MUCH_EFFORT
                else:
                    for cell in range(first + box[4], first + box[5]):
                        work.found_cell[work.found_size] = cell
                        work.found_size += cell != origin and not teleport_obstacle(grid, work, ask, origin, cell)
    lift(grid, work, ask, slot, -1)
    return status
