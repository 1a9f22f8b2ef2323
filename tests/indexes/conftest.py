import pytest

from gridpath.indexes.landmarks import Landmarks
from gridpath.queries.strategies import Strategy


@pytest.fixture
def tried(monkeypatch):
    """A list that gets the name of each strategy that is run, or "landmarks" if they guide it. The last answered."""
    names = []

    def watched(strategy):
        def run(*arguments):
            names.append("landmarks" if strategy.index is Landmarks else strategy.name)
            return strategy.kernel.variant(*strategy.switches)(*arguments)

        return run

    monkeypatch.setattr(Strategy, "compiled", property(watched))
    return names
