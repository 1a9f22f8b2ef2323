"""The loop for what depends on the way there: breath, teleports, several moves, and a budget with danger.

It keeps, for each state, every path there that no other beats in all that can still matter.
"""

import math

from ...compiler.jit import helper, inline
from ..ask import DOWNHILL, FROM_SEEDS, Ask
from ..geometry.cells import NO_PARITY
from ..geometry.states import body_of, danger_of, split, state_of
from ..grid import INF, TIE, Grid
from ..rules.breath import hold, hold_through
from ..rules.budget import with_tolerance
from ..rules.crowd import is_blocked, may_end
from ..rules.hops import BY_RESTING, BY_TELEPORT
from ..rules.stops import is_stop
from ..rules.successors import list_hops
from ..rules.teleports import list_teleport_candidates, teleport_obstacle
from ..rules.ties import Rank, hitches_of, is_better
from ..status import FULL_LABELS, NEEDS_COARSER_BANDS, NEEDS_LABELS, PAUSED
from ..switches import AIMED
from ..work import Labels, Work
from .dominance import DEAD, HALTED, LIVE, choose_home, enlist, is_dominated, label_rank, plainly_loses
from .endings import best_rank, forget_best, keep_best, rank_ending
from .heap import heap_pop, heap_push
from .heuristics import cost_to_come, distance_to_goal
from .trips import is_due_to_pause

_PATIENT = 1 - 1e-6  # makes keys rise along every step, so that ties are settled in order
_MOST_MOVES_A_HAZARD = 1 << 10
_EXPANSIONS_A_LABEL = 4  # on the meter


@inline
def begin_labels(work: Work, ask: Ask, bound: float) -> None:
    labels = work.labels
    labels.count, labels.heap.size, labels.last_key = 1, 0, INF  # label 0 is none
    forget_best(work.best, bound)
    work.aim.discount = _PATIENT if ask.breaks_ties else 1.0


@inline
def end_labels(labels: Labels) -> None:
    for label in range(1, labels.count):
        labels.first[labels.home[label]] = 0


@inline
def _cost_with_teleports(grid: Grid, work: Work, ask: Ask, state: int, left: int) -> float:
    """Each teleport saves at most a walk of its range."""
    teleports = ask.teleports
    walk, span = (
        grid.cheapest * distance_to_goal(grid, work, state, NO_PARITY),
        grid.cheapest * with_tolerance(teleports.range),
    )
    if not walk or work.aim.link_cap < INF:
        return 0.0
    cost = walk * min(teleports.cost / span, 1.0) if span else walk
    return max(cost, walk - left * max(span - teleports.cost, 0.0)) if left > 0 and span < INF else cost


@inline
def _outlook(grid: Grid, work: Work, ask: Ask, label: int) -> tuple[int, float]:
    """Return the fewest moves and the least weight in which a label could end."""
    labels, guide = work.labels, ask.guide
    state, moves, left = labels.state[label], labels.moves[label], work.trip.most - labels.spent[label]
    if not AIMED or work.trip.goal_kind == DOWNHILL:
        return moves, labels.weight[label]
    uses = ask.teleports.uses - labels.teleports[label]
    weight = cost = _cost_with_teleports(grid, work, ask, state, uses) if uses else cost_to_come(grid, work, ask, state)
    if len(guide.weights) and not uses:
        onward = guide.weights[state] - ask.seeds.least
        weight = max(cost, onward + guide.stretch * (onward - left) if guide.stretch else onward)
    if cost > left:
        if not cost - left < work.trip.most * 2**30:
            return ask.moves.most + 1, INF
        moves += math.ceil((cost - left) / work.trip.most)
    return moves, labels.weight[label] + work.aim.discount * weight


@inline
def _key(grid: Grid, ask: Ask, moves: int, weight: float) -> float:
    """Return one number in the order of (moves, weight). Rounding in it can cost time, but not the answer."""
    return weight if ask.moves.most == 1 else moves + weight / (weight + 256 * grid.cheapest) / 2


