"""Chasing, surrounding, shooting and fleeing."""

from sketch import FOUR_WAY, cost, finder, hunt, world

import gridpath as gp


def test_goes_for_an_occupied_cell():
    room = world(".....")
    room.place("hero", (0, 4), team="heroes")
    orc = gp.Pathfinder(room, gp.Mover(team="orcs"))
    assert orc.route((0, 0), (0, 4), within_cells=1)[-1] == (0, 3)
    assert cost(orc.route((0, 3), (0, 4), within_cells=1)) == 0
    assert orc.route((0, 0), "hero")[-1] == (0, 3)
    assert orc.field([(0, 4)]).values.tolist() == [[4, 3, 2, 1, 0]]


def test_an_archer_needs_sight():
    assert finder(".#./.#./...").route((0, 0), (0, 2), within_cells=5)[-1] == (2, 2)


def test_closest_when_the_goal_is_sealed():
    route = finder("...../.###./.#.#./.###./.....", FOUR_WAY).route((4, 3), (2, 2), closest=True)
    assert (route[-1], cost(route), route.complete) == ((4, 2), 1, False)


def test_flees_towards_the_exit_not_the_dead_end():
    cave = finder("#.....#############/###.###############/###................", FOUR_WAY)
    assert cave.field([(0, 5)]).flee().step((0, 2)) == (0, 3)


def test_a_pack_surrounds_without_stacking():
    room = world("......./......./.......")
    starts = [(0, 0), (1, 0), (2, 0), (1, 1)]
    for i, start in enumerate(starts):
        room.place(f"wolf {i}", start, team="wolves")
    room.place("hero", (1, 4), team="heroes")
    ends = [move[-1] for move in gp.Pathfinder(room, gp.Mover(6, team="wolves")).advance(starts, (1, 4))]
    assert len(set(ends)) == 4
    assert all(max(abs(r - 1), abs(c - 4)) == 1 for r, c in ends)


def test_one_field_serves_a_pack():
    room = world("..../....")
    room.place("hero", (0, 3), team="heroes")
    room.place("first", (0, 1), team="rats")
    room.place("second", (1, 1), team="rats")
    field = gp.Pathfinder(room, gp.Mover(team="rats")).field([(0, 3)])
    for rat in ("first", "second"):
        room.move(rat, field.step(rat))
    assert {room.creatures[rat].cell for rat in ("first", "second")} == {(0, 2), (1, 2)}
    assert field.step("first") is None


def test_does_not_flee_through_the_hero():
    corridor = world("." * 40)
    corridor.place("hero", (0, 3), team="heroes")
    assert gp.Pathfinder(corridor, gp.Mover(team="rats")).field([(0, 3)]).flee().step((0, 2)) == (0, 1)


def test_threat_ranges_stop_at_walls():
    archers = finder(".....#./#######", speed=1).reach_many([(0, 0), (0, 3)])
    assert archers.counts(within_cells=2)[0].tolist() == [2, 2, 2, 2, 1, 1, 0]
    assert archers.counts(within_cells=2, sight=False)[0].tolist() == [2, 2, 2, 2, 1, 1, 1]


def test_steps_see_a_wall_built_since_the_field_was_made():
    monsters = hunt("...../a...h/.....")
    field = monsters.field(["h"])
    monsters.world.set_terrain((1, 1), gp.LEGEND["#"])
    assert field.step("a") in (None, (0, 0), (2, 0))  # a diagonal would cut the wall's corner
    assert field.steps(["a"])[0, 1] == 0


def test_steps_see_danger_laid_since_the_field_was_made():
    monsters = hunt("...../a...h/.....")
    field = monsters.field(["h"])
    monsters.world.set_danger([(0, 1), (1, 1)], 5)
    assert field.step("a") == (2, 1)
