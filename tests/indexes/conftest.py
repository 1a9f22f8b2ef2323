import pytest

from gridpath.queries.strategies import Strategy


@pytest.fixture
def tried(monkeypatch):
    """A list that gets the name of each strategy that is run. The last is the one that answered."""
    names = []

    def watched(strategy):
        def run(*arguments):
            names.append(strategy.name)
            return strategy.kernel.variant(*strategy.switches)(*arguments)

        return run

    monkeypatch.setattr(Strategy, "compiled", property(watched))
    return names
