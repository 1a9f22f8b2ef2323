"""The cost between one end and any node, worked out on demand from those of the nodes above it.

Neighbours share most of what lies above them, so each further one takes little (Strasser and Zeitz, 2021).
"""

import sys

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline
from ...kernels.grid import INF
from .contraction import MAX_DEGREE
from .lists import Lists, Table, clear, entries, least_total, lower, new_table
from .meeting import Side, tabulate
from .tables import Hierarchy, is_labelled

_NO_WAY = sys.float_info.max  # in `Descent.known`, where inf stands for not known


@bundle
class Descent(Bundle):
    hubs: Table  # between the end and each node that it links to; none is below 0
    known: Table
    stack: Int32s


def new_descent(hierarchy: Hierarchy) -> Descent:
    nodes, stack = len(hierarchy.height), np.empty((hierarchy.depth + 1) * MAX_DEGREE, np.int32)
    return Descent(hubs=new_table(nodes), known=new_table(nodes), stack=stack)


@helper
def begin_descent(descent: Descent, side: Side) -> None:
    clear(descent.hubs)
    clear(descent.known)
    tabulate(side, descent.hubs)


@inline
def descend(hierarchy: Hierarchy, descent: Descent, links: Lists, node: int) -> float:
    """Return the cost between a node and the end. `links` go the other way than that side's."""
    if descent.known.cost[node] == INF:
        _work_out(hierarchy, descent, links, node)
    cost = descent.known.cost[node]
    return cost if cost < _NO_WAY else INF


@helper
def _work_out(hierarchy: Hierarchy, descent: Descent, links: Lists, node: int) -> None:
    known, stack, depth = descent.known.cost, descent.stack, 1
    stack[0] = node
    while depth:
        node, waiting = stack[depth - 1], depth
        if known[node] == INF:
            if is_labelled(hierarchy, node):
                least = least_total(links, entries(links, node), descent.hubs.cost)
            else:
                least, first = descent.hubs.cost[node], links.first[node]
                for link in range(first, first + links.count[node] - 1):  # the last is its own
                    stack[depth] = above = links.node[link]
                    depth += known[above] == INF
                    least = min(least, known[above] + links.cost[link])
                if depth > waiting:
                    continue
            lower(descent.known, node, min(least, _NO_WAY))
        depth -= 1
