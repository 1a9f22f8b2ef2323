"""Compiles kernels by Numba's documented means, which any release should honour. It is several times slower to start.

Numba's own cache wants a source file and trusts what it reads. So it is given a stand-in file in a scratch folder, and
the files that it writes there become one entry of our cache.
"""

import contextlib
import functools
import marshal
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
from numba.extending import intrinsic, overload, overload_attribute

from .bundle_types import FIELDS, BundleType, get_field
from .locking import heed_interrupt
from .sources import Variant

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}  # no fastmath: it assumes `inf` away
_DISPATCHERS: list[Any] = []  # they own the machine code


def build(variant: Variant, signature: tuple[Any, ...]) -> tuple[Any, bytes | None]:
    with contextlib.suppress(Exception), _caching_dispatcher(variant) as (dispatcher, folder):
        compiled = _entry_point(dispatcher, signature)
        return compiled, marshal.dumps({path.name: path.read_bytes() for path in folder.iterdir()})
    # There is no scratch folder, or Numba's cache has changed. If the kernel is at fault, this raises.
    return numba.njit(signature, nogil=True, **_OPTIONS)(_function(variant)), None


def load(variant: Variant, signature: tuple[Any, ...], saved: bytes) -> Any:
    with _caching_dispatcher(variant) as (dispatcher, folder):
        for name, content in marshal.loads(saved).items():
            (folder / name).write_bytes(content)
        compiled = _entry_point(dispatcher, signature)
    if not dispatcher.stats.cache_hits:  # as after an update to a frozen game, whose executable Numba goes by
        raise LookupError("Numba refused the entry, so it must be built again")
    return compiled


def _entry_point(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """Return the bare entry point: the signature is fixed, so a call need look nothing up."""
    compiled = dispatcher.compile(signature)
    if not callable(compiled):
        raise TypeError("Numba did not return the entry point")
    _DISPATCHERS.append(dispatcher)
    return compiled


@contextlib.contextmanager
def _caching_dispatcher(variant: Variant) -> Iterator[tuple[Any, Path]]:
    """Yield a dispatcher that has compiled nothing, and the empty folder in which it caches."""
    function = _function(variant)
    with tempfile.TemporaryDirectory(prefix="gridpath-") as scratch, contextlib.ExitStack() as undo:
        stand_in = Path(scratch, "kernel.py")
        stand_in.touch()
        os.utime(stand_in, (1e9, 1e9))  # Numba compares this, and the line number, with what it saved
        function.__code__ = function.__code__.replace(co_filename=str(stand_in), co_firstlineno=1)
        dispatcher = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
        folder = Path(dispatcher.stats.cache_path)
        if any(folder.iterdir()):
            raise FileExistsError(f"{folder} is not this kernel's alone")
        undo.callback(shutil.rmtree, folder, ignore_errors=True)
        yield dispatcher, folder


def _function(variant: Variant) -> Any:
    for name in {name for fields in FIELDS.values() for name in fields}:
        _register_field(name)
    return variant.as_function(_helper)


@functools.cache
def _helper(variant: Variant) -> Any:
    function = variant.as_function(_helper)

    @overload(function, jit_options={"forceinline": variant.source.always_inline, **_OPTIONS}, strict=False)
    def implement(*_: Any) -> Any:
        heed_interrupt()
        return function

    return function


@functools.cache
def _register_field(name: str) -> None:
    @intrinsic
    def read(_: Any, owner: Any) -> Any:
        kind = FIELDS[owner.name][name][1]
        return kind(owner), lambda context, builder, _, values: get_field(context, builder, owner, values[0], name)

    def getter(owner: Any) -> Any:
        return read(owner)

    getter.__qualname__ = f"get_{name}"  # it becomes a symbol, which must not be another field's

    @overload_attribute(BundleType, name, jit_options={"forceinline": True})
    def implement(owner: Any) -> Any:
        return getter if name in FIELDS.get(owner.name, ()) else None
