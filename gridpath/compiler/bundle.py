"""Bundles: named numbers and flat arrays that travel into compiled code as one pointer.

Numba takes about 0.1 µs to unbox each array argument, and counts references whenever a helper is handed one. A bundle
is a C struct of addresses instead, so a kernel can see thirty arrays at the cost of one argument:

    @bundle
    class Tally(Bundle):
        total: float
        weights: Float64s

Python and kernels read the fields by the same names. Kernels may assign to numbers and to the items of arrays. An array
there is a *plane*: it has `plane[i]` and `len(plane)`, no negative indices, and its items come out as 64-bit numbers.
`NUMBA_BOUNDSCHECK=1` checks planes as it does arrays. A field that was never set is 0, or an empty plane.
"""

import ctypes
import operator
import struct
from collections.abc import Callable
from typing import Annotated, Any, Self, TypeVar, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    unbox,
)

Bytes = Annotated[Any, np.uint8]
UInt16s = Annotated[Any, np.uint16]
UInt32s = Annotated[Any, np.uint32]
Int32s = Annotated[Any, np.int32]
Int64s = Annotated[Any, np.int64]
Float64s = Annotated[Any, np.float64]
ListOfBytes = Annotated[Any, Bytes]
ListOfFloat64s = Annotated[Any, Float64s]

B = TypeVar("B", bound="Bundle")
_SCALARS = {
    int: (ctypes.c_int64, types.int64),
    float: (ctypes.c_double, types.float64),
    bool: (ctypes.c_bool, types.boolean),
}
_INTERPRETED = bool(config.DISABLE_JIT)
_write_reference = struct.Struct("Pn").pack_into
_first_byte = ctypes.c_char.from_buffer
_FIELDS: dict[str, dict[str, tuple[int, Any]]] = {}  # bundle name: {field: (byte offset, Numba type)}


class Bundle(ctypes.Structure):
    """The base of every bundle. Keyword arguments set fields."""

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed. It shares this one's other planes and bundles."""
        twin = type(self).from_buffer_copy(self)
        twin.__dict__ = self.__dict__.copy()
        for name, value in changes.items():
            setattr(twin, name, value)
        return twin


def bundle(cls: type[B]) -> type[B]:
    """Lay out a bundle from its annotations: int, float, bool, the plane types above, or other bundles."""
    annotations = cls.__annotations__
    layout: list[Any] = []
    for name, annotation in annotations.items():
        if annotation in _SCALARS:
            layout.append((name, _SCALARS[annotation][0]))
        else:
            layout += [(f"_{name}", ctypes.c_void_p), (f"_{name}_length", ctypes.c_ssize_t)]
    cls._fields_ = layout
    fields = _FIELDS[_name_of(cls)] = {}
    for name, annotation in annotations.items():
        fields[name] = getattr(cls, name if annotation in _SCALARS else f"_{name}").offset, numba_type(annotation)
        if annotation not in _SCALARS:
            setattr(cls, name, _reference(name, fields[name][0], annotation))
    return cls


def reader(cls: type[B]) -> Callable[[Bundle], B]:
    """Return a function for kernels that reads a field annotated as plain `Bundle` as the one that it holds."""

    def read(anything: Any) -> Any:
        return anything

    type_callable(read)(lambda _: lambda anything: numba_type(cls))
    lower_builtin(read, _BundleType)(lambda context, builder, signature, arguments: arguments[0])
    return read


def numba_type(annotation: Any) -> Any:
    """Return the Numba type of a field's or a kernel parameter's annotation."""
    if annotation in _SCALARS:
        return _SCALARS[annotation][1]
    if get_origin(annotation) is not Annotated:
        return _BundleType(_name_of(annotation))
    item = get_args(annotation)[1]
    return _PlaneType(numba_type(item) if get_origin(item) else from_dtype(np.dtype(item)))


