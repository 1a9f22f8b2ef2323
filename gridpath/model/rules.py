"""How a game prices movement: its modes, tags and conditions."""

import enum
import math
from collections.abc import Mapping
from typing import Any

from . import checking
from .checking import Factor
from .errors import InvalidValueError, LimitError, unknown_name
from .frozen import Frozen
from .layouts import GRIDS, SQUARE
from .limits import MAX_MODES, MAX_TAGS

DIAGONALS = ("none", "equal", "exact", "alternating")
CORNERS = ("strict", "solid", "loose", "ignore")
SPECIAL_MODES = ("link", "descend", "teleport", "forced", "fall", "tumble")


class DC(enum.IntEnum):
    """Named difficulty classes for checks."""

    AVERAGE = 15
    DIRE = 25
    HEROIC = 30


class Mode(Frozen):
    """One way to move, such as walking or swimming.

    `factor` multiplies speed, and 0 closes the mode to movers that do not open it. `up` and `down` are added to the
    cost of a step that changes level; `None` forbids that step. `speed_factors` override the rules' and the mover's
    factors for tags and conditions, in this mode only.
    """

    factor: float
    up: float | None
    down: float | None
    speed_factors: Mapping[str, float]

    def __init__(
        self,
        factor: Factor,
        up: float | None = 0,
        down: float | None = 0,
        speed_factors: Mapping[str, Factor] | None = None,
    ) -> None:
        self._freeze(
            factor=checking.factor(factor, "factor"),
            up=checking.optional(up, "up", checking.amount),
            down=checking.optional(down, "down", checking.amount),
            speed_factors=checking.named(speed_factors, "speed_factors", checking.factor),
        )


class Rules(Frozen):
    """How a game prices movement.

    `cell_size` is the cost of one plain step. `diagonals` is "none", "equal", "exact", "alternating" or a length
    from 1 to 2. `corners` is "strict", "solid", "loose" or "ignore". `modes` defaults to walking alone; its order
    breaks ties. Each key of `speed_factors` may serve as a tag or a condition. `breath` and `move_seconds` are in
    seconds. `descend_cost` lets flyers sink any distance for that flat cost.

    `grid` is "square", or hexagons whose odd or even rows are shifted right ("odd-r", "even-r") or whose columns are
    shifted down ("odd-q", "even-q"). On hexagons, `diagonals` and `corners` have no effect.
    """

    grid: str
    cell_size: float
    diagonals: str | float
    corners: str
    modes: Mapping[str, Mode]
    speed_factors: Mapping[str, float]
    breath: float
    move_seconds: float
    descend_cost: float | None

    def __init__(
        self,
        *,
        grid: str = SQUARE,
        cell_size: float = 1,
        diagonals: str | float = "exact",
        corners: str = "strict",
        modes: Mapping[str, Mode] | None = None,
        speed_factors: Mapping[str, Factor] | None = None,
        breath: float = math.inf,
        move_seconds: float = 6,
        descend_cost: float | None = None,
    ) -> None:
        if not isinstance(corners, str) or corners not in CORNERS:
            raise unknown_name("corner rule", corners, CORNERS, f"corners is one of: {', '.join(CORNERS)}.")
        if not isinstance(grid, str) or grid not in GRIDS:
            raise unknown_name("grid", grid, GRIDS, f"grid is one of: {', '.join(GRIDS)}.")
        self._freeze(
            grid=grid,
            cell_size=checking.positive(cell_size, "cell_size"),
            diagonals=_check_diagonals(diagonals),
            corners=corners,
            modes=checking.named({"walk": Mode(1)} if modes is None else modes, "modes", _check_mode),
            speed_factors=checking.named(speed_factors, "speed_factors", checking.factor),
            breath=checking.allowance(breath, "breath"),
            move_seconds=checking.positive(move_seconds, "move_seconds"),
            descend_cost=checking.optional(descend_cost, "descend_cost", checking.amount),
        )
        self._check_vocabulary()

    def variant(self, **changes: Any) -> "Rules":
        """Return a copy with some arguments changed. `modes` and `speed_factors` are merged in.

        >>> import gridpath as gp
        >>> woods = gp.SQUARES.variant(diagonals="alternating", speed_factors={"forest": "half"})
        >>> woods.speed_factors["forest"], woods.speed_factors["difficult"]
        (0.5, 0.5)
        """
        for merged in ("modes", "speed_factors"):
            changes[merged] = {**getattr(self, merged), **checking.mapping(changes.get(merged), merged)}
        return self._replace(**changes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and super().__eq__(other) and list(self.modes) == list(other.modes)

    __hash__ = Frozen.__hash__

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        super().__setstate__({"grid": SQUARE} | arguments)  # older pickles have none

    def check_mode(self, name: Any) -> str:
        """Return `name` if it is a mode of these rules; else raise `UnknownNameError`."""
        if isinstance(name, str) and name in self.modes:
            return name
        raise unknown_name("mode", name, self.modes, "Add one with rules.variant(modes={name: gp.Mode(factor)}).")

    def check_tag(self, name: Any) -> str:
        """Return `name` if it is a tag or condition of these rules; else raise `UnknownNameError`."""
        if isinstance(name, str) and name in self.speed_factors:
            return name
        remedy = "Add one with rules.variant(speed_factors={name: factor})."
        raise unknown_name("tag or condition", name, self.speed_factors, remedy)

    def _check_vocabulary(self) -> None:
        if not self.modes:
            raise InvalidValueError("modes is empty; rules need at least one mode.")
        if len(self.modes) > MAX_MODES or len(self.speed_factors) > MAX_TAGS:
            raise LimitError(f"Rules are limited to {MAX_MODES} modes and {MAX_TAGS} speed_factors.")
        for name, mode in self.modes.items():
            if name in SPECIAL_MODES:
                raise InvalidValueError(f"{name!r} names a special step in routes, so it cannot be a mode.")
            if name in self.speed_factors:
                raise InvalidValueError(f"{name!r} is a mode. Set its factor with modes={{{name!r}: gp.Mode(factor)}}.")
            for tag in mode.speed_factors:
                self.check_tag(tag)


def _check_mode(mode: Any, what: str) -> Mode:
    return checking.instance(mode, Mode, what)


def _check_diagonals(diagonals: Any) -> str | float:
    remedy = f"diagonals is one of {', '.join(DIAGONALS)}, or a number from 1 to 2."
    if isinstance(diagonals, str):
        if diagonals not in DIAGONALS:
            raise unknown_name("diagonal rule", diagonals, DIAGONALS, remedy)
        return diagonals
    length = checking.real(diagonals, "diagonals")
    if isinstance(diagonals, bool) or not 1 <= length <= 2:
        raise InvalidValueError(f"A diagonal cannot have the length {diagonals!r}: {remedy}")
    return length
