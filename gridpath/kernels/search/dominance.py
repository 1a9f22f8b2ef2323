"""When one label makes another needless."""

from ...compiler.jit import inline
from ..ask import Ask
from ..geometry.states import split
from ..grid import INF, TIE, Grid
from ..rules.crowd import may_end
from ..rules.hops import BY_RESTING, BY_TELEPORT
from ..rules.successors import has_many_steps
from ..rules.ties import Rank, is_better
from ..work import Labels, Work

LIVE, HALTED, DEAD = range(3)  # a halted label has entered a stop, and can only end its move
_SCRAMBLE = 0x9E3779B1


@inline
def label_rank(labels: Labels, label: int) -> Rank:
    return labels.weight[label], labels.danger[label], labels.hitches[label]


@inline
def _may_wait_under_water(work: Work, ask: Ask, label: int) -> bool:
    return len(ask.breath.dive_costs) > 0 and work.labels.moves[label] < ask.moves.most


@inline
def choose_home(work: Work, ask: Ask, label: int) -> None:
    """Say in which list a label meets its rivals.

    A move that ends under water spends breath on the movement that it left, so having spent more before a dive can be
    better. While one is still in reach, only labels in one *band* of spending are compared.
    """
    labels, breath = work.labels, ask.breath
    state, spent = labels.state[label], labels.spent[label]
    labels.home[label], labels.band[label] = state, 0
    if _may_wait_under_water(work, ask, label) and spent + breath.dive_costs[state] <= work.trip.most:
        band = labels.band[label] = 1 + int(spent / breath.band_width + 0.5)
        states = len(labels.settled)
        labels.home[label] = states + ((band % _SCRAMBLE) * 8191 + state * 131071) % (len(labels.first) - states)


@inline
def heeds_breath(ask: Ask) -> bool:
    return ask.breath.lungs < INF and not ask.breath.is_waived


@inline
def rests_as_it_is(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    """Resting evens the diagonals, which is not always a gain: the dear one may then fall on a dearer cell."""
    return not split(grid, state)[1] and may_end(grid, work, ask, state)


@inline
def dominates(grid: Grid, work: Work, ask: Ask, a: int, b: int) -> bool:
    labels = work.labels
    if labels.moves[a] > labels.moves[b] or labels.teleports[a] > labels.teleports[b]:
        return False
    if labels.status[a] > labels.status[b] or labels.band[a] != labels.band[b] or labels.state[a] != labels.state[b]:
        return False
    if ask.moves.limits_spending and labels.spent[a] * (1 - TIE) > labels.spent[b]:
        # One that is a move ahead could rest here, and have spent nothing.
        if labels.moves[a] == labels.moves[b] or labels.via[b] == BY_RESTING or heeds_breath(ask):
            return False
        is_no_worse = not is_better(label_rank(labels, b), label_rank(labels, a))
        return is_no_worse and rests_as_it_is(grid, work, ask, labels.state[a])
    if not ask.breath.is_waived:
        own, other = labels.held[a], labels.held[b]
        if own and _may_wait_under_water(work, ask, b):  # what they would hold after waiting here
            own += max(labels.spent[b] - labels.spent[a], 0.0)
        if own * (1 - 4 * TIE) > other:
            return False
    return labels.moves[a] < labels.moves[b] or not is_better(label_rank(labels, b), label_rank(labels, a))


@inline
def is_dominated(grid: Grid, work: Work, ask: Ask, label: int) -> bool:
    labels = work.labels
    choose_home(work, ask, label)
    rival, tried = labels.first[labels.home[label]], 0
    while rival:
        tried += 1
        work.meter.effort += 1 if tried < 8 else 32  # far down a list, each is a cache miss, here and in `enlist`
        if dominates(grid, work, ask, rival, label):
            return True
        rival = labels.next[rival]
    return False


@inline
def enlist(grid: Grid, work: Work, ask: Ask, label: int) -> None:
    """Put a label at the head of its list, and drop those that it dominates."""
    labels = work.labels
    last, rival = label, labels.first[labels.home[label]]
    while rival:
        if dominates(grid, work, ask, label, rival):
            labels.status[rival] = DEAD
        else:
            labels.next[last] = rival
            last = rival
        rival = labels.next[rival]
    labels.next[last], labels.first[labels.home[label]] = 0, label
    labels.count = label + 1


@inline
def plainly_loses(work: Work, ask: Ask, parent: int, state: int, via: int, cost: float) -> bool:
    """Most hops lose to the newest label at their end, and where few things count, that is known without a draft."""
    labels = work.labels
    rival, weight = labels.first[state], labels.weight[parent] + cost
    if (
        not rival
        or labels.weight[rival] > weight
        or (ask.breaks_ties and labels.weight[rival] >= weight * (1 - 2 * TIE))
    ):
        return False
    if ask.moves.limits_spending:
        if labels.moves[rival] > labels.moves[parent] or labels.spent[rival] > labels.spent[parent] + cost:
            return False
    if labels.status[rival] != LIVE or len(ask.breath.dive_costs):
        return False
    if heeds_breath(ask) and labels.held[rival]:
        if ask.backward:  # a hop into air needs no breath, whatever follows it
            return False
        # Only the start holds breath in air, and only a long hop can pass through air on its way into water.
        if labels.held[rival] > labels.held[parent] + cost or not labels.parent[rival] or has_many_steps(via):
            return False
    return labels.teleports[rival] <= labels.teleports[parent] + (via == BY_TELEPORT)
