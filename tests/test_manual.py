"""The files and commands that open three pages of the manual, followed from their own text."""

import re
import shlex
from pathlib import Path

import pytest

from undercroft.library.kind import kinds

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["dig-sites", "playtest", "plots"])
def test_its_examples_work(cli, page):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    assert cli("init", "library")[0] == 0
    files = re.findall(rf"```toml\n# ((?:{'|'.join(kinds())})/[\w-]+\.toml).*?\n(.*?)```", text, re.DOTALL)
    assert files
    for path, lines in files:
        Path("library", path).write_text(lines, encoding="utf-8")
    assert cli("check", "library")[1].strip() == "No problems."
    for command in re.findall(r"^undercroft (.*)", text, re.MULTILINE):
        status, out, errors = cli(*shlex.split(command, comments=True), "--library", "library")
        assert (status, bool(out)) == (0, True), command + errors
