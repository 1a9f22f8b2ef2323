"""numpy's `.npy` files: one array of costs, or of ids for a legend."""

import math
import tokenize
import zipfile
import zlib
from pathlib import Path
from typing import IO, BinaryIO

import numpy as np
from numpy.lib import format as npy_format

from gridpath.formats.files import check_shape
from gridpath.formats.legends import Legend, floor, whole_number, world_from_codes
from gridpath.formats.lossless import as_costs
from gridpath.formats.starter import Entry, check_key_count, entry_for
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError

_HEADER_READERS = {(1, 0): npy_format.read_array_header_1_0, (2, 0): npy_format.read_array_header_2_0}


def read(path: Path, legend: Legend, rules: Rules) -> World:
    with path.open("rb") as file:
        return world_from_array(read_array(file, path.stat().st_size), legend, rules)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    with path.open("rb") as file:
        return _entries(read_array(file, path.stat().st_size), legend)


def survey_archive(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    """Do `survey` for a `.npz` file. Only one with a single array takes a legend."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) != 1:
                raise FileFormatError("a saved world or a set of layers holds its own terrain, so it takes no legend")
            with archive.open(members[0]) as file:
                return _entries(read_array(file, members[0].file_size), legend)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise FileFormatError(f"the archive cannot be unpacked: {error}") from None


def write(world: World, file: BinaryIO, suffix: str) -> None:
    np.save(file, as_costs(world, suffix, levels=True), allow_pickle=False)


def world_from_array(array: np.ndarray, legend: Legend, rules: Rules) -> World:
    """Return the world whose walking costs are `array` or, with a legend, whose terrain ids are."""
    if array.ndim not in (2, 3):
        raise FileFormatError(f"a map has two or three dimensions, but the array's shape is {array.shape}")
    check_shape(array.shape)
    if not legend:
        return World(array, rules=rules)
    return world_from_codes(array, _by_id(legend), rules, lambda code, cell: f"cell {cell}: the id {code}")


def read_array(file: IO[bytes], size: int) -> np.ndarray:
    """Return the array of numbers in a `.npy` stream of `size` bytes. Its header is checked before memory is taken."""
    try:
        version = npy_format.read_magic(file)
        if version not in _HEADER_READERS:
            raise ValueError(f"version {version} is not one for plain numbers")
        shape, _, dtype = _HEADER_READERS[version](file)
    except (ValueError, TypeError, SyntaxError, IndexError, tokenize.TokenError, Warning) as error:
        raise FileFormatError(f"this is not a .npy array, or its header is broken: {error}") from None
    if dtype.kind not in "biuf":
        raise FileFormatError(f"the array must hold numbers, not {dtype}")
    if shape:
        check_shape([side or 1 for side in shape])
    needed, left = math.prod(shape) * dtype.itemsize, size - file.tell()
    if left < needed:
        raise FileFormatError(f"the array is cut short: its shape {shape} needs {needed:,} bytes, not {left:,}")
    file.seek(0)
    try:
        return npy_format.read_array(file, allow_pickle=False)
    except (ValueError, TypeError) as error:
        raise FileFormatError(f"the array is broken: {error}") from None


def _by_id(legend: Legend) -> dict[int, Terrain]:
    return {code: terrain for key, terrain in legend.items() if (code := whole_number(key)) is not None}


def _entries(array: np.ndarray, legend: Legend) -> list[Entry]:
    values = np.unique(array)
    check_key_count(len(values), "numbers")
    ids = [code for value in values.tolist() if (code := whole_number(value)) is not None]
    if len(ids) < len(values):
        raise FileFormatError("the array holds costs that are not whole numbers, so it takes no legend")
    terrains = _by_id(legend) if legend else {code: floor(code) for code in ids if code >= 0}
    return [entry_for(str(code), terrains.get(code)) for code in ids]
