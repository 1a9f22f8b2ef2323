"""Lists of hubs for the core, by pruned landmark labelling.

Each node takes a turn as a hub, and joins the list of every node that no earlier hub connects it to by a shortest
route. Any order gives right answers. The lists are short if the nodes that serve the most routes go first.
"""

import numpy as np

from ...compiler.bundle import Bundle, Bytes, Float64s, Int32s, bundle
from ...compiler.jit import helper, kernel
from ...kernels.search.heap import heap_pop, heap_push, new_heap
from ...kernels.work import Heap
from .forest import Forest, Tree, merit, new_forest, plant, serve
from .graph import CORE, SLICE_WORK, Graph, append, entries, may_go_on, meets_within, spread, unspread
from .trails import ARRIVED, add_chain


@bundle
class Labelling(Bundle):
    finished: int  # how many nodes have had their turn
    core: Int32s  # its nodes, shuffled
    next_root: int  # the place in `core` where sampling goes on
    is_hub: Bytes
    candidates: Heap  # by a merit that may since have fallen
    forest: Forest
    tree: Tree
    frontier: Heap
    reached: Int32s  # the nodes whose `cost` a search set
    cost: Float64s  # from the root; inf between searches
    root_costs: Float64s  # from the root to its hubs; inf between searches
    chain: Int32s  # each node's trail to its parent, and later its whole chain to the root


def new_labelling(graph: Graph) -> Labelling:
    nodes = len(graph.cell)
    core = np.flatnonzero(graph.height == CORE).astype(np.int32)
    np.random.default_rng(0).shuffle(core)  # seeded, so that one map always gives the same routes
    candidates, frontier = new_heap(len(core) + 1), new_heap(int(graph.edges.count[core].sum()) + 2)
    return Labelling(
        core=core,
        is_hub=np.zeros(nodes, np.uint8),
        candidates=candidates,
        forest=new_forest(nodes, len(core)),
        tree=Tree(order=np.empty_like(core), cost=np.empty(len(core)), parent=np.empty(nodes, np.int32)),
        frontier=frontier,
        reached=np.empty_like(core),
        cost=np.full(nodes, np.inf),
        root_costs=np.full(nodes, np.inf),
        chain=np.empty(nodes, np.int32),
    )


@kernel
def label_some(graph: Graph, state: Labelling) -> None:
    """Add hubs for one slice."""
    forest, candidates, until_work = state.forest, state.candidates, graph.work + SLICE_WORK
    while state.finished < len(state.core) and may_go_on(graph, until_work):
        if 2 * forest.unserved <= forest.count:
            _sample(graph, state)  # what is left of the old sample is too little to judge by
        believed = -candidates.keys[0]
        node = heap_pop(candidates)
        actual = merit(forest, node)
        if actual < believed:
            heap_push(candidates, float(-actual), node)
        else:
            serve(forest, node)
            _add_hub(graph, state, node)


@helper
def _sample(graph: Graph, state: Labelling) -> None:
    """Replace the forest, and rank the remaining nodes by it."""
    forest, core = state.forest, state.core
    forest.count = forest.unserved = state.candidates.size = 0
    for place in range(len(core)):
        forest.latest[core[place]] = -1
    for _ in range(len(core)):
        root = core[state.next_root]
        state.next_root = (state.next_root + 1) % len(core)
        if not state.is_hub[root]:
            _grow_tree(graph, state, root)
            plant(forest, state.tree)
            if forest.count >= forest.wanted:
                break
    for place in range(len(core)):
        if not state.is_hub[core[place]]:
            heap_push(state.candidates, float(-merit(forest, core[place])), core[place])


@helper
def _add_hub(graph: Graph, state: Labelling, hub: int) -> None:
    tree, chain = state.tree, state.chain
    _grow_tree(graph, state, hub)
    for turn in range(tree.count):
        node = tree.order[turn]
        chain[node] = add_chain(graph.chains, chain[node], chain[tree.parent[node]]) if turn else ARRIVED
        append(graph.hubs, node, hub, tree.cost[turn], chain[node])
    state.is_hub[hub] = 1
    state.finished += 1


@helper
def _grow_tree(graph: Graph, state: Labelling, root: int) -> None:
    """Run Dijkstra's search from `root`, leaving out the nodes that a hub already connects it to."""
    edges, tree, frontier, cost = graph.edges, state.tree, state.frontier, state.cost
    spread(graph.hubs, root, state.root_costs)
    tree.count, reached = 0, 1
    cost[root], state.reached[0] = 0.0, root
    heap_push(frontier, 0.0, root)
    while frontier.size:
        so_far = frontier.keys[0]
        node = heap_pop(frontier)
        if so_far > cost[node]:
            continue
        graph.work += 64 + graph.hubs.count[node]
        if state.is_hub[node] or meets_within(graph.hubs, node, state.root_costs, so_far):
            continue
        tree.order[tree.count], tree.cost[tree.count] = node, so_far
        tree.count += 1
        graph.work += edges.count[node]
        for edge in entries(edges, node):
            other, further = edges.node[edge], so_far + edges.cost[edge]
            if further < cost[other]:
                if cost[other] == np.inf:
                    state.reached[reached] = other
                    reached += 1
                cost[other], tree.parent[other], state.chain[other] = further, node, edges.tag[edge] ^ 1
                heap_push(frontier, further, other)
    for turn in range(reached):
        cost[state.reached[turn]] = np.inf
    unspread(graph.hubs, root, state.root_costs)
