"""Puts drawn walls, doors and windows on a grid's steps, so that every door and window has a way through it.

A line bars the steps that cross it. That is enough for a wall, but a portal may cross no step along an axis, or only
ones that the wall beside it crosses too. Such a portal is fitted: `sides` finds the cells that it joins, and `doorways`
gives it the nearest steps between them.
"""

import numpy as np

from gridpath.formats.crossings import DIRECTIONS, crossings, step_cells
from gridpath.formats.doorways import Doorway
from gridpath.formats.edges import CLOSED_DOOR, OPEN_DOOR, WALL, WINDOW
from gridpath.formats.sides import cells_around, sides_of
from gridpath.model.errors import LimitError

MOST_LEAVES = 8  # of one portal
FITTING_ORDER = (CLOSED_DOOR, OPEN_DOOR, WINDOW)  # none takes a step from one before it
# For each of those kinds:
MAX_FITTED = 2**14
MAX_LINES_SCANNED = 2**31  # all of the map's lines, once for each fitted leaf
MAX_LINES_NEARBY = 2**20  # those round a fitted leaf, added up over the leaves


def barriers_on_steps(segments: np.ndarray, kinds: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return the kind of barrier on each step, by row, column and direction.

    `segments` is as for `crossings`, and `kinds` has a kind from `edges` for each.
    """
    segments, kinds = _in_leaves(segments, kinds)
    keys, owners = crossings(segments, shape)
    barriers = np.zeros((*shape, len(DIRECTIONS)), np.uint8)
    for kind in (*FITTING_ORDER, WALL):
        barriers.ravel()[keys[kinds[owners] == kind]] |= kind

    low, high = segments.min(axis=1), segments.max(axis=1)
    on_map = (low != high).any(axis=1) & ((high > 0) & (low < shape)).all(axis=1)
    for kind in FITTING_ORDER:
        if (leaves := np.flatnonzero(on_map & (kinds == kind))).size:
            # Judged only now, since a portal of an earlier kind may have taken a leaf's step.
            plain = _plainly_passable(kind, segments, keys, owners, barriers)
            _fit(np.setdiff1d(leaves, plain), segments, kinds, barriers)
    return barriers


def _fit(leaves: np.ndarray, segments: np.ndarray, kinds: np.ndarray, barriers: np.ndarray) -> None:
    _check_limit(len(leaves), MAX_FITTED, "doors or windows are off the grid or near slanting walls")
    _check_limit(len(leaves) * len(segments), MAX_LINES_SCANNED, "pairs of a line and an awkward door must be compared")
    (tops, lefts), (bottoms, rights), nearby = segments.min(axis=1).T.copy(), segments.max(axis=1).T.copy(), 0
    for leaf in leaves.tolist():
        cells = cells_around(segments[leaf], barriers.shape[:2])
        if not cells.size:
            continue
        (top, left), (bottom, right) = cells[0], cells[-1] + 1
        near = np.flatnonzero((bottoms >= top) & (tops <= bottom) & (rights >= left) & (lefts <= right))
        _check_limit(nearby := nearby + len(near), MAX_LINES_NEARBY, "lines lie round doors that are off the grid")
        # With no cell between this portal and another like it, the two make one doorway.
        alike = np.isin(kinds[near], (kinds[leaf], OPEN_DOOR)) & (near != leaf)
        sides = sides_of(segments[leaf], cells, segments[near[~alike]], segments[near[alike]])
        Doorway(barriers, segments[leaf], int(kinds[leaf]), sides).cut()


def _in_leaves(segments: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Divide each wide portal into leaves of about a cell, since each may lead to another room."""
    lengths = np.hypot(*(segments[:, 1] - segments[:, 0]).T)
    counts = np.where(kinds == WALL, 1, np.rint(lengths).clip(1, MOST_LEAVES)).astype(np.intp)
    owners = np.repeat(np.arange(len(segments)), counts)
    turns = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    shares = ((turns[:, None] + (0, 1)) / counts[owners, None])[..., None]
    starts, ends = segments[owners, :1], segments[owners, 1:]
    return np.where(shares == 1, ends, starts + shares * (ends - starts)), kinds[owners]


def _plainly_passable(
    kind: int, segments: np.ndarray, keys: np.ndarray, owners: np.ndarray, barriers: np.ndarray
) -> np.ndarray:
    """Return the segments that cross an axis step of this kind, away from slanting lines, which can strand a cell."""
    shape = barriers.shape[:2]
    slanting = (segments[:, 0] != segments[:, 1]).all(axis=1)
    by_a_slant = np.zeros(shape, bool)
    by_a_slant[tuple(step_cells(keys[slanting[owners]], shape).T)] = True
    own = barriers.ravel()[keys] == kind
    ends = step_cells(keys[own], shape)
    along_an_axis = (ends[:, 0] == ends[:, 1]).any(axis=1)
    return owners[own][along_an_axis & ~by_a_slant[tuple(ends.T)].any(axis=0)]


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"more than the limit of {limit:,} {what}; export the map in parts")
