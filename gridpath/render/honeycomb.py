"""Hexagons in pixels. Positions are (x, y), from the corner of the picture."""

import math

import numpy as np

from gridpath.model.layouts import HEXAGON_PITCH, is_shifted
from gridpath.render import palette

SIDE = 1 / math.sqrt(3)  # of a hexagon whose neighbours' centres are 1 away


class Honeycomb:
    """Hexagons `pixels` across their flat sides, which is an even number. A *line* is a shifted row or column."""

    def __init__(self, grid: str, pixels: int) -> None:
        self._grid, self._pixels, self._pitch = grid, pixels, round(pixels * HEXAGON_PITCH)
        self._tip = math.ceil(pixels * SIDE)  # from a centre to a corner
        self._order = slice(None, None, 1 if grid.endswith("r") else -1)  # turns (along, across lines) into (x, y)
        self.spacing = np.array([pixels, self._pitch])[self._order]  # of columns and of rows
        self.first = np.array([pixels // 2, self._tip])[self._order]  # the first centre, were it not shifted

    def size(self, rows: int, cols: int) -> np.ndarray:
        half = np.array([self._pixels // 2, 0])[self._order]
        return np.asarray(2 * self.first + (np.array([cols, rows]) - 1) * self.spacing + half)

    def centres(self, cells: np.ndarray) -> np.ndarray:
        """Each cell ends in its row and column."""
        shifted = is_shifted(self._grid, cells[..., -2], cells[..., -1])[..., None]
        half = np.array([self._pixels // 2, 0])[self._order]
        return np.asarray(self.first + cells[..., :-3:-1] * self.spacing + shifted * half)

    def paint(self, colours: np.ndarray, outline: tuple[palette.Colour, float] | None) -> np.ndarray:
        """Return height × width × 3 bytes, in which each pixel has the colour of the nearest centre.

        `outline` is the colour and opacity of the borders.
        """
        width, height = self.size(*colours.shape[:2]).tolist()
        image = np.empty((height, width, 3), np.uint8)
        page, cells = (image, colours) if self._grid.endswith("r") else (image.swapaxes(0, 1), colours.swapaxes(0, 1))
        padded = np.pad(cells, ((3, 3), (2, 2), (0, 0)), constant_values=255)
        along = np.arange(page.shape[1]) + 0.5
        for down in range(min(2 * self._pitch, len(page))):  # the pattern repeats after two lines
            above = math.floor((down + 0.5 - self._tip) / self._pitch)
            lines = np.array([above, above, above + 1, above + 1])[:, None]
            places = (along - self._pixels / 2 * (1 + is_shifted(self._grid, lines, lines))) / self._pixels
            numbers = np.floor(places).astype(int) + np.array([0, 1, 0, 1])[:, None]
            gaps = np.hypot((places - numbers) * self._pixels, down + 0.5 - self._tip - lines * self._pitch)
            nearest, closest = gaps.argmin(axis=0), np.sort(gaps, axis=0)
            rows = page[down :: 2 * self._pitch]
            repeats = 2 * np.arange(len(rows))[:, None]
            rows[...] = padded[repeats + lines[nearest, 0] + 3, numbers[nearest, np.arange(len(along))] + 2]
            if outline:
                is_border = closest[1] - closest[0] < 1
                border = rows[:, is_border]
                is_blank = (border == 255).all(axis=-1, keepdims=True)
                rows[:, is_border] = np.where(is_blank, border, palette.blend(border, *outline))
        return image


def ends_of(grid: str, places: np.ndarray) -> np.ndarray:
    """Return the two hexagons, as n × 2 cells, on either side of each of `Scene.edges`."""
    first = places // (1, 2, 2)
    second = places * (2, 1, 1) - first
    rises = (places[:, 1:] % 2).all(axis=1) & (is_shifted(grid, first[:, 1], first[:, 2]) == 0)
    first[rises, 2], second[rises, 2] = second[rises, 2], first[rises, 2]
    return np.stack([first, second], axis=1)
