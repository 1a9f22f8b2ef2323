"""Each library's way to do the same work, with its favourite dtype and layout, and its set-up done beforehand.

Unless they are given `rules`, they compute `KING_MOVES`.
"""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import gridpath as gp

from .racing import Entrant
from .terrain import KING_MOVES, Cell, Pair

MOST_NETWORKX_EDGES = 5_000_000

Peer = Callable[..., Entrant]


def library(name: str) -> Callable[[Peer], Peer]:
    def named(peer: Peer) -> Peer:
        peer.__name__ = name
        return peer

    return named


def enter(peers: Sequence[Peer], *arguments: Any) -> dict[str, Entrant | None]:
    """Return each peer's entrant by name, or None if its library does not import."""
    entrants: dict[str, Entrant | None] = {}
    for peer in peers:
        try:
            entrants[peer.__name__] = peer(*arguments)
        except ImportError:
            entrants[peer.__name__] = None
    return entrants


def suits_networkx(costs: np.ndarray) -> bool:
    return int(np.count_nonzero(costs)) * (3**costs.ndim - 1) <= MOST_NETWORKX_EDGES


def own_routes(finder: gp.Pathfinder, pairs: Sequence[Pair]) -> Entrant:
    """The peers return their paths, so each route's cells are read too."""

    def run() -> list[Any]:
        return [((route := finder.route(start, goal)), route.cells) for start, goal in pairs]

    return Entrant(run, lambda found: route_costs([route for route, _ in found]))


def route_costs(routes: Sequence[gp.Route | None]) -> list[float]:
    return [math.inf if route is None else route.cost for route in routes]


def _walled(costs: np.ndarray, dtype: type = np.float32, order: Any = "C") -> np.ndarray:
    return np.where(costs > 0, costs, np.inf).astype(dtype, order=order)


def _whole(costs: np.ndarray) -> np.ndarray:
    return costs.astype(np.int8 if costs.max() < 128 else np.int32)


def _paths(run: Callable[[], Any], costs: np.ndarray, first_paid: int = 1) -> Entrant:
    """Return an entrant whose output is paths, which are priced here."""
    return Entrant(run, lambda paths: [costs[tuple(np.array(path)[first_paid:].T)].sum() for path in paths])


def _sparse_graph(costs: np.ndarray) -> Any:
    from scipy.sparse import csr_array

    numbers = np.where(costs > 0, np.arange(costs.size, dtype=np.int32).reshape(costs.shape), -1)
    padded = np.pad(numbers, 1, constant_values=-1)
    shifts = [shift for shift in itertools.product(range(3), repeat=costs.ndim) if set(shift) != {1}]
    views = [
        padded[tuple(slice(at, at + side) for at, side in zip(shift, costs.shape, strict=True))] for shift in shifts
    ]
    heads = np.stack(views, -1).reshape(costs.size, -1)
    legal = (heads >= 0) & (numbers.reshape(-1, 1) >= 0)
    firsts = np.concatenate([[0], legal.sum(1).cumsum()]).astype(np.int32)
    return csr_array((costs.ravel()[heads[legal]], heads[legal], firsts), shape=(costs.size,) * 2)


def _numbered(cells: Sequence[Cell], costs: np.ndarray) -> list[int]:
    return np.ravel_multi_index(tuple(np.array(cells).T), costs.shape).tolist()


@functools.lru_cache(maxsize=1)
def _cached_networkx_graph(shape: tuple[int, ...], content: bytes) -> Any:
    import networkx

    return networkx.from_scipy_sparse_array(
        _sparse_graph(np.frombuffer(content).reshape(shape)), create_using=networkx.DiGraph
    )


def _networkx_graph(costs: np.ndarray) -> Any:
    return _cached_networkx_graph(costs.shape, costs.tobytes())


# Routes between pairs of cells


@library("pyastar2d")
def pyastar2d_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    from pyastar2d import astar_path

    weights = _walled(costs)
    return _paths(lambda: [astar_path(weights, start, goal, allow_diagonal=True) for start, goal in pairs], costs)


