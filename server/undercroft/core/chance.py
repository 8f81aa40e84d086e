"""Keyed chance: a draw is a hash of what is being decided, never the next value of a stream.

Names are hashed once, with BLAKE2, into keys. Since keys and states are already random, one
multiplication mixes them well enough, and a level takes some 1,500 draws.
Every constant here is part of every level: changing one changes all seeds.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b, shake_128
from math import inf, log
from operator import itemgetter
from typing import TypeVar

from undercroft.core.arithmetic import add_up
from undercroft.core.space.bitgrid import CellSet, OneCell, nth_bit

T = TypeVar("T")
Topic = str | int | tuple[int, int]
Entrant = tuple[int, float, T]
"""A candidate in a race: its `key_of`, its weight and itself."""

_MASK = (1 << 64) - 1
_MULTIPLIER = 0xD1342543DE82EF95
_SCALE = 2.0**-64
_PERCENT = 2.0**64 / 100
_MOST_KEYS = 1 << 17
_first = itemgetter(0)
_new = object.__new__


def _hashed(topic: Topic) -> int:
    """Hash a topic to an odd key. Equal topics, such as 1 and True, get one key, as the cache requires."""
    if isinstance(topic, str):
        text = f"s{topic}"
    elif isinstance(topic, tuple):
        text = f"n{tuple(map(int, topic))}"
    else:
        text = f"n{int(topic)}"
    return int.from_bytes(blake2b(text.encode("utf-8"), digest_size=8).digest(), "big") | 1


class _Keys(dict[Topic, int]):
    def __missing__(self, topic: Topic) -> int:
        if len(self) > _MOST_KEYS:
            self.clear()
        self[topic] = key = _hashed(topic)
        return key


_KEYS = _Keys()
key_of = _KEYS.__getitem__
"""The odd 64-bit key of a name, a number or a cell, the same in every process."""


class Chance:
    """One point in the tree of decisions. Immutable: asking twice gives the same answer.

    >>> rooms = Chance.of("42").about("room", 3)
    >>> rooms.unit() == Chance.of("42").about("room").about(3).unit()
    True
    """

    __slots__ = ("_state",)

    def __init__(self, state: int) -> None:
        """Start from an odd `state`. With odd keys too, no product is 0 and no two keys tie."""
        self._state = state

    @classmethod
    def of(cls, seed: str) -> "Chance":
        return cls(_hashed(seed))

    def about(self, *topics: Topic) -> "Chance":
        """The chance for a narrower question."""
        state = self._state
        for topic in topics:
            product = (state ^ _KEYS[topic]) * _MULTIPLIER
            state = (((product >> 64) ^ product) & _MASK) | 1
        # This is the commonest call in a level, and so it does without that of `__init__`.
        narrower = _new(Chance)
        narrower._state = state
        return narrower

    def unit(self) -> float:
        """A number from 0 up to, but never, 1."""
        return (self._state >> 11) * 2.0**-53

    def below(self, bound: int, topic: Topic) -> int:
        """A whole number from 0 to `bound - 1`."""
        return (((self._state * _KEYS[topic]) & _MASK) * bound) >> 64

    def between(self, span: tuple[int, int], topic: Topic) -> int:
        """A whole number within `span`, both ends included."""
        return span[0] + self.below(span[1] - span[0] + 1, topic)

    def comes_up(self, percent: float, topic: Topic) -> bool:
        return ((self._state * _KEYS[topic]) & _MASK) < percent * _PERCENT

    def one_of(self, cells: CellSet, topic: Topic) -> OneCell:
        """One random cell of a set. The set must not be empty, nor depend on anything but the level so far."""
        return nth_bit(cells, self.below(cells.bit_count(), topic))

    def noise(self, size: int) -> bytes:
        """`size` random bytes, for deciding a whole grid at once."""
        return shake_128(self._state.to_bytes(8, "big")).digest(size)

    def wait(self, key: int, weight: float) -> float:
        """One entrant's time in a race. The lowest time wins."""
        return -log(((self._state * key) & _MASK) * _SCALE) / weight

    def race(self, entrants: Iterable[Entrant[T]]) -> list[T]:
        """The candidates in a random order that favours weight. Each is timed alone, and weight 0 is left out."""
        state = self._state
        timed = [(-log(((state * key) & _MASK) * _SCALE) / weight, item) for key, weight, item in entrants if weight]
        timed.sort(key=_first)
        return [item for _, item in timed]

    def winner(self, entrants: Iterable[Entrant[T]]) -> T:
        """The first of `race`, without sorting the rest. Some weight must be positive."""
        state, best_time = self._state, inf
        best: tuple[T] | None = None
        for key, weight, item in entrants:
            if weight:
                time = -log(((state * key) & _MASK) * _SCALE) / weight
                if time < best_time or best is None:
                    best, best_time = (item,), time
        if best is None:
            raise ValueError("a race needs an entrant with a positive weight")
        return best[0]

    def shuffled(self, keyed: Iterable[tuple[int, T]]) -> list[T]:
        """The items in a random order. Each comes with its `key_of`, so adding one does not reorder the others."""
        state = self._state
        timed = [((state * key) & _MASK, item) for key, item in keyed]
        timed.sort(key=_first)
        return [item for _, item in timed]


def odds_text(entrants: Sequence[Entrant[T]], chosen: T) -> str:
    """Words for the trace on the weight that one entrant had in a race."""
    weight = next(weight for _, weight, item in entrants if item == chosen)
    return f"weight {weight:.4g} of {add_up(entrant[1] for entrant in entrants):.4g}"
