"""What a release stored as database 2 opens whole. The fixtures are never edited."""

import json
import shutil
from pathlib import Path

import pytest

from tests.store.test_backup import files_of, holds
from tests.support.clients import client_of
from undercroft.store.backup import restore

LIBRARY = Path(__file__).parents[1] / "fixtures/format-2"
STORE = LIBRARY.with_name("format-2-store")
NAMES = json.loads((STORE / "names.json").read_bytes())
ANSWERS = json.loads((STORE / "answers.json").read_bytes())


def copy_with_database(folder):
    (shutil.copytree(LIBRARY, folder) / ".undercroft").mkdir()
    shutil.copy(STORE / "store.sqlite", folder / ".undercroft")
    return folder


@pytest.mark.parametrize("kept_as", ["database", "backup", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_what_format_2_stored_opens_whole(tmp_path, kept_as, request):
    folder = tmp_path / "library"
    url = request.getfixturevalue("postgres").new_database() if kept_as == "postgresql" else None
    if kept_as == "database":
        copy_with_database(folder)
    else:
        restore(STORE / "backup.zip", folder, url)
    assert files_of(folder) == files_of(LIBRARY)
    with client_of(folder, database_url=url) as client:
        for path, wanted in ANSWERS.items():
            assert holds(client.get(path).json(), wanted), path
        for name in ("sprites", "run", "play"):
            assert client.get(f"http://localhost/s/{NAMES['shares'][name]}/picture.png").status_code == 200
        pinned = client.get(f"generate?recipe=cellar&seed=1&library={NAMES['pinned']}").json()
        assert pinned["library"] == NAMES["pinned"]
        (gone,) = client.get("deleted").json()["items"]
        assert client.post("prefabs/tables/spare/restore", json={"revision": gone["revision"]}).status_code == 200
        assert "# Not in use." in (folder / "tables/spare.toml").read_text(encoding="utf-8")
