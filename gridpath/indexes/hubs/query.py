"""Finds a shortest route in a hierarchy.

Of all the shortest routes, take the one whose diagonal steps come soonest. Either it is direct, or it first turns at a
jump point that the start sees. Take such a route again from the goal to that jump point: it too is direct, or turns
at one that the goal sees. Between two jump points, the lists of hubs know the way.
"""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline
from ...kernels.search.heap import heap_pop, heap_push, new_heap
from ...kernels.work import Heap
from .graph import CORE, meets_within
from .rays import Sightings, bend, is_direct, new_sightings, open_distance, scan
from .tables import Hierarchy, all_links, links_after_arrival
from .trails import ARRIVED, locate


@bundle
class Side(Bundle):
    """What is reached from one end. A *fan* is a node's links, and the cost of getting to that node.

    The first fans are those of the jump points in `seen`, in the same order. The rest were climbed to.
    """

    seen: Sightings
    fans: int
    cost: Float64s
    first: Int32s  # of its links
    end: Int32s
    from_fan: Int32s  # for a fan that was climbed to, the one below
    from_link: Int32s


@bundle
class Scratch(Bundle):
    """One thread's working memory."""

    near: Side  # the start's
    far: Side
    cost: Float64s  # of each node; inf between uses
    from_fan: Int32s  # of each node, during a climb
    from_link: Int32s
    queue: Heap
    entrances: int
    entrance: Int32s  # the nodes of the core that a climb reached
    stack: Int32s  # the links of a climb, while they are retraced


def new_scratch(hierarchy: Hierarchy) -> Scratch:
    """Return working memory for one thread's queries of `hierarchy`."""
    nodes = len(hierarchy.height)
    from_fan, from_link, entrance, stack = np.empty((4, nodes + 1), np.int32)
    near, far, cost = _new_side(nodes), _new_side(nodes), np.full(nodes, np.inf)
    return Scratch(
        near=near,
        far=far,
        cost=cost,
        from_fan=from_fan,
        from_link=from_link,
        queue=new_heap(nodes + 1),
        entrance=entrance,
        stack=stack,
    )


def _new_side(nodes: int) -> Side:
    room = 2 * nodes  # a node may be both seen and climbed to
    first, end, from_fan, from_link = np.empty((4, room), np.int32)
    seen = new_sightings(nodes)
    return Side(seen=seen, cost=np.empty(room), first=first, end=end, from_fan=from_fan, from_link=from_link)


@helper
def find_waypoints(hierarchy: Hierarchy, scratch: Scratch, start: int, goal: int, out: Int32s) -> int:
    """Write a shortest route's waypoints to `out`, both ends included. Return their number, or 0 if there is no way.

    `start` and `goal` are distinct open cells, as `row * cols + col`. Each waypoint is one straight or diagonal run of
    legal steps from the last. `out` has room for every cell of the map.
    """
    rays, near, far = hierarchy.rays, scratch.near, scratch.far
    out[0] = start
    if is_direct(rays, start, goal):
        return _write_direct(hierarchy, out, 1, goal)
    _explore(hierarchy, scratch, near, start)
    _explore(hierarchy, scratch, far, goal)
    _spread(hierarchy, near, scratch.cost)
    best, far_fan = _best_fan(hierarchy, far, scratch.cost)
    far_link = hub = -1
    if far_fan >= 0:
        far_link = _best_link(hierarchy, far, far_fan, scratch.cost)
        hub = hierarchy.hub[far_link]
    near_fan, near_link = _unspread(hierarchy, near, scratch.cost, hub)
    turn = _single_turn(hierarchy, near.seen, goal, best)
    if turn >= 0:
        middle = _write_direct(hierarchy, out, 1, turn)
        out[middle] = goal
        end = _write_direct(hierarchy, out, middle + 1, turn)
    elif far_fan >= 0:
        middle = _write_side(hierarchy, scratch, near, near_fan, near_link, out, 1)
        out[middle] = goal
        end = _write_side(hierarchy, scratch, far, far_fan, far_link, out, middle + 1)
    else:
        return 0
    _reverse(out, middle, end - 1)  # both halves ran towards the meeting point, which is needed only once
    return end - 1


@helper
def _explore(hierarchy: Hierarchy, scratch: Scratch, side: Side, origin: int) -> None:
    seen = side.seen
    scan(hierarchy.rays, origin, seen)
    side.fans = seen.count
    for fan in range(seen.count):
        side.cost[fan] = seen.cost[fan]
        node = hierarchy.node_at[seen.cell[fan]]
        side.first[fan], side.end[fan] = links_after_arrival(hierarchy, node, seen.vertical[fan])
    if not hierarchy.is_all_core:
        _climb(hierarchy, scratch, side)


@helper
def _climb(hierarchy: Hierarchy, scratch: Scratch, side: Side) -> None:
    """Add fans for the nodes above the contracted ones in sight. Lowest first, so that each cost is final."""
    scratch.entrances = 0
    for fan in range(side.seen.count):
        node = hierarchy.node_at[side.seen.cell[fan]]
        if hierarchy.height[node] != CORE:
            _offer_links(hierarchy, scratch, side, fan, node)
    while scratch.queue.size:
        node = heap_pop(scratch.queue)
        _offer_links(hierarchy, scratch, side, _add_fan(hierarchy, scratch, side, node), node)
        scratch.cost[node] = np.inf
    for turn in range(scratch.entrances):
        node = scratch.entrance[turn]
        # Most entrances are as near by way of another, which spares reading their long lists.
        if not meets_within(hierarchy.core_edges, node, scratch.cost, scratch.cost[node]):
            _add_fan(hierarchy, scratch, side, node)
    for turn in range(scratch.entrances):
        scratch.cost[scratch.entrance[turn]] = np.inf


