"""Reading the indices and slices of a result that is a sequence."""

import operator
from typing import Any

from ...model import InvalidTypeError
from ...model.errors import InvalidIndexError, brief


def sliced(items: Any, part: slice) -> Any:
    """Return `items[part]`, or raise if the slice is not one of integers."""
    try:
        return items[part]
    except (TypeError, ValueError) as error:
        raise InvalidTypeError(f"A result cannot be indexed by {brief(part)}: {error}.") from None


def item_number(position: Any, length: int) -> int:
    """Return an index into a result, counted from the end if it is negative."""
    try:
        number = operator.index(position)
    except TypeError:
        raise InvalidTypeError(f"A result is indexed by an integer or a slice, not {brief(position)}.") from None
    if not -length <= number < length:
        raise InvalidIndexError(f"There is no item {brief(number)} in a result of length {length}.")
    return number % length
