"""The loop for what depends on the way there: breath, teleports, several moves, and a budget with danger.

It keeps, for each state, every path there that no other beats in all that can still matter.
"""

import math

from ...compiler.bits import lowest_bit, without_lowest_bit
from ...compiler.jit import helper, inline
from ..ask import DOWNHILL, FROM_SEEDS, Ask
from ..geometry.cells import NO_PARITY, line_count, line_of, window
from ..geometry.states import body_of, danger_of, split, state_of
from ..grid import INF, TIE, Grid
from ..rules.breath import hold, hold_through
from ..rules.budget import with_tolerance
from ..rules.crowd import is_blocked, may_end
from ..rules.hops import BY_RESTING, BY_TELEPORT, step_via, take_step
from ..rules.stops import is_stop
from ..rules.successors import add_special_hops
from ..rules.teleports import SHORT_RANGE, list_teleport_candidates, teleport_obstacle, teleport_reach
from ..rules.ties import Rank, hitches_of, is_better
from ..status import FULL_LABELS, NEEDS_COARSER_BANDS, NEEDS_LABELS, PAUSED
from ..switches import AIMED
from ..work import Labels, Work
from .best_first import clean
from .dominance import DEAD, HALTED, LIVE, choose_home, enlist, heeds_breath, is_dominated, label_rank, plainly_loses
from .endings import best_rank, forget_best, keep_best, rank_ending
from .floors import has_floors, has_loads, lower_floor, steps_worth_trying
from .heap import clear_piles, pile_up, take_from_piles
from .heuristics import cost_to_come, distance_to_goal
from .trips import is_due_to_pause

_PATIENT = 1 - 1e-6  # makes keys rise along every step, so that ties are settled in order
_MOST_MOVES_A_HAZARD = 1 << 10
_TINY = 1e-300
_EXPANSIONS_A_LABEL = 4  # on the meter


@inline
def begin_labels(work: Work, ask: Ask, bound: float) -> None:
    labels = work.labels
    labels.count, labels.last_key = 1, INF  # label 0 is none
    clear_piles(labels.piles)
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
        enlist(grid, work, ask, label)
        lower_floor(grid, work, ask, label)
        pile_up(work.labels.piles, _key(grid, ask, moves, weight), label)


