"""Builds a hierarchy in slices, within a budget that grows in step with the map."""

import math
from collections.abc import Generator, Iterator

import numpy as np

from .contraction import contract_some, new_contraction
from .graph import CORE, Graph, join_corners, new_lists
from .hubs import label_some, new_labelling
from .rays import NEAREST, Rays, Survey, cast_rays, new_sightings, survey_of
from .tables import Hierarchy, file_links, new_hierarchy
from .trails import new_chains

CORE_NODES = 1 << 13  # lists of hubs answer fastest, but grow faster than the graph, so only this many nodes get one
MAX_CORE_NODES = 1 << 17
MAX_CORNERS = 1 << 21
MAX_ISLANDS = 1 << 16
ROOM_PER_NODE = 2048  # list entries, at most
BASE_WORK = 1 << 32  # some seconds; see `Graph.work`
WORK_PER_CELL = 512
# Lengths are whole multiples of this, so sums are exact and equal routes tie, up to a length of 2¹⁷. Past that they
# round as any floats do.
_GRAIN = 2.0**-36


def build_hierarchy(open_cells: np.ndarray, diagonal: float) -> Generator[float, None, Hierarchy | None]:
    """Prepare a 2-D bool array for `find_waypoints`, or return None if that would take undue time or memory.

    A straight step is 1 long, and a diagonal one `diagonal`, which is strictly between 1 and 2. Between slices of work
    it yields a fraction that never falls. The result takes 12 bytes a cell and more for each corner, and keeps no
    reference to `open_cells`.
    """
    if _islands(open_cells) > MAX_ISLANDS:
        return None
    survey = survey_of(open_cells)
    if np.count_nonzero(survey.corners) > MAX_CORNERS:
        return None
    diagonal = min(max(round(diagonal / _GRAIN) * _GRAIN, 1 + _GRAIN), 2 - _GRAIN)
    cols, table = open_cells.shape[1], np.empty(8 * open_cells.size, np.uint8)
    to_corners = Rays(cols=cols, diagonal=diagonal, table=table, corners=survey.corners)
    to_jump_points = Rays(cols=cols, diagonal=diagonal, table=table)  # takes over the table once the edges are made
    graph = _new_graph(survey)
    max_work = BASE_WORK + WORK_PER_CELL * open_cells.size

    def run(stage: Iterator[float], begin: float, end: float) -> Generator[float, None, bool]:
        for fraction in stage:
            if graph.work > max_work or graph.edges.full or graph.hubs.full or graph.chains.full:
                return False
            yield min(begin + fraction * (end - begin), end)
        return True

    if not (
        (yield from run(cast_rays(to_corners, survey, past_only=False), 0.0, 0.05))
        and (yield from run(_join(graph, to_corners), 0.05, 0.1))
        and (yield from run(_contract(graph), 0.1, 0.3))
        and np.count_nonzero(graph.height == CORE) <= MAX_CORE_NODES
        and (yield from run(_label(graph), 0.3, 0.9))
        and (yield from run(cast_rays(to_jump_points, survey, past_only=True), 0.9, 0.95))
    ):
        return None
    hierarchy = new_hierarchy(graph, to_jump_points)
    if not (yield from run(_file(hierarchy, graph, survey), 0.95, 1.0)):
        return None
    return hierarchy


def _islands(open_cells: np.ndarray) -> int:
    """Count the obstacles that can be passed on either side, less the separate open regions, by Euler's formula.

    Each adds a loop to the graph, and it is loops that make the core large. So this foretells, at a glance, a failure
    that would take long to reach.
    """
    across, down = open_cells[:, 1:] & open_cells[:, :-1], open_cells[1:] & open_cells[:-1]
    sides = np.count_nonzero(across) + np.count_nonzero(down)
    return int(sides - np.count_nonzero(open_cells) - np.count_nonzero(across[1:] & across[:-1]))


def _new_graph(survey: Survey) -> Graph:
    """Set aside all the room that the build may use. Pages that it never writes cost no memory."""
    cells = np.flatnonzero(survey.corners).astype(np.int32)
    nodes = len(cells)
    node_at = np.zeros(len(survey.corners), np.int32)
    node_at[cells] = np.arange(nodes)
    edge_room = min(ROOM_PER_NODE * nodes, (1 << 23) + 24 * nodes)
    hub_room = min(ROOM_PER_NODE * nodes, (1 << 23) + len(node_at))
    return Graph(
        cell=cells,
        node_at=node_at,
        height=np.full(nodes, CORE, np.int32),
        edges=new_lists(nodes, edge_room),
        hubs=new_lists(nodes, hub_room),
        chains=new_chains(waypoints=3 * edge_room, chains=(edge_room + hub_room) // 2),
    )


def _join(graph: Graph, rays: Rays) -> Iterator[float]:
    node, seen = 0, new_sightings(len(graph.cell))
    while node < len(graph.cell):
        node = join_corners.variant(NEAREST)(graph, rays, seen, node)
        yield node / len(graph.cell)


def _contract(graph: Graph) -> Iterator[float]:
    wanted = len(graph.cell) - CORE_NODES
    state, more = new_contraction(len(graph.cell)), wanted > 0
    while more:
        more = contract_some(graph, state, wanted)
        yield state.contracted / wanted


def _label(graph: Graph) -> Iterator[float]:
    state = new_labelling(graph)
    while state.finished < len(state.core):
        label_some(graph, state)
        yield math.log1p(state.finished) / math.log1p(len(state.core))  # the first hubs take the longest


def _file(hierarchy: Hierarchy, graph: Graph, survey: Survey) -> Iterator[float]:
    node = 0
    while node < len(graph.cell):
        node = file_links(hierarchy, graph, survey, node)
        yield node / len(graph.cell)
