"""Builds the tables in slices, within a budget that grows in step with the map."""

import math
from collections.abc import Generator, Iterator

import numpy as np

from ..hierarchy.building import Plan, finish_hierarchy, run_stage
from ..hierarchy.graph import Draft, new_draft
from .graph import Corners, join_corners
from .rays import NEAREST, Rays, Survey, cast_rays, new_sightings, survey_of
from .tables import CornerTables, sort_links

CORE_NODES = 1 << 12
MAX_CORE_NODES = 1 << 17
INHERITED_BYTES = 48e6  # for the labels of other nodes
PATIENCE = 20
MAX_CORNERS = 1 << 21
MAX_ISLANDS = 1 << 16
ROOM_PER_NODE = 2048  # list entries, at most
BASE_WORK = 1 << 32  # some seconds; see `Draft.work`
WORK_PER_CELL = 512
# Lengths are whole multiples of this, so sums are exact and equal routes tie, up to a length of 2¹⁷. Past that they
# round as any floats do.
_GRAIN = 2.0**-36


def build_tables(open_cells: np.ndarray, diagonal: float) -> Generator[float, None, CornerTables | None]:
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
    corners = _number_corners(survey)
    nodes = len(corners.cell)
    edge_room = min(ROOM_PER_NODE * nodes, (1 << 23) + 24 * nodes)
    draft = new_draft(nodes, edge_room, min(ROOM_PER_NODE * nodes, (1 << 23) + open_cells.size), is_symmetric=True)
    most_work = BASE_WORK + WORK_PER_CELL * open_cells.size
    plan = Plan(CORE_NODES, MAX_CORE_NODES, most_work, math.inf, INHERITED_BYTES, PATIENCE)
    if not (
        (yield from run_stage(draft, plan, cast_rays(to_corners, survey, past_only=False), 0.0, 0.05))
        and (yield from run_stage(draft, plan, _join(draft, corners, to_corners), 0.05, 0.1))
        and (hierarchy := (yield from finish_hierarchy(draft, plan, 0.1, 0.9))) is not None
    ):
        return None
    first_link = np.empty(4 * nodes, np.int32)
    tables = CornerTables(hierarchy=hierarchy, rays=to_jump_points, node_at=corners.node_at, first_link=first_link)
    yield from run_stage(draft, plan, cast_rays(to_jump_points, survey, past_only=True), 0.9, 0.95)
    yield from run_stage(draft, plan, _sort(tables, survey), 0.95, 1.0)
    return tables


def _islands(open_cells: np.ndarray) -> int:
    """Count the obstacles that can be passed on either side, less the separate open regions, by Euler's formula.

    Each adds a loop to the graph, and it is loops that make the core large. So this foretells, at a glance, a failure
    that would take long to reach.
    """
    across, down = open_cells[:, 1:] & open_cells[:, :-1], open_cells[1:] & open_cells[:-1]
    sides = np.count_nonzero(across) + np.count_nonzero(down)
    return int(sides - np.count_nonzero(open_cells) - np.count_nonzero(across[1:] & across[:-1]))


def _number_corners(survey: Survey) -> Corners:
    cells = np.flatnonzero(survey.corners).astype(np.int32)
    node_at = np.zeros(len(survey.corners), np.int32)
    node_at[cells] = np.arange(len(cells))
    return Corners(cell=cells, node_at=node_at)


def _join(draft: Draft, corners: Corners, rays: Rays) -> Iterator[float]:
    node, seen = 0, new_sightings(len(corners.cell))
    while node < len(corners.cell):
        node = join_corners.variant(NEAREST)(draft, corners, rays, seen, node)
        yield node / len(corners.cell)


def _sort(tables: CornerTables, survey: Survey) -> Iterator[float]:
    node, nodes = 0, len(tables.hierarchy.height)
    while node < nodes:
        node = sort_links(tables, survey, node)
        yield node / nodes
