"""Every door of a battle map can be passed, and leaks nothing when closed."""

import itertools

import networkx as nx
import numpy as np
import pytest
from file_samples import uvtt, write
from hypothesis import given
from hypothesis import strategies as st

import gridpath as gp
from gridpath.formats.crossings import NUDGE

SIDE = 12
OPENER = gp.Mover(speed_factors={"door": 1})
OPEN_DOORS = {"window": "."}
RULES = [
    gp.PLAIN.variant(diagonals=diagonals, corners=corners)
    for diagonals in ("none", "equal", "exact", "alternating", 1.5)
    for corners in ("strict", "loose", "ignore")
]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    return lambda document, legend=None, rules=None: gp.load(write(folder, "a.dd2vtt", document), legend, rules=rules)


def one_wall(*points, closed=True):
    """A 4 × 4 map with a line across it, whose first and last parts are walls and the others portals."""
    first, *portals, last = itertools.pairwise(points)
    return [first, last], [(*ends, closed) for ends in portals]


def recess(width):
    """A wall from x = 1.2 to 2.8, with a doorway about y = 2 that holds no cell's centre."""
    top, bottom = 2 - width / 2, 2 + width / 2
    walls = [[(1.2, edge), (1.2, y), (2.8, y), (2.8, edge)] for edge, y in ((0, top), (4, bottom))]
    return walls, [((2, top), (2, bottom), True)]


DOORS = {
    "slanting": one_wall((0, 0), (1.646, 1.646), (2.354, 2.354), (4, 4)),
    "off the grid": one_wall((2, 0), (2, 1.55), (2, 2.45), (2, 4)),
    "through centres": one_wall((1.5, 0), (1.5, 1.6), (1.5, 2.4), (1.5, 4)),
    "short": one_wall((2, 0), (2, 1.9), (2, 2), (2, 4)),
    "double": one_wall((2, 0), (2, 1.6), (2, 2), (2, 2.4), (2, 4)),
    "at the map's edge": one_wall((2, -1), (2, -0.6), (2, 0.4), (2, 4)),
    "on an unbroken wall": ([[(2, 0), (2, 4)]], [((2, 1), (2, 2), True)]),
    "in a thick wall": recess(0.8),
    "behind another": (
        [[(1.8, edge), (1.8, y), (2.2, y), (2.2, edge)] for edge, y in ((0, 1.6), (4, 2.4))],
        [((x, 1.6), (x, 2.4), True) for x in (1.8, 2.2)],
    ),
    "between windows": (
        [],
        [((2, 0), (2, 1.6), False), ((2, 1.6), (2, 2.4), True), ((2, 2.4), (2, 4), False)],
    ),
}


@pytest.mark.parametrize("name", DOORS)
def test_a_door_stops_only_those_who_cannot_open_it_under_every_rule(load, name):
    for rules in RULES:
        world = load(uvtt(*DOORS[name]), rules=rules)
        assert gp.Pathfinder(world).route((0, 3), (3, 0)) is None
        assert gp.Pathfinder(world, OPENER).route((0, 3), (3, 0)) is not None
        for pair in list(world.doors):
            world.set_door(*pair, closed=False)
        assert gp.Pathfinder(world).route((0, 3), (3, 0)) is not None


def test_an_open_door_does_not_lead_into_a_thick_wall(load):
    world = load(uvtt(*recess(0.8)))
    reached = nx.node_connected_component(steps(world, diagonal=True, doors=True), (0, 0))
    assert len([cell for cell in reached if cell[1] in (1, 2)]) == 2


def test_a_double_door_lets_a_large_mover_through(load):
    world = load(uvtt(*one_wall((2, 0), (2, 1), (2, 2), (2, 3), (2, 4))))
    assert gp.Pathfinder(world, gp.Mover(size=2, speed_factors={"door": 1})).route((1, 0), (1, 2)).cost == 2


def test_a_door_off_the_map_opens_nothing(load):
    assert not load(uvtt(*one_wall((2, -3), (2, -1), (2, 0), (2, 4)))).doors


def test_a_portal_that_loses_its_step_to_a_door_gets_another(load):
    walls, (door, other) = one_wall((2, 0), (2, 1.1), (2, 1.45), (2, 2.45), (2, 4))
    document = uvtt(walls, [door, (*other[:2], False)])
    assert ((2, 1), (2, 2)) in load(document).windows
    assert load(document, OPEN_DOORS).doors[(2, 1), (2, 2)] is False


