"""A world's terrain as it is stored: flat planes, thin walls, doors and links, all by flat index."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import Indices, Shape
from .planes import DTYPES, Selection
from .store import Parts, Store
from .terrain import DANGER, PlaneKey

WALLS = "walls"  # {(low index, high index): WALL or WINDOW}
WALL, WINDOW = 1, 2
DOORS = "doors"  # {(low index, high index): closed}
LINKS = "links"  # {(from index, to index): cost}
_CELLS_PER_EDGE = 256  # a finder builds about this many cells in the time that it takes to patch one edge


class Ground(Store):
    """Planes by `PlaneKey`, and the three tables.

    The log holds indices of cells, `(DANGER, indices)` or `(table, pair)`.
    """

    __slots__ = ("cells", "shape")

    def __init__(self, shape: Shape, parts: Parts) -> None:
        self.shape = shape
        self.cells = math.prod(shape)
        super().__init__({WALLS: {}, DOORS: {}, LINKS: {}, **parts}, self.cells)

    def planes(self, kind: str) -> dict[str, NDArray[Any]]:
        """Return the planes of one kind that exist, by name."""
        return {key[1]: part for key, part in list(self.parts.items()) if type(key) is tuple and key[0] == kind}

    def edit(self, indices: Selection, values: Mapping[PlaneKey, Any]) -> int | Indices | None:
        """Write checked values into planes, and return the cells that now differ, if any."""
        fresh: dict[PlaneKey, NDArray[Any]] = {
            key: np.zeros(self.cells, DTYPES[key[0]])
            for key, value in values.items()
            if key not in self.parts and np.any(value)
        }
        planes = {key: plane for key in values if (plane := self.parts.get(key, fresh.get(key))) is not None}
        differs: Any = False
        for key, plane in planes.items():
            differs = differs | (plane[indices] != values[key])
        changed: int | Indices
        if isinstance(indices, int):
            if not differs:
                return None
            changed = indices
        else:
            positions = np.flatnonzero(differs)
            if not positions.size:
                return None
            changed = positions if isinstance(indices, slice) else indices[positions]
            values = {key: value[positions] if np.ndim(value) else value for key, value in values.items()}
        for key in planes:
            if key in fresh:
                self.replace(key, fresh[key])
            self.write(key, changed, values[key])
        self.log(
            (DANGER, changed) if len(planes) == 1 and DANGER in planes else changed,
            np.size(changed) if type(changed) is not int else 1,
        )
        return changed

    def set_edge(self, table: str, pair: tuple[int, int], value: float | None) -> None:
        """Set or, with None, remove an entry of one of the tables."""
        if self.parts[table].get(pair) != value:
            self.write(table, pair, value)
            self.log((table, pair))

    def set_edges(self, table: str, pairs: Indices, value: float | None) -> None:
        """Do `set_edge` for each row of an n × 2 array. Past a few, followers are quicker to start afresh."""
        entries = self.parts[table]
        changed = [pair for pair in zip(*pairs.T.tolist(), strict=True) if entries.get(pair) != value]
        if len(changed) <= max(64, (self.cells + 16 * len(entries)) // _CELLS_PER_EDGE):
            for pair in changed:
                self.set_edge(table, pair, value)
        else:
            self.write_many(table, changed, value)
            self.outrun_followers()

    def admitted(self, indices: Any) -> Any:
        """Return whether some layer admits each cell."""
        admitted: Any = False
        for layer in self.planes("layer").values():
            costs = layer[indices]
            admitted = admitted | ((costs > 0) & (costs < math.inf))
            if admitted is np.True_:
                break
        return admitted

    def block(self, anchor: int, side: int) -> Indices | None:
        """Return the indices of a square block, or None if it leaves the map."""
        rows, cols = self.shape[-2:]
        if anchor % cols + side > cols or anchor // cols % rows + side > rows:
            return None
        return (anchor + np.arange(side)[:, None] * cols + np.arange(side)).reshape(-1)

    def has_wall_within(self, block: Indices) -> bool:
        """Return whether a thin wall lies between two cells of a block."""
        walls, cols = self.parts[WALLS], self.shape[-1]
        if not walls:
            return False
        inside = set(block.tolist())
        return any((a, a + gap) in walls for a in inside for gap in (1, cols - 1, cols, cols + 1) if a + gap in inside)
