"""The table of steps. Direction `d ^ 1` is the opposite of `d`."""

from itertools import permutations

from ...compiler.jit import inline

# Level steps come first, so that a byte holds them. A queue pops its newest entry, so with the axis steps last among
# them, a search that is free to choose goes straight on.
_LEVEL = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0), (0, -1), (0, 1)]
STEPS: list[tuple[int, int, int]] = [
    *((0, row, col) for row, col in _LEVEL),
    *((sign, sign * row, sign * col) for row, col in _LEVEL for sign in (1, -1)),
    (1, 0, 0),
    (-1, 0, 0),
]
NORTH_WEST, SOUTH_EAST, NORTH_EAST, SOUTH_WEST, NORTH, SOUTH, WEST, EAST = range(len(_LEVEL))
UP, DOWN = len(STEPS) - 2, len(STEPS) - 1
LEVEL_DIRECTIONS = len(_LEVEL)
DIAGONAL_STEPS, AXIS_STEPS, LEVEL_STEPS, SLOPING_STEPS = 0x0F, 0xF0, 0xFF, 0xFFFF00  # masks of directions
MOST_ORDERS, LONGEST_LEVEL_STEP = 6, 2
# `Grid.trial_lengths` has a run of eight for level steps from an even diagonal, and these others.
TRIAL_ODD, TRIAL_SLOPING, TRIAL_HAIR_SHORTER = 8, 16, 24  # the last is added to any, to let ties by


@inline
def steps_to_level(ring: int, vertical: int) -> int:
    """Turn a mask of level directions into that of the steps which go the same ways and also up, or down."""
    if vertical == DOWN:  # each is the opposite of a step up
        ring = (ring & 0x55) << 1 | (ring >> 1) & 0x55
    ring = (ring | ring << 4) & 0x0F0F
    ring = (ring | ring << 2) & 0x3333
    ring = (ring | ring << 1) & 0x5555
    return ring << (LEVEL_DIRECTIONS + vertical - UP)


@inline
def cut_diagonals(steps: int) -> int:
    """Return the diagonals of a mask of level steps that lack an axis step beside them."""
    vertical = (steps >> NORTH & 1) * 0b0101 | (steps >> SOUTH & 1) * 0b1010
    horizontal = (steps >> WEST & 1) * 0b1001 | (steps >> EAST & 1) * 0b0110
    return steps & DIAGONAL_STEPS & ~(vertical & horizontal)


def axis_orders(direction: int) -> list[tuple[int, ...]]:
    """Return each order of axis directions that adds up to a step."""
    level, row, col = STEPS[direction]
    parts = [(level, 0, 0), (0, row, 0), (0, 0, col)]
    return list(permutations(STEPS.index(part) for part in parts if any(part)))
