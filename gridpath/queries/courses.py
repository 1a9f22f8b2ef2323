"""What each mover of a pack heads for in `advance`."""

import functools
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernels.ask import Ask, Guide, Seeds
from ..kernels.entry.downhill import has_way_down
from ..kernels.geometry.tables import squared_distances
from ..kernels.rules.budget import most_covered_by
from ..kernels.rules.crowd import ALLIES, FOES
from ..model import InvalidValueError, World
from ..model.cells import Shape
from ..model.layouts import SQUARE
from .approaching import closest_cells
from .goals import Goals, Range, resting_places
from .places import cell_at, only
from .results.field import Field
from .routing import search
from .runtime.asks import BARE_ASK, ONE_MOVE
from .runtime.session import Floats, Int32s, Session
from .spreading import seeds_at, spread_from, touched_states

Aim = tuple[Any, Ask, int]  # what tells it from others, the question, and the trip's goal
ARRIVED, TO_A_FREE_PLACE, TO_ANY_PLACE, THROUGH_CREATURES, TO_THE_CLOSEST = range(5)


@dataclass(frozen=True, eq=False)
class Course:
    rank: int
    is_end: Callable[[int], bool]
    guide: Guide | None = None
    seeds: Seeds | None = None
    headings: Any = ()
    # Where a mover may end up, if it is worth going round what is in the way down.
    endings: Callable[[], Seeds] | None = None
    # What to plan for, in turn, given the seed where the way straight down ends or -1.
    aims: Callable[[Session, Ask, int], Iterator[Aim]] = lambda *_: iter(())


def nearest_first(courses: list[Course], origins: list[int]) -> list[int]:
    nearness = [
        (course.rank, 0.0 if course.guide is None else course.guide.weights.item(origin))
        for course, origin in zip(courses, origins, strict=True)
    ]
    return sorted(range(len(origins)), key=nearness.__getitem__)


def _have_a_way(session: Session, ask: Ask, weights: Floats, origins: Int32s, at_most_closed: bool) -> Any:
    """`at_most_closed` says that a start with no value of its own has no way, unless it is no place to be."""
    grid, has_way = session.grid, weights[origins] < math.inf
    doubtful = ~has_way & ((np.asarray(grid.price)[origins] == math.inf) | (grid.size > 1) | (not at_most_closed))
    for number in np.flatnonzero(doubtful).tolist():
        has_way[number] = has_way_down(grid, session.work, ask.but(guide=Guide(weights=weights)), int(origins[number]))
    return has_way


def _layout_of(world: World) -> tuple[Shape, str, bool]:
    """Return what decides the meaning of a state."""
    return world.shape, world.rules.grid, world.rules.grid == SQUARE and world.rules.diagonals == "alternating"


def courses_down(
    session: Session, ask: Ask, field: Field, origins: Int32s, make_way: Callable[[Any], None]
) -> list[Course]:
    grid, descent = session.grid, field._descent
    if _layout_of(field.world) != _layout_of(session.engine.world):
        raise InvalidValueError(
            "The field was made for a world of another shape, or with another grid or other diagonals."
        )
    weights, values, endings = descent.slopes.weights, descent.slopes.values, np.asarray(descent.seeds.by_cell)
    prices = np.asarray(grid.price)
    if len(weights) != grid.cells * grid.layers:  # it is for a mover of another size
        weights = np.tile(values, grid.layers)

    def is_end(cell: Any) -> Any:
        """A mover with no team blocked its own cell, which then has no value. It stays if no goal is better."""
        is_best = (endings[cell] <= descent.seeds.least) & (prices[cell] < math.inf)
        return ((values[cell] < math.inf) | is_best) & (endings[cell] <= values[cell])

    @functools.cache
    def free() -> Seeds:
        cells = resting_places(session, ask, np.unique(descent.slopes.seeds[is_end(descent.slopes.seeds)]))
        return seeds_at(cells, endings[cells])

    def aims(session: Session, ask: Ask, lowest: int) -> Iterator[Aim]:
        """Those that are as good as the one that the field leads to, and failing that any."""
        every, worst = np.asarray(free().cells), most_covered_by(endings[lowest]) if lowest >= 0 else math.inf
        good = every[endings[every] <= worst]
        for cells in (good, every)[len(good) == len(every) :]:
            if len(cells):
                yield (
                    len(cells),
                    Goals.of(session, cells)._replace(headings=descent.slopes.goals.headings).aimed(ask),
                    0,
                )

    make_way(np.flatnonzero(~is_end(origins)))
    lost = Course(TO_ANY_PLACE, is_end, Guide(weights=weights), descent.seeds, descent.slopes.goals.headings)
    found = Course(TO_A_FREE_PLACE, is_end, lost.guide, lost.seeds, lost.headings, free, aims)
    courses = [found if has_way else lost for has_way in _have_a_way(session, ask, weights, origins, False)]
    for number in np.flatnonzero(is_end(origins) & (values[origins] == math.inf)).tolist():
        courses[number] = Course(ARRIVED, is_end)
    return courses


