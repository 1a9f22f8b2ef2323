"""Random worlds and movers that combine the rules, kept as plain data that can print itself as Python."""

import contextlib
import math
import random
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from hypothesis import strategies as st

import gridpath as gp
from gridpath.oracle.hexagons import Hexagons

COST_RANGES = {
    "uniform": lambda rng: 1,
    "whole": lambda rng: rng.choice([1, 1, 1, 2, 3, 8]),
    "halves": lambda rng: rng.choice([0.5, 1, 1, 1.5, 2.25]),
    "floats": lambda rng: rng.uniform(0.6, 2.5),
    "nearly equal": lambda rng: 1 + rng.randrange(4) * 1e-7,
    "a million apart": lambda rng: rng.choice([1, 1, 1, 2, 1e3, 1e6]),
}
DIAGONALS = ["none", "equal", "equal", "exact", "exact", "alternating", "alternating", 1.5, 1, 2, 1.25]
CORNERS = ["strict", "solid", "loose", "ignore"]
HEXAGONS = ["odd-r", "even-r", "odd-q", "even-q"]
LEDGES = [(2, 4, 6), (3, 4, 5), (4, 2, 6), (3, 3, 7), (5, 1, 6), (2, 5, 5)]  # shapes with room for drops
TEAMS = ["red", "red", "blue", None]
SPARE_LETTERS = "abcdefghijklmopqrstuvxyzABCDEFGIJKMNOPQRSTUVWXYZ"

# What each feature adds to the letters that a map is drawn from.
LETTERS = {
    "rubble": ",:",
    "doors": "+",
    "water": "~w",
    "breath": "wwwww~",
    "air": "__",
    "cliffs": "HLL",
    "earth": "%%n",
    "leaps": "___~",
    "descents": "____",
    "drops": "__H~",
    "danger": "^",
}
FEATURES = [
    *LETTERS,
    *["walls", "thin doors", "links", "creatures", "large", "checks", "teleports", "own danger", "stray tags"],
    *["odd mover", "house rules"],
]


def call_text(name, *args, **kwargs):
    return f"{name}({', '.join([*map(repr, args), *(f'{key}={value!r}' for key, value in kwargs.items())])})"


@dataclass
class Scene:
    """`grid` holds costs, for one bare layer, or letters. `edits` are `(method, args, kwargs)` to call on the world."""

    preset: str
    variant: dict
    grid: np.ndarray
    legend: dict = field(default_factory=dict)
    edits: list = field(default_factory=list)
    mover: dict = field(default_factory=dict)
    own_danger: list = field(default_factory=list)
    prepared: bool = False
    thorough: bool = False

    def text(self):
        levels = self.grid.reshape(-1, *self.grid.shape[-2:])
        return "\n---\n".join("\n".join(map("".join, level)) for level in levels)

    def world(self):
        rules = getattr(gp, self.preset).variant(**self.variant)
        bare = self.grid.dtype.kind == "f"
        world = gp.World(self.grid, rules=rules) if bare else gp.World.from_text(self.text(), self.legend, rules=rules)
        for method, args, kwargs in self.edits:
            getattr(world, method)(*args, **kwargs)
        return world

    def finder(self):
        finder = gp.Pathfinder(self.world(), gp.Mover(**self.mover))
        for cell, danger in self.own_danger:
            finder.set_danger(cell, danger)
        if self.prepared or self.thorough:
            finder.prepare(thorough=self.thorough)
        return finder

    def __repr__(self):
        legend = {letter: terrain for letter, terrain in self.legend.items() if letter in self.grid}
        bare = self.grid.dtype.kind == "f"
        world = f"World({self.grid.tolist()}" if bare else f"World.from_text({self.text()!r}, {legend}"
        lines = [
            f"world = {world}, rules={self.preset}.{call_text('variant', **self.variant)})",
            *(f"world.{call_text(method, *args, **kwargs)}" for method, args, kwargs in self.edits),
            f"finder = Pathfinder(world, {call_text('Mover', **self.mover)})",
            *(f"finder.{call_text('set_danger', *entry)}" for entry in self.own_danger),
            *[f"finder.prepare(thorough={self.thorough})"] * (self.prepared or self.thorough),
        ]
        return "\n".join(lines)

    def _repr_pretty_(self, printer, cycle):
        printer.text(f"\n{self!r}")  # Hypothesis would list the fields instead


