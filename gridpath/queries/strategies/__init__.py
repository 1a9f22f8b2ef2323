"""The ways to answer, from which queries pick and `warm_up` compiles.

table       every compiled variant of the searches, fastest first
conditions  what the chunks and the swatch need of a question
routes      picks those for a route
spreads     picks the one for an area or a field
"""

from .conditions import fits_a_swatch
from .routes import route_strategies, scope_of
from .spreads import spread_strategy
from .table import ALGORITHMS, INDEXES, ROUTES, SPREADS, STRATEGIES, SWATCH, TOUR, WHOLE_CHUNKS, Scope, Strategy

__all__ = [
    "ALGORITHMS", "INDEXES", "ROUTES", "SPREADS", "STRATEGIES", "SWATCH", "TOUR", "WHOLE_CHUNKS", "Scope", "Strategy",
    "fits_a_swatch", "route_strategies", "scope_of", "spread_strategy",
]  # fmt: skip
