"""Steps, kinds of file, metrics and formats from a plug-in."""

import json
import runpy
from collections import Counter

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import Bench
from tests.support.clients import client_of
from tests.support.dungeons import dungeon_files
from tests.support.libraries import MANIFEST, make_library, recipe, write_library
from tests.support.plugins import BSP_RECIPE, EXAMPLE, plugins_from, write_plugin
from tests.support.rules import broken_rules, replay
from tests.support.server import serving
from undercroft.analysis.measures.routes import dash_through
from undercroft.analysis.overview import recipe_summaries
from undercroft.formats.schemas import json_schema
from undercroft.library.kind import kinds

THEMED = {
    **recipe(steps=["dress"]),
    "themes/damp": {"ground": "moss", "weight": 30, "litter": [{"heaps": 3}]},
    "themes/deep": {"depth": [3, 5]},
}


def marks(level):
    return [thing for thing in level["things"] if "luck" in thing["props"]]


def themes_of(level):
    return [each["chosen"] for step in level["trace"] for each in step["decisions"] if each["question"] == "theme"]


@pytest.mark.parametrize("name", ["keep", "cave"])
def test_any_recipe_can_name_a_step_which_is_traced_and_changes_nothing_else(sampler, name):
    library = make_library({**dungeon_files(), "events/calm": {"changes": [{"op": "remove", "which": "guard"}]}})
    asked, force = (name, 1, 1), {"prefab": "events/calm"}
    plain = library.generate(*asked, force=force).to_dict()
    level = library.generate(*asked, {"steps": ["mark", "mark"]}, trace=True, force=force).to_dict()
    assert (plain["plugins"], level["plugins"]) == ({}, {"sampler": 3})
    assert (level["rows"], [each for each in level["things"] if each not in marks(level)]) == (
        plain["rows"],
        plain["things"],
    )
    assert len({each["uid"] for each in marks(level)}) == len({each["props"]["luck"] for each in marks(level)}) == 2
    assert [step["step"] for step in level["trace"][-3:]] == ["mark", "mark", "change"]
    assert replay(level) == (level["rows"], level["things"])


def test_in_an_endless_world_a_step_runs_on_each_chunk_whatever_region_is_asked_for(sampler):
    library = make_library({"recipes/land": {"generator": "overworld", "steps": ["mark"]}})
    wide = library.generate("land", 1, 1, {"origin": [0, 0], "span": [2, 1]}, trace=True).to_dict()
    (alone,) = marks(library.generate("land", 1, 1, {"origin": [1, 0], "span": [1, 1]}).to_dict())
    home, east = marks(wide)
    assert east == {**alone, "at": [alone["at"][0] + 64, alone["at"][1]]}
    assert (home["at"], home["uid"] != east["uid"]) == (wide["start"], True)
    assert (broken_rules(wide), replay(wide)) == ([], (wide["rows"], wide["things"]))


def test_a_step_has_keys_of_its_own_which_it_cannot_spoil(sampler):
    library = make_library(recipe(steps=["mark"], settings={"mark": {"things": ["gem"], "most": 1}}))
    for _ in range(2):
        assert [(each["id"], each["props"]) for each in marks(library.generate("keep", 1).to_dict())] == [
            ("gem", {"luck": 1, "home": [0, 0]})
        ]
    assert "settings.mark.most" in [each["path"] for each in recipe_summaries(library._snapshot)[0]["sliders"]]
    (problem,) = make_library(recipe(steps=["mark"], settings={"mark": {"things": ["jem"]}})).check(sample=False)
    assert (problem.key, problem.fix) == (("settings", "mark", "things", 0), "Did you mean 'gem'?")
    with pytest.raises(undercroft.RequestError, match="less than or equal"):
        library.generate("keep", 1, 1, {"settings.mark.most": 10**7})


@pytest.mark.parametrize(("name", "options"), [("keep", {}), ("land", {"span": [2, 1], "usage": 100})])
def test_a_step_takes_things_away_but_not_those_that_are_protected(sampler, name, options):
    site = {"category": "reward", "use": "overworld", "grid": "g."}
    files = {
        "recipes/land": {"generator": "overworld"},
        "encounters/site": site,
        **recipe(fixtures=[{"thing": "sign"}], require=[{"encounter": "nook"}]),
    }
    library = make_library(files)
    assert len(library.generate(name, 1, 1, options).to_dict()["things"]) > 1
    level = library.generate(name, 1, 1, options | {"steps": ["plunder"]}, trace=True).to_dict()
    assert [thing["id"] for thing in level["things"]] == (["coin", "sign"] if name == "keep" else [])
    assert replay(level) == (level["rows"], level["things"])


def test_a_plug_ins_files_are_drawn_by_weight_and_depth(sampler):
    library = make_library(THEMED)
    assert library.check() == []
    shallow, deep = (
        Counter(themes_of(library.generate("keep", seed, depth, trace=True).to_dict())[0] for seed in range(120))
        for depth in (1, 4)
    )
    assert shallow == {"damp": 120}
    assert 15 < deep["deep"] < 45
    level = library.generate("keep", 1, force={"prefab": "themes/damp"}).to_dict()
    assert "," in "".join(level["rows"])
    assert sum(thing["source"]["placement"] == "step/dress" for thing in level["things"]) == 3


