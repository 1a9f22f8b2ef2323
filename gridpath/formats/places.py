"""Cells and blocks of cells as people write them: "3,4" and "10:40,0:60"."""

import re
from typing import Any

from gridpath.model.cells import Cell, Shape, cell_of, index_of
from gridpath.model.errors import FileFormatError, brief

Block = tuple[slice, ...]


def cell_in(text: str) -> Cell | None:
    """Return the cell written as "3,4" or "(3, 4)", or None."""
    coordinates = text.strip("()[] ").split(",")
    is_cell = len(coordinates) > 1 and all(re.fullmatch(r"\s*[+-]?\d{1,18}\s*", each) for each in coordinates)
    return tuple(map(int, coordinates)) if is_cell else None


def block_in(text: str) -> Block | None:
    """Return the slices written as "10:40,0:60", or None. A lone number is one level, row or column."""
    parts = text.strip("()[] ").split(",")
    spans = [re.fullmatch(r"(\d{1,18})|(\d{1,18})?\s*:\s*(\d{1,18})?", part.strip()) for part in parts]
    if len(spans) not in (2, 3) or not all(spans):
        return None
    ends = [[None if end is None else int(end) for end in span.groups()] for span in spans if span]
    return tuple(slice(start, stop) if lone is None else slice(lone, lone + 1) for lone, start, stop in ends)


def entries(value: Any) -> list[Any]:
    """Return the items of a list of places. One place may stand alone."""
    return value if isinstance(value, list) and not _is_numbers(value) else [value]


def read_cell(value: Any, shape: Shape) -> Cell:
    """Return the cell of a map that a file gives as "3,4" or [3, 4]."""
    cell = cell_in(value) if isinstance(value, str) else tuple(value) if _is_numbers(value) else None
    if cell is None:
        raise FileFormatError(f'{brief(value)} is not a cell; write "{_axes(shape)}" in whole numbers')
    return cell_of(index_of(cell, shape), shape)


def read_block(value: Any, shape: Shape) -> Block:
    """Return the slices of a cell, or of a block that lies wholly on a map."""
    if not (isinstance(value, str) and ":" in value):
        return tuple(slice(along, along + 1) for along in read_cell(value, shape))
    block = block_in(value)
    if block is None or len(block) != len(shape):
        raise FileFormatError(f'{brief(value)} is not a block; write "{_axes(shape)}", each a number or FROM:BEFORE')
    if any(max(part.stop or 0, (part.start or 0) + 1) > side for part, side in zip(block, shape, strict=True)):
        raise FileFormatError(f"{value!r} runs off the map, whose shape is {shape}")
    if not all(range(side)[part] for part, side in zip(block, shape, strict=True)):
        raise FileFormatError(f"{value!r} holds no cell; a range stops before its second number, so 2:4 is 2 and 3")
    return block


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(type(item) in (int, float) for item in value)


def _axes(shape: Shape) -> str:
    return "LEVEL," * (len(shape) - 2) + "ROW,COL"
