"""Movers that go on turn after turn get there whenever there is a way."""

import contextlib
import math
import pickle

import gridpath as gp
from equivalence.compare_fields import runs_from
from equivalence.compare_packs import legal_advance
from equivalence.replay import replay
from gridpath.oracle import Oracle
from gridpath.oracle.crowd import own_creature

TURNS_PER_CELL = 10  # a diver may pass a cell many times on its way to air and back


def _copy(finder):
    return pickle.loads(pickle.dumps(finder))


def following(finder, oracle, start, goal):
    """A lone mover that takes a field's steps reaches its goal."""
    if oracle.ground.figures or oracle.field([goal]).answer()[start] == math.inf:
        return
    field, cells, leg = finder.field([goal]), [start], {}
    while cells[-1] != goal:
        empty, step = oracle.stand(cells[-1], **leg), field.step(cells[-1], **leg)
        runs = [run for run in runs_from(oracle, empty) if run.end == step]
        assert runs, f"after {cells} comes {step}"
        # Several hops may end there, and they differ in breath and parity: take the route's, if it has one.
        routed = replay(oracle, field.route(cells[-1], **leg), empty).hops
        run = min(runs, key=lambda run: (run.hops != routed[: len(run.hops)], run.cost))
        leg = {"odd_diagonal": run.odd_diagonal, "breath_left": max(run.breath_left, 0)}
        cells.append(step)
        assert len(cells) < TURNS_PER_CELL * len(oracle.ground.cells), f"goes round in circles: {cells[:20]}"


def chase(finder, oracle, start, goal, by_field, breath_left=None, **limits):
    """Wherever there is a plan without teleports, `advance` arrives by legal moves."""
    if by_field:
        oracle.refuse_ambiguous_field()
    if oracle.plan(start, goal, within_cells=1, breath_left=breath_left, teleports=False, **limits).answer() is None:
        return
    finder, itself, crowd = _copy(finder), own_creature(oracle.body, start), oracle.crowd(start)
    cells, targets = [oracle.stand(start).start], oracle.targets(goal, 1)
    while cells[-1] not in targets:
        towards = finder.field([goal], within_cells=1) if by_field else goal
        [move] = finder.advance(itself or cells[-1:], towards, breath_left=breath_left, **limits)
        empty = oracle.stand(cells[-1], crowd=crowd, breath_left=breath_left)
        left = legal_advance(oracle, move, empty, targets, **limits)
        assert not oracle.lungs.drowned(left), f"drowns after {cells}, {list(move)}"
        if itself and move[-1] != cells[-1]:
            finder.world.move(*itself, move[-1], share=True)
        cells.append(move[-1])
        breath_left = move.breath_left
        assert len(cells) < TURNS_PER_CELL * len(oracle.ground.cells), f"never arrives: {cells[:20]}"


def pack_chase(finder, oracle, starts, goal, by_field, **limits):
    """Once a pack of size 1 has come to rest, every member has arrived or has no plan."""
    if oracle.mover.size > 1 or goal in starts or not oracle.mover.shares.isdisjoint(starts):
        return  # a plan may end on a creature that it shares with, but members of a pack get distinct cells
    finder = _copy(finder)
    world, names = finder.world, [start for start in starts if not isinstance(start, tuple)]
    for cell in (start for start in starts if isinstance(start, tuple)):
        with contextlib.suppress(gp.InvalidValueError):  # a wall
            world.place(f"from {cell}", cell, team=oracle.mover.team)
            names.append(f"from {cell}")
    cells, breaths = [world.creatures[name].cell for name in names], [oracle.lungs.full] * len(names)
    for _ in range(TURNS_PER_CELL * len(oracle.ground.cells)):
        towards = finder.field([goal], within_cells=1) if by_field else goal
        moves, before = finder.advance(names, towards, breath_left=breaths, **limits), (cells, breaths)
        cells, breaths = [move[-1] for move in moves], [move.breath_left for move in moves]
        if (cells, breaths) == before:
            break
        moved = [index for index, move in enumerate(moves) if move[-1] != move[0]]
        world.move_many([names[i] for i in moved], [cells[i] for i in moved], share=bool(oracle.mover.shares))
    now = Oracle.of(finder, oracle.max_edges)
    for name, left in zip(names, breaths, strict=True):
        way = now.plan(name, goal, within_cells=1, breath_left=left, teleports=False, **limits).answer()
        assert way is None or way.moves == 0, f"{name!r} stays behind among {cells}, but has {way}"
