"""`advance`, turn after turn."""

import numpy as np
import pytest
from sketch import FOUR_WAY, finder, hunt

import gridpath as gp
from gridpath import PLAIN, SQUARES


@pytest.mark.parametrize("by_field", [False, True])
@pytest.mark.parametrize(
    ("sketch", "rules", "speed"),
    [
        pytest.param("a.3..h/.####./......", PLAIN, 2, id="mud dearer than a move"),
        pytest.param("a.:..h/.####./......", SQUARES, 10, id="a gap dearer than a move"),
        pytest.param("abc..h/.####./......", PLAIN, 2, id="more allies than a move can pass"),
        pytest.param("......./ab....h/.......", FOUR_WAY, 1, id="an idle ally"),
    ],
)
def test_goes_round_what_no_move_can_cross(sketch, rules, speed, by_field):
    monsters = hunt(sketch, rules, speed=speed)
    assert monsters.plan("a", "h")
    for _ in range(20):
        [move] = monsters.advance(["a"], monsters.field(["h"]) if by_field else "h")
        monsters.world.move("a", move[-1])
    assert monsters.plan("a", "h") == []


def test_a_stop_cell_ends_the_move():
    stop = np.array([[0, 0, 1, 0, 0, 0]], bool)
    assert hunt("a....h").advance(["a"], "h", stop=stop)[0][-1] == (0, 2)


def test_each_diver_has_its_own_breath():
    divers = finder("wwwwwwww./#########/wwwwwwww.", SQUARES)
    moves = divers.advance([(0, 0), (2, 0)], (1, 8), breath_left=[40, 20])
    assert [(move[-1], move.breath_left) for move in moves] == [((0, 3), 34), ((2, 3), 14)]


def test_unspent_movement_costs_breath_unless_the_move_arrives():
    diver = finder("wwwwwww", SQUARES, speed=25)
    [onwards], [arrival] = (diver.advance([(0, 0)], (0, col), breath_left=30) for col in (6, 3))
    assert (onwards[-1], onwards.breath_left) == ((0, 2), pytest.approx(24))
    assert (arrival[-1], arrival.breath_left) == ((0, 2), pytest.approx(25.2))


def test_a_mover_with_no_team_stays_once_a_field_has_brought_it_there():
    yard = gp.World([[1] * 4] * 3)
    yard.place("hero", (1, 2))
    yard.place("rat", (1, 1))
    finder = gp.Pathfinder(yard)
    [move] = finder.advance(["rat"], finder.field(["hero"], within_cells=1))
    assert (list(move), move.complete) == ([(1, 1)], True)


def _marsh(seed, rules):
    """Return a finder among mud that no move can enter and allies who stay, with a pack and a hero."""
    random = np.random.default_rng(seed)
    costs = random.choice([1, 2, 4, 8], (40, 40), p=[0.5, 0.2, 0.12, 0.18])
    marsh = gp.World(costs, rules=rules)
    hero, *cells = map(tuple, random.permutation(np.argwhere(costs < 8))[:330].tolist())
    marsh.place("hero", hero, team="heroes")
    for number, cell in enumerate(cells):
        marsh.place(str(number), cell, team="orcs")
    return gp.Pathfinder(marsh, gp.Mover(6, team="orcs")), [str(number) for number in range(8)]


@pytest.mark.parametrize("by_field", [False, True])
@pytest.mark.parametrize("diagonals", ["equal", "exact", "none", "alternating"])
@pytest.mark.parametrize("seed", range(3))
def test_a_pack_crosses_a_crowded_marsh(seed, diagonals, by_field):
    orcs, pack = _marsh(seed, PLAIN.variant(diagonals=diagonals))
    for _ in range(80):
        goal = orcs.field(["hero"], within_cells=4, sight=False) if by_field else "hero"
        moves = orcs.advance(pack, goal, **({} if by_field else {"within_cells": 4, "sight": False}))
        assert all(move.cost <= 6 + 1e-9 for move in moves)
        orcs.world.move_many(pack, [move[-1] for move in moves])
    plans = [orcs.plan(name, "hero", within_cells=4, sight=False) for name in pack]
    assert [] in plans and not any(plans)


def test_a_pack_on_dry_land_makes_no_plans(monkeypatch):
    monkeypatch.delattr("gridpath.queries.advancing.plan_moves")
    orcs, pack = _marsh(0, PLAIN)
    assert any(len(move) > 1 for move in orcs.advance(pack, "hero", within_cells=4))


def test_one_that_is_penned_in_by_mud_goes_as_far_as_it_can():
    costs = np.ones((200, 200))
    costs[5:16, 5:16], costs[7:14, 7:14] = 9, 1
    finder = gp.Pathfinder(costs, gp.Mover(6))
    penned, free = finder.advance([(10, 10), (2, 2)], (190, 190))
    assert penned[-1] == (13, 13) and free.cost > 4
