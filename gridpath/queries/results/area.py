"""`Area` and `Areas`: where moves may end."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ...kernels.ask import Guide
from ...kernels.grid import FITS, TELEPORT_MODE
from ...model import GridpathError, Mover, World, ranges
from ...model.cells import Cell, Indices, cell_of, cells_of, index_of
from ..given import given_steps
from ..goals import Range
from ..planning import plan_moves
from ..routing import search
from ..runtime.session import NO_CELLS, Int32s, Session
from ..runtime.snapshots import WorldSnapshot
from ..spreading import COARSE_BAND, with_bands
from ..terms import in_moves
from ..threats import count_areas, strikes
from .drawable import Drawable
from .items import item_number, sliced
from .moves import join_moves, split_moves
from .route import Route


class Terms(NamedTuple):
    """What areas were asked for, so that a route within one can be asked for in the same way."""

    snapshot: WorldSnapshot
    routes: dict[Any, Route]  # those given out, since a rebuilt graph may choose otherwise among equals
    moves: int = 1  # 0 for the targets of one teleport
    stop: NDArray[np.uint8] | None = None
    odd: int = 0
    held: float = 0.0


class Listing(NamedTuple):
    """The cells of consecutive areas."""

    indices: Int32s
    costs: NDArray[np.float64]
    moves: Int32s | None = None  # None if it is 1 everywhere but at a start
    has_coarse_bands: bool = False


class Area(Collection[Cell], Drawable):
    """The cells where a move may end, the start among them, in no set order.

    >>> import gridpath as gp
    >>> area = gp.Pathfinder(gp.World.from_text("..,.", rules=gp.SQUARES)).reach((0, 0), 15)
    >>> (0, 2) in area, (0, 3) in area, area.route((0, 2)).cost
    (True, False, 15.0)
    """

    def __init__(self, terms: Terms, place: int, start: int, budget: float, listing: Listing) -> None:
        self._terms, self._place, self._start, self._budget, self._listing = terms, place, start, budget, listing

    def __len__(self) -> int:
        return len(self._listing.indices)

    def __iter__(self) -> Iterator[Cell]:
        return zip(*self.cells.T.tolist(), strict=True)

    def __contains__(self, cell: object) -> bool:
        try:
            return index_of(cell, self.world.shape) in self._members
        except GridpathError:
            return False

    def __repr__(self) -> str:
        return f"<Area of {len(self)} cells from {self.start}>"

    @property
    def world(self) -> World:
        """The world that it was found in."""
        return self._terms.snapshot.world

    @property
    def mover(self) -> Mover:
        return self._terms.snapshot.engine.mover

    @property
    def start(self) -> Cell:
        return cell_of(self._start, self.world.shape)

    @property
    def cells(self) -> Indices:
        """The cells as an n × ndim array."""
        return cells_of(self._listing.indices, self.world.shape)

    @property
    def costs(self) -> NDArray[np.float64]:
        """The least cost of getting to each cell in its number of moves."""
        return self._listing.costs

    @property
    def moves(self) -> Int32s:
        """The fewest moves that end at each cell; 0 for the start."""
        moves = self._listing.moves
        return np.where(self._listing.indices == self._start, np.int32(0), np.int32(1) if moves is None else moves)

    @property
    def spans(self) -> Indices:
        """The side of the mover's body at each cell: its size, or one less where it is squeezed."""
        if self.mover.size == 1:
            return np.ones(len(self), np.int64)
        return self._terms.snapshot.answer(_spans, self._listing.indices, among_creatures=False)

    def route(self, cell: Cell) -> Route | None:
        """Return the cheapest route to a cell, through all its moves, or None if the cell is not in the area."""
        terms, goal = self._terms, index_of(cell, self.world.shape)
        if goal not in self._members:
            return None
        key = self._place, self._budget, goal
        if key not in terms.routes and terms.moves == 1 and terms.snapshot.engine.mover.teleport is None:
            terms.routes[key] = terms.snapshot.answer_nearby(self._start, self._budget, self._find_route, goal)
        elif key not in terms.routes:
            terms.routes[key] = terms.snapshot.answer(self._find_route, goal)
        return terms.routes[key]

    def _find_route(self, session: Session, goal: int) -> Route:
        terms, ask, budget = self._terms, session.asks.travelling, self._budget
        ask = ask.but(caution=0.0, odd=terms.odd, breath=ask.breath.but(held=terms.held))
        if not terms.moves:
            return given_steps(session, ask, self._place, [(goal, ask.teleports.cost, TELEPORT_MODE)])
        if terms.stop is not None:
            ask = ask.but(moves=ask.moves.but(stop=np.require(terms.stop, requirements="W")))
        moves = None
        if (
            self._listing.has_coarse_bands
        ):  # with no heuristic, it meets the same labels in the same order as the area did
            same = with_bands(session, in_moves(ask, terms.moves), budget, COARSE_BAND)
            blind = Guide(costs=np.zeros(session.grid.cells * session.grid.layers))
            whole = search(session, same.but(guide=blind), self._place, goal, budget)
            moves = whole and split_moves(whole, budget)
        moves = moves or plan_moves(session, ask, self._place, goal, budget, terms.moves)
        assert moves is not None
        return moves[0] if len(moves) == 1 else join_moves(moves)

    def mask(self, within_cells: float | ranges.Range | None = None, sight: bool = True) -> NDArray[np.bool_]:
        """Return a map-shaped mask of the cells or, with `within_cells`, of all that the mover could have in range."""
        groups, reach = (
            [(self._listing.indices, np.array([0, len(self)]))],
            Range.of(within_cells, sight, self.world.rules),
        )
        return count_areas(self._terms.snapshot, groups, reach, np.bool_)

    def targets(self, within_cells: float | ranges.Range = 1, sight: bool = True) -> dict[str, Cell]:
        """Return the cheapest cell to strike from, for each creature in range that is neither the mover nor an ally.

        Of several moves, the fewest come first. Creatures are where they stood when the area was found.
        """
        reach, indices = Range.of(within_cells, sight, self.world.rules), self._listing.indices
        cheapest_first = indices[np.lexsort((indices, self.costs, self.moves))]
        return self._terms.snapshot.answer(strikes, self._place, cheapest_first, reach)

    @cached_property
    def _members(self) -> frozenset[int]:
        return frozenset(self._listing.indices.tolist())


