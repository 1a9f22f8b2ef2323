"""Setting up the search for a breach, for one question."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...kernels.grid import INF, OPAQUE
from ...kernels.search.heap import new_heap
from ...kernels.status import FULL_QUEUE, PAUSED
from ...kernels.work import Meter
from ...model.creatures import ANCHOR, SPAN, WHO
from ...model.ground import WALLS
from ..goals import ON_THE_SPOT, Goals, Range
from ..places import only
from ..runtime.session import Session
from .breach import Breach, find_breach
from .things import CHECK, DOOR, NO_THING, WALL, Ids, Mask
from .tolls import AIR, CORNER, DOWNWARD, LEVEL, LIGHT, NO_CHECK, NO_DOOR, NOWHERE, OPENED, UPWARD, WAYS, Tolls
from .trials import Trials

_MOST_OF_A_KIND = 4095  # in a toll, more than this would count as one of the next kind


class Leg(NamedTuple):
    ends: Mask  # the positions at which it may end, sight aside
    must_stop: bool
    watched: int
    is_adjacent: bool  # so the line of sight shares no thing with the way there


class Proposal(NamedTuple):
    things: list[int]
    length: float  # no route that needs as little removed costs less


class Siege:
    def __init__(self, trials: Trials, places: list[int], mover: int) -> None:
        self._trials, self._things = trials, trials.things
        things, roster, prices = self._things, trials.things.world._roster.parts, trials.things.prices.prices
        self.cells = [place if place >= 0 else int(roster[ANCHOR][~place]) for place in places]
        size, grid = things.mover.size, things.graph.grid
        side = size - 1 if size > 1 and prices.tag_factor[::2].any() else size
        drops = grid.levels > 1 and (things.mover.max_drop or prices.leaping_up)
        # The model has no teleports, drops or upward leaps, and no leaps or hatches for a wider body.
        self.gives_bounds = not (
            (things.mover.teleport and things.mover.teleport.uses)
            or drops
            or (size > 1 and things.longest_leap)
            or (side > 1 and grid.has_floors)
        )
        row, col = divmod(self.cells[0] % (grid.rows * grid.cols), grid.cols)
        self.gives_bounds &= row + side <= grid.rows and col + side <= grid.cols  # a start may be anywhere
        self._gives_lengths = size == 1 and len(places) == 2
        reaches = [*[ON_THE_SPOT] * (len(places) - 2), trials.question.reach]
        self.legs = [self._leg(*each) for each in zip(places[1:], reaches, strict=True)]
        self.legs[-1] = self.legs[-1]._replace(must_stop=True)
        counts = np.bincount(things.kinds, minlength=NO_THING)[: NO_THING - 1].clip(0, _MOST_OF_A_KIND)
        self._toll = np.append(np.append(np.cumprod([1.0, *counts + 1]), INF)[things.kinds], INF)
        self._breach = breach = Breach(tolls=self._tolls(side, mover), start=self.cells[0], meter=Meter())
        breach.widest_foe = int(roster[SPAN].max(initial=1))
        breach.longest_leap, breach.near_air = things.longest_leap * (size == 1), things.near_air.view(np.uint8)
        self._describe_cells()
        self._room = 1 << 16

    def _leg(self, place: int, reach: Range) -> Leg:
        things, ends = self._things, np.zeros(self._things.cells, np.bool_)
        if place >= 0 and reach.within is None:
            ends[place] = True
            return Leg(ends, False, NOWHERE, False)
        is_small, roster = things.mover.size == 1, things.world._roster.parts
        is_small = is_small and (place >= 0 or roster[WHO][~place][2] == 1)
        blind = reach._replace(sight=False, least=reach.least * is_small)

        def positions(session: Session) -> Ids:
            return np.array(Goals.of(session, only(place), blind).positions(session)[0])

        ends[self._trials.engine(things.without(things.up_to(WALL))).answer(positions)] = True
        ends[self.cells[0]] |= not is_small or not things.prices.prices.ordinary  # it need be no place to be
        watched = NOWHERE if not reach.sight else place if place >= 0 else int(roster[ANCHOR][~place])
        return Leg(ends, True, watched, is_small and (reach.within or 1) == 1 and not reach.least)

    def _tolls(self, side: int, own: int) -> Tolls:
        things, mover, roster = self._things, self._things.mover, self._things.world._roster
        foe, bystander = np.zeros((2, things.cells), np.int32)
        numbers = {slot: number for number, slot in enumerate(things.slots, things.first_creature)}
        for slot, (name, team, _) in roster.parts[WHO].items():
            if slot != own and name not in mover.shares:
                is_passed = mover.tumble or (team is not None and team == mover.team)
                (bystander if is_passed else foe)[roster._body(slot)] = numbers.get(slot, len(things.kinds))
        has_barrier = np.zeros(things.cells, np.uint8)
        has_barrier[things.pairs] = 1
        passes_doors = things.prices.prices.passes_doors
        return Tolls(
            barriers=things.pairs[:, 0] * things.cells + things.pairs[:, 1],
            stops_feet=np.array([table == WALLS or not passes_doors for _, table in things.barriers], np.uint8),
            has_barrier=has_barrier,
            foe=foe,
            bystander=bystander,
            side=side,
            needs_every_order=things.world.rules.corners in ("strict", "solid"),
            bill=np.empty(4096 + 256 * side * side, np.int32),
        )

    def _describe_cells(self) -> None:
        """Let the engine price the map in each of the ways, to see what each makes a cell good for."""
        things, prices, rules = self._things, self._things.prices.prices, self._things.world.rules
        doors, checks = (np.flatnonzero(things.kinds[: things.first_barrier] == kind) for kind in (DOOR, CHECK))
        both = np.append(doors, checks) if len(doors) and len(checks) else doors[:0]
        grids = {0: things.graph.grid}
        for way, removed in ((NO_DOOR, doors), (NO_CHECK, checks), (NO_DOOR | NO_CHECK, both)):
            if len(removed):
                grids[way] = things.graph_of(things.without(removed)).grid
        grids[OPENED] = things.opened
        serves, least = np.zeros(things.cells, np.int32), np.full(things.cells, INF)
        for way, grid in grids.items():
            cells = slice(1 if way == OPENED else None)
            planes = np.asarray(grid.price).reshape(-1, grid.cells)[:, cells]
            level, up, down = (planes[kind % len(planes)] < INF for kind in (LEVEL, UPWARD, DOWNWARD))
            is_solid, has_door = things.is_solid & (way != OPENED), things.tagged("door") & (way in (0, NO_CHECK))
            purposes = {
                LEVEL: level,
                UPWARD: up | (level & bool(prices.digging)),
                DOWNWARD: down | (level & (rules.descend_cost is not None and bool(prices.flying))),
                AIR: np.asarray(grid.leap_price)[: grid.cells][cells] < INF if len(grid.leap_price) else False,
                CORNER: {"ignore": True, "solid": level | ~(is_solid | has_door)}.get(rules.corners, level),
                LIGHT: np.asarray(grid.flags)[cells] & OPAQUE == 0 if len(grid.flags) else ~is_solid,
            }
            for purpose, mask in purposes.items():
                serves |= np.left_shift(mask, WAYS * purpose + way, dtype=np.int32)
            np.copyto(least, planes[0], where=least == INF)
        breach = self._breach
        breach.tolls.serves, breach.price, breach.open_price = serves, least, float(grids[OPENED].price[0])

    def propose(self, gone: Iterable[int], kept: Iterable[int], is_hopeful: bool) -> Proposal | None:
        """Return what else the first leg that is blocked needs removed, or None if no removal would do."""
        tolls, self._breach.is_hopeful = self._breach.tolls, is_hopeful
        tolls.toll = self._toll.copy()
        tolls.toll[list(gone)], tolls.toll[list(kept)] = 0, INF
        starts = np.array(self.cells[:1])
        for leg in self.legs:
            proposal = self._search(starts, leg)
            if proposal is None or proposal.things:
                break
            starts = np.flatnonzero(leg.ends)
        return proposal

    def _search(self, starts: Ids, leg: Leg) -> Proposal | None:
        breach, grid = self._breach, self._things.graph.grid
        states, side = grid.cells * (1 + grid.has_floors) + 1, breach.tolls.side
        rows, cols = np.divmod(starts % (grid.rows * grid.cols), grid.cols)
        starts = starts[(rows + side <= grid.rows) & (cols + side <= grid.cols)]
        breach.is_end, breach.must_stop = leg.ends.view(np.uint8), leg.must_stop
        breach.watched = leg.watched if leg.is_adjacent or not breach.is_hopeful else NOWHERE
        breach.toll, breach.length, breach.parent = np.full(states, INF), np.zeros(states), np.empty(states, np.int32)
        breach.is_settled, breach.found = np.zeros(states, np.uint8), np.empty(len(breach.tolls.toll), np.int32)
        breach.near, breach.far = (new_heap(self._room + len(starts)) for _ in range(2))
        breach.toll[starts], breach.parent[starts] = 0, starts
        breach.near.size, breach.near.keys[: len(starts)], breach.near.items[: len(starts)] = len(starts), 0, starts
        breach.level, breach.is_full, breach.traced, breach.count = 0, False, NOWHERE, 0
        self._trials.spend()
        while (status := find_breach(grid, breach)) == PAUSED:
            pass
        if status == FULL_QUEUE:
            self._room *= 8
            return self._search(starts, leg)
        things = list(dict.fromkeys(breach.found[: breach.count][::-1].tolist()))
        return Proposal(things, float(breach.length[-1]) * self._gives_lengths) if status else None
