"""Follows the manual's worked answers from their own text."""

import re
import shlex
from contextlib import chdir
from pathlib import Path

import undercroft
from undercroft.cli import execute
from undercroft.store.disk.creation import create_library

PAGE = Path(__file__).parents[2] / "docs/answers.md"


def _sections():
    opening, *rest = re.split(r"^## (.*)\n", PAGE.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return opening, dict(zip(rest[::2], rest[1::2], strict=True))


OPENING, ANSWERS = _sections()


def follow(text, folder):
    """Writes each file into the folder's `my-library` and runs each command there. Gives the library that results."""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "toml":
            heading, _, lines = block.partition("\n")
            with (folder / "my-library" / heading.removeprefix("# ")).open("a", encoding="utf-8") as file:
                file.write(lines)
        else:
            with chdir(folder):
                assert execute(shlex.split(block)[1:]) == 0, block
    return undercroft.load(folder / "my-library")


def library_with(headings, folder):
    """A copy of the starter, with the page's recipe and the answers under those headings."""
    create_library(folder / "my-library")
    recipe = OPENING.partition("```sh")[0]
    return follow(recipe + "".join(ANSWERS[heading] for heading in headings), folder)
