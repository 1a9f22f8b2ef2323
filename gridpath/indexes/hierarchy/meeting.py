"""Finds the cheapest way between two ends, each of which is some nodes with a cost each."""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline
from ...kernels.grid import INF
from ...kernels.search.heap import heap_pop, heap_push, new_heap
from ...kernels.work import Heap
from .lists import Lists, Table, entries, least_total, lower_all
from .tables import Hierarchy, is_labelled
from .trails import ARRIVED, copy_trail, prefetch_chain, trail_length


@bundle
class Side(Bundle):
    """What is reached from one end. A *fan* is some links of a node, and the cost of getting to that node.

    The first fans are its *roots*, which make up the end itself. The rest were climbed to.
    """

    links: Lists
    rivals: Lists  # the edges that reach each labelled node, going the way that the links do
    roots: int
    fans: int
    node: Int32s
    cost: Float64s
    first: Int32s  # of its links
    end: Int32s
    from_fan: Int32s  # for a fan that was climbed to, the one below
    from_link: Int32s
    chosen_fan: int  # by `meet`
    chosen_link: int


@bundle
class Scratch(Bundle):
    """One thread's working memory."""

    cost: Float64s  # of each node; inf between uses
    from_fan: Int32s  # of each node, during a climb
    from_link: Int32s
    queue: Heap
    entrances: int
    entrance: Int32s  # the labelled nodes that a climb reached
    stack: Int32s  # the fans of a climb, while they are retraced


def new_scratch(hierarchy: Hierarchy) -> Scratch:
    nodes = len(hierarchy.height)
    from_fan, from_link, entrance, stack = np.empty((4, nodes + 1), np.int32)
    cost, queue = np.full(nodes, INF), new_heap(nodes + 1)
    return Scratch(cost=cost, from_fan=from_fan, from_link=from_link, queue=queue, entrance=entrance, stack=stack)


def new_side(hierarchy: Hierarchy, most_roots: int, *, backward: bool) -> Side:
    own, facing = (hierarchy.into, hierarchy.out) if backward else (hierarchy.out, hierarchy.into)
    room = most_roots + (0 if hierarchy.is_all_labelled else len(hierarchy.height))  # a root may be climbed to as well
    side = Side(links=own.links, rivals=facing.edges, cost=np.empty(room))
    side.node, side.first, side.end, side.from_fan, side.from_link = np.empty((5, room), np.int32)
    return side


@inline
def add_fan(side: Side, node: int, cost: float) -> int:
    """Add all the links of a node. Those that are added before the climb are the roots."""
    fan, first = side.fans, side.links.first[node]
    side.node[fan], side.cost[fan], side.first[fan], side.end[fan] = node, cost, first, first + side.links.count[node]
    side.fans = fan + 1
    return fan


@inline
def climb(hierarchy: Hierarchy, scratch: Scratch, side: Side) -> None:
    """Add fans for the nodes above the roots that have no label."""
    side.roots = side.fans
    if not hierarchy.is_all_labelled:
        _climb(hierarchy, scratch, side)


@helper
def _climb(hierarchy: Hierarchy, scratch: Scratch, side: Side) -> None:
    """Lowest first, so that each cost is final."""
    scratch.entrances = 0
    for fan in range(side.roots):
        if not is_labelled(hierarchy, side.node[fan]):
            _offer_links(hierarchy, scratch, side, fan)
    while scratch.queue.size:
        node = heap_pop(scratch.queue)
        _offer_links(hierarchy, scratch, side, _add_climbed(scratch, side, node))
        scratch.cost[node] = INF
    for turn in range(scratch.entrances):
        if not _has_rival(side.rivals, scratch.entrance[turn], scratch.cost):
            _add_climbed(scratch, side, scratch.entrance[turn])
    for turn in range(scratch.entrances):
        scratch.cost[scratch.entrance[turn]] = INF


@inline
def _has_rival(rivals: Lists, node: int, costs: Float64s) -> bool:
    """Most entrances are as near by way of a nearer one, which spares reading their long labels."""
    for edge in entries(rivals, node):
        if costs[rivals.node[edge]] + rivals.cost[edge] <= costs[node] and costs[rivals.node[edge]] < costs[node]:
            return True
    return False


