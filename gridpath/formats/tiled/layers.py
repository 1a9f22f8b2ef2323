"""The layers of a map, and the box of cells that they cover."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gridpath.formats.documents import Document, field, flag, objects, whole
from gridpath.formats.files import check_shape, within
from gridpath.formats.tiled.labels import Lineage, labels_of
from gridpath.formats.tiled.project import Project
from gridpath.formats.tiled.projection import Projection, pair
from gridpath.formats.tiled.tile_data import decode
from gridpath.model.errors import FileFormatError, LimitError, brief
from gridpath.model.layouts import layout_from

MAX_TILES = 2**30  # in all layers together, since each layer takes a pass over the map


class Box(NamedTuple):
    """A block of tiles, in Tiled's coordinates."""

    top: int
    left: int
    height: int
    width: int

    @classmethod
    def between(cls, corner: Iterable[Any], far_corner: Iterable[Any]) -> "Box":
        top, left, bottom, right = map(int, (*corner, *far_corner))
        return cls(top, left, bottom - top, right - left)

    def moved(self, shift: tuple[int, ...]) -> "Box":
        return self._replace(top=self.top + shift[0], left=self.left + shift[1])


ORIGIN = Box(0, 0, 1, 1)


@dataclass(frozen=True)
class ObjectLayer:
    """`offset` is in pixels of the screen, and includes that of the groups around the layer."""

    place: str
    lineage: Lineage
    offset: np.ndarray
    objects: list[Document]


@dataclass(frozen=True)
class TileLayer:
    """Its data is still encoded, and in a finite map is one chunk. `shift` is `offset` in whole rows and columns."""

    place: str
    lineage: Lineage
    offset: np.ndarray
    shift: tuple[int, ...]
    encoding: str
    compression: str
    chunks: list[tuple[Box, Any]]

    def tile_ids(self, extent: Box) -> np.ndarray:
        """Return the global tile id of each cell in `extent`, with its flips, or 0."""
        ids = np.zeros((extent.height, extent.width), np.uint32)
        for box, data in self.chunks:
            with within("data" if box == extent else f"chunk at x {box.left}, y {box.top}"):
                chunk = decode(data, self.encoding, self.compression, (box.height, box.width))
            row, col = np.subtract(box.moved(self.shift)[:2], extent[:2])
            chunk = chunk[max(-row, 0) :, max(-col, 0) :]  # an offset may push tiles off a finite map
            target = ids[max(row, 0) :, max(col, 0) :][: chunk.shape[0], : chunk.shape[1]]
            target[:] = chunk[: target.shape[0], : target.shape[1]]
        return ids


def read_layers(document: Document, project: Project, projection: Projection) -> list[TileLayer | ObjectLayer]:
    """Return the layers of tiles and of objects, lowest first."""
    declared = _declared(document)
    finite = None if flag(document, "infinite", False) else declared

    def inside(group: Document, outer: Lineage, outer_offset: np.ndarray) -> Iterator[TileLayer | ObjectLayer]:
        for layer in objects(group, "layers"):
            place = f"layer {brief(layer.get('name', ''))}"
            with within(place):
                kind = field(layer, "type", str)
                if kind == "imagelayer":
                    continue
                lineage = labels_of(layer, "layer", project), *outer
                offset = outer_offset + pair(layer, "offsetx", "offsety")
                if kind == "group":
                    yield from inside(layer, lineage, offset)
                elif kind == "objectgroup":
                    yield ObjectLayer(place, lineage, offset, objects(layer, "objects"))
                elif kind == "tilelayer":
                    packing = field(layer, "encoding", str, ""), field(layer, "compression", str, "")
                    yield TileLayer(
                        place, lineage, offset, _shift(offset, projection), *packing, _chunks(layer, finite)
                    )
                else:
                    raise FileFormatError(f"its type is {brief(kind)}, not tilelayer, group, objectgroup or imagelayer")

    return list(inside(document, (), np.zeros(2)))


def extent_of(document: Document, layers: list[TileLayer], others: list[Box]) -> Box:
    """Return a finite map's own box. That of an infinite one holds its layers, `others` and Tiled's (0, 0)."""
    extent = _declared(document)
    boxes = [box.moved(layer.shift) for layer in layers for box, _ in layer.chunks] or [extent]
    if flag(document, "infinite", False):
        extent = around([ORIGIN, *boxes, *others])
    check_shape((extent.height, extent.width))
    tiles = max(len(layers) * extent.height * extent.width, sum(box.height * box.width for box in boxes))
    if tiles > MAX_TILES:
        raise LimitError(f"the layers cover {tiles:,} tiles in all, and the limit is {MAX_TILES:,}")
    return extent


def around(boxes: list[Box]) -> Box:
    """Return the smallest box that holds all of `boxes`."""
    corner = min(box.top for box in boxes), min(box.left for box in boxes)
    return Box.between(corner, (max(box.top + box.height for box in boxes), max(box.left + box.width for box in boxes)))


def _declared(document: Document) -> Box:
    return Box(0, 0, whole(document, "height"), whole(document, "width"))


def _shift(offset: np.ndarray, projection: Projection) -> tuple[int, ...]:
    """Return the nearest whole number of cells. Exactly half a cell is rounded towards no shift."""
    cells = np.round(projection.in_cells(offset), 9) if offset.any() else offset
    shift = tuple(map(int, np.sign(cells) * np.ceil(np.abs(cells) - 0.5)))
    if layout_from(projection.grid, *shift) != projection.grid:
        raise FileFormatError("its offset moves its hexagons by an odd number of lines, so they do not fit the map's")
    return shift


def _chunks(layer: Document, finite: Box | None) -> list[tuple[Box, Any]]:
    if finite is None:
        chunks = objects(layer, "chunks")
        if not chunks and str(layer.get("data") or "").strip():
            raise FileFormatError("the map is infinite, but this layer's data is not in chunks")
        return [(_box(chunk), field(chunk, "data")) for chunk in chunks]
    box = _box({"height": finite.height, "width": finite.width, **layer})
    if box != finite:
        raise FileFormatError(
            f"it has {box.width} × {box.height} tiles from x {box.left}, y {box.top}, "
            f"but the map has {finite.width} × {finite.height}"
        )
    return [(box, field(layer, "data"))]


def _box(document: Document) -> Box:
    box = Box(whole(document, "y", 0), whole(document, "x", 0), whole(document, "height"), whole(document, "width"))
    check_shape((box.height, box.width))
    return box
