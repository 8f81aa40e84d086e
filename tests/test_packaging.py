"""The project as a user installs it, from outside the checkout."""

import json
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest

import undercroft
from tests.support.server import serving
from undercroft.web.manual.files import files

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PACKAGED = (
    "pyproject.toml",
    "README.md",
    "CHANGELOG.md",
    "docs",
    ".gitignore",
    "server",
    "static",
    "templates",
    "prefabs",
    "libraries",
)


def call(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True, text=True).stdout


def test_the_public_names_are_those_that_are_documented():
    manual = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert all(f"`{name}" in manual for name in undercroft.__all__)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_installs_and_serves(way, tmp_path, starter):
    clone, home = tmp_path / "clone", tmp_path / "env"
    clone.mkdir()
    for name in PACKAGED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    pip = (sys.executable, "-m", "pip", "--quiet")
    if way == "wheel":
        call(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        (source,) = tmp_path.glob("*.whl")
    else:
        git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false")
        for arguments in (("init",), ("add", "."), ("commit", "-m", "All")):
            call(*git, *arguments, cwd=clone)
        source = f"git+{clone.as_uri()}"
    venv.create(home)
    scripts = home / ("Scripts" if sys.platform == "win32" else "bin")
    call(*pip, "--python", scripts / "python", "install", "--no-deps", source)
    shutil.rmtree(clone, ignore_errors=True)
    # The dependencies are borrowed. A plain path does not bring this environment's editable install along.
    packages = call(scripts / "python", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    Path(packages, "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")

    assert str(home) in call(scripts / "python", "-c", "import undercroft; print(undercroft.__file__)", cwd=tmp_path)
    level = json.loads(call(scripts / "undercroft", "generate", "garrison", "--seed", "1", cwd=tmp_path))
    assert level == starter.generate("garrison", 1).to_dict()
    call(scripts / "undercroft", "init", "game", "--from", "monastery", cwd=tmp_path)
    assert undercroft.load(tmp_path / "game").hash == undercroft.load(ROOT / "libraries/monastery").hash
    with serving(tmp_path / "library", command=[scripts / "undercroft"]) as url:
        for path in ("preview", "static/preview/page.js", "api/v1/library/history"):
            assert httpx.get(url + path, timeout=30).status_code == 200
        with httpx.Client(base_url=url, timeout=30) as client:
            assert [address for address in files() if client.get(address).status_code != 200] == []
            assert "manual/runs#" in client.get("manual?q=branches").text
