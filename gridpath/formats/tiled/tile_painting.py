"""Lays a tile layer on the canvas: each tile's own cell, and then its collision shapes."""

from typing import NamedTuple

import numpy as np

from gridpath.formats.files import within
from gridpath.formats.legends import distinct
from gridpath.formats.tiled.canvas import Canvas
from gridpath.formats.tiled.catalogue import Catalogue
from gridpath.formats.tiled.hexagons import covered_spans, outline_steps
from gridpath.formats.tiled.layers import TileLayer
from gridpath.formats.tiled.meaning import SILENT, Meaning, Reading
from gridpath.formats.tiled.projection import Projection
from gridpath.formats.tiled.raster import clear_of, on_map
from gridpath.formats.tiled.shapes import Shape
from gridpath.formats.tiled.tile_data import ID_BITS
from gridpath.formats.tiled.tilesets import Tilesets
from gridpath.model.errors import FileFormatError
from gridpath.model.layouts import SQUARE, is_shifted


class _Stamp(NamedTuple):
    """The cells that a tile's shapes cover and the steps that they stop, counted from the tile's own cell."""

    cells: np.ndarray
    steps: np.ndarray


def paint_tiles(
    layer: TileLayer, canvas: Canvas, tilesets: Tilesets, projection: Projection, catalogue: Catalogue
) -> None:
    flipped_ids, positions = distinct(layer.tile_ids(canvas.extent).reshape(-1))
    ids = (flipped_ids & ID_BITS).astype(np.int64)
    alike, choices = distinct(tilesets.representatives(ids))
    if alike[0] < 0:
        stray = choices.argmin()
        row, col = np.add(divmod(int((positions == stray).argmax()), canvas.size[1]), canvas.extent[:2]) - layer.shift
        raise FileFormatError(
            f"the tile at x {col}, y {row} has the id {ids[stray]}, which is in no tileset and not in the legend"
        )
    readings = [_read(tile_id, layer, tilesets, catalogue) for tile_id in alike.tolist()]
    canvas.has_tile |= (ids != 0)[positions].reshape(canvas.size)
    canvas.paint(slice(None), choices[positions], [reading.body for reading in readings])

    stamps = {}
    for position in np.flatnonzero(np.array([reading.shapes is not None for reading in readings])[choices]).tolist():
        with within(f"tile id {ids[position]}"):
            on_screen = tilesets.tile(int(ids[position])).shapes_in_layer(int(flipped_ids[position]), projection)
            shapes = [Shape(form, projection.cells(points + layer.offset) - layer.shift) for form, points in on_screen]
            meaning = readings[choices[position]].shapes or SILENT
            for shifted, stamp in enumerate(_stamps(shapes, canvas)):
                stamps[2 * position + shifted] = stamp, meaning
    if stamps:
        shifted = 0 if canvas.grid == SQUARE else is_shifted(canvas.grid, *np.indices(canvas.size, sparse=True))
        _press(stamps, (2 * positions.reshape(canvas.size).astype(np.int32) + shifted).reshape(-1), canvas)


def _read(tile_id: int, layer: TileLayer, tilesets: Tilesets, catalogue: Catalogue) -> Reading:
    if tile_id == 0:
        return Reading(SILENT)
    with within(f"tile id {tile_id}"):
        tile = tilesets.tile(tile_id)
        return catalogue.read(tile.lineage + layer.lineage, has_shapes=bool(tile.shapes))


def _stamps(shapes: list[Shape], canvas: Canvas) -> list[_Stamp]:
    """Return a tile's stamp and, on hexagons, the one that it has where it is shifted."""
    if canvas.grid == SQUARE:
        return [_stamp(shapes, canvas.size, SQUARE)]
    lines = canvas.grid[-1]
    shifted = [Shape(form, points + ((0, 0.5) if lines == "r" else (0.5, 0))) for form, points in shapes]
    return [_stamp(shapes, canvas.size, f"odd-{lines}"), _stamp(shifted, canvas.size, f"even-{lines}")]


def _stamp(shapes: list[Shape], map_size: tuple[int, int], grid: str) -> _Stamp:
    """Work out a tile's shapes once, on a patch that has a cell to spare around them."""
    points = np.concatenate([shape.points for shape in shapes])
    limit = np.array(map_size)  # whatever is farther from the tile is off the map
    corner = (np.floor(points.min(axis=0)) - 1).clip(-limit, limit).astype(np.int64)
    corner -= corner % 2  # so that the same hexagons are shifted
    far_corner = (np.ceil(points.max(axis=0)) + 1).clip(-limit, limit).astype(np.int64)
    height, width = np.maximum(far_corner - corner, 1).tolist()
    shapes = [Shape(form, points - corner) for form, points in shapes]
    covered, steps = covered_spans(shapes, (height, width), grid).cells(), outline_steps(shapes, (height, width), grid)
    return _Stamp(np.stack(np.divmod(covered, width), axis=1) + corner, clear_of(steps, covered, width) + corner)


def _press(stamps: dict[int, tuple[_Stamp, Meaning]], positions: np.ndarray, canvas: Canvas) -> None:
    """Put each stamp on every cell whose entry of `positions` is its key."""
    stamped = np.flatnonzero(np.isin(positions, list(stamps), kind="table"))
    stamped = stamped[np.argsort(positions[stamped], kind="stable")]
    groups = np.split(stamped, np.searchsorted(positions[stamped], list(stamps))[1:])
    is_covered, all_steps = np.zeros(positions.shape, bool), []
    for (stamp, meaning), group in zip(stamps.values(), groups, strict=True):
        canvas.count_shaped(len(group) * len(stamp.cells), len(group) * len(stamp.steps))
        tiles = np.stack(np.divmod(group, canvas.size[1]), axis=1)
        # Looping over the shorter list keeps the memory to that of the longer.
        few, many = sorted((tiles, stamp.cells), key=len)
        for cell in few:
            covered = on_map(many + cell, canvas.size) @ (canvas.size[1], 1)
            canvas.fill(covered, meaning)
            is_covered[covered] = True
        all_steps.append(on_map((tiles[:, None, None] + stamp.steps).reshape(-1, 2, 2), canvas.size))
    canvas.add_thin_walls(np.concatenate(all_steps), np.flatnonzero(is_covered))
