"""The reference for gridpath's answers: the same rules in plain Python, searched by networkx.

It reads the model's public attributes and shares no code with the engine. Each module builds on the one before:

    ground ► prices ► body ► squeezing ► hops ► crowd, breath ► states ► searches ► queries

To time networkx apart from building its graph:

    search = Oracle.of(finder).route(start, goal)  # builds the graph
    search.run()                                   # networkx's search alone
    search.answer().cost                           # what to compare with the finder's answer
"""

from gridpath.oracle.export import to_networkx
from gridpath.oracle.queries import Oracle
from gridpath.oracle.searches import Outcome, Search
from gridpath.oracle.trails import Trail

__all__ = ["Oracle", "Outcome", "Search", "Trail", "to_networkx"]
