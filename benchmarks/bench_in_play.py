"""Routes in a running game, on generated maps and on the real ones in `--maps`."""

import functools

import numpy as np

import gridpath as gp

from . import targets, terrain
from .in_play import Game
from .usage import prepare

TABLE = "Routes in play"
UNIFORM = {
    "caves": terrain.caves,
    "maze": functools.partial(terrain.maze, passage=8),
    "rooms": terrain.rooms,
    "scattered": terrain.scattered,
}
ROUTES = {256: 60, 512: 40, 1024: 16}
PRICED = {".": 1, "G": 1, "S": 2, "W": 3, "T": 4}  # ground, swamp, water and trees


def real_maps(config, weighted):
    """Return those of about 512² that have swamp and water, or those that have not."""
    folder = config.getoption("--maps")
    texts = {path: path.read_text() for path in sorted(folder.glob("*.map"))} if folder else {}
    return [path for path, text in texts.items() if 2e5 < len(text) < 4e5 and ("S" in text and "W" in text) == weighted]


def pytest_generate_tests(metafunc):
    for name, generated in (("uniform", list(UNIFORM)), ("weighted", [256, 1024])):
        if name in metafunc.fixturenames:
            sources = generated + real_maps(metafunc.config, name == "weighted")
            metafunc.parametrize(name, sources, ids=[str(getattr(source, "stem", source)) for source in sources])


def weighted_costs(source):
    """Return a name and the costs."""
    if source in ROUTES:
        return terrain.label((source, source)), terrain.weighted((source, source))
    legend = {character: gp.Terrain({"walk": cost}) for character, cost in PRICED.items()}
    return source.stem, gp.load(source, legend).layers["walk"]


def play(race, target, name, costs, preparation=None):
    game = Game(np.array(costs), ROUTES.get(len(costs), 40), preparation)
    race(target, name, *game.entrants(), queries=len(game.pairs)).note = game.note


def bench_uniform_in_play(race, uniform):
    if uniform in UNIFORM:
        play(race, targets.IN_PLAY_UNIFORM, f"generated {uniform}", UNIFORM[uniform](512))
    else:
        play(race, targets.IN_PLAY_UNIFORM, uniform.stem, gp.load(uniform).layers["walk"])


def bench_weighted_in_play(race, weighted):
    play(race, "`route` in play, weighted terrain", *weighted_costs(weighted))


def bench_prepared_in_play(race, weighted):
    play(race, targets.IN_PLAY_PREPARED, *weighted_costs(weighted), prepare)


def bench_thorough_in_play(race, weighted):
    play(race, targets.IN_PLAY_THOROUGH, *weighted_costs(weighted), functools.partial(prepare, thorough=True))
