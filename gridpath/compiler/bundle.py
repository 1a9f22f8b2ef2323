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
With `GRIDPATH_STRICT=1`, as in the tests, setting an unknown field or giving one the wrong bundle is an error.
"""

import ctypes
import struct
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args, get_origin

import numpy as np
from numba import from_dtype, types
from numba.extending import lower_builtin, type_callable, typeof_impl

from .bundle_types import FIELDS, BundleType, PlaneType
from .keys import digest
from .settings import INTERPRETED, STRICT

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
_write_reference = struct.Struct("Pn").pack_into
_first_byte = ctypes.c_char.from_buffer
_address = ctypes.addressof


class Bundle(ctypes.Structure):
    """The base of every bundle. Keyword arguments set fields."""

    _layout_key: ClassVar[str] = "Bundle"  # its name, and a digest of its fields and theirs

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed. It shares this one's other planes and bundles."""
        twin = type(self).from_buffer_copy(self)
        twin.__dict__ = self.__dict__.copy()
        if changes:
            for name, value in changes.items():
                setattr(twin, name, value)
        return twin

    if STRICT:

        def __setattr__(self, name: str, value: Any) -> None:
            cls = type(self)
            if name in cls.__annotations__:
                check_kind(value, cls.__annotations__[name], f"{cls.__name__}.{name}")
            elif name != "__dict__" and not isinstance(getattr(cls, name, None), property):
                raise AttributeError(f"{cls.__name__} has no field {name!r}")
            super().__setattr__(name, value)


typeof_impl.register(Bundle)(lambda value, _: numba_type(type(value)))


def check_kind(value: Any, annotation: Any, taker: str) -> None:
    """Raise `TypeError` for another kind of bundle than the annotation's, or for an array of other items."""
    if isinstance(value, np.ndarray) and (item := _item_of(annotation)) and value.dtype != item:
        raise TypeError(f"{taker} takes an array of {np.dtype(item)}, not {value.dtype}")
    if isinstance(annotation, type) and issubclass(annotation, Bundle) and not isinstance(value, annotation):
        raise TypeError(f"{taker} takes a {annotation.__name__}, not a {type(value).__name__}")


def as_interpreted(value: Any, annotation: Any) -> Any:
    """Return a kernel's argument as it has to be when the JIT is off."""
    return np.frombuffer(value, item).view(_Widening) if (item := _item_of(annotation)) else value


def _item_of(annotation: Any) -> Any:
    """Return the dtype of a plane, or None for anything else."""
    item = get_args(annotation)[1] if get_origin(annotation) is Annotated else None
    return None if get_origin(item) else item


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
    fields = {}
    for name, annotation in annotations.items():
        fields[name] = getattr(cls, name if annotation in _SCALARS else f"_{name}").offset, numba_type(annotation)
        if annotation not in _SCALARS:
            setattr(cls, name, _reference(name, fields[name][0], annotation))
    cls._layout_key = f"{cls.__name__}_{digest(cls.__module__, fields)}"
    FIELDS[cls._layout_key] = fields
    return cls


def reader(cls: type[B]) -> Callable[[Bundle], B]:
    """Return a function for kernels that reads a field annotated as plain `Bundle` as the one that it holds."""

    def read(anything: Any) -> Any:
        return anything

    read._layout_key = cls._layout_key  # type: ignore[attr-defined]
    type_callable(read)(lambda _: lambda anything: numba_type(cls))
    lower_builtin(read, BundleType)(lambda context, builder, signature, arguments: arguments[0])
    return read


def numba_type(annotation: Any) -> Any:
    """Return the Numba type of a field's or a kernel parameter's annotation."""
    if annotation in _SCALARS:
        return _SCALARS[annotation][1]
    if get_origin(annotation) is not Annotated:
        return BundleType(annotation._layout_key)
    item = get_args(annotation)[1]
    return PlaneType(numba_type(item) if get_origin(item) else from_dtype(np.dtype(item)))


class _Reference:
    """Sets a field that is an address: that in the struct, and beside it the object, which it keeps alive.

    It has no `__get__`, so reading finds that object at the speed of any attribute.
    """

    def __init__(self, name: str, offset: int) -> None:
        self._name, self._offset = name, offset

    def __len__(self) -> int:
        return 0  # reading a field that was never set finds this object, which stands in for an empty plane

    def __set__(self, owner: Bundle, inner: Any) -> None:
        _write_reference(owner, self._offset, _address(inner), 1)
        owner.__dict__[self._name] = inner


class _PlaneReference(_Reference):
    def __init__(self, name: str, offset: int, dtype: Any) -> None:
        super().__init__(name, offset)
        self._dtype = np.dtype(dtype)

    def __set__(self, owner: Bundle, array: Any) -> None:
        length = len(array)
        if array.dtype is self._dtype and array.ndim == 1 and length:  # the usual case, without a call
            _write_reference(owner, self._offset, _address(_first_byte(array)), length)
        else:
            _write_reference(owner, self._offset, self._address_of(array), length)
        owner.__dict__[self._name] = array.view(_Widening) if INTERPRETED else array

    def _address_of(self, array: Any) -> int:
        if array.dtype != self._dtype or array.ndim != 1:
            raise TypeError(f"{self._name} takes a flat array of {self._dtype}, not {array.dtype} {array.shape}")
        # from_buffer refuses strided and read-only arrays, and takes a third of the time of `array.ctypes`.
        return _address(_first_byte(array)) if len(array) else 0


class _ListReference(_PlaneReference):
    def __set__(self, owner: Bundle, arrays: Any) -> None:
        words = [word for array in arrays for word in (self._address_of(array), len(array))]
        table = owner.__dict__[f"_{self._name}_table"] = np.array(words, np.intp)
        _write_reference(owner, self._offset, table.ctypes.data, len(arrays))
        owner.__dict__[self._name] = [array.view(_Widening) for array in arrays] if INTERPRETED else arrays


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
