"""Hexagons, by their axial coordinates: the line of cells, and the place along it with the lines' slant taken out."""

import math
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise

from gridpath.oracle.geometry import Cell, Direction, add, offset

Axial = tuple[int, ...]
SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)]
NUDGE = Fraction(1, 10**9)


class Hexagons:
    def __init__(self, layout: str) -> None:
        parity, shifted = layout.split("-")
        self._order, self._lead = 1 if shifted == "r" else -1, int(parity == "even")

    def axial(self, cell: Cell) -> Axial:
        line, along = cell[:: self._order]
        return line, along - (line + self._lead) // 2

    def cell(self, axial: Axial) -> Cell:
        line, slanted = axial
        return (line, slanted + (line + self._lead) // 2)[:: self._order]

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [self.cell(add(self.axial(cell), side)) for side in SIDES]

    def straight_on(self, cell: Cell, direction: Direction) -> Direction:
        entered = add(cell, direction)
        return offset(entered, self.cell(add(self.axial(entered), self._gap(cell, entered))))

    def steps(self, a: Cell, b: Cell) -> int:
        lines, along = self._gap(a, b)
        return max(abs(lines), abs(along), abs(lines + along))

    def straight_line(self, a: Cell, b: Cell) -> float:
        return math.sqrt(_square(*self._gap(a, b)))

    def passages(self, a: Cell, b: Cell) -> list[list[list[Cell]]]:
        """Return, from each hexagon that a segment passes inside to the next, the way on its left and on its right."""
        origin = self.axial(a)
        return [[[self.cell(add(origin, it)) for it in way] for way in ways] for ways in _passages(self._gap(a, b))]

    def _gap(self, a: Cell, b: Cell) -> Axial:
        return offset(self.axial(a), self.axial(b))


def _square(lines: Fraction | int, along: Fraction | int) -> Fraction | int:
    return lines * lines + lines * along + along * along


def _owners(lines: Fraction, along: Fraction) -> list[Axial]:
    """Return the hexagons whose centres are nearest to a point."""
    nearby = [add((math.floor(lines), math.floor(along)), corner) for corner in ((0, 0), (0, 1), (1, 0), (1, 1))]
    squares = [_square(lines - line, along - place) for line, place in nearby]
    return [it for it, square in zip(nearby, squares, strict=True) if square == min(squares)]


def _trace(gap: Axial, nudge: Fraction) -> list[Axial]:
    """Return the hexagons that the segment passes inside, once it is moved a little to one side."""
    start = (nudge * gap[1], -nudge * gap[0])
    times = {Fraction(0), Fraction(1)}
    for a, b in ((2, 1), (1, 2), (1, -1)):  # every side lies on a line where one of these sums is whole
        if rate := a * gap[0] + b * gap[1]:
            times |= {(whole - a * start[0] - b * start[1]) / rate for whole in range(-abs(rate), abs(rate) + 1)}
    middles = [(early + late) / 2 for early, late in pairwise(sorted(time for time in times if 0 <= time <= 1))]
    owners = (_owners(start[0] + time * gap[0], start[1] + time * gap[1]) for time in middles)
    return [it for it, _ in groupby(each[0] for each in owners if len(each) == 1)]


@cache
def _passages(gap: Axial) -> list[list[list[Axial]]]:
    sides = _trace(gap, NUDGE), _trace(gap, -NUDGE)
    return [[side[side.index(a) : side.index(b) + 1] for side in sides] for a, b in pairwise(_trace(gap, Fraction(0)))]
