"""Branch and bound over the sets of things."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from ...kernels.geometry.tables import squared_distances
from ...kernels.rules.budget import most_covered_by
from ...model import Mover, World
from ...model.ground import LINKS
from ..results.report import Blocker
from .siege import Siege
from .things import CREATURE, NO_THING, TERRAIN, WALL, Ids, Mask, Things, spread
from .trials import Question, Trials

_MOST_EFFORT, _LEAST_TRIALS = 10_000_000, 12  # in cells, over all trials; a large map gets so many all the same
_WANTS = {"budget": 1, "breath": 2}
_WEIGHTS = [4 << 32 * kind for kind in range(NO_THING)]  # no sum of the lighter comes near one of the heavier

Set = frozenset[int]


def find_blockers(
    world: World, mover: Mover, question: Question, places: list[int], own: int
) -> tuple[tuple[Blocker, ...], bool]:
    """Return the blockers of a question that has no route, and whether they are known to be the fewest.

    `world` is a private copy, `places` run from the start to the goal, and `own` is the mover's slot.
    """
    things = Things(world, mover, [own, *(~place for place in places if place < 0)])
    return _Search(Trials(things, question), places, own).run()


def _ids(things: Set) -> Ids:
    return np.fromiter(things, np.int64, len(things))


def _weigh(wants: list[Blocker]) -> int:
    return sum(_WANTS[each.kind] for each in wants)


class _Search:
    """A *branch* is all the sets that have the things `gone` and none of those `kept`. The least bound goes first."""

    def __init__(self, trials: Trials, places: list[int], own: int) -> None:
        self._trials, self._things, self._places, self._own = trials, trials.things, places, own
        self._best: tuple[float, Set, list[Blocker]] = math.inf, frozenset(), []
        self._tasks: list[tuple[int, int, Callable[[], None]]] = []
        self._newest_first = itertools.count(0, -1)
        self._suffices: dict[tuple[int, Set], bool] = {}
        self._least_wants: dict[int, int] = {}

    def run(self) -> tuple[tuple[Blocker, ...], bool]:
        nothing: Set = frozenset()
        if not self._judge(nothing):
            self._siege = Siege(self._trials, self._places, self._own)
            self._add(_WEIGHTS[CREATURE], self._visit, nothing, nothing, 0)
        most = max(_MOST_EFFORT, _LEAST_TRIALS * self._things.cells) + self._trials.effort
        while self._is_open() and self._trials.effort < most:
            heapq.heappop(self._tasks)[2]()
        if self._is_open():
            self._guess()
        _, gone, wants = self._best
        ordered = sorted(gone, key=lambda thing: (self._things.kinds[thing], thing))
        return (*wants, *map(self._things.describe, ordered)), not self._is_open()

    def _is_open(self) -> bool:
        return bool(self._tasks) and self._tasks[0][0] < self._best[0]

    def _add(self, bound: int, task: Callable[..., None], *arguments: object) -> None:
        call: Callable[[], None] = partial(task, *arguments)
        heapq.heappush(self._tasks, (bound, next(self._newest_first), call))

    def _weight(self, things: Set) -> int:
        return sum(_WEIGHTS[kind] for kind in self._things.kinds[_ids(things)].tolist()) if things else 0

    def _judge(self, gone: Set) -> bool:
        """Return whether removing some things gives a route, and keep them if they are the best so far."""
        if route := self._trials.route(_ids(gone)):
            wants = self._trials.wants(_ids(gone), route)
            weight = self._weight(gone) + _weigh(wants)
            if wants and gone and weight < self._best[0]:
                kind = int(self._things.kinds[_ids(gone)].max())
                if kind not in self._least_wants:
                    self._least_wants[kind] = _weigh(self._trials.least_wants(kind))
                if self._least_wants[kind] == _weigh(wants):  # then no other set of this weight is worth a look
                    weight = self._weight(gone)
            self._best = min(self._best, (weight, gone, wants), key=lambda each: each[0])
        return route is not None

    def _visit(self, gone: Set, kept: Set, bound: int) -> None:
        if not self._siege.gives_bounds:
            self._try(gone, kept, bound)
        elif proposal := self._siege.propose(gone, kept, True):
            budget, whole = self._trials.question.budget, gone.union(proposal.things)
            is_too_far = budget is not None and proposal.length * (1 - 1e-12) > most_covered_by(float(budget))
            bound = max(bound, self._weight(whole) + is_too_far)
            if proposal.things:  # a set either has all of these, or a first one that it lacks
                for number, thing in enumerate(proposal.things):
                    self._add(bound, self._visit, gone.union(proposal.things[:number]), kept | {thing}, bound)
            is_whole = len(self._places) == 2 or not proposal.things
            self._add(bound, self._try if is_whole else self._visit, whole, kept, bound)

    def _try(self, gone: Set, kept: Set, bound: int) -> None:
        if not (gone and self._judge(gone)):
            bound = max(bound, self._weight(gone) + _WEIGHTS[CREATURE])
            self._add(bound, self._find_kind, gone, kept, bound)

    def _is_enough(self, gone: Set, kind: int) -> bool:
        """Return whether there may be a route without some things, and without any of those up to a kind."""
        key = kind, frozenset(thing for thing in gone if self._things.kinds[thing] > kind)
        if key not in self._suffices:
            self._suffices[key] = self._trials.may_have_route(kind, _ids(key[1]))
        return self._suffices[key]

    def _find_kind(self, gone: Set, kept: Set, bound: int) -> None:
        """Find the least kind of which, or of a later one, some more has to go."""
        kinds = np.flatnonzero(np.bincount(self._things.kinds)[:NO_THING]).tolist()
        kind = next((kind for kind in kinds if self._is_enough(gone, kind)), None)
        if kind is not None:
            if self._best[0] == math.inf:
                self._guess()
            bound = max(bound, self._weight(gone) + _WEIGHTS[kind])
            self._add(bound, lambda: self._branch(gone, kept, bound, iter(self._frontier(gone, kind).tolist())))

    def _frontier(self, gone: Set, kind: int) -> Ids:
        """Return the things of a kind or a later one that could be the first of those to make a difference."""
        things, siege, mover = self._things, self._siege, self._things.mover
        is_candidate = (things.kinds >= kind) & (things.kinds < NO_THING)
        if not mover.teleport:
            near = self._trials.reached(kind - 1, _ids(gone), siege.cells[0])
            near = spread(near, things.shape, mover.size - 1)
            near[[end for start, end in things.world._ground.parts[LINKS] if near[start]]] = True
            near = spread(near, things.shape, mover.size + 1 + things.longest_leap).reshape(things.shape)
            if near.ndim == 3:  # for descents and drops
                near[:] = near.any(axis=0)
            near = near.reshape(-1)
            for leg, cell in zip(siege.legs, siege.cells[1:], strict=True):
                within = self._trials.question.reach.within or 1
                near |= spread(np.arange(things.cells) == cell, things.shape, 2 * within + 1) & leg.must_stop
            is_candidate &= things.touching(near)
        is_candidate[_ids(gone)] = False
        ids = np.flatnonzero(is_candidate)
        apart = squared_distances(things.graph.grid, things.cells_of(ids).astype(np.int32), siege.cells[-1])
        return ids[np.lexsort((apart, things.kinds[ids]))]

    def _branch(self, gone: Set, kept: Set, bound: int, frontier: Iterator[int]) -> None:
        """Split off the sets that have the next thing of a frontier."""
        thing = next((thing for thing in frontier if thing not in kept), None)
        if thing is not None:
            bound = max(bound, self._weight(gone | {thing}))
            self._add(bound, self._branch, gone, kept | {thing}, bound, frontier)
            self._add(bound, self._visit, gone | {thing}, kept, bound)

    @cached_property
    def _ample(self) -> Mask | None:
        """By thing, a set that is known to give a route."""
        kinds = self._things.kinds
        if not self._things.needs_air:
            return kinds < NO_THING if self._is_enough(frozenset(), WALL) else None
        sets = kinds < NO_THING, (kinds < NO_THING) & (kinds != TERRAIN)
        return next((each for each in sets if self._trials.route(np.flatnonzero(each))), None)

    def _guess(self) -> None:
        """Find some set from which nothing can be spared, to bound the search and to fall back on."""
        if self._best[0] < math.inf or self._ample is None:
            return
        things, gone = self._things, frozenset[int]()
        while (proposal := self._siege.propose(gone, (), False)) and proposal.things:
            gone = gone.union(proposal.things)
        ids, margin = _ids(gone), 1
        core = np.isin(np.arange(things.cells), [*things.cells_of(ids), *self._siege.cells])
        while not self._trials.route(ids):
            ids = np.flatnonzero(things.touching(spread(core, things.shape, margin)) & self._ample)
            margin *= 4
        ids = ids[np.lexsort((np.isin(ids, _ids(gone)), NO_THING - things.kinds[ids]))]
        self._judge(frozenset(self._needed(ids[:0], ids).tolist()))

    def _needed(self, gone: Ids, doubtful: Ids) -> Ids:
        """Return those of some things that are needed beside `gone`, sparing the earliest if it can."""
        if not len(doubtful) or self._trials.route(gone):
            return doubtful[:0]
        if len(doubtful) == 1:
            return doubtful
        early, late = np.array_split(doubtful, 2)
        early = self._needed(np.append(gone, late), early)
        return np.append(early, self._needed(np.append(gone, early), late))
