"""Finds the cells that a drawn door or window leads to, on each side. Points are as in `crossings`."""

import numpy as np

from gridpath.formats.crossings import NUDGE, with_tip_margins

Cell = tuple[int, int]

NEITHER, FRONT, BACK = 0, 1, -1
REACH = 3  # cells, each way from the portal's middle
# Where someone who came through might stand: shares of the way along the portal, and distances from it.
SHARES = np.array([0.1, 0.5, 0.9])
CLEARANCE = 0.01  # of the portal's width: just past a wall that was drawn straight through it
DISTANCES = (0.5, 1.2, 2.0)  # in cells: out of a thick wall
LINES_AT_ONCE = 512


def cells_around(portal: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return the cells of the map within `REACH` of a portal's middle, in order."""
    middle = np.floor(portal.mean(axis=0)).astype(np.int64)
    low, high = (middle - REACH).clip(0, shape), (middle + REACH + 1).clip(0, shape)
    return np.argwhere(np.ones(high - low, bool)) + low


def sides_of(portal: np.ndarray, cells: np.ndarray, walls: np.ndarray, other_portals: np.ndarray) -> dict[Cell, int]:
    """Return for each of `cells` the side of the portal from which its centre can be reached, or `NEITHER`.

    `other_portals` are in the way as `walls` are, except on a side where that would leave no cell.
    """
    along = portal[1] - portal[0]
    normal = np.array([-along[1], along[0]]) / np.hypot(*along)
    centres, bounds = cells + 0.5 + NUDGE, (cells[0], cells[-1] + 1)
    feet = portal[0] + SHARES[:, None, None] * along
    distances = np.array([CLEARANCE * min(np.hypot(*along), 1), *DISTANCES])
    reached = {}
    for side in (FRONT, BACK):
        stands = feet + distances[:, None] * side * normal
        reached[side] = _reached(stands, centres, bounds, np.concatenate([walls, other_portals]))
        if not reached[side].any():
            reached[side] = _reached(stands, centres, bounds, walls)
    # Round the end of a wall, a cell may be reached from both.
    facing = np.where((centres - portal[0]) @ normal > 0, FRONT, BACK)
    sides = np.where(reached[FRONT] & reached[BACK], facing, FRONT * reached[FRONT] + BACK * reached[BACK])
    return {(row, col): side for (row, col), side in zip(cells.tolist(), sides.tolist(), strict=True)}


def _reached(
    stands: np.ndarray, centres: np.ndarray, bounds: tuple[np.ndarray, np.ndarray], walls: np.ndarray
) -> np.ndarray:
    """Return which centres are in plain view from some stand. Each row of stands is walked from its first."""
    walls = with_tip_margins(walls)
    inside = np.asarray(((stands > bounds[0]) & (stands < bounds[1])).all(axis=-1))
    usable = inside & inside[:, :1] & _is_clear(stands[:, :1], stands, walls)
    return np.asarray(_is_clear(stands[usable][:, None], centres, walls).any(axis=0))


def _is_clear(starts: np.ndarray, ends: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """Return whether each straight line from a start to an end misses every wall. The two are broadcast."""
    clear = np.ones(np.broadcast_shapes(starts.shape, ends.shape)[:-1], bool)
    starts, ends = starts[..., None, :], ends[..., None, :]
    for first in range(0, len(walls), LINES_AT_ONCE):
        a, b = walls[first : first + LINES_AT_ONCE].swapaxes(0, 1)
        parted = _is_left(a, b, starts) != _is_left(a, b, ends)
        clear &= ~(parted & (_is_left(starts, ends, a) != _is_left(starts, ends, b))).any(axis=-1)
    return clear


def _is_left(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    along, to_point = end - start, point - start
    return along[..., 0] * to_point[..., 1] > along[..., 1] * to_point[..., 0]
