"""Tiled's three spaces: the pixels that objects are stored in, the screen, and the grid. Points are rows of (x, y)."""

import functools
import math

import numpy as np

from gridpath.formats.documents import Document, field, number
from gridpath.model.errors import FileFormatError, LimitError, brief
from gridpath.model.layouts import SQUARE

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


def _hexagon_layout(document: Document) -> str:
    axis, index = field(document, "staggeraxis", str, "y"), field(document, "staggerindex", str, "odd")
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise FileFormatError(
            f"'staggeraxis' must be x or y and 'staggerindex' odd or even, not {brief(axis)} and {brief(index)}"
        )
    return f"{index}-{'r' if axis == 'y' else 'q'}"


class Projection:
    """How a grid is drawn. The screen's origin is the first corner of the tile (0, 0).

    The tile size is read on first use, since a map of whole tiles has no need of it.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self.is_isometric = document.get("orientation") == "isometric"
        self.grid = _hexagon_layout(document) if document.get("orientation") == "hexagonal" else SQUARE

    @functools.cached_property
    def tile_size(self) -> np.ndarray:
        size = size_of(self._document, "tilewidth", "tileheight")
        if size is None:
            raise FileFormatError("shapes and offsets need a 'tilewidth' and a 'tileheight' of 1 or more")
        return size

    @functools.cached_property
    def pixels_to_screen(self) -> np.ndarray:
        """An isometric map measures objects along both of its axes in units of the tile's height."""
        if self.grid != SQUARE:
            return np.eye(2)
        return self._grid_to_screen / (self.tile_size[1] if self.is_isometric else self.tile_size[:, None])

    @property
    def tile_foot(self) -> np.ndarray:
        """Where the bottom left corner of the tile (0, 0)'s picture is on the screen."""
        if self.grid != SQUARE:
            return self.tile_size * (0, 1)
        return self.tile_size * (-0.5, 1) if self.is_isometric else self._grid_to_screen[1]

    def cells(self, screen: np.ndarray) -> np.ndarray:
        """Return points of the screen as `(row, col)`, where a cell's centre is at its index plus ½."""
        if self.grid != SQUARE:  # hexagons overlap their lines, by as much on either side
            screen = screen - (self.tile_size - self._grid_to_screen.diagonal()) / 2
        return self.in_cells(screen)

    def in_cells(self, screen: np.ndarray) -> np.ndarray:
        """Return an offset on the screen in rows and columns."""
        cells = (screen @ self._screen_to_grid)[..., ::-1]
        if np.abs(cells).max() > MAX_COORDINATE:
            raise LimitError(f"it reaches past the limit of {MAX_COORDINATE:g} cells")
        return cells

    @functools.cached_property
    def _grid_to_screen(self) -> np.ndarray:
        width, height = self.tile_size
        if self.is_isometric:
            return np.array([(width, height), (-width, height)]) / 2
        if self.grid != SQUARE:
            side = number(self._document, "hexsidelength", 0)
            if not 0 <= side <= MAX_COORDINATE:
                raise FileFormatError(f"'hexsidelength' is {side:g}; it must be from 0 to {MAX_COORDINATE:g} pixels")
            return np.diag((width, (height + side) / 2) if self.grid.endswith("r") else ((width + side) / 2, height))
        is_oblique = self._document.get("orientation") == "oblique"
        skew_x, skew_y = pair(self._document, "skewx", "skewy") if is_oblique else (0, 0)
        return np.array([(width, skew_y), (skew_x, height)])

    @functools.cached_property
    def _screen_to_grid(self) -> np.ndarray:
        if abs(np.linalg.det(self._grid_to_screen)) < 0.25:
            raise FileFormatError("'skewx' and 'skewy' flatten the map to a line")
        return np.linalg.inv(self._grid_to_screen)
