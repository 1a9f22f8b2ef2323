"""Thin walls, windows and doors for a world that is being loaded."""

import numpy as np

from gridpath.formats.crossings import step_cells
from gridpath.model import World

# The kinds of barrier. Bit 1 stops sight and bit 2 stops every mover, so `|` gives what two on one step come to.
NOTHING, OPEN_DOOR, CLOSED_DOOR, WINDOW, WALL = 0b000, 0b001, 0b011, 0b101, 0b111
DOORS = (OPEN_DOOR, CLOSED_DOOR)


def add_barriers(world: World, barriers: np.ndarray) -> None:
    """`barriers` has a kind for each row, column and direction of `crossings.DIRECTIONS`."""
    keys = np.flatnonzero(barriers)
    pairs, kinds = step_cells(keys, barriers.shape[:2]), barriers.ravel()[keys]
    is_door = np.isin(kinds, DOORS)
    add_doors(world, pairs[is_door], kinds[is_door] == CLOSED_DOOR)
    world.set_walls(pairs[kinds == WALL])
    world.set_walls(pairs[kinds == WINDOW], see_through=True)


def add_doors(world: World, pairs: np.ndarray, closed: np.ndarray) -> None:
    """`pairs` is n × 2 cells."""
    for (a, b), is_closed in zip(pairs.tolist(), closed.tolist(), strict=True):
        world.set_door(a, b, is_closed)
