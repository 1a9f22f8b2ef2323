"""What a world is to every mover alike: solid cells, walls, floors, corners, sight and where creatures stand."""

import math
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridpath.model import Range, World
from gridpath.oracle.basics import ceiling, memoised
from gridpath.oracle.geometry import (
    DOWN,
    Cell,
    Direction,
    add,
    around,
    axes,
    block,
    cells_of,
    crossings,
    directions,
    offset,
    open_distance,
    orders,
    stride,
)
from gridpath.oracle.hexagons import Hexagons

Name = str | int
Within = float | Range
Borders = set[tuple[Cell, Cell]]  # pairs of neighbours, each listed both ways round


class Figure(NamedTuple):
    """A placed creature and the cells that it occupies."""

    name: Name
    cell: Cell
    team: Name | None
    size: int
    cells: list[Cell]


def _both_ways(pairs: Iterable[tuple[Cell, Cell]]) -> Borders:
    return {pair for a, b in pairs for pair in ((a, b), (b, a))}


class Ground:
    """A copy of a world as it is now."""

    def __init__(self, world: World) -> None:
        self.rules = world.rules
        self.hexagons = None if self.rules.grid == "square" else Hexagons(self.rules.grid)
        self.shape = tuple(world.shape)
        self.alternates = self.rules.diagonals == "alternating" and not self.hexagons
        self.cells = set(np.ndindex(self.shape))
        self.layers = {mode: np.array(layer, float) for mode, layer in world.layers.items()}
        self.checks = {mode: np.array(checks, int) for mode, checks in world.checks.items()}
        self.danger = np.array(world.danger, float)
        self.tags = {name: cells_of(mask) for name, mask in world.tags.items()}
        self.solid = self.tagged("solid") | (self.cells - self.admitted(*self.layers))
        self.tags["solid"] = self.solid
        self.opaque = self.solid | self.tagged("opaque") | self.tagged("door")
        floors = _both_ways(self._floors())
        self.walls = _both_ways(world.walls) | floors
        self.windows = _both_ways(world.windows) - floors
        self.doors = _both_ways(pair for pair, closed in world.doors.items() if closed)
        self.walls_and_doors = self.walls | self.doors
        self.links: dict[Cell, dict[Cell, float]] = {}
        for (start, end), cost in world.links.items():
            self.links.setdefault(start, {})[end] = cost
        self.figures: dict[Name, Figure] = {
            name: Figure(name, it.cell, it.team, it.size, self.body(it.cell, self.span(it.cell, it.size)))
            for name, it in world.creatures.items()
        }

    def steps_from(self, cell: Cell) -> list[Direction]:
        """Return the directions in which the rules let a step leave a cell."""
        if self.hexagons:
            return [offset(cell, other) for other in self.hexagons.neighbours(cell)]
        return directions(len(cell), self.rules.diagonals != "none")

    def stride(self, direction: Direction, odd: bool) -> tuple[float, bool]:
        """Return a step's length in cells, and whether an odd number of alternating diagonals then lies behind."""
        return (1, odd) if self.hexagons else stride(self.rules.diagonals, direction, odd)

    def straight_on(self, cell: Cell, direction: Direction) -> Direction:
        """Return the direction that keeps straight after a step from `cell`."""
        return self.hexagons.straight_on(cell, direction) if self.hexagons else direction

    def distance(self, a: Cell, b: Cell, shape: str | None = "steps") -> float:
        """Return how far apart two cells are, by a range's shape."""
        if self.hexagons:
            return self.hexagons.straight_line(a, b) if shape == "circle" else self.hexagons.steps(a, b)
        gap = tuple(map(abs, offset(a, b)))
        if shape == "steps" or (shape is None and self.rules.diagonals == "none"):
            return open_distance(self.rules.diagonals, gap)
        return math.hypot(*gap) if shape == "circle" else sum(gap) if shape == "diamond" else max(gap)

    def tagged(self, name: str) -> set[Cell]:
        return self.tags.get(name, set())

    @memoised
    def admitted(self, *modes: str) -> set[Cell]:
        """Return the cells that are in the layer of any of `modes`."""
        layers = [self.layers[mode] for mode in modes if mode in self.layers]
        return set().union(*(cells_of((layer > 0) & (layer < np.inf)) for layer in layers))

    def _floors(self) -> list[tuple[Cell, Cell]]:
        walk = self.rules.modes.get("walk")
        if len(self.shape) == 2 or walk is None or walk.up is not None or walk.down is not None:
            return []
        floored = self.admitted("walk", "crawl") - self.admitted("climb")
        return [(cell, add(cell, DOWN)) for cell in floored if add(cell, DOWN) not in self.solid]

    def body(self, cell: Cell, size: int) -> list[Cell]:
        """Return the part of a block that is on the map."""
        return [part for part in block(cell, size) if part in self.cells]

    def is_room(self, cell: Cell, size: int, admits: Callable[[Cell], object], borders: Borders) -> bool:
        """Return whether a block is on the map, `admits` each of its cells, and none of `borders` runs through it."""
        cells = block(cell, size)
        if not all(part in self.cells and admits(part) for part in cells):
            return False
        if size == 1 or not borders:
            return True
        neighbours = ((part, add(part, way)) for part in cells for way in directions(len(cell)))
        return not any(pair in borders and pair[1] in cells for pair in neighbours)

    def span(self, cell: Cell, size: int) -> int:
        """Return the side of the block that the world gives a creature of `size` at `cell`."""
        return (
            size if size == 1 or self.is_room(cell, size, lambda part: part not in self.solid, self.walls) else size - 1
        )

    @staticmethod
    def crosses(borders: Borders, cell: Cell, direction: Direction, size: int) -> bool:
        """Return whether any cell of a block goes through one of `borders` in a step."""
        return bool(borders) and any((part, add(part, direction)) in borders for part in block(cell, size))

    def passes(self, cell: Cell, direction: Direction, size: int, corners: str, clear: Callable[[Cell], bool]) -> bool:
        """Return whether walls, floors and corners let a block take a step. `clear` judges positions on the way."""
        if self.crosses(self.walls, cell, direction, size):
            return False
        if axes(direction) == 1 or self.hexagons:
            return True
        in_the_way = self.walls if self.crosses(self.doors, cell, direction, size) else self.walls_and_doors

        def is_open(order: tuple[Direction, ...]) -> bool:
            here = cell
            for part in order[:-1]:
                if self.crosses(in_the_way, here, part, size):
                    return False
                here = add(here, part)
                if corners != "ignore" and not clear(here):
                    return False
            return not self.crosses(in_the_way, here, order[-1], size)

        return (all if corners in ("strict", "solid") else any)(map(is_open, orders(direction)))

    def passes_without_doors(
        self, cell: Cell, direction: Direction, size: int, corners: str, clear: Callable[[Cell], bool]
    ) -> bool:
        """As `passes`, for what a closed thin door always stops."""
        return not self.crosses(self.doors, cell, direction, size) and self.passes(
            cell, direction, size, corners, clear
        )

    def sight(self, start: Cell, end: Cell) -> bool:
        """Return whether the centres of two cells see each other, if only through windows."""
        return self._without_windows.line_of_effect(start, end)

    @cached_property
    def _without_windows(self) -> "Ground":
        ground = copy(self)
        ground.walls = self.walls - self.windows
        ground.walls_and_doors = ground.walls | self.doors
        return ground

    def line_of_effect(self, start: Cell, end: Cell) -> bool:
        """Return whether the centres of two cells see each other with no window between."""
        if self.hexagons:
            return all(any(self._is_clear(way, start) for way in ways) for ways in self.hexagons.passages(start, end))
        here = start
        for direction in crossings(offset(start, end)):
            if here != start and here in self.opaque:
                return False
            if not self.passes_without_doors(here, direction, 1, "loose", lambda cell: cell not in self.opaque):
                return False
            here = add(here, direction)
        return True

    def _is_clear(self, way: list[Cell], start: Cell) -> bool:
        """Return whether light passes along some hexagons, into the last."""
        lets_light_on = all(cell == start or (cell in self.cells and cell not in self.opaque) for cell in way[:-1])
        return lets_light_on and self.walls_and_doors.isdisjoint(pairwise(way))

    @memoised
    def _near(self, cell: Cell, most: float, shape: str | None, sight: bool) -> set[Cell]:
        nearby = (it for it in around(cell, 2 * most, self.shape) if self.distance(cell, it, shape) <= ceiling(most))
        return {other for other in nearby if not sight or self.line_of_effect(cell, other)}

    def in_range(self, body: Iterable[Cell], within_cells: Within, sight: bool) -> tuple[set[Cell], set[Cell]]:
        """Return the cells near enough to a body (with `sight`, in its line of effect too), and those too near."""
        span = within_cells if isinstance(within_cells, Range) else Range(within_cells)
        near, too_near = set(), set()
        for cell in body:
            near |= self._near(cell, span.most, span.shape, sight)
            inner = self._near(cell, span.least, span.shape, False)
            too_near |= {other for other in inner if ceiling(self.distance(cell, other, span.shape)) < span.least}
        return near, too_near

    def visible(self, cell: Cell, within_cells: Within = math.inf) -> set[Cell]:
        """Return a field of view."""
        near, too_near = self.in_range([cell], within_cells, False)
        seen, thin = {other for other in near - too_near if self.sight(cell, other)}, self._without_windows

        def touches(floor: Cell, wall: Cell) -> bool:
            way = offset(floor, wall)
            is_next = way in (self.steps_from(floor) if self.hexagons else directions(len(floor)))
            return is_next and thin.passes_without_doors(floor, way, 1, "ignore", lambda _: True)

        floors, walls = seen - self.opaque, (near - too_near) & self.opaque
        return seen | {
            wall for wall in walls if any(touches(it, wall) for it in floors & set(around(wall, 1, self.shape)))
        }
