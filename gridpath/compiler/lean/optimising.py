"""LLVM's passes, which run once for each kernel and each large helper."""

from typing import Any

from llvmlite import binding
from numba import config

from .contexts import target_context


def optimise(module: Any, exported: tuple[str, ...]) -> None:
    """Optimise a kernel that is linked to its helpers, and hide all but some of its symbols from other kernels."""
    # Were they internal from the start, LLVM would merge every helper that has one caller, however large and cold.
    _set_linkage(module, exported, "linkonce_odr")
    options = binding.create_pipeline_tuning_options(speed_level=int(config.OPT))
    options.loop_vectorization, options.slp_vectorization = bool(config.LOOP_VECTORIZE), bool(config.SLP_VECTORIZE)
    options.loop_unrolling = False  # most loops here run once or twice
    builder = binding.create_pass_builder(target_context().codegen()._tm, options)
    builder.getModulePassManager().run(module, builder)
    _set_linkage(module, exported, "internal")


def _set_linkage(module: Any, exported: tuple[str, ...], linkage: str) -> None:
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in exported:
            symbol.linkage = linkage
