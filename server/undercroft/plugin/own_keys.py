"""What the engine makes of a plug-in's `Keys`: models, sliders, references and errors."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel, create_model
from pydantic.fields import FieldInfo

from undercroft.core.blame import MEND_THE_PLUGIN, blaming
from undercroft.core.problems import ContentError, Problem, did_you_mean
from undercroft.core.registry import Extension
from undercroft.engine.encounters.params import EncounterParams
from undercroft.engine.params import Params, Slider
from undercroft.library.fields import Model
from undercroft.library.kind import Shelf
from undercroft.library.places import ANY, Place, Places, joined, names_at
from undercroft.library.source import Source
from undercroft.library.toml.lines import KeyPath
from undercroft.library.validation import dotted
from undercroft.plugin.keys import NAMES, SLIDER, Keys

Base = TypeVar("Base", bound=Model)
_SLIDER_STEPS = 100


class OwnParams(Params):
    def sliders(self) -> Iterator[Slider]:
        for path, table in _tables_in(self):
            for name, field in type(table).model_fields.items():
                if slider := _note(field, SLIDER):
                    value, least, most = getattr(table, name), slider["least"], slider["most"]
                    step = (most - least) / _SLIDER_STEPS if field.annotation is float else 1
                    yield Slider(dotted((*path, name)), slider["label"], value, most, step, least)
        yield from super().sliders()


class OwnEncounterParams(OwnParams, EncounterParams):
    pass


def model_with(keys: type[Keys], base: type[Base], **fields: Any) -> type[Base]:
    """The plug-in's keys beside those that every such file has."""
    if not (isinstance(keys, type) and issubclass(keys, Keys)):
        raise TypeError(f"{keys!r} is not a subclass of Keys")
    if taken := sorted(keys.model_fields.keys() & {*base.model_fields, *dir(base), "flags", "visit"}):
        raise ValueError(f"{keys.__name__} cannot have the key `{taken[0]}`, which is Undercroft's own")
    _require_toml_types(keys)
    bases: Any = (keys, base)
    model = cast("type[Base]", create_model(keys.__name__, __base__=bases, __doc__=keys.__doc__ or "", **fields))
    model.LEADING = ("name", "notes", *keys.model_fields)
    return model


def places_of_names(keys: type[BaseModel], within: Place = (), seen: tuple[type, ...] = ()) -> Places:
    found: list[Places] = []
    for name, field in keys.model_fields.items():
        if sort := _note(field, NAMES):
            found.append({sort: [(*within, name)]})
        for place, nested in _nested_keys(field.annotation, (*within, name)):
            found += [] if nested in seen else [places_of_names(nested, place, (*seen, keys))]
    return joined(*found)


def key_errors(source: Source, model: BaseModel, shelf: Shelf, owner: Extension) -> list[Problem]:
    """The names that the library lacks, and what the plug-in's own `faults` find."""
    manifest, problems = shelf.require_manifest(), []
    declared: dict[str, Collection[str]] = {"tiles": manifest.tiles, "things": manifest.things}
    for sort, places in places_of_names(type(model)).items():
        known = declared[sort] if sort in declared else shelf.folder(sort)
        for path, name in names_at(model.model_dump(), places):
            if name not in known:
                message = f"`{dotted(path)}` names '{name}', which is not among the library's {sort}."
                problems.append(source.error("unknown-name", message, did_you_mean(name, known), key=path))
    try:
        with blaming(owner):
            for path, table in _tables_in(model):
                for name, message in table.faults():
                    fix = f"Correct `{dotted((*path, name))}`."
                    problems.append(source.error("bad-value", str(message), fix, key=(*path, str(name))))
    except ContentError as error:
        problems.append(source.error(error.code, error.message, MEND_THE_PLUGIN))
    return problems


def _require_toml_types(keys: type[Keys], seen: tuple[type, ...] = ()) -> None:
    for name, field in keys.model_fields.items():
        if _has_no_toml_form(field.annotation):
            raise TypeError(f"`{keys.__name__}.{name}` cannot be a tuple or a set, since TOML has only lists")
        for _, nested in _nested_keys(field.annotation, ()):
            if nested not in seen:
                _require_toml_types(nested, (*seen, keys))


def _has_no_toml_form(annotation: Any) -> bool:
    is_odd = (get_origin(annotation) or annotation) in (tuple, set, frozenset)
    return is_odd or any(map(_has_no_toml_form, get_args(annotation)))


def _note(field: FieldInfo, name: str) -> Any:
    return field.json_schema_extra.get(name) if isinstance(field.json_schema_extra, dict) else None


def _tables_in(value: object, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Keys]]:
    """Each instance of `Keys` in a file's model, with its key."""
    entries: Iterable[tuple[Any, object]] = ()
    if isinstance(value, Keys):
        yield path, value
        entries = value
    elif isinstance(value, dict):
        entries = value.items()
    elif isinstance(value, list):
        entries = enumerate(value)
    for step, entry in entries:
        yield from _tables_in(entry, (*path, step))


def _nested_keys(annotation: Any, place: Place) -> Iterator[tuple[Place, type[Keys]]]:
    if get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, Keys):
        yield place, annotation
    for argument in get_args(annotation):
        yield from _nested_keys(argument, (*place, ANY) if get_origin(annotation) in (list, dict) else place)
