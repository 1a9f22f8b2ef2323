"""Drawn paths: what a given list of cells costs, and all that a `Route` reports about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate

from gridpath.oracle.basics import ceiling, tied
from gridpath.oracle.body import Stance
from gridpath.oracle.breath import Lungs
from gridpath.oracle.crowd import Crowd
from gridpath.oracle.geometry import Cell
from gridpath.oracle.hops import Hop, Hops, Step
from gridpath.oracle.prices import LEAP_MODES
from gridpath.oracle.rolls import Roll, rolls_in_move

SPECIAL_MODES = ("link", "descend", "teleport", "fall", *LEAP_MODES)


@dataclass(frozen=True)
class Trail:
    """The oracle's `Route`: hops taken from `start`, which has the given parity and seconds of breath."""

    crowd: Crowd
    start: Cell
    odd_at_start: bool
    breath_at_start: float
    hops: tuple[Hop, ...] = ()

    def then(self, *hops: Hop) -> "Trail":
        return Trail(self.crowd, self.start, self.odd_at_start, self.breath_at_start, self.hops + hops)

    @property
    def steps(self) -> list[Step]:
        return [step for hop in self.hops for step in hop.steps]

    @property
    def cells(self) -> list[Cell]:
        return [self.start, *(step.cell for step in self.steps)]

    @property
    def end(self) -> Cell:
        return self.hops[-1].end if self.hops else self.start

    @property
    def stance(self) -> Stance:
        return self.hops[-1].stance if self.hops else self.crowd.body.anchored(self.start)

    @property
    def stances(self) -> list[Stance]:
        """The stances that the next hop may leave from."""
        return [self.stance] if self.hops else self.crowd.body.stances_at(self.start)

    @property
    def costs(self) -> list[float]:
        return list(accumulate((step.cost for step in self.steps), initial=0.0))

    @property
    def cost(self) -> float:
        return self.costs[-1]

    @property
    def modes(self) -> list[str]:
        return [step.mode for step in self.steps]

    @property
    def special_steps(self) -> int:
        return sum(mode in SPECIAL_MODES for mode in self.modes)

    @property
    def danger(self) -> float:
        return sum(self.crowd.body.danger(step.cell, step.size) for step in self.steps)

    @property
    def checks(self) -> list[tuple[Cell, str, int | None]]:
        checks: list[tuple[Cell, str, int | None]] = []
        for step in (step for hop in self.hops if not hop.is_forced for step in hop.steps):
            if step.check:
                checks.append((step.cell, *step.check))
            if self.crowd.meets_foe(step):
                checks.append((step.cell, "tumble", None))
        return checks

    def rolls(self, budget: float) -> list[Roll]:
        """Return the rolls of each move in turn. A move ends at the last rest that it can pay for, or else the next."""
        steps, costs, rolls = self.steps, self.costs, list[Roll]()
        rests = {len(prefix.steps) for prefix in self._rests()} | {len(steps)}
        begun = move = 0
        while begun < len(steps) and not self.hops[0].is_forced:
            ahead = sorted(rest for rest in rests if rest > begun)
            end = max((rest for rest in ahead if costs[rest] - costs[begun] <= ceiling(budget)), default=ahead[0])
            rolls += rolls_in_move(self.crowd, steps[begun:end], move)
            begun, move = end, move + 1
        return rolls

    @property
    def distance(self) -> float:
        return sum(step.length for step in self.steps) * self.crowd.body.ground.rules.cell_size

    @property
    def crowded(self) -> bool:
        return self.crowd.is_crowded(self.stance)

    @property
    def odd_diagonal(self) -> bool:
        return self.hops[-1].odd if self.hops else self.odd_at_start

    @property
    def breath_left(self) -> float:
        return Lungs(self.crowd.body).after(self.breath_at_start, self.steps)

    @property
    def drop(self) -> float:
        return self.modes.count("fall") * self.crowd.body.ground.rules.cell_size

    def truncate(self, budget: float) -> "Trail":
        """Return the longest prefix within `budget` that ends where a move may end."""
        return [prefix for prefix in self._rests() if prefix.cost <= ceiling(budget)][-1]

    def _rests(self) -> Iterator["Trail"]:
        """Yield each prefix that ends where a move may end."""
        yield (prefix := Trail(self.crowd, self.start, self.odd_at_start, self.breath_at_start))
        for hop in self.hops:
            # The first part of a descent is a descent too; the first part of a leap or a drop is nothing.
            lengths = range(1, len(hop.steps)) if hop.mode == "descend" else ()
            for part in [*(Hop(hop.steps[:length], hop.odd) for length in lengths), hop]:
                longer = prefix.then(part)
                if self.crowd.may_end_in(longer.stance, self.start):
                    yield longer
            prefix = prefix.then(hop)


def cheapest_reading(hops: Hops, empty: Trail, cells: Sequence[Cell]) -> Trail | None:
    """Return the cheapest way to go through exactly `cells`, or `None` if there is no legal one."""

    def better(a: Trail, b: Trail) -> Trail:
        if tied(a.cost, b.cost):
            return min(a, b, key=lambda trail: (trail.danger, trail.special_steps))
        return min(a, b, key=lambda trail: trail.cost)

    readings: list[dict[tuple[Stance, bool], Trail]] = [{} for _ in cells]  # up to each cell, by stance and parity
    readings[0] = {(stance, empty.odd_diagonal): empty for stance in empty.stances}
    for index, reading in enumerate(readings):
        for (stance, odd), trail in reading.items():
            for hop in filter(empty.crowd.allows, hops.leaving(stance, odd)):
                last, key = index + len(hop.steps), (hop.stance, hop.odd)
                if [step.cell for step in hop.steps] == list(cells[index + 1 : last + 1]):
                    longer = trail.then(hop)
                    readings[last][key] = better(readings[last].get(key, longer), longer)
    return reduce(better, readings[-1].values()) if readings[-1] else None
