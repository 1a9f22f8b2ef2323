"""Keeping the lists of links, drops and oddly priced steps."""

import numpy as np

from ..compiler.jit import helper, kernel
from ..kernels.geometry.cells import distance_between
from ..kernels.grid import FREED, LINK, LINK_MODE, Edges, Grid

_PLANES = {"next_out": np.int32, "next_in": np.int32, "source": np.int32, "target": np.int32, "direction": np.int32}
_PLANES |= {"note": np.int32, "price": np.float64}  # type: ignore[dict-item]


def make_room(grid: Grid, more: int) -> None:
    """See to it that `more` edges can be added."""
    if "edges" not in vars(grid):
        grid.edges = Edges(first_out=np.zeros(grid.cells, np.int32), first_in=np.zeros(grid.cells, np.int32))
    edges = grid.edges
    if edges.count + more >= len(edges.price):
        for name, dtype in _PLANES.items():
            plane = np.zeros(2 * (edges.count + more) + 64, dtype)
            if edges.used:
                plane[: edges.used + 1] = getattr(edges, name)[: edges.used + 1]
            setattr(edges, name, plane)


@helper
def add_edge(edges: Edges, source: int, target: int, direction: int, price: float, note: int) -> None:
    edge = edges.spare
    if edge:
        edges.spare = edges.next_out[edge]
    else:
        edge = edges.used = edges.used + 1
    edges.count += 1
    edges.source[edge], edges.target[edge], edges.direction[edge] = source, target, direction
    edges.price[edge], edges.note[edge] = price, note
    edges.next_out[edge], edges.first_out[source] = edges.first_out[source], edge
    edges.next_in[edge], edges.first_in[target] = edges.first_in[target], edge


@helper
def drop_edges(edges: Edges, source: int, link_target: int) -> None:
    """Drop the link from a cell to `link_target` or, if that is -1, all its other edges."""
    kept, edge = 0, edges.first_out[source]
    while edge:
        following, target = edges.next_out[edge], edges.target[edge]
        if (target == link_target) if edges.direction[edge] == LINK else (link_target < 0):
            if kept:
                edges.next_out[kept] = following
            else:
                edges.first_out[source] = following
            if edges.first_in[target] == edge:
                edges.first_in[target] = edges.next_in[edge]
            else:
                before = edges.first_in[target]
                while edges.next_in[before] != edge:
                    before = edges.next_in[before]
                edges.next_in[before] = edges.next_in[edge]
            edges.direction[edge], edges.next_out[edge], edges.spare = FREED, edges.spare, edge
            edges.count -= 1
        else:
            kept = edge
        edge = following


@kernel
def set_link(grid: Grid, source: int, target: int, cost: float, may_exist: bool) -> None:
    """Set a link's cost, or remove it with a cost of -1."""
    if may_exist:
        drop_edges(grid.edges, source, target)
    if cost >= 0:
        add_edge(grid.edges, source, target, LINK, cost, LINK_MODE)
        grid.link_floor = min(grid.link_floor, cost)
        grid.link_rate = min(grid.link_rate, cost / distance_between(grid, source, target, 1))
