"""Single teleports."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernels.entry.given import try_teleports
from ..kernels.grid import TELEPORT_MODE
from ..model import InvalidValueError
from ..model.cells import Cell, cell_of
from .given import falling, given_steps
from .places import cell_at, read_known_start, read_place
from .results.area import Area, Listing, Terms
from .runtime.session import Session
from .runtime.snapshots import WorldSnapshot

_REASONS = (None, "range", "blocked", "sight", "occupied")


@dataclass(frozen=True, slots=True)
class TeleportResult:
    """How a teleport went: the `cell` where it left the mover, the `danger` entered, the `drop`, and why not `ok`."""

    ok: bool
    cell: Cell
    danger: float
    reason: str | None
    drop: float = 0.0

    def __bool__(self) -> bool:
        return self.ok


def teleport(session: Session, start: Any, to: Any) -> TeleportResult:
    origin, target = _read_start(session, start), cell_at(session, read_place(session, to, "The target"))
    ask = session.asks.travelling
    if reason := _REASONS[session.run(try_teleports, ask, session.trip(origin), target)]:
        return TeleportResult(False, cell_of(cell_at(session, origin), session.engine.shape), 0.0, reason)
    steps = [(target, 0.0, TELEPORT_MODE), *falling(session, target, target, unless_held=True)]
    arrival = given_steps(session, ask, origin, steps)
    return TeleportResult(True, arrival[-1], arrival.danger, None, arrival.drop)


def teleport_targets(session: Session, snapshot: WorldSnapshot, start: Any) -> Area:
    origin, ask = _read_start(session, start), session.asks.travelling
    session.run(try_teleports, ask, session.trip(origin), -1)
    cells = np.unique(np.asarray(session.work.found.cell[: session.work.found.count]))
    chunk = Listing(cells, np.full(len(cells), ask.teleports.cost))
    return Area(Terms(snapshot, {}, moves=0), origin, cell_at(session, origin), 0.0, chunk)


def _read_start(session: Session, start: Any) -> int:
    if session.engine.mover.teleport is None:
        raise InvalidValueError("This mover cannot teleport. Give it one with Mover(teleport=gp.Teleport(range)).")
    return read_known_start(session, start)
