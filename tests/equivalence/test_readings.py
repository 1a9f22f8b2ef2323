"""A large mover's cells can be read in several ways at one cost. All that a route reports is true of one of them."""

from itertools import product

import gridpath as gp
from equivalence.compare_routes import measure
from gridpath.oracle import Oracle


def test_every_prefix_of_a_drawn_path_has_the_parity_and_distance_of_one_reading():
    world = gp.World.from_text("...\n...\n...", rules=gp.SQUARES.variant(diagonals="alternating"))
    finder = gp.Pathfinder(world, gp.Mover(size=2))
    oracle = Oracle.of(finder)
    for middle in product(product((1, 2), repeat=2), repeat=3):
        measure(finder, oracle, [(1, 1), *middle, (0, 1)])
