"""The kinds of value that library files hold, each with a plain message for a wrong one."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from math import isfinite
from typing import Annotated, Any, ClassVar, TypeVar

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


def _note_leading_keys(schema: dict[str, Any], model: type["Model"]) -> None:
    if model.LEADING:
        schema["x-leading"] = list(model.LEADING)


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, defer_build=True, json_schema_extra=_note_leading_keys
    )
    LEADING: ClassVar[Sequence[str]] = ()
    """The common keys, which a form shows first. It folds the others until they have a value."""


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


def slide(figure: tuple[float, float], progress: float) -> float:
    """A `[first, last]` figure, `progress` of the way from the first depth to the last."""
    first, last = figure
    return first if first == last else first + (last - first) * progress


def within(span: tuple[int, int] | None, value: int) -> bool:
    return span is None or span[0] <= value <= span[1]


def span_text(span: tuple[int, int] | None) -> str:
    if span is None or span[1] >= OPEN_END:
        return f"{span[0] if span else 1} or more"
    return str(span[0]) if span[0] == span[1] else f"{span[0]} to {span[1]}"


def _one_or_two(item: dict[str, Any], **notes: int) -> WithJsonSchema:
    pair = {"type": "array", "items": item, "minItems": 2, "maxItems": 2}
    return WithJsonSchema({"anyOf": [item, pair], **{f"x-{name}": value for name, value in notes.items()}})


class _OneOrSeveral:
    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        several = handler(schema)
        return {"anyOf": [several, several["items"]]}


ONE_OR_SEVERAL = _OneOrSeveral()
"""Annotates a list that has `ONE_WILL_DO`, so that its JSON Schema allows a single item too."""


def ends_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value, value]


def _sliding(most: int) -> BeforeValidator:
    def read(value: Any) -> tuple[float, float]:
        ends = ends_of(value)
        if len(ends) != 2 or not all(type(end) in (int, float) and 0 <= end <= most for end in ends):
            raise ValueError(f"must be a number from 0 to {most:,}, or two of them as [first, last]")
        return float(ends[0]), float(ends[1])

    return BeforeValidator(read)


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


def some_weight(weights: dict[Key, tuple[float, float]]) -> dict[Key, tuple[float, float]]:
    if not all(any(weight[end] for weight in weights.values()) for end in (0, 1)):
        raise ValueError("needs a weight above 0 at every depth")
    return weights


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip(" \t\r") for line in text.split("\n")).rstrip("\n")


Weight = Annotated[
    tuple[float, float],
    _sliding(MAX_WEIGHT),
    _one_or_two({"type": "number", "minimum": 0, "maximum": MAX_WEIGHT}),
]
SlidingPercent = Annotated[
    tuple[float, float], _sliding(100), _one_or_two({"type": "number", "minimum": 0, "maximum": 100})
]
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
ONE_WILL_DO = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Names = Annotated[
    list[Name],
    ONE_WILL_DO,
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}),
]
LocalId = Annotated[str, AfterValidator(_local_id)]
Props = Annotated[dict[str, Any], AfterValidator(_props)]
Text = Annotated[str, AfterValidator(_trimmed)]
"""Text without trailing spaces and blank last lines. Those never count, so an editor may trim them."""
