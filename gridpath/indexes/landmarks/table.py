"""The table of costs, and the bound that a search reads from it."""

from ...compiler.bundle import Bundle, Int32s, Int64s, bundle, reader
from ...compiler.jit import Switch, inline
from ...compiler.lanes import RISE_LANES, greatest_rise, least_rise, prefetch
from ...kernels.ask import Ask
from ...kernels.geometry.states import cell_in
from ...kernels.grid import INF, Grid
from ...kernels.hooks import index_bound, is_well_guided, prefetch_index, prime_index
from ...kernels.work import Work
from ..endings import list_endings

LANDMARKS = Switch("landmarks")
COLUMNS = RISE_LANES
FARTHEST = 1 << 30  # in units; also stands for no way
MOST_ENDINGS = 2048  # looked at for one trip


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
    endings: Int32s
    is_aimed: bool
    lowest: Int32s
    highest: Int32s
    least_price: float


_read = reader(Sighting)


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
    sighting = _read(ask.index)
    sighting.is_aimed, sighting.least_price = False, INF
    for number in range(list_endings(grid, work, ask, sighting.endings)):
        _include(grid, sighting, sighting.endings[number], cell_in(grid, sighting.endings[number]))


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
    prefetch(_read(ask.index).table.heights, state * COLUMNS)


@is_well_guided.when(LANDMARKS)
def _is_well_guided() -> bool:
    return True
