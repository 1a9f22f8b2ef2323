"""`.csv` and `.tsv` files: one cost per cell, or one key of a legend."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from gridpath.formats.files import check_shape, read_text
from gridpath.formats.legends import Legend, Words, floor, folded, whole_number, world_from_palette
from gridpath.formats.lossless import as_costs
from gridpath.formats.sheet_layout import Row, filled_rows, find_delimiter, grid_rows, names_columns, numbers_columns
from gridpath.formats.sheet_numbers import is_number, parse_costs
from gridpath.formats.starter import Entry, check_key_count, entry_for
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError, brief

TITLE = b"Walking costs\n"


def read(path: Path, legend: Legend, rules: Rules) -> World:
    lines = read_text(path).split("\n")
    delimiter = find_delimiter(lines)
    keys = _Keys(legend)
    rows = grid_rows(lines, delimiter, keys.is_value, of_words=not all(is_number(str(key)) for key in legend))
    check_shape((len(rows), rows[0].width))
    if not legend:
        return World(parse_costs(rows, delimiter), rules=rules)
    positions = np.array([keys.positions(row) for row in rows])
    return world_from_palette(positions, keys.palette, rules)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    lines = read_text(path).split("\n")
    delimiter = find_delimiter(lines)
    keys = _Keys(legend)
    costs = {} if legend else _costs_by_text(lines, delimiter)
    words = set() if costs else _likely_cells(list(filled_rows(lines, delimiter)))
    rows = grid_rows(lines, delimiter, lambda cell: keys.is_value(cell) or cell.strip() in words, of_words=False)
    texts = dict.fromkeys(_texts(rows))
    check_key_count(len(texts), "values")
    entries: dict[tuple[str, Terrain], Entry] = {}  # one for all the spellings of a word
    for text in texts:
        entry = entry_for(text, floor(costs[text]) if costs else keys.terrain(text))
        entries.setdefault((folded(text), entry.terrain), entry)
    return list(entries.values())


def write(world: World, file: BinaryIO, suffix: str) -> None:
    delimiter = "\t" if suffix == ".tsv" else ","
    for position, row in enumerate(as_costs(world, suffix, levels=False)):
        # repr gives the fewest digits that read back exactly.
        line = delimiter.join(map(repr, row.astype(float).tolist())) + "\n"
        line = line.replace(".0" + delimiter, delimiter).replace(".0\n", "\n")
        if position == 0 and numbers_columns(line.split(delimiter)):
            file.write(TITLE)
        file.write(line.encode())


def _texts(rows: list[Row]) -> Iterator[str]:
    return (cell.strip() for row in rows for cell in row.cells())


def _costs_by_text(lines: list[str], delimiter: str) -> dict[str, float]:
    """Return the cost that each text stands for, or nothing if the cells are words or ids."""
    try:
        rows = grid_rows(lines, delimiter, is_number, of_words=False)
        return dict(zip(_texts(rows), parse_costs(rows, delimiter).ravel().tolist(), strict=True))
    except FileFormatError:
        return {}


def _likely_cells(rows: list[Row]) -> set[str]:
    """Return the texts that seem to be cells of a map that has no legend yet, and not titles, headings or labels."""
    widest = max((row.width for row in rows), default=0)
    grid = [[cell.strip() for cell in row.cells()] for row in rows if row.width == widest]
    if len(grid) > 1 and names_columns(grid[0]) and set(grid[0]).isdisjoint(itertools.chain(*grid[1:])):
        del grid[0]
    has_headings_to_the_right = any(row.width == widest - 1 and row.indent for row in rows[:2])
    return {cell for cells in grid for cell in cells[has_headings_to_the_right:]}


class _Keys(dict[str, int]):
    """Each cell text's position in `palette`, or -1, worked out once per spelling."""

    def __init__(self, legend: Legend) -> None:
        self.palette: list[Terrain] = []
        self._words = Words(legend)
        self._numbers = {whole_number(key): terrain for key, terrain in legend.items()}
        self._numbers.pop(None, None)

    def __missing__(self, cell: str) -> int:
        terrain = self.terrain(cell)
        self[cell] = -1 if terrain is None else len(self.palette)
        if terrain is not None:
            self.palette.append(terrain)
        return self[cell]

    def terrain(self, cell: str) -> Terrain | None:
        return self._words.terrain(cell) or self._numbers.get(whole_number(cell))

    def is_value(self, cell: str) -> bool:
        return is_number(cell) or self[cell] >= 0

    def positions(self, row: Row) -> np.ndarray:
        cells = row.cells()
        found = np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))
        if found.min() < 0:
            index = int(found.argmin())
            raise FileFormatError(f"{row.place(index)}: {brief(cells[index])} is not in the legend")
        return found
