"""Numba's options, in one place, and the way that one function becomes several compiled variants.

    AIMED = Switch("aimed")

    @inline                      # or @helper, for a larger function that should stay a call
    def bound(work, cell):
        if AIMED: ...            # a constant when compiled, so the other branch costs neither run nor compile time

    @kernel
    def run(work: Work, start: int) -> int: ...

    run(work, 3)                 # compiles on first use, with every switch off
    run.variant(AIMED)(work, 3)

A kernel's parameters are bundles, ints, floats and bools, as its annotations say. Kernels release the GIL and allocate
nothing. Helpers and switches must be named directly, not through their module.
"""

import contextlib
import functools
import gc
import hashlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

from .bundle import numba_type
from .linking import load_from_cache, make_callable_from_kernels

F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}  # no fastmath: it assumes `inf` away


class Switch:
    """A truth value that is fixed when a variant is compiled."""

    def __init__(self, name: str) -> None:
        self.name = name


class _Source:
    """A function as written, from which variants are made."""

    def __init__(self, function: Any, always_inline: bool = False) -> None:
        self.function = function
        self._always_inline = always_inline
        self._variants: dict[Collection[Switch], Any] = {}  # by the switches that matter, and as they were asked for
        self._heeded: dict[frozenset[Switch], frozenset[Switch]] = {}

    @functools.cached_property
    def _references(self) -> dict[str, Any]:
        scope = self.function.__globals__
        return {name: scope[name] for name in self.function.__code__.co_names if isinstance(scope.get(name), _FIXED)}

    def heeds(self, on: frozenset[Switch]) -> frozenset[Switch]:
        """Return those of some switches that it, or anything it calls, reads. Variants that agree on these are one."""
        if on not in self._heeded:
            found = [on & {each} if isinstance(each, Switch) else each.heeds(on) for each in self._references.values()]
            self._heeded[on] = frozenset().union(*found)
        return self._heeded[on]

    def variant(self, *switches: Switch) -> Any:
        """Return the variant that has just these switches on."""
        if switches not in self._variants:
            with global_compiler_lock:
                on = self.heeds(frozenset(switches))
                if on not in self._variants:
                    self._variants[on] = self._compile(self._fix(on))
                self._variants[switches] = self._variants[on]
        return self._variants[switches]

    def _fix(self, on: frozenset[Switch]) -> Any:
        fixed = {
            name: each in on if isinstance(each, Switch) else each.variant(*on)
            for name, each in self._references.items()
        }
        function = FunctionType(self.function.__code__, self.function.__globals__ | fixed)
        function.__qualname__ = "_".join([function.__name__, *sorted(switch.name for switch in on)])
        return function

    def _compile(self, function: Any) -> Any:
        make_callable_from_kernels(function, self._always_inline)
        return function


class Hook:
    """A helper that a module further up replaces, in the variants that have its switch on. See `hook`."""

    def __init__(self, default: _Source) -> None:
        self._default = default
        self._replacements: dict[Switch, _Source] = {}

    def when(self, switch: Switch) -> Callable[[F], F]:
        def register(function: F) -> F:
            self._replacements[switch] = _Source(function, always_inline=True)
            return cast(F, self._replacements[switch])

        return register

    def heeds(self, on: frozenset[Switch]) -> frozenset[Switch]:
        return self._chosen(on).heeds(on) | on.intersection(self._replacements)

    def variant(self, *switches: Switch) -> Any:
        return self._chosen(switches).variant(*switches)

    def _chosen(self, on: Collection[Switch]) -> _Source:
        return next((source for switch, source in self._replacements.items() if switch in on), self._default)

    if TYPE_CHECKING:

        def __call__(self, *arguments: Any) -> Any: ...


_FIXED = (Switch, _Source, Hook)


class Kernel(_Source):
    """An entry point. Where a tenth of a microsecond matters, keep what `variant()` returns and call that."""

    @functools.cached_property
    def _plain(self) -> Any:
        return self.variant()

    def __call__(self, *arguments: Any) -> Any:
        return self._plain(*arguments)

    def _compile(self, function: Any) -> Any:
        if numba.config.DISABLE_JIT:
            return function
        # Numba's cache goes by name. It notices neither edits to helpers nor the bounds-check setting.
        function.__qualname__ += f"_{_fingerprint()}"
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        with contextlib.suppress(RuntimeError):  # no folder is writable, so compile in every process
            dispatcher.enable_caching()
        annotations = self.function.__annotations__
        signature = tuple(numba_type(annotation) for name, annotation in annotations.items() if name != "return")
        _DISPATCHERS.append(dispatcher)
        if (entry_point := load_from_cache(dispatcher, signature)) is not None:
            return entry_point
        with _collector_paused(), contextlib.suppress(OSError):  # a full disk loses the cache entry, not the code
            dispatcher.compile(signature)
        return dispatcher.compile(signature)  # the bare entry point: the signature is fixed, so nothing is looked up


KERNELS: list[Kernel] = []
_DISPATCHERS: list[Any] = []  # they own the machine code


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes so many objects that looking for cycles among them would take a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@functools.cache
def _fingerprint() -> str:
    package = Path(__file__).parent.parent
    digest = hashlib.sha256(b"checked" if numba.config.BOUNDSCHECK else b"")
    for source in sorted(
        source for name in ("compiler", "kernels", "graph", "indexes") for source in package.glob(f"{name}/**/*.py")
    ):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:10]


def kernel(function: Callable[..., Any]) -> Kernel:
    """Mark a function that Python calls."""
    KERNELS.append(Kernel(function))
    return KERNELS[-1]


def helper(function: F) -> F:
    """Mark a function that only compiled code calls."""
    return cast(F, _Source(function))


def inline(function: F) -> F:
    """Mark a helper that is always merged into its callers."""
    return cast(F, _Source(function, always_inline=True))


def hook(function: Callable[..., Any]) -> Hook:
    """Mark the default of an inline helper, which `@its_name.when(switch)` replaces."""
    return Hook(_Source(function, always_inline=True))
