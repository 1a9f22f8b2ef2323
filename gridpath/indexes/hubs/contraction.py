"""Takes minor nodes out of the graph, with shortcuts that keep the distances between the rest.

A contracted node keeps the edges that it had at the time. They all lead higher, and some shortest route between any
two nodes only climbs such edges, crosses the core, and descends.
"""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.search.heap import heap_pop, heap_push
from ...kernels.work import Heap
from .graph import SLICE_WORK, Graph, Lists, append, entries, may_go_on, meets_within, put, spread, unspread
from .trails import ARRIVED, add_chain, join_trails

_MAX_DEGREE = 32  # a node takes about the cube of this to contract, so busier ones stay in the core
_GROWTH_WEIGHT = 4.0  # of shortcuts added per edge removed, against depth


@bundle
class Contraction(Bundle):
    contracted: int
    queue: Heap  # the nodes still in question, by a priority that may be out of date
    depth: Int32s  # the longest climb that ends at each node
    costs: Float64s  # inf between uses
    shortcuts: Int32s  # pairs of edges of the node last tried


def new_contraction(nodes: int) -> Contraction:
    queue = Heap(size=nodes, keys=np.zeros(nodes + 1), items=np.arange(nodes + 1, dtype=np.int32))
    shortcuts = np.empty(_MAX_DEGREE**2, np.int32)
    return Contraction(queue=queue, depth=np.zeros(nodes, np.int32), costs=np.full(nodes, np.inf), shortcuts=shortcuts)


@kernel
def contract_some(graph: Graph, state: Contraction, wanted: int) -> bool:
    """Work for one slice towards `wanted` contracted nodes. Return whether there is more to do."""
    queue, until_work = state.queue, graph.work + SLICE_WORK
    while state.contracted < wanted and queue.size:
        if not may_go_on(graph, until_work):
            return True
        node = heap_pop(queue)
        degree = graph.edges.count[node]
        if degree > _MAX_DEGREE:
            continue
        shortcuts = _find_shortcuts(graph, state, node)
        priority = state.depth[node] + _GROWTH_WEIGHT * shortcuts / max(degree, 1)
        if queue.size and priority > queue.keys[0]:
            heap_push(queue, priority, node)
        else:
            _contract(graph, state, node, shortcuts)
    return False


@helper
def _find_shortcuts(graph: Graph, state: Contraction, node: int) -> int:
    """List the pairs of a node's edges that no other route of one or two edges can replace, and count them."""
    edges, costs, found = graph.edges, state.costs, 0
    graph.work += 64
    for one in entries(edges, node):
        spread(edges, edges.node[one], costs)
        costs[node] = np.inf
        for two in range(edges.first[node], one):
            other, through = edges.node[two], edges.cost[one] + edges.cost[two]
            graph.work += edges.count[other]
            if costs[other] > through and not meets_within(edges, other, costs, through):
                state.shortcuts[2 * found], state.shortcuts[2 * found + 1] = one, two
                found += 1
        unspread(edges, edges.node[one], costs)
    return found


@helper
def _contract(graph: Graph, state: Contraction, node: int, shortcuts: int) -> None:
    edges = graph.edges
    for edge in entries(edges, node):
        other = edges.node[edge]
        _remove_edge(edges, other, node)
        state.depth[other] = max(state.depth[other], state.depth[node] + 1)
    for shortcut in range(shortcuts):
        one, two = state.shortcuts[2 * shortcut], state.shortcuts[2 * shortcut + 1]
        cost, trail = edges.cost[one] + edges.cost[two], join_trails(graph.chains, edges.tag[one] ^ 1, edges.tag[two])
        _set_edge(edges, edges.node[one], edges.node[two], cost, trail)
        _set_edge(edges, edges.node[two], edges.node[one], cost, trail + 1)
    # From here on its edges serve as its list of hubs, and every such list includes its owner.
    for edge in entries(edges, node):
        edges.tag[edge] = add_chain(graph.chains, edges.tag[edge], ARRIVED)
    append(edges, node, node, 0.0, ARRIVED)
    graph.height[node] = state.contracted
    state.contracted += 1


@helper
def _find_edge(edges: Lists, owner: int, node: int) -> int:
    for edge in entries(edges, owner):
        if edges.node[edge] == node:
            return edge
    return -1


@inline
def _remove_edge(edges: Lists, owner: int, node: int) -> None:
    last = edges.first[owner] + edges.count[owner] - 1
    put(edges, _find_edge(edges, owner, node), edges.node[last], edges.cost[last], edges.tag[last])
    edges.count[owner] -= 1


@helper
def _set_edge(edges: Lists, owner: int, node: int, cost: float, trail: int) -> None:
    longer = _find_edge(edges, owner, node)
    if longer >= 0:
        put(edges, longer, node, cost, trail)
    else:
        append(edges, owner, node, cost, trail)
