"""Labels for contracted nodes, from the highest down.

Every route from such a node to a higher one begins with one of its edges, so its neighbours' hubs will serve it too.
Of those it keeps only the ones that no higher hub connects it to as cheaply.
"""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from .graph import CORE, SLICE_WORK, Draft, may_go_on, way_count, way_of
from .lists import ROUNDED_UP, Lists, Table, append, clear, entries, lower, new_table, reserve
from .trails import ARRIVED, add_chain


@bundle
class Inheritance(Bundle):
    waiting: int  # how many nodes have no label yet
    by_height: Int32s
    allowance: int  # how many more entries there may be
    offered: Table  # the hubs of one node's neighbours; empty between uses
    by_edge: Int32s  # for each of those, the edge to the neighbour,
    by_entry: Int32s  # and the entry in its label
    kept: Int32s


def new_inheritance(draft: Draft, allowance: int) -> Inheritance:
    nodes, contracted = len(draft.height), np.flatnonzero(draft.height != CORE)
    by_height, by_edge, by_entry, kept = np.empty((4, nodes), np.int32)
    by_height[draft.height[contracted]] = contracted
    return Inheritance(
        waiting=len(contracted),
        by_height=by_height,
        allowance=allowance,
        offered=new_table(nodes),
        by_edge=by_edge,
        by_entry=by_entry,
        kept=kept,
    )


@kernel
def inherit_some(draft: Draft, state: Inheritance) -> bool:
    """Work for one slice. Return whether there is more to do."""
    until_work = draft.work + SLICE_WORK
    while state.waiting and may_go_on(draft, until_work):
        for backward in range(way_count(draft)):
            if not _inherit(draft, state, state.by_height[state.waiting - 1], backward):
                return False
        draft.lowest_labelled = state.waiting = state.waiting - 1
    return state.waiting > 0


@inline
def _is_bettered(facing: Lists, hub: int, offered: Table) -> bool:
    limit = offered.cost[hub] * ROUNDED_UP
    for entry in entries(facing, hub):
        if offered.cost[facing.node[entry]] + facing.cost[entry] <= limit and facing.node[entry] != hub:
            return True
    return False


@helper
def _inherit(draft: Draft, state: Inheritance, node: int, backward: int) -> bool:
    """Give a node one of its labels, unless the allowance has run out."""
    edges, labels, offered = way_of(draft, backward).edges, way_of(draft, backward).labels, state.offered
    facing, kept = way_of(draft, 1 - backward).labels, 0
    for edge in entries(edges, node):
        draft.work += 16 + labels.count[edges.node[edge]]
        for entry in entries(labels, edges.node[edge]):
            hub, cost = labels.node[entry], edges.cost[edge] + labels.cost[entry]
            if cost < offered.cost[hub]:
                lower(offered, hub, cost)
                state.by_edge[hub], state.by_entry[hub] = edge, entry
    for number in range(offered.count):
        state.kept[kept] = hub = offered.listed[number]
        kept += not _is_bettered(facing, hub, offered)
        draft.work += facing.count[hub]
    state.allowance -= kept + 1
    has_room = state.allowance >= 0 and labels.used + kept < len(labels.node) and reserve(labels, node, kept + 1)
    if has_room:
        for number in range(kept):
            hub = state.kept[number]
            chain = add_chain(draft.chains, edges.tag[state.by_edge[hub]], labels.tag[state.by_entry[hub]])
            append(labels, node, hub, offered.cost[hub], chain)
        append(labels, node, node, 0.0, ARRIVED)
    clear(offered)
    return has_room
