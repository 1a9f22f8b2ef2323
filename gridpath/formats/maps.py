"""Picks the module that reads or writes a map file."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from gridpath.formats import image, movingai, npy, npz, spreadsheet, text, tiled, uvtt, voxels
from gridpath.formats.files import PathLike, as_path, reading, replacing
from gridpath.formats.legends import Legend, checked_legend, floor, suited
from gridpath.formats.settings import load_legend
from gridpath.formats.starter import Entry, as_toml
from gridpath.model import PLAIN, Rules, World
from gridpath.model.errors import FileFormatError, InvalidTypeError, InvalidValueError, brief


class Format(NamedTuple):
    """How to read a kind of file, how to list the keys that its legend may have, and how to write it."""

    read: Callable[[Path, Legend, Any], World]
    survey: Callable[[Path, Legend, Rules], list[Entry]]
    write: Callable[[World, BinaryIO, str], None] | None = None


def _survey_battle_map(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    uvtt.read(path, legend, rules)
    windows = Entry("window", floor(1), "makes open doors of the windows", active=False)
    return [Entry(".", legend.get(".", floor(1)), "every cell"), windows]


FORMATS = {
    ".npz": Format(npz.read, npy.survey_archive, npz.write),
    ".npy": Format(npy.read, npy.survey, npy.write),
    **dict.fromkeys((".csv", ".tsv"), Format(spreadsheet.read, spreadsheet.survey, spreadsheet.write)),
    ".txt": Format(text.read, text.survey, text.write),
    ".map": Format(movingai.read, movingai.survey, movingai.write),
    ".3dmap": Format(voxels.read, voxels.survey),
    **dict.fromkeys((".tmx", ".tmj", ".xml", ".json"), Format(tiled.read, tiled.survey)),
    **dict.fromkeys(uvtt.SUFFIXES, Format(uvtt.read, _survey_battle_map)),
    **dict.fromkeys(
        ".png .bmp .gif .jpg .jpeg .tif .tiff .webp .pbm .pgm .ppm".split(), Format(image.read, image.survey)
    ),
}
WRITERS = {suffix: kind.write for suffix, kind in FORMATS.items() if kind.write is not None}
_NOT_MAPS = {
    ".toml": "a TOML file is not a map; an encounter is read by load_encounter",
    **dict.fromkeys((".scen", ".3dscen"), "scenarios are not a map; they are read by load_scenarios"),
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset is not a map; give the .tmx or .tmj file that uses it"),
}


def load(path: PathLike, legend: Mapping[Any, Any] | PathLike | None = None, *, rules: Rules | None = None) -> World:
    """Return the world in a map file. The extension, in any letter case, picks the format.

    `legend` says what the file's characters, numbers, colours or tiles stand for: a mapping, or the path of a TOML
    file. Its values are a `Terrain`, a character of `LEGEND`, or a number for floor of that cost. Without `rules`, a
    world written by `save` has the rules it was saved with, and any other has `PLAIN`.

    Raises `FileAccessError` if the file cannot be opened, `FileFormatError` if it is broken or ambiguous, and
    `LimitError` if it is too large. The message names the file, the place in it and the cause.
    """
    path = as_path(path)
    if rules is not None and not isinstance(rules, Rules):
        raise InvalidTypeError(f"rules must be a Rules, such as gridpath.SQUARES, not {brief(rules)}")
    terrains = _terrains(legend, rules or PLAIN)
    with reading(path):
        if rules is None and path.suffix.lower() != ".npz":
            rules = PLAIN
        return _format(path).read(path, terrains, rules)


def starter_legend(path: PathLike, legend: Mapping[Any, Any] | PathLike | None = None, *, rules: Rules = PLAIN) -> str:
    """Return a TOML legend with each key that a map file has, and how `load` reads it with these arguments."""
    path, terrains = as_path(path), _terrains(legend, rules)
    with reading(path):
        return as_toml(_format(path).survey(path, terrains, rules), terrains, rules)


def save(world: World, path: PathLike) -> None:
    """Write everything in `world`, rules and creatures included, to a `.npz` file that `load` reads back.

    The file is replaced in one step: if writing fails, with `FileAccessError`, an earlier file of that name is
    untouched.
    """
    if as_path(path).suffix.lower() != ".npz":
        raise InvalidValueError(f"{path}: a saved world's name must end in .npz; for other formats, use formats.export")
    export(world, path)


def export(world: World, path: PathLike) -> None:
    """Write `world` in the format that the extension names: `.npz`, `.npy`, `.csv`, `.tsv`, `.txt` or `.map`.

    Only `.npz` holds every world. The others raise `InvalidValueError`, naming what would be lost, unless `load` would
    give all of the world back. As with `save`, a failure leaves an earlier file untouched.
    """
    if not isinstance(world, World):
        raise InvalidTypeError(f"only a World can be written to a map file, not a {type(world).__name__}")
    path = as_path(path)
    suffix = path.suffix.lower()
    if suffix not in WRITERS:
        raise InvalidValueError(f"{path}: cannot write a map as {suffix!r}; use one of {', '.join(WRITERS)}")
    with replacing(path) as file:
        WRITERS[suffix](world, file, suffix)


def _terrains(legend: Mapping[Any, Any] | PathLike | None, rules: Rules) -> Legend:
    terrains = load_legend(legend) if isinstance(legend, str | os.PathLike) else checked_legend(legend)
    return {key: suited(terrain, rules) for key, terrain in terrains.items()}


def _format(path: Path) -> Format:
    suffix = path.suffix.lower()
    if suffix in _NOT_MAPS:
        raise FileFormatError(_NOT_MAPS[suffix])
    if suffix not in FORMATS:
        raise FileFormatError(f"the extension {suffix!r} is not that of a map; use one of {', '.join(FORMATS)}")
    return FORMATS[suffix]
