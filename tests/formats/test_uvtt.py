import itertools

import networkx as nx
import numpy as np
import pytest
from file_samples import uvtt, walk, write

import gridpath as gp


@pytest.fixture
def load(tmp_path):
    return lambda document, legend=None: gp.load(write(tmp_path, "a.dd2vtt", document), legend)


def steps(shape):
    cells = list(np.ndindex(shape))
    return [(a, b) for a, b in itertools.combinations(cells, 2) if abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1]


def centre(cell):
    return cell[1] + 0.5, cell[0] + 0.5


def side(p, q, point):
    return np.sign((q[0] - p[0]) * (point[1] - p[1]) - (q[1] - p[1]) * (point[0] - p[0]))


def crosses(step, p, q):
    a, b = map(centre, step)
    return side(p, q, a) * side(p, q, b) < 0 and side(a, b, p) * side(a, b, q) < 0


def test_points_are_x_then_y_from_the_origin(load):
    world = load(uvtt([[(11, 20), (11, 21)]], size=(3, 1), origin=(10, 20)))
    assert walk(world) == [[1, 1, 1]]
    assert set(world.walls) == {((0, 0), (0, 1))}


PORTALS = [((1, 0), (1, 1), True), ((2, 0), (2, 1), False)]
FIRST, SECOND = ((0, 0), (0, 1)), ((0, 1), (0, 2))


def test_a_portal_that_stops_light_is_a_door_and_any_other_a_window(load):
    world = load(uvtt(portals=PORTALS, size=(3, 1)))
    assert (dict(world.doors), set(world.walls), set(world.windows)) == ({FIRST: True}, {SECOND}, {SECOND})


@pytest.mark.parametrize(
    ("legend", "doors", "walls"),
    [
        ({"window": "."}, {SECOND: False}, set()),
        ({"Window": "+"}, {SECOND: True}, set()),
        ({"window": 0}, {}, {SECOND}),
    ],
)
def test_the_legend_may_say_what_windows_are(load, legend, doors, walls):
    world = load(uvtt(portals=PORTALS, size=(3, 1)), legend)
    assert (dict(world.doors), set(world.walls), set(world.windows)) == ({FIRST: True} | doors, walls, set())


def test_a_legend_file_asks_for_open_doors_under_any_rules(tmp_path):
    path, legend = write(tmp_path, "a.uvtt", uvtt(portals=PORTALS)), write(tmp_path, "a.toml", 'window = "."')
    rules = gp.Rules(speed_factors={"door": 0})
    assert gp.load(path, legend, rules=rules).doors[SECOND] is False


def test_a_window_cannot_be_other_terrain(load):
    with pytest.raises(gp.FileFormatError, match="for open doors"):
        load(uvtt(), {"window": "~"})


@pytest.mark.parametrize(("legend", "doors", "walls"), [(None, {}, {FIRST}), ({"window": "."}, {FIRST: True}, set())])
def test_two_portals_on_one_step_stop_all_that_either_does(load, legend, doors, walls):
    world = load(uvtt(portals=[((1, 0), (1, 1), False), ((1.2, 0), (1.2, 1), True)], size=(2, 1)), legend)
    assert (dict(world.doors), set(world.walls), set(world.windows)) == (doors, walls, set())


def test_an_object_right_behind_a_door_blocks_it(load):
    pillar = uvtt([[(1.2, 0), (1.2, 1)]])["line_of_sight"]
    world = load(uvtt(portals=[((1, 0), (1, 1), True)], size=(2, 1), objects_line_of_sight=pillar))
    assert (len(world.walls), len(world.doors)) == (1, 0)


def test_a_door_between_two_rows_opens_one_of_them(load):
    world = load(uvtt([[(1, 0), (1, 0.5)], [(1, 1.5), (1, 2)]], [((1, 0.5), (1, 1.5), True)], size=(2, 2)))
    assert len(world.doors.keys() & {((0, 0), (0, 1)), ((1, 0), (1, 1))}) == 1


def test_both_tips_of_a_wall_stop_the_diagonals_that_graze_them(load):
    world = load(uvtt([[(1, 1), (1, 2)]], size=(2, 3)))
    diagonals = {((row, col), (row + 1, 1 - col)) for row in (0, 1) for col in (0, 1)}
    assert set(world.walls) == diagonals | {((1, 0), (1, 1))}


def test_walls_without_length_or_off_the_map_mark_nothing(load):
    assert not load(uvtt([[(1.5, 1.5), (1.5, 1.5)], [(1, 1)], [], [(-9, -9), (-9, 90)], [(0, 0), (4, 0)]])).walls


@pytest.mark.parametrize("seed", range(20))
def test_exactly_the_crossed_steps_are_walled(load, seed):
    # The search below has no margins, so the points keep to a lattice that stays clear of centres and step lines.
    line = (np.random.default_rng(seed).integers(-6, 27, (5, 2)) / 3 + (0.071, 0.043)).tolist()
    world = load(uvtt([line], size=(7, 5)))
    segments = list(itertools.pairwise(line))
    assert set(world.walls) == {step for step in steps((5, 7)) if any(crosses(step, *ends) for ends in segments)}


@pytest.mark.parametrize("seed", range(60))
def test_no_route_leaves_a_room_whose_walls_run_through_centres_and_corners(load, seed):
    corners = (np.random.default_rng(seed).integers(0, 15, (3, 2)) / 2).tolist()
    sides = list(itertools.pairwise([*corners, corners[0]]))
    world = load(uvtt(sides, size=(7, 7)))
    signs = {cell: {side(p, q, centre(cell)) for p, q in sides} for cell in np.ndindex(7, 7)}
    inside = {cell for cell in signs if signs[cell] in ({1}, {-1})}
    outside = {cell for cell in signs if signs[cell] >= {1, -1}}
    for region in nx.connected_components(nx.Graph(set(steps((7, 7))) - set(world.walls))):
        assert not (region & inside and region & outside)


def test_the_legend_may_change_the_floor(load):
    assert walk(load(uvtt(size=(1.5, 1)), {".": 2})) == [[2, 2]]
    with pytest.raises(gp.FileFormatError, match="only have the key"):
        load(uvtt(), {"#": 2})


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"layers": []}, "'resolution' is missing"),
        (uvtt(size=(0, 3)), "map_size: .*no cells"),
        (uvtt([[(0, 0), (1, 1)], [(0, 0), (float("nan"), 1)]]), r"line_of_sight\[1\]: 'x' must be a finite number"),
        (uvtt(portals=[((0, 0), (1, 1), "ajar")]), r"portals\[0\]: 'closed' must be true or false"),
        ('{"resolution":\n', "line 2, column 1: broken JSON"),
        ('{"portals": [], "portals": [1]}', "'portals' is given twice"),
        ("[]", "expected a JSON object"),
    ],
)
def test_a_broken_map_says_where(load, document, message):
    with pytest.raises(gp.FileFormatError, match=f"a.dd2vtt: {message}"):
        load(document)


@pytest.mark.parametrize(
    "document",
    [
        uvtt(size=(1e6, 1e6)),
        uvtt([[(0, 0), (1e300, 1)]]),
        uvtt([[(0, 0), (1e4, 1e4)] * 300], size=(1e4, 1e4)),
        uvtt(portals=[((1, 0.6), (1, 1.4), True)] * 20_000),
    ],
)
def test_limits(load, document):
    with pytest.raises(gp.LimitError):
        load(document)
