"""Measuring the landmarks, and keeping them through edits."""

import math
from collections.abc import Generator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...compiler.bundle import Bundle
from ...graph.graph import Graph
from ...kernels.geometry.boxes import cells_in, grow
from ...kernels.grid import INF, Box, Grid
from ..base import Changes, Index, Site
from ..regions import Regions
from .mending import Suspects, mend, reckon
from .table import COLUMNS, FARTHEST, LANDMARKS, MOST_ENDINGS, Sighting, Table

_MOST_STATES = 1 << 24  # a gigabyte of table
_MOST_SUSPECTS = 4096  # past this, the map is another one
_LEAST_MENDED, _SHARE_MENDED = 2048, 64  # for one edit, a column may change at so many states, or one in so many


class Landmarks(Index):
    switches = (LANDMARKS,)
    needs_preparing = is_lasting = True

    def __init__(self, table: Table, longest: float) -> None:
        self._table, self._debtors = table, np.zeros(0, np.int32)
        self._crippling_debt, self._applies = longest / table.unit / 4, True

    @classmethod
    def objection(cls, graph: Graph) -> str:
        if graph.grid.cells * graph.grid.layers > _MOST_STATES:
            return f"the map has more than {_MOST_STATES:,} states"
        return "" if graph.grid.cheapest < INF else "the mover can enter no cell"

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
        unit = grid.cheapest * 2.0 ** math.ceil(math.log2(8 * longest / FARTHEST / grid.cheapest))
        # Where the cost to a landmark follows from the cost from it, there is room for twice as many.
        is_reversible = _is_reversible(site.graph)
        directions = (False,) if is_reversible else (False, True)
        columns, is_rounded = np.empty((COLUMNS, len(apart)), np.int32), False
        for number in range(COLUMNS // len(directions)):
            landmark = int(np.argmax(apart))
            for column, backward in enumerate(directions, len(directions) * number):
                weights = costs(landmark, backward)
                if not backward:
                    apart = np.minimum(apart, weights) if number else np.where(apart < 0, -1, weights)
                    apart[apart == INF] = -1
                in_units = np.minimum(weights / unit, FARTHEST, out=weights)
                columns[column] = in_units
                is_rounded |= not np.array_equal(columns[column], in_units)
                if backward:  # the cost to a landmark falls by at most the cost of a hop
                    np.negative(columns[column], out=columns[column])
                yield (column + 1) / (COLUMNS + 1)
        room = np.empty(columns.size + COLUMNS, np.int32)
        heights = room[-room.ctypes.data % 64 // 4 :][: columns.size]  # so that each state's row is one cache line
        heights.reshape(-1, COLUMNS)[:] = columns.T
        table = Table(heights=heights, unit=unit, worth=unit, debts=np.full(COLUMNS, is_rounded, np.int64))
        table.is_rounded, table.is_reversible, table.has_backward_columns = is_rounded, is_reversible, not is_reversible
        return cls(table, longest)

    def follow(self, site: Site, changes: Changes) -> bool:
        if not changes.boxes:
            return True
        grid, table = site.graph.grid, self._table
        edited = np.concatenate([_states_near(grid, box) for box in changes.boxes])
        suspects = self._with_excess(site, edited)
        if suspects is None or len(suspects) + len(self._debtors) > _MOST_SUSPECTS:
            return False
        most = max(_LEAST_MENDED, grid.cells * grid.layers // _SHARE_MENDED) * min(len(changes.boxes), 16)
        for column in np.flatnonzero(table.debts).tolist():
            if site.run_bare(mend, table, Suspects(states=suspects), column, most) < 0:
                return False
        debtors = self._with_excess(site, np.union1d(suspects, self._debtors))
        if debtors is None:
            return False
        if table.is_rounded:  # a hop may now rise by two units more than it costs, and a step or link may add a descent
            table.worth = table.unit / (1 + 4 * table.unit / grid.cheapest)
            table.debts += 4 + 4 * (grid.edges.used * grid.layers if grid.has_edges else 0)
        table.debts = np.minimum(table.debts, FARTHEST)
        table.is_reversible &= _is_reversible(site.graph)
        self._debtors, self._applies = debtors, bool(table.debts.min() < self._crippling_debt)
        return True

    def _with_excess(self, site: Site, states: NDArray[np.int32]) -> NDArray[np.int32] | None:
        """Return those of some states that have an excess, which becomes the debt, or None if a limit is met."""
        self._table.debts[:] = 0
        if site.run_bare(reckon, self._table, Suspects(states=states)) < 0:
            return None
        return np.unique(states[states >= 0])

    def applies(self) -> bool:
        return self._applies

    def view(self) -> Bundle:
        lowest, highest = np.empty((2, COLUMNS), np.int32)
        return Sighting(table=self._table, endings=np.empty(MOST_ENDINGS, np.int32), lowest=lowest, highest=highest)


def _is_reversible(graph: Graph) -> bool:
    return graph.blueprint.has_open_steps and not graph.grid.has_special and graph.grid.steps_are_equal


def _states_near(grid: Grid, box: Box) -> NDArray[np.int32]:
    """Return the states at both ends of every hop that an edit in a box may have changed."""
    leap = int(min(grid.longest_leap, grid.pace / grid.cheapest)) + 2 if len(grid.leap_exits) else 0
    margin = leap + (grid.size > 1)
    if margin or grid.descend_cost < INF:
        box = grow(grid, box, margin + 1, margin + 1, grid.levels)
    return np.add.outer(np.arange(grid.layers, dtype=np.int32) * grid.cells, cells_in(grid, box)).reshape(-1)
