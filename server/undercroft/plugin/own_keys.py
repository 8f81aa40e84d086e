"""Turns a plug-in's `Keys` into what the engine needs: models, sliders, references and errors."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel, create_model
from pydantic.fields import FieldInfo

from undercroft.core.extensions.blame import MEND_THE_PLUGIN, PLUGIN_FAILED, blaming, culprit
from undercroft.core.extensions.registry import Extension
from undercroft.core.problems import ContentError, Problem, did_you_mean
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.params import Params, Slider
from undercroft.library.folders import folders
from undercroft.library.kind import Shelf
from undercroft.library.models.fields import Model
from undercroft.library.models.places import ANY, KeyPath, Place, Places, joined, names_at
from undercroft.library.models.validation import dotted
from undercroft.library.source import Source
from undercroft.plugin.keys import NAMES, SLIDER, Keys

Base = TypeVar("Base", bound=Model)
_SLIDER_STEPS = 100


def sliders_of(keys: object, within: KeyPath = ()) -> Iterator[Slider]:
    """Yields a slider for each key that declares one and has a value."""
    for path, table in _tables_in(keys, within):
        for name, field in type(table).model_fields.items():
            if (slider := _note(field, SLIDER)) and (value := getattr(table, name)) is not None:
                least, most = slider["least"], slider["most"]
                is_float = float in (field.annotation, *get_args(field.annotation))
                yield Slider(
                    dotted((*path, name)),
                    slider["label"],
                    value,
                    most,
                    (most - least) / _SLIDER_STEPS if is_float else 1,
                    least,
                )


class OwnParams(Params):
    def sliders(self) -> Iterator[Slider]:
        yield from sliders_of(self)
        yield from super().sliders()


class OwnEncounterParams(OwnParams, EncounterParams):
    pass


def model_with(keys: type[Keys], base: type[Base], reserved: Iterable[str], **fields: Any) -> type[Base]:
    """Makes a model of the plug-in's keys and those of `base`. `reserved` are keys that are added to it later."""
    require_toml_types(keys)
    if taken := sorted(keys.model_fields.keys() & {*base.model_fields, *dir(base), *reserved, "flags", "visit"}):
        raise ValueError(f"{keys.__name__} cannot have the key `{taken[0]}`, which is Undercroft's own")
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


def key_errors(source: Source, model: BaseModel, shelf: Shelf, owner: Extension, within: KeyPath = ()) -> list[Problem]:
    """Lists the names that the library lacks, and what the plug-in's own `faults` find."""
    manifest, problems = shelf.require_manifest(), []
    declared: dict[str, Collection[str]] = {"tiles": manifest.tiles, "things": manifest.things}
    for sort, places in places_of_names(type(model)).items():
        if sort not in (*declared, *folders()):
            message = f"The {culprit(owner)} has a key with `names={sort!r}`, and a library has no such names."
            return [
                source.error(PLUGIN_FAILED, message, f"{did_you_mean(sort, [*declared, *folders()])} {MEND_THE_PLUGIN}")
            ]
        known = declared[sort] if sort in declared else shelf.folder(sort)
        for path, name in names_at(model.model_dump(), places):
            if name not in known:
                message = f"`{dotted(path)}` names '{name}', which is not among the library's {sort}."
                problems.append(source.error("unknown-name", message, did_you_mean(name, known), key=(*within, *path)))
    try:
        with blaming(owner):
            for path, table in _tables_in(model, within):
                for name, message in table.faults():
                    fix = f"Correct `{dotted((*path, name))}`."
                    problems.append(source.error("bad-value", str(message), fix, key=(*path, str(name))))
    except ContentError as error:
        problems.append(source.error(error.code, error.message, MEND_THE_PLUGIN))
    return problems


def blank_of(annotation: Any, least: float = 0) -> Any:
    """Returns the least that a new file can say for a required key, or for a table of `Keys`."""
    origin = get_origin(annotation)
    if origin is None and isinstance(annotation, type) and issubclass(annotation, Keys):
        required = {name: field for name, field in annotation.model_fields.items() if field.is_required()}
        bounds = {
            name: max((getattr(each, "ge", 0) for each in field.metadata), default=0)
            for name, field in required.items()
        }
        return {name: blank_of(field.annotation, bounds[name]) for name, field in required.items()}
    if origin is Literal:
        return get_args(annotation)[0]
    if origin not in (None, list, dict):
        return blank_of(get_args(annotation)[0], least)
    return (
        least
        if annotation in (int, float)
        else (origin or annotation)()
        if (origin or annotation) in (list, dict, bool)
        else ""
    )


def require_toml_types(keys: type[Keys], seen: tuple[type, ...] = ()) -> None:
    if not (isinstance(keys, type) and issubclass(keys, Keys)):
        raise TypeError(f"{keys!r} is not a subclass of Keys")
    for name, field in keys.model_fields.items():
        if _note(field, NAMES) and dict in map(get_origin, (field.annotation, *get_args(field.annotation))):
            raise TypeError(f"`{keys.__name__}.{name}` has `names`, so it must be text or a list. Use a list of Keys")
        if _has_no_toml_form(field.annotation):
            raise TypeError(f"`{keys.__name__}.{name}` cannot be a tuple or a set, since TOML has only lists")
        for _, nested in _nested_keys(field.annotation, ()):
            if nested not in seen:
                require_toml_types(nested, (*seen, keys))


def _has_no_toml_form(annotation: Any) -> bool:
    is_odd = (get_origin(annotation) or annotation) in (tuple, set, frozenset)
    return is_odd or any(map(_has_no_toml_form, get_args(annotation)))


def _note(field: FieldInfo, name: str) -> Any:
    return field.json_schema_extra.get(name) if isinstance(field.json_schema_extra, dict) else None


def _tables_in(value: object, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Keys]]:
    """Yields each instance of `Keys` in a file's model, with its key."""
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
