"""Answering `plan`: the fewest moves, and of those the cheapest."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..kernels.ask import AT_MARKS, Ask, Guide
from ..kernels.entry.given import list_line
from ..kernels.entry.moves import write_moves
from ..kernels.output.records import OPENS_MOVE
from ..kernels.rules.budget import most_covered_by
from ..kernels.rules.ties import CHECK
from .goals import Goals, Range
from .nearby import spread_within
from .places import cell_at, read_place
from .results.moves import Moves, split_moves
from .results.route import Route, indices_in
from .routing import is_long, search
from .runtime.asks import BARE_ASK, GILLS, NO_GUIDE, NO_TELEPORTS, ONE_MOVE
from .runtime.session import Floats, Int32s, Session
from .spreading import seeds_at
from .terms import ENDLESS_MOVES, check_budget, continued, in_moves, stopping_at

_ASIDE = np.arange(-3, 4, dtype=np.int32)  # the rows and columns that count as near a walk
_FEW_CELLS = 24  # over so short a way, labels take less than learning the costs to go


class _Way(NamedTuple):
    """The records of a walk or of several moves, and their totals."""

    whole: Route
    moves: int
    totals: tuple[float, float, int]  # cost, danger and checks

    def is_as_good(self, ask: Ask, moves: int, other: "_Way") -> bool:
        is_safe = not (self.totals[1] and ask.moves.per_danger)
        pairs = zip(self.totals, other.totals, strict=True)
        return is_safe and self.moves <= moves and all(own <= theirs * (1 + 1e-12) for own, theirs in pairs)


class _Planner:
    def __init__(self, session: Session, ask: Ask, start: int, goal: int, budget: float, most: int) -> None:
        self._session, self._start, self._goal, self._budget = session, start, goal, budget
        self._ask, self._most = ask, most

    def best(self, costs: Callable[[], Floats] | None) -> _Way | None:
        session, ask, budget, most = self._session, self._ask, self._budget, self._most
        if ask.teleports.uses:
            return self._tidied(self._search(in_moves(ask, most)), None, True)
        # One plain search tells whether there is any way, and is often the plan itself.
        if (direct := self._scout()) is None:
            return None
        plain, cost = self._along(direct), direct.totals[0]
        if session.grid.alternating:  # each move starts on an even diagonal, so the cost of one walk bounds nothing
            return self._tidied(self._search(in_moves(ask, most)), plain, True)
        fewest = max(math.ceil(min(cost / most_covered_by(budget), most)), 1) if budget else 1
        is_far = cost > 2 * budget and len(direct.whole) > _FEW_CELLS
        if is_far and len(ask.moves.stop) and (not plain or plain.moves > fewest):
            plain = self._beside(direct, plain.moves - 1 if plain else most) or plain
        cheapest = plain if plain and plain.is_as_good(ask, most, direct) else None
        if cheapest and cheapest.moves <= fewest:
            return cheapest
        most = cheapest.moves - 1 if cheapest else most  # only fewer moves can beat it
        guide = NO_GUIDE
        if is_far and (cheapest or is_long(session, direct.whole)):
            limit = most * most_covered_by(most_covered_by(budget)) if most < ENDLESS_MOVES else math.inf
            guide = Guide(costs=costs() if costs else least_costs(session, ask, self._goal, limit))
        best = self._search(in_moves(ask, most).but(guide=guide))
        return self._tidied(best, plain, guide is NO_GUIDE) or cheapest

    def _tidied(self, best: _Way | None, plain: _Way | None, may_swerve: bool) -> _Way | None:
        """Return the best-looking plan that is as good. A search with exact costs to go seldom swerves."""
        session, ask = self._session, self._ask
        if best is None or best.moves == 1:
            return best
        if ask.goal.kind < AT_MARKS:  # the line may be dearer than one walk is, and yet as good in moves
            on_foot = in_moves(ask, self._most).but(teleports=NO_TELEPORTS)
            straight = self._keeping_to(_line(session, self._start, self._goal), on_foot)
            if straight and straight.is_as_good(ask, best.moves, best):
                return straight
        if ask.teleports.uses and "teleport" not in best.whole.modes and (direct := self._scout()):
            plain = self._along(direct)
        if plain and plain.is_as_good(ask, best.moves, best):
            return plain
        if may_swerve:
            most = self._most if ask.moves.per_danger else best.moves
            best = self._search(in_moves(ask, most).but(breaks_ties=True)) or best
        greedy = self._along(best)
        return greedy if greedy and greedy.is_as_good(ask, best.moves, best) else best

    def _search(self, ask: Ask) -> _Way | None:
        return self._way(search(self._session, ask, self._start, self._goal, self._budget))

    def _scout(self) -> _Way | None:
        ask = self._ask.but(caution=0.0, moves=ONE_MOVE, breath=GILLS, teleports=NO_TELEPORTS)
        route = search(self._session, ask, self._start, self._goal, math.inf)
        checks = self._session.work.records.hitches // CHECK
        return None if route is None else _Way(route, 1, (route.cost, route.danger, checks))

    def _way(self, whole: Route | None) -> _Way | None:
        """`whole` is what the session has just written."""
        if whole is None:
            return None
        records, written = whole._records, self._session.work.records
        ends = (records["note"] & OPENS_MOVE).nonzero()[0] - 1  # the first of these is the last of all
        cost, danger = sum(records["cost"][ends].tolist()), 0.0
        if written.has_danger:
            danger = sum(records["danger"][ends].tolist())
        return _Way(whole, len(ends), (cost, danger, written.hitches // CHECK))

    def _along(self, way: _Way) -> _Way | None:
        """Return a plan through a way's cells, each of whose moves goes as far as it can."""
        session, cells = self._session, indices_in([way.whole])
        if way.moves > 1:
            cells = cells[np.append(True, cells[1:] != cells[:-1])]
        if session.grid.size == 1 and not session.grid.has_special:
            if session.run(write_moves, self._ask, session.trip(self._start, 0, self._budget), cells):
                plain = self._way(session.written_route())
                return plain if plain and plain.moves <= self._most else None
            if self._ask.breath.lungs == math.inf and not self._ask.teleports.uses:
                return None
        return self._keeping_to(cells, in_moves(self._ask, self._most))

    def _beside(self, walk: _Way, most: int) -> _Way | None:
        """Return a plan near a walk, if one is as cheap. A few stops can often be passed at no cost."""
        grid, ask = self._session.grid, self._ask
        if ask.breath.lungs < math.inf or not grid.steps_are_equal:
            return None
        near = np.add.outer(indices_in([walk.whole]), np.add.outer(_ASIDE * grid.cols, _ASIDE)).clip(0, grid.cells - 1)
        way = self._keeping_to(near.reshape(-1), in_moves(ask, most).but(breaks_ties=True))
        return way if way and way.is_as_good(ask, most, walk) else None

    def _keeping_to(self, cells: Int32s, ask: Ask) -> _Way | None:
        """Return the best plan that keeps to some cells."""
        session = self._session
        with session.engine.pool.plane() as corridor:
            layers = corridor.reshape(-1, session.grid.cells)
            layers[:, cells] = 0.0
            way = self._search(ask.but(guide=Guide(costs=corridor)))
            layers[:, cells] = math.inf
        return way


