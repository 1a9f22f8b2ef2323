"""The objects of a map, as shapes that mean something."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gridpath.formats.documents import Document, field, whole
from gridpath.formats.files import reading, within
from gridpath.formats.tiled.catalogue import Catalogue
from gridpath.formats.tiled.labels import Lineage, bystanders, labels_of, properties_of
from gridpath.formats.tiled.layers import ObjectLayer
from gridpath.formats.tiled.meaning import SILENT, Meaning
from gridpath.formats.tiled.project import Project
from gridpath.formats.tiled.projection import Projection
from gridpath.formats.tiled.shapes import Shape, has_shape, shape_of
from gridpath.formats.tiled.syntax import linked_path, read_document
from gridpath.formats.tiled.tile_data import ID_BITS
from gridpath.formats.tiled.tiles import Tile
from gridpath.formats.tiled.tilesets import Tilesets
from gridpath.model.errors import FileFormatError, brief


class Figure(NamedTuple):
    """A shape, in cells from Tiled's (0, 0), and what it does to them."""

    shape: Shape
    meaning: Meaning


class _Object(NamedTuple):
    document: Document
    tile: Tile | None
    lineage: Lineage


class ObjectReader:
    """Reads the object layers of one map, and each of their templates once."""

    def __init__(
        self, folder: Path, project: Project, tilesets: Tilesets, projection: Projection, catalogue: Catalogue
    ) -> None:
        self._folder, self._project, self._tilesets = folder, project, tilesets
        self._projection, self._catalogue = projection, catalogue
        self._templates: dict[str, tuple[Document, Tile | None]] = {}

    def figures(self, layer: ObjectLayer) -> list[Figure]:
        """Return the shapes of a layer that change the map, lowest first."""
        found = []
        for document in layer.objects:
            with within(_place(document)):
                found.append(self._object(document))
        layer_is_wall = self._catalogue.is_wall(layer.lineage)
        figures = []
        for each, is_bystander in zip(found, bystanders([each.lineage for each in found]), strict=True):
            lineage = each.lineage + (() if is_bystander and layer_is_wall else layer.lineage)
            with within(_place(each.document)):
                for (form, points), meaning in self._on_screen(each.document, each.tile, lineage):
                    figures.append(Figure(Shape(form, self._projection.cells(points + layer.offset)), meaning))
        return figures

    def _on_screen(self, document: Document, tile: Tile | None, lineage: Lineage) -> Iterator[tuple[Shape, Meaning]]:
        if tile is None:
            if not has_shape(document):
                self._catalogue.add(lineage)
            elif (meaning := self._catalogue.read(lineage).body) != SILENT:
                if shape := shape_of(document, self._projection.pixels_to_screen):
                    yield shape, meaning
            return
        body, shapes = self._catalogue.read(lineage, has_shapes=bool(tile.shapes))
        if body.is_wall and tile.shapes:  # a tree blocks with its trunk, not with its whole picture
            body, shapes = SILENT, body
        for meaning, is_whole in ((body, True), (shapes or SILENT, False)):
            if meaning != SILENT:
                drawn = tile.shapes_as_object(document, whole(document, "gid"), self._projection, whole=is_whole)
                yield from ((shape, meaning) for shape in drawn)

    def _object(self, document: Document) -> _Object:
        tile_id = whole(document, "gid", 0) & ID_BITS
        tile = self._tilesets.tile(tile_id) if tile_id else None
        if source := field(document, "template", str, ""):
            template, template_tile = self._template(source)
            tile = tile or template_tile
            document = {**template, **document, "properties": properties_of(template) | properties_of(document)}
        return _Object(document, tile, (labels_of(document, "object", self._project), *(tile.lineage if tile else ())))

    def _template(self, source: str) -> tuple[Document, Tile | None]:
        if source not in self._templates:
            path = linked_path(self._folder, source)
            with reading(path):
                template = read_document(path)
                if template.get("type", "template") != "template":
                    raise FileFormatError("this is not a Tiled template")
                document, tile = field(template, "object", dict), None
                if tile_id := whole(document, "gid", 0) & ID_BITS:
                    tile = self._tilesets.borrowed_tile(field(template, "tileset", dict), path.parent, tile_id)
                self._templates[source] = document, tile
        return self._templates[source]


def _place(document: Document) -> str:
    return f"object {brief(document.get('id', document.get('name', '')))}"
