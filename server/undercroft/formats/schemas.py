"""The published JSON Schemas: of each kind of file, each generator's recipes, the level and a release."""

from contextlib import suppress
from typing import Any

from undercroft.core.extensions.blame import blaming
from undercroft.core.problems import ContentError, RequestError, did_you_mean, quoted
from undercroft.engine.finish.keys import shared_keys
from undercroft.engine.generator import generators, help_on
from undercroft.formats.level_schema import Level
from undercroft.library.ids import MANIFEST
from undercroft.library.kind import kinds
from undercroft.library.manifest import MANIFEST_KIND
from undercroft.library.release import ReleaseRecord

Schema = dict[str, Any]
_OF_ANY_RECIPE = "The keys of every generator's recipes. Each generator also has a stricter schema under its own name."


def schema_names() -> list[str]:
    nouns = (kind.noun for kind in kinds().values())
    return list(dict.fromkeys([MANIFEST, *nouns, *generators(), "level", "release"]))


def json_schema(name: str, generator: str | None = None) -> Schema:
    """Returns a schema. For `recipe`, a `generator` narrows it. A kind of file wins over a generator's name."""
    by_noun = {kind.noun: kind for kind in (MANIFEST_KIND, *kinds().values())}
    if name == "recipe" and generator and generator in generators():
        name, schema = generator, _of_recipes(generator)
    elif name == "recipe":
        schema = _any_recipe()
    elif name == "level":
        schema = Level.model_json_schema()
    elif name in by_noun:
        with blaming(by_noun[name]):
            schema = by_noun[name].model.model_json_schema() | {"x-help": help_on(by_noun[name])}
    elif name in generators():
        schema = _of_recipes(name)
    elif name == "release":
        schema = ReleaseRecord.model_json_schema()
    else:
        raise RequestError("unknown-schema", f"There is no schema {quoted(name)}. {did_you_mean(name, schema_names())}")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": f"Undercroft {name}"}


def _of_recipes(name: str) -> Schema:
    generator = generators()[name]
    with blaming(generator):
        schema: Schema = generator.recipe_model.model_json_schema()
    for key in shared_keys():
        schema["properties"][key.name]["x-help"] = key.help
    return schema | {"x-help": generator.help}


def _any_recipe() -> Schema:
    """Merges all generators' recipe schemas. The first to define a key wins, and a failing plug-in adds nothing."""
    properties: Schema = {}
    definitions: Schema = {}
    for name in generators():
        with suppress(ContentError):
            own = _of_recipes(name)
            properties |= {key: value for key, value in own["properties"].items() if key not in properties}
            definitions = own.get("$defs", {}) | definitions
    return {
        "$defs": dict(sorted(definitions.items())),
        "additionalProperties": False,
        "description": _OF_ANY_RECIPE,
        "properties": properties | {"generator": {"enum": list(generators()), "title": "Generator", "type": "string"}},
        "required": ["format", "generator"],
        "type": "object",
        "x-help": kinds()["recipes"].help,
    }
