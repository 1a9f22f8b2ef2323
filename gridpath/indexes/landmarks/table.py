"""The table of costs, and the bound that a search reads from it."""

from ...compiler.bundle import Bundle, Int32s, Int64s, bundle, reader
from ...compiler.jit import Switch, inline
from ...compiler.lanes import RISE_LANES, greatest_rise, least_rise, prefetch_int
from ...kernels.ask import Ask
from ...kernels.geometry.cells import line_count, line_of
from ...kernels.grid import INF, Grid
from ...kernels.hooks import index_bound, is_well_guided, prefetch_index, prime_index
from ...kernels.rules.squeezing import is_stance
from ...kernels.search.endings import arrives
from ...kernels.search.heuristics import ending_window, window_count
from ...kernels.switches import FLAT
from ...kernels.work import Work

LANDMARKS = Switch("landmarks")
COLUMNS = RISE_LANES
FARTHEST = 1 << 30  # in units; also stands for no way
_MOST_ENDINGS = 1024  # looked at for one trip


@bundle
class Table(Bundle):
    """Along any walk, a column rises by no more than the walk's cost over `worth`, plus the column's debt."""

    heights: Int32s  # COLUMNS for each state: the cost from a landmark, or minus the cost to one, in units
    unit: float
    worth: float  # a unit, or a little less once rounded heights have been mended
    debts: Int64s
    is_rounded: bool
    has_backward_columns: bool  # the odd ones
    is_reversible: bool  # every step goes both ways and is equally long


@bundle
class Sighting(Bundle):
    """The range of each column over the endings of the trip in hand, widened by its debt."""

    table: Table
    is_aimed: bool
    lowest: Int32s
    highest: Int32s
    least_price: float


_read = reader(Sighting)


@inline
def is_place_to_be(grid: Grid, cell: int, state: int) -> bool:
    return grid.price[cell] < INF and is_stance(grid, state)


@inline
def _include(grid: Grid, sighting: Sighting, state: int, cell: int) -> None:
    table, is_first = sighting.table, not sighting.is_aimed
    for column in range(COLUMNS):
        own, debt = table.heights[state * COLUMNS + column], table.debts[column]
        low, high = max(own - debt, -FARTHEST), min(own + debt, FARTHEST)
        sighting.lowest[column] = low if is_first else min(low, sighting.lowest[column])
        sighting.highest[column] = high if is_first else max(high, sighting.highest[column])
    sighting.is_aimed, sighting.least_price = True, min(sighting.least_price, grid.price[cell])


@prime_index.when(LANDMARKS)
def _aim(grid: Grid, work: Work, ask: Ask) -> None:
    sighting, looks = _read(ask.index), _MOST_ENDINGS
    sighting.is_aimed, sighting.least_price = False, INF
    for number in range(window_count(work, ask)):
        box = ending_window(grid, work, ask, number)
        looks -= line_count(box) * (box[5] - box[4])
        if looks < 0:
            sighting.is_aimed = False
            return
        for line in range(line_count(box)):
            for cell in line_of(grid, box, line):
                for state in range(cell, (1 if FLAT else grid.layers) * grid.cells, grid.cells):
                    if is_place_to_be(grid, cell, state) and arrives(grid, work, ask, state):
                        _include(grid, sighting, state, cell)


@index_bound.when(LANDMARKS)
def _bound(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    sighting = _read(ask.index)
    if not sighting.is_aimed:
        return 0.0
    table = sighting.table
    bound = greatest_rise(sighting.lowest, table.heights, state * COLUMNS) * table.worth
    if table.is_reversible:  # the way back costs the same, but for which of its two ends is paid for
        fall = -least_rise(sighting.highest, table.heights, state * COLUMNS)
        bound = max(bound, fall * table.worth + (sighting.least_price - grid.price[state]))
    return bound


@prefetch_index.when(LANDMARKS)
def _prefetch(ask: Ask, state: int) -> None:
    prefetch_int(_read(ask.index).table.heights, state * COLUMNS)


@is_well_guided.when(LANDMARKS)
def _is_well_guided() -> bool:
    return True
