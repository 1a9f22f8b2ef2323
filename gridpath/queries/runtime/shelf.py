"""The indexes of one graph."""

from ...graph.graph import Graph
from ...indexes.base import Changes, Index, Site


class Shelf:
    """Readers may add to it at any time, so an index is put here only when it is complete."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.built: dict[type[Index], Index] = {}
        self._tried_at: dict[type[Index], int] = {}  # the graph's revision
        self.version = 0  # rises whenever which of them apply may have changed

    def get(self, kind: type[Index]) -> Index | None:
        """Return an index if it is built and applies."""
        index = self.built.get(kind)
        return index if index is not None and index.applies() else None

    def fetch(self, kind: type[Index], site: Site, may_take_a_pass: bool) -> Index | None:
        """Like `get`, but build one that needs no preparing: the first time, and later if the query is large anyway."""
        index = self.get(kind)
        if index is None and not kind.needs_preparing and (may_take_a_pass or kind not in self._tried_at):
            self.renew(kind, site)
            return self.get(kind)
        return index

    def renew(self, kind: type[Index], site: Site) -> None:
        """Build an index now, unless that has been tried since the last edit."""
        if self._tried_at.get(kind) != self._graph.revision and kind.suits(self._graph):
            building = kind.build(site)
            try:
                while True:
                    next(building)
            except StopIteration as finished:
                self.put(kind, finished.value)

    def put(self, kind: type[Index], index: Index | None) -> None:
        if index is not None:
            self.built = self.built | {kind: index}
        self._tried_at[kind] = self._graph.revision
        self.version += 1

    @property
    def lasting(self) -> list[Index]:
        return [index for index in self.built.values() if index.is_lasting]

    def adopt(self, site: Site, index: Index) -> bool:
        """Take a lasting index that has not seen the latest edits, unless they are too much for it."""
        is_kept = index.follow(site, Changes([self._graph.blueprint.everything]))
        self.put(type(index), index if is_kept else None)
        return is_kept

    def follow(self, site: Site, changes: Changes) -> None:
        for kind, index in list(self.built.items()):
            applied = index.applies()
            if not index.follow(site, changes):
                del self.built[kind], self._tried_at[kind]
                self.version += 1
            self.version += applied != index.applies()
