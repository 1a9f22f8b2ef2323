"""Making fields: towards goals, and away from them."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..kernels.ask import Seeds
from ..kernels.entry.creatures import Amounts, add_dangers
from ..kernels.geometry.boxes import grow, hull, indices_within, within
from ..kernels.rules.budget import most_covered_by
from ..kernels.rules.crowd import ALLY, FOE, LIKE_SHARER
from ..model import InvalidValueError, LimitError, Mover, Rules, World, checking, planes
from ..model.limits import MAX_NUMBER
from .goals import Goals, Range
from .places import cells_at, read_places
from .runtime.engine import Engine
from .runtime.session import NO_CELLS, Floats, Int32s, Session, Stake
from .spreading import by_cell, seeds_at, spread_from, touched_states

_LOOK_BEYOND = 3  # limits: where there is no walk this short, `flee` takes it that there is none


class Slopes(NamedTuple):
    """All that a field is."""

    weights: Floats  # by state
    values: Floats  # by cell
    seeds: Int32s
    seed_values: Floats
    goals: Goals
    goal_values: Floats | None
    limit: float


def waivers(session: Session, goals: Goals) -> dict[int, Stake]:
    """Return, by slot, stakes that let the foes that cover goals be passed, but not stopped on."""
    if session.crowd is None:
        return {}
    crowd, cols, cells = session.crowd.planes, session.grid.cols, goals.cells
    covered = cells[np.asarray(crowd.counts)[cells] % ALLY > 0]
    if not covered.size:
        return {}
    anchors, spans, wanted = np.asarray(crowd.anchor), np.asarray(crowd.span), set(covered.tolist())
    near = (crowd.stake == FOE) & (spans > 0) & (anchors <= covered.max()) & (anchors + spans * cols > covered.min())
    return {
        slot: (anchor, span, ALLY - FOE)
        for slot, anchor, span in zip(
            np.flatnonzero(near).tolist(), anchors[near].tolist(), spans[near].tolist(), strict=True
        )
        if any(anchor + row * cols + col in wanted for row in range(span) for col in range(span))
    }


def _weights_to(session: Session, goals: Goals, seeds: Seeds, limit: float, caution: float) -> Floats:
    ask = session.asks.walking.but(backward=True, caution=caution)
    if not (stakes := waivers(session, goals)):
        return spread_from(session, ask, seeds, limit)
    with session.staked(list(stakes.values())):
        return spread_from(session, ask, seeds, limit)


def towards(session: Session, goals: Any, values: Any, limit: Any, reach: Range) -> Slopes:
    places = read_places(session, goals, "goal")
    if values is not None:
        values = planes.numbers(values, "values").astype(np.float64)
        if values.shape == session.engine.shape:
            values = values.reshape(-1)[cells_at(session, places)]
        elif values.shape != places.shape:
            raise InvalidValueError(f"values has the shape {values.shape}, but there are {len(places)} goals.")
        _check_values(values)
    limit = math.inf if limit is None else checking.real(limit, "limit")
    if limit < 0 and (values is None or values.min(initial=0) >= 0):
        checking.allowance(limit, "limit")
    _check_not_in_own_way(session)
    targets = Goals.of(session, places, reach)
    cells, seed_values = targets.positions(session, values)
    seeds = seeds_at(cells, None if values is None else seed_values)
    weights = _weights_to(session, targets, seeds, limit, session.asks.walking.caution)
    return Slopes(weights, by_cell(session, weights, either_parity=False), cells, seed_values, targets, values, limit)


def away_from(session: Session, field: Slopes, factor: float) -> Slopes:
    """Ending at a cell is worth `factor` times its distance from the goals, less its danger."""
    grid, ask = session.grid, session.asks.walking
    limit = field.limit * (_LOOK_BEYOND if field.limit > 0 else 1)
    distances = field.values
    if ask.caution or limit != field.limit:
        weights = _weights_to(session, field.goals, seeds_at(field.seeds, field.seed_values), limit, 0.0)
        distances = by_cell(session, weights, either_parity=False)
    distances = _over_open_ground(session, field, distances, limit)
    cells = np.flatnonzero(distances < math.inf).astype(np.int32)
    values = np.minimum(distances[cells], field.limit) * -factor + 0.0
    if ask.caution:
        add_dangers(grid, Seeds(cells=cells), Amounts(each=values), ask.caution)
    _check_values(values)
    seeds = seeds_at(cells, values).but(by_cell=plane_of(grid.cells, cells, values))
    highest = math.inf if limit == math.inf else float(values.max(initial=0.0))
    weights = spread_from(session, ask.but(backward=True), seeds, highest)
    if limit < math.inf:
        touched = touched_states(session)
        weights[touched[distances[touched % grid.cells] == math.inf]] = math.inf
    return Slopes(weights, by_cell(session, weights, either_parity=False), cells, values, _NO_GOALS, None, math.inf)


_NO_GOALS = Goals(NO_CELLS, NO_CELLS, Range(0, False), NO_CELLS, NO_CELLS)


def _over_open_ground(session: Session, field: Slopes, distances: Floats, limit: float) -> Floats:
    """Return the distances, with that of a walk over open ground at each place from which there is no other."""
    grid, goals, rules = session.grid, field.goals, session.engine.world.rules
    if not len(goals.owners):
        return distances
    values = np.zeros(len(goals.owners)) if field.goal_values is None else field.goal_values[goals.owners]
    farthest = max(most_covered_by(limit) - values.min(), 0) / rules.cell_size + (goals.reach.within or 1)
    margin = int(min(farthest + 1, grid.cells))
    box = grow(grid, hull(grid, goals.cells), margin, margin, margin)
    box.row_0, box.col_0 = box.row_0 & ~1, box.col_0 & ~1  # so that the same hexagons are shifted
    is_cut_off = (within(grid, distances, box)[0] == math.inf) & (within(grid, grid.price, box)[0] < math.inf)
    if not is_cut_off.any():
        return distances
    plain_rules = Rules(grid=rules.grid, cell_size=rules.cell_size, diagonals=rules.diagonals)
    plain = World(np.ones(is_cut_off.shape[-len(session.engine.shape) :]), rules=plain_rules)
    exact, ranged, anchors = (indices_within(grid, cells, box) for cells in (goals.exact, goals.ranged, goals.anchors))
    owners = np.arange(len(values), dtype=np.int32)
    moved = Goals(exact, ranged, goals.reach._replace(sight=False), owners, NO_CELLS, anchors, goals.spans)

    def walk(on_plain: Session) -> Floats:
        seeds = seeds_at(*moved.positions(on_plain, values))
        return by_cell(on_plain, _weights_to(on_plain, _NO_GOALS, seeds, limit, 0.0), either_parity=False)

    distances = distances.copy()
    np.copyto(
        within(grid, distances, box)[0],
        Engine(plain, Mover(), plain._ground).answer(walk).reshape(plain.shape),
        where=is_cut_off,
    )
    return distances


def plane_of(size: int, cells: Int32s, values: Floats) -> Floats:
    plane = np.full(size, math.inf)
    np.minimum.at(plane, cells, values)
    return plane


def _check_values(values: Floats) -> None:
    if not (sound := np.abs(values) <= MAX_NUMBER).all():
        number = int(np.argmin(sound))
        error = LimitError if np.isfinite(values[number]) else InvalidValueError
        raise error(f"values[{number}] is {values[number]}; each must be finite, within the limit of ±{MAX_NUMBER:g}.")


def _check_not_in_own_way(session: Session) -> None:
    crowd, mover = session.crowd, session.engine.mover
    if crowd is not None and mover.size > 1 and mover.team is None:
        for slot in np.flatnonzero((crowd.planes.likeness >= LIKE_SHARER) & (crowd.planes.span > 0))[:1].tolist():
            raise InvalidValueError(
                f"{crowd.who[slot][0]!r} has no team and this mover's size, so the field cannot tell whether it is the "
                "mover or is in its way. Give both a team."
            )
