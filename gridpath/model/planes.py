"""Checks for the arrays that make up a map, and for the `where` and values of an edit."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import checking
from .cells import Indices, Shape, cell_of, index_of, indices_of
from .errors import InvalidTypeError, InvalidValueError, LimitError, brief
from .limits import MAX_CELLS, MAX_DC, MAX_NUMBER

DTYPES = {"layer": np.float64, "tag": np.bool_, "check": np.uint8, "danger": np.float64}
_RULES = {
    "layer": f"a cost is 0 or more, up to the limit of {MAX_NUMBER:g}; 0 and inf close the cell",
    "tag": "a tag is on or off",
    "check": f"a check is a whole number from 0 to {MAX_DC}",
    "danger": f"danger is 0 or more, up to the limit of {MAX_NUMBER:g}",
}

_FLOAT, _BITS, _greatest = np.dtype(np.float64), np.dtype(np.uint64), np.maximum.reduce
_MOST_BITS = np.float64(MAX_NUMBER).view(_BITS)

Selection = int | slice | Indices


def numbers(values: Any, what: str) -> NDArray[Any]:
    """Return `values` as an array of real numbers, without copying one that already is."""
    if type(values) is not np.ndarray:
        if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
            raise InvalidValueError(f"{what} has masked cells. Say what they hold with .filled(value).")
        check_nested_size(values, what)
        try:
            values = np.asarray(values)
        except (ValueError, TypeError):
            raise InvalidValueError(f"{what} must be a rectangular array, not {brief(values)}.") from None
    if values.dtype.kind not in "biuf":
        raise InvalidTypeError(f"{what} must hold numbers, not {brief(values.flat[:3].tolist())} ({values.dtype}).")
    if values.size > 3 * MAX_CELLS:
        raise LimitError(f"{what} has the shape {values.shape}, past the limit of {MAX_CELLS:,} cells.")
    if values.itemsize > 8:  # a long double past the range of a float would become inf, which is often allowed
        widest = np.finfo(np.float64).max
        values = np.where(np.isinf(values), values, np.clip(values, -widest, widest)).astype(np.float64)
    return values  # type: ignore[no-any-return,unused-ignore]


def check_nested_size(values: Any, what: str) -> None:
    """Refuse nested lists that would make too large an array, such as `[[1] * 10**6] * 10**6`, before numpy tries."""
    size = 1
    for _ in range(5):
        if isinstance(values, np.ndarray):
            size *= values.size
        elif isinstance(values, list | tuple | range) and values:
            size *= len(values[: 3 * MAX_CELLS + 1] if isinstance(values, range) else values)
            values = values[0]
            continue
        break
    if size > 3 * MAX_CELLS:
        raise LimitError(f"{what} holds more numbers than fit the limit of {MAX_CELLS:,} cells.")


def mask(values: Any, shape: Shape, what: str) -> NDArray[np.bool_]:
    """Return a map-shaped mask, flat. It may be the caller's own array."""
    array = _of_shape(numbers(values, what), shape, what)
    _check("tag", array, what, lambda position: cell_of(position, shape))
    return np.ascontiguousarray(array, np.bool_).reshape(-1)


def plane(kind: str, values: Any, shape: Shape, what: str) -> NDArray[Any]:
    """Return a checked, flat copy of a map-shaped array, in the dtype of its `kind`."""
    array = _of_shape(numbers(values, what), shape, what)
    _check(kind, array, what, lambda position: cell_of(position, shape))
    return array.astype(DTYPES[kind], order="C").reshape(-1)


def select(where: Any, shape: Shape) -> tuple[Selection, Shape]:
    """Return the flat indices that `where` names, and the shape that numpy would give them."""
    if where is ...:
        return slice(None), shape
    if isinstance(where, slice) or (
        isinstance(where, tuple) and any(isinstance(part, slice) or part is ... for part in where)
    ):
        return _select_box(where if isinstance(where, tuple) else (where,), shape)
    if isinstance(where, tuple):
        return index_of(where, shape), ()
    array = numbers(where, "where")
    if array.dtype == np.bool_:
        indices = np.flatnonzero(mask(array, shape, "The mask"))
    elif array.ndim == 1 and array.size:
        return index_of(array, shape), ()
    elif array.size == 0 or (array.shape[1:] == (len(shape),) and (array.shape != shape or _lists_cells(where))):
        indices = indices_of(array, shape)
    else:
        raise InvalidTypeError(f"where must be a cell, cells, slices, a boolean mask or ..., not {brief(where)}.")
    return indices, indices.shape


