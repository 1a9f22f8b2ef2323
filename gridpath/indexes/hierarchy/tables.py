"""The finished hierarchy. A node's *links* are its label if it has one, and otherwise its edges to higher nodes."""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import inline, kernel
from .graph import SLICE_WORK, Draft, Way
from .lists import ENTRY_BYTES, Lists, copy_list, lists_of_lengths
from .trails import Chains

_WAY_BYTES, _HEIGHT_BYTES = 16, 4  # for each node


@bundle
class Ascent(Bundle):
    """The way up from each node or, for the far end of a route, the way down to it."""

    links: Lists
    edges: Lists  # of the labelled nodes only


@bundle
class Hierarchy(Bundle):
    """Read-only once built, so threads may share one."""

    out: Ascent
    into: Ascent  # the same, in a symmetric graph
    chains: Chains
    height: Int32s
    lowest_labelled: int
    is_all_labelled: bool
    depth: int  # the most edges in a climb


@inline
def is_labelled(hierarchy: Hierarchy, node: int) -> bool:
    return hierarchy.is_all_labelled or hierarchy.height[node] >= hierarchy.lowest_labelled


def bytes_to_keep(draft: Draft) -> int:
    """Return the size of the hierarchy that a draft would make now."""
    entries = sum(int(way.edges.count.sum() + way.labels.count.sum()) for way in draft.ways)
    chains = sum(plane.nbytes for plane in draft.chains.in_use().values())
    return ENTRY_BYTES * entries + chains + len(draft.height) * (_HEIGHT_BYTES + _WAY_BYTES * len(draft.ways))


def new_hierarchy(draft: Draft) -> Hierarchy:
    """Return a hierarchy whose lists are yet to be packed."""
    has_label = np.asarray(draft.height) >= draft.lowest_labelled
    ascents = [
        Ascent(
            links=lists_of_lengths(way.labels.count * has_label + way.edges.count * ~has_label),
            edges=lists_of_lengths(way.edges.count * has_label),
        )
        for way in draft.ways
    ]
    return Hierarchy(
        out=ascents[0],
        into=ascents[-1],
        chains=Chains(**{name: plane.copy() for name, plane in draft.chains.in_use().items()}),
        height=draft.height,
        lowest_labelled=draft.lowest_labelled,
        is_all_labelled=bool(has_label.all()),
        depth=draft.depth,
    )


@kernel
def pack_some(hierarchy: Hierarchy, way: Way, ascent: Ascent, node: int) -> int:
    """Copy the lists of one slice of nodes, from `node` on. Return the next node."""
    work = 0
    while node < len(hierarchy.height) and work < SLICE_WORK:
        has_label = is_labelled(hierarchy, node)
        copy_list(way.labels if has_label else way.edges, node, ascent.links, ascent.links.first[node])
        if has_label:
            copy_list(way.edges, node, ascent.edges, ascent.edges.first[node])
        work += 32 + 4 * ascent.links.count[node]
        node += 1
    return node
