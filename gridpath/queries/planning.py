"""Answering `plan`: the fewest moves, and of those the cheapest."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..kernels.ask import AT_MARKS, Ask, Guide
from ..kernels.entry.creatures import Answers
from ..kernels.entry.given import list_line
from ..kernels.rules.budget import most_covered_by
from .goals import Range
from .places import cell_at, read_place
from .results.moves import Moves
from .results.route import Route, indices_in, split_moves
from .routing import costs_to_goal, is_long, search
from .runtime.asks import GILLS, NO_TELEPORTS, ONE_MOVE
from .runtime.session import Floats, Int32s, Session
from .terms import ENDLESS_MOVES, check_budget, continued, in_moves, stopping_at


def plan_moves(
    session: Session,
    ask: Ask,
    start: int,
    goal: int,
    budget: float,
    most: int,
    costs: Callable[[], Floats] | None = None,
) -> list[Route] | None:
    """Return the moves that arrive; a mover that is there has one, of no steps. `costs` may save `costs_to_goal`."""
    several = in_moves(ask, most)

    def moves_of(question: Ask) -> list[Route] | None:
        whole = search(session, question, start, goal, budget)
        return None if whole is None else split_moves(whole, budget)

    def along(routes: list[Route]) -> list[Route] | None:
        return keeping_to(several, indices_in(routes))

    def keeping_to(question: Ask, cells: Int32s) -> list[Route] | None:
        """Return the best plan that keeps to some cells. Each of its moves goes as far as it can."""
        with session.engine.pool.plane() as corridor:
            layers = corridor.reshape(-1, session.grid.cells)
            layers[:, cells] = 0.0
            moves = moves_of(question.but(guide=Guide(costs=corridor)))
            layers[:, cells] = math.inf
        return moves

    def scout() -> Route | None:
        return search(
            session, ask.but(caution=0.0, moves=ONE_MOVE, breath=GILLS, teleports=NO_TELEPORTS), start, goal, math.inf
        )

    if most == 1:
        return moves_of(ask)
    guided, direct, plain = several, None, None
    if not ask.teleports.uses:  # one plain search tells whether there is any way, and is often the plan itself
        if (direct := scout()) is None:
            return None
        plain = along([direct])
        # Each move starts on an even diagonal, so where diagonals alternate, the cost of one walk bounds nothing.
        if not session.grid.alternating:
            fewest = max(math.ceil(min(direct.cost / most_covered_by(budget), most)), 1) if budget else 1
            if plain and _is_as_good(ask, plain, fewest, [direct]):
                return plain
            if direct.cost > 2 * budget and is_long(session, direct):
                guided = several.but(guide=Guide(costs=costs() if costs else costs_to_goal(session, ask, goal)))
    if (best := moves_of(guided)) is None or len(best) == 1:
        return best
    if ask.goal.kind < AT_MARKS:  # the line may be dearer than one walk is, and yet as good in moves
        straight = keeping_to(several.but(teleports=NO_TELEPORTS), _line(session, start, goal))
        if straight and _is_as_good(ask, straight, len(best), best):
            return straight
    if direct is None and not any("teleport" in move.modes for move in best) and (direct := scout()):
        plain = along([direct])
    if plain and _is_as_good(ask, plain, len(best), best):
        return plain
    best = moves_of(guided.but(breaks_ties=True)) or best
    greedy = along(best)
    return greedy if greedy and _is_as_good(ask, greedy, len(best), best) else best


def _line(session: Session, start: int, goal: int) -> Int32s:
    grid = session.grid
    cells = np.empty(grid.levels + grid.rows + grid.cols, np.int32)
    return cells[: list_line(grid, cell_at(session, start), cell_at(session, goal), Answers(each=cells))]


def _is_as_good(ask: Ask, moves: list[Route], count: int, others: list[Route]) -> bool:
    own, other = (
        (sum(move.cost for move in each), sum(move.danger for move in each), sum(len(move.checks) for move in each))
        for each in (moves, others)
    )
    is_safe = not (own[1] and ask.moves.per_danger)
    return is_safe and len(moves) <= count and all(a <= b * (1 + 1e-12) for a, b in zip(own, other, strict=True))


def plan(
    session: Session, start: Any, goal: Any, budget: Any, stop: Any, reach: Range, *leg: Any
) -> list[Route] | None:
    ask = continued(session, session.asks.travelling.but(caution=0.0), *leg)
    origin, target = read_place(session, start, "The start"), read_place(session, goal, "The goal")
    budget = check_budget(budget, session.engine.mover.pace)
    moves = plan_moves(session, reach.aimed(stopping_at(session, ask, stop)), origin, target, budget, ENDLESS_MOVES)
    return None if moves is None else Moves([] if len(moves) == len(moves[0]) == 1 else moves)
