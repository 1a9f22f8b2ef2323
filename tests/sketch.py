"""One-line maps for tests: "/" ends a row, "|" ends a level, and "r" is a double-speed road."""

import gridpath as gp

FOUR_WAY = gp.PLAIN.variant(diagonals="none")
EQUAL = gp.PLAIN.variant(diagonals="equal")
FLYER = {"mode_speeds": {"fly": 30}}


def world(sketch, rules=EQUAL):
    text = sketch.replace("/", "\n").replace("|", "\n---\n")
    return gp.World.from_text(text, {"r": gp.Terrain({"walk": 0.5})}, rules=rules)


def finder(sketch, rules=EQUAL, **mover):
    return gp.Pathfinder(world(sketch, rules), gp.Mover(**mover))


def cost(route):
    return None if route is None else round(float(route.cost), 6)


def hunt(sketch, rules=EQUAL, **mover):
    """Return the monsters' finder for a map on whose floor stand the hero "h" and the monsters "a", "b" and "c"."""
    teams = {"h": "heroes"} | dict.fromkeys("abc", "monsters")
    ground = world(sketch.translate(dict.fromkeys(map(ord, teams), ".")), rules)
    for row, line in enumerate(sketch.split("/")):
        for name in sorted(teams.keys() & line):
            ground.place(name, (row, line.index(name)), team=teams[name])
    return gp.Pathfinder(ground, gp.Mover(team="monsters", **mover))
