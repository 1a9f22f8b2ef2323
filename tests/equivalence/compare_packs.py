"""What must hold when several creatures move at once. Many answers are right here, so these test properties."""

import pickle

from equivalence.compare_fields import after_editing, depends_on_the_way, steps_from
from equivalence.replay import assert_is_a_move, breath_after_waiting, near, near_seconds, replay
from gridpath.oracle.basics import ceiling
from gridpath.oracle.crowd import Crowd, own_creature


def outsiders(oracle, starts):
    return Crowd(oracle.body, [name for start in starts for name in own_creature(oracle.body, start)])


def assert_nobody_stacks(oracle, origins, ends, crowd):
    rooms = [set(crowd.standing_room(end)) for end in ends]
    for index, (origin, end) in enumerate(zip(origins, ends, strict=True)):
        assert crowd.may_end(end, origin)
        if end != origin and not oracle.mover.shares:
            assert all(rooms[index].isdisjoint(room) for room in rooms[:index] + rooms[index + 1 :]), f"{ends}"


def legal_advance(oracle, move, empty, targets, budget=None, stop=None):
    """Assert all that holds for one move of `advance`, and return the breath that it leaves, which may be negative."""
    budget = oracle.pace if budget is None else budget

    def left(trail):
        return trail.breath_left if trail.end in targets else breath_after_waiting(oracle, trail, budget)

    trail = replay(oracle, move, empty, teleports=False, stop=stop, breath=lambda trail: max(left(trail), 0))
    assert_is_a_move(oracle, trail, empty.start, budget, stop)
    assert (move.cost, move.danger, move.odd_diagonal) == (near(trail.cost), near(trail.danger), trail.odd_diagonal)
    assert move.breath_left == near_seconds(max(left(trail), 0))
    return left(trail)


def advance(finder, oracle, starts, goal, by_field, breath_left=None, **limits):
    crowd = outsiders(oracle, starts)
    if by_field:
        oracle.refuse_ambiguous_field()
    before = {name: creature.cell for name, creature in finder.world.creatures.items()}
    moves = finder.advance(starts, finder.field([goal]) if by_field else goal, breath_left=breath_left, **limits)
    assert {name: creature.cell for name, creature in finder.world.creatures.items()} == before
    origins = [oracle.stand(start).start for start in starts]
    breaths = breath_left if isinstance(breath_left, list) else [breath_left] * len(starts)
    targets = oracle.targets(goal, None if by_field else 1)
    for origin, move, breath in zip(origins, moves, breaths, strict=True):
        legal_advance(oracle, move, oracle.stand(origin, crowd=crowd, breath_left=breath), targets, **limits)
    assert_nobody_stacks(oracle, origins, [move[-1] for move in moves], crowd)
    alone = len(starts) == 1 and crowd.admits(origins[0])
    if alone and not (by_field or oracle.body.dangers.any()):
        best = oracle.plan(starts[0], goal, within_cells=1, breath_left=breaths[0], teleports=False, **limits).answer()
        assert best is None or best.moves > 1 or (moves[0][-1] in targets and moves[0].cost == near(best.cost))


def field_steps(finder, oracle, starts, goals, edits):
    values, finder = oracle.field(goals).answer(), pickle.loads(pickle.dumps(finder))
    found = finder.field(goals)
    now = after_editing(finder, edits)
    crowd, origins = outsiders(now, starts), [now.stand(start).start for start in starts]
    ends = [tuple(map(int, end)) for end in found.steps(starts)]
    for origin, end in zip(origins, ends, strict=True):
        assert end == origin or end in steps_from(now, origin, crowd)
        assert depends_on_the_way(oracle) or depends_on_the_way(now) or values[end] <= ceiling(values[origin])
    if not edits or oracle.mover.size == 1:  # an edit may let a squeezed creature grow into its neighbour
        assert_nobody_stacks(now, origins, ends, crowd)
