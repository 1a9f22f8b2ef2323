"""Read-only views of a world's planes and tables, in the cells and shapes that users know."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import Cell, cell_of, index_of
from .errors import UnknownNameError, brief
from .ground import LINKS, Ground
from .planes import DTYPES
from .terrain import PlaneKey


def plane_view(ground: Ground, key: PlaneKey) -> NDArray[Any]:
    """Return a plane as a read-only, map-shaped array; zeros if the world has none."""
    plane = ground.parts.get(key)
    if plane is None:
        return np.broadcast_to(np.zeros((), DTYPES[key[0]]), ground.shape)
    return np.asarray(memoryview(plane).toreadonly()).reshape(ground.shape)


class Planes(Mapping[str, NDArray[Any]]):
    """The planes of one kind. It lists those that exist, and gives zeros for any other name that the rules know."""

    def __init__(self, ground: Ground, kind: str, check_name: Callable[[Any], str]) -> None:
        self._ground, self._kind, self._check_name = ground, kind, check_name

    def __getitem__(self, name: str) -> NDArray[Any]:
        return plane_view(self._ground, (self._kind, self._check_name(name)))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and (self._kind, name) in self._ground.parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._ground.planes(self._kind))

    def __len__(self) -> int:
        return len(self._ground.planes(self._kind))

    def __repr__(self) -> str:
        return f"<{self._kind}s: {', '.join(self)}>"


class Edges(Mapping[tuple[Cell, Cell], Any]):
    """One of the tables, keyed by pairs of cells. Walls and doors are listed lower cell first, and found either way."""

    def __init__(self, ground: Ground, table: str, only: Any = None) -> None:
        self._entries, self._shape, self._name = ground.parts[table], ground.shape, table
        if only is not None:
            self._entries = {pair: value for pair, value in list(self._entries.items()) if value == only}

    def __getitem__(self, pair: tuple[Cell, Cell]) -> Any:
        try:
            a, b = pair
            indices = [index_of(a, self._shape), index_of(b, self._shape)]
            return self._entries[tuple(indices if self._name == LINKS else sorted(indices))]
        except (KeyError, TypeError, ValueError):
            raise UnknownNameError(f"The world's {self._name} have no entry for {brief(pair)}.") from None

    def __iter__(self) -> Iterator[tuple[Cell, Cell]]:
        return ((cell_of(a, self._shape), cell_of(b, self._shape)) for a, b in list(self._entries))

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self))
