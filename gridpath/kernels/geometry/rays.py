"""The rays to every cell of a range, worked out once, in Python, as a circuit for `tiles` to run.

With no thin walls, a ray is clear if each cell that it passes through is, and one of each two that it passes between.
Each such test is a *gate*, and rays that begin alike share theirs.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...compiler.jit import in_python
from ..ask import Goal
from ..grid import Grid
from .hexagons import is_shifted, point_of
from .ranges import gaps_are_in_range
from .sectors import SECTOR_FIELDS, SIXTHS, far_corner
from .tiles import NO_SOURCES, SOURCES, TILE, Circuit, Strip


def wire(grid: Grid, goal: Goal) -> Circuit:
    """Return the circuit for a range on any map with this grid's layout and diagonals."""
    reach, span = goal.within, 2 * goal.within + 1
    cols, rows = np.indices((span, span)).reshape(2, -1)
    places = cols * (span + TILE - 1) + rows
    inputs = span * (span + TILE - 1)
    ends, outline = np.full((inputs, 2), inputs + NO_SOURCES, np.int32), _outline(grid)
    gates: dict[tuple[int, int, int], int] = {}
    point: Any = in_python(point_of)
    for start in range(1 + grid.is_hexagonal):
        shifted = in_python(is_shifted)(grid, start, start)
        points = np.transpose(point(grid, rows + start - reach, cols + start - reach)) - point(grid, start, start)
        for place, target in zip(places.tolist(), points, strict=True):
            if in_python(gaps_are_in_range)(grid, goal, 0, *target.tolist()):
                word = inputs + SOURCES + shifted
                for pair in _passed(grid, points, outline, target) if goal.needs_sight else ():
                    gate = (word, *(int(places[number]) + TILE - 1 for number in pair))
                    word = gates.setdefault(gate, inputs + SOURCES + 2 + len(gates))  # type: ignore[arg-type]
                ends[place, shifted] = word
    wires = np.array(list(gates), np.int32).reshape(-1)
    return Circuit(reach=reach, needs_sight=goal.needs_sight, gates=wires, ends=ends.reshape(-1))


def new_strip(grid: Grid, circuit: Circuit) -> Strip:
    sources, clear, lit = np.zeros((3, grid.rows + 2 * circuit.reach + TILE), np.int64)
    words = np.empty(len(circuit.ends) // 2 + SOURCES + 2 + len(circuit.gates) // 3, np.int64)
    return Strip(sources=sources, clear=clear, lit=lit, words=words)


def _outline(grid: Grid) -> Any:
    """Return the corners of a cell, in sixths of a point's units."""
    ranks, lines = in_python(far_corner)(grid, 1)
    sectors = np.asarray(grid.sectors).reshape(-1, SECTOR_FIELDS)
    return np.unique(ranks * sectors[:, :2] + lines * sectors[:, 2:], axis=0)


def _passed(grid: Grid, points: Any, outline: Any, target: Any) -> Iterator[tuple[int, int]]:
    """Yield, in order, the two points that a ray passes between, or twice the one that it passes through."""
    normal = np.array([target[1], -target[0]])
    weights = (1 + 2 * grid.halves_cols, 1 + 2 * grid.halves_rows)  # the squares of a point's units, in proportion
    along, aside, width = points @ (target * weights), SIXTHS * (points @ normal), (outline @ normal).max()
    near = np.flatnonzero((along > 0) & (along < target @ (target * weights)) & (np.abs(aside) <= width))
    grazed: dict[tuple[int, ...], int] = {}
    for number in near[np.argsort(along[near], kind="stable")].tolist():
        if abs(aside[number]) < width:
            yield number, number
        else:
            corners = SIXTHS * points[number] + outline[outline @ normal == -aside[number]]
            corner = min(map(tuple, corners.tolist()))
            if grazed.setdefault(corner, number) != number:
                yield grazed[corner], number
