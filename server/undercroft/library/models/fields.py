"""The kinds of value that library files hold, each with a plain message for a wrong one."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    WithJsonSchema,
)
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from undercroft.core.problems import quoted
from undercroft.core.space.geometry import SIDES

FORMAT = 1
MAX_SIDE = 256
MAX_DEPTHS = 1000
MAX_WEIGHT = 10**9
OPEN_END = MAX_DEPTHS
"""The upper end that stands for "no end" in a range, since no depth or width is greater."""
MAX_PROPS_NESTING = 8
MAX_COUNT = 500

Key = TypeVar("Key")
Item = TypeVar("Item")


def _note_keys_for_forms(schema: dict[str, Any], model: type["Model"]) -> None:
    if model.LEADING:
        schema["x-leading"] = list(model.LEADING)
    if model.EXCLUSIVE:
        schema["x-exclusive"] = [list(keys) for keys in model.EXCLUSIVE]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, defer_build=True, json_schema_extra=_note_keys_for_forms
    )
    LEADING: ClassVar[Sequence[str]] = ()
    """The common keys, which a form shows first. It folds the others until they have a value."""
    EXCLUSIVE: ClassVar[Sequence[Sequence[str]]] = ()
    """Sets of keys of which it takes at most one. Filling one in a form clears the others."""


class Help:
    """Annotates a key with the place in the manual that explains it, if that is not the place of its whole file."""

    def __init__(self, topic: str) -> None:
        self._topic = topic

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(schema) | {"x-help": self._topic}


class OneOf:
    """Annotates a name that must be among some that are known only once the plug-ins are loaded."""

    def __init__(self, names: Callable[[], Collection[str]], advice: Callable[[str], str]) -> None:
        self._names, self._advice = names, advice

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._checked, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "string", "enum": list(self._names())}

    def _checked(self, name: str) -> str:
        if name not in self._names():
            context = {"known": ", ".join(self._names()), "advice": self._advice(name)}
            raise PydanticCustomError("not_installed", "must be one of {known}", context)
        return name


class Progress(NamedTuple):
    """How far along a level is: its difficulty, and the difficulty at which figures end their slide."""

    depth: int
    last: int

    @property
    def share(self) -> float:
        """The share of the way from the first depth to the last, from 0 to 1. A branch may go past the last."""
        return (min(self.depth, self.last) - 1) / max(self.last - 1, 1)


@dataclass(frozen=True)
class ByDepth(Generic[Item]):
    """A value for each depth from the first. The last one holds from there on."""

    by_depth: tuple[Item, ...]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.by_depth)

    def at(self, depth: int) -> Item:
        return self.by_depth[min(depth, len(self.by_depth)) - 1]


Sliding: TypeAlias = tuple[float, float] | ByDepth[float]
"""A figure as `[first, last]`, or by depth. Iterating over it gives the numbers that the file states."""


def slide(figure: Sliding, progress: Progress) -> float:
    """The value that a figure has at one depth.

    >>> slide((10, 30), Progress(2, 5)), slide(ByDepth((0, 12, 15)), Progress(4, 5))
    (15.0, 15)
    """
    if isinstance(figure, ByDepth):
        return figure.at(progress.depth)
    first, last = figure
    return first if first == last else first + (last - first) * progress.share


def read_by_depth(value: dict[str, Any], read: Callable[[Any], Item]) -> ByDepth[Item]:
    """Read a `{ by_depth = [...] }` table. `read` checks and converts each of its values."""
    values = value.get("by_depth")
    if len(value) != 1 or not isinstance(values, list) or not 1 <= len(values) <= MAX_DEPTHS:
        raise ValueError(f"needs just `by_depth`, with a list of 1 to {MAX_DEPTHS:,} values, one for each depth")
    items = []
    for depth, each in enumerate(values, 1):
        try:
            items.append(read(each))
        except ValueError as error:
            raise ValueError(f"has {quoted(each)} for depth {depth}, which {error}") from None
    return ByDepth(tuple(items))


def list_schema(item: dict[str, Any], least: int, most: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def table_schema(keys: dict[str, Any]) -> dict[str, Any]:
    """The JSON Schema of a table that has all of these keys, and no other."""
    return {"type": "object", "properties": keys, "required": list(keys), "additionalProperties": False}


def by_depth_schema(item: dict[str, Any]) -> dict[str, Any]:
    return table_schema({"by_depth": list_schema(item, 1, MAX_DEPTHS)})


def within(span: tuple[int, int] | None, value: int) -> bool:
    return span is None or span[0] <= value <= span[1]


def span_text(span: tuple[int, int] | None) -> str:
    if span is None or span[1] >= OPEN_END:
        return f"{span[0] if span else 1} or more"
    return str(span[0]) if span[0] == span[1] else f"{span[0]} to {span[1]}"


def _one_or_two(item: dict[str, Any], **notes: int) -> WithJsonSchema:
    extras = {f"x-{name}": value for name, value in notes.items()}
    return WithJsonSchema({"anyOf": [item, list_schema(item, 2, 2)], **extras})


class _OneOrSeveral(BeforeValidator):
    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        several = handler(schema)
        return {"anyOf": [several, several["items"]]}


ONE_OR_SEVERAL = _OneOrSeveral(lambda value: [value] if isinstance(value, str) else value)
"""Annotates a list of texts, so that it and its JSON Schema take a single one too."""


def ends_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value, value]


def _sliding(most: int) -> BeforeValidator:
    wanted = f"must be a number from 0 to {most:,}"

    def is_number(value: Any) -> bool:
        return type(value) in (int, float) and 0 <= value <= most

    def number(value: Any) -> float:
        if not is_number(value):
            raise ValueError(wanted)
        return float(value)

    def read(value: Any) -> Sliding:
        if isinstance(value, dict):
            return read_by_depth(value, number)
        ends = ends_of(value)
        if len(ends) != 2 or not all(map(is_number, ends)):
            raise ValueError(f"{wanted}, two of them as [first, last], or {{ by_depth = [...] }}")
        return float(ends[0]), float(ends[1])

    return BeforeValidator(read)


def _sliding_schema(most: int) -> WithJsonSchema:
    number = {"type": "number", "minimum": 0, "maximum": most}
    return WithJsonSchema({"anyOf": [number, list_schema(number, 2, 2), by_depth_schema(number)], "x-slides": True})


def _span(value: Any) -> tuple[int, int]:
    ends = ends_of(value)
    if len(ends) != 2 or not all(type(end) is int for end in ends) or not 1 <= ends[0] <= ends[1]:
        raise ValueError("must be a whole number from 1 up, or a range as [lowest, highest]")
    return ends[0], ends[1]


def _bounded(span: tuple[int, int]) -> tuple[int, int]:
    if span[1] > MAX_COUNT:
        raise ValueError(f"may be at most {MAX_COUNT}")
    return span


def _glyph(text: str) -> str:
    if len(text) != 1 or ord(text) > 0xFFFF or unicodedata.category(text) in ("Cc", "Cs", "Zl", "Zp"):
        raise ValueError("must be one printable character below U+10000")
    return text


def _drawn_glyphs(text: str) -> str:
    if " " in text:
        raise ValueError("cannot be a space, which always stands for earth")
    return "".join(_glyph(glyph) for glyph in text)


def _color(text: str) -> str:
    if not re.fullmatch("#(?:[0-9a-fA-F]{3}){1,2}", text):
        raise ValueError('must be a colour such as "#7d8590"')
    return text if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:])


def _name(text: str) -> str:
    if not 1 <= len(text) <= 64 or not text.isprintable():
        raise ValueError("must be a name of 1 to 64 printable characters")
    return text


def _local_id(text: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,63}", text):
        raise ValueError("must be up to 64 letters, digits, - and _")
    return text


def _require_json(value: Any, nesting: int) -> None:
    if nesting > MAX_PROPS_NESTING:
        raise ValueError(f"may nest at most {MAX_PROPS_NESTING} deep")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _require_json(item, nesting + 1)
    elif not isinstance(value, str | int | float) or (isinstance(value, float) and not isfinite(value)):
        raise ValueError(f"can hold text, finite numbers, true, false, lists and tables, not {quoted(value)}")


def _props(props: dict[str, Any]) -> dict[str, Any]:
    _require_json(props, 0)
    if props.get("facing", SIDES[0]) not in SIDES:
        raise ValueError(f"has a `facing` that is none of {', '.join(SIDES)}")
    return props


def some_weight(weights: dict[Key, Sliding]) -> dict[Key, Sliding]:
    longest = max((len(each.by_depth) for each in weights.values() if isinstance(each, ByDepth)), default=0)
    # Any depth may be the last of some recipe, where a `[first, last]` weight has slid all the way.
    ends = (Progress(depth, depth) for depth in range(1, max(longest, 2) + 1))
    if not all(any(slide(weight, end) for weight in weights.values()) for end in ends):
        raise ValueError("needs a weight above 0 at every depth")
    return weights


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip(" \t\r") for line in text.split("\n")).rstrip("\n")


Weight = Annotated[Sliding, _sliding(MAX_WEIGHT), _sliding_schema(MAX_WEIGHT)]
SlidingPercent = Annotated[Sliding, _sliding(100), _sliding_schema(100)]
Percent = Annotated[float, Field(ge=0, le=100)]
Span = Annotated[tuple[int, int], BeforeValidator(_span), _one_or_two({"type": "integer", "minimum": 1})]
Count = Annotated[Span, AfterValidator(_bounded)]
OpenSpan = Annotated[
    tuple[int, int], BeforeValidator(_span), _one_or_two({"type": "integer", "minimum": 1}, openEnd=OPEN_END)
]
"""A range that a form may leave without an end."""
Glyph = Annotated[str, AfterValidator(_glyph), WithJsonSchema({"type": "string", "minLength": 1, "maxLength": 1})]
DrawnGlyph = Annotated[Glyph, AfterValidator(_drawn_glyphs)]
DrawnGlyphs = Annotated[str, Field(min_length=1), AfterValidator(_drawn_glyphs)]
Color = Annotated[
    str, AfterValidator(_color), WithJsonSchema({"type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$"})
]
Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[
    list[Name],
    ONE_OR_SEVERAL,
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}),
]
LocalId = Annotated[str, AfterValidator(_local_id)]
Props = Annotated[dict[str, Any], AfterValidator(_props)]
Text = Annotated[str, AfterValidator(_trimmed)]
"""Text without trailing spaces and blank last lines. Those never count, so an editor may trim them."""
