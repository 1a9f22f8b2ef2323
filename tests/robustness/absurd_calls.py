"""Gives every argument of every public call each absurd value in turn, and prints what went wrong."""

import contextlib
import inspect
import io
import math
import operator
import os
import resource
import signal
import tempfile
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
from hard_use import GOAL, START, dungeon, orc_finder, plain
from numba.core.compiler_lock import global_compiler_lock

import gridpath as gp

NAN, INF, SHAPE = math.nan, math.inf, (5, 7)
MOST_SECONDS, MOST_BYTES = 5, 6 << 30
LOOPED: list = []
LOOPED.append(LOOPED)

# No argument may accept one of these.
NONSENSE = [
    *[NAN, np.float32(NAN), 1j, object(), LOOPED, Decimal("NaN"), np.datetime64("2020"), np.timedelta64(1, "s")],
    *[(NAN, 0), (0, INF), (0, 1j), (None, None), [(0, NAN)], [(0, 0), (0,)], [[[[1]]]], {"walk": NAN}, {1j: 1j}],
    *[np.full(SHAPE, NAN), np.ones(SHAPE, complex), np.full(SHAPE, None), np.zeros(SHAPE, "i4,i4"), np.array(NAN)],
    *[np.full((*SHAPE, 2), NAN), np.ma.masked_all(SHAPE), np.ma.masked_all((1, 2), int), np.ma.masked_all(2, int)],
    *[np.broadcast_to(1.0, (10**6, 10**6)), np.broadcast_to(0, (10**12, 2)), np.broadcast_to(0, (10**12, 2, 2))],
    *[np.broadcast_to(True, 10**12), np.broadcast_to("orc", 10**12), range(10**12), range(10**30), [range(10**12)]],
    [[1] * 10**5] * 10**5,
]
# Some arguments may accept some of these.
EXTREMES = [
    *[None, ..., True, False, 0, -0.0, -1, 0.5, INF, -INF, 5e-324, 1e-300, 1e99, 1e308, -1e308, Fraction(1, 3)],
    *[2**31, 2**63, 2**64, 10**400, -(10**400), 10**5000, np.uint64(2**64 - 1), np.int8(-128), np.longdouble("1e400")],
    *[
        "",
        " ",
        "orc",
        "elf",
        "walk",
        "\0",
        "\ud800",
        "x" * 100_000,
        b"",
        b"\0\0",
        (),
        [],
        {},
        set(),
        [[]],
        [()],
        [None],
    ],
    *[(0,), (0, 0, 0), (-1, 0), (0, 7), (0.5, 0), (2**32, 0), (0, 2**64), (10**5000, 0), (True, False), ("0", "0")],
    *[[(2**32, 0)], [(0, 2**64)], [(-1, -1)], [START, START], ["orc", "orc"], ["orc", 0], [START, "nobody"], {START}],
    *[{"walk": INF}, {"walk": 1e99}, {"walk": 5e-324}, {"walk": -1}, {"": 1}, {"walk": None}, {10**5000: 1}],
    *[slice(None), slice(0, 1, 0), slice("a"), slice(10**30), np.s_[::-1, 10**30], np.s_[..., ...], np.s_[:, :, :]],
    *[np.zeros(0), np.zeros((0, 2)), np.zeros((0, 0)), np.zeros((2, 0), int), np.zeros((0, 2), "U1"), np.array(1)],
    *[np.array("orc"), np.array([["orc"]]), np.array(None), np.array([b"a"]), (np.ones(2), np.ones(2))],
    *[np.full(SHAPE, fill) for fill in (False, True, -1, INF, 1e99, 1e308, 5e-324, 2**63 - 1, np.float16(6e4))],
    *[np.ones(SHAPE[::-1]), np.ones((1, *SHAPE), bool), np.full((1, 2), 2**64 - 1, np.uint64), np.full((*SHAPE, 2), 9)],
]


