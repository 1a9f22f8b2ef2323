"""Lays a scene out as a picture: a raster of terrain, and the marks over it. Positions are (x, y) in its pixels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from gridpath.formats.art import Art
from gridpath.model.layouts import SQUARE
from gridpath.render import palette
from gridpath.render.backdrop import backdrop
from gridpath.render.figures import SHAPES, texture
from gridpath.render.honeycomb import SIDE, Honeycomb, ends_of
from gridpath.render.numbers import numbering
from gridpath.render.palette import Colour, Look
from gridpath.render.scene import Scene, Team, shrink, ticks

LARGEST_CELL = 32  # pixels
LARGEST_DETAILED_CELL = 72  # with art or numbers
LEAST_NUMBERED_CELL = 16
LEAST_TEXTURED_CELL = 8
LEAST_EDGED_CELL = 4  # smaller hexagons are drawn as squares, too
LEAST_GRIDDED_CELL = 12
MOST_NAMED_CREATURES = 30
MANY_ROUTES = 50  # more than this are drawn thinner
GRID_OVER_ART = (palette.rgb(0xF0F0F0), 0.4)  # a colour and an opacity
FRAME = np.array([(0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1)]) / 2  # the outline of a body of span 1


@dataclass(frozen=True)
class Lines:
    paths: list[np.ndarray]
    colour: Colour
    width: float


@dataclass(frozen=True)
class Polygons:
    corners: np.ndarray  # polygons × corners × 2
    colour: Colour
    outline: Colour
    width: float


@dataclass(frozen=True)
class Label:
    text: str
    at: tuple[float, float]
    size: float
    colour: Colour = palette.INK
    align: str = "center"  # or "left" or "right"; always centred on its height
    halo: bool = False


@dataclass(frozen=True)
class Tile:
    pixels: np.ndarray  # height × width × 3 bytes
    at: tuple[int, int]  # of the top left corner


@dataclass(frozen=True)
class Numbers:
    """One text in many places, in ink with a white rim."""

    text: str
    centres: np.ndarray
    size: float


Mark = Lines | Polygons | Label | Tile | Numbers


def symbols(look: Look, centres: np.ndarray, radius: np.ndarray | float) -> Polygons:
    """Return the shape of `look` at each of `centres`."""
    corners = centres[:, None] + SHAPES[look.figure or "circle"] * np.reshape(radius, (-1, 1, 1))
    outline = palette.INK if look.colour == palette.WHITE else palette.WHITE
    width = min(float(np.min(radius)), LARGEST_CELL / 2) * (0.36 if outline == palette.INK else 0.18)
    return Polygons(corners, look.colour, outline, width)


class Sheet:
    """The levels of a scene side by side, in about `size` pixels along the longer side. `art` is for each level."""

    def __init__(self, scene: Scene, size: int, art: Sequence[Art | None], numbers: bool) -> None:
        self.scene, self._art = scene, art[scene.box.low[0] : scene.box.high[0]]
        largest = LARGEST_DETAILED_CELL if numbers or any(self._art) else LARGEST_CELL
        levels, rows, cols = scene.shape
        # One row of levels reads best, so they wrap only when that makes the cells larger.
        self._across = max(range(levels, 0, -1), key=lambda across: min(self._room(across, size), 0.6 * LARGEST_CELL))
        room = self._room(self._across, size)
        self._pixels, self._block = min(max(int(room), 1), largest), math.ceil(1 / room)
        self._honeycomb = None
        if scene.grid != SQUARE and self._pixels >= LEAST_EDGED_CELL:
            self._pixels &= ~1
            self._honeycomb = Honeycomb(scene.grid, self._pixels)
        self.cell = self._pixels / self._block  # a cell's side in pixels
        self._panel = -(-np.array([cols, rows]) // self._block) * self._pixels
        # From one column and one row to the next, and where the first of each is.
        self.spacing, self.first = np.full(2, self.cell), np.full(2, self.cell / 2)
        if self._honeycomb:
            self.spacing, self.first = self._honeycomb.spacing, self._honeycomb.first
            self._panel = self._honeycomb.size(rows, cols)
        grid = np.array([self._across, -(-levels // self._across)])
        self.text_size = max(13, int((self._panel * grid).max() / 75), int(self.cell / 4))
        self._stride = self._panel + np.array([2, 3]) * self.text_size
        self.width, self.height = (self._stride * (grid - 1) + self._panel).tolist()
        # Marks are as large as a cell, unless that would be too small to see.
        self._unit = max(self.cell, self.text_size * (0.8 if scene.route_count <= MANY_ROUTES else 0.25))
        self._numbering = numbering(scene) if numbers and self.cell >= LEAST_NUMBERED_CELL else None
        # Over art, plain floor has no look to put in the key.
        self.terrain_key = [look for look in scene.terrain_key() if look != palette.FLOOR or not all(self._art)]
        self.notes = [note for note in [scene.extent()] if note]  # for the key
        if numbers and not self._numbering:
            self.notes.append("too small for numbers: draw a window of the map")
        elif self._numbering and len(self._numbering.texts):
            self.notes.append(f"numbers: {self._numbering.label}")

    def _room(self, across: int, size: int) -> float:
        levels, rows, cols = self.scene.shape
        if self.scene.grid != SQUARE:
            return size / (max(rows, cols) + 0.5)
        return size / max(across * cols, -(-levels // across) * rows)

    def _corners(self, levels: np.ndarray) -> np.ndarray:
        return np.stack([levels % self._across, levels // self._across], axis=-1) * self._stride

    def centres(self, cells: np.ndarray) -> np.ndarray:
        if self._honeycomb:
            return self._honeycomb.centres(cells.astype(int))
        return self._corners(cells[..., 0]) + (cells[..., :0:-1] + 0.5) * self.cell

    def ruler(self, axis: int, text_size: float) -> list[tuple[float, str]]:
        """Return positions and numbers for the columns (`axis` 0, along x) or the rows (1) of every panel."""
        first, count = int(self.scene.box.low[2 - axis]), self.scene.shape[2 - axis]
        least_gap = text_size * (2 if axis else 1 + 0.7 * len(str(first + count))) / self.cell
        return [
            (float(start + self.first[axis] + (tick - first) * self.spacing[axis]), str(tick))
            for start in range(0, (self.width, self.height)[axis], self._stride[axis])
            for tick in ticks(first, count, least_gap)
        ]

    def _raster(self) -> np.ndarray:
        """Return the art, terrain, shadings and thin walls as height × width × 3 bytes."""
        panels = [np.empty((0, 0))] * len(self._art) if all(self._art) else list(self._panels(None))
        if any(self._art):
            # All painting is blending, so what it makes of black and of white says what it makes of any pixel.
            darkest, lightest = self._panels((0, 0, 0)), self._panels(palette.WHITE)
            for level, art in enumerate(self._art):
                if art:
                    through = np.multiply(lightest[level] - darkest[level], self._backdrop(art), dtype=np.uint16)
                    panels[level] = darkest[level] + (through // 255).astype(np.uint8)
        image = np.full((self.height, self.width, 3), 255, np.uint8)
        for panel, (left, top) in zip(panels, self._corners(np.arange(len(panels))), strict=True):
            image[top : top + len(panel), left : left + len(panel[0])] = panel
        return image

    def _backdrop(self, art: Art) -> np.ndarray:
        _, rows, cols = self.scene.world_shape
        whole = self._honeycomb.size(rows, cols) if self._honeycomb else np.array([cols, rows]) * self.cell
        return backdrop(art, whole, self.scene.box.low[:0:-1] * self.spacing, self._panel)

    def _panels(self, art: Colour | None) -> np.ndarray:
        """Return the pixels of each level, with no art or over art of one colour."""
        scene, pixels = self.scene, self._pixels
        colours = scene.colours(with_edges=pixels < LEAST_EDGED_CELL, art=art)
        if self._honeycomb:
            return self._hexagons(self._honeycomb, colours[0], art is not None)[None]
        panels = shrink(colours, self._block) if self._block > 1 else colours
        if pixels > 1:
            panels = panels.repeat(pixels, axis=2).repeat(pixels, axis=1)
        if pixels >= LEAST_GRIDDED_CELL:
            for line in (panels[:, ::pixels], panels[:, :, ::pixels]):
                line[...] = palette.blend(line, *((palette.WALL.colour, 0.12) if art is None else GRID_OVER_ART))
        for cells, figure, ink in self._textured():
            _stamp(panels, cells * (1, pixels, pixels), texture(figure, pixels), ink)
        if pixels >= LEAST_EDGED_CELL:
            for heat in scene.heats if art is not None else ():  # a pale shade may be just like the art
                self._stamp_edges(panels, _border(heat.shown), "bar", 0.45, heat.ramp[-1])
            for places, figure, height, ink in self._edges(art is not None):
                self._stamp_edges(panels, places, figure, height, ink)
        return panels

    def _textured(self) -> Iterator[tuple[np.ndarray, str, Colour]]:
        """Yield the cells that have each texture, if they are large enough to show it."""
        if self._pixels < LEAST_TEXTURED_CELL:
            return
        terrain = ((look, plane.kinds == kind) for plane in self.scene.planes for kind, look in plane.used())
        for look, where in chain(terrain, self.scene.covers.items()):
            if look.figure:
                yield np.argwhere(where), look.figure, look.ink

    def _edges(self, over_art: bool) -> list[tuple[np.ndarray, str, float, Colour]]:
        """Return places with a texture, its height and its ink. Over art they are thinner, and have a pale rim."""
        edges = [(places, look.figure or "bar", look.colour) for look, places in self.scene.edges.items()]
        if not over_art or self._pixels <= LARGEST_CELL:
            return [(places, figure, 1, ink) for places, figure, ink in edges]
        rims = [(places, figure, 1 if figure == "bar" else 0.8, palette.WHITE) for places, figure, _ in edges]
        return [*rims, *((places, figure, 0.6, ink) for places, figure, ink in edges)]

    def _hexagons(self, honeycomb: Honeycomb, colours: np.ndarray, over_art: bool) -> np.ndarray:
        pixels, outline = self._pixels, GRID_OVER_ART if over_art else (palette.WALL.colour, 0.2)
        image = honeycomb.paint(colours, outline if pixels >= LEAST_GRIDDED_CELL else None)

        def stamp(centres: np.ndarray, cover: np.ndarray, ink: Colour) -> None:
            _stamp(image[None], np.insert(centres[:, ::-1] - len(cover) // 2, 0, 0, axis=1), cover, ink)

        for cells, figure, ink in self._textured():
            stamp(honeycomb.centres(cells), texture(figure, 2 * round(0.37 * pixels)), ink)
        for places, figure, height, ink in self._edges(over_art):
            ends = honeycomb.centres(ends_of(self.scene.grid, places))
            gaps = ends[:, 1] - ends[:, 0]
            for x, y in np.unique(gaps, axis=0).tolist():
                cover = texture(figure, pixels, math.atan2(-x, y), 1.1 * SIDE, height)
                stamp(ends[(gaps == (x, y)).all(axis=1)].sum(axis=1) // 2, cover / cover.max(), ink)
        return image

    def _stamp_edges(self, panels: np.ndarray, places: np.ndarray, figure: str, height: float, ink: Colour) -> None:
        flat = texture(figure, self._pixels, height=height)
        flat = np.minimum(flat / flat.max(), 1)  # a hair-thin wall must still be dark
        for parity, cover in (((1, 0), flat), ((0, 1), flat.T), ((1, 1), texture("cross", self._pixels))):
            chosen = places[(places[:, 1:] % 2 == parity).all(axis=1)]
            _stamp(panels, chosen * (2, self._pixels, self._pixels) // 2, cover, ink)

    def marks(self) -> list[Mark]:
        """Return the whole picture, lowest mark first."""
        scene, unit = self.scene, self._unit
        marks: list[Mark] = [Tile(self._raster(), (0, 0))]
        marks.append(Lines(list(self.centres(scene.links)), palette.LINK.colour, unit * 0.04))
        trails = {look: [self._trail(run) for run in runs] for look, runs in scene.trails.items()}
        width = max(unit * 0.13, 1.5 if scene.route_count > MANY_ROUTES else 2.5)
        middles, spans = scene.large_ends
        frames = list(self.centres(middles)[:, None] + FRAME * (spans[:, None, None] - 0.12) * self.cell)
        marks += [Lines(frames, palette.WHITE, width * 0.9), Lines(frames, palette.INK, width * 0.45)]
        marks += [Lines(paths, palette.WHITE, width * 1.7) for paths in trails.values()]
        marks += [Lines(paths, look.colour, width) for look, paths in trails.items()]
        for look, cells in scene.steps.items():
            if look.figure:
                spaced = cells if unit == self.cell else cells[:: math.ceil(1.5 * unit / self.cell)]
                marks.append(symbols(look, self.centres(np.unique(spaced, axis=0)), unit * 0.2))
        for look, cells in scene.symbols.items():
            marks.append(
                symbols(look, self.centres(np.unique(cells, axis=0)), unit * (0.28 if unit == self.cell else 0.45))
            )
        named = sum(len(team.names) for team in scene.teams) <= MOST_NAMED_CREATURES
        tokens = [mark for team in scene.teams for mark in self._tokens(team, named)]
        marks += [mark for mark in tokens if not isinstance(mark, Label)]
        marks += self._numbers()
        marks += [mark for mark in tokens if isinstance(mark, Label)]
        if len(scene.blockers):
            marks.append(symbols(palette.BLOCKER, self.centres(scene.blockers).mean(axis=1), unit * 0.3))
        if scene.has_levels:
            for level, (left, top) in enumerate(self._corners(np.arange(scene.shape[0])).tolist(), scene.box.low[0]):
                marks.append(Label(f"level {level}", (left, top - self.text_size), self.text_size, align="left"))
        return marks

    def _numbers(self) -> list[Mark]:
        if (numbers := self._numbering) is None:
            return []
        centres = self.centres(numbers.places) - numbers.marked[:, None] * (0, 0.32 * self.cell)
        size = self.cell * min(0.34 if self.cell > LARGEST_CELL else 0.5, 1.45 / numbers.widest)
        order = np.argsort(numbers.texts)
        texts, firsts = np.unique(numbers.texts[order], return_index=True)
        groups = np.split(centres[order], firsts)[1:]
        return [Numbers(text, group, size) for text, group in zip(texts.tolist(), groups, strict=True)]

    def _trail(self, run: np.ndarray) -> np.ndarray:
        return _bends(self.centres(run)) if self._honeycomb else self.centres(_bends(run))

    def _tokens(self, team: Team, named: bool) -> list[Mark]:
        centres = self.centres(team.cells) + (team.spans[:, None] - 1) * self.cell / 2
        radii = np.maximum(team.spans * self.cell, self._unit if named else 6) * 0.42
        marks: list[Mark] = [symbols(team.look, centres, radii)]
        if named or self.cell >= LEAST_GRIDDED_CELL:
            symbol_centres = self.centres(np.concatenate([team.cells[:0], *self.scene.symbols.values()]))
            for name, (x, y), radius in zip(team.names, centres.tolist(), radii.tolist(), strict=True):
                marks.append(Label(name[:1].upper(), (x, y), radius * 1.2, team.look.ink))
                if named:
                    # A name goes below its creature, unless it would hide a symbol or leave the map.
                    drop = radius + 0.6 * self.text_size
                    covers = (abs(symbol_centres - (x, y + drop)) < 0.7 * self._unit).all(axis=1).any()
                    drop *= -1 if covers or y + drop > self.height else 1
                    marks.append(Label(name, (x, y + drop), self.text_size, halo=True))
        return marks


def _border(mask: np.ndarray) -> np.ndarray:
    """Return the places between a mask's cells and the others, as in `Scene.edges`."""
    down, across = (np.argwhere(np.diff(mask, axis=axis)) * (1, 2, 2) for axis in (1, 2))
    return np.concatenate([np.add(down, (0, 1, 0)), np.add(across, (0, 0, 1))])


def _bends(run: np.ndarray) -> np.ndarray:
    """Return the ends of a run of cells or centres, and those where it turns."""
    keep = np.ones(len(run), bool)
    keep[1:-1] = (run[2:] + run[:-2] != 2 * run[1:-1]).any(axis=1)
    return run[keep]


def _stamp(panels: np.ndarray, corners: np.ndarray, cover: np.ndarray, ink: Colour) -> None:
    """Ink a square of pixels at each (level, y, x) of `corners`, each pixel by the share that `cover` gives."""
    down, across = np.nonzero(cover)
    at = corners[:, :1], corners[:, 1:2] + down, corners[:, 2:] + across
    panels[at] = palette.blend(panels[at], ink, cover[down, across, None])
