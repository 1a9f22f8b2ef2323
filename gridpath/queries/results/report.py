"""`Report`: what a search did and, if it found no route, what is in the way."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...model import World
from ...model.cells import Cell
from .drawable import Drawable
from .route import Route

_TITLES = {"dijkstra": "Dijkstra", "astar": "A*", "jump": "jump search", "landmarks": "A* with landmarks"}
_TITLES |= {"chunks": "A* by chunks", "hubs": "hub labelling"}
_MOST_NAMED = 4  # of one kind, in a sentence


class Blocker(NamedTuple):
    """`where` is a cell, a pair of cells, a creature's name, or the budget or the seconds of breath that are needed."""

    kind: str
    where: Any


@dataclass(frozen=True, eq=False, repr=False)
class Report(Drawable):
    """What `Pathfinder.explain` found. It prints as a sentence.

    `algorithm` gave the answer. `expanded` counts the states that were taken from a queue, and `searched` is a map of
    their cells. `blockers` is empty if there is a route, or if no removal would give one. `fewest` is False if the
    search for them met its limit: each is then needed, but there may be a shorter list, or none may
    have been found.
    """

    route: Route | None
    algorithm: str
    expanded: int
    searched: NDArray[np.bool_]
    blockers: tuple[Blocker, ...]
    fewest: bool
    start: Cell
    goal: Cell
    world: World

    def __str__(self) -> str:
        ends, states = f"from {self.start} to {self.goal}", f"{self.expanded:,} state{'s' * (self.expanded != 1)}"
        if self.route is not None and self.route.complete:
            title = _TITLES.get(self.algorithm, self.algorithm)
            return f"The route {ends} costs {self.route.cost:g}, and {title} expanded {states}."
        nearest = "" if self.route is None else f" beyond {self.route[-1]}"
        return f"There is no route {ends}{nearest}: {self._obstruction()}."

    def __repr__(self) -> str:
        return f"<Report: {self}>"

    def _obstruction(self) -> str:
        needs = [_need(*each) for each in self.blockers if each.kind in ("budget", "breath")]
        things = self.blockers[len(needs) :]
        clauses = [f"it needs {_listed(needs)}"] if needs else []
        if things:
            groups = groupby(things, lambda each: each.kind)
            named = [name for kind, group in groups for name in _names(kind, [each.where for each in group])]
            verb = "is" if len(things) == 1 else "are"
            clauses.insert(0, f"{_listed(named)} {verb} in the way{'' if self.fewest else ' (fewer may do)'}")
        if clauses:
            return ", and ".join(clauses)
        if not self.fewest:
            return "the search for what is in the way met its limit"
        return "this mover could not get there even with everything out of its way"


def _need(kind: str, amount: float) -> str:
    return f"a budget of {amount:g}" if kind == "budget" else f"{amount:g} seconds of breath"


def _names(kind: str, places: list[Any]) -> list[str]:
    names = [_name(kind, where) for where in places[:_MOST_NAMED]]
    if len(places) > _MOST_NAMED:
        names[-1] = f"{len(places) - _MOST_NAMED + 1:,} more {'cells of terrain' if kind == 'terrain' else kind + 's'}"
    return names


def _name(kind: str, where: Any) -> str:
    if kind == "creature":
        return repr(where)
    return f"the {kind} between {where[0]} and {where[1]}" if type(where[0]) is tuple else f"the {kind} at {where}"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
