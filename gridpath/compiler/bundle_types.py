"""How Numba sees bundles and planes, and the instructions that read and write them."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    unbox,
)

from .settings import CHECKS_BOUNDS

FIELDS: dict[str, dict[str, tuple[int, Any]]] = {}  # by a bundle type's name: {field: (byte offset, Numba type)}
ADDRESS = ir.IntType(8).as_pointer()
_I32, _I64 = ir.IntType(32), ir.IntType(64)
_PY_BUFFER = ir.ArrayType(ADDRESS, 11)  # room for a Py_buffer, whose first member is the address, and third the size


class BundleType(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


class PlaneType(types.Type):
    def __init__(self, stored: Any) -> None:
        self.stored = stored
        self.widened = stored
        if isinstance(stored, types.Number):
            self.widened = types.float64 if isinstance(stored, types.Float) else types.int64
        super().__init__(f"Plane({stored})")


register_model(BundleType)(models.OpaqueModel)


@register_model(PlaneType)
class _PlaneModel(models.StructModel):
    def __init__(self, manager: Any, plane: PlaneType) -> None:
        super().__init__(manager, plane, [("data", types.CPointer(plane.stored)), ("length", types.intp)])


def call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    """Emit a call of a C function or an LLVM intrinsic."""
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(builder.module.globals.get(name) or ir.Function(builder.module, kind, name), operands)


@unbox(BundleType)
@unbox(PlaneType)
def _unbox_buffer(kind: Any, obj: Any, c: Any) -> Any:
    builder = c.builder
    with builder.goto_entry_block():
        view = builder.bitcast(builder.alloca(_PY_BUFFER), ADDRESS.as_pointer())
    failed = builder.icmp_signed("!=", call(builder, "PyObject_GetBuffer", _I32, obj, view, _I32(0)), _I32(0))
    value = builder.load(view)
    if isinstance(kind, PlaneType):
        plane = ir.Constant(c.context.get_value_type(kind), ir.Undefined)
        size = builder.ptrtoint(builder.load(builder.gep(view, [_I32(2)])), _I64)
        plane = builder.insert_value(plane, builder.udiv(size, _I64(kind.stored.bitwidth // 8)), 1)
        value = builder.insert_value(plane, builder.bitcast(value, plane.type.elements[0]), 0)
    with builder.if_then(builder.not_(failed), likely=True):
        call(builder, "PyBuffer_Release", ir.VoidType(), view)
    return NativeValue(value, is_error=failed)


def _field(context: Any, builder: Any, owner: BundleType, address: Any, name: str) -> tuple[Any, Any]:
    offset, kind = FIELDS[owner.name][name]
    pointer = builder.gep(address, [_I64(offset)], inbounds=True)
    return builder.bitcast(pointer, context.get_data_type(kind).as_pointer()), kind


def _keep_apart(instruction: Any, builder: Any, family: str) -> Any:
    """Tell LLVM that only accesses of the same family overlap, so that it can keep fields in registers."""
    module, zero = builder.module, _I64(0)
    node = module.add_metadata([family, module.add_metadata(["gridpath"]), zero])
    instruction.set_metadata("tbaa", module.add_metadata([node, node, zero]))
    return instruction


def _load_reference(builder: Any, pointer: Any) -> Any:
    """Only Python sets a field that is an address, so no call or store in a kernel can change it."""
    loaded = builder.load(pointer)
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


def _load(context: Any, builder: Any, pointer: Any, kind: Any, family: str) -> Any:
    if isinstance(kind, BundleType):
        return _load_reference(builder, pointer)
    if not isinstance(kind, PlaneType):
        return context.data_model_manager[kind].from_data(builder, _keep_apart(builder.load(pointer), builder, family))
    plane = ir.Constant(pointer.type.pointee, ir.Undefined)
    for member in (0, 1):
        loaded = _load_reference(builder, builder.gep(pointer, [_I32(0), _I32(member)], inbounds=True))
        plane = builder.insert_value(plane, loaded, member)
    return plane


def get_field(context: Any, builder: Any, owner: BundleType, address: Any, name: str) -> Any:
    return _load(context, builder, *_field(context, builder, owner, address, name), f"{owner.name}.{name}")


@lower_setattr_generic(BundleType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    owner, given = signature.args
    pointer, kind = _field(context, builder, owner, arguments[0], name)
    value = context.data_model_manager[kind].as_data(builder, context.cast(builder, arguments[1], given, kind))
    _keep_apart(builder.store(value, pointer), builder, f"{owner.name}.{name}")


def _item_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if CHECKS_BOUNDS:
        from numba.core.cgutils import do_boundscheck  # undocumented, so only a debugging run depends on it

        do_boundscheck(context, builder, index, builder.extract_value(arguments[0], 1))
    return builder.gep(builder.extract_value(arguments[0], 0), [index], inbounds=True)


@type_callable(operator.getitem)
def _type_getitem(_: Any) -> Any:
    return lambda plane, index: (
        plane.widened if isinstance(plane, PlaneType) and isinstance(index, types.Integer) else None
    )


@lower_builtin(operator.getitem, PlaneType, types.Integer)
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    plane = signature.args[0]
    item = _load(context, builder, _item_pointer(context, builder, signature, arguments), plane.stored, plane.name)
    return context.cast(builder, item, plane.stored, plane.widened)


@type_callable(operator.setitem)
def _type_setitem(_: Any) -> Any:
    return lambda plane, index, value: types.none if isinstance(plane, PlaneType) else None


@lower_builtin(operator.setitem, PlaneType, types.Integer, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    plane, _, given = signature.args
    value = context.cast(builder, arguments[2], given, plane.stored)
    _keep_apart(builder.store(value, _item_pointer(context, builder, signature, arguments)), builder, plane.name)
    return context.get_dummy_value()


@type_callable(len)
def _type_len(_: Any) -> Any:
    return lambda plane: types.intp if isinstance(plane, PlaneType) else None


@lower_builtin(len, PlaneType)
def _len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)
