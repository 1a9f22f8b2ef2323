"""The other creatures, as one mover meets them."""

from collections.abc import Iterable

from gridpath.model.errors import InvalidValueError
from gridpath.oracle.body import Body, Stance
from gridpath.oracle.geometry import Cell, block
from gridpath.oracle.ground import Name
from gridpath.oracle.hops import Hop, Step

Place = Cell | Name


def cell_of(body: Body, place: Place) -> Cell:
    return place if isinstance(place, tuple) else body.ground.figures[place].cell


def own_creature(body: Body, start: Place) -> list[Name]:
    """Return the name of the placed creature that is the mover itself, in a list that is empty if there is none."""
    mover, figures = body.prices.mover, body.ground.figures
    there = [it for it in figures.values() if it.cell == start] if isinstance(start, tuple) else [figures[start]]
    matching = [it.name for it in there if (it.team, it.size) == (mover.team, mover.size)]
    if not matching and any(it.name not in mover.shares for it in there):
        raise InvalidValueError(f"The creature at {start!r} differs from the mover in team or size.")
    return sorted(matching, key=lambda name: name in mover.shares)[:1]


class Crowd:
    """Every placed creature but the `absent` ones."""

    def __init__(self, body: Body, absent: Iterable[Name] = ()) -> None:
        self.body, self.mover = body, body.prices.mover
        gone = set(absent)
        others = [it for it in body.ground.figures.values() if it.name not in gone]
        unshared = [it for it in others if it.name not in self.mover.shares]
        foes = [it for it in unshared if it.team is None or it.team != self.mover.team]
        self.foes = foes
        self.occupied, self.unshared, self.hostile = (
            frozenset(cell for it in group for cell in it.cells) for group in (others, unshared, foes)
        )

    def meets_foe(self, step: Step) -> bool:
        return bool(self.hostile) and not self.hostile.isdisjoint(block(step.cell, step.size))

    def foes_met(self, step: Step) -> list[Name]:
        body = set(block(step.cell, step.size))
        return sorted((it.name for it in self.foes if not body.isdisjoint(it.cells)), key=str)

    def count_checks(self, hop: Hop) -> int:
        """Return how many entries a hop adds to `Route.checks`."""
        return sum((step.check is not None) + self.meets_foe(step) for step in hop.steps)

    def allows(self, hop: Hop) -> bool:
        if hop.mode == "teleport":
            return not self.is_occupied(hop.end)
        return not self.hostile or self.mover.tumble or not any(map(self.meets_foe, hop.steps))

    def admits(self, cell: Cell) -> bool:
        """Return whether the mover can be at a position, if only to pass through."""
        return self.body.can_be(cell) and (self.mover.tumble or self.hostile.isdisjoint(self.body.cells_at(cell)))

    def standing_room(self, cell: Cell) -> list[Cell]:
        """Return the larger of the mover's body and the block that the world would give it."""
        return block(cell, max(self.body.size_at(cell), self.body.ground.span(cell, self.body.full)))

    def is_occupied(self, cell: Cell) -> bool:
        return not self.occupied.isdisjoint(self.standing_room(cell))

    def may_end(self, cell: Cell, start: Cell | None = None) -> bool:
        return cell == start or self.unshared.isdisjoint(self.standing_room(cell))

    def may_end_in(self, stance: Stance, start: Cell | None = None) -> bool:
        return not self.body.is_passing(stance) and self.may_end(stance.cell, start)

    def is_crowded(self, stance: Stance) -> bool:
        cell, size, _ = stance
        return size < self.body.full or self.body.has_tag(cell, size, "tight") or self.is_occupied(cell)
