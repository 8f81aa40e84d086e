"""The example that opens each page of the manual, followed from its own text in a shell."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

import undercroft
from scripts.pictures.__main__ import PICTURES
from tests.support.plugins import EXAMPLE
from tests.support.server import serving_forked
from undercroft.library.kind import kinds
from undercroft.store.disk.creation import create_library

DOCS = Path(__file__).parents[1] / "docs"
WITHOUT_EXAMPLE = {"architecture", "figures", "glossary", "problems"}
PAGES = sorted({path.stem for path in DOCS.glob("*.md")} - WITHOUT_EXAMPLE)
FOLLOWED_WHOLE = {"dig-sites", "playtest", "plots"}
ADDRESS = "http://127.0.0.1:8000/"


def opening_of(page):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    return text if page in FOLLOWED_WHOLE else text.partition("\n## ")[0]


@pytest.mark.parametrize("page", PAGES)
def test_it_opens_with_a_picture_that_a_script_draws(page):
    assert f"](pictures/{page}.png)" in opening_of(page).partition("\n## ")[0]
    assert page in PICTURES


def test_every_link_leads_to_a_file_and_a_heading():
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
                assert anchor in slugs, (page.name, path, anchor)


def output_of(command, folder):
    site = str(folder / "site")
    env = os.environ | {"UNDERCROFT_PLUGINS": "", "no_proxy": "*"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [site, env.get("PYTHONPATH")]))
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    assert "problem+json" not in done.stdout and '"code"' not in done.stdout[:300]
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if page != "tutorial"])
def test_its_example_works(page, tmp_path):
    text, library = opening_of(page), tmp_path / "my-library"
    create_library(library)
    shutil.copytree(EXAMPLE, tmp_path / "docs/examples/plugin")
    files = re.findall(rf"```toml\n# ((?:{'|'.join(kinds())})/[\w-]+\.toml).*?\n(.*?)```", text, re.DOTALL)
    for path, lines in files:
        (library / path).write_text(lines, encoding="utf-8")
    if files:
        assert undercroft.load(library).check() == []
    with ExitStack() as running:
        url = running.enter_context(serving_forked(library)) if ADDRESS in text else ADDRESS
        for path in re.findall(rf"\]\({ADDRESS}(.*?)\)", text):
            assert httpx.get(url + path, trust_env=False).status_code == 200
        blocks = re.findall(r"```(sh|python|text)\n(.*?)```", text.replace(ADDRESS, url), re.DOTALL)
        assert blocks
        printed = ""
        for language, block in blocks:
            if language == "text":
                assert printed == block
            elif language == "python":
                printed = output_of([sys.executable, "-c", block], tmp_path)
            elif not block.startswith("undercroft serve"):
                # Into a folder of its own, and not among the tests' packages.
                script = block.replace("pip install", "pip install --no-deps --target site")
                printed = output_of(["sh", "-ec", script], tmp_path)
