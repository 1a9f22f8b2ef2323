"""`Tick`: what happened in one."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model.cells import Cell, Shape, cells_of


class Tick:
    """What `Traffic.tick` did. `arrived` holds the names whose status became "arrived"."""

    def __init__(
        self, shape: Shape, who: dict[int, Any], slots: NDArray[np.int32], cells: NDArray[np.int32], arrived: list[int]
    ) -> None:
        self._shape, self._who, self._slots, self._cells = shape, who, slots, cells
        self.arrived: tuple[str, ...] = tuple([who[slot][0] for slot in arrived])

    @cached_property
    def moved(self) -> dict[str, list[Cell]]:
        """The cells that each creature entered, in order, for those that moved."""
        moved: dict[str, list[Cell]] = {}
        cells = zip(*cells_of(self._cells, self._shape).T.tolist(), strict=True)
        for slot, cell in zip(self._slots.tolist(), cells, strict=True):
            moved.setdefault(self._who[slot][0], []).append(cell)
        return moved

    def __repr__(self) -> str:
        return f"<Tick: {len(np.unique(self._slots))} moved, {len(self.arrived)} arrived>"
