"""Two small armies fight over a river, on hexagons or squares. Run it with: python examples/tactics.py --grid square

Each kind of unit is a mode with a layer of its own, so one table gives every cost. A move ends on entering a cell
beside a foe, and guns cannot fire at what is next to them.
"""

import argparse
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import gridpath as gp

MAP = """
    ..ff...~...hh..
    .fff...~....h..
    .......=.......
    ..h....~..ff...
    ..hh..~~..ff...
    .......=.......
    ...f...~....f..
    ..fff..~...ff..
"""
#        foot  horse  wheels; 0 is no way
COSTS = {
    ".": (1, 1, 1),
    "=": (1, 1, 1),  # a bridge
    "f": (2, 3, 3),  # forest
    "h": (2, 3, 0),  # hills
    "~": (3, 0, 0),  # a river
}
MODES = ("foot", "horse", "wheels")
COVER = "fh"  # where a unit takes 1 less damage
HEALTH = 10


class Kind(NamedTuple):
    mode: str
    speed: int
    reach: gp.Range
    needs_sight: bool
    damage: int


KINDS = {
    "pikes": Kind("foot", 4, gp.Range(1), True, 4),
    "riders": Kind("horse", 7, gp.Range(1), True, 5),
    "bows": Kind("foot", 4, gp.Range(2), True, 3),
    "guns": Kind("wheels", 3, gp.Range(4, least=2), False, 4),
}
ARMIES = {
    "red": {"pikes": (2, 2), "riders": (5, 2), "bows": (3, 1), "guns": (4, 0)},
    "blue": {"pikes": (5, 12), "riders": (2, 12), "bows": (4, 13), "guns": (3, 14)},
}


class Order(NamedTuple):
    name: str
    move: gp.Route
    target: str | None

    def __str__(self) -> str:
        return f"{self.name} to {self.move[-1]}" + (f", striking {self.target}" if self.target else "")


class Battle:
    def __init__(self, grid: str) -> None:
        rules = gp.Rules(grid=grid, diagonals="none", modes=dict.fromkeys(MODES, gp.Mode(1)))
        legend = {letter: gp.Terrain(dict(zip(MODES, costs, strict=True))) for letter, costs in COSTS.items()}
        self.world = gp.World.from_text(MAP, legend, rules=rules)
        self.has_cover = np.isin([list(row) for row in MAP.split()], list(COVER))
        self.health: dict[str, int] = {}
        self.finders: dict[str, gp.Pathfinder] = {}
        for team, units in ARMIES.items():
            for kind, cell in units.items():
                name, mover = f"{team} {kind}", gp.Mover(KINDS[kind].speed, modes={KINDS[kind].mode}, team=team)
                self.world.place(name, cell, team=team)
                self.health[name], self.finders[name] = HEALTH, gp.Pathfinder(self.world, mover)

    def army(self, team: str) -> list[str]:
        return [name for name, unit in self.world.creatures.items() if unit.team == team]

    def zone_of(self, team: str) -> np.ndarray:
        """Return the cells beside a team's units."""
        return np.any([self.finders[name].reach(name, 0).mask(1, sight=False) for name in self.army(team)], axis=0)

    def play_turn(self, team: str, enemy: str) -> Iterator[Order]:
        for name in self.army(team):
            if self.army(enemy):
                order = self.choose(name, enemy)
                self.world.move(name, order.move[-1])
                if order.target:
                    self.wound(order.target, self.damage(name, order.target))
                yield order

    def choose(self, name: str, enemy: str) -> Order:
        """Strike the foe nearest to falling, from the safest cell. With none in reach, march on the nearest."""
        finder, kind, zone = self.finders[name], kind_of(name), self.zone_of(enemy)
        area = finder.reach(name, stop=zone)
        if not (targets := area.targets(kind.reach, kind.needs_sight)):
            field = finder.field(self.army(enemy), within_cells=kind.reach, sight=kind.needs_sight)
            return Order(name, finder.advance([name], field, stop=zone)[0], None)
        target = min(targets, key=lambda foe: self.health[foe] - self.damage(name, foe))
        has_a_shot = finder.field([target], within_cells=kind.reach, sight=kind.needs_sight, limit=0).values == 0
        risk = sum(self.threat_from(foe) for foe in self.army(enemy)) - 2 * self.has_cover
        cell = min((cell for cell in area if has_a_shot[cell]), key=lambda cell: (risk[cell], cell))
        return Order(name, area.route(cell), target)

    def threat_from(self, name: str) -> np.ndarray:
        """Return the damage that a unit could do to each cell after one move."""
        kind = kind_of(name)
        return kind.damage * self.finders[name].reach(name).mask(kind.reach, kind.needs_sight)

    def damage(self, name: str, target: str) -> int:
        return kind_of(name).damage - int(self.has_cover[self.world.creatures[target].cell])

    def wound(self, name: str, damage: int) -> None:
        self.health[name] -= damage
        if self.health[name] <= 0:
            self.world.remove(name)


def kind_of(name: str) -> Kind:
    return KINDS[name.split()[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grid", default="odd-q", choices=["square", "odd-r", "even-r", "odd-q", "even-q"])
    parser.add_argument("--turns", type=int, default=40)
    options = parser.parse_args()
    battle, team, enemy = Battle(options.grid), *ARMIES
    for _ in range(options.turns):
        orders = list(battle.play_turn(team, enemy))
        gp.show(battle.world, [order.move for order in orders])
        print(*orders, "", sep="\n")
        if not battle.army(enemy):
            print(f"The {team} army wins.")
            return
        team, enemy = enemy, team
    print("Night falls, and neither army wins.")


if __name__ == "__main__":
    main()
