"""The finished index, with each node's links sorted so that a query can skip most of it.

A route that has just passed a blocked cell need only go on into the quarter of the map that it turns towards. Were any
other way as short, the route could have taken a diagonal step sooner, and a query finds it by that one instead.

    # h h      Arriving at the corner C from the west, it goes on north, north-east or east (`h`).
    v C h      Arriving from the north, it goes on west, south-west or south (`v`).
    v v .

A list holds first the links for a horizontal arrival, then those for both, for a vertical one, and for neither.
"""

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.geometry.directions import NORTH
from ..hierarchy.graph import SLICE_WORK
from ..hierarchy.lists import put
from ..hierarchy.tables import Hierarchy, is_labelled
from ..hierarchy.trails import locate
from .rays import COL_STEPS, ROW_STEPS, Rays, Survey, offset

_HORIZONTAL, _BOTH, _VERTICAL, _NEITHER = range(4)


@bundle
class CornerTables(Bundle):
    """No query writes to them, so threads may share them."""

    hierarchy: Hierarchy
    rays: Rays  # they stop at jump points
    node_at: Int32s  # of each cell that is a corner
    first_link: Int32s  # at 4 * node + the part of its list
    is_stale: bool  # the map has been edited since


@inline
def links_after_arrival(tables: CornerTables, node: int, vertical: int) -> tuple[int, int]:
    return tables.first_link[4 * node + vertical], tables.first_link[4 * node + vertical + 2]


@kernel
def sort_links(tables: CornerTables, survey: Survey, node: int) -> int:
    """Sort the links of one slice of nodes, from `node` on. Return the next node."""
    links, work = tables.hierarchy.out.links, 0
    while node < len(links.first) and work < SLICE_WORK:
        done, end = links.first[node], links.first[node] + links.count[node]
        for part in range(_NEITHER + 1):
            tables.first_link[4 * node + part] = done
            for link in range(done, done if part == _NEITHER else end):
                if _part_of_list(tables, survey, node, link) == part:
                    hub, cost, tag = links.node[link], links.cost[link], links.tag[link]
                    put(links, link, links.node[done], links.cost[done], links.tag[done])
                    put(links, done, hub, cost, tag)
                    done += 1
        work += 32 * links.count[node]
        node += 1
    return node


@helper
def _part_of_list(tables: CornerTables, survey: Survey, node: int, link: int) -> int:
    """Judge by the link's first edge, whose steps may come in any order: corner, bend, corner."""
    links, chains = tables.hierarchy.out.links, tables.hierarchy.chains
    if links.node[link] == node:
        return _BOTH
    tag = links.tag[link]
    at, stride, _ = locate(chains, chains.trail[tag] if is_labelled(tables.hierarchy, node) else tag)
    cell, next_corner = chains.waypoints[at], chains.waypoints[at + 2 * stride]
    down, right = offset(tables.rays, cell, next_corner)
    horizontal = vertical = False
    for blocked in range(NORTH):
        if survey.corners[cell] >> blocked & 1:
            towards_row, towards_col = down * ROW_STEPS[blocked], right * COL_STEPS[blocked]
            horizontal |= towards_row >= 0 >= towards_col
            vertical |= towards_col >= 0 >= towards_row
    if horizontal:
        return _BOTH if vertical else _HORIZONTAL
    return _VERTICAL if vertical else _NEITHER
