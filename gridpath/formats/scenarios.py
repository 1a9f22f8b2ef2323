"""Moving AI `.scen` and `.3dscen` files: pairs of cells on one map, each with the length of its shortest route."""

import math
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from gridpath.formats import movingai, voxels
from gridpath.formats.files import PathLike, as_path, check_shape, read_text, reading, within
from gridpath.model.errors import FileFormatError
from gridpath.model.limits import MAX_CELLS


@dataclass(frozen=True, eq=False)
class Scenarios:
    """The problems of a `.scen` or `.3dscen` file.

    `starts` and `goals` are n × 2 arrays of `(row, col)` or, for voxels, n × 3 of `(z, y, x)`. `lengths` are the
    published costs under `PLAIN`, which some files round to two decimals. `map_path` is the map, for `load`.
    """

    map_path: Path
    starts: np.ndarray
    goals: np.ndarray
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)


def load_scenarios(path: PathLike) -> Scenarios:
    """Return the problems in a Moving AI `.scen` or `.3dscen` file. Errors are those of `load`.

    The folders that such files name are unreliable, so the map is looked for beside the file first.
    """
    path = as_path(path)
    with reading(path):
        lines = [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
        if not lines or lines[0][1].lower().split() not in (["version", "1"], ["version", "1.0"]):
            raise FileFormatError("a scenario file must begin with the line 'version 1'")
        if len(lines) == 1:
            raise FileFormatError("no scenario follows the line 'version 1'")
        if path.suffix.lower() == ".3dscen":
            return _voxel_scenarios(path, lines[1:])
        first_map = None
        ends, lengths = [], []
        for number, line in lines[1:]:
            with within(f"line {number}"):
                on_map, cells, length = _problem(line)
                if first_map not in (None, on_map):
                    raise FileFormatError("the map or its size differs from the first line's; keep one map to a file")
            first_map = on_map
            ends.append(cells)
            lengths.append(length)
        starts, goals = np.array(ends).transpose(1, 0, 2).copy()
        return Scenarios(_find_map(path, *on_map), starts, goals, np.array(lengths))


def _problem(line: str) -> tuple[tuple[str, tuple[int, int]], list[tuple[int, int]], float]:
    """Return a line's map (name and shape), its two cells and its length."""
    fields = line.split()
    try:
        int(fields[0])
        # A map's name may hold spaces, so the numbers are counted from the end.
        width, height, start_x, start_y, goal_x, goal_y = map(int, fields[2:][-7:-1])
        length = float(fields[-1].replace(",", "."))
    except ValueError:
        raise FileFormatError(
            f"expected bucket, map, width, height, start x and y, goal x and y, and length, but found {line[:100]!r}"
        ) from None
    check_shape((height, width))
    cells = [(start_y, start_x), (goal_y, goal_x)]
    for row, col in cells:
        if not (0 <= row < height and 0 <= col < width):
            raise FileFormatError(f"x {col}, y {row} is off a map {width} wide and {height} high")
    return (" ".join(fields[1:-7]), (height, width)), cells, _checked(length)


def _checked(length: float) -> float:
    if not 0 <= length < math.inf:
        raise FileFormatError(f"the length must be finite and 0 or more, not {length}")
    return length


def _voxel_scenarios(path: Path, lines: list[tuple[int, str]]) -> Scenarios:
    """The first line names the map. Each other has two voxels, a length, and its ratio to the open distance."""
    if len(lines) == 1:
        raise FileFormatError("no scenario follows the map's name")
    if not lines[0][1].strip().lower().endswith(".3dmap"):
        raise FileFormatError(f"line {lines[0][0]}: expected the name of a .3dmap file, not {lines[0][1][:100]!r}")
    map_path = _locate(path, lines[0][1].strip(), ".3dmap")
    shape: tuple[int, ...] = (MAX_CELLS,) * 3
    if map_path.is_file():
        with reading(map_path):
            shape = voxels.read_shape(read_text(map_path))
    ends, lengths = [], []
    for number, line in lines[1:]:
        with within(f"line {number}"):
            try:
                *fields, length, _ = line.replace(",", ".").split()
                x, y, z, to_x, to_y, to_z = map(int, fields)
                found = float(length)
            except ValueError:
                raise FileFormatError(
                    f"expected start x, y and z, goal x, y and z, length and ratio, but found {line[:100]!r}"
                ) from None
            ends.append([(z, y, x), (to_z, to_y, to_x)])
            lengths.append(_checked(found))
            for cell in ends[-1]:
                if not all(0 <= at < side for at, side in zip(cell, shape, strict=True)):
                    voxel = " ".join(map(str, cell[::-1]))
                    raise FileFormatError(f"the voxel {voxel} is off a map of {voxels.sides(shape)}")
    starts, goals = np.array(ends).transpose(1, 0, 2).copy()
    return Scenarios(map_path, starts, goals, np.array(lengths))


def _locate(path: Path, name: str, suffix: str) -> Path:
    """Return the first place that has the map. If none has, return where it belongs, for `load` to report."""
    named = PureWindowsPath(name)  # takes either kind of slash
    beside = path.parent / named.name
    namesake = path.parent / (path.stem if path.stem.lower().endswith(suffix) else path.stem + suffix)
    return next(filter(Path.is_file, (beside, namesake, path.parent / named.as_posix())), beside)


def _find_map(path: Path, name: str, shape: tuple[int, int]) -> Path:
    place = _locate(path, name, ".map")
    if place.is_file() and place.suffix.lower() == ".map":
        with reading(place):
            found, _ = movingai.read_header(read_text(place).split("\n"))
        if found != shape:
            raise FileFormatError(
                f"the scenarios are for a map {shape[1]} wide and {shape[0]} high, "
                f"but {place} is {found[1]} wide and {found[0]} high"
            )
    return place
