"""Hexagonal Tiled maps, whose tiles here are 16 pixels each way, with sides of 8."""

import itertools

import numpy as np
import pytest
from file_samples import TILES, box, drawn, object_layer, tile_layer, tiled_json

import gridpath as gp

each_layout = pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
SIDE = 5


def hexagonal(layout, layers, tiles=TILES, **rest):
    index, lines = layout.split("-")
    kind = {"orientation": "hexagonal", "staggerindex": index, "staggeraxis": "y" if lines == "r" else "x"}
    return tiled_json(layers, tiles, SIDE, SIDE, **kind | {"hexsidelength": 8} | rest)


def floor(**rest):
    return tile_layer([1] * SIDE**2, **rest)


def centre(layout, row, col):
    """Return where Tiled draws the middle of a tile, as x and y."""
    line, along = (row, col) if layout.endswith("r") else (col, row)
    place = 16 * along + 8 + 8 * (line % 2 == layout.startswith("odd")), 12 * line + 8
    return place if layout.endswith("r") else place[::-1]


@each_layout
def test_the_map_gives_the_rules_its_layout(load, layout):
    assert load(hexagonal(layout, [floor()]), rules=gp.SQUARES).rules == gp.SQUARES.variant(grid=layout)


@each_layout
def test_a_shape_covers_the_hexagons_whose_centres_it_holds(load, layout):
    world = load(hexagonal(layout, [floor(), object_layer(box(14, 14, 28, 30))]))
    covered = [cell for cell in np.ndindex(SIDE, SIDE) if not world.layers["walk"][cell]]
    spots = {cell: centre(layout, *cell) for cell in np.ndindex(SIDE, SIDE)}
    assert covered == [cell for cell, (x, y) in spots.items() if 14 <= x <= 42 and 14 <= y <= 44]


@each_layout
def test_a_line_stops_just_the_steps_that_cross_it(load, layout):
    world = load(hexagonal(layout, [floor(), object_layer({"polyline": [{"x": 35, "y": -9}, {"x": 35, "y": 99}]})]))
    walker = gp.Pathfinder(gp.World(np.ones((SIDE, SIDE)), rules=world.rules))
    for a, b in itertools.combinations(np.ndindex(SIDE, SIDE), 2):
        crosses = (centre(layout, *a)[0] < 35) != (centre(layout, *b)[0] < 35)
        assert ((a, b) in world.walls) == (crosses and walker.route(a, b).cost == 1)


@each_layout
@pytest.mark.parametrize("cell", [(2, 2), (1, 1)])
def test_a_tiles_shape_goes_with_it_when_it_is_shifted(load, layout, cell):
    tiles = [{"id": 1, "objectgroup": {"objects": [box(6, 6, 19, 19)]}}]
    things = tile_layer([2 * (other == cell) for other in np.ndindex(SIDE, SIDE)], "things")
    x, y = centre(layout, *cell)
    own = load(hexagonal(layout, [floor(), things], tiles))
    same = load(hexagonal(layout, [floor(), object_layer(box(x - 2, y - 2, 19, 19))]))
    assert (drawn(own), set(own.walls)) == (drawn(same), set(same.walls)) and drawn(own).count("#") == 3


def test_an_infinite_map_that_starts_on_an_odd_row_has_the_other_layout(load):
    chunk = {"x": 0, "y": -2, "width": 2, "height": 3, "data": [0, 0, 1, 1, 1, 1]}
    world = load(hexagonal("odd-r", [{"type": "tilelayer", "chunks": [chunk]}], infinite=True))
    assert (world.shape, world.rules.grid) == ((2, 2), "even-r")


@pytest.mark.parametrize(
    ("document", "rules", "cause"),
    [
        (hexagonal("odd-r", [floor()], staggeraxis="z"), None, "'staggeraxis' must be x or y"),
        (hexagonal("odd-r", [floor(offsety=12)]), None, "odd number of lines"),
        (hexagonal("odd-r", [floor(offsety=1)], hexsidelength=-16), None, "'hexsidelength' is -16"),
        (hexagonal("odd-r", [floor()]), gp.PLAIN.variant(grid="odd-q"), "are odd-r, but the rules' are odd-q"),
    ],
)
def test_what_does_not_fit_is_refused(load, document, rules, cause):
    with pytest.raises(gp.FileFormatError, match=cause):
        load(document, rules=rules)