def calls(finder):
    """Return each call with sound values for the arguments that have no default."""
    world, ones = finder.world, np.ones(SHAPE)
    route, area, field = finder.route(START, GOAL), finder.reach(START), finder.field(GOAL)
    routes, areas = finder.routes(START, [GOAL]), finder.reach_many([START])
    return {
        "descriptions": [
            *[(gp.Rules,), (gp.Mode, 1), (gp.Terrain, {"walk": 1}), (gp.Teleport, 10), (gp.Mover,)],
            *[(gp.Mover.from_mov, 1), (gp.Mover().riding, gp.Mover()), (gp.Pathfinder, ones), (gp.World, ones)],
            *[(gp.World.from_text, ".."), (gp.World.from_terrain, [[0]], {0: "."})],
            (lambda modes, speed_factors, breath: gp.SQUARES.variant(**locals()), None, None, 1),
        ],
        "edits": [
            *[(world.set_cost, GOAL, 2, "walk"), (world.set_cost, ..., ones, "walk"), (world.set_tag, ..., "tight")],
            *[(world.set_terrain, GOAL, gp.LEGEND["~"]), (world.set_check, ..., 9, "walk"), (world.remove, "elf")],
            *[(world.set_danger, ..., 1), (finder.set_danger, ..., 1), (world.unlink, (3, 0), (0, 5))],
            *[(world.set_wall, START, (0, 1)), (world.set_walls, [(START, (0, 1))]), (world.set_door, START, (0, 1))],
            *[(world.link, START, GOAL, 1), (world.place, "rat", GOAL), (world.move, "elf", GOAL)],
            (world.move_many, ["elf"], [GOAL]),
        ],
        "queries": queries(finder) + queries(gp.Pathfinder(np.arange(1, 36).reshape(SHAPE) % 4 + 1)),
        "results": [
            *[(finder.teleport, START, (1, 0)), (finder.teleport_targets, START), (route.truncate, 5)],
            *[(route.waypoints, 0.2), (area.targets, 2), (gp.Range, 2)],
            *[(area.route, (1, 0)), (area.mask,), (area.mask, 1), (areas.counts, 1), (field.route, START)],
            *[(field.step, START), (field.steps, [START]), (field.flee,), (finder.advance, [START], field)],
            *[(result.__getitem__, 0) for result in (route, routes, areas)],
            *[(world.layers.__getitem__, "walk"), (world.creatures.__getitem__, "orc")],
            (world.links.__getitem__, ((3, 0), (0, 5))),
            *[(_absent_from(group), START) for group in (route, area, world.walls, world.creatures, world.tags)],
        ],
        "files": [
            *[(gp.load, "a.npz"), (gp.load, "a.txt"), (world.save, "b.npz"), (gp.export, world, "b.npz")],
            *[(load, "a.toml") for load in (gp.load_legend, gp.load_mover, gp.load_rules, gp.load_scenarios)],
        ],
        "pictures": [(gp.to_networkx, finder), (gp.draw, world), (gp.show, world), (gp.to_png, [[1]])],
    }


def queries(finder):
    return [
        *[(finder.route, START, GOAL), (finder.nearest, START, [GOAL]), (finder.routes, [START], [GOAL])],
        *[(finder.reach, START), (finder.reach_many, [START]), (finder.distances, [START]), (finder.field, [GOAL])],
        *[(finder.measure, [START, (1, 0)]), (finder.plan, START, GOAL), (finder.advance, [START], GOAL)],
        *[(finder.push, START, (1, 0), 10), (finder.drift, START, np.ones((*SHAPE, 2)) * (1, 0), 10)],
        *[(finder.fall, START), (finder.prepare,), (finder.world.sight, START, GOAL)],
        (finder.world.visible, START, 2),
        (finder.cost_table, [START], [GOAL]),
        (finder.explain, START, GOAL),
    ]


def _absent_from(group):
    def look_up(item):
        if not operator.contains(group, item):
            raise gp.UnknownNameError("It is not there.")

    return look_up


def _time_out(*_):
    if not global_compiler_lock.is_locked():
        raise TimeoutError(f"it took over {MOST_SECONDS} s of processor time")


def attempt(function, arguments, name, value):
    """Return whether the call accepted the value. Any error but a `GridpathError` is passed on."""
    bound = inspect.signature(function).bind(*arguments)
    bound.apply_defaults()
    is_many = bound.signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
    bound.arguments[name] = (value,) if is_many else value
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS, MOST_SECONDS)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            result = function(*bound.args, **bound.kwargs)
    except gp.GridpathError as error:
        assert len(str(error)) < 2000, "the message is too long to read"
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    plain(result)
    return True


def probe(finder):
    return plain([finder, finder.route(START, GOAL), finder.reach(START), finder.field(GOAL)])


def check_call(group, number):
    """Yield a line for each fault of one call."""
    finder = orc_finder()
    before = probe(finder)
    function, *arguments = calls(finder)[group][number]
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            continue
        for position, value in enumerate(NONSENSE + EXTREMES):
            try:
                accepted = attempt(function, arguments, name, value)
                is_a_heat_map = name in ("thing", "overlays") and getattr(value, "ndim", 0) >= 2  # NaN is a blank
                assert not accepted or position >= len(NONSENSE) or is_a_heat_map, "accepted"
                if group == "edits" and not accepted:
                    assert plain(finder) == before[0], "the failed edit changed something"
            except Exception as error:
                accepted = True
                yield f"{function.__qualname__}({name}={gp.model.errors.brief(value)}): {error!r:.150}"
            if group == "edits" and accepted:
                plain(finder.distances(GOAL))
                finder = orc_finder(dungeon())
                function, *arguments = calls(finder)[group][number]
        if probe(finder) != before:
            yield f"{function.__qualname__}({name}) changed later answers"


def main(group):
    warnings.simplefilter("error")
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, _time_out)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        dungeon().save("a.npz")
        gp.export(gp.World.from_text(".#"), "a.txt")
        os.close(os.open("a.toml", os.O_CREAT))
        for number in range(len(calls(orc_finder())[group])):
            for line in check_call(group, number):
                print(line.encode(errors="replace").decode(), flush=True)
