"""Prices as small whole multiples of one unit, which is what the flood loop needs."""

from fractions import Fraction

import numpy as np

from ..compiler.bundle import Bundle, Bytes, bundle
from ..compiler.jit import kernel
from ..kernels.flood import BUCKETS
from ..kernels.grid import INF, Box, Grid
from .geometry import whole

_WHOLE = 1e-13  # relative: a price this close to a multiple is that multiple


@bundle
class Units(Bundle):
    plane: Bytes  # 0 at a closed position, and at a misfit
    unit: float
    misfits: int  # positions whose price is no such multiple
    misfit_price: float  # one of them
    misfit: Bytes


@kernel
def _convert(grid: Grid, units: Units, box: Box, stop_at_misfit: bool) -> None:
    per_unit = 1 / units.unit
    height = box.row_1 - box.row_0
    for line in range(height * (box.level_1 - box.level_0)):
        first = ((box.level_0 + line // height) * grid.rows + box.row_0 + line % height) * grid.cols
        for cell in range(first + box.col_0, first + box.col_1):
            price = grid.price[cell]
            count = int(min(price * per_unit + 0.5, BUCKETS))
            fits = count < BUCKETS and abs(count * units.unit - price) <= _WHOLE * price
            for other_kind in range(grid.cells + cell, len(grid.price), grid.cells):  # up and down must cost the same
                fits = fits and (grid.price[other_kind] == price or grid.price[other_kind] == INF)
            units.plane[cell] = count if fits else 0
            misfit = int(not fits and price < INF)
            if misfit != units.misfit[cell]:
                units.misfits += misfit - units.misfit[cell]
                units.misfit[cell], units.misfit_price = misfit, price
                if stop_at_misfit:
                    return


def find_units(grid: Grid) -> Units | None:
    """Return the grid's prices in units, or None if they have no unit in common."""
    if not 1e-300 < grid.cheapest < INF:
        return None
    units = Units(plane=np.empty(grid.cells, np.uint8), unit=grid.cheapest)
    while True:
        units.misfit, units.misfits = np.zeros(grid.cells, np.uint8), 0
        _convert(grid, units, whole(grid), True)
        if not units.misfits:
            return units
        ratio = min(units.misfit_price / units.unit, BUCKETS)
        parts = Fraction(ratio).limit_denominator(BUCKETS).denominator
        if parts == 1 or ratio * parts >= BUCKETS:
            return None
        units.unit /= parts


def patch_units(grid: Grid, units: Units, box: Box) -> None:
    _convert(grid, units, box, False)
