"""Moving AI `.map` files: a short header, then one character per cell."""

import re
from pathlib import Path
from typing import BinaryIO

import numpy as np

from gridpath.formats.files import check_shape, read_text
from gridpath.formats.legends import Legend, world_from_codes
from gridpath.formats.lossless import as_characters
from gridpath.formats.starter import Entry, character_entries
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError, brief

TERRAINS = {
    **dict.fromkeys(".GS", Terrain({"walk": 1})),
    **dict.fromkeys("@OT", Terrain({})),
    "W": Terrain({"swim": 1}),
}


def _numbered_rows(path: Path) -> list[tuple[int, str]]:
    """Return the rows of the map, each after the number of its line."""
    lines = read_text(path).rstrip().split("\n")
    (height, width), header_lines = read_header(lines)
    numbered = [(number, row) for number, line in enumerate(lines, 1) if (row := line.strip())][header_lines:]
    for number, row in numbered:
        if len(row) != width:
            raise FileFormatError(f"line {number} has {len(row)} cells, but the header gives a width of {width}")
    if len(numbered) != height:
        raise FileFormatError(f"the map has {len(numbered)} rows, but the header gives a height of {height}")
    return numbered


def read(path: Path, legend: Legend, rules: Rules) -> World:
    numbered = _numbered_rows(path)
    codes = np.frombuffer("".join(row for _, row in numbered).encode("utf-32-le"), "<u4").reshape(len(numbered), -1)

    def describe(code: int, cell: tuple[int, ...]) -> str:
        return f"line {numbered[cell[0]][0]}, column {cell[1] + 1}: the character {chr(code)!r}"

    terrains = dict(TERRAINS)
    for key, terrain in legend.items():
        if not isinstance(key, str) or len(key) != 1:
            raise FileFormatError(f"the legend of a .map file has single characters as keys, not {key!r}")
        terrains[key] = terrain
    return world_from_codes(codes, {ord(key): terrain for key, terrain in terrains.items()}, rules, describe)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    return character_entries((row for _, row in _numbered_rows(path)), TERRAINS | legend)


def read_header(lines: list[str]) -> tuple[tuple[int, int], int]:
    """Return the shape that a `.map` file declares, and how many lines of its header are not blank."""
    fields: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if line.strip().lower() == "map" and {"height", "width"} <= fields.keys():
            shape = int(fields["height"]), int(fields["width"])
            check_shape(shape)
            return shape, len(fields) + 1
        match = re.fullmatch(r"type\s+octile|(?:height|width)\s+[0-9]{1,18}", line.strip().lower())
        if not match or match[0].split()[0] in fields:
            raise FileFormatError(
                f"line {number}: a Moving AI map begins with the lines 'type octile', 'height N', 'width N' and 'map', "
                f"but this one has {brief(line)}"
            )
        name, fields[name] = match[0].split()
    raise FileFormatError("the file ends before the line 'map'")


def write(world: World, file: BinaryIO, suffix: str) -> None:
    (level,) = as_characters(world, TERRAINS, suffix, levels=False)
    file.write(b"type octile\nheight %d\nwidth %d\nmap\n" % world.shape + level)
