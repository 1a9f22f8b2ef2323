"""Prices as small whole multiples of one unit, which floods and swatches need, and chunks are fastest with."""

from collections.abc import Generator
from fractions import Fraction
from typing import Self

import numpy as np

from ..compiler.bits import bits_of
from ..compiler.bundle import Bundle
from ..compiler.jit import inline, kernel
from ..compiler.lanes import LINE_LANES
from ..graph.graph import Graph
from ..kernels.ask import Units
from ..kernels.geometry.cells import line_count, line_of, window_of
from ..kernels.grid import INF, Box, Grid
from ..kernels.search.flood.entries import BUCKETS
from .base import Changes, Index, Site

_WHOLE = 1e-13  # relative: a price this close to a multiple is that multiple
_MISFIT = BUCKETS - 1  # in the plane, for a price that is no such multiple
_RUN = 2048  # cells


@inline
def _convert_run(grid: Grid, units: Units, start: int, cells: range) -> int:
    """Return how many more misfits there are. It has no branches, so that it runs in vector registers."""
    prices, plane, unit, per_unit, more = grid.price, units.plane, units.unit, 1 / units.unit, 0
    for cell in cells:
        price = prices[start + cell]
        rounded = min(price * per_unit, _MISFIT) + 2.0**52  # its lowest bits are the nearest whole number
        fits = abs((rounded - 2.0**52) * unit - price) <= _WHOLE * price
        fits &= price >= prices[cell]  # the flood counts on no slope being cheaper than a level step
        count = (bits_of(rounded) if fits else _MISFIT) & _MISFIT if price < INF else 0
        more += (count == _MISFIT) - (plane[start + cell] == _MISFIT)
        plane[start + cell] = count
    return more


@inline
def _count_dear_slopes(grid: Grid, units: Units, cells: range) -> int:
    plane, count = units.plane, 0
    for start in range(grid.cells, len(grid.price) if grid.levels > 1 else 0, grid.cells):
        for cell in cells:
            count += plane[start + cell] > plane[cell]
    return count


@kernel
def convert_prices(grid: Grid, units: Units, box: Box, stop_at_misfit: bool) -> int:
    """Return how many more misfits there are or, to stop at them, the place in the plane at which their run ends."""
    more, window = 0, window_of(box)
    for line in range((grid.cells + _RUN - 1) // _RUN if stop_at_misfit else line_count(window)):
        end = min((line + 1) * _RUN, grid.cells)
        cells = range(line * _RUN, end) if stop_at_misfit else line_of(grid, window, line)
        units.dear_slopes -= _count_dear_slopes(grid, units, cells)
        for start in range(0, len(grid.price) if grid.levels > 1 else 1, grid.cells):
            more += _convert_run(grid, units, start, cells)
            if more and stop_at_misfit:
                return start + end
        units.dear_slopes += _count_dear_slopes(grid, units, cells)
    return more


def _parts(grid: Grid, units: Units) -> list[tuple[Grid, Units]]:
    """A large mover's squeezed prices go into the second half of the plane."""
    if grid.size == 1:
        return [(grid, units)]
    return [(grid, units), (grid.but(price=grid.squeezes.price), units.but(plane=units.plane[grid.cells :]))]


class WholePrices(Index):
    kernels = ((convert_prices, ()),)

    def __init__(self, grid: Grid, units: Units) -> None:
        self._parts, self._units, self._misfits = _parts(grid, units), units, 0

    @classmethod
    def suits(cls, graph: Graph) -> bool:
        grid = graph.grid
        may_flood = grid.steps_are_equal and (grid.size == 1 or graph.blueprint.pays_to_enter)
        return (may_flood or (grid.alternating and graph.blueprint.is_plain)) and 1e-300 < grid.cheapest < INF

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        grid = site.graph.grid
        unit = grid.cheapest
        while True:
            units = Units(plane=np.zeros(len(grid.price) * min(grid.size, 2) + LINE_LANES, np.uint8), unit=unit)
            for priced, part in _parts(grid, units):
                if converted := convert_prices(priced, part, site.graph.blueprint.everything, True):
                    break
            else:
                return cls(grid, units)
            ratio = min(priced.price[part.plane[:converted].argmax()] / unit, _MISFIT)
            parts = Fraction(ratio).limit_denominator(_MISFIT).denominator
            if parts == 1 or ratio * parts >= _MISFIT:
                return None
            unit /= parts
            yield 0.0

    def follow(self, site: Site, changes: Changes) -> bool:
        for box in changes.boxes:
            self._misfits += sum(convert_prices(*part, box, False) for part in self._parts)
        return True

    def applies(self) -> bool:
        return not self._misfits

    def view(self) -> Bundle:
        return self._units
