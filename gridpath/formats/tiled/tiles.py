"""A tile, and where its picture and its collision shapes land when Tiled draws it."""

from dataclasses import dataclass

import numpy as np

from gridpath.formats.documents import Document, field, objects
from gridpath.formats.tiled.labels import Lineage, bystanders, labels_of
from gridpath.formats.tiled.meaning import collision_property
from gridpath.formats.tiled.project import Project
from gridpath.formats.tiled.projection import Projection, pair, rotation, size_of
from gridpath.formats.tiled.shapes import UNIT_SQUARE, Form, Shape, has_shape, shape_of
from gridpath.formats.tiled.tile_data import FLIPPED_ACROSS, FLIPPED_DIAGONALLY, FLIPPED_DOWN
from gridpath.model.errors import FileFormatError, brief

# Where a tile object's position is in its picture, as shares of the width and the height.
_ALIGNMENTS = {
    **{"topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0)},
    **{"left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5)},
    **{"bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1)},
}


def collision_shapes(tile: Document, project: Project) -> list[Document]:
    """Return the objects drawn on a tile, but for those that are marked as something other than an obstacle."""
    drawn = objects(field(tile, "objectgroup", dict, {}), "objects")
    lineages: list[Lineage] = [(labels_of(document, "object", project),) for document in drawn]
    return [
        document
        for document, (labels,), is_bystander in zip(drawn, lineages, bystanders(lineages), strict=True)
        if has_shape(document) and (not is_bystander if (said := collision_property(labels)) is None else said)
    ]


@dataclass(frozen=True)
class Tile:
    lineage: Lineage
    shapes: list[Document]
    document: Document
    tileset: Document

    def shapes_in_layer(self, flips: int, projection: Projection) -> list[Shape]:
        """Return the collision shapes on the screen, for the tile at (0, 0). A large tile grows up and to the right."""
        fills_cell = self.tileset.get("tilerendersize") == "grid"
        size = projection.tile_size if fills_cell else self._picture_size(projection)
        corner = projection.tile_foot - (0, size[1])
        drawn = self._drawn(self._shapes_in_picture(projection), size, flips, projection)
        return [Shape(form, points + corner) for form, points in drawn]

    def shapes_as_object(self, document: Document, flips: int, projection: Projection, *, whole: bool) -> list[Shape]:
        """Return on the screen a tile object's collision shapes or, with `whole`, the rectangle of its picture."""
        picture, size = self._picture_size(projection), pair(document, "width", "height")
        size = np.where(size == 0, picture, size)
        shapes = [Shape(Form.POLYGON, UNIT_SQUARE * picture)] if whole else self._shapes_in_picture(projection)
        origin = pair(document, "x", "y") @ projection.pixels_to_screen
        anchor, turn = size * self._alignment(projection), rotation(document)
        drawn = self._drawn(shapes, size, flips, projection)
        return [Shape(form, (points - anchor) @ turn + origin) for form, points in drawn]

    def _picture_size(self, projection: Projection) -> np.ndarray:
        sizes = (
            size_of(self.document, "width", "height"),  # a part of its own image
            size_of(self.document, "imagewidth", "imageheight"),
            size_of(self.tileset, "tilewidth", "tileheight"),
        )
        return next((size for size in sizes if size is not None), projection.tile_size)

    def _shapes_in_picture(self, projection: Projection) -> list[Shape]:
        """Shapes are in the picture's pixels, unless they were drawn on an isometric grid that stands at its foot."""
        grid = field(self.tileset, "grid", dict, {})
        to_picture, origin = np.eye(2), np.zeros(2)
        if grid.get("orientation") == "isometric":
            base = Projection({**grid, "tilewidth": grid.get("width"), "tileheight": grid.get("height")})
            to_picture, origin = base.pixels_to_screen, self._picture_size(projection) * (0, 1) - base.tile_foot
        shapes = (shape_of(document, to_picture) for document in self.shapes)
        return [Shape(shape.form, shape.points + origin) for shape in shapes if shape is not None]

    def _drawn(self, shapes: list[Shape], size: np.ndarray, flips: int, projection: Projection) -> list[Shape]:
        """Return shapes of the picture as they are when it is drawn in a box of `size` with its top left at (0, 0)."""
        picture = self._picture_size(projection)
        scale = size / picture
        if self.tileset.get("fillmode") == "preserve-aspect-fit":
            scale = np.full(2, scale.min())
        centre = size / 2 + pair(field(self.tileset, "tileoffset", dict, {}), "x", "y") * scale
        matrix = np.diag(scale)
        if flips & FLIPPED_DIAGONALLY:  # this flip comes first, and keeps the bottom left corner in place
            matrix, centre = matrix[:, ::-1], centre + (size[1] - size[0]) / 2
        matrix = matrix * (-1 if flips & FLIPPED_ACROSS else 1, -1 if flips & FLIPPED_DOWN else 1)
        return [Shape(form, (points - picture / 2) @ matrix + centre) for form, points in shapes]

    def _alignment(self, projection: Projection) -> tuple[float, float]:
        name = field(self.tileset, "objectalignment", str, "unspecified")
        if name == "unspecified":
            name = "bottom" if projection.is_isometric else "bottomleft"
        if name not in _ALIGNMENTS:
            raise FileFormatError(f"its tileset's 'objectalignment' is {brief(name)}, which Tiled never writes")
        return _ALIGNMENTS[name]