def plan_moves(
    session: Session,
    ask: Ask,
    start: int,
    goal: int,
    budget: float,
    most: int,
    costs: Callable[[], Floats] | None = None,
) -> list[Route] | None:
    """Return the moves that arrive; a mover that is there has one, of no steps. `costs` may save `least_costs`."""
    if most == 1:
        route = search(session, ask, start, goal, budget)
        return None if route is None else [route]
    best = _Planner(session, ask, start, goal, budget, most).best(costs)
    return best and split_moves(best.whole, budget)


def least_costs(session: Session, ask: Ask, goal: int, limit: float = math.inf) -> Floats:
    """Return the cost of a walk to the goal from each state, up to a limit."""
    seeds = seeds_at(Goals.asked(session, ask, goal).positions(session)[0])
    return spread_within(session, BARE_ASK.but(backward=True), seeds, limit)[0]


def _line(session: Session, start: int, goal: int) -> Int32s:
    grid = session.grid
    cells = np.empty(grid.levels + grid.rows + grid.cols, np.int32)
    return cells[: list_line(grid, cell_at(session, start), cell_at(session, goal), cells)]


def plan(
    session: Session, start: Any, goal: Any, budget: Any, stop: Any, reach: Range, *leg: Any
) -> list[Route] | None:
    ask = continued(session, session.asks.travelling.but(caution=0.0), *leg)
    origin, target = read_place(session, start, "The start"), read_place(session, goal, "The goal")
    budget = check_budget(budget, session.engine.mover.pace)
    moves = plan_moves(session, reach.aimed(stopping_at(session, ask, stop)), origin, target, budget, ENDLESS_MOVES)
    return None if moves is None else Moves([] if len(moves) == len(moves[0]) == 1 else moves)
