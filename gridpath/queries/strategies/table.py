"""The one table of compiled searches."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...compiler.jit import Kernel, Switch
from ...indexes.base import Index
from ...indexes.hubs import Hubs
from ...indexes.jumps import Jumps
from ...indexes.landmarks import Landmarks
from ...indexes.regions import Regions
from ...indexes.thorough import ThoroughHubs
from ...indexes.units import WholePrices
from ...kernels.ask import Ask
from ...kernels.entry import teleporting  # noqa: F401  (it fills a hook)
from ...kernels.entry.routes import find_routes
from ...kernels.entry.spreads import spread
from ...kernels.entry.tours import find_tour
from ...kernels.switches import (
    AIMED,
    BARE,
    CHUNKED,
    FLAT,
    FLOODING,
    HOPPING,
    LABELLED,
    LARGE,
    LEADING,
    PROPOSING,
    SWATCHED,
    TELEPORTING,
    UNTYING,
    WHOLE,
)
from ..runtime.session import Session
from .conditions import adds_only_a_teleport, adds_only_parity, adds_only_ties, has_room_for_chunks


class Scope(enum.Enum):
    """How much of the rules a question needs, as the switches of the leanest variant that has that much."""

    BARE = (FLAT, BARE)
    FLAT = (FLAT,)
    GENERAL = ()
    LABELS = (LABELLED,)


@dataclass(frozen=True)
class Strategy:
    name: str
    kernel: Kernel
    scope: Scope
    index: type[Index] | None = None
    more: tuple[Switch, ...] = ()
    also_serves: Scope | None = None  # a leaner scope, which is not worth a variant of its own
    stands_in: Scope | None = None  # a richer scope, some of whose questions it serves in place of those of its own
    condition: Callable[[Session, Ask], bool] | None = None  # what else it needs of a question

    def serves(self, scope: Scope) -> bool:
        return (self.stands_in or self.scope) is scope or self.also_serves is scope

    @property
    def switches(self) -> tuple[Switch, ...]:
        aimed = (AIMED, *Regions.switches) if self.kernel is find_routes else ()
        return (*aimed, *self.scope.value, *(self.index.switches if self.index else ()), *self.more)

    @cached_property
    def compiled(self) -> Callable[..., int]:
        return self.kernel.variant(*self.switches)  # type: ignore[no-any-return,unused-ignore]


_CHUNKS = (CHUNKED, WHOLE), (CHUNKED,)


def _chunks(scope: Scope, condition: Callable[[Session, Ask], bool], *more: Switch, **rest: Any) -> Strategy:
    return Strategy("chunks", find_routes, scope, more=more, condition=condition, **rest)


UNTYING_CHUNKS = _chunks(Scope.FLAT, adds_only_ties, CHUNKED, WHOLE, UNTYING, stands_in=Scope.GENERAL)
TELEPORTING_CHUNKS = _chunks(
    Scope.FLAT, adds_only_a_teleport, CHUNKED, WHOLE, PROPOSING, TELEPORTING, stands_in=Scope.LABELS
)
# Fastest first.
ROUTES = (
    *(Strategy("hubs", find_routes, scope, ThoroughHubs, (PROPOSING,)) for scope in (Scope.BARE, Scope.FLAT)),
    Strategy("hubs", find_routes, Scope.FLAT, ThoroughHubs, (LEADING,), also_serves=Scope.BARE),
    Strategy("hubs", find_routes, Scope.GENERAL, ThoroughHubs, (LEADING,)),
    *(Strategy("hubs", find_routes, scope, Hubs) for scope in (Scope.BARE, Scope.FLAT)),
    *(Strategy("jump", find_routes, scope, Jumps) for scope in (Scope.BARE, Scope.FLAT)),
    *(
        _chunks(scope, has_room_for_chunks, *more, index=index)
        for index in (Landmarks, None)
        for scope in (Scope.BARE, Scope.FLAT)
        for more in _CHUNKS
    ),
    _chunks(Scope.GENERAL, adds_only_parity, CHUNKED, WHOLE),
    UNTYING_CHUNKS,
    TELEPORTING_CHUNKS,
    Strategy("landmarks", find_routes, Scope.FLAT, Landmarks, also_serves=Scope.BARE),
    Strategy("landmarks", find_routes, Scope.GENERAL, Landmarks),
    *(Strategy("astar", find_routes, scope) for scope in (Scope.BARE, Scope.FLAT, Scope.GENERAL)),
    Strategy("astar", find_routes, Scope.LABELS),
    # A* with a guide of zeros, so these compile nothing more.
    Strategy("dijkstra", find_routes, Scope.FLAT, also_serves=Scope.BARE),
    *(Strategy("dijkstra", find_routes, scope) for scope in (Scope.GENERAL, Scope.LABELS)),
)
ALGORITHMS = ("dijkstra", "astar", "jump", "landmarks", "hubs")
TOUR = Strategy("astar", find_tour, Scope.LABELS, more=(AIMED,))
WHOLE_CHUNKS, CHUNKS = (Strategy("chunks", spread, Scope.FLAT, None, more) for more in _CHUNKS)
ALTERNATING_CHUNKS = Strategy("chunks", spread, Scope.GENERAL, more=(CHUNKED, WHOLE))
SWATCH = Strategy("swatch", spread, Scope.FLAT, more=(SWATCHED,))
FLOOD = Strategy("flood", spread, Scope.GENERAL, WholePrices, (FLOODING,))
LARGE_FLOOD = Strategy("flood", spread, Scope.GENERAL, WholePrices, (FLOODING, LARGE))
HOPPING_FLOOD = Strategy("flood", spread, Scope.GENERAL, WholePrices, (FLOODING, HOPPING))
SPREADS = {
    Scope.GENERAL: Strategy("dijkstra", spread, Scope.GENERAL),
    Scope.LABELS: Strategy("labels", spread, Scope.LABELS),
}
_FLOODS = FLOOD, LARGE_FLOOD, HOPPING_FLOOD
STRATEGIES = (*ROUTES, TOUR, SWATCH, WHOLE_CHUNKS, CHUNKS, ALTERNATING_CHUNKS, *_FLOODS, *SPREADS.values())
INDEXES: tuple[type[Index], ...] = (Regions, *dict.fromkeys(each.index for each in STRATEGIES if each.index))
