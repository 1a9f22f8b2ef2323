"""Moving AI `.3dmap` files: the line `voxel X Y Z`, then `x y z` for each filled voxel. Its cell is `(z, y, x)`."""

import io
import re
import warnings
from pathlib import Path

import numpy as np

from gridpath.formats.files import check_shape, read_text
from gridpath.formats.legends import Legend, world_from_palette
from gridpath.formats.starter import Entry
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError, brief

TERRAINS = {".": Terrain({"walk": 1}), "@": Terrain({})}


def read_shape(text: str) -> tuple[int, ...]:
    header = text.lstrip().partition("\n")[0].strip()
    if not re.fullmatch(r"voxel(\s+[0-9]{1,18}){3}", header.lower()):
        raise FileFormatError(f"a voxel map begins with the line 'voxel X Y Z', but this one has {brief(header)}")
    shape = tuple(map(int, header.split()[:0:-1]))
    check_shape(shape)
    return shape


def _read_filled(path: Path) -> np.ndarray:
    text = read_text(path)
    shape = read_shape(text)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # a map may have no filled voxel
            voxels = np.loadtxt(io.StringIO(text.lstrip()), np.int64, comments=None, skiprows=1, ndmin=2)
        filled = np.zeros(shape, np.uint8)
        filled.flat[np.ravel_multi_index(tuple(voxels.T[::-1]), shape) if voxels.size else []] = 1
    except (ValueError, OverflowError):
        raise _first_fault(text, shape) from None
    return filled


def _first_fault(text: str, shape: tuple[int, ...]) -> FileFormatError:
    lines = [(number, line.split()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, fields in lines[1:]:
        if not re.fullmatch(r"([-+]?[0-9]{1,18} ){3}", " ".join([*fields, ""])):
            return FileFormatError(f"line {number}: expected a voxel's x, y and z, but found {brief(' '.join(fields))}")
        if not all(0 <= int(field) < side for field, side in zip(fields, shape[::-1], strict=True)):
            return FileFormatError(f"line {number}: the voxel {' '.join(fields)} is off a map of {sides(shape)}")
    return FileFormatError("the voxels are not three whole numbers to a line, with spaces between")


def sides(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape[::-1]))


def read(path: Path, legend: Legend, rules: Rules) -> World:
    for key in legend:
        if key not in TERRAINS:
            raise FileFormatError(f"the legend of a .3dmap file has the keys '.' (empty) and '@' (filled), not {key!r}")
    return world_from_palette(_read_filled(path), list((TERRAINS | legend).values()), rules)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    _read_filled(path)
    notes = {".": "an empty voxel", "@": "a filled voxel"}
    return [Entry(key, legend.get(key, terrain), notes[key]) for key, terrain in TERRAINS.items()]