def any_cell(rng, shape):
    return tuple(rng.randrange(side) for side in shape)


def neighbours(rng, world):
    shape, grid = world.shape, world.rules.grid
    cell = any_cell(rng, shape)
    around = product(*(range(max(at - 1, 0), min(at + 2, side)) for at, side in zip(cell, shape, strict=True)))
    others = [other for other in around if other != cell]
    if grid != "square":
        return cell, rng.choice([other for other in others if other in Hexagons(grid).neighbours(cell)])
    straight = [other for other in others if math.dist(cell, other) == 1]
    return cell, rng.choice(straight if rng.random() < 0.75 else others)


def patchwork(rng, shape, background, pick, share):
    """Return a grid with about `share` of its cells from `pick()`, some singly and some in boxes."""
    grid = np.full(shape, background)
    longest = rng.choice([1, 2, 3, max(shape) // 3 + 1])
    painted = 0
    while painted < share * grid.size:
        box = tuple(slice(at, at + rng.randint(1, rng.choice([1, longest]))) for at in any_cell(rng, shape))
        grid[box] = pick()
        painted += grid[box].size
    return grid


def bare_scene(rng, shape, cost_range, grid="square"):
    """One layer and nothing else: where the engine takes its fast paths."""
    scale = rng.choice([1, 1, 1, 3, 1e-3, 0.1])
    costs = patchwork(rng, shape, 1.0, lambda: COST_RANGES[cost_range](rng), 1) * scale
    costs[patchwork(rng, shape, False, lambda: True, rng.choice([0, 0.05, 0.15, 0.3, 0.45]))] = 0
    variant = {
        "grid": grid,
        "diagonals": rng.choice([*DIAGONALS, "exact", "equal", "none"]),
        "corners": rng.choice(["strict", *CORNERS]),
    }
    return Scene("PLAIN", variant, costs, mover={"speed": rng.randint(2, 9) * scale}, prepared=rng.random() < 0.5)


def tabletop_scene(rng, shape, cost_range, features, grid="square"):
    features = [feature for feature in features if grid == "square" or feature != "large"]
    preset = rng.choice(["PLAIN", "SQUARES", "SQUARES", "TERIOCK", "TERIOCK"])
    variant = _rule_changes(rng, features) | {"grid": grid}
    unit = variant.get("cell_size", getattr(gp, preset).cell_size)
    letters = "##" + "".join(LETTERS.get(feature, "") for feature in features) + "LH_" * (len(shape) == 3)
    legend = _variations(rng, letters + "....", cost_range, features)
    choices = [*letters, *legend]
    share = rng.choice([0.15, 0.3, 0.5] if "large" in features else [0.2, 0.5, 0.9, 1.5])
    background = np.full(shape, "w" if "breath" in features and rng.random() < 0.3 else ".")
    if len(shape) == 3 and rng.random() < 0.6:  # floors everywhere would keep the levels apart
        background[1:] = rng.choice([letter for letter in letters if letter in "_wH%"])
        choices += "..."
    if len(shape) == 3 and "drops" in features and rng.random() < 0.8:
        background, share = _terraces(rng, shape), share / 3
    cells = patchwork(rng, shape, background, lambda: rng.choice(choices), share)
    scene = Scene(preset, variant, cells, legend, mover=_mover(rng, features, unit), prepared=rng.random() < 0.25)
    world = scene.world()
    for feature in sorted(EDITS.keys() & features):
        for _ in range(rng.randint(1, 2 + min(cells.size // 6, 12))):
            method, args, kwargs = edit = EDITS[feature](rng, world, scene.mover)
            with contextlib.suppress(gp.GridpathError):  # a creature that does not fit
                getattr(world, method)(*args, **kwargs)
                scene.edits.append(edit)
    if "own danger" in features:
        scene.own_danger = [(any_cell(rng, shape), rng.choice([1, 5, 2.5])) for _ in range(1 + cells.size // 6)]
    return scene


def whole_scene(rng, shape, features):
    """Steps are equally long and most prices are small multiples of one unit, as the fastest loops need."""
    grid = rng.choice(HEXAGONS) if len(shape) == 2 and rng.random() < 0.2 else "square"
    scene = tabletop_scene(rng, shape, rng.choice(["uniform", "whole", "halves"]), sorted(set(features)), grid)
    return replace(scene, variant=scene.variant | {"diagonals": rng.choice(["equal", "equal", "none"])})


def _terraces(rng, shape):
    """Return floors at several heights, with rock or air below them and air above."""
    heights = patchwork(rng, shape[1:], 0, lambda: rng.randrange(1, shape[0]), 0.4)
    heights[:, : shape[2] // 2] = np.maximum(heights[:, : shape[2] // 2], rng.randrange(shape[0]))
    above = np.arange(shape[0])[:, None, None] - np.flip(heights, rng.choice([(), 1]))
    return np.where(above == 0, ".", np.where(above > 0, "_", rng.choice("##_")))


def _variations(rng, letters, cost_range, features):
    """Return a legend of the default terrains with other costs, and perhaps checks and danger."""
    legend = {}
    if cost_range != "uniform" or {"checks", "danger"} & set(features):
        for spare in SPARE_LETTERS[: len(letters)]:
            base = gp.LEGEND[rng.choice(letters)]
            checked = [mode for mode in [*base.costs, "leap_up"] if "checks" in features and rng.random() < 0.4]
            legend[spare] = gp.Terrain(
                {mode: COST_RANGES[cost_range](rng) for mode in base.costs},
                tags=base.tags,
                checks={mode: rng.choice([10, 15, 25]) for mode in checked},
                danger=rng.choice([0, 0, 1, 5, 0.5]) if "danger" in features else 0,
            )
    return legend


def _rule_changes(rng, features):
    variant = {}
    if rng.random() < 0.6:
        variant["diagonals"] = rng.choice(DIAGONALS)
    if rng.random() < 0.6:
        variant["corners"] = rng.choice(CORNERS)
    if "descents" in features:
        variant["descend_cost"] = rng.choice([0, 1, 5, 5, 10])
    if "house rules" in features:
        mode = rng.choice(["walk", "swim", "climb", "fly", "dig", "leap_up"])
        up, down = rng.choices([None, 0, 1, 0.5], k=2)
        own_factors = {rng.choice(["tight", "door", "difficult"]): rng.choice([0, 1, 0.5])}
        variant["modes"] = {mode: gp.Mode(rng.choice([1, 0.5, 2]), up, down, own_factors)}
        variant["cell_size"] = rng.choice([1, 1.5, 5])
        variant["move_seconds"] = rng.choice([6, 10])
    return variant


def _mover(rng, features, unit):
    speed = unit * rng.choice([2, 3, 4, 4, 5, 6, 3.5])
    mover = {"speed": speed, "speed_factors": {}, "mode_speeds": {}}

    def maybe_open(mode, chance):
        if rng.random() < chance:
            if rng.random() < 0.3:
                mover["mode_speeds"][mode] = speed * rng.choice([1, 2, 0.5])
            else:
                mover["speed_factors"][mode] = rng.choice([1, 1, 0.5, 2])

    openings = [
        *[("water", "swim", 0.6), ("water", "dive", 0.4), ("breath", "swim", 0.8), ("breath", "dive", 0.8)],
        *[("air", "fly", 0.6), ("descents", "fly", 0.9), ("cliffs", "climb", 0.6)],
        *[("earth", "dig", 0.9), ("earth", "crawl", 0.4), ("leaps", "leap", 0.9), ("leaps", "leap_up", 0.6)],
    ]
    for feature, mode, chance in openings:
        maybe_open(mode, chance * (feature in features))
    if {"doors", "thin doors"} & set(features) and rng.random() < 0.6:
        mover["speed_factors"]["door"] = rng.choice([0.5, 1])
    if "breath" in features:
        mover["breath"] = rng.choice([3, 4, 6, 6, 9, 12, 0])
    elif rng.random() < 0.9:
        mover["breath"] = math.inf  # a minute of breath is more states than the oracle should count every time
    if "drops" in features:
        mover["max_drop"] = unit * rng.choice([0.5, 1, 1, 2, 2.5, math.inf])
    if "large" in features:
        mover["size"] = rng.choice([2, 2, 2, 3])
        if rng.random() < 0.4:
            mover["speed_factors"]["tight"] = rng.choice([0, 1, 1, 0.5, 2])
    if "creatures" in features:
        mover |= {"team": rng.choice(TEAMS), "tumble": rng.random() < 0.25}
        mover["shares"] = [f"c{number}" for number in range(4) if rng.random() < 0.15]
    if "checks" in features:
        mover["max_dc"] = {mode: rng.choice([0, 15]) for mode in gp.PLAIN.modes if rng.random() < 0.3}
    if "teleports" in features:
        reach, uses = unit * rng.choice([1, 2, 2, 2.5, 3]), rng.choice([1, 1, 2, math.inf])
        mover["teleport"] = gp.Teleport(reach, uses, unit * rng.choice([0, 1, 2, 2.5]), rng.random() < 0.7)
    if {"danger", "own danger"} & set(features):
        mover["caution"] = rng.choice([1, 1, 0, 0.5, 3])
    if "odd mover" in features:
        mover |= rng.choice(
            [
                {"speed": 0},
                {"speed": 0, "mode_speeds": {"walk": speed, "fly": 2 * speed}},
                {"modes": rng.sample(list(gp.PLAIN.modes), 5)},
                {"conditions": ["difficult"]},
                {"mode_speeds": {"walk": 0, "crawl": speed}},
            ]
        )
    return mover


def _wall(rng, world, mover):
    return "set_wall", neighbours(rng, world), {"see_through": rng.random() < 0.35}


def _door(rng, world, mover):
    pair = rng.choice(sorted(world.walls)) if world.walls and rng.random() < 0.2 else neighbours(rng, world)
    return "set_door", (*pair, rng.random() < 0.85), {}


def _link(rng, world, mover):
    ends = neighbours(rng, world) if rng.random() < 0.3 else (any_cell(rng, world.shape) for _ in "ab")
    return "link", (*ends, world.rules.cell_size * rng.choice([0, 1, 1, 2, 0.5, 7])), {"both_ways": rng.random() < 0.5}


def _creature(rng, world, mover):
    twin = {"team": mover.get("team"), "size": mover.get("size", 1)}
    sizes = [1, 1, 1, 2, 3] if world.rules.grid == "square" else [1]
    kind = twin if rng.random() < 0.5 else {"team": rng.choice(TEAMS), "size": rng.choice(sizes)}
    name = next(name for number in range(len(world.creatures) + 1) if (name := f"c{number}") not in world.creatures)
    return "place", (name, any_cell(rng, world.shape)), kind | {"share": rng.random() < 0.15}


def _tag(rng, world, mover):
    return "set_tag", (any_cell(rng, world.shape), rng.choice(list(world.rules.speed_factors))), {}


EDITS = {"walls": _wall, "thin doors": _door, "links": _link, "creatures": _creature, "stray tags": _tag}

seeded = st.integers(0, 2**32).map(random.Random)
cost_ranges = st.sampled_from(list(COST_RANGES))


def shapes(rng, longest, grid):
    """Return one row, one column, a rectangle or, of squares, a few levels."""
    side, flat, tall = rng.randint(2, 2 * longest), rng.randint(2, longest), rng.randint(2, longest)
    levels = rng.randint(2, 4), rng.randint(1, 1 + longest // 2), rng.randint(1, 2 + longest // 2)
    return rng.choices([(1, side), (side, 1), (flat, tall), levels], [1, 1, 8, 6 * (grid == "square")])[0]


@st.composite
def tabletop_scenes(draw, *required, hexagons=False):
    rng = draw(seeded)
    grid = rng.choice(HEXAGONS) if hexagons else "square"
    # Hypothesis favours small sets and can shrink them; the extras keep the combinations rich.
    features = {*required, *draw(st.sets(st.sampled_from(FEATURES))), *rng.sample(FEATURES, draw(st.integers(0, 5)))}
    shape = rng.choice(LEDGES) if "drops" in required else shapes(rng, 7, grid)
    return tabletop_scene(rng, shape, draw(cost_ranges), sorted(features), grid)


@st.composite
def bare_scenes(draw, longest=12, hexagons=False):
    rng = draw(seeded)
    grid = rng.choice(HEXAGONS) if hexagons else "square"
    return bare_scene(rng, shapes(rng, longest, grid), draw(st.just("uniform") | cost_ranges), grid)
