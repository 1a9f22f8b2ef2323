"""`Oracle`: the slow twin of `Pathfinder`."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gridpath.model import Mover, World
from gridpath.model.errors import InvalidValueError
from gridpath.oracle import fleeing, forced, searches, teleporting
from gridpath.oracle.body import Body
from gridpath.oracle.breath import Lungs
from gridpath.oracle.crowd import Crowd, Place, cell_of, own_creature
from gridpath.oracle.geometry import Cell, Direction, around, cells_of
from gridpath.oracle.ground import Ground, Name, Within
from gridpath.oracle.hops import Hops
from gridpath.oracle.prices import Prices
from gridpath.oracle.searches import Outcome, Search
from gridpath.oracle.states import State, StateGraph, Terms
from gridpath.oracle.trails import Trail, cheapest_reading

MAX_EDGES = 6_000_000


def _bound(limit: float | None) -> float:
    return math.inf if limit is None else limit


class Oracle:
    """Answers a `Pathfinder`'s queries for a world as it is now, in plain Python and networkx.

    Arguments mean what they do there, but are not checked: cells are tuples of `int`, and goals are lists. A query that
    searches builds its graph and returns a `Search`. Queries on the same terms share one graph. `LimitError` is raised
    when a graph passes `max_edges`, which comes soon if a budget or breath has to be counted over uneven float costs.
    `along` confines a query to a line of distinct cells from its start, to see whether that line is as good as any way.

    >>> from gridpath.model import SQUARES
    >>> oracle = Oracle(World.from_text(".,~.", rules=SQUARES), Mover())
    >>> oracle.route((0, 0), (0, 3)).answer().cost
    25.0
    """

    def __init__(
        self, world: World, mover: Mover, danger: np.ndarray | None = None, max_edges: int = MAX_EDGES
    ) -> None:
        self.mover, self.max_edges = mover, max_edges
        self.ground = Ground(world)
        self.body = Body(Prices(self.ground, mover), danger)
        self.hops, self.lungs, self.pace = Hops(self.body), Lungs(self.body), self.body.prices.pace
        self._graphs: dict[object, StateGraph] = {}

    @classmethod
    def of(cls, finder: Any, max_edges: int = MAX_EDGES) -> "Oracle":
        """Return the oracle for a `Pathfinder`'s world, mover and own danger."""
        return cls(finder.world, finder.mover, finder.danger, max_edges)

    def crowd(self, start: Place) -> Crowd:
        """Return the creatures other than the one at `start`."""
        return Crowd(self.body, own_creature(self.body, start))

    def _shared_graph(self, crowd: Crowd, terms: Terms) -> StateGraph:
        key = terms, crowd.hostile, crowd.occupied if self.mover.teleport else None
        if key not in self._graphs:
            self._graphs[key] = StateGraph(self.hops, crowd, terms, self.max_edges)
        return self._graphs[key]

    def _first_states(
        self, start: Place, odd_diagonal: bool, breath_left: float | None, teleports: bool
    ) -> list[State]:
        uses = self.mover.teleport.uses if teleports and self.mover.teleport else 0
        odd, breath = odd_diagonal and self.ground.alternates, self.lungs.at_start(breath_left)
        return [State(stance, odd, breath, uses) for stance in self.body.stances_at(cell_of(self.body, start))]

    @staticmethod
    def _grow(states: StateGraph, first: Iterable[State], limit: float = math.inf) -> list[int]:
        """Grow a graph from the `first` states, and return their nodes."""
        sources = [states.node(state) for state in first]
        states.grow(sources, limit)
        return sources

    def _goal_cells(self, goal: Place) -> list[Cell]:
        return [goal] if isinstance(goal, tuple) else self.ground.figures[goal].cells

    def targets(self, goal: Place, within_cells: Within | None = None, sight: bool = True) -> set[Cell]:
        """Return the positions at which the mover has arrived at `goal`, whether or not it can get there."""
        if within_cells is None and isinstance(goal, tuple):
            return {goal}
        radius = 1 if within_cells is None else within_cells
        near, too_near = self.ground.in_range(self._goal_cells(goal), radius, sight)
        positions = {position for cell in near for position in around(cell, self.body.full - 1, self.ground.shape)}
        bodies = {position: self.body.cells_at(position) for position in positions}
        return {
            position for position, body in bodies.items() if not near.isdisjoint(body) and too_near.isdisjoint(body)
        }

    def route(self, start: Place, goal: Place, *, closest: bool = False, **options: Any) -> Search[Outcome | None]:
        return self.nearest(start, [goal], closest_to=cell_of(self.body, goal) if closest else None, **options)

    def nearest(
        self,
        start: Place,
        goals: Iterable[Place],
        *,
        budget: float | None = None,
        within_cells: Within | None = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
        closest_to: Cell | None = None,
        along: Sequence[Cell] = (),
    ) -> Search[Outcome | None]:
        # Where danger has weight, the lightest way to a cell may not be the one that leaves enough of the budget.
        counted = self.mover.caution > 0 and self.body.dangers.any()
        terms = Terms(self.mover.caution, _bound(budget) if counted else math.inf, along=tuple(along))
        limit = math.inf if counted else _bound(budget)
        crowd = self.crowd(start)
        states = self._shared_graph(crowd, terms)
        sources = self._grow(states, self._first_states(start, odd_diagonal, breath_left, teleports=True), limit)
        targets = {cell for goal in goals for cell in self.targets(goal, within_cells, sight)}
        return searches.to_any(states, crowd, sources, targets, limit, closest_to)

    def reach(
        self,
        start: Place,
        budget: float | None = None,
        *,
        moves: float = 1,
        stop: np.ndarray | None = None,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
        along: Sequence[Cell] = (),
    ) -> Search[dict[Cell, Outcome]]:
        budget = self.pace if budget is None else budget
        crowd, first = self.crowd(start), self._first_states(start, odd_diagonal, breath_left, teleports=True)
        if moves > 1:
            terms = Terms(0, budget, self._stop_cells(stop), tuple(along))
            states, sources = self._several_moves(crowd, first, terms, moves, set())
            return searches.to_all(states, crowd, sources, math.inf)
        states = self._shared_graph(crowd, Terms(stop=self._stop_cells(stop), along=tuple(along)))
        return searches.to_all(states, crowd, self._grow(states, first, budget), budget)

    def plan(
        self,
        start: Place,
        goal: Place,
        *,
        budget: float | None = None,
        stop: np.ndarray | None = None,
        within_cells: Within | None = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
        teleports: bool = True,
        along: Sequence[Cell] = (),
    ) -> Search[Outcome | None]:
        crowd, first = self.crowd(start), self._first_states(start, odd_diagonal, breath_left, teleports)
        targets = {cell for cell in self.targets(goal, within_cells, sight) if crowd.may_end(cell, first[0].cell)}
        terms = Terms(0, self.pace if budget is None else budget, self._stop_cells(stop), tuple(along))
        states, sources = self._several_moves(crowd, first, terms, math.inf, targets)
        return searches.to_any(states, crowd, sources, targets, math.inf)

    @staticmethod
    def _stop_cells(stop: np.ndarray | None) -> frozenset[Cell]:
        return frozenset(() if stop is None else cells_of(stop))

    def _several_moves(
        self, crowd: Crowd, first: list[State], terms: Terms, moves: float, targets: set[Cell]
    ) -> tuple[StateGraph, list[int]]:
        """Return a graph and its sources, up to `moves` moves or the first that reaches one of `targets`."""
        states, start = StateGraph(self.hops, crowd, terms, self.max_edges), first[0].cell
        sources = self._grow(states, first)
        while len(states.move_starts) < moves and targets.isdisjoint(states.nodes_at) and states.add_move(start):
            pass
        return states, sources

    def distances(self, sources: Iterable[Place], *, limit: float | None = None) -> Search[np.ndarray]:
        cells = {cell_of(self.body, source) for source in sources}
        crowd = Crowd(self.body, [it.name for it in self.ground.figures.values() if it.cell in cells])
        states = self._shared_graph(crowd, Terms())
        first = [state for cell in cells for state in self._first_states(cell, False, None, teleports=False)]
        return searches.from_any(states, self._grow(states, first, _bound(limit)), _bound(limit))

    def covering(self, goals: Iterable[Place]) -> list[Name]:
        """Return the creatures that cover any of a field's goals, and so block nothing in it."""
        cells = {cell for goal in goals for cell in self._goal_cells(goal)}
        return [it.name for it in self.ground.figures.values() if not cells.isdisjoint(it.cells)]

    def field_seeds(
        self, goals: Sequence[Place], values: Sequence[float] | None, within_cells: Within | None, sight: bool
    ) -> dict[Cell, float]:
        """Return the starting value of each position at which the mover has arrived."""
        seeds: dict[Cell, float] = {}
        for goal, value in zip(goals, [0] * len(goals) if values is None else values, strict=True):
            for cell in filter(self.body.can_be, self.targets(goal, within_cells, sight)):
                seeds[cell] = min(value, seeds.get(cell, math.inf))
        return seeds

    def field(
        self,
        goals: Sequence[Place],
        *,
        values: Sequence[float] | None = None,
        limit: float | None = None,
        within_cells: Within | None = None,
        sight: bool = True,
        absent: Iterable[Name] = (),
        caution: float | None = None,
    ) -> Search[np.ndarray]:
        """Find `Field.values`, as if the `absent` creatures were gone, and perhaps with another `caution`."""
        self.refuse_ambiguous_field()
        seeds = self.field_seeds(goals, values, within_cells, sight)
        crowd = Crowd(self.body, [*self.covering(goals), *absent])
        return self._relax(crowd, seeds, _bound(limit), self.mover.caution if caution is None else caution)

    def refuse_ambiguous_field(self) -> None:
        twins = [it for it in self.ground.figures.values() if it.team is None and it.size == self.mover.size]
        if twins and self.mover.team is None and self.mover.size > 1:
            raise InvalidValueError(f"{twins[0].name!r} has no team and might be the mover itself.")

    def field_route(
        self,
        goals: Sequence[Place],
        start: Place,
        *,
        values: Sequence[float] | None = None,
        within_cells: Within | None = None,
        sight: bool = True,
        odd_diagonal: bool = False,
        breath_left: float | None = None,
        along: Sequence[Cell] = (),
    ) -> Search[Outcome | None]:
        """Find `Field.route` in a field with no limit. The outcome's weight includes the value of its goal."""
        self.refuse_ambiguous_field()
        crowd = Crowd(self.body, [*self.covering(goals), *own_creature(self.body, start)])
        states = self._shared_graph(crowd, Terms(self.mover.caution, along=tuple(along)))
        sources = self._grow(states, self._first_states(start, odd_diagonal, breath_left, teleports=False))
        return searches.to_seeds(states, sources, self.field_seeds(goals, values, within_cells, sight))

    def flee(
        self,
        goals: Sequence[Place],
        factor: float = 1.2,
        *,
        values: Sequence[float] | None = None,
        limit: float | None = None,
        within_cells: Within | None = None,
        sight: bool = True,
    ) -> Search[np.ndarray]:
        """Find the values of `field(goals, ...).flee(factor)`."""
        horizon, crowd = fleeing.horizon(_bound(limit)), Crowd(self.body)
        walked = self.field(goals, values=values, limit=horizon, within_cells=within_cells, sight=sight, caution=0)
        threats = [
            fleeing.Threat(self._open_range(goal, within_cells), value)
            for goal, value in zip(goals, [0] * len(goals) if values is None else values, strict=True)
        ]
        endings = fleeing.endings(crowd, walked.answer(), threats, factor, _bound(limit))
        return self._relax(crowd, endings, math.inf, self.mover.caution, endings)

    def _open_range(self, goal: Place, within_cells: Within | None) -> set[Cell]:
        usual = 0 if isinstance(goal, tuple) else 1
        near, too_near = self.ground.in_range(
            self._goal_cells(goal), usual if within_cells is None else within_cells, False
        )
        return near - too_near

    def _relax(
        self, crowd: Crowd, seeds: dict[Cell, float], limit: float, caution: float, only: Iterable[Cell] | None = None
    ) -> Search[np.ndarray]:
        """Search from every cell to `seeds`, or from `only` some, and leave the rest `inf`."""
        states = self._shared_graph(crowd, Terms(caution))
        cells = filter(crowd.admits, np.ndindex(self.ground.shape) if only is None else only)
        first = [state for cell in cells for state in self._first_states(cell, False, None, teleports=False)]
        return searches.from_all(states, self._grow(states, first), seeds, limit)

    def mask(self, ends: Iterable[Cell], within_cells: Within | None = None, sight: bool = True) -> np.ndarray:
        """Return `Area.mask` for an area with these `ends`."""
        if within_cells is not None:
            ranges = (self.ground.in_range(self.body.cells_at(end), within_cells, sight) for end in ends)
            ends = set().union(*(near - too_near for near, too_near in ranges))
        mask = np.zeros(self.ground.shape, bool)
        for cell in ends:
            mask[cell] = True
        return mask

    def strikes(self, start: Place, ends: Iterable[Cell], within_cells: Within, sight: bool) -> dict[Name, set[Cell]]:
        """Return, for each of `Area.targets`, all those of an area's `ends` that have it in range."""
        own, team = own_creature(self.body, start), self.mover.team
        others = [
            it.name for it in self.ground.figures.values() if it.name not in own and (team is None or it.team != team)
        ]
        places = {name: self.targets(name, within_cells, sight).intersection(ends) for name in others}
        return {name: cells for name, cells in places.items() if cells}

    def stand(
        self, start: Place, *, odd_diagonal: bool = False, breath_left: float | None = None, crowd: Crowd | None = None
    ) -> Trail:
        """Return the trail of no steps from `start`."""
        first = self._first_states(start, odd_diagonal, breath_left, teleports=False)[0]
        return Trail(crowd or self.crowd(start), first.cell, first.odd, first.breath)

    def measure(self, cells: Sequence[Cell], **leg: Any) -> Trail | None:
        """Price a drawn path, or return `None` if it is illegal. Takes the options of `stand`."""
        return cheapest_reading(self.hops, self.stand(cells[0], **leg), cells)

    def teleport(self, start: Place, to: Cell) -> teleporting.Attempt:
        return teleporting.attempt(self.hops, cell_of(self.body, start), self.stand(to, crowd=self.crowd(start)))

    def teleport_targets(self, start: Place) -> set[Cell]:
        hops = self.hops.teleports(self.body.anchored(cell_of(self.body, start)), False)
        return {hop.end for hop in filter(self.crowd(start).allows, hops)}

    def push(self, start: Place, direction: Direction, distance: float, *, willing: bool = False) -> Trail:
        return forced.slide(self.stand(start), lambda _, onward: onward or direction, distance, willing)

    def drift(self, start: Place, flow: np.ndarray, distance: float, *, willing: bool = False) -> Trail:
        return forced.slide(self.stand(start), lambda cell, _: tuple(flow[cell].tolist()), distance, willing)

    def fall(self, start: Place) -> Trail:
        return forced.fall(self.stand(start))
