"""The questions that every query starts from, and changes with `but`."""

import functools
import math

from ...graph.crowd import CrowdView
from ...graph.graph import Graph
from ...indexes.regions import UNKNOWN_REGIONS
from ...kernels.ask import ANYONE, Ask, Breath, Crowd, Goal, Guide, Moves, Seeds, Teleports, Units
from ...kernels.rules.budget import most_covered_by
from ...kernels.rules.crowd import FOES
from ..results.setting import Setting

GILLS, ONE_MOVE, NO_TELEPORTS, NO_GUIDE = Breath(lungs=math.inf), Moves(most=1), Teleports(), Guide()
# About the terrain alone. A goal that is a creature is met beside it, in sight.
BARE_ASK = Ask(
    crowd=Crowd(),
    mover=ANYONE,
    breath=GILLS,
    moves=ONE_MOVE,
    teleports=NO_TELEPORTS,
    goal=Goal(within=1, needs_sight=True),
    guide=NO_GUIDE,
    seeds=Seeds(),
    units=Units(),
    regions=UNKNOWN_REGIONS,
    index=UNKNOWN_REGIONS,
)


class Asks:
    def __init__(self, graph: Graph, setting: Setting, crowd: CrowdView | None) -> None:
        self.graph, self.crowd, mover = graph, crowd, setting.mover
        self.blockers = 0 if mover.tumble else FOES
        self.walking = BARE_ASK  # with all that a route heeds but teleports
        if crowd is not None:
            self.walking = self.walking.but(has_crowd=True, crowd=crowd.planes, blockers=self.blockers)
        if graph.has_danger:
            self.walking = self.walking.but(caution=mover.caution)
        if graph.blueprint.has_water:
            self.walking = self.walking.but(breath=Breath(lungs=most_covered_by(setting.lungs)))
        self.travelling = self.walking
        if teleport := mover.teleport:
            teleports = Teleports(
                uses=-1 if teleport.uses == math.inf else int(teleport.uses),
                range=min(teleport.range / setting.rules.cell_size, 3.0 * graph.grid.cells),
                cost=teleport.cost,
                needs_sight=teleport.sight,
            )
            self.travelling = self.walking.but(teleports=teleports)
        self.may_tie = graph.has_danger or graph.blueprint.has_checks or mover.size > 1 or mover.tumble
        self._mover = mover

    @functools.cached_property
    def claiming(self) -> Ask:
        """`walking`, for a query that puts creatures of its own on the map."""
        crowd = self.crowd or CrowdView(self.graph.grid, self._mover, None)
        return self.walking.but(has_crowd=True, has_claims=True, crowd=crowd.planes, blockers=self.blockers)
