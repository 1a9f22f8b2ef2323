"""The loop for what depends on the way there: breath, teleports, several moves, and a budget with danger.

It keeps, for each state, every way there that no other beats in all that can still matter.
"""

import math

from ..compiler.jit import helper, inline
from .bodies import danger_at
from .crowd import is_blocked, may_end
from .goals import distance_to_goal, estimate, is_better, score
from .grid import BUDGET_TOLERANCE, INF, NO_PARITY, TIE, Grid, cell_in, side_at
from .heap import heap_pop, heap_push
from .moves import BY_RESTING, BY_TELEPORT, hold_breath, is_stop, is_wet, list_moves
from .sight import MOST_EFFORT
from .teleport import teleport_obstacle, teleport_window
from .work import AIMED, BACKWARD, DOWNHILL, FULL_LABELS, TOO_MUCH_EFFORT, TOO_SIMPLE, Ask, Labels, Work

_LIVE, _HALTED, _DEAD = range(3)  # a halted label has entered a stop, and can only end its move
_PATIENT = 1 - 1e-6  # makes keys rise along every step, so that ties in danger are settled in order


@inline
def begin_labels(work: Work, ask: Ask) -> None:
    work.labels.count = 1  # label 0 is none
    work.labels.heap.size = work.touched_count = work.fault = 0
    work.pruned = False
    work.best = work.best_tie = INF
    work.best_end = -1
    work.haste = _PATIENT if ask.weighs_danger else 1.0


@inline
def end_labels(work: Work) -> None:
    labels = work.labels
    for label in range(1, labels.count):
        labels.first[labels.state[label]] = 0


@inline
def _dominates(work: Work, ask: Ask, a: int, b: int) -> bool:
    labels = work.labels
    if labels.moves[a] > labels.moves[b] or labels.jumps[a] > labels.jumps[b] or labels.status[a] > labels.status[b]:
        return False
    if ask.rations:
        margin = TIE * labels.spent[a]
        if labels.spent[a] - margin > labels.spent[b]:
            return False
        # Having spent less can be worse: a move that ends under water spends breath on the rest.
        may_wait = ask.most_moves > 1 and ask.lungs < INF and work.budget < INF and not ask.ignores_breath
        if may_wait and labels.spent[a] + margin < labels.spent[b]:
            return False
    if not ask.ignores_breath and labels.held[a] * (1 - TIE) > labels.held[b]:
        return False
    return labels.moves[a] < labels.moves[b] or not is_better(
        labels.weight[b], labels.danger[b], labels.weight[a], labels.danger[a]
    )


@inline
def _to_come(grid: Grid, work: Work, ask: Ask, label: int) -> float:
    """Return a lower bound on what is still to come after a label."""
    if not AIMED or ask.aim == DOWNHILL:
        return 0.0
    state = work.labels.state[label]
    left = ask.teleports - work.labels.jumps[label]
    if not left:
        return estimate(grid, work, ask, state)
    # Each teleport saves at most a walk of its range.
    walk = grid.cheapest * distance_to_goal(grid, work, cell_in(grid, state), NO_PARITY)
    span = grid.cheapest * ask.teleport_range * (1 + BUDGET_TOLERANCE)
    if not walk or work.heuristic_cap < INF:
        return 0.0
    by_teleport = walk * min(ask.teleport_cost / span, 1.0) if span else walk
    if left > 0 and span < INF:
        by_teleport = max(by_teleport, walk - left * max(span - ask.teleport_cost, 0.0))
    return work.haste * by_teleport


@inline
def _outlook(grid: Grid, work: Work, ask: Ask, label: int) -> tuple[int, float]:
    """Return the fewest moves and the least weight in which a label could end."""
    labels = work.labels
    to_come, moves = _to_come(grid, work, ask, label), labels.moves[label]
    beyond = labels.spent[label] + to_come - work.budget
    if beyond > 0:
        if not beyond < work.budget * 2**30:
            return ask.most_moves + 1, INF
        moves += math.ceil(beyond / work.budget)
    return moves, labels.weight[label] + to_come


@inline
def _key(grid: Grid, ask: Ask, moves: int, weight: float) -> float:
    """Return one number in the order of (moves, weight). Rounding in it can cost time, but not the answer."""
    if ask.most_moves == 1:
        return weight
    return moves + weight / (weight + 256 * grid.cheapest) / 2


