"""Labels for the core, by pruned landmark labelling.

Each node takes a turn as a hub, and joins the label of every node that no earlier hub connects it to by a shortest
route. Any order gives right answers. The labels are short if the nodes that serve the most routes go first.
"""

import numpy as np

from ...compiler.bundle import Bundle, Bytes, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.search.heap import heap_pop, heap_push, new_heap
from ...kernels.work import Heap
from .forest import Forest, Tree, merit, new_forest, plant, serve
from .graph import CORE, SLICE_WORK, Draft, may_go_on, way_count, way_of
from .lists import ROUNDED_UP, Table, append, clear, entries, lower, meets_within, new_table, spread, unspread
from .trails import ARRIVED, add_chain, reverse_trail


@bundle
class Labelling(Bundle):
    finished: int  # how many nodes have had their turn
    core: Int32s  # its nodes, shuffled
    next_root: int  # the place in `core` where sampling goes on
    roots_left: int  # to try for the sample that is being taken
    is_hub: Bytes
    candidates: Heap  # by a merit that may since have fallen
    forest: Forest
    tree: Tree
    frontier: Heap
    reached: Table  # from the root; empty between searches
    root_costs: Float64s  # from the root to its hubs; inf between searches
    chain: Int32s  # each node's trail to its parent, and later its whole chain to the root


def new_labelling(draft: Draft) -> Labelling:
    nodes = len(draft.height)
    core = np.flatnonzero(draft.height == CORE).astype(np.int32)
    np.random.default_rng(0).shuffle(core)  # seeded, so that one map always gives the same routes
    candidates, frontier = new_heap(len(core) + 1), new_heap(int(draft.out.edges.count[core].sum()) + 2)
    return Labelling(
        core=core,
        is_hub=np.zeros(nodes, np.uint8),
        candidates=candidates,
        forest=new_forest(nodes, len(core)),
        tree=Tree(order=np.empty_like(core), cost=np.empty(len(core)), parent=np.empty(nodes, np.int32)),
        frontier=frontier,
        reached=new_table(nodes),
        root_costs=np.full(nodes, np.inf),
        chain=np.empty(nodes, np.int32),
    )


@kernel
def label_some(draft: Draft, state: Labelling) -> None:
    """Add hubs for one slice."""
    forest, until_work = state.forest, draft.work + SLICE_WORK
    while state.finished < len(state.core) and may_go_on(draft, until_work):
        if state.roots_left:
            _sample(draft, state)
        elif 2 * forest.unserved <= forest.count and (forest.count or not state.candidates.size):
            _clear_forest(state)  # what is left of the old sample is too little to judge by
        else:
            _try_candidate(draft, state)


@inline
def _clear_forest(state: Labelling) -> None:
    state.forest.count = state.forest.unserved = state.candidates.size = 0
    state.roots_left = len(state.core)
    for place in range(len(state.core)):
        state.forest.latest[state.core[place]] = -1


@helper
def _sample(draft: Draft, state: Labelling) -> None:
    """Plant one more tree and, if it is the last, rank the remaining nodes by the forest."""
    forest, core = state.forest, state.core
    root = core[state.next_root]
    state.next_root = (state.next_root + 1) % len(core)
    if not state.is_hub[root]:
        _grow_tree(draft, state, root, 0)
        plant(forest, state.tree)
    state.roots_left = 0 if forest.count >= forest.wanted else state.roots_left - 1
    for place in range(0 if state.roots_left else len(core)):
        if not state.is_hub[core[place]]:
            heap_push(state.candidates, float(-merit(forest, core[place])), core[place])


@inline
def _try_candidate(draft: Draft, state: Labelling) -> None:
    believed = -state.candidates.keys[0]
    node = heap_pop(state.candidates)
    actual = merit(state.forest, node)
    draft.work += 64
    if actual < believed:
        heap_push(state.candidates, float(-actual), node)
    else:
        serve(state.forest, node)
        _add_hub(draft, state, node)


@helper
def _add_hub(draft: Draft, state: Labelling, hub: int) -> None:
    tree, chain = state.tree, state.chain
    for backward in range(way_count(draft)):
        _grow_tree(draft, state, hub, backward)
        for turn in range(tree.count):
            node = tree.order[turn]
            chain[node] = add_chain(draft.chains, chain[node], chain[tree.parent[node]]) if turn else ARRIVED
            append(way_of(draft, 1 - backward).labels, node, hub, tree.cost[turn], chain[node])
    state.is_hub[hub] = 1
    state.finished += 1


@helper
def _grow_tree(draft: Draft, state: Labelling, root: int, backward: int) -> None:
    """Run Dijkstra's search from or to `root`, leaving out the nodes that a hub already connects it to."""
    way, facing = way_of(draft, backward), way_of(draft, 1 - backward).labels
    edges, tree, frontier, reached = way.edges, state.tree, state.frontier, state.reached
    spread(way.labels, root, state.root_costs)
    tree.count = 0
    lower(reached, root, 0.0)
    heap_push(frontier, 0.0, root)
    while frontier.size:
        so_far = frontier.keys[0]
        node = heap_pop(frontier)
        if so_far > reached.cost[node]:
            continue
        draft.work += 64 + facing.count[node]
        if state.is_hub[node] or meets_within(facing, node, state.root_costs, so_far * ROUNDED_UP):
            continue
        tree.order[tree.count], tree.cost[tree.count] = node, so_far
        tree.count += 1
        draft.work += edges.count[node]
        for edge in entries(edges, node):
            other, further = edges.node[edge], so_far + edges.cost[edge]
            if further < reached.cost[other]:
                lower(reached, other, further)
                tree.parent[other], state.chain[other] = node, reverse_trail(edges.tag[edge], node)
                heap_push(frontier, further, other)
    clear(reached)
    unspread(way.labels, root, state.root_costs)
