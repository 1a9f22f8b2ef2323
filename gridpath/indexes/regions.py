"""Regions, which answer "no way" without a search: a union-find forest over the positions that hops join."""

from collections.abc import Generator
from typing import Self

import numpy as np

from ..compiler.bits import lowest_bit
from ..compiler.bundle import Bundle, Int32s, bundle, reader
from ..compiler.jit import Switch, inline, kernel
from ..kernels.ask import Ask
from ..kernels.geometry.boxes import around_hops, slabs
from ..kernels.geometry.cells import line_count, line_of, window_of
from ..kernels.geometry.states import cell_in
from ..kernels.grid import INF, Box, Grid
from ..kernels.hooks import may_be_joined
from ..kernels.rules.hops import steps_from
from ..kernels.rules.squeezing import is_stance
from ..kernels.rules.successors import add_special_hops
from ..kernels.work import Work
from .base import Changes, Index, Site

REGIONS = Switch("regions")


@bundle
class Forest(Bundle):
    parent: Int32s  # by position, and never higher than it; empty if nothing is known


UNKNOWN_REGIONS = Forest()
_read = reader(Forest)


@inline
def _root(parent: Int32s, position: int) -> int:
    while parent[position] != position:
        position = parent[position]
    return position


@may_be_joined.when(REGIONS)
def _share_a_root(ask: Ask, a: int, b: int) -> bool:
    parent = _read(ask.regions).parent
    return not len(parent) or _root(parent, a) == _root(parent, b)


@inline
def _join(parent: Int32s, a: int, b: int) -> None:
    """Climb from whichever is higher, splicing it in below the other."""
    while parent[a] != parent[b]:
        if parent[a] < parent[b]:
            a, b = b, a
        above, parent[a] = parent[a], parent[b]
        a = above


@kernel
def join_regions(grid: Grid, work: Work, ask: Ask, forest: Forest, box: Box) -> int:
    """Join the ends of every hop that starts in a box."""
    work.meter.fault = 0
    for line in range(line_count(window_of(box))):
        for position in line_of(grid, window_of(box), line):
            if grid.price[position] == INF:
                continue
            exits, work.hops.count = steps_from(grid, position, False), 0
            while exits:
                _join(forest.parent, position, position + grid.offset[lowest_bit(exits)])
                exits &= exits - 1
            for layer in range(grid.layers if grid.has_special else 0):
                if is_stance(grid, position + layer * grid.cells):
                    add_special_hops(grid, work, ask, position + layer * grid.cells, False)
            for hop in range(work.hops.count):
                _join(forest.parent, position, cell_in(grid, work.hops.state[hop]))
    return work.meter.fault


@kernel
def flatten_regions(forest: Forest) -> None:
    for position in range(len(forest.parent)):
        forest.parent[position] = forest.parent[forest.parent[position]]


class Regions(Index):
    """Closing a cell leaves them too generous, which is safe."""

    switches = (REGIONS,)
    kernels = ((join_regions, ()), (flatten_regions, ()))

    def __init__(self, cells: int) -> None:
        self._forest = Forest(parent=np.arange(cells, dtype=np.int32))

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        regions, parts = cls(site.graph.grid.cells), slabs(site.graph.grid)
        for done, box in enumerate(parts, 1):
            if site.run_bare(join_regions, regions._forest, box):
                return None
            yield done / len(parts)
        flatten_regions(regions._forest)
        return regions

    def follow(self, site: Site, changes: Changes) -> bool:
        boxes = (around_hops(site.graph.grid, box) for box in changes.boxes)
        return not any(site.run_bare(join_regions, self._forest, box) for box in boxes)

    def view(self) -> Bundle:
        return self._forest

    def in_the_largest(self, is_open: np.ndarray) -> int:
        """Return a position in the region that has the most of some."""
        return int(np.argmax(np.bincount(np.asarray(self._forest.parent)[is_open])))