@inline
def _draft(labels: Labels, parent: int, state: int, via: int) -> int:
    """Start the next label as a copy of its parent's resources. It counts only once `_accept` takes it."""
    label = labels.count
    labels.state[label], labels.parent[label], labels.via[label], labels.status[label] = state, parent, via, _LIVE
    labels.moves[label], labels.jumps[label] = labels.moves[parent], labels.jumps[parent]
    labels.weight[label], labels.danger[label] = labels.weight[parent], labels.danger[parent]
    labels.spent[label], labels.held[label] = labels.spent[parent], labels.held[parent]
    return label


@inline
def _is_dominated(work: Work, ask: Ask, label: int) -> bool:
    labels = work.labels
    rival, tried = labels.first[labels.state[label]], 0
    while rival:
        tried += 1
        work.effort += 1 if tried < 8 else 32  # far down a list, each is a cache miss, here and again in `_accept`
        if _dominates(work, ask, rival, label):
            return True
        rival = labels.next[rival]
    return False


@helper
def _accept(grid: Grid, work: Work, ask: Ask, label: int) -> None:
    """Queue a drafted label that nothing dominates, if it can still matter, and drop those that it dominates."""
    labels = work.labels
    moves, weight = _outlook(grid, work, ask, label)
    if moves > ask.most_moves or not weight < work.bound:
        work.pruned = True
        return
    if label + 1 == len(labels.state):
        work.fault = FULL_LABELS
        return
    state = labels.state[label]
    last, rival = label, labels.first[state]
    while rival:
        if _dominates(work, ask, label, rival):
            labels.status[rival] = _DEAD
        else:
            labels.next[last] = rival
            last = rival
        rival = labels.next[rival]
    labels.next[last], labels.first[state] = 0, label
    labels.count = label + 1
    heap_push(labels.heap, _key(grid, ask, moves, weight), label)