@pytest.mark.parametrize(
    ("theme", "code", "key", "words"),
    [
        ({"grund": "moss"}, "unknown-key", ("grund",), "Did you mean 'ground'?"),
        ({"ground": "mos"}, "unknown-name", ("ground",), "Did you mean 'moss'?"),
        ({"litter": [{"table": "lot"}]}, "unknown-name", ("litter", 0, "table"), "Did you mean 'loot'?"),
        ({"litter": [{"heaps": 10}]}, "bad-value", ("litter", 0, "heaps"), "less than or equal to 9"),
        ({"radii": [2, 1]}, "bad-value", ("radii",), "The radii must rise."),
        ({"depth": 9}, "never-drawn", ("depth",), "past the last"),
    ],
)
def test_check_knows_a_plug_ins_files(sampler, theme, code, key, words):
    (problem,) = make_library({**THEMED, "themes/odd": theme}).check(sample=False)
    assert (problem.file, problem.code, problem.key) == ("themes/odd.toml", code, key)
    assert words in f"{problem.message} {problem.fix}"


def test_a_file_that_no_recipe_draws_says_which_step_would(sampler):
    (problem,) = make_library({"themes/damp": {}}).check(sample=False)
    assert (problem.code, problem.fix) == ("never-drawn", 'Give a recipe `steps = ["dress"]`.')


def test_rest_explains_a_plug_ins_files_and_their_names_follow_renames(sampler, tmp_path):
    folder = write_library(
        tmp_path / "library", {**THEMED, "themes/rich": {"litter": [{"table": "loot"}], "weight": 1e-6}}
    )
    with client_of(folder) as client:
        codes = {
            name: client.post("explain", json={"recipe": "keep", "seed": 1, "file": f"themes/{name}"}).json()[
                "reasons"
            ][0]["code"]
            for name in ("damp", "deep", "rich")
        }
        assert codes == {"damp": "chosen", "deep": "depth", "rich": "outrun"}
        assert (
            client.post("explain", json={"recipe": "keep", "seed": 1, "file": "themes/damp"}).json()["title"]
            == "It is here"
        )
        assert client.get("generate?recipe=keep&seed=1").json()["files"] == ["themes/damp"]
        assert client.put("prefabs/pacts/new", json=client.get("templates/pact").json()).status_code == 201
        refused = client.post("explain", json={"recipe": "keep", "seed": 1, "file": "tables/loot"})
        assert (refused.status_code, refused.json()["code"]) == (400, "bad-request")
        assert "themes/rich" in client.post("prefabs/tables/loot/rename", json={"id": "spoils"}).json()["updated"]
        assert client.get("prefabs/themes/rich").json()["litter"] == [{"table": "spoils"}]


def test_surveys_count_its_files_and_metrics_in_other_processes_and_compare_without_it(sampler, cli, tmp_path):
    folder = write_library(tmp_path / "library", THEMED)
    study = ("keep", "--seeds=1..6", "--depth=1", "--library", folder)
    assert cli("survey", *study, "--metrics", "--jobs=2", "-o", "with.json")[0] == 0
    survey = json.loads((tmp_path / "with.json").read_bytes())
    levels = [undercroft.load(folder).generate("keep", seed).to_dict() for seed in range(1, 7)]
    assert {name: each["total"] for name, each in survey["drawn_themes"].items()} == {"damp": 6, "deep": 0}
    assert survey["metrics"]["things_per_row"]["max"] == max(round(len(each["things"]) / 40, 2) for each in levels)
    found = cli("find", *study, "--jobs=1", "--where", "theme.damp and metric.things_per_row > 0", "--format=json")[1]
    assert len(found.splitlines()) == 6
    plain = ("survey", "keep", "--seeds=1..6", "--depth=1", "--jobs=1", "--library", write_library(tmp_path / "plain"))
    with plugins_from():
        assert cli(*plain, "--compare", "with.json", "-o", "without.json")[0] == 0
    assert cli(*plain, "--compare", "without.json")[0] == 0


def test_a_format_is_chosen_by_name_or_suffix_and_takes_levels_only(sampler, cli, tmp_path, folder):
    rows = undercroft.load(folder).generate("keep", 1).rows
    assert cli("generate", "keep", "--seed=1", "--library", folder, "-o", "level.lua")[0] == 0
    assert f"[[{rows[5]}]]" in (tmp_path / "level.lua").read_text(encoding="utf-8")
    assert cli("run", "keep", "--seed=1", "--library", folder, "--format=lua", "-o", "run/")[0] == 0
    assert len(list((tmp_path / "run").glob("*.lua"))) == 5
    status, _, said = cli("export", "encounters/nook", "--library", folder, "--format=lua")
    assert (status, "holds only levels" in said) == (2, True)
    with plugins_from():
        status, _, said = cli("generate", "keep", "--library", folder, "--format=lua")
    assert (status, "the plug-in that has the format 'lua'" in said) == (2, True)


