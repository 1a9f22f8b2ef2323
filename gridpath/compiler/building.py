"""From a kernel's variant to a function that Python can call: out of the cache, or by the quickest way that works."""

import contextlib
import functools
import gc
import sys
from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numba

from . import cache, public
from .bundle import as_interpreted, check_kind, numba_type
from .keys import digest, toolchain_key
from .locking import exclusively
from .settings import INTERPRETED, PUBLIC_NUMBA_ONLY, STRICT
from .sources import Variant

LEAN_NUMBAS = {f"0.{minor}" for minor in range(61, 69)}  # the releases that `lean` has been tested with
NOTICE = "gridpath is compiling for its first run. `gridpath warm-up` does all of that ahead of time."

_entry_points: dict[Variant, Any] = {}
_has_announced = False


class Backend(Protocol):
    """A way to make machine code: the module `lean.linking` or `public`."""

    __name__: str

    def build(self, variant: Variant, signature: tuple[Any, ...]) -> tuple[Any, bytes | None]:
        """Return an entry point, and what `load` can make it from again."""

    def load(self, variant: Variant, signature: tuple[Any, ...], saved: bytes) -> Any:
        """Return the entry point that was saved."""


def entry_point(variant: Variant, quietly: bool = False) -> Any:
    """Return a variant's entry point, compiling it if need be."""
    exclusively(lambda: _load(variant) or _compile(variant, quietly))
    return _entry_points[variant]


def load_if_cached(variant: Variant) -> bool:
    """Make a variant ready if that takes no compiling, and return whether it is ready."""
    exclusively(lambda: _load(variant))
    return variant in _entry_points


@functools.cache
def backends() -> tuple[Backend, ...]:
    """Return the backends that may work here, the quickest first."""
    if PUBLIC_NUMBA_ONLY or ".".join(numba.__version__.split(".")[:2]) not in LEAN_NUMBAS:
        return (public,)
    with _forgiving():
        from .lean import linking

        return linking, public
    return (public,)


def _load(variant: Variant) -> bool:
    if variant in _entry_points:
        return True
    if INTERPRETED:
        return _keep(variant, interpreted(variant))
    for backend in backends():
        if (saved := cache.read(_cache_key(variant, backend))) is not None:
            with _forgiving():
                return _keep(variant, backend.load(variant, _signature(variant), saved))
    return False


def _compile(variant: Variant, quietly: bool) -> bool:
    if not quietly:
        announce()
    *shortcuts, last_resort = backends()
    with _collector_paused():
        for backend in shortcuts:
            with _forgiving():
                return _build(variant, backend)
        return _build(variant, last_resort)


def _build(variant: Variant, backend: Backend) -> bool:
    compiled, saved = backend.build(variant, _signature(variant))
    if saved is not None:
        cache.write(_cache_key(variant, backend), saved)
    return _keep(variant, compiled)


def _keep(variant: Variant, compiled: Any) -> bool:
    _entry_points[variant] = _checking(compiled, variant) if STRICT or INTERPRETED else compiled
    return True


def _checking(compiled: Any, variant: Variant) -> Callable[..., Any]:
    name = variant.source.function.__name__
    parameters = [(annotation, f"{name}'s {parameter}") for parameter, annotation in _parameters(variant).items()]

    def checked(*arguments: Any) -> Any:
        for argument, parameter in zip(arguments, parameters, strict=False):
            check_kind(argument, *parameter)
        return compiled(*(map(as_interpreted, arguments, _parameters(variant).values()) if INTERPRETED else arguments))

    return checked


@functools.cache
def interpreted(variant: Variant) -> Any:
    return variant.as_function(interpreted)


def _parameters(variant: Variant) -> dict[str, Any]:
    return {name: kind for name, kind in variant.source.function.__annotations__.items() if name != "return"}


def _signature(variant: Variant) -> tuple[Any, ...]:
    return tuple(map(numba_type, _parameters(variant).values()))


def _cache_key(variant: Variant, backend: Backend) -> str:
    return f"{variant.source.function.__name__}-{digest(variant.key, toolchain_key(), backend.__name__)}"


def _forgiving() -> contextlib.AbstractContextManager[None]:
    """A shortcut that fails costs a user only time, but the tests must hear of it."""
    return contextlib.nullcontext() if STRICT else contextlib.suppress(Exception)


def announce() -> None:
    """Say why there is a pause: once, and only to a terminal."""
    global _has_announced
    with contextlib.suppress(AttributeError, OSError, ValueError):  # a windowed game's stderr is None, or closed
        if not _has_announced and sys.stderr.isatty():
            _has_announced = True
            print(NOTICE, file=sys.stderr, flush=True)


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
