"""The published JSON Schemas: one for each kind of file, and one for the level."""

from typing import Any

from pydantic import BaseModel

from undercroft.core.problems import RequestError, did_you_mean, quoted
from undercroft.formats.level_schema import Level
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.library.event_schema import EventFile
from undercroft.library.schema import EncounterFile, LibraryFile, QuadrantFile, TableFile

SCHEMAS: dict[str, type[BaseModel]] = {
    "library": LibraryFile,
    "recipe": GarrisonParams,
    "quadrant": QuadrantFile,
    "encounter": EncounterFile,
    "table": TableFile,
    "event": EventFile,
    "level": Level,
}


def json_schema(kind: str) -> dict[str, Any]:
    if kind not in SCHEMAS:
        raise RequestError("unknown-schema", f"There is no schema {quoted(kind)}. {did_you_mean(kind, SCHEMAS)}")
    schema = SCHEMAS[kind].model_json_schema()
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": f"Undercroft {kind}",
    }