def _name_of(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


class _Reference:
    """Sets a field that is an address: that in the struct, and beside it the object, which it keeps alive.

    It has no `__get__`, so reading finds that object at the speed of any attribute.
    """

    def __init__(self, name: str, offset: int) -> None:
        self._name, self._offset = name, offset

    def __len__(self) -> int:
        return 0  # reading a field that was never set finds this object, which stands in for an empty plane

    def __set__(self, owner: Bundle, inner: Any) -> None:
        _write_reference(owner, self._offset, ctypes.addressof(inner), 1)
        owner.__dict__[self._name] = inner


class _PlaneReference(_Reference):
    def __init__(self, name: str, offset: int, dtype: Any) -> None:
        super().__init__(name, offset)
        self._dtype = np.dtype(dtype)

    def __set__(self, owner: Bundle, array: Any) -> None:
        _write_reference(owner, self._offset, self._address_of(array), len(array))
        owner.__dict__[self._name] = array.view(_Widening) if _INTERPRETED else array

    def _address_of(self, array: Any) -> int:
        if array.dtype != self._dtype or array.ndim != 1:
            raise TypeError(f"{self._name} takes a flat array of {self._dtype}, not {array.dtype} {array.shape}")
        # from_buffer refuses strided and read-only arrays, and takes a third of the time of `array.ctypes`.
        return ctypes.addressof(_first_byte(array)) if len(array) else 0


class _ListReference(_PlaneReference):
    def __set__(self, owner: Bundle, arrays: Any) -> None:
        words = [word for array in arrays for word in (self._address_of(array), len(array))]
        table = owner.__dict__[f"_{self._name}_table"] = np.array(words, np.intp)
        _write_reference(owner, self._offset, table.ctypes.data, len(arrays))
        owner.__dict__[self._name] = [array.view(_Widening) for array in arrays] if _INTERPRETED else arrays


def _reference(name: str, offset: int, annotation: Any) -> _Reference:
    if get_origin(annotation) is not Annotated:
        return _Reference(name, offset)
    item = get_args(annotation)[1]
    return _ListReference(name, offset, get_args(item)[1]) if get_origin(item) else _PlaneReference(name, offset, item)


class _Widening(np.ndarray):
    """Makes a plane behave with the JIT off as it does compiled, where a byte plus one does not wrap around."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and index < 0:
            raise IndexError(index)
        item = super().__getitem__(index)
        return item.item() if isinstance(item, np.generic) else np.asarray(item)


class _BundleType(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


class _PlaneType(types.Type):
    def __init__(self, stored: Any) -> None:
        self.stored = stored
        self.widened = stored
        if isinstance(stored, types.Number):
            self.widened = types.float64 if isinstance(stored, types.Float) else types.int64
        super().__init__(f"Plane({stored})")


register_model(_BundleType)(models.OpaqueModel)


@register_model(_PlaneType)
class _PlaneModel(models.StructModel):
    def __init__(self, manager: Any, plane: _PlaneType) -> None:
        super().__init__(manager, plane, [("data", types.CPointer(plane.stored)), ("length", types.intp)])


@unbox(_BundleType)
def _unbox_bundle(_: Any, obj: Any, c: Any) -> Any:
    buffer = c.pyapi.alloca_buffer()
    c.pyapi.get_buffer(obj, buffer)
    address = c.builder.load(c.builder.bitcast(buffer, cgutils.voidptr_t.as_pointer()))  # Py_buffer.buf comes first
    c.pyapi.release_buffer(buffer)
    return NativeValue(address)


@infer_getattr
class _BundleAttributes(AttributeTemplate):
    key = _BundleType

    def generic_resolve(self, owner: _BundleType, name: str) -> Any:
        return _FIELDS[owner.name].get(name, (0, None))[1]


def _field(context: Any, builder: Any, owner: _BundleType, address: Any, name: str) -> tuple[Any, Any]:
    offset, kind = _FIELDS[owner.name][name]
    pointer = builder.gep(address, [cgutils.intp_t(offset)], inbounds=True)
    return builder.bitcast(pointer, context.get_data_type(kind).as_pointer()), kind


def _keep_apart(instruction: Any, builder: Any, family: str) -> Any:
    """Tell LLVM that only accesses of the same family overlap, so that it can keep fields in registers."""
    module, zero = builder.module, ir.IntType(64)(0)
    node = module.add_metadata([family, module.add_metadata(["gridpath"]), zero])
    instruction.set_metadata("tbaa", module.add_metadata([node, node, zero]))
    return instruction


def _load(context: Any, builder: Any, pointer: Any, kind: Any, family: str) -> Any:
    if not isinstance(kind, _PlaneType):
        return context.data_model_manager[kind].from_data(builder, _keep_apart(builder.load(pointer), builder, family))
    members = [builder.load(cgutils.gep_inbounds(builder, pointer, 0, member)) for member in (0, 1)]
    return cgutils.make_anonymous_struct(builder, [_keep_apart(member, builder, family) for member in members])


@lower_getattr_generic(_BundleType)
def _get_field(context: Any, builder: Any, owner: _BundleType, address: Any, name: str) -> Any:
    return _load(context, builder, *_field(context, builder, owner, address, name), f"{owner.name}.{name}")


@lower_setattr_generic(_BundleType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    owner, given = signature.args
    pointer, kind = _field(context, builder, owner, arguments[0], name)
    value = context.data_model_manager[kind].as_data(builder, context.cast(builder, arguments[1], given, kind))
    _keep_apart(builder.store(value, pointer), builder, f"{owner.name}.{name}")


def _item_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if config.BOUNDSCHECK:
        cgutils.do_boundscheck(context, builder, index, builder.extract_value(arguments[0], 1))
    return builder.gep(builder.extract_value(arguments[0], 0), [index], inbounds=True)


@type_callable(operator.getitem)
def _type_getitem(_: Any) -> Any:
    return lambda plane, index: (
        plane.widened if isinstance(plane, _PlaneType) and index in types.integer_domain else None
    )


@lower_builtin(operator.getitem, _PlaneType, types.Integer)
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    plane = signature.args[0]
    item = _load(context, builder, _item_pointer(context, builder, signature, arguments), plane.stored, plane.name)
    return context.cast(builder, item, plane.stored, plane.widened)


@type_callable(operator.setitem)
def _type_setitem(_: Any) -> Any:
    return lambda plane, index, value: types.none if isinstance(plane, _PlaneType) else None


@lower_builtin(operator.setitem, _PlaneType, types.Integer, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    plane, _, given = signature.args
    value = context.cast(builder, arguments[2], given, plane.stored)
    _keep_apart(builder.store(value, _item_pointer(context, builder, signature, arguments)), builder, plane.name)
    return context.get_dummy_value()


@type_callable(len)
def _type_len(_: Any) -> Any:
    return lambda plane: types.intp if isinstance(plane, _PlaneType) else None


@lower_builtin(len, _PlaneType)
def _len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)
