"""Every public call on maps that nothing was tuned to, at two sizes."""

import functools
import pickle
import time

import numpy as np
import pytest

import gridpath as gp

from . import peers, terrain
from .racing import Entrant
from .report import GRID_TABLE, duration
from .stages import KINDS, LARGE, SMALL, stage

TABLE = GRID_TABLE
ALLOWANCE = 0.05
HUGE = "4096x4096"
TOO_SLOW_TO_ENLARGE = 1.0  # seconds on the small map
MOST_GROWTH = {"local": 3, "whole": 20}  # for ten times the cells, with room for the processor's caches
FLOOR = gp.Terrain({"walk": 1})


def and_back(edit, undo):
    """Return a call that makes an edit and undoes it, with a short route after each so that the finder follows."""

    def call(s):
        for change in (edit, undo):
            change(s)
            s.finder.route(s.middle, s.near)

    return call


def place_and_move(s):
    s.world.place("scout", s.start)
    s.world.move("scout", s.goal)
    s.world.move_many(["scout"], [s.start])


def restore_cost(s):
    s.world.set_cost(s.start, s.costs[s.start])


# Calls whose job does not depend on the size of the map
LOCAL = {
    "route, short": lambda s: s.finder.route(s.middle, s.near),
    "route, over budget": lambda s: s.finder.route(s.start, s.goal, budget=s.mover.pace),
    "route, short, by way of a cell": lambda s: s.finder.route(s.middle, s.middle, via=[s.near]),
    "routes, 100 short": lambda s: s.finder.routes(s.cells, s.near_cells, workers=1),
    "nearest, one is near": lambda s: s.finder.nearest(s.middle, [s.goal, s.near, s.start]),
    "reach": lambda s: s.finder.reach(s.middle),
    "reach, 3 moves": lambda s: s.finder.reach(s.middle, moves=3),
    "reach, teleporting": lambda s: s.blinker.reach(s.middle),
    "reach_many, 100": lambda s: s.finder.reach_many(s.cells, workers=1),
    "reach and Area.route": lambda s: s.finder.reach(s.middle).route(s.near),  # an area remembers its routes
    "Field.step": lambda s: s.field.step(s.middle),
    "Field.steps, 100": lambda s: s.field.steps(s.cells),
    "advance, 100 down a field": lambda s: s.finder.advance(s.cells, s.field),
    "sight, short": lambda s: s.world.sight(s.middle, s.near),
    "teleport": lambda s: s.blinker.teleport(s.middle, s.near),
    "teleport_targets": lambda s: s.blinker.teleport_targets(s.middle),
    "push": lambda s: s.finder.push(s.middle, s.east, 6),
    "drift": lambda s: s.finder.drift(s.middle, s.flow, 6),
    "fall": lambda s: s.finder.fall(s.middle),
}
# Calls whose job may be the whole map
WHOLE = {
    "World": lambda s: gp.World(s.costs),
    "World.from_text": lambda s: gp.World.from_text(s.text),
    "World.from_terrain": lambda s: gp.World.from_terrain(s.ids, {0: "#", 1: FLOOR}),
    "Pathfinder and a short route": lambda s: gp.Pathfinder(s.world, s.mover).route(s.middle, s.near),
    "route": lambda s: s.finder.route(s.start, s.goal),
    "route, in range": lambda s: s.finder.route(s.start, s.goal, within_cells=6),
    "route, closest": lambda s: s.finder.route(s.start, s.goal, budget=s.route.cost / 2, closest=True),
    "route, size 2": lambda s: s.ogre.route(s.start, s.goal),
    "route, teleporting": lambda s: s.blinker.route(s.start, s.goal),
    "route, via 3": lambda s: s.finder.route(s.start, s.goal, via=s.waypoints),
    "route, via 3, alternating": lambda s: s.alternating.route(s.start, s.goal, via=s.waypoints),
    "route, solid corners": lambda s: s.among_pits.route(s.start, s.goal),
    "route, with drops": lambda s: s.dropper.route(s.goal, s.start),
    "route, by Dijkstra": lambda s: s.dijkstra.route(s.start, s.goal),
    "Pathfinder with landmarks": lambda s: gp.Pathfinder(s.world, s.mover, algorithm="landmarks"),
    "explain": lambda s: s.finder.explain(s.start, s.goal),
    "explain, over budget": lambda s: s.finder.explain(s.start, s.goal, budget=s.mover.pace),
    "explain, walled off": lambda s: s.walled_off.explain(s.start, s.goal),
    "prepare": lambda s: s.newly_prepared(),
    "route, prepared": lambda s: s.prepared.route(s.start, s.goal),
    "routes, 100 to one goal": lambda s: s.finder.routes(s.cells, s.goal, workers=1),
    "nearest of 100": lambda s: s.finder.nearest(s.start, s.cells),
    "plan": lambda s: s.finder.plan(s.start, s.goal, budget=6 * s.dearest),
    "reach, unlimited": lambda s: s.finder.reach(s.start, np.inf),
    "distances": lambda s: s.finder.distances([s.start]),
    "distances, limited": lambda s: s.finder.distances([s.middle], limit=s.mover.pace),
    "field": lambda s: s.finder.field([s.goal]),
    "Field.route": lambda s: s.field.route(s.start),
    "Field.flee": lambda s: s.field.flee(),
    "advance, 100 to a cell": lambda s: s.finder.advance(s.cells, s.goal),
    "Area.mask": lambda s: s.area.mask(within_cells=1),
    "Areas.counts": lambda s: s.areas.counts(within_cells=3),
    "measure, modes, checks": lambda s: ((route := s.finder.measure(s.route.cells)).modes, route.checks),
    "Route.distance": lambda s: s.route.distance,
    "Route.rolls": lambda s: s.route.rolls(),
    "Route.truncate": lambda s: s.route.truncate(s.route.cost / 2),
    "sight, long": lambda s: s.world.sight(s.start, s.goal),
    "pickle a finder": lambda s: pickle.loads(pickle.dumps(s.finder)),
    "set_cost, same array": lambda s: s.world.set_cost(..., s.costs),
    "to_png": lambda s: gp.to_png(s.route),
}
# Last, because even an undone edit may leave a finder on a more general path.
EDITS = {
    "set_cost": and_back(lambda s: s.world.set_cost(s.start, 0), restore_cost),
    "set_terrain": and_back(lambda s: s.world.set_terrain(s.start, gp.Terrain({"walk": 2})), restore_cost),
    "place, move, remove": and_back(place_and_move, lambda s: s.world.remove("scout")),
    "set_tag": and_back(*(lambda s, on=on: s.world.set_tag(s.start, "difficult", on) for on in (True, False))),
    "set_check": and_back(*(lambda s, dc=dc: s.world.set_check(s.start, dc, "walk") for dc in (15, 0))),
    "set_danger": and_back(*(lambda s, danger=danger: s.world.set_danger(s.start, danger) for danger in (5, 0))),
    "finder.set_danger": and_back(
        *(lambda s, danger=danger: s.finder.set_danger(s.start, danger) for danger in (5, 0))
    ),
    "set_wall": and_back(*(lambda s, on=on: s.world.set_wall(*s.edge, on) for on in (True, False))),
    "set_door": and_back(*(lambda s, closed=closed: s.world.set_door(*s.edge, closed) for closed in (True, False))),
    "link, unlink": and_back(lambda s: s.world.link(s.start, s.goal, 1), lambda s: s.world.unlink(s.start, s.goal)),
}
CALLS = LOCAL | WHOLE | EDITS
# At 4096² these take minutes between them, and their growth already shows at the other sizes.
NOT_ON_HUGE = {"route, teleporting", "route, size 2", "prepare", "route, prepared", "plan", "World.from_text"}
NOT_ON_HUGE |= {"route, via 3, alternating", "Pathfinder with landmarks", "explain, walled off", "route, with drops"}


