"""Every example runs, and does what its docstring says."""

import importlib
import itertools
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import gridpath as gp

EXAMPLES = Path(__file__).parents[1] / "examples"
RUNS = {  # the arguments, and a line that it prints
    "colony": (["--workers=60", "--ticks=40", "--pause=0"], "Tick 40: 60 workers have delivered"),
    "dask_batches": (["--queries=30", "--side=12", "--batch=8"], "of 30 routes found"),
    "monsters": ([], "harpy: "),
    "skirmish": (["--pause=0"], "hold the field."),
    "table": ([], "In move 1, at (2, 4): climb, DC 15."),
    "tactics": ([], "army wins."),
    "tcod_style": ([], "o@"),
}


def example(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLES)
        return importlib.import_module(name)


def cells_apart(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_runs_as_a_script(path, monkeypatch, capsys):
    arguments, line = RUNS[path.stem]
    monkeypatch.setattr(sys, "argv", [str(path), *arguments])
    runpy.run_path(str(path), run_name="__main__")
    assert line in capsys.readouterr().out


def test_the_table_gets_the_answers_that_counting_squares_gives(capsys):
    runpy.run_path(str(EXAMPLES / "table.py"))
    printed = capsys.readouterr().out
    for answer in [
        "60 ft. One move gets you as far as (2, 5).",
        "In move 2, at (2, 7): swim, DC 25.\n\n",
        "it needs a budget of",
        "it cuts a corner",
        "\n3 moves",
        "\n4 moves",
        "At (0, 6): no.\nAt (2, 9): yes.",
        "To (1, 12): no (sight).\nTo (2, 10): yes.",
        "At (0, 12).",
    ]:
        assert answer in printed


def test_orcs_cross_mud_and_a_door_and_surround_the_player_in_x_y_order():
    roguelike = example("tcod_style")
    game = roguelike.Game()
    monsters = roguelike.MonsterAI(game)

    def play(turns):
        for _ in range(turns):
            before = [(orc.x, orc.y) for orc in game.monsters]
            monsters.take_turn()
            after = [(orc.x, orc.y) for orc in game.monsters]
            assert len(set(after)) == 4 and all(game.tiles["cost"][cell] for cell in after)
            assert max(map(cells_apart, before, after)) <= 2  # one that was held up has a step saved
        return after

    assert set(play(16)) > {(8, 4), (9, 4), (10, 4)}
    game.tiles[11, 4] = roguelike.FLOOR
    game.player.y = 3
    assert [cells_apart(cell, (20, 3)) for cell in play(24)] == [1] * 4


def test_the_colony_delivers_while_walls_go_up_and_can_be_filmed(tmp_path):
    from PIL import Image

    module = example("colony")
    colony = module.Colony(workers=100, seed=1)
    module.film(colony, 120, tmp_path / "colony.gif", scale=1)
    assert colony.loads > 50 and (colony.tiles == module.NEW_WALL).sum() == 60
    with Image.open(tmp_path / "colony.gif") as film:
        assert (film.n_frames, film.size) == (120, module.SHAPE[::-1])


def fight(seed, rounds):
    """Return each turn of a battle, with the creatures as they stood after its move."""
    battle = example("skirmish").Battle(seed)
    return [(turn, dict(battle.world.creatures)) for _ in range(rounds) for turn in battle.play_round()]


@pytest.fixture(scope="module")
def turns():
    return fight(seed=1, rounds=8)


def turns_of(kind, turns):
    return [(turn, standing) for turn, standing in turns if turn.name.startswith(kind)]


def test_a_seed_fixes_the_battle(turns):
    def story(turns):
        return [(str(turn), list(turn.move)) for turn, _ in turns[:10]]

    assert story(turns) == story(fight(seed=1, rounds=1)) != story(fight(seed=2, rounds=1))


def test_nobody_outruns_its_speed_or_shares_a_cell(turns):
    paces = {squad.kind: squad.mover.pace for squad in example("skirmish").SQUADS}
    for turn, standing in turns:
        assert turn.move.cost <= paces[turn.name.split()[0]]
        assert not any(creature.crowded for creature in standing.values())


def test_wolves_surround(turns):
    _, standing = turns[3]
    wolves = {standing[f"wolf {number}"].cell for number in range(1, 5)}
    assert [cells_apart(cell, standing["knight"].cell) for cell in wolves] == [1] * 4


def test_archers_keep_range_and_sight(turns):
    shots = [(turn, standing) for turn, standing in turns_of("archer", turns) if turn.target]
    assert any(turn.move.cost > 0 for turn, _ in shots)
    for turn, standing in shots:
        target = standing[turn.target]
        body = itertools.product(*(range(first, first + target.span) for first in target.cell))
        assert any(1 < cells_apart(turn.move[-1], c) <= 12 and turn.move.world.sight(turn.move[-1], c) for c in body)


def test_the_harpy_crosses_the_chasm(turns):
    flight = turns_of("harpy", turns)[0][0].move
    assert flight[0][1] < 15 and flight[-1][1] > 16
    assert sum(flight.world.layers["walk"][cell] == 0 for cell in flight) == 2


def test_the_ogre_squeezes_through_the_door(turns):
    (into, in_the_door), (beyond, inside) = turns_of("ogre", turns)[:2]
    assert (into.move[-1], into.move.crowded, in_the_door["ogre"].span) == ((13, 9), True, 1)
    assert (beyond.move[-1][1], beyond.move.crowded, inside["ogre"].span) == (10, False, 2)


def test_the_wounded_flee(turns):
    first_flights = {turn.name: (turn, standing) for turn, standing in reversed(turns) if turn.tactic == "flee"}
    assert len(first_flights) >= 2
    for turn, standing in first_flights.values():
        foes = [creature.cell for creature in standing.values() if creature.team != standing[turn.name].team]
        # A foe behind a wall is further off than it looks, so measure the way round.
        ground = gp.World(np.any([layer > 0 for layer in turn.move.world.layers.values()], axis=0), rules=gp.SQUARES)
        from_foes = gp.Pathfinder(ground).distances(foes)
        assert from_foes[turn.move[-1]] > from_foes[turn.move[0]] and turn.target is None


@pytest.mark.parametrize("grid", ["square", "odd-r", "even-q"])
def test_tactics_keeps_to_its_rules_until_one_army_wins(grid):
    tactics = example("tactics")
    battle, shots = tactics.Battle(grid), []
    plain = gp.Pathfinder(gp.World(np.ones(battle.world.shape), rules=gp.Rules(grid=grid, diagonals="none")))
    for team, enemy in [("red", "blue"), ("blue", "red")] * 20:
        foes = {name: battle.world.creatures[name].cell for name in battle.army(enemy)}
        for order in battle.play_turn(team, enemy):
            standing = [foes[name] for name in {*battle.army(enemy), order.target} - {None}]
            assert all(plain.distances(standing)[cell] > 1 for cell in order.move[1:-1])
            if order.target and order.name.endswith("guns"):
                shots.append(plain.route(order.move[-1], foes[order.target]).cost)
    assert shots and set(shots) <= {2, 3, 4}
    assert bool(battle.army("red")) != bool(battle.army("blue"))
