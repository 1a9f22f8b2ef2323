"""Ticks as calls: effort, pickles, interruptions, threads and bad input."""

import gc
import math
import pickle
import threading

import numpy as np
import pytest

import gridpath as gp
from gridpath.traffic import errands, ticking

from .streets import Street, town


def maze():
    """Return one long and winding corridor, whose far end takes thousands of states to find."""
    rows = [("2." * 30, "#" * 59 + ".", ".3" * 30, "." + "#" * 59)[row % 4] for row in range(61)]
    return Street("/".join(["a" + rows[0][1:], *rows[1:]]), orders={"a": (60, 0)})


def test_a_long_search_takes_many_ticks_and_outlasts_edits():
    street, ticks = maze(), 0
    while not street.traffic.tick(effort=100).moved:
        street.world.set_cost((60, 30), 1 + ticks % 2, "walk")
        ticks += 1
        assert street.statuses("a") == ["waiting"] and ticks < 100
    assert ticks > 10


def test_a_new_order_replaces_one_that_is_being_searched_for():
    street = maze()
    street.run(2, effort=100)
    street.send("a", (0, 2))
    assert street.run(100, effort=100) == {"a": [(0, 1), (0, 2)]}


def test_a_search_that_is_left_unfinished_leaves_no_thread():
    street = maze()
    street.run(2, effort=100)
    thread = street.traffic._ledger.errand._thread
    del street
    gc.collect()
    thread.join(30)
    assert not thread.is_alive()


def play(street, ticks, effort):
    """Build walls as it goes."""
    for number in ticks:
        street.world.set_cost((1 + 6 * (number % 5), 1 + 6 * (number // 5 % 5)), number % 3 * 9, "walk")
        yield street.traffic.tick(effort=effort).moved


@pytest.mark.parametrize("effort", [None, 300])
@pytest.mark.parametrize("is_prepared", [False, True])
def test_a_pickle_changes_nothing(effort, is_prepared):
    plain, pickled = (town(4, side=35, people=300, costs=(2, 3))[0] for _ in range(2))
    for street in (plain, pickled) * is_prepared:
        street.finder.prepare()
    assert list(play(plain, range(6), effort)) == list(play(pickled, range(6), effort))
    twin = pickle.loads(pickle.dumps(pickled))
    first, second, third = (list(play(street, range(6, 50), effort)) for street in (plain, pickled, twin))
    assert first == second == third


def test_a_finder_with_much_to_do_is_prepared_unless_effort_is_capped():
    for effort in (None, 1000):
        street, _ = town(5, side=35, people=500, costs=(2, 3))
        street.run(1, effort=effort)
        assert any(kind.needs_preparing for kind in street.finder._engine.shelf.built) == (effort is None)


def test_paths_outlast_many_turns_of_their_ring():
    street, rng = maze(), np.random.default_rng(0)
    street.world.place("b", (60, 59), team="monsters")
    for _ in range(300):
        street.send("b", (2 * int(rng.integers(25, 31)), int(rng.integers(1, 60))))
        street.run(1, moves=0.5)
    nodes = street.traffic._ledger.nodes
    assert nodes.count > 2 * len(nodes.stance)
    street.world.remove("b")
    street.run(1, moves=1e6)
    assert street.statuses("a") == ["arrived"]


@pytest.mark.parametrize("effort", [None, 300])
@pytest.mark.parametrize(("owner", "name"), [(ticking, "review"), (ticking, "walk"), (gp.World, "_edit")])
def test_an_interrupted_tick_is_whole_or_not_made(monkeypatch, effort, owner, name):
    (calm, goals), (troubled, _) = town(6), town(6)
    original = getattr(owner, name)

    def interrupted(*arguments):
        if name != "_edit":
            original(*arguments)
        raise KeyboardInterrupt

    for _ in range(12):
        before = troubled.cells(goals), troubled.statuses(goals)
        expected = calm.traffic.tick(effort=effort).moved
        if expected:
            with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                patch.setattr(owner, name, interrupted)
                troubled.traffic.tick(effort=effort)
        assert (troubled.cells(goals), troubled.statuses(goals)) == before
        assert troubled.traffic.tick(effort=effort).moved == expected


def test_an_error_in_a_capped_search_reaches_the_caller(monkeypatch):
    street = maze()
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(errands.RationedSession, "run", lambda *_: (_ for _ in ()).throw(MemoryError))
        street.traffic.tick(effort=10**6)
    assert street.run(1, effort=10**6) == {"a": [(0, 1)]}


def test_other_threads_may_edit_and_ask():
    street, goals = town(7)
    is_over, answers = threading.Event(), []

    def meddle():
        while not is_over.is_set():
            street.world.set_cost((0, 0), 1 + len(answers) % 2, "walk")
            answers.append(street.finder.distances([(0, 0)])[16, 16])

    thread = threading.Thread(target=meddle)
    thread.start()
    try:
        street.run(150, moves=3)
    finally:
        is_over.set()
        thread.join()
    assert street.cells(goals) == list(goals.values()) and max(answers) < math.inf


BAD_CALLS = {
    "nobody": lambda street: street.send(["a", "nobody"], (0, 0)),
    "ghost": lambda street: street.send("a", "ghost"),
    "another world": lambda street: street.traffic.send(Street("a.").finder, "a", (0, 0)),
    "field is of another world": lambda street: street.send("a", Street("a....").finder.field([(0, 0)])),
    "another mover": lambda street: street.send("a", street.finder_for(size=2).field([(0, 0)])),
    "its own range": lambda street: street.send("a", street.finder.field([(0, 0)]), within_cells=1),
    "team 'heroes'": lambda street: street.send(["a", "h"], (0, 0)),
    "size 2": lambda street: street.traffic.send(street.finder_for(size=2), "a", (0, 0)),
    "Pathfinder": lambda street: street.traffic.send(None, "a", (0, 0)),
    "twice": lambda street: street.send(["a", "a"], (0, 0)),
    "itself": lambda street: street.send(["b", "a"], "a"),
    "2 names but 3 goals": lambda street: street.send(["a", "b"], [(0, 0)] * 3),
    "9, 9": lambda street: street.send("a", (9, 9)),
    "to must be": lambda street: street.send("a", None),
    "within_cells": lambda street: street.send("a", (0, 0), within_cells=-1),
    "names must be": lambda street: street.send(7, (0, 0)),
    "stranger": lambda street: street.traffic.halt(["a", "stranger"]),
    "phantom": lambda street: street.traffic.status("phantom"),
    "shade": lambda street: street.traffic.positions(["shade"]),
    "moves is -1": lambda street: street.traffic.tick(-1),
    "moves is NaN": lambda street: street.traffic.tick(math.nan),
    "moves is inf": lambda street: street.traffic.tick(math.inf),
    "moves must be a number": lambda street: street.traffic.tick("1"),
    "effort is 0": lambda street: street.traffic.tick(effort=0),
    "world must be": lambda street: gp.Traffic(street.finder),
}


@pytest.mark.parametrize("message", BAD_CALLS)
def test_bad_input_names_its_cause_and_changes_no_order(message):
    street = Street("hba..", orders={"a": (0, 4)})
    with pytest.raises(gp.GridpathError, match=message):
        BAD_CALLS[message](street)
    assert street.run(2) == {"a": [(0, 3), (0, 4)]} and street.statuses("ab") == ["arrived", None]


def test_nobody_is_no_error():
    street = Street("...")
    street.send([], (0, 0))
    street.traffic.halt([])
    assert (street.traffic.tick().moved, street.traffic.positions([]).shape) == ({}, (0, 2))
