"""`World.sight`."""

from typing import Any

from ..kernels.entry.ranges import has_sight
from ..model import Mover, World
from .places import cell_at, read_place
from .runtime.engine import Engine
from .runtime.session import Session


def sight(world: World, a: Any, b: Any) -> bool:
    if world._onlooker is None:  # sight is the same for every mover, so any one's graph will do
        world._onlooker = Engine(world, Mover(), world._ground, for_sight=True)
    return bool(world._onlooker.answer(_sees, a, b))


def _sees(session: Session, *places: Any) -> bool:
    a, b = (cell_at(session, read_place(session, place, "The cell")) for place in places)
    return bool(has_sight(session.grid, session.work, a, b))