@inline
def _add_fan(hierarchy: Hierarchy, scratch: Scratch, side: Side, node: int) -> int:
    fan = side.fans
    side.fans += 1
    side.first[fan], side.end[fan] = all_links(hierarchy, node)
    side.cost[fan] = scratch.cost[node]
    side.from_fan[fan], side.from_link[fan] = scratch.from_fan[node], scratch.from_link[node]
    return fan


@helper
def _offer_links(hierarchy: Hierarchy, scratch: Scratch, side: Side, fan: int, node: int) -> None:
    for link in range(side.first[fan], side.end[fan]):
        above, cost = hierarchy.hub[link], side.cost[fan] + hierarchy.cost[link]
        if cost < scratch.cost[above] and above != node:
            if scratch.cost[above] == np.inf:
                if hierarchy.height[above] == CORE:
                    scratch.entrance[scratch.entrances] = above
                    scratch.entrances += 1
                else:
                    heap_push(scratch.queue, float(hierarchy.height[above]), above)
            scratch.cost[above], scratch.from_fan[above], scratch.from_link[above] = cost, fan, link


@inline
def _spread(hierarchy: Hierarchy, side: Side, costs: Float64s) -> None:
    """Write the least cost from this side to each of its hubs."""
    for fan in range(side.fans):
        so_far = side.cost[fan]
        for link in range(side.first[fan], side.end[fan]):
            hub, cost = hierarchy.hub[link], so_far + hierarchy.cost[link]
            costs[hub] = cost if cost < costs[hub] else costs[hub]


@inline
def _unspread(hierarchy: Hierarchy, side: Side, costs: Float64s, chosen: int) -> tuple[int, int]:
    """Undo `_spread`. Return the fan and the link that gave the hub `chosen` its cost."""
    wanted = costs[chosen] if chosen >= 0 else np.inf
    chosen_fan = chosen_link = -1
    for fan in range(side.fans):
        for link in range(side.first[fan], side.end[fan]):
            hub = hierarchy.hub[link]
            costs[hub] = np.inf
            if hub == chosen and side.cost[fan] + hierarchy.cost[link] == wanted:
                chosen_fan, chosen_link = fan, link
    return chosen_fan, chosen_link


@inline
def _best_fan(hierarchy: Hierarchy, side: Side, costs: Float64s) -> tuple[float, int]:
    """Return the cost of the best route through a hub that both sides have, and its fan on this one, or -1."""
    best, best_fan = np.inf, -1
    for fan in range(side.fans):
        least = np.inf
        for link in range(side.first[fan], side.end[fan]):
            cost = costs[hierarchy.hub[link]] + hierarchy.cost[link]
            least = cost if cost < least else least
        if side.cost[fan] + least < best:
            best, best_fan = side.cost[fan] + least, fan
    return best, best_fan


@inline
def _best_link(hierarchy: Hierarchy, side: Side, fan: int, costs: Float64s) -> int:
    least, best_link = np.inf, -1
    for link in range(side.first[fan], side.end[fan]):
        cost = costs[hierarchy.hub[link]] + hierarchy.cost[link]
        if cost < least:
            least, best_link = cost, link
    return best_link


@inline
def _single_turn(hierarchy: Hierarchy, seen: Sightings, goal: int, best: float) -> int:
    """Return the best jump point in `seen` that the goal reaches directly, or -1 if none beats the cost `best`."""
    turn = -1
    for sighting in range(seen.count):
        cell = seen.cell[sighting]
        cost = seen.cost[sighting] + open_distance(hierarchy.rays, goal, cell)
        if cost < best and is_direct(hierarchy.rays, goal, cell):
            best, turn = cost, cell
    return turn


@inline
def _write(out: Int32s, count: int, last: int, cell: int) -> int:
    """Add a waypoint unless it repeats the last one, and return the new count."""
    count += cell != last
    out[count - 1] = cell
    return count


@helper
def _write_direct(hierarchy: Hierarchy, out: Int32s, count: int, target: int) -> int:
    origin = out[count - 1]
    turn = bend(hierarchy.rays, origin, target)
    return _write(out, _write(out, count, origin, turn), turn, target)


@helper
def _write_side(
    hierarchy: Hierarchy, scratch: Scratch, side: Side, fan: int, link: int, out: Int32s, count: int
) -> int:
    """Write the waypoints from this side's end, which is the last one written, to the hub of `link`."""
    chains, stack, depth = hierarchy.chains, scratch.stack, 0
    stack[0] = link
    while fan >= side.seen.count:
        depth += 1
        stack[depth], fan = side.from_link[fan], side.from_fan[fan]
    last = side.seen.cell[fan]
    count = _write_direct(hierarchy, out, count, last)
    for level in range(depth, -1, -1):
        chain = hierarchy.chain[stack[level]]
        while chain != ARRIVED:
            at, stride, length = locate(chains, chains.trail[chain])
            for step in range(1, length + 1):
                cell = chains.cells[at + step * stride]
                count, last = _write(out, count, last, cell), cell
            chain = chains.rest[chain]
    return count


@inline
def _reverse(out: Int32s, first: int, end: int) -> None:
    for step in range((end - first) >> 1):
        out[first + step], out[end - 1 - step] = out[end - 1 - step], out[first + step]
