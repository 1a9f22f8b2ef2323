"""What one cell costs one mover, mode by mode."""

import math
from typing import NamedTuple

from gridpath.model import Mover
from gridpath.oracle.basics import memoised, snap
from gridpath.oracle.geometry import DOWN, Cell, add
from gridpath.oracle.ground import Ground

LEAP_MODES = ("leap", "leap_up")


class Price(NamedTuple):
    """The cost of entering a cell by a step of length 1, and the check `(mode, dc)` that it needs."""

    cost: float
    mode: str
    check: tuple[str, int] | None

    @property
    def dc(self) -> int:
        return self.check[1] if self.check else 0


class Prices:
    """A mover's prices. `extra` names the tags that a step brings with it: `tight` if squeezed, `door` through one."""

    def __init__(self, ground: Ground, mover: Mover) -> None:
        self.ground, self.mover, self.rules = ground, mover, ground.rules
        self.pace = mover.speed or max(mover.mode_speeds.values(), default=0)
        self.rank = {mode: rank for rank, mode in enumerate(self.rules.modes)}
        self.factors = {mode: factor for mode in self.rules.modes if (factor := self._mode_factor(mode))}
        self.ordinary_modes = [mode for mode in self.factors if mode not in LEAP_MODES]
        self.opens_doors = any(self._factor("door", mode) for mode in self.ordinary_modes)

    def _mode_factor(self, mode: str) -> float:
        mover, default = self.mover, self.rules.modes[mode].factor
        listed = mover.mode_speeds.get(mode)
        if listed == 0 or (mover.modes is not None and mode not in mover.modes):
            return 0
        if listed is None and mover.speed == 0 and self.pace > 0:
            return 0
        if mode in mover.speed_factors:
            return mover.speed_factors[mode]
        return 1 if listed or (mover.modes is not None and default == 0) else default

    def _factor(self, name: str, mode: str) -> float:
        """Return the factor of a tag or a condition."""
        tables = self.rules.modes[mode].speed_factors, self.mover.speed_factors, self.rules.speed_factors
        return next((table[name] for table in tables if name in table), 1)

    def _slowness(self, mode: str) -> float:
        return self.pace / self.mover.mode_speeds[mode] if mode in self.mover.mode_speeds else 1

    def in_mode(self, cell: Cell, mode: str, rise: int = 0, extra: tuple[str, ...] = ()) -> Price | None:
        """Return the price of entering `cell` in `mode` while going up (1), down (-1) or on the level."""
        ground, layer = self.ground, "leap" if mode == "leap_up" else mode
        if mode not in self.factors or cell not in ground.admitted(layer):
            return None
        vertical = {0: 0, 1: self.rules.modes[mode].up, -1: self.rules.modes[mode].down}[rise]
        tags = sorted({name for name, cells in ground.tags.items() if cell in cells}.union(extra))
        factor = self.factors[mode] * math.prod(self._factor(name, mode) for name in [*tags, *self.mover.conditions])
        dc = ground.checks[mode].item(cell) if mode in ground.checks else 0
        if vertical is None or factor == 0 or dc > self.mover.max_dc.get(mode, math.inf):
            return None
        cost = self.rules.cell_size * (ground.layers[layer].item(cell) / factor + vertical) * self._slowness(mode)
        return Price(cost, mode, (mode, dc) if dc else None)

    @memoised
    def cheapest(self, cell: Cell, rise: int, extra: tuple[str, ...]) -> Price | None:
        """Return the price of an ordinary step into `cell`."""
        prices = filter(None, (self.in_mode(cell, mode, rise, extra) for mode in self.ordinary_modes))
        return min(prices, key=lambda price: (snap(price.cost), price.dc, self.rank[price.mode]), default=None)

    def on_plain_floor(self) -> Price | None:
        """Return the price of walking, or crawling, onto a cell with the cost 1 and no tags."""
        prices = []
        for mode in self.factors.keys() & {"walk", "crawl"}:
            factor = self.factors[mode] * math.prod(self._factor(name, mode) for name in self.mover.conditions)
            if factor:
                prices.append(Price(self.rules.cell_size / factor * self._slowness(mode), mode, None))
        return min(prices, key=lambda price: (snap(price.cost), self.rank[price.mode]), default=None)

    def admits(self, cell: Cell) -> bool:
        """Return whether the mover could enter `cell` by a level step."""
        return self.cheapest(cell, 0, ()) is not None

    def clings(self, cell: Cell) -> bool:
        """Return whether the mover could enter `cell` on the level only by climbing."""
        return [mode for mode in self.ordinary_modes if self.in_mode(cell, mode)] == ["climb"]

    def straight_up(self, cell: Cell, extra: tuple[str, ...]) -> Price | None:
        """Return the price of entering `cell` from right below, digging out if no mode may make the step."""
        price = self.cheapest(cell, 1, extra)
        if price is None and self.admits(cell):
            return self.in_mode(add(cell, DOWN), "dig", 1, extra)
        return price

    def dearest(self, prices: list[Price]) -> Price:
        """Return the price of a position, given those of its cells."""
        dearest = max(prices, key=lambda price: (snap(price.cost), -self.rank[price.mode]))
        hardest = max(prices, key=lambda price: (price.dc, -self.rank[price.mode]))
        return dearest._replace(check=hardest.check)
