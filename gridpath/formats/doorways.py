"""Gives a door or window the steps along the axes that join its two sides. Every rule allows such steps."""

import heapq
import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from gridpath.formats.crossings import DIRECTIONS
from gridpath.formats.edges import CLOSED_DOOR, DOORS, NOTHING, OPEN_DOOR, WALL, WINDOW
from gridpath.formats.sides import BACK, FRONT, NEITHER, Cell

AXES = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIRECTION_NUMBERS = {tuple(direction): number for number, direction in enumerate(DIRECTIONS.tolist())}

# Taking a step costs its distance from the portal, in cells, and a price by the portal's kind and what the step has.
# A kind that is not listed cannot be taken.
PRICES = {
    CLOSED_DOOR: {CLOSED_DOOR: 0.5, WALL: 0.6, WINDOW: 1.1, OPEN_DOOR: 1.1, NOTHING: 1.1},
    OPEN_DOOR: {OPEN_DOOR: 0.5, WALL: 0.6, WINDOW: 1.1, NOTHING: 1.1},
    WINDOW: {WINDOW: 0.5, WALL: 0.6, NOTHING: 1.1},
}
BORROWING_PRICE = 10  # for a cell that is on neither side, such as one inside a thick wall
HARM_PRICE = 100  # more, if its own room needs that cell


class Doorway:
    """The cells round one portal. `sides` says which side each is on, and `barriers` is changed in place."""

    def __init__(self, barriers: np.ndarray, portal: np.ndarray, kind: int, sides: dict[Cell, int]) -> None:
        self._barriers, self._kind, self._sides = barriers, kind, sides
        self._middle = (portal.mean(axis=0) - 0.5).tolist()  # cells' centres are whole numbers here

    def cut(self) -> None:
        """Open the cheapest way between the two sides. Only barred steps change, so a closed door leaks nothing."""
        path = self._cheapest_path(self._room(FRONT), self._room(BACK))
        borrowed = [cell for cell in path if self._sides[cell] == NEITHER and self._kind in DOORS]
        for a, b in pairwise(path):
            if self._barriers[_step(a, b)] != NOTHING:
                self._barriers[_step(a, b)] = self._kind
        # Or the door would lead into the borrowed cells' own room too.
        for cell in borrowed:
            for other in self._ring(cell):
                if other not in path and self._barriers[_step(cell, other)] == NOTHING:
                    self._barriers[_step(cell, other)] = WALL

    def _room(self, side: int) -> set[Cell]:
        """Return the largest group of cells on one side that steps join. The others are stranded in corners."""
        left, largest = {cell for cell in self._sides if self._sides[cell] == side}, set[Cell]()
        while left:
            group = self._joined(min(left, key=lambda cell: (math.dist(cell, self._middle), cell)), set(self._sides))
            # What can be walked to from this side is on it, though out of the portal's view.
            self._sides |= {cell: side for cell in group if self._sides[cell] == NEITHER}
            largest = max(largest, {cell for cell in group if self._sides[cell] == side}, key=len)
            left -= group
        return largest

    def _joined(self, start: Cell, among: set[Cell]) -> set[Cell]:
        group, waiting = {start}, [start]
        while waiting:
            for other, barrier in self._neighbours(waiting.pop()):
                if barrier == NOTHING and other in among and other not in group:
                    group.add(other)
                    waiting.append(other)
        return group

    def _cheapest_path(self, starts: set[Cell], ends: set[Cell]) -> list[Cell]:
        queue, done = [(0.0, [start]) for start in sorted(starts)], set()
        while queue and ends:
            price, path = heapq.heappop(queue)
            if (cell := path[-1]) in ends:
                return path
            if cell not in done:
                done.add(cell)
                for other, barrier in self._neighbours(cell):
                    if other not in starts and barrier in PRICES[self._kind]:
                        heapq.heappush(queue, (price + self._price(cell, other, barrier), [*path, other]))
        return []

    def _price(self, cell: Cell, other: Cell, barrier: int) -> float:
        price = BORROWING_PRICE + HARM_PRICE * self._is_needed(other) if self._sides[other] == NEITHER else 0
        if barrier == NOTHING and self._sides[cell] == self._sides[other]:
            return price
        border = (cell[0] + other[0]) / 2, (cell[1] + other[1]) / 2
        return price + PRICES[self._kind][barrier] + math.dist(border, self._middle)

    def _is_needed(self, cell: Cell) -> bool:
        """Return whether a cell has a door, or is the only way between its neighbours."""
        neighbours = dict(self._neighbours(cell))
        if any(barrier in DOORS for barrier in neighbours.values()):
            return True
        joined = [other for other, barrier in neighbours.items() if barrier == NOTHING]
        return bool(joined) and not self._joined(joined[0], self._sides.keys() - {cell}).issuperset(joined)

    def _neighbours(self, cell: Cell) -> Iterator[tuple[Cell, int]]:
        """Yield each neighbour along an axis, and the barrier on the step to it."""
        for down, across in AXES:
            if (other := (cell[0] + down, cell[1] + across)) in self._sides:
                yield other, self._barriers.item(_step(cell, other))

    def _ring(self, cell: Cell) -> list[Cell]:
        """Return all of a cell's neighbours on the map, diagonal ones too."""
        ring = cell + np.concatenate([DIRECTIONS, -DIRECTIONS])
        on_map = ((ring >= 0) & (ring < self._barriers.shape[:2])).all(axis=1)
        return [(row, col) for row, col in ring[on_map].tolist()]


def _step(a: Cell, b: Cell) -> tuple[int, int, int]:
    """Return where `barriers` keeps the step between two neighbours."""
    a, b = min(a, b), max(a, b)
    return *a, DIRECTION_NUMBERS[b[0] - a[0], b[1] - a[1]]
