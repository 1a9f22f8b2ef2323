"""The cells and thin walls of a map, as its layers are laid on one another."""

import itertools
from typing import NamedTuple

import numpy as np

from gridpath.formats.legends import distinct, floor, is_open, suited, world_from_palette
from gridpath.formats.tiled.hexagons import covered_spans, outline_steps
from gridpath.formats.tiled.layers import MAX_TILES, Box
from gridpath.formats.tiled.meaning import SILENT, Meaning
from gridpath.formats.tiled.objects import Figure
from gridpath.formats.tiled.raster import clear_of, on_map
from gridpath.formats.tiled.shapes import Shape
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError, LimitError
from gridpath.model.layouts import SQUARE, layout_from

MAX_THIN_WALLS = 2**24


class _Stack(NamedTuple):
    """What lies on a cell: its topmost ground, if any, and then the overlays above that."""

    meanings: tuple[Meaning, ...]
    ground_layer: int


class Canvas:
    """Each cell is a position in a list of stacks. Call `next_layer` before drawing each layer."""

    def __init__(self, extent: Box, grid: str) -> None:
        self.extent, self.grid = extent, layout_from(grid, extent.top, extent.left)
        self.size = extent.height, extent.width
        self.has_tile = np.zeros(self.size, bool)
        self._cells = np.zeros(extent.height * extent.width, np.int32)
        self._stacks = [_Stack((), 0)]
        self._overlaid: dict[_Stack, int] = {}
        self._layer = 0
        self._thin_walls: list[tuple[int, np.ndarray]] = []
        self._shaped_cells = self._shaped_steps = 0

    def next_layer(self) -> None:
        self._layer += 1

    def paint(self, where: np.ndarray | slice, choices: np.ndarray, meanings: list[Meaning]) -> None:
        """Lay `meanings[choices]` on the cells with the flat indices `where`."""
        cells = self._cells[where]
        grounds = [self._add(_Stack((meaning,), self._layer)) if meaning.is_ground else 0 for meaning in meanings]
        if any(grounds):  # the newest stacks have the greatest positions
            np.maximum(cells, np.array(grounds, np.int32)[choices], out=cells)
        is_overlay = np.array([not meaning.is_ground and meaning != SILENT for meaning in meanings])
        if is_overlay.any():
            overlaid = is_overlay[choices]
            pairs, positions = distinct(cells[overlaid].astype(np.int64) * len(meanings) + choices[overlaid])
            beneath, above = np.divmod(pairs, len(meanings))
            stacks = [self._overlay(stack, meanings[choice]) for stack, choice in zip(beneath, above, strict=True)]
            cells[overlaid] = np.array(stacks, np.int32)[positions]
        self._cells[where] = cells

    def fill(self, cells: np.ndarray, meaning: Meaning) -> None:
        """Lay one meaning on the cells that some shapes cover."""
        self.paint(cells, np.zeros(len(cells), np.intp), [meaning])

    def draw(self, figures: list[Figure]) -> None:
        """Lay the shapes of an object layer, lowest first."""
        shapes = [Shape(form, points - self.extent[:2]) for (form, points), _ in figures]
        spans, first = covered_spans(shapes, self.size, self.grid), 0
        for meaning, run in itertools.groupby(figure.meaning for figure in figures):
            stop = first + len(list(run))
            cells = spans.cells(slice(*np.searchsorted(spans.owners, (first, stop))))
            self.count_shaped(len(cells), 0)
            self.fill(cells, meaning)
            first = stop
        is_wall = np.array([figure.meaning.is_wall for figure in figures], bool)
        steps = outline_steps(list(itertools.compress(shapes, is_wall)), self.size, self.grid)
        self.count_shaped(0, len(steps))
        self.add_thin_walls(steps, spans.cells(is_wall[spans.owners]))

    def add_thin_walls(self, steps: np.ndarray, covered: np.ndarray) -> None:
        """Add a layer's outlines, but not around the cells that it covers, where they would fence off a bridge."""
        self._thin_walls.append((self._layer, clear_of(steps, covered, self.size[1])))

    def count_shaped(self, cells: int, steps: int) -> None:
        """Note what shapes are about to cover and cross, since a small file can ask for any amount."""
        self._shaped_cells += cells
        self._shaped_steps += steps
        if self._shaped_cells > MAX_TILES or self._shaped_steps > MAX_THIN_WALLS:
            raise LimitError(f"the shapes are past the limit of {MAX_TILES:,} cells or {MAX_THIN_WALLS:,} steps in all")

    def world(self, kept: Box, empty: Terrain, rules: Rules) -> World:
        """Return the world in a part of the extent. Beneath everything is floor, or `empty` where there is no tile."""
        corner = np.subtract(kept[:2], self.extent[:2])
        window = np.s_[corner[0] : corner[0] + kept.height, corner[1] : corner[1] + kept.width]
        cells = self._cells.reshape(self.size)[window]
        if self.grid != SQUARE:
            layout = layout_from(self.grid, *corner.tolist())
            if rules.grid not in (SQUARE, layout):
                raise FileFormatError(f"the map's hexagons are {layout}, but the rules' are {rules.grid}")
            rules = rules.variant(grid=layout)
        bases = empty, suited(floor(1), rules)
        palette = [_terrain(stack, base) for stack in self._stacks for base in bases]
        codes = cells * 2 + self.has_tile[window]
        world = world_from_palette(codes, palette, rules)
        open_codes = np.array([is_open(terrain) for terrain in palette])
        ground_layers = np.array([stack.ground_layer for stack in self._stacks])
        for layer, steps in self._thin_walls:
            steps = on_map(steps - corner, cells.shape)
            ends = steps[..., 0], steps[..., 1]
            is_bridged = (ground_layers[cells[ends]] > layer).all(axis=1)
            world.set_walls(steps[open_codes[codes[ends]].all(axis=1) & ~is_bridged])
        return world

    def _add(self, stack: _Stack) -> int:
        self._stacks.append(stack)
        return len(self._stacks) - 1

    def _overlay(self, position: int, meaning: Meaning) -> int:
        meanings, ground_layer = self._stacks[position]
        if meanings and not meanings[-1].is_ground:  # overlays merge, so that a stack stays short
            meanings, meaning = meanings[:-1], meaning.merged(meanings[-1])
        stack = _Stack((*meanings, meaning), ground_layer)
        if stack not in self._overlaid:
            self._overlaid[stack] = self._add(stack)
        return self._overlaid[stack]


def _terrain(stack: _Stack, base: Terrain) -> Terrain:
    for meaning in stack.meanings:
        base = meaning.over(base)
    return base
