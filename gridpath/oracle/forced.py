"""Forced movement: pushes, currents and falls."""

from collections.abc import Callable

from gridpath.model.errors import LimitError
from gridpath.model.limits import MAX_FORCED_STEPS
from gridpath.oracle.basics import ceiling
from gridpath.oracle.body import Body
from gridpath.oracle.geometry import Cell, Direction, add, block
from gridpath.oracle.hops import Hop, Step
from gridpath.oracle.sliding import fallen_through, is_held_up, way_is_open
from gridpath.oracle.trails import Trail


def _size_from(body: Body, start: Cell) -> int:
    return body.size_at(start) if body.can_be(start) else body.ground.span(start, body.full)


def _clings(body: Body, cell: Cell, size: int) -> bool:
    return any(map(body.prices.clings, block(cell, size)))


def slide(empty: Trail, flow: Callable[[Cell, Direction | None], Direction], distance: float, willing: bool) -> Trail:
    """Move along the direction that `flow` gives for each cell, then fall if the mover has no hold where it stops.

    `flow` is also given the direction that would keep straight, after the first step.
    """
    crowd, body, ground = empty.crowd, empty.crowd.body, empty.crowd.body.ground
    cell, size, odd, slid = empty.start, _size_from(body, empty.start), False, 0.0
    hops: list[Hop] = []
    onward = None
    while any(direction := flow(cell, onward)) and way_is_open(ground, cell, direction, size):
        cells, odd = ground.stride(direction, odd)
        length = cells * ground.rules.cell_size
        onward = ground.straight_on(cell, direction)
        cell, slid = add(cell, direction), slid + length
        if slid > ceiling(distance) or not crowd.unshared.isdisjoint(block(cell, size)):
            break
        hops.append(Hop((Step(body.anchored(cell), length if willing else 0, "forced", cells),), odd))
        if len(hops) > MAX_FORCED_STEPS:
            raise LimitError(f"Forced movement goes on for more than its limit of {MAX_FORCED_STEPS:,} steps.")
    trail = empty.then(*hops)
    was_climbing = _clings(body, trail.start, size) and not is_held_up(ground, trail.start, size)
    loses_hold = bool(hops) and _clings(body, trail.end, size) and not was_climbing
    return fall(trail) if loses_hold or not body.can_be(trail.end) else trail


def fall(trail: Trail) -> Trail:
    """Go on from the end of `trail` straight down, until there is ground or water or the way is shut."""
    body, ground = trail.crowd.body, trail.crowd.body.ground
    cells = fallen_through(ground, trail.end, _size_from(body, trail.start))
    return trail.then(*(Hop((Step(body.anchored(cell), 0, "fall", 1),), trail.odd_diagonal) for cell in cells))
