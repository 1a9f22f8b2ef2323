"""Paints a scene on a grid of coloured characters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from gridpath.model.layouts import SQUARE, is_shifted
from gridpath.render import palette
from gridpath.render.honeycomb import ends_of
from gridpath.render.numbers import Numbering
from gridpath.render.palette import Colour, Look
from gridpath.render.scene import Heat, Scene, Team, shrink, ticks
from gridpath.render.subject import Box

GAP = 2  # characters between levels
UPPER_HALF = "▀"
UNCOLOURED = -1
PLACE = np.dtype([("char", "U1"), ("ink", np.int16, 3), ("paper", np.int16, 3)])


@dataclass(frozen=True)
class Layout:
    """Where cells fall among lines and characters. Each level is a panel, and panels wrap like words."""

    box: Box
    pitch: tuple[int, int]  # the lines and characters of one cell
    block: int  # if not 0, the map is shrunk: a character covers this many columns, and twice as many rows
    room: tuple[int, int]
    labels: bool
    has_levels: bool
    grid: str = SQUARE  # of the box, or SQUARE if there is no room to shift hexagons
    numbered: bool = False  # if so, a cell has its mark and then a number

    @property
    def shows_edges(self) -> bool:
        return self.pitch[0] == 2 and (self.grid == SQUARE or self.pitch[1] >= 4)

    @property
    def shift(self) -> tuple[int, int]:
        """The lines and characters by which a shifted hexagon is moved."""
        return self.pitch[0] // 2 * self.grid.endswith("-q"), self.pitch[1] // 2 * self.grid.endswith("-r")

    @property
    def covered(self) -> tuple[int, int]:
        return 2 * self.block or 1, self.block or 1

    @cached_property
    def panel(self) -> tuple[int, int]:
        lines, chars = (-(-np.array(self.box.shape[1:]) // self.covered) * self.pitch - self.shows_edges).tolist()
        return lines + self.shift[0], chars + self.shift[1]

    @property
    def gutter(self) -> int:
        return len(str(self.box.high[1] - 1)) + 1 if self.labels else 0

    @property
    def heading(self) -> int:
        return 1 + self.has_levels if self.labels else int(self.box.shape[0] > self.across)

    @property
    def stride(self) -> int:
        title = len(f"level {self.box.high[0] - 1}") if self.labels and self.has_levels else 0
        return max(self.panel[1], title) + GAP

    @property
    def across(self) -> int:
        return min(max((self.room[1] - self.gutter + GAP) // self.stride, 1), self.box.shape[0])

    @property
    def size(self) -> tuple[int, int]:
        down = -(-self.box.shape[0] // self.across)
        return down * (self.heading + self.panel[0]), self.gutter + self.across * self.stride - GAP

    def fits(self) -> bool:
        return self.size[0] <= self.room[0] and self.size[1] <= self.room[1]

    def corner(self, level: int) -> tuple[int, int]:
        down, across = divmod(level, self.across)
        return down * (self.heading + self.panel[0]) + self.heading, self.gutter + across * self.stride

    def places(self, cells: np.ndarray, nudge: int = 0) -> tuple[np.ndarray, ...]:
        """Return the panel, line and character of each cell, `nudge` characters to the right."""
        cells = cells.astype(int)
        levels, lines, chars = (cells // (1, *self.covered) * (1, *self.pitch)).T
        if self.grid != SQUARE:
            shifted = is_shifted(self.grid, cells[:, 1], cells[:, 2])
            lines, chars = lines + shifted * self.shift[0], chars + shifted * self.shift[1]
        return levels, lines, chars + self.front + nudge

    def between(self, ends: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the place of what lies between each of n × 2 cells."""
        (levels, top, left), (_, bottom, right) = self.places(ends[:, 0]), self.places(ends[:, 1])
        to_the_gap = (left != right) * ((self.pitch[1] - 1) // 2 - self.front)
        return levels, (top + bottom) // 2, (left + right) // 2 + to_the_gap

    @property
    def front(self) -> int:
        """Which of a cell's characters bears its mark."""
        return 0 if self.numbered else (self.pitch[1] - 2) // 2 * self.shows_edges


class Digits:
    """A scale on which a digit d stands for values from `(first + d) * step` up to the next digit's."""

    def __init__(self, heat: Heat) -> None:
        self.heat = heat
        start = heat.least if heat.least < 0 or heat.least > heat.most / 2 > 4.5 else 0
        tenth = heat.most / 10 - start / 10 or abs(start) / 10
        power = 10.0 ** math.floor(math.log10(max(tenth, 1e-300))) if tenth else 1
        whole = (heat.values == np.rint(heat.values)).all()
        for step in (power, 2 * power, 5 * power, 10 * power, 20 * power):
            self.step = max(step, 1) if whole else step
            self.first = float(math.floor(start / self.step))
            if heat.most / self.step - self.first < 10 - 1e-9:
                break

    def of(self, values: np.ndarray) -> np.ndarray:
        return np.clip(values / self.step - self.first + 1e-9, 0, 9).astype(np.int8)


class Canvas:
    """With `half_blocks`, a shrunk map is drawn in colour alone, at two pixels to a character."""

    def __init__(self, scene: Scene, layout: Layout, half_blocks: bool, numbering: Numbering | None = None) -> None:
        self.scene, self.layout, self.numbering = scene, layout, numbering
        self.half_blocks = half_blocks and layout.block > 0
        self.digits = [] if numbering else [Digits(heat) for heat in scene.heats]
        self._panels = _blank((scene.shape[0], *layout.panel))
        if self.half_blocks:
            self._paint_pixels()
        else:
            self._paint_cells()
            for look, cells in scene.steps.items():
                self._put_wide(cells, look)
            if palette.SQUEEZED in scene.covers:
                self._mark_squeezes(np.argwhere(scene.covers[palette.SQUEEZED]))
        if numbering:
            self._write_numbers(numbering)
        if layout.shows_edges and layout.grid != SQUARE:
            self._paint_hexagon_edges()
        elif layout.shows_edges:
            self._paint_edges()
        for look, cells in scene.symbols.items():
            self._put_wide(cells, look)
        for team in scene.teams:
            self._paint_team(team)
        self._put(
            layout.between(scene.blockers) if layout.shows_edges else layout.places(scene.blockers[:, 1]),
            palette.BLOCKER,
        )
        self._page = self._paged()

    def lines(self) -> list[str]:
        chars = np.ascontiguousarray(self._page["char"])
        return [line.rstrip() for line in chars.view(f"U{chars.shape[1]}").ravel().tolist()]

    def segments(self) -> Iterator[list[Segment]]:
        """Yield each line as runs of one colour."""
        for places in self._page:
            text = "".join(places["char"].tolist())
            colours = np.concatenate([places["ink"], places["paper"]], axis=1)
            cuts = [0, *(np.flatnonzero(np.diff(colours, axis=0).any(axis=1)) + 1).tolist(), len(text)]
            yield [
                Segment(text[start:stop], style(tuple(colour[:3]), tuple(colour[3:])))
                for (start, stop), colour in zip(pairwise(cuts), colours[cuts[:-1]].tolist(), strict=True)
            ]

    def _paint_pixels(self) -> None:
        block = self.layout.block
        pixels = shrink(self.scene.colours(with_edges=True), block)
        for look, cells in self.scene.steps.items():
            pixels[tuple((cells.astype(int) // (1, block, block)).T)] = look.colour
        self._panels["char"] = UPPER_HALF
        self._panels["ink"] = pixels[:, ::2]
        self._panels["paper"][:, : pixels.shape[1] // 2] = pixels[:, 1::2]

    def _paint_cells(self) -> None:
        """Give each cell its terrain's character, repeated to the cell's width, and then a shading's digit."""
        scene, layout = self.scene, self.layout
        looks = [look for plane in scene.planes for look in plane.looks]
        kinds, first = scene.planes[0].kinds, len(scene.planes[0].looks)
        for plane in scene.planes[1:]:
            kinds = np.where(plane.kinds, plane.kinds + first, kinds)
            first += len(plane.looks)
        papers = scene.colours(with_edges=not layout.shows_edges)
        if layout.block:
            kinds = _commonest(kinds, len(looks), layout.covered)
            papers = shrink(papers, layout.block)[:, ::2]

        # Beside a shading's digits, those of dearer floor would mislead.
        plain = [(look.fill or ".") if look.glyph.isdigit() else look.glyph for look in looks]
        glyphs = plain if scene.heats or self.numbering else [look.glyph for look in looks]
        fills = [glyph.replace(".", " ") for glyph in plain]
        cells = np.empty(kinds.shape, PLACE)
        cells["char"], cells["paper"] = np.array(fills)[kinds], papers
        cells["ink"] = np.array([look.ink for look in looks])[kinds]
        spread = cells.repeat(layout.pitch[0], axis=1).repeat(layout.pitch[1], axis=2)
        fronts = spread[:, :: layout.pitch[0], layout.front :: layout.pitch[1]]
        fronts["char"] = np.array(glyphs)[kinds]
        for look, where in scene.covers.items():
            shown = _greatest(where, layout.covered)
            fronts["char"][shown], fronts["ink"][shown] = look.glyph, look.ink
        for digits in self.digits:
            grades = np.full(scene.shape, -1, np.int8)
            grades[digits.heat.shown] = digits.of(digits.heat.values)
            grades = _greatest(grades, layout.covered)
            shown = grades >= 0
            fronts["char"][shown], fronts["ink"][shown] = grades[shown].astype("U1"), _ink_on(papers[shown])
        self._lay(spread[:, : layout.panel[0] - layout.shift[0], : layout.panel[1] - layout.shift[1]])

    def _lay(self, spread: np.ndarray) -> None:
        """Put the cells' characters on the panels, shifting hexagons."""
        layout = self.layout
        if layout.grid == SQUARE:
            self._panels[...] = spread
            return
        lines, chars = np.arange(spread.shape[1])[:, None], np.arange(spread.shape[2])
        shifted = is_shifted(layout.grid, lines // layout.pitch[0], chars // layout.pitch[1])
        self._panels[:, lines + shifted * layout.shift[0], chars + shifted * layout.shift[1]] = spread

    def _paint_hexagon_edges(self) -> None:
        for look, places in self.scene.edges.items():
            ends = ends_of(self.layout.grid, places)
            (_, top, left), (_, bottom, right) = self.layout.places(ends[:, 0]), self.layout.places(ends[:, 1])
            at, slant = self.layout.between(ends), (bottom - top) * (right - left)
            wall = np.select([slant > 0, slant < 0, top == bottom], ["/", "\\", "|"], "-")
            self._panels["char"][at], self._panels["ink"][at] = (
                wall if look == palette.THIN_WALL else look.glyph,
                look.ink,
            )
            if look != palette.THIN_WALL:
                self._panels["paper"][at] = look.colour

    def _paint_edges(self) -> None:
        pitch = self.layout.pitch[1]
        panels = self._panels
        for look, places in self.scene.edges.items():
            between_rows, between_cols = places[:, 1] % 2 == 1, places[:, 2] % 2 == 1
            upright, flat, diagonal = list("|-x" if look == palette.THIN_WALL else 3 * look.glyph)
            for chosen, glyph, downs, acrosses in (
                (between_rows & between_cols, diagonal, [0], [pitch - 1]),
                (between_cols & ~between_rows, upright, [-1, 0, 1] if upright == "|" else [0], [pitch - 1]),
                (between_rows & ~between_cols, flat, [0], range(-1, pitch) if flat == "-" else range(pitch - 1)),
            ):
                levels, lines, doubled = places[chosen].T[:, :, None, None]
                at = (
                    levels,
                    np.clip(lines + np.array(downs)[:, None], 0, panels.shape[1] - 1),
                    np.clip(doubled // 2 * pitch + np.array(acrosses), 0, panels.shape[2] - 1),
                )
                panels["char"][at], panels["ink"][at] = glyph, look.ink
                if look != palette.THIN_WALL:
                    panels["paper"][at] = look.colour

    def _mark_squeezes(self, cells: np.ndarray) -> None:
        """A step or a digit takes a cell's first character, so this takes the second, or in a narrow cell its place."""
        is_narrow = self.numbering is not None or self.layout.pitch[1] - self.layout.shows_edges < 2
        fronts = self._panels["char"][self.layout.places(cells)]
        self._put(self.layout.places(cells[fronts != palette.SQUEEZED.glyph], int(not is_narrow)), palette.SQUEEZED)

    def _write_numbers(self, numbering: Numbering) -> None:
        chars, front = self._panels["char"], self.layout.places(numbering.places)
        chars[front] = np.where(chars[front] == ".", " ", chars[front])  # or it would read as a decimal point
        for nudge, column in enumerate(numbering.texts.astype(f"U{numbering.widest}")[:, None].view("U1").T, 1):
            at = self.layout.places(numbering.places, nudge)
            chars[at] = np.where(column == "", " ", column)
            self._panels["ink"][at] = _ink_on(self._panels["paper"][at])

    def _paint_team(self, team: Team) -> None:
        """Cover each body with "@", and the name's first letter if a cell has room for it."""
        letters = np.array([name[:1] if name[:1].isascii() and name[:1].isalnum() else " " for name in team.names])
        for span in np.unique(team.spans).tolist():
            members = np.flatnonzero(team.spans == span)
            cells = (team.cells[members, None] + np.argwhere(np.ones((1, span, span)))).reshape(-1, 3)
            seen = ((cells >= 0) & (cells < self.scene.shape)).all(axis=1)
            self._put(self.layout.places(cells[seen]), team.look)
            if self.layout.pitch[1] - self.layout.shows_edges > 1:
                self._put(self.layout.places(cells[seen], 1), team.look, letters[members].repeat(span**2)[seen])

    def _put_wide(self, cells: np.ndarray, look: Look) -> None:
        """Put a character at the front of each cell and its colours across it, so that a route is an unbroken band."""
        self._put(self.layout.places(cells), look)
        if self.layout.pitch[1] == 2 and not self.layout.shows_edges:
            behind = self.layout.places(cells, 1)
            self._put(behind, look, self._panels["char"][behind])

    def _put(self, places: tuple[np.ndarray, ...], look: Look, glyphs: np.ndarray | None = None) -> None:
        self._panels["char"][places] = look.glyph if glyphs is None else glyphs
        self._panels["ink"][places], self._panels["paper"][places] = look.ink, look.colour

    def _paged(self) -> np.ndarray:
        layout, page = self.layout, _blank(self.layout.size)
        for level, panel in enumerate(self._panels):
            top, left = layout.corner(level)
            page[top : top + panel.shape[0], left : left + panel.shape[1]] = panel
            if layout.labels:
                self._label(page["char"], level)
        return page

    def _label(self, chars: np.ndarray, level: int) -> None:
        layout = self.layout
        top, left = layout.corner(level)
        low, (_, rows, cols) = layout.box.low.tolist(), self.scene.shape

        def write(line: int, start: int, text: str) -> None:
            if start + len(text) <= min(left + layout.stride - 1, chars.shape[1]):
                chars[line, start : start + len(text)] = list(text)

        if layout.has_levels:
            write(top - 2, left, f"level {low[0] + level}")
        widest = len(str(low[2] + cols - 1))
        for col in ticks(low[2], cols, (2 * widest) * layout.covered[1] / layout.pitch[1]):
            write(top - 1, left + (col - low[2]) // layout.covered[1] * layout.pitch[1] + layout.front, str(col))
        if left == layout.gutter:
            for row in ticks(low[1], rows, 6 * layout.block):
                line = (row - low[1]) // layout.covered[0] * layout.pitch[0]
                write(top + line, 0, str(row).rjust(layout.gutter - 1))


@lru_cache(maxsize=4096)
def style(ink: Colour, paper: Colour) -> Style:
    color, bgcolor = (None if colour[0] == UNCOLOURED else Color.from_rgb(*colour) for colour in (ink, paper))
    return Style(color=color, bgcolor=bgcolor)


def _blank(shape: tuple[int, ...]) -> np.ndarray:
    places = np.empty(shape, PLACE)
    places["char"], places["ink"], places["paper"] = " ", UNCOLOURED, UNCOLOURED
    return places


def _ink_on(papers: np.ndarray) -> np.ndarray:
    return np.where(papers @ (0.3, 0.6, 0.1) < 140, 255, 0)[:, None]


def _greatest(values: np.ndarray, block: tuple[int, int]) -> np.ndarray:
    """Return the greatest value in each block of rows and columns."""
    for axis, side in enumerate(block, 1):
        values = np.maximum.reduceat(values, np.arange(0, values.shape[axis], side), axis=axis)
    return values


def _commonest(kinds: np.ndarray, kind_count: int, block: tuple[int, int]) -> np.ndarray:
    """Return the commonest kind in each block of rows and columns."""
    levels, rows, cols = np.ix_(*(np.arange(n) // side for n, side in zip(kinds.shape, (1, *block), strict=True)))
    shape = (levels.max() + 1, rows.max() + 1, cols.max() + 1, kind_count)
    bins = (levels * shape[1] + rows) * shape[2] * kind_count + cols * kind_count
    bins += kinds
    return np.bincount(bins.ravel(), minlength=math.prod(shape)).reshape(shape).argmax(axis=-1)
