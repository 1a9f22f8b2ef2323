"""All that a `Traffic` remembers, and changing it wholly or not at all. The caller holds the world's lock."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..model.creatures import ANCHOR, SPAN, WHO, Roster
from ..queries import Pathfinder
from .companies import Terms
from .errands import Errand
from .kernels.paths import copy_paths
from .kernels.state import ARRIVED, LOST, MOVING, NONE, NOTHING, UNPARKED, Nodes, Orders

Slots = NDArray[np.int64]
_STARTS_AS_NONE = ("company", "head", "gives_way_to")
_FEWEST_NODES = 1 << 12


def lay_over(kind: Any, table: NDArray[np.int64]) -> Any:
    """Return a bundle whose planes are the rows of one table, so that they can be copied at once."""
    rows = zip(kind.__annotations__.items(), table, strict=True)
    return kind(**{name: row.view(get_args(plane)[1]) for (name, plane), row in rows})


def _blank_table(slots: int) -> NDArray[np.int64]:
    column = [NONE * (name in _STARTS_AS_NONE) for name in Orders.__annotations__]
    return np.repeat(np.array(column, np.int64)[:, None], slots, axis=1)


def _new_nodes(at_least: int) -> Nodes:
    ring = 1 << (max(at_least, _FEWEST_NODES) - 1).bit_length()
    return Nodes(stance=np.empty(ring, np.int32), next=np.empty(ring, np.int32), weight=np.empty(ring), limit=ring)


@dataclass
class Ledger:
    """Its lists and dicts are replaced and never changed, so that a shallow copy keeps them as they were."""

    roster_version: int
    terms: list[Terms] = field(default_factory=list)  # by company
    table: NDArray[np.int64] = field(default_factory=lambda: _blank_table(0))
    nodes: Nodes = field(default_factory=lambda: _new_nodes(_FEWEST_NODES))
    who: dict[int, Any] = field(default_factory=dict)  # the roster's entries, by which a slot's new owner is told
    workloads: dict[Pathfinder, float] = field(default_factory=dict)  # see `preparing`
    clock: int = 0
    next_rank: int = 0
    edition: int = 0
    terrain_version: int | None = None
    errand: Errand | None = None
    granted: float = 0  # the effort that the errand has been allowed so far,
    delivered: int = 0  # and how many of its results have been taken

    def __post_init__(self) -> None:
        self.orders: Orders = lay_over(Orders, self.table)
        self._unfinished: tuple[dict[str, Any], NDArray[np.int64], int] | None = None

    @property
    def finders(self) -> list[Pathfinder]:
        return list(dict.fromkeys(terms.finder for terms in self.terms))

    @contextmanager
    def changing(self, roster: Roster) -> Iterator[None]:
        """Catch up with the roster, and undo all that the block does if it raises."""
        self.catch_up(roster)
        self._begin()
        try:
            yield
        except BaseException:
            self._undo()
            raise
        self.commit()

    def _begin(self) -> None:
        self._unfinished = copy.copy(vars(self)), self.table.copy(), self.nodes.count

    def commit(self) -> None:
        self._unfinished = None

    def _undo(self) -> None:
        if unfinished := self._unfinished:
            fields, table, nodes = unfinished
            if self.errand is not None and self.errand is not fields["errand"]:
                self.errand.cancel()
            fields["table"][:], fields["nodes"].count = table, nodes
            vars(self).update(fields)

    def catch_up(self, roster: Roster) -> None:
        """Drop the orders of creatures that have been removed, and the hopes of those that followed them."""
        self._undo()  # only if undoing was itself interrupted
        if self.roster_version == roster.version and self.table.shape[1] == len(roster.parts[SPAN]):
            return
        now, changes = roster.parts[WHO], roster.changes_since(self.roster_version)
        touched = self.who.keys() | now.keys() if changes is None else {each for each in changes if type(each) is int}
        changed = [slot for slot in touched if self.who.get(slot) is not now.get(slot)]
        if changed or self.table.shape[1] != len(roster.parts[SPAN]):
            self._begin()
            self._resize(len(roster.parts[SPAN]))
            gone = np.array([slot for slot in changed if slot < self.table.shape[1]], np.int64)
            self.table[:, gone] = _blank_table(len(gone))
            orders = self.orders
            bereft = np.flatnonzero(np.isin(orders.goal, ~gone))
            self._forget_paths(bereft)
            orders.goal[bereft], orders.has_no_way[bereft] = LOST, 1
            orders.gives_way_to[np.isin(orders.gives_way_to, gone)] = NONE
            self.who = dict(now)
        self.roster_version = roster.version
        self.commit()

    def _resize(self, slots: int) -> None:
        if slots != self.table.shape[1]:
            self.table = np.concatenate([self.table[:, :slots], _blank_table(max(slots - self.table.shape[1], 0))], 1)
            self.orders = lay_over(Orders, self.table)

    def give(self, terms: Terms, slots: Slots, goals: Slots, roster: Roster) -> NDArray[np.bool_]:
        """Give orders, and return which are new. One that a creature has already is left to run."""
        if terms not in self.terms:
            self.terms = [*self.terms, terms]
        orders, company = self.orders, self.terms.index(terms)
        is_new = (orders.company[slots] != company) | (orders.goal[slots] != goals)
        new = slots[is_new]
        was_at_rest = new[(orders.company[new] == NONE) | (orders.status[new] == ARRIVED)]
        orders.saved[was_at_rest] = 0.0
        orders.rank[was_at_rest] = self.next_rank + np.arange(len(was_at_rest))
        self.next_rank += len(was_at_rest)
        self._forget_paths(new)
        unknown = new[orders.company[new] == NONE]
        orders.state[unknown] = roster.parts[ANCHOR][unknown]
        orders.company[new], orders.goal[new] = company, goals[is_new]
        orders.status[slots[is_new | (orders.status[slots] == ARRIVED)]] = MOVING
        self._disband_the_empty()
        return is_new  # type: ignore[no-any-return,unused-ignore]

    def drop(self, slots: Slots) -> None:
        self._forget_paths(slots)
        self.orders.company[slots], self.orders.goal[slots] = NONE, 0
        self._disband_the_empty()

    def _forget_paths(self, slots: Slots) -> None:
        orders = self.orders
        orders.head[slots] = orders.gives_way_to[slots] = NONE
        orders.need[slots], orders.parking[slots] = NOTHING, UNPARKED
        orders.has_arrived[slots] = orders.has_no_way[slots] = orders.lean[slots] = orders.held_up[slots] = 0

    def _disband_the_empty(self) -> None:
        company = self.orders.company
        is_used = np.bincount(company + 1, minlength=len(self.terms) + 1)[1:] > 0
        if not is_used.all():
            company[:] = np.append(np.cumsum(is_used) - 1, NONE)[company]
            self.terms = [terms for terms, keeps in zip(self.terms, is_used, strict=True) if keeps]
            finders = set(self.finders)
            self.workloads = {finder: load for finder, load in self.workloads.items() if finder in finders}

    def make_room(self, more: int) -> None:
        """See that there is room for so many more nodes. Those in use may get new numbers."""
        old = self.nodes
        if old.count + more > old.limit:
            self.widen(len(old.stance) + 2 * more)

    def widen(self, ring: int) -> None:
        old, self.nodes = self.nodes, _new_nodes(ring)
        copy_paths(self.orders, old, self.nodes)

    def __getstate__(self) -> dict[str, Any]:
        table, nodes = self.table.copy(), _new_nodes(len(self.nodes.stance))
        copy_paths(lay_over(Orders, table), self.nodes, nodes)
        planes = {name: np.asarray(getattr(nodes, name))[: nodes.count] for name in ("stance", "next", "weight")}
        state = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return state | {"table": table, "nodes": planes, "who": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        count = len(state["nodes"]["next"])
        nodes = _new_nodes(4 * count).but(count=count)
        for name, plane in state["nodes"].items():
            getattr(nodes, name)[:count] = plane
        vars(self).update(state, table=np.array(state["table"]), nodes=nodes)
        self.__post_init__()
