"""Preparing a finder, once its orders come to more searching than that takes."""

from typing import Any, cast

import numpy as np

from ..kernels.geometry.tables import squared_distances
from ..queries import Pathfinder
from ..queries.places import cells_at
from ..queries.runtime.session import Session
from ..queries.strategies import route_strategies, scope_of
from .heritage import may_lend_indexes
from .ledger import Slots

_WORTH_PREPARING = 64  # times the map's states, in squared lengths of routes: over twice what it takes
_MOST_STATES = 1 << 21  # past this, the memory is for the user to choose to spend


def workload(session: Session, slots: Slots, goals: Slots) -> float:
    """Return what new orders will take, as a share of what makes preparing pay. One goal's orders share a search."""
    states = session.grid.cells * session.grid.layers
    if states > _MOST_STATES:
        return 0.0
    goals, firsts = np.unique(goals, return_index=True)
    starts, ends = (cast(Any, cells_at(session, places.astype(np.int32))) for places in (~slots[firsts], goals))
    squares = squared_distances(session.grid, starts, ends)
    return float(squares.sum()) / (_WORTH_PREPARING * states)


def prepare_unless_indexed(finder: Pathfinder) -> None:
    if finder._engine.answer(_searches_unaided):
        finder.prepare()


def _searches_unaided(session: Session) -> bool:
    ask = session.asks.walking
    strategy, _ = next(route_strategies(session, ask, scope_of(session, ask)))
    return strategy.index is None and may_lend_indexes(session.engine)
