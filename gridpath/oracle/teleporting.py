"""One attempt to teleport. Unlike a route's teleports, it may arrive where the mover cannot be."""

from typing import NamedTuple

from gridpath.oracle import forced
from gridpath.oracle.body import Body
from gridpath.oracle.geometry import Cell
from gridpath.oracle.hops import Hops
from gridpath.oracle.trails import Trail

AIR_AND_WATER = ("fly", "leap", "swim", "dive")


class Attempt(NamedTuple):
    """The oracle's `TeleportResult`. `reason` is `None` on success."""

    reason: str | None
    cell: Cell
    danger: float = 0
    drop: float = 0


def _is_open_space(body: Body, cell: Cell) -> bool:
    ground = body.ground

    def is_open(part: Cell) -> bool:
        barred = any(part in ground.tagged(name) for name in ("solid", "door", "no_teleport"))
        return not barred and (body.prices.admits(part) or part in ground.admitted(*AIR_AND_WATER))

    return ground.is_room(cell, ground.span(cell, body.full), is_open, ground.walls_and_doors)


def attempt(hops: Hops, start: Cell, arrived: Trail) -> Attempt:
    """Judge a teleport from `start` to where the empty trail `arrived` stands."""
    body, to = hops.body, arrived.start
    has_room = hops.is_teleport_target(to) if body.can_be(to) else _is_open_space(body, to)
    reason = hops.teleport_fault(start, to, has_room) or ("occupied" if arrived.crowd.is_occupied(to) else None)
    if reason:
        return Attempt(reason, start)
    trail = arrived if body.can_be(to) else forced.fall(arrived)
    return Attempt(None, trail.end, body.danger(to, body.size_at(to)) + trail.danger, trail.drop)
