"""Routes that pass some places in order: one copy of the state graph for each leg."""

import heapq
import math
from collections.abc import Sequence
from itertools import count
from typing import Any

from gridpath.model.errors import LimitError
from gridpath.oracle.basics import snap
from gridpath.oracle.crowd import Place, cell_of
from gridpath.oracle.ground import Within
from gridpath.oracle.queries import Oracle
from gridpath.oracle.searches import Outcome
from gridpath.oracle.states import State, StateGraph, Terms


def route_via(
    oracle: Oracle,
    start: Place,
    goal: Place,
    via: Sequence[Place],
    *,
    budget: float | None = None,
    within_cells: Within | None = None,
    sight: bool = True,
    odd_diagonal: bool = False,
    breath_left: float | None = None,
) -> Outcome | None:
    """A cell is passed by being there between two hops, and a creature by being beside it where a move may end."""
    crowd, origin, caution = oracle.crowd(start), cell_of(oracle.body, start), oracle.mover.caution
    graph = StateGraph(oracle.hops, crowd, Terms(caution, math.inf if budget is None else budget), oracle.max_edges)
    wanted = [*map(oracle.targets, via), oracle.targets(goal, within_cells, sight)]

    def ends_leg(state: State, leg: int) -> bool:
        if state.cell not in wanted[leg] or oracle.body.is_passing(state.stance):
            return False
        return (leg < len(via) and isinstance(via[leg], tuple)) or crowd.may_end(state.cell, origin)

    order, done = count(), set[tuple[int, State]]()
    first = oracle._first_states(start, odd_diagonal, breath_left, teleports=True)
    queue: list[Any] = [((0, 0, 0), next(order), (0.0, 0.0, 0), 0, state) for state in first]
    while queue:
        *_, (weight, danger, checks), leg, state = heapq.heappop(queue)
        if (leg, state) in done:
            continue
        done.add((leg, state))
        if len(done) > oracle.max_edges:
            raise LimitError(f"The oracle's search has more than its limit of {oracle.max_edges:,} states.")
        onward = [((weight, danger, checks), leg + 1, state)] if ends_leg(state, leg) else []
        if onward and leg == len(via):
            return Outcome(state.cell, 1, weight, weight - caution * danger, danger, checks)
        for after, (edge, _) in graph.best_hops(state).items():
            onward.append(((weight + edge.weight, danger + edge.danger, checks + edge.checks), leg, after))
        for sums, *node in onward:
            heapq.heappush(queue, ((snap(sums[0]), snap(sums[1]), sums[2]), next(order), sums, *node))
    return None
