"""A large mover's cells can be read in several ways at one cost. All that a route reports is true of one of them."""

import gridpath as gp
from equivalence.compare_routes import measure
from gridpath.oracle import Oracle


def test_every_prefix_of_a_drawn_path_has_the_parity_and_distance_of_one_reading():
    world = gp.World([[1] * 7] * 4, rules=gp.SQUARES.variant(diagonals="alternating"))
    ogre = gp.Pathfinder(world, gp.Mover(size=2))
    measure(ogre, Oracle.of(ogre), [(2, 5), (2, 6), (3, 6), (2, 5), (1, 5)])
