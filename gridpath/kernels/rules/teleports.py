"""Where a teleport may land."""

from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.bodies import body_flags, has_room, is_divided, side_at
from ..geometry.cells import distance_between
from ..geometry.light import list_surroundings
from ..geometry.sight import sees
from ..grid import DOOR, INF, NO_TELEPORT, OPEN_AIR, SOLID, Grid
from ..work import Work
from .budget import with_tolerance
from .crowd import occupants, resting_body

ARRIVES, OUT_OF_RANGE, BLOCKED, OUT_OF_SIGHT, OCCUPIED = range(5)
SHORT_RANGE = 6  # cells: within so few, it is quicker to look at each than to cast shadows


@inline
def teleport_reach(grid: Grid, ask: Ask) -> int:
    """Return how many cells a teleport may cross along an axis."""
    return int(min(with_tolerance(ask.teleports.range), grid.cells))


@inline
def list_teleport_candidates(grid: Grid, work: Work, ask: Ask, cell: int) -> None:
    """Put in `work.light` every cell that a teleport from this one, or to it, might join it to."""
    list_surroundings(grid, work.meter, work.light, cell, teleport_reach(grid, ask), ask.teleports.needs_sight)


@inline
def _admits(grid: Grid, target: int, at_any_risk: bool) -> bool:
    if grid.price[target] < INF:
        return not body_flags(grid, target, side_at(grid, target))[0] & NO_TELEPORT
    side = resting_body(grid, target)[1]
    if not (at_any_risk and has_room(grid, target, side)) or is_divided(grid, target, side, True):
        return False
    some, every = body_flags(grid, target, side)
    return every & OPEN_AIR != 0 and not some & (SOLID | DOOR | NO_TELEPORT)


@helper
def teleport_obstacle(grid: Grid, work: Work, ask: Ask, origin: int, target: int, at_any_risk: bool) -> int:
    """Return the first reason that a teleport fails, or ARRIVES. `at_any_risk`, air and water are no obstacle."""
    if distance_between(grid, origin, target, 0) > with_tolerance(ask.teleports.range):
        return OUT_OF_RANGE
    if not _admits(grid, target, at_any_risk):
        return BLOCKED
    if ask.teleports.needs_sight and not sees(grid, work.meter, origin, target):
        return OUT_OF_SIGHT
    return OCCUPIED if occupants(grid, work, ask, resting_body(grid, target)) else ARRIVES
