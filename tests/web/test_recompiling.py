import gc
import weakref

import pytest

from tests.support.clients import client_of
from tests.support.libraries import encounter
from undercroft.engine import runner
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.source import Source
from undercroft.store.disk.creation import create_library
from undercroft.store.workspace import Workspace


@pytest.mark.slow
@pytest.mark.parametrize("folder_name", ["encounters", "quadrants", "tables"])
def test_saving_one_file_parses_and_compiles_only_that_file(tmp_path, monkeypatch, folder_name):
    create_library(tmp_path)
    ref = f"{folder_name}/{min((tmp_path / folder_name).iterdir()).stem}"
    parsed, compiled = set(), set()
    with client_of(tmp_path) as client:

        def use_everything():
            paths = ["problems", *(f"generate?recipe={each}&seed=1" for each in ("garrison", "dungeon", "overworld"))]
            assert all(client.get(path).is_success for path in paths)

        use_everything()
        parse, compile_it = Source.parsed.func, Prefab.__init__
        monkeypatch.setattr(Source.parsed, "func", lambda source: parsed.add(source.ref) or parse(source))
        monkeypatch.setattr(
            Prefab, "__init__", lambda self, source, *rest: compiled.add(source.ref) or compile_it(self, source, *rest)
        )
        edited = client.get(f"prefabs/{ref}").json() | {"notes": "Edited."}
        assert client.put(f"prefabs/{ref}", json=edited, headers={"If-Match": "*"}).status_code == 200
        use_everything()
    assert (parsed, compiled) == ({ref}, set() if folder_name == "tables" else {ref})


def test_old_drafts_are_freed_without_the_collector_and_one_that_is_still_held_works(folder):
    workspace, ref, drafts = Workspace(folder), "encounters/nook", []

    def draft(number):
        library = workspace.drafted(workspace.snapshot(), {ref: {"format": 1, **encounter("|,,,", name=str(number))}})
        return library, runner.generate(library, "keep", 1, force={"prefab": ref}).to_dict()

    held, level = draft("held")
    gc.disable()
    try:
        for number in range(20):
            library, _ = draft(number)
            drafts.append([weakref.ref(library), weakref.ref(library.sources[ref])])
        assert [each() for pair in drafts[:10] for each in pair] == [None] * 20
    finally:
        gc.enable()
    assert runner.generate(held, "keep", 1, force={"prefab": ref}).to_dict() == level
