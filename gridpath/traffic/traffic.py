"""`Traffic`: the public face of it all."""

import copy
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels.rules.crowd import LIKE_SHARER
from ..kernels.status import WRONG_CREATURE
from ..model import InvalidValueError, World, checking
from ..model.cells import cells_of
from ..model.creatures import ANCHOR, WHO
from ..queries import Field, Pathfinder
from ..queries.goals import ON_THE_SPOT, Range
from ..queries.pathfinder import Places, Within
from ..queries.places import listed, read_places
from ..queries.runtime.session import Session
from .companies import Terms
from .errands import Understudy
from .heritage import Heritage
from .kernels.state import LOST, NO_WAY, NONE
from .ledger import Ledger, Slots
from .preparing import prepare_unless_indexed, workload
from .sessions import holding
from .tick import Tick
from .ticking import Ticker, terrain_version

Names = str | Iterable[str]
_STATUSES = ("moving", "waiting", "arrived", "no way")


class Traffic:
    """Keeps the orders of a world's creatures from tick to tick, and walks them without jams.

    >>> import gridpath as gp
    >>> world = gp.World.from_text("....")
    >>> world.place("ann", (0, 0), team="town")
    >>> world.place("bob", (0, 3), team="town")
    >>> traffic = gp.Traffic(world)
    >>> traffic.send(gp.Pathfinder(world, gp.Mover(1, team="town")), ["ann", "bob"], [(0, 3), (0, 0)])
    >>> traffic.tick(2).moved
    {'ann': [(0, 1), (0, 2)], 'bob': [(0, 2), (0, 1)]}
    >>> traffic.tick().arrived
    ('ann', 'bob')
    """

    def __init__(self, world: World) -> None:
        self._world = checking.instance(world, World, "world")
        self._adopt(Ledger(0))

    def _adopt(self, ledger: Ledger) -> None:
        with self._world._guard.lock:
            ledger.roster_version, ledger.who = self._world._roster.version, dict(self._world._roster.parts[WHO])
        self._ledger = ledger
        self._ticker: Ticker | None = Ticker(self._world)
        self._understudies: dict[Pathfinder, Understudy] = {}

    @property
    def world(self) -> World:
        return self._world

    def send(
        self,
        finder: Pathfinder,
        names: Names,
        to: Places | Field,
        *,
        within_cells: Within = None,
        sight: bool = True,
    ) -> None:
        """Give creatures an order, in place of any that they had. It lasts until they are halted or removed.

        `to` is one cell or name for all, one for each, or a field of this finder's mover to go down. `within_cells` and
        `sight` are as in `Pathfinder`. Bad input raises a `GridpathError` and changes no order.
        """
        if checking.instance(finder, Pathfinder, "finder").world is not self._world:
            raise InvalidValueError("This finder is for another world than the traffic's.")
        terms = Terms(finder, Range.of(within_cells, sight, self._world.rules), to if isinstance(to, Field) else None)
        names, places = _listed_names(names), None if isinstance(to, Field) else listed(to, "to")
        if terms.field is not None:
            _check_field(terms.field, terms)
        with holding(self._world, lambda: [finder]) as sessions:
            ledger, slots = self._ledger, self._slots(names)
            _check_movers(sessions[finder], slots)
            goals = _read_goals(sessions[finder], slots, places)
            with ledger.changing(self._world._roster):
                is_new = ledger.give(terms, slots, goals, self._world._roster)
                if terms.field is None and is_new.any():
                    load = ledger.workloads.get(finder, 0.0) + workload(sessions[finder], slots[is_new], goals[is_new])
                    ledger.workloads = ledger.workloads | {finder: load}
            self._keep_understudies()

    def halt(self, names: Names) -> None:
        """Drop the orders of some creatures. From then on they stand still, and make room for nobody."""
        names = _listed_names(names)
        with self._world._guard.lock, self._ledger.changing(self._world._roster):
            self._ledger.drop(self._slots(names))

    def tick(self, moves: float = 1, *, effort: int | None = None) -> Tick:
        """Give each creature `moves` × its pace, and move them in the world. A tick is whole or not made.

        `effort` caps the states that it may search. Searches go on in later ticks, and their creatures wait.
        """
        moves = checking.amount(moves, "moves")
        most = math.inf if effort is None or effort == math.inf else checking.whole(effort, "effort", 1)
        ledger = self._ledger
        busy = [finder for finder, load in ledger.workloads.items() if load > 1 and most == math.inf]
        for finder in busy:
            prepare_unless_indexed(finder)
        with holding(self._world, lambda: ledger.finders) as sessions:
            with ledger.changing(self._world._roster):
                ledger.workloads = {finder: load for finder, load in ledger.workloads.items() if finder not in busy}
                self._keep_understudies()
                ticker, self._ticker = self._ticker or Ticker(self._world), None  # one that fails is left untidy
                tick = ticker.tick(ledger, sessions, self._understudies, moves, most)
            self._ticker = ticker
        return tick

    def status(self, name: str) -> str | None:
        """Return "moving", "waiting", "arrived" or "no way", as of the last tick, or None for one with no order."""
        with self._world._guard.lock:
            self._ledger.catch_up(self._world._roster)
            orders, slot = self._ledger.orders, self._world._roster.slot_of(name)
            if orders.company[slot] == NONE:
                return None
            return _STATUSES[NO_WAY if orders.goal[slot] == LOST else orders.status[slot]]

    def positions(self, names: Names) -> NDArray[np.float64]:
        """Return an n × ndim array of where to draw some creatures: part of the way into their next cells."""
        names, roster, shape = _listed_names(names), self._world._roster, self._world.shape
        with self._world._guard.lock:
            self._ledger.catch_up(roster)
            orders, slots = self._ledger.orders, self._slots(names)
            anchors = roster.parts[ANCHOR][slots]
            lean = np.where(orders.anchor[slots] == anchors, orders.lean[slots], 0.0)
            here, there = cells_of(anchors, shape), cells_of(orders.facing[slots], shape)
        return here + lean[:, None] * (there - here)

    def _slots(self, names: list[Any]) -> Slots:
        return self._world._roster.slots_of(names)

    def _keep_understudies(self) -> None:
        """They are made with the order, so that no tick has to wait for one."""
        kept = self._understudies
        self._understudies = {each: kept.get(each) or Understudy(each._engine) for each in self._ledger.finders}

    def __repr__(self) -> str:
        with self._world._guard.lock:
            self._ledger.catch_up(self._world._roster)
            return f"<Traffic of {np.count_nonzero(self._ledger.orders.company != NONE)} orders on {self._world!r}>"

    def __getstate__(self) -> tuple[World, Ledger, bool, list[Heritage]]:
        ledger = self._ledger
        with holding(self._world, lambda: ledger.finders):
            ledger.catch_up(self._world._roster)
            has_seen_terrain = ledger.terrain_version == terrain_version(self._world, ledger)
            heritages = [Heritage.of(finder._engine) for finder in ledger.finders]
            return self._world, copy.copy(ledger), has_seen_terrain, heritages

    def __setstate__(self, state: tuple[World, Ledger, bool, list[Heritage]]) -> None:
        self._world, ledger, has_seen_terrain, heritages = state
        ledger.terrain_version = terrain_version(self._world, ledger) if has_seen_terrain else None
        for finder, heritage in zip(ledger.finders, heritages, strict=True):
            heritage.bestow(finder._engine)
        self._adopt(ledger)


