"""The rays to every cell of a range, worked out once, in Python, as a circuit for `tiles` to run.

An *obstacle* is a cell or a side, which may or may not be open. A ray is clear if all that it crosses is open and, at
each corner that it passes, all that it grazes on its left or all on its right. Rays that begin alike share their gates.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ...compiler.jit import in_python
from ..ask import Goal
from ..grid import Grid
from .hexagons import HEXAGON_SIDES, is_shifted, point_of
from .ranges import gaps_are_in_range
from .sectors import SECTOR_FIELDS, SIXTHS, far_corner
from .tiles import NO_SOURCES, PLANES_WITH_WALLS, SOURCES, TILE, Circuit, Strip, side_of_plane

Ways = tuple[list[int], list[int]]  # a ray needs all the words of one or of the other
_point_of: Any = in_python(point_of)


class _Obstacles(NamedTuple):
    words: Any
    corners: Any  # n × HEXAGON_SIDES × 2, repeated to fill, in sixths from the source's point
    slants: Any  # for a wall across a diagonal step of squares, which has one corner, the sign of that step's slope


def wire(grid: Grid, goal: Goal, has_walls: bool) -> Circuit:
    """Return the circuit for a range on any map with this grid's layout and diagonals."""
    reach, span, planes = goal.within, 2 * goal.within + 1, PLANES_WITH_WALLS if has_walls else 1
    cols, rows = np.indices((span, span)).reshape(2, -1)
    places, plane_size = cols * (span + TILE - 1) + rows, span * (span + TILE - 1)
    inputs = planes * plane_size
    ends = np.full((plane_size, 2), inputs + NO_SOURCES, np.int32)
    gates: dict[tuple[int, int, int], int] = {}

    def gate(needed: int, one: int, other: int | None = None) -> int:
        return gates.setdefault((needed, one, one if other is None else other), inputs + SOURCES + 2 + len(gates))

    for start in range(1 + grid.is_hexagonal):
        shifted, cells = in_python(is_shifted)(grid, start, start), np.array([rows, cols]) + start - reach
        points = np.transpose(_point_of(grid, *cells))
        words = places + TILE - 1 + plane_size * np.arange(planes)[:, None]
        origin = np.array(_point_of(grid, start, start))
        obstacles = _obstacles(grid, cells, words)
        obstacles.corners[...] -= SIXTHS * origin
        for place, target in zip(places.tolist(), points - origin, strict=True):
            if in_python(gaps_are_in_range)(grid, goal, 0, *target.tolist()):
                word = inputs + SOURCES + shifted
                for left, right in _passed(grid, obstacles, target) if goal.needs_sight and target.any() else ():
                    word = gate(word, reduce(gate, left), reduce(gate, right))
                ends[place, shifted] = word
    wires = np.array(list(gates), np.int32).reshape(-1)
    return Circuit(reach=reach, planes=planes * goal.needs_sight, inputs=inputs, gates=wires, ends=ends.reshape(-1))


def new_strip(grid: Grid, circuit: Circuit) -> Strip:
    rows = grid.rows + 2 * circuit.reach + TILE
    sources, lit = np.zeros((2, rows), np.int64)
    words = np.empty(circuit.inputs + SOURCES + 2 + len(circuit.gates) // 3, np.int64)
    return Strip(sources=sources, clear=np.zeros(rows * circuit.planes, np.int64), lit=lit, words=words)


def _obstacles(grid: Grid, cells: Any, words: Any) -> _Obstacles:
    """Return some cells, and for each further plane of `words`, one side of those that have it."""
    ranks, lines = in_python(far_corner)(grid, 1)
    sectors = np.asarray(grid.sectors).reshape(-1, SECTOR_FIELDS)
    outline = np.unique(ranks * sectors[:, :2] + lines * sectors[:, 2:], axis=0)
    points, parts = np.transpose(_point_of(grid, *cells)), []

    def add(own: Any, chosen: Any, corners: Any, slant: int) -> None:
        placed = SIXTHS * points[chosen, None] + np.resize(corners, (HEXAGON_SIDES, 2))
        parts.append((own[chosen], placed, np.full(len(placed), slant)))

    add(words[0], slice(None), outline, 0)
    for plane in range(1, len(words)):
        side = in_python(side_of_plane)(plane)
        gaps = np.transpose(_point_of(grid, cells[0] + grid.d_row[side], cells[1] + grid.d_col[side])) - points
        for gap in np.unique(gaps, axis=0):
            shared = outline[(outline[:, None] == outline + SIXTHS * gap).all(axis=2).any(axis=1)]
            if len(shared):
                add(words[plane], (gaps == gap).all(axis=1), shared, gap.prod() * (len(shared) == 1))
    return _Obstacles(*map(np.concatenate, zip(*parts, strict=True)))


def _passed(grid: Grid, obstacles: _Obstacles, target: Any) -> Iterator[Ways]:
    """Yield what a ray has to get by, nearest first."""
    forward = target * (1 + 2 * grid.halves_cols, 1 + 2 * grid.halves_rows)  # a point's two units differ in length
    aside = obstacles.corners @ (target[1], -target[0])
    near = np.flatnonzero((aside.min(axis=1) <= 0) & (aside.max(axis=1) >= 0))
    along, aside, length = obstacles.corners[near] @ forward, aside[near], SIXTHS * int(target @ forward)
    middles = (along.min(axis=1) + along.max(axis=1)) / 2
    # A ray that runs along a hexagon's side keeps to one hand of it, so both its corners count as the nearer.
    firsts, lasts = np.where(aside == 0, along, np.inf).min(axis=1), np.where(aside == 0, along, -np.inf).max(axis=1)
    is_run = (firsts < lasts) & (aside.min(axis=1) * aside.max(axis=1) == 0)
    nearer = dict(zip(lasts[is_run].tolist(), firsts[is_run].tolist(), strict=True))
    ways: defaultdict[tuple[float, int], Ways] = defaultdict(lambda: ([], []))
    for number, middle, own, sides in zip(near.tolist(), middles.tolist(), along.tolist(), aside.tolist(), strict=True):
        word = int(obstacles.words[number])
        if min(sides) < 0 < max(sides) or obstacles.slants[number] * target.prod() > 0:
            ways[middle, word] = [word], [word]
        elif any(sides):
            corner = own[sides.index(0)]
            ways[nearer.get(corner, corner), -1][max(sides) > 0].append(word)
    return (both for (place, _), both in sorted(ways.items()) if 0 < place < length and all(both))
