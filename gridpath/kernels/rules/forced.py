"""Pushes and falls, which only hard things stop."""

from ...compiler.jit import helper, inline
from ..geometry.bodies import body_flags, has_room, is_divided, is_shut, rounds_corner, side_at
from ..geometry.cells import neighbour
from ..geometry.directions import DOWN
from ..grid import CLINGS, DOOR, GROUND, IGNORE, INF, SOLID, STRICT, Grid
from .crowd import resting_body


@inline
def forced_side(grid: Grid, start: int) -> int:
    """Return the side that the mover keeps throughout."""
    return side_at(grid, start) if grid.price[start] < INF else resting_body(grid, start)[1]


@helper
def way_is_open(grid: Grid, position: int, side: int, direction: int) -> bool:
    target = neighbour(grid, position, direction)
    if target < 0 or not has_room(grid, target, side):
        return False
    if body_flags(grid, target, side)[0] & (SOLID | DOOR) or is_divided(grid, target, side, True):
        return False
    barred = 0 if grid.corners == IGNORE else SOLID | DOOR
    return not is_shut(grid, position, side, direction) and rounds_corner(
        grid, position, side, direction, 0, barred, True, grid.corners == STRICT
    )


@inline
def is_falling(grid: Grid, position: int, side: int) -> bool:
    """Return whether nothing holds a body up, and the way down is open."""
    return not body_flags(grid, position, side)[0] & GROUND and way_is_open(grid, position, side, DOWN)


@inline
def is_climbing(grid: Grid, position: int, side: int) -> bool:
    return body_flags(grid, position, side)[0] & (CLINGS | GROUND) == CLINGS
