"""How many of something a change makes: a range, which may slide from the first depth to the last."""

from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from undercroft.library.models.fields import MAX_COUNT, ends_of, slide

_WORDS = "must be a whole number from 1 up, a range as [lowest, highest], or { first = ..., last = ... } with those"


def _range(value: Any) -> tuple[int, int]:
    ends = ends_of(value)
    if len(ends) != 2 or not all(type(end) is int for end in ends) or not 0 <= ends[0] <= ends[1]:
        raise ValueError(_WORDS)
    if ends[1] > MAX_COUNT:
        raise ValueError(f"may be at most {MAX_COUNT}")
    return ends[0], ends[1]


def _amount(value: Any) -> tuple[int, ...]:
    if isinstance(value, dict) and value.keys() != {"first", "last"}:
        raise ValueError("needs just `first` and `last`, for the first depth and the last")
    amount = (*_range(value["first"]), *_range(value["last"])) if isinstance(value, dict) else _range(value)
    if not any(amount):
        raise ValueError(_WORDS)
    return amount


_NUMBER = {"type": "integer", "minimum": 0, "maximum": MAX_COUNT}
_RANGE = [_NUMBER, {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2}]
_SLIDING = {
    "type": "object",
    "properties": {"first": {"anyOf": _RANGE}, "last": {"anyOf": _RANGE}},
    "required": ["first", "last"],
    "additionalProperties": False,
}
Amount = Annotated[
    tuple[int, ...], BeforeValidator(_amount), WithJsonSchema({"anyOf": [*_RANGE, _SLIDING], "x-slides": True})
]
"""A range as `(low, high)`. One that slides has four numbers: the first depth's range, then the last's."""


def range_at(amount: tuple[int, ...], progress: float) -> tuple[int, int]:
    """The range that an amount has `progress` of the way from the first depth to the last.

    >>> range_at((2, 4), 0.5), range_at((2, 4, 6, 9), 0.5)
    ((2, 4), (4, 7))
    """
    low, high = (slide((amount[end], amount[end - 2]), progress) for end in (0, 1))
    return int(low + 0.5), int(high + 0.5)
