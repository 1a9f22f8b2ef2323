"""The fewest things in the way of a route, by trying every set of them in order."""

import copy
import math
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, product
from typing import Any

import numpy as np

from gridpath.model import Mover, Terrain, World
from gridpath.model.errors import LimitError
from gridpath.oracle.crowd import Place, own_creature
from gridpath.oracle.queries import Oracle
from gridpath.oracle.touring import route_via

KINDS = ("budget", "breath", "creature", "door", "check", "terrain", "wall")
Thing = tuple[str, Any]


def tally(things: Iterable[Thing]) -> tuple[int, ...]:
    """Return how many there are of each kind, last kind first, so that the lesser tally is the better."""
    kinds = [kind for kind, _ in things]
    return tuple(kinds.count(kind) for kind in reversed(KINDS))


class Blocking:
    """One question, whose `options` are those of `route`."""

    def __init__(self, world: World, mover: Mover, start: Place, goal: Place, **options: Any) -> None:
        self.world, self.mover, self.start, self.goal = world, mover, start, goal
        self.options = {"via": (), **options}

    def things(self) -> list[Thing]:
        world, oracle = self.world, Oracle(self.world, self.mover)
        ground, named = oracle.ground, {*own_creature(oracle.body, self.start), self.goal, *self.options["via"]}
        return [
            ("budget", math.inf),
            ("breath", math.inf),
            *(("creature", name) for name in world.creatures if name not in named),
            *(("door", cell) for cell in sorted(ground.tagged("door"))),
            *(("door", pair) for pair, closed in world.doors.items() if closed),
            *(("check", cell) for cell in sorted(ground.cells) if any(dcs[cell] for dcs in ground.checks.values())),
            *(("wall" if cell in ground.solid else "terrain", cell) for cell in sorted(ground.cells)),
            *(("wall", pair) for pair in world.walls),
        ]

    def has_route(self, removed: Iterable[Thing]) -> bool:
        """Return whether there is a route without some things, and with the budget and breath that they name."""
        world, mover, options = copy.deepcopy(self.world), self.mover._replace(caution=0), dict(self.options)
        for kind, where in removed:
            if kind == "budget":
                options["budget"] = where
            elif kind == "breath":
                mover, options["breath_left"] = mover._replace(breath=where), None
            else:
                _remove(world, kind, where)
        oracle = Oracle(world, mover, max_edges=20_000)
        if options["via"]:
            return route_via(oracle, self.start, self.goal, **options) is not None
        del options["via"]
        return oracle.route(self.start, self.goal, **options).answer() is not None

    def better_than(self, rival: tuple[int, ...] | None, most_sets: int) -> list[Thing] | None:
        """Return a set that gives a route and has a lesser tally than a rival's, if there is one.

        Removing a thing can close a way, so nothing is assumed: each set is tried. Past `most_sets`, it gives up.
        """
        for number, things in enumerate(self._sets_below(rival)):
            if number == most_sets:
                raise LimitError(f"The oracle has more than its limit of {most_sets:,} sets to try.")
            if self.has_route(things):
                return things
        return None

    def _sets_below(self, rival: tuple[int, ...] | None) -> Iterator[list[Thing]]:
        """Yield first the largest, which would settle it if no removal ever closed a way, and then all the rest."""
        things = self.things()
        groups = [[thing for thing in things if thing[0] == kind] for kind in reversed(KINDS)]
        full = tuple(map(len, groups))
        largest = [(*rival[:at], had - 1, *full[at + 1 :]) for at, had in enumerate(rival) if had] if rival else [full]
        tallies = (each for each in np.ndindex(*(most + 1 for most in full)) if rival is None or each < rival)
        for counts in [*largest, *sorted(tallies, key=sum)]:
            for parts in product(*map(combinations, groups, counts)):
                yield list(chain(*parts))


def _remove(world: World, kind: str, where: Any) -> None:
    if kind == "creature":
        world.remove(where)
    elif isinstance(where[0], tuple) and kind == "wall":
        world.set_wall(where[0], where[1], on=False)
    elif isinstance(where[0], tuple):
        has_wall = where in world.walls
        world.set_door(where[0], where[1], closed=False)
        world.set_wall(where[0], where[1], on=has_wall)
    elif kind == "door":
        world.set_tag(where, "door", False)
    elif kind == "check":
        for mode in list(world.checks):
            world.set_check(where, 0, mode)
    else:
        world.set_terrain(where, Terrain(dict.fromkeys(world.rules.modes, 1)))
