"""The prepared engine for uniform maps, against a plain Dijkstra search."""

import heapq
import itertools
import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sketch import cost

import gridpath as gp
from gridpath.compiler.bundle import Bundle, Int32s, bundle
from gridpath.compiler.jit import kernel
from gridpath.indexes.hubs import building, rays
from gridpath.indexes.hubs.query import Lookouts, find_waypoints, most_waypoints, new_lookouts
from gridpath.indexes.hubs.tables import CornerTables
from gridpath.indexes.packing import pack_bundle

ROOT_TWO = math.sqrt(2)
DIAGONALS = [ROOT_TWO, 1 + 2**-20, 1.5, 1.5 + 2**-24, 1.1, 2 - 2**-20]
STEPS = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]


@bundle
class Output(Bundle):
    cells: Int32s


@kernel
def _find(hierarchy: CornerTables, scratch: Lookouts, start: int, goal: int, out: Output) -> int:
    return find_waypoints(hierarchy, scratch, start, goal, out.cells)


def build(grid, diagonal, progress=lambda fraction: None):
    slices = building.build_tables(grid, diagonal)
    try:
        while True:
            progress(next(slices))
    except StopIteration as finished:
        return finished.value


def finder(hierarchy, shape):
    """Return a function from two cells to their waypoints, with a scratch of its own."""
    scratch, out = new_lookouts(hierarchy), Output(cells=np.empty(most_waypoints(hierarchy), np.int32))

    def waypoints(start, goal):
        count = _find(hierarchy, scratch, start[0] * shape[1] + start[1], goal[0] * shape[1] + goal[1], out)
        return [divmod(int(index), shape[1]) for index, _ in itertools.groupby(out.cells[:count])]

    return waypoints


def cells_of(grid):
    return [(row, col) for row, col in np.argwhere(grid).tolist()]


def may_step(cells, row, col, down, right):
    return (row + down, col + right) in cells and (row + down, col) in cells and (row, col + right) in cells


def distances(cells, start, diagonal):
    settled, queue = {}, [(0.0, start)]
    while queue:
        so_far, (row, col) = heapq.heappop(queue)
        if (row, col) not in settled:
            settled[row, col] = so_far
            for down, right in STEPS:
                if may_step(cells, row, col, down, right):
                    heapq.heappush(queue, (so_far + (diagonal if down and right else 1), (row + down, col + right)))
    return settled


def walk(cells, waypoints, diagonal):
    """Check that the waypoints are joined by legal runs, and return their length."""
    length = 0.0
    for (row, col), (to_row, to_col) in itertools.pairwise(waypoints):
        steps = max(abs(to_row - row), abs(to_col - col))
        assert steps > 0
        down, right = (to_row - row) // steps, (to_col - col) // steps
        assert (row + steps * down, col + steps * right) == (to_row, to_col)
        assert all(may_step(cells, row + step * down, col + step * right, down, right) for step in range(steps))
        length += steps * (diagonal if down and right else 1)
    return length


def check_routes(grid, diagonal=ROOT_TWO, starts=4, goals=150, hierarchy=None):
    waypoints = finder(hierarchy or build(grid, diagonal), grid.shape)
    rng, listed = np.random.default_rng(0), cells_of(grid)
    cells = set(listed)
    for start in (listed[index] for index in rng.permutation(len(listed))[:starts]):
        expected = distances(cells, start, diagonal)
        for goal in (listed[index] for index in rng.permutation(len(listed))[:goals] if listed[index] != start):
            found = waypoints(start, goal)
            if goal not in expected:
                assert found == []
                continue
            assert (found[0], found[-1]) == (start, goal)
            assert walk(cells, found, diagonal) == pytest.approx(expected[goal], abs=1e-8, rel=0), (start, goal)


def speckled(rng, shape, density=None):
    return rng.random(shape) >= (density or rng.choice([0.02, 0.1, 0.2, 0.35]))


