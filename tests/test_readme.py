"""The README's commands, run from its own text in a copy of the project."""

import json
import os
import re
import shutil
import site
import subprocess
import venv
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.server import server_process
from undercroft.engine.generator import generators

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
SERVES = re.compile(r"scripts/start|undercroft serve")
NOT_CLONED = shutil.ignore_patterns(".venv", ".git", "node_modules", "my-library", "__pycache__", ".*_cache")


def test_it_counts_the_generators():
    assert "There are six generators" in README
    assert sorted(generators()) == ["dig", "drawn", "dungeon", "flow", "garrison", "overworld"]


@pytest.fixture
def clone(tmp_path):
    """Its `.venv` borrows this environment's packages, so that pip has only the project itself to install."""
    folder = shutil.copytree(ROOT, tmp_path / "clone", ignore=NOT_CLONED, symlinks=True)
    venv.create(folder / ".venv")
    [packages] = folder.glob(".venv/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    return folder


@pytest.mark.slow
def test_every_command_works(clone):
    lines = [line for block in re.findall(r"```sh\n(.*?)```", README, re.DOTALL) for line in block.splitlines()]
    # `true` stands in for the browser that --open starts.
    env = os.environ | {"BROWSER": "true", "no_proxy": "*"}
    shell, urls, printed = f"cd {clone}", [], {}
    with ExitStack() as servers:
        for command in (line.partition("    #")[0].strip() for line in lines):
            if command.startswith(". "):
                shell += f"; {command}"
            elif SERVES.search(command):
                words = ["sh", "-ec", f"{shell}; exec {command} --port 0"]
                urls.append(servers.enter_context(server_process(words, env))[1])
            else:
                typed = command.replace("http://127.0.0.1:8000/", urls[0])
                # The whole suite would hold this test, so it runs one quick test of the copy.
                typed += " --quick -n 0 tests/test_readme.py" * (command == "scripts/test")
                done = subprocess.run(
                    ["sh", "-ec", f"{shell}; {typed}"], env=env, capture_output=True, text=True, check=False
                )
                assert done.returncode == 0, f"{typed}\n{done.stdout}{done.stderr}"
                printed[" ".join(command.split()[:2])] = done.stdout
        served = [httpx.get(f"{url}api/v1/vocabulary", trust_env=False, timeout=60).json() for url in urls]

    assert [each["first_recipe"] for each in served] == ["campaign", "monastery", "campaign"]
    assert "1 passed" in printed["scripts/test"]
    level = json.loads((clone / "level.json").read_text(encoding="utf-8"))
    [over_rest] = [json.loads(output) for command, output in printed.items() if command.startswith("curl")]
    assert (over_rest, printed["python -c"].strip()) == (level, level["digest"])
