"""Small caches that live and die with the object that owns them."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, Generic, TypeVar, TypeVarTuple

Value = TypeVar("Value")
Owner = TypeVar("Owner", bound="Keeper")
Arguments = TypeVarTuple("Arguments")

_STORING = Lock()


class Memo(Generic[Value]):
    """A cache that forgets its oldest value when it is full. At worst, two threads work out the same value."""

    __slots__ = ("_limit", "_on_forget", "values")

    def __init__(self, limit: int, on_forget: Callable[[Value], None] | None = None) -> None:
        self._limit, self._on_forget = limit, on_forget
        self.values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        try:
            return self.values[key]
        except KeyError:
            pass
        return self.store(key, make())

    def store(self, key: Hashable, value: Value) -> Value:
        """Store a value and return it. If another thread stored one first, return that one instead."""
        with _STORING:
            if key not in self.values and len(self.values) >= self._limit:
                oldest = self.values.pop(next(iter(self.values)))
                if self._on_forget:
                    self._on_forget(oldest)
            return self.values.setdefault(key, value)


class Keeper:
    """An object that never changes, and so can keep the results of `kept` functions of it."""

    def __init__(self) -> None:
        self.memos: dict[object, Memo[Any]] = {}

    def forget(self) -> None:
        """Drop all cached results. They refer back to this object, which can then be freed without the collector."""
        memos, self.memos = self.memos, {}
        for memo in list(memos.values()):
            for value in list(memo.values.values()):
                if isinstance(value, Keeper):
                    value.forget()


def kept(
    limit: int = 1, key: Callable[..., Hashable] | None = None
) -> Callable[[Callable[[Owner, *Arguments], Value]], Callable[[Owner, *Arguments], Value]]:
    """Cache up to `limit` results of a function, storing them on its first argument.

    Results are looked up by the other arguments, or by what `key` makes of those.

    >>> @kept(2)
    ... def row(_: Keeper, width: int) -> list[int]:
    ...     return [0] * width
    >>> owner = Keeper()
    >>> row(owner, 3) is row(owner, 3), row(owner, 3) is row(Keeper(), 3)
    (True, False)
    """

    def decorate(work: Callable[[Owner, *Arguments], Value]) -> Callable[[Owner, *Arguments], Value]:
        @wraps(work)
        def remembering(owner: Owner, /, *arguments: *Arguments) -> Value:
            name = key(*arguments) if key else arguments
            try:
                known: Value = owner.memos[work].values[name]
                return known
            except KeyError:
                pass
            memo: Memo[Value] = owner.memos.setdefault(work, Memo(limit))
            return memo.store(name, work(owner, *arguments))

        return remembering

    return decorate
