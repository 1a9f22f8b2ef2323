"""Stacks a Tiled map's layers into a world."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridpath.formats.documents import Document, field, flag
from gridpath.formats.files import within
from gridpath.formats.legends import BLOCKED, Legend, Words, floor, suited
from gridpath.formats.starter import Entry
from gridpath.formats.tiled.canvas import Canvas
from gridpath.formats.tiled.catalogue import Catalogue
from gridpath.formats.tiled.labels import NO_TILE
from gridpath.formats.tiled.layers import ORIGIN, Box, ObjectLayer, TileLayer, around, extent_of, read_layers
from gridpath.formats.tiled.meaning import Meaning
from gridpath.formats.tiled.objects import Figure, ObjectReader
from gridpath.formats.tiled.project import Project
from gridpath.formats.tiled.projection import Projection
from gridpath.formats.tiled.syntax import read_document
from gridpath.formats.tiled.tile_painting import paint_tiles
from gridpath.formats.tiled.tilesets import Tilesets
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError, brief


class _Map(NamedTuple):
    canvas: Canvas
    kept: Box
    empty: Terrain
    catalogue: Catalogue


def read(path: Path, legend: Legend, rules: Rules) -> World:
    canvas, kept, empty, _ = _paint(path, legend, rules)
    return canvas.world(kept, empty, rules)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    _, kept, empty, catalogue = _paint(path, legend, rules)
    origin = f"; Tiled's (0, 0) is the cell {-kept.top},{-kept.left}" if kept.top or kept.left else ""
    return [Entry(NO_TILE, empty, f"a cell with no tile{origin}"), *catalogue.entries()]


def _paint(path: Path, legend: Legend, rules: Rules) -> _Map:
    document = read_document(path)
    _check_kind(document)
    words, project, projection = Words(legend), Project(path.parent), Projection(document)
    layers, catalogue = read_layers(document, project, projection), Catalogue(words, rules)
    tilesets = Tilesets(document, path.parent, project, words.keys)
    catalogue.add(labels for layer in layers for labels in reversed(layer.lineage))
    catalogue.add(tilesets.labels())
    tile_layers = [layer for layer in layers if isinstance(layer, TileLayer)]
    empty = words.terrain(NO_TILE) or _default_empty(tile_layers, catalogue, rules)

    objects = ObjectReader(path.parent, project, tilesets, projection, catalogue)
    figures: dict[int, list[Figure]] = {}
    for position, layer in enumerate(layers):
        if isinstance(layer, ObjectLayer):
            with within(layer.place):
                figures[position] = objects.figures(layer)
    infinite = flag(document, "infinite", False)
    beyond_tiles = [box for drawn in figures.values() for box in _open_ground(drawn, empty)] if infinite else []

    canvas = Canvas(extent_of(document, tile_layers, beyond_tiles), projection.grid)
    for position, layer in enumerate(layers):
        canvas.next_layer()
        with within(layer.place):
            if isinstance(layer, TileLayer):
                paint_tiles(layer, canvas, tilesets, projection, catalogue)
            elif figures[position]:
                canvas.draw(figures[position])
    catalogue.check_matched(tilesets.names)
    return _Map(canvas, _without_padding(canvas, beyond_tiles) if infinite else canvas.extent, empty, catalogue)


def _check_kind(document: Document) -> None:
    if document.get("type", "map") != "map" or "layers" not in document:
        raise FileFormatError(
            "this is a Tiled tileset; load a map that uses it"
            if document.get("type") == "tileset"
            else "this is not a Tiled map (a Universal VTT map needs the extension .uvtt)"
        )
    orientation = field(document, "orientation", str, "orthogonal")
    if orientation not in ("orthogonal", "isometric", "oblique", "hexagonal"):
        raise FileFormatError(
            f"the map is {brief(orientation)}; only orthogonal, isometric, oblique and hexagonal maps can be read"
        )


def _default_empty(layers: list[TileLayer], catalogue: Catalogue, rules: Rules) -> Terrain:
    """Return what a cell with no tile is: a wall, unless tiles only ever mark walls."""
    for layer in layers:
        with within(layer.place):
            if not catalogue.is_wall(layer.lineage):
                return BLOCKED
    return suited(floor(1), rules)


def _open_ground(figures: list[Figure], empty: Terrain) -> list[Box]:
    """Return the boxes of the shapes that an infinite map must grow to hold: those on open ground or made of it."""
    empty_is_open = not Meaning.of_ground(empty).is_wall
    return [
        Box.between(np.floor(points.min(axis=0)), np.ceil(points.max(axis=0)))
        for (_, points), meaning in figures
        if empty_is_open or (meaning.is_ground and not meaning.is_wall)
    ]


def _without_padding(canvas: Canvas, beyond_tiles: list[Box]) -> Box:
    """Crop an infinite map to what it holds and Tiled's (0, 0), since the editor hides the chunks that pad it."""
    rows, cols = np.flatnonzero(canvas.has_tile.any(axis=1)), np.flatnonzero(canvas.has_tile.any(axis=0))
    if not rows.size:
        return canvas.extent
    tiles = Box.between((rows[0], cols[0]), (rows[-1] + 1, cols[-1] + 1)).moved(canvas.extent[:2])
    return around([ORIGIN, tiles, *beyond_tiles])
