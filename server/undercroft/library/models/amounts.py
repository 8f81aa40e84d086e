"""How many of something a change makes: a range, which may slide with depth or be given by depth."""

from functools import partial
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, WithJsonSchema

from undercroft.library.models.fields import (
    MAX_COUNT,
    ByDepth,
    Progress,
    by_depth_schema,
    ends_of,
    list_schema,
    read_by_depth,
    slide,
    table_schema,
)

_WORDS = (
    "must be a whole number from 1 up, a range as [lowest, highest], "
    "or { first = ..., last = ... } or { by_depth = [...] } with those"
)
_Ranges: TypeAlias = tuple[int, ...] | ByDepth[tuple[int, int]]


def _range(value: Any, words: str = _WORDS) -> tuple[int, int]:
    ends = ends_of(value)
    if len(ends) != 2 or not all(type(end) is int for end in ends) or not 0 <= ends[0] <= ends[1]:
        raise ValueError(words)
    if ends[1] > MAX_COUNT:
        raise ValueError(f"may be at most {MAX_COUNT}")
    return ends[0], ends[1]


def _amount(value: Any) -> _Ranges:
    if isinstance(value, dict) and "by_depth" in value:
        return read_by_depth(value, partial(_range, words="must be a whole number, or a range as [lowest, highest]"))
    if isinstance(value, dict) and value.keys() != {"first", "last"}:
        raise ValueError("needs just `first` and `last`, for the first depth and the last, or just `by_depth`")
    amount = (*_range(value["first"]), *_range(value["last"])) if isinstance(value, dict) else _range(value)
    if not any(amount):
        raise ValueError(_WORDS)
    return amount


_NUMBER = {"type": "integer", "minimum": 0, "maximum": MAX_COUNT}
_RANGE = [_NUMBER, list_schema(_NUMBER, 2, 2)]
_SLIDING = table_schema({"first": {"anyOf": _RANGE}, "last": {"anyOf": _RANGE}})
Amount = Annotated[
    _Ranges,
    BeforeValidator(_amount),
    WithJsonSchema({"anyOf": [*_RANGE, _SLIDING, by_depth_schema({"anyOf": _RANGE})], "x-slides": True}),
]
"""A range as `(low, high)`, or one for each depth. One that slides is the first depth's range, then the last's."""


def most_of(amount: _Ranges) -> int:
    """The highest number that an amount gives at any depth."""
    return max(high for _, high in amount) if isinstance(amount, ByDepth) else max(amount)


def range_at(amount: _Ranges, progress: Progress) -> tuple[int, int]:
    """The range that an amount has at one depth.

    >>> range_at((2, 4), Progress(2, 3)), range_at((2, 4, 6, 9), Progress(2, 3))
    ((2, 4), (4, 7))
    """
    if isinstance(amount, ByDepth):
        return amount.at(progress.depth)
    low, high = (slide((amount[end], amount[end - 2]), progress) for end in (0, 1))
    return int(low + 0.5), int(high + 0.5)