def _listed_names(names: Names) -> list[Any]:
    return [names] if isinstance(names, str) else checking.collection(names, "names")


def _check_field(field: Field, terms: Terms) -> None:
    if field.world is not terms.finder.world:
        raise InvalidValueError("This field is of another world than the traffic's.")
    if field._snapshot.engine.mover != terms.finder.mover:
        raise InvalidValueError("This field is for another mover than the finder's. Make it with this finder.")
    if terms.reach != ON_THE_SPOT:
        raise InvalidValueError("A field has its own range. Give within_cells and sight to finder.field instead.")


def _check_movers(session: Session, slots: Slots) -> None:
    if not len(slots):
        return
    assert session.crowd is not None
    ordered = np.sort(slots)
    if (twice := ordered[1:][ordered[1:] == ordered[:-1]]).size:
        raise InvalidValueError(f"{session.crowd.who[twice[0]][0]!r} is named twice in one order.")
    if (unlike := slots[session.crowd.planes.likeness[slots] < LIKE_SHARER]).size:
        session.check(WRONG_CREATURE, ~int(unlike[0]))


def _read_goals(session: Session, slots: Slots, to: Any) -> Slots:
    """Return the place that each creature is sent to; any will do for those that go down a field."""
    if to is None:
        return np.zeros_like(slots)
    goals = read_places(session, to, "goal").astype(np.int64)
    if len(goals) not in (1, len(slots)):
        raise InvalidValueError(
            f"There are {len(slots)} names but {len(goals)} goals. Give one for each, or one for all."
        )
    goals = np.broadcast_to(goals, slots.shape)
    if session.crowd is not None and (vain := slots[goals == ~slots]).size:
        raise InvalidValueError(f"{session.crowd.who[vain[0]][0]!r} cannot be sent to itself.")
    return goals
