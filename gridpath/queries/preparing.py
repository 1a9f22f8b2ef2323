"""`prepare`: building the indexes that take more than a moment."""

from collections.abc import Callable, Generator
from typing import Any

from ..indexes.base import Index
from ..indexes.hubs import Hubs
from ..indexes.jumps import Jumps
from ..indexes.landmarks import Landmarks
from ..indexes.regions import Regions
from ..indexes.units import WholePrices
from ..model.errors import InvalidTypeError, brief
from .runtime.engine import Engine
from .runtime.session import Session

Progress = Callable[[float], object]


def check_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise InvalidTypeError(f"progress must be a function, not {brief(progress)}.")
    return progress or (lambda _: None)


class _Build:
    """An index in the making. It is its own site, which is whichever session the present slice runs in."""

    def __init__(self, kind: type[Index]) -> None:
        self._kind = kind
        self._slices: Generator[float, None, Index | None] | None = None
        self.is_built = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def go_on(self, session: Session) -> float | None:
        """Return the fraction done after one more slice, or None at the end, or if the terrain has been edited."""
        self._session, graph = session, session.graph
        if self._slices is None and self._kind.suits(graph):
            self._slices, self._terrain = self._kind.build(self), (graph, graph.revision)
        if self._slices is None or self._terrain != (graph, graph.revision):
            return None
        try:
            return next(self._slices)
        except StopIteration as finished:
            session.engine.shelf.put(self._kind, finished.value)
            self.is_built = finished.value is not None
            return None


def _build_the_quick(session: Session) -> None:
    for kind in (Regions, WholePrices, Jumps):
        session.engine.shelf.renew(kind, session)


def prepare(engine: Engine, progress: Progress) -> None:
    """No session is open while `progress` runs, so it may use the finder."""
    engine.answer(_build_the_quick)
    done = 0.0
    for kind in (Hubs, Landmarks):
        build = _Build(kind)
        while (fraction := engine.answer(build.go_on)) is not None:
            progress(done := max(done, 0.99 * fraction))
        if build.is_built:
            break
    progress(1.0)
