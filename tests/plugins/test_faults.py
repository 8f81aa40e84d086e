"""A plug-in that is missing, raises or breaks a rule is named, and everything else goes on."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import undercroft
from tests.support.clients import client_of
from tests.support.libraries import MANIFEST, encounter, make_library, recipe, write_library
from tests.support.plugins import plugins_from, write_plugin
from undercroft.plugin import assert_sound
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey
from undercroft.survey.work.workers import Pool

WITH_HIDDEN_DOOR = {
    **MANIFEST,
    "tiles": {**MANIFEST["tiles"], "hidden_door": {**MANIFEST["tiles"]["secret"], "glyph": "%"}},
}
HEADER = "from undercroft.plugin import *\nplugin = Plugin(engine=1)\n"


def cell(fault):
    return {"library": WITH_HIDDEN_DOOR, "recipes/cell": {"generator": "cell", "fault": fault}}


def failure(library, name):
    with pytest.raises(undercroft.ContentError) as caught:
        library.generate(name, 1)
    assert "\n" not in str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    ("files", "code", "line", "words"),
    [
        ({"recipes/other": {"generator": "bsp"}}, "unknown-generator", 2, "the plug-in that has the generator 'bsp'"),
        (
            {"recipes/other": {"generator": "dungeon", "steps": ["moss"]}},
            "unknown-step",
            3,
            "the plug-in that has the step 'moss'",
        ),
    ],
)
def test_a_recipe_that_names_a_missing_plug_in_says_which(files, code, line, words):
    library = make_library(files)
    (problem,) = (each for each in library.check(sample=False) if each.severity == "error")
    assert (problem.code, problem.file, problem.line) == (code, "recipes/other.toml", line)
    assert words in str(failure(library, "other"))
    assert library.generate("keep", 1).digest == make_library().generate("keep", 1).digest


def test_an_encounter_may_name_a_generator_only_while_it_is_installed(faulty):
    files = {"encounters/mine": encounter("|..", use=["garrison", "cell"])}
    assert make_library(files).generate("keep", 1).skipped == ()
    with plugins_from():
        library = make_library(files)
        assert library.generate("keep", 1).skipped == ("encounters/mine.toml",)
        assert "the plug-in that has the generator 'cell'" in library.check(sample=False)[0].fix


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("raises", "KeyError: 'oops' (site/undercroft_faulty.py, line "),
        ("missing key", "no attribute 'nothing' (site/undercroft_faulty.py, line "),
        ("exits", "SystemExit: 3"),
        ("off the map", "[10, 2, 5, 1] is empty or not within the map, which is 12×8"),
        ("unknown tile", "no tile 'flor'. Did you mean 'floor'?"),
        ("unknown thing", "no thing 'coinn'. Did you mean 'coin'?"),
        ("odd props", "can hold text, finite numbers"),
        ("undeclared files", "not among the `files`"),
        ("two starts", "has its start already"),
        ("odd label", "must yield the label of a step"),
        ("validator", "KeyError: 'validator'"),
        ("faults", "ZeroDivisionError"),
        ("size", "each side must be 3 to 1024"),
    ],
)
def test_whatever_a_generator_raises_names_its_plug_in(faulty, fault, words):
    library = make_library(cell(fault))
    error = failure(library, "cell")
    assert "The generator 'cell' of the plug-in 'faulty' raised" in str(error)
    assert words in str(error)
    assert (error.problems[0].code, error.problems[0].file) == ("plugin-failed", "recipes/cell.toml")
    assert any(each.file == "recipes/cell.toml" and words in each.message for each in library.check())


@pytest.mark.parametrize(
    ("fault", "rule", "words"),
    [
        ("no start", 1, "it set no start"),
        ("cut off", 1, "1 open cell, the first at [9, 5]"),
        ("hidden exit", 2, "1 exit, the first at [5, 3]"),
        ("buried thing", 3, "[9, 5]"),
        ("border", 4, "[0, 2]"),
    ],
)
def test_a_level_that_breaks_a_rule_is_refused_with_the_rule(faulty, fault, rule, words):
    error = failure(make_library(cell(fault)), "cell")
    assert error.code == "broken-rule"
    assert f"The generator 'cell' of the plug-in 'faulty' broke rule {rule}, that" in str(error)
    assert words in str(error)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"steps": ["explode"]}, "The step 'explode' of the plug-in 'faulty' raised RuntimeError: boom"),
        ({"steps": ["dam"]}, "The step 'dam' of the plug-in 'faulty' broke rule 1"),
        ({"steps": ["fill-in"], "usage": 0, "require": [{"encounter": "bare"}]}, "broke rule 5"),
    ],
)
def test_a_step_is_held_to_the_same(faulty, keys, words):
    error = failure(make_library({"encounters/bare": encounter("|.."), **recipe(**keys)}), "keep")
    assert words in str(error)
    assert error.problems[0].key == ("steps", 0)


def test_paint_leaves_the_start_and_the_exits_and_no_idle_wall(faulty):
    assert make_library(cell("refills")).generate("cell", 1).rows == make_library(cell("")).generate("cell", 1).rows
    assert make_library(cell("paints over")).generate("cell", 1).rows[1:4] == (
        "#0,,,,#     ",
        "#,,,,,#     ",
        "#,,,,0#     ",
    )


def test_a_step_cannot_cut_an_endless_world_unnoticed(faulty):
    library = undercroft.load().with_drafts(
        {"recipes/w": {"format": 1, "generator": "overworld", "span": [1, 1], "steps": ["dam"]}}
    )
    assert "The step 'dam' of the plug-in 'faulty' broke rule 1" in str(failure(library, "w"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("cut off", "broke rule 1"),
        ("remembers", "made a second time, it differs in"),
        ("hashes", "made in another process, it differs in"),
        ("untraced", "does not replay"),
    ],
)
def test_the_helper_for_a_plug_ins_own_tests_finds_each_kind_of_fault(faulty, fault, words):
    with pytest.raises(AssertionError, match=words):
        assert_sound(make_library(cell(fault)), "cell", seeds=2)


def test_the_server_and_the_other_recipes_go_on(faulty, tmp_path):
    with client_of(write_library(tmp_path / "library", cell("exits"))) as client:
        for asked in ({"recipe": "cell"}, {"recipe": "keep", "format": "bad"}):
            answer = client.get("generate", params=asked)
            assert (answer.status_code, answer.json()["code"]) == (422, "plugin-failed")
            assert "of the plug-in 'faulty' raised" in answer.json()["detail"]
        for path in ("generate?recipe=keep", "problems", "recipes", "schemas/recipe", "vocabulary"):
            assert client.get(path).status_code == 200


def test_a_metric_that_fails_is_named_and_surveys_without_metrics_go_on(faulty, cli, folder):
    survey = ("survey", "keep", "--seeds=1..2", "--jobs=1", "--library", folder)
    status, _, said = cli(*survey, "--metrics")
    assert status == 1
    assert "The metric 'broken' of the plug-in 'faulty' raised ValueError: it must give a number" in said
    assert cli(*survey)[0] == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("raise SystemExit('bye')", "SystemExit: bye"),
        ("\nfoo()", "NameError: name 'foo' is not defined (site/undercroft_odd.py, line 2)"),
        (HEADER, "it declares nothing"),
        (HEADER + "plugin.step(print)", "takes a name first"),
        (HEADER + "plugin.generator('a', Keys, size=(9, 9))", "`size` must be a function"),
        (HEADER + "key(100, least=1, most=10)", "the default 100 is not from 1 to 10"),
        (HEADER + "class K(Keys): a: dict[str, int] = key({}, names='things')\nplugin.step('a', K)", "text or a list"),
        ("plugin = 5", "is not an undercroft.plugin.Plugin"),
        ("import undercroft; undercroft.load()", "cannot use a library while it is being imported"),
        (HEADER + "plugin.step('Bad Name')(print)", "'Bad Name' is not an id"),
        (HEADER + "plugin.step('a')(print); plugin.step('a')(print)", "the step 'a' is declared twice"),
        (HEADER + "class K(Keys): depths: int = 1\nplugin.generator('a', K, size=len)", "cannot have the key `depths`"),
        (HEADER + "class K(Keys): at: tuple[int, int]\nplugin.generator('a', K, size=len)", "TOML has only lists"),
        (HEADER + "plugin.step('a', files=[Keys])", "must first be declared"),
        (HEADER + "plugin.file_kind('things', 'thing', '')", "cannot be called"),
        (HEADER + "key(1, slider='A')", "needs `least` and `most`"),
    ],
)
def test_a_plug_in_that_cannot_be_loaded_says_why_and_harms_nothing(tmp_path, cli, text, words):
    with plugins_from(write_plugin(tmp_path / "site", "odd", text)):
        library = make_library({"recipes/other": {"generator": "odd"}})
        said = str(failure(library, "other"))
        assert "The plug-in 'odd' may have it, but could not be loaded" in said
        assert words in said
        assert library.generate("keep", 1).to_dict()["plugins"] == {}
        status, listed, _ = cli("plugins")
        assert status == 1
        assert words in json.loads(listed)[0]["faults"][0]


def test_a_name_that_is_claimed_twice_goes_to_the_built_in_one_or_to_neither(tmp_path, cli):
    text = HEADER + "plugin.step('tidy')(print); plugin.generator('garrison', Keys, size=len)(print)"
    usual = make_library().generate("keep", 1).digest
    with plugins_from(write_plugin(write_plugin(tmp_path / "site", "one", text), "two", text)):
        assert make_library().generate("keep", 1).digest == usual
        said = str(failure(make_library(recipe(steps=["tidy"])), "keep"))
        assert "The plug-in 'one' has one, but the plug-in 'two' has a step 'tidy' too" in said
        assert "Its generator 'garrison' is left out: Undercroft has a generator" in cli("plugins", "--format=txt")[1]


@pytest.mark.slow
def test_opening_a_library_runs_no_code_from_it(tmp_path, cli):
    """The folder is even the current one, and holds what looks like an installed plug-in."""
    folder = write_library(tmp_path, {"recipes/other": {"generator": "evil", "steps": ["undercroft_evil:plugin"]}})
    for place in (folder, folder / "plugins", folder / "recipes"):
        write_plugin(place, "evil", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    environment = {key: value for key, value in os.environ.items() if key != "UNDERCROFT_PLUGINS"}
    script = Path(sys.executable).with_name("undercroft")
    for command in ([script], [sys.executable, "-m", "undercroft"]):
        done = subprocess.run([*command, "check", "."], cwd=folder, env=environment, capture_output=True, text=True)
        assert "There is no generator 'evil'" in done.stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_worker_with_other_plug_ins_is_refused(tmp_path):
    with plugins_from(write_plugin(tmp_path / "site", "sampler")):
        library = make_library()._snapshot
        survey = Survey(library, Scope.of(library, "keep", range(2)))
        write_plugin(tmp_path / "site", "sampler", version="2.0")
        with closing(Pool(1)) as pool, pytest.raises(undercroft.UndercroftError) as caught:
            list(survey.run(pool))
    assert caught.value.code == "workers-differ"
    assert re.search(r"runs .* sampler 2.0 \(engine 3\), and this is .* sampler 1.0", str(caught.value))
