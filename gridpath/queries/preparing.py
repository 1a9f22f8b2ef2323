"""`prepare`: building the indexes that take more than a moment."""

import copy
from collections.abc import Callable, Generator
from typing import Any

from ..indexes.base import Index
from ..indexes.hubs import Hubs
from ..indexes.jumps import Jumps
from ..indexes.landmarks import Landmarks
from ..indexes.regions import Regions
from ..indexes.thorough import ThoroughHubs
from ..indexes.units import WholePrices
from ..model.errors import InvalidTypeError, brief
from .runtime.engine import Engine
from .runtime.session import Session

Progress = Callable[[float], object]
_MOST_CELLS_FOR_A_RESERVE = 1 << 18


def check_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise InvalidTypeError(f"progress must be a function, not {brief(progress)}.")
    return progress or (lambda _: None)


class Build:
    """An index in the making. It is its own site, which is whichever session the present slice runs in."""

    def __init__(self, kind: type[Index], **options: Any) -> None:
        self._kind, self._options = kind, options
        self._slices: Generator[float, None, Index | None] | None = None
        self.is_built = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def go_on(self, session: Session) -> float | None:
        """Return the fraction done after one more slice, or None at the end, or if an edit has spoilt the work."""
        self._session, graph, shelf = session, session.graph, session.engine.shelf
        if self._slices is None and self._kind.suits(graph):
            self._slices, self._terrain = self._kind.build(self, **self._options), (graph, graph.revision)
        if self._slices is None:
            return None
        is_edited = self._terrain != (graph, graph.revision)
        if is_edited and not self._kind.is_lasting:
            return None
        try:
            return next(self._slices)
        except StopIteration as finished:
            if is_edited and finished.value is not None:
                self.is_built = shelf.adopt(session, finished.value)
            else:
                shelf.put(self._kind, finished.value)
                self.is_built = finished.value is not None
            return None


def _build_the_quick(session: Session) -> None:
    for kind in (Regions, WholePrices, Jumps):
        session.engine.shelf.renew(kind, session)


def _wants_landmarks(session: Session) -> bool:
    """Jump search goes before them, so where it serves they are only a reserve, which a large map makes too dear."""
    return session.index(Jumps) is None or session.grid.cells <= _MOST_CELLS_FOR_A_RESERVE


def prepare(engine: Engine, progress: Progress, thorough: bool, memory: float) -> None:
    """Build the best index that can be. No session is open while `progress` runs, so it may use the finder."""
    engine.answer(_build_the_quick)
    builds, done = [Build(ThoroughHubs, memory=memory)] * thorough + [Build(Hubs)], 0.0
    if engine.answer(_wants_landmarks):
        builds.append(Build(Landmarks))
    for build in builds:
        while (fraction := engine.answer(build.go_on)) is not None:
            progress(done := max(done, 0.99 * fraction))
        if build.is_built:
            break
    progress(1.0)


def preparation_of(engine: Engine) -> tuple[bool, list[Index]]:
    """Return what a pickle keeps: whether there is an index that is quick to build again, and those that are not."""
    built = list(engine.shelf.built)
    pickled = [index for index in engine.shelf.lasting if index.is_pickled]
    return any(kind.needs_preparing and not kind.is_pickled for kind in built), pickled


def restore(engine: Engine, was_prepared: bool, lasting: list[Index]) -> None:
    if was_prepared:
        prepare(engine, check_progress(None), thorough=False, memory=0.0)
    for index in lasting:
        engine.answer(_build_the_quick)
        engine.answer(_adopt, copy.copy(index))  # a shallow copy of a finder must not share what follows edits


def _adopt(session: Session, index: Index) -> None:
    session.engine.shelf.adopt(session, index)
