"""Checks for numbers, names and mappings as they come in. Each returns the value in its one stored form."""

import enum
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from .errors import InvalidTypeError, InvalidValueError, LimitError, brief, unknown_name
from .limits import MAX_DC, MAX_FACTOR, MAX_NUMBER, MIN_FACTOR

T = TypeVar("T")
Factor = float | str
Team = str | int | None

NAMED_FACTORS = {"double": 2.0, "normal": 1.0, "half": 0.5, "quarter": 0.25, "none": 0.0}
_MOST_ITEMS = 2**25  # in a Python collection; arrays may be as large as the map


class FrozenMapping(Mapping[str, T]):
    """A mapping that cannot change, so that what holds it can be hashed."""

    def __init__(self, items: Mapping[str, T]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: str) -> T:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


def _is_a(value: Any, kinds: Any) -> bool:
    """Like `isinstance`, but numpy's spans of time are not the integers that they claim to be."""
    return isinstance(value, kinds) and not isinstance(value, np.timedelta64)


def real(value: Any, what: str) -> float:
    """Return any number but NaN as a float."""
    if type(value) not in (int, float) and not _is_a(value, numbers.Real | np.bool_):
        raise InvalidTypeError(f"{what} must be a number, not {brief(value)}.")
    try:
        number = float(value)
    except OverflowError:
        raise LimitError(f"{what} is {brief(value)}, past the limit of {MAX_NUMBER:g}.") from None
    if math.isnan(number):
        raise InvalidValueError(f"{what} is NaN; it must be a number.")
    return number


def allowance(value: Any, what: str) -> float:
    """Return a number that is 0 or more and may be `inf`, such as a budget."""
    number = real(value, what)
    if number < 0:
        raise InvalidValueError(f"{what} is {brief(value)}; it must be 0 or more.")
    return number


def amount(value: Any, what: str) -> float:
    """Return a finite number that is 0 or more."""
    number = allowance(value, what)
    if number == math.inf:
        raise InvalidValueError(f"{what} is inf; it must be finite.")
    if number > MAX_NUMBER:
        raise LimitError(f"{what} is {number:g}, past the limit of {MAX_NUMBER:g}.")
    return number


def multiplier(value: Any, what: str) -> float:
    """Return an amount that prices are multiplied or divided by."""
    number = amount(value, what)
    if number and not MIN_FACTOR <= number <= MAX_FACTOR:
        raise LimitError(f"{what} is {number:g}, outside the limits of {MIN_FACTOR:g} to {MAX_FACTOR:g}.")
    return number


def positive(value: Any, what: str) -> float:
    """Return a multiplier that is more than 0."""
    number = multiplier(value, what)
    if not number:
        raise InvalidValueError(f"{what} must be more than 0.")
    return number


def factor(value: Any, what: str) -> float:
    """Return a speed factor, given as a number or by name."""
    if not isinstance(value, str):
        return multiplier(value, what)
    if value not in NAMED_FACTORS:
        raise unknown_name("factor", value, NAMED_FACTORS, f"{what} is a number or one of: {', '.join(NAMED_FACTORS)}.")
    return NAMED_FACTORS[value]


def whole(value: Any, what: str, least: int = 0, limit: float = math.inf) -> int:
    """Return a whole number from `least` to `limit`."""
    number = real(value, what)
    if not number.is_integer() or number < least:
        raise InvalidValueError(f"{what} is {brief(value)}; it must be a whole number, {least} or more.")
    if number > limit:
        raise LimitError(f"{what} is {brief(value)}, past the limit of {limit}.")
    return int(number)


def difficulty(value: Any, what: str) -> int:
    """Return a difficulty class."""
    return whole(value, what, 0, MAX_DC)


def flag(value: Any, what: str) -> bool:
    """Return a truth value, refusing the likes of "no" and NaN, which Python would call true."""
    if value is True or value is False:
        return value
    if _is_a(value, int | np.integer | np.bool_) and value in (0, 1):
        return bool(value)
    raise InvalidTypeError(f"{what} must be True or False, not {brief(value)}.")


def name(value: Any, what: str) -> str:
    """Return a name: a string that is not empty."""
    if not isinstance(value, str) or not value:
        raise InvalidTypeError(f"{what} must be a non-empty string, not {brief(value)}.")
    return str.__str__(value)


def team(value: Any) -> Team:
    """Return a team: a name, a whole number or None. A member of an enum that is neither goes by its own name."""
    if isinstance(value, enum.Enum):
        value = value.value if isinstance(value, int | str) else f"{type(value).__name__}.{value.name}"
    if _is_a(value, int | np.integer):
        return int(value)
    return None if value is None else name(value, "team")


def names(values: Any, what: str) -> frozenset[str]:
    """Return a set of names. One string is one name, not its letters."""
    if isinstance(values, str):
        values = [values]
    if isinstance(values, dict) and values:  # such as modes={"fly": 60}, whose number would be ignored
        raise InvalidTypeError(f"{what} must be a set or list of names, not the dict {brief(values)}.")
    return frozenset(name(value, f"Each of {what}") for value in collection(values, what))


def collection(values: Any, what: str) -> list[Any]:
    """Return the items of an iterable, refusing one that is too long to be meant."""
    limit = _MOST_ITEMS
    try:
        if hasattr(values, "__len__"):
            items = list(values) if len(values) <= limit else None
        else:
            items = [item for _, item in zip(range(limit + 1), values, strict=False)]
    except OverflowError:
        items = None
    except TypeError:
        raise InvalidTypeError(f"{what} must be a collection, not {brief(values)}.") from None
    if items is None or len(items) > limit:
        raise LimitError(f"{what} has more items than the limit of {limit:,}.")
    return items


def mapping(values: Any, what: str) -> Mapping[Any, Any]:
    """Return a mapping; None is an empty one."""
    return {} if values is None else instance(values, Mapping, what)  # type: ignore[type-abstract]


def named(values: Any, what: str, check: Callable[[Any, str], T]) -> FrozenMapping[T]:
    """Return a mapping from names to values that pass `check`."""
    items: Iterable[tuple[Any, Any]] = mapping(values, what).items()
    return FrozenMapping({name(key, f"A key of {what}"): check(value, f"{what}[{key!r}]") for key, value in items})


def instance(value: Any, kind: type[T], what: str) -> T:
    """Return a value of the given class."""
    if not isinstance(value, kind):
        raise InvalidTypeError(f"{what} must be a {kind.__name__}, not {brief(value)}.")
    return value


def optional(value: Any, what: str, check: Callable[[Any, str], T]) -> T | None:
    """Return None, or a value that passes `check`."""
    return None if value is None else check(value, what)