class Areas(Sequence[Area], Drawable):
    """The areas of a batch, in the order asked. Area i is `cells[offsets[i]:offsets[i + 1]]`."""

    def __init__(
        self, terms: Terms, places: Int32s, starts: Int32s, budgets: Any, sizes: Int32s, listings: dict[int, Listing]
    ) -> None:
        self._terms, self._places, self._starts, self._budgets, self._sizes = terms, places, starts, budgets, sizes
        self._firsts = sorted(listings)  # the number of each listing's first area
        self._listings = [listings[first] for first in self._firsts]

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, position: int) -> Area: ...
    @overload
    def __getitem__(self, position: slice) -> list[Area]: ...
    def __getitem__(self, position: int | slice) -> Area | list[Area]:
        if isinstance(position, slice):
            return [self[number] for number in sliced(range(len(self)), position)]
        number = item_number(position, len(self))
        holder = bisect_right(self._firsts, number) - 1
        base = self.offsets[self._firsts[holder]]
        part = slice(self.offsets[number] - base, self.offsets[number + 1] - base)
        indices, costs, moves, has_coarse_bands = self._listings[holder]
        listing = Listing(indices[part], costs[part], None if moves is None else moves[part], has_coarse_bands)
        budget = float(self._budgets[min(number, len(self._budgets) - 1)])
        return Area(self._terms, int(self._places[number]), int(self._starts[number]), budget, listing)

    def __repr__(self) -> str:
        return f"<Areas: {len(self)}, of {self.offsets[-1]} cells in all>"

    @property
    def world(self) -> World:
        """The world that they were found in."""
        return self._terms.snapshot.world

    @property
    def mover(self) -> Mover:
        return self._terms.snapshot.engine.mover

    @cached_property
    def offsets(self) -> Indices:
        """Where each area begins in `cells` and `costs`, and where the last ends."""
        return _read_only(np.concatenate([[0], np.cumsum(self._sizes, dtype=np.int64)]))

    @cached_property
    def cells(self) -> Indices:
        """The cells of all the areas, as an n × ndim array."""
        return cells_of(np.concatenate([NO_CELLS, *(listing.indices for listing in self._listings)]), self.world.shape)

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        """The costs of all the areas."""
        if len(self._listings) == 1:
            return self._listings[0].costs
        return np.concatenate([np.zeros(0), *(listing.costs for listing in self._listings)])

    def counts(self, within_cells: float | ranges.Range | None = None, sight: bool = True) -> Int32s:
        """Return a map of how many areas hold each cell or, with `within_cells`, could have it in range."""
        bounds = [*self._firsts, len(self)]
        groups = [
            (listing.indices, self.offsets[first : last + 1] - self.offsets[first])
            for listing, first, last in zip(self._listings, bounds, bounds[1:], strict=False)
        ]
        return count_areas(self._terms.snapshot, groups, Range.of(within_cells, sight, self.world.rules), np.int32)


def _spans(session: Session, indices: Int32s) -> Indices:
    return int(session.grid.size) - (session.grid.flags[indices] & FITS == 0).astype(np.int64)


def _read_only(array: Any) -> Any:
    array.flags.writeable = False
    return array
