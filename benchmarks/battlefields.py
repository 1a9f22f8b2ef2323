"""A map and a mover for each tabletop rule, at any size."""

from collections.abc import Callable

import numpy as np

import gridpath as gp

from . import terrain

Battlefield = Callable[[int], gp.Pathfinder]


def ground(side: int, patches: str = ".,~H", wall: str = "#") -> np.ndarray:
    return terrain.sketch(terrain.weighted((side, side)), patches, wall)


def field(characters: np.ndarray, rules: gp.Rules = gp.SQUARES, **mover: object) -> gp.Pathfinder:
    return gp.Pathfinder(gp.World.from_text(terrain.as_text(characters), rules=rules), gp.Mover(**mover))


def spots(side: int, one_in: int, seed: int = 0) -> list[terrain.Cell]:
    """Return open cells, away from the last row and column."""
    return terrain.sample(np.argwhere(terrain.weighted((side, side))[:-1, :-1]), side * side // one_in, seed)


def with_creatures(side: int, **mover: object) -> gp.Pathfinder:
    finder, cells = field(ground(side), team="orcs", **mover), spots(side, 50)
    terrain.populate(finder.world, cells[::2], "orcs")
    terrain.populate(finder.world, cells[1::2], "elves")
    return finder


def mounted(side: int) -> gp.Pathfinder:
    return gp.Pathfinder(field(ground(side)).world, gp.Mover(team="elves").riding(gp.Mover(60, size=2)))


def with_checks(side: int) -> gp.Pathfinder:
    finder = field(ground(side), max_dc={"climb": gp.DC.AVERAGE, "swim": gp.DC.AVERAGE})
    dcs = np.random.default_rng(0).choice([0, 10, 15, 25], (side, side))
    for mode in ("climb", "swim"):
        finder.world.set_check(..., dcs, mode)
    return finder


def storeys(side: int) -> np.ndarray:
    """Return earth and deep water, the ground above them, and the air, cliffs and wall tops above that."""
    return np.stack([ground(side, "%%w%", "%"), ground(side, ".,~L"), ground(side, "___H", ".")])


def with_walls_and_doors(side: int) -> gp.Pathfinder:
    finder = field(ground(side, ".,.+"), speed_factors={"door": "half"})
    for number, (row, col) in enumerate(spots(side, 20)):
        edit = finder.world.set_wall if number % 4 else finder.world.set_door
        edit((row, col), (row + 1, col) if number % 3 else (row, col + 1))
    return finder


def with_links(side: int) -> gp.Pathfinder:
    """Return a map with short cuts, each to a cell up to 15 away."""
    finder, random = field(ground(side)), np.random.default_rng(0)
    for cell in spots(side, 200):
        other = tuple(np.minimum(cell + random.integers(1, 16, 2), side - 1).tolist())
        finder.world.link(cell, other, 20)
    return finder


RULES: dict[str, Battlefield] = {
    "several modes": lambda side: field(ground(side), mode_speeds={"swim": 40}),
    "crawling, hidden": lambda side: field(ground(side, ".,n:"), gp.TERIOCK, speed=60, conditions={"hidden"}),
    "allies and foes": with_creatures,
    "tumbling, sharing": lambda side: with_creatures(side, tumble=True, shares={"elves 0", "orcs 0"}),
    "large, squeezing": lambda side: field(ground(side), size=2),
    "mounted": mounted,
    "skill checks": with_checks,
    "climbing and diving": lambda side: field(storeys(side)),
    "flying": lambda side: field(storeys(side), mode_speeds={"fly": 30}),
    "digging": lambda side: field(storeys(side), gp.TERIOCK, mode_speeds={"dig": 15}),
    "held breath": lambda side: field(ground(side, ".ww,"), breath=12),
    "leaps": lambda side: field(ground(side, ".,._", "_"), gp.TERIOCK, speed=60),
    "upward leaps": lambda side: field(storeys(side), gp.TERIOCK, speed_factors={"leap_up": "half"}),
    "descending": lambda side: field(storeys(side), gp.TERIOCK, mode_speeds={"fly": 30}),
    "dropping": lambda side: field(storeys(side), max_drop=10),
    "cutting corners": lambda side: field(ground(side, ".,._"), gp.SQUARES.variant(corners="solid")),
    "thin walls and doors": with_walls_and_doors,
    "links": with_links,
    "alternating diagonals": lambda side: field(ground(side), gp.SQUARES.variant(diagonals="alternating")),
    "teleports": lambda side: field(ground(side), teleport=gp.Teleport(15)),
}


def footholds(finder: gp.Pathfinder, count: int, budget: float) -> list[terrain.Cell]:
    """Return cells of free floor near the middle of the map, from which the budget covers some ground."""
    world = finder.world
    floor = np.argwhere(world.layers["walk"] > 0)
    floor = floor[np.argsort(np.abs(floor - np.array(world.shape) // 2).max(1), kind="stable")[:400]]
    taken = {creature.cell for creature in world.creatures.values()}
    free = [cell for cell in terrain.sample(floor, min(len(floor), 3 * count + 5)) if cell not in taken]
    return sorted(free, key=lambda cell: -len(finder.reach(cell, budget)))[:count]
