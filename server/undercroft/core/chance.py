"""Keyed chance: a draw is a hash of what is being decided, never the next value of a stream.

Every constant here is part of every level. Changing one changes all seeds.
"""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from math import inf, log
from typing import TypeVar

T = TypeVar("T")
Entrant = tuple[int, float, T]
"""A candidate in a race: its `key_of`, its weight and itself."""

_MASK = (1 << 64) - 1
_UNIT = 2.0**-52


@lru_cache(maxsize=1 << 16)
def key_of(name: str) -> int:
    """The 64-bit key of a name, the same in every process."""
    return int.from_bytes(blake2b(name.encode("utf-8"), digest_size=8).digest(), "big")


def _mix(value: int) -> int:
    """The SplitMix64 finaliser."""
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & _MASK
    return value ^ value >> 31


class Chance:
    """One point in the tree of decisions. Immutable: asking twice gives the same answer.

    >>> rooms = Chance.of("42").about("room", 3)
    >>> rooms.unit() == Chance.of("42").about("room").about(3).unit()
    True
    """

    __slots__ = ("_state",)

    def __init__(self, state: int) -> None:
        self._state = state

    @classmethod
    def of(cls, seed: str) -> "Chance":
        # Past the cache: a survey's seeds would only push the prefabs' keys out of it.
        return cls(key_of.__wrapped__(seed))

    def about(self, *topics: str | int) -> "Chance":
        """The chance for a narrower question."""
        state = self._state
        for topic in topics:
            key = key_of(topic) if isinstance(topic, str) else topic * 0x9E3779B97F4A7C15
            state = _mix((state + 0xD1B54A32D192ED03 ^ key) & _MASK)
        return Chance(state)

    def unit(self) -> float:
        """A number strictly between 0 and 1."""
        return ((self._state >> 12) + 0.5) * _UNIT

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound - 1`."""
        return self._state * bound >> 64

    def race(self, entrants: Iterable[Entrant[T]]) -> list[T]:
        """Candidates in weighted order. Each one's time depends on no other; weight 0 does not run."""
        state = self._state
        timed = [
            (-log(((_mix(state ^ key) >> 12) + 0.5) * _UNIT) / weight, key, item)
            for key, weight, item in entrants
            if weight > 0
        ]
        timed.sort(key=lambda entry: entry[:2])
        return [entry[2] for entry in timed]

    def winner(self, entrants: Iterable[Entrant[T]]) -> T:
        """The first of `race`, without sorting the rest. Some weight must be positive."""
        state = self._state
        best: tuple[T] | None = None
        best_time = inf
        for key, weight, item in entrants:
            if weight > 0:
                time = -log(((_mix(state ^ key) >> 12) + 0.5) * _UNIT) / weight
                if time < best_time or best is None:
                    best, best_time = (item,), time
        if best is None:
            raise ValueError("a race needs an entrant with a positive weight")
        return best[0]

    def shuffled(self, keyed: Iterable[tuple[int, T]]) -> list[T]:
        """A race between equals, each given with its key."""
        state = self._state
        return [item for _, item in sorted(keyed, key=lambda entry: _mix(state ^ entry[0]))]
