"""How each thing looks. Colour is never the only cue: a look also has its own character, and texture or shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeVar

import numpy as np

from gridpath.render.names import short_name

Colour = tuple[int, int, int]
T = TypeVar("T")


def rgb(code: int) -> Colour:
    return code >> 16, code >> 8 & 255, code & 255


WHITE, INK, FAINT_INK = rgb(0xFFFFFF), rgb(0x1D2127), rgb(0x6B7280)


@dataclass(frozen=True)
class Look:
    label: str
    glyph: str  # its character in the terminal
    colour: Colour
    figure: str | None = None  # the name of a texture for terrain, or of a shape for a mark
    ink: Colour = INK  # of the glyph and the texture
    opacity: float = 1  # below 1, what lies under it shows through
    fill: str = ""  # the terminal's character for the rest of the cell, where `glyph` is the digit of a cost


# Ground, by the modes that a cell admits. The characters are those of the default legend.
WALL = Look("wall", "#", rgb(0x3F4650), ink=rgb(0x59616D))
FLOOR = Look("floor", ".", rgb(0xF3EFE4), ink=rgb(0xA39C88))
DEAREST_FLOOR = Look("dearer floor", "9", rgb(0xA89B78), ink=rgb(0x564C33))
GROUND_OVER_ART = 0.3  # the opacity of all but plain floor, which leaves the art as it is
LADDER = Look("foot of a climb", "L", FLOOR.colour, "rungs", rgb(0x7A6A55))
GROUND_OF_MODE = {  # a cell takes the look of the first of these modes that it admits
    "swim": Look("water", "~", rgb(0xA9D4F0), "waves", rgb(0x4A90C4)),
    "dive": Look("under water", "w", rgb(0x5E9BD1), "bubbles", rgb(0xD7EBFA)),
    "climb": Look("climb", "H", rgb(0xC9C2B8), "rungs", rgb(0x5F5446)),
    "crawl": Look("low tunnel", "n", rgb(0xB9AE9C), "arch", rgb(0x54493A)),
    "dig": Look("earth", "%", rgb(0x8F7254), "grains", rgb(0x56412B)),
}
AIR = Look("open air", "_", rgb(0xD5D3E6), "drop", rgb(0x9A96BC))
AIR_MODES = ("fly", "leap", "leap_up")

# Tags and danger lie over the ground.
TAGS = {
    "difficult": Look("difficult", ",", rgb(0x8A7B5A), "stones", rgb(0x7C6F52), 0.22),
    "tight": Look("tight", ":", WALL.colour, "corners", WALL.colour, 0.15),
    "door": Look("closed door", "+", rgb(0xE0A23B), "planks", rgb(0x6B4410)),
}
DANGER = Look("danger", "^", rgb(0xE0457B), "stripes", rgb(0xB0184F), 0.25)

# What results lay over cells.
BODY = Look("its body", "b", rgb(0xFFDD44), opacity=0.42)
SQUEEZED = Look("squeezed", "q", rgb(0xFF9A1F), "jaws", rgb(0x4A2200), 0.5)
SEARCHED = Look("searched", "?", rgb(0xB04DE0), opacity=0.38)  # blue would pass for water, and green for grass

THIN_WALL = Look("thin wall", "|", INK, "bar")
CLOSED_DOOR = Look("closed thin door", "+", rgb(0xB9770E), "slab")
OPEN_DOOR = Look("open thin door", "'", rgb(0xB9770E), "posts")
WINDOW = Look("window", "o", rgb(0x1273B8), "panes", WHITE)
EDGES = (OPEN_DOOR, CLOSED_DOOR, WINDOW, THIN_WALL)
# One between two levels is marked on the lower cell.
OVERHEAD = {
    OPEN_DOOR: Look("open door above", "U", OPEN_DOOR.colour, "diamond"),
    CLOSED_DOOR: Look("closed door above", "D", CLOSED_DOOR.colour, "square"),
    WINDOW: Look("window above", "W", WINDOW.colour, "plus", WHITE),
    THIN_WALL: Look("thin wall above", "T", INK, "cross", WHITE),
}

START = Look("start", "S", WHITE, "circle")
END = Look("end", "E", INK, "star", WHITE)
REST = Look("end of a move", "M", INK, "circle", WHITE)
BLOCKER = Look("in the way", "X", rgb(0xE01B24), "cross", WHITE)
UP = Look("goes up", "<", WHITE, "up")
DOWN = Look("goes down", ">", WHITE, "down")
LINK = Look("link", "O", rgb(0x6F4CA8), "burst", WHITE)

_MODES = {
    "walk": ("*", 0xD55E00, None),
    "swim": ("s", 0x0060A8, "circle"),
    "fly": ("f", 0xB8609A, "diamond"),
    "climb": ("c", 0x008A66, "square"),
    "dig": ("d", 0x30261C, "hexagon"),
    "dive": ("v", 0x14205E, "down"),
    "crawl": ("r", 0x7A6A00, "cross"),
    "leap": ("j", 0x2B8FBF, "up"),
    "leap_up": ("u", 0x14205E, "up"),
    "descend": ("e", 0xB8609A, "down"),
    "link": ("l", 0x6F4CA8, "burst"),
    "teleport": ("t", 0x6F4CA8, "star"),
    "forced": ("p", 0x555555, "plus"),
    "fall": ("y", 0x555555, "down"),
}

# Handed out in turn to the teams, modes and tags that a game adds. The lengths differ, so pairs are slow to repeat.
_SPARE_COLOURS = [rgb(code) for code in (0x004488, 0x994455, 0x117733, 0x7A6A00, 0x6F4CA8, 0x1D2127, 0x2B8FBF)]
_SPARE_SHAPES = ["circle", "square", "hexagon", "burst", "pentagon"]
_SPARE_TEXTURES = ["tufts", "lattice", "cross", "dot"]

Ramp = tuple[Colour, ...]
# Each ramp darkens steadily, so that it reads in grey too.
COST_RAMP: Ramp = tuple(map(rgb, (0xFBEE6A, 0x9BDB84, 0x4DB8AE, 0x5A88CC, 0x7A55B8)))
COUNT_RAMP: Ramp = tuple(map(rgb, (0xFDD58A, 0xF5925A, 0xD9567B, 0x8C3596)))
RAMP_OPACITY, RAMP_OPACITY_OVER_ART = 0.72, 0.5


def shades(ramp: Ramp, steps: int) -> np.ndarray:
    """Return `steps` colours along a ramp, as a steps × 3 array of bytes."""
    along = np.linspace(0, len(ramp) - 1, steps)
    channels = [np.interp(along, range(len(ramp)), channel) for channel in zip(*ramp, strict=True)]
    return np.stack(channels, axis=1).round().astype(np.uint8)


def blend(under: np.ndarray, over: np.ndarray | Colour, opacity: np.ndarray | float) -> np.ndarray:
    mixed = np.subtract(over, under, dtype=np.float32)
    mixed *= opacity
    mixed += under
    return np.rint(mixed, out=mixed).astype(np.uint8)


def _spare(choices: Sequence[T], turn: int) -> T:
    return choices[turn % len(choices)]


def mode_looks(modes: list[str]) -> list[Look]:
    """Return the look of a route in each of `modes`."""
    turns = count()

    def look(mode: str) -> Look:
        if mode in _MODES:
            glyph, code, shape = _MODES[mode]
            return Look(mode, glyph, rgb(code), shape, WHITE)
        turn = next(turns)
        shape = _spare(["pentagon", "plus", "hexagon"], turn)
        return Look(short_name(mode), _spare("aghikmz", turn), _spare(_SPARE_COLOURS, turn + 1), shape, WHITE)

    return [look(mode) for mode in modes]


def team_look(label: str, turn: int) -> Look:
    return Look(label, "@", _spare(_SPARE_COLOURS, turn), _spare(_SPARE_SHAPES, turn), WHITE)


def own_terrain_look(name: str, turn: int) -> Look:
    """Return a look for a tag, or for ground that only a mode of the game's own admits."""
    colour = _spare(_SPARE_COLOURS, turn + 2)
    return Look(short_name(name), _spare('"&=;!$', turn), colour, _spare(_SPARE_TEXTURES, turn), colour, 0.25)


def graded_looks(cheapest: Look, dearer_label: str) -> list[Look]:
    """Return nine looks for a kind of ground, from its cheapest cells to its dearest."""
    dearest = DEAREST_FLOOR
    if cheapest != FLOOR:
        colour = np.clip(2.2 * np.array(cheapest.colour) - 330, 40, 255).astype(int).tolist()  # deeper, in the same hue
        dearest = replace(cheapest, colour=tuple(colour), ink=INK, fill=cheapest.glyph)
    colours = shades((cheapest.colour, dearest.colour), 256)[
        np.rint(np.log(range(2, 10)) / np.log(9) * 255).astype(int)
    ]
    dearer = [
        replace(dearest, label=dearer_label, glyph=str(digit), colour=tuple(colour))
        for digit, colour in enumerate(colours.tolist(), 2)
    ]
    return [cheapest, *dearer]
