"""Turns a graph into a hierarchy, in slices."""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from .contraction import contract_some, new_contraction
from .graph import CORE, Draft, is_full
from .inheriting import inherit_some, new_inheritance
from .labelling import label_some, new_labelling
from .lists import ENTRY_BYTES
from .tables import Hierarchy, bytes_to_keep, new_hierarchy, pack_some
from .trails import CHAIN_BYTES

KERNELS = tuple((kernel, ()) for kernel in (contract_some, label_some, inherit_some, pack_some))
LABEL_ENTRY_BYTES = ENTRY_BYTES + CHAIN_BYTES


class Plan(NamedTuple):
    core_nodes: int  # contraction stops at so many
    most_core_nodes: int  # it gives up if more than these are left,
    most_work: int  # or past this; see `Draft.work`
    memory: float  # in bytes, for all that is kept,
    memory_to_inherit: float  # and for the labels of contracted nodes
    patience: int  # see `Contraction`


def run_stage(
    draft: Draft, plan: Plan, stage: Iterator[float], begin: float, end: float
) -> Generator[float, None, bool]:
    """Yield a stage's progress as a fraction from `begin` to `end`. Return False if the build has to give up."""
    for fraction in stage:
        if draft.work > plan.most_work or is_full.function(draft):  # type: ignore[attr-defined]
            return False
        yield min(begin + fraction * (end - begin), end)
    return True


def finish_hierarchy(draft: Draft, plan: Plan, begin: float, end: float) -> Generator[float, None, Hierarchy | None]:
    """Contract and label a graph, or return None if that would take more than the plan allows."""
    contracted, labelled, inherited = (begin + share * (end - begin) for share in (0.55, 0.8, 0.97))
    if not (
        (yield from run_stage(draft, plan, _contract(draft, plan), begin, contracted))
        and np.count_nonzero(draft.height == CORE) <= plan.most_core_nodes
        and bytes_to_keep(draft) <= plan.memory
        and (yield from run_stage(draft, plan, _label(draft), contracted, labelled))
        and (spare := plan.memory - bytes_to_keep(draft)) >= 0
    ):
        return None
    plan = plan._replace(most_work=2**62)  # from here on, memory bounds the work
    if not (
        yield from run_stage(draft, plan, _inherit(draft, min(spare, plan.memory_to_inherit)), labelled, inherited)
    ):
        return None
    hierarchy = new_hierarchy(draft)
    yield from run_stage(draft, plan, _pack(draft, hierarchy), inherited, end)
    return hierarchy


def _contract(draft: Draft, plan: Plan) -> Iterator[float]:
    state = new_contraction(len(draft.height), plan.core_nodes, plan.patience)
    more = state.wanted > 0
    while more:
        more = contract_some(draft, state)
        yield (state.contracted / state.wanted) ** 2  # the last take the longest


def _label(draft: Draft) -> Iterator[float]:
    state = new_labelling(draft)
    while state.finished < len(state.core):
        label_some(draft, state)
        yield math.log1p(state.finished) / math.log1p(len(state.core))  # the first hubs take the longest


def _inherit(draft: Draft, memory: float) -> Iterator[float]:
    state = new_inheritance(draft, int(min(memory / LABEL_ENTRY_BYTES, 2**40)))
    waiting, allowance, more = state.waiting, state.allowance, state.waiting and state.allowance
    while more:
        more = inherit_some(draft, state)
        yield 1 - min(state.waiting / waiting, state.allowance / allowance)


def _pack(draft: Draft, hierarchy: Hierarchy) -> Iterator[float]:
    nodes, ways = len(draft.height), draft.ways
    for done, (way, ascent) in enumerate(zip(ways, (hierarchy.out, hierarchy.into), strict=False)):
        node = 0
        while node < nodes:
            node = pack_some(hierarchy, way, ascent, node)
            yield (done + node / nodes) / len(ways)