@pytest.mark.parametrize(("top", "bottom"), [(1.12, 1.88), (1.55, 1.9)])
def test_a_window_passes_sight_and_not_monsters(load, top, bottom):
    world = load(uvtt(*one_wall((2, 0), (2, top), (2, bottom), (2, 4), closed=False)))
    assert ((1, 1), (1, 2)) in world.windows
    assert gp.Pathfinder(world, OPENER).route((1, 0), (1, 3)) is None
    assert world.sight((1, 0), (1, 3))


def steps(world, *, diagonal, doors):
    """The steps that no wall bars, and no closed door unless `doors`, whatever the corners."""
    graph = nx.grid_2d_graph(*world.shape)
    for row, col in np.ndindex(world.shape[0] - 1, world.shape[1] - 1) if diagonal else ():
        graph.add_edges_from([((row, col), (row + 1, col + 1)), ((row + 1, col), (row, col + 1))])
    graph.remove_edges_from([*world.walls, *(pair for pair, closed in world.doors.items() if closed and not doors)])
    return graph


class Star:
    """Rooms like the slices of a pie. The first wall, between the first room and the last, has a row of portals."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        self.count, self.hub = random.integers(2, 6), random.uniform(5, 7, 2)
        gaps = 0.6 + random.dirichlet(np.ones(self.count)) * (2 * np.pi - 0.6 * self.count)
        self.angles = random.uniform(0, 7) + np.append(0, np.cumsum(gaps[:-1]))
        if seed % 3 == 0:  # through centres and corners
            self.hub = np.round(self.hub * 2) / 2
            self.angles = np.sort(random.choice(8, self.count, replace=False)) * np.pi / 4
        widths = random.choice([random.uniform(0.1, 1), 0.75, 1], random.integers(1, 4))
        self.posts = np.cumsum([random.choice([0, random.uniform(0, 2)]), *widths])
        self.door = random.integers(len(widths))
        self.rooms = {cell: self._room(cell) for cell in np.ndindex(SIDE, SIDE)}

    def document(self, door, others):
        """`door` is the `closed` of one portal, and `others` that of the rest."""
        walls = [[self._point(ray, 0), self._point(ray, 30)] for ray in range(1, self.count)]
        walls += [[self._point(0, far) for far in ends] for ends in ((0, self.posts[0]), (self.posts[-1], 30))]
        portals = [
            (self._point(0, start), self._point(0, end), door if turn == self.door else others)
            for turn, (start, end) in enumerate(itertools.pairwise(self.posts))
        ]
        return uvtt(walls, portals, size=(SIDE, SIDE))

    def depths(self, world):
        """A cell in the body of each room, and not one stranded in its tip."""
        groups = sorted(nx.connected_components(steps(world, diagonal=False, doors=False)), key=len)
        return {self.rooms[min(group)]: min(group) for group in groups}

    def _point(self, ray, distance):
        return np.round(
            self.hub + distance * np.array([np.cos(self.angles[ray]), np.sin(self.angles[ray])]), 6
        ).tolist()

    def _room(self, cell):
        y, x = np.add(cell, 0.5) + NUDGE - self.hub[::-1]
        return np.searchsorted(self.angles - self.angles[0], (np.arctan2(y, x) - self.angles[0]) % (2 * np.pi)) - 1


STARS = st.integers(0, 2**32).map(Star)


@given(STARS, st.booleans())
def test_a_closed_door_leaks_nothing_and_joins_just_its_two_rooms(load, star, others):
    world = load(star.document(True, others))
    assert all(star.rooms[a] == star.rooms[b] for a, b in steps(world, diagonal=True, doors=False).edges)
    first, *between, last = (cell for _, cell in sorted(star.depths(world).items()))
    assert nx.has_path(steps(world, diagonal=False, doors=True), first, last)
    assert nx.node_connected_component(steps(world, diagonal=True, doors=True), first).isdisjoint(between)


@given(STARS, st.sampled_from(RULES))
def test_an_open_door_among_closed_ones_can_be_walked_through(load, star, rules):
    depths = star.depths(load(star.document(True, True)))
    world = load(star.document(False, True), OPEN_DOORS, rules)
    assert gp.Pathfinder(world).route(depths[0], depths[star.count - 1]) is not None


@given(STARS)
def test_a_window_has_a_step_along_an_axis_and_lets_nobody_through(load, star):
    world = load(star.document(False, False))
    assert any(a[0] == b[0] or a[1] == b[1] for a, b in world.windows)
    assert all(star.rooms[a] == star.rooms[b] for a, b in steps(world, diagonal=True, doors=True).edges)
