"""The fewest things whose removal would give a route.

A thing that is removed once serves every step that meets it, which makes the problem NP-hard. So a quick search on a
simpler model proposes sets and bounds them from below, and the engine itself judges each on a copy of the world.

    things    numbers what can be removed, and makes the world that lacks some
    trials    asks the question again in such a world
    tolls     the simpler model: what each hop needs removed
    breach    the search on it
    siege     sets that search up, and knows when its answer is a bound
    fewest    branch and bound over sets of things
"""

from .fewest import find_blockers
from .trials import Question

__all__ = ["Question", "find_blockers"]
