"""Saying why a drawn step is illegal. The kernels have already ruled that it is; this only finds the words."""

from ..kernels.geometry.directions import STEPS
from ..kernels.grid import GROUND, INF, SOLID
from ..kernels.rules.crowd import FOE
from ..model.cells import cell_of
from ..model.layouts import touch
from .runtime.session import Session


def why_illegal(session: Session, mover: int, source: int, target: int) -> str:
    grid, world = session.grid, session.engine.world
    a, b = (cell_of(index, (grid.levels, grid.rows, grid.cols)) for index in (source, target))
    step = (b[0] - a[0], b[1] - a[1], b[2] - a[2])
    if not grid.pace:
        return "the mover has no speed"
    if source == target:
        return "it stays on the same cell"
    if foe := _foe_in_the_way(session, mover, b):
        return f"{foe!r} blocks the way"
    if step not in STEPS or not touch(world.rules.grid, a[1:], b[1:]):
        return "the cells are neither neighbours nor linked"
    direction, pair = STEPS.index(step), (cell_of(source, world.shape), cell_of(target, world.shape))
    if not grid.length[direction]:
        return "the rules have no diagonal steps"
    if pair in world.walls:
        return "a thin wall is in the way"
    if grid.price[target] == INF:
        return _why_closed(session, target)
    if world.doors.get(pair):
        return "a closed door is in the way"
    if grid.size == 1 and grid.price[grid.price_start[direction] + target] == INF:
        return f"no mode of the mover goes {'up' if step[0] > 0 else 'down'} into that cell"
    if sum(map(abs, step)) > 1:
        return "it cuts a corner"
    return "a floor is in the way" if step[0] else "a thin wall or a door is in the way of the mover's body"


def _why_closed(session: Session, target: int) -> str:
    world, grid = session.engine.world, session.grid
    cell = cell_of(target, world.shape)
    modes = [mode for mode, layer in world.layers.items() if 0 < layer[cell] < INF]
    if not modes:
        return "no mode can enter that cell"
    if "door" in world.tags and world.tags["door"][cell]:
        return "a closed door is in the way"
    if session.graph.blueprint.has_leaps and grid.leap_price[target] < INF:
        return "the mover can only leap over that cell, and this is no straight leap that lands within one move"
    if grid.drop_levels and not grid.flags[target] & (GROUND | SOLID):
        return "the mover cannot stay there, and this is no drop within its max_drop, listed down to where it can land"
    if grid.size > 1:
        return "the mover does not fit there"
    for mode in modes:
        if world.checks[mode][cell] > session.engine.mover.max_dc.get(mode, INF):
            return f"its {mode} check of {world.checks[mode][cell]} is past the mover's max_dc"
    return f"the mover cannot enter that cell, whose modes are {', '.join(modes)}"


def _foe_in_the_way(session: Session, mover: int, cell: tuple[int, ...]) -> str | None:
    crowd, grid = session.crowd, session.grid
    if crowd is None or session.engine.mover.tumble:
        return None
    for slot, (name, _, _) in crowd.who.items():
        level, row, col = cell_of(crowd.planes.anchor[slot], (grid.levels, grid.rows, grid.cols))
        span = crowd.planes.span[slot]
        overlaps = level == cell[0] and -grid.size < cell[1] - row < span and -grid.size < cell[2] - col < span
        if overlaps and crowd.planes.stake[slot] == FOE and slot != mover:
            return name
    return None
