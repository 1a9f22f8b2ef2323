"""Lays out the key under a picture: terrain, colour bars, routes, symbols and teams, wrapped like words."""

from collections.abc import Callable

import numpy as np

from gridpath.render import palette
from gridpath.render.figures import texture
from gridpath.render.names import number
from gridpath.render.scene import Heat
from gridpath.render.sheet import Label, Lines, Mark, Sheet, Tile, symbols

LEAST_WIDTH = 30  # in heights of the text


class Key:
    """`length(text, size)` measures in the painter's font, and `em` is the text's size. A long entry widens the key."""

    def __init__(self, sheet: Sheet, length: Callable[[str, float], float], em: int, top: int, width: int) -> None:
        scene = sheet.scene
        self.marks: list[Mark] = []
        self.width, self.bottom = max(width, LEAST_WIDTH * em), top
        self._length, self._em, side = length, em, round(1.5 * em)
        self._x = self.width  # no room left, so that the first entry starts a line
        for look in [*sheet.terrain_key, *scene.edges, *scene.covers]:
            x, y = self._entry(side, look.label)
            self.marks.append(Tile(_swatch(look, side), (x, y - side // 2)))
        self._x = self.width
        for heat in scene.heats:
            self._add_colour_bar(heat)
        for look in scene.steps:
            x, y = self._entry(2 * em, look.label)
            self.marks.append(Lines([np.array([[x, y], [x + 2 * em, y]])], look.colour, 0.25 * em))
            self.marks += [symbols(look, np.array([[x + em, y]]), 0.45 * em)] if look.figure else []
        for look in [*scene.symbols, *[palette.BLOCKER][: len(scene.blockers)], *(team.look for team in scene.teams)]:
            x, y = self._entry(side, look.label)
            self.marks.append(symbols(look, np.array([[x + side / 2, y]]), 0.55 * em))
        for note in sheet.notes:
            self._entry(0, note)

    def _add_colour_bar(self, heat: Heat) -> None:
        em, varies = self._em, heat.most > heat.least
        before = f"{heat.label}  {number(heat.least)}"
        indent, length = round(self._length(before, em) + 0.4 * em), 8 * em if varies else em
        x, y = self._entry(indent + length, number(heat.most) if varies else "")
        floor = np.full((em, length, 3), palette.FLOOR.colour, np.uint8)
        bar = palette.blend(floor, palette.shades(heat.ramp, length if varies else 1), palette.RAMP_OPACITY)
        self.marks += [Label(before, (x, y), em, align="left"), Tile(bar, (x + indent, y - em // 2))]

    def _entry(self, sample_width: int, text: str) -> tuple[int, int]:
        """Write `text` after room for a sample, and return the left end and middle height of that room."""
        em = self._em
        length = round(sample_width + 0.4 * em + self._length(text, em))
        if self._x + length > self.width:
            self._x, self.bottom, self.width = 0, self.bottom + 2 * em, max(self.width, length)
        x, y = self._x, self.bottom - em
        self.marks.append(Label(text, (x + sample_width + 0.4 * em, y), em, align="left"))
        self._x += length + round(1.2 * em)
        return x, y


def _swatch(look: palette.Look, pixels: int) -> np.ndarray:
    """Return a picture of one cell of a terrain, or of floor with a thin wall, window or door across it."""
    tile = np.full((pixels, pixels, 3), palette.FLOOR.colour, np.uint8)
    is_edge = look in palette.EDGES
    if not is_edge:
        tile = palette.blend(tile, look.colour, look.opacity)
    if look.figure:
        tile = palette.blend(tile, look.colour if is_edge else look.ink, texture(look.figure, pixels)[..., None])
    return tile
