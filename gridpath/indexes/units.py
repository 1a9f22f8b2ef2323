"""Prices as small whole multiples of one unit, which is what the flood loop needs, and what chunks are fastest with."""

from collections.abc import Generator
from fractions import Fraction
from typing import Self

import numpy as np

from ..compiler.bundle import Bundle, Bytes, bundle
from ..compiler.jit import kernel
from ..graph.graph import Graph
from ..kernels.ask import Units
from ..kernels.geometry.cells import line_count, line_of, window_of
from ..kernels.grid import INF, Box, Grid
from ..kernels.search.flood import BUCKETS
from .base import Changes, Index, Site

_WHOLE = 1e-13  # relative: a price this close to a multiple is that multiple


@bundle
class Misfits(Bundle):
    """Positions whose price is no such multiple."""

    plane: Bytes
    count: int
    price: float  # of one of them


@kernel
def convert_prices(grid: Grid, units: Units, misfits: Misfits, box: Box, stop_at_misfit: bool) -> None:
    per_unit = 1 / units.unit
    for line in range(line_count(window_of(box))):
        for cell in line_of(grid, window_of(box), line):
            price = grid.price[cell]
            count = int(min(price * per_unit + 0.5, BUCKETS))
            fits = count < BUCKETS and abs(count * units.unit - price) <= _WHOLE * price
            for other_kind in range(grid.cells + cell, len(grid.price), grid.cells):  # up and down must cost the same
                fits = fits and (grid.price[other_kind] == price or grid.price[other_kind] == INF)
            units.plane[cell] = count if fits else 0
            misfit = int(not fits and price < INF)
            if misfit != misfits.plane[cell]:
                misfits.count += misfit - misfits.plane[cell]
                misfits.plane[cell], misfits.price = misfit, price
                if stop_at_misfit:
                    return


class WholePrices(Index):
    kernels = ((convert_prices, ()),)

    def __init__(self, graph: Graph, units: Units, misfits: Misfits) -> None:
        self._graph, self._units, self._misfits = graph, units, misfits

    @classmethod
    def suits(cls, graph: Graph) -> bool:
        grid = graph.grid
        return grid.steps_are_equal and not graph.blueprint.grid.has_special and grid.size == 1 and 1e-300 < grid.cheapest < INF

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        grid = site.graph.grid
        units = Units(plane=np.empty(grid.cells, np.uint8), unit=grid.cheapest)
        while True:
            misfits = Misfits(plane=np.zeros(grid.cells, np.uint8))
            convert_prices(grid, units, misfits, site.graph.blueprint.everything, True)
            if not misfits.count:
                return cls(site.graph, units, misfits)
            ratio = min(misfits.price / units.unit, BUCKETS)
            parts = Fraction(ratio).limit_denominator(BUCKETS).denominator
            if parts == 1 or ratio * parts >= BUCKETS:
                return None
            units.unit /= parts
            yield 0.0

    def follow(self, site: Site, changes: Changes) -> bool:
        for box in changes.boxes:
            convert_prices(self._graph.grid, self._units, self._misfits, box, False)
        return True

    def applies(self) -> bool:
        return not self._misfits.count

    def view(self) -> Bundle:
        return self._units
