"""Every way to leave a stance, creatures aside: steps, links, leaps, descents, drops and teleports."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gridpath.oracle.basics import ceiling, memoised
from gridpath.oracle.body import Body, Stance
from gridpath.oracle.geometry import (
    DOWN,
    UP,
    Cell,
    Direction,
    add,
    around,
    axes,
    block,
    offset,
    rise,
)
from gridpath.oracle.prices import Price
from gridpath.oracle.sliding import fallen_through, is_held_up, way_is_open
from gridpath.oracle.squeezing import squeezed_prices

TAKE_OFF_MODES = ("walk", "crawl", "climb")


class Step(NamedTuple):
    """One stance entered."""

    stance: Stance
    cost: float
    mode: str
    length: float  # in cells
    check: tuple[str, int] | None = None

    @property
    def cell(self) -> Cell:
        return self.stance.cell

    @property
    def size(self) -> int:
        return self.stance.size


class Hop(NamedTuple):
    """Steps that are taken all or not at all: one, or a leap, descent or drop. `odd` is the parity after."""

    steps: tuple[Step, ...]
    odd: bool

    @property
    def end(self) -> Cell:
        return self.steps[-1].cell

    @property
    def stance(self) -> Stance:
        return self.steps[-1].stance

    @property
    def mode(self) -> str:
        return self.steps[0].mode

    @property
    def is_forced(self) -> bool:
        """A drop falls too, but begins with a step that the mover chose."""
        return self.mode in ("forced", "fall")

    @property
    def cost(self) -> float:
        return sum(step.cost for step in self.steps)


class Hops:
    """Lists the hops of one mover."""

    def __init__(self, body: Body) -> None:
        self.body, self.prices, self.ground = body, body.prices, body.ground
        self.rules, self.teleport = body.ground.rules, body.prices.mover.teleport

    @memoised
    def leaving(self, stance: Stance, odd: bool) -> list[Hop]:
        """Return the hops from `stance` other than teleports. Ordinary steps come first, because they win ties."""
        if self.prices.pace == 0:
            return []
        kinds = self.ordinary, self._links, self._leaps, self._descents, self._drops
        return [hop for kind in kinds for hop in kind(stance, odd)]

    @memoised
    def _priced(self, stance: Stance, price: Price, length: float, odd: bool) -> Hop:
        # Shared by all the steps into a stance, which keeps a large map's graph small.
        return Hop((Step(stance, price.cost * length, price.mode, length, price.check),), odd)

    def ordinary(self, stance: Stance, odd: bool) -> Iterator[Hop]:
        for direction in self.ground.steps_from(stance.origin):
            for target in self.body.stances_in(add(stance.origin, direction)):
                for price in self._step_prices(stance, direction, target):
                    yield self._priced(target, price, *self.ground.stride(direction, odd))

    def _step_prices(self, source: Stance, direction: Direction, target: Stance) -> list[Price]:
        if source.size == target.size == self.body.full:
            if price := self._full_size_price(source.cell, direction, target.cell):
                return [price]
            if self.body.full == 1 or not rise(direction):
                return []
        return squeezed_prices(self.body, source, target, self.ground.steps_from(source.origin))

    def _full_size_price(self, cell: Cell, direction: Direction, end: Cell) -> Price | None:
        body, ground, size = self.body, self.ground, self.body.full
        price = body.price(end, size, direction, ground.crosses(ground.doors, cell, direction, size))
        if price is None:
            return None

        def clear(position: Cell) -> bool:
            return body.is_clear(position, size, body.digs(end, size, price))

        return price if ground.passes(cell, direction, size, self.rules.corners, clear) else None

    def _links(self, stance: Stance, odd: bool) -> Iterator[Hop]:
        if stance.cell != stance.origin:
            return
        for end, cost in self.ground.links.get(stance.cell, {}).items():
            if self.body.can_be(end):
                yield Hop((Step(self.body.anchored(end), cost, "link", 0),), odd)

    def _leaps(self, stance: Stance, odd: bool) -> Iterator[Hop]:
        cell = stance.cell
        level = [direction for direction in self.ground.steps_from(cell) if not rise(direction)]
        runs = [("leap", direction, [direction]) for direction in level]
        if len(cell) == 3:
            runs.append(("leap_up", UP, [direction for direction in level if axes(direction) == 1]))
        runs = [run for run in runs if run[0] in self.prices.factors]
        if runs and stance.size == self.body.full and self._may_take_off(cell):
            for mode, direction, landings in runs:
                yield from self._run(cell, odd, mode, direction, landings)

    def _may_take_off(self, cell: Cell) -> bool:
        footing = (self.prices.in_mode(part, mode) for part in block(cell, self.body.full) for mode in TAKE_OFF_MODES)
        return self.body.fits(cell, self.body.full) and any(footing)

    def _run(self, cell: Cell, odd: bool, mode: str, direction: Direction, landings: list[Direction]) -> Iterator[Hop]:
        """Yield the leaps that run from `cell` in `direction` and land by a step in one of `landings`."""
        full, most = self.body.full, ceiling(self.prices.pace)
        run = Hop((), odd)

        def extended(hop: Hop, way: Direction, price: Price | None) -> Hop | None:
            here = hop.end if hop.steps else cell
            if price is None:
                return None
            clear = partial(self._is_clear_in_leap, self.body.digs(add(here, way), full, price))
            if not self.ground.passes_without_doors(here, way, full, self.rules.corners, clear):
                return None
            there = add(here, way)
            last = self._priced(Stance(there, full, there), price, *self.ground.stride(way, hop.odd))
            longer = Hop(hop.steps + last.steps, last.odd)
            return longer if longer.cost <= most else None

        position = add(cell, direction)
        while longer := extended(run, direction, self._mid_air_price(position, mode)):
            run = longer
            if mode == "leap":
                direction = self.ground.straight_on(offset(direction, position), direction)
                landings = [direction]
            for way in landings:
                if leap := extended(run, way, self.body.price(add(position, way), full, way, False)):
                    yield leap
            position = add(position, direction)

    def _leap_price(self, cell: Cell, mode: str) -> Price | None:
        return self.prices.in_mode(cell, mode, 1 if mode == "leap_up" else 0)

    @memoised
    def _mid_air_price(self, cell: Cell, mode: str) -> Price | None:
        def admits(part: Cell) -> bool:
            return bool(self._leap_price(part, mode)) or self.prices.admits(part)

        prices = [price for part in block(cell, self.body.full) if (price := self._leap_price(part, mode))]
        fits = prices and self.ground.is_room(cell, self.body.full, admits, self.body.dividers)
        return self.prices.dearest(prices) if fits else None

    @memoised
    def _is_clear_in_leap(self, digging: bool, cell: Cell) -> bool:
        def clear(part: Cell) -> bool:
            enterable = bool(self._leap_price(part, "leap")) or self.prices.admits(part)
            return enterable and (digging or part not in self.ground.solid)

        is_airy = self.ground.is_room(cell, self.body.full, clear, self.body.dividers)
        return is_airy or self.body.is_clear(cell, self.body.full, digging)

    def _descents(self, stance: Stance, odd: bool) -> list[Hop]:
        if self.rules.descend_cost is None or len(stance.cell) == 2:
            return []
        hops = []
        for corner in self.body.corners(stance):
            here, steps = stance, list[Step]()
            while below := self._sink(here, corner):
                steps.append(Step(below, 0 if steps else self.rules.descend_cost, "descend", 1))
                hops.append(Hop(tuple(steps), odd))
                here, corner = below, add(corner, DOWN)
        return list(dict.fromkeys(hops))

    def _sink(self, stance: Stance, corner: Cell) -> Stance | None:
        """Return the stance one level down in a descent that keeps to `corner`, or `None` if it cannot go on."""
        body = self.body
        for below in body.stances_in(add(stance.origin, DOWN)):
            if add(corner, DOWN) in body.corners(below):
                size, extra = min(stance.size, below.size), body.squeeze_tags(below.size)
                first = stance.cell if size == body.full else corner
                flies = all(self.prices.in_mode(part, "fly", 0, extra) for part in block(below.cell, below.size))
                if flies and not self.ground.crosses(self.ground.walls_and_doors, first, DOWN, size):
                    return below
        return None

    def _drops(self, stance: Stance, odd: bool) -> Iterator[Hop]:
        full, most = self.body.full, ceiling(self.prices.mover.max_drop)
        price = self.prices.on_plain_floor() if most else None
        if price is None or stance.size < full or not self._may_take_off(stance.cell):
            return
        for direction in self.ground.steps_from(stance.cell):
            if not rise(direction) and (out := self._step_off(stance.cell, odd, direction, price)):
                cells = fallen_through(self.ground, out.end, full)
                if cells and len(cells) * self.rules.cell_size <= most and self.body.fits(cells[-1], full):
                    yield Hop(
                        out.steps + tuple(Step(Stance(cell, full, cell), 0, "fall", 1) for cell in cells), out.odd
                    )

    def _step_off(self, cell: Cell, odd: bool, direction: Direction, price: Price) -> Hop | None:
        """Return the steps straight out, no more than the mover is wide, after which nothing holds it up."""
        full, steps = self.body.full, list[Step]()
        while len(steps) < full and way_is_open(self.ground, cell, direction, full):
            cell, (length, odd) = add(cell, direction), self.ground.stride(direction, odd)
            steps.append(Step(Stance(cell, full, cell), price.cost * length, price.mode, length))
            if not is_held_up(self.ground, cell, full):
                return Hop(tuple(steps), odd)
        return None

    def is_teleport_target(self, cell: Cell) -> bool:
        return self.body.can_be(cell) and not self.body.has_tag(cell, self.body.size_at(cell), "no_teleport")

    def teleport_fault(self, start: Cell, end: Cell, has_room: bool) -> str | None:
        """Return why the ground refuses a teleport, or `None` if it does not."""
        assert self.teleport is not None
        distance = self.rules.cell_size * self.ground.distance(start, end)
        if distance > ceiling(self.teleport.range):
            return "range"
        if not has_room:
            return "blocked"
        if self.teleport.sight and not self.ground.line_of_effect(start, end):
            return "sight"
        return None

    @memoised
    def teleports(self, stance: Stance, odd: bool) -> list[Hop]:
        cell = stance.cell
        if self.teleport is None or cell != stance.origin:
            return []
        nearby = around(cell, ceiling(self.teleport.range) / self.rules.cell_size, self.ground.shape)
        ends = [
            end for end in nearby if end != cell and not self.teleport_fault(cell, end, self.is_teleport_target(end))
        ]
        return [Hop((Step(self.body.anchored(end), self.teleport.cost, "teleport", 0),), odd) for end in ends]
