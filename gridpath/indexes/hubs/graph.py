"""The graph of corners while it is being built. Its nodes are the corners, numbered in the order of their cells."""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from .rays import Rays, Sightings, bend, scan
from .trails import Chains, add_trail

SLICE_WORK = 1 << 22
CORE = np.iinfo(np.int32).max  # the height of a node that was not contracted


@bundle
class Lists(Bundle):
    """For each node, a growing list of (other node, cost, tag). A list that outgrows its room moves to the end."""

    full: bool  # an entry was dropped for lack of room
    used: int
    first: Int32s
    count: Int32s
    room: Int32s
    node: Int32s
    cost: Float64s
    tag: Int32s

    def of_only(self, owners: np.ndarray) -> "Lists":
        """Return a tight copy, without tags, of the lists that a mask picks. The others are empty."""
        count = self.count * owners
        first = np.cumsum(count, dtype=np.int32) - count
        kept = np.repeat(self.first - first, count) + np.arange(count.sum())
        return Lists(first=first, count=count, node=self.node[kept], cost=self.cost[kept])


def new_lists(nodes: int, room: int) -> Lists:
    first, count, each_room = np.zeros((3, nodes), np.int32)
    node, tag = np.empty((2, room), np.int32)
    return Lists(first=first, count=count, room=each_room, node=node, cost=np.empty(room), tag=tag)


@inline
def entries(lists: Lists, owner: int) -> range:
    return range(lists.first[owner], lists.first[owner] + lists.count[owner])


@inline
def put(lists: Lists, entry: int, node: int, cost: float, tag: int) -> None:
    lists.node[entry], lists.cost[entry], lists.tag[entry] = node, cost, tag


@helper
def append(lists: Lists, owner: int, node: int, cost: float, tag: int) -> None:
    first, count = lists.first[owner], lists.count[owner]
    if count == lists.room[owner]:
        room = max(2 * count, 4)
        if lists.used + room > len(lists.node):
            lists.full = True
            return
        for old in range(first, first + count):
            put(lists, lists.used + old - first, lists.node[old], lists.cost[old], lists.tag[old])
        first = lists.used
        lists.first[owner], lists.room[owner], lists.used = first, room, first + room
    put(lists, first + count, node, cost, tag)
    lists.count[owner] = count + 1


@helper
def spread(lists: Lists, owner: int, costs: Float64s) -> None:
    """Write a list's costs into a plane that has one item a node."""
    for entry in entries(lists, owner):
        costs[lists.node[entry]] = lists.cost[entry]


@helper
def unspread(lists: Lists, owner: int, costs: Float64s) -> None:
    for entry in entries(lists, owner):
        costs[lists.node[entry]] = np.inf


@inline
def meets_within(lists: Lists, owner: int, costs: Float64s, limit: float) -> bool:
    """Tell whether a list shares a node with the one spread over `costs`, at a total of `limit` or less."""
    for entry in entries(lists, owner):
        if costs[lists.node[entry]] + lists.cost[entry] <= limit:
            return True
    return False


@bundle
class Graph(Bundle):
    work: int  # roughly, the list entries read so far: it measures slices, and tells when to give up
    cell: Int32s  # of each node
    node_at: Int32s  # of each cell that is a corner
    height: Int32s  # when each node was contracted, or CORE
    edges: Lists  # tagged with trails, and in a contracted node with chains
    hubs: Lists  # of each node in the core, tagged with chains
    chains: Chains


@inline
def may_go_on(graph: Graph, until_work: int) -> bool:
    return graph.work < until_work and not (graph.edges.full or graph.hubs.full or graph.chains.full)


@kernel
def join_corners(graph: Graph, rays: Rays, seen: Sightings, node: int) -> int:
    """Add the edges of one slice of nodes, from `node` on. Return the next node. Compile it with NEAREST."""
    until_work = graph.work + SLICE_WORK
    while node < len(graph.cell) and may_go_on(graph, until_work):
        cell = graph.cell[node]
        scan(rays, cell, seen)
        for sighting in range(seen.count):
            other_cell = seen.cell[sighting]
            if other_cell > cell:
                trail = add_trail(graph.chains, cell, bend(rays, cell, other_cell), other_cell)
                other = graph.node_at[other_cell]
                append(graph.edges, node, other, seen.cost[sighting], trail)
                append(graph.edges, other, node, seen.cost[sighting], trail + 1)
        graph.work += 32 * (seen.count + 1)
        node += 1
    return node
