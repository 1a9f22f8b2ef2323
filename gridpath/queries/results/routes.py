"""`Routes`: those of a batch."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

from ...kernels.output.records import (
    RECORD,
)
from ...model import World
from ...model.cells import Indices
from .drawable import Drawable
from .items import item_number, sliced
from .route import Route
from .setting import Setting

_SIZE = RECORD.itemsize


class Routes(Sequence[Route | None], Drawable):
    """The routes of a batch, in the order asked. Where there is no route, the item is None."""

    def __init__(self, setting: Setting, pieces: dict[int, bytes], spans: Indices, costs: NDArray[np.float64]):
        self._setting, self._pieces, self._costs = setting, pieces, costs
        self._spans = spans  # for each route: which piece holds it, its first record there, and how many it has

    def __len__(self) -> int:
        return len(self._spans)

    @overload
    def __getitem__(self, position: int) -> Route | None: ...
    @overload
    def __getitem__(self, position: slice) -> list[Route | None]: ...
    def __getitem__(self, position: int | slice) -> Route | list[Route | None] | None:
        if isinstance(position, slice):
            return [self[number] for number in sliced(range(len(self)), position)]
        piece, first, count = self._spans[item_number(position, len(self))].tolist()
        return Route(self._pieces[piece][first * _SIZE : (first + count) * _SIZE], self._setting) if count else None

    def __repr__(self) -> str:
        return f"<Routes: {np.count_nonzero(self._spans[:, 2])} of {len(self)} found>"

    @property
    def world(self) -> World | None:
        """As `Route.world`."""
        return self._setting.world

    @property
    def costs(self) -> NDArray[np.float64]:
        """The cost of each route; `inf` where there is none."""
        return self._costs
