"""Answering `Route.waypoints`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels.ask import NOBODY, Batch
from ..kernels.entry.creatures import identify_movers
from ..kernels.entry.waypoints import Stretches, pick_waypoints
from ..kernels.rules.hops import MIDWAY
from ..model import InvalidValueError, checking
from ..model.rules import SPECIAL_MODES
from .places import only
from .results.route import Route, indices_in
from .runtime.session import Int32s, Session
from .runtime.snapshots import WorldSnapshot

_OFF_THE_GROUND = {*SPECIAL_MODES, "leap", "leap_up"}


def waypoint_mask(route: Route, radius: Any) -> NDArray[np.bool_]:
    """Return which of a route's cells are waypoints."""
    radius, setting, cells = checking.amount(radius, "radius"), route._setting, route.cells
    if setting.world is None:
        raise InvalidValueError("This route was pickled, which left its world behind. Ask for its waypoints first.")
    stays = np.array([mode in _OFF_THE_GROUND for mode in route.modes], bool)
    stays |= np.diff(cells[:, :-2], axis=0).any(axis=1)
    stays |= route._records["note"][1:] & MIDWAY != 0
    is_kept = np.ones(len(route), np.uint8)
    is_kept[1:-1] = stays[:-1] | stays[1:]
    radius = min(radius, float(max(setting.shape)))
    WorldSnapshot.of(setting).answer(_straighten, indices_in([route]), is_kept, radius)
    return is_kept.view(np.bool_)


def _straighten(session: Session, cells: Int32s, is_kept: NDArray[np.uint8], radius: float) -> None:
    ask, mover = session.asks.walking, only(NOBODY)
    if session.crowd is not None:
        identify_movers(ask, Batch(starts=cells[:1]), mover)
    with session.staked([session.stake_of(slot, -1) for slot in mover.tolist() if slot >= 0]):
        session.run(pick_waypoints, ask, Stretches(cells=cells, is_kept=is_kept, radius=radius))
