"""The graph of all the states that a mover can get into. What depends on the way there is part of the state."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from gridpath.model.errors import LimitError, require
from gridpath.oracle.basics import ceiling, snap
from gridpath.oracle.body import Stance
from gridpath.oracle.breath import Lungs
from gridpath.oracle.crowd import Crowd
from gridpath.oracle.geometry import Cell, block
from gridpath.oracle.hops import Hop, Hops

nx: Any = require("networkx", "oracle")


class State(NamedTuple):
    stance: Stance
    odd: bool
    breath: float  # seconds left
    teleports: float  # uses left
    spent: float = 0  # in this move; counted only under a budget
    halted: bool = False  # by a `stop` cell

    @property
    def cell(self) -> Cell:
        return self.stance.cell


class Edge(NamedTuple):
    """What a hop adds to a route, in the order in which routes are ranked. `weight` is cost + caution × danger."""

    weight: float
    danger: float = 0
    checks: int = 0

    def beats(self, other: "Edge") -> bool:
        return (snap(self.weight), *self[1:]) < (snap(other.weight), *other[1:])


@dataclass(frozen=True)
class Terms:
    """What a query asks of every route."""

    caution: float = 0
    budget: float = math.inf
    stop: frozenset[Cell] = frozenset()
    along: tuple[Cell, ...] = ()  # distinct cells; if given, a route follows them and takes no teleport


class StateGraph:
    """`graph` has a whole number for each of `states`, since networkx is fastest on those. An edge has the fields
    of `Edge`. Sources and sinks are negative, and `nodes_at` leaves out the stances that can only be passed through.
    """

    def __init__(self, hops: Hops, crowd: Crowd, terms: Terms, max_edges: int) -> None:
        self.hops, self.crowd, self.terms, self.max_edges = hops, crowd, terms, max_edges
        self.body, self.lungs = hops.body, Lungs(hops.body)
        self.graph = nx.DiGraph()
        self.states: list[State] = []
        self.nodes_at: dict[Cell, list[int]] = {}
        self.move_starts: list[int] = [0]  # the first node of each move: nodes are numbered as they are found
        self._nodes: dict[State, int] = {}
        self._expanded: set[int] = set()
        self._exhausted: set[int] = set()  # nodes from which all that can be reached is expanded
        self._edges = self._terminals = 0

    def node(self, state: State) -> int:
        node = self._nodes.get(state)
        if node is None:
            node = self._nodes[state] = len(self.states)
            self.states.append(state)
            if not self.body.is_passing(state.stance):
                self.nodes_at.setdefault(state.cell, []).append(node)
            self.graph.add_node(node)
        return node

    def _terminal(self) -> int:
        self._terminals += 1
        self.graph.add_node(-self._terminals)
        return -self._terminals

    def source(self, nodes: list[int]) -> int:
        """Return a node that leads to the given ones for nothing, so that one search serves several starts."""
        if len(nodes) == 1:
            return nodes[0]
        source = self._terminal()
        self.graph.add_edges_from((source, node, Edge(0)._asdict()) for node in nodes)
        return source

    def sink(self, weights: dict[int, float]) -> int:
        """Add a node that the given nodes lead to, so that one search serves several goals."""
        sink = self._terminal()
        self.graph.add_edges_from((node, sink, Edge(weight)._asdict()) for node, weight in weights.items())
        return sink

    def best_hops(self, state: State) -> dict[State, tuple[Edge, Hop]]:
        """Return the best way to each state that follows `state`."""
        best: dict[State, tuple[Edge, Hop]] = {}
        for hop, after in self._successors(state):
            danger = sum(self.body.danger(step.cell, step.size) for step in hop.steps)
            edge = Edge(hop.cost + self.terms.caution * danger, danger, self.crowd.count_checks(hop))
            if after not in best or edge.beats(best[after][0]):
                best[after] = edge, hop
        return best

    def _successors(self, state: State) -> Iterator[tuple[Hop, State]]:
        if state.halted:
            return
        budget, stop = self.terms.budget, self.terms.stop
        hops = self.hops.leaving(state.stance, state.odd)
        if along := self.terms.along:
            ahead = along[along.index(state.cell) + 1 :]
            hops = [hop for hop in hops if tuple(step.cell for step in hop.steps) == ahead[: len(hop.steps)]]
        elif state.teleports:
            hops = hops + self.hops.teleports(state.stance, state.odd)
        for hop in filter(self.crowd.allows, hops):
            breath = self.lungs.after(state.breath, hop.steps)
            spent = state.spent + snap(hop.cost) if budget < math.inf else 0
            stops = [not stop.isdisjoint(block(step.cell, step.size)) for step in hop.steps] if stop else [False]
            if not self.lungs.drowned(breath) and spent <= ceiling(budget) and not any(stops[:-1]):
                teleports = state.teleports - (hop.mode == "teleport")
                yield hop, State(hop.stance, hop.odd, breath, teleports, spent, stops[-1])

    def _connect(self, node: int, state: State, edge: Edge) -> None:
        other = self.node(state)
        if other < self.move_starts[-1]:
            return  # fewer moves reach this state, and that beats any cost
        self.graph.add_edge(node, other, weight=edge.weight, danger=edge.danger, checks=edge.checks)
        self._edges += 1

    def grow(self, sources: Iterable[int], limit: float = math.inf) -> None:
        """Add every edge that a search from `sources` could take before its weight passes `limit`."""
        done = self._exhausted if limit == math.inf else set()
        queue = sorted((0.0, node) for node in sources)
        while queue:
            if self._edges > self.max_edges:
                raise LimitError(f"The oracle's graph has more than its limit of {self.max_edges:,} edges.")
            weight, node = heapq.heappop(queue)
            if node in done:
                continue
            done.add(node)
            if node not in self._expanded:
                self._expanded.add(node)
                for state, (best, _) in self.best_hops(self.states[node]).items():
                    self._connect(node, state, best)
            for other, edge in self.graph.adj[node].items():
                if other >= 0 and other not in done and weight + edge["weight"] <= ceiling(limit):
                    heapq.heappush(queue, (weight + edge["weight"], other))

    def add_move(self, start: Cell) -> range:
        """End the latest move wherever it may end, grow the next from there, and return the nodes that it adds."""
        latest, first = range(self.move_starts[-1], len(self.states)), len(self.states)
        self.move_starts.append(first)
        for node in latest:
            stance, _, breath, teleports, spent, _ = self.states[node]
            breath = self.lungs.after_spending(breath, max(self.terms.budget - spent, 0), stance.cell, stance.size)
            if self.crowd.may_end_in(stance, start) and not self.lungs.drowned(breath):
                self._connect(node, State(stance, False, breath, teleports), Edge(0))
        self.grow(range(first, len(self.states)))
        return range(first, len(self.states))
