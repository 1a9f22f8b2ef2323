"""`warm_up`: compiling ahead."""

from collections.abc import Iterator

from ..compiler.ahead import compile_all
from ..compiler.jit import KERNELS, Kernel, Switch
from ..graph.pricing import SPECIAL
from ..kernels.drawn import measure
from ..kernels.hierarchy.rays import NEAREST
from ..kernels.routing import find_route, find_routes
from ..kernels.sweeping import find_areas, sweep
from ..kernels.work import AIMED, BACKWARD, DETAILED, FLOODING, GENERAL, GUIDED, HIERARCHY, JUMPING, LABELLED, LANDMARKS
from .preparing import Progress, check_progress


def warm_up(progress: Progress | None = None) -> None:
    """Compile every kernel now, on a loading screen, and not when a query first needs it.

    The first time after installing, this takes a minute or two; after that it loads the cache, in about a second.
    `progress` is called with the fraction done.
    """
    check_progress(progress)
    compile_all(list(every_variant()), progress)


def every_variant() -> Iterator[tuple[Kernel, tuple[Switch, ...]]]:
    """Yield each kernel with each set of switches that a query can pick."""
    for kernel in KERNELS:
        heeded = tuple(kernel.heeds(frozenset({AIMED, GENERAL, DETAILED, FLOODING, SPECIAL, NEAREST})))
        if len(heeded) <= 1:
            yield from ((kernel, switches) for switches in dict.fromkeys([(), heeded]))
    yield measure, (GENERAL, DETAILED)
    general = (GENERAL, DETAILED), (GENERAL, DETAILED, LABELLED)
    for kernel in (find_route, find_routes):
        for bound in ((), (LANDMARKS,), (GUIDED,)):
            yield from ((kernel, (AIMED, *bound, *loop)) for loop in ((), (DETAILED,), *general))
        for jumping in ((JUMPING,), (JUMPING, HIERARCHY)):
            yield from ((kernel, (AIMED, *jumping, *detail)) for detail in ((), (DETAILED,)))
    for loop in ((), (FLOODING,), (FLOODING, DETAILED), *general):
        yield from ((find_areas, loop), (sweep, loop), (sweep, (*loop, BACKWARD)))
