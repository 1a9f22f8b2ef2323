"""The graph while it is being contracted and labelled."""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline
from .lists import Lists, append, entries, new_lists, put
from .trails import Chains, new_chains, reverse_trail

SLICE_WORK = 1 << 22
CORE = np.iinfo(np.int32).max  # the height of a node that was not contracted
_MOST_ROOM = 1 << 28  # so that 32 bits can number the entries and the waypoints


@bundle
class Way(Bundle):
    """What leads out of each node, or what leads into it."""

    edges: Lists  # tagged with trails
    labels: Lists  # tagged with chains


@bundle
class Draft(Bundle):
    work: int  # roughly, the list entries read so far: it measures slices, and tells when to give up
    is_symmetric: bool  # and then its two ways are one
    out: Way
    into: Way
    chains: Chains
    height: Int32s  # when each node was contracted, or CORE
    lowest_labelled: int  # the nodes from this height up have labels
    depth: int  # the most edges in a climb

    @property
    def ways(self) -> list[Way]:
        return [self.out] if self.is_symmetric else [self.out, self.into]


def new_draft(nodes: int, edge_room: int, label_room: int, is_symmetric: bool) -> Draft:
    """Set aside all the room that each way may use. Pages that are never written cost no memory."""
    edge_room, label_room, ways = min(edge_room, _MOST_ROOM), min(label_room, _MOST_ROOM), 1 if is_symmetric else 2
    made = [Way(edges=new_lists(nodes, edge_room), labels=new_lists(nodes, label_room)) for _ in range(ways)]
    return Draft(
        is_symmetric=is_symmetric,
        out=made[0],
        into=made[-1],
        chains=new_chains(waypoints=3 * ways * edge_room, chains=ways * label_room),
        height=np.full(nodes, CORE, np.int32),
        lowest_labelled=CORE,
    )


@inline
def is_full(draft: Draft) -> bool:
    out, into = draft.out, draft.into
    return out.edges.full or into.edges.full or out.labels.full or into.labels.full or draft.chains.full


@inline
def may_go_on(draft: Draft, until_work: int) -> bool:
    return draft.work < until_work and not is_full(draft)


@inline
def way_count(draft: Draft) -> int:
    return 1 if draft.is_symmetric else 2


@inline
def way_of(draft: Draft, backward: int) -> Way:
    return draft.into if backward else draft.out


@helper
def find_edge(edges: Lists, owner: int, node: int) -> int:
    for edge in entries(edges, owner):
        if edges.node[edge] == node:
            return edge
    return -1


@helper
def _set_half(edges: Lists, owner: int, node: int, cost: float, trail: int) -> None:
    other = find_edge(edges, owner, node)
    if other < 0:
        append(edges, owner, node, cost, trail)
    elif cost < edges.cost[other]:
        put(edges, other, node, cost, trail)


@helper
def add_edge(draft: Draft, source: int, target: int, cost: float, trail: int) -> None:
    """Of two edges between the same nodes, the cheaper stays. In a symmetric graph this adds the way back too."""
    draft.work += draft.out.edges.count[source] + draft.into.edges.count[target]
    _set_half(draft.out.edges, source, target, cost, trail)
    _set_half(draft.into.edges, target, source, cost, reverse_trail(trail, source))
