"""Takes one function from bytecode to LLVM's intermediate form, through the few stages of Numba that it needs."""

import contextlib
import functools
from typing import Any

from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import (
    analysis,
    bytecode,
    cgutils,
    funcdesc,
    interpreter,
    ir,
    ir_utils,
    ssa,
    typeinfer,
    types,
    typing,
)
from numba.core.typed_passes import PreLowerStripPhis

from ..locking import heed_interrupt
from ..sources import Variant
from .builtins import BUILTINS
from .contexts import Callee, target_context
from .lowering import Lowerer

# LLVM would hardly merge a helper of more instructions than this, so one copy of it serves every kernel.
LARGEST_MERGED = 600


class Unit:
    """A function, and all that is optimised together with it. To Numba's lowering, it stands in for a library."""

    def __init__(self, descriptor: Any) -> None:
        self.descriptor = descriptor
        self.modules: dict[str, Any] = {}  # LLVM's, by name
        self.libraries: set[Any] = set()  # what Numba compiled for it by itself
        self.apart: dict[Unit, None] = {}  # the large helpers that it calls
        self.instructions = 0
        self.may_raise = False
        self.add_linking_library = self.libraries.add
        self.create_ir_module = target_context().create_module

    def add_ir_module(self, module: Any) -> None:
        text = str(module)
        self.modules[module.name] = parsed = binding.parse_assembly(text)
        parsed.verify()
        self.instructions += text.count("\n  ")  # only they are indented

    def add_call(self, callee: "Unit") -> None:
        if callee.descriptor.inline or callee.instructions <= LARGEST_MERGED:
            self.merge(callee)
        else:
            self.apart[callee] = None

    def merge(self, other: "Unit") -> None:
        self.modules |= other.modules
        self.libraries |= other.libraries
        self.apart |= other.apart
        self.instructions += other.instructions


@functools.cache
def lower(variant: Variant, arguments: tuple[Any, ...]) -> Unit:
    heed_interrupt()
    context, function = target_context(), variant.as_function(_Helper)
    function.__globals__.update(BUILTINS | function.__globals__)
    code = _read(function, arguments)
    variables, result, calls = _infer_types(code, arguments)
    _strip_phis(code)
    descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        code, variables, result, calls, context.mangler, variant.source.always_inline, noalias=False, abi_tags=()
    )
    unit = Unit(descriptor)
    with context.push_code_library(unit):
        lowerer = Lowerer(context, unit, descriptor, code, metadata={})
        lowerer.lower()
    unit.may_raise = _may_raise(lowerer.function)
    descriptor.typemap = descriptor.calltypes = None  # they would keep all of the above alive
    return unit


class _Interpreter(interpreter.Interpreter):
    def post_process(self, peepholes: list[Any], code: Any) -> Any:
        """They tidy up after `with`, `try`, lists, dicts and `*arguments`, none of which a kernel has."""
        return code


def _read(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Return Numba's form of a function, less the branches that its switches rule out."""
    identity = bytecode.FunctionIdentity.from_function(function)
    identity.unique_id = 0  # so that a symbol is the same in every process, and its machine code is loaded once
    code = _Interpreter(identity).interpret(bytecode.ByteCode(identity))
    analysis.dead_branch_prune(code, arguments)
    _mark_constant_indices(code)
    code = ssa.reconstruct_ssa(code)
    code._definitions = ir_utils.build_definitions(code.blocks)
    return code


def _mark_constant_indices(code: Any) -> None:
    """The type of a tuple's item depends on its index."""
    for block in code.blocks.values():
        constants = {}
        for statement in block.find_insts(ir.Assign):
            value = statement.value
            if isinstance(value, ir.Const | ir.Global) and statement.target.is_temp:
                constants[statement.target.name] = value.value
            elif isinstance(value, ir.Expr) and value.op == "getitem" and value.index.name in constants:
                statement.value = ir.Expr.static_getitem(
                    value.value, constants[value.index.name], value.index, value.loc
                )


def _strip_phis(code: Any) -> None:
    PreLowerStripPhis()._strip_phi_nodes(code)
    code._definitions = ir_utils.build_definitions(code.blocks)


class _NoWarnings:
    def catch_warnings(self, **_: Any) -> Any:
        return contextlib.nullcontext()


def _infer_types(code: Any, arguments: tuple[Any, ...]) -> Any:
    target = target_context()
    inferer = typeinfer.TypeInferer(target.typing_context, code, _NoWarnings())
    with target.typing_context.callstack.register(target.target, inferer, code.func_id, arguments):
        for index, (name, kind) in enumerate(zip(code.arg_names, arguments, strict=True)):
            inferer.seed_argument(name, index, kind)
        inferer.build_constraint()
        inferer.propagate()
        return inferer.unify()


def _may_raise(function: Any) -> bool:
    """Numba's functions return a status, which is 0 unless they raise."""
    returns = [block.terminator for block in function.blocks if isinstance(block.terminator, llvm.Ret)]
    return any(getattr(each.return_value, "constant", None) != 0 for each in returns)


class _Helper(Callee):
    def __init__(self, variant: Variant) -> None:
        super().__init__(f"{variant.source.function.__name__}_{variant.key}")
        self._variant = variant

    def get_call_type(self, context: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
        arguments = tuple(map(types.unliteral, arguments))
        return typing.signature(lower(self._variant, arguments).descriptor.restype, *arguments)

    def emit(self, lowerer: Any, signature: Any, operands: list[Any]) -> Any:
        callee, context, builder = lower(self._variant, signature.args), lowerer.context, lowerer.builder
        lowerer.library.add_call(callee)
        if callee.may_raise:
            return context.call_internal(builder, callee.descriptor, signature, operands)
        function = context.declare_function(builder.module, callee.descriptor)
        result, exception = (parameter.type for parameter in function.args[:2])
        slot = cgutils.alloca_once(builder, result.pointee)
        packed = context.get_arg_packer(signature.args).as_arguments(builder, operands)
        builder.call(function, [slot, exception(llvm.Undefined), *packed])
        return context.get_returned_value(builder, signature.return_type, builder.load(slot))
