"""A tile's sprites: one, variants of it, or a set that goes by the tile's neighbours."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from undercroft.library.models.fields import list_schema, table_schema

MAX_VARIANTS = 64
NEIGHBOURS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""A cell's neighbours, clockwise from north. A mask has a bit for each, lowest first."""


def without_loose_corners(mask: int) -> int:
    """Clear each corner's bit in a mask of neighbours, unless both sides next to that corner are set.

    >>> bin(without_loose_corners(0b1111))
    '0b111'
    """
    sides = mask & 0b01010101
    after_a_side, before_a_side = sides << 1, (sides >> 1) | (sides << 7)
    return sides | (mask & after_a_side & before_a_side)


MASKS = {
    "edges": [mask for mask in range(256) if not mask & 0b10101010],
    "blob": [mask for mask in range(256) if mask == without_loose_corners(mask)],
}
"""For each kind of autotile, the neighbours that each of its sprites is joined to."""


class Sprites(NamedTuple):
    by: Literal["variants", "edges", "blob"]
    numbers: tuple[int, ...]

    def written(self) -> int | list[int] | dict[str, list[int]]:
        if self.by != "variants":
            return {self.by: list(self.numbers)}
        return list(self.numbers) if len(self.numbers) > 1 else self.numbers[0]


def _numbers(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list) or not all(type(number) is int and number >= 0 for number in value):
        raise ValueError("must be a sprite's number from 0 up, a list of them, { edges = [...] } or { blob = [...] }")
    return tuple(value)


def _read(value: Any) -> Sprites:
    if not isinstance(value, dict):
        numbers = _numbers(value if isinstance(value, list) else [value])
        if not 1 <= len(numbers) <= MAX_VARIANTS:
            raise ValueError(f"must have 1 to {MAX_VARIANTS} variants")
        return Sprites("variants", numbers)
    if list(value) not in (["edges"], ["blob"]):
        raise ValueError("takes either `edges` or `blob`")
    ((by, given),) = value.items()
    if len(numbers := _numbers(given)) != len(MASKS[by]):
        raise ValueError(f"needs {len(MASKS[by])} numbers in `{by}`, and has {len(numbers)}")
    return Sprites(by, numbers)


_NUMBER = {"type": "integer", "minimum": 0}
_AUTOTILES = [table_schema({by: list_schema(_NUMBER, len(masks), len(masks))}) for by, masks in MASKS.items()]
_FORMS = [_NUMBER, list_schema(_NUMBER, 1, MAX_VARIANTS), *_AUTOTILES]
TileSprites = Annotated[
    Sprites,
    PlainValidator(_read),
    PlainSerializer(Sprites.written),
    WithJsonSchema({"anyOf": _FORMS, "x-sprite": "set"}),
]
