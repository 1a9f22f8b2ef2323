"""How far the steps of a route go, whatever they cost."""

from typing import Any

import numpy as np

from ...kernels.geometry.tables import diagonal_lengths
from ...kernels.grid import DESCEND_MODE, FORCED_MODE, LINK_MODE, MODE_MASK, TELEPORT_MODE
from ...kernels.output.records import ODD
from ...kernels.rules.hops import AXES_MASK, AXES_SHIFT
from ...model import Rules
from ...model.layouts import SQUARE

_AXES_BY_MODE = np.full(MODE_MASK + 1, -1)  # where the mode alone decides
_AXES_BY_MODE[[LINK_MODE, TELEPORT_MODE, DESCEND_MODE]] = 0, 0, 1


def length_of(records: Any, rules: Rules) -> float:
    """Return the length, in cells, of the steps between some records."""
    notes, cells = records["note"][1:], records["cell"].T
    modes, told = notes & MODE_MASK, notes >> AXES_SHIFT & AXES_MASK
    by_mode, by_cells = _AXES_BY_MODE[modes], sum(axis[1:] != axis[:-1] for axis in cells)
    axes = np.where(by_mode >= 0, by_mode, np.where(told, told, by_cells))
    _, one, two, three = np.bincount(axes, minlength=4).tolist()
    across_two, across_three = diagonal_lengths(rules.diagonals if rules.grid == SQUARE else "equal")
    length = one + two * across_two + three * across_three
    if rules.grid == SQUARE and rules.diagonals == "alternating":
        # A dear diagonal leaves the parity even, also in a joined route. Forced steps keep no parity, and begin even.
        is_forced, is_diagonal = modes == FORCED_MODE, axes > 1
        length += np.count_nonzero(is_diagonal & ~is_forced & (notes & ODD == 0))
        length += np.count_nonzero(is_diagonal & is_forced) // 2
    return float(length)
