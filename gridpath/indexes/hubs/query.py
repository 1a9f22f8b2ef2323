"""Finds a shortest route between two cells.

Of all the shortest routes, take the one whose diagonal steps come soonest. Either it is direct, or it first turns at a
jump point that the start sees. Take such a route again from the goal to that jump point: it too is direct, or turns
at one that the goal sees. Between two jump points, the hierarchy knows the way.
"""

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline
from ...kernels.grid import INF
from ..hierarchy.meeting import Scratch, Side, chosen_root, climb, join_halves, meet, new_scratch, new_side, write_climb
from .rays import Rays, Sightings, bend, is_direct, new_sightings, open_distance, scan
from .tables import CornerTables, links_after_arrival


@bundle
class Lookout(Bundle):
    """One end. The roots of its side are the jump points that it has seen, in the same order."""

    seen: Sightings
    side: Side


@bundle
class Lookouts(Bundle):
    """One thread's working memory."""

    near: Lookout  # the start's
    far: Lookout
    scratch: Scratch


def new_lookouts(tables: CornerTables) -> Lookouts:
    hierarchy, nodes = tables.hierarchy, len(tables.hierarchy.height)
    near, far = (
        Lookout(seen=new_sightings(nodes), side=new_side(hierarchy, nodes, backward=backward))
        for backward in (False, True)
    )
    return Lookouts(near=near, far=far, scratch=new_scratch(hierarchy))


@helper
def find_waypoints(tables: CornerTables, lookouts: Lookouts, start: int, goal: int, out: Int32s) -> int:
    """Write a shortest route's waypoints to `out`, both ends included. Return their number, or 0 if there is no way.

    `start` and `goal` are distinct open cells, as `row * cols + col`. Each waypoint repeats the last, or is one
    straight or diagonal run of legal steps from it. `out` has room for `most_waypoints`.
    """
    rays, near, far = tables.rays, lookouts.near, lookouts.far
    if is_direct(rays, start, goal):
        return _write_direct(rays, out, 0, start, goal)
    _look_out(tables, lookouts.scratch, near, start)
    _look_out(tables, lookouts.scratch, far, goal)
    best = meet(lookouts.scratch, near.side, far.side)
    turn = _single_turn(rays, near.seen, goal, best)
    if turn >= 0:
        middle = _write_direct(rays, out, 0, start, turn)
        return join_halves(out, middle, _write_direct(rays, out, middle, goal, turn))
    if best == INF:
        return 0
    middle = _write_half(tables, lookouts.scratch, near, out, 0, start)
    return join_halves(out, middle, _write_half(tables, lookouts.scratch, far, out, middle, goal))


def most_waypoints(tables: CornerTables) -> int:
    """A shortest route passes no corner twice, and has one bend between any two."""
    return 2 * len(tables.hierarchy.height) + 8


@helper
def _look_out(tables: CornerTables, scratch: Scratch, lookout: Lookout, origin: int) -> None:
    seen, side = lookout.seen, lookout.side
    scan(tables.rays, origin, seen)
    side.fans = seen.count
    for fan in range(seen.count):
        side.node[fan], side.cost[fan] = tables.node_at[seen.cell[fan]], seen.cost[fan]
        side.first[fan], side.end[fan] = links_after_arrival(tables, side.node[fan], seen.vertical[fan])
    climb(tables.hierarchy, scratch, side)


@inline
def _single_turn(rays: Rays, seen: Sightings, goal: int, best: float) -> int:
    """Return the best jump point in `seen` that the goal reaches directly, or -1 if none beats the cost `best`."""
    turn = -1
    for sighting in range(seen.count):
        cell = seen.cell[sighting]
        cost = seen.cost[sighting] + open_distance(rays, goal, cell)
        if cost < best and is_direct(rays, goal, cell):
            best, turn = cost, cell
    return turn


@helper
def _write_direct(rays: Rays, out: Int32s, count: int, origin: int, target: int) -> int:
    out[count], out[count + 1], out[count + 2] = origin, bend(rays, origin, target), target
    return count + 3


@helper
def _write_half(tables: CornerTables, scratch: Scratch, lookout: Lookout, out: Int32s, count: int, origin: int) -> int:
    """Write the waypoints from one end to the hub."""
    count = _write_direct(tables.rays, out, count, origin, lookout.seen.cell[chosen_root(lookout.side)])
    return write_climb(tables.hierarchy, scratch, lookout.side, out, count)
