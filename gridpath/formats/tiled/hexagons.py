"""Laying shapes on hexagons. Slanted so that their centres line up, they are squares with one of the two diagonals.

Points are as in `raster`, but the centre of a shifted hexagon lies half a cell further along its row or column.
"""

import numpy as np

from gridpath.formats.tiled import raster
from gridpath.formats.tiled.raster import Spans, on_map
from gridpath.formats.tiled.shapes import Shape
from gridpath.model.errors import LimitError
from gridpath.model.layouts import SQUARE

MAX_SHAPED_HEXAGONS = 2**25


def covered_spans(shapes: list[Shape], size: tuple[int, int], grid: str) -> Spans:
    """`raster.covered_spans`, on any grid."""
    if grid == SQUARE:
        return raster.covered_spans(shapes, size)
    slant = _Slant(grid, size)
    spans = raster.covered_spans(slant.shapes(shapes), slant.size)
    if (spans.stops - spans.starts).sum() > MAX_SHAPED_HEXAGONS:
        raise LimitError(f"the shapes of one layer are past the limit of {MAX_SHAPED_HEXAGONS:,} hexagons")
    runs, indices = raster.ranges(spans.starts, spans.stops - spans.starts)
    cells = slant.upright(np.stack(np.divmod(indices, slant.size[1]), axis=1))
    kept = ((cells >= 0) & (cells < size)).all(axis=1)
    starts = cells[kept] @ (size[1], 1)
    return Spans(spans.owners[runs[kept]], starts, starts + 1)


def outline_steps(shapes: list[Shape], size: tuple[int, int], grid: str) -> np.ndarray:
    """`raster.outline_steps`, on any grid."""
    if grid == SQUARE:
        return raster.outline_steps(shapes, size)
    slant = _Slant(grid, size)
    steps = raster.outline_steps(slant.shapes(shapes), slant.size, has_corners=False)
    return on_map(slant.upright(steps[(steps[:, 1] - steps[:, 0]).prod(axis=1) <= 0]), size)


class _Slant:
    """Each *line*, a row or a column of hexagons, is moved half a cell further back than the one before it."""

    def __init__(self, grid: str, size: tuple[int, int]) -> None:
        self._line, self._along = (0, 1) if grid.endswith("r") else (1, 0)
        self._stagger, self._margin = int(grid.startswith("even")), size[self._line] // 2
        self.size = size[0] + self._margin * self._line, size[1] + self._margin * self._along

    def shapes(self, shapes: list[Shape]) -> list[Shape]:
        slanted = [Shape(form, points.astype(float)) for form, points in shapes]
        for _, points in slanted:
            points[:, self._along] += self._margin - (points[:, self._line] - 0.5 + self._stagger) / 2
        return slanted

    def upright(self, cells: np.ndarray) -> np.ndarray:
        cells = cells.copy()
        cells[..., self._along] += (cells[..., self._line] + self._stagger) // 2 - self._margin
        return cells
