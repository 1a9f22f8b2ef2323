"""The graph of corners. Its nodes are numbered in the order of their cells, and its waypoints are cells."""

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import kernel
from ..hierarchy.graph import SLICE_WORK, Draft, add_edge, may_go_on
from ..hierarchy.trails import add_trail
from .rays import Rays, Sightings, bend, scan


@bundle
class Corners(Bundle):
    cell: Int32s  # of each node
    node_at: Int32s  # of each cell that is a corner


@kernel
def join_corners(draft: Draft, corners: Corners, rays: Rays, seen: Sightings, node: int) -> int:
    """Add the edges of one slice of nodes, from `node` on. Return the next node. Compile it with NEAREST."""
    until_work = draft.work + SLICE_WORK
    while node < len(corners.cell) and may_go_on(draft, until_work):
        cell = corners.cell[node]
        scan(rays, cell, seen)
        for sighting in range(seen.count):
            other = seen.cell[sighting]
            if other > cell:
                trail = add_trail(draft.chains, cell, bend(rays, cell, other), other)
                add_edge(draft, node, corners.node_at[other], seen.cost[sighting], trail)
        draft.work += 32 * (seen.count + 1)
        node += 1
    return node