@library("w9-pathfinding")
def w9_routes(costs: np.ndarray, pairs: Sequence[Pair], rules: gp.Rules = KING_MOVES) -> Entrant:
    from w9_pathfinding.envs import DiagonalMovement, Grid
    from w9_pathfinding.pf import AStar

    corners = {"ignore": DiagonalMovement.always, "strict": DiagonalMovement.only_when_no_obstacle}
    grid = Grid(
        np.where(costs > 0, costs, -1).tolist(),
        diagonal_movement=corners[rules.corners],
        diagonal_movement_cost_multiplier={"equal": 1, "exact": math.sqrt(2)}[str(rules.diagonals)],
    )
    find_path, xy_pairs = AStar(grid).find_path, [(start[::-1], goal[::-1]) for start, goal in pairs]
    return Entrant(
        lambda: [find_path(start, goal) for start, goal in xy_pairs],
        lambda paths: [grid.calculate_cost(path) for path in paths],
    )


@library("nano-astar")
def nano_astar_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    """Compute `gp.PLAIN`, on a map whose open cells all cost 1."""
    from nano_astar import astar

    walls = (costs == 0).astype(np.uint8)
    return Entrant(lambda: [astar(walls, start, goal) for start, goal in pairs], lambda found: [it[1] for it in found])


@library("tcod")
def tcod_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    from tcod.path import AStar

    get_path = AStar(_whole(costs), diagonal=1).get_path
    return _paths(lambda: [get_path(*start, *goal) for start, goal in pairs], costs, first_paid=0)


@library("dijkstra3d")
def dijkstra3d_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    from dijkstra3d import dijkstra

    weights = _walled(costs, order="F")
    return _paths(lambda: [dijkstra(weights, start, goal, compass=True) for start, goal in pairs], costs)


@library("dijkstra3d")
def dijkstra3d_routes_to_one_goal(costs: np.ndarray, starts: Sequence[Cell], goal: Cell) -> Entrant:
    from dijkstra3d import parental_field, path_from_parents

    weights = _walled(costs, order="F")

    def run() -> list[np.ndarray]:
        parents = parental_field(weights, goal)
        return [path_from_parents(parents, start)[::-1] for start in starts]

    return _paths(run, costs)


@library("scipy")
def scipy_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    from scipy.sparse.csgraph import dijkstra

    graph, ends = _sparse_graph(costs), [_numbered(pair, costs) for pair in pairs]
    return Entrant(lambda: [dijkstra(graph, indices=a, return_predecessors=True)[0][b] for a, b in ends], list)


@library("scikit-image")
def skimage_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    from skimage.graph import MCP

    search = MCP(_walled(costs, np.float64))

    def route(start: Cell, goal: Cell) -> list[Cell]:
        search.find_costs([start], [goal])
        return search.traceback(goal)

    return _paths(lambda: [route(start, goal) for start, goal in pairs], costs)


@library("networkx")
def networkx_routes(costs: np.ndarray, pairs: Sequence[Pair]) -> Entrant:
    from networkx import bidirectional_dijkstra

    graph, ends = _networkx_graph(costs), [_numbered(pair, costs) for pair in pairs]
    return Entrant(lambda: [bidirectional_dijkstra(graph, start, goal)[0] for start, goal in ends], list)


# A map of the costs from each source in turn


@library("dijkstra3d")
def dijkstra3d_distances(costs: np.ndarray, sources: Sequence[Cell]) -> Entrant:
    from dijkstra3d import distance_field

    weights = _walled(costs, order="F")
    return Entrant(lambda: [distance_field(weights, source) for source in sources], np.array)


@library("dijkstra3d")
def dijkstra3d_table(costs: np.ndarray, starts: Sequence[Cell], goals: Sequence[Cell]) -> Entrant:
    from dijkstra3d import distance_field

    weights, columns = _walled(costs, order="F"), tuple(np.transpose(goals))
    return Entrant(lambda: [distance_field(weights, start)[columns] for start in starts], np.array)


def tcod_flood(whole_costs: np.ndarray, source: Cell) -> np.ndarray:
    from tcod.path import dijkstra2d, maxarray

    distances = maxarray(whole_costs.shape, np.int32)
    distances[source] = 0
    return dijkstra2d(distances, whole_costs, 1, 1, out=distances)


