"""Numba's lowering of typed statements to LLVM instructions, less the work that kernels have no use for."""

import operator
from collections import Counter
from typing import Any

from numba.core import cgutils, ir, lowering

from ..bundle_types import BundleType, get_field
from .contexts import Callee


class Lowerer(lowering.Lower):
    def _find_singly_assigned_variable(self) -> None:
        """The code is in SSA form, so one that is assigned once needs no place in memory."""
        targets = Counter(each.target.name for block in self.blocks.values() for each in block.find_insts(ir.Assign))
        self._singly_assigned_vars = {name for name, count in targets.items() if count == 1}
        self._blk_local_varmap: dict[str, Any] = {}

    def emit_environment_object(self) -> None:
        """Only a kernel's wrapper needs one, and it declares its own."""

    def incref(self, kind: Any, value: Any) -> None:
        """Nothing in a kernel is counted."""

    decref = incref

    def lower_block(self, block: Any) -> None:
        """Numba prints each statement as it goes, in case of an error. `public` reports those."""
        for statement in block.body:
            self.loc = statement.loc
            if isinstance(statement, ir.Assign):
                name = statement.target.name
                self.storevar(self.lower_assign(self.typeof(name), statement), name)
            else:
                self.lower_inst(statement)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def loadvar(self, name: str) -> Any:
        if name in self._singly_assigned_vars:
            return self._blk_local_varmap[name]
        return self.builder.load(self.getvar(name))

    def getvar(self, name: str) -> Any:
        if name not in self.varmap:
            self.varmap[name] = cgutils.alloca_once(self.builder, self.context.get_value_type(self.typeof(name)))
        return self.varmap[name]

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[expression]
        value = self._apply(operation, signature, expression.lhs, expression.rhs)
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, expression: Any, owner: Any, index: Any, signature: Any) -> Any:
        value = self._apply(operator.getitem, signature, owner, index)
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_setitem(self, owner: Any, index: Any, value: Any, signature: Any) -> Any:
        return self._apply(operator.setitem, signature, owner, index, value)

    def _apply(self, operation: Any, signature: Any, *variables: Any) -> Any:
        """Emit an operator, with its types from the context's memory."""
        operands = [self._cast_var(variable, kind) for variable, kind in zip(variables, signature.args, strict=True)]
        function = self.context.typing_context.resolve_value_type(operation)
        signature = self.context.typing_context.resolve_function_type(function, signature.args, {})
        return self.context.get_function(function, signature)(self.builder, operands)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(owner := self.typeof(expression.value.name), BundleType):
            return get_field(self.context, self.builder, owner, self.loadvar(expression.value.name), expression.attr)
        return super().lower_expr(result, expression)

    def _lower_call_normal(self, callee: Any, call: Any, signature: Any) -> Any:
        if isinstance(callee, Callee):
            return callee.emit(
                self, signature, self.fold_call_args(callee, signature, call.args, call.vararg, call.kws)
            )
        return super()._lower_call_normal(callee, call, signature)
