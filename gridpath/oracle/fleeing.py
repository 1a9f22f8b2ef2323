"""What it is worth to a runner to end at each cell."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridpath.oracle.basics import ceiling
from gridpath.oracle.crowd import Crowd
from gridpath.oracle.geometry import Cell
from gridpath.oracle.ground import Ground

LOOK_AHEAD = 3  # times a field's limit


class Threat(NamedTuple):
    """The cells in range of a field's goal, and its value."""

    cells: set[Cell]
    value: float


def horizon(limit: float) -> float:
    """Return how far from the goals a runner looks, in a field with this `limit`."""
    return limit if limit < 0 else LOOK_AHEAD * limit


def _over_open_ground(ground: Ground, cell: Cell, threat: Threat) -> float:
    nearest = min((ground.distance(cell, other) for other in threat.cells), default=math.inf)
    return threat.value + ground.rules.cell_size * nearest


def endings(
    crowd: Crowd, walked: np.ndarray, threats: Sequence[Threat], factor: float, limit: float
) -> dict[Cell, float]:
    """Return the worth of each ending. `walked` is the movement to the goals, and `inf` past the horizon."""
    body, worth = crowd.body, {}
    for cell in filter(crowd.admits, body.ground.cells):
        distance = walked.item(cell)
        if distance == math.inf:
            distance = min((_over_open_ground(body.ground, cell, threat) for threat in threats), default=math.inf)
        if distance < math.inf and distance <= ceiling(horizon(limit)):
            worth[cell] = -factor * min(distance, limit) + crowd.mover.caution * body.danger(cell, body.size_at(cell))
    return worth
