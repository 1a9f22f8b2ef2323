"""`Setting`: what gives a route's records their meaning."""

import math
from typing import Any

from ...kernels.grid import DROP_MODE, LINK_MODE
from ...kernels.rules.budget import most_covered_by
from ...model import Mover, World
from ...model.cells import Cell
from ...model.rules import SPECIAL_MODES
from ...model.store import Snapshot
from .rolls import Foes


class Setting:
    """What the records of one finder's routes refer to, from one edit to the next."""

    __slots__ = ("_foes", "mover", "origin", "rules", "shape", "source", "world")

    def __init__(self, world: World, mover: Mover, source: Any = None, origin: Cell | None = None) -> None:
        self.world: World | None = world
        self.source = source  # a `WorldSnapshot`, or what `WorldSnapshot.of` makes one from
        self.shape, self.rules, self.mover = world._ground.shape, world._rules, mover
        self.origin = origin  # where the mover is placed, for routes that start elsewhere
        self._foes: Foes | None = None

    @property
    def foes(self) -> Foes:
        """As they stood when the routes were found."""
        if self._foes is None:
            assert self.world is not None
            source = self.source
            with self.world._guard.lock:
                roster = (Snapshot(*source[3]) if isinstance(source, tuple) else source._roster).restore()
            self._foes = Foes(roster, self.shape, self.mover)
        return self._foes

    @property
    def breath(self) -> float:
        """In seconds."""
        return self.rules.breath if self.mover.breath is None else self.mover.breath

    @property
    def lungs(self) -> float:
        """What consecutive steps under water may cost."""
        return self.held_at(0.0) if self.breath < math.inf else math.inf

    @property
    def _pace(self) -> float:
        return self.mover.pace or 1e-200  # a mover that cannot move still has seconds to count

    def held_at(self, breath_left: float) -> float:
        """Return the cost of the steps under water that would leave this many seconds."""
        if self.breath == math.inf:
            return 0.0
        return self._pace * max(self.breath - breath_left, 0.0) / self.rules.move_seconds

    def breath_left(self, held: float) -> float:
        if not held or self.breath == math.inf:
            return self.breath
        left = self.breath - held * self.rules.move_seconds / self._pace
        return max(left, 0.0) if held <= most_covered_by(most_covered_by(self.lungs)) else left

    def mode_name(self, mode: int) -> str:
        if mode == DROP_MODE:
            return "fall"
        return SPECIAL_MODES[mode - LINK_MODE] if mode >= LINK_MODE else list(self.rules.modes)[mode]

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        kept = {"shape": self.shape, "rules": self.rules, "mover": self.mover, "origin": self.origin}
        return None, kept | {"world": None, "_foes": self.foes if self.mover.tumble else None}
