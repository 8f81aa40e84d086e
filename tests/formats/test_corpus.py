"""Real files of other tools, against what other readers found in them. They are kept outside the project."""

import json
from collections import Counter
from pathlib import Path

import jsonschema
import pytest

from tests.support.foreign import outcomes
from tests.support.libraries import with_moves
from undercroft.cli.foreign import read_path
from undercroft.formats.cp437 import CP437
from undercroft.formats.export import export, export_prefab

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
EXPECTED = json.loads((CORPUS / "expected.json").read_bytes()) if CORPUS.is_dir() else {}
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not EXPECTED, reason="the corpus is not here")]


def cases(section):
    return pytest.mark.parametrize("name", EXPECTED.get(section, ()))


def drawings(name):
    return read_path(CORPUS / name, None, set()).to_dict()["drawings"]


def size(record):
    return record["width"], record["height"]


@cases("xp")
def test_rexpaint(name):
    (drawing,), wanted = drawings(name), EXPECTED["xp"][name]
    assert size(drawing) == size(wanted)
    for layer, facts in zip(drawing["layers"], wanted["layers"], strict=True):
        assert layer["filled"] == wanted["width"] * wanted["height"] - facts["transparent_cells"]
        if not facts["transparent_cells"]:
            assert Counter("".join(layer["rows"])) == Counter(
                CP437[int(code)] for code in Counter(facts["glyph_counts"]).elements()
            )
            assert layer["rows"][facts["middle_row"]["y"]] == "".join(CP437[n] for n in facts["middle_row"]["glyphs"])


@cases("ascii")
def test_text(name):
    (drawing,), wanted = drawings(name), EXPECTED["ascii"][name]
    assert (size(drawing), drawing["lines"]) == (size(wanted), [wanted["first_line"], wanted["last_line"]])
    assert drawing["encoding"] == wanted["encoding"].replace("ascii", "utf-8")


@cases("des")
def test_crawl(name, starter):
    found = [{key: each[key] for key in ("name", "width", "height")} for each in drawings(name)]
    assert found == EXPECTED["des"][name]["vaults"]
    made = outcomes(read_path(CORPUS / name, None, set()), starter)
    assert {each.status for each in made} == {"new"}
    unread = [
        text
        for each in made
        for text in each.warnings
        if any(f"{k}:" in text for k in ("SUBST", "SHUFFLE", "MONS", "ITEM", "FEAT"))
    ]
    assert unread == []


@cases("tiled")
def test_tiled(name):
    (drawing,), wanted = drawings(name), EXPECTED["tiled"][name]
    assert (size(drawing), len(drawing["objects"])) == (size(wanted), wanted["object_count"])
    assert [(each["name"], each["filled"], each["groups"]) for each in drawing["layers"]] == [
        (each["name"], each["non_empty"], each["groups"]) for each in wanted["tile_layers"]
    ]


def test_ldtk_exports_fit_its_schema(starter):
    validator = jsonschema.Draft7Validator(json.loads((CORPUS / "ldtk/JSON_SCHEMA.json").read_bytes()))
    level = export(starter.generate("garrison", 1).to_dict(), "ldtk", starter._snapshot)
    for exported in (level, export_prefab(starter._snapshot, "encounters/prison", "ldtk")):
        project = json.loads(exported.data)
        validator.validate(project)
    del project["levels"][0]["layerInstances"][0]["iid"]
    assert not validator.is_valid(project)


@cases("des")
def test_with_diagonals_most_vaults_are_enabled_and_none_is_mostly_sealed(name, starter):
    library = with_moves(starter, 8)
    made = outcomes(read_path(CORPUS / name, None, set()), library)
    enabled = [each for each in made if each.to_dict()["enabled"]]
    assert len(enabled) >= 0.85 * len(made)
    assert [each.ref for each in enabled if any(problem.severity == "error" for problem in each.problems)] == []
    for prefab in (library._snapshot.readable_prefab(each.source) for each in enabled):
        verdict = prefab.first_roll().verdict
        assert 2 * verdict.sealed.bit_count() <= verdict.layers.passable.bit_count(), prefab.ref
