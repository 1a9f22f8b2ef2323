"""One kind of creature, and how it moves."""

import math
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from . import checking
from .checking import Factor, Team
from .errors import unknown_name
from .frozen import Frozen
from .limits import MAX_SIZE, MAX_TELEPORTS
from .rules import Rules


class Teleport(Frozen):
    """A mover's power to jump up to `range` (in the rules' units), `uses` times a query, for `cost` each.

    With `sight`, it must see where it lands. `range` and `uses` may be `inf`.
    """

    range: float
    uses: float
    cost: float
    sight: bool

    def __init__(self, range: float, uses: float = 1, cost: float = 0, sight: bool = True) -> None:
        endless = checking.allowance(uses, "uses") == math.inf
        self._freeze(
            range=checking.allowance(range, "range"),
            uses=math.inf if endless else checking.whole(uses, "uses", 0, MAX_TELEPORTS),
            cost=checking.amount(cost, "cost"),
            sight=checking.flag(sight, "sight"),
        )


class Mover(Frozen):
    """One kind of creature. A hundred goblins share one.

    `speed` is the budget of one move, in the rules' units. `modes`, if given, are the only modes that it uses.
    `mode_speeds` open modes and give them their own speed. `speed_factors` override the rules' factors for modes, tags
    and conditions; `conditions` apply theirs to every step. It covers `size` × `size` cells. It may pass creatures of
    its `team`, any creature if it can `tumble`, and may stop on those named in `shares`. `max_dc` closes a mode where
    its check is harder. `breath` overrides the rules' seconds. `caution` weighs danger against cost. It will step
    off an edge and fall up to `max_drop`, in the rules' units.
    """

    speed: float
    modes: frozenset[str] | None
    mode_speeds: Mapping[str, float]
    speed_factors: Mapping[str, float]
    conditions: frozenset[str]
    size: int
    team: Team
    tumble: bool
    shares: frozenset[str]
    max_dc: Mapping[str, float]
    breath: float | None
    teleport: Teleport | None
    caution: float
    max_drop: float

    def __init__(
        self,
        speed: float = 30,
        *,
        modes: Iterable[str] | None = None,
        mode_speeds: Mapping[str, float] | None = None,
        speed_factors: Mapping[str, Factor] | None = None,
        conditions: Iterable[str] = (),
        size: int = 1,
        team: Team | Enum = None,
        tumble: bool = False,
        shares: Iterable[str] = (),
        max_dc: Mapping[str, float] | None = None,
        breath: float | None = None,
        teleport: Teleport | None = None,
        caution: float = 1,
        max_drop: float = 0,
    ) -> None:
        self._freeze(
            speed=checking.amount(speed, "speed"),
            modes=checking.optional(modes, "modes", checking.names),
            mode_speeds=checking.named(mode_speeds, "mode_speeds", checking.amount),
            speed_factors=checking.named(speed_factors, "speed_factors", checking.factor),
            conditions=checking.names(conditions, "conditions"),
            size=checking.whole(size, "size", 1, MAX_SIZE),
            team=checking.team(team),
            tumble=checking.flag(tumble, "tumble"),
            shares=checking.names(shares, "shares"),
            max_dc=checking.named(max_dc, "max_dc", checking.allowance),
            breath=checking.optional(breath, "breath", checking.allowance),
            teleport=None if teleport is None else checking.instance(teleport, Teleport, "teleport"),
            caution=checking.amount(caution, "caution"),
            max_drop=checking.allowance(max_drop, "max_drop"),
        )

    @classmethod
    def from_mov(cls, mov: float, **rest: Any) -> "Mover":
        """Return a mover whose speed is 30 + 10 × `mov`, never below 0.

        >>> Mover.from_mov(2).speed, Mover.from_mov(-4).speed
        (50.0, 0.0)
        """
        return cls(max(0, 30 + 10 * checking.real(mov, "mov")), **rest)

    @property
    def pace(self) -> float:
        """The budget of one move: `speed`, or the largest listed mode speed if that is 0."""
        return self.speed or max(self.mode_speeds.values(), default=0.0)

    def riding(self, mount: "Mover") -> "Mover":
        """Return a mover that moves as `mount` does, with this one's team and caution."""
        return checking.instance(mount, Mover, "mount")._replace(team=self.team, caution=self.caution)


def check_vocabulary(mover: Mover, rules: Rules) -> None:
    """Raise `UnknownNameError` if the mover names a mode, tag or condition that the rules lack."""
    for mode in (*sorted(mover.modes or ()), *mover.mode_speeds, *mover.max_dc):
        rules.check_mode(mode)
    for condition in sorted(mover.conditions):
        rules.check_tag(condition)
    known = [*rules.modes, *rules.speed_factors]
    for key in mover.speed_factors:
        if key not in known:
            remedy = "Add one with rules.variant(modes=...) or rules.variant(speed_factors=...)."
            raise unknown_name("mode, tag or condition", key, known, remedy)