@helper
def seed_label(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    labels = work.labels
    labels.moves[0], labels.jumps[0], labels.weight[0], labels.danger[0] = 1, 0, weight, 0.0
    labels.spent[0], labels.held[0] = 0.0, ask.held
    label = _draft(labels, 0, state, 0)
    if AIMED:  # no heuristic speaks for the start, which need not be a place to be
        labels.next[label], labels.first[state], labels.count = 0, label, label + 1
        heap_push(labels.heap, 0.0, label)
    elif not _is_dominated(work, ask, label):
        _accept(grid, work, ask, label)


@inline
def _plainly_loses(work: Work, ask: Ask, parent: int, state: int, via: int, cost: float) -> bool:
    """Most moves lose to the newest label at their end, and where few things count, that is known without a draft."""
    labels = work.labels
    rival = labels.first[state]
    if not rival or labels.weight[rival] > labels.weight[parent] + cost or ask.has_stops or ask.weighs_danger:
        return False
    if ask.rations and (
        labels.moves[rival] > labels.moves[parent] or labels.spent[rival] > labels.spent[parent] + cost
    ):
        return False
    if ask.lungs < INF and not ask.ignores_breath and (ask.rations or labels.held[rival]):
        return False
    return labels.jumps[rival] <= labels.jumps[parent] + (via == BY_TELEPORT)


@inline
def _extend(grid: Grid, work: Work, ask: Ask, parent: int, state: int, via: int, cost: float, danger: float) -> int:
    """Draft the label that a move leads to, and return it, or 0 if it is illegal or dominated."""
    labels = work.labels
    if labels.spent[parent] + cost > work.budget:
        return 0
    label = _draft(labels, parent, state, via)
    labels.spent[label] += cost
    labels.weight[label] += cost + ask.caution * danger
    labels.danger[label] += danger if ask.weighs_danger else 0.0
    labels.jumps[label] += via == BY_TELEPORT and ask.teleports > 0
    position = cell_in(grid, state)
    side = side_at(grid, position)
    if ask.lungs < INF:
        held = hold_breath(grid, work, ask, labels.state[parent], state, via, cost, labels.held[parent], bool(BACKWARD))
        if held == INF and not ask.ignores_breath:
            return 0
        labels.held[label] = held
    if is_stop(grid, ask, position, side):
        labels.status[label] = _HALTED
    if _is_dominated(work, ask, label) or is_blocked(grid, work, ask, position, side):
        return 0
    return label


@helper
def _teleport_from(grid: Grid, work: Work, ask: Ask, parent: int) -> None:
    state = work.labels.state[parent]
    origin = cell_in(grid, state)
    box = teleport_window(grid, ask, origin)
    for level in range(box[0], box[1]):
        for row in range(box[2], box[3]):
            first = (level * grid.rows + row) * grid.cols
            work.effort += box[5] - box[4]
            if work.effort > MOST_EFFORT:
                return
            for target in range(first + box[4], first + box[5]):
                if _plainly_loses(work, ask, parent, target + state - origin, BY_TELEPORT, ask.teleport_cost):
                    continue
                if target != origin and grid.price[target] < INF:
                    danger = danger_at(grid, target, side_at(grid, target))
                    label = _extend(
                        grid, work, ask, parent, target + state - origin, BY_TELEPORT, ask.teleport_cost, danger
                    )
                    if label and not teleport_obstacle(grid, work, ask, origin, target):  # sight is the dear test
                        _accept(grid, work, ask, label)


@helper
def _rest(grid: Grid, work: Work, ask: Ask, parent: int) -> None:
    """End a move, and begin the next on an even diagonal."""
    labels = work.labels
    position = cell_in(grid, labels.state[parent])
    if may_end(grid, work, ask, position):
        label = _draft(labels, parent, position, BY_RESTING)
        labels.moves[label] += 1
        labels.spent[label] = 0.0
        if ask.lungs < INF and is_wet(grid, position, side_at(grid, position)):
            held = labels.held[label] + max(work.budget / (1 + BUDGET_TOLERANCE) - labels.spent[parent], 0.0)
            labels.held[label] = held if held <= ask.lungs else INF
        elif labels.held[label] < INF:
            labels.held[label] = 0.0
        if (labels.held[label] < INF or ask.ignores_breath) and not _is_dominated(work, ask, label):
            _accept(grid, work, ask, label)


@inline
def _settle(grid: Grid, work: Work, ask: Ask, label: int) -> None:
    """Keep the best label of each state in `work.parent`, and its weight in `work.weight`."""
    labels = work.labels
    state = labels.state[label]
    if work.weight[state] == INF:
        work.touched[work.touched_count] = state
        work.touched_count += 1
    else:
        rival = work.parent[state]
        if (labels.moves[label], labels.weight[label]) >= (labels.moves[rival], labels.weight[rival]):
            return
    work.weight[state], work.parent[state] = labels.weight[label], label
    if labels.held[label] == INF:
        work.fault = TOO_SIMPLE


@inline
def _beats_best(work: Work, moves: int, value: float, tie: float) -> bool:
    if work.best_end < 0:
        return True
    best_moves = work.labels.moves[work.best_end]
    return moves < best_moves or (moves == best_moves and is_better(value, tie, work.best, work.best_tie))


@helper
def search_labels(grid: Grid, work: Work, ask: Ask) -> int:
    """Extend labels from the seeds. Aimed, leave the best ending's label in `work.best_end`. Return 0 or a failure."""
    labels, heap = work.labels, work.labels.heap
    last_key = INF
    while heap.size and heap.keys[0] <= last_key and not work.fault:
        label = heap_pop(heap)
        if labels.status[label] == _DEAD:
            continue
        if work.effort > MOST_EFFORT:
            return TOO_MUCH_EFFORT
        state = labels.state[label]
        if AIMED:
            if work.best_end >= 0 and ask.aim != DOWNHILL:
                moves, weight = _outlook(grid, work, ask, label)
                if not _beats_best(work, moves, weight, labels.danger[label]):
                    continue
            value, tie = score(grid, work, ask, state, labels.weight[label], labels.danger[label])
            if value < INF and _beats_best(work, labels.moves[label], value, tie):
                work.best, work.best_tie, work.best_end = value, tie, label
                if ask.aim != DOWNHILL or not value:
                    key = _key(grid, ask, labels.moves[label], max(value, labels.weight[label]))
                    last_key = key + 2 * TIE * key
        else:
            _settle(grid, work, ask, label)
        if labels.moves[label] < ask.most_moves:
            _rest(grid, work, ask, label)
        if labels.status[label] == _LIVE:
            if ask.teleports and labels.jumps[label] != ask.teleports:
                _teleport_from(grid, work, ask, label)
            list_moves(grid, work, ask, state, bool(BACKWARD))
            for move in range(work.move_count):
                other, via = work.move_state[move], work.move_via[move]
                if _plainly_loses(work, ask, label, other, via, work.move_cost[move]):
                    continue
                child = _extend(grid, work, ask, label, other, via, work.move_cost[move], work.move_danger[move])
                if child:
                    _accept(grid, work, ask, child)
    return TOO_MUCH_EFFORT if work.effort > MOST_EFFORT else work.fault