@inline
def _add_climbed(scratch: Scratch, side: Side, node: int) -> int:
    fan = add_fan(side, node, scratch.cost[node])
    side.from_fan[fan], side.from_link[fan] = scratch.from_fan[node], scratch.from_link[node]
    return fan


@helper
def _offer_links(hierarchy: Hierarchy, scratch: Scratch, side: Side, fan: int) -> None:
    for link in range(side.first[fan], side.end[fan]):
        above, cost = side.links.node[link], side.cost[fan] + side.links.cost[link]
        if cost < scratch.cost[above] and above != side.node[fan]:
            if scratch.cost[above] == INF:
                if is_labelled(hierarchy, above):
                    scratch.entrance[scratch.entrances] = above
                    scratch.entrances += 1
                else:
                    heap_push(scratch.queue, float(hierarchy.height[above]), above)
            scratch.cost[above], scratch.from_fan[above], scratch.from_link[above] = cost, fan, link


@helper
def tabulate(side: Side, table: Table) -> None:
    """Lower a table to the cost between a side's end and each node that it links to."""
    for fan in range(side.fans):
        lower_all(table, side.links, side.first[fan], side.end[fan], side.cost[fan])


@helper
def meet(scratch: Scratch, near: Side, far: Side) -> float:
    """Return the cost of the best route through a node that both sides link to, and choose its links.

    No cost on the far side is below 0.
    """
    costs, links, best, hub = scratch.cost, far.links, INF, -1
    for fan in range(far.fans):
        for link in range(far.first[fan], far.end[fan]):
            node, cost = links.node[link], far.cost[fan] + links.cost[link]
            costs[node] = cost if cost < costs[node] else costs[node]
    least = INF
    for fan in range(near.fans):
        onward = least_total(near.links, range(near.first[fan], near.end[fan]), costs)
        if near.cost[fan] + onward < best:
            best, least, near.chosen_fan = near.cost[fan] + onward, onward, fan
    if best < INF:
        near.chosen_link = near.first[near.chosen_fan]
        while costs[near.links.node[near.chosen_link]] + near.links.cost[near.chosen_link] != least:
            near.chosen_link += 1
        hub = near.links.node[near.chosen_link]
        least = costs[hub]
    for fan in range(far.fans):
        for link in range(far.first[fan], far.end[fan]):
            costs[links.node[link]] = INF
            if links.node[link] == hub and far.cost[fan] + links.cost[link] == least:
                far.chosen_fan, far.chosen_link = fan, link
    return best


@inline
def chosen_root(side: Side) -> int:
    fan = side.chosen_fan
    while fan >= side.roots:
        fan = side.from_fan[fan]
    return fan


@inline
def _write_trail(hierarchy: Hierarchy, trail: int, out: Int32s, count: int) -> int:
    if count + trail_length(hierarchy.chains, trail) >= len(out):
        return len(out)
    return copy_trail(hierarchy.chains, trail, out, count)


@helper
def write_climb(hierarchy: Hierarchy, scratch: Scratch, side: Side, out: Int32s, count: int) -> int:
    """Write the waypoints after the chosen root, up to the hub. Return the new count, or `len(out)` if it is full."""
    chains, tags, fan, depth = hierarchy.chains, side.links.tag, side.chosen_fan, 0
    while fan >= side.roots:
        scratch.stack[depth] = fan
        fan, depth = side.from_fan[fan], depth + 1
    for level in range(depth - 1, -1, -1):
        count = _write_trail(hierarchy, tags[side.from_link[scratch.stack[level]]], out, count)
    top, tag = side.node[side.chosen_fan], tags[side.chosen_link]
    if not is_labelled(hierarchy, top):
        return count if side.links.node[side.chosen_link] == top else _write_trail(hierarchy, tag, out, count)
    prefetch_chain(chains, tag)
    while tag != ARRIVED:
        count, tag = _write_trail(hierarchy, chains.trail[tag], out, count), chains.rest[tag]
    return count


@inline
def join_halves(out: Int32s, middle: int, end: int) -> int:
    """Both halves ran towards the meeting point, which is needed only once. Return the new count."""
    for step in range((end - 1 - middle) >> 1):
        out[middle + step], out[end - 2 - step] = out[end - 2 - step], out[middle + step]
    return end - 1
