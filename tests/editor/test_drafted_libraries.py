"""A library with a prefab's draft reuses the saved library's work, and answers as if it had not."""

import pytest

from tests.support.libraries import BASE, encounter, make_library
from tests.support.mixed_libraries import RECIPES, mixed_library
from undercroft.core.problems import UndercroftError
from undercroft.engine import runner
from undercroft.engine.planning import all_errors
from undercroft.engine.recipe.plan import Plan
from undercroft.library.kind import kinds
from undercroft.library.snapshot import Snapshot
from undercroft.store.background_check import BackgroundCheck
from undercroft.store.workspace import Workspace


def answers(library, recipes):
    found = [list(library.errors.items()), all_errors(library)]
    for recipe in recipes:
        try:
            found.append(runner.generate(library, recipe, 1).to_dict())
        except UndercroftError as error:
            found.append((str(error), error.problems))
    return found


def assert_as_if_loaded(saved, ref, draft, recipes):
    drafted = saved.with_drafts({ref: draft})
    assert drafted.original is saved
    assert answers(drafted, recipes) == answers(Snapshot(drafted.sources.values()), recipes)
    return drafted


@pytest.mark.parametrize("folder", [folder for folder, kind in kinds().items() if kind.is_drawn])
def test_a_draft_of_any_kind_of_prefab_gives_the_errors_and_levels_of_a_loaded_library(folder):
    saved = mixed_library(0)._snapshot
    source = next(iter(saved.folder(folder).values()))
    for change in ({"weight": 500}, {"enabled": False}, {"grid": "?"}, {"weight": "much"}):
        assert_as_if_loaded(saved, source.ref, source.json_data | change, RECIPES)


def test_a_draft_gives_errors_to_other_files_and_takes_them_away():
    def piece(inner):
        return {"format": 1, "grid": "p", "legend": {"p": {"piece": inner} if inner else {"tile": "floor"}}}

    nook = {"format": 1, **BASE["encounters/nook"]}
    files = {"pieces/a": piece("b"), "pieces/b": piece(None), "encounters/pit": encounter("|...", key="old")}
    saved = make_library(files)._snapshot
    for ref, draft, other in (
        ("pieces/b", piece("a"), "pieces/a"),
        ("encounters/nook", nook | {"key": "old"}, "encounters/pit"),
    ):
        broken = Snapshot(assert_as_if_loaded(saved, ref, draft, ["keep"]).sources.values())
        assert other in broken.errors
        assert not assert_as_if_loaded(broken, ref, saved.source(ref).text, ["keep"]).errors


def test_an_option_may_name_a_category_that_only_a_draft_has():
    drafted = make_library().with_drafts({"encounters/nook": {"format": 1, **encounter("|,,,", category="odd")}})
    assert drafted.generate("keep", 1, options={"mix.odd": 1}).to_dict()["options"] == {"mix.odd": 1}


def test_the_background_check_waits_for_drafts_however_long_they_come(folder):
    workspace = Workspace(folder)
    check = BackgroundCheck(workspace)
    workspace.drafted(workspace.snapshot(), {})
    assert check._resumes_at(deadline=workspace.last_asked) == workspace.last_asked
    workspace.drafted(workspace.snapshot(), {"encounters/nook": ""})
    assert check._resumes_at(deadline=workspace.last_asked) > workspace.last_asked


def test_a_stroke_looks_again_only_at_its_own_file(monkeypatch):
    saved = make_library({f"encounters/copy-{number}": BASE["encounters/nook"] for number in range(5)})._snapshot
    runner.generate(saved, "keep", 1)
    seen, own_errors, entry = set(), Snapshot.own_errors, Plan._entry
    monkeypatch.setattr(Snapshot, "own_errors", lambda *given: seen.add(given[1].ref) or own_errors(*given))
    monkeypatch.setattr(Plan, "_entry", lambda *given: seen.add(given[1].ref) or entry(*given))
    runner.generate(saved.with_drafts({"encounters/nook": {"format": 1, **encounter("|,,,")}}), "keep", 1)
    assert seen == {"encounters/nook"}
