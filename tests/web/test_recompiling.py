import pytest

from tests.support.clients import client_of
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.source import Source
from undercroft.store.creation import create_library

pytestmark = pytest.mark.slow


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
