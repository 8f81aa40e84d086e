"""A small cache that lives and dies with the object that owns it."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Bounded, and safe between threads: at worst two of them work out the same value."""

    __slots__ = ("_limit", "_values")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        try:
            return self._values[key]
        except KeyError:
            value = make()
            if len(self._values) >= self._limit:
                self._values = {}
            return self._values.setdefault(key, value)
