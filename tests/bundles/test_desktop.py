"""`undercroft-game`."""

import json
import subprocess

import pytest
from PyInstaller.archive.readers import CArchiveReader

pytestmark = pytest.mark.slow


@pytest.fixture
def call(bundle, tmp_path):
    program = bundle("desktop") / "undercroft-game"
    return lambda *words: subprocess.run(
        [program, *words], cwd=tmp_path, env={"PATH": ""}, capture_output=True, check=False
    )


def test_generate_and_run_give_what_python_gives(call, game, tmp_path):
    level = call("generate", "garrison", "--seed", "é", "--depth", "3", "--set", "usage=90", "--trace")
    assert json.loads(level.stdout) == game.generate("garrison", "é", 3, {"usage": 90}, trace=True).to_dict()
    assert call("run", "campaign", "--seed", "1", "-o", "run.json").returncode == 0
    assert json.loads((tmp_path / "run.json").read_bytes()) == game.run("campaign", 1).to_dict()


def test_a_wrong_call_gets_one_line_and_the_status_2(call):
    done = call("generate", "garison")
    assert (done.returncode, done.stdout, done.stderr.count(b"\n"), b"garrison" in done.stderr) == (2, b"", 1, True)


def test_it_holds_the_engine_and_the_named_plug_in_alone_with_their_notices(bundle):
    folder = bundle("desktop")
    modules = CArchiveReader(str(folder / "undercroft-game")).open_embedded_archive("PYZ.pyz").toc
    ours = {name for name in modules if name.startswith("undercroft")}
    assert not any(name.startswith(("undercroft.web", "undercroft.cli", "undercroft.formats.readers")) for name in ours)
    assert ("undercroft_bsp" in ours, "undercroft_unused" in ours) == (True, False)
    assert {"fastapi", "sqlalchemy", "sqlite3", "PIL", "typer"}.isdisjoint(modules)
    notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
    for words in (
        "PYTHON SOFTWARE FOUNDATION",
        "NumPy Developers",
        "OpenBLAS",
        "Samuel Colvin",
        "Bootloader Exception",
        "undercroft-bsp",
    ):
        assert words in notices
