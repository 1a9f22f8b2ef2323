"""Waypoints, checked by moving a disc in small steps."""

import math
from itertools import pairwise

import numpy as np

OFF_THE_GROUND = {"link", "teleport", "descend", "leap", "leap_up"}
RIM = np.array([(0, 0), *((math.sin(turn), math.cos(turn)) for turn in np.arange(12) * math.pi / 6 + 0.1)])
ASIDE = np.array([3e-7, 1e-7])  # so that no sample falls on a border


def centre(ground, cell):
    if not ground.hexagons:
        return cell[-2:]
    line, along = ground.hexagons.axial(cell)
    return line * math.sqrt(3) / 2, along + line / 2


def tracks(ground, start, end, radius):
    """Return the cells, on the map or just off it, that the disc's centre and some points of its rim pass through."""
    cells = [(*start[:-2], row - 3, col - 3) for row, col in np.ndindex(*np.add(ground.shape[-2:], 6))]
    centres = np.array([centre(ground, cell) for cell in cells])
    spots = np.linspace(centre(ground, start), centre(ground, end), 200) + (RIM * 0.999 * radius + ASIDE)[:, None]
    owners = ((spots[:, :, None] - centres) ** 2).sum(axis=-1).argmin(axis=-1)
    return [[cells[owner] for owner in dict.fromkeys(track)] for track in owners.tolist()]


def assert_slides(oracle, crowd, stretch, radius):
    body, ground = oracle.body, oracle.ground

    def hardship(cell):
        return body.price(cell, body.size_at(cell), (0,) * len(cell), False).cost, body.danger(cell, body.full)

    dearest, worst = np.max([hardship(cell) for cell in stretch[1:]], axis=0)
    for track in tracks(ground, stretch[0], stretch[-1], radius):
        assert ground.walls_and_doors.isdisjoint(pairwise(track)), f"a wall is in the way of {stretch}"
        for cell in set(track) - {stretch[0]}:
            assert cell in ground.cells and body.can_be(cell) and cell not in crowd.hostile, f"{cell} bars {stretch}"
            assert hardship(cell)[0] <= dearest * (1 + 1e-9) and hardship(cell)[1] <= worst, f"{cell} in {stretch}"


def waypoints(finder, oracle, start, goal, radius):
    crowd, route = oracle.crowd(start), finder.route(start, goal)
    if route is None or len(set(route)) < len(route):  # a cell that comes twice has no one place on the route
        return
    cells = list(route)
    places = [cells.index(tuple(point)) for point in route.waypoints(radius).tolist()]
    assert places == sorted({0, *places, len(cells) - 1})
    for first, last in pairwise(places):
        if last > first + 1:
            stretch = cells[first : last + 1]
            assert OFF_THE_GROUND.isdisjoint(route.modes[first:last]) and len({cell[:-2] for cell in stretch}) == 1
            assert_slides(oracle, crowd, stretch, radius)
