"""On open floor, `plan`, `advance` and `nearest` keep to the straight line."""

import random

import numpy as np
import pytest

import gridpath as gp
from equivalence.scenes import any_cell
from equivalence.ties import straight_line

SHAPE = (17, 23)


def chases(diagonals):
    """Yield a finder, a start, and the straight line from there to beside the hero."""
    rng = random.Random(diagonals)
    for _ in range(60):
        start, goal = any_cell(rng, SHAPE), any_cell(rng, SHAPE)
        if diagonals == "none":  # no other line of cells can be walked
            goal = rng.choice([(start[0], goal[1]), (goal[0], start[1])])
        line = straight_line(start, goal)
        if line and len(line) > 2:
            floor = gp.World(np.ones(SHAPE), rules=gp.PLAIN.variant(diagonals=diagonals))
            floor.place("hero", goal, team="heroes")
            yield gp.Pathfinder(floor, gp.Mover(rng.randint(1, 6), team="orcs")), start, line[:-1]


@pytest.mark.parametrize("diagonals", ["equal", "none"])
def test_a_plan_keeps_to_the_line(diagonals):
    for orc, start, line in chases(diagonals):
        assert [start, *(cell for move in orc.plan(start, "hero") for cell in list(move)[1:])] == line


@pytest.mark.parametrize("diagonals", ["equal", "none"])
def test_an_advance_goes_a_whole_move_along_the_line(diagonals):
    for orc, start, line in chases(diagonals):
        assert list(orc.advance([start], "hero")[0]) == line[: int(orc.mover.pace) + 1]


def test_nearest_heads_for_the_goal_that_it_arrives_at_and_not_a_nearer_one():
    floor = gp.World(np.ones((7, 9)), rules=gp.PLAIN.variant(diagonals="equal"))
    floor.place("hero", (0, 5), team="heroes")
    assert list(gp.Pathfinder(floor).nearest((0, 0), ["hero", (1, 5)])) == straight_line((0, 0), (0, 5))[:-1]
