"""Jump search as a finder's index."""

from collections.abc import Generator
from typing import Self

from ...compiler.bundle import Bundle
from ...graph.crowd import Stirred
from ...graph.graph import Graph
from ...kernels.ask import Crowd
from ...kernels.geometry.boxes import slabs
from ...kernels.grid import Grid
from ...kernels.switches import SKIPPING
from ..base import Changes, Index, Site
from .scan import JUMPING
from .tables import NUDGE, mark_jumps, new_tables

_NO_CROWD, _NOT_STIRRED = Crowd(), Stirred()
_CELLS_FOR_EACH_UNUSUAL = 16  # with fewer, plain A* is as fast


class Jumps(Index):
    switches = (SKIPPING, JUMPING)
    kernels = ((mark_jumps, ()),)

    def __init__(self, grid: Grid) -> None:
        self._grid, self._tables = grid, new_tables(grid)

    @classmethod
    def objection(cls, graph: Graph) -> str:
        """The rules' diagonal has to be clear of the lengths at which rounding would hide a tie."""
        grid = graph.grid
        if grid.unusual * _CELLS_FOR_EACH_UNUSUAL > grid.cells:
            return f"more than one cell in {_CELLS_FOR_EACH_UNUSUAL} has another price than the usual one"
        if not graph.blueprint.is_flat:
            return "it needs one level, a mover of size 1, no leaps, and diagonals that do not alternate"
        if grid.is_hexagonal:
            return "it needs squares"
        if not (grid.pace and 1e-290 < grid.usual_price):
            return "the mover can enter next to no cell"
        is_clear = grid.second in (0, 1) or NUDGE <= grid.second <= 1 - NUDGE
        return "" if is_clear else "the length of a diagonal is too near to 1 or 2"

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        jumps, parts = cls(site.graph.grid), slabs(site.graph.grid)
        for done, box in enumerate(parts, 1):
            mark_jumps(jumps._grid, site.crowd.planes if site.crowd else _NO_CROWD, jumps._tables, box, _NOT_STIRRED)
            yield done / len(parts)
        return jumps

    def follow(self, site: Site, changes: Changes) -> bool:
        grid, crowd, everything = self._grid, site.crowd, site.graph.blueprint.everything
        planes, boxes = crowd.planes if crowd else _NO_CROWD, [*changes.boxes, *changes.endangered]
        if (stirred := changes.stirred) is not None:
            is_listed = stirred.count <= len(stirred.cells)
            mark_jumps(grid, planes, self._tables, everything, stirred if is_listed else _NOT_STIRRED)
        for box in boxes:
            mark_jumps(grid, planes, self._tables, box, _NOT_STIRRED)
        return grid.usual_price == self._tables.price

    def applies(self) -> bool:
        """Each blemish starts new scans across the open ground around it, which is wider where walls are few."""
        tables, cells = self._tables, self._tables.open_cells
        if self._grid.steps_are_equal:  # the chunks count in whole units, and are three times as fast
            is_cluttered = tables.specks * 500 > cells or tables.rough * cells * 3 > tables.hemmed**2
        else:
            is_cluttered = tables.specks * 20 > cells or tables.rough * 16 > cells
        return not (tables.misfits or is_cluttered)

    def hindrance(self) -> str:
        """Clutter only makes it slow."""
        return "some prices are no simple multiple of the usual one" if self._tables.misfits else ""

    def view(self) -> Bundle:
        return self._tables
