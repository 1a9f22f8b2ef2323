"""`World.sight` and `World.visible`."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels.ask import Goal
from ..kernels.entry.views import View, has_sight, mark_view
from ..model import InvalidTypeError, Mover, Rules, World, ranges
from .goals import Range
from .places import cell_at, read_place
from .runtime.engine import Engine
from .runtime.session import Session


def sight(world: World, a: Any, b: Any) -> bool:
    return (world._onlooker or _onlooker(world)).answer(_sees, a, b)


def visible(world: World, place: Any, within_cells: Any) -> NDArray[np.bool_]:
    is_hashable = type(within_cells) in (int, float, ranges.Range)
    goal = (_known_goal if is_hashable else _goal)(within_cells, world._rules)
    return (world._onlooker or _onlooker(world)).answer(_view, place, goal)


def _onlooker(world: World) -> Engine:
    """Sight is the same for every mover, so any one's graph will do."""
    world._onlooker = engine = Engine(world, Mover(), world._ground, for_sight=True)
    return engine


def _goal(within_cells: Any, rules: Rules) -> Goal:
    if within_cells is None:
        raise InvalidTypeError("within_cells must be a number or a Range, not None. For no limit, leave it out.")
    return Range.of(within_cells, True, rules).goal()


_known_goal = functools.lru_cache(maxsize=64)(_goal)


def _sees(session: Session, *places: Any) -> bool:
    a, b = (cell_at(session, read_place(session, place, "The cell")) for place in places)
    return bool(has_sight(session.grid, session.work, a, b))


def _view(session: Session, place: Any, goal: Goal) -> NDArray[np.bool_]:
    origin, grid, view = cell_at(session, read_place(session, place, "The cell")), session.grid, View()
    view.seen = seen = np.zeros(grid.cells, np.uint8)
    if status := mark_view(grid, session.work, goal, view, origin):
        session.check(status)
    return np.ndarray(session.engine.shape, np.bool_, seen)
