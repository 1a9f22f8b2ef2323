"""Telling whether distances that were measured earlier are still lower bounds."""

import numpy as np

from ...kernels.geometry.boxes import within
from ...kernels.grid import Box, Grid

_MOST_IMPROVED_CELLS = 4096  # past this, nobody is going to undo the edits


class Baseline:
    """They are for as long as no step is new or cheaper than it was. The map is flat, with only plain steps."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._exits, self._price = np.array(grid.exits), np.array(grid.price)
        self._is_improved = np.zeros(grid.cells, np.bool_)
        self.improved = 0  # cells

    def follow(self, boxes: list[Box]) -> bool:
        """Return False if they never will be again."""
        grid = self._grid
        if boxes and grid.has_special:
            return False
        for box in boxes:
            planes = grid.exits, grid.price, self._exits, self._price, self._is_improved
            exits, price, old_exits, old_price, is_improved = (within(grid, plane, box) for plane in planes)
            self.improved -= int(np.count_nonzero(is_improved))
            is_improved[...] = ((exits & ~old_exits != 0) & (price < np.inf)) | (price < old_price)
            self.improved += int(np.count_nonzero(is_improved))
        return self.improved <= _MOST_IMPROVED_CELLS