@inline
def _draft(labels: Labels, parent: int, state: int, via: int) -> int:
    """Start the next label as a copy of its parent's resources. It counts only once `_accept` takes it."""
    label = labels.count
    labels.state[label], labels.parent[label], labels.via[label], labels.status[label] = state, parent, via, LIVE
    labels.moves[label], labels.teleports[label] = labels.moves[parent], labels.teleports[parent]
    labels.weight[label], labels.danger[label], labels.hitches[label] = label_rank(labels, parent)
    labels.spent[label], labels.held[label] = labels.spent[parent], labels.held[parent]
    return label


@helper
def _accept(grid: Grid, work: Work, ask: Ask, label: int) -> None:
    """Queue a drafted label that nothing dominates, if it can still matter."""
    moves, weight = _outlook(grid, work, ask, label)
    if moves > ask.moves.most or not weight < work.best.bound:
        work.best.has_pruned = True
    elif label == ask.breath.most_labels:
        work.meter.fault = NEEDS_COARSER_BANDS
    elif label + 1 == len(work.labels.state):
        work.meter.fault = FULL_LABELS
    else:
        enlist(work, ask, label)
        heap_push(work.labels.heap, _key(grid, ask, moves, weight), label)


@helper
def seed_label(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    labels = work.labels
    labels.moves[0], labels.teleports[0], labels.spent[0], labels.held[0] = 1, 0, 0.0, ask.breath.held
    labels.weight[0], labels.danger[0], labels.hitches[0] = weight, 0.0, 0
    label = _draft(labels, 0, state, 0)
    if AIMED:  # no heuristic speaks for the start, which need not be a place to be
        choose_home(work, ask, label)
        enlist(work, ask, label)
        heap_push(labels.heap, 0.0, label)
    elif not is_dominated(work, ask, label):
        _accept(grid, work, ask, label)


@helper
def _extend(grid: Grid, work: Work, ask: Ask, parent: int, state: int, via: int, cost: float, danger: float) -> int:
    """Draft the label that a hop leads to, and return it, or 0 if it is illegal or dominated."""
    labels, body = work.labels, body_of(grid, state)
    label = _draft(labels, parent, state, via)
    labels.spent[label] += cost
    labels.weight[label] += cost + ask.caution * danger
    labels.teleports[label] += via == BY_TELEPORT and ask.teleports.uses > 0
    if ask.moves.per_danger:
        labels.moves[label] += int(min(danger * ask.moves.per_danger + 0.5, _MOST_MOVES_A_HAZARD))
    if ask.breaks_ties:
        labels.danger[label] += danger
        labels.hitches[label] += hitches_of(grid, work, ask, labels.state[parent], state, via)
    if ask.breath.lungs < INF:
        labels.held[label] = hold_through(grid, work, ask, labels.state[parent], state, via, cost, labels.held[parent])
        if labels.held[label] == INF and not ask.breath.is_waived:
            return 0
    if is_stop(grid, ask, body):
        labels.status[label] = HALTED
    return 0 if is_dominated(work, ask, label) or is_blocked(grid, work, ask, body) else label


@inline
def _is_worth_a_draft(work: Work, ask: Ask, parent: int, state: int, via: int, cost: float) -> bool:
    if work.labels.spent[parent] + cost > work.trip.most and work.trip.start != FROM_SEEDS:
        return False
    return not plainly_loses(work, ask, parent, state, via, cost)


@helper
def _teleport_from(grid: Grid, work: Work, ask: Ask, parent: int) -> None:
    origin, odd, corner = split(grid, work.labels.state[parent])
    cost = ask.teleports.cost
    if corner or work.labels.spent[parent] + cost > work.trip.most:
        return
    list_teleport_candidates(grid, work, ask, origin)
    for number in range(work.light.count):
        target = work.light.cells[number]
        state = state_of(grid, target, odd, 0)
        if _is_worth_a_draft(work, ask, parent, state, BY_TELEPORT, cost) and grid.price[target] < INF:
            label = _extend(grid, work, ask, parent, state, BY_TELEPORT, cost, danger_of(grid, state))
            if label and target != origin and not teleport_obstacle(grid, work, ask, origin, target, False):
                _accept(grid, work, ask, label)  # sight is the dear test, so it came last


@helper
def _rest(grid: Grid, work: Work, ask: Ask, parent: int) -> None:
    """End a move, and begin the next on an even diagonal."""
    labels = work.labels
    if may_end(grid, work, ask, labels.state[parent]):
        cell, _, corner = split(grid, labels.state[parent])
        label = _draft(labels, parent, state_of(grid, cell, 0, corner), BY_RESTING)
        labels.moves[label] += 1
        labels.spent[label] = 0.0
        if ask.breath.lungs < INF:
            unspent = work.trip.budget - labels.spent[parent]
            labels.held[label] = hold(grid, ask, body_of(grid, labels.state[label]), unspent, labels.held[parent])
        if (labels.held[label] < INF or ask.breath.is_waived) and not is_dominated(work, ask, label):
            _accept(grid, work, ask, label)


@inline
def _settle(work: Work, label: int) -> None:
    """Keep the best label of each state, and its weight among the states'."""
    labels, states = work.labels, work.states
    state = labels.state[label]
    if states.weight[state] == INF:
        states.touched[states.count] = state
        states.count += 1
    else:
        rival = labels.settled[state]
        if (labels.moves[label], labels.weight[label]) >= (labels.moves[rival], labels.weight[rival]):
            return
    states.weight[state], labels.settled[state] = labels.weight[label], label
    if labels.held[label] == INF:
        work.meter.fault = NEEDS_LABELS


@inline
def _beats_best(work: Work, moves: int, rank: Rank) -> bool:
    if work.best.end < 0:
        return True
    best_moves = work.labels.moves[work.best.end]
    return moves < best_moves or (moves == best_moves and is_better(rank, best_rank(work.best)))


@inline
def _consider_ending(grid: Grid, work: Work, ask: Ask, label: int) -> bool:
    """Return whether the label may still lead to a better ending than the best."""
    labels, own = work.labels, label_rank(work.labels, label)
    is_downhill = work.trip.goal_kind == DOWNHILL
    if work.best.end >= 0 and not is_downhill:
        moves, weight = _outlook(grid, work, ask, label)
        if not _beats_best(work, moves, (weight, own[1], own[2])):
            return False
    rank = rank_ending(grid, work, ask, labels.state[label], own)
    if rank[0] < INF and _beats_best(work, labels.moves[label], rank):
        keep_best(work.best, label, rank)
        if not is_downhill or not rank[0]:
            labels.last_key = _key(grid, ask, labels.moves[label], max(rank[0], own[0])) * (1 + 2 * TIE)
    return True


@helper
def search_labels(grid: Grid, work: Work, ask: Ask) -> int:
    """Extend labels from the seeds. Aimed, the best ending is a label. Return 0, PAUSED or a failure."""
    labels, heap, hops, meter = work.labels, work.labels.heap, work.hops, work.meter
    while heap.size and heap.keys[0] <= labels.last_key and not meter.fault:
        if is_due_to_pause(meter):
            return PAUSED
        label = heap_pop(heap)
        if labels.status[label] == DEAD or (AIMED and not _consider_ending(grid, work, ask, label)):
            continue
        meter.expansions += _EXPANSIONS_A_LABEL
        if not AIMED:
            _settle(work, label)
        if labels.moves[label] < ask.moves.most:
            _rest(grid, work, ask, label)
        if labels.status[label] == LIVE:
            if ask.teleports.uses and labels.teleports[label] != ask.teleports.uses:
                _teleport_from(grid, work, ask, label)
            list_hops(grid, work, ask, labels.state[label], ask.backward)
            for hop in range(hops.count):
                other, via, cost = hops.state[hop], hops.via[hop], hops.cost[hop]
                if _is_worth_a_draft(work, ask, label, other, via, cost):
                    child = _extend(grid, work, ask, label, other, via, cost, hops.danger[hop])
                    if child:
                        _accept(grid, work, ask, child)
    return meter.fault
