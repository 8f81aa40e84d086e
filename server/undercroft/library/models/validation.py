"""pydantic's errors, reworded for someone who is looking at a TOML file."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from undercroft.core.problems import did_you_mean, quoted
from undercroft.library.models.places import KeyPath

_MAX_FAULTS = 20
_WORDING = {
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "model_attributes_type": "must be a table",
    "list_type": "must be a list in [ ]",
    "string_type": "must be text in quotes",
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "bool_type": "must be true or false",
    "union_tag_not_found": "needs an `op`",
}


class ShapeFault(NamedTuple):
    code: str
    key: KeyPath
    message: str
    fix: str


def dotted(path: KeyPath) -> str:
    return ".".join(str(part) if str(part).isprintable() else repr(part) for part in path)[:120]


def shape_faults(model: type[BaseModel], data: Mapping[str, Any], error: ValidationError) -> list[ShapeFault]:
    faults = [_reworded(model, data, details) for details in error.errors()[:_MAX_FAULTS]]
    # A misspelt key is also a missing one; the misspelling is the one to fix.
    suggested = {(fault.key[:-1], fault.fix) for fault in faults if fault.code == "unknown-key"}
    return [
        fault
        for fault in faults
        if fault.code != "missing-key" or (fault.key[:-1], f"Did you mean '{fault.key[-1]}'?") not in suggested
    ]


def _reworded(model: type[BaseModel], data: Mapping[str, Any], details: ErrorDetails) -> ShapeFault:
    path = _path_in(data, details["loc"])
    name = dotted(path)
    if details["type"] == "extra_forbidden":
        known = _known_keys(model, details["loc"][:-1])
        return ShapeFault("unknown-key", path, f"Unknown key `{name}`.", did_you_mean(str(path[-1]), known))
    if details["type"] == "missing":
        return ShapeFault("missing-key", path, f"`{name}` is missing.", f"Add `{path[-1]} = ...`.")
    if details["loc"][-1:] == ("[key]",) and details["input"] == "":
        return ShapeFault("bad-value", path, f"An entry of `{dotted(path[:-1])}` has no name yet.", "Give it one.")
    wanted = _WORDING.get(details["type"]) or details["msg"].removeprefix("Value error, ")
    if details["type"] == "union_tag_invalid":
        wanted = f"needs an `op` that is one of {details['ctx']['expected_tags']}".replace("'", "")
        wanted += f", not {quoted(details['ctx']['tag'])}"
    for prefix in ("Input should", "List should", "String should"):
        wanted = wanted.replace(prefix, "must")
    wanted = wanted.replace(" after validation", "")
    found = "" if isinstance(details["input"], dict) else f" It is {quoted(details['input'])}."
    subject = f"`{name}`" if path else "The file"
    fix = details.get("ctx", {}).get("advice") or f"Correct {subject if path else 'that'}."
    return ShapeFault("bad-value", path, f"{subject} {wanted}.{found}", fix)


def _path_in(data: Any, location: KeyPath) -> KeyPath:
    """The location without the steps that pydantic adds for union members and dict keys."""
    path: list[str | int] = []
    for part in location:
        if part == "[key]" or (isinstance(data, dict) and part not in data and data.get("op") == part):
            continue
        if isinstance(data, dict):
            data = data.get(part)
        elif isinstance(data, list) and isinstance(part, int):
            data = data[part]
        elif isinstance(part, int):
            continue
        path.append(part)
    return tuple(path)


def _known_keys(model: type[BaseModel], location: KeyPath) -> list[str]:
    models, skip = [model], False
    for part in location:
        if skip or isinstance(part, int):
            skip = False
        elif len(models) > 1:
            models = [each for each in models if part in get_args(each.model_fields["op"].annotation)]
        else:
            annotation = models[0].model_fields[part].annotation
            models, skip = list(_models_in(annotation)), getattr(annotation, "__origin__", None) is dict
    return list(models[0].model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