def courses_to(
    session: Session,
    cleanup: ExitStack,
    ask: Ask,
    goal: int,
    reach: Range,
    budget: float,
    origins: Int32s,
    make_way: Callable[[Any], None],
) -> list[Course]:
    """Give each start the first of the ranks that it has a way along."""
    grid, target, reach = (
        session.grid,
        cell_at(session, goal),
        reach._replace(within=1 if reach.within is None else reach.within),
    )
    goals = Goals.of(session, only(goal), reach)
    in_range = goals.positions(session)[0]
    ends = np.concatenate([in_range, _stranded_in_range(session, goals, origins)])
    is_end = frozenset(ends.tolist()).__contains__
    courses, waiting = [Course(ARRIVED, is_end)] * len(origins), np.flatnonzero(~np.isin(origins, ends))

    def offer(rank: int, ask: Ask, cells: Int32s) -> None:
        nonlocal waiting

        def aims(session: Session, ask: Ask, _: int) -> Iterator[Aim]:
            if rank == TO_A_FREE_PLACE:
                yield rank, reach.aimed(ask), goal
            else:
                yield id(cells), Goals.of(session, cells).aimed(ask), 0

        if len(cells) and len(waiting):
            weights, endings = (cleanup.enter_context(session.engine.pool.plane()) for _ in range(2))
            has_way = _spread_to(session, cleanup, ask, cells, origins[waiting], target, weights)
            endings[cells] = 0.0
            cleanup.callback(endings.__setitem__, cells, math.inf)
            ends = functools.partial(seeds_at, cells) if rank == TO_A_FREE_PLACE or rank >= TO_THE_CLOSEST else None
            course = Course(rank, is_end, Guide(weights=weights), Seeds(by_cell=endings), only(target), ends, aims)
            for number in waiting[has_way].tolist():
                courses[number] = course
            waiting = waiting[~has_way]

    make_way(waiting)
    ask = ask.but(backward=True, moves=ONE_MOVE)
    free = resting_places(session, ask, in_range)
    can_pass = grid.size > 1 or 2 * min(grid.cheapest, grid.link_floor, grid.descend_cost) <= most_covered_by(budget)
    offer(TO_A_FREE_PLACE, ask if can_pass else ask.but(blockers=FOES | ALLIES), free)
    if len(free) < len(in_range) or not can_pass:
        offer(TO_ANY_PLACE, ask, in_range)
    ask = ask.but(has_crowd=False)
    offer(THROUGH_CREATURES, ask, in_range)
    rank = TO_THE_CLOSEST  # each course has one of its own, so that its movers go together
    while len(waiting):
        first = waiting[0]
        offer(rank, ask, closest_cells(session, ask.but(backward=False), int(origins[first]), target, math.inf))
        waiting, rank = waiting[waiting != first], rank + 1
    return courses


def _stranded_in_range(session: Session, goals: Goals, origins: Int32s) -> Int32s:
    """Return the starts that are no place to be, but have arrived."""
    stranded = origins[np.asarray(session.grid.price)[origins] == math.inf].tolist()
    routes = (search(session, goals.aimed(BARE_ASK), cell, cell, 0.0) for cell in stranded)
    return np.array([cell for cell, route in zip(stranded, routes, strict=True) if route and len(route) == 1], np.int32)


def _spread_to(
    session: Session, cleanup: ExitStack, ask: Ask, cells: Int32s, origins: Int32s, target: int, out: Floats
) -> Any:
    """Work out the weight to some cells only as far as the starts, and return which of those have a way."""
    work = session.work
    limit = 3 * (math.sqrt(squared_distances(session.grid, origins, target).max()) + 1) * session.grid.cheapest
    while True:
        spread_from(session, ask, seeds_at(cells), limit, out)
        touched, is_cut_short = touched_states(session), work.best.has_pruned
        has_way = _have_a_way(session, ask.but(backward=False), out, origins, not ask.blockers & ALLIES)
        if not is_cut_short or limit == math.inf or has_way.all():
            cleanup.callback(out.__setitem__, touched, math.inf)
            return has_way
        out[touched] = math.inf
        limit = 3 * limit if 0 < limit and 16 * len(touched) < len(out) else math.inf
