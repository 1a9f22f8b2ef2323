"""Lines a map's art up with its cells."""

from typing import Any

import numpy as np

from gridpath.formats.art import Art, load_art
from gridpath.model import World
from gridpath.model.errors import InvalidValueError, require
from gridpath.model.layouts import HEXAGON_PITCH, SQUARE
from gridpath.render.honeycomb import SIDE


def art_of_levels(art: Any, world: World) -> list[Art | None]:
    """Return the art of each level of a world, given the argument of `to_png`."""
    levels = (1, *world.shape)[-3]
    sources = [None] * levels if art is None else art if isinstance(art, list | tuple) else [art]
    if len(sources) != levels:
        raise InvalidValueError(f"art must be one picture for each level: the map has {levels}, not {len(sources)}.")
    return [None if source is None else _checked(load_art(source), world) for source in sources]


def _checked(art: Art, world: World) -> Art:
    """Stretching a picture of other proportions would put every wall in the wrong place."""
    (rows, cols), grid, (width, height) = world.shape[-2:], world.rules.grid, art.image.size
    if art.shape not in (None, (rows, cols)):
        raise InvalidValueError(f"The art is that of a map of shape {art.shape}, not {(rows, cols)}.")
    across, down = float(cols), float(rows)
    if grid != SQUARE:
        along, lines = (cols, rows) if grid.endswith("r") else (rows, cols)
        across, down = (along + 0.5, (lines - 1) * HEXAGON_PITCH + 2 * SIDE)[:: 1 if grid.endswith("r") else -1]
    cell = min(width / across, height / down)
    if art.box is None and max(width - cell * across, height - cell * down) > max(cell / 2, 2):
        raise InvalidValueError(
            f"The art is {width} x {height} pixels, which are not the proportions of {cols} columns and {rows} rows. "
            "Say where the map lies in it, with load_art(source, box=(left, top, right, bottom))."
        )
    return art


def backdrop(art: Art, whole: np.ndarray, corner: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Return the `size` pixels from `corner` of the art, scaled so that the map takes `whole`. Each is an (x, y)."""
    pillow = require("PIL.Image", "images")
    low, high = np.reshape(art.box or (0, 0, *art.image.size), (2, 2))
    scale = (high - low) / whole
    origin = low + corner * scale
    # The map may run past the picture's edges.
    ends = np.rint((np.array([(0, 0), art.image.size]) - origin) / scale).clip(0, size).astype(int)
    page = pillow.new("RGB", tuple(size.tolist()), "white")
    if (ends[0] < ends[1]).all():
        source = (origin + ends * scale).clip(0, art.image.size).ravel().tolist()
        part = art.image.resize(tuple((ends[1] - ends[0]).tolist()), box=tuple(source), reducing_gap=2)
        page.paste(part, tuple(ends[0].tolist()))
    return np.asarray(page)
