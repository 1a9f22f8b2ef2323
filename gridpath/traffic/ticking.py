"""One tick, from first to last. The caller holds a session of each finder, and the world's lock."""

import math

import numpy as np

from ..kernels.search.heap import new_heap
from ..model import World
from ..model.creatures import ANCHOR, SPAN
from ..queries import Pathfinder
from ..queries.runtime.session import Session
from .companies import line_up
from .dispatching import Dispatcher
from .errands import Understudy
from .kernels.looking import HEAP_SIZE
from .kernels.occupancy import cover_all
from .kernels.paths import recycle_nodes
from .kernels.reviewing import review
from .kernels.state import ARRIVED, NONE, Footprints, Street, Turns
from .kernels.walking import walk
from .ledger import Ledger, lay_over
from .tick import Tick

_SPARE_NODES, _WIDE_RING = 1 << 10, 1 << 22


class Ticker:
    """The working memory of ticks. None of it outlasts one, so a new one is as good."""

    def __init__(self, world: World) -> None:
        self._world, cells = world, world._ground.cells
        self._street = Street(cover=np.zeros(cells, np.int64), lane=np.zeros(cells, np.int64), heap=new_heap(HEAP_SIZE))
        self._reserve_footprints(1 << 10)
        self._street.cover[world._roster.parts[ANCHOR]] = 0  # so that the first tick need not wait for these pages

    def tick(
        self,
        ledger: Ledger,
        sessions: dict[Pathfinder, Session],
        understudies: dict[Pathfinder, Understudy],
        moves: float,
        effort: float,
    ) -> Tick:
        street, orders, roster = self._street, ledger.orders, self._world._roster
        street.footprints.count, arrived = 0, []
        if ledger.terms:
            self._recycle(ledger, effort)
            self._set_the_scene(ledger, sessions)
            had_arrived = orders.status == ARRIVED
            cover_all(street, 1)
            review(street)
            Dispatcher(ledger, street, sessions).dispatch(effort, understudies)
            self._walk(ledger, sessions, moves)
            ledger.clock, ledger.next_rank = ledger.clock + 1, street.next_rank
            queue = np.asarray(street.queue)
            arrived = queue[(orders.status[queue] == ARRIVED) & ~had_arrived[queue]].tolist()
        count = street.footprints.count
        slots, cells = np.array(street.footprints.slot[:count]), np.array(street.footprints.cell[:count])
        tick = Tick(self._world.shape, ledger.who, slots, cells, arrived)
        if count:
            movers = np.flatnonzero(orders.anchor != roster.parts[ANCHOR])
            anchors = np.asarray(orders.anchor)[movers]
            try:
                self._world._edit(roster.move_slots, movers, anchors, False)
                ledger.commit()
            except BaseException:
                if len(movers) and roster.parts[ANCHOR][movers[0]] == anchors[0]:  # interrupted when it was done
                    ledger.commit()
                raise
        return tick

    def _recycle(self, ledger: Ledger, effort: float) -> None:
        """Widening the ring would make a tick late, so where that matters it is made wide while it is still empty."""
        if effort < math.inf:
            likely = min(int(np.count_nonzero(ledger.orders.company != NONE)) * sum(self._world.shape), _WIDE_RING)
            if likely > len(ledger.nodes.stance):
                ledger.widen(likely)
        recycle_nodes(ledger.orders, ledger.nodes)

    def _set_the_scene(self, ledger: Ledger, sessions: dict[Pathfinder, Session]) -> None:
        street, orders, roster = self._street, ledger.orders, self._world._roster
        orders.anchor[:], orders.span[:] = roster.parts[ANCHOR], roster.parts[SPAN]
        if len(street.active) != len(orders.span):
            street.turns = lay_over(Turns, np.zeros((len(Turns.__annotations__), len(orders.span)), np.int64))
            street.active, street.chain = np.empty((2, len(orders.span)), np.int64)
        version = terrain_version(self._world, ledger)
        ledger.edition, ledger.terrain_version = ledger.edition + (version != ledger.terrain_version), version
        slots = np.flatnonzero(orders.company != NONE)
        street.queue = slots[np.argsort(orders.rank[slots])]
        street.orders, street.nodes, street.companies = orders, ledger.nodes, line_up(ledger.terms, sessions)
        street.clock, street.edition, street.next_rank = ledger.clock, ledger.edition, ledger.next_rank

    def _walk(self, ledger: Ledger, sessions: dict[Pathfinder, Session], moves: float) -> None:
        """Kernels cannot allocate, so a walk that runs out of room is undone and made again."""
        street, room = self._street, _SPARE_NODES + 2 * len(self._street.queue)
        while True:
            ledger.make_room(room)
            street.nodes, street.footprints.count, street.next_rank = ledger.nodes, 0, ledger.next_rank
            table, nodes = ledger.table.copy(), ledger.nodes.count
            for session in sessions.values():
                session.work.meter.fault = 0
            walk(street, moves)
            cover_all(street, -1)
            faulty = [session for session in sessions.values() if session.work.meter.fault]
            lacks_footprints = street.footprints.count > len(street.footprints.cell)
            if not (faulty or lacks_footprints or ledger.nodes.count > ledger.nodes.limit):
                return
            for session in faulty:
                session.space.grow(session.check(session.work.meter.fault))
            if lacks_footprints:
                self._reserve_footprints(2 * street.footprints.count)
            room = max(room, 2 * (ledger.nodes.count - nodes))
            ledger.table[:], ledger.nodes.count = table, nodes
            cover_all(street, 1)

    def _reserve_footprints(self, count: int) -> None:
        self._street.footprints = Footprints(slot=np.empty(count, np.int32), cell=np.empty(count, np.int32))


def terrain_version(world: World, ledger: Ledger) -> int:
    """Return a number that changes with every edit of terrain or danger."""
    return world._ground.version + sum(terms.finder._engine.own_danger.version for terms in ledger.terms)