def with_peers(name, s):
    """Return gridpath's entrant and those of the peers that can make this call."""
    run, flat = functools.partial(CALLS[name], s), s.costs.ndim == 2
    if name in ("route", "route, prepared", "route, short"):
        pairs = [(s.middle, s.near) if name == "route, short" else (s.start, s.goal)]
        rivals = [peers.pyastar2d_routes] if flat else [peers.dijkstra3d_routes]
        rivals += [peers.w9_routes] * (flat and s.costs.size <= LARGE**2)
        return Entrant(run, lambda route: [route.cost]), peers.enter(rivals, s.costs, pairs)
    if name == "distances":
        return Entrant(run, lambda found: [found]), peers.enter([peers.dijkstra3d_distances], s.costs, [s.start])
    if name == "field":
        ours = Entrant(run, lambda field: [peers.turned_round(field.values, s.costs, s.goal)])
        return ours, peers.enter([peers.dijkstra3d_distances], s.costs, [s.goal])
    if name == "routes, 100 to one goal" and len(s.route) < 20_000:  # the peer takes seconds over longer ones
        theirs = peers.enter([peers.dijkstra3d_routes_to_one_goal], s.costs, s.cells, s.goal)
        return Entrant(run, lambda routes: routes.costs), theirs
    if name == "reach_many, 100" and not s.world.creatures:
        return Entrant(run, peers.area_rows), peers.enter([peers.dijkstra3d_areas], s.costs, s.cells, int(s.mover.pace))
    return Entrant(run), {}


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in KINDS for name in CALLS if kind != HUGE or name not in NOT_ON_HUGE]
)
def bench_call(race, kind, name):
    tenth = None
    if kind != HUGE:
        tenth = functools.partial(CALLS[name], stage(kind, SMALL))
        tenth()  # compiles
        began = time.perf_counter()
        tenth()
        seconds = time.perf_counter() - began
        assert seconds < TOO_SLOW_TO_ENLARGE, f"it takes {duration(seconds)} even on the small map"
    ours, theirs = with_peers(name, stage(kind, LARGE))
    race(name, kind, ours, theirs, tenth=tenth, most_growth=MOST_GROWTH["whole" if name in WHOLE else "local"])


def bench_to_networkx(race):
    pytest.importorskip("networkx")
    large, small = (functools.partial(gp.to_networkx, gp.Pathfinder(terrain.caves(side))) for side in (101, 32))
    race("to_networkx, 101²", "caves", large, tenth=small, most_growth=MOST_GROWTH["whole"])


def bench_voxel_file(race, tmp_path):
    loads = []
    for side in (LARGE, SMALL):
        costs, path = terrain.tower(side), tmp_path / f"{side}.3dmap"
        size = " ".join(map(str, costs.shape[::-1]))
        np.savetxt(path, np.argwhere(costs == 0)[:, ::-1], "%d", header=f"voxel {size}", comments="")
        loads.append(functools.partial(gp.load, path))
    race("load a .3dmap", "tower", loads[0], tenth=loads[1], most_growth=MOST_GROWTH["whole"])
