"""Holding several finders and their world still at once."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from ..model import World
from ..queries import Pathfinder
from ..queries.runtime.session import Session


@contextmanager
def holding(world: World, wanted: Callable[[], list[Pathfinder]]) -> Iterator[dict[Pathfinder, Session]]:
    """Yield a session of each finder, with the world locked and just as they all see it.

    The world's lock has to be taken last, so another thread may get in first. Then it all begins again.
    """
    while True:
        finders = wanted()
        with ExitStack() as stack:
            sessions = {each: stack.enter_context(each._engine.reading()) for each in sorted(set(finders), key=id)}
            with world._guard.lock:
                if finders == wanted() and all(each._engine.seen == each._engine.latest_version() for each in sessions):
                    yield sessions
                    return
