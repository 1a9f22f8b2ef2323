"""Making fields: towards goals, and away from them."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..kernels.ask import Seeds
from ..kernels.entry.creatures import add_dangers
from ..kernels.geometry.boxes import cells_in, grow, hull, indices_within, within
from ..kernels.rules.budget import most_covered_by
from ..kernels.rules.crowd import ALLY, FOE, LIKE_SHARER
from ..model import InvalidValueError, LimitError, Mover, Rules, World, checking, planes
from ..model.limits import MAX_NUMBER
from .goals import Goals, Range
from .nearby import plane_of, spread_within
from .places import cells_at, read_places
from .runtime.engine import Engine
from .runtime.session import NO_CELLS, Floats, Int32s, Session, Stake
from .spreading import by_cell, seeds_at, touched_states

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
    reached: Int32s | None = None  # if they are few, the states that may have a weight


class _Spread(NamedTuple):
    weights: Floats
    values: Floats
    reached: Int32s | None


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


def _spread_to(session: Session, goals: Goals, seeds: Seeds, limit: float, caution: float) -> _Spread:
    ask = session.asks.walking.but(backward=True, caution=caution)
    if not (stakes := waivers(session, goals)):
        return _with_values(session, *spread_within(session, ask, seeds, limit))
    with session.staked(list(stakes.values())):
        return _with_values(session, *spread_within(session, ask, seeds, limit))


def _with_values(session: Session, weights: Floats, reached: Int32s | None) -> _Spread:
    grid = session.grid
    if reached is None or grid.size == 1:
        return _Spread(weights, by_cell(session, weights, either_parity=False), reached)
    cells = reached % grid.cells
    values = by_cell(session, weights, False, cells)
    return _Spread(weights, plane_of(session.engine.pool.lender, grid.cells, cells, values), reached)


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
    weights, by_cells, reached = _spread_to(session, targets, seeds, limit, session.asks.walking.caution)
    return Slopes(weights, by_cells, cells, seed_values, targets, values, limit, reached)


def away_from(session: Session, field: Slopes, factor: float) -> Slopes:
    """Ending at a cell is worth `factor` times its distance from the goals, less its danger."""
    grid, ask = session.grid, session.asks.walking
    limit = field.limit * (_LOOK_BEYOND if field.limit > 0 else 1)
    cells, distances = _distances_from_goals(session, field, limit)
    values = np.minimum(distances, field.limit) * -factor + 0.0
    if ask.caution:
        add_dangers(grid, Seeds(cells=cells), values, ask.caution)
    _check_values(values)
    endings = plane_of(session.engine.pool.lender, grid.cells, cells, values)
    highest = math.inf if limit == math.inf else float(values.max(initial=0.0))
    seeds = seeds_at(cells, values).but(by_cell=endings)
    weights, reached = spread_within(session, ask.but(backward=True), seeds, highest)
    if limit < math.inf:
        touched = touched_states(session) if reached is None else reached
        weights[touched[endings[touched % grid.cells] == math.inf]] = math.inf
    by_cells = _with_values(session, weights, reached).values
    return Slopes(weights, by_cells, cells, values, _NO_GOALS, None, math.inf, reached)


def _distances_from_goals(session: Session, field: Slopes, limit: float) -> tuple[Int32s, Floats]:
    """Return the cells that have a distance within a limit, and those distances."""
    distances, reached = field.values, field.reached
    if session.asks.walking.caution or limit != field.limit:
        _, distances, reached = _spread_to(session, field.goals, seeds_at(field.seeds, field.seed_values), limit, 0.0)
    if reached is None:
        cells = np.flatnonzero(distances < math.inf).astype(np.int32)
    else:
        cells = reached[distances[reached % len(distances)] < math.inf] % len(distances)
    cut_off, walks = _over_open_ground(session, field, distances, limit)
    return np.concatenate([cells, cut_off]), np.concatenate([distances[cells], walks])


_NO_GOALS = Goals(NO_CELLS, NO_CELLS, Range(0, False), NO_CELLS, NO_CELLS)


def _over_open_ground(session: Session, field: Slopes, distances: Floats, limit: float) -> tuple[Int32s, Floats]:
    """Return the places that have no distance but that of a walk over open ground, and those walks."""
    grid, goals, rules = session.grid, field.goals, session.engine.world.rules
    if not len(goals.owners):
        return NO_CELLS, np.zeros(0)
    values = np.zeros(len(goals.owners)) if field.goal_values is None else field.goal_values[goals.owners]
    farthest = max(most_covered_by(limit) - values.min(), 0) / rules.cell_size + (goals.reach.within or 1)
    margin = int(min(farthest + 1, grid.cells))
    box = grow(grid, hull(grid, goals.cells), margin, margin, margin)
    box.row_0, box.col_0 = box.row_0 & ~1, box.col_0 & ~1  # so that the same hexagons are shifted
    is_cut_off = (within(grid, distances, box)[0] == math.inf) & (within(grid, grid.price, box)[0] < math.inf)
    if not is_cut_off.any():
        return NO_CELLS, np.zeros(0)
    plain_rules = Rules(grid=rules.grid, cell_size=rules.cell_size, diagonals=rules.diagonals)
    plain = World(np.ones(is_cut_off.shape[-len(session.engine.shape) :]), rules=plain_rules)
    exact, ranged, anchors = (indices_within(grid, cells, box) for cells in (goals.exact, goals.ranged, goals.anchors))
    owners = np.arange(len(values), dtype=np.int32)
    moved = Goals(exact, ranged, goals.reach._replace(sight=False), owners, NO_CELLS, anchors, goals.spans)

    def walk(on_plain: Session) -> Floats:
        seeds = seeds_at(*moved.positions(on_plain, values))
        return _spread_to(on_plain, _NO_GOALS, seeds, limit, 0.0).values

    walks = Engine(plain, Mover(), plain._ground).answer(walk)
    is_wanted = is_cut_off.reshape(-1) & (walks < math.inf)
    return cells_in(grid, box)[is_wanted], walks[is_wanted]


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
