import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from undercroft.formats.level_schema import Level
from undercroft.formats.schemas import json_schema, schema_names

PUBLISHED = Path(__file__).parents[2] / "docs/schemas"


def validator(kind):
    return Draft202012Validator(json_schema(kind))


@pytest.mark.parametrize("kind", schema_names())
def test_the_published_schemas_are_current(kind):
    Draft202012Validator.check_schema(json_schema(kind))
    published = json.loads((PUBLISHED / f"{kind}.json").read_text(encoding="utf-8"))
    assert published == json_schema(kind), "run scripts/refresh"


def test_every_starter_file_fits_its_schema(starter):
    validators = {kind: validator(kind) for kind in schema_names()}
    for source in starter._snapshot.sources.values():
        validators[source.folder.removesuffix("s")].validate(tomllib.loads(source.text))


@pytest.mark.parametrize("slip", [{"wieght": 1}, {"weight": [1, 2, 3]}, {"depth": 0}, {"format": 2}])
def test_a_schema_refuses_slips(slip):
    sound = {"format": 1, "category": "a", "grid": "."}
    assert validator("encounter").is_valid(sound)
    assert not validator("encounter").is_valid({**sound, **slip})


def test_the_level_schema_describes_every_key_of_a_level(starter):
    level = starter.generate("garrison", 1, trace=True).to_dict()
    validator("level").validate(level)
    assert Level.model_validate(level).model_dump(exclude_unset=True) == level
