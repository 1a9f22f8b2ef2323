"""Functions as they are written, and the variants that switches make of them."""

import functools
from collections.abc import Callable, Collection
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .keys import describe_code, describe_value, digest

F = TypeVar("F", bound=Callable[..., Any])
SWITCHES: list["Switch"] = []


class Switch:
    """A truth value that is fixed when a variant is compiled."""

    def __init__(self, name: str) -> None:
        self.name = name
        SWITCHES.append(self)


class Source:
    """A function as written."""

    def __init__(self, function: Any, always_inline: bool = False) -> None:
        self.function = function
        self.always_inline = always_inline
        self._variants: dict[frozenset[Switch], Variant] = {}  # by the switches that matter, and as they were asked for

    def heeds(self, on: frozenset[Switch]) -> frozenset[Switch]:
        """Return those of some switches that it, or anything it calls, reads. Variants that agree on these are one."""
        return self.fixed(on).on

    def fixed(self, on: frozenset[Switch]) -> "Variant":
        """Return the variant that has just these switches on. Nothing is compiled."""
        if on not in self._variants:
            variant = Variant(self, on)
            self._variants[on] = self._variants.setdefault(variant.on, variant)
        return self._variants[on]


class Hook:
    """A helper that a module further up replaces, in the variants that have its switch on. See `jit.hook`."""

    def __init__(self, default: Source) -> None:
        self._default = default
        self._replacements: dict[Switch, Source] = {}

    def when(self, switch: Switch) -> Callable[[F], F]:
        def register(function: F) -> F:
            self._replacements[switch] = Source(function, always_inline=True)
            return cast(F, self._replacements[switch])

        return register

    def heeds(self, on: frozenset[Switch]) -> frozenset[Switch]:
        return self.fixed(on).on | on.intersection(self._replacements)

    def fixed(self, on: frozenset[Switch]) -> "Variant":
        return self._chosen(on).fixed(on)

    def _chosen(self, on: Collection[Switch]) -> Source:
        return next((source for switch, source in self._replacements.items() if switch in on), self._default)

    if TYPE_CHECKING:

        def __call__(self, *arguments: Any) -> Any: ...


class Variant:
    """A function whose switches are truth values, and whose helpers are variants too."""

    def __init__(self, source: Source, on: frozenset[Switch]) -> None:
        self.source = source
        self.on: frozenset[Switch] = frozenset()  # of those that are on, the ones that it heeds
        self._helpers: dict[str, Variant] = {}
        self._constants: dict[str, Any] = {}
        scope = source.function.__globals__
        for name in filter(scope.__contains__, source.function.__code__.co_names):
            value = scope[name]
            if isinstance(value, Source | Hook):
                self._helpers[name] = value.fixed(on)
                self.on |= value.heeds(on)
            elif isinstance(value, Switch):
                self._constants[name] = value in on
                self.on |= on & {value}
            else:
                self._constants[name] = value

    @functools.cached_property
    def key(self) -> str:
        """A digest of its bytecode and of all that it uses."""
        function = self.source.function
        return digest(
            function.__module__,
            function.__name__,
            self.source.always_inline,
            describe_code(function.__code__, function.__doc__),
            describe_value(tuple(function.__annotations__.values())),
            [(name, helper.key) for name, helper in self._helpers.items()],
            [(name, describe_value(value, function.__code__.co_names)) for name, value in self._constants.items()],
        )

    def parts(self) -> set["Variant"]:
        """Return itself and every helper that it reaches."""
        found, waiting = {self}, [self]
        while waiting:
            new = set(waiting.pop()._helpers.values()) - found
            found |= new
            waiting += new
        return found

    def as_function(self, stand_in: Callable[["Variant"], Any]) -> Any:
        """Return it as a plain function, which calls `stand_in(helper)` in place of each helper."""
        written = self.source.function
        helpers = {name: stand_in(helper) for name, helper in self._helpers.items()}
        function = FunctionType(written.__code__, {"__name__": written.__module__} | self._constants | helpers)
        # Machine code from several processes meets in one, where symbols that share a name must mean the same.
        function.__qualname__ = f"{function.__name__}_{self.key}"
        return function
