"""Random arguments for each query, as `{argument: value}`."""

import math

import numpy as np

import gridpath as gp
from equivalence.scenes import any_cell, neighbours


def _kind(hop):
    return "fall" if hop.steps[-1].mode == "fall" else hop.mode


class Asker:
    """Each public method makes the arguments of the comparison that has its name."""

    def __init__(self, rng, oracle, options=True):
        """Without `options`, questions take the default of nearly every argument, as the fast paths need."""
        self.rng, self.oracle, self.options = rng, oracle, options
        self.shape, self.figures = oracle.ground.shape, oracle.ground.figures

    def _cell(self):
        """Mostly a cell where the mover can be."""
        tries = [any_cell(self.rng, self.shape) for _ in range(6)]
        return next(filter(self.oracle.body.can_be, tries[self.rng.choice([0, 0, 0, 5]) :]), tries[-1])

    def _start(self):
        """A cell, or a creature that could be the mover."""
        kind = self.oracle.mover.team, self.oracle.mover.size
        twins = [it for it in self.figures.values() if (it.team, it.size) == kind]
        if twins and self.rng.random() < 0.6:
            twin = self.rng.choice(twins)
            return self.rng.choice([twin.name, twin.cell])
        taken, tries = {it.cell for it in self.figures.values()}, [self._cell() for _ in range(5)]
        return next((cell for cell in tries if cell not in taken), tries[0])

    def _goal(self):
        return self.rng.choice(list(self.figures)) if self.figures and self.rng.random() < 0.25 else self._cell()

    def _some(self, make, most):
        return [make() for _ in range(self.rng.randint(1, most))]

    def _budget(self):
        return (self.oracle.pace or self.oracle.ground.rules.cell_size) * self.rng.choice([0, 0.5, 1, 1, 1, 1.5, 2])

    def _mask(self):
        return np.reshape([self.rng.random() < 0.2 for _ in range(math.prod(self.shape))], self.shape)

    def _maybe(self, chance, **makers):
        return {name: make() for name, make in makers.items() if self.options and self.rng.random() < chance}

    def _within(self):
        rng, shapes = (
            self.rng,
            [None, "steps", "circle", *([] if self.oracle.ground.hexagons else ["square", "diamond"])],
        )
        if rng.random() < 0.5:
            return rng.choice([0, 1, 1, 2, 3, 5])
        most = rng.choice([1, 1.5, 2, 3, 3.5, 7, math.inf])
        return gp.Range(most, least=min(rng.choice([0, 0, 1, 2, 2, 2.5]), most), shape=rng.choice(shapes))

    def _range(self):
        within = self._maybe(0.35, within_cells=self._within)
        return within | self._maybe(0.15, sight=lambda: False)

    def _breath(self):
        return self.rng.choice([0, 1.5, 3, 5, 100])

    def _leg(self):
        odd = self.oracle.ground.alternates
        return self._maybe(0.25, odd_diagonal=lambda: odd, breath_left=self._breath)

    def _way(self):
        return self._maybe(0.3, budget=self._budget) | self._range() | self._leg()

    def _moves(self):
        return self._maybe(0.35, moves=lambda: self.rng.randint(2, 4), stop=self._mask)

    def _direction(self, cell):
        if self.oracle.ground.hexagons:
            return self.rng.choice([(0, 0), *self.oracle.ground.steps_from(cell)])
        return tuple(self.rng.choice([-1, 0, 1] if side > 2 else [-1, 0, 0, 0, 0, 1]) for side in self.shape)

    def route(self):
        return {"start": self._start(), "goal": self._goal(), **self._way(), **self._maybe(0.25, closest=lambda: True)}

    def nearest(self):
        return {"start": self._start(), "goals": self._some(self._goal, 4), **self._way()}

    def routes(self):
        count = self.rng.choice([2, 5, 40])
        few = self._some(self._start, 6)  # the oracle is slow, so a long batch repeats its questions
        goals = self._some(self._goal, self.rng.choice([1, 1, 2]))
        starts = [self.rng.choice(few) for _ in range(count)]
        return {"starts": starts, "goals": [self.rng.choice(goals) for _ in range(count)], **self._range()}

    def cost_table(self):
        return {"starts": self._some(self._start, 3), "goals": self._some(self._goal, 4), **self._range()}

    def exported(self):
        return {"start": self._cell(), "goal": self._cell()}

    def reach(self):
        return {"start": self._start(), **self._maybe(0.4, budget=self._budget), **self._moves(), **self._leg()}

    def reach_many(self):
        starts = self._some(self._start, 4)
        return {"starts": starts, "budgets": [self._budget() for _ in starts], **self._moves()}

    def threats(self):
        return {"starts": self._some(self._start, 3), **self._range(), **self._range()}

    def targets(self):
        return {"start": self._start(), **self._range(), **self._range(), **self._moves()}

    def distances(self):
        return {"sources": self._some(self._goal, 3), **self._maybe(0.3, limit=self._budget)}

    def field(self):
        goals, unit = self._some(self._goal, 3), self.oracle.ground.rules.cell_size
        values = self._maybe(0.35, values=lambda: [unit * self.rng.choice([0, 1, -3, 2.5, 9]) for _ in goals])
        return {"goals": goals, **values, **self._maybe(0.25, limit=self._budget), **self._range()}

    def field_route(self):
        return {**self.field(), "start": self._start(), **self._leg()}

    def flee(self):
        return {**self.field(), "factor": self.rng.choice([1.2, 1.2, 2, 0.5])}

    def _edit(self):
        """A change to the ground, as `(method, args, kwargs)`."""
        rng, cell = self.rng, self._cell()
        edits = [
            ("set_terrain", (cell, gp.LEGEND[rng.choice("###.3+")]), {}),
            ("set_danger", (cell, rng.choice([0, 4])), {}),
            ("set_wall", neighbours(rng, self.oracle.ground), {}),
            ("set_door", neighbours(rng, self.oracle.ground), {}),
        ]
        return rng.choices(edits, [4, 1, 2, 1])[0]

    def _edits(self):
        return self._some(self._edit, 6) if self.rng.random() < 0.5 else []

    def field_step(self):
        moves = [("move", (name, self._cell()), {}) for name in self.figures if self.rng.random() < 0.3]
        return {
            "goals": self._some(self._goal, 2),
            "starts": self._some(self._start, 8),
            "edits": moves + self._edits(),
            **self._range(),
        }

    def plan(self):
        return {"start": self._start(), "goal": self._goal(), **self._way(), **self._maybe(0.35, stop=self._mask)}

    def measure(self):
        start = self._start()
        cells = [start if isinstance(start, tuple) else self.figures[start].cell]
        stance = self.rng.choice(self.oracle.body.stances_at(cells[0]))
        for _ in range(self.rng.randrange(8)):
            hops = self.oracle.hops.leaving(stance, False)
            stray = tuple(
                np.clip(np.add(cells[-1], self._direction(cells[-1])), 0, np.subtract(self.shape, 1)).tolist()
            )
            if hops and self.rng.random() < 0.9:
                mode = self.rng.choice(sorted(set(map(_kind, hops))))  # so that the rare kinds get their turn
                hop = self.rng.choice([hop for hop in hops if _kind(hop) == mode])
                cells, stance = cells + [step.cell for step in hop.steps], hop.stance
            elif stray != cells[-1]:
                cells, stance = [*cells, stray], self.oracle.body.anchored(stray)
        return {"cells": cells, **self._leg()}

    def sight(self):
        return {"cell": any_cell(self.rng, self.shape)}

    def visible(self):
        return {**self.sight(), **self._maybe(0.6, within_cells=self._within)}

    def waypoints(self):
        return {"start": self._start(), "goal": self._cell(), "radius": self.rng.choice([0, 0, 0.2, 0.45, 0.5, 1.2])}

    def teleports(self):
        return {"start": self._start()}

    def push(self):
        start = self._start()
        cell = start if isinstance(start, tuple) else self.figures[start].cell
        direction = next(way for way in iter(lambda: self._direction(cell), None) if any(way))
        return {
            "start": start,
            "direction": direction,
            "distance": self.rng.choice([self._budget(), self._budget(), math.inf]),
            "willing": self.rng.random() < 0.5,
        }

    def drift(self):
        flow = np.reshape([self._direction(cell) for cell in np.ndindex(self.shape)], (*self.shape, -1))
        return {"start": self._start(), "flow": flow, "distance": 2 * self._budget()}

    def fall(self):
        return {"start": max(any_cell(self.rng, self.shape), any_cell(self.rng, self.shape))}

    def _pack(self):
        """Starts that are different creatures, or free cells whose blocks do not overlap."""
        ground, pack, taken = self.oracle.ground, [], set()
        occupied = {cell for it in self.figures.values() for cell in it.cells}
        for start in self._some(self._start, self.rng.choice([1, 7, 7])):
            named = not isinstance(start, tuple)
            cells = set(ground.body(self.figures[start].cell if named else start, self.oracle.mover.size))
            if taken.isdisjoint(cells) and (named or occupied.isdisjoint(cells)):
                pack.append(start)
                taken |= cells
        return pack

    def _pursuit(self):
        limits = self._maybe(0.3, budget=self._budget, stop=self._mask)
        return {"goal": self._goal(), "by_field": self.rng.random() < 0.35, **limits}

    def advance(self):
        starts = self._pack()
        breaths = self.rng.choice([self._breath(), [self._breath() for _ in starts]])
        return {"starts": starts, **self._pursuit(), **self._maybe(0.3, breath_left=lambda: breaths)}

    def field_steps(self):
        return {"starts": self._pack(), "goals": self._some(self._goal, 2), "edits": self._edits()}

    def following(self):
        return {"start": self._cell(), "goal": self._cell()}

    def chase(self):
        return {"start": self._start(), **self._pursuit(), **self._maybe(0.3, breath_left=self._breath)}

    def pack_chase(self):
        return {"starts": self._pack(), **self._pursuit()}
