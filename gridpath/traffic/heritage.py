"""What a finder's past has left in it that chooses among equally good routes, for a pickle to carry.

A finder's own pickle works all that out again from the world as it is. Its costs are then the same, but not its ties.
"""

import io
import pickle
from typing import Any, NamedTuple

import numpy as np

from ..compiler.bundle import Bundle
from ..graph.graph import BOUNDS, Graph
from ..queries.runtime.engine import Engine


class Heritage(NamedTuple):
    bounds: list[float]
    indexes: bytes | None  # those that were prepared

    @classmethod
    def of(cls, engine: Engine) -> "Heritage":
        """The engine has caught up, and is held still."""
        bounds, file = [getattr(engine.graph.grid, name) for name in BOUNDS], io.BytesIO()
        if not may_lend_indexes(engine):
            return cls(bounds, None)
        _Packer(file, engine.graph).dump(_prepared_indexes(engine, pickle_themselves=False))
        return cls(bounds, file.getvalue())

    def bestow(self, engine: Engine) -> None:
        for name, bound in zip(BOUNDS, self.bounds, strict=True):
            setattr(engine.graph.grid, name, bound)
        if self.indexes is not None:
            carried = _Unpacker(io.BytesIO(self.indexes), engine.graph).load()
            put_prepared_indexes(engine, carried | _prepared_indexes(engine, pickle_themselves=True))


def may_lend_indexes(engine: Engine) -> bool:
    """Two graphs of one world may number their edges differently."""
    return not engine.graph.grid.has_edges


def prepared_indexes(engine: Engine) -> dict[Any, Any]:
    return {kind: index for kind, index in engine.shelf.built.items() if kind.needs_preparing}


def _prepared_indexes(engine: Engine, pickle_themselves: bool) -> dict[Any, Any]:
    """Those that do are in the finder's own pickle."""
    indexes = prepared_indexes(engine).items()
    return {kind: index for kind, index in indexes if hasattr(kind, "__setstate__") == pickle_themselves}


def put_prepared_indexes(engine: Engine, indexes: dict[Any, Any]) -> None:
    """Put some in place of those that an engine has."""
    engine.shelf.built = {kind: index for kind, index in engine.shelf.built.items() if not kind.needs_preparing}
    for kind, index in indexes.items():
        engine.shelf.put(kind, index)


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, graph: Graph) -> None:
        super().__init__(file)
        self._graph = graph

    def persistent_id(self, thing: Any) -> str | None:
        return "graph" if thing is self._graph else "grid" if thing is self._graph.grid else None

    def reducer_override(self, thing: Any) -> Any:
        if not isinstance(thing, Bundle):
            return NotImplemented
        fields = {name: getattr(thing, name) for name in type(thing).__annotations__}
        were_set = {name: each for name, each in fields.items() if name in vars(thing) or np.isscalar(each)}
        return _bundle_of, (type(thing), were_set)


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, graph: Graph) -> None:
        super().__init__(file)
        self._graph = graph

    def persistent_load(self, name: Any) -> Any:
        return self._graph if name == "graph" else self._graph.grid


def _bundle_of(kind: type[Bundle], fields: dict[str, Any]) -> Bundle:
    return kind(**fields)
