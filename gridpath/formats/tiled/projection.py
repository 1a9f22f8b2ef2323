"""Tiled's three spaces: the pixels that objects are stored in, the screen, and the grid. Points are rows of (x, y)."""

import functools
import math

import numpy as np

from gridpath.formats.documents import Document, number
from gridpath.model.errors import FileFormatError, LimitError

MAX_COORDINATE = 1e9  # in pixels or in cells


def pair(document: Document, x: str, y: str) -> np.ndarray:
    """Return two fields that are measured in pixels, and are 0 if missing."""
    point = number(document, x, 0), number(document, y, 0)
    if max(map(abs, point)) > MAX_COORDINATE:
        raise LimitError(f"{x} {point[0]:g}, {y} {point[1]:g} is past the limit of {MAX_COORDINATE:g} pixels")
    return np.array(point)


def size_of(document: Document, width: str, height: str) -> np.ndarray | None:
    """Return the size of a tile or a picture, if the document gives one."""
    size = pair(document, width, height)
    return size if size.min() >= 1 else None


def rotation(document: Document) -> np.ndarray:
    """Return the matrix that turns an object, clockwise on the screen."""
    angle = math.radians(number(document, "rotation", 0) % 360)
    return np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])


class Projection:
    """How a grid is drawn. The screen's origin is the first corner of the tile (0, 0).

    The tile size is read on first use, since a map of whole tiles has no need of it.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self.is_isometric = document.get("orientation") == "isometric"

    @functools.cached_property
    def tile_size(self) -> np.ndarray:
        size = size_of(self._document, "tilewidth", "tileheight")
        if size is None:
            raise FileFormatError("shapes and offsets need a 'tilewidth' and a 'tileheight' of 1 or more")
        return size

    @functools.cached_property
    def pixels_to_screen(self) -> np.ndarray:
        """An isometric map measures objects along both of its axes in units of the tile's height."""
        return self._grid_to_screen / (self.tile_size[1] if self.is_isometric else self.tile_size[:, None])

    @property
    def tile_foot(self) -> np.ndarray:
        """Where the bottom left corner of the tile (0, 0)'s picture is on the screen."""
        return self.tile_size * (-0.5, 1) if self.is_isometric else self._grid_to_screen[1]

    def cells(self, screen: np.ndarray) -> np.ndarray:
        """Return points of the screen as `(row, col)`, where a cell's centre is at its index plus ½."""
        cells = (screen @ self._screen_to_grid)[..., ::-1]
        if np.abs(cells).max() > MAX_COORDINATE:
            raise LimitError(f"it reaches past the limit of {MAX_COORDINATE:g} cells")
        return cells

    @functools.cached_property
    def _grid_to_screen(self) -> np.ndarray:
        width, height = self.tile_size
        if self.is_isometric:
            return np.array([(width, height), (-width, height)]) / 2
        is_oblique = self._document.get("orientation") == "oblique"
        skew_x, skew_y = pair(self._document, "skewx", "skewy") if is_oblique else (0, 0)
        return np.array([(width, skew_y), (skew_x, height)])

    @functools.cached_property
    def _screen_to_grid(self) -> np.ndarray:
        if abs(np.linalg.det(self._grid_to_screen)) < 0.25:
            raise FileFormatError("'skewx' and 'skewy' flatten the map to a line")
        return np.linalg.inv(self._grid_to_screen)
