"""Monsters for a roguelike that keeps its own arrays, indexed [x, y]. Run it with: python examples/tcod_style.py

A cell is whatever indexes your array, so (x, y) goes in and (x, y) comes out. Nothing is transposed except to print.
"""

from dataclasses import dataclass

import numpy as np

import gridpath as gp

TILE = np.dtype([("cost", np.int8), ("door", bool), ("glyph", "U1")])
WALL, FLOOR, MUD, DOOR = (0, False, "#"), (1, False, "."), (3, False, "~"), (1, True, "+")


@dataclass
class Entity:
    name: str
    glyph: str
    x: int
    y: int


class Game:
    """The game as it was before gridpath."""

    def __init__(self) -> None:
        self.tiles = np.full((24, 9), np.array(WALL, TILE), order="F")
        for room in (np.s_[1:8, 1:8], np.s_[15:23, 2:7], np.s_[8:11, 4], np.s_[12:15, 4]):
            self.tiles[room] = FLOOR
        self.tiles[6, 1:8], self.tiles[14, 4] = MUD, DOOR
        self.player = Entity("player", "@", 20, 4)
        self.monsters = [Entity(f"orc {number}", "o", 2 + number, 1 + 2 * number) for number in range(4)]

    def render(self) -> str:
        screen = self.tiles["glyph"].copy()
        for entity in (self.player, *self.monsters):
            screen[entity.x, entity.y] = entity.glyph
        return "\n".join("".join(row) for row in screen.T)


class MonsterAI:
    """All that gridpath adds: the monsters hunt the player. Mud takes them three turns, and a door two."""

    def __init__(self, game: Game) -> None:
        self.game, self.monsters = game, {monster.name: monster for monster in game.monsters}
        rules = gp.PLAIN.variant(diagonals="equal", corners="ignore")
        self.world = gp.World(game.tiles["cost"], tags={"door": game.tiles["door"]}, rules=rules)
        self.world.place("player", (game.player.x, game.player.y))
        for monster in game.monsters:
            self.world.place(monster.name, (monster.x, monster.y), team="monsters")
        orc = gp.Mover(speed=1, team="monsters", speed_factors={"door": "half"})
        self.traffic = gp.Traffic(self.world)
        self.traffic.send(gp.Pathfinder(self.world, orc), self.monsters, "player")

    def take_turn(self) -> None:
        game, world = self.game, self.world
        world.set_cost(..., game.tiles["cost"])  # only the cells that differ are priced again
        world.set_tag(..., "door", game.tiles["door"])
        world.move("player", (game.player.x, game.player.y))
        for name, cells in self.traffic.tick().moved.items():
            self.monsters[name].x, self.monsters[name].y = cells[-1]


if __name__ == "__main__":
    game = Game()
    monsters = MonsterAI(game)
    for _ in range(16):
        monsters.take_turn()
    print("The orcs wade through the mud, and queue at a cave-in:", game.render(), sep="\n")

    game.tiles[11, 4] = FLOOR
    game.player.y -= 1
    for _ in range(24):
        monsters.take_turn()
    print("It is cleared, and they come through the door and close in:", game.render(), sep="\n")