def read_tcod_flood(distances: Any) -> np.ndarray:
    return np.where(np.equal(distances, np.iinfo(np.int32).max), np.inf, distances)


@library("tcod")
def tcod_distances(costs: np.ndarray, sources: Sequence[Cell]) -> Entrant:
    import tcod  # noqa: F401

    whole = _whole(costs)
    return Entrant(lambda: [tcod_flood(whole, source) for source in sources], read_tcod_flood)


@library("scipy")
def scipy_distances(costs: np.ndarray, sources: Sequence[Cell]) -> Entrant:
    from scipy.sparse.csgraph import dijkstra

    graph, numbers = _sparse_graph(costs), _numbered(sources, costs)
    return Entrant(lambda: [dijkstra(graph, indices=number).reshape(costs.shape) for number in numbers], np.array)


@library("scikit-image")
def skimage_distances(costs: np.ndarray, sources: Sequence[Cell]) -> Entrant:
    from skimage.graph import MCP

    search = MCP(_walled(costs, np.float64))  # it pays for the source too, and reuses its output
    return Entrant(lambda: [search.find_costs([source])[0] - costs[source] for source in sources], np.array)


@library("networkx")
def networkx_distances(costs: np.ndarray, sources: Sequence[Cell]) -> Entrant:
    from networkx import single_source_dijkstra_path_length

    graph, numbers = _networkx_graph(costs), _numbered(sources, costs)

    def read(found: list[dict[int, float]]) -> np.ndarray:
        maps = np.full((len(found), costs.size), np.inf)
        for flat, lengths in zip(maps, found, strict=True):
            flat[list(lengths)] = list(lengths.values())
        return maps.reshape(-1, *costs.shape)

    return Entrant(lambda: [single_source_dijkstra_path_length(graph, number) for number in numbers], read)


def turned_round(to_goal: np.ndarray, costs: np.ndarray, goal: Cell) -> np.ndarray:
    """Return a field's values as costs *from* its goal. The way back pays for the other end of the same cells."""
    return np.round(to_goal + costs - costs[goal], 9)


# The cells within a budget of each start, read as rows of (number of the start, row, column, cost)


def own_areas(finder: gp.Pathfinder, starts: Sequence[Cell | str], budget: float) -> Entrant:
    return Entrant(lambda: finder.reach_many(starts, budget, workers=1), area_rows)


def area_rows(areas: gp.Areas) -> np.ndarray:
    rows = np.column_stack([np.repeat(np.arange(len(areas)), np.diff(areas.offsets)), areas.cells, areas.costs])
    return rows[np.lexsort(rows.T[::-1])]


def _on_windows(search: Callable, grid: np.ndarray, starts: Sequence[Cell], budget: int) -> Entrant:
    """Search only the box that the budget could cover. Picking out the cells within it is not timed."""
    corners = [tuple(max(at - budget, 0) for at in start) for start in starts]
    windows = [
        (tuple(slice(low, at + budget + 1) for low, at in zip(corner, start, strict=True)), np.subtract(start, corner))
        for corner, start in zip(corners, starts, strict=True)
    ]
    windows = [(box, tuple(source.tolist())) for box, source in windows]

    def read(maps: list[np.ndarray]) -> np.ndarray:
        rows = []
        for number, (corner, distances) in enumerate(zip(corners, maps, strict=True)):
            cells = np.argwhere(distances <= budget)
            rows.append(np.column_stack([np.full(len(cells), number), cells + corner, distances[distances <= budget]]))
        return np.concatenate(rows)

    return Entrant(lambda: [search(grid[box], source) for box, source in windows], read)


@library("dijkstra3d")
def dijkstra3d_areas(costs: np.ndarray, starts: Sequence[Cell], budget: int) -> Entrant:
    from dijkstra3d import distance_field

    return _on_windows(distance_field, _walled(costs, order="F"), starts, budget)


@library("tcod")
def tcod_areas(costs: np.ndarray, starts: Sequence[Cell], budget: int) -> Entrant:
    import tcod  # noqa: F401

    return _on_windows(tcod_flood, _whole(costs), starts, budget)