def _lists_cells(where: Any) -> bool:
    """On a map two columns wide, only tuples tell a list of cells from a mask of ones and zeros."""
    return isinstance(where, list) and all(isinstance(cell, tuple) for cell in where)


def _last_of_each(indices: Selection, values: Any) -> tuple[Selection, Any]:
    """Where a cell is named more than once, keep only its last value."""
    if not isinstance(indices, np.ndarray) or (indices[1:] > indices[:-1]).all():
        return indices, values
    distinct, last = np.unique(indices[::-1], return_index=True)
    return distinct, values[::-1][last]


def read_edit(kind: str, where: Any, values: Any, shape: Shape, what: str) -> tuple[Selection, Any]:
    """Return the cells named, and one checked value or a flat array of one for each. A whole map of values will do."""
    indices, selected_shape = select(where, shape)
    array = numbers(values, what)
    if array.ndim:
        if array.shape == shape and array.shape != selected_shape:
            array = np.asarray(array.flat[indices])
        elif array.shape != selected_shape:
            try:
                array = np.broadcast_to(array, selected_shape)
            except ValueError:
                message = f"{what} has the shape {array.shape}, but the cells named have the shape {selected_shape}."
                raise InvalidValueError(message) from None

    def locate(position: int) -> Any:
        if isinstance(indices, slice):
            return cell_of(position, shape)
        return cell_of(np.ravel(indices)[position], shape) if np.size(indices) else "no cell"

    _check(kind, array, what, locate)
    array = array.astype(DTYPES[kind], copy=False)
    return _last_of_each(indices, array.reshape(-1)) if array.ndim else (indices, array[()])


def _select_box(parts: tuple[Any, ...], shape: Shape) -> tuple[Indices, Shape]:
    given = [part for part in parts if part is not ...]
    if len(given) > len(shape) or len(parts) - len(given) > 1:
        raise InvalidValueError(f"where, {brief(parts)}, has too many parts for a map of shape {shape}.")
    gap = next((axis for axis, part in enumerate(parts) if part is ...), len(parts))
    given[gap:gap] = [slice(None)] * (len(shape) - len(given))
    indices: Any = np.zeros((), np.int64)
    for part, extent in zip(given, shape, strict=True):
        if isinstance(part, slice):
            try:
                span = range(extent)[part]
            except (TypeError, ValueError):
                raise InvalidValueError(f"where has the slice {brief(part)}; its parts must be integers.") from None
            indices = np.add.outer(indices * extent, np.fromiter(span, np.int64))
        else:
            coordinate = checking.whole(part, "A coordinate of where")
            if coordinate >= extent:
                raise InvalidValueError(f"where, {brief(parts)}, is off the map, whose shape is {shape}.")
            indices = indices * extent + coordinate
    return np.reshape(indices, -1), np.shape(indices)


def _of_shape(array: NDArray[Any], shape: Shape, what: str) -> NDArray[Any]:
    if array.shape != shape:
        raise InvalidValueError(f"{what} has the shape {array.shape}, but the map has the shape {shape}.")
    return array


def _check(kind: str, array: NDArray[Any], what: str, locate: Callable[[int], Any]) -> None:
    """Raise for the first bad value. Sound arrays, the usual case, take one or two reductions and no copy."""
    if array.dtype.kind == "b" or not array.size:
        return
    ceiling = {"check": MAX_DC, "tag": math.inf}.get(kind, MAX_NUMBER)
    if array.dtype == _FLOAT and kind != "check" and array.ndim:
        # Read as whole numbers, a float that is negative or NaN is greater than every sound one.
        is_plainly_sound = _greatest(array.view(_BITS), None) <= _MOST_BITS
    else:
        least, most = (array.min(), array.max()) if array.ndim else (array[()],) * 2
        is_plainly_sound = least >= 0 and float(most) <= ceiling and (kind != "check" or array.dtype.kind != "f")
    if is_plainly_sound:
        return
    wide = array.astype(np.promote_types(array.dtype, np.float64), copy=False)
    sound = (wide >= 0) & (wide <= ceiling)
    if kind == "layer":
        sound |= wide == math.inf
    if kind == "check":
        sound &= wide == np.floor(wide)
    if not sound.all():
        position = int(np.argmin(sound))
        value = array.flat[position].item()
        error = LimitError if ceiling < value < math.inf else InvalidValueError
        raise error(f"{what} is {value} at {locate(position)}: {_RULES[kind]}.")
