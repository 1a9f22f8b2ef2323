"""The last tie rule: a route is the straight line of cells whenever that is as good."""

from fractions import Fraction

from gridpath.oracle.basics import tied
from gridpath.oracle.crowd import cell_of


def straight_line(start, goal, hexagons=None):
    """Return the cells nearest to the segment, or `None` if it passes midway between two."""
    steps = hexagons.steps(start, goal) if hexagons else max(abs(b - a) for a, b in zip(start, goal, strict=True))
    if hexagons:
        start, goal = hexagons.axial(start), hexagons.axial(goal)
    points = [
        [a + Fraction(i * (b - a), steps or 1) for a, b in zip(start, goal, strict=True)] for i in range(steps + 1)
    ]
    if any(coordinate.denominator == 2 for point in points for coordinate in point):
        return None
    cells = [tuple(map(round, point)) for point in points]
    return list(map(hexagons.cell, cells)) if hexagons else cells


def line_towards(oracle, origin, goal, arrivals):
    """Return the straight line to the goal's own cell, cut at the first of `arrivals`, or `None` if it has none."""
    line = straight_line(origin, cell_of(oracle.body, goal), oracle.ground.hexagons) or []
    return next((line[: index + 1] for index, cell in enumerate(line) if cell in arrivals), None)


def is_as_good(way, best):
    return (
        way is not None
        and (way.moves, way.checks) == (best.moves, best.checks)
        and tied(way.weight, best.weight)
        and tied(way.danger, best.danger)
    )


def assert_straight_if_as_good(cells, lines, best, along):
    """`lines` has one for each goal that the route may be heading for. `along(line)` finds the best way on a line."""
    if cells not in lines and all(lines):
        assert not all(is_as_good(along(line), best) for line in lines), f"{cells} is no better than {lines}"
