"""Finds the steps of a grid that line segments cross."""

import numpy as np

from gridpath.model.errors import LimitError

MAX_CROSSINGS = 2**22  # in each of the four directions

# Walls often run exactly through cell centres. Judging every step from centres nudged by this (row, col) puts each
# centre on one side of each wall, so that no route slips through on a tie. It is larger than the rounding in files, and
# at an unusual angle.
NUDGE = np.array([1.0e-4, 0.6506173e-4])
# A diagonal step that grazes the tip of a wall counts as crossing it, whichever way the nudge leans. Steps along an
# axis do not get this margin: a doorway one cell wide whose posts both touch a step would be shut.
TIP_MARGIN = 1e-3

DIRECTIONS = np.array([(0, 1), (1, 0), (1, 1), (1, -1)])


def crossed_steps(segments: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return a key for each time that a step's centre-to-centre line crosses a segment. `step_cells` decodes them.

    `segments` is n × 2 × 2: two `(row, col)` ends each, where a cell's centre is at its index plus ½.
    Takes time in proportion to the segments' length within the map.
    """
    return crossings(segments, shape)[0]


def crossings(segments: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Return what `crossed_steps` does, and for each key the position in `segments` of the one that is crossed."""
    with_length = np.flatnonzero((segments[:, 0] != segments[:, 1]).any(axis=1))
    segments = segments[with_length] - 0.5 - NUDGE
    lengthened = with_tip_margins(segments)
    keys, owners = [], []
    for number, direction in enumerate(DIRECTIONS):
        cells, owner = _crossings_along(lengthened if direction.all() else segments, direction, shape)
        ends = np.stack([cells, cells + direction])
        on_map = ((ends >= 0) & (ends < shape)).all(axis=(0, 2))
        keys.append((cells[on_map] @ (shape[1], 1)) * len(DIRECTIONS) + number)
        owners.append(with_length[owner[on_map]])
    return np.concatenate(keys), np.concatenate(owners)


def with_tip_margins(segments: np.ndarray) -> np.ndarray:
    """Return the segments, each longer by `TIP_MARGIN` at both ends."""
    along = segments[:, 1] - segments[:, 0]
    margin = TIP_MARGIN * along / np.maximum(np.hypot(*along.T), np.finfo(float).tiny)[:, None]
    return segments + np.stack([-margin, margin], axis=1)


def step_cells(keys: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return the two cells of each step, as n × 2 × 2."""
    index, number = np.divmod(keys, len(DIRECTIONS))
    cells = np.stack(np.divmod(index, shape[1]), axis=1)
    return np.stack([cells, cells + DIRECTIONS[number]], axis=1)


def _crossings_along(
    segments: np.ndarray, direction: np.ndarray, shape: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the first cell of each crossed step in one direction, and its segment. Some cells are off the map.

    The steps of a direction join up into parallel lines. Points are given the coordinates (line, place), which are
    whole numbers at cell centres, so a segment meets each whole `line` between its ends in the step that starts at
    floor(place).
    """
    sideways = np.array((0, 1) if direction[0] else (1, 0))
    basis = np.array([sideways, direction])
    to_lines = np.rint(np.linalg.inv(basis))
    line, place = np.moveaxis(segments @ to_lines, -1, 0)
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * (np.array(shape) - 1) @ to_lines[:, 0]
    first, stop = np.ceil(np.sort(line, axis=1)).clip(corners.min(), corners.max() + 1).astype(np.int64).T
    counts = stop - first
    if counts.sum() > MAX_CROSSINGS:
        raise LimitError(f"the walls cross more than the limit of {MAX_CROSSINGS:,} steps in one direction")
    owner = np.repeat(np.arange(len(segments)), counts)
    met = np.arange(len(owner)) + (stop - np.cumsum(counts))[owner]
    line, place = line[owner], place[owner]
    share = (met - line[:, 0]) / (line[:, 1] - line[:, 0])
    starts = np.floor(place[:, 0] + share * (place[:, 1] - place[:, 0])).astype(np.int64)
    return np.stack([met, starts], axis=1) @ basis, owner
