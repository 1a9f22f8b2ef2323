"""What goes into a cache key. It is read from bytecode, since a frozen game has no source files."""

import enum
import functools
import hashlib
import importlib.util
import sys
from collections.abc import Collection
from types import CodeType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding

# The modules that decide what machine code a kernel becomes.
_GENERATORS = (
    "bits", "bundle", "bundle_types", "intrinsics", "lanes", "sources", "public", "strips", "vectors",
    "chunks.cells", "chunks.keys", "chunks.settling",
    "lean.builtins", "lean.contexts", "lean.functions", "lean.linking", "lean.lowering", "lean.optimising",
)  # fmt: skip
_NUMBA_SETTINGS = "BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def describe_code(code: CodeType, docstring: str | None = None) -> object:
    """Return what some code does, leaving out where it was written."""
    constants = [None if constant is docstring else describe_value(constant) for constant in code.co_consts]
    return code.co_code.hex(), code.co_argcount, code.co_names, constants


def describe_value(value: Any, attributes: Collection[str] = ()) -> object:
    """Return what a kernel can see of a constant, alike in every process. Of a module, it sees only `attributes`."""
    if isinstance(value, int | float | str | bytes | complex | np.generic | np.dtype | enum.Enum):
        return value
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [describe_value(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(ascii, value))
    if isinstance(value, CodeType):
        return describe_code(value)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, ModuleType):
        return value.__name__, [describe_value(vars(value).get(name)) for name in attributes]
    # Bundles and their readers have a layout. Any other function is Numba's or one of the generators'.
    return getattr(value, "_layout_key", None) or getattr(value, "__qualname__", type(value).__qualname__)


@functools.cache
def toolchain_key() -> str:
    """Return a digest of all that a kernel's machine code depends on, other than the kernel."""
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell, and so uses none
        features = ""
    return digest(
        (sys.version, getattr(sys, "abiflags", ""), numba.__version__, llvmlite.__version__),
        (binding.get_process_triple(), binding.get_host_cpu_name(), features),
        [getattr(numba.config, name, None) for name in _NUMBA_SETTINGS],
        [describe_code(_code_of(f"{__package__}.{name}")) for name in _GENERATORS],
    )


def _code_of(module: str) -> CodeType:
    spec: Any = importlib.util.find_spec(module)
    return spec.loader.get_code(module)
