"""The published JSON Schemas: one for each kind of file, and one for the level."""

from typing import Any

from pydantic import BaseModel, Field, create_model

from undercroft.core.problems import RequestError, did_you_mean, quoted
from undercroft.engine.registry import generators
from undercroft.formats.level_schema import Level
from undercroft.library.event_schema import EventFile
from undercroft.library.machine_schema import MachineFile
from undercroft.library.quest_schema import QuestFile
from undercroft.library.schema import EncounterFile, LibraryFile, QuadrantFile, RoomFile, TableFile

_RECIPES: dict[str, type[BaseModel]] = {name: generator.params for name, generator in generators().items()}
_AnyRecipe = create_model(
    "AnyRecipe",
    __base__=tuple(_RECIPES.values()),
    __doc__="The keys of every generator's recipes. Each generator also has a stricter schema under its own name.",
    generator=(str, Field(json_schema_extra={"enum": list(_RECIPES)})),
)
SCHEMAS: dict[str, type[BaseModel]] = {
    "library": LibraryFile,
    "recipe": _AnyRecipe,
    **_RECIPES,
    "quadrant": QuadrantFile,
    "encounter": EncounterFile,
    "room": RoomFile,
    "machine": MachineFile,
    "quest": QuestFile,
    "table": TableFile,
    "event": EventFile,
    "level": Level,
}


def json_schema(kind: str) -> dict[str, Any]:
    if kind not in SCHEMAS:
        raise RequestError("unknown-schema", f"There is no schema {quoted(kind)}. {did_you_mean(kind, SCHEMAS)}")
    schema = SCHEMAS[kind].model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": f"Undercroft {kind}"}
