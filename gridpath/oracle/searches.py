"""The networkx searches on a state graph, and how their output is read."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from gridpath.oracle.basics import ceiling, tied
from gridpath.oracle.crowd import Crowd
from gridpath.oracle.geometry import Cell
from gridpath.oracle.states import StateGraph, nx

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Search(Generic[Answer]):
    """A query whose `graph` is already built.

    `run()` makes networkx's search and nothing else, so it is the call to time. `answer()` runs it, breaks ties by
    danger and checks, and turns the output into what the query returns.
    """

    graph: Any
    run: Callable[[], Any]
    answer: Callable[[], Answer]


class Outcome(NamedTuple):
    """The best way to a cell. `weight` is cost + caution × danger. Other cells may be just as good an `end`."""

    end: Cell
    moves: int
    weight: float
    cost: float
    danger: float
    checks: int
    complete: bool = True


def best(outcomes: Iterable[Outcome]) -> Outcome | None:
    """Return the outcome that has least of moves, then of weight, then of danger, then of checks."""
    ranked = sorted(outcomes, key=lambda outcome: (outcome.moves, outcome.weight))
    ties = [it for it in ranked if it.moves == ranked[0].moves and tied(it.weight, ranked[0].weight)]
    least = min((it.danger for it in ties), default=0)
    return min((it for it in ties if tied(it.danger, least)), key=lambda outcome: outcome.checks, default=None)


def spread(states: StateGraph, sources: Iterable[int], limit: float) -> dict[int, float]:
    """Return the least weight from any of `sources` to each node within `limit`."""
    sources = set(sources)
    return nx.multi_source_dijkstra_path_length(states.graph, sources, cutoff=ceiling(limit)) if sources else {}


def _outcomes(states: StateGraph, sources: list[int], weights: dict[int, float]) -> dict[int, Outcome]:
    """Return the best way to each node, given what `spread` found from `sources`."""

    def danger_if_lightest(a: int, b: int, edge: dict[str, float]) -> float | None:
        return edge["danger"] if b in weights and tied(weights[a] + edge["weight"], weights[b]) else None

    dangers = nx.multi_source_dijkstra_path_length(states.graph, set(sources), weight=danger_if_lightest)

    def checks_if_safest(a: int, b: int, edge: dict[str, float]) -> float | None:
        safest = danger_if_lightest(a, b, edge) is not None and tied(dangers[a] + edge["danger"], dangers[b])
        return edge["checks"] if safest else None

    found = {}
    for node, checks in nx.multi_source_dijkstra_path_length(
        states.graph, set(sources), weight=checks_if_safest
    ).items():
        if node >= 0:
            moves = 0 if node in sources else bisect_right(states.move_starts, node)
            cost = weights[node] - states.terms.caution * dangers[node]
            found[node] = Outcome(states.states[node].cell, moves, weights[node], cost, dangers[node], checks)
    return found


def _ends(states: StateGraph, crowd: Crowd, sources: list[int], weights: dict[int, float]) -> dict[Cell, Outcome]:
    """Return the best way to each cell where a move may end."""
    start, found = states.states[sources[0]].cell, dict[Cell, list[Outcome]]()
    for node, way in _outcomes(states, sources, weights).items():
        if crowd.may_end_in(states.states[node].stance, start):
            found.setdefault(way.end, []).append(way)
    return {cell: outcome for cell, outcomes in found.items() if (outcome := best(outcomes))}


def to_all(states: StateGraph, crowd: Crowd, sources: list[int], limit: float) -> Search[dict[Cell, Outcome]]:
    def run() -> dict[int, float]:
        return spread(states, sources, limit)

    return Search(states.graph, run, lambda: _ends(states, crowd, sources, run()))


def to_seeds(states: StateGraph, sources: list[int], seeds: dict[Cell, float]) -> Search[Outcome | None]:
    """Search for the best of some cells with values, whoever stands there. The outcome's weight includes the value."""

    def run() -> dict[int, float]:
        return spread(states, sources, math.inf)

    def answer() -> Outcome | None:
        found, lowest = _outcomes(states, sources, run()), min(seeds.values(), default=0)
        ways = [found[node] for cell in seeds for node in states.nodes_at.get(cell, ()) if node in found]
        # Sums near 0 would not tie within a relative tolerance, so negative values are lifted for the comparison.
        way = best(it._replace(moves=1, weight=it.weight + (seeds[it.end] - lowest)) for it in ways)
        return way and way._replace(weight=way.weight + lowest)

    return Search(states.graph, run, answer)


def to_any(
    states: StateGraph,
    crowd: Crowd,
    sources: list[int],
    targets: Iterable[Cell],
    limit: float,
    closest_to: Cell | None = None,
) -> Search[Outcome | None]:
    start, source = states.states[sources[0]].cell, states.source(sources)
    goals = {cell for cell in targets if crowd.may_end(cell, start)}
    sink = states.sink({node: 0 for cell in goals for node in states.nodes_at.get(cell, ())})

    def run() -> float:
        try:
            return nx.bidirectional_dijkstra(states.graph, source, sink)[0]
        except nx.NetworkXNoPath:
            return math.inf

    def answer() -> Outcome | None:
        weight = run()
        if weight == math.inf and closest_to is None:
            return None
        ends = _ends(states, crowd, sources, spread(states, sources, min(weight, limit)))
        arrived = best(ends[cell] for cell in goals if cell in ends)
        if arrived or closest_to is None:
            return arrived
        gaps = {cell: round(crowd.body.ground.distance(cell, closest_to, "circle") ** 2) for cell in ends}
        least = min(gaps.values())
        return best(ends[cell]._replace(complete=False) for cell in ends if gaps[cell] == least)

    return Search(states.graph, run, answer)


def from_any(states: StateGraph, sources: list[int], limit: float) -> Search[np.ndarray]:
    def run() -> dict[int, float]:
        return spread(states, sources, limit)

    def answer() -> np.ndarray:
        costs = np.full(states.body.ground.shape, math.inf)
        for node, cost in run().items():
            if node >= 0 and not states.body.is_passing(states.states[node].stance):
                cell = states.states[node].cell
                costs[cell] = min(costs[cell], cost)
        return costs

    return Search(states.graph, run, answer)


def from_all(states: StateGraph, starts: list[int], seeds: dict[Cell, float], limit: float) -> Search[np.ndarray]:
    """Search backwards from cells with starting values, and read the result at `starts`."""
    lowest = min(seeds.values(), default=0)  # Dijkstra takes no negative weights
    sink = states.sink(
        {node: value - lowest for cell, value in seeds.items() for node in states.nodes_at.get(cell, ())}
    )
    backwards = states.graph.reverse(copy=False)

    def run() -> dict[int, float]:
        return nx.single_source_dijkstra_path_length(backwards, sink, cutoff=ceiling(ceiling(limit) - lowest))

    def answer() -> np.ndarray:
        weights, values = run(), np.full(states.body.ground.shape, math.inf)
        for node in starts:
            cell = states.states[node].cell
            values[cell] = min(values[cell], weights.get(node, math.inf) + lowest)
        return values

    return Search(backwards, run, answer)
