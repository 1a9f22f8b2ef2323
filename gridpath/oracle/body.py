"""A mover's body on the ground: where it fits, where it squeezes, and what a position costs and holds."""

from typing import NamedTuple

import numpy as np

from gridpath.oracle.basics import memoised
from gridpath.oracle.geometry import UP, Cell, Direction, block, offset, rise
from gridpath.oracle.prices import Price, Prices


class Stance(NamedTuple):
    """A body of side `size` whose first cell is `cell`: the full block that starts at `origin`, or a corner of it."""

    cell: Cell
    size: int
    origin: Cell


class Body:
    """A position is named by the mover's own cell; `size` is the side of the block that it covers there."""

    def __init__(self, prices: Prices, own_danger: np.ndarray | None) -> None:
        self.prices, self.ground = prices, prices.ground
        self.full = prices.mover.size
        self.squeezed = max(self.full - 1, 1)
        self.dividers = self.ground.walls if prices.opens_doors else self.ground.walls_and_doors
        self.dangers = self.ground.danger if own_danger is None else self.ground.danger + own_danger

    @memoised
    def fits(self, cell: Cell, size: int) -> bool:
        return self.ground.is_room(cell, size, self.prices.admits, self.dividers)

    def size_at(self, cell: Cell) -> int:
        return self.full if self.full == 1 or self.fits(cell, self.full) else self.squeezed

    def cells_at(self, cell: Cell) -> list[Cell]:
        return self.ground.body(cell, self.size_at(cell))

    def squeeze_tags(self, size: int) -> tuple[str, ...]:
        return ("tight",) if size < self.full else ()

    def can_be(self, cell: Cell) -> bool:
        return self._price(cell, self.size_at(cell), 0, False, False) is not None

    def anchored(self, cell: Cell) -> Stance:
        """Return the stance whose body and block both start at `cell`."""
        return Stance(cell, self.size_at(cell), cell)

    def corners(self, stance: Stance) -> list[Cell]:
        """Return the first cell of each smaller body that a stance may step with."""
        return block(stance.origin, 2) if stance.size > self.squeezed else [stance.cell]

    def origins(self, cell: Cell) -> list[Cell]:
        """Return the first cell of each block in which the body could start at `cell`."""
        return [offset(shift, cell) for shift in block((0,) * len(cell), min(self.full, 2))]

    @memoised
    def stances_in(self, origin: Cell) -> list[Stance]:
        """Return the stances of the block that starts at `origin`, which may be off the map."""
        if self.fits(origin, self.full):
            return [Stance(origin, self.full, origin)]
        corners = block(origin, 2) if self.full > 1 else []
        return [
            Stance(cell, self.squeezed, origin) for cell in corners if self._price(cell, self.squeezed, 0, False, False)
        ]

    @memoised
    def stances_at(self, cell: Cell) -> list[Stance]:
        """Return the stances that count as being at `cell`, from any of which a move may start."""
        if self.size_at(cell) == self.full or not self.can_be(cell):
            return [self.anchored(cell)]
        return [stance for origin in self.origins(cell) for stance in self.stances_in(origin) if stance.cell == cell]

    def is_passing(self, stance: Stance) -> bool:
        """Return whether a stance can only be passed through: it is squeezed, at a cell where the full size fits."""
        return stance.size < self.size_at(stance.cell)

    def price(self, cell: Cell, size: int, direction: Direction, door: bool) -> Price | None:
        """Return the price of an ordinary step into a position, perhaps through a closed thin door."""
        return self._price(cell, size, rise(direction), direction == UP, door)

    @memoised
    def _price(self, cell: Cell, size: int, rise: int, straight_up: bool, door: bool) -> Price | None:
        if not self.fits(cell, size):
            return None
        extra = self.squeeze_tags(size) + ("door",) * door
        prices = []
        for part in block(cell, size):
            price = self.prices.straight_up(part, extra) if straight_up else self.prices.cheapest(part, rise, extra)
            if price is None:
                return None
            prices.append(price)
        return self.prices.dearest(prices)

    def digs(self, cell: Cell, size: int, price: Price) -> bool:
        """Return whether a step at `price` digs into a solid cell."""
        return price.mode == "dig" and self.has_tag(cell, size, "solid")

    @memoised
    def is_clear(self, cell: Cell, size: int, digging: bool) -> bool:
        """Return whether a position on the way round a corner is clear."""
        is_open = self.ground.is_room(cell, size, self.lets_by, self.dividers)
        return is_open and (digging or not self.has_tag(cell, size, "solid"))

    def lets_by(self, cell: Cell) -> bool:
        """Return whether a cell is open to the mover, or else is one whose corner the rules let it cut."""
        is_hard = cell in self.ground.solid or cell in self.ground.tagged("door")
        return self.prices.admits(cell) or (self.ground.rules.corners == "solid" and not is_hard)

    @memoised
    def has_tag(self, cell: Cell, size: int, name: str) -> bool:
        return not self.ground.tagged(name).isdisjoint(block(cell, size))

    @memoised
    def is_underwater(self, cell: Cell, size: int) -> bool:
        return self.ground.tagged("underwater").issuperset(self.ground.body(cell, size))

    @memoised
    def danger(self, cell: Cell, size: int) -> float:
        return max(self.dangers.item(part) for part in self.ground.body(cell, size))