def test_nothing_stored_is_lost_while_its_plug_in_is_away(sampler, cli, tmp_path):
    folder = write_library(tmp_path / "library", THEMED | {"recipes/plain": {"generator": "garrison", "size": 20}})
    with client_of(folder) as client:
        pinned = client.get("generate?recipe=plain&seed=1").json()
        share = client.post("shares", json={"recipe": "keep", "seed": 1}).json()
        history = client.get("prefabs/themes/damp/history").json()
    assert cli("backup", folder, "-o", "all.zip")[0] == 0
    with plugins_from():
        with client_of(folder) as client:
            assert client.get("deleted").json()["items"] == []
            assert client.get(f"shares/{share['id']}").json()["level"] == share["level"]
            again = client.get("generate", params={"recipe": "plain", "seed": 1, "library": pinned["library"]}).json()
            assert (again["fingerprint"], "themes/damp.toml" in again["skipped"]) == (pinned["fingerprint"], True)
        assert "If a plug-in reads themes/, install it first." in cli("restore", "all.zip", "copy")[2]
    with client_of(folder) as client:
        assert client.get("prefabs/themes/damp/history").json() == history


def test_the_pages_offer_what_a_plug_in_adds(browser, sampler, tmp_path):
    folder = write_library(tmp_path / "library", recipe(steps=["dress"]))
    with serving(folder) as url, Bench(browser, url, folder) as bench:
        page = bench.page
        bench.create("theme", "damp")
        plain = bench.digest()
        bench.type("Ground", "moss")
        bench.type("Radii", "2 9")
        expect(page.locator('canvas[aria-label="Live preview"]')).not_to_have_attribute("data-digest", plain)
        assert bench.save("themes/damp") == {"format": 1, "ground": "moss", "radii": [2, 9]}

        bench.open("preview?recipe=keep&seed=1&encounter=themes/damp&panel=why")
        expect(page.locator(".why").last).to_contain_text("It was chosen")
        bench.click("Download")
        with page.expect_download() as download:
            page.get_by_role("menuitem", name="Lua table").click()
        assert download.value.suggested_filename == "keep-1-1.lua"

        bench.open("survey?recipe=keep&seeds=1..2&extra=metrics")
        bench.survey()
        page.locator('[data-figure="metric.things_per_row"]').click()
        expect(page.get_by_text("Things, for each row of the map.")).to_be_visible()
        expect(page.locator('[data-figure="theme.damp"]')).to_be_visible()


def test_the_example_passes_its_own_tests_and_needs_its_tile(example_site):
    with plugins_from(example_site):
        runpy.run_path(str(EXAMPLE / "tests/test_bsp.py"))["test_its_levels_are_sound"]()
        tiles = {name: tile for name, tile in MANIFEST["tiles"].items() if name != "moss"}
        library = make_library({"library": {**MANIFEST, "tiles": tiles}, "recipes/bsp": BSP_RECIPE})
        with pytest.raises(undercroft.ContentError, match="The step 'moss' of the plug-in 'bsp' needs a tile 'moss'"):
            library.generate("bsp", 1)
        library = library.with_drafts({"recipes/bsp": BSP_RECIPE + 'roles = { moss = "door" }\n'})
        assert "+" in "".join(library.generate("bsp", 1).rows)


MINE = """
from undercroft.plugin import Keys, Plugin

plugin = Plugin(engine=1)


@plugin.generator("mine", Keys, size=lambda keys: (5, 3), enclosed=False, dug=DUG, tiles=["ochre"])
def mine(level):
    level.paint((0, 0, 5, 3), "ochre")
    level.set_start((0, 1))
    level.add_exit((4, 1))
    level.set_layer("hardness", [[1] * 5, [9] * 5, [2] * 5][:ROWS])
"""


def mine_of(tmp_path, dug, rows):
    site = write_plugin(tmp_path / "site", "mine", MINE.replace("DUG", str(dug)).replace("ROWS", str(rows)))
    with plugins_from(site):
        library = undercroft.load().with_drafts({"recipes/mine": {"format": 1, "generator": "mine"}})
        return library.generate("mine", 1).to_dict()


def test_a_plug_in_can_be_dug_through_by_its_own_hardness(tmp_path):
    assert dash_through(mine_of(tmp_path, True, 3))["turns"] == 6


@pytest.mark.parametrize(("dug", "rows", "words"), [(False, 3, "broke rule 1"), (True, 2, "3 rows of 5")])
def test_diggable_is_no_way_for_another_and_a_layer_must_be_whole(tmp_path, dug, rows, words):
    with pytest.raises(undercroft.ContentError, match=words):
        mine_of(tmp_path, dug, rows)


def test_the_forms_of_a_plug_in_link_to_the_manual_of_plug_ins(sampler):
    nouns = [kind.noun for kind in kinds().values() if kind.plugin]
    assert nouns and {json_schema(noun)["x-help"] for noun in nouns} == {"manual/plugins"}