def blocks(rng, shape):
    grid = np.ones(shape, bool)
    for _ in range(grid.size // 70):
        row, col = rng.integers(shape)
        grid[row : row + rng.integers(1, 9), col : col + rng.integers(1, 9)] = False
    return grid


def caves(rng, shape):
    """Round obstacles, whose edges are staircases of every slope."""
    rows, cols = np.indices(shape)
    grid = np.ones(shape, bool)
    for _ in range(grid.size // 150):
        row, col = rng.integers(shape)
        grid &= np.hypot(rows - row, cols - col) > rng.uniform(1, 7)
    return grid


@pytest.fixture(params=["all in the core", "some contracted", "all contracted"])
def any_core(request, monkeypatch):
    sizes = {"all in the core": building.CORE_NODES, "some contracted": 25, "all contracted": 0}
    monkeypatch.setattr(building, "CORE_NODES", sizes[request.param])


@pytest.mark.parametrize("diagonal", DIAGONALS)
@pytest.mark.parametrize("make", [speckled, blocks, caves])
def test_routes_are_legal_and_shortest(make, diagonal, any_core):
    rng = np.random.default_rng(DIAGONALS.index(diagonal))
    for shape in [(30, 31), (12, 65), (66, 9)]:
        check_routes(make(rng, shape), diagonal, starts=3, goals=80)


@pytest.mark.parametrize("shape", [(1, 2), (1, 300), (300, 1), (2, 70), (70, 2), (5, 63), (5, 64), (3, 129)])
def test_narrow_maps(shape, any_core):
    check_routes(np.ones(shape, bool), goals=30)
    check_routes(speckled(np.random.default_rng(1), shape, 0.05), goals=60)


def test_every_pair_on_every_tiny_map():
    for pattern in itertools.product([False, True], repeat=9):
        check_routes(np.reshape(pattern, (3, 3)), starts=9)


@pytest.mark.parametrize("gap", [125, 126, 127, 128, 252, 253, 254])
def test_rays_longer_than_a_byte_can_count(gap):
    grid = np.ones((gap + 4, gap + 8), bool)
    grid[gap + 1, : gap + 6] = False  # a ray that overshot the door would stop at this wall's end
    grid[gap + 1, gap + 2] = True
    waypoints, cells = finder(build(grid, 1.5), grid.shape), set(cells_of(grid))
    behind_wall = (gap + 2, 0)
    for row, col in itertools.product([0, 1, 2, 3, gap], range(4)):
        down, right = gap - row, gap + 2 - col
        expected = max(down, right) + 0.5 * min(down, right) + 2 + gap + 2
        assert walk(cells, waypoints((row, col), behind_wall), 1.5) == expected
        assert walk(cells, waypoints(behind_wall, (row, col)), 1.5) == expected


def test_ends_that_each_see_only_the_other_side_of_a_passage():
    # Taking diagonal steps first, each end hugs its own wall, and no shortest route has both their jump points.
    rows = ["..#########", "...########", "#.........#", "##........#", "###.......#", "########...", "#########.."]
    check_routes(np.array([[mark == "." for mark in row] for row in rows]), starts=99)


@pytest.mark.parametrize("diagonal", [math.nextafter(1, 2), math.nextafter(2, 1)])
def test_diagonals_at_the_ends_of_the_range(diagonal):
    check_routes(speckled(np.random.default_rng(2), (25, 25), 0.15), diagonal)


def test_the_map_may_have_any_layout_and_change_afterwards():
    grid = blocks(np.random.default_rng(3), (30, 40))
    given = np.asfortranarray(grid)
    hierarchy = build(given, ROOT_TWO)
    given[:] = False
    check_routes(grid, hierarchy=hierarchy)


def test_threads_share_a_hierarchy_and_get_the_same_routes(any_core):
    grid = speckled(np.random.default_rng(4), (40, 40), 0.2)
    pairs = list(itertools.permutations(cells_of(grid)[::50], 2))

    def routes(hierarchy):
        return list(itertools.starmap(finder(hierarchy, grid.shape), pairs))

    expected = routes(build(grid, ROOT_TWO))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(routes, [build(grid, ROOT_TWO)] * 3)) == [expected] * 3


def test_a_build_of_many_slices_reports_progress_and_is_right(monkeypatch):
    monkeypatch.setattr(building, "CORE_NODES", 600)
    monkeypatch.setattr(rays, "_SLICE_CELLS", 5000)
    grid, fractions = speckled(np.random.default_rng(5), (130, 130), 0.2), []
    hierarchy = build(grid, ROOT_TWO, fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert len({fraction for fraction in fractions if 0.3 < fraction < 0.9}) > 3
    check_routes(grid, starts=2, hierarchy=hierarchy)


def test_a_map_of_too_many_obstacles_is_refused_before_any_work():
    fractions = []
    assert build(speckled(np.random.default_rng(7), (1500, 1500), 0.1), ROOT_TWO, fractions.append) is None
    assert fractions == []


@pytest.mark.parametrize("limit", ["MAX_CORNERS", "MAX_CORE_NODES", "WORK_PER_CELL"])
def test_a_build_gives_up_at_each_limit(limit, monkeypatch):
    grid = speckled(np.random.default_rng(8), (30, 30), 0.2)
    monkeypatch.setattr(building, limit, 1)
    monkeypatch.setattr(building, "BASE_WORK", 0 if limit == "WORK_PER_CELL" else building.BASE_WORK)
    assert build(grid, ROOT_TWO) is None


def test_running_out_of_room_gives_none_and_never_a_wrong_route(any_core, monkeypatch):
    grid, outcomes = speckled(np.random.default_rng(9), (24, 24), 0.15), set()
    for room in [*range(1, 40), 60, 80, 120]:
        monkeypatch.setattr(building, "ROOM_PER_NODE", room)
        hierarchy = build(grid, ROOT_TWO)
        outcomes.add(hierarchy is None)
        if hierarchy is not None:
            check_routes(grid, starts=1, goals=40, hierarchy=hierarchy)
    assert outcomes == {False, True}


def test_open_ground_takes_twelve_bytes_a_cell():
    assert len(pickle.dumps(pack_bundle(build(np.ones((200, 200), bool), ROOT_TWO)))) == pytest.approx(
        12 * 200**2, rel=0.01
    )


@pytest.mark.parametrize("diagonals", ["exact", "equal", 1.5])
@pytest.mark.parametrize("make", [speckled, blocks, caves])
def test_named_goals_among_foes(make, diagonals, any_core, tried):
    rng = np.random.default_rng(10)
    grid = make(rng, (40, 150))
    world, cells = gp.World(grid, rules=gp.PLAIN.variant(diagonals=diagonals)), cells_of(grid)
    ready, plain, answers = gp.Pathfinder(world), gp.Pathfinder(world), Counter()
    ready.prepare()
    cells = [cells[index] for index in rng.permutation(len(cells))]
    for turn in range(25):
        world.place(str(turn), cells.pop(), team="them")
        world.set_cost(cells.pop(), 0)
        for start, within in itertools.product(cells[2 * turn : 2 * turn + 2], (None, 2)):
            found = ready.route(start, str(turn), within_cells=within)
            answers[tried[-1]] += 1
            assert cost(found) == cost(plain.route(start, str(turn), within_cells=within))
    assert answers["hubs"] > 5 < answers.total() - answers["hubs"]


def test_a_large_map_that_jump_search_serves_gets_no_landmarks():
    ready = gp.Pathfinder(gp.World(np.ones((600, 600)), rules=gp.PLAIN.variant(corners="ignore")))
    ready.prepare()
    assert not any(kind.needs_preparing for kind in ready._engine.shelf.built)
