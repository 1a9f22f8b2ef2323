"""`Pathfinder(algorithm=...)`: building what the chosen algorithm needs, or saying why it cannot serve."""

from typing import Any

import numpy as np

from ..indexes.base import Index
from ..indexes.regions import Regions
from ..indexes.thorough import ThoroughHubs
from ..model import InvalidValueError, checking
from ..model.errors import unknown_name
from .preparing import Build
from .runtime.engine import Engine
from .runtime.session import Session
from .strategies import ALGORITHMS, ROUTES, Scope, scope_of

_OPTIONS: dict[type[Index], dict[str, Any]] = {ThoroughHubs: {"memory": 512e6}}


def check_algorithm(algorithm: Any) -> str | None:
    if algorithm is not None and checking.name(algorithm, "algorithm") not in ALGORITHMS:
        raise unknown_name(
            "algorithm",
            algorithm,
            list(ALGORITHMS),
            f"Choose one of {', '.join(ALGORITHMS)}, or leave it out for the fastest.",
        )
    return None if algorithm is None else str(algorithm)


def equip(engine: Engine) -> None:
    """See to it that the engine's algorithm can serve the world as it is now, or raise."""
    while True:
        version = engine.latest_version()
        if not (objection := _build_an_index(engine)):
            return
        if version == engine.latest_version():  # or else an edit may have spoilt the work
            raise InvalidValueError(
                f"The algorithm {engine.algorithm!r} cannot serve this map and mover: {objection}. "
                "Choose another, or leave it out for the fastest."
            )


def _build_an_index(engine: Engine) -> str:
    """Return why none can be had, or ""."""
    scope = engine.answer(lambda session: scope_of(session, session.asks.travelling))
    if scope is Scope.LABELS and engine.algorithm != "astar":
        return "only 'astar' plans teleports"
    named = [each for each in ROUTES if each.name == engine.algorithm]
    serving = [each for each in named if each.serves(scope)]
    # The table has the fastest first, which is the slowest to build.
    kinds = [kind for kind in dict.fromkeys(each.index for each in reversed(serving or named)) if kind]
    if serving and any(not engine.answer(_objection, kind) for kind in kinds):
        return ""
    objection = ""
    for kind in kinds:
        if serving and kind.suits(engine.graph):
            if kind.needs_preparing:
                engine.answer(lambda session: engine.shelf.renew(Regions, session))
            build = Build(kind, **_OPTIONS.get(kind, {}))
            while engine.answer(build.go_on) is not None:
                pass
        if not (objection := engine.answer(_objection, kind)):
            break
    return objection


def _objection(session: Session, kind: type[Index]) -> str:
    if index := session.engine.shelf.built.get(kind):
        return index.hindrance()
    return kind.objection(session.graph) or "its index would be too large, or too slow to build"


def index_bytes(engine: Engine) -> int:
    """Return the memory of the arrays in the indexes that routes use, leaving out those of the graph."""
    kinds = {each.index for each in ROUTES}
    pending: list[Any] = [index for kind, index in engine.shelf.built.items() if kind in kinds]
    seen, total = {id(engine.graph), id(engine.graph.grid)}, 0
    while pending:
        if id(part := pending.pop()) not in seen:
            seen.add(id(part))
            total += part.nbytes if isinstance(part, np.ndarray) else 0
            pending += part if isinstance(part, list | tuple) else getattr(part, "__dict__", {}).values()
    return total
