"""How kernels are written, and the way that one function becomes several compiled variants.

    AIMED = Switch("aimed")

    @inline                      # or @helper, for a larger function that should stay a call
    def bound(work, cell):
        if AIMED: ...            # a constant when compiled, so the other branch costs neither run nor compile time

    @kernel
    def run(work: Work, start: int) -> int: ...

    run(work, 3)                 # compiles on first use, with every switch off
    run.variant(AIMED)(work, 3)

A kernel's parameters are bundles, planes, ints, floats and bools, as its annotations say; any contiguous buffer serves
as a plane. Kernels release the GIL and allocate nothing. Helpers and switches must be named directly, not through their
module. Besides them, a kernel may use numbers, tuples, `range`, `math` and the builtins for numbers. Anything else is
slow to compile, and fails the tests.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

from .building import entry_point, interpreted
from .sources import Hook, Source, Switch

__all__ = ["KERNELS", "Hook", "Kernel", "Switch", "helper", "hook", "in_python", "inline", "kernel"]

F = TypeVar("F", bound=Callable[..., Any])


class Kernel(Source):
    """An entry point. Calling it runs the variant that has no switch on."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._entry_points: dict[tuple[Switch, ...], Any] = {}

    def variant(self, *switches: Switch) -> Any:
        """Return the compiled variant that has just these switches on."""
        try:
            return self._entry_points[switches]
        except KeyError:
            pass
        return self._entry_points.setdefault(switches, entry_point(self.fixed(frozenset(switches))))

    # As a property, it leaves no Python frame between the caller and the machine code.
    __call__: Any = property(operator.attrgetter("_plain"))

    def _plain(self, *arguments: Any) -> Any:
        """Serve the first call, and step aside for the compiled code."""
        vars(self)["_plain"] = compiled = self.variant()
        return compiled(*arguments)


KERNELS: list[Kernel] = []


def kernel(function: Callable[..., Any]) -> Kernel:
    """Mark a function that Python calls."""
    KERNELS.append(Kernel(function))
    return KERNELS[-1]


def helper(function: F) -> F:
    """Mark a function that only compiled code calls."""
    return cast(F, Source(function))


def inline(function: F) -> F:
    """Mark a helper that is always merged into its callers."""
    return cast(F, Source(function, always_inline=True))


def in_python(function: F) -> F:
    """Return a helper as a plain function, with every switch off, for Python to call."""
    return cast(F, interpreted(cast(Source, function).fixed(frozenset())))


def hook(function: Callable[..., Any]) -> Hook:
    """Mark the default of an inline helper, which `@its_name.when(switch)` replaces."""
    return Hook(Source(function, always_inline=True))
