"""A finder's map as a networkx graph, for users."""

import math
from typing import Any

from gridpath.model.errors import InvalidTypeError, brief
from gridpath.oracle.body import Stance
from gridpath.oracle.crowd import Crowd
from gridpath.oracle.queries import Oracle
from gridpath.oracle.states import State, StateGraph, Terms, nx


def to_networkx(finder: Any) -> Any:
    """Return a `networkx.DiGraph` of the ways that a `Pathfinder`'s mover can go in its world as it is now.

    The nodes are the cells where the mover can be. Under alternating diagonals they are `(cell, odd_diagonal)`
    instead, and a fresh move starts at `(cell, False)`. A node's `may_end` is false where a creature is in the way of
    stopping.

    A large mover can be squeezed into any corner of its full block. In any but the first, `(cell, origin)` takes the
    place of the cell, where `origin` is the block's first cell. Each of a large mover's nodes also has its `cell`, and
    `may_end` is false where it can only pass through. Between cells where it fits at full size, search as for any
    mover. Where it does not, it may start from any node of that `cell`, and arrive at any.

    An edge is the best step, link, whole leap or whole descent between two nodes. It has a `mode`, a `cost`, the
    `danger` entered, and the `weight` that `route` minimises: cost + caution × danger.

    A plain graph cannot hold what depends on the way there, so this one leaves out breath, budgets, the ends of moves,
    and teleports unless their `uses` are unlimited. Nor does it know which placed creature is the mover: no edge leads
    into a foe's cells, so give a large mover a team, or it stands in its own way.

    It is built in plain Python, in time and memory proportional to its edges. Needs the `oracle` extra.

    >>> import gridpath as gp
    >>> graph = gp.to_networkx(gp.Pathfinder(gp.World.from_text(".~#", rules=gp.SQUARES)))
    >>> list(graph)
    [(0, 0), (0, 1)]
    >>> graph.edges[(0, 0), (0, 1)]
    {'weight': 10.0, 'mode': 'swim', 'cost': 10.0, 'danger': 0.0}
    """
    if not hasattr(finder, "mover"):
        raise InvalidTypeError(f"finder must be a Pathfinder, not {brief(finder)}.")
    oracle = Oracle.of(finder)
    crowd, teleport = Crowd(oracle.body), oracle.mover.teleport
    states = StateGraph(oracle.hops, crowd, Terms(oracle.mover.caution), oracle.max_edges)
    alternating = oracle.ground.alternates
    uses = math.inf if teleport and teleport.uses == math.inf else 0
    body, graph = oracle.body, nx.DiGraph()
    origins = {origin for cell in oracle.ground.cells for origin in body.origins(cell)}
    stances = sorted(stance for origin in origins for stance in body.stances_in(origin))
    nodes = {
        State(stance, odd, math.inf, uses): (_name(stance), odd) if alternating else _name(stance)
        for stance in stances
        for odd in ((False, True) if alternating else (False,))
    }
    for state, node in nodes.items():
        graph.add_node(node, may_end=crowd.may_end_in(state.stance), **({"cell": state.cell} if body.full > 1 else {}))
    for state, node in nodes.items():
        for after, (edge, hop) in states.best_hops(state).items():
            graph.add_edge(node, nodes[after], weight=edge.weight, mode=hop.mode, cost=hop.cost, danger=edge.danger)
    return graph


def _name(stance: Stance) -> tuple[Any, ...]:
    return stance.cell if stance.cell == stance.origin else (stance.cell, stance.origin)
