"""Landmarks: the costs from and to a few far cells, whose differences bound the cost between any two."""

import math
from collections.abc import Generator
from typing import Self

import numpy as np

from ..compiler.bundle import Bundle, Int32s, bundle, reader
from ..compiler.jit import Switch, inline
from ..compiler.lanes import RISE_LANES, greatest_rise, least_rise, prefetch_int
from ..graph.graph import Graph
from ..kernels.ask import Ask
from ..kernels.geometry.cells import line_count, line_of
from ..kernels.grid import INF, Grid
from ..kernels.hooks import index_bound, is_well_guided, prefetch_index, prime_index
from ..kernels.rules.squeezing import is_stance
from ..kernels.search.endings import arrives
from ..kernels.search.heuristics import ending_window, window_count
from ..kernels.switches import FLAT
from ..kernels.work import Work
from .base import Changes, Index, Site
from .baseline import Baseline
from .regions import Regions

LANDMARKS = Switch("landmarks")
_COLUMNS = RISE_LANES
_MOST_STATES = 1 << 24  # a gigabyte of table
_FARTHEST = 1 << 30  # in units; also stands for no way
_MOST_ENDINGS = 1024  # looked at for one trip


@bundle
class Potentials(Bundle):
    table: Int32s  # _COLUMNS for each state, in units: none rises by more than a hop costs
    unit: float
    slack: int  # 1 if they were rounded
    is_reversible: bool  # every step goes both ways and is equally long
    # Over the endings of the trip in hand:
    is_aimed: bool
    lowest: Int32s
    highest: Int32s
    least_price: float


_read = reader(Potentials)


@inline
def _include(grid: Grid, potentials: Potentials, state: int, cell: int) -> None:
    for column in range(_COLUMNS):
        own, is_first = potentials.table[state * _COLUMNS + column], not potentials.is_aimed
        potentials.lowest[column] = own if is_first else min(own, potentials.lowest[column])
        potentials.highest[column] = own if is_first else max(own, potentials.highest[column])
    potentials.is_aimed, potentials.least_price = True, min(potentials.least_price, grid.price[cell])


@prime_index.when(LANDMARKS)
def _aim(grid: Grid, work: Work, ask: Ask) -> None:
    potentials, looks = _read(ask.index), _MOST_ENDINGS
    potentials.is_aimed, potentials.least_price = False, INF
    for number in range(window_count(work, ask)):
        box = ending_window(grid, work, ask, number)
        looks -= line_count(box) * (box[5] - box[4])
        if looks < 0:
            potentials.is_aimed = False
            return
        for line in range(line_count(box)):
            for cell in line_of(grid, box, line):
                for state in range(cell, (1 if FLAT else grid.layers) * grid.cells, grid.cells):
                    if grid.price[cell] < INF and is_stance(grid, state) and arrives(grid, work, ask, state):
                        _include(grid, potentials, state, cell)


@index_bound.when(LANDMARKS)
def _bound(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    potentials = _read(ask.index)
    if not potentials.is_aimed:
        return 0.0
    bound = (greatest_rise(potentials.lowest, potentials.table, state * _COLUMNS) - potentials.slack) * potentials.unit
    if potentials.is_reversible:  # the way back costs the same, but for which of its two ends is paid for
        fall = -least_rise(potentials.highest, potentials.table, state * _COLUMNS) - potentials.slack
        bound = max(bound, fall * potentials.unit + (potentials.least_price - grid.price[state]))
    return bound


@prefetch_index.when(LANDMARKS)
def _prefetch(ask: Ask, state: int) -> None:
    prefetch_int(_read(ask.index).table, state * _COLUMNS)


@is_well_guided.when(LANDMARKS)
def _is_well_guided() -> bool:
    return True


class Landmarks(Index):
    switches = (LANDMARKS,)
    needs_preparing = True

    def __init__(self, grid: Grid, potentials: Potentials) -> None:
        self._potentials, self._baseline = potentials, Baseline(grid)

    @classmethod
    def suits(cls, graph: Graph) -> bool:
        return graph.grid.cells * graph.grid.layers <= _MOST_STATES and graph.grid.cheapest < INF

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        """Spread landmarks over the largest region, each as far as can be from the others."""
        grid = site.graph.grid

        def costs(landmark: int, backward: bool) -> np.ndarray:
            return site.bare_distances(np.array([landmark % grid.cells], np.int32), backward)

        is_open, regions = np.asarray(grid.price[: grid.cells]) < INF, site.index(Regions)
        apart = costs(regions.in_the_largest(is_open) if regions and is_open.any() else int(np.argmax(is_open)), False)
        apart[apart == INF] = -1
        longest = float(apart.max())
        if not 1e-290 < longest < grid.cheapest * 2**60:
            return None
        unit = grid.cheapest * 2.0 ** math.ceil(math.log2(8 * longest / _FARTHEST / grid.cheapest))
        # Where the cost to a landmark follows from the cost from it, there is room for twice as many.
        is_reversible = site.graph.blueprint.has_open_steps and not grid.has_special and grid.steps_are_equal
        directions = (False,) if is_reversible else (False, True)
        columns, slack = np.empty((_COLUMNS, len(apart)), np.int32), 0
        for number in range(_COLUMNS // len(directions)):
            landmark = int(np.argmax(apart))
            for column, backward in enumerate(directions, len(directions) * number):
                weights = costs(landmark, backward)
                if not backward:
                    apart = np.minimum(apart, weights) if number else np.where(apart < 0, -1, weights)
                    apart[apart == INF] = -1
                in_units = np.minimum(weights / unit, _FARTHEST, out=weights)
                columns[column] = in_units
                slack |= not np.array_equal(columns[column], in_units)
                if backward:  # the cost to a landmark falls by at most the cost of a hop
                    np.negative(columns[column], out=columns[column])
                yield (column + 1) / (_COLUMNS + 1)
        room = np.empty(columns.size + _COLUMNS, np.int32)
        table = room[-room.ctypes.data % 64 // 4 :][: columns.size]  # so that each state's row is one cache line
        table.reshape(-1, _COLUMNS)[:] = columns.T
        return cls(grid, Potentials(table=table, unit=unit, slack=slack, is_reversible=is_reversible))

    def follow(self, site: Site, changes: Changes) -> bool:
        return self._baseline.follow(changes.boxes)

    def applies(self) -> bool:
        return not self._baseline.improved

    def view(self) -> Bundle:
        lowest, highest = np.empty((2, _COLUMNS), np.int32)
        return self._potentials.but(lowest=lowest, highest=highest)
