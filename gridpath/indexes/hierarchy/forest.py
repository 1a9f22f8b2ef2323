"""A sample of the routes that no hub serves yet, kept as trees, to tell which node would serve the most."""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper

_SAMPLES_PER_NODE = 8


@bundle
class Tree(Bundle):
    """Shortest routes from one root."""

    count: int
    order: Int32s  # its nodes, each after its parent
    cost: Float64s  # from the root, in that order
    parent: Int32s  # of each node


@bundle
class Forest(Bundle):
    """A *branch* is one node of one tree, and stands for the route to it. Those below it come straight after it."""

    wanted: int  # branches in a full sample
    count: int
    unserved: int
    parent: Int32s  # of each branch, or -1
    size: Int32s  # the unserved routes that pass or end at each branch
    earlier: Int32s  # the branch before it that has the same node, or -1
    latest: Int32s  # each node's last branch, or -1
    tally: Int32s  # one item a node, for use while planting


def new_forest(nodes: int, core_nodes: int) -> Forest:
    wanted = _SAMPLES_PER_NODE * core_nodes
    parent, size, earlier = np.empty((3, wanted + core_nodes), np.int32)
    latest, tally = np.empty((2, nodes), np.int32)
    return Forest(wanted=wanted, parent=parent, size=size, earlier=earlier, latest=latest, tally=tally)


@helper
def plant(forest: Forest, tree: Tree) -> None:
    tally = forest.tally
    for turn in range(tree.count):
        tally[tree.order[turn]] = 1
    for turn in range(tree.count - 1, 0, -1):
        tally[tree.parent[tree.order[turn]]] += tally[tree.order[turn]]
    # A node's tally is its size until it has a branch, and then the place for its next child.
    for turn in range(tree.count):
        node, branch, above = tree.order[turn], forest.count, -1
        if turn:
            parent = tree.parent[node]
            branch, above = tally[parent], forest.latest[parent]
            tally[parent] += tally[node]
        forest.parent[branch], forest.size[branch], forest.earlier[branch] = above, tally[node], forest.latest[node]
        forest.latest[node], tally[node] = branch, branch + 1
    forest.count += tree.count
    forest.unserved += tree.count


@helper
def merit(forest: Forest, node: int) -> int:
    """Count the unserved routes through a node, less those of its best tree: a node near a root shines there alone."""
    total = best = 0
    branch = forest.latest[node]
    while branch >= 0:
        total, best = total + forest.size[branch], max(best, forest.size[branch])
        branch = forest.earlier[branch]
    return total - best


@helper
def serve(forest: Forest, node: int) -> None:
    """Strike out the routes through a node."""
    branch = forest.latest[node]
    while branch >= 0:
        served = forest.size[branch]
        forest.unserved -= served
        above = forest.parent[branch]
        while served and above >= 0:
            forest.size[above] -= served
            above = forest.parent[above]
        below = branch
        while served:
            served -= forest.size[below] > 0
            forest.size[below] = 0
            below += 1
        branch = forest.earlier[branch]
