"""Turning text, or an array of ids, into a world's planes through a legend."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import checking, planes
from .cells import Shape, cell_of, check_shape
from .errors import InvalidTypeError, InvalidValueError, UnknownNameError, brief
from .rules import Rules
from .store import Parts
from .terrain import LEGEND, Terrain, plane_values

LEVEL_BREAK = "---"
_Line = tuple[int, str]  # its number in the text, and its cells


def planes_from_text(text: Any, legend: Any, rules: Rules) -> tuple[Shape, Parts]:
    """Return the shape and planes of a text map."""
    symbols = {**LEGEND, **checking.mapping(legend, "legend")}
    for symbol in symbols:
        if not isinstance(symbol, str) or len(symbol) != 1:
            raise InvalidValueError(f"The legend of a text map has single characters as keys, not {brief(symbol)}.")
    levels = _levels(checking.instance(text, str, "text"), keep_spaces=" " in symbols)
    lines = [line for level in levels for line in level]
    shape: Shape = (len(levels), len(levels[0]), len(lines[0][1]))
    shape = check_shape(shape if len(levels) > 1 else shape[1:], "The text")
    codes = np.frombuffer("".join(row for _, row in lines).encode("utf-32-le", "surrogatepass"), "<u4")

    def name_unknown(index: int) -> str:
        number, row = lines[index // shape[-1]]
        return f"character {row[index % shape[-1]]!r} at {cell_of(index, shape)}, on line {number}"

    return shape, _paint(codes, {ord(symbol): entry for symbol, entry in symbols.items()}, rules, name_unknown)


def planes_from_ids(ids: Any, legend: Any, rules: Rules) -> tuple[Shape, Parts]:
    """Return the shape and planes of an array of terrain ids."""
    array = planes.numbers(ids, "ids")
    shape = check_shape(array.shape, "ids")
    if array.dtype.kind == "f":
        raise InvalidTypeError(f"ids must be an array of integers, not of {array.dtype}.")
    flat = array.reshape(-1).view(np.uint8) if array.dtype == np.bool_ else array.reshape(-1)
    entries = checking.mapping(legend, "legend")
    return shape, _paint(flat, entries, rules, lambda index: f"id {flat[index]} at {cell_of(index, shape)}")


def _levels(text: str, keep_spaces: bool) -> list[list[_Line]]:
    levels: list[list[_Line]] = [[]]
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if line.strip() == LEVEL_BREAK:
            levels.append([])
        elif row := line if keep_spaces else line.strip():
            levels[-1].append((number, row))
    if not any(levels):
        raise InvalidValueError("The text holds no map.")
    for height, level in enumerate(levels):
        if len(level) != len(levels[0]) or not level:
            rows = " and ".join(f"level {i} has {len(levels[i])} rows" for i in sorted({0, height}))
            raise InvalidValueError(f"Levels parted by {LEVEL_BREAK} need the same number of rows, but {rows}.")
        first_number, first_row = levels[0][0]
        for number, row in level:
            if len(row) != len(first_row):
                raise InvalidValueError(
                    f"Line {number} has {len(row)} cells, but line {first_number} has {len(first_row)}."
                )
    return levels


def _paint(ids: NDArray[Any], legend: Mapping[Any, Any], rules: Rules, name_unknown: Callable[[int], str]) -> Parts:
    present: Any
    if ids.min() >= 0 and ids.max() < 2**21:  # small enough to index a table, which saves a sort
        keys = ids.astype(np.intp)
        counts = np.bincount(keys)
        present = rows = np.flatnonzero(counts)
        table_size = len(counts)
    else:
        present, keys = np.unique(ids, return_inverse=True)
        table_size = len(present)
        rows = np.arange(table_size)
    tables: dict[Any, NDArray[Any]] = {}
    for row, terrain_id in zip(rows.tolist(), present.tolist(), strict=True):
        if terrain_id not in legend:
            raise UnknownNameError(
                f"The legend lacks the {name_unknown(int(np.argmax(keys == row)))}. Give it a gp.Terrain in the legend."
            )
        for key, value in plane_values(terrain_of(legend[terrain_id]), rules).items():
            if key not in tables:
                tables[key] = np.zeros(table_size, planes.DTYPES[key[0]])
            tables[key][row] = value
    if not any(key[0] == "layer" for key in tables):
        tables["layer", next(iter(rules.modes))] = np.zeros(table_size)
    return {key: table.take(keys) for key, table in tables.items()}


def terrain_of(entry: Any) -> Terrain:
    """A character of the default legend stands for its terrain."""
    if isinstance(entry, str) and entry not in LEGEND:
        raise UnknownNameError(f"The default legend has no character {brief(entry)}. It has: {' '.join(LEGEND)}")
    return LEGEND[entry] if isinstance(entry, str) else entry
