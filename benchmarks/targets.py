"""The figures that gridpath is held to."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import geometric_mean

from .results import Result

SLOW_SEARCH_SECONDS = 0.01


@dataclass(frozen=True)
class Target:
    """A speed-up over the fastest peer. `now` and `goal` bound the geometric mean, and no case may lose to the peer."""

    work: str
    against: str
    now: float
    goal: float
    unit = "×"

    def scores(self, results: Iterable[Result]) -> dict[str, float]:
        """Return the score of each case that was measured."""
        scores = {result.case: self.score(result) for result in results if result.work == self.work}
        return {case: score for case, score in scores.items() if score is not None}

    def score(self, result: Result) -> float | None:
        return result.ratio

    def worst_case(self, scores: dict[str, float]) -> str:
        return min(scores, key=scores.__getitem__)

    def is_met(self, scores: dict[str, float], bound: float) -> bool:
        return geometric_mean(scores.values()) >= bound and min(scores.values()) >= min(1, bound)


class OverNetworkx(Target):
    """A speed-up that every slow search must show, whichever benchmark made it."""

    def scores(self, results: Iterable[Result]) -> dict[str, float]:
        slow = [result for result in results if result.peers.get("networkx", 0) >= SLOW_SEARCH_SECONDS]
        return {f"{result.work}; {result.case}": result.peers["networkx"] / result.seconds for result in slow}

    def is_met(self, scores: dict[str, float], bound: float) -> bool:
        return min(scores.values()) >= bound


@dataclass(frozen=True)
class Ceiling(Target):
    """A figure that no case may pass."""

    unit: str = "×"

    def score(self, result: Result) -> float | None:
        return result.figure

    def worst_case(self, scores: dict[str, float]) -> str:
        return max(scores, key=scores.__getitem__)

    def is_met(self, scores: dict[str, float], bound: float) -> bool:
        return max(scores.values()) <= bound


TARGETS = (
    IN_PLAY_UNIFORM := Target("`route` in play, uniform maps", "pyastar2d", 15, 50),
    IN_PLAY_PREPARED := Target("`route` in play, weighted terrain, prepared", "pyastar2d", 7, 15),
    IN_PLAY_THOROUGH := Target("`route` in play, weighted terrain, prepared thoroughly", "pyastar2d", 20, 100),
    ROUTE := Target("`route`, weighted terrain", "pyastar2d", 4.5, 10),
    ROUTE_PREPARED := Target("`route`, weighted terrain, prepared", "pyastar2d", 10, 20),
    ROUTE_THOROUGH := Target("`route`, weighted terrain, prepared thoroughly", "pyastar2d", 80, 250),
    PREPARING_THOROUGHLY := Ceiling("`prepare(thorough=True)`", "one route of pyastar2d", 5000, 1000),
    ROUTE_DEFAULT_RULES := Target("`route`, weighted terrain, default rules", "w9-pathfinding", 6, 12),
    ROUTE_HEXAGONS := Target("`route`, weighted hexagons", "w9-pathfinding", 5, 12),
    ROUTE_SHORT := Target("`route` of at most 10 cells", "w9-pathfinding", 2.5, 4),
    ROUTE_FROM_ARRAY := Target("`route`, building the world and finder too", "pyastar2d", 1.5, 3),
    UNIFORM := Target("`route`, uniform maps", "nano-astar", 75, 150),
    UNIFORM_PREPARED := Target("`route`, uniform maps, prepared", "nano-astar", 240, 600),
    WHOLE_COSTS := Target("`distances` and `field`, whole costs", "dijkstra3d", 10, 20),
    FLOAT_COSTS := Target("`distances` and `field`, float costs", "dijkstra3d", 4.5, 8),
    AREAS := Target("`reach_many`", "dijkstra3d on a window", 22, 50),
    AREAS_TABLETOP := Target("`reach_many`, several modes, 200 creatures", "gridpath on one bare layer", 0.85, 0.95),
    VISIBLE := Target("`visible`", "tcod's symmetric shadowcasting", 2, 5),
    OverNetworkx("every search that takes networkx 10 ms or more", "networkx", 100, 1000),
    TURN := Target("a turn of 1,000 monsters", "tcod", 10, 25),
    COLONY := Target("a colony's 300 ticks, orders and edits included", "pyastar2d, finding only the routes", 2, 10),
    SLOWEST_TICK := Target("the slowest tick under `effort`", "one route of pyastar2d", 1, 1),
    TWO_THREADS := Target("a batch on two threads", "gridpath on one", 1.6, 1.9),
    EDIT := Target("an edit and a short route on 2048²", "gridpath on 128²", 0.7, 0.9),
    BLEMISH := Target("routes with one far blemish", "gridpath without it", 0.4, 0.9),
    LOCAL := Target("a local question on 1024²", "gridpath on 320²", 0.5, 0.9),
    START_WARM := Ceiling("first route in a new process, warm cache", "`import numba`", 2, 1.5),
    START_COLD := Ceiling("first route in a new process, cold cache", "`import numba`", 9, 4),
    WARM_UP_COLD := Ceiling("`warm_up()`, cold, on two cores", "`import numba`", 100, 40),
    MEMORY := Ceiling("peak memory a cell: world, finder and a route on 4096²", "", 36, 24, unit=" bytes"),
)