@helper
def seed_label(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    labels = work.labels
    labels.moves[0], labels.teleports[0], labels.spent[0], labels.held[0] = 1, 0, 0.0, ask.breath.held
    labels.weight[0], labels.danger[0], labels.hitches[0] = weight, 0.0, 0
    label = _draft(labels, 0, state, 0)
    if AIMED:  # no heuristic speaks for the start, which need not be a place to be
        choose_home(work, ask, label)
        enlist(grid, work, ask, label)
        pile_up(labels.piles, 0.0, label)
    elif not is_dominated(grid, work, ask, label):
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
    return 0 if is_dominated(grid, work, ask, label) or is_blocked(grid, work, ask, body) else label


@inline
def _is_worth_a_draft(work: Work, ask: Ask, parent: int, state: int, via: int, cost: float) -> bool:
    if work.labels.spent[parent] + cost > work.trip.most and work.trip.start != FROM_SEEDS:
        return False
    return not plainly_loses(work, ask, parent, state, via, cost)


@inline
def _list_landings(grid: Grid, work: Work, ask: Ask, parent: int, origin: int, layer: int) -> None:
    """List the cells that a teleport might improve."""
    labels, light, reach = work.labels, work.light, teleport_reach(grid, ask)
    if reach > SHORT_RANGE:
        list_teleport_candidates(grid, work, ask, origin)
        return
    weight, box, count = labels.weight[parent] + ask.teleports.cost, window(grid, origin, reach, reach, reach), 0
    is_spent = has_floors(work, ask, labels.teleports[parent] + 1) and not has_loads(ask)
    weight = -INF if not is_spent else weight - 4 * TIE * weight - _TINY if ask.breaks_ties else weight
    for line in range(line_count(box)):
        for cell in line_of(grid, box, line):
            light.cells[count] = cell
            count += (work.states.weight[layer + cell] > weight) & (grid.price[cell] < INF)
    light.count = count
    work.meter.effort += line_count(box)


@helper
def _teleport_from(grid: Grid, work: Work, ask: Ask, parent: int) -> None:
    origin, odd, corner = split(grid, work.labels.state[parent])
    cost, layer = ask.teleports.cost, state_of(grid, 0, odd, 0)
    if corner or work.labels.spent[parent] + cost > work.trip.most:
        return
    _list_landings(grid, work, ask, parent, origin, layer)
    for number in range(work.light.count):
        target = work.light.cells[number]
        state = layer + target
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
        if (labels.held[label] < INF or ask.breath.is_waived) and not is_dominated(grid, work, ask, label):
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


@inline
def _finish(work: Work) -> None:
    """Put the floors away, and leave a spread's answers in their place."""
    labels, states = work.labels, work.states
    clean(states)
    states.count = 0
    for label in range(1, 0 if AIMED or work.meter.fault else labels.count):
        if labels.status[label] != DEAD or not labels.parent[label]:  # an area lists its start first
            _settle(work, label)
    for number in range(states.count):
        if labels.held[labels.settled[states.touched[number]]] == INF:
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


@inline
def _rests_late(grid: Grid, ask: Ask) -> bool:
    """Return whether resting gains nothing until a hop is out of reach."""
    return not (grid.alternating or heeds_breath(ask) or ask.teleports.uses)


@inline
def _can_rest_after(grid: Grid, work: Work, ask: Ask, label: int, state: int, cost: float) -> bool:
    labels = work.labels
    if labels.status[label] != LIVE or labels.spent[label] + cost > work.trip.most:
        return False
    return may_end(grid, work, ask, state)


@inline
def _expand(grid: Grid, work: Work, ask: Ask, label: int) -> bool:
    """Extend a label by its hops, and return whether it would gain by resting first."""
    labels, hops, backward = work.labels, work.hops, False if AIMED else ask.backward
    state, steps = labels.state[label], steps_worth_trying(grid, work, ask, label, backward)
    rests_late = ask.moves.most > 1 and _rests_late(grid, ask)
    has_rested, should_rest = rests_late and labels.via[label] == BY_RESTING, not rests_late
    hops.count, hop = 0, 0
    add_special_hops(grid, work, ask, state, backward)
    while steps or hop < hops.count:
        if steps:
            other, cost = take_step(grid, state, lowest_bit(steps), backward)
            via, steps = step_via(lowest_bit(steps) ^ backward, 1), without_lowest_bit(steps)
        else:
            other, via, cost, hop = hops.state[hop], hops.via[hop], hops.cost[hop], hop + 1
        if has_rested and _can_rest_after(grid, work, ask, labels.parent[label], other, cost):
            continue  # the move before has made this hop
        should_rest = should_rest or not (has_rested or _can_rest_after(grid, work, ask, label, other, cost))
        if _is_worth_a_draft(work, ask, label, other, via, cost):
            danger = hops.danger[hop - 1] if hop else danger_of(grid, state if backward else other)
            child = _extend(grid, work, ask, label, other, via, cost, danger)
            if child:
                _accept(grid, work, ask, child)
    return should_rest


@helper
def search_labels(grid: Grid, work: Work, ask: Ask) -> int:
    """Extend labels from the seeds. Aimed, the best ending is a label. Return 0, PAUSED or a failure."""
    labels, heap, meter = work.labels, work.labels.piles.heap, work.meter
    while heap.size and heap.keys[0] <= labels.last_key and not meter.fault:
        if is_due_to_pause(meter):
            return PAUSED
        label = take_from_piles(labels.piles)
        if labels.status[label] == DEAD or (AIMED and not _consider_ending(grid, work, ask, label)):
            continue
        meter.expansions += _EXPANSIONS_A_LABEL
        is_live = labels.status[label] == LIVE
        if is_live and ask.teleports.uses and labels.teleports[label] != ask.teleports.uses:
            _teleport_from(grid, work, ask, label)
        if (not is_live or _expand(grid, work, ask, label)) and labels.moves[label] < ask.moves.most:
            _rest(grid, work, ask, label)
    _finish(work)
    return meter.fault
