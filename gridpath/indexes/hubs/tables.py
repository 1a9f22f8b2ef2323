"""The finished hierarchy: each node's list of hubs, sorted so that a query can skip most of it.

A route that has just passed a blocked cell need only go on into the quarter of the map that it turns towards. Were any
other way as short, the route could have taken a diagonal step sooner, and a query finds it by that one instead.

    # h h      Arriving at the corner C from the west, it goes on north, north-east or east (`h`).
    v C h      Arriving from the north, it goes on west, south-west or south (`v`).
    v v .

A list holds first the hubs for a horizontal arrival, then those for both, for a vertical one, and for neither.
"""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.geometry.directions import NORTH
from .graph import CORE, SLICE_WORK, Graph, Lists, entries
from .rays import COL_STEPS, ROW_STEPS, Rays, Survey, offset
from .trails import ARRIVED, Chains, locate

_HORIZONTAL, _BOTH, _VERTICAL, _NEITHER = range(4)


@bundle
class Hierarchy(Bundle):
    """Read-only once built, so threads may share one. A *link* is an entry in a node's list of hubs."""

    rays: Rays  # they stop at jump points
    chains: Chains
    node_at: Int32s  # of each cell that is a corner
    height: Int32s  # when each node was contracted, or CORE
    is_all_core: bool
    core_edges: Lists  # without tags
    first_link: Int32s  # at 4 * node + the part of its list
    hub: Int32s  # of each link
    cost: Float64s
    chain: Int32s

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""
        fields = [field for part in (self, self.rays, self.chains, self.core_edges) for field in vars(part).values()]
        return sum(field.nbytes for field in fields if isinstance(field, np.ndarray))


def new_hierarchy(graph: Graph, rays: Rays) -> Hierarchy:
    """Return a hierarchy whose links are yet to be filed."""
    in_core = graph.height == CORE
    links = int(graph.hubs.count.sum() + graph.edges.count[~in_core].sum())
    return Hierarchy(
        rays=rays,
        chains=graph.chains.trimmed(),
        node_at=graph.node_at,
        height=graph.height,
        is_all_core=bool(in_core.all()),
        core_edges=graph.edges.of_only(in_core),
        first_link=np.zeros(4 * len(graph.cell) + 1, np.int32),
        hub=np.empty(links, np.int32),
        cost=np.empty(links),
        chain=np.empty(links, np.int32),
    )


@inline
def all_links(hierarchy: Hierarchy, node: int) -> tuple[int, int]:
    return hierarchy.first_link[4 * node], hierarchy.first_link[4 * node + 4]


@inline
def links_after_arrival(hierarchy: Hierarchy, node: int, vertical: int) -> tuple[int, int]:
    return hierarchy.first_link[4 * node + vertical], hierarchy.first_link[4 * node + vertical + 2]


@kernel
def file_links(hierarchy: Hierarchy, graph: Graph, survey: Survey, node: int) -> int:
    """Copy the lists of one slice of nodes, from `node` on. Return the next node."""
    link, until_work = hierarchy.first_link[4 * node], graph.work + SLICE_WORK
    while node < len(graph.cell) and graph.work < until_work:
        lists = graph.hubs if graph.height[node] == CORE else graph.edges
        for part in range(4):
            for entry in entries(lists, node):
                if _part_of_list(hierarchy, survey, lists.tag[entry]) == part:
                    hierarchy.hub[link], hierarchy.cost[link] = lists.node[entry], lists.cost[entry]
                    hierarchy.chain[link] = lists.tag[entry]
                    link += 1
            hierarchy.first_link[4 * node + part + 1] = link
        graph.work += 32 * lists.count[node]
        node += 1
    return node


@helper
def _part_of_list(hierarchy: Hierarchy, survey: Survey, chain: int) -> int:
    """Judge by the chain's first edge, whose steps may come in any order."""
    if chain == ARRIVED:
        return _BOTH
    at, stride, _ = locate(hierarchy.chains, hierarchy.chains.trail[chain])
    cell, next_corner = hierarchy.chains.cells[at], hierarchy.chains.cells[at + 2 * stride]
    down, right = offset(hierarchy.rays, cell, next_corner)
    horizontal = vertical = False
    for blocked in range(NORTH):
        if survey.corners[cell] >> blocked & 1:
            towards_row, towards_col = down * ROW_STEPS[blocked], right * COL_STEPS[blocked]
            horizontal |= towards_row >= 0 >= towards_col
            vertical |= towards_col >= 0 >= towards_row
    if horizontal:
        return _BOTH if vertical else _HORIZONTAL
    return _VERTICAL if vertical else _NEITHER
