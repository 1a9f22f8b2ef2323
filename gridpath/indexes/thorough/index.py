"""Hub labels over every state, as a finder's index."""

from collections.abc import Generator, Iterator
from typing import Any, Self

import numpy as np

from ...graph.graph import Graph
from ...kernels.geometry.boxes import around_hops
from ...kernels.grid import INF, Grid
from ..base import Changes, Index, Site
from ..hierarchy.building import KERNELS, LABEL_ENTRY_BYTES, Plan, finish_hierarchy, run_stage
from ..hierarchy.graph import Draft, new_draft
from ..hierarchy.tables import Hierarchy
from ..jumps import Jumps
from ..packing import pack_bundle, unpack_bundle
from .bargains import new_bargains, review_hops
from .compass import Portals, new_compass
from .costs import fill_column
from .guiding import THOROUGH, Guidance, Rivalry, new_guidance
from .portals import label_portals, open_portals
from .survey import SURVEY_BYTES, Survey, new_survey, survey_some

_LEAST_BYTES = 56  # for each state, even one with no hops
_STATES_FOR_EACH_IN_THE_CORE = 64
_MOST_CORE_NODES = 1 << 16
_PATIENCE = 40
_EDGE_ROOM, _LABEL_ROOM = 64, 400  # for each state
_BASE_WORK, _WORK_PER_STATE = 1 << 32, 1 << 15  # see `Draft.work`
_MOST_CHECKS = 1 << 16  # edited states at one time, which take about a second


def _is_roomy(grid: Grid) -> bool:
    """Return whether most open cells touch no wall."""
    exits = np.asarray(grid.exits)[np.asarray(grid.price[: grid.cells]) < INF]
    return bool(2 * np.count_nonzero(exits == grid.every_step) > len(exits))


class ThoroughHubs(Index):
    switches = (THOROUGH,)
    kernels = ((survey_some, ()), (review_hops, ()), (label_portals, ()), (fill_column, ()), *KERNELS)
    needs_preparing = True
    is_lasting = is_pickled = True

    def __init__(self, hierarchy: Hierarchy, survey: Survey, offsets: np.ndarray, is_roomy: bool) -> None:
        self._hierarchy, self._survey, self._portals, self._offsets = hierarchy, survey, Portals(), offsets
        self._bargains, self._has_few_portals = new_bargains(), True
        self._is_roomy, self._rivalry = is_roomy, Rivalry()

    @classmethod
    def objection(cls, graph: Graph) -> str:
        return "" if 1e-280 < graph.grid.cheapest < INF else "the mover can enter no cell"

    @classmethod
    def build(cls, site: Site, memory: float = INF) -> Generator[float, None, Self | None]:
        """Once the hops have been read, edits no longer matter: the caller lets the index `follow` them."""
        graph = site.graph
        grid, revision = graph.grid, graph.revision
        states = grid.cells * grid.layers
        if states * _LEAST_BYTES > memory:
            return None
        survey, is_symmetric = new_survey(graph)
        entries = memory / LABEL_ENTRY_BYTES
        edge_room, label_room = min(_EDGE_ROOM * states, 4 * entries), min(_LABEL_ROOM * states, 2 * entries)
        draft = new_draft(states, int(edge_room) + 4096, int(label_room) + 4096, is_symmetric)
        plan = Plan(
            core_nodes=min(states // _STATES_FOR_EACH_IN_THE_CORE, _MOST_CORE_NODES // 4),
            most_core_nodes=_MOST_CORE_NODES,
            most_work=_BASE_WORK + _WORK_PER_STATE * states,
            memory=memory - SURVEY_BYTES * states,
            memory_to_inherit=INF,
            patience=_PATIENCE,
        )
        surveyed = 0

        def take_survey(draft: Draft) -> Iterator[float]:
            nonlocal surveyed
            while 0 <= surveyed < states and (site.graph, site.graph.revision) == (graph, revision):
                surveyed = site.run_bare(survey_some, survey, draft, surveyed)
                yield max(surveyed, 0) / states

        if not (yield from run_stage(draft, plan, take_survey(draft), 0.0, 0.02)) or surveyed != states:
            return None
        hierarchy = yield from finish_hierarchy(draft, plan, 0.02, 1.0)
        if hierarchy is None:
            return None
        index = cls(hierarchy, survey, np.array(grid.offset[: grid.directions]), _is_roomy(grid))
        return index if index.follow(site, Changes([])) else None

    def follow(self, site: Site, changes: Changes) -> bool:
        bargains = self._bargains
        bargains.checks_left = _MOST_CHECKS
        self._rivalry.gives_way = self._is_roomy and site.index(Jumps) is not None
        for box in changes.boxes:
            bargains.reviewed = 0
            if site.run_bare(review_hops, site.view(self).compass, bargains, around_hops(site.graph.grid, box)):
                return False
        if bargains.have_changed:
            self._has_few_portals = open_portals(site.view(self).compass, bargains)
            bargains.have_changed = False
        return True

    def applies(self) -> bool:
        return self._has_few_portals

    @property
    def is_exact(self) -> bool:
        """Whether every hop is as it was, so that its costs are those of the terrain and no mere bounds."""
        return not self._survey.edited

    def view(self) -> Guidance:
        compass = new_compass(self._hierarchy, self._survey, self._portals)
        return new_guidance(compass, self._rivalry, self._offsets)

    def __getstate__(self) -> Any:
        """Leave out what depends on edits. Whoever loads it lets it `follow` the whole map."""
        survey = self._survey
        return pack_bundle(self._hierarchy), survey.toll, survey.digest, self._offsets, self._is_roomy

    def __setstate__(self, state: Any) -> None:
        hierarchy, toll, digest, offsets, is_roomy = state
        survey = Survey(toll=np.array(toll), digest=np.array(digest), is_edited=np.zeros(len(toll), np.uint8))
        self.__init__(unpack_bundle(hierarchy), survey, offsets, is_roomy)  # type: ignore[misc]
