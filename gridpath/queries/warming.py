"""`warm_up`: compiling ahead."""

from ..compiler.ahead import compile_all
from ..compiler.jit import KERNELS, Kernel, Switch
from ..graph.pricing import SPECIAL
from ..indexes.regions import Regions
from .preparing import Progress, check_progress
from .strategies import INDEXES, STRATEGIES


def warm_up(progress: Progress | None = None) -> None:
    """Compile every kernel now, on a loading screen, and not when a query first needs it.

    `progress` is called with the fraction done.
    """
    check_progress(progress)
    compile_all(every_variant(), progress)


def every_variant() -> list[tuple[Kernel, tuple[Switch, ...]]]:
    """Return each kernel with each set of switches that a query can pick."""
    import gridpath.traffic  # noqa: F401  (its kernels are listed as it is imported)

    variants = list(dict.fromkeys((strategy.kernel, strategy.switches) for strategy in STRATEGIES))
    variants += [variant for index in INDEXES for variant in index.kernels]
    listed = {kernel for kernel, _ in variants}
    for kernel in KERNELS:
        if kernel not in listed and kernel.function.__module__.startswith("gridpath."):
            variants.append((kernel, tuple(kernel.heeds(frozenset(Regions.switches)))))
            if kernel.heeds(frozenset([SPECIAL])):
                variants.append((kernel, (SPECIAL,)))
    return variants
