"""A key for every recipe is one module. This adds the toy key of `docs/architecture.md`, as that page has it."""

import re
import sys
from pathlib import Path

import pytest

import undercroft
from tests.support.libraries import codes, make_library, recipe
from tests.support.mixed_libraries import RECIPES, mixed_library
from undercroft.analysis.overview import recipe_summaries
from undercroft.core.extensions import registry
from undercroft.engine import finish
from undercroft.formats.schemas import json_schema
from undercroft.library.references import referrers
from undercroft.library.toml.writer import write_toml

PAGE = Path(__file__).parents[2] / "docs/architecture.md"
WELCOME = {"thing": "gem", "count": 3}


@pytest.fixture(scope="module", autouse=True)
def toy_key(tmp_path_factory):
    folder = tmp_path_factory.mktemp("key")
    module = re.search(r"```python\n(# engine/finish/welcome.py\n.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (folder / "welcome.py").write_text(module[1], encoding="utf-8")
    finish.__path__.append(str(folder))
    registry.forget()
    yield
    finish.__path__.remove(str(folder))
    del sys.modules["undercroft.engine.finish.welcome"]
    registry.forget()


@pytest.mark.parametrize("name", RECIPES)
def test_its_step_runs_for_every_generator(name):
    level = mixed_library(0).generate(name, 1, options={"welcome": WELCOME}, trace=True).to_dict()
    gifts = [(each["id"], each["at"]) for each in level["things"] if each["uid"].startswith("welcome")]
    assert gifts == [("gem", level["start"])] * 3
    assert [step["label"] for step in level["trace"]].count("Gifts lie on the start") == 1


def test_its_model_judges_recipes_and_options():
    assert codes(make_library(recipe(welcome=WELCOME))) == []
    assert codes(make_library(recipe(welcome=WELCOME | {"count": 99}))) == ["bad-value"]
    with pytest.raises(undercroft.RequestError, match="Did you mean 'welcome'"):
        make_library().generate("keep", 1, options={"welcom": WELCOME})


def test_it_has_a_reference_a_slider_a_form_field_and_a_section():
    snapshot = make_library(recipe(welcome=WELCOME))._snapshot
    assert ("recipes/keep", ("welcome", "thing")) in [
        (each.ref, key) for each, key in referrers(snapshot, "things/gem")
    ]
    (summary,) = recipe_summaries(snapshot)
    assert [each["value"] for each in summary["sliders"] if each["path"] == "welcome.count"] == [3]
    for generator in ("garrison", "overworld"):
        assert json_schema(generator)["properties"]["welcome"]["description"] == "Gifts that lie on the start."
    assert write_toml({"welcome": WELCOME, "depths": 2}) == 'depths = 2\n\n[welcome]\nthing = "gem"\ncount = 3\n'
