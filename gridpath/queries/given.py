"""Ways that are given and not searched for: a drawn path, a push, a fall, a drift and a single teleport."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..compiler.jit import in_python
from ..kernels.ask import Ask
from ..kernels.entry.given import GivenSteps, fall_from, may_slide, write_given_steps
from ..kernels.entry.given import measure as measure_drawing
from ..kernels.geometry.cells import straight_on
from ..kernels.geometry.directions import DOWN, STEPS
from ..kernels.geometry.tables import pushed_length
from ..kernels.grid import FALL_MODE, FORCED_MODE
from ..kernels.rules.budget import most_covered_by
from ..model import InvalidValueError, LimitError, checking, planes
from ..model.cells import cell_of
from ..model.errors import brief
from ..model.layouts import touch
from ..model.limits import MAX_FORCED_STEPS
from .illegal import why_illegal
from .places import cell_at, cells_at, identify, read_known_start, read_places
from .results.route import Route
from .runtime.session import Int32s, Session
from .terms import continued

Steering = Callable[[int, int | None], int | None]  # the direction from a cell, given the one by which it was entered
Step = tuple[int, float, int]  # the cell entered, the price and the mode


def given_steps(session: Session, ask: Ask, start: int, steps: list[Step]) -> Route:
    cells, prices, modes = zip(*steps, strict=True) if steps else ((), (), ())
    given = GivenSteps(cells=np.array(cells, np.int32), prices=np.array(prices, float), modes=np.array(modes, np.int32))
    session.run(write_given_steps, ask, session.trip(start), given)
    return session.written_route()


def read_cells(session: Session, ask: Ask, start: int, cells: Int32s) -> Route | None:
    """Return the cheapest route through just these cells, drowning or not, or None if a step is illegal."""
    ask = ask.but(breath=ask.breath.but(lungs=math.inf))
    session.run(measure_drawing, ask, session.trip(start), GivenSteps(cells=cells))
    return session.written_route() if session.work.records.count else None


def measure(session: Session, cells: Any, *leg: Any) -> Route:
    ask, places = continued(session, session.asks.walking, *leg), read_places(session, cells, "cell")
    if not len(places) or (isinstance(cells, np.ndarray) and cells.dtype == np.bool_):
        raise InvalidValueError("measure needs a list of cells, from the start on.")
    mover, path = int(identify(session, places[:1])[0]), cells_at(session, places)
    if route := read_cells(session, ask, int(places[0]), path[1:]):
        return route
    step = session.work.drawing.reached
    source, target = path[step : step + 2].tolist()
    where = " to ".join(str(cell_of(index, session.engine.shape)) for index in (source, target))
    raise InvalidValueError(
        f"Step {step + 1}, from {where}, is illegal: {why_illegal(session, mover, source, target)}."
    )


def push(session: Session, start: Any, direction: Any, distance: Any, willing: Any) -> Route:
    heading = _direction(session, direction, "direction")
    if heading is None:
        raise InvalidValueError(f"direction is {brief(direction)}; a push needs a step that goes somewhere.")
    _check_heading(session, cell_at(session, read_known_start(session, start)), heading, "direction")

    def heading_at(index: int, last: int | None) -> int:
        return heading if last is None else in_python(straight_on)(session.grid, index, last)

    return _slide(session, start, heading_at, distance, willing)


def drift(session: Session, start: Any, flow: Any, distance: Any, willing: Any) -> Route:
    shape, flow = session.engine.shape, planes.numbers(flow, "flow")
    if flow.shape != (*shape, len(shape)):
        raise InvalidValueError(
            f"flow has the shape {flow.shape}; a direction for each cell has {(*shape, len(shape))}."
        )
    known: dict[int, int | None] = {}

    def heading_at(index: int, _: int | None) -> int | None:
        if index not in known:
            cell = cell_of(index, shape)
            known[index] = _direction(session, flow[cell].tolist(), f"flow at {cell}")
            _check_heading(session, index, known[index], "flow")
        return known[index]

    return _slide(session, start, heading_at, distance, willing)


def fall(session: Session, start: Any) -> Route:
    origin = read_known_start(session, start)
    cell = cell_at(session, origin)
    return given_steps(session, session.asks.walking, origin, falling(session, cell, cell, unless_held=False))


def _slide(session: Session, start: Any, heading_at: Steering, distance: Any, willing: Any) -> Route:
    grid, ask, origin = session.grid, session.asks.walking, read_known_start(session, start)
    left, willing = most_covered_by(checking.allowance(distance, "distance")), checking.flag(willing, "willing")
    here, odd, trip = cell_at(session, origin), 0, session.trip(origin)
    steps: list[Step] = []
    heading = None
    while (heading := heading_at(here, heading)) is not None:
        length = session.engine.world.rules.cell_size * pushed_length(grid, heading, odd)
        if length > left or not may_slide(grid, session.work, ask, trip, here, heading):
            break
        if len(steps) == MAX_FORCED_STEPS:
            raise LimitError(f"This forced movement goes on past the limit of {MAX_FORCED_STEPS:,} steps.")
        here, left, odd = here + int(grid.offset[heading]), left - length, odd ^ int(grid.flips[heading])
        steps.append((here, length if willing else 0.0, FORCED_MODE))
    return given_steps(session, ask, origin, steps + falling(session, cell_at(session, origin), here, unless_held=True))


def falling(session: Session, start: int, here: int, unless_held: bool) -> list[Step]:
    down, end = int(session.grid.offset[DOWN]), fall_from(session.grid, start, here, unless_held)
    return [(cell, 0.0, FALL_MODE) for cell in range(here + down, end + down, down)]


def _direction(session: Session, given: Any, what: str) -> int | None:
    """Return the direction of a unit step, or None for a zero."""
    ndim = len(session.engine.shape)
    step = tuple(checking.real(part, f"Each part of {what}") for part in checking.collection(given, what))
    if len(step) != ndim or not set(step) <= {-1, 0, 1}:
        raise InvalidValueError(f"{what} is {brief(given)}; it must be a step of {ndim} numbers, each -1, 0 or 1.")
    return STEPS.index((0, *step)[-3:]) if any(step) else None  # type: ignore[arg-type]


def _check_heading(session: Session, index: int, heading: int | None, what: str) -> None:
    if heading is not None and session.grid.is_hexagonal:
        layout, step, cell = session.engine.world.rules.grid, STEPS[heading][1:], cell_of(index, session.engine.shape)
        if not touch(layout, cell, np.add(cell, step)):
            raise InvalidValueError(f"{what} is {step} at {cell}, which leads to no neighbour on {layout} hexagons.")
