"""What the editor adds to a file starts without an error."""

import json
import subprocess
from pathlib import Path

from undercroft.analysis.checks.check import check_file
from undercroft.analysis.editing.templates import new_file
from undercroft.analysis.overview import vocabulary
from undercroft.engine.generator import generators
from undercroft.engine.planning import all_errors
from undercroft.formats.schemas import json_schema
from undercroft.library.kind import kinds

MARKED = {"format": 1, "grid": "@.a.+.b", "legend": {"@": {"start": True}, "a": {"marks": "a"}, "b": {"marks": "b"}}}


def test_a_new_item_of_any_list_in_any_form_is_valid(starter):
    library = starter._snapshot
    drafts = {f"{folder}/new": (kind.noun, new_file(library, kind.noun)) for folder, kind in kinds().items()}
    for folder in (folder for folder, kind in kinds().items() if kind.is_drawn):
        source = next(iter(library.folder(folder).values()))
        drafts[f"{folder}/new"] = kinds()[folder].noun, source.json_data
    drafts |= {f"recipes/new-{name}": ("recipe", new_file(library, "recipe", name)) for name in generators()}
    drafts |= {"floors/new": ("floor", MARKED), "library": ("library", library.source("library").json_data)}
    drafts["floors/unmarked"] = "floor", MARKED | {"grid": "@..."}
    drafts["floors/one-mark"] = "floor", MARKED | {"grid": "@.a."}
    drafts["floors/wide-mark"] = "floor", MARKED | {"grid": "@.b.aa"}
    drafts["machines/bare"] = "machine", new_file(library, "machine") | {"features": []}
    drafts["machines/new"][1]["features"] = [{"id": "prize", "thing": "gold"}]
    drafts["recipes/campaign"] = "recipe", library.source("recipes/campaign").json_data
    files = [
        {"ref": ref, "data": data, "schema": json_schema(noun, data.get("generator"))}
        for ref, (noun, data) in drafts.items()
    ]
    given = json.dumps({"vocabulary": vocabulary(library), "files": files})
    command = ["node", Path(__file__).with_name("add_items.mjs")]
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", timeout=200, check=True)
    # Settings are for a plug-in's steps, and none is installed.
    results = [each for each in json.loads(done.stdout) if not each["path"].startswith("settings")]
    assert {(each["ref"], each["path"]) for each in results if "step" in each} == {
        ("floors/unmarked", "triggers"),
        ("floors/unmarked", "locks"),
        ("floors/one-mark", "locks"),
        ("machines/bare", "triggers"),
    }
    results = [each for each in results if "step" not in each]
    assert {"handoff", "triggers", "legend", "vary", "budgets", "tiles"} <= {each["path"] for each in results}
    targets = [each["data"]["targets"] for each in results if each["path"] == "targets"]
    assert {target["persona"] for each in targets for target in each} <= set(vocabulary(library)["heroes"])
    assert targets[0][0]["value"] == [100, 50]
    for table in ("tiles", "things"):
        (grown,) = (each["data"][table] for each in results if (each["ref"], each["path"]) == ("library", table))
        colors = [entry.get("color") for entry in grown.values()]
        assert all(color and colors.count(color) == 1 for color in colors[-2:])
    faults = [
        (each["ref"], each["path"], each["added"], problem.message)
        for each in results
        for problem in all_errors(library.with_drafts({each["ref"]: each["data"]})).get(each["ref"], [])[:1]
    ]
    assert not faults, "\n".join(map(str, faults))


def test_a_new_pattern_that_becomes_a_drawing_has_no_idle_key(starter):
    draft = new_file(starter._snapshot, "pattern") | {"form": "drawing", "grid": "22\n22"}
    library = starter._snapshot.with_drafts({"patterns/new": draft})
    assert list(check_file(library, library.source("patterns/new"))) == []
