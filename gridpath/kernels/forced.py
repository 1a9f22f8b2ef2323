"""One step of a push or a fall, which only hard things stop."""

from ..compiler.jit import helper, kernel
from .bodies import body_flags, is_divided, is_shut, rounds_corner
from .crowd import ALLIES, FOES, identify, lift, occupants
from .directions import DOWN
from .grid import DOOR, GROUND, IGNORE, SOLID, STRICT, Grid, coordinates, on_map, side_at
from .work import Ask, Work


@helper
def _is_open(grid: Grid, position: int, side: int, direction: int) -> bool:
    level, row, col = coordinates(grid, position)
    to_level, to_row, to_col = level + grid.d_level[direction], row + grid.d_row[direction], col + grid.d_col[direction]
    if not (on_map(grid, to_level, to_row, to_col) and on_map(grid, to_level, to_row + side - 1, to_col + side - 1)):
        return False
    target = position + grid.offset[direction]
    if body_flags(grid, target, side)[0] & (SOLID | DOOR) or is_divided(grid, target, side, True):
        return False
    barred = 0 if grid.corners == IGNORE else SOLID | DOOR
    return not is_shut(grid, position, side, direction) and rounds_corner(
        grid, position, side, direction, 0, barred, True, grid.corners == STRICT
    )


@kernel
def may_slide(grid: Grid, work: Work, ask: Ask, start: int, position: int, direction: int) -> bool:
    """Return whether the mover that was at `start` can be pushed on from a position."""
    side = side_at(grid, start)
    if not _is_open(grid, position, side, direction):
        return False
    slot = identify(ask, start, ask.mover_slot)
    lift(grid, work, ask, slot, 1)
    others = occupants(grid, work, ask, position + grid.offset[direction], side)
    lift(grid, work, ask, slot, -1)
    return not others & (FOES | ALLIES)


@kernel
def may_drop(grid: Grid, start: int, position: int) -> bool:
    """Return whether the mover that was at `start` falls on from a position."""
    side = side_at(grid, start)
    return not body_flags(grid, position, side)[0] & GROUND and _is_open(grid, position, side, DOWN)
