"""`Pathfinder`: every question about one world for one mover."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..model import InvalidTypeError, Mover, World, checking, planes, ranges
from ..model.cells import Cell
from ..model.ground import Ground
from ..model.packing import pack, unpack
from ..model.terrain import DANGER
from ..model.views import plane_view
from . import advancing, fields, given, pairs, planning, preparing, reaching, routing, spreading, teleports, touring
from .algorithms import check_algorithm, equip, index_bytes
from .blockers import Question
from .explaining import explain
from .goals import Range
from .places import listed
from .quick import quick_route
from .results.area import Area, Areas
from .results.field import Field
from .results.report import Report
from .results.route import Route
from .results.routes import Routes
from .runtime.batches import check_workers
from .runtime.engine import NO_DANGER, Engine
from .runtime.session import Session
from .runtime.snapshots import WorldSnapshot, answer_with_snapshot
from .tables import cost_table
from .teleports import TeleportResult

Place = Cell | str  # a cell, or the name of a placed creature
Places = Iterable[Place] | Place | NDArray[Any]  # also an n × ndim array, or a boolean mask
Within = float | ranges.Range | None

_WALKER = Mover()


class Pathfinder:
    """A world, or an array of costs, priced for one mover. It follows the world's edits, and threads may share it.

    Every answer is optimal, and costs, budgets and limits are in the rules' units. Bad input raises a `GridpathError`.
    Several queries share these arguments:

    - `within_cells=k` ends as soon as the mover's body is at most k cells from the goal, and sees it unless
      `sight=False`. For a goal given by name, k is 1 unless you say. A `Range` gives it a shape, or a least distance.
    - `odd_diagonal` and `breath_left` (in seconds) go on from an earlier leg: pass that route's own.
    - `stop` is a mask of cells whose entry ends a move.
    - `workers` is the most threads to use; by default, one for each core if the batch is large enough.

    `algorithm`, for benchmarks and teaching, makes `route` and `routes` use "dijkstra", "astar", "jump", "landmarks" or
    "hubs". It builds what that needs now, and raises if it cannot serve the map. Without it, each gets the fastest.
    """

    __slots__ = ("__weakref__", "_algorithm", "_engine", "_equipped_at")

    def __init__(self, world_or_array: World | ArrayLike, mover: Mover = _WALKER, algorithm: str | None = None) -> None:
        if isinstance(world_or_array, str | Path):
            raise InvalidTypeError("A Pathfinder takes a World or an array. To read a file, use gp.load.")
        world = world_or_array if isinstance(world_or_array, World) else World(world_or_array)
        self._engine = Engine(world, checking.instance(mover, Mover, "mover"), world._ground)
        self._algorithm: str | None = None
        if algorithm is not None:
            self._choose(check_algorithm(algorithm))
            self._equip()

    @property
    def world(self) -> World:
        return self._engine.world

    @property
    def mover(self) -> Mover:
        return self._engine.mover

    @property
    def algorithm(self) -> str | None:
        return self._algorithm

    @property
    def index_bytes(self) -> int:
        """The memory that its indexes for routes take, beside the priced map."""
        return index_bytes(self._engine)

    @property
    def danger(self) -> NDArray[np.float64]:
        """The read-only danger that this finder adds to the world's."""
        return plane_view(Ground(self.world.shape, self._engine.own_danger.parts), DANGER)

    def route(
        self,
        start: Place,
        goal: Place,
        *,
        via: Places | None = None,
        budget: float | None = None,
        closest: bool = False,
        within_cells: Within = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
    ) -> Route | None:
        """Return the route of least cost + caution × danger that costs at most `budget`, or None if there is none.

        With `closest`, there is always one: if need be an incomplete one, to the cell nearest the goal.

        It passes the places of `via` in order, or beside those that are creatures. It is the best such route as a
        whole: parity, breath, teleports and the budget carry over from one leg to the next.

        >>> Pathfinder([[1, 9, 1], [1, 1, 1]]).route((0, 0), (0, 2))
        <Route (0, 0) to (0, 2), 2 steps, cost 2.82843>
        """
        if self._algorithm:
            self._equip()
        if via is budget is within_cells is breath_left is None and closest is odd_diagonal is False and sight is True:
            return quick_route(self._engine, start, goal)
        via, reach = None if via is None else listed(via, "via"), self._range(within_cells, sight)
        return self._engine.answer(touring.route, start, goal, via, budget, closest, reach, odd_diagonal, breath_left)

    def explain(
        self,
        start: Place,
        goal: Place,
        *,
        via: Places | None = None,
        budget: float | None = None,
        closest: bool = False,
        within_cells: Within = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
    ) -> Report:
        """Return the `route`, what its search did and, if there is none, the fewest things that are in its way.

        >>> print(Pathfinder(World.from_text("..+..")).explain((0, 0), (0, 4)))
        There is no route from (0, 0) to (0, 4): the door at (0, 2) is in the way.
        """
        if self._algorithm:
            self._equip()
        via, reach = None if via is None else listed(via, "via"), self._range(within_cells, sight)
        return explain(self._engine, Question(start, goal, via, budget, closest, reach, odd_diagonal, breath_left))

    def nearest(
        self,
        start: Place,
        goals: Places,
        *,
        budget: float | None = None,
        within_cells: Within = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
    ) -> Route | None:
        """Return the best `route` to any of the goals, or None."""
        goals = listed(goals, "goals")
        return self._engine.answer(
            routing.nearest, start, goals, budget, self._range(within_cells, sight), odd_diagonal, breath_left
        )

    def routes(
        self,
        starts: Places,
        goals: Places,
        *,
        workers: int | None = None,
        within_cells: Within = None,
        sight: bool = True,
    ) -> Routes:
        """Return the `route` for each start and goal in turn. A single start or goal serves for all."""
        if self._algorithm:
            self._equip()
        starts, goals = listed(starts, "starts"), listed(goals, "goals")
        return self._engine.answer(
            pairs.routes, starts, goals, check_workers(workers), self._range(within_cells, sight)
        )

    def cost_table(
        self,
        starts: Places,
        goals: Places,
        *,
        workers: int | None = None,
        within_cells: Within = None,
        sight: bool = True,
    ) -> NDArray[np.float64]:
        """Return an array with a row for each start and a column for each goal: that `route`'s cost, or `inf`.

        >>> Pathfinder([[1, 3, 1, 0, 1]]).cost_table([(0, 0), (0, 1)], [(0, 2), (0, 4)]).tolist()
        [[4.0, inf], [1.0, inf]]
        """
        starts, goals = listed(starts, "starts"), listed(goals, "goals")
        return self._engine.answer(cost_table, starts, goals, check_workers(workers), self._range(within_cells, sight))

    def reach(
        self,
        start: Place,
        budget: float | None = None,
        *,
        moves: int = 1,
        stop: ArrayLike | None = None,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
    ) -> Area:
        """Return everywhere that up to `moves` moves can end. `budget` is for each move, and defaults to the pace."""
        return answer_with_snapshot(self._engine, reaching.reach, start, budget, moves, stop, odd_diagonal, breath_left)

    def reach_many(
        self,
        starts: Places,
        budget: ArrayLike | None = None,
        *,
        moves: int = 1,
        stop: ArrayLike | None = None,
        workers: int | None = None,
    ) -> Areas:
        """Return the `reach` of each start, with one budget for all or one for each."""
        starts = listed(starts, "starts")
        return answer_with_snapshot(
            self._engine, reaching.reach_many, starts, budget, moves, stop, check_workers(workers)
        )

    def distances(self, sources: Places, *, limit: float | None = None) -> NDArray[np.float64]:
        """Return a new map of the cost *from* the nearest source: 0 at one, `inf` past `limit` or with no way.

        It counts movement alone. For the cost *to* a goal, see `field`.

        >>> Pathfinder([[1, 1, 5, 0]]).distances([(0, 0)]).tolist()
        [[0.0, 1.0, 6.0, inf]]
        """
        sources = listed(sources, "sources")
        return self._engine.answer(spreading.distances, sources, limit)

    def field(
        self,
        goals: Places,
        *,
        values: ArrayLike | None = None,
        limit: float | None = None,
        within_cells: Within = None,
        sight: bool = True,
    ) -> Field:
        """Return the least cost + caution × danger *to* a goal from every cell, up to `limit`.

        `values`, one for each goal or a whole map of them, are what it adds to end at each. They may be negative.
        """
        goals = listed(goals, "goals")
        return answer_with_snapshot(self._engine, _make_field, goals, values, limit, self._range(within_cells, sight))

    def measure(self, cells: Iterable[Cell], *, odd_diagonal: bool = False, breath_left: float | None = None) -> Route:
        """Return a drawn path as a route, at its least cost. An illegal step raises, saying which and why.

        It may end anywhere, and its `breath_left` is below 0 if it would drown the mover.
        """
        cells = listed(cells, "cells")
        return self._engine.answer(given.measure, cells, odd_diagonal, breath_left)

    def plan(
        self,
        start: Place,
        goal: Place,
        *,
        budget: float | None = None,
        stop: ArrayLike | None = None,
        within_cells: Within = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
    ) -> list[Route] | None:
        """Return the fewest moves to the goal, and of those the cheapest: `[]` if it is there, None if there is no way.

        `budget` is for each move and defaults to the pace. What a move does not spend is lost.
        """
        return self._engine.answer(
            planning.plan, start, goal, budget, stop, self._range(within_cells, sight), odd_diagonal, breath_left
        )

    def advance(
        self,
        starts: Places,
        goal_or_field: Place | Field,
        *,
        budget: float | None = None,
        stop: ArrayLike | None = None,
        breath_left: ArrayLike | None = None,
        within_cells: Within = None,
        sight: bool = True,
    ) -> list[Route]:
        """Return one move for each start, towards a goal or down a field, ending on distinct cells.

        The nearest moves first, and may leave a cell for a later one, so apply the moves with `world.move_many`. One
        that cannot arrive gets as far along as it can. `within_cells` defaults to 1. The world is left as it is.

        Called turn after turn, it arrives wherever `plan` would without teleports. `breath_left` is one number, or one
        for each start: pass those of the last turn's moves.
        """
        starts = listed(starts, "starts")
        return self._engine.answer(
            advancing.advance, starts, goal_or_field, budget, stop, breath_left, self._range(within_cells, sight)
        )

    def teleport(self, start: Place, to: Place) -> TeleportResult:
        """Return how one teleport would go. The reasons to fail are "range", "blocked", "sight" and "occupied".

        One into mid-air or deep water succeeds, and the mover falls if it must.
        """
        return self._engine.answer(teleports.teleport, start, to)

    def teleport_targets(self, start: Place) -> Area:
        """Return everywhere that one teleport can land, the start aside."""
        return answer_with_snapshot(self._engine, teleports.teleport_targets, start)

    def push(self, start: Place, direction: Cell, distance: float, *, willing: bool = False) -> Route:
        """Return the way that the mover slides along a unit step until something stops it, and any fall from there.

        It costs nothing unless `willing`, when it costs the distance slid.
        """
        direction = listed(direction, "direction")
        return self._engine.answer(given.push, start, direction, distance, willing)

    def drift(self, start: Place, flow: ArrayLike, distance: float, *, willing: bool = False) -> Route:
        """Like `push`, along the direction that `flow[cell]` gives at each cell. A zero ends it."""
        return self._engine.answer(given.drift, start, flow, distance, willing)

    def fall(self, start: Place) -> Route:
        """Return the drop, wings or not, to the first cell to walk, crawl or swim in, or until the way is shut."""
        return self._engine.answer(given.fall, start)

    def set_danger(self, where: Any, danger: ArrayLike) -> None:
        """Set danger that is added to the world's for this finder alone, as in `World.set_danger`."""
        engine = self._engine
        indices, values = planes.read_edit("danger", where, danger, engine.shape, "danger")
        with engine.world._guard.lock:
            if engine.own_danger is NO_DANGER:
                engine.own_danger = Ground(engine.shape, {})
            engine.world._guard.edit((engine.own_danger,), engine.own_danger.edit, indices, {DANGER: values})

    def prepare(
        self, progress: Callable[[float], object] | None = None, *, thorough: bool = False, memory: float = 512e6
    ) -> None:
        """Spend time and memory now for faster routes later. `progress` is called with the fraction done.

        No answer's cost depends on it, and it keeps paying while creatures move and cells change. With `thorough` it
        takes much longer, to build the fastest index that fits in `memory` bytes. The finder's pickle carries that one.
        """
        progress, thorough = preparing.check_progress(progress), checking.flag(thorough, "thorough")
        preparing.prepare(self._engine, progress, thorough, checking.allowance(memory, "memory"))

    def _choose(self, algorithm: str | None) -> None:
        self._algorithm = self._engine.algorithm = algorithm
        self._equipped_at = -1

    def _equip(self) -> None:
        if self._equipped_at != (version := self._engine.latest_version()):
            equip(self._engine)
            self._equipped_at = version

    def _range(self, within_cells: Within, sight: bool) -> Range:
        return Range.of(within_cells, sight, self._engine.world._rules)

    def __repr__(self) -> str:
        return f"<Pathfinder for a mover of pace {self.mover.pace:g} on {self.world!r}>"

    def __getstate__(self) -> tuple[World, Mover, Any, Any, str | None]:
        engine = self._engine
        with engine.world._guard.lock:
            danger = pack(engine.own_danger.parts)
            return engine.world, engine.mover, danger, preparing.preparation_of(engine), self._algorithm

    def __setstate__(self, state: tuple[World, Mover, Any, Any, str | None]) -> None:
        world, mover, danger, preparation, algorithm = state
        self._engine = Engine(world, mover, world._ground, Ground(world.shape, unpack(danger)))
        preparing.restore(self._engine, *preparation)
        self._choose(algorithm)


def _make_field(session: Session, snapshot: WorldSnapshot, *arguments: Any) -> Field:
    return Field(snapshot, fields.towards(session, *arguments))
