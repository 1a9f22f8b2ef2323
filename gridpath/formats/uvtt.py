"""Universal VTT maps: open floor, with walls and portals drawn as lines."""

import base64
import math
from pathlib import Path
from typing import Any

import numpy as np

from gridpath.formats.documents import Document, as_objects, field, flag, number, objects, parse_json
from gridpath.formats.edges import CLOSED_DOOR, OPEN_DOOR, WALL, WINDOW, add_barriers
from gridpath.formats.files import check_shape, read_bytes, within
from gridpath.formats.legends import Legend, floor, suited, world_from_palette
from gridpath.formats.portals import barriers_on_steps
from gridpath.model import LEGEND, Rules, Terrain, World
from gridpath.model.errors import FileFormatError, LimitError, brief

SUFFIXES = (".uvtt", ".dd2vtt", ".df2vtt")
MAX_COORDINATE = 1e9  # past this, a float is too coarse to say which side of a wall a cell is on
WALL_LISTS = ("line_of_sight", "objects_line_of_sight")
WINDOW_MEANINGS = {".": OPEN_DOOR, "+": CLOSED_DOOR, "#": WALL}


def read(path: Path, legend: Legend, rules: Rules) -> World:
    ground, window_kind = _meanings(legend, rules)
    document = parse_json(read_bytes(path))
    shape, corner = shape_of(_sides(document)), field(document["resolution"], "map_origin", dict, {"x": 0, "y": 0})
    with within("map_origin"):
        origin = _point(corner)

    lines = [*_walls(document), *_portals(document, window_kind)]
    segments = np.concatenate([np.zeros((0, 2, 2)), *(line for line, _ in lines)]) - origin
    kinds = np.repeat(np.array([kind for _, kind in lines], np.uint8), [len(line) for line, _ in lines])
    barriers = barriers_on_steps(segments, kinds, shape)
    world = world_from_palette(np.zeros(shape, np.uint8), [ground], rules)
    add_barriers(world, barriers)
    return world


def read_picture(path: Path) -> tuple[bytes, tuple[float, float]]:
    """Return the map's picture as a file's bytes, which may be none, and the rows and columns that it covers."""
    document = parse_json(read_bytes(path))
    text, sides = field(document, "image", str, ""), _sides(document)
    try:
        return base64.b64decode(text.rpartition(",")[2]), sides  # a data URL has a heading before its comma
    except ValueError as error:
        raise FileFormatError(f"'image' is not base64: {error}") from None


def shape_of(sides: tuple[float, float]) -> tuple[int, int]:
    return math.ceil(round(sides[0], 3)), math.ceil(round(sides[1], 3))


def _sides(document: Document) -> tuple[float, float]:
    size = field(field(document, "resolution", dict), "map_size", dict)
    with within("map_size"):
        sides = _point(size)
        check_shape(shape_of(sides))
    return sides


def _meanings(legend: Legend, rules: Rules) -> tuple[Terrain, int]:
    """Return the terrain of every cell, and the kind of barrier that a portal with `closed: false` is."""
    entries = {str(key).lower(): terrain for key, terrain in legend.items()}
    if unknown := sorted(entries.keys() - {".", "window"}):
        raise FileFormatError(
            f"a Universal VTT map's legend can only have the keys '.' and 'window', not {brief(unknown[0])}"
        )
    ground = entries.get(".", suited(floor(1), rules))
    if "window" not in entries:
        return ground, WINDOW
    for character, kind in WINDOW_MEANINGS.items():
        if entries["window"] == suited(LEGEND[character], rules):
            return ground, kind
    raise FileFormatError("the legend's 'window' must be '.' for open doors, '+' for closed doors or '#' for walls")


def _walls(document: Document) -> list[tuple[np.ndarray, int]]:
    walls = []
    for name in WALL_LISTS:
        for position, points in enumerate(field(document, name, list, [])):
            with within(f"{name}[{position}]"):
                walls.append((_segments(points), WALL))
    return walls


def _portals(document: Document, window_kind: int) -> list[tuple[np.ndarray, int]]:
    portals = []
    for position, portal in enumerate(objects(document, "portals")):
        with within(f"portals[{position}]"):
            # Editors write `closed` for "stops light", so a portal where it is false is a window.
            kind = CLOSED_DOOR if flag(portal, "closed", True) else window_kind
            portals.append((_segments(field(portal, "bounds")), kind))
    return portals


def _segments(points: Any) -> np.ndarray:
    line = np.array([_point(point) for point in as_objects(points, "points")]).reshape(-1, 2)
    return np.stack([line[:-1], line[1:]], axis=1)


def _point(point: Document) -> tuple[float, float]:
    row, col = number(point, "y"), number(point, "x")
    if max(abs(row), abs(col)) > MAX_COORDINATE:
        raise LimitError(f"x {col:g}, y {row:g} is past the limit of {MAX_COORDINATE:g} cells")
    return row, col
