"""Takes minor nodes out of the graph, with shortcuts that keep the costs between the rest.

A contracted node keeps the edges that it had at the time. They all lead higher, and some shortest route between any
two nodes only climbs such edges, crosses the core, and descends.
"""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.grid import INF
from ...kernels.search.heap import heap_pop, heap_push, new_heap
from ...kernels.work import Heap
from .graph import SLICE_WORK, Draft, add_edge, find_edge, may_go_on, way_count, way_of
from .lists import (
    ROUNDED_UP,
    Lists,
    Table,
    append,
    clear,
    entries,
    lower,
    meets_within,
    new_table,
    put,
    spread,
    unspread,
)
from .trails import join_trails, reverse_trail

MAX_DEGREE = 32  # a node takes about the cube of this to contract, so busier ones stay in the core
_GROWTH_WEIGHT = 4.0  # of shortcuts added per edge removed, against depth
_MOST_QUEUED = 1024  # in one search for ways round a node


@bundle
class Contraction(Bundle):
    contracted: int
    wanted: int
    patience: int  # how many nodes a search for ways round a node may settle
    queue: Heap  # the nodes still in question, by a priority that may be out of date
    depth: Int32s  # the longest climb that ends at each node
    around: Table  # from one neighbour, avoiding the node; empty between uses
    frontier: Heap
    shortcuts: int
    first_edge: Int32s  # of each shortcut past the node last tried: into the node,
    second_edge: Int32s  # and out of it


def new_contraction(nodes: int, core_nodes: int, patience: int) -> Contraction:
    first_edge, second_edge = np.empty((2, MAX_DEGREE**2), np.int32)
    return Contraction(
        wanted=nodes - core_nodes,
        patience=patience,
        queue=Heap(size=nodes, keys=np.zeros(nodes + 1), items=np.arange(nodes + 1, dtype=np.int32)),
        depth=np.zeros(nodes, np.int32),
        around=new_table(nodes),
        frontier=new_heap(_MOST_QUEUED + 1),
        first_edge=first_edge,
        second_edge=second_edge,
    )


@kernel
def contract_some(draft: Draft, state: Contraction) -> bool:
    """Work for one slice. Return whether there is more to do."""
    queue, until_work = state.queue, draft.work + SLICE_WORK
    while state.contracted < state.wanted and queue.size:
        if not may_go_on(draft, until_work):
            return True
        node = heap_pop(queue)
        leaving, entering = draft.out.edges.count[node], draft.into.edges.count[node]
        if max(leaving, entering) > MAX_DEGREE:
            continue
        _find_shortcuts(draft, state, node)
        growth = state.shortcuts * 2 / max(way_count(draft) * (leaving + entering), 1)
        priority = state.depth[node] + _GROWTH_WEIGHT * growth
        if queue.size and priority > queue.keys[0]:
            heap_push(queue, priority, node)
        else:
            if state.patience:
                _drop_needless_shortcuts(draft, state, node)
            _contract(draft, state, node)
    return False


@inline
def _through(draft: Draft, one: int, two: int) -> float:
    return draft.into.edges.cost[one] + draft.out.edges.cost[two]


@inline
def _keep_if_needed(draft: Draft, state: Contraction, one: int, two: int) -> None:
    """List a pair of edges, unless one more edge from the nodes `around` does as well."""
    target, costs, limit = draft.out.edges.node[two], state.around.cost, _through(draft, one, two) * ROUNDED_UP
    draft.work += draft.into.edges.count[target]
    if costs[target] > limit and not meets_within(draft.into.edges, target, costs, limit):
        state.first_edge[state.shortcuts], state.second_edge[state.shortcuts] = one, two
        state.shortcuts += 1


@helper
def _find_shortcuts(draft: Draft, state: Contraction, node: int) -> None:
    """List the pairs of a node's edges that no other route of one or two edges can replace."""
    out, into, costs = draft.out.edges, draft.into.edges, state.around.cost
    draft.work += 64
    state.shortcuts = 0
    for one in entries(into, node):
        source = into.node[one]
        spread(out, source, costs)
        costs[source], costs[node] = 0.0, INF
        for two in range(out.first[node], one if draft.is_symmetric else out.first[node] + out.count[node]):
            _keep_if_needed(draft, state, one, two)
        unspread(out, source, costs)
        costs[source] = INF
        draft.work += out.count[source]


@helper
def _drop_needless_shortcuts(draft: Draft, state: Contraction, node: int) -> None:
    """Look further for ways round. That is too slow to rank nodes by, but keeps the graph sparse."""
    listed, first = state.shortcuts, 0
    state.shortcuts = 0
    while first < listed:
        one, end, limit = state.first_edge[first], first, 0.0
        while end < listed and state.first_edge[end] == one:
            limit = max(limit, _through(draft, one, state.second_edge[end]))
            end += 1
        _search_around(draft, state, draft.into.edges.node[one], node, limit)
        for shortcut in range(first, end):
            _keep_if_needed(draft, state, one, state.second_edge[shortcut])
        clear(state.around)
        first = end


@helper
def _search_around(draft: Draft, state: Contraction, source: int, avoided: int, limit: float) -> None:
    edges, around, frontier, patience = draft.out.edges, state.around, state.frontier, state.patience
    frontier.size = 0
    lower(around, source, 0.0)
    heap_push(frontier, 0.0, source)
    while frontier.size and patience:
        so_far = frontier.keys[0]
        node = heap_pop(frontier)
        if so_far == around.cost[node]:
            patience -= 1
            draft.work += 32 + edges.count[node]
            for edge in entries(edges, node):
                other, cost = edges.node[edge], so_far + edges.cost[edge]
                if cost < min(around.cost[other], limit) and other != avoided and frontier.size < _MOST_QUEUED:
                    lower(around, other, cost)
                    heap_push(frontier, cost, other)


@helper
def _contract(draft: Draft, state: Contraction, node: int) -> None:
    out, into = draft.out.edges, draft.into.edges
    for backward in range(way_count(draft)):
        edges = way_of(draft, backward).edges
        for edge in entries(edges, node):
            other = edges.node[edge]
            _remove_edge(way_of(draft, 1 - backward).edges, other, node)
            state.depth[other] = max(state.depth[other], state.depth[node] + 1)
    for shortcut in range(state.shortcuts):
        one, two = state.first_edge[shortcut], state.second_edge[shortcut]
        trail = join_trails(draft.chains, into.node[one], reverse_trail(into.tag[one], node), out.tag[two])
        add_edge(draft, into.node[one], out.node[two], _through(draft, one, two), trail)
    for backward in range(way_count(draft)):  # its edges serve in place of a label, which includes its owner
        append(way_of(draft, backward).edges, node, node, 0.0, ~node)
    draft.height[node], draft.depth = state.contracted, max(draft.depth, state.depth[node] + 1)
    state.contracted += 1


@inline
def _remove_edge(edges: Lists, owner: int, node: int) -> None:
    last = edges.first[owner] + edges.count[owner] - 1
    put(edges, find_edge(edges, owner, node), edges.node[last], edges.cost[last], edges.tag[last])
    edges.count[owner] -= 1
