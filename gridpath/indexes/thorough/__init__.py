"""Hub labels for any terrain, rules and mover: a `hierarchy` whose nodes are the states, and whose edges are the hops.

It is never patched. Creatures, danger and dearer cells leave its costs lower bounds, and the few hops that have become
cheaper are added on top.

    survey    reads the hops into a graph, and remembers enough of them to notice a change
    bargains  finds the hops that now beat the hierarchy
    portals   gathers those around a few states, and gives each a label
    compass   one thread's bounds and paths, through the hierarchy and the portals
    guiding   joins those to a search
    costs     tables of costs
    index     builds all this, and keeps it up with the world
"""

from .index import ThoroughHubs

__all__ = ["ThoroughHubs"]
