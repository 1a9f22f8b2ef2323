"""The one interface of an index."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ..compiler.bundle import Bundle
from ..compiler.jit import Kernel, Switch
from ..graph.crowd import CrowdView, Stirred
from ..graph.graph import Graph
from ..kernels.grid import Box


class Site(Protocol):
    """What an index may use while it is built or patched."""

    @property
    def graph(self) -> Graph: ...

    @property
    def crowd(self) -> CrowdView | None: ...

    def run_bare(self, kernel: Callable[..., int], *arguments: Any) -> int:
        """Call a kernel with the grid, a workspace, a question about the terrain alone, and these."""

    def bare_distances(self, cells: NDArray[np.int32], backward: bool) -> NDArray[np.float64]:
        """Return each state's cost from or to some cells, with no creature, danger or lack of air adding to it."""

    def index(self, kind: type["Index"]) -> Any:
        """Return another index, if it is built and applies."""

    def view(self, index: "Index") -> Any:
        """Return this thread's `view` of an index."""


class Changes(NamedTuple):
    """What has happened since an index last followed."""

    boxes: list[Box]  # in which steps or prices may differ; the grid is patched already
    endangered: Sequence[Box] = ()  # in which danger may differ
    stirred: Stirred | None = None  # the cells that foes have entered or left, if any


class Index(ABC):
    """Readers share one, so only `follow` may change it."""

    switches: ClassVar[tuple[Switch, ...]] = ()  # those that fill the search's hooks with its own
    kernels: ClassVar[tuple[tuple[Kernel, tuple[Switch, ...]], ...]] = ()  # those that it builds with, for `warm_up`
    needs_preparing: ClassVar[bool] = False  # or else the first query that it would serve builds it
    is_lasting: ClassVar[bool] = False  # it holds no graph, so following the whole map fits it to any of the same world
    is_pickled: ClassVar[bool] = False  # with its finder, since it takes long to build; it has to be lasting

    @classmethod
    def suits(cls, graph: Graph) -> bool:
        """Return, at once, whether it is worth trying to build."""
        return not cls.objection(graph)

    @classmethod
    def objection(cls, graph: Graph) -> str:
        """Return why it is not, for the user who asked for it by name, or ""."""
        return ""

    @classmethod
    @abstractmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        """Yield the fraction done after each slice of work, and return the index, or None to give up."""

    @abstractmethod
    def follow(self, site: Site, changes: Changes) -> bool:
        """Catch up. Return False if it will never apply again."""

    def applies(self) -> bool:
        """Return whether queries may use it now."""
        return True

    def hindrance(self) -> str:
        """Return why it cannot serve now even a user who asked for it by name, or ""."""
        return "" if self.applies() else "the map has changed too much"

    @abstractmethod
    def view(self) -> Bundle:
        """Return what its hooks read, with working memory for one thread."""
